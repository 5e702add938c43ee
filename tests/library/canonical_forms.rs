//! Misère canonical forms, against Conway's definition of equality. His count of them is a test beside the code.

use std::collections::{BTreeSet, HashMap};

use grundy::{ErrorKind, Position, Solver};
use grundy_plain::definition::{NIM, Rules, State, state};
use itertools::Itertools;

use crate::games::written;
use crate::{game, position, positions};

/// Game trees, each known by its number. Nothing is simplified.
#[derive(Default)]
struct Trees {
    options: Vec<BTreeSet<usize>>,
    equal: HashMap<[usize; 2], bool>,
}

impl Trees {
    fn with(&mut self, options: BTreeSet<usize>) -> usize {
        self.options.iter().position(|known| *known == options).unwrap_or_else(|| {
            self.options.push(options);
            self.options.len() - 1
        })
    }

    fn of(&mut self, rules: &Rules, at: &State, known: &mut HashMap<State, usize>) -> usize {
        if !known.contains_key(at) {
            let options = rules
                .options(at)
                .into_iter()
                .map(|option| self.of(rules, &option, known))
                .collect();
            known.insert(at.clone(), self.with(options));
        }
        known[at]
    }

    fn is_lost(&self, tree: usize) -> bool {
        !self.options[tree].is_empty()
            && self.options[tree].iter().all(|&option| !self.is_lost(option))
    }

    /// Whether some game makes P-positions of both.
    fn are_linked(&mut self, pair: [usize; 2]) -> bool {
        [pair, [pair[1], pair[0]]].into_iter().all(|[one, other]| {
            self.options[one].clone().into_iter().all(|option| !self.are_equal([option, other]))
        })
    }

    /// *On Numbers and Games*, theorem 76: neither is linked to an option of the other, and beside an end stands an N-position.
    fn are_equal(&mut self, pair: [usize; 2]) -> bool {
        if !self.equal.contains_key(&pair) {
            let are_equal = [pair, [pair[1], pair[0]]].into_iter().all(|[one, other]| {
                let options = self.options[one].clone();
                !(options.is_empty() && self.is_lost(other))
                    && options.into_iter().all(|option| !self.are_linked([option, other]))
            });
            self.equal.insert(pair, are_equal);
        }
        self.equal[&pair]
    }
}

#[test]
fn two_positions_have_one_text_just_when_they_are_equal() {
    let mut trees = Trees::default();
    let mut found = Vec::new();
    let queen = Rules::Pair("wythoff", |x, y| {
        let along = (0..x).map(|left| [left, y]).chain((0..y).map(|left| [x, left]));
        along.chain((1..=x.min(y)).map(|taken| [x - taken, y - taken])).collect()
    });
    for (rules, sides) in [
        (NIM.beside_nim(), vec![4, 5]),
        (NIM, vec![6]),
        (Rules::Octal(vec![0, 7, 7]), vec![8]),
        (Rules::Octal(vec![0, 1, 3, 7]), vec![12]),
        (Rules::Octal(vec![0, 1, 2, 3]), vec![13]),
        (queen, vec![3, 5]),
    ] {
        let all = positions(&sides.into_iter().map(|side| 0..side).collect_vec());
        let asked: Vec<Position> = all.iter().map(|at| written(&state(at))).collect();
        let forms = Solver::new().misere(true).forms(&game(&rules.to_string()), &asked).unwrap();
        let mut known = HashMap::new();
        found.extend(all.iter().map(|at| trees.of(&rules, &state(at), &mut known)).zip(forms));
    }
    let mut simplified = 0;
    for [(one, text), (other, other_text)] in found.iter().array_combinations() {
        assert_eq!(trees.are_equal([*one, *other]), text == other_text, "{text} and {other_text}");
        simplified += u32::from(one != other && text == other_text);
    }
    assert!(simplified > 20, "{simplified}");
}

#[test]
fn a_form_is_written_as_in_winning_ways() {
    let misere = Solver::new().misere(true);
    let two_plus = "rule(n: k for k in 0..n-1 if n < 3; 2 if n == 3)";
    for (text, at, form) in [
        ("nim", "2", "2"),
        ("nim", "1 1", "0"),
        ("nim", "2 1", "3"),
        ("nim", "2 2", "(3 2)"),
        (two_plus, "3", "2+"),
    ] {
        assert_eq!(misere.form(&game(text), &position(at)).unwrap(), form);
    }
    assert_eq!(Solver::new().form(&game("nim"), &position("2 2")).unwrap(), "0");
    let too_long = misere.memory(1 << 26).form(&game("kayles"), &position("30")).unwrap_err();
    assert_eq!(too_long.kind(), ErrorKind::TooLarge);
}
