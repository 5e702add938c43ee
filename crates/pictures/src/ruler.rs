//! An axis as it is drawn: ticks, their labels and a caption.

use grundy_base::words::abridged;
use num_bigint::{BigInt, Sign};

use super::interval::Interval;
use super::scene::{Anchor, Area, LONGEST_CAPTION, MARGIN, Scene, TEXT, shortened, width_of};

const TICK: u32 = 7;
/// What the labels and the caption take below an area.
pub const BELOW: u32 = 3 * TEXT + 2 * TICK;
/// A little space that keeps text clear of what is next to it.
pub const CLEARANCE: u32 = 2;
/// A first number with more bits goes into the caption, and the ticks count from it.
pub const MOST_LABEL_BITS: u64 = 30;
/// In characters: a name that has such a number beside it.
const LONGEST_SHIFTED_NAME: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

/// Which way the numbers of an axis rise.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Across,
    Up,
    Down,
}

impl Direction {
    /// The pixels from one tick to the next, if their labels are so wide.
    pub fn room_for(self, width: u32) -> u32 {
        if self == Self::Across { width + 2 * TEXT } else { 3 * TEXT }
    }
}

/// The user's label or else the name, and what has been taken from the numbers, as in "a − 10000000000".
pub fn caption(label: &Option<String>, name: &str, taken: &BigInt) -> String {
    let longest = if *taken == BigInt::ZERO { LONGEST_CAPTION } else { LONGEST_SHIFTED_NAME };
    let text = label
        .as_ref()
        .map_or_else(|| shortened(name, longest), |label| shortened(label, LONGEST_CAPTION));
    match taken.sign() {
        Sign::NoSign => text,
        Sign::Plus => format!("{text} − {}", abridged(taken.magnitude())),
        Sign::Minus => format!("{text} + {}", abridged(taken.magnitude())),
    }
}

pub struct Ruler {
    pub caption: String,
    pub direction: Direction,
    /// Each with its distance in pixels from where the axis starts.
    pub ticks: Vec<(u32, String)>,
    /// No label is wider.
    pub width: u32,
}

impl Ruler {
    pub fn new(caption: String, direction: Direction, ticks: Vec<(u32, String)>) -> Self {
        let width = ticks.iter().map(|(_, label)| width_of(label, TEXT)).fold(0, u32::max);
        Self { caption, direction, ticks, width }
    }

    pub fn of_interval(
        interval: &Interval,
        caption: String,
        direction: Direction,
        pixels: u32,
    ) -> Self {
        // The powers of ten lie closer at the foot of a logarithmic scale, and should not all go for that.
        let room = |label: &str| {
            direction.room_for(width_of(label, TEXT))
                - u32::from(interval.is_logarithmic) * 3 * TEXT / 2
        };
        Self::new(caption, direction, interval.ticks(pixels, room))
    }

    /// What the labels and the caption take beside an area.
    pub fn beside(&self) -> u32 {
        self.width + 2 * TICK + 2 * TEXT
    }

    pub fn draw_ticks_below(&self, scene: &mut Scene, area: Area) {
        let y = area.y + area.height;
        for (pixel, label) in &self.ticks {
            scene.line(area.x + pixel, y, 1, TICK);
            scene.label(area.x + pixel, y + TICK + TEXT + CLEARANCE, Anchor::Middle, label);
        }
    }

    pub fn draw_caption_below(&self, scene: &mut Scene, area: Area) {
        let x = (area.x + area.width / 2).max(width_of(&self.caption, TEXT) / 2 + MARGIN);
        let y = area.y + area.height + BELOW - TICK - 2 * CLEARANCE;
        scene.label(x, y, Anchor::Middle, &self.caption);
    }

    pub fn draw_ticks_beside(&self, scene: &mut Scene, area: Area, side: Side) {
        let right = area.x + area.width;
        for (pixel, label) in &self.ticks {
            let down =
                if self.direction == Direction::Up { area.height - 1 - pixel } else { *pixel };
            let (tick, x, anchor) = match side {
                Side::Left => (area.x - TICK, area.x - 2 * TICK, Anchor::End),
                Side::Right => (right, right + 2 * TICK, Anchor::Start),
            };
            scene.line(tick, area.y + down, TICK, 1);
            scene.label(x, Scene::baseline(area.y + down, TEXT), anchor, label);
        }
    }

    /// One that is longer than the area reaches below it, and so keeps clear of the title.
    pub fn draw_caption_beside(&self, scene: &mut Scene, area: Area, side: Side) {
        let x = match side {
            Side::Left => area.x + TEXT - self.beside(),
            Side::Right => area.x + area.width + self.beside() - TICK,
        };
        let length = width_of(&self.caption, TEXT).saturating_sub(MARGIN);
        let y = area.y + area.height.max(length) / 2;
        let is_short = self.caption.chars().count() == 1;
        scene.label(x, y, if is_short { Anchor::Middle } else { Anchor::Turned }, &self.caption);
        scene.height = scene.height.max(area.y + length);
    }
}
