//! Ticks and their labels.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Subject;
use super::scene::{Anchor, Area, Scene, TEXT, shortened, width_of};
use crate::query::Label;
use crate::words::abridged;

const TICK: u32 = 7;
/// What the labels and the caption take below an area.
pub const BELOW: u32 = 3 * TEXT + 2 * TICK;

/// A row of `length` places, each with a label.
pub struct Scale<'a> {
    pub caption: String,
    pub length: u64,
    kind: Kind<'a>,
}

enum Kind<'a> {
    /// Heaps are ticked at powers of two, where their patterns change, and other numbers in decimal.
    Numbers {
        first: BigInt,
        step: BigUint,
        is_binary: bool,
    },
    Names(Box<dyn Fn(u64) -> String + Sync + 'a>),
}

impl<'a> Scale<'a> {
    pub fn of_dimension(subject: &'a Subject, dimension: usize) -> Self {
        let frame = &subject.table.frame;
        let caption = frame.caption(dimension);
        let length = frame.lengths[dimension];
        match frame.labels().swap_remove(frame.dimensions[dimension]) {
            Label::Sizes { first, step, .. } => {
                Self::of_numbers(caption, first.clone().into(), step.clone(), length, true)
            }
            Label::Vertices(graph) => Self {
                caption,
                length,
                kind: Kind::Names(Box::new(|vertex| graph.name(vertex).into())),
            },
            _ => Self::of_numbers(caption, BigInt::ZERO, BigUint::ONE, length, true),
        }
    }

    pub fn of_cells(subject: &Subject) -> Self {
        let caption = subject.table.frame.quantity.to_string();
        let length = subject.spread + 1;
        match subject.is_outcome() {
            true => Self {
                caption,
                length,
                kind: Kind::Names(Box::new(|cell| if cell == 0 { "P" } else { "N" }.into())),
            },
            false => Self::of_numbers(caption, subject.least.clone(), BigUint::ONE, length, false),
        }
    }

    /// A long first number goes into the caption.
    fn of_numbers(
        mut caption: String,
        mut first: BigInt,
        step: BigUint,
        length: u64,
        is_binary: bool,
    ) -> Self {
        if first.bits() > 30 {
            let sign = if first < BigInt::ZERO { '+' } else { '−' };
            caption = format!(
                "{} {sign} {}",
                shortened(&caption, 16),
                abridged(std::mem::take(&mut first).magnitude())
            );
        }
        Self { caption, length, kind: Kind::Numbers { first, step, is_binary } }
    }

    pub fn label(&self, place: u64) -> String {
        let label = match &self.kind {
            Kind::Numbers { first, step, .. } => {
                (first + BigInt::from(step * place)).to_string().replace('-', "−")
            }
            Kind::Names(name) => name(place),
        };
        shortened(&label, 20)
    }

    /// The widest label, or near it.
    pub fn width(&self) -> u32 {
        let sampled = (0..self.length.min(64)).chain([self.length - 1]);
        sampled.map(|place| width_of(&self.label(place), TEXT)).max().unwrap_or(0)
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
            .min(1 << 62) as u64;
        let (gap, first) = match &self.kind {
            Kind::Numbers { first, step, is_binary } => {
                let decimal = (0..19)
                    .flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)))
                    .find(|&gap| gap >= least);
                let gap = decimal.filter(|_| !is_binary).unwrap_or(least.next_power_of_two());
                let to_round = (-first).mod_floor(&gap.into()).to_u64();
                (
                    gap,
                    to_round
                        .filter(|&place| *step == BigUint::ONE && place < self.length)
                        .unwrap_or(0),
                )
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
            scene.label(area.x + pixel, y + TICK + TEXT + 2, Anchor::Middle, &label);
        }
        scene.label(area.x + area.width / 2, y + BELOW - TICK - 4, Anchor::Middle, &self.caption);
    }

    pub fn draw_beside(&self, scene: &mut Scene, area: Area, is_left: bool, rises: bool) {
        let right = area.x + area.width;
        let room = if self.length <= 16 { TEXT + 4 } else { 3 * TEXT };
        for (pixel, label) in self.ticks(area.height, room) {
            let y = area.y + if rises { area.height - 1 - pixel } else { pixel };
            let (tick, x, anchor) = match is_left {
                true => (area.x - TICK, area.x - 2 * TICK, Anchor::End),
                false => (right, right + 2 * TICK, Anchor::Start),
            };
            scene.line(tick, y, TICK, 1);
            scene.label(x, y + TEXT * 3 / 8, anchor, &label);
        }
        let x = if is_left { area.x + TEXT - self.beside() } else { right + self.beside() - TICK };
        let y = area.y + area.height / 2;
        let is_short = self.caption.chars().count() == 1;
        scene.label(x, y, if is_short { Anchor::Middle } else { Anchor::Turned }, &self.caption);
    }
}
