//! Saving a long job now and then, and carrying on from there.

mod activity;
mod codec;
mod files;

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use self::activity::Activity;
pub use self::codec::{Reader, Subtotal, Writer, malformed};
use self::files::{Extent, Saved};
use crate::error::{Error, Result};
use crate::watch::lock;

/// The most of a job's time that goes into saving it.
const SHARE: f64 = 0.035;
/// What a save is taken to cost until one has been timed.
const SECONDS_PER_SAVE: f64 = 5e-3;
const SECONDS_PER_BYTE: f64 = 2e-9;
/// A shorter save takes its time in the file system's delays, and says nothing about the time of a byte.
const LEAST_BYTES_TO_TIME: u64 = 1 << 22;
/// The time between saves is this share of the time so far, within the two limits below. So a job that is
/// killed loses little of its work, however long it has run.
const INTERVAL_SHARE: f64 = 0.05;
const SHORTEST_INTERVAL: f64 = 0.25;
const LONGEST_INTERVAL: f64 = 120.0;

/// When a job saves.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// As often as its share of the time allows.
    Timed,
    /// At every chance, and it is cancelled once it has saved more often than this. That lets a test stop a job
    /// at each of its saves in turn.
    StopAfter(u32),
}

/// A folder of checkpoints, one for each job of a question.
pub struct Checkpoints {
    folder: PathBuf,
    /// Set by the first job. It keeps other processes out.
    lock: OnceLock<File>,
    activity: Arc<Mutex<Activity>>,
    pace: Pace,
}

fn unusable(path: &Path, cause: io::Error) -> Error {
    let error = Error::io(format!("resume from `{}`", path.display()), cause);
    error.reworded(|message| {
        format!(
            "{message}\nIt is left as it is. Remove the folder to start afresh, or give another."
        )
    })
}

fn of_another_job(path: &Path, job: &str, other: &str) -> Error {
    let cause = format!("it is a checkpoint of another job\n  there: {other}\n  here:  {job}");
    unusable(path, io::Error::new(io::ErrorKind::InvalidData, cause))
}

impl Checkpoints {
    pub fn new(folder: PathBuf, pace: Pace) -> Self {
        Self { folder, lock: OnceLock::new(), activity: Arc::default(), pace }
    }

    pub fn is_used(&self) -> bool {
        self.lock.get().is_some()
    }

    /// Whether work has been going on for a while that no journal saves.
    pub fn is_idle_for_long(&self) -> bool {
        lock(&self.activity).is_idle_for_long()
    }

    /// Whether a [`journal`](Self::journal) of this job would find the folder its own, and not that of another question.
    pub fn may_hold(&self, job: &str) -> bool {
        self.is_used()
            || self.frontier_of(job).exists()
            || !matches!(self.any_frontier(), Ok(Some(_)))
    }

    fn frontier_of(&self, job: &str) -> PathBuf {
        self.folder.join(format!("{:08x}.frontier", crc32fast::hash(job.as_bytes())))
    }

    fn any_frontier(&self) -> io::Result<Option<PathBuf>> {
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        Ok(paths.filter(|file| file.extension().is_some_and(|end| end == "frontier")).min())
    }

    /// `job` says all that its results depend on.
    pub fn journal(&self, job: String) -> Result<Journal> {
        let path = self.frontier_of(&job);
        let is_first = self.lock.get().is_none();
        if is_first {
            let claimed = self.claim(&path, &job)?;
            self.lock.get_or_init(|| claimed);
        }
        let saved = match files::open(&path) {
            Ok(saved) if saved.job != job => return Err(of_another_job(&path, &job, &saved.job)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened.map_err(|error| unusable(&path, error))?),
        };
        lock(&self.activity).open_journal();
        Ok(Journal {
            activity: self.activity.clone(),
            // The first job's file is what marks the folder as this question's.
            is_overdue: is_first && saved.is_none(),
            extent: saved.as_ref().map(|saved| saved.extent).unwrap_or_default(),
            path,
            job,
            saved,
            start: Instant::now(),
            last: 0.0,
            spent: 0.0,
            seconds_per_byte: SECONDS_PER_BYTE,
            pace: self.pace,
        })
    }

