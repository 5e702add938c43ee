//! The rows of a list along one range, for its checkpoint.
//!
//! A row is a line of decimal numbers: how far its index lies past that of the row before, and then its columns. That holds
//! integers of any size, and takes a few bytes for the usual small ones.

use std::io;

use grundy_base::budget::{Budget, Charge};
use grundy_base::checkpoint::{Reader, Writer, malformed};
use grundy_base::error::Result;
use grundy_base::value::Value;
use grundy_base::words::joined;

/// The lines are saved in batches of about this size, so that a run which resumes need not hold them all.
const BYTES_PER_BATCH: usize = 1 << 16;

pub struct SavedRows<'a> {
    /// The batches since the last save.
    unsaved: Vec<String>,
    saved_batches: u64,
    last_index: u64,
    charge: Charge<'a>,
}

impl<'a> SavedRows<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { unsaved: Vec::new(), saved_batches: 0, last_index: 0, charge: budget.charge() }
    }

    /// The indices rise.
    pub fn push(&mut self, index: u64, columns: &[Value]) -> Result<()> {
        let line = format!("{} {}\n", index - self.last_index, joined(columns, " "));
        self.last_index = index;
        let batch = match self.unsaved.last_mut() {
            Some(batch) if batch.len() + line.len() <= BYTES_PER_BATCH => batch,
            _ => self.unsaved.push_mut(String::new()),
        };
        self.charge.reserve_text(batch, line.len())?;
        batch.push_str(&line);
        Ok(())
    }

    pub fn save(&mut self, frontier: &mut Writer, output: &mut Writer) {
        self.saved_batches += self.unsaved.len() as u64;
        frontier.number(self.saved_batches);
        for batch in self.unsaved.drain(..) {
            output.text(&batch);
            self.charge.give_back(batch.capacity());
        }
    }

    /// `visit` gets the index and the columns of the rows, a batch at a time.
    pub fn load(
        &mut self,
        frontier: &mut Reader,
        output: &mut Reader,
        mut visit: impl FnMut(Vec<(u64, Vec<Value>)>) -> Result<()>,
    ) -> io::Result<()> {
        self.saved_batches = frontier.number()?;
        for _ in 0..self.saved_batches {
            let rows = output.text()?.lines().map(|line| self.row(line)).collect::<Option<_>>();
            visit(rows.ok_or_else(malformed)?).map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn row(&mut self, line: &str) -> Option<(u64, Vec<Value>)> {
        let (distance, columns) = line.split_once(' ')?;
        self.last_index = self.last_index.checked_add(distance.parse().ok()?)?;
        let columns = columns.split(' ').map(|column| column.parse().ok().map(Value::Finite));
        Some((self.last_index, columns.collect::<Option<_>>()?))
    }
}
