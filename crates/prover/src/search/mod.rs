//! The search for a proved description: ever larger tables, and on each of them every numeration, and a formula.

mod by_formula;

use grundy_automata::{Formula, Linear, Logic, Numeration, Set, Track};
use grundy_base::error::{ErrorKind, Result};
use grundy_base::words::joined;
use grundy_games::expression::Quantity;
use grundy_games::game::Shape;
use grundy_games::game::{Axis, heap_names};
use grundy_planner::{Region, Session};
use grundy_verifier::{
    Candidate, Description, Form, LinearGame, Proof, Ranking, Requirement, Statement,
};
use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use self::by_formula::{Terms, Verdict, WORK_OF_LIKELY_FORMULA, corner_for_formula};
use crate::Effort;
use crate::formulas::{Examples, Guess};
use crate::learner::{digits_within, guess};
use crate::ranking::ranking_of;
use crate::sample::Sample;

/// In the order in which they are tried. The bases 4, 8 and 9 have the same automatic sets as 2 and 3.
#[rustfmt::skip]
const RECURRENCES: [&[u8]; 18] = [
    &[2], &[1, 1], &[2, 1], &[3], &[1, 1, 1], &[3, 1], &[5], &[2, 2], &[4, 1], &[6], &[7], &[10],
    &[3, 2], &[3, 3], &[5, 1], &[1, 1, 1, 1], &[2, 1, 1], &[6, 1],
];
const FIRST_SIDE: u64 = 4;
/// A heap that is asked about only up to this size may be solved only that far.
const GREATEST_BOUND: u64 = 64;
/// Values that all lie below this become the outputs of an automaton that reads only the heaps.
const MOST_OUTPUTS: u32 = 256;
/// A new guess may be wrong, and its refutation huge. So it gets little work, unless the table has many members for each of its
/// states. A guess that a larger table repeats gets any.
const WORK_OF_GUESS: u64 = 1 << 17;
const WORK_OF_LIKELY_GUESS: u64 = 1 << 25;
const MEMBERS_PER_LIKELY_STATE: usize = 32;
pub struct Question<'q> {
    pub shape: &'q Shape,
    /// The value or the outcome.
    pub quantity: Quantity,
    /// For each heap, the greatest size that matters, if there is one.
    pub reach: Vec<Option<BigInt>>,
    pub requirement: Requirement,
    /// For the text of a formula.
    pub names: &'q [String],
    /// It is tried before any table.
    pub suggestion: Option<&'q Candidate>,
}

#[derive(Default)]
pub struct Finding {
    pub proof: Option<Proof>,
    /// Without a proof, a guess that two tables have given alike.
    pub observed: Option<Description>,
    /// The formula that gave the one or the other, if one did.
    pub formula: Option<Guess>,
    /// The side of the largest table.
    pub searched: u64,
    /// Without a proof, what stood in the way, as a clause.
    pub obstacle: String,
    /// Whether that is only the size of the tables.
    pub may_need_more: bool,
}

/// What proofs are sought with.
struct Prover {
    game: LinearGame,
    ranking: Ranking,
}

pub fn describe(session: &Session, question: &Question, effort: Effort) -> Result<Finding> {
    let context = &session.context;
    question.shape.ensure_blocking_is_defined(context.convention, &question.quantity)?;
    let mut search = Search { session, question, finding: Finding::default() };
    let stop = match context.budget.watch.within(effort.seconds, || search.run(effort)) {
        Ok(Some(())) => return Ok(search.finding),
        Ok(None) => "the time was up".to_string(),
        Err(error) if error.kind() == ErrorKind::TooLarge => {
            format!("more would be {}", error.to_string().lines().next().unwrap_or_default())
        }
        Err(error) => return Err(error),
    };
    let mut finding = search.finding;
    finding.obstacle = if finding.obstacle.is_empty() {
        stop
    } else {
        format!("{}, and {stop}", finding.obstacle)
    };
    Ok(finding)
}

/// The proofs of what a logic has been given: for the game itself if that is asked about, and then for each other.
pub type Proofs = Vec<Option<Proof>>;

