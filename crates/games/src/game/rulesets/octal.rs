//! Octal games, and Grundy's game.

use std::fmt;
use std::sync::Arc;

use grundy_base::budget::Budget;
use grundy_base::error::Result;
use grundy_base::words::{approximate, joined};
use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use super::written::{MAY_SPLIT, WrittenMove, WrittenMoves, number};
use super::{Player, Proposal, Ruleset, SearchSize, Subtraction, Visitor, visitor};
use crate::expression::{Clause, Comparison, Expression};
use crate::game::{Listing, Shape, sizes_between};

pub const LEAVES_NONE: u8 = 1;
pub const LEAVES_ONE: u8 = 2;
pub const LEAVES_TWO: u8 = 4;

/// The digit at place t says what taking t tokens from a heap may leave: 1 no heap, 2 one heap, 4 two heaps.
/// In Kayles, .77, a move takes one token or two and may leave any of these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Octal {
    /// From the one before the dot, which is 0 or 4, to the last that is not 0.
    pub digits: Vec<u8>,
    /// Whether two heaps that are left must differ, as in Grundy's game.
    pub unequal: bool,
}

/// Starts an iterator over the lesser parts of some splits of one total.
pub type LesserParts = Arc<dyn Fn() -> Box<dyn Iterator<Item = BigUint> + Send> + Send + Sync>;

/// What a move that takes a certain amount may do with the tokens that are left.
pub struct Remainder {
    pub tokens: BigUint,
    /// Whether it may leave them as they are: as one heap, or as none if there are none.
    pub may_stay_whole: bool,
    pub may_split: bool,
}

impl Octal {
    fn has_move(&self, size: u64) -> bool {
        !visitor::has_no_move(Box::new(|at, visitor| self.options(at[0], visitor)), &[size])
    }

    pub fn new(mut digits: Vec<u8>) -> Self {
        while digits.len() > 1 && digits.ends_with(&[0]) {
            digits.pop();
        }
        Self { digits, unequal: false }
    }

    pub fn grundy() -> Self {
        Self { digits: vec![LEAVES_TWO], unequal: true }
    }

    /// Past the last, every digit is 0.
    pub(super) fn digit(&self, place: usize) -> u8 {
        self.digits.get(place).copied().unwrap_or(0)
    }

    /// Whether one move may take the whole of a heap of this size.
    #[inline(always)]
    pub fn may_take_all(&self, size: usize) -> bool {
        self.digit(size) & LEAVES_NONE != 0
    }

    /// The amounts that may leave this many heaps.
    pub fn leaving(&self, heaps: u8) -> impl Iterator<Item = usize> + Clone {
        (0..self.digits.len()).filter(move |&place| self.digits[place] >> heaps & 1 == 1)
    }

    pub fn splitting(&self) -> impl Iterator<Item = usize> + Clone {
        self.leaving(2)
    }

    /// The greatest that the lesser of two heaps can be, when they hold `total` together.
    pub fn greatest_lesser(&self, total: u64) -> u64 {
        total.saturating_sub(self.unequal.into()) / 2
    }

    /// The same for a total of any size.
    pub fn greatest_lesser_of(&self, total: &BigUint) -> BigUint {
        if self.unequal && !total.is_zero() { (total - 1u8) / 2u8 } else { total / 2u8 }
    }

    /// One for each amount that a heap of this size has tokens for.
    pub fn remainders(&self, size: &BigUint) -> impl Iterator<Item = Remainder> {
        let left = (0usize..).map_while(|taken| size.checked_sub(&taken.into()));
        left.zip(&self.digits).map(|(tokens, &digit)| Remainder {
            may_stay_whole: may_stay_whole(digit, tokens.is_zero()),
            may_split: digit & LEAVES_TWO != 0,
            tokens,
        })
    }

    /// Some of the moves from a heap: those to one heap or none that `keeps` accepts, and for each total that
    /// may split, the splits that `lesser_parts` gives.
    pub fn chosen_moves(
        &self,
        heap: usize,
        size: &BigUint,
        keeps: impl Fn(&BigUint) -> bool,
        lesser_parts: impl Fn(&BigUint) -> LesserParts,
    ) -> Listing {
        let mut listings = Vec::new();
        for Remainder { tokens, may_stay_whole, may_split } in self.remainders(size) {
            if may_stay_whole && keeps(&tokens) {
                listings.push(Listing::of([vec![(heap, vec![tokens.clone()])]]));
            }
            if may_split {
                let lesser_parts = lesser_parts(&tokens);
                listings.push(Listing::new(f64::INFINITY, move || {
                    let total = tokens.clone();
                    lesser_parts()
                        .map(move |lesser| vec![(heap, vec![lesser.clone(), &total - lesser])])
                }));
            }
        }
        Listing::either(listings)
    }

    fn options(&self, size: u64, visitor: &mut dyn Visitor) -> Result<()> {
        for (taken, &digit) in (0..=size).zip(&self.digits) {
            let left = size - taken;
            if may_stay_whole(digit, left == 0) {
                visitor.option(&[left])?;
            }
            if digit & LEAVES_TWO != 0 {
                for lesser in 1..=self.greatest_lesser(left) {
                    visitor.split(&[lesser, left - lesser])?;
                }
            }
        }
        Ok(())
    }
}

