//! Every command goes through the planner, and shares what it has found.

use crate::shell;

/// What a command prints, and the offers that were taken for it.
fn explained(command: &str) -> (String, Vec<String>) {
    let outcome = shell(&format!("{command} --explain"));
    assert_eq!(outcome.status, Some(0), "{command}: {outcome:?}");
    let taken = outcome.err.lines().filter(|line| line.ends_with("): taken"));
    let name = |line: &str| line.split_whitespace().next().unwrap().to_string();
    (outcome.out, taken.map(name).collect())
}

#[test]
fn every_command_lists_its_offers() {
    let commands = [
        ("grundy value aux 1 5 6", "bounds"),
        ("grundy value kayles 9 --of genus", "search"),
        ("grundy moves wythoff 10 20", "closed-form"),
        ("grundy gaps aux 2 5 6", "sifting"),
        ("grundy table wythoff 0..9 0..9", "reach"),
        ("grundy list 'sub(1,3,4)' 0..20", "sieve"),
        ("grundy check aux 0..9 0..9 0..9 --claim 'value >= a'", "sweep"),
        ("grundy period kayles 0..", "guy-and-smith"),
        ("grundy quotient kayles", "quotient"),
        ("grundy plot aux 1 0..9 0..9 --output picture.png", "sweep"),
        ("grundy theorems --verify --side 32", "reach"),
    ];
    for (command, offer) in commands {
        let (_, taken) = explained(command);
        assert!(taken.iter().any(|name| name == offer), "{command}: {taken:?}");
    }
}

#[test]
fn what_value_knows_the_other_commands_know() {
    let rule = "'rule(n: max(n-s,0) for s in {2,5,7} if n>0)'";
    let moves = shell(&format!("grundy moves {rule} 10^18+1")).out;
    assert!(!moves.is_empty());
    for option in moves.lines() {
        assert_eq!(shell(&format!("grundy value {rule} {option}")).out, "0\n");
    }
    // Two sizes in seven are P-positions, and 10^18 is 1 more than a multiple of seven.
    assert_eq!(shell("grundy list 'sub(1,3,4)' 0..10^18 --count").out, "285714285714285715\n");
    let first = shell("grundy moves 'dawson & kayles' 45 40 --first 1").out;
    let outcome = shell(&format!("grundy value 'dawson & kayles' {} --of outcome", first.trim()));
    assert_eq!(outcome.out, "P\n");
}
