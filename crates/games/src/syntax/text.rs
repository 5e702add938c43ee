//! The one way in for text: graph files, rule files and standard input all come through [`TextReader`].

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use grundy_base::budget::{Budget, Charge};
use grundy_base::error::{Error, Result};

/// So much of a file is read at a time.
pub const BLOCK_BYTES: usize = 1 << 16;

/// Stands in the decoded text for bytes that are not text. No text has this character itself.
const NOT_TEXT: char = '\0';
const BYTE_ORDER_MARK: char = '\u{feff}';

/// Reads UTF-8, or UTF-16 with a byte-order mark, and ends every line in a line feed alone.
///
/// It takes no more from its source than is there, so a line that was typed is answered at once.
pub struct TextReader<'a, R> {
    source: R,
    /// What messages call the source.
    name: String,
    decoder: Decoder,
    is_at_end: bool,
    /// Whether the last character was a carriage return, whose line feed may come in the next block.
    follows_return: bool,
    text: String,
    /// How much of `text` has been handed out as lines, and how many those were.
    taken: usize,
    lines_taken: usize,
    charge: Charge<'a>,
}

/// The whole text of a file. The charge holds its memory.
pub fn read_file<'a>(path: &Path, budget: &'a Budget) -> Result<(String, Charge<'a>)> {
    let name = format!("`{}`", path.display());
    let failed = |error| Error::io(format!("read {name}"), error);
    let file = File::open(path).map_err(failed)?;
    let size = usize::try_from(file.metadata().map_err(failed)?.len()).unwrap_or(usize::MAX);
    let mut reader = TextReader::new(BufReader::with_capacity(BLOCK_BYTES, file), name, budget);
    reader.charge.reserve_text(&mut reader.text, size)?;
    while !reader.is_at_end {
        let checked = reader.text.len();
        reader.decode_block()?;
        if let Some(place) = reader.text[checked..].find(NOT_TEXT) {
            let line = 1 + reader.text[..checked + place].matches('\n').count();
            return Err(reader.not_text(line));
        }
    }
    Ok((reader.text, reader.charge))
}

impl<'a, R: BufRead> TextReader<'a, R> {
    pub fn new(source: R, name: String, budget: &'a Budget) -> Self {
        Self {
            source,
            name,
            decoder: UTF_8.new_decoder(),
            is_at_end: false,
            follows_return: false,
            text: String::new(),
            taken: 0,
            lines_taken: 0,
            charge: budget.charge(),
        }
    }

    /// The next line and its number. After a line that is not text, it can go on.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>> {
        let mut searched = self.taken;
        let end = loop {
            match self.text[searched..].find('\n') {
                Some(place) => break searched + place,
                None if self.is_at_end && self.taken == self.text.len() => return Ok(None),
                // A source without line ends, such as `/dev/zero`, is not read to the memory limit.
                None if self.is_at_end || self.text[searched..].contains(NOT_TEXT) => {
                    break self.text.len();
                }
                None => {
                    self.text.drain(..std::mem::take(&mut self.taken));
                    searched = self.text.len();
                    self.decode_block()?;
                }
            }
        };
        let line = &self.text[self.taken..end];
        self.taken = self.text.len().min(end + 1);
        self.lines_taken += 1;
        if line.contains(NOT_TEXT) {
            return Err(self.not_text(self.lines_taken));
        }
        Ok(Some((self.lines_taken, line)))
    }

    /// Whether the next line has been read already, so that to ask for it cannot wait.
    pub fn has_line(&self) -> bool {
        self.text[self.taken..].contains('\n')
    }

    /// Adds to `text` what the source has ready.
    fn decode_block(&mut self) -> Result<()> {
        let bytes = match self.source.fill_buf() {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(()),
            Err(error) => return Err(Error::io(format!("read {}", self.name), error)),
        };
        let room = self.decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut block =
            String::with_capacity(room.expect("a block is far shorter than the memory"));
        let is_last = bytes.is_empty();
        let (outcome, bytes_read) =
            self.decoder.decode_to_string_without_replacement(bytes, &mut block, is_last);
        self.source.consume(bytes_read);
        match outcome {
            DecoderResult::Malformed(..) => block.push(NOT_TEXT),
            _ => self.is_at_end = is_last,
        }
        self.append(block)
    }

    fn append(&mut self, mut block: String) -> Result<()> {
        if block.is_empty() {
            return Ok(());
        }
        if self.follows_return && block.starts_with('\n') {
            block.remove(0);
        }
        self.follows_return = block.ends_with('\r');
        if block.contains('\r') {
            block = block.replace("\r\n", "\n").replace('\r', "\n");
        }
        // Files that were joined end to end have a mark at each seam.
        if block.contains(BYTE_ORDER_MARK) {
            block = block.replace(BYTE_ORDER_MARK, "");
        }
        self.charge.reserve_text(&mut self.text, block.len())?;
        self.text.push_str(&block);
        self.charge.budget().watch.report("reading", None)
    }

    fn not_text(&self, line: usize) -> Error {
        Error::bad_input(format!(
            "{} is not text, or not UTF-8 in line {line}; save it as UTF-8 text",
            self.name
        ))
    }
}

/// A line up to its first `#` outside double quotes.
pub fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let mut is_escaped = false;
    let starts_comment = |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == '#' && !is_quoted
    };
    &line[..line.find(starts_comment).unwrap_or(line.len())]
}

/// Whether a line is the note, such as `sep=;`, by which Excel learns a file's delimiter.
pub fn is_delimiter_note(line: &str) -> bool {
    line.trim().strip_prefix("sep=").is_some_and(|delimiter| delimiter.len() <= 1)
}
