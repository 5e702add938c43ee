//! Ticks and their labels.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::scene::{Anchor, Area, Scene, TEXT, shortened, width_of};
use super::{SPREAD_LIMIT, Subject};
use crate::query::Label;
use crate::words::{OUTCOMES, abridged};

const TICK: u32 = 7;
/// What the labels and the caption take below an area.
pub const BELOW: u32 = 3 * TEXT + 2 * TICK;
/// A first number with more bits goes into the caption, and the ticks count from it.
const MOST_LABEL_BITS: u64 = 30;
/// In characters: a label, and a caption that has such a number beside it.
const LONGEST_LABEL: usize = 20;
const LONGEST_SHIFTED_CAPTION: usize = 16;
/// The width of a scale is that of so many of its first labels, and of its last.
const SAMPLED_LABELS: u64 = 64;
/// A scale with no more places has its labels close together, so that each may get one.
const FEW_PLACES: u64 = 16;
/// From the middle of a digit down to its baseline.
const HALF_DIGIT: u32 = TEXT * 3 / 8;
/// A little space that keeps text clear of what is next to it.
const CLEARANCE: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

/// Which way the places of an upright scale run.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Up,
    Down,
}

/// Which numbers are round, and so get a tick.
#[derive(Clone, Copy)]
enum Base {
    /// For heaps, whose patterns change at powers of two.
    Binary,
    Decimal,
}

impl Base {
    /// The least round gap between ticks that is at least `least`.
    fn gap(self, least: u64) -> u64 {
        match self {
            Self::Binary => least.next_power_of_two(),
            Self::Decimal => (0..=SPREAD_LIMIT.ilog10())
                .flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)))
                .find(|&gap| gap >= least)
                .expect("5 × 10^18 is above the limit"),
        }
    }
}

/// A row of `length` places, each with a label.
pub struct Scale<'a> {
    pub caption: String,
    pub length: u64,
    kind: Kind<'a>,
}

enum Kind<'a> {
    Numbers { first: BigInt, step: BigUint, base: Base },
    Names(Box<dyn Fn(u64) -> String + Sync + 'a>),
}

impl<'a> Scale<'a> {
    pub fn of_dimension(subject: &'a Subject, dimension: usize) -> Self {
        let frame = &subject.table.frame;
        let caption = frame.caption(dimension);
        let length = frame.lengths[dimension];
        match frame.labels().swap_remove(frame.dimensions[dimension]) {
            Label::Sizes { first, step, .. } => {
                Self::of_numbers(caption, first.clone().into(), step.clone(), length, Base::Binary)
            }
            Label::Listed(sizes) => Self {
                caption,
                length,
                kind: Kind::Names(Box::new(|index| sizes[index as usize].to_string())),
            },
            Label::Vertices(graph) => Self {
                caption,
                length,
                kind: Kind::Names(Box::new(|vertex| graph.name(vertex).into())),
            },
            _ => Self::of_numbers(caption, BigInt::ZERO, BigUint::ONE, length, Base::Binary),
        }
    }

    pub fn of_cells(subject: &Subject) -> Self {
        let caption = subject.table.frame.quantity.to_string();
        let length = subject.spread + 1;
        if subject.is_outcome() {
            let name = |cell| OUTCOMES[cell as usize].into();
            return Self { caption, length, kind: Kind::Names(Box::new(name)) };
        }
        Self::of_numbers(caption, subject.least.clone(), BigUint::ONE, length, Base::Decimal)
    }

    fn of_numbers(
        mut caption: String,
        mut first: BigInt,
        step: BigUint,
        length: u64,
        base: Base,
    ) -> Self {
        if first.bits() > MOST_LABEL_BITS {
            let sign = if first < BigInt::ZERO { '+' } else { '−' };
            caption = format!(
                "{} {sign} {}",
                shortened(&caption, LONGEST_SHIFTED_CAPTION),
                abridged(std::mem::take(&mut first).magnitude())
            );
        }
        Self { caption, length, kind: Kind::Numbers { first, step, base } }
    }

