//! A stretch of the real numbers along an axis, on an even or a logarithmic scale.

use grundy_base::error::{Error, Result};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// Where the span is a smaller share of the least number, the two scales differ by far less than a pixel.
pub const LEAST_SHARE_FOR_LOGARITHMS: f64 = 1e-6;
/// The ratio of two such numbers still fits a float.
const MOST_DIGITS: f64 = 150.0;
/// With more zeros than these before or after its digits, a label has a power of ten.
const MOST_ZEROS: i32 = 6;
const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

#[derive(Clone, Copy)]
pub struct Interval {
    pub least: f64,
    /// The greatest number less the least.
    pub span: f64,
    /// Whether all its numbers are integers, so that no other gets a tick.
    pub is_whole: bool,
    pub is_logarithmic: bool,
}

/// A round number, as `digits` × 10^`exponent`.
#[derive(Clone, Copy)]
pub struct Round {
    digits: i64,
    exponent: i32,
}

impl Interval {
    pub fn new(least: f64, span: f64, is_whole: bool) -> Self {
        Self { least, span, is_whole, is_logarithmic: false }
    }

    pub fn of_integers(least: &BigInt, span: f64) -> Self {
        Self::new(
            least.to_f64().expect("an integer has a nearest float, or an infinity"),
            span,
            true,
        )
    }

    /// Refuses numbers that are too large or too small for arithmetic on floats. The name is theirs.
    pub fn admit(&self, name: &str) -> Result<()> {
        let fits = |number: f64| number == 0.0 || number.abs().log10().abs() <= MOST_DIGITS;
        if fits(self.least) && fits(self.span) {
            return Ok(());
        }
        Err(Error::too_large(format!(
            "`{name}` passes 10^±{MOST_DIGITS}, and so cannot be drawn; try `bitlen(…)`"
        )))
    }

    /// On a logarithmic scale, or None if that would look the same. The name is that of its numbers.
    pub fn logarithmic(self, name: &str) -> Result<Option<Self>> {
        if self.least < 0.0 {
            return Err(Error::bad_input(format!(
                "`{name}` can be negative, so it has no logarithmic scale"
            )));
        }
        let differs = self.span > self.least * LEAST_SHARE_FOR_LOGARITHMS;
        differs
            .then(|| self.admit(name).map(|()| Self { is_logarithmic: true, ..self }))
            .transpose()
    }

    /// What is added to each number before its logarithm is taken: 1 if the least is 0, which has none.
    pub fn added(&self) -> f64 {
        f64::from(self.least == 0.0)
    }

    /// What the logarithm is taken of at the least number.
    fn unit(&self) -> f64 {
        self.least + self.added()
    }

    /// A sentence for the reader, if the scale is not that of the plain logarithm.
    pub fn note(&self, name: &str) -> Option<String> {
        (self.is_logarithmic && self.least == 0.0)
            .then(|| format!("The scale is that of log(1 + {name})."))
    }

    /// Where a number that is so far above the least lies, from 0 to 1.
    pub fn share(&self, above: f64) -> f64 {
        match self.span {
            0.0 => 0.5,
            span if self.is_logarithmic => {
                (above / self.unit()).ln_1p() / (span / self.unit()).ln_1p()
            }
            span => above / span,
        }
    }

    pub fn pixel(&self, above: f64, pixels: u32) -> u32 {
        ((self.share(above) * f64::from(pixels - 1)).round() as u32).min(pixels - 1)
    }

    /// Round numbers, each with its pixel and its label. `room` gives the pixels that a label needs.
    pub fn ticks(&self, pixels: u32, room: impl Fn(&str) -> u32) -> Vec<(u32, String)> {
        let placed = |numbers: Vec<Round>| -> Vec<_> {
            let aboves = numbers.into_iter().map(|number| (number.value() - self.least, number));
            let slack = |number: f64| 4.0 * f64::EPSILON * number.abs();
            let bounds = -slack(self.least)..=self.span + slack(self.least.abs() + self.span);
            let within = aboves.filter(|(above, _)| bounds.contains(above));
            within.map(|(above, number)| (self.pixel(above, pixels), number.spell())).collect()
        };
        let have_room = |ticks: &Vec<(u32, String)>| {
            ticks
                .array_windows()
                .all(|[(x, left), (y, right)]| y - x >= room(left).max(room(right)))
        };
        // Each choice is sparser than the one before, and in the end none has more than one tick.
        let chosen = match self.is_logarithmic && self.span >= 9.0 * self.unit() {
            true => self.powers_of_ten().map(placed).find(have_room),
            false => self.multiples(pixels).map(placed).find(have_room),
        };
        chosen.expect("there is no end of choices")
    }

    /// The multiples of ever greater round gaps, from about a pixel on.
    fn multiples(&self, pixels: u32) -> impl Iterator<Item = Vec<Round>> {
        // Floats tell no finer gap apart. A lone number gets a few digits.
        let finest = match self.span {
            0.0 if self.is_whole || self.least == 0.0 => self.least.abs() * 1e-14 + 1.0,
            0.0 => self.least.abs() * 1e-9,
            span => (span / f64::from(pixels)).max(self.least.abs() * 1e-14),
        };
        let exponent = finest.log10().floor() as i32;
        let first_exponent = if self.is_whole { exponent.max(0) } else { exponent };
        let gaps = (first_exponent..)
            .flat_map(|exponent| [1, 2, 5].map(|digits| Round { digits, exponent }));
        gaps.map(|gap| {
            let first = (self.least / gap.value()).floor() as i64;
            let last = ((self.least + self.span) / gap.value()).ceil() as i64;
            (first..=last).map(|times| Round { digits: times * gap.digits, ..gap }).collect()
        })
    }

    /// First 1, 2 and 5 times each power of ten, then each power, every second one, and so on.
    fn powers_of_ten(&self) -> impl Iterator<Item = Vec<Round>> {
        let exponents =
            self.unit().log10().floor() as i32..=(self.least + self.span).log10().ceil() as i32;
        let choices = [(&[1, 2, 5][..], 1)].into_iter().chain((1..).map(|every| (&[1][..], every)));
        choices.map(move |(digits, every)| {
            let exponents = exponents.clone().filter(|exponent| exponent % every == 0);
            let numbers = exponents
                .flat_map(|exponent| digits.iter().map(move |&digits| Round { digits, exponent }));
            // Where there is a 0, it takes the place of 1 among the sparser choices.
            let numbers = numbers.skip(usize::from(self.least == 0.0 && every > 1));
            [Round { digits: 0, exponent: 0 }]
                .into_iter()
                .filter(|_| self.least == 0.0)
                .chain(numbers)
                .collect()
        })
    }
}

impl Round {
    fn value(self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().expect("that is a float")
    }

    fn spell(self) -> String {
        let digits = self.digits.unsigned_abs().to_string();
        let leading = self.exponent + digits.len() as i32 - 1;
        let text = if self.digits == 0 {
            digits
        } else if self.exponent <= MOST_ZEROS && leading >= -MOST_ZEROS {
            let decimals = self.exponent.min(0).unsigned_abs() as usize;
            format!("{:.decimals$}", self.value().abs())
        } else {
            let raised =
                |sign: char| sign.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize]);
            let power: String = leading.to_string().chars().map(raised).collect();
            match digits.trim_end_matches('0').split_at(1) {
                ("1", "") => format!("10{power}"),
                (first, "") => format!("{first}×10{power}"),
                (first, rest) => format!("{first}.{rest}×10{power}"),
            }
        };
        if self.digits < 0 { format!("−{text}") } else { text }
    }
}
