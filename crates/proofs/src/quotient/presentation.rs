//! A quotient by generators and relations.
//!
//! Each element is written as its least position, with a letter for each heap. The relations rewrite just the shortest
//! words that are no such names. So to multiply by hand, join two words, and replace left sides by right sides in any order
//! until none is left. That always ends, and always at the name of the product.

use std::collections::HashSet;
use std::convert::Infallible;

use itertools::Itertools;

use super::least::LeastPositions;
use super::monoid::{Element, Monoid};

const LETTERS: usize = 26;

/// The number of each of its generators and their exponents, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Word(Vec<(usize, usize)>);

#[derive(Debug)]
pub struct Presentation {
    /// The heap of each generator.
    pub generators: Vec<usize>,
    /// For each element.
    pub words: Vec<Word>,
    /// Each with the element of its right side.
    pub relations: Vec<(Word, Element)>,
}

impl Presentation {
    pub fn of(monoid: &Monoid, classes: &[Element]) -> Self {
        let times = |x: usize, heap: usize| usize::from(monoid.row(classes[heap])[x]);
        let Ok(least) =
            LeastPositions::new(monoid.order(), classes.len(), times, |_| Ok::<_, Infallible>(()));
        let generators = least.generators().collect_vec();
        let mut words = vec![Word(Vec::new()); monoid.order()];
        for (step, &element) in least.steps.iter().zip(&least.keys).skip(1) {
            let generator = generators.partition_point(|&heap| heap < step.heap);
            words[element as usize] = words[least.keys[step.rest] as usize].followed_by(generator);
        }
        let names: HashSet<_> = words.iter().collect();
        let mut relations = Vec::new();
        for (generator, &heap) in generators.iter().enumerate() {
            for &rest in &least.keys[..least.orders[heap]] {
                let word = words[rest as usize].followed_by(generator);
                if !names.contains(&word)
                    && word.shortened().all(|shorter| names.contains(&shorter))
                {
                    relations.push((word, times(rest as usize, heap) as Element));
                }
            }
        }
        Self { generators, words, relations }
    }
}

impl Word {
    pub fn of_generator(generator: usize) -> Self {
        Self(vec![(generator, 1)])
    }

    /// The generator is no earlier than any of its own.
    fn followed_by(&self, generator: usize) -> Self {
        let mut powers = self.0.clone();
        match powers.last_mut() {
            Some((last, exponent)) if *last == generator => *exponent += 1,
            _ => powers.push((generator, 1)),
        }
        Self(powers)
    }

    /// Each word that has one letter less.
    fn shortened(&self) -> impl Iterator<Item = Self> {
        (0..self.0.len()).map(|place| {
            let mut powers = self.0.clone();
            powers[place].1 -= 1;
            powers.retain(|&(_, exponent)| exponent > 0);
            Self(powers)
        })
    }

    /// Such as `ab^2`. After z come a1, b1 and so on.
    pub fn text(&self) -> String {
        self.spelt(|round| round.to_string(), |exponent| format!("^{exponent}"))
    }

    /// For a formula.
    pub fn latex(&self) -> String {
        self.spelt(|round| format!("_{{{round}}}"), |exponent| format!("^{{{exponent}}}"))
    }

    fn spelt(&self, subscript: fn(usize) -> String, superscript: fn(usize) -> String) -> String {
        let power = |&(generator, exponent): &(usize, usize)| {
            let mut power = char::from(b'a' + (generator % LETTERS) as u8).to_string();
            power.extend((generator >= LETTERS).then(|| subscript(generator / LETTERS)));
            power.extend((exponent > 1).then(|| superscript(exponent)));
            power
        };
        if self.0.is_empty() { "1".into() } else { self.0.iter().map(power).collect() }
    }
}
