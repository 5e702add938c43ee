//! The source has the shape that `docs/architecture.md` gives it. Cargo holds the crates to their order.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules of a crate, each of which may use only those before it.
const FLOORS: [(&str, &str); 2] = [
    ("base", "words json error value system watch staged budget checkpoint"),
    ("games", "expression game syntax"),
];

fn files_of(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_of(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")],
    }
}

/// Each line of code in a module or a folder under `crates/`, with its file. Comments and tests are left out.
fn code_of(place: &str) -> Vec<(String, PathBuf)> {
    let mut code = Vec::new();
    for file in files_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("crates").join(place)) {
        let text = fs::read_to_string(&file).unwrap();
        let lines = text.lines().take_while(|line| !line.starts_with("mod tests {"));
        let lines = lines.filter(|line| !line.trim_start().starts_with("//"));
        code.extend(lines.map(|line| (line.to_string(), file.clone())));
    }
    code
}

#[test]
fn no_module_uses_a_later_one() {
    let mut count = 0;
    for (name, modules) in FLOORS {
        let modules: Vec<_> = modules.split(' ').collect();
        for (place, module) in modules.iter().enumerate() {
            for (line, file) in code_of(&format!("{name}/src/{module}")) {
                for later in &modules[place + 1..] {
                    assert!(!line.contains(&format!("crate::{later}")), "{file:?} uses `{later}`");
                }
                count += usize::from(line.contains("crate::"));
            }
        }
    }
    assert!(count > 40, "{count}");
}

#[test]
fn the_middle_asks_no_ruleset_for_its_type() {
    let code =
        ["planner/src", "frames/src", "queries/src", "solver/src", "output/src", "program/src"]
            .map(code_of);
    for (line, file) in code.iter().flatten() {
        for question in ["ruleset_as", "of_family", "is_wythoff"] {
            assert!(!line.contains(question), "{file:?} uses `{question}`");
        }
    }
    // Those are still the ways to ask, which a strategy about one family uses.
    assert!(code_of("proofs/src").iter().any(|(line, _)| line.contains("ruleset_as")));
}

#[test]
fn the_planner_knows_no_engine_and_no_proof() {
    let needs = |name, other| {
        let manifest = format!("{}/crates/{name}/Cargo.toml", env!("CARGO_MANIFEST_DIR"));
        fs::read_to_string(manifest).unwrap().contains(other)
    };
    for other in ["grundy-engines", "grundy-proofs"] {
        assert!(!needs("planner", other) && needs("solver", other));
    }
}
