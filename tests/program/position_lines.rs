//! Positions on standard input, as people type them and as spreadsheets save them.

use crate::{Outcome, as_saved, shell, shell_with};

fn values(game: &str, lines: impl AsRef<[u8]>) -> Outcome {
    let graph = r"printf 'from,to\ntwo stones,#1\n#1,0\n' > g.csv";
    shell_with("in", lines, &format!("{graph}; grundy value '{game}' - < in"))
}

#[test]
fn one_position_in_many_spellings() {
    let lines = [
        "1 5 6",
        "1,5,6",
        "(1, 5, 6)",
        "[1, 5, 6]",
        "[1 5 6]",
        "1;5;6",
        "1\t5\t6",
        "\t1 5 6\t# a note",
        "1,5,6 # a note, 2",
        "\"1\",\"5\",\"6\"",
        "\"1\";\"5\";\"6\"",
        "\"(1, 5, 6)\"",
        "001 005 006",
    ];
    let text = format!("sep=,\na,b,c\n{}\n\n,,\n#1,5,7\n", lines.join("\n"));
    for bytes in as_saved(&text) {
        let outcome = values("aux", bytes);
        assert_eq!((outcome.out, outcome.err), ("11\n".repeat(lines.len()), String::new()));
    }
}

#[test]
fn our_own_output_reads_back() {
    assert_eq!(shell("grundy value aux '[1, 5, 6]'").out, "11\n");
    assert_eq!(shell("grundy table aux '[1,5,6]'").out, "11\n");
    assert_eq!(shell("grundy value aux '[1,5,6]' --of 'value + c'").out, "17\n");
    assert_eq!(values("kayles + nim", "[[2,4],1]\n[2,4] 1\n\"[2,4]\",1\n").out, "2\n2\n2\n");
    assert_eq!(values("kayles", "[2,4]\n[[2,4]]\n[]\n").out, "3\n3\n0\n");
    let listed = "grundy list wythoff 0..9 0..9 --format csv | grundy value wythoff -";
    assert_eq!(shell(listed).out, "0\n".repeat(7));
}

#[test]
fn a_name_is_whole_in_any_cell() {
    let lines = "#1 4\n\"#1\" 4\n[\"#1\", 4]\ntwo stones,5\ntwo stones\t5\n\"two stones\";5\n0 5 # a note\n";
    assert_eq!(values("graph(g.csv) + nim", lines).out, "5\n".repeat(7));
    assert_eq!(values("graph(g.csv)", "#1\ntwo stones\n# a note\n[0]\n").out, "1\n0\n0\n");
}

#[test]
fn a_damaged_row_is_never_answered() {
    let cases = [
        ("1,5,#N/A", "a cell is missing"),
        ("#N/A,5,6", "a cell is missing"),
        ("#NV;5;6", "a cell is missing"),
        ("1\t5\t#DIV/0!", "a cell is missing"),
        ("1,5,", "a cell is missing"),
        ("1,,6", "a cell is missing"),
        (",5,6", "a cell is missing"),
        ("1;5;", "a cell is missing"),
        ("1\t\t6", "a cell is missing"),
        ("1\t5\t", "a cell is missing"),
        ("\t5\t6", "a cell is missing"),
        ("\"1\",\"5\",\"\"", "a cell is missing"),
        ("1;5,5;6", "one whole number"),
        ("1\t5,5\t6", "one whole number"),
        ("1,\"5,000\",6", "ambiguous"),
        ("1,5\u{a0}500,6", "one heap or several"),
        ("1\t5\u{202f}500\t6", "one heap or several"),
        ("1 000 5 6", "one heap or several"),
        ("x,y,z", "expected a number"),
    ];
    for (line, cause) in cases {
        for bytes in as_saved(&format!("1 5 6\n\n{line}\n")) {
            let Outcome { status, out, err } = values("aux", bytes);
            assert_eq!((status, out.as_str()), (Some(2), "11\n"), "{line}");
            assert!(err.starts_with("error: line 3: ") && err.contains(cause), "{line}: {err}");
        }
        // Nor does it pass for a header.
        assert_eq!(values("aux", format!("{line}\n1 5 6\n")).status, Some(2), "{line}");
    }
    assert!(shell("grundy value 'sub(1,024)' 5").err.contains("write a thousand"));
}

#[test]
fn padding_is_no_missing_cell_where_the_heaps_are_counted() {
    assert_eq!(values("wythoff", "3,5,\n3\t\t5\n\t3\t5\n").out, "0\n0\n0\n");
    assert_eq!(values("wythoff", "3,5,#N/A\n").status, Some(2));
}

#[test]
fn a_line_that_could_be_a_comment_or_a_picture_is_refused() {
    let lines = "2 5 # a note\n# a comment\n#.\n####/\n2 5\n#./.. ##/##\n";
    assert_eq!(values("cram", lines).out, "1\n0\n0\n1\n1\n");
    for line in ["# 3 4", "#", "2 5 # 2 3", "####", "# ..#/..."] {
        let outcome = values("cram", format!("2 3\n{line}\n"));
        assert_eq!((outcome.status, outcome.out.as_str()), (Some(2), "1\n"), "{line}");
        assert!(
            outcome.err.contains("line 2: this could be a comment or a picture"),
            "{outcome:?}"
        );
    }
}

#[test]
fn a_count_by_value_says_that_it_is_of_the_p_positions() {
    let counts = |options| shell(&format!("grundy list wythoff 0..9 0..9 --count {options}"));
    let by_value = counts("--by value");
    assert!(by_value.out == "0 7\n" && by_value.err.contains("`--where 1`"), "{by_value:?}");
    assert_eq!(counts("--where 1").out, "100\n");
    assert_eq!(counts("--by value --where 1").err + &counts("--by a").err, "");
}
