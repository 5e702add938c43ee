//! The moves of a rule once its open heap is long, if they are of the form that the test of Guy and Smith needs.
//!
//! A position's *kind* is its other heaps. The rule is traced along a row that has no end, so what that shows holds for
//! every size. `docs/inside/periods.md` has the form, and the argument.

use std::collections::BTreeSet;

use grundy_base::budget::Budget;
use grundy_base::error::{ErrorKind, Result};
use grundy_engines::repeats::Cycle;
use grundy_games::expression::Form;
use grundy_games::game::rulesets::{Fan, RowPlayer, RowVisitor, Rule};

const ENDLESS: i64 = i64::MAX;
/// They keep the look at one kind to some milliseconds.
const TURNS_ALLOWED: u64 = 1 << 18;
const MOST_OPTIONS: i64 = 1 << 16;

/// A position with 0 in its open heap.
pub type Kind = Vec<u64>;

#[derive(Default)]
pub struct Tail {
    /// The moves have the form from this size on.
    pub from: u64,
    /// No long piece is shorter than the heap by more, and no run of splits has fewer options by more.
    pub taken: u64,
    /// Those of the pieces that grow with the heap.
    pub kinds: BTreeSet<Kind>,
}

impl Tail {
    pub fn of(budget: &Budget, rule: &Rule, kind: &Kind, open: usize) -> Result<Option<Self>> {
        let mut position: Vec<_> = kind.iter().map(|&size| Form::number(size as i64)).collect();
        position[open] = Form::CELL;
        let mut reader = Reader { tail: Some(Self::default()), heaps: kind.len(), open };
        let mut player = RowPlayer::new(rule, budget);
        player.allow(TURNS_ALLOWED);
        match player.list(&position, 0..ENDLESS, &mut reader) {
            Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
            listed => listed.map(|()| reader.tail),
        }
    }

    /// The test is of the sizes from the preperiod to below this.
    pub fn end_of_test(&self, Cycle { preperiod, period }: Cycle) -> u64 {
        self.from.max(2 * preperiod + period + self.taken)
    }

    /// None if the piece breaks the form.
    fn add_piece(&mut self, piece: &[Form], turns: Form, open: usize) -> Option<()> {
        let size = piece[open];
        let mut kind = piece.to_vec();
        kind[open] = Form::default();
        let longest = match (turns.per_cell, size.per_cell, size.per_turn) {
            // It is one of a fixed number of options, and does not change with the heap.
            (0, 0, _) | (1, 0, 0) => {
                let is_fixed =
                    |size: &Form| size.per_cell == 0 && size.per_turn * turns.per_cell == 0;
                return kind.iter().all(is_fixed).then_some(());
            }
            (0, 1, _) | (1, 1, 0) => {
                let ends = [size.start, size.last_turn(turns)?.start];
                self.taken = self.taken.max(u64::try_from(-ends[0].min(ends[1])).ok()?);
                ends[0].max(ends[1])
            }
            // It gains a token with each turn, or loses one.
            (1, 0, 1) => size.last_turn(turns)?.start,
            (1, 1, -1) => size.start,
            _ => return None,
        };
        let changes = kind.iter().any(|size| size.per_turn != 0);
        let kinds =
            if changes { turns.as_number().filter(|&turns| turns <= MOST_OPTIONS)? } else { 1 };
        if longest > 0 || kind.iter().any(|size| size.per_cell != 0) {
            return None;
        }
        let at_turn = |turn: i64| {
            kind.iter()
                .map(|size| Some(size.per_turn.checked_mul(turn)?.checked_add(size.start)? as u64))
                .collect()
        };
        self.kinds.extend((0..kinds).map(at_turn).collect::<Option<Vec<_>>>()?);
        Some(())
    }
}

struct Reader {
    /// None once a move has broken the form.
    tail: Option<Tail>,
    heaps: usize,
    open: usize,
}

impl RowVisitor for Reader {
    fn fan(&mut self, fan: Fan) -> Result<()> {
        self.tail = self.tail.take().and_then(|mut tail| {
            if fan.cells.end < ENDLESS {
                tail.from = tail.from.max(fan.cells.end as u64);
                return Some(tail);
            }
            tail.from = tail.from.max(fan.cells.start as u64);
            tail.taken = tail.taken.max(fan.turns.start.min(0).unsigned_abs());
            let mut pieces = fan.heaps.chunks(self.heaps);
            pieces.try_for_each(|piece| tail.add_piece(piece, fan.turns, self.open)).map(|()| tail)
        });
        Ok(())
    }

    fn fault(&mut self, _: i64) {
        self.tail = None;
    }
}
