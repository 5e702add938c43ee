//! Graphs from files, as people and programs write them.

use grundy::{Axis, Error, ErrorKind, Format, Game, Heap, Position, Quantity, Solver, Target};
use itertools::Itertools;
use proptest::prelude::*;

use crate::seeded;

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Game, Error> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    format!("graph({})", folder.path().join(name).display()).parse()
}

fn written(game: &Game, axes: &[Axis], format: Format) -> String {
    let solver = Solver::new();
    let mut out = Vec::new();
    solver.write(&solver.table(game, axes, Quantity::Value).unwrap(), format, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Each vertex with its successors, in the order of the file.
fn edges(game: &Game) -> String {
    let table: serde_json::Value =
        serde_json::from_str(&written(game, &[Axis::vertices()], Format::Json)).unwrap();
    let vertices = table["axes"][0]["vertices"].as_array().unwrap().iter().map(|name| {
        let from = Position::from_iter([Heap::Vertex(name.as_str().unwrap().into())]);
        let to = Solver::new()
            .moves(game, &from, Target::Any)
            .unwrap()
            .map(|to| format!(">{}", to.unwrap()));
        assert_eq!(game.position(&from.to_string()).unwrap(), from);
        format!("{from}{}", to.collect::<String>())
    });
    vertices.collect::<Vec<_>>().join(" ")
}

#[test]
fn one_graph_in_many_spellings() {
    let files = [
        "a b\na c\nb c\n",
        "\u{feff}from,to\r\na,b\r\n\r\na, c\r\n# note\r\n\"b\" , 'c'  # last\r\n,\r\n",
        "  a \t b\n% note\na\tc\nb   c {'weight': 2}",
        "Source;Target;Weight\ra;b;0,5\ra;c;1\rb;c;\r",
        "sep=;\na;b;\na;c;\nb;c;\n",
        ",target,source\n0,b,a\n1,c,a\n2,c,b\n",
        "FromNodeId\tToNodeId\na\tb\na\tc\nb\tc\na\tb\n",
        "a -> b\na->c\nb -> c\n",
        "#from,to\n# a,b\na,b\na,c\nb,c\n",
        "a\nb\nc\na b\na c\nb c\n",
        "a\nb\nc\n#\na b\na c\nb c\n",
        "digraph { a -> b -> c; a -> c };",
        "digraph { graph [style=invis]; a -> b -> c [dir=forward]; a -> c [style=bold] }",
        "/* x */ STRICT DiGraph \"g\" {\n# 1\nrankdir = LR; node [shape=box, label=\"}\"][x=<<b>y</b>>]\na:p:n -> { b c } // z\n\"b\" -> \"\" + \"c\" [w=-.5];}\n",
        "digraph { a, b -> c; subgraph s { b } a -> subgraph s {} }",
    ];
    let utf16 = |text: &str| {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    for text in files {
        for bytes in [text.into(), utf16(text)] {
            let game =
                read("moves (1).txt", bytes).unwrap_or_else(|error| panic!("{text}: {error}"));
            assert_eq!(edges(&game), "a>b>c b>c c", "{text}");
        }
    }
}

#[test]
fn names_are_text() {
    let cases = [
        ("x-- -> -x-\n-x- -> --x\n", "x-->-x- -x->--x --x"),
        ("'tis,b\nb,12:30\n", r#""'tis">b b>12:30 12:30"#),
        ("1,2 -> 0,2\n0,2 -> 0,0\n", r#""1,2">"0,2" "0,2">"0,0" "0,0""#),
        ("x y\n1 2\n", "1>2 2"),
        ("v,u\n2,1\n", "1>2 2"),
        ("007 8\n8 1e3\n1,000 x#y\nlone", "007>8 8>1e3 1e3 \"1,000\">\"x#y\" \"x#y\" lone"),
        (
            "from,to\nNew York,\"a \"\"b\"\", c\"\nLone Star,\n",
            r#""New York">"a \"b\", c" "a \"b\", c" "Lone Star""#,
        ),
        ("(1,1)\t(0,1)\n(0,1)\t(0,0)\n", r#""(1,1)">"(0,1)" "(0,1)">"(0,0)" "(0,0)""#),
        (
            "digraph { é -> -1.5 -> \"no\\\nde\" -> <<i>x</i>> -> \"q\\\"\" }",
            r#"é>-1.5 -1.5>node node><i>x</i> <i>x</i>>"q\"" "q\"""#,
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(edges(&read("g", text).unwrap()), expected);
    }
}

#[test]
fn names_that_differ_only_at_the_end_are_told_apart() {
    let names = (0..30).flat_map(|length| ["a", "b"].map(|last| "v".repeat(length) + last));
    let names: Vec<_> = names.collect();
    let lines = names.windows(2).map(|pair| format!("{} {}\n", pair[0], pair[1]));
    let listed = names.windows(2).map(|pair| format!("{}>{} ", pair[0], pair[1]));
    let game = read("g", lines.collect::<String>()).unwrap();
    assert_eq!(edges(&game), listed.collect::<String>() + names.last().unwrap());
}

/// A random graph as its edges, with each vertex in one at least. The names are numbers or words.
fn named_edges() -> impl Strategy<Value = Vec<[String; 2]>> {
    let pairs = prop::collection::btree_set((1..9u8, 0..8u8), 2..12);
    (pairs, prop::sample::select(vec!["", "v", "é_"])).prop_map(|(pairs, prefix)| {
        let falling = pairs.into_iter().rev().map(|(from, to)| [from, to % from]);
        falling.unique().map(|ends| ends.map(|end| format!("{prefix}{end}"))).collect()
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    /// However the edges are written and whatever stands around them, the file gives their graph or is refused.
    #[test]
    fn a_file_is_read_rightly_or_refused(
        pairs in named_edges(),
        clean in prop::sample::select(vec!["A B", "A,B", "A;B", "A\tB", "A -> B", "A|B", "\"A\", 'B' # note"]),
        odd in prop::sample::select(vec![
            "A-->B", "A --> B", "A->>B", "A<->B", "A=>B", "A-B", "A - B", "A -- B", "(A,B)", "(A, B),", "{A,B}", "[A B]",
            "<A,B>", "edge(A,B).", "A: B", "A -> B;", "A B;", "A,B,1", "A B 0.5", "e A B",
        ]),
        above in prop::sample::select(vec!["Moves", "My graph", "Graph 1", "N", "N M", "N\nM", "1\nN M", "-----", "=== ==="]),
    ) {
        let lines = |form: &str| pairs.iter().map(|[from, to]| form.replace('A', from).replace('B', to) + "\n").join("");
        let header = clean.replace('A', "from").replace('B', "to");
        let expected = edges(&read("g", format!("{header}\n{}", lines(clean))).unwrap());
        let in_order: Vec<_> = pairs.iter().flatten().unique().collect();
        prop_assert_eq!(expected.matches('>').count(), pairs.len());
        prop_assert_eq!(expected.split(' ').count(), in_order.len());

        // Only numbers can be counted.
        let greatest = pairs[0][0].parse::<u8>();
        let counts = |count: u8| above.replace('N', &count.to_string()).replace(" M", &format!(" {}", pairs.len()));
        let above = if above.contains('N') { greatest.ok().map(|last| counts(last + 1).replace("\nM", &format!("\n{}", pairs.len()))) } else { Some(above.into()) };
        let files = [Some(lines(clean)), Some(lines(odd)), above.map(|above| format!("{above}\n{}", lines("A B")))];
        for text in files.into_iter().flatten() {
            match read("g", &text) {
                Ok(game) => prop_assert_eq!(&edges(&game), &expected, "{}", text),
                Err(error) => prop_assert!(error.to_string().contains("line "), "{}", error),
            }
        }
    }
}

#[test]
fn a_cycle_is_named_at_the_first_question() {
    for (text, cause) in [("a b\nb c\nc d\nd b\n", "cycle: b → c → d → b"), ("a a", "cycle: a → a")]
    {
        let game = read("g", text).unwrap();
        let error = Solver::new().value(&game, &game.position("a").unwrap()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn faults_are_named() {
    let cases: [(&str, &[u8], &str); 12] = [
        ("g", b"a b 3\n", "line 1: an edge has two names"),
        ("g", b"a,b\nb,c\nc d\n", "line 3: this could be one vertex or an edge"),
        ("g", b"a,b\n,c\n", "line 2: this edge has no start"),
        ("g", b"a,\"b\n", "quote is not closed"),
        ("g", b"# nothing\n", "no vertices"),
        ("g", b"a b\n\xe9 b\n", "not UTF-8 in line 2"),
        ("g", b"PK\x03\x04\0\0", "is not text"),
        ("g", b"graph { a -- b }", "undirected"),
        ("g", b"digraph {\n a -> b\n b -> }", "line 3: expected a name"),
        ("g", b"digraph { 1a -> b }", "one name or two"),
        ("g", b"digraph { a } digraph { b }", "only one graph"),
        ("g.dot", b"a -> b", "expected `digraph`"),
    ];
    for (name, bytes, cause) in cases {
        let error = read(name, bytes).unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadInput && error.to_string().contains(cause),
            "{cause}: {error}"
        );
    }
    assert_eq!(
        read("g", format!("digraph {}", "{".repeat(9999))).unwrap_err().kind(),
        ErrorKind::TooLarge
    );
    assert_eq!("graph(/no/such/file)".parse::<Game>().unwrap_err().kind(), ErrorKind::Io);
    let error =
        Solver::new().value(&read("g", "start end\nend x").unwrap(), &"'strat'".parse().unwrap());
    assert!(error.unwrap_err().to_string().contains("no vertex `strat`; did you mean `start`?"));
}

#[test]
fn a_graph_plays_as_the_game_that_it_draws() {
    let lines = (0..40u64).flat_map(|n| {
        [1, 3, 4].into_iter().filter(move |k| *k <= n).map(move |k| format!("{n} {}\n", n - k))
    });
    let graph = read("g", format!("0\n{}", lines.collect::<String>())).unwrap();
    let compound = |part: Game| (Game::nim() | part.clone()) & part;
    for quantity in [Quantity::Value, Quantity::Remoteness, Quantity::Threshold] {
        let table = |game: Game, all: Axis| {
            crate::cells(
                &Solver::new()
                    .table(&compound(game), &[(0..3).into(), all, 9.into()], quantity.clone())
                    .unwrap(),
            )
        };
        assert_eq!(
            table(graph.clone(), Axis::vertices()),
            table(crate::game("sub(1,3,4)"), (0..40).into())
        );
    }
    let path: String = (0..300_001).map(|n| format!("v{} v{n}\n", n + 1)).collect();
    let long = read("g", path).unwrap();
    assert_eq!(Solver::new().value(&long, &long.position("v300001").unwrap()).unwrap(), 1u8.into());
}

#[test]
fn names_stay_whole_in_tables() {
    let game = read("g", "from\tto\né, \"x\"\tb\n").unwrap();
    let axes = game.axes(&["é, \"x\"", ".."]).unwrap();
    assert_eq!(
        written(&game, &axes, Format::Csv),
        "a,b,value\n\"é, \"\"x\"\"\",\"é, \"\"x\"\"\",0\n\"é, \"\"x\"\"\",b,1\n"
    );
    assert_eq!(
        written(&game, &axes, Format::Text),
        "         b  value\n\"é, \\\"x\\\"\"      0\n         b      1\n"
    );
}