fn may_stay_whole(digit: u8, is_nothing_left: bool) -> bool {
    digit & if is_nothing_left { LEAVES_NONE } else { LEAVES_ONE } != 0
}

impl Ruleset for Octal {
    fn heaps(&self) -> usize {
        1
    }

    fn player<'a>(&'a self, _: &'a Budget) -> Player<'a> {
        Box::new(|position, visitor| self.options(position[0], visitor))
    }

    fn may_split(&self) -> bool {
        self.splitting().next().is_some()
    }

    fn written_moves(&self) -> WrittenMoves {
        if self.may_split() {
            return Err(MAY_SPLIT);
        }
        let allowed = self.digits.iter().enumerate().flat_map(|(taken, digit)| {
            let leaving = [(LEAVES_NONE, Comparison::Equal), (LEAVES_ONE, Comparison::Greater)];
            leaving
                .into_iter()
                .filter(move |(bit, _)| digit & bit != 0)
                .map(move |(_, test)| (taken, test))
        });
        let the_move = |(taken, test)| {
            let fits =
                Expression::Chain(Expression::Variable(0).into(), vec![(test, number(taken))]);
            WrittenMove::taking(vec![Clause::If(fits), Clause::List(vec![number(taken)])])
        };
        Ok(allowed.map(the_move).collect())
    }

    fn is_fallible(&self) -> bool {
        false
    }

    fn only_lowers(&self) -> bool {
        !self.may_split()
    }

    fn depth_is_sum(&self) -> bool {
        let takes_any_token =
            [true, false].into_iter().all(|is_last| may_stay_whole(self.digit(1), is_last));
        self.digits[0] == 0 && takes_any_token
    }

    /// A code of only 0s and 3s is a subtraction game.
    fn taken_apart(&self, heaps: &[usize], live: &[usize]) -> Option<Shape> {
        if live.is_empty() {
            return Some(Shape::EMPTY);
        }
        let is_subtraction =
            self.digits.iter().all(|&digit| digit == 0 || digit == LEAVES_NONE | LEAVES_ONE);
        is_subtraction
            .then(|| Subtraction::shape_of(self.leaving(1).map(|amount| amount as u64), heaps[0]))
    }

    /// One more than the greatest amount, since it matters whether a move leaves a token.
    fn window(&self, _: usize) -> Option<BigUint> {
        self.only_lowers().then(|| self.digits.len().into())
    }

    fn search_size(&self, ends: &[u64]) -> Option<SearchSize> {
        let positions = ends[0] as f64;
        // The mean heap is half of the greatest, and has half as many splits as tokens.
        let options = self.splitting().count() as f64 * positions / 4.0;
        self.may_split().then_some(SearchSize { positions, options })
    }

    /// A split takes at least some number of tokens. If a piece weighs that much more than its size, no move adds weight, and
    /// nearly every set of pieces that is no heavier than the heaps can be made.
    fn sets_of_pieces(&self, sizes: &[u64]) -> Option<f64> {
        /// Already these have more partitions than any memory holds.
        const MOST_WEIGHT: u64 = 1000;
        let extra = self.splitting().next()?;
        let weights =
            sizes.iter().map(|size| size.saturating_add(extra as u64).min(MOST_WEIGHT) as usize);
        let heaviest = weights.clone().fold(0, usize::max);
        let total = weights.sum::<usize>().min(MOST_WEIGHT as usize);
        let has_move = |size: &usize| self.has_move(*size as u64);
        let mut sets_of_weight = vec![0.0; total + 1];
        sets_of_weight[0] = 1.0;
        for weight in (1..=heaviest.saturating_sub(extra)).filter(has_move).map(|size| size + extra)
        {
            (weight..=total).for_each(|sum| sets_of_weight[sum] += sets_of_weight[sum - weight]);
        }
        Some(sets_of_weight.iter().sum())
    }

    fn dead_below(&self) -> u64 {
        // The code 0 has no move at all, so the look must end somewhere.
        (0..self.digits.len() as u64 + 2).take_while(|&size| !self.has_move(size)).count() as u64
    }

    fn every_move(&self, _: &Budget, heaps: &[usize], sizes: &[BigUint]) -> Result<Listing> {
        let every_split = |total: &BigUint| -> LesserParts {
            let end = self.greatest_lesser_of(total) + 1u8;
            Arc::new(move || Box::new(sizes_between(BigUint::ONE, end.clone())))
        };
        let mut listing = self.chosen_moves(heaps[0], &sizes[0], |_| true, every_split);
        let splits = self.splitting().count() as f64 * approximate(&sizes[0]) / 2.0;
        listing.count = splits + self.digits.len() as f64;
        Ok(listing)
    }

    fn objection(&self, _: &Budget, proposal: &Proposal) -> Result<Option<String>> {
        let objection = if self.may_split() {
            proposal.objection_to_gain()
        } else {
            proposal.objection_unless_lowering()
        };
        if objection.is_some() {
            return Ok(objection);
        }
        if self.unequal && matches!(proposal.to, [lesser, greater] if lesser == greater) {
            return Ok(Some("the two parts must differ".into()));
        }
        Ok(proposal.objection_by_code(|taken| self.digit(taken)))
    }
}

/// Checkpoints hold this text, so it cannot change.
impl fmt::Display for Octal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.unequal {
            return f.write_str("grundy");
        }
        write!(f, "octal({}.{})", self.digits[0], joined(&self.digits[1..], ""))
    }
}
