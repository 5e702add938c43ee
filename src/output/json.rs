//! JSON: what the table is of, and then its cells as nested arrays, one row to a line.

use super::rows::{RowFormat, Rows};
use crate::table::{Frame, Label, Table};
use crate::words::joined;

/// What the table is of, and whether play is misère.
pub struct Json<'a>(&'a Frame, bool);

pub fn encoder(table: &Table) -> Rows<'_, Json<'_>> {
    Rows { table, format: Json(&table.frame, table.misere) }
}

impl RowFormat for Json<'_> {
    fn header(&self) -> Vec<u8> {
        let Frame { title, quantity, names, shape, .. } = self.0;
        let axis = |(name, label)| match label {
            Label::Fixed(heap) => format!(r#"{{"name":"{name}","fixed":{}}}"#, heap.json()),
            Label::Sizes { first, length } => {
                format!(r#"{{"name":"{name}","first":{first},"last":{}}}"#, first + (length - 1))
            }
            Label::Vertices(graph) => {
                let vertices = (0..graph.vertex_count()).map(|vertex| graph.name(vertex));
                format!(
                    r#"{{"name":"{name}","vertices":{}}}"#,
                    serde_json::Value::from_iter(vertices)
                )
            }
        };
        let axes = joined(names.iter().zip(self.0.labels()).map(axis), ",");
        let misere = if self.1 { r#""misere":true,"# } else { "" };
        let game = serde_json::Value::from(title.as_str());
        format!(
            r#"{{"game":{game},{misere}"of":"{quantity}","axes":[{axes}],"shape":[{}],"values":"#,
            joined(shape, ",")
        )
        .into()
    }

    fn open(&self, row: &[u64], out: &mut Vec<u8>) {
        if !self.0.shape.is_empty() {
            let starting = row.iter().rev().take_while(|&&index| index == 0).count();
            out.push(b'\n');
            out.resize(out.len() + 1 + starting, b'[');
        }
    }

    fn cell(&self, _: &[u8], column: u64, digits: &[u8], out: &mut Vec<u8>) {
        if column > 0 {
            out.push(b',');
        }
        out.extend_from_slice(digits);
    }

    fn close(&self, row: &[u64], out: &mut Vec<u8>) {
        let ending = row
            .iter()
            .zip(&self.0.shape)
            .rev()
            .take_while(|&(index, length)| index + 1 == *length)
            .count();
        if !self.0.shape.is_empty() {
            out.resize(out.len() + 1 + ending, b']');
        }
        out.extend_from_slice(if ending == row.len() { b"}\n" } else { b"," });
    }
}
