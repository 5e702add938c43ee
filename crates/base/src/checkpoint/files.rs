//! A job's two files. The *frontier* is replaced whole, and the *output* only grows. A frontier vouches for
//! the start of the output, so whenever a save is cut off, the one before it stands.

use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;

use super::codec::{Reader, Writer};
use crate::staged::StagedFile;

const MAGIC: &[u8] = b"grundy checkpoint\n";
const VERSION: u64 = 1;
const NUMBER_BYTES: u64 = 8;
/// The magic, and the version.
const HEADER: u64 = MAGIC.len() as u64 + NUMBER_BYTES;
/// The length and the checksum of the output, and the checksum of all that is before it.
const TRAILER: u64 = 3 * NUMBER_BYTES;
const BUFFER_BYTES: usize = 1 << 18;

#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub length: u64,
    checksum: u32,
}

/// Keeps the extent of what goes through it.
struct Measured<W> {
    out: W,
    extent: Extent,
}

impl<W: Write> Write for Measured<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.out.write(bytes)?;
        let mut hasher = Hasher::new_with_initial(self.extent.checksum);
        hasher.update(&bytes[..count]);
        self.extent =
            Extent { length: self.extent.length + count as u64, checksum: hasher.finalize() };
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// A file that is opened by its first write, and cut to this length then.
struct Tail {
    path: PathBuf,
    start: u64,
    file: Option<File>,
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some(file) = &mut self.file {
            return file.write(bytes);
        }
        // Windows does not let a file that is open for appending be cut.
        let mut file =
            OpenOptions::new().write(true).create(true).truncate(false).open(&self.path)?;
        file.set_len(self.start)?;
        file.seek(SeekFrom::Start(self.start))?;
        self.file.insert(file).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_ref().map_or(Ok(()), File::sync_data)
    }
}

fn damaged(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

/// Checks the first `length` bytes, and gives a reader of them.
fn verified(mut file: File, length: u64, checksum: u64) -> io::Result<impl Read> {
    let mut measured = Measured { out: io::sink(), extent: Extent::default() };
    file.rewind()?;
    io::copy(&mut BufReader::with_capacity(BUFFER_BYTES, (&file).take(length)), &mut measured)?;
    if (measured.extent.length, u64::from(measured.extent.checksum)) != (length, checksum) {
        return Err(damaged("it is damaged: a checksum does not match"));
    }
    file.rewind()?;
    Ok(BufReader::with_capacity(BUFFER_BYTES, file.take(length)))
}

/// A checkpoint whose checksums are right.
pub struct Saved {
    pub job: String,
    pub frontier: Box<dyn Read>,
    pub output: Box<dyn Read>,
    pub extent: Extent,
}

pub fn open(path: &Path) -> io::Result<Saved> {
    let mut file = File::open(path)?;
    let length = file.metadata()?.len();
    let mut reader = Reader(&mut file);
    if length < HEADER + NUMBER_BYTES + TRAILER || reader.bytes(MAGIC.len() as u64)? != MAGIC {
        return Err(damaged("it is damaged: it does not start as a checkpoint does"));
    }
    let version = reader.number()?;
    if version != VERSION {
        return Err(damaged(format!(
            "it is damaged, or from a later release: its format is version {version}"
        )));
    }
    file.seek(SeekFrom::Start(length - TRAILER))?;
    let mut reader = Reader(&mut file);
    let output_length = reader.number()?;
    let output_checksum = reader.number()?;
    let checksum = reader.number()?;
    let mut frontier = verified(file, length - NUMBER_BYTES, checksum)?;
    let mut reader = Reader(&mut frontier);
    reader.bytes(HEADER)?;
    let job = reader.text()?;
    let output: Box<dyn Read> = match File::open(path.with_extension("output")) {
        _ if output_length == 0 => Box::new(io::empty()),
        Ok(file) => Box::new(verified(file, output_length, output_checksum)?),
        Err(error) => {
            return Err(damaged(format!("it is damaged: its output cannot be opened: {error}")));
        }
    };
    let extent = Extent { length: output_length, checksum: output_checksum as u32 };
    Ok(Saved { job, frontier: Box::new(frontier), output, extent })
}

/// `write` gets the frontier, and the output after `extent`. Gives the length of the one and the extent of the other.
pub fn save(
    path: &Path,
    job: &str,
    extent: Extent,
    write: impl FnOnce(&mut Writer, &mut Writer),
) -> io::Result<(u64, Extent)> {
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true);
    let part = StagedFile::open(&path.with_extension("part"), &options)?;
    let staged = Measured { out: &part.file, extent: Extent::default() };
    let mut staged = BufWriter::with_capacity(BUFFER_BYTES, staged);
    let tail = Tail { path: path.with_extension("output"), start: extent.length, file: None };
    let mut tail = BufWriter::with_capacity(BUFFER_BYTES, Measured { out: tail, extent });
    let mut frontier = Writer::new(&mut staged);
    let mut output = Writer::new(&mut tail);
    frontier.bytes(MAGIC);
    frontier.number(VERSION);
    frontier.text(job);
    write(&mut frontier, &mut output);
    output.finish()?;
    let extent = tail.get_ref().extent;
    frontier.number(extent.length);
    frontier.number(extent.checksum.into());
    frontier.finish()?;
    staged.write_all(&u64::from(staged.get_ref().extent.checksum).to_le_bytes())?;
    let length = staged.into_inner()?.extent.length;
    part.commit(path)?;
    Ok((length, extent))
}
