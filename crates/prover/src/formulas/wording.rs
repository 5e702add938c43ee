//! A guess as an expression, and in words.

use grundy_automata::Numeration;
use grundy_base::order::Ordered;
use grundy_base::words::joined;
use grundy_games::expression::DigitFunction;
use grundy_games::syntax::spell_numeration;
use itertools::Itertools;

use super::atoms::{Atom, LEAST_LISTED, Test};
use super::cover::Orbit;
use super::symmetry::Symmetry;
use super::values::{Cases, Operation, Value};
use super::vocabulary::{Part, members};

/// How a solution is stated. In its sentences, an expression stands between backticks, and other mathematics between dollar signs.
#[derive(Clone, Default)]
pub struct Wording {
    /// It completes "x is a P-position just when", or "the value of x is", and starts with a space or a comma.
    pub lead: String,
    /// The list that the lead announces, if it does.
    pub items: Vec<String>,
    /// Further sentences.
    pub notes: Vec<String>,
}

impl Wording {
    pub fn of_formula(formula: &str) -> Self {
        Self { lead: format!(" `{formula}`"), ..Self::default() }
    }
}

pub struct Speller<'s> {
    pub names: &'s [String],
    /// That of the functions of digits, if the guess has any.
    pub numeration: Option<Numeration>,
}

