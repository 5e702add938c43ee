//! Misère quotients: against the definition, against published figures, and with one entry spoilt.

use std::collections::{BTreeSet, HashMap};
use std::num::NonZeroU64;
use std::ops::ControlFlow;

use grundy::{BigUint, ErrorKind, Heap, Position, Quantity, Quotient, Solver, Target, probes};
use grundy_plain::definition::{Definition, Rules, State};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{axes, cells, game, position, seeded, shared};

fn quotient_to(text: &str, last_heap: u64) -> Quotient {
    Solver::new().period_limit(NonZeroU64::new(last_heap).unwrap()).quotient(&game(text)).unwrap()
}

/// It stops at the first heap that would take it past this order, since the quotient may be infinite.
fn small_quotient(text: &str, last_heap: u64) -> Quotient {
    let solver = Solver::new().period_limit(NonZeroU64::new(last_heap).unwrap());
    solver.memory(150_000).quotient(&game(text)).unwrap()
}

fn product(quotient: &Quotient, heaps: &[u64]) -> usize {
    let times = |product, &heap: &u64| quotient.multiply(product, quotient.element(&heap.into())?);
    heaps.iter().try_fold(0, times).unwrap()
}

fn as_pieces(heaps: &[u64]) -> State {
    let mut pieces: Vec<_> = heaps.iter().copied().filter(|&heap| heap > 0).collect();
    pieces.sort_unstable();
    vec![pieces]
}

/// None of these is recognised as an octal game or a subtraction game.
const RULES: [Rules; 4] = [
    Rules::Heap("grundy", |n| (1..n.div_ceil(2)).map(|k| vec![k, n - k]).collect()),
    Rules::Heap("rule(n: n-k for k in 1..n/2)", |n| (1..=n / 2).map(|k| vec![n - k]).collect()),
    Rules::Heap("rule(n: [n-3, 2] if n > 3; n-1)", |n| {
        (n > 3).then(|| vec![n - 3, 2]).into_iter().chain((n > 0).then(|| vec![n - 1])).collect()
    }),
    Rules::Heap("rule(n: [k, n-k-2, 1] for k in 0..n-2; n-1)", |n| {
        let splits = (0..n.saturating_sub(1)).map(|k| vec![k, n - k - 2, 1]);
        splits.chain((n > 0).then(|| vec![n - 1])).collect()
    }),
];

fn one_heap() -> impl Strategy<Value = Rules> {
    prop_oneof![6 => Rules::octal(), 2 => Rules::subtraction(), 1 => select(RULES.to_vec())]
}

proptest! {
    #![proptest_config(seeded(150))]

    /// Where a period is proved early, the heaps go past those that were verified.
    #[test]
    fn the_outcome_of_a_sum_is_that_of_its_product(
        rules in one_heap(),
        sums in prop::collection::vec(prop::collection::vec(0..27u64, 0..7), 40),
    ) {
        let quotient = small_quotient(&rules.to_string(), 26);
        let end = if quotient.period().is_some() { u64::MAX } else { quotient.searched() + 1 };
        let mut definition = Definition::new(rules, true);
        for mut heaps in sums {
            heaps.iter_mut().for_each(|heap| *heap %= end);
            while heaps.iter().sum::<u64>() > 26 {
                heaps.pop();
            }
            let is_p = quotient.p_portion().contains(&product(&quotient, &heaps));
            prop_assert_eq!(is_p, definition.of(&as_pieces(&heaps)).value == 0, "{:?}", heaps);
        }
    }

    #[test]
    fn a_proved_period_holds_for_later_heaps(rules in one_heap()) {
        let quotient = small_quotient(&rules.to_string(), 60);
        if quotient.period().is_some() {
            let Figures { table, is_p, .. } = Figures::of(&quotient);
            let classes = (0..250u8).map(|heap| quotient.element(&heap.into()).unwrap() as u16).collect();
            let longer = Figures { table, is_p, classes };
            prop_assert!(longer.are_verified(&rules.to_string()));
        }
    }
}

/// What the verifier is given.
#[derive(Clone)]
struct Figures {
    table: Vec<Vec<u16>>,
    is_p: Vec<bool>,
    classes: Vec<u16>,
}

