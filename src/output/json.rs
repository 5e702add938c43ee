//! JSON: what the table is of, and then its cells as nested arrays, one row to a line.

use super::rows::{RowFormat, Rows};
use crate::table::{Frame, Table};
use crate::words::joined;

pub struct Json<'a>(&'a Frame);

pub fn encoder(table: &Table) -> Rows<'_, Json<'_>> {
    Rows { table, format: Json(&table.frame) }
}

impl RowFormat for Json<'_> {
    fn header(&self) -> Vec<u8> {
        let Frame { title, quantity, names, origin, dimensions, shape, .. } = self.0;
        let axis = |(heap, (name, first))| match dimensions.binary_search(&heap) {
            Ok(dimension) => format!(
                r#"{{"name":"{name}","first":{first},"last":{}}}"#,
                first + (shape[dimension] - 1)
            ),
            Err(_) => format!(r#"{{"name":"{name}","fixed":{first}}}"#),
        };
        let axes = joined(names.iter().zip(origin).enumerate().map(axis), ",");
        let game = serde_json::Value::from(title.as_str());
        format!(
            r#"{{"game":{game},"of":"{quantity}","axes":[{axes}],"shape":[{}],"values":"#,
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
