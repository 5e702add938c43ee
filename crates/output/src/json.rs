//! JSON: what the table is of, and then its cells as nested arrays, one row to a line.

use grundy_base::value::Value;
use grundy_base::words::{field_of_premises, joined, json_string};
use grundy_games::game::Convention;
use grundy_queries::query::{Frame, Label, Table};
use itertools::Itertools;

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

impl RowFormat for Json<'_> {
    const SKIPPED: &'static [u8] = b"null";
    const UNDECIDED: &'static [u8] = b"null";

    fn infinite(value: &Value) -> String {
        value.json()
    }

    fn header(&self) -> Vec<u8> {
        let Frame { title, quantity, names, lengths, .. } = self.frame;
        let axis = |(heap, (name, label))| match label {
            _ if let Some(follower) = self.frame.follower(heap) => {
                format!(
                    r#"{{"name":"{name}","follows":{}}}"#,
                    serde_json::Value::from(follower.axis.sizes())
                )
            }
            Label::Following => String::new(),
            Label::Fixed(heap) => format!(r#"{{"name":"{name}","fixed":{}}}"#, heap.json()),
            Label::Sizes { first, step, length } => {
                let last = first + step * (length - 1);
                let step =
                    if step.bits() > 1 { format!(r#","step":{step}"#) } else { String::new() };
                format!(r#"{{"name":"{name}","first":{first},"last":{last}{step}}}"#)
            }
            Label::Listed(sizes) => {
                format!(r#"{{"name":"{name}","sizes":[{}]}}"#, joined(sizes, ","))
            }
            Label::Vertices(graph) => {
                let vertices = graph.names().map(json_string).format(",");
                format!(r#"{{"name":"{name}","vertices":[{vertices}]}}"#)
            }
        };
        let axes = joined(names.iter().zip(self.frame.labels()).enumerate().map(axis), ",");
        let misere = match self.convention {
            Convention::Normal => "",
            Convention::Misere => r#""misere":true,"#,
        };
        let rests_on = field_of_premises(self.rests_on);
        let [game, quantity] = [title.clone(), quantity.to_string()].map(|text| json_string(&text));
        format!(
            r#"{{"game":{game},{misere}"of":{quantity}{rests_on},"axes":[{axes}],"shape":[{}],"values":"#,
            joined(lengths, ",")
        )
        .into()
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
