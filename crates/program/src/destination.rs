//! Where a table, a list or a picture goes. A regular file appears whole or not at all; anything else is written directly.

use std::fs::{self, File, OpenOptions};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use grundy_base::error::{Error, Result};
use grundy_base::staged::StagedFile;
use grundy_base::words;
use grundy_queries::query::Member;

use super::Program;
use super::family::file_of;

/// A destination whose failures name it.
pub struct Output<'a> {
    program: &'a Program,
    path: Option<PathBuf>,
    /// None if it is the one that the members of a family share.
    destination: Option<Destination>,
    is_terminal: bool,
    has_failed: bool,
}

pub fn failed(path: Option<&Path>, error: io::Error) -> Error {
    Error::io(
        path.map_or("write to standard output".into(), |path| {
            format!("write `{}`", path.display())
        }),
        error,
    )
}

impl<'a> Output<'a> {
    /// No path, or `-`, is standard output.
    pub fn open(program: &'a Program, member: &Member, path: Option<&Path>) -> Result<Self> {
        let path = path.filter(|path| *path != Path::new("-")).map(|path| file_of(member, path));
        if path.is_some() {
            program.start_sentry()?;
        }
        let is_own = program.labelled.borrow().is_none();
        let destination = is_own.then(|| Destination::open(path.as_deref())).transpose();
        let destination = destination.map_err(|error| failed(path.as_deref(), error))?;
        Ok(Self {
            program,
            is_terminal: path.is_none() && io::stdout().is_terminal(),
            path,
            destination,
            has_failed: false,
        })
    }

    fn with_writer<T>(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<T>,
    ) -> io::Result<T> {
        let written = match &mut self.destination {
            Some(destination) => write(destination.writer()),
            None => write(
                self.program.labelled.borrow_mut().as_mut().expect("the family has an output"),
            ),
        };
        self.has_failed |= written.is_err();
        written
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    pub fn ensure_room(&self, bytes: f64) -> Result<()> {
        let Some(free) = self
            .destination
            .as_ref()
            .and_then(Destination::free_space)
            .filter(|&free| (free as f64) < bytes)
        else {
            return Ok(());
        };
        let reason = format!(
            "no space left: it needs at least {}, and {} are free",
            words::bytes(bytes),
            words::bytes(free as f64)
        );
        Err(failed(self.path.as_deref(), io::Error::new(io::ErrorKind::StorageFull, reason)))
    }

    pub fn print(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let path = self.path.clone();
        let mut out = io::BufWriter::new(self);
        write(&mut out).and_then(|()| out.flush()).map_err(|error| failed(path.as_deref(), error))
    }

    /// To work of the library's. A failure to write here is reported with the path, which the library does not know.
    pub fn lend<T>(&mut self, work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        work(self).map_err(|error| match self.has_failed {
            true => error
                .into_io()
                .map_or_else(|other| other, |cause| failed(self.path.as_deref(), cause)),
            false => error,
        })
    }

    pub fn commit(self) -> Result<()> {
        self.program.die_if_signalled();
        self.destination
            .map_or(Ok(()), Destination::commit)
            .map_err(|error| failed(self.path.as_deref(), error))
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_terminal {
            self.program.bar.clear();
        }
        self.with_writer(|writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_writer(|writer| writer.flush())
    }
}

pub enum Destination {
    StandardOutput(io::Stdout),
    /// A pipe, a device, or a file that the caller holds open.
    Direct(File),
    /// A file beside the target, which takes the target's place once it is complete.
    Staged(StagedFile, PathBuf),
}

impl Destination {
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        let Some(path) = path else { return Ok(Self::StandardOutput(io::stdout())) };
        let old = match fs::metadata(path) {
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let target = follow_links(path)?;
        if let Some(old) = &old {
            // Opening a regular file changes nothing, and tells whether it may be written.
            let file = OpenOptions::new().append(old.is_file()).write(true).open(path)?;
            if !old.is_file() || target.is_none() {
                return Ok(Self::Direct(file));
            }
        }
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        let target = target.filter(|_| !names_folder).ok_or(io::ErrorKind::NotFound)?;
        // Checked here, or the error would name the staged file.
        fs::metadata(folder(&target))?;
        let create =
            |path: &Path| StagedFile::open(path, OpenOptions::new().write(true).create_new(true));
        let staged = tempfile::Builder::new()
            .prefix(".grundy-")
            .suffix(".part")
            .disable_cleanup(true)
            .make_in(folder(&target), create)?
            .into_file();
        if let Some(old) = old {
            // Some file systems have no permissions to set, which is no reason to lose the table.
            let _ = staged.file.set_permissions(old.permissions());
        }
        Ok(Self::Staged(staged, target))
    }

    /// The bytes that can still be written, where that is known.
    fn free_space(&self) -> Option<u64> {
        #[cfg(unix)]
        if let Self::Staged(staged, _) = self {
            let disk = rustix::fs::fstatvfs(&staged.file).ok().filter(|disk| disk.f_blocks > 0)?;
            return disk.f_bfree.checked_mul(disk.f_frsize);
        }
        None
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::StandardOutput(out) => out,
            Self::Direct(file) => file,
            Self::Staged(staged, _) => &mut staged.file,
        }
    }

    pub fn commit(mut self) -> io::Result<()> {
        self.writer().flush()?;
        match self {
            Self::Staged(staged, target) => staged.commit(&target),
            _ => Ok(()),
        }
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file that `path` leads to, which need not exist yet. None if it leads to an open descriptor,
/// as `/dev/stdout` does.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_path_buf();
    loop {
        if fs::canonicalize(folder(&path))
            .is_ok_and(|folder| folder.starts_with("/proc") || folder == Path::new("/dev/fd"))
        {
            return Ok(None);
        }
        if !path.is_symlink() {
            return Ok(Some(path));
        }
        path = folder(&path).join(fs::read_link(&path)?);
    }
}
