//! `quotient` and `--of genus`.

use std::io::Write;

use serde_json::{Value, json};

use crate::shell;

fn json_of(command: &str) -> Value {
    let outcome = shell(command);
    serde_json::from_str(&outcome.out).unwrap_or_else(|_| panic!("{outcome:?}"))
}

#[test]
fn a_quotient_has_its_keys_in_json() {
    let expected = json!({
        "game": "sub(1,2)", "order": 6, "p_order": 2, "generators": ["a", "b"], "relations": ["a^2 = 1", "b^3 = b"],
        "p_portion": ["a", "b^2"], "heaps": ["1", "a", "b", "1", "a"], "searched": 4, "growth": [[1, 2, 1], [2, 6, 2]],
        "proved": true, "preperiod": 0, "period": 3,
    });
    assert_eq!(json_of("grundy quotient 'sub(1,2)' --json"), expected);
    let partial = json_of("grundy quotient kayles --limit 11 -o q.json && cat q.json");
    let fields =
        ["order", "searched", "proved", "preperiod", "period"].map(|key| partial[key].clone());
    assert_eq!(Value::from(fields), json!([18, 11, false, null, null]));
    let family = json_of("grundy quotient 'octal(.7{k})' --for k=5..7 --limit 5 --json");
    assert_eq!(family["rows"][2]["order"], 12);
}

/// A shell would have a job in the background ignore Ctrl-C, so `timeout` sends it.
#[test]
fn ctrl_c_gives_the_quotient_so_far_and_then_ends_the_program() {
    let interrupted = "timeout --preserve-status -s INT --foreground 2 grundy quotient";
    let outcome = shell(&format!(
        "{interrupted} 'octal(.0{{k}})' --for k=6..7 --json -o q.json; echo $?; cat q.json; ls -A"
    ));
    let lines: Vec<_> = outcome.out.lines().collect();
    assert_eq!((lines[0], &lines[2..], outcome.err.as_str()), ("130", &["q.json"][..], ""));
    let rows = &serde_json::from_str::<Value>(lines[1]).unwrap()["rows"];
    assert_eq!((&rows[0]["proved"], &rows[1]), (&json!(false), &Value::Null));
}

#[test]
fn a_limit_is_named_beside_the_partial_quotient() {
    let outcome = shell("grundy quotient 'octal(.07)' --memory 1MB");
    assert!(outcome.status == Some(0) && outcome.out.contains("\npartial: "), "{outcome:?}");
    assert!(outcome.err.contains("memory limit of 1.0 MB (--memory raises it)"), "{outcome:?}");

    let refused = shell("grundy value 'octal(.07)' 500 --misere --of outcome --memory 1MB");
    assert!(
        refused.status == Some(3) && refused.err.contains("quotient was found only up to heap"),
        "{refused:?}"
    );
}

#[test]
fn latex_compiles() {
    if shell("command -v pdflatex").status != Some(0) {
        // The test harness would hide `eprintln!`.
        #[allow(clippy::explicit_write)]
        writeln!(std::io::stderr(), "skipped compiling a quotient: pdflatex is absent").unwrap();
        return;
    }
    let outcome = shell(
        r"grundy quotient 'rule(n: n-1 if n % 3 > 0; n/2 if n > 0)' --limit 9 -o a.tex && grundy quotient 'octal(.0)' -o b.tex &&
          grundy quotient kayles -o c.tex && grundy table kayles 0..3 --of genus -o d.tex &&
          pdflatex -halt-on-error '\documentclass{article}\begin{document}\input{a}\input{b}\input{c}\input{d}\end{document}'",
    );
    assert!(outcome.status == Some(0) && !outcome.out.contains("Overfull"), "{outcome:?}");
}

#[test]
fn a_genus_is_written_in_each_format_that_can_hold_it() {
    for (command, expected) in [
        ("value kayles 5 --of genus --json", "{\"value\":4,\"genus\":[1,4,6]}\n"),
        ("value kayles 5 --of GENUS --misere", "4^146\n"),
        ("list nim 8..9 --where 'a > 8' --of genus --format csv", "a,genus\n9,\"9^9,11\"\n"),
        ("list kayles 2.. --first 1 --of genus --misere", "4: 1^031\n"),
    ] {
        assert_eq!(shell(&format!("grundy {command}")).out, expected);
    }
    assert_eq!(
        json_of("grundy table kayles 4..5 --of genus --json")["values"][1],
        json!({"value": 4, "genus": [1, 4, 6]})
    );
    let lines = shell(r"printf '5\n2 2\n10^30\n' | grundy value kayles - --of genus");
    assert_eq!((lines.out.as_str(), lines.status), ("4^146\n0^02\n", Some(3)));
    for command in [
        "table kayles 0..3 --of genus --summary",
        "list kayles 0..3 --of genus --format terms",
        "period kayles 0.. --of genus",
    ] {
        assert!(shell(&format!("grundy {command}")).err.contains("no number"), "{command}");
    }
}

#[test]
fn a_heap_or_a_definition_may_be_called_genus() {
    for command in [
        "value nim 7 --let 'genus = a' --of genus",
        "value 'rule(genus: genus-1)' 7 --of genus",
        "value nim 1 --for genus=7..7 --of genus | cut -d' ' -f2",
        "list nim genus=7..7 --where 1 --of genus --format terms",
    ] {
        assert_eq!(shell(&format!("grundy {command}")).out, "7\n", "{command}");
    }
}