impl Figures {
    fn of(quotient: &Quotient) -> Self {
        let elements = 0..quotient.order();
        let row = |x| elements.clone().map(|y| quotient.multiply(x, y).unwrap() as u16).collect();
        Self {
            table: elements.clone().map(row).collect(),
            is_p: elements.clone().map(|x| quotient.p_portion().contains(&x)).collect(),
            classes: (0..=quotient.searched())
                .map(|heap| product(quotient, &[heap]) as u16)
                .collect(),
        }
    }

    fn are_verified(self, text: &str) -> bool {
        probes::is_quotient(&game(text), self.table, self.is_p, &self.classes).unwrap()
    }
}

/// Kayles goes on to the second heap that is g. With only one, ag would do as well, since an automorphism swaps the two.
#[test]
fn the_verifier_rejects_any_one_entry_spoilt() {
    for (text, last_heap) in [("kayles", 33), ("octal(.123)", 13), ("sub(1,2,3)", 5)] {
        let right = Figures::of(&quotient_to(text, last_heap));
        assert!(right.clone().are_verified(text));
        let order = right.table.len();
        let assert_rejected = |what: &str, spoil: &dyn Fn(&mut Figures)| {
            let mut spoilt = right.clone();
            spoil(&mut spoilt);
            assert!(!spoilt.are_verified(text), "{text}: {what}");
        };
        for x in 0..order {
            assert_rejected("an outcome", &|figures| figures.is_p[x] ^= true);
            for y in 0..order {
                let wrong =
                    ((usize::from(right.table[x][y]) + 1 + (x + y) % (order - 1)) % order) as u16;
                assert_rejected("a product", &|figures| figures.table[x][y] = wrong);
                assert_rejected("a product, both ways round", &|figures| {
                    figures.table[x][y] = wrong;
                    figures.table[y][x] = wrong;
                });
            }
            for heap in
                (0..right.classes.len()).filter(|&heap| usize::from(right.classes[heap]) != x)
            {
                assert_rejected(&format!("heap {heap} as element {x}"), &|figures| {
                    figures.classes[heap] = x as u16
                });
            }
        }
    }
}

/// Both give every outcome rightly.
#[test]
fn the_verifier_rejects_a_monoid_that_is_too_large() {
    let mut for_fewer_heaps = Figures::of(&quotient_to("kayles", 5));
    for_fewer_heaps.classes.pop();
    assert!(!for_fewer_heaps.are_verified("kayles"));

    let table = (0..4).map(|x| (0..4).map(|y| (x + y) % 4).collect()).collect();
    let unreduced = Figures { table, is_p: vec![false, true, false, true], classes: vec![0, 1] };
    assert!(!unreduced.are_verified("kayles"));
}

/// A word as the exponent of each letter.
fn exponents(word: &str) -> HashMap<char, u32> {
    let mut exponents = HashMap::new();
    for (place, letter) in word.char_indices().filter(|(_, letter)| letter.is_alphabetic()) {
        let after = word[place + 1..].split(char::is_alphabetic).next().unwrap();
        *exponents.entry(letter).or_default() +=
            after.strip_prefix('^').map_or(1, |digits| digits.parse().unwrap());
    }
    exponents
}

#[test]
fn the_relations_alone_give_the_table() {
    for (text, last_heap) in [("kayles", 200), ("octal(.07)", 25), ("grundy", 20)] {
        let quotient = quotient_to(text, last_heap);
        let relations: Vec<_> = quotient
            .relations()
            .iter()
            .map(|(left, right)| (exponents(left), exponents(right)))
            .collect();
        let name = |element| quotient.name(element).unwrap();
        for (x, y) in (0..quotient.order()).flat_map(|x| (0..=x).map(move |y| (x, y))) {
            let mut word = exponents(&format!("{}{}", name(x), name(y)).replace('1', ""));
            while let Some((left, right)) = relations.iter().find(|(left, _)| {
                left.iter().all(|(letter, needed)| word.get(letter) >= Some(needed))
            }) {
                left.iter()
                    .for_each(|(letter, exponent)| *word.get_mut(letter).unwrap() -= exponent);
                right
                    .iter()
                    .for_each(|(&letter, exponent)| *word.entry(letter).or_default() += exponent);
            }
            word.retain(|_, exponent| *exponent > 0);
            assert_eq!(word, exponents(&name(quotient.multiply(x, y).unwrap())), "{text}");
        }
    }
}

