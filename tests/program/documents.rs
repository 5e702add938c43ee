//! Every `console` block of the README and the docs is run. Their Rust blocks are doctests.

use std::fs;
use std::path::Path;

use crate::shell_in;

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

#[test]
fn every_example_prints_what_it_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let mut count = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        let folder = tempfile::tempdir().unwrap();
        for (command, expected) in examples(&fs::read_to_string(&page).unwrap()) {
            let typed = command.replace("cargo run -q --release --", "grundy");
            let outcome = shell_in(folder.path(), &format!("exec 2>&1; {typed}"));
            assert_eq!(outcome.out, expected, "`{command}` in {}", page.display());
            assert_eq!(
                outcome.status == Some(0),
                !expected.starts_with("error: "),
                "the status of `{command}`"
            );
            count += 1;
        }
    }
    assert!(count > 20);
}
