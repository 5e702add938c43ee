//! Every `console` block of the README and the docs is run. Their Rust blocks are doctests.

use std::fs;
use std::path::Path;

use crate::{Outcome, shell_in};

/// Each command of a page, with what it should print.
fn examples(page: &str) -> Vec<(String, String)> {
    let mut examples: Vec<(String, String)> = Vec::new();
    for block in page.split("```console\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        for line in block.lines() {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command.to_string(), String::new())),
                None => examples.last_mut().unwrap().1 += &format!("{line}\n"),
            }
        }
    }
    examples
}

/// Whether a command that prints this ends with a status other than 0.
fn is_refusal(output: &str) -> bool {
    ["error: ", "no period", "fails "].iter().any(|start| output.starts_with(start))
}

#[test]
fn every_example_prints_what_it_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut count = 0;
    let mut faults = String::new();
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        let folder = tempfile::tempdir().unwrap();
        for (command, expected) in examples(&fs::read_to_string(&page).unwrap()) {
            let typed = command.replace("cargo run -q --release --", "grundy");
            let outcome = shell_in(folder.path(), &format!("exec 2>&1; {typed}"));
            if outcome.out != expected || (outcome.status == Some(0)) == is_refusal(&expected) {
                let Outcome { status, out, .. } = outcome;
                faults += &format!("{}, status {status:?}:\n$ {command}\n{out}\n", page.display());
            }
            count += 1;
        }
    }
    assert!(faults.is_empty() && count > 20, "{faults}");
}

#[test]
fn every_example_of_the_list_of_games_runs() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("moves.dot"), "digraph { start -> end }").unwrap();
    let listed = shell_in(folder.path(), "grundy games --json").out;
    let listed: serde_json::Value = serde_json::from_str(&listed).unwrap();
    let games = listed["games"].as_array().unwrap();
    for example in games.iter().map(|game| game["example"].as_str().unwrap()) {
        let outcome = shell_in(folder.path(), example);
        assert!(outcome.out.trim().parse::<u64>().is_ok(), "{example}: {outcome:?}");
    }
    assert_eq!(games.len(), 30);
}
