//! Each folder of the source uses only those before it, as `docs/architecture.md` says.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: &str = "words error value system watch staged budget checkpoint expression game syntax theory engine table \
                      period quotient solve query play output solver cli binding probes";
/// Beside the public library, the program may use what reads text, words messages and stages files.
const PLUMBING: &str = "words error system watch staged budget syntax";

fn files_of(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_of(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// What follows each `crate::` in the code of a layer, with the file where it stands. Tests are left out.
fn uses_of(layer: &str) -> Vec<(String, PathBuf)> {
    let mut uses = Vec::new();
    for file in files_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)) {
        if !file.exists() || file.ends_with("tests.rs") {
            continue;
        }
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| !line.starts_with("mod tests {"));
        for line in lines.filter(|line| !line.trim_start().starts_with("//")) {
            for path in line.split("crate::").skip(1) {
                let paths = match path.strip_prefix('{') {
                    Some(group) => group.split(", ").collect(),
                    None => vec![path],
                };
                for path in paths {
                    let module = path.chars().take_while(char::is_ascii_lowercase).collect();
                    uses.push((module, file.clone()));
                }
            }
        }
    }
    uses
}

#[test]
fn no_layer_uses_a_later_one() {
    let layers: Vec<_> = LAYERS.split_whitespace().collect();
    let mut count = 0;
    for (place, layer) in layers.iter().enumerate() {
        // A name with a capital is the public library's, which only its clients may use.
        let is_client = ["cli", "binding", "probes"].contains(layer);
        let allowed =
            if *layer == "cli" { PLUMBING.split(' ').collect() } else { layers[..=place].to_vec() };
        for (used, file) in uses_of(layer) {
            assert!(
                allowed.contains(&used.as_str()) || is_client && used.is_empty(),
                "{file:?} uses `{used}`"
            );
            count += 1;
        }
    }
    assert!(count > 300, "{count}");
}
