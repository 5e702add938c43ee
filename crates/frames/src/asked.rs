//! The questions in an expression, each with the loops that it stands in.

use grundy_base::order::PutInOrder;
use grundy_games::expression::{Binary, Clause, Expression, Question, Span};

pub struct Asked<'a> {
    pub question: &'a Question,
    pub arguments: &'a [Expression],
    /// How deep the questions nest on whose answers it depends: those in its arguments, and in the ends of its loops.
    pub nesting: usize,
    /// The outermost first, each with the number of its variable.
    loops: Vec<(usize, &'a Clause)>,
}

impl<'a> Asked<'a> {
    /// The inner before the outer.
    pub fn all_in(expressions: impl Iterator<Item = &'a Expression>) -> Vec<Self> {
        let mut finder = Finder { found: Vec::new(), loops: Vec::new() };
        for expression in expressions {
            finder.search(expression, 0);
        }
        finder.found.order_by_key(|asked| asked.nesting);
        finder.found
    }

    /// Bounds on each argument, from those on the heaps and on the answers to other questions.
    pub fn spans(
        &self,
        heaps: &[Span],
        ask: &dyn Fn(&Question) -> Option<Span>,
    ) -> Option<Vec<Span>> {
        let variables = self.variables(heaps, ask)?;
        self.arguments.iter().map(|argument| argument.span(&variables, ask)).collect()
    }

    /// For a quantity: bounds on how much each argument exceeds the heap that it replaces.
    pub fn changes(&self, heaps: &[Span]) -> Option<Vec<Span>> {
        let variables = self.variables(heaps, &|_| None)?;
        let change = |(heap, argument): (usize, &Expression)| {
            Expression::binary(Binary::Subtract, argument.clone(), Expression::Variable(heap))
                .tight_span(&variables)
        };
        self.arguments.iter().enumerate().map(change).collect()
    }

    fn variables(
        &self,
        heaps: &[Span],
        ask: &dyn Fn(&Question) -> Option<Span>,
    ) -> Option<Vec<Span>> {
        let mut variables = heaps.to_vec();
        for &(variable, clause) in &self.loops {
            variables.truncate(variable);
            variables.push(clause.span(&variables, ask)?);
        }
        Some(variables)
    }
}

struct Finder<'a> {
    found: Vec<Asked<'a>>,
    loops: Vec<(usize, &'a Clause)>,
}

impl<'a> Finder<'a> {
    /// Gives how deep the questions of the expression nest, and at least `floor`, which is that of its loops.
    fn search(&mut self, expression: &'a Expression, mut floor: usize) -> usize {
        if let Expression::Quantified(quantified) = expression {
            let outer_loops = self.loops.len();
            let mut deepest = floor;
            for clause in &quantified.clauses {
                let nesting = self.search_each(clause.expressions(), floor);
                deepest = deepest.max(nesting);
                if clause.is_loop() {
                    floor = nesting;
                    self.loops.push((
                        quantified.outer_variables + self.loops.len() - outer_loops,
                        clause,
                    ));
                }
            }
            deepest = deepest.max(self.search(&quantified.item, floor));
            self.loops.truncate(outer_loops);
            return deepest;
        }
        let nesting = self.search_each(expression.operands(), floor);
        let Expression::Ask(question, arguments) = expression else { return nesting };
        self.found.push(Asked { question, arguments, nesting, loops: self.loops.clone() });
        nesting + 1
    }

    fn search_each(&mut self, expressions: Vec<&'a Expression>, floor: usize) -> usize {
        expressions
            .into_iter()
            .fold(floor, |deepest, expression| self.search(expression, floor).max(deepest))
    }
}
