//! The minima on one side of a tile for one band, laid out as the kernels read them.

use std::hint::black_box;

use fearless_simd::prelude::*;

use super::layout::{Lanes, claim_of, counter_of, place_of_cell};
use super::tuning::SHEETS_PER_EXTENSION;
use super::width::Width;
use super::{BAND, SIDE};

/// A band is cut into this many *quarters*, which the kernel offers at once.
pub const QUARTERS: usize = 4;
/// The values in a quarter.
pub const QUARTER: usize = BAND / QUARTERS;
/// The claims of four quarters fill two words: the even quarters the first, and the odd ones the second.
pub const WORDS_PER_LINE: usize = 2;
/// The [`Lanes`] of a sheet of claims.
pub const CLAIM_LANES: usize = QUARTER * WORDS_PER_LINE;
/// The first value of the last quarter.
const LAST_QUARTER: usize = BAND - QUARTER;
const HALF: u32 = u16::MAX as u32;
/// Every minimum is 0, which in either form is all ones.
const CLOSED: Lanes = Lanes([u32::MAX; SIDE]);

pub type Sheet = Box<[Lanes]>;

/// Sheets that no edge holds any longer. To use one again is quicker than to allocate it, and it may still be in the cache.
#[derive(Default)]
pub struct SpareSheets {
    sheets: Vec<Sheet>,
    allocated: usize,
}

impl SpareSheets {
    pub fn with_room_for(sheets: usize) -> Self {
        Self { sheets: Vec::with_capacity(sheets), allocated: 0 }
    }

    /// What it holds is of no use.
    #[inline(always)]
    fn take(&mut self, lanes: usize) -> Sheet {
        self.sheets.pop_if(|sheet| sheet.len() == lanes).unwrap_or_else(|| self.allocate(lanes))
    }

    /// The GNU allocator extends a thread's heap by only as much as it is asked for. That would be a call to the system for every second
    /// sheet, and each holds up the other threads. So now and then it is asked for the room of many, which is at once given back.
    fn allocate(&mut self, lanes: usize) -> Sheet {
        self.allocated += 1;
        if self.allocated.is_multiple_of(SHEETS_PER_EXTENSION) {
            drop(black_box(Vec::<Lanes>::with_capacity(SHEETS_PER_EXTENSION * (CLAIM_LANES + 1))));
        }
        vec![Lanes::ZERO; lanes].into()
    }

    #[inline(always)]
    pub fn give(&mut self, sheet: Sheet) {
        if self.sheets.len() < self.sheets.capacity() && sheet.len() <= CLAIM_LANES {
            self.sheets.push(sheet);
        }
    }

    pub fn bytes(&self) -> usize {
        self.sheets.len() * CLAIM_LANES * size_of::<Lanes>()
    }
}

/// For each value of a band, the minimum of each line. It is the same on every machine, and is what is saved.
pub type Minima = [[u16; SIDE]; BAND];

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// The claim of each minimum. The first [`Lanes`] have the first value of each quarter, and so on.
    Claims,
    /// For a thin box of this number of layers. Each layer has a word for each line, with a bit for each value that the
    /// line has had in that layer or below.
    Sets(u16),
}

/// Where the lines that cross one side of a tile stand in a sheet.
pub struct Side {
    form: Form,
    /// For each quarter, the slot of each line.
    slots: [Vec<usize>; QUARTERS],
    /// For claims, how far below that of the nearest line and the last quarter each minimum of a saturated face
    /// lies. For sets, each line's distance from the nearest. An idle slot has all ones.
    distances: Vec<Lanes>,
}

/// The word of a line that holds a quarter's claim, and how far up in it.
fn place_of_quarter(quarter: usize) -> (usize, u32) {
    (quarter % WORDS_PER_LINE, (quarter / WORDS_PER_LINE) as u32 * u16::BITS)
}

impl Side {
    /// The rows stand in reverse, so that a diagonal reads them as one vector. Each quarter meets a row one step
    /// after the quarter before, and so has it one slot further on, and around.
    pub fn of_rows(form: Form, rows: usize) -> Self {
        let delay = |quarter| if form == Form::Claims { quarter } else { 0 };
        let slots =
            |quarter| (0..rows).map(|row| SIDE - 1 - (row + delay(quarter)) % SIDE).collect();
        Self::of_lines(form, std::array::from_fn(slots))
    }

