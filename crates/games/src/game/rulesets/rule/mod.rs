//! A game given by a rule: for each move, an option and the clauses that it runs under.
//!
//! A rule that is a game of cones or an octal game is taken apart into that, and gets its engines and proofs. Any
//! other is followed clause by clause: at one position in `player.rs`, and for a whole row at once in `rows.rs`.

mod as_cones;
mod as_guarded;
mod as_maximum_nim;
mod as_octal;
mod as_series;
mod cases;
mod cutoff;
mod fan;
mod free_turns;
mod player;
mod rows;
mod sieve;
mod traced_loop;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use grundy_base::budget::Budget;
use grundy_base::order::Ordered;
use grundy_base::words::joined;
use itertools::Itertools;

use self::as_cones::as_cones;
use self::as_maximum_nim::as_maximum_nim;
pub use self::as_maximum_nim::{Limit, MaximumNim};
use self::as_octal::as_octal;
use self::cases::Allowance;
use self::cutoff::cutoff;
pub use self::fan::{Fan, RowVisitor};
use self::player::Scratch;
pub use self::rows::RowPlayer;
use self::sieve::Sieve;
use self::traced_loop::TracedLoop;
use super::written::MAY_SPLIT;
use super::{Octal, Player, Ruleset, Subtraction, WrittenMove, WrittenMoves};
use crate::expression::{self, Compiled, Expression};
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
    maximum_nim: OnceLock<Option<Arc<MaximumNim>>>,
}

#[derive(Debug)]
pub struct Move {
    names: Vec<String>,
    option: Vec<Compiled>,
    /// Whether the option is a list of pieces, whose heaps then stand end to end.
    splits: bool,
    clauses: Vec<Clause>,
    /// What each heap gains when the last loop's variable gains 1, if that is fixed.
    slopes: Option<Vec<i64>>,
    loops: usize,
    traced: Option<TracedLoop>,
    sieve: Option<Sieve>,
    /// The last loop ends where this turns negative.
    cutoff: Option<Compiled>,
}

type Clause = expression::Clause<Compiled>;

impl Move {
    pub fn new(
        heaps: usize,
        option: Vec<Expression>,
        splits: bool,
        clauses: &[expression::Clause],
    ) -> Self {
        let loops = clauses.iter().filter(|clause| clause.is_loop()).count();
        let sieve = Sieve::of(clauses, heaps + loops - 1).filter(|_| loops > 0);
        let cutoff = cutoff(heaps, &option, clauses).map(Compiled::new);
        let clauses: Vec<_> =
            clauses.iter().map(|clause| clause.map(|part| Compiled::new(part.clone()))).collect();
        let slopes = option.iter().map(|heap| heap.slope(heaps + loops - 1)).collect::<Option<_>>();
        let option: Vec<_> = option.into_iter().map(Compiled::new).collect();
        let traced = TracedLoop::of(heaps, &option, &clauses);
        Self {
            names: Vec::new(),
            option,
            splits,
            clauses,
            slopes: slopes.filter(|_| !splits),
            loops,
            traced,
            sieve,
            cutoff,
        }
    }

    /// How its options are found. It completes "it takes move 1 …".
    fn kind(&self, heaps: usize) -> &'static str {
        match &self.traced {
            _ if self.splits => "piece by piece",
            Some(traced) if traced.gives_runs(heaps, self) => "as runs along lines",
            _ if self.sieve.is_some() => "by a sieve",
            _ => "option by option",
        }
    }

    /// With the names of its variables, for messages.
    pub fn named(self, names: Vec<String>) -> Self {
        Self { names, ..self }
    }
}

impl Rule {
    pub fn new(text: String, names: Vec<String>, moves: Vec<Move>) -> Self {
        Self {
            text,
            names,
            moves: moves.into(),
            equivalent: OnceLock::new(),
            maximum_nim: OnceLock::new(),
        }
    }

    /// A game of cones, for an engine that takes only rules. It has no text, and must not be compared.
    pub fn of_cones(heaps: usize, cones: &[Cone]) -> Self {
        Self::of_written(heaps, WrittenMove::of_cones(cones).collect())
    }

    /// The same for a game whose moves can be written, and leave one piece.
    pub fn of_ruleset(ruleset: &dyn Ruleset) -> Option<Self> {
        Some(Self::of_written(ruleset.heaps(), ruleset.written_moves().ok()?))
    }

    fn of_written(heaps: usize, moves: Vec<WrittenMove>) -> Self {
        let moves = moves
            .into_iter()
            .map(|written| Move::new(heaps, written.option, false, &written.clauses));
        Self::new(String::new(), vec![String::new(); heaps], moves.collect()).unread()
    }

    /// A copy that is only ever followed clause by clause.
    fn unread(&self) -> Self {
        Self { equivalent: None.into(), ..self.clone() }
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
    fn how_it_is_read(&self) -> String {
        let Some(equivalent) = self.equivalent() else { return self.moves_in_words() };
        match equivalent.of_family::<Octal>() {
            Some(octal) => format!("it has the moves of `{octal}`"),
            None if equivalent.of_family::<Subtraction>().is_some() => {
                "it is a subtraction game".into()
            }
            None => "its moves take the same from every position, so it is a game of cones".into(),
        }
    }

    fn moves_in_words(&self) -> String {
        let kinds = self.moves.iter().map(|the_move| the_move.kind(self.heaps())).zip(1..);
        let groups = kinds
            .into_group_map()
            .into_iter()
            .ordered_by_key(|(_, numbers): &(_, Vec<u32>)| numbers[0]);
        let phrases = groups.map(|(kind, numbers)| {
            format!(
                "{} {} {kind}",
                if numbers.len() == 1 { "move" } else { "moves" },
                joined(numbers, ", ")
            )
        });
        format!("it is no game that is built in; it takes {}", joined(phrases, ", and "))
    }
}

impl Ruleset for Rule {
    fn reading(&self) -> Option<String> {
        Some(self.how_it_is_read())
    }

    fn heaps(&self) -> usize {
        self.names.len()
    }

    fn may_split(&self) -> bool {
        self.moves.iter().any(|the_move| the_move.splits)
    }

    fn written_moves(&self) -> WrittenMoves {
        let plain = |part: &Compiled| part.expression.clone();
        let written = |the_move: &Move| match the_move.splits {
            true => Err(MAY_SPLIT),
            false => Ok(WrittenMove {
                names: the_move.names.clone(),
                option: the_move.option.iter().map(plain).collect(),
                clauses: the_move.clauses.iter().map(|clause| clause.map(plain)).collect(),
            }),
        };
        self.moves.iter().map(written).collect()
    }

    fn maximum_nim(&self) -> Option<Arc<MaximumNim>> {
        self.maximum_nim.get_or_init(|| as_maximum_nim(self).map(Arc::new)).clone()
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
