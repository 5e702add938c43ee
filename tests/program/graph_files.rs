//! Files of graphs that are easy to misread: each gives its values, or a message that names the cause.

use crate::{Outcome, as_saved, shell_with};

fn table(contents: impl AsRef<[u8]>, layout: &str) -> Outcome {
    shell_with("g.txt", contents, &format!("grundy table 'graph(g.txt{layout})' .. --json"))
}

/// As in `a=1 b=0`.
fn values(outcome: &Outcome) -> String {
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    let table: serde_json::Value = serde_json::from_str(&outcome.out).unwrap();
    let names = table["axes"][0]["vertices"].as_array().unwrap();
    let pairs = names.iter().zip(table["values"].as_array().unwrap());
    let pairs = pairs.map(|(name, value)| format!("{}={value}", name.as_str().unwrap()));
    pairs.collect::<Vec<_>>().join(" ")
}

#[test]
fn every_edge_is_read_however_the_file_was_saved() {
    let cases = [
        ("from,label,to\na,try #1,b\nb,50% #2,c\n", "", "a=0 b=1 c=0"),
        ("from,to\nGate #7,Gate #3\nGate #3,out\n", "", "Gate #7=0 Gate #3=1 out=0"),
        ("from,to\n#2,#1\n#1,%0\n", "", "#2=0 #1=1 %0=0"),
        ("from,to,note\na,b,\"one\n# two\n\nthree\"\nb,c,x\n", "", "a=0 b=1 c=0"),
        ("2,1,{}\n2,0,{'weight': 1, 'colour': 2}\n1,0,{}\n", "", "2=2 1=1 0=0"),
        ("a|b\nb|c\n", "", "a=0 b=1 c=0"),
        ("a→b\nb→c\n", "", "a=0 b=1 c=0"),
        ("# by NetworkX\n2 1 0\n1 0\n0\n", ", adjacency", "2=2 1=1 0=0"),
        ("2: 1\n1: 0\n", ", adjacency", "2=0 1=1 0=0"),
        ("2 -> 1;\n1 -> 0;\n", ", adjacency", "2=0 1=1 0=0"),
        ("2 -> [1, 0]\n1 -> [0]\n0 -> []\n", ", adjacency", "2=2 1=1 0=0"),
        ("2,1,0\n1,0,\n0,,\n", ", adjacency", "2=2 1=1 0=0"),
        ("u -> v\nv -> w\n", "", "u=0 v=1 w=0"),
        ("a -> b\nc -> d\n", "", "a=1 b=0 c=1 d=0"),
        ("a b\nb c\n#\n", "", "a=0 b=1 c=0"),
        ("C: C# D #note\nC#: D\n", ", adjacency", "C=2 C#=1 D=0"),
        ("'#2': ['#1'] # it's\n'#1': #end\n", ", adjacency", "#2=1 #1=0"),
        ("'(1,1)' '(0,1)'\n'(0,1)' '(0,0)'\n", ", adjacency", "(1,1)=0 (0,1)=1 (0,0)=0"),
        ("3 1\n2 3\n", ", counted", "1=0 2=1 3=0"),
        ("3 1\n0 1\n", ", counted", "0=1 1=0 2=0"),
        ("3\n1 2\n0\n0\n", ", counted from 0", "0=1 1=0 2=0"),
        ("3\n1 2\n0\n0\n", ", counted from 1", "1=1 2=0 3=0"),
        ("3\n1\n2 3\n", ", counted", "1=0 2=1 3=0"),
        ("3\n0 1\n", ", counted", "0=1 1=0 2=0"),
        ("c by hand\np sp 3 2\na 1 2 7\na 2 3 1\n", "", "1=0 2=1 3=0"),
    ];
    for (text, layout, expected) in cases {
        for bytes in as_saved(text) {
            let outcome = table(bytes, layout);
            assert_eq!((values(&outcome).as_str(), outcome.err.as_str()), (expected, ""), "{text}");
        }
    }
}

