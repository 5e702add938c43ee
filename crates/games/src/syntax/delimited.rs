//! A line of delimited text, as spreadsheets and data frames write it.

/// The cells of a line, without their quotes or the spaces around them. None if its quotes are not those of CSV.
pub fn cells(line: &str, delimiter: u8) -> Option<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .from_reader(line.as_bytes());
    let record = reader.records().next()?.ok()?;
    // The `csv` crate never fails on a stray quote, so each cell is held against what is written.
    let mut rest = line;
    let mut cells = Vec::new();
    for field in &record {
        let is_quoted = rest.starts_with('"');
        let written =
            if is_quoted { format!("\"{}\"", field.replace('"', "\"\"")) } else { field.into() };
        rest = rest.strip_prefix(&written)?.get(1..).unwrap_or("");
        cells.push(if is_quoted { field } else { field.trim() }.to_string());
    }
    Some(cells)
}
