//! A period in two directions at once, for two heaps from which a move takes only so much.
//!
//! A value follows from those in a rectangle below it, whose sides are the two windows. So a vector that holds on
//! the two strips along the border of a quadrant, each a window wide, holds on all of the quadrant. The strips are
//! made of rows, whose periods are proved, so that can be checked. `docs/inside/periods.md` has the whole argument.

use std::fmt;
use std::rc::Rc;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use grundy_base::words::joined;
use grundy_engines::repeats::Cycle;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_planner::{
    Inquiry, Leaf, Margin, Means, Need, Offer, Offers, Region, Repetition, Session, Solution, Task,
    Translation, solved,
};
use grundy_theory::Operation;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::columns::{Columns, ProvedRow};
use super::observed::{observed_vectors, vectors_of_sum};
use super::window::bounded_window;
use super::{FAR, worth_seeking};

/// Of the squares in which a vector is sought. Each is twice as wide as the last.
const FIRST_SIDE: u64 = 64;
const GREATEST_SIDE: u64 = 1 << 12;

/// Beside a shorter heap, the period of the one row is quicker to prove than a vector.
const FAR_ACROSS: u64 = 1 << 8;

/// What a search for a vector has come to. One that has proved none is kept, so that it is not made again.
struct Searched {
    shape: Shape,
    quantity: Quantity,
    /// That of the last square, or the greatest that was allowed.
    side: u64,
    /// None if the squares showed no vector but those that the strips refute, or if those have no period within reach.
    quadrant: Option<Quadrant>,
}

pub fn offers<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let context = &session.context;
    let Leaf { shape, sizes, .. } = task.leaf;
    let limit = context.period_limit.unwrap_or(GREATEST_SIDE);
    let (side, quantity) = match (task.need, &sizes[..]) {
        _ if !context.shortcuts || !task.is_served_by(&Quantity::Value) => return Vec::new(),
        (Need::Quadrant, [_, _]) => (limit, task.quantity),
        (_, [a, b])
            if task.is_position_for(Means::Proof)
                && context.has_theory()
                && *a.min(b) > FAR_ACROSS.into()
                && *a.max(b) > FAR.into() =>
        {
            (limit.min(worth_seeking(&(a * b).sqrt())), &Quantity::Value)
        }
        _ => return Vec::new(),
    };
    let window = |heap| bounded_window(shape, heap)?.to_u64().filter(|&size| size < side);
    let (Some(first), Some(second)) = (window(0), window(1)) else { return Vec::new() };
    let has_failed = |earlier: &Searched| {
        earlier.shape == *shape && earlier.quadrant.is_none() && side <= 2 * earlier.side
    };
    if session.earlier(has_failed).is_some() {
        return Vec::new();
    }
    vec![Offer::attempt("quadrant", move |_| {
        let finding = seek_vector(session, (shape, quantity), [first, second], side)?;
        let is_shown = finding.is_some() && task.need == Need::Quadrant;
        let searched = Searched {
            shape: shape.clone(),
            quantity: quantity.clone(),
            side,
            quadrant: finding.flatten(),
        };
        if is_shown || searched.quadrant.is_some() {
            return solved(searched);
        }
        session.keep(Rc::new(searched));
        Ok(None)
    })]
}

impl Solution for Searched {
    fn covers(&self, _: &Session, task: &Task) -> bool {
        self.quadrant.is_some()
            && task.is_position_for(Means::Theory)
            && task.is_served_by(&self.quantity)
            && task.leaf.shape == self.shape
    }

    fn at(&self, inquiry: &mut Inquiry, leaf: &Leaf) -> Result<BigUint> {
        let quadrant = self.quadrant.as_ref().expect("only a proof covers a position");
        let early = quadrant.early(&leaf.sizes);
        let value = quadrant.value(&early);
        inquiry.method = "period";
        inquiry.step("period", || format!("the values repeat along a vector, since {quadrant}"));
        inquiry.step("period", || {
            let [position, early] = [&leaf.sizes, &early].map(|sizes| joined(sizes, ", "));
            format!("it leads from ({position}) back to ({early}), where a strip has value {value}")
        });
        Ok(value)
    }

