//! A game given by a rule: for each move, an option and the clauses that it runs under.
//!
//! A rule that is a game of cones or an octal game is taken apart into that, and gets its engines and proofs. Any
//! other is followed clause by clause: at one position in `player.rs`, and for a whole row at once in `rows.rs`.

mod as_cones;
mod as_octal;
mod cases;
mod player;
mod rows;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use self::as_cones::as_cones;
use self::as_octal::as_octal;
use self::cases::Allowance;
use self::player::Scratch;
use self::rows::TracedLoop;
pub use self::rows::{Fan, RowPlayer, RowVisitor};
use super::{Octal, Player, Ruleset, Subtraction};
use crate::budget::Budget;
use crate::expression::{Binary, Compiled, Expression};
use crate::game::{Cone, Shape};

/// The steps that the reading of a rule may take, and the most heaps for which it is tried. They keep it to milliseconds.
const READING_STEPS: u32 = 1 << 14;
const MOST_HEAPS_READ: usize = 16;

#[derive(Clone, Debug)]
pub struct Rule {
    text: String,
    /// Of the heaps. They are the first variables, and each loop adds one.
    names: Vec<String>,
    moves: Arc<[Move]>,
    /// The same game in a family that more is known of, if it is one. It is sought when it is first needed.
    equivalent: OnceLock<Option<Arc<dyn Ruleset>>>,
}

#[derive(Debug)]
pub struct Move {
    option: Vec<Compiled>,
    /// Whether the option is a list of pieces, whose heaps then stand end to end.
    splits: bool,
    clauses: Vec<Clause>,
    /// What each heap gains when the last loop's variable gains 1, if that is fixed.
    slopes: Option<Vec<i64>>,
    loops: usize,
    traced: Option<TracedLoop>,
}

#[derive(Debug)]
pub enum Clause {
    If(Compiled),
    Range { first: Compiled, last: Compiled, step: Compiled },
    List(Vec<Compiled>),
}

impl Clause {
    fn is_loop(&self) -> bool {
        !matches!(self, Self::If(_))
    }

    fn expressions(&self) -> Vec<&Compiled> {
        match self {
            Self::If(condition) => vec![condition],
            Self::Range { first, last, step } => vec![first, last, step],
            Self::List(items) => items.iter().collect(),
        }
    }
}

impl Move {
    pub fn new(heaps: usize, option: Vec<Expression>, splits: bool, clauses: Vec<Clause>) -> Self {
        let loops = clauses.iter().filter(|clause| clause.is_loop()).count();
        let slopes = option.iter().map(|heap| heap.slope(heaps + loops - 1)).collect::<Option<_>>();
        let option: Vec<_> = option.into_iter().map(Compiled::new).collect();
        let traced = TracedLoop::of(heaps, &option, &clauses);
        Self { option, splits, clauses, slopes: slopes.filter(|_| !splits), loops, traced }
    }

    /// It takes the apex, and has a loop for each generator.
    fn of_cone(apex: &[u64], cone: &Cone) -> Self {
        let heaps = apex.len();
        let number = |number: u64| Expression::Number(number.into());
        let less = |size, taken| Expression::binary(Binary::Subtract, size, taken);
        let after_apex = |heap: usize| match apex[heap] {
            0 => Expression::Variable(heap),
            taken => less(Expression::Variable(heap), number(taken)),
        };
        let mut option: Vec<_> = (0..heaps).map(after_apex).collect();
        let mut clauses = Vec::new();
        for (variable, generator) in (heaps..).zip(&cone.generators) {
            let lowered: Vec<_> = (0..heaps).filter(|&heap| generator[heap] > 0).collect();
            for &heap in &lowered {
                let times = Expression::Variable(variable);
                let taken = match generator[heap] {
                    1 => times,
                    amount => Expression::binary(Binary::Multiply, number(amount), times),
                };
                option[heap] = less(option[heap].clone(), taken);
            }
            let [first, last, step] =
                [number(0), after_apex(lowered[0]), number(1)].map(Compiled::new);
            clauses.push(Clause::Range { first, last, step });
        }
        Self::new(heaps, option, false, clauses)
    }
}

impl Rule {
    pub fn new(text: String, names: Vec<String>, moves: Vec<Move>) -> Self {
        Self { text, names, moves: moves.into(), equivalent: OnceLock::new() }
    }

    /// A game of cones, for an engine that takes only rules. It has no text, and must not be compared.
    pub fn of_cones(heaps: usize, cones: &[Cone]) -> Self {
        let moves = cones
            .iter()
            .flat_map(|cone| cone.apexes.iter().map(move |apex| Move::of_cone(apex, cone)));
        Self::new(String::new(), vec![String::new(); heaps], moves.collect()).unread()
    }

    /// A copy that is only ever followed clause by clause.
    fn unread(&self) -> Self {
        let Self { text, names, moves, .. } = self;
        Self {
            text: text.clone(),
            names: names.clone(),
            moves: moves.clone(),
            equivalent: None.into(),
        }
    }

    fn equivalent(&self) -> Option<&Arc<dyn Ruleset>> {
        let read = || -> Option<Arc<dyn Ruleset>> {
            let allowance = &mut Allowance(READING_STEPS);
            match (self.may_split(), self.heaps()) {
                (true, 1) => Some(Arc::new(as_octal(self, allowance)?)),
                (false, ..=MOST_HEAPS_READ) => as_cones(self, allowance),
                _ => None,
            }
        };
        self.equivalent.get_or_init(read).as_ref()
    }

    /// What kind of game it has been seen to be, in a sentence.
    pub fn reading(&self) -> Option<String> {
        let equivalent = self.equivalent()?;
        Some(match equivalent.of_family::<Octal>() {
            Some(octal) => format!("it has the moves of `{octal}`"),
            None if equivalent.of_family::<Subtraction>().is_some() => {
                "it is a subtraction game".into()
            }
            None => "its moves take the same from every position, so it is a game of cones".into(),
        })
    }
}

impl Ruleset for Rule {
    fn heaps(&self) -> usize {
        self.names.len()
    }

    fn may_split(&self) -> bool {
        self.moves.iter().any(|the_move| the_move.splits)
    }

    fn heap_names(&self) -> Option<&[String]> {
        Some(&self.names)
    }

    fn taken_apart(&self, heaps: &[usize], live: &[usize]) -> Option<Shape> {
        let equivalent = self.equivalent()?;
        let whole = || Shape::Played(equivalent.clone(), heaps.to_vec());
        Some(equivalent.taken_apart(heaps, live).unwrap_or_else(whole))
    }

    fn player<'a>(&'a self, budget: &'a Budget) -> Player<'a> {
        let mut scratch = Scratch::new(self, &budget.watch);
        Box::new(move |position, visitor| {
            scratch.place(position.iter().map(|&size| size as i64));
            self.moves.iter().try_for_each(|the_move| scratch.follow_move(the_move, visitor))
        })
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.text.hash(state);
    }
}