    pub fn of_columns(form: Form, lanes: usize) -> Self {
        let slots = |_| (0..SIDE).map(|column| place_of_cell(0, column, lanes).1).collect();
        Self::of_lines(form, std::array::from_fn(slots))
    }

    fn of_lines(form: Form, slots: [Vec<usize>; QUARTERS]) -> Self {
        let mut distances = vec![Lanes([u32::MAX; SIDE]); WORDS_PER_LINE];
        for (quarter, slots) in slots.iter().enumerate() {
            for (line, &slot) in slots.iter().enumerate() {
                match form {
                    Form::Claims => set_distance(&mut distances, quarter, slot, line),
                    Form::Sets(_) => distances[0].0[slot] = line as u32,
                }
            }
        }
        Self { form, slots, distances }
    }

    /// Its sheet is one sheet of claims for each step of the kernel. It is never saved or mirrored.
    pub fn of_planes(form: Form, rows: usize, lanes: usize) -> Self {
        let steps = rows + lanes - 1 + QUARTERS - 1;
        let mut distances = vec![Lanes([u32::MAX; SIDE]); steps * WORDS_PER_LINE];
        for (row, column, quarter) in itertools::iproduct!(0..rows, 0..SIDE, 0..QUARTERS) {
            let (diagonal, slot) = place_of_cell(row, column, lanes);
            let of_step = &mut distances[(diagonal + quarter) * WORDS_PER_LINE..];
            set_distance(of_step, quarter, slot, row + column);
        }
        Self { form, slots: Default::default(), distances }
    }

    /// The sheet in which the nearest line has the minimum `nearest` for the first value. Each further value has
    /// one more, and each further line one less, between 0 and the height. An idle slot has 0.
    ///
    /// That is what saturated cells leave, since each takes the value v with the counter v less its heaps' sum.
    #[inline(always)]
    pub fn sloping(&self, nearest: i64, height: u16, spare: &mut SpareSheets) -> Sheet {
        if let Form::Sets(layers) = self.form {
            let mut sheet = spare.take(layers.into());
            for (layer, sets) in (0..).zip(&mut sheet) {
                *sets = self.sloping_sets(layer - nearest);
            }
            return sheet;
        }
        let mut sheet = spare.take(self.distances.len() * QUARTER);
        for (place, claims) in sheet.iter_mut().enumerate() {
            *claims = self.sloping_claims(nearest, height, place);
        }
        sheet
    }

    #[inline(always)]
    fn sloping_claims(&self, nearest: i64, height: u16, place: usize) -> Lanes {
        let value = LAST_QUARTER + place % CLAIM_LANES / WORDS_PER_LINE;
        let top = nearest.saturating_add(value as i64).clamp(0, HALF.into()) as u16;
        let mut claims =
            self.distances[place / CLAIM_LANES * WORDS_PER_LINE + place % WORDS_PER_LINE];
        for half in halves_mut(&mut claims) {
            *half = !top.saturating_sub(*half).min(height);
        }
        claims
    }

    /// `last` is the last value that the nearest line has had.
    #[inline(always)]
    fn sloping_sets(&self, last: i64) -> Lanes {
        let count = last.clamp(-(SIDE as i64) - 1, BAND as i64) as i32 + 1;
        let mut sets = self.distances[0];
        for set in &mut sets.0 {
            let count = (count + *set as i32).max(0) as u32;
            let is_full = *set == u32::MAX || count >= u32::BITS;
            *set = if is_full { u32::MAX } else { (1 << count) - 1 };
        }
        sets
    }

    /// The greatest of a sheet's minima.
    #[inline(always)]
    pub fn greatest<S: Simd, W: Width<S>>(&self, simd: S, sheet: &[Lanes]) -> u16 {
        if let Form::Sets(_) = self.form {
            let common = |sets: &Lanes| sets.0.iter().fold(u32::MAX, |common, set| common & set);
            return sheet.iter().take_while(|sets| common(sets) != u32::MAX).count() as u16;
        }
        let mut lowest = W::Halves::splat(simd, u16::MAX);
        for claims in sheet {
            let mut of_lanes = halves::<S, W>(simd, claims, 0);
            for vector in 1..W::COLUMNS {
                of_lanes = of_lanes.min(halves::<S, W>(simd, claims, vector));
            }
            lowest = lowest.min(of_lanes);
        }
        counter_of(lowest.reduce_min().into())
    }

