//! CSV: a header, then every heap and the quantity for each position.

use super::rows::{RowFormat, Rows, Sizes};
use crate::game::Heap;
use crate::table::{Frame, Label, Table};

pub struct Csv<'a> {
    frame: &'a Frame,
    sizes: Vec<Sizes<'a>>,
    /// The fields of the fixed heaps before each dimension, and after the last.
    fixed: Vec<String>,
}

pub fn encoder(table: &Table) -> Rows<'_, Csv<'_>> {
    let frame = &table.frame;
    let mut fixed = vec![String::new(); frame.dimensions.len() + 1];
    for (heap, label) in frame.labels().into_iter().enumerate() {
        if let Label::Fixed(own) = label {
            fixed[frame.dimensions.partition_point(|&own| own < heap)] += &(field(&own) + ",");
        }
    }
    Rows { table, format: Csv { frame, sizes: Sizes::along(frame, escape), fixed } }
}

fn field(heap: &Heap) -> String {
    if let Heap::Vertex(name) = heap { escape(name) } else { escape(&heap.to_string()) }
}

pub fn escape(field: &str) -> String {
    match field.contains([',', '"', '\n', '\r']) || field.trim() != field {
        true => format!("\"{}\"", field.replace('"', "\"\"")),
        false => field.to_string(),
    }
}

impl Csv<'_> {
    fn field(&self, dimension: usize, index: u64, out: &mut Vec<u8>) {
        self.sizes[dimension].spell(index, |digits| out.extend_from_slice(digits));
        out.push(b',');
        out.extend_from_slice(self.fixed[dimension + 1].as_bytes());
    }
}

impl RowFormat for Csv<'_> {
    const SKIPPED: &'static [u8] = b"";

    fn header(&self) -> Vec<u8> {
        format!("{},{}\n", self.frame.names.join(","), escape(&self.frame.quantity.to_string()))
            .into()
    }

    fn prefix(&self, row: &[u64]) -> Vec<u8> {
        let mut prefix = self.fixed[0].clone().into_bytes();
        row.iter()
            .enumerate()
            .for_each(|(dimension, &index)| self.field(dimension, index, &mut prefix));
        prefix
    }

    fn cell(&self, row: &[u64], prefix: &[u8], column: u64, digits: &[u8], out: &mut Vec<u8>) {
        if self.frame.followers.iter().any(|follower| follower.first.is_some()) {
            let position = self.frame.position(&[row, &[column]].concat());
            out.extend(position.heaps().iter().flat_map(|heap| (field(heap) + ",").into_bytes()));
        } else {
            out.extend_from_slice(prefix);
            if let Some(last) = self.sizes.len().checked_sub(1) {
                self.field(last, column, out);
            }
        }
        out.extend_from_slice(digits);
        out.push(b'\n');
    }
}
