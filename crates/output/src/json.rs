//! JSON: what the table is of, and then its cells as nested arrays, one row to a line.

use grundy_base::digits::Layout;
use grundy_base::json::{self, Raw, RestsOn};
use grundy_base::value::Value;
use grundy_games::game::Convention;
use grundy_queries::query::{Frame, Label, Table};
use num_bigint::BigUint;
use serde::Serialize;

use super::rows::{RowFormat, Rows};

pub struct Json<'a> {
    frame: &'a Frame,
    convention: Convention,
    rests_on: &'a [&'static str],
}

pub fn encoder(table: &Table) -> Rows<'_, Json<'_>> {
    Rows {
        table,
        format: Json { rests_on: &table.rests_on, ..format(&table.frame, table.convention) },
    }
}

pub fn format(frame: &Frame, convention: Convention) -> Json<'_> {
    Json { frame, convention, rests_on: &[] }
}

#[derive(Serialize)]
struct Header<'a> {
    game: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    misere: Option<bool>,
    of: String,
    #[serde(flatten)]
    rests_on: RestsOn,
    axes: Vec<Axis<'a>>,
    shape: &'a [u64],
}

#[derive(Serialize)]
struct Axis<'a> {
    name: &'a String,
    #[serde(flatten)]
    holds: Holds<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Holds<'a> {
    Follows(String),
    Fixed(Raw),
    Sizes(Vec<Raw<&'a BigUint>>),
    Vertices(Vec<&'a str>),
    #[serde(untagged)]
    Range {
        first: Raw<&'a BigUint>,
        last: Raw<BigUint>,
        #[serde(skip_serializing_if = "Option::is_none")]
        step: Option<Raw<&'a BigUint>>,
    },
}

impl Json<'_> {
    fn holds<'a>(&self, heap: usize, label: Label<'a>) -> Holds<'a> {
        match label {
            _ if let Some(dependent) = self.frame.dependent(heap) => {
                Holds::Follows(dependent.axis.sizes())
            }
            Label::Following => unreachable!("only a dependent axis has this label"),
            Label::Fixed(heap) => Holds::Fixed(Raw(heap.json())),
            Label::Sizes { first, step, length } => Holds::Range {
                first: Raw(first),
                last: Raw(first + step * (length - 1)),
                step: (step.bits() > 1).then_some(Raw(step)),
            },
            Label::Listed(sizes) => Holds::Sizes(sizes.iter().map(Raw).collect()),
            Label::Vertices(graph) => Holds::Vertices(graph.names().collect()),
        }
    }
}

impl RowFormat for Json<'_> {
    const SKIPPED: &'static [u8] = b"null";
    const UNDECIDED: &'static [u8] = b"null";

    fn infinite(value: &Value) -> String {
        value.json()
    }

    fn header(&self) -> Vec<u8> {
        let Frame { title, quantity, names, lengths, .. } = self.frame;
        let axis = |(heap, (name, label))| Axis { name, holds: self.holds(heap, label) };
        let header = Header {
            game: title,
            misere: (self.convention == Convention::Misere).then_some(true),
            of: quantity.to_string(),
            rests_on: RestsOn { rests_on: self.rests_on.to_vec() },
            axes: names.iter().zip(self.frame.labels()).enumerate().map(axis).collect(),
            shape: lengths,
        };
        json::opening(&header, "values").into()
    }

    fn open(&self, row: &[u64], out: &mut Vec<u8>) {
        if !self.frame.lengths.is_empty() {
            let starting = row.iter().rev().take_while(|&&index| index == 0).count();
            out.push(b'\n');
            out.resize(out.len() + 1 + starting, b'[');
        }
    }

    fn cell(&self, _: &[u64], _: &[u8], column: u64, digits: &[u8], out: &mut Vec<u8>) {
        if column > 0 {
            out.push(b',');
        }
        out.extend_from_slice(digits);
    }

    fn layout(&self, _: &[u8], _: u64) -> Option<Layout<'_>> {
        Some(Layout { before: b",", ..Layout::default() })
    }

    fn close(&self, row: &[u64], out: &mut Vec<u8>) {
        let ending = row
            .iter()
            .zip(&self.frame.lengths)
            .rev()
            .take_while(|&(index, length)| index + 1 == *length)
            .count();
        if !self.frame.lengths.is_empty() {
            out.resize(out.len() + 1 + ending, b']');
        }
        out.extend_from_slice(if ending == row.len() { b"}\n" } else { b"," });
    }
}