#[test]
fn a_file_of_another_layout_is_refused_with_its_cause() {
    let cases = [
        ("2 1 0\n1 0\n0\n", "", "graph(g.txt, adjacency)"),
        ("2 -> 1;\n1 -> 0;\n", "", "`1;` has punctuation"),
        ("2: 1\n1: 0\n", "", "`2:` has punctuation"),
        ("3 -> 2\n2 -> 1, 0\n1 -> 0\n", "", "`1, 0` could be a list"),
        ("Moves\nfrom,to,note\na,b,x\n", "", "remove the lines above it"),
        ("1-2\n2-3\n", "", "no edge was found"),
        ("graph [\n  directed 1\n  node [\n    id 0\n  ]\n]\n", "", "this is GML"),
        ("{\"a\": [\"b\"]}", "", "this is JSON"),
        ("3 2\n1 2\n", ", counted", "call for 2 lines"),
        ("3 1\n1 4\n", ", counted", "no vertex 4"),
        ("3 1\n0 3\n", ", counted", "no vertex 3"),
        ("2\n2 1\n0\n", ", counted", "must start with the number"),
        ("a-->b\na-->c\nb-->c\n", "", "line 1: the sign between the names is too long"),
        ("(0,1)\n(1,2)\n", ", edges", "line 1: the name `(0` has half of a pair of brackets"),
        ("2 [1, 0]\n", ", adjacency", "half of a pair of brackets"),
        ("<0,1>\n<1,2>\n", "", "half of a pair of brackets"),
        ("a: b, #2\n", ", adjacency", "line 1: this `#` could start a comment"),
        ("a: 'b';'c'\n", ", adjacency", "must be followed by a separator"),
        ("a b,c\n", "", "line 1: these names could be parted in two ways"),
        ("a,b\n#1,a\n", "", "line 2: this could be a comment or an edge"),
        ("Room # 2,hall\n", "", "line 1: this `#` could start a comment"),
        ("from,to\na,b\nfrom,to\nb,c\n", "", "line 3: a header must be the first row"),
        ("Ch\n", "", "graph6, whose edges have no direction"),
        ("p edge 2 1\ne 1 2\n", "", "line 2: a move needs a direction"),
        ("p sp 2 2\na 1 2\n", "", "line 1: the counts call for 2 edges, but 1 follow"),
        ("p sp 2 1\na 1 3\n", "", "line 2: an edge has two vertices, from 1 to 2"),
        ("a b\n", ", adjacancy", "did you mean `adjacency`?"),
    ];
    for (text, layout, cause) in cases {
        let outcome = table(text, layout);
        assert!(outcome.status == Some(2) && outcome.err.contains(cause), "{text}: {outcome:?}");
    }
    assert_eq!(table("99999999999999 0\n", ", counted").status, Some(3));
}

/// The last spelling of the file that a message offers.
fn spelling_in<'m>(message: &'m str, start: &str) -> &'m str {
    message
        .split('`')
        .rfind(|quoted| quoted.starts_with(start))
        .unwrap_or_else(|| panic!("{message}"))
}

#[test]
fn a_file_with_two_readings_is_refused_and_the_message_settles_it() {
    let cases = [
        ("3 1\n2 3\n", "", "line 1: this could be counts", "3=1 1=0 2=0"),
        ("3\n1 2\n0\n0\n", "", "line 1: this could be counts", "3=0 1=1 2=0 0=0"),
        ("3\n1 2\n0\n0\n", ", counted", "from 0 or from 1", "1=1 2=0 3=0"),
        ("3 1\n1 2\n", ", counted", "from 0 or from 1", "1=1 2=0 3=0"),
        ("3\n0 1 2\n1 2\n", ", adjacency", "line 1: this could be counts", "3=0 0=2 1=1 2=0"),
        ("x y\na b\n", "", "line 1: this could be a title", "x=1 y=0 a=1 b=0"),
        ("Moves\n1 0\n", "", "line 1: this could be a title", "Moves=0 1=1 0=0"),
        (
            "node next\na b\n",
            ", adjacency",
            "line 1: this could be a title",
            "node=1 next=0 a=1 b=0",
        ),
        ("9 0\nend\n", "", "line 2: this could be a title", "9=1 0=0 end=0"),
        ("source target\ntarget b\n", "", "line 1: this could be a header", "target=1 b=0"),
        ("1 One\n2 Two\n#\n1 2\n", "", "could be TGF", "1=2 One=0 2=1 Two=0"),
        ("from,to\n2,1.0\n1,0\n", "", "line 2: `1.0` could be `1`", "2=1 1.0=0 1=1 0=0"),
        ("from,to\nx,End\ny,end\n", "", "line 2: `End` could be `end`", "x=1 End=0 y=1 end=0"),
        (
            "from,to\na,caf\u{e9}\ncafe\u{301},b\n",
            "",
            "another spelling",
            "a=1 caf\u{e9}=0 cafe\u{301}=1 b=0",
        ),
        (
            "from,to\n2,1E+05\n100000,0\n",
            "",
            "`1E+05` could be `100000`",
            "2=1 1E+05=0 100000=1 0=0",
        ),
        ("from,to\nstart.,b\nstart,b\n", "", "`start.` could be `start`", "start.=1 b=0 start=1"),
        ("from,to,cost\na,b,2\nTotal,,2\n", "", "line 3: this has figures", "a=1 b=0 Total=0"),
        ("from,to\na,b\nb,NA\n", "", "line 3: `NA` could be a blank", "a=0 b=1 NA=0"),
        ("a: b\nb: None\n", ", adjacency", "line 2: `None` could be a blank", "a=0 b=1 None=0"),
        ("a,b #last\nb,a\n", "", "a vertex and a comment", "a=1 b #last=0 b=0"),
        ("a1\nb1\n", "", "line 1: no edge", "a1=0 b1=0"),
        ("digraph { 0 [label=\"1\"] 1 [label=\"0\"] 0 -> 1 }", "", "label", "0=1 1=0"),
        ("digraph{a->b; b->c[style=invis]}", "", "`style=invis`", "a=0 b=1 c=0"),
        ("digraph{edge[dir=back]; a->b}", "", "`dir=back`", "a=1 b=0"),
        ("digraph{a->b[dir=both]}", "", "`dir=both`", "a=1 b=0"),
    ];
    for (text, layout, cause, as_it_stands) in cases {
        let refusal = table(text, layout);
        assert!(refusal.status == Some(2) && refusal.err.contains(cause), "{text}: {refusal:?}");
        let command = format!("grundy table '{}' .. --json", spelling_in(&refusal.err, "graph("));
        let settled = shell_with("g.txt", text, &command);
        assert_eq!((values(&settled).as_str(), settled.err.as_str()), (as_it_stands, ""), "{text}");
    }
    assert_eq!(values(&table("2: 1\n", ", edges")), "2:=1 1=0");
}

