//! A frame's formula on a window, in [`Lanes`]: the heaps of each position, and what the tables answer.

use std::cell::RefCell;

use fearless_simd::Level;
use grundy_base::vectors::vectorised;
use grundy_games::expression::{
    Binary, Comparison, Expression, Lanes, Mark, Quantity, Question, Variables, count_marks,
    leave_for_exact_work, one_by_one,
};
use grundy_planner::table::Cell;
use grundy_planner::{Region, for_each_run};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::evaluator::{Evaluator, Lookup};
use crate::frame::Frame;

/// A box is read whole if it has no more than `CELLS_PER_LANE` cells for each lane that wants one, and `SMALL_BOX` beside.
const CELLS_PER_LANE: u64 = 8;
const SMALL_BOX: u64 = 128;

struct Positions<'a> {
    frame: &'a Frame,
    level: Level,
    lookup: &'a dyn Lookup,
    /// The indices. Every heap at one of them fits a machine integer.
    window: &'a Region,
    /// The sizes of each dependent axis so far.
    dependents: RefCell<Vec<Vec<i64>>>,
}

/// The frame's formula, where there is a position that meets its condition.
pub fn evaluate(evaluator: &Evaluator, window: &Region, marks: &mut [Mark]) -> Vec<i64> {
    let Evaluator { frame, level, lookup, watch } = *evaluator;
    let positions = Positions { frame, level, lookup, window, dependents: RefCell::default() };
    let lanes = Lanes::new(level, watch, &positions);
    for dependent in &frame.dependents {
        let mut sizes = positions.stepped(dependent.heap);
        if let Some(first) = &dependent.first {
            sizes = lanes.arithmetic(Binary::Add, sizes, &lanes.of(first, marks), marks);
        }
        if let Some(last) = &dependent.last {
            let within = lanes.compared(Comparison::AtMost, sizes.clone(), &lanes.of(last, marks));
            lanes.mark(marks, &within, |holds| holds == 0, Mark::Absent);
        }
        lanes.mark(marks, &sizes, |size| size < 0, Mark::Large);
        positions.dependents.borrow_mut().push(sizes);
    }
    if let Some(condition) = &frame.condition {
        let is_met = lanes.of(condition, marks);
        lanes.mark(marks, &is_met, |holds| holds == 0, Mark::Absent);
    }
    lanes.of(&frame.formula, marks)
}

impl Variables for Positions<'_> {
    fn variable(&self, heap: usize) -> Vec<i64> {
        let dependents = self.dependents.borrow();
        let mut known = self.frame.dependents.iter().zip(&*dependents);
        known
            .find(|(dependent, _)| dependent.heap == heap)
            .map_or_else(|| self.stepped(heap), |(_, sizes)| sizes.clone())
    }

    fn answers(
        &self,
        lanes: &Lanes,
        question: &Question,
        given: &[Expression],
        marks: &mut [Mark],
    ) -> Vec<i64> {
        if let Question::Of(other, quantity) = question {
            let Some(lookup) = self.lookup.of_game(other) else {
                return leave_for_exact_work(marks);
            };
            let mut heaps = heaps_asked(lanes, given, marks);
            heaps.resize(other.origin().sizes.len(), vec![0; marks.len()]);
            let mut answers = vec![0; marks.len()];
            Positions { lookup, dependents: RefCell::default(), ..*self }.gather(
                lanes,
                quantity,
                &heaps,
                0,
                marks,
                &mut answers,
            );
            return answers;
        }
        let Some(quantity) = question.quantity().filter(|quantity| self.lookup.has(quantity))
        else {
            return leave_for_exact_work(marks);
        };
        let mut answers = vec![0; marks.len()];
        if given.is_empty() && self.frame.is_box() {
            let window = self.frame.heaps_in(self.window);
            if self.lookup.read(quantity, &window, bytemuck::cast_slice_mut(&mut answers)) {
                return answers;
            }
        }
        if given.is_empty() && self.read_by_steps(quantity, &mut answers).is_some() {
            return answers;
        }
        let mut heaps = heaps_asked(lanes, given, marks);
        heaps.extend((given.len()..self.frame.origin.sizes.len()).map(|heap| self.variable(heap)));
        if let Some(arithmetic) = self.lookup.arithmetic(quantity) {
            answers = lanes.of_function(arithmetic, heaps, marks);
        } else if let Some(table) = self.lookup.points(quantity) {
            let mut position = vec![0; heaps.len()];
            let mut at = |lane: usize| {
                position
                    .iter_mut()
                    .zip(&heaps)
                    .for_each(|(size, sizes)| *size = sizes[lane] as u64);
                Some(table.get(&position)? as i64)
            };
            answers = one_by_one(answers, marks, |_, lane| at(lane));
        } else {
            self.gather(lanes, quantity, &heaps, 0, marks, &mut answers);
        }
        answers
    }
}

/// A lane in which one is negative is skipped.
fn heaps_asked(lanes: &Lanes, given: &[Expression], marks: &mut [Mark]) -> Vec<Vec<i64>> {
    let heaps: Vec<_> = given.iter().map(|heap| lanes.of(heap, marks)).collect();
    heaps.iter().for_each(|sizes| lanes.mark(marks, sizes, |size| size < 0, Mark::Skipped));
    heaps
}

