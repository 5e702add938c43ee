//! No answer passes for more than it is: an infinite value for a number, a part for the whole, or a premise for a proof.

use crate::{Outcome, shell, shell_with};

const EPSTEIN: &str = "'rule(n: n - isqrt(n)**2 if n > 0; n + isqrt(n)**2 if n > 0)'";

/// The values of this graph are `inf{}`, `inf{1}`, 1 and 0.
fn with_cycle(command: &str, arguments: &str) -> Outcome {
    shell_with(
        "g",
        "a b\nb a\nb c\nc d\n",
        &format!("grundy {command} 'graph(g)' {arguments} --draws"),
    )
}

#[test]
fn an_infinite_value_is_itself_in_every_spelling_and_format() {
    for of in ["value", "'(value)'", "+value", "v --let 'v = value'"] {
        for (format, expected) in [
            ("text", "inf{1}"),
            ("csv", "b,inf{1}\n"),
            ("json", r#"{"value":null,"infinite":[1]}"#),
            ("latex", r"$\infty\{1\}$"),
        ] {
            for (command, axes) in [("table", ".."), ("list", ".. --where 1")] {
                let outcome = with_cycle(command, &format!("{axes} --of {of} --format {format}"));
                assert!(
                    outcome.out.contains(expected) && !outcome.out.contains('-'),
                    "{outcome:?}"
                );
            }
        }
        for arguments in [".. --format terms", ".. --format bfile", ".. -o t.npy"] {
            let outcome = with_cycle("table", &format!("{arguments} --of {of}"));
            assert!(
                outcome.status == Some(2) && outcome.err.contains("is infinite"),
                "{outcome:?}"
            );
        }
        assert_eq!(
            with_cycle("list", &format!(".. --where 1 --of {of} --format terms")).status,
            Some(2)
        );
        assert_eq!(with_cycle("value", &format!("b --of {of}")).out, "inf{1}\n");
        assert_eq!(
            with_cycle("table", &format!(".. --of {of} --summary --json")).out,
            "{\"cells\":2,\"sum\":1,\"min\":0,\"max\":1,\"zeros\":1,\"infinite\":2}\n"
        );
    }
    let computed = with_cycle("table", ".. --of 'value + 0' --format csv");
    assert_eq!(computed.out, "a,value + 0\na,\nb,\nc,1\nd,0\n");
}

#[test]
fn a_table_without_a_number_names_the_infinite_values() {
    for (arguments, cause) in [
        ("--summary", "every value is infinite (2 positions)"),
        ("--summary --of value+1", "meets an infinite value"),
    ] {
        let outcome =
            shell(&format!("grundy table 'rule(n: 1-n if n < 2)' 0..1 --draws {arguments}"));
        assert!(outcome.status == Some(2) && outcome.err.contains(cause), "{outcome:?}");
    }
}

/// Up to 20, the horizon shows 0, 5 and 20 to be P. The first position that it leaves open is 17.
#[test]
fn an_answer_that_leaves_out_undecided_positions_is_status_3() {
    let ask = |command: &str, options: &str| {
        shell(&format!("grundy {command} {EPSTEIN} 0..20 --draws --horizon 100 {options}"))
    };
    let undecided = ask("table", "--of outcome").out.matches('?').count();
    let bounds = format!("at least 3 and at most {}", 3 + undecided);
    assert!(undecided > 0);
    for (command, options, start, cause) in [
        ("list", "--count", "", bounds.as_str()),
        ("list", "--count --json", "", &bounds),
        ("list", "", "0\n5\n", &bounds),
        ("list", "--first 3", "0\n5\n", "only the first 2 are sure"),
        ("list", "--format bfile", "1 0\n2 5\n", &bounds),
        ("table", "--of outcome --summary", "", "a summary would speak only of"),
        ("check", "--claim 'outcome != 7'", "", "known to hold only on"),
        ("plot", "--where 'outcome == P' --x n --y n -o p.svg", "", &bounds),
    ] {
        let outcome = ask(command, options);
        assert_eq!((outcome.status, outcome.out.as_str()), (Some(3), start), "{outcome:?}");
        assert!(
            outcome.err.contains(cause) && outcome.err.contains("--decided-only"),
            "{outcome:?}"
        );
        assert_eq!(ask(command, &format!("{options} --decided-only")).status, Some(0), "{options}");
    }
    assert_eq!(ask("table", "--of outcome --format terms").status, Some(3));
    assert_eq!(ask("list", "--first 2").status, Some(0));
    assert_eq!(ask("check", "--claim 'outcome == P'").status, Some(1));
    let counted = ask("list", "--count --json --decided-only").out;
    assert_eq!(counted, format!("{{\"count\":3,\"skipped\":0,\"undecided\":{undecided}}}\n"));
}

#[test]
fn a_pipe_gets_every_move_or_a_refusal() {
    assert_eq!(shell("grundy moves nim 5000 --to any").out.lines().count(), 5000);
    assert!(
        shell("grundy moves nim 5000 --to any --json")
            .out
            .ends_with("[4999]],\"complete\":true}\n")
    );
    // The moves of the second are counted only as they are listed.
    for position in ["nim 10^18 --to any", "'nim | nim' 10^18 10^18 --to 10^18 --memory 50MB"] {
        let outcome = shell(&format!("grundy moves {position}"));
        assert!(
            outcome.status == Some(3) && outcome.out.is_empty() && outcome.err.contains("--first"),
            "{outcome:?}"
        );
    }
    assert_eq!(shell("grundy moves nim 10^18 --to any --first all | head -2").out, "0\n1\n");
}

#[test]
fn an_answer_that_rests_on_an_unproved_statement_says_so() {
    let heaps = "2^40+2^20+1 2^90+2^40+1";
    let period = shell(&format!("grundy period aux 0.. {heaps}"));
    assert_eq!(period.out, "period 1, saltus 1, from 1 on (if odd-heap holds)\n");
    assert!(
        shell(&format!("grundy period aux 0.. {heaps} --json")).out.contains(r#""proved":false"#)
    );
    assert!(shell(&format!("grundy period aux 0.. {heaps} --format csv")).out.contains(",false,"));
    for (command, auxiliary) in [
        ("period", "0.. HEAPS"),
        ("value", "1 HEAPS"),
        ("value", "1 HEAPS --of 'value - 1, depth'"),
        ("moves", "1 HEAPS"),
        ("table", "1..2 HEAPS"),
        ("table", "1..2 HEAPS --summary"),
        ("list", "1..2 HEAPS --where 'deficit == 0'"),
        ("list", "1..2 HEAPS --where 'deficit == 0' --count"),
        ("check", "1..2 HEAPS --claim 'deficit == 0'"),
    ] {
        let ask = |heaps| {
            shell(&format!("grundy {command} aux {} --json", auxiliary.replace("HEAPS", heaps)))
        };
        let far = ask(heaps);
        let answer: serde_json::Value = serde_json::from_str(&far.out).unwrap();
        assert_eq!(answer["rests_on"], serde_json::json!(["odd-heap"]), "{far:?}");
        assert!(far.err.contains("rests on odd-heap"), "{far:?}");
        // The period of this row has been proved.
        let near = ask("257 2^90+257");
        assert!(
            near.status == Some(0) && near.err.is_empty() && !near.out.contains("rests_on"),
            "{near:?}"
        );
    }
    let lines = shell(&format!("printf '1 {heaps}\\n1 5 6\\n' | grundy value aux - --json")).out;
    assert_eq!(
        lines.lines().map(|line| line.contains("rests_on")).collect::<Vec<_>>(),
        [true, false]
    );
}

#[test]
fn treblecross_says_what_its_number_is() {
    for command in [
        "value treblecross 6",
        "table treblecross 0..9",
        "period treblecross 0..",
        "quotient treblecross",
        "moves 'nim + treblecross' 1 6",
    ] {
        let Outcome { status, err, .. } = shell(&format!("grundy {command}"));
        assert!(
            status == Some(2)
                && err.contains("`treblecross(row)`")
                && err.contains("`octal(.007)`"),
            "{err}"
        );
    }
    for position in ["'treblecross(row)' 6", "treblecross ......", "'octal(.007)' 8"] {
        assert_eq!(shell(&format!("grundy value {position} --of outcome")).out, "P\n");
    }
}
