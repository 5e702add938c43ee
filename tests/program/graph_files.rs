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
        ("3 1\n2 3\n", ", counted", "1=0 2=1 3=0"),
        ("3 1\n0 1\n", ", counted", "0=1 1=0 2=0"),
        ("3\n1 2\n0\n0\n", ", counted from 0", "0=1 1=0 2=0"),
        ("3\n1 2\n0\n0\n", ", counted from 1", "1=1 2=0 3=0"),
        ("2: 1\n", ", edges", "2:=1 1=0"),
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
        ("2 -> 1;\n1 -> 0;\n", "", "ends in the punctuation `;`"),
        ("2: 1\n1: 0\n", "", "ends in the punctuation `:`"),
        ("3 -> 2\n2 -> 1, 0\n1 -> 0\n", "", "`1, 0` looks like a list"),
        ("Moves\nfrom,to,note\na,b,x\n", "", "remove the lines above it"),
        ("1-2\n2-3\n", "", "no edge was found"),
        ("graph [\n  directed 1\n  node [\n    id 0\n  ]\n]\n", "", "this is GML"),
        ("{\"a\": [\"b\"]}", "", "this is JSON"),
        ("3 2\n1 2\n", ", counted", "call for 2 lines"),
        ("3 1\n1 4\n", ", counted", "no vertex 4"),
        ("3 1\n0 3\n", ", counted", "no vertex 3"),
        ("2\n2 1\n0\n", ", counted", "must start with the number"),
        ("a b\n", ", adjacancy", "did you mean `adjacency`?"),
    ];
    for (text, layout, cause) in cases {
        let outcome = table(text, layout);
        assert!(outcome.status == Some(2) && outcome.err.contains(cause), "{text}: {outcome:?}");
    }
    assert_eq!(table("99999999999999 0\n", ", counted").status, Some(3));
}

#[test]
fn a_doubt_gets_a_remark() {
    let cases = [
        ("3 1\n2 3\n", "graph(g.txt, counted)"),
        ("3\n1 2\n0\n0\n", "graph(g.txt, counted)"),
        ("from,to\n2,1.0\n1,0.0\n0,\n", "`1.0` and `1` were read as two"),
        ("from,to\na,caf\u{e9}\ncafe\u{301},b\n", "accents are encoded in two ways"),
        ("from,to\n200000,1E+05\n100000,0\n", "`1E+05` and `100000` were read as two"),
        ("from,to\na,b\nb,NA\n", "`NA` was read as a vertex"),
        ("a\nb\n", "no edge"),
        ("digraph { 0 [label=\"1\"] 1 [label=\"0\"] 0 -> 1 }", "label"),
    ];
    for (text, remark) in cases {
        let outcome = table(text, "");
        assert!(outcome.status == Some(0) && outcome.err.contains(remark), "{text}: {outcome:?}");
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