    pub fn label(&self, place: u64) -> String {
        let label = match &self.kind {
            Kind::Numbers { first, step, .. } => {
                (first + BigInt::from(step * place)).to_string().replace('-', "−")
            }
            Kind::Names(name) => name(place),
        };
        shortened(&label, LONGEST_LABEL)
    }

    /// The widest label, or near it.
    pub fn width(&self) -> u32 {
        let sampled = (0..self.length.min(SAMPLED_LABELS)).chain([self.length - 1]);
        sampled.map(|place| width_of(&self.label(place), TEXT)).fold(0, u32::max)
    }

    /// What the labels and the caption take beside an area.
    pub fn beside(&self) -> u32 {
        self.width() + 2 * TICK + 2 * TEXT
    }

    /// The pixel at the middle of a place, of `pixels` for them all.
    pub fn pixel(&self, place: u64, pixels: u32) -> u32 {
        ((2 * u128::from(place) + 1) * u128::from(pixels) / (2 * u128::from(self.length))) as u32
    }

    /// Round places at least `room` pixels apart, each with its pixel.
    fn ticks(&self, pixels: u32, room: u32) -> Vec<(u32, String)> {
        let least = (u128::from(self.length) * u128::from(room))
            .div_ceil(pixels.into())
            .min(SPREAD_LIMIT.into()) as u64;
        let (gap, first) = match &self.kind {
            Kind::Numbers { first, step, base } => {
                let gap = base.gap(least);
                let to_round = (-first).mod_floor(&gap.into()).to_u64();
                let to_round = to_round.expect("a remainder is below the gap");
                // With a step, or where no round number is in range, the ticks count from the first place.
                let is_in_range = *step == BigUint::ONE && to_round < self.length;
                (gap, if is_in_range { to_round } else { 0 })
            }
            Kind::Names(_) => (least, 0),
        };
        let places = std::iter::successors(Some(first), |place| Some(place + gap))
            .take_while(|&place| place < self.length);
        places.map(|place| (self.pixel(place, pixels), self.label(place))).collect()
    }

    pub fn draw_below(&self, scene: &mut Scene, area: Area) {
        let y = area.y + area.height;
        for (pixel, label) in self.ticks(area.width, self.width() + 2 * TEXT) {
            scene.line(area.x + pixel, y, 1, TICK);
            scene.label(area.x + pixel, y + TICK + TEXT + CLEARANCE, Anchor::Middle, &label);
        }
        scene.label(
            area.x + area.width / 2,
            y + BELOW - TICK - 2 * CLEARANCE,
            Anchor::Middle,
            &self.caption,
        );
    }

    pub fn draw_beside(&self, scene: &mut Scene, area: Area, side: Side, direction: Direction) {
        let right = area.x + area.width;
        let room = if self.length <= FEW_PLACES { TEXT + 2 * CLEARANCE } else { 3 * TEXT };
        for (pixel, label) in self.ticks(area.height, room) {
            let y =
                area.y + if direction == Direction::Up { area.height - 1 - pixel } else { pixel };
            let (tick, x, anchor) = match side {
                Side::Left => (area.x - TICK, area.x - 2 * TICK, Anchor::End),
                Side::Right => (right, right + 2 * TICK, Anchor::Start),
            };
            scene.line(tick, y, TICK, 1);
            scene.label(x, y + HALF_DIGIT, anchor, &label);
        }
        let x = match side {
            Side::Left => area.x + TEXT - self.beside(),
            Side::Right => right + self.beside() - TICK,
        };
        let y = area.y + area.height / 2;
        let is_short = self.caption.chars().count() == 1;
        scene.label(x, y, if is_short { Anchor::Middle } else { Anchor::Turned }, &self.caption);
    }
}