#[test]
fn every_published_quotient_comes_out() {
    let Some(lines) = shared::lines("misere_quotients.txt") else { return };
    assert!(lines.len() > 50);
    for line in lines {
        let [code, last_heap, preperiod, period, growth] = line.split(' ').collect::<Vec<_>>()[..]
        else {
            panic!("{line}")
        };
        let text = if code == "grundy" { code.to_string() } else { format!("octal({code})") };
        let quotient =
            quotient_to(&text, if period == "-" { last_heap.parse().unwrap() } else { 10_000 });
        let steps = quotient
            .growth()
            .iter()
            .map(|(heap, order, p_order)| format!("{heap}:{order}/{p_order}"));
        assert_eq!(steps.collect::<Vec<_>>().join(","), growth, "{code}");
        let found = quotient.period().map(|found| format!("{} {}", found.preperiod, found.period));
        assert_eq!(found.unwrap_or("- -".into()), format!("{preperiod} {period}"), "{code}");
    }
}

#[test]
fn threads_change_nothing() {
    let written = |threads: usize| {
        let solver =
            Solver::new().threads(threads.try_into().unwrap()).period_limit(31.try_into().unwrap());
        let mut text = Vec::new();
        solver
            .quotient(&game("octal(.07)"))
            .unwrap()
            .write(grundy::Format::Json, &mut text)
            .unwrap();
        text
    };
    assert_eq!(written(1), written(3));
}

