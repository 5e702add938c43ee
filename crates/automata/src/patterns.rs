//! What can be said of the digits of some numbers, and not of their sizes alone. Each is a small automaton that is written out.

use grundy_base::error::Result;
use itertools::{Itertools, iproduct};

use crate::{Digit, Logic, Set, State, Track};

#[derive(Clone, Copy)]
pub enum Pattern {
    /// In base 2, each digit of the third number is what the table has for those of the first two.
    Digitwise([[Digit; 2]; 2]),
    /// The number is the value of a place: a 1, and then a multiple of this many zeros.
    Place(usize),
    /// The word of the second number is that of the first, and a zero.
    Shifted,
    /// The second number is the lowest place at which the first has a digit that is not 0. For 0 it is 0.
    LeastTerm,
    /// The word ends in a number of zeros that leaves this remainder. That of 0 ends in none.
    Zeros {
        modulus: usize,
        remainder: usize,
    },
    DigitSum {
        modulus: usize,
        remainder: usize,
    },
}

impl Logic<'_> {
    /// It is on the tracks 0, 1, ….
    pub(crate) fn of_pattern(&self, pattern: Pattern) -> Result<Set> {
        match pattern {
            Pattern::Digitwise(table) => {
                assert!(self.numeration().base() == Some(2) && table[0][0] == 0);
                let result =
                    |letter: &[Digit]| table[usize::from(letter[0])][usize::from(letter[1])];
                self.written_out(
                    3,
                    1,
                    &|_, letter| (letter[2] == result(letter)).then_some(0),
                    &[0],
                )
            }
            // Past the start, a state is 1 more than the number of zeros.
            Pattern::Place(spacing) => {
                let next = |state, letter: &[Digit]| match (state, letter[0]) {
                    (0, digit @ 0..=1) => Some(digit.into()),
                    (_, 0) => Some(1 + state % spacing),
                    _ => None,
                };
                self.written_out(1, 1 + spacing, &next, &[1])
            }
            // The state is the second number's last digit, which the first must have next.
            Pattern::Shifted => {
                let next = |state, letter: &[Digit]| {
                    (state == State::from(letter[0])).then_some(letter[1].into())
                };
                self.written_out(2, self.numeration().radix().into(), &next, &[0])
            }
            Pattern::LeastTerm => {
                const START: State = 0;
                const BEFORE: State = 1;
                const AFTER: State = 2;
                let next = |state, letter: &[Digit]| match (state, letter) {
                    (_, [0, 0]) => Some(state),
                    (START | BEFORE, [_, 0]) => Some(BEFORE),
                    (START | BEFORE, [1..=9, 1]) => Some(AFTER),
                    _ => None,
                };
                self.written_out(2, 3, &next, &[START, AFTER])
            }
            Pattern::Zeros { modulus, remainder } => {
                let next = |state, letter: &[Digit]| match (state, letter[0]) {
                    (0, 0) => Some(0),
                    (_, 0) => Some(1 + state % modulus),
                    _ => Some(1),
                };
                let accepting = if remainder == 0 { &[0, 1][..] } else { &[1 + remainder] };
                self.written_out(1, 1 + modulus, &next, accepting)
            }
            Pattern::DigitSum { modulus, remainder } => {
                let next =
                    |state, letter: &[Digit]| Some((state + State::from(letter[0])) % modulus);
                self.written_out(1, modulus, &next, &[remainder])
            }
        }
    }

    fn written_out(
        &self,
        tracks: Track,
        states: usize,
        next: &dyn Fn(State, &[Digit]) -> Option<State>,
        accepting: &[State],
    ) -> Result<Set> {
        let letters = (0..tracks).map(|_| 0..self.numeration().radix()).multi_cartesian_product();
        let edge = |(state, letter): (State, Vec<Digit>)| {
            next(state, &letter).map(|target| (state, letter, target))
        };
        let edges = iproduct!(0..states, letters).filter_map(edge).collect_vec();
        let outputs = (0..states).map(|state| accepting.contains(&state).into()).collect_vec();
        Ok(self
            .from_edges(tracks as usize, &outputs, &edges)?
            .expect("a leading zero changes nothing"))
    }
}