/// A logic that can decide a statement, with its proofs. Or else what was found in their place.
pub fn logic_for<'s>(
    session: &'s Session,
    statement: &Statement,
    effort: Effort,
) -> Result<Result<(Logic<'s>, Proofs), Finding>> {
    let Statement { shape, requirement, reach, names, suggestion, others, .. } = statement;
    let letters = |heaps: usize| heap_names(None, &vec![Axis::from(0); heaps]);
    let of_others =
        others.iter().map(|(other, ..)| letters(other.heaps)).collect::<Result<Vec<_>>>()?;
    let question = |shape, quantity: &Quantity, reach: &Vec<_>, names, suggestion| Question {
        shape,
        quantity: quantity.clone(),
        reach: reach.clone(),
        requirement: requirement.clone(),
        names,
        suggestion,
    };
    let own = statement
        .quantity
        .as_ref()
        .map(|quantity| question(shape, quantity, reach, &names[..], suggestion.as_ref()));
    let others = others.iter().zip(&of_others).map(|((other, quantity, reach), names)| {
        Some(question(&other.origin().shape, quantity, reach, names, None))
    });
    let mut questions = Vec::from_iter([own].into_iter().chain(others));

    // All must be read in one numeration. The game that comes first sets it, and a game that has no automaton in that comes first next.
    let mut order = Vec::from_iter((0..questions.len()).filter(|&game| questions[game].is_some()));
    let mut turns = order.len();
    'orders: loop {
        let mut proofs: Proofs = questions.iter().map(|_| None).collect();
        let mut required = requirement.clone();
        for place in 0..order.len() {
            let question = questions[order[place]].as_mut().expect("it is asked");
            question.requirement = required.clone();
            let mut finding = describe(session, question, effort)?;
            let Some(proof) = finding.proof.take() else {
                turns -= 1;
                if place == 0 || turns == 0 {
                    return Ok(Err(finding));
                }
                order[..=place].rotate_right(1);
                continue 'orders;
            };
            required.0.get_or_insert((
                *proof.description.automaton.numeration(),
                "another game of the claim".into(),
            ));
            proofs[order[place]] = Some(proof);
        }
        let logic = Logic::new(&required.numeration(), &session.context.budget);
        let descriptions = Vec::from_iter(
            proofs.iter().map(|proof| proof.as_ref().map(|proof| &proof.description)),
        );
        return Ok(Ok((Statement::given(logic, &descriptions)?, proofs)));
    }
}

struct Search<'s> {
    session: &'s Session,
    question: &'s Question<'s>,
    finding: Finding,
}

/// What has become of one numeration.
struct Trial {
    numeration: Numeration,
    /// Of the last table that it was tried on, and the guess there.
    digits: usize,
    guess: Option<Description>,
    is_refuted: bool,
}

