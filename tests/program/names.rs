//! A user's text stays text in a spreadsheet, in LaTeX and on a terminal.

use std::io::Write;

use crate::{Outcome, shell, shell_with};

/// A path through these vertices, with a command on it whose arguments start with the game.
fn on_path(names: &[&str], command: &str, arguments: &str) -> Outcome {
    let quoted = |name: &str| format!("\"{}\"", name.replace('"', "\"\""));
    let edges = names.windows(2).map(|edge| format!("{},{}\n", quoted(edge[0]), quoted(edge[1])));
    let file = format!("from,to\n{}", edges.collect::<String>());
    shell_with("g.csv", file, &format!("grundy {command} 'graph(g.csv, edges)' {arguments}"))
}

#[test]
fn a_spreadsheet_evaluates_no_name() {
    let names = ["=1+1", "@SUM(1)", "+1+2", "-1+2", " =1", "x;=1", "-7", "007", "a-b"];
    let fields = ["'=1+1", "'@SUM(1)", "'+1+2", "'-1+2", "' =1", "\"x;=1\"", "-7", "007", "a-b"];
    for (command, options) in [("table", ""), ("list", "--where 1 --of value")] {
        let outcome = on_path(&names, command, &format!(".. --format csv {options}"));
        let rows = outcome.out.lines().skip(1).map(|row| row.rsplit_once(',').unwrap().0);
        assert_eq!(rows.collect::<Vec<_>>(), fields);
        assert!(outcome.err.contains("`=1+1` has a `'`"), "{outcome:?}");
        assert!(outcome.err.contains("takes `007` for a number"), "{outcome:?}");
    }
    assert_eq!(shell("grundy table nim 2 --of=-a --format csv").out, "a,'-a\n2,-2\n");
}

#[test]
fn no_name_acts_on_a_terminal_or_floods_it() {
    let long = "y".repeat(100_000);
    let names = ["\u{1b}[2J", "\u{1b}[2j", "\u{9b}1m\u{7}", "a\u{202e}b"];
    let outcomes = [
        on_path(&names, "table", ".."),
        on_path(&names, "table", ".. --format csv"),
        on_path(&names, "table", ".. --format latex"),
        on_path(&names, "table", ".. --json"),
        on_path(&names, "list", ".. --json"),
        on_path(&names, "list", ".. --format csv"),
        on_path(&names, "moves", r#""$(printf '\033[2j')" --to any --explain"#),
        on_path(&names, "moves", r#""$(printf '\033[2j')" --to any --explain --json"#),
        on_path(&names, "check", ".. --claim 'value == 7' --json"),
        on_path(&names, "value", r#""$(printf '\033[3J')""#),
        on_path(&[&long, &long.to_uppercase(), "z"], "value", "z"),
        on_path(&[&long, "z", &long], "value", "z"),
    ];
    for Outcome { out, err, .. } in outcomes {
        let shown = out + &err;
        assert!(
            !shown.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'),
            "{shown:?}"
        );
        assert!(!shown.is_empty() && shown.len() < 1000, "{shown:?}");
    }
}

#[test]
fn a_name_does_not_break_a_picture() {
    let svg = on_path(&["a\u{1b}b", "<i>&\u{ffff}"], "plot", ".. -o g.svg && cat g.svg").out;
    assert!(svg.contains(">a b<") && svg.contains(">&lt;i&gt;&amp; <"), "{svg}");
}

#[test]
fn a_name_that_the_font_lacks_is_refused_and_never_a_box() {
    for arguments in [".. -o g.png", ".. -o g.pdf"] {
        let outcome = on_path(&["勝", "end"], "plot", arguments);
        assert!(
            outcome.status == Some(2)
                && outcome.err.contains("has `勝`, which the built-in font lacks"),
            "{outcome:?}"
        );
    }
    assert!(on_path(&["勝", "end"], "plot", ".. -o g.svg && cat g.svg").out.contains(">勝<"));
}

#[test]
fn latex_compiles_unless_a_remark_says_what_it_needs() {
    let chinese = on_path(&["α", "棋"], "table", ".. --format latex");
    assert!(chinese.out.contains(r"\texttt{\ensuremath{\alpha}}"), "{chinese:?}");
    assert!(chinese.err.contains("`棋` (U+68CB)") && chinese.err.contains("LuaLaTeX"));

    if shell("command -v pdflatex").status != Some(0) {
        // The test harness would hide `eprintln!`.
        #[allow(clippy::explicit_write)]
        writeln!(std::io::stderr(), "skipped compiling LaTeX: pdflatex is absent").unwrap();
        return;
    }
    let blocks = [' '..='\u{17f}', 'Α'..='ϵ', '\u{2070}'..='\u{22ff}', '□'..='♣', '⟨'..='⟩'];
    let is_promised = |name: &String| {
        let game = grundy::Game::graph("g", [(name, [])]).unwrap();
        let table =
            grundy::Solver::new().table(&game, &[grundy::Axis::vertices()], Default::default());
        table.unwrap().remarks(grundy::Format::Latex).is_empty()
    };
    let names = blocks.into_iter().flatten().map(|c| format!("x{c}{c}x"));
    let names: Vec<_> =
        names.chain(["e\u{301}".into(), r"\input{x}".into()]).filter(is_promised).collect();
    assert!(names.len() > 350);
    let compile = r".. --format latex -o t.tex && pdflatex -halt-on-error '\documentclass{article}\begin{document}\input{t}\end{document}'";
    let outcome = on_path(&names.iter().map(String::as_str).collect::<Vec<_>>(), "table", compile);
    assert!(outcome.status == Some(0) && !outcome.err.contains("LuaLaTeX"), "{outcome:?}");

    // In the typewriter font, the marks of these letters would come out as `}`, `_` and a visible space.
    let read_back = format!("{compile} >log && pdftotext texput.pdf -");
    let printed = on_path(&["Erdős", "Łukasz", "Żywiec"], "table", &read_back).out;
    assert!(printed.contains("Erd") && !printed.contains(['}', '_', '␣']), "{printed}");
}
