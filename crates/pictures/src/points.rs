//! The positions of a list as points, with any two formulas for x and y.

use std::sync::OnceLock;

use grundy_base::budget::Charge;
use grundy_base::error::{Error, Result};
use grundy_base::value::Value;
use grundy_base::words::counted;
use grundy_games::expression::{Formula, Quantity};
use grundy_games::game::heap_names;
use grundy_planner::Session;
use grundy_queries::query::{Frame, Selection, list_as};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

use super::interval::{Interval, LEAST_SHARE_FOR_LOGARITHMS};
use super::ruler::{MOST_LABEL_BITS, caption};
use super::title::Title;
use super::{Figure, Picture};

/// A page holds the exact numbers of each point as text.
const MOST_POINTS_IN_PAGE: usize = 1 << 20;

pub struct Points<'a> {
    pub figure: &'a Figure,
    pub title: Title,
    /// The horizontal and the upright.
    pub axes: [PointAxis; 2],
    /// The names of the heaps and of x and y, and for a page, what each point has for those.
    pub names: Vec<String>,
    pub readings: Vec<Vec<String>>,
    /// A sentence for each cause that has left positions out.
    left_out: Vec<String>,
    _charge: Charge<'a>,
}

pub struct PointAxis {
    pub caption: String,
    pub interval: Interval,
    /// How far each point lies above the least number.
    pub aboves: Vec<f64>,
}

struct Point {
    coordinates: [BigRational; 2],
    reading: Vec<String>,
}

/// The numbers of one axis as they come.
#[derive(Default)]
struct Column {
    /// What has been taken from each: the first, for as long as that is large and all lie close to it, and else 0. Floats
    /// would lose their differences.
    taken: BigInt,
    numbers: Vec<f64>,
    has_fraction: bool,
}

impl<'a> Points<'a> {
    pub fn new(
        session: &'a Session,
        selection: &Selection,
        formulas: [&Formula; 2],
        first: Option<u64>,
        figure: &'a Figure,
    ) -> Result<Self> {
        figure.admit(false)?;
        let heaps = heap_names(Some(&selection.game), &selection.axes)?;
        let [x, y] = formulas;
        let fractions = [x.as_fraction(&heaps)?, y.as_fraction(&heaps)?];
        let columns: Vec<Quantity> = fractions.concat().into_iter().map(Formula::into).collect();
        let is_for_page = figure.picture == Picture::Html;
        let convention = session.context.convention;
        let title = OnceLock::new();
        let point_at = |frame: &Frame, index: &[u64], cells: &[Value]| {
            title.get_or_init(|| {
                Title::new(format!("{y} against {x}, for"), convention, frame, selection, figure)
            });
            let numbers: Vec<_> =
                cells.iter().cloned().map(Value::finite).collect::<Option<_>>()?;
            let (of_x, of_y) = numbers.split_at(fractions[0].len());
            let coordinates = [quotient(of_x)?, quotient(of_y)?];
            let reading =
                if is_for_page { reading(frame, index, &coordinates) } else { Vec::new() };
            Some(Point { coordinates, reading })
        };

        let mut charge = session.context.budget.charge();
        let mut across = Column::default();
        let mut up = Column::default();
        let mut readings = Vec::new();
        let mut undefined = 0;
        let left_out =
            list_as(&session.configuration, selection, &columns, first, point_at, |points| {
                for point in points {
                    let Some(Point { coordinates: [x, y], reading }) = point else {
                        undefined += 1;
                        continue;
                    };
                    across.push(&x, &mut charge)?;
                    up.push(&y, &mut charge)?;
                    if is_for_page {
                        charge.add(
                            reading.iter().map(|text| size_of::<String>() + text.len()).sum(),
                        )?;
                        charge.push(&mut readings, reading)?;
                    }
                }
                match readings.len() {
                    ..=MOST_POINTS_IN_PAGE => Ok(()),
                    _ => Err(Error::too_large(
                        "a page holds 2^20 points of a list; a PNG takes any number",
                    )),
                }
            })?;

        let causes = [
            (
                undefined,
                if session.context.draws {
                    "a value is infinite, or a formula divides by 0"
                } else {
                    "a formula divides by 0"
                },
            ),
            (left_out.skipped, "a formula has no number"),
            (left_out.undecided, "the horizon leaves it open"),
        ];
        let sentence =
            |(count, cause)| format!("Left out: {}, where {cause}.", counted(count, "position"));
        let left_out: Vec<_> =
            causes.into_iter().filter(|&(count, _)| count > 0).map(sentence).collect();
        let Some(title) = title.into_inner().filter(|_| !across.numbers.is_empty()) else {
            let cause = causes.iter().find(|&&(count, _)| count > 0);
            return Err(Error::bad_input(match cause {
                Some((_, cause)) => format!("no position is left to draw, since {cause}"),
                None => "no position meets the condition".into(),
            }));
        };
        let axes = [
            across.into_axis(x, &figure.x_label, figure.is_x_logarithmic)?,
            up.into_axis(y, &figure.y_label, figure.is_logarithmic)?,
        ];
        let names = heaps.into_iter().chain(formulas.map(Formula::to_string)).collect();
        Ok(Self { figure, title, axes, names, readings, left_out, _charge: charge })
    }

