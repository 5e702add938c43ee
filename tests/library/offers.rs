//! Every offer that is made, held against the definition. The planner would take only the best of them, so each strategy in turn
//! gets its way. A strategy is tested here just by being listed.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Mutex;

use grundy::{Axis, BigUint, Error, Game, Quantity, Solver, Target};
use grundy_plain::definition::{Definition, Rules, state};
use grundy_planner::{Offer, Offers, Session, Task, Turn};
use grundy_solver::STRATEGIES;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::games::written;
use crate::{axes, axes_of, cells, game, positions, seeded};

/// An offer is known by its strategy's place in the list, and by its own among the offers of that.
type Place = (usize, usize);

struct Favour {
    favoured: Option<Place>,
    made: BTreeSet<Place>,
    /// The strategies that have given a solution while they were favoured.
    proved_themselves: BTreeSet<usize>,
}

static FAVOUR: Mutex<Favour> = Mutex::new(Favour {
    favoured: None,
    made: BTreeSet::new(),
    proved_themselves: BTreeSet::new(),
});

/// The offers of all strategies. The favoured one comes first, as if it were a known result.
fn with_a_favourite<'t>(session: &'t Session, task: &'t Task) -> Offers<'t> {
    let mut offers = Vec::new();
    for (number, strategy) in STRATEGIES.iter().enumerate() {
        for (own_place, offer) in strategy(session, task).into_iter().enumerate() {
            let mut favour = FAVOUR.lock().unwrap();
            favour.made.insert((number, own_place));
            if favour.favoured != Some((number, own_place)) {
                offers.push(offer);
                continue;
            }
            let favourite = Offer::at_once(offer.name, move |inquiry| {
                let solution = offer.take(inquiry, Turn::Chosen)?;
                FAVOUR.lock().unwrap().proved_themselves.extend(solution.as_ref().map(|_| number));
                Ok(solution)
            });
            offers.insert(0, favourite);
        }
    }
    offers
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Play {
    Normal,
    Misere,
    /// No game here has a cycle, so this too gives the values of normal play.
    WithDraws,
}

/// A game, and what the definition says of it.
struct Case {
    game: Game,
    definition: Definition,
    ranges: Vec<Range<u64>>,
    play: Play,
}

type Ask = fn(&mut Case, &Solver) -> Result<(), Error>;

const ASKS: [Ask; 4] = [Case::positions, Case::boxes, Case::options, Case::repeats];

impl Case {
    fn try_every_offer(rules: Rules, ranges: Vec<Range<u64>>, play: Play, asks: &[Ask]) {
        let game = game(&rules.to_string());
        let definition = Definition::new(rules, play == Play::Misere);
        let mut case = Self { game, definition, ranges, play };
        let solver = Solver::new()
            .with_strategies(&[with_a_favourite])
            .period_limit(PERIOD_LIMIT.try_into().unwrap())
            .misere(play == Play::Misere)
            .draws(play == Play::WithDraws);
        for ask in asks {
            FAVOUR.lock().unwrap().favoured = None;
            FAVOUR.lock().unwrap().made.clear();
            ask(&mut case, &solver).unwrap_or_else(|error| panic!("{}: {error}", case.name()));
            let made = FAVOUR.lock().unwrap().made.clone();
            for place in made {
                FAVOUR.lock().unwrap().favoured = Some(place);
                let asked = ask(&mut case, &solver);
                asked.unwrap_or_else(|error| panic!("{}: {error}", case.name()));
            }
        }
    }

    fn name(&self) -> String {
        let favoured = FAVOUR.lock().unwrap().favoured;
        format!("{} on {:?}, {:?}, offer {favoured:?}", self.game, self.ranges, self.play)
    }

    fn quantities(&self) -> Vec<Quantity> {
        let all = [Quantity::Value, Quantity::Outcome, Quantity::Depth, Quantity::Remoteness];
        all[..if self.play == Play::WithDraws { 2 } else { 4 }].to_vec()
    }

    fn expected(&mut self, quantity: &Quantity, position: &[u64]) -> u64 {
        let known = self.definition.of(&state(position));
        match quantity {
            Quantity::Value => known.value,
            Quantity::Outcome => known.value.min(1),
            Quantity::Depth => known.depth,
            _ => known.remoteness,
        }
    }

    fn corner(&self) -> Vec<u64> {
        self.ranges.iter().map(|range| range.end - 1).collect()
    }

    fn positions(&mut self, solver: &Solver) -> Result<(), Error> {
        let corner = self.corner();
        for quantity in self.quantities() {
            let answer =
                solver.evaluate(&self.game, &written(&state(&corner)), quantity.clone())?;
            let expected = self.expected(&quantity, &corner);
            assert_eq!(answer.value, expected.into(), "{quantity} of {}", self.name());
        }
        Ok(())
    }

    fn boxes(&mut self, solver: &Solver) -> Result<(), Error> {
        let all = positions(&self.ranges);
        for quantity in self.quantities() {
            let table = solver.table(&self.game, &axes_of(&self.ranges), quantity.clone())?;
            let expected: Vec<_> = all.iter().map(|at| self.expected(&quantity, at)).collect();
            assert_eq!(cells(&table), expected, "{quantity} of {}", self.name());
        }
        // The sorted positions of the greatest cube in the box.
        let (heaps, last) = (self.ranges.len(), self.corner().into_iter().min().unwrap());
        let from = |start| format!("{start}..{last}").parse().unwrap();
        let sorted: Vec<Axis> = ["0", "a", "b", "c", "d"][..heaps].iter().map(from).collect();
        // A rule has its own names for its heaps.
        if !self.game.to_string().contains("rule") {
            let sum = solver.summary(&self.game, &sorted, Quantity::Value)?.sum;
            let cube = positions(&vec![0..last + 1; heaps]);
            let values = cube.iter().filter(|at| at.is_sorted());
            let expected: u64 = values.map(|at| self.expected(&Quantity::Value, at)).sum();
            assert_eq!(sum, expected.into(), "sorted positions of {}", self.name());
        }
        Ok(())
    }

    fn options(&mut self, solver: &Solver) -> Result<(), Error> {
        let at = state(&self.corner());
        let options = self.definition.rules.options(&at).into_iter();
        let options: Vec<_> =
            options.map(|option| (written(&option), self.definition.of(&option).value)).collect();
        // With draws, only the quickest of the moves to 0 are listed.
        for target in [u64::from(self.play == Play::WithDraws), 2] {
            let moves = solver.moves(&self.game, &written(&at), Target::Value(target.into()))?;
            let found = moves.map(|option| Ok(option?.to_string())).collect::<Result<_, Error>>();
            let mut found: Vec<_> = found?;
            let meeting = options.iter().filter(|(_, value)| *value == target);
            let mut expected: Vec<_> = meeting.map(|(option, _)| option.to_string()).collect();
            found.sort();
            expected.sort();
            assert_eq!(found, expected, "moves to {target} of {}", self.name());
        }
        if self.play != Play::WithDraws && !options.is_empty() {
            let mut gaps = (0u64..).filter(|gap| options.iter().all(|(_, value)| value != gap));
            let second = solver.gaps(&self.game, &written(&at))?.get(&2u8.into())?;
            assert_eq!(second, gaps.nth(1).unwrap().into(), "second gap of {}", self.name());
        }
        Ok(())
    }

    /// Whatever is proved along the last heap, or of the quadrant, must hold as far as the definition can go.
    fn repeats(&mut self, solver: &Solver) -> Result<(), Error> {
        let mut at = self.corner();
        let open = at.len() - 1;
        let may_split = format!("{:?}", self.definition.rules).contains("Octal")
            || ["grundy", "["].iter().any(|sign| self.game.to_string().contains(sign));
        if open > 2 || self.play != Play::Normal || may_split && open > 0 {
            return Ok(());
        }
        let end = if may_split { 24 } else { 40 };
        let mut row: Vec<Axis> = at.iter().map(|&size| size.into()).collect();
        row[open] = "0..".parse()?;
        let found = solver.periods(&self.game, &row, Quantity::Value)?.remove(0);
        if let (true, Some(period)) = (found.proved, found.found) {
            let small = |number: &BigUint| u64::try_from(number).unwrap();
            let mut value = |size| {
                at[open] = size;
                self.expected(&Quantity::Value, &at)
            };
            let (length, saltus) = (small(&period.period), small(period.saltus.magnitude()));
            let mut sizes = small(&period.preperiod)..u64::saturating_sub(end, length);
            let breach = sizes.find(|&size| value(size + length) != value(size) + saltus);
            assert_eq!(breach, None, "{period:?} of {}", self.name());
        }
        if open == 1 {
            let found = solver.period_vector(&self.game, &axes("0.. 0.."), Quantity::Value)?;
            if let (true, Some([p, q]), Some(from)) = (found.proved, found.vector, found.preperiod)
            {
                for at in positions(&[from..20u64.saturating_sub(p), from..20u64.saturating_sub(q)])
                {
                    let shifted = self.expected(&Quantity::Value, &[at[0] + p, at[1] + q]);
                    assert_eq!(shifted, self.expected(&Quantity::Value, &at), "{}", self.name());
                }
            }
        }
        Ok(())
    }
}

/// It keeps the searches for proofs short.
const PERIOD_LIMIT: u64 = 256;

/// Those that some strategy is for, and that seldom or never come at random.
fn try_rare_games() {
    let aux = Rules::Taking("aux", 3, |taken| taken[1] * taken[2] == 0);
    Case::try_every_offer(aux, vec![0..2, 0..3, 0..9], Play::Normal, &ASKS);
    let kayles = Rules::Octal(vec![0, 7, 7]).beside_nim();
    Case::try_every_offer(kayles, vec![0..3, 0..13], Play::Normal, &ASKS);
    let halving = Rules::Pair("rule(x, y: (x/2, y) if x > 0; (x, y-1); (x, y-2))", |x, y| {
        let lowered = (y.saturating_sub(2)..y).map(|left| [x, left]);
        lowered.chain((x > 0).then_some([x / 2, y])).collect()
    });
    Case::try_every_offer(halving, vec![0..6, 0..9], Play::Normal, &ASKS);
    let third = Rules::Heap("rule(n: n-k for k in 1..n/3)", |n| {
        (n - n / 3..n).map(|left| vec![left]).collect()
    });
    Case::try_every_offer(third, std::iter::once(3..30).collect(), Play::Normal, &ASKS);
    // Where one option may be forbidden, a Nim heap of 2n or 2n + 1 has the values of a heap of n. It has no other quantity.
    let halved = Rules::Heap("block(nim, 1)", |n| (0..n / 2 * 2).map(|left| vec![left]).collect());
    Case::try_every_offer(halved, std::iter::once(0..13).collect(), Play::WithDraws, &ASKS[..2]);
    // While it has two heaps, this is Nim on them.
    let listed = Rules::Pair(
        "rule(h...: h[:i] + [k] + h[i+1:] for i in 0..1 for k in 0..h[i]-1)",
        |x, y| (0..x).map(|left| [left, y]).chain((0..y).map(|left| [x, left])).collect(),
    );
    Case::try_every_offer(listed, vec![0..4, 0..6], Play::Misere, &ASKS[..3]);
    // A path of Node Kayles is a row of Dawson's game. Its moves are written otherwise, so only its values are compared.
    let paths = Rules::Heap("nodekayles(path)", |n| Rules::Octal(vec![0, 1, 3, 7]).leaves(n));
    Case::try_every_offer(paths.beside_nim(), vec![0..2, 0..9], Play::Normal, &ASKS[..2]);
}

#[test]
fn every_offer_agrees_with_the_definition() {
    let play =
        prop_oneof![3 => Just(Play::Normal), 2 => Just(Play::Misere), 1 => Just(Play::WithDraws)];
    let cases = (Rules::arbitrary(), play).prop_flat_map(|(rules, play)| {
        let most: u64 = [0, 13, 7, 5, 4, 3][rules.heaps()];
        let range = (0..most, 1..=most).prop_map(|(start, end)| start % end..end);
        (prop::collection::vec(range, rules.heaps()), Just(rules), Just(play))
    });
    let run = TestRunner::new(seeded(300)).run(&cases, |(ranges, rules, play)| {
        Case::try_every_offer(rules, ranges, play, &ASKS);
        Ok(())
    });
    run.unwrap();
    try_rare_games();
    let proved = &FAVOUR.lock().unwrap().proved_themselves;
    let untried: Vec<_> = (0..STRATEGIES.len()).filter(|number| !proved.contains(number)).collect();
    assert!(untried.is_empty(), "no case has a task for the strategies at {untried:?}");
}