    fn vector(&self) -> Repetition<Translation> {
        match &self.quadrant {
            Some(quadrant) => {
                Repetition::proved(quadrant.least, quadrant.to_string(), quadrant.searched)
            }
            None => {
                let reason =
                    format!("a square of side {} shows no vector that holds for ever", self.side);
                Repetition::unproved(None, reason, self.side)
            }
        }
    }
}

/// A proved vector. It prints as a clause that can follow "since".
struct Quadrant {
    /// It has the least sum, and then the least start.
    pub least: Translation,
    /// The side of the square in which it was found.
    pub searched: u64,
    /// The one that was checked on the strips. It is nearly always the least.
    checked: Translation,
    windows: [u64; 2],
    strips: Strips,
}

/// For each heap, the rows in which it has one of its first sizes and the other heap is open.
#[derive(Clone)]
struct Strips {
    width: u64,
    last_rows: [ProvedRow; 2],
    /// No term is greater. That is 1 for outcomes.
    greatest_term: u64,
}

/// For the values or the outcomes of a shape in normal form, in squares up to this side. None if the strips have no period within
/// reach, and else the vector, if there is one.
fn seek_vector(
    session: &Session,
    (shape, quantity): (&Shape, &Quantity),
    windows @ [first, second]: [u64; 2],
    greatest_side: u64,
) -> Result<Option<Option<Quadrant>>> {
    let greatest_term = if *quantity == Quantity::Outcome { 1 } else { u64::MAX };
    let watch = &session.context.budget.watch;
    let mut side = FIRST_SIDE.min(greatest_side);
    loop {
        let square = square(session, shape, side)?;
        let term = |cell: usize| square[cell].min(greatest_term);
        for seen in observed_vectors(watch, side, |x, y| term(x) == term(y)) {
            let checked @ Translation { vector: [p, q], from } = seen?;
            // There is room for every vector that is no longer, beside a window and beside the vector itself.
            let width = from + first.max(second).max(p).max(q) + p + q;
            let Some(strips) = Strips::new(session, shape, width, greatest_term)? else {
                return Ok(None);
            };
            if strips.prove(checked, windows) {
                let least = strips.least(watch, checked)?;
                let quadrant = Quadrant { least, searched: side, checked, windows, strips };
                return Ok(Some(Some(quadrant)));
            }
        }
        if side == greatest_side {
            return Ok(Some(None));
        }
        side = greatest_side.min(2 * side);
    }
}

/// Its values, row by row.
fn square(session: &Session, shape: &Shape, side: u64) -> Result<Vec<u64>> {
    let context = &session.context;
    let bytes = size_of::<u64>() as f64 * (side as f64).powi(2);
    context.admit(Cost { seconds: 0.0, bytes })?;
    let region = Region::from_sides(&[side, side]);
    let table = session.run(session.plan(shape, &region, &Quantity::Value)?)?;
    let mut values = vec![0; region.cells() as usize];
    table.read(context.level, &region, &mut values);
    Ok(values)
}

impl Strips {
    /// At least so wide. None if one of them has no period within reach.
    fn new(
        session: &Session,
        shape: &Shape,
        width: u64,
        greatest_term: u64,
    ) -> Result<Option<Self>> {
        // One search then serves the next vectors too.
        let width = width.next_power_of_two();
        let sizes = vec![BigUint::from(width - 1); 2];
        let leaf = Leaf { shape: shape.clone(), sizes, margins: vec![Margin::default(); 2] };
        let Some(first) = Columns::proved_row(session, &leaf, 1, u64::MAX)? else {
            return Ok(None);
        };
        let second = Columns::proved_row(session, &leaf, 0, u64::MAX)?;
        Ok(second.map(|second| Self { width, last_rows: [first, second], greatest_term }))
    }

    /// The row in which `heap` has this size.
    fn row(&self, heap: usize, size: u64) -> ProvedRow {
        assert!(size < self.width, "the row lies within the strip");
        ProvedRow { place: size, ..self.last_rows[heap].clone() }
    }