/// The path of four vertices has the value 0 in Node Kayles. A further vertex or edge would change that.
#[test]
fn a_board_takes_every_layout() {
    let cases = [
        ("g.txt", "0 1\n1 2\n2 3\n", ""),
        ("g.txt", "a -- b\nb--c\nc -- d\nd -- c\n", ""),
        ("g.txt", "The path\n0 1\n1 2\n2 3\n", ""),
        ("g.txt", "4 3\n0 1\n1 2\n2 3\n", ",counted"),
        ("g.txt", "4\n0 1\n1 2\n2 3\n", ", counted from 0"),
        ("g.txt", "4\n3\n1 2\n2 3\n3 4\n", ",counted-from-1"),
        ("g.txt", "4\n1 1\n2 0 2\n2 1 3\n1 2\n", ",counted"),
        ("g.txt", "0: 1\n1: 0 2\n2: 1 3\n3: 2\n", ",adjacency"),
        ("g.txt", "graph { a -- b -- c -- d };", ""),
        ("g.g6", "Ch\n", ""),
        ("g.txt", "Ch\n", ""),
        ("g.txt", ">>graph6<<Ch\n", ""),
        ("g.col", "c a path\np edge 4 3\ne 1 2\ne 2 3\ne 3 4\n", ""),
        ("g.txt", "p col 4 3\ne 1 2\ne 2 1\ne 2 3\ne 3 2\ne 3 4\ne 4 3\n", ""),
    ];
    for (name, text, layout) in cases {
        for bytes in as_saved(text) {
            let outcome =
                shell_with(name, bytes, &format!("grundy value nodekayles '@{name}{layout}'"));
            assert_eq!((outcome.out.as_str(), outcome.err.as_str()), ("0\n", ""), "{text}");
        }
    }
}

#[test]
fn a_board_that_could_be_another_is_refused() {
    let cases = [
        ("nodekayles", "4\n0 1\n1 2\n2 3\n", "`@g.txt,counted`"),
        ("nodekayles", "4\n3\n0 1\n1 2\n2 3\n", "`@g.txt,counted`"),
        ("nodekayles", "4 3\n0 1\n1 2\n2 3\n", "`@g.txt,counted`"),
        ("nodekayles", "Path\n0 1\n1 2\n2 3\n", "line 1: this could be a title"),
        ("nodekayles", "{0,1}\n{0,2}\n{1,2}\n", "brackets"),
        ("nodekayles", "Ch\nC~\n", "standard input"),
        ("nodekayles(grid)", "..#\n...\n", "type a picture as in `..#/...`"),
        ("graphnim", "a b\na b\n", "between `a` and `b` is given twice"),
        ("graphnim", "a b\nb a\n", "given twice"),
        ("graphnim", "graph { a -- b; a -- b }", "given twice"),
    ];
    for (game, text, cause) in cases {
        let outcome = shell_with("g.txt", text, &format!("grundy value '{game}' @g.txt"));
        assert!(outcome.status == Some(2) && outcome.err.contains(cause), "{text}: {outcome:?}");
    }
    for (text, layout) in [("strict graph { a -- b; a -- b }", ""), ("a b\nb a\n", ",adjacency")] {
        assert_eq!(shell_with("g", text, &format!("grundy value graphnim @g{layout}")).out, "1\n");
    }
}

#[test]
fn a_rule_file_is_read_as_any_other() {
    for bytes in as_saved("# halving\nrule(n:\n  n-k for k in 1..n/2)  # at most half\n") {
        assert_eq!(shell_with("r", bytes, "grundy value @r 100").out, "50\n");
    }
    for bytes in as_saved("rule(n:\n\n  n-k for)\n") {
        assert!(shell_with("r", bytes, "grundy value @r 1").err.contains("line 3"));
    }
    let latin_1 = shell_with("r", b"nim\n# \xe9\n", "grundy value @r 1");
    assert!(latin_1.err.contains("not UTF-8 in line 2"), "{latin_1:?}");
}
