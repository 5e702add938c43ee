//! `solve`, `verify`, and `check` on open axes.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::{as_saved, shell, shell_in, shell_with};

const MARK: &str = "'rule(n: n-1; n/2 if n > 0)'";

fn json_of(command: &str, status: i32) -> Value {
    let outcome = shell(command);
    assert_eq!(outcome.status, Some(status), "{command}: {outcome:?}");
    serde_json::from_str(&outcome.out).unwrap()
}

#[test]
fn the_json_has_the_keys_of_each_kind() {
    let keys = |found: Value| {
        json!(["proved", "kind", "formula", "numeration", "states"].map(|key| &found[key]))
    };
    let solved = |arguments: &str, status| {
        keys(json_of(&format!("grundy solve {arguments} --json"), status))
    };
    assert_eq!(solved("'block(wythoff, 3)'", 0), json!([true, "automaton", null, "Pell", 40]));
    assert_eq!(solved("nim+nim", 0), json!([true, "formula", "a == b", "base 2", 1]));
    assert_eq!(
        solved("'rule(n: n-k for k in 1..n/3)'", 0),
        json!([true, "recurrence", null, null, null])
    );
    assert_eq!(solved("'sub(1,3,4)'", 0), json!([true, "period", "a % 7 in {0, 2}", null, null]));
    assert_eq!(solved("'sub(fibonacci)' --limit 1000", 1), json!([false, null, null, null, null]));
    assert_eq!(json_of("grundy solve 'sub(fibonacci)' --limit 1000 --json", 1)["searched"], 1000);
    let family = json_of("grundy solve 'block(wythoff, k)' --for k=1..2 --json", 0);
    assert_eq!(
        (&family["rows"][1]["for"]["k"], &family["rows"][1]["states"]),
        (&json!(2), &json!(7))
    );

    let proof = json_of("grundy check nim 0.. 0.. --claim 'outcome == P <=> a == b' --json", 0);
    assert_eq!(
        [&proof["holds"], &proof["proved"], &proof["checked"]],
        [&json!(true), &json!(true), &json!(null)]
    );
    let refutation = json_of("grundy check nim 0.. 0.. --claim 'value < 2^40' --json", 1);
    assert_eq!(
        [&refutation["proved"], &refutation["counterexample"]],
        [&json!(false), &json!([0, 1u64 << 40])]
    );
}

#[test]
fn each_command_writes_a_certificate_that_stands() {
    let commands = [
        "solve wythoff --misere",
        "solve kayles --of value",
        "solve 'slow(3,2)' 1.. a.. 2*b",
        "solve euclid",
        "solve 'rule(n: n-k for k in 1..n/3)'",
        "check nim 0..9 0..9 --let 'd = a - b' --where 'a > 1' --claim 'outcome == P <=> d == 0'",
        "period dawson 0..",
        "period aux 1 0..30 0.. --format csv",
        "period 'allbut(2,3)' 0.. --misere",
        "period 'sub(1,2) | sub(1,3,4)' 0.. 0..",
        "period 'rule(j,l: (r,l) for r in 0..j-1; [(j,i),(0,l-1-i)] for i in 0..l-1)' 2 0..",
        "period 'octal(.16)' 0..",
        "quotient kayles",
        "quotient 'octal(.07)' --limit 15",
    ];
    for command in commands {
        let outcome = shell(&format!(
            "grundy {command} --certificate c.json > /dev/null && grundy verify c.json"
        ));
        assert!(
            outcome.status == Some(0) && outcome.out.starts_with("proved: "),
            "{command}: {outcome:?}"
        );
    }
    let family = shell(
        "grundy period 'sub(1,k)' 0.. --for k=2..3 --certificate 'c{k}.json' > /dev/null; grundy verify c3.json",
    );
    assert!(family.out.contains("sub(1,3)"), "{family:?}");
    assert_eq!(shell("grundy solve 'sub(1,k)' --for k=2..3 --certificate c.json").status, Some(2));
}