impl Speller<'_> {
    /// With every image of each piece.
    pub fn condition(&self, orbits: &[Orbit]) -> String {
        let images = orbits.iter().flat_map(|orbit| {
            orbit.permutations.iter().map(|permutation| {
                let image =
                    |atom: &Atom| Atom { term: atom.term.permuted(permutation), test: atom.test };
                self.piece(&orbit.atoms.iter().map(image).collect_vec())
            })
        });
        match &images.collect_vec()[..] {
            [] => "0".into(),
            [only] => only.clone(),
            several => {
                let enclosed = |piece: &String| {
                    if piece.contains(" and ") { format!("({piece})") } else { piece.clone() }
                };
                several.iter().map(enclosed).join(" or ")
            }
        }
    }

    pub fn formula_of_values(&self, cases: &Cases) -> String {
        let case = |(value, orbits): &(Value, Vec<Orbit>)| match orbits[..] {
            [] => self.value(value),
            _ => format!("{} if {} else ", self.value(value), self.condition(orbits)),
        };
        cases.iter().map(case).collect()
    }

    pub fn outcomes_in_words(&self, orbits: &[Orbit], symmetry: &Symmetry) -> Wording {
        let has_images = orbits.iter().any(|orbit| orbit.permutations.len() > 1);
        let asides = [self.places_in_words(), has_images.then(|| symmetry.in_words(self.names))];
        let asides = asides.into_iter().flatten().collect_vec();
        let aside =
            if asides.is_empty() { String::new() } else { format!(", {},", asides.join(" and ")) };
        let pieces = orbits.iter().map(|orbit| self.piece_in_words(&orbit.atoms)).collect_vec();
        let (rest, items) = match &pieces[..] {
            [] => ("`0`, which is never", Vec::new()),
            [only] => (only.as_str(), Vec::new()),
            _ => ("one of these holds", pieces.clone()),
        };
        Wording { lead: format!("{aside} {rest}"), items, notes: Vec::new() }
    }

    pub fn values_in_words(&self, cases: &Cases) -> Wording {
        let aside = self.places_in_words().map_or(String::new(), |places| format!(", {places},"));
        if let [(only, _)] = &cases[..] {
            return Wording {
                lead: format!("{aside} `{}`", self.value(only)),
                ..Wording::default()
            };
        }
        let item = |(value, orbits): &(Value, Vec<Orbit>)| {
            let pieces =
                orbits.iter().map(|orbit| self.piece_in_words(&orbit.atoms)).join(", or if ");
            let condition =
                if orbits.is_empty() { "otherwise".into() } else { format!("if {pieces}") };
            format!("`{}` {condition}", self.value(value))
        };
        let lead = format!("{aside} the first of these that applies");
        Wording { lead, items: cases.iter().map(item).collect(), notes: Vec::new() }
    }

    fn places_in_words(&self) -> Option<String> {
        self.numeration.map(|numeration| match numeration.base() {
            Some(base) => format!("with numbers written in base {base}"),
            None if numeration == Numeration::fibonacci() => {
                "with numbers in Zeckendorf form".into()
            }
            None => format!("with numbers written in the places ${}$", numeration.first_places()),
        })
    }

    fn piece(&self, atoms: &[Atom]) -> String {
        match atoms {
            [] => "1".into(),
            _ => in_order(atoms).map(|atom| self.atom(atom)).join(" and "),
        }
    }

    fn piece_in_words(&self, atoms: &[Atom]) -> String {
        if atoms.is_empty() {
            return "`1`, which is always".into();
        }
        let phrase =
            |atom| self.atom_in_words(atom).unwrap_or_else(|| format!("`{}`", self.atom(atom)));
        in_order(atoms).map(phrase).join(" and ").replace("` and `", " and ")
    }

    fn atom_in_words(&self, atom: &Atom) -> Option<String> {
        use DigitFunction::{DigitSum, LeastTerm, Shift, Zeros};
        let name = |heap: usize| format!("${}$", self.names[heap]);
        let parity = |set| if set == 1 { "even" } else { "odd" };
        let parts = atom.term.parts.iter().copied().ordered().collect_vec();
        Some(match (&parts[..], atom.test) {
            (&[(Part::Digits(Zeros, heap), 1)], Test::Remainders { modulus: 2, set }) => {
                format!("{} ends in an {} number of zeros", name(heap), parity(set))
            }
            (&[(Part::Digits(DigitSum, heap), 1)], Test::Remainders { modulus: 2, set }) => {
                format!("the digits of {} have an {} sum", name(heap), parity(set))
            }
            (&[(Part::Heap(longer), 1), (Part::Digits(Shift, heap), -1)], Test::Equal(0)) => {
                format!("{} is {} with one more zero at the end", name(longer), name(heap))
            }
            (&[(Part::Heap(other), -1), (Part::Digits(LeastTerm, heap), 1)], test) => {
                let relation = match test {
                    Test::AtLeast(1) => "above",
                    Test::AtLeast(0) => "at least",
                    Test::AtMost(0) => "at most",
                    Test::AtMost(-1) => "below",
                    _ => return None,
                };
                format!("the least term of {} is {relation} {}", name(heap), name(other))
            }
            (&[(Part::IsPlace { heap, more }, 1)], test) => {
                let kind = match self.numeration?.base() {
                    Some(base) => format!("power of {base}"),
                    None => "Fibonacci number".into(),
                };
                let article = if test.passes(1) { "a" } else { "no" };
                format!("${}$ is {article} {kind}", self.sum(&[(Part::Heap(heap), 1)], more))
            }
            _ => return None,
        })
    }

    fn atom(&self, Atom { term, test }: &Atom) -> String {
        if let [(part @ Part::IsPlace { .. }, 1)] = term.parts[..] {
            let membership = self.part(part);
            return if test.passes(1) {
                membership
            } else {
                membership.replace(" in ", " not in ")
            };
        }
        // A strict comparison is written where its constant is the smaller.
        let (sign, mirrored, number) = match *test {
            Test::AtMost(bound) if bound < 0 => ("<", ">", bound + 1),
            Test::AtMost(bound) => ("<=", ">=", bound),
            Test::AtLeast(bound) if bound > 0 => (">", "<", bound - 1),
            Test::AtLeast(bound) => (">=", "<=", bound),
            Test::Equal(other) => ("==", "==", other),
            Test::Unequal(other) => ("!=", "!=", other),
            Test::Among(set) => {
                let members =
                    (0..128).filter(|bit| set >> bit & 1 == 1).map(|bit| bit + LEAST_LISTED);
                return format!("{} in {{{}}}", self.sum(&term.parts, 0), joined(members, ", "));
            }
            Test::Remainders { modulus, set } => {
                return congruence(
                    &format!("{} % {modulus}", self.factor(&term.parts, 0)),
                    modulus,
                    set,
                );
            }
        };
        let with_sign = |sign: i32| {
            let parts = term.parts.iter().map(|&(part, times)| (part, sign * times));
            parts.filter(|&(_, times)| times > 0).collect_vec()
        };
        let [left, right] = [with_sign(1), with_sign(-1)];
        let [left_number, right_number] = [(-number).max(0), number.max(0)];
        let sides = [self.sum(&left, left_number), self.sum(&right, right_number)];
        match left.first().zip(right.first()) {
            Some((left, right)) if right.0 < left.0 => {
                format!("{} {mirrored} {}", sides[1], sides[0])
            }
            _ => format!("{} {sign} {}", sides[0], sides[1]),
        }
    }

    fn value(&self, Value { term, number }: &Value) -> String {
        match term {
            None => number.to_string(),
            Some((term, Operation::Remainder(modulus))) => {
                format!("{} % {modulus}{}", self.factor(&term.parts, 0), added(*number))
            }
            Some((term, Operation::Quotient { sign, offset, divisor })) => {
                let parts =
                    term.parts.iter().map(|&(part, times)| (part, sign * times)).collect_vec();
                let number = offset + number * divisor;
                match divisor {
                    1 => self.sum(&parts, number),
                    _ => format!("{} / {divisor}", self.factor(&parts, number)),
                }
            }
        }
    }

    /// A sum that may stand before `/` or `%`.
    fn factor(&self, parts: &[(Part, i32)], number: i32) -> String {
        match (parts, number) {
            (&[(part, 1)], 0) if !is_loose(part) => self.part(part),
            _ => format!("({})", self.sum(parts, number)),
        }
    }

    fn sum(&self, parts: &[(Part, i32)], number: i32) -> String {
        let is_alone = matches!((parts, number), ([(_, 1)], 0));
        let mut text = String::new();
        for &(part, times) in parts.iter().ordered_by_key(|(_, times)| *times < 0) {
            text += match (text.is_empty(), times < 0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            if times.abs() > 1 {
                text += &format!("{}*", times.abs());
            }
            let is_quotient = matches!(part, Part::Quotient { .. });
            let is_enclosed =
                is_loose(part) && !is_alone || is_quotient && (times.abs() > 1 || text == "-");
            text += &if is_enclosed { format!("({})", self.part(part)) } else { self.part(part) };
        }
        if text.is_empty() { number.to_string() } else { text + &added(number) }
    }

    fn part(&self, part: Part) -> String {
        let numeration = || self.numeration.expect("a guess about digits has a numeration");
        match part {
            Part::Heap(heap) => self.names[heap].clone(),
            Part::Greatest => format!("max({})", self.names.join(", ")),
            Part::Least => format!("min({})", self.names.join(", ")),
            Part::Quotient { heap, divisor } => format!("{}/{divisor}", self.names[heap]),
            Part::Steps(vector) => {
                let lowered = self.names.iter().zip(vector).filter(|&(_, entry)| entry > 0);
                let times = |(name, entry): (&String, u8)| {
                    if entry == 1 { name.clone() } else { format!("{name}/{entry}") }
                };
                format!("min({})", lowered.map(times).join(", "))
            }
            Part::Xor(set) => members(set).map(|heap| &self.names[heap]).join(" xor "),
            Part::Digits(function, heap) => {
                format!(
                    "{}({}, {})",
                    function.name(),
                    self.names[heap],
                    spell_numeration(numeration())
                )
            }
            Part::IsPlace { heap, more } => {
                let series = numeration()
                    .base()
                    .map_or("fibonacci".into(), |base| format!("powers({base})"));
                format!("{}{} in {series}", self.names[heap], added(more))
            }
        }
    }
}

