//! The checkpoint of a run that keeps every value.

use grundy_base::checkpoint::Journal;
use grundy_base::error::Result;
use grundy_planner::Context;

/// The values in one list of a checkpoint.
const SAVED_TOGETHER: usize = 1 << 20;

/// By default it neither reads a checkpoint nor writes one.
#[derive(Default)]
pub struct SavedValues {
    journal: Option<Journal>,
    /// The values in the checkpoint. They are given out again as if computed, so a run that resumes takes the same turns.
    pub replayed: Vec<u32>,
    saved: usize,
}

impl SavedValues {
    pub fn open(context: &Context, describe: impl FnOnce() -> String) -> Result<Self> {
        let mut journal = context.journal(describe)?;
        let mut replayed = Vec::new();
        if let Some(journal) = &mut journal {
            journal.resume(|frontier, output| {
                let count = frontier.number()?;
                while (replayed.len() as u64) < count {
                    replayed.extend(output.list()?);
                }
                Ok(())
            })?;
        }
        Ok(Self { journal, saved: replayed.len(), replayed })
    }

    /// It gets all the values so far, which are at least those replayed.
    pub fn save_if_due(&mut self, values: &[u32]) -> Result<()> {
        // Most values are saved in one byte or two.
        let bytes = 2 * values.len() as u64;
        let Some(journal) = self.journal.as_mut().filter(|journal| journal.is_due(bytes)) else {
            return Ok(());
        };
        let unsaved = &values[self.saved..];
        self.saved = values.len();
        journal.save(|frontier, output| {
            frontier.number(values.len() as u64);
            unsaved.chunks(SAVED_TOGETHER).for_each(|values| output.list(values));
        })
    }
}