#[test]
fn nothing_unproved_gets_a_certificate_or_replaces_a_file() {
    let commands = [
        "solve 'sub(squares)' --limit 99",
        "solve 'sub(squares)' --limit 99 --format walnut -o c.json",
        "check nim 0.. --claim 'value < 9'",
        "period grundy 0.. --limit 999",
    ];
    for command in commands {
        let outcome = shell_with(
            "c.json",
            "old",
            &format!(
                "grundy {command} --certificate c.json > /dev/null; echo $?; cat c.json; ls -A"
            ),
        );
        assert_eq!(outcome.out, "1\noldc.json\n", "{command}: {outcome:?}");
    }
}

#[test]
fn a_certificate_is_read_as_people_save_it_and_refused_when_it_is_none() {
    let text = shell("grundy solve wythoff -o /dev/null --certificate -").out;
    let certificate: Value = serde_json::from_str(&text).unwrap();
    for bytes in as_saved(&serde_json::to_string_pretty(&certificate).unwrap()) {
        assert_eq!(shell_with("c.json", bytes, "grundy verify c.json").status, Some(0));
    }
    let false_one =
        shell_with("c.json", text.replace("wythoff", "nim + nim"), "grundy verify c.json --json");
    assert!(
        false_one.status == Some(1) && false_one.out.starts_with(r#"{"stands":false"#),
        "{false_one:?}"
    );
    let huge =
        text.replace(r#""edges":["#, &format!(r#""edges":[{}"#, "[0,[0,0],0],".repeat(1_000_000)));
    let cases = [
        (String::new(), "no certificate"),
        (text[..text.len() / 2].to_string(), "no certificate"),
        ("[".repeat(100_000), "no certificate"),
        (text.replace(r#""version":1"#, r#""version":2"#), "version 2"),
        (text.replace("wythoff", "graph(c.json)"), "names a file"),
        (text.replace("wythoff", "@c.json"), "expected a game"),
        (huge, "memory limit"),
    ];
    for (contents, cause) in cases {
        let outcome = shell_with("c.json", contents, "grundy verify c.json --memory 30MB");
        assert!(
            outcome.status == Some(2) && outcome.out.is_empty() && outcome.err.contains(cause),
            "{cause}: {outcome:?}"
        );
    }
}

#[test]
fn the_certificates_of_the_examples_stand() {
    for forbidden in [3, 7, 13] {
        let path = format!(
            "{}/examples/certificates/blocking-wythoff-{forbidden}.json",
            env!("CARGO_MANIFEST_DIR")
        );
        let outcome = shell(&format!("grundy verify '{path}'"));
        assert!(
            outcome.status == Some(0)
                && outcome.out.contains(&format!("block(wythoff, {forbidden})")),
            "{outcome:?}"
        );
    }
}

/// What a file in Walnut's format gives for some numbers, which are spelt greedily in these places.
fn run_as_walnut(file: &str, places: &[u64]) -> impl Fn(&[u64]) -> Option<i64> {
    let (mut outputs, mut edges) = (Vec::new(), HashMap::new());
    for (state, block) in file.split("\n\n").skip(1).enumerate() {
        let mut lines = block.lines();
        let (number, output) = lines.next().unwrap().split_once(' ').unwrap();
        assert_eq!(number, state.to_string());
        outputs.push(output.parse().unwrap());
        for (letter, target) in lines.map(|line| line.split_once(" -> ").unwrap()) {
            edges.insert((state, letter.to_string()), target.parse::<usize>().unwrap());
        }
    }
    move |numbers| {
        let (mut rest, mut state) = (numbers.to_vec(), 0);
        for place in places.iter().rev() {
            let digits: Vec<_> = rest.iter().map(|number| (number / place).to_string()).collect();
            rest.iter_mut().for_each(|number| *number %= place);
            state = *edges.get(&(state, digits.join(" ")))?;
        }
        Some(outputs[state])
    }
}

#[test]
fn the_file_for_walnut_reads_numbers_as_walnut_spells_them() {
    let binary = [1, 2, 4, 8, 16, 32, 64, 128];
    let cases: [(&str, &str, &[u64], usize); 3] = [
        ("wythoff", "msd_fib msd_fib", &[1, 2, 3, 5, 8, 13, 21, 34, 55, 89], 7),
        ("'block(wythoff, 3)'", "msd_pell msd_pell", &[1, 2, 5, 12, 29, 70, 169], 26),
        ("'block(wythoff, 2)'", "msd_2 msd_2", &binary, 7),
    ];
    for (game, first_line, places, states) in cases {
        let file = shell(&format!("grundy solve {game} --format walnut")).out;
        assert_eq!((file.lines().next(), file.matches("\n\n").count()), (Some(first_line), states));
        let run = run_as_walnut(&file, places);
        let pairs = (0..100).flat_map(|a| (0..100).map(move |b| [a, b]));
        let accepted: String =
            pairs.filter(|pair| run(pair) == Some(1)).map(|[a, b]| format!("{a} {b}\n")).collect();
        assert_eq!(accepted, shell(&format!("grundy list {game} 0..99 0..99")).out);
    }
    for game in [MARK, "'sub(1,3,4)'"] {
        let file = shell(&format!("grundy solve {game} --of value --format walnut")).out;
        let run = run_as_walnut(&file, &binary);
        let values: Vec<_> = (0..200).map(|size| run(&[size]).unwrap().to_string()).collect();
        assert_eq!(
            values.join(", ") + "\n",
            shell(&format!("grundy table {game} 0..199 --format terms")).out
        );
    }
    let wide = "rule(x, y: (k, y) for k in 0..x-1; (x, k) for k in 0..y-1; (x-k, y-k-d) for d in -2..2 for k in 1..x if k+d > 0)";
    let refusal = shell(&format!("grundy solve '{wide}' --format walnut"));
    assert!(refusal.status == Some(2) && refusal.err.contains("recurrence (3,1)"), "{refusal:?}");
}

#[test]
fn the_picture_has_every_edge_and_the_latex_compiles() {
    let dot = shell("grundy solve 'nim + nim' -o nim.dot && tail -n +3 nim.dot").out;
    assert!(
        dot.contains("0 [shape = doublecircle]") && dot.contains(r#"0 -> 0 [label = "00, 11"]"#),
        "{dot}"
    );
    if shell("command -v pdflatex").status != Some(0) {
        return eprintln!("skipped: pdflatex is absent");
    }
    let folder = tempfile::tempdir().unwrap();
    let games = [
        "wythoff --misere",
        "'sub(1,3,4)' --of value",
        "'rule(a_1: a_1 & (a_1-1) if a_1 % 2^3 > 0)' 2..",
        "'circular(5,2)'",
        "'pass(nim + nim) | nim'",
        "'block(wythoff, 1)'",
        "'vectors((1,3),(4,1))'",
        "wythoff",
        "euclid --of value",
        "'rule(f: f-k for k in 1..2*isqrt(f) if k*k < f)' --of value",
        "'rule(N: N-k for k in {1, 2}; N-k for k in 4..N:3 if k in powers(2) or ~k > 0)' --of value",
        "'sub(squares)' --limit 99",
    ];
    let parts: Vec<_> = games
        .iter()
        .map(|game| shell(&format!("grundy solve {game} --format latex")).out)
        .collect();
    let document = format!(
        "\\documentclass{{article}}\\begin{{document}}\n{}\\end{{document}}",
        parts.join("\n")
    );
    std::fs::write(folder.path().join("paper.tex"), document).unwrap();
    let outcome = shell_in(folder.path(), "pdflatex -halt-on-error paper.tex");
    assert!(
        outcome.status == Some(0) && parts.iter().all(|part| part.contains("\\noindent")),
        "{outcome:?}"
    );
    let theorems =
        parts.iter().filter(|part| part.contains("\\begin{theorem}") && part.contains("Proof."));
    assert_eq!(theorems.count(), games.len() - 1);
    assert!(
        parts[3].contains("neighbouring heaps on a circle")
            && parts[3].contains("\\max(a, b, c, d, e)")
    );
}
