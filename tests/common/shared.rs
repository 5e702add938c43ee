//! Numbers that others have published. They lie in `../shared/data`, and are not part of the crate.

use std::io::Write;
use std::path::Path;

/// The lines of a file that are not comments.
pub fn lines(name: &str) -> Option<Vec<String>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/data");
    if !folder.exists() {
        // The test harness would hide `eprintln!`.
        #[allow(clippy::explicit_write)]
        writeln!(std::io::stderr(), "skipped {name}: ../shared/data is absent").unwrap();
        return None;
    }
    let text = std::fs::read_to_string(folder.join(name)).unwrap();
    Some(text.lines().filter(|line| !line.starts_with('#')).map(str::to_string).collect())
}
