//! `grundy play`, driven from a pipe.

use crate::shell;

fn played(arguments: &str, lines: &str) -> String {
    let outcome = shell(&format!("printf '{lines}' | grundy play {arguments}"));
    assert_eq!(outcome.status, Some(0), "{outcome:?}");
    outcome.out + &outcome.err
}

#[test]
fn the_end_of_a_game_names_the_winner() {
    let cases = [
        ("nim 3", "0", "I have no move at 0. You win."),
        ("nim 3 --misere", "0", "I have no move at 0. I win."),
        (
            "nim 3 --misere --second",
            "0",
            "I move to 1.\nYour move from 1.\nI have no move at 0. I win.",
        ),
        ("nim 1 1", r"\r\n# a comment\n1 0\r\n", "I move to 0 0.\nYou have no move at 0 0. I win."),
        ("nim 4 4", r"QUIT\n0 4", "The game stops at 4 4."),
    ];
    for (arguments, lines, end) in cases {
        assert!(played(arguments, lines).ends_with(&format!("{end}\n")), "{arguments}");
    }
}

#[test]
fn it_holds_out_longest_and_plays_at_any_size() {
    // From 8, taking 1 lasts six moves, and taking 5 only two.
    assert!(played("'sub(1,3,5)' 8 --second", "").contains("I move to 7."));
    // These three options have the remoteness 7, and no other has more than 5.
    let reply = played("wythoff 6 10 --second", "");
    assert!(["4 8", "4 10", "6 9"].iter().any(|to| reply.contains(&format!("I move to {to}."))));
    let vast = played("nim 10^18 10^18+1", r"10^18 10^18\n");
    assert!(
        vast.contains("I move to 1000000000000000000 999999999999999999.")
            && vast.contains("too large to find the longest")
    );
}

#[test]
fn an_illegal_move_is_explained() {
    let cases = [
        ("'sub(1,3)' 9", "7", "takes 2 from heap 1, which is not an amount"),
        ("nim 9", "[3,4]", "heap 1 cannot split"),
        ("grundy 8", "[4,4]", "the two parts must differ"),
        ("dawson 9", "8", "no move takes 1 from heap 1 and leaves 1 heap"),
        ("wythoff 5 9", "4 7", "takes (1,2) from heaps 1, 2, but a move takes one of"),
        ("'moore(3,2)' 1 2 3", "0 0 0", "no move lowers just the heaps {1,2,3}"),
        ("'nim & nim' 3 3", "2 3", "in every part, but you left heap 2"),
        ("'nim then nim' 3 3", "3 2", "play stays in heap 1"),
        ("nim 3 3", "3 3", "the same position"),
        ("nim 3 3", r"\\377", "expected a number"),
    ];
    for (arguments, line, cause) in cases {
        let out = played(arguments, line);
        assert!(out.contains(cause) && !out.contains("I move"), "{out}");
    }
}
