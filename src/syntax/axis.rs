//! Axes: `7`, `0..255`, `0..=255`, `0..`, `[2,4]`, a vertex or `..`, each with an optional name, as in `n=0..100`.

use std::str::FromStr;

use num_bigint::BigUint;

use super::number::{heap, natural};
use super::scanner::Scanner;
use crate::error::{Error, Result};
use crate::game::{Axis, Extent, Game, Heap};

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        let mut ahead = scanner.clone();
        let name = ahead.take_name().filter(|_| ahead.take("=")).map(str::to_string);
        if name.is_some() {
            scanner = ahead;
        }
        let axis = match scanner.take_quoted()? {
            Some(vertex) => Heap::Vertex(vertex).into(),
            None if scanner.rest().trim_end() == ".." && scanner.take("..") => Self::vertices(),
            None => match heap(&mut scanner)? {
                Heap::Size(first) if scanner.take("..") => range(&mut scanner, first)?,
                fixed => fixed.into(),
            },
        };
        if scanner.rest().starts_with(',') {
            let message = "an axis has no commas; part axes by spaces, and write a thousand as `1000` or `1_000`";
            return Err(scanner.error(scanner.place(), message));
        }
        scanner.finish("the end of the axis")?;
        Ok(Self { name, ..axis })
    }
}

fn range(scanner: &mut Scanner, first: BigUint) -> Result<Axis> {
    if scanner.rest().is_empty() {
        return Ok(Axis { extent: Extent::Open, ..first.into() });
    }
    scanner.take("=");
    let place = scanner.place();
    let last = natural(scanner)?;
    if last < first {
        return Err(scanner.error(place, "the range is empty: it ends before it starts"));
    }
    Ok(Axis::inclusive(first, last))
}

impl Game {
    /// Reads one axis from each word. Where the game has a graph, a vertex's name needs no quotes.
    ///
    /// # Errors
    ///
    /// If a word is no axis.
    pub fn axes(&self, words: &[impl AsRef<str>]) -> Result<Vec<Axis>> {
        let axes = words.iter().map(AsRef::as_ref).zip(self.graphs()).map(|(word, graph)| {
            let is_bare = !word.contains("..") && !word.contains(['"', '\'']);
            match graph {
                Some(graph) if is_bare || word != ".." && graph.vertex(word).is_some() => {
                    Ok(Heap::Vertex(word.to_string()).into())
                }
                _ => word.parse(),
            }
        });
        axes.collect()
    }
}
