//! Every `console` block of the README and the docs is run. Their Rust blocks are doctests.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Outcome, shell_in};

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    ["", "docs", "docs/inside"]
        .iter()
        .flat_map(|folder| fs::read_dir(root.join(folder)).unwrap())
        .map(|entry| entry.unwrap().path())
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"))
        .collect()
}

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
    ["error: ", "no period", "No description", "fails "]
        .iter()
        .any(|start| output.starts_with(start))
}

/// The cost of an offer depends on the machine, as in `  heap (about 92 years): past the limits`.
fn without_costs(output: &str) -> String {
    let without_cost = |line: &str| match (line.split_once(" (about "), line.rsplit_once("): ")) {
        (Some((name, _)), Some((_, fate))) if name.starts_with("  ") => format!("{name}: {fate}"),
        _ => line.to_string(),
    };
    output.split_inclusive('\n').map(without_cost).collect()
}

/// The name by which a link finds a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -".contains(*letter);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().trim().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    let mut count = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_place = || {
                let text = fs::read_to_string(&target).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == place)
            };
            assert!(target.exists() && (place.is_empty() || has_place()), "{page:?}: {link}");
            count += 1;
        }
    }
    assert!(count > 100);
}

#[test]
fn every_example_prints_what_it_shows() {
    let mut count = 0;
    let mut faults = String::new();
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        for (command, expected) in examples(&fs::read_to_string(&page).unwrap()) {
            let typed = command.replace("cargo run --release --", "grundy");
            let outcome = shell_in(folder.path(), &format!("exec 2>&1; {typed}"));
            let is_same = without_costs(&outcome.out) == without_costs(&expected);
            if !is_same || (outcome.status == Some(0)) == is_refusal(&expected) {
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
    assert_eq!(games.len(), 32);
}