#[test]
fn a_limit_or_a_break_leaves_the_quotient_so_far() {
    let dawson = game("octal(.07)");
    let is_at_heap_34 =
        |progress: &grundy::Progress| progress.detail.as_deref() == Some("heap 34, order 638");
    let breaking = Solver::new().monitor(move |now| {
        if is_at_heap_34(now) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let broken = breaking.quotient(&dawson).unwrap();
    assert_eq!((broken.order(), broken.searched(), broken.period()), (638, 33, None));
    assert_eq!(broken.stopped_by().unwrap().kind(), ErrorKind::Cancelled);
    assert_eq!(broken.element(&34u8.into()), None);

    let cramped = Solver::new().memory(300_000).quotient(&dawson).unwrap();
    assert_eq!(cramped.stopped_by().unwrap().kind(), ErrorKind::TooLarge);
    assert!((14..33).contains(&cramped.searched()), "{cramped:?}");
    assert_eq!(cramped.growth(), quotient_to("octal(.07)", cramped.searched()).growth());
}

#[test]
fn only_a_game_of_one_heap_that_gets_smaller_has_one() {
    for (text, cause) in [
        ("wythoff", "one heap"),
        ("kayles + kayles", "one heap"),
        ("rule(n: n+1 if n == 3; n-2)", "from 3 leaves 4"),
    ] {
        let error = Solver::new().quotient(&game(text)).unwrap_err();
        assert!(
            error.kind() == ErrorKind::BadInput && error.to_string().contains(cause),
            "{error}"
        );
    }
}

/// Each with positions that are too large for a small search, and small enough for the definition.
const SUMS: [(&str, &[&str]); 5] = [
    ("kayles", &["30 3", "13 12 9", "[4,20] 5 5", "9 9 9 4 1"]),
    ("octal(.123)", &["700 300 40"]),
    ("octal(.75)", &["20 14", "34"]),
    ("sub(2,3)", &["60 50 40 7", "[17,25] 23 [30,14]", "[19,20] 6 [18,3] 23"]),
    ("rule(n: [k, n-k-2, 1] for k in 0..n-2; n-1)", &["9 9 8 2"]),
];

#[test]
fn outcomes_and_moves_are_those_of_a_search() {
    let solver = Solver::new().misere(true).explain(true);
    let mut methods = BTreeSet::new();
    for (text, positions) in SUMS {
        let game = game(text);
        for at in positions.iter().map(|typed| position(typed)) {
            let outcome = solver.evaluate(&game, &at, Quantity::Outcome).unwrap();
            methods.insert(outcome.method);
            let value = |at: &Position| solver.value(&game, at).unwrap();
            assert_eq!(outcome.value, value(&at).min(1u8.into()).into(), "{text} {at}");
            let moves = |solver: &Solver| {
                solver
                    .moves(&game, &at, Target::WINNING)
                    .unwrap()
                    .map(Result::unwrap)
                    .collect::<Vec<_>>()
            };
            if text != "octal(.123)" {
                assert_eq!(
                    moves(&solver),
                    moves(&solver.clone().method(grundy::Method::Reach)),
                    "{text} {at}"
                );
            }
        }
    }
    assert!(methods.contains("quotient"));
    assert_eq!(
        solver.evaluate(&game("kayles"), &position("4 3"), Quantity::Outcome).unwrap().method,
        "search"
    );
}

#[test]
fn a_table_of_outcomes_is_that_of_the_values() {
    let solver = Solver::new().misere(true);
    for (text, ranges) in
        [("kayles", "0..17 0..14 3..9"), ("dawson", "0..28 2..25"), ("grundy", "0..45")]
    {
        let table = |quantity| cells(&solver.table(&game(text), &axes(ranges), quantity).unwrap());
        let of_values: Vec<_> =
            table(Quantity::Value).into_iter().map(|value| value.min(1)).collect();
        assert_eq!(table(Quantity::Outcome), of_values, "{text}");
    }
}

/// Sibert and Conway: past 20, a lone heap of Kayles is never a P-position.
#[test]
fn a_period_reaches_heaps_of_any_size() {
    let solver = Solver::new().misere(true);
    let kayles = game("kayles");
    let row = solver.periods(&kayles, &axes("0.."), Quantity::Outcome).unwrap().remove(0);
    let found = row.found.unwrap();
    assert_eq!((row.proved, found.preperiod, found.period), (true, 21u8.into(), 1u8.into()));

    let is_p =
        |at: &Position| solver.evaluate(&kayles, at, Quantity::Outcome).unwrap().value == 0.into();
    let far = BigUint::from(10u8).pow(40);
    for beside in 0..30u8 {
        let at: Position =
            [Heap::Size(&far + 5u8), Heap::Size(beside.into())].into_iter().collect();
        let options: Vec<_> = solver
            .moves(&kayles, &at, Target::WINNING)
            .unwrap()
            .take(40)
            .map(Result::unwrap)
            .collect();
        assert_eq!(options.is_empty(), is_p(&at));
        for option in options {
            assert!(
                is_p(&option) && solver.objection(&kayles, &at, &option).unwrap().is_none(),
                "{option}"
            );
        }
    }
}

/// From a heap this long, the splits that win are listed by the period, and not one by one.
#[test]
fn a_far_heap_has_every_winning_move() {
    let kayles = game("kayles");
    let quotient = quotient_to("kayles", 200);
    let solver = Solver::new().misere(true);
    for beside in [0, 1, 5, 7, 27] {
        let splits = [1, 2].into_iter().flat_map(|taken| {
            (0..=(5000 - taken) / 2).map(move |lesser| [lesser, 5000 - taken - lesser])
        });
        let expected = splits
            .filter(|&[x, y]| quotient.p_portion().contains(&product(&quotient, &[x, y, beside])));
        let found = solver
            .moves(&kayles, &[5000, beside].into(), Target::WINNING)
            .unwrap()
            .map(Result::unwrap);
        assert_eq!(
            found.filter(|option| option.heaps()[0] != Heap::Size(5000u16.into())).count(),
            expected.count()
        );
    }
}

#[test]
fn one_quotient_serves_all_the_moves_of_a_batch() {
    let (solver, taken) = crate::watched();
    let kayles = game("kayles");
    let played = solver.misere(true).batch(|batch| {
        (1000..1020u64).try_for_each(|size| {
            let at = grundy::Position::from([size, 7]);
            let mut winning = batch.moves(&kayles, &at, grundy::Target::WINNING)?;
            let is_won = batch.evaluate(&kayles, &at, Quantity::Outcome)?.value == 1.into();
            assert_eq!(winning.next().is_some(), is_won);
            assert!(batch.best_move(&kayles, &at)?.is_some());
            Ok::<_, grundy::Error>(())
        })
    });
    played.unwrap();
    assert_eq!(*taken.lock().unwrap(), ["quotient"]);
}