impl Search<'_> {
    fn run(&mut self, effort: Effort) -> Result<()> {
        let heaps = self.question.reach.len();
        let small = |reach: &Option<BigInt>| {
            reach
                .as_ref()
                .and_then(|reach| reach.max(&BigInt::ZERO).to_u64())
                .filter(|&bound| bound <= GREATEST_BOUND)
        };
        let mut bounds = self.question.reach.iter().map(small).collect_vec();
        let (prover, requirement) = match self.prover()? {
            Ok(both) => both,
            Err(obstacle) => {
                let effort = effort.at_most(Effort::UNASKED);
                self.finding.obstacle = obstacle;
                let wanted = &self.question.requirement;
                return if effort.observes {
                    self.learn(None, wanted, &bounds, effort)
                } else {
                    Ok(())
                };
            }
        };
        let logic = Logic::new(&requirement.numeration(), &self.session.context.budget);
        while let Some(heap) = prover.game.escaping_heap(&logic, &bounds)? {
            bounds[heap] = None;
        }
        let whole =
            Terms { prover: Some(&prover), requirement: &requirement, bounds: &vec![None; heaps] };
        if let Some(candidate) = self.question.suggestion
            && self.try_candidate(candidate, &whole, WORK_OF_LIKELY_FORMULA)? == Verdict::Proved
        {
            return Ok(());
        }
        // The whole game may have a smaller automaton than a part of it.
        if bounds.iter().any(Option::is_some) {
            self.learn(
                Some(&prover),
                &requirement,
                &vec![None; heaps],
                effort.at_most(Effort::BRIEF),
            )?;
        }
        if self.finding.proof.is_none() {
            self.learn(Some(&prover), &requirement, &bounds, effort)?;
        }
        Ok(())
    }

    /// With the numeration that the game and the question leave. Or else the obstacle.
    fn prover(&self) -> Result<Result<(Prover, Requirement), String>> {
        let Question { shape, reach, requirement, .. } = self.question;
        let linear = LinearGame::new(shape, reach.len())
            .and_then(|game| Ok((game.requirement.and(requirement)?, game)));
        let (requirement, game) = match linear {
            Ok(both) => both,
            Err(obstacle) => return Ok(Err(obstacle.0)),
        };
        let logic = Logic::new(&requirement.numeration(), &self.session.context.budget);
        Ok(match ranking_of(&logic, &game)? {
            Some(ranking) => Ok((Prover { game, ranking }, requirement)),
            None => Err("no weighted sums of the heaps were found to show that play ends".into()),
        })
    }

    fn learn(
        &mut self,
        prover: Option<&Prover>,
        requirement: &Requirement,
        bounds: &[Option<u64>],
        effort: Effort,
    ) -> Result<()> {
        let Question { shape, quantity, .. } = self.question;
        let numerations =
            RECURRENCES.iter().map(|recurrence| Numeration::new(recurrence).expect("it is greedy"));
        let trial = |numeration| Trial { numeration, digits: 1, guess: None, is_refuted: false };
        let mut trials = numerations
            .filter(|numeration| requirement.allows(numeration))
            .map(trial)
            .collect_vec();
        let tried = match &requirement.0 {
            Some((numeration, term)) => format!("{numeration}, which `{term}` needs"),
            None => format!(
                "any of {} numerations ({}, …)",
                trials.len(),
                joined(trials.iter().map(|trial| &trial.numeration).take(5), ", ")
            ),
        };
        let open_heaps = bounds.iter().filter(|bound| bound.is_none()).count();
        let growth = if open_heaps == 1 { 4 } else { 2 };
        // A box that is finite is learnt from twice its digits.
        let last_side =
            if open_heaps == 0 { effort.side.min(4 * GREATEST_BOUND.pow(2)) } else { effort.side };
        let sides = std::iter::successors(Some(FIRST_SIDE.min(last_side)), |&side| {
            (side < last_side).then(|| last_side.min(growth * side))
        });
        let mut members = f64::INFINITY;
        let mut expected_members = 0.0;
        let terms = Terms { prover, requirement, bounds };
        // A formula that one table has given, and that little work could not decide.
        let mut pending = None;
        let mut last_corner = None;
        for side in sides {
            let ends = bounds
                .iter()
                .map(|bound| bound.map_or(side, |bound| side.min(bound + 1)))
                .collect_vec();
            let cells: f64 = ends.iter().map(|&end| end as f64).product();
            let is_affordable = cells <= effort.cells && expected_members <= effort.members;
            let Some(region) =
                Region::checked(ends.iter().map(|&end| 0..end).collect()).filter(|_| is_affordable)
            else {
                break;
            };
            let plan = self.session.plan(shape, &region, quantity)?;
            if self.session.cost(&plan).seconds > effort.seconds_per_table {
                break;
            }
            let Some(sample) = Sample::of_plan(self.session, plan, quantity, &region, side)? else {
                break;
            };
            self.finding.searched = side;
            let earlier = std::mem::replace(&mut members, sample.members.len() as f64);
            expected_members = members * members / earlier.max(1.0);

            let mut is_proof_too_large = false;
            for trial in &mut trials {
                self.session.context.budget.watch.report_in_detail("guessing", || {
                    format!("side {side}, {}", trial.numeration)
                })?;

                is_proof_too_large |= !self.try_numeration(trial, &sample, &terms, effort)?;
                if self.finding.proof.is_some() {
                    return Ok(());
                }
            }
            let corner = corner_for_formula(&ends)
                .filter(|corner| effort.seeks_formula && Some(corner) != last_corner.as_ref());
            if let Some(corner) = corner {
                let budget = &self.session.context.budget;
                let examples =
                    Examples::of_sample(budget, &sample, last_corner.insert(corner).clone())?;
                self.try_formula(&examples, &mut pending, &terms)?;
            } else if let Some(guess) = pending.take() {
                self.settle(guess, &terms, WORK_OF_LIKELY_FORMULA)?;
            }
            if self.finding.proof.is_some() {
                return Ok(());
            }
            is_proof_too_large |= self.finding.formula.is_some();
            if prover.is_some() {
                self.finding.may_need_more = !is_proof_too_large;
                self.finding.obstacle = match is_proof_too_large {
                    true => format!(
                        "a guess fits the tables up to side {side}, but its proof grows too large"
                    ),
                    false => format!(
                        "the tables up to side {side} show no formula, and no automaton in {tried}"
                    ),
                };
            }
        }
        if let Some(guess) = pending {
            self.settle(guess, &terms, WORK_OF_LIKELY_FORMULA)?;
        }
        if self.finding.obstacle.is_empty() {
            self.finding.obstacle = "even the least table is too large".into();
        }
        Ok(())
    }

    /// Says no if a repeated guess could be neither proved nor refuted.
    fn try_numeration(
        &mut self,
        trial: &mut Trial,
        sample: &Sample,
        &Terms { prover, bounds, .. }: &Terms,
        effort: Effort,
    ) -> Result<bool> {
        let context = &self.session.context;
        let digits = digits_within(&trial.numeration, sample.side);
        if digits <= trial.digits {
            return Ok(true);
        }
        let logic = Logic::new(&trial.numeration, &context.budget);
        let form =
            if self.question.quantity == Quantity::Value { Form::Values } else { Form::Outcomes };
        let description = guess(&logic, sample)?.map(|automaton| Description {
            form,
            automaton,
            bounds: bounds.to_vec(),
        });
        let is_repeated = description == trial.guess;
        if !is_repeated {
            self.finding.observed.take_if(|observed| Some(&*observed) == trial.guess.as_ref());
            trial.is_refuted = false;
        }
        (trial.digits, trial.guess) = (digits, description);
        let Some(description) = trial.guess.as_ref().filter(|_| !trial.is_refuted) else {
            return Ok(true);
        };
        if is_repeated {
            self.finding.observed.get_or_insert_with(|| description.clone());
        }
        let Some(Prover { game, ranking }) = prover else { return Ok(true) };
        let is_likely =
            sample.members.len() >= MEMBERS_PER_LIKELY_STATE * description.automaton.states();
        let work = if is_likely { WORK_OF_LIKELY_GUESS } else { WORK_OF_GUESS };
        let logic = logic.with_work(if is_repeated { effort.work } else { work });
        context.budget.watch.report_in_detail("proving", || {
            format!("{} states, {}", description.automaton.states(), trial.numeration)
        })?;
        let proof = Proof { description: description.clone(), ranking: ranking.clone() };
        match proof.flaw(&logic, game, context.convention) {
            Ok(None) => {
                let logic = Logic::new(&trial.numeration, &context.budget);
                let description = with_bounded_values(&logic, proof.description)?;
                self.finding.proof = Some(Proof { description, ..proof });
                self.finding.formula = None;
            }
            Ok(Some(_)) => {
                self.finding.observed.take_if(|observed| observed == description);
                trial.is_refuted = true;
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(!is_repeated),
            Err(error) => return Err(error),
        }
        Ok(true)
    }
}

/// If the values are few, the automaton that has them as its outputs.
pub fn with_bounded_values(logic: &Logic, description: Description) -> Result<Description> {
    let value = description.bounds.len() as Track;
    if description.form != Form::Values {
        return Ok(description);
    }
    let heaps = Vec::from_iter(0..value);
    let values = logic.projected(&description.automaton, &heaps)?;
    let is_large = Formula::at_most(&Linear::number(MOST_OUTPUTS), &Linear::track(value));
    if !logic.decide(&Formula::all([Formula::of(&values), is_large]))?.is_empty() {
        return Ok(description);
    }
    let mut automaton: Set = logic.also_on(&logic.nothing()?, &heaps)?;
    for number in 0..MOST_OUTPUTS {
        if values.output_at(&[number.into()])? == 1 {
            let with_value =
                logic.intersection(&description.automaton, &logic.only(value, &number.into())?)?;
            let positions = logic.projected(&with_value, &[value])?;
            automaton = logic.combined(&automaton, &positions, &|earlier, has_it| {
                earlier.max(has_it * (number + 1))
            })?;
        }
    }
    Ok(Description { form: Form::BoundedValues, automaton, ..description })
}
