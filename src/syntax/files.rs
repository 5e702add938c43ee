//! Files that a game names: their text in any usual encoding, and which kind of graph they hold.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::{dot, edge_list};
use crate::budget::{Budget, Charge};
use crate::error::{Error, Result};
use crate::game::rulesets::{Graph, GraphBuilder};

pub fn read_graph(path: &Path, budget: &Budget) -> Result<Graph> {
    let mut charge = budget.charge();
    let text = read_text(path, &mut charge)?;
    let has_ending = |ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    let mut builder = GraphBuilder::new(budget.charge());
    let read = match has_ending("dot") || has_ending("gv") || dot::has_header(&text) {
        true => dot::read(&text, &mut builder),
        false => edge_list::read(&text, &mut builder),
    };
    drop((text, charge));
    let in_file = |message: String| format!("`{}`: {message}", path.display());
    let mut graph =
        read.and_then(|()| builder.finish()).map_err(|error| error.reworded(in_file))?;
    graph.remarks = std::mem::take(&mut graph.remarks).into_iter().map(in_file).collect();
    Ok(graph)
}

/// UTF-8, or UTF-16 with a byte-order mark. Every line of the result ends in `\n` or `\r\n`, but the last.
pub fn read_text(path: &Path, charge: &mut Charge) -> Result<String> {
    const BLOCK: usize = 1 << 16;
    let failed = |error| Error::io(format!("read `{}`", path.display()), error);
    let not_text = |cause: &str| {
        Error::bad_input(format!("`{}` {cause}; save it as UTF-8 text", path.display()))
    };
    let (mut file, mut bytes) = (File::open(path).map_err(failed)?, Vec::new());
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    charge.reserve(
        &mut bytes,
        usize::try_from(size).unwrap_or(usize::MAX).saturating_add(2 * BLOCK),
    )?;
    let unit = |bytes: &[u8]| match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes as fn([u8; 2]) -> u16),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes as _),
        _ => None,
    };
    loop {
        charge.reserve(&mut bytes, 2 * BLOCK)?;
        let count = file.by_ref().take(BLOCK as u64).read_to_end(&mut bytes).map_err(failed)?;
        if unit(&bytes).is_none() && bytes[bytes.len() - count..].contains(&0) {
            return Err(not_text("is not text"));
        }
        if count == 0 {
            break;
        }
    }
    let mut text = match (unit(&bytes), bytes.as_chunks()) {
        (Some(unit), (pairs, [])) => {
            charge.add(2 * bytes.len())?;
            let text = char::decode_utf16(pairs.iter().copied().map(unit));
            text.collect::<std::result::Result<_, _>>().map_err(|_| not_text("is broken UTF-16"))?
        }
        _ => String::from_utf8(bytes).map_err(|error| {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
            not_text(&format!("is not UTF-8 in line {line}"))
        })?,
    };
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    if text.match_indices('\r').any(|(place, _)| !text[place..].starts_with("\r\n")) {
        charge.add(2 * text.len())?;
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(text)
}

/// A line up to its first `#` outside double quotes.
pub fn without_comment(line: &str) -> &str {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let starts_comment = |c| {
        is_quoted ^= c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        c == '#' && !is_quoted
    };
    &line[..line.find(starts_comment).unwrap_or(line.len())]
}