    /// A line that the side lacks has 0.
    pub fn minima(&self, sheet: &[Lanes]) -> Minima {
        let mut minima = [[0; SIDE]; BAND];
        for (value, minima) in minima.iter_mut().enumerate() {
            let lines = minima.iter_mut().zip(&self.slots[value / QUARTER]);
            if let Form::Sets(_) = self.form {
                let lacking =
                    |slot: usize| sheet.iter().filter(move |sets| sets.0[slot] >> value & 1 == 0);
                lines.for_each(|(minimum, &slot)| *minimum = lacking(slot).count() as u16);
            } else {
                let (word, shift) = place_of_quarter(value / QUARTER);
                let claims = &sheet[value % QUARTER * WORDS_PER_LINE + word].0;
                lines.for_each(|(minimum, &slot)| *minimum = counter_of(claims[slot] >> shift));
            }
        }
        minima
    }

    pub fn sheet_of(&self, minima: &Minima) -> Sheet {
        let mut sheet = Sheet::from(vec![CLOSED; self.form.lanes_per_sheet()]);
        for (value, minima) in minima.iter().enumerate() {
            let lines = minima.iter().zip(&self.slots[value / QUARTER]);
            if let Form::Sets(_) = self.form {
                for (&minimum, &slot) in lines {
                    let lacking = sheet.iter_mut().take(minimum.into());
                    lacking.for_each(|sets| sets.0[slot] &= !(1 << value));
                }
            } else {
                let (word, shift) = place_of_quarter(value / QUARTER);
                let claims = &mut sheet[value % QUARTER * WORDS_PER_LINE + word].0;
                lines.for_each(|(&minimum, &slot)| {
                    set_half(&mut claims[slot], shift, claim_of(minimum))
                });
            }
        }
        sheet
    }

    /// The sheet of this side whose lines have the minima that those of `other` have in `sheet`.
    pub fn mirror_of(&self, other: &Self, sheet: &[Lanes], spare: &mut SpareSheets) -> Sheet {
        let mut mirrored = spare.take(sheet.len());
        mirrored.fill(CLOSED);
        for (place, (to, from)) in mirrored.iter_mut().zip(sheet).enumerate() {
            // A line's claims are half a word for each quarter. Its set is a whole word, but all quarters have that in one slot.
            let from: &[u16; 2 * SIDE] = bytemuck::cast_ref(&from.0);
            for half in 0..2 {
                let quarter = place % WORDS_PER_LINE + half * WORDS_PER_LINE;
                let half = if cfg!(target_endian = "little") { half } else { 1 - half };
                for (slot, other_slot) in self.slots[quarter].iter().zip(&other.slots[quarter]) {
                    halves_mut(to)[2 * slot + half] = from[2 * other_slot + half];
                }
            }
        }
        mirrored
    }
}

impl Form {
    /// On a side of rows or of columns.
    pub fn lanes_per_sheet(self) -> usize {
        match self {
            Self::Claims => CLAIM_LANES,
            Self::Sets(layers) => layers.into(),
        }
    }
}

#[inline(always)]
fn halves<S: Simd, W: Width<S>>(simd: S, lanes: &Lanes, vector: usize) -> W::Halves {
    lanes.read::<S, W::Words>(simd, vector).bitcast()
}

#[inline(always)]
fn halves_mut(lanes: &mut Lanes) -> &mut [u16; 2 * SIDE] {
    bytemuck::cast_mut(&mut lanes.0)
}

#[inline(always)]
fn set_half(word: &mut u32, shift: u32, half: u32) {
    *word = *word & !(HALF << shift) | half << shift;
}

fn set_distance(distances: &mut [Lanes], quarter: usize, slot: usize, distance: usize) {
    let (word, shift) = place_of_quarter(quarter);
    let below_top = distance + LAST_QUARTER - quarter * QUARTER;
    set_half(&mut distances[word].0[slot], shift, below_top as u32);
}
