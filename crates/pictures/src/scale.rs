//! The places along one axis of a table, or from its least cell to its greatest, and which of them get a tick.

use grundy_base::error::{Error, Result};
use grundy_base::words::approximate;
use grundy_games::game::rulesets::Sets;
use grundy_queries::query::{Frame, Label};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::interval::Interval;
use super::patches::Patch;
use super::ruler::{CLEARANCE, Direction, MOST_LABEL_BITS, Ruler, caption};
use super::scene::{TEXT, shortened, width_of};
use super::subject::{SPREAD_LIMIT, Subject};
use super::{Figure, Ticks};

/// In characters.
const LONGEST_LABEL: usize = 20;
/// The width of a scale is that of this many of its first labels, and of its last.
const SAMPLED_LABELS: u64 = 64;
/// A scale with no more places has its labels close together, so that each may get one.
const FEW_PLACES: u64 = 16;

impl Ticks {
    /// The patterns of Nim heaps change at powers of two, and those of other games need not.
    pub(super) fn for_heaps(frame: &Frame, figure: &Figure) -> Self {
        let shape = frame.origin.shape.taken_apart(&|_| false);
        let is_of_nim_heaps = !shape.has(|ruleset| ruleset.of_family::<Sets>().is_none());
        figure.ticks.unwrap_or(if is_of_nim_heaps { Self::Binary } else { Self::Decimal })
    }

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
    pub kind: Kind<'a>,
    /// Of its numbers, if they do not lie evenly.
    pub logarithmic: Option<Interval>,
}

pub enum Kind<'a> {
    Numbers { first: BigInt, step: BigUint, ticks: Ticks },
    Names(Box<dyn Fn(u64) -> String + Sync + 'a>),
}

impl<'a> Scale<'a> {
    pub fn of_dimension(subject: &'a Subject, dimension: usize) -> Result<Self> {
        let frame = &subject.table.frame;
        let figure = subject.figure;
        let label = figure.label_of(dimension, frame.lengths.len());
        let name = frame.caption(dimension);
        let length = frame.lengths[dimension];
        let ticks = Ticks::for_heaps(frame, figure);
        let mut logarithmic = None;
        let kind = match frame.labels().swap_remove(frame.dimensions[dimension]) {
            Label::Sizes { first, step, .. } => {
                let first = first.clone().into();
                if figure.is_x_logarithmic {
                    let span = approximate(&(step * (length - 1)));
                    logarithmic = Interval::of_integers(&first, span).logarithmic(&name)?;
                }
                Kind::Numbers { first, step: step.clone(), ticks }
            }
            _ if figure.is_x_logarithmic => {
                return Err(Error::bad_input(
                    "only a range of numbers can have a logarithmic scale",
                ));
            }
            Label::Listed(sizes) => {
                Kind::Names(Box::new(|index| sizes[index as usize].to_string()))
            }
            Label::Vertices(graph) => Kind::Names(Box::new(|vertex| graph.name(vertex).into())),
            Label::Fixed(_) | Label::Following => unreachable!("a dimension is a range"),
        };
        Ok(Self::new(label, &name, length, kind, logarithmic))
    }

    /// What the colours of a map in these patches stand for.
    pub fn of_colours(subject: &'a Subject, patch: Patch) -> Self {
        if !subject.shows_shares(patch) {
            return Self::of_cells(subject);
        }
        let percentages =
            Kind::Numbers { first: BigInt::ZERO, step: BigUint::ONE, ticks: Ticks::Decimal };
        Self::new(&subject.figure.bar_label, "share of P-positions, %", 101, percentages, None)
    }

    pub fn of_cells(subject: &'a Subject) -> Self {
        let figure = subject.figure;
        let label = if subject.is_map() { &figure.bar_label } else { &figure.y_label };
        let kind = match subject.is_outcome() {
            true => Kind::Names(Box::new(|cell| subject.spell(cell))),
            false => Kind::Numbers {
                first: subject.least.clone(),
                step: BigUint::ONE,
                ticks: Ticks::Decimal,
            },
        };
        let name = subject.table.frame.quantity.to_string();
        Self::new(label, &name, subject.spread + 1, kind, subject.logarithmic)
    }

    fn new(
        label: &Option<String>,
        name: &str,
        length: u64,
        mut kind: Kind<'a>,
        logarithmic: Option<Interval>,
    ) -> Self {
        let taken = match &mut kind {
            Kind::Numbers { first, .. }
                if first.bits() > MOST_LABEL_BITS && logarithmic.is_none() =>
            {
                std::mem::take(first)
            }
            _ => BigInt::ZERO,
        };
        Self { caption: caption(label, name, &taken), length, kind, logarithmic }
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

    /// A sentence for the reader, if the scale needs one.
    pub fn note(&self) -> Option<String> {
        self.logarithmic?.note(&self.caption)
    }

    /// The pixel at the middle of a place, of `pixels` for them all.
    #[inline]
    pub fn pixel(&self, place: u64, pixels: u32) -> u32 {
        match self.logarithmic {
            Some(interval) => {
                interval.pixel(place as f64 / (self.length - 1) as f64 * interval.span, pixels)
            }
            // A division of 128 bits would take longer than all else that is done for a dot.
            None if self.length < 1 << 32 => {
                ((2 * place + 1) * u64::from(pixels) / (2 * self.length)) as u32
            }
            None => {
                ((2 * u128::from(place) + 1) * u128::from(pixels) / (2 * u128::from(self.length)))
                    as u32
            }
        }
    }

    pub fn ruler(&self, direction: Direction, pixels: u32) -> Ruler {
        if let Some(interval) = &self.logarithmic {
            return Ruler::of_interval(interval, self.caption.clone(), direction, pixels);
        }
        let sampled = (0..self.length.min(SAMPLED_LABELS)).chain([self.length - 1]);
        let width = sampled.map(|place| width_of(&self.label(place), TEXT)).fold(0, u32::max);
        let is_close = direction != Direction::Across && self.length <= FEW_PLACES;
        let room = if is_close { TEXT + 2 * CLEARANCE } else { direction.room_for(width) };
        let ticks = self
            .round_places(pixels, room)
            .map(|place| (self.pixel(place, pixels), self.label(place)));
        let ruler = Ruler::new(self.caption.clone(), direction, ticks.collect());
        Ruler { width: ruler.width.max(width), ..ruler }
    }

    /// They lie at least `room` pixels apart.
    fn round_places(&self, pixels: u32, room: u32) -> impl Iterator<Item = u64> {
        let least = (u128::from(self.length) * u128::from(room))
            .div_ceil(pixels.into())
            .min(SPREAD_LIMIT.into()) as u64;
        let (gap, first) = match &self.kind {
            Kind::Numbers { first, step, ticks } => {
                let gap = ticks.gap(least);
                let to_round = (-first).mod_floor(&gap.into()).to_u64();
                let to_round = to_round.expect("a remainder is below the gap");
                // With a step, or where no round number is in range, the ticks count from the first place.
                let is_in_range = *step == BigUint::ONE && to_round < self.length;
                (gap, if is_in_range { to_round } else { 0 })
            }
            Kind::Names(_) => (least, 0),
        };
        std::iter::successors(Some(first), move |place| Some(place + gap))
            .take_while(|&place| place < self.length)
    }
}
