//! The moves of a game as [a pass](super::pass) takes them: so many rows back, and so many cells.

use grundy_games::game::GuardedCone;
use itertools::Itertools;

use super::bits::WORD_BITS;
use super::frame::{Frame, Guard, dot};
use super::strips::Strip;

const WORDS_PER_JOB: usize = 1 << 17;

/// A vector, as so many rows back and so many cells back.
pub struct Offset {
    pub rows: usize,
    pub cells: i64,
    /// Where to take it leaves a position.
    pub guard: Guard,
}

pub struct Shadow {
    generators: Vec<Vec<i64>>,
    /// Those that lead to another row, and the length of the one that does not.
    pub across: Vec<Offset>,
    pub along: Option<i64>,
    /// How many rows are kept, the present one too. No later position reaches an earlier one.
    pub depth: usize,
}

pub struct Rows {
    pub strip: Strip,
    pub shadows: Vec<Shadow>,
    /// Each apex, with the number of its shadow.
    pub moves: Vec<(Offset, usize)>,
    pub positions: Guard,
}

impl Rows {
    /// None if two generators of one move keep to the row.
    pub fn new(frame: &Frame, cones: &[GuardedCone], strip: Strip) -> Option<Self> {
        let side = |coordinate: usize| strip.held[coordinate].end - strip.held[coordinate].start;
        let mut strides = vec![1i64; frame.outer_sides().len()];
        for coordinate in (1..strides.len()).rev() {
            strides[coordinate - 1] = strides[coordinate].checked_mul(side(coordinate))?;
        }
        strides[0].checked_mul(side(0))?.checked_mul(frame.row_length() + WORD_BITS)?;
        // None for a vector that is too long to be taken anywhere.
        let offset = |cone: &GuardedCone| {
            let vector = frame.vector(&cone.apex);
            let guard = frame.guard(&cone.guards);
            frame.has_room_for(&vector).then(|| Offset {
                rows: dot(&strides, &vector) as usize,
                cells: vector[strides.len()],
                guard,
            })
        };

        let mut shadows: Vec<Shadow> = Vec::new();
        let mut moves = Vec::new();
        for (apex, cone) in cones.iter().filter_map(|cone| Some((offset(cone)?, cone))) {
            if shadows.iter().all(|shadow| shadow.generators != cone.generators) {
                let steps =
                    cone.generators.iter().map(|generator| GuardedCone::of_vector(generator));
                let steps = steps.collect::<Option<Vec<_>>>()?;
                let (along, across): (Vec<_>, Vec<_>) =
                    steps.iter().filter_map(offset).partition(|step| step.rows == 0);
                shadows.push(Shadow {
                    generators: cone.generators.clone(),
                    depth: 1 + across.iter().map(|step| step.rows).fold(0, usize::max),
                    along: along.iter().map(|step| step.cells).at_most_one().ok()?,
                    across,
                });
            }
            let shadow = shadows.iter().position(|shadow| shadow.generators == cone.generators)?;
            shadows[shadow].depth = shadows[shadow].depth.max(1 + apex.rows);
            moves.push((apex, shadow));
        }
        Some(Self { positions: frame.positions(), strip, shadows, moves })
    }

    pub fn count(&self) -> f64 {
        self.strip.held.iter().rev().skip(1).map(|held| (held.end - held.start) as f64).product()
    }

    pub fn words(&self) -> usize {
        self.strip.words()
    }

    /// How often a row is gone through.
    pub fn terms(&self) -> usize {
        let of_shadow = |shadow: &Shadow| {
            let doublings = shadow
                .along
                .filter(|&step| step > 1)
                .map_or(0, |_| (self.words() as i64 * WORD_BITS).ilog2());
            1 + shadow.across.len() + doublings as usize
        };
        2 + self.moves.len() + self.shadows.iter().map(of_shadow).sum::<usize>()
    }

    /// The moves within the row that leave its P-positions many, each of which then takes a step of its own.
    pub fn short_moves(&self) -> usize {
        let within = || self.moves.iter().filter(|(apex, _)| apex.rows == 0);
        // A line along which any amount may be taken has few P-positions, whether it runs along the rows or across them.
        let is_thin = within().any(|(_, shadow)| self.shadows[*shadow].along == Some(1))
            || self.shadows.iter().any(|shadow| !shadow.across.is_empty());
        if is_thin { 0 } else { within().count() }
    }

    /// The words of all shadows that the next strip gets from one crossing.
    pub fn handed_on_per_crossing(&self) -> usize {
        self.shadows.len() * self.strip.handed_on_per_crossing()
    }

    /// So many rows make a short job.
    pub fn per_job(&self) -> u64 {
        WORDS_PER_JOB.div_ceil(self.words() + self.terms()) as u64
    }
}