/// Whether it binds less tightly than a sum.
fn is_loose(part: Part) -> bool {
    matches!(part, Part::Xor(_) | Part::IsPlace { .. })
}

fn added(number: i32) -> String {
    match number {
        0 => String::new(),
        1.. => format!(" + {number}"),
        _ => format!(" - {}", -number),
    }
}

/// What is said of digits comes first, then equations, and then congruences.
fn in_order(atoms: &[Atom]) -> impl Iterator<Item = &Atom> {
    atoms.iter().ordered_by_key(|atom| {
        let kind = match atom.test {
            Test::Remainders { .. } if atom.term.parts[0].0.is_of_digits() => 0,
            Test::Equal(_) => 1,
            Test::Remainders { .. } => 2,
            _ => 3,
        };
        (kind, atom.term.parts.len(), atom.term.parts.clone())
    })
}

fn congruence(remainder: &str, modulus: i32, set: u32) -> String {
    let (members, others): (Vec<i32>, Vec<i32>) =
        (0..modulus).partition(|member| set >> member & 1 == 1);
    match (&members[..], &others[..]) {
        ([only], _) => format!("{remainder} == {only}"),
        (_, [only]) => format!("{remainder} != {only}"),
        (&[first, .., last], _) if (last - first + 1) as usize == members.len() => match first {
            0 => format!("{remainder} < {}", last + 1),
            _ if last + 1 == modulus => format!("{remainder} >= {first}"),
            _ => format!("{remainder} in {first}..{last}"),
        },
        _ if others.len() < members.len() => {
            format!("{remainder} not in {{{}}}", joined(others, ", "))
        }
        _ => format!("{remainder} in {{{}}}", joined(members, ", ")),
    }
}
