//! Files that are written under a passing name, and then take their real one or vanish.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::watch::lock;

/// Every staged file of the process. Each is made, renamed and removed under this lock.
static STAGED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// It is removed when it is dropped, unless it has taken its real name.
pub struct StagedFile {
    pub file: File,
    path: PathBuf,
}

impl StagedFile {
    pub fn open(path: &Path, options: &OpenOptions) -> io::Result<Self> {
        let mut staged = lock(&STAGED);
        let file = options.open(path)?;
        staged.push(path.to_path_buf());
        Ok(Self { file, path: path.to_path_buf() })
    }

    /// Takes the place of `target`.
    pub fn commit(self, target: &Path) -> io::Result<()> {
        // A full disk may only show now, and a crash must not leave the name without the bytes.
        self.file.sync_all()?;
        let mut staged = lock(&STAGED);
        fs::rename(&self.path, target)?;
        staged.retain(|path| *path != self.path);
        Ok(())
    }
}

impl Drop for StagedFile {
    fn drop(&mut self) {
        for path in lock(&STAGED).extract_if(.., |path| *path == self.path) {
            // The failure that led here matters more than one to tidy up.
            let _ = fs::remove_file(path);
        }
    }
}

/// Removes every staged file and ends the process with `end`. No other thread can stage one in between.
pub fn abandon_all(end: impl FnOnce() -> std::convert::Infallible) -> ! {
    let staged = lock(&STAGED);
    for path in staged.iter() {
        let _ = fs::remove_file(path);
    }
    match end() {}
}