    /// The places along that row, from `first` on, at which a vector fails. It goes through one whole period, which
    /// stands for all later ones.
    fn failures(
        &self,
        vector: [u64; 2],
        heap: usize,
        size: u64,
        first: u64,
    ) -> impl DoubleEndedIterator<Item = u64> {
        let row = self.row(heap, size);
        let moved = self.row(heap, size + vector[heap]);
        let Cycle { preperiod, period } = row.repeat.cycle;
        let term = |row: &ProvedRow, place| row.value(place).min(self.greatest_term);
        (first..first.max(preperiod) + period)
            .filter(move |&place| term(&row, place) != term(&moved, place + vector[1 - heap]))
    }

    fn prove(&self, Translation { vector, from }: Translation, windows: [u64; 2]) -> bool {
        let holds = |heap, size| self.failures(vector, heap, size, from).next().is_none();
        (0..2).all(|heap| (from..from + windows[heap]).all(|size| holds(heap, size)))
    }

    /// The least vector of all, given one that is proved.
    fn least(&self, watch: &Watch, proved: Translation) -> Result<Translation> {
        for sum in 1.. {
            watch.poll()?;
            let holding = vectors_of_sum(sum).filter_map(|vector| {
                Some(Translation { vector, from: self.start_of(vector, proved)? })
            });
            if let Some(least) = holding.min_by_key(|translation| translation.from) {
                return Ok(least);
            }
        }
        unreachable!("the proved vector holds")
    }

    /// Where a vector starts to hold, if it ever does.
    ///
    /// The proved vector takes each position of its quadrant back to one of the first rows there, so only those need
    /// a look. A failure in one of them comes again along the proved vector, and so in every quadrant. But if that
    /// vector runs straight across the rows, a failure must also come again along its row.
    fn start_of(&self, vector: [u64; 2], proved: Translation) -> Option<u64> {
        let mut start = 0;
        for heap in 0..2 {
            let is_straight = proved.vector[1 - heap] == 0;
            let preperiod = self.last_rows[heap].repeat.cycle.preperiod;
            for size in proved.from..proved.from + proved.vector[heap] {
                match self.failures(vector, heap, size, proved.from).next_back() {
                    Some(last) if is_straight && last < preperiod => start = start.max(last + 1),
                    Some(_) => return None,
                    None => {}
                }
            }
        }
        let fails =
            |size| (0..2).any(|heap| self.failures(vector, heap, size, size).next().is_some());
        Some(start.max((0..proved.from).rfind(|&size| fails(size)).map_or(0, |size| size + 1)))
    }
}

impl Quadrant {
    /// The position with the same value that the vector leads back to, which lies in a strip.
    pub fn early(&self, sizes: &[BigUint]) -> Vec<BigUint> {
        let Translation { vector, from } = self.checked;
        let room = |heap: usize| Operation::Excess.apply(&[sizes[heap].clone(), from.into()]);
        let is_within = sizes.iter().all(|size| *size >= from.into());
        let times = (0..2).filter(|&heap| vector[heap] > 0).map(|heap| room(heap) / vector[heap]);
        let times = if is_within { times.min().expect("a vector is not 0") } else { BigUint::ZERO };
        sizes.iter().zip(vector).map(|(size, step)| size - &times * step).collect()
    }

    /// Of a position that lies in a strip.
    pub fn value(&self, early: &[BigUint]) -> BigUint {
        let heap = usize::from(early[1] < early[0]);
        let size = early[heap].to_u64().expect("the position lies in a strip");
        self.strips.row(heap, size).far_value(&early[1 - heap])
    }
}

impl fmt::Display for Quadrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Translation { vector: [p, q], from } = self.checked;
        let [first, second] = self.windows;
        let [along_second, along_first] =
            self.strips.last_rows.each_ref().map(|row| row.repeat.cycle.period);
        write!(
            f,
            "a value follows from those up to ({first}, {second}) below it, and ({p}, {q}) holds on the two strips of those widths from {from} on, which have the periods {along_second} and {along_first}"
        )
    }
}