    /// The folder must have no checkpoint, or one of the first job.
    fn claim(&self, path: &Path, job: &str) -> Result<File> {
        let failed =
            |error| Error::io(format!("keep checkpoints in `{}`", self.folder.display()), error);
        fs::create_dir_all(&self.folder).map_err(failed)?;
        let lock = self.file_to_lock().map_err(failed)?;
        // Some network file systems have no locks, which is no reason to save nothing.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(failed(io::Error::new(
                io::ErrorKind::ResourceBusy,
                "another run is using it",
            )));
        }
        match self.any_frontier().map_err(failed)? {
            Some(other) if !path.exists() => {
                let saved = files::open(&other).map_err(|error| unusable(&other, error))?;
                Err(of_another_job(&other, job, &saved.job))
            }
            _ => Ok(lock),
        }
    }

    /// Only on Unix can a folder itself be opened and locked.
    fn file_to_lock(&self) -> io::Result<File> {
        if cfg!(unix) { File::open(&self.folder) } else { File::create(self.folder.join("lock")) }
    }
}

/// The checkpoint of one job.
pub struct Journal {
    activity: Arc<Mutex<Activity>>,
    path: PathBuf,
    job: String,
    saved: Option<Saved>,
    extent: Extent,
    is_overdue: bool,
    start: Instant,
    /// In seconds: when the last save ended, and what all have taken.
    last: f64,
    spent: f64,
    seconds_per_byte: f64,
    pace: Pace,
}

impl Drop for Journal {
    fn drop(&mut self) {
        lock(&self.activity).close_journal(self.start.elapsed());
    }
}

impl Journal {
    /// If there is a checkpoint, `read` gets its frontier and its output.
    pub fn resume<T>(
        &mut self,
        read: impl FnOnce(&mut Reader, &mut Reader) -> io::Result<T>,
    ) -> Result<Option<T>> {
        let read = self.saved.take().map(|mut saved| {
            read(&mut Reader(&mut saved.frontier), &mut Reader(&mut saved.output))
        });
        read.transpose().map_err(|error| match error.downcast::<Error>() {
            Ok(refusal) => refusal,
            Err(error) => unusable(&self.path, error),
        })
    }

    /// How long a job may run before it next asks whether a save [is due](Self::is_due), in seconds.
    fn interval(&self) -> f64 {
        if self.pace != Pace::Timed {
            return 0.0;
        }
        (self.seconds() * INTERVAL_SHARE).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL)
    }

    /// About how long it is from one save to the next. That is longer than the interval where they are dear.
    pub fn spacing(&self, bytes: u64) -> f64 {
        if self.pace != Pace::Timed {
            return 0.0;
        }
        self.interval().max(self.seconds_to_save(bytes) / SHARE)
    }

    fn seconds_to_save(&self, bytes: u64) -> f64 {
        let unsaved_bytes = bytes.saturating_sub(self.extent.length);
        SECONDS_PER_SAVE + unsaved_bytes as f64 * self.seconds_per_byte
    }

    /// How long the job has run.
    fn seconds(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// `bytes` is about what the frontier and all the output take.
    pub fn is_due(&self, bytes: u64) -> bool {
        if self.is_overdue || self.pace != Pace::Timed {
            return true;
        }
        let now = self.seconds();
        now - self.last >= self.interval()
            && self.spent + self.seconds_to_save(bytes) <= SHARE * now
    }

    /// `write` gets the frontier, and the end of the output.
    pub fn save(&mut self, write: impl FnOnce(&mut Writer, &mut Writer)) -> Result<()> {
        let start = self.seconds();
        let (frontier_bytes, extent) = files::save(&self.path, &self.job, self.extent, write)
            .map_err(|error| Error::io(format!("save `{}`", self.path.display()), error))?;
        let written = frontier_bytes + extent.length - self.extent.length;
        self.extent = extent;
        self.is_overdue = false;
        self.last = self.seconds();
        self.spent += self.last - start;
        if written > LEAST_BYTES_TO_TIME {
            self.seconds_per_byte = (self.last - start) / written as f64;
        }
        if let Pace::StopAfter(saves) = &mut self.pace {
            *saves = saves.checked_sub(1).ok_or_else(Error::cancelled)?;
        }
        Ok(())
    }
}
