//! `--for` on each command, and periods as files.

use serde_json::{Value, json};

use crate::{shell, shell_in};

#[test]
fn each_format_labels_the_members() {
    for (command, expected) in [
        ("value 'octal(.{k}7)' 11 --for k=6..7", "octal(.67): 5\noctal(.77): 6\n"),
        ("moves nim k 2*k 5 --for k=1..2", "k = 1: 1 2 3\nk = 2: 1 4 5\n"),
        ("gaps 'sub(k)' 2 --first 1 --for 'k={3,2}'", "sub(3): 0\nsub(2): 1\n"),
        (
            "list 'sub(j,k)' 0..100 --count --for j=1..3 --for k=j+1..3 --format csv",
            "j,k,count\n1,2,34\n1,3,51\n2,3,41\n",
        ),
        ("list wythoff 0..n 0..n/2 --count --for n=3..5 --format bfile", "3 2\n4 3\n5 3\n"),
        ("list wythoff 0..n 0..n --count --for n=3..5 --format terms", "3, 3, 5\n"),
        (
            "table nim 1..2 --of 'a, k*a' --for k=2..3 --format csv",
            "k,a,a,k*a\n2,1,1,2\n2,2,2,4\n3,1,1,3\n3,2,2,6\n",
        ),
        ("period 'sub(2,k)' 0.. --for k=3..5 --format bfile", "3 5\n4 6\n5 7\n"),
        // In an axis and in a formula, a heap comes before a name of the family.
        (
            "table 'sub(a) + nim' 1..2 a --of 'a + b' --for a=5..5 --format terms",
            "sub(5) + nim: 2, 4\n",
        ),
    ] {
        let outcome = shell(&format!("grundy {command}"));
        assert_eq!(
            (outcome.status, outcome.out.as_str()),
            (Some(0), expected),
            "{command}: {}",
            outcome.err
        );
    }
}

#[test]
fn json_is_one_object_of_rows() {
    for (command, key, expected) in [
        ("value 'sub(k)' 4", "value", json!([0, 1])),
        ("table 'sub(k)' 0..1 3..4", "values", json!([[[1, 0], [1, 0]], [[1, 1], [1, 1]]])),
        ("table 'sub(k)' 0..4 --summary", "sum", json!([2, 2])),
        ("check 'sub(k)' 0..9 --claim 'value == a / k % 2'", "holds", json!([true, true])),
    ] {
        let whole: Value =
            serde_json::from_str(&shell(&format!("grundy {command} --for k=2..3 --json")).out)
                .unwrap();
        let column = |key| {
            Value::from_iter(whole["rows"].as_array().unwrap().iter().map(|row| row[key].clone()))
        };
        assert_eq!(column("for"), json!([{"k": 2}, {"k": 3}]));
        assert_eq!((column("game"), column(key)), (json!(["sub(2)", "sub(3)"]), expected));
    }
}

#[test]
fn one_member_that_fails_a_claim_fails_the_command() {
    let outcome = shell(
        "grundy check 'sub(1..k)' 0..9 --claim 'value < 3' --for k=2..4:2 --for j=0..0 --where 'a >= j'",
    );
    assert_eq!(outcome.status, Some(1));
    assert!(
        outcome.out.starts_with("sub(1..2): holds on 10 positions\nsub(1..4): fails on 4"),
        "{outcome:?}"
    );
}

#[test]
fn files_are_shared_or_one_for_each_member() {
    let folder = tempfile::tempdir().unwrap();
    let run = |command: &str| shell_in(folder.path(), command);
    assert_eq!(
        run("grundy table 'sub(k)' 1 --for k=1..2 -o all.csv; cat all.csv").out,
        "k,a,value\n1,1,1\n2,1,0\n"
    );
    assert_eq!(
        run("grundy table 'sub(k)' 1 --for k=1..2 -o 'k{k}.csv'; cat k2.csv").out,
        "a,value\n1,0\n"
    );
    assert!(
        run("grundy plot 'sub(k)' 0..9 --for k=1..2 -o all.png").err.contains("a file of its own")
    );
    // The second member fails, and the old file stays.
    assert_eq!(run("grundy table nim 1 --of '1/(2-k)' --for k=1..2 -o all.csv").status, Some(2));
    assert_eq!(run("ls -A; wc -l < all.csv").out, "all.csv\nk1.csv\nk2.csv\n3\n");
}

#[test]
fn a_sequence_of_periods_says_what_it_lacks() {
    let ended = shell("grundy period 'octal(.{k})' 0.. --for k=4..7 --limit 1000 --format terms");
    assert_eq!((ended.status, ended.out.as_str()), (Some(1), "34, 2\n"));
    assert!(ended.err.contains("ends after 2 terms"), "{ended:?}");
    let observed = shell("grundy period aux 1 3..4 0.. --of deficit --limit 100 --format bfile");
    assert_eq!((observed.status, observed.out.as_str()), (Some(1), ""));
    assert!(observed.err.contains("whose period is not proved; csv has it"), "{observed:?}");
}

#[test]
fn a_b_file_has_one_run_of_indices() {
    let table = "grundy table nim 0..1 --for k=1..2 --of value+k";
    let shared = shell(&format!("{table} -o b000001.txt; echo $?; ls"));
    assert!(shared.out == "2\n" && shared.err.contains("a file of its own"), "{shared:?}");
    assert_eq!(shell(&format!("{table} --format bfile -o 'b{{k}}' && cat b2")).out, "0 2\n1 3\n");
}

#[test]
fn a_title_has_the_members_numbers() {
    let drawn = shell(
        "grundy plot 'sub(k)' 0..9 --for k=1..2 --title 'take {k}' -o '{k}.svg' && cat 2.svg",
    );
    assert!(drawn.out.contains(">take 2</text>"), "{drawn:?}");
}
