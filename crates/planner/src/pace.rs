//! How long a running stage will still take, going by how it has fared so far.
//!
//! A stage reports the share of its positions that is done, but late positions often take longer than early ones: a
//! heap twice as large may have twice the options. So the time is taken to grow as a power of the share. Each doubling
//! of the time gives one reading of that power. The least of the last three is used, since a table that outgrows a cache
//! slows down once, which can spoil two.

/// The first mark is set after this long.
const FIRST_MARK_SECONDS: f64 = 0.1;
/// This many give three readings.
const MARKS: usize = 5;
/// A higher reading is more often a cache than a loop within a loop, and would overstate a long job many times over.
const GREATEST_POWER: f64 = 2.0;
/// A lower reading is taken for noise.
const LEAST_POWER_ABOVE_ONE: f64 = 1.2;
/// A longer silence may be a process that was suspended, so it counts as this.
const LONGEST_SILENCE_SECONDS: f64 = 2.0;

/// A moment of the stage. Both count from its first report, which after a checkpoint is not at its beginning.
#[derive(Clone, Copy, Default)]
struct Mark {
    seconds: f64,
    share: f64,
}

impl Mark {
    /// The seconds that the whole stage would take, if it all went as this stretch did.
    fn pace_since(self, earlier: Self) -> f64 {
        (self.seconds - earlier.seconds) / (self.share - earlier.share)
    }
}

#[derive(Clone, Copy)]
pub struct Pace {
    first_share: f64,
    now: Mark,
    /// The latest comes last, and each is at least twice as late as the one before.
    marks: [Option<Mark>; MARKS],
    shown_share: f64,
}

impl Pace {
    pub fn starting_at(share: f64) -> Self {
        Self { first_share: share, now: Mark::default(), marks: [None; MARKS], shown_share: share }
    }

    /// None if the share has fallen, which means that another stage has begun.
    pub fn after(mut self, seconds: f64, share: f64) -> Option<Self> {
        let seconds = seconds.min(LONGEST_SILENCE_SECONDS);
        let share_of_rest = (share - self.first_share) / (1.0 - self.first_share);
        if share_of_rest.is_nan() || share_of_rest < self.now.share {
            return None;
        }
        self.now = Mark { seconds: self.now.seconds + seconds, share: share_of_rest };
        let is_due =
            |last: Mark| self.now.seconds >= 2.0 * last.seconds && self.now.share > last.share;
        let is_first_due = self.now.seconds >= FIRST_MARK_SECONDS && self.now.share > 0.0;
        if self.marks[MARKS - 1].map_or(is_first_due, is_due) {
            self.marks.rotate_left(1);
            self.marks[MARKS - 1] = Some(self.now);
        }
        self.shown_share = match self.seconds_left() {
            // This rate, if it were kept, would end the stage just when the forecast does.
            Some(left) if left > 0.0 => {
                self.shown_share + (1.0 - self.shown_share) * seconds / (seconds + left)
            }
            _ => share.max(self.shown_share),
        };
        Some(self)
    }

    pub fn seconds_so_far(&self) -> f64 {
        self.now.seconds
    }

    /// A share that never falls, and rises evenly with the time.
    pub fn shown_share(&self) -> f64 {
        self.shown_share
    }

    /// None until there are three readings.
    pub fn seconds_left(&self) -> Option<f64> {
        let [Some(first), Some(second), Some(third), Some(fourth), Some(fifth)] = self.marks else {
            return None;
        };
        let marks = [first, second, third, fourth, fifth];
        let reading = |marks: &[Mark]| {
            let slowdown = marks[2].pace_since(marks[1]) / marks[1].pace_since(marks[0]);
            let growth_of_middles =
                (marks[2].share + marks[1].share) / (marks[1].share + marks[0].share);
            1.0 + slowdown.log(growth_of_middles)
        };
        let power = marks.windows(3).map(reading).fold(f64::INFINITY, f64::min);
        let Mark { seconds, share } = self.now;
        let share = share.min(1.0);
        Some(if power < LEAST_POWER_ABOVE_ONE {
            (1.0 - share) * self.now.pace_since(fourth)
        } else {
            seconds * (share.powf(-power.min(GREATEST_POWER)) - 1.0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: f64 = 0.05;

    /// The pace at each report, for so long, of a stage that has done `share(seconds)`.
    fn paces(seconds: f64, share: impl Fn(f64) -> f64) -> Vec<Pace> {
        let mut pace = Pace::starting_at(share(0.0));
        let tick = |number: u32| {
            pace = pace.after(TICK, share(f64::from(number) * TICK)).unwrap();
            pace
        };
        (1..=(seconds / TICK) as u32).map(tick).collect()
    }

    fn assert_near(found: f64, expected: f64) {
        assert!((0.9..1.1).contains(&(found / expected)), "{found} for {expected}");
    }

    #[test]
    fn three_seconds_foretell_a_time_that_grows_as_a_power() {
        for power in [1.0, 1.5, 2.0] {
            let paces = paces(3.0, |seconds| (seconds / 1e6).powf(1.0 / power));
            assert_near(paces.last().unwrap().seconds_left().unwrap(), 1e6);
        }
    }

    #[test]
    fn a_stage_that_resumes_is_judged_by_what_it_has_done_since() {
        let paces = paces(3.0, |seconds| 0.5 + seconds / 2000.0);
        assert_near(paces.last().unwrap().seconds_left().unwrap(), 1000.0);
    }

    #[test]
    fn one_slowdown_is_not_taken_for_a_power() {
        let share = |seconds: f64| (seconds.min(1.3) + (seconds - 1.3).max(0.0) / 2.0) / 1e4;
        for pace in paces(30.0, share) {
            assert!(
                pace.seconds_left().is_none_or(|left| left < 2.1e4),
                "{:?}",
                pace.seconds_left()
            );
        }
    }

    #[test]
    fn the_shown_share_of_a_quadratic_stage_rises_evenly_to_the_end() {
        let paces = paces(100.0, |seconds| (seconds / 100.0).sqrt());
        let shown = |seconds: f64| paces[(seconds / TICK) as usize - 1].shown_share();
        assert_near(shown(20.0) - shown(10.0), shown(90.0) - shown(80.0));
        assert_near(shown(100.0), 1.0);
        assert!(paces.is_sorted_by_key(Pace::shown_share));
    }

    #[test]
    fn a_suspension_counts_for_little() {
        let pace = paces(3.0, |seconds| seconds / 100.0).pop().unwrap();
        assert!(pace.after(1e5, 0.031).unwrap().seconds_left().unwrap() < 300.0);
    }
}