    /// What the reader should know of the points and the scales.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let scales = self.axes.iter().filter_map(|axis| axis.interval.note(&axis.caption));
        self.left_out.iter().cloned().chain(scales)
    }
}

/// Of a numerator and any denominator. None if that is 0.
fn quotient(numbers: &[BigInt]) -> Option<BigRational> {
    match numbers {
        [numerator, denominator] => (!denominator.is_zero())
            .then(|| BigRational::new(numerator.clone(), denominator.clone())),
        _ => Some(numbers[0].clone().into()),
    }
}

fn reading(frame: &Frame, index: &[u64], coordinates: &[BigRational; 2]) -> Vec<String> {
    let spell = |number: &BigRational| match number.is_integer() {
        true => number.to_string(),
        false => format!("{number} ≈ {}", nearest_float(number)),
    };
    let position = frame.position(index);
    position.heaps().iter().map(ToString::to_string).chain(coordinates.iter().map(spell)).collect()
}

fn nearest_float(number: &BigRational) -> f64 {
    number.to_f64().expect("a fraction has a nearest float, or an infinity")
}

impl Column {
    fn push(&mut self, number: &BigRational, charge: &mut Charge) -> Result<()> {
        self.has_fraction |= !number.is_integer();
        if self.numbers.is_empty() && number.to_integer().bits() > MOST_LABEL_BITS {
            self.taken = number.to_integer();
        }
        if !self.taken.is_zero() {
            let distance = nearest_float(&(number - &self.taken));
            let taken = nearest_float(&self.taken.clone().into());
            if distance.abs() <= taken.abs() * LEAST_SHARE_FOR_LOGARITHMS {
                return charge.push(&mut self.numbers, distance);
            }
            self.numbers.iter_mut().for_each(|number| *number += taken);
            self.taken = BigInt::ZERO;
        }
        charge.push(&mut self.numbers, nearest_float(number))
    }

    fn into_axis(
        self,
        formula: &Formula,
        label: &Option<String>,
        is_logarithmic: bool,
    ) -> Result<PointAxis> {
        let name = formula.to_string();
        let least = self.numbers.iter().copied().fold(f64::INFINITY, f64::min);
        let greatest = self.numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let mut interval = Interval::new(least, greatest - least, !self.has_fraction);
        interval.admit(&name)?;
        // Numbers that lie so close together look the same on either scale.
        if is_logarithmic && !self.taken.is_positive() {
            let least = least + nearest_float(&self.taken.clone().into());
            interval = Interval { least, ..interval }.logarithmic(&name)?.unwrap_or(interval);
        }
        let aboves = self.numbers.into_iter().map(|number| number - least).collect();
        Ok(PointAxis { caption: caption(label, &name, &self.taken), interval, aboves })
    }
}