impl Positions<'_> {
    /// The sizes of a heap, but for what it follows.
    fn stepped(&self, heap: usize) -> Vec<i64> {
        let small =
            |number: &BigUint| number.to_i64().expect("a frame with a hull has small heaps");
        let first = small(&self.frame.origin.sizes[heap]);
        let lanes = self.window.cells() as usize;
        let Ok(dimension) = self.frame.dimensions.binary_search(&heap) else {
            return vec![first; lanes];
        };
        let step = small(&self.frame.steps[dimension]);
        let list = self.frame.lists[dimension].as_deref();
        let size = |index: u64| {
            list.map_or(first + step * index as i64, |list| small(&list[index as usize]))
        };
        let sizes = self.window.0[dimension].clone().map(size);
        let mut column = Vec::with_capacity(lanes);
        match self.window.strides()[dimension] as usize {
            1 => column.extend(sizes),
            stride => sizes.for_each(|size| column.resize(column.len() + stride, size)),
        }
        while column.len() < lanes {
            column.extend_from_within(..column.len().min(lanes - column.len()));
        }
        column
    }

    /// Reads the box around the window's own positions, if they lie at short and even steps and their cells are small.
    fn read_by_steps(&self, quantity: &Quantity, answers: &mut [i64]) -> Option<()> {
        let frame = self.frame;
        let mut around = frame.hull.clone().filter(|_| frame.dependents.is_empty())?;
        let step = |step: &BigUint| step.to_u64().filter(|&step| step > 0);
        let steps: Vec<_> = frame.steps.iter().map(step).collect::<Option<_>>()?;
        for ((&heap, indices), step) in frame.dimensions.iter().zip(&self.window.0).zip(&steps) {
            let first = around.0[heap].start;
            around.0[heap] = first + step * indices.start..first + step * (indices.end - 1) + 1;
        }
        let around = Region::checked(around.0)
            .filter(|around| around.cells() <= CELLS_PER_LANE * answers.len() as u64)?;
        let mut cells = vec![0; around.cells() as usize];
        self.lookup.read_narrow(quantity, &around, &mut cells).then_some(())?;
        let of_heaps = around.strides();
        // A step may be far longer than the box, along a side of one cell.
        let stride = |(&heap, step): (&usize, &u64)| of_heaps[heap].saturating_mul(*step);
        let strides: Vec<_> = frame.dimensions.iter().zip(&steps).map(stride).collect();
        let of_lanes = self.window.strides();
        for_each_run(
            &self.window.sides(),
            [&of_lanes, &strides],
            |[to, from], length, [_, step]| {
                for (lane, answer) in answers[to..][..length].iter_mut().enumerate() {
                    *answer = cells[from + lane * step].into();
                }
            },
        );
        Some(())
    }

    /// Reads the box around the live lanes from `first` on, or if they lie far apart, each half of them.
    fn gather(
        &self,
        lanes: &Lanes,
        quantity: &Quantity,
        heaps: &[Vec<i64>],
        first: usize,
        marks: &mut [Mark],
        answers: &mut [i64],
    ) {
        let live = count_marks(marks, Mark::Number);
        if live == 0 {
            return;
        }
        let range = |sizes: &Vec<i64>| {
            let (least, greatest) = vectorised(
                self.level,
                #[inline(always)]
                || {
                    let mut least = i64::MAX;
                    let mut greatest = 0;
                    for (&size, &mark) in sizes[first..].iter().zip(&*marks) {
                        least = least.min(if mark == Mark::Number { size } else { i64::MAX });
                        greatest = greatest.max(if mark == Mark::Number { size } else { 0 });
                    }
                    (least, greatest)
                },
            );
            least as u64..greatest as u64 + 1
        };
        if let Some(around) = Region::checked(heaps.iter().map(range).collect())
            && around.cells() <= CELLS_PER_LANE * live + SMALL_BOX
        {
            let mut places = vec![0; marks.len()];
            for ((sizes, range), stride) in heaps.iter().zip(&around.0).zip(around.strides()) {
                let along =
                    |size: i64| size.wrapping_sub(range.start as i64).wrapping_mul(stride as i64);
                places = lanes
                    .zipped(places, &sizes[first..], |place, size| place.wrapping_add(along(size)));
            }
            let count = around.cells() as usize;
            let read_narrow = |cells: &mut _| self.lookup.read_narrow(quantity, &around, cells);
            let read = |cells: &mut _| self.lookup.read(quantity, &around, cells);
            if pick(count, read_narrow, &places, answers) || pick(count, read, &places, answers) {
                return;
            }
        }
        if marks.len() == 1 {
            return marks.fill(Mark::Large);
        }
        let half = marks.len() / 2;
        self.gather(lanes, quantity, heaps, first, &mut marks[..half], &mut answers[..half]);
        self.gather(lanes, quantity, heaps, first + half, &mut marks[half..], &mut answers[half..]);
    }
}

/// Gives each lane the cell at its place among `count`, if `read` has them.
fn pick<T: Cell>(
    count: usize,
    read: impl FnOnce(&mut [T]) -> bool,
    places: &[i64],
    answers: &mut [i64],
) -> bool {
    let mut cells = vec![T::default(); count];
    if !read(&mut cells) {
        return false;
    }
    // A lane that is not live may point anywhere.
    let answer = |place: i64| cells.get(place as usize).map_or(0, |&cell| cell.into() as i64);
    answers.iter_mut().zip(places).for_each(|(lane, &place)| *lane = answer(place));
    true
}
