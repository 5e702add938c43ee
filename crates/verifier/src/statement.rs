//! What a user asks about a game, as formulas: the positions on some axes, a condition on them, and a claim.

use std::sync::Arc;

use grundy_automata::{Formula, Linear, Logic, Track};
use grundy_base::error::{Error, Result};
use grundy_base::words::{abridged, joined};
use grundy_games::expression::{self, Expression, OtherGame, Quantity};
use grundy_games::game::{Axis, Extent, Game, Shape, heap_names};
use grundy_games::syntax::{Scope, read_expression};
use itertools::{Itertools, iproduct};
use num_bigint::{BigInt, BigUint};

use crate::conditions::Truth;
use crate::terms::{Asked, Case, Obstacle, Requirement, SETS_PER_GAME, Translated, Translator};
use crate::{Candidate, Description};

/// Its heaps are on the tracks 0, 1, …. Its formulas need a logic that is given the [`sets`](crate::Description::sets) of a description.
pub struct Statement {
    pub shape: Shape,
    pub names: Vec<String>,
    /// The least size of each heap, and the greatest if it has one.
    pub corners: Vec<(BigUint, Option<BigUint>)>,
    /// What else the axes say: steps, lists, and ends that use the heaps before.
    ties: Vec<Formula>,
    /// Where an axis would start at a negative size.
    negative: Vec<Formula>,
    condition: Truth,
    claim: Truth,
    /// Of a statement about a number, and not about a claim.
    term: Vec<Case>,
    pub requirement: Requirement,
    /// What it needs to know of the game, if anything.
    pub quantity: Option<Quantity>,
    /// For each heap, the greatest size that it asks about, if there is one.
    pub reach: Vec<Option<BigInt>>,
    /// The same two for each further game that it asks about.
    pub others: Vec<(Arc<OtherGame>, Quantity, Vec<Option<BigInt>>)>,
    /// What the claim itself says that quantity is, if it does. It may be right where no table shows an automaton.
    pub suggestion: Option<Candidate>,
    doubts: Vec<Formula>,
    /// Whether a term in it is a fault at some number.
    may_fault: bool,
}

const ON_LISTS: &str = "an automaton reads a fixed number of heaps, and no list";

/// The ends of an axis that are expressions.
type Ends = [Option<Expression>; 2];

impl Statement {
    /// Without a claim, it is that each position exists.
    pub fn new(
        game: &Game,
        axes: &[Axis],
        conditions: &[expression::Formula],
        claim: Option<&expression::Formula>,
    ) -> Result<Translated<Self>> {
        Self::read(game, axes, conditions, claim, false)
    }

    /// That a formula has a value. [`with_term`](Self::with_term) gives those values.
    pub fn of_term(
        game: &Game,
        axes: &[Axis],
        conditions: &[expression::Formula],
        term: &expression::Formula,
    ) -> Result<Translated<Self>> {
        Self::read(game, axes, conditions, Some(term), true)
    }

    fn read(
        game: &Game,
        axes: &[Axis],
        conditions: &[expression::Formula],
        claim: Option<&expression::Formula>,
        is_term: bool,
    ) -> Result<Translated<Self>> {
        if axes.iter().any(|axis| {
            matches!(axis.extent, Extent::FixedAt(_) | Extent::Vertices | Extent::Partitions(_))
        }) {
            return Ok(Err(Obstacle("an automaton reads only heaps that are numbers".into())));
        }
        if game.has_list() {
            return Ok(Err(Obstacle(ON_LISTS.into())));
        }
        let shape = game.shape(axes.len())?;
        let names = heap_names(Some(game), axes)?;
        let ends = |(heap, axis): (usize, &Axis)| -> Result<Ends> {
            let read = |text: &String| read_expression(text, Scope::Earlier(&names[..heap]));
            let last = match &axis.extent {
                Extent::Until(last) => Some(read(last)?),
                Extent::Length(_) => axis.length(&names[heap]).map(|_| None)?,
                _ => None,
            };
            Ok([axis.start.as_ref().map(read).transpose()?, last])
        };
        let ends: Vec<_> = axes.iter().enumerate().map(ends).try_collect()?;
        let conditions: Vec<_> =
            conditions.iter().map(|formula| formula.bound_to(&names)).try_collect()?;
        let claim = claim.map(|formula| formula.bound_to(&names)).transpose()?;
        Ok(Self::translated(
            shape,
            names,
            axes.iter().zip(ends),
            &conditions,
            claim.as_ref(),
            is_term,
        ))
    }

    fn translated<'a>(
        shape: Shape,
        names: Vec<String>,
        axes: impl Iterator<Item = (&'a Axis, Ends)>,
        conditions: &[Expression],
        claim: Option<&Expression>,
        is_term: bool,
    ) -> Translated<Self> {
        let heaps = names.len();
        // The track after the heaps is kept for the value of a term.
        let mut translator = Translator::new(heaps, heaps as Track + 1);
        translator.names.clone_from(&names);
        let sizes = (0..heaps as Track).map(Linear::track).collect_vec();
        let (term, claim) = if is_term { (claim, None) } else { (None, claim) };
        let term = term
            .map(|term| translator.patiently(|translator| translator.term(term, &sizes)))
            .transpose()?;
        let has_value = |cases: &Vec<Case>| Truth::of_cases(cases, |_| Formula::constant(true));
        let mut truth =
            |condition| translator.patiently(|translator| translator.truth(condition, &sizes));
        let mut statement = Self {
            shape,
            names,
            corners: Vec::new(),
            ties: Vec::new(),
            negative: Vec::new(),
            condition: conditions
                .iter()
                .try_fold(Truth::constant(true), |earlier, next| Ok(earlier.and(truth(next)?)))?,
            claim: claim.map_or_else(
                || Ok(term.as_ref().map_or(Truth::constant(true), has_value)),
                truth,
            )?,
            term: term.unwrap_or_default(),
            requirement: Requirement::default(),
            quantity: None,
            reach: Vec::new(),
            others: Vec::new(),
            suggestion: None,
            doubts: Vec::new(),
            may_fault: false,
        };
        for (axis, ends) in axes {
            translator
                .without_faults(|translator| statement.add_axis(translator, axis, &ends, &sizes))?;
        }
        let needed = |asked: &Asked| {
            let reach = |heap: usize| {
                let sizes =
                    asked.positions.iter().map(|position| statement.greatest(&position[heap]));
                sizes.collect::<Option<Vec<_>>>()?.into_iter().max()
            };
            let reach =
                (0..asked.other.as_ref().map_or(heaps, |other| other.heaps)).map(reach).collect();
            (if asked.is_for_value { Quantity::Value } else { Quantity::Outcome }, reach)
        };
        let (quantity, reach) = needed(&translator.asked[0]);
        let of_other = |asked: &Asked| {
            let (quantity, reach) = needed(asked);
            Some((asked.other.clone()?, quantity, reach))
        };
        let others = translator.asked.iter().filter_map(of_other).collect_vec();
        if others.iter().any(|(other, ..)| other.game().has_list()) {
            return Err(Obstacle(ON_LISTS.into()));
        }
        let suggestion =
            claim.and_then(|claim| Candidate::of_claim(&statement.names, claim, &quantity));
        let Translator { requirement, doubts, asked, partial_terms, .. } = translator;
        Ok(Self {
            requirement,
            quantity: (!asked[0].positions.is_empty()).then_some(quantity),
            others,
            reach,
            suggestion,
            doubts,
            may_fault: partial_terms > 0,
            ..statement
        })
    }

    /// A logic that is given the descriptions of the game itself, if it needs one, and of each other.
    pub fn given<'b>(logic: Logic<'b>, descriptions: &[Option<&Description>]) -> Result<Logic<'b>> {
        let mut all = Vec::new();
        for (description, games) in descriptions.iter().zip(1..) {
            all.extend(
                description
                    .map(|description| description.sets(&logic))
                    .transpose()?
                    .into_iter()
                    .flatten(),
            );
            // It asks for no set that a description lacks.
            all.resize(games * SETS_PER_GAME, logic.nothing()?);
        }
        Ok(logic.given(all))
    }

    fn greatest(&self, term: &Linear) -> Option<BigInt> {
        term.greatest(|track| Some(self.corners.get(track as usize)?.1.clone()?.into()))
    }

    fn add_axis(
        &mut self,
        translator: &mut Translator,
        axis: &Axis,
        ends: &Ends,
        sizes: &[Linear],
    ) -> Translated<()> {
        let size = &sizes[self.corners.len()];
        let number = |number: &BigUint| Linear::number(number.clone());
        if let Some(listed) = axis.list() {
            self.ties
                .push(Formula::any(listed.iter().map(|each| Formula::equal(size, &number(each)))));
            let (least, greatest) =
                listed.iter().minmax().into_option().expect("a list has a size");
            self.corners.push((least.clone(), Some(greatest.clone())));
            return Ok(());
        }
        let [starts, lasts] = ends
            .each_ref()
            .map(|end| end.as_ref().map(|end| translator.term(end, sizes)).transpose());
        let starts = starts?;
        let lasts = lasts?;
        let greatest_of = |cases: &[Case]| {
            let each =
                cases.iter().map(|case| self.greatest(&case.value)).collect::<Option<Vec<_>>>()?;
            each.into_iter().max()?.max(BigInt::ZERO).to_biguint()
        };
        let greatest = match (&axis.extent, &starts, &lasts) {
            (_, _, Some(lasts)) => greatest_of(lasts),
            (Extent::Fixed, Some(starts), _) => {
                greatest_of(starts).map(|start| start + &axis.first)
            }
            (Extent::Fixed, ..) => Some(axis.first.clone()),
            (Extent::Length(length), ..) => Some(&axis.first + (length - 1u8) * &axis.step),
            _ => None,
        };

        // The corners say where a plain range starts, so its tie needs only the remainder of that.
        let is_plain = starts.is_none();
        let offset = number(&if is_plain { &axis.first % &axis.step } else { axis.first.clone() });
        let starts = starts.unwrap_or_else(|| vec![Case::always(Linear::default())]);
        let steps = translator.new_track();
        let step =
            if axis.is_fixed() && !is_plain { BigInt::ZERO } else { axis.step.clone().into() };
        let is_on_step = |start: &Case| {
            let on_step = &(&start.value + &offset) + &(&Linear::track(steps) * &step);
            start.clone().hiding([steps]).holds_with(Formula::equal(size, &on_step))
        };
        let endless = [Case::always(Linear::default())];
        let is_negative = |(start, last): (&Case, &Case)| {
            let first = &start.value + &offset;
            let has_size = if lasts.is_some() {
                Formula::at_most(&first, &last.value)
            } else {
                Formula::constant(true)
            };
            start
                .and(last, ())
                .holds_with(Formula::all([Formula::less(&first, &Linear::default()), has_size]))
        };
        let negative =
            Formula::any(iproduct!(&starts, lasts.as_deref().unwrap_or(&endless)).map(is_negative));
        self.negative.push(Formula::all([negative, self.positions()]));
        self.ties.push(Formula::any(starts.iter().map(is_on_step)));
        if let Some(lasts) =
            lasts.filter(|_| ends[1].iter().any(|last| !matches!(last, Expression::Number(_))))
        {
            self.ties.push(Formula::any(
                lasts.iter().map(|last| last.holds_with(Formula::at_most(size, &last.value))),
            ));
        }
        self.corners.push((if is_plain { axis.first.clone() } else { BigUint::ZERO }, greatest));
        Ok(())
    }

    pub fn tracks(&self) -> Vec<Track> {
        (0..self.names.len() as Track).collect()
    }

    /// Those on the axes.
    pub fn positions(&self) -> Formula {
        Formula::all(self.ties.iter().cloned().chain([self.between_corners()]))
    }

    pub fn between_corners(&self) -> Formula {
        let facts = (0..).zip(&self.corners).flat_map(|(track, (least, greatest))| {
            let (size, number) =
                (Linear::track(track), |end: &BigUint| Linear::number(end.clone()));
            let is_low_enough =
                greatest.as_ref().map(|greatest| Formula::at_most(&size, &number(greatest)));
            [Formula::at_most(&number(least), &size)].into_iter().chain(is_low_enough)
        });
        Formula::all(facts)
    }

    /// Between the corners, this and the next three hold just at the positions that meet the condition and the claim,
    pub fn meeting(&self) -> Formula {
        self.tied(Formula::all([self.condition.yes.clone(), self.claim.yes.clone()]))
    }

    /// at those that meet the condition but not the claim,
    pub fn failing(&self) -> Formula {
        self.tied(Formula::all([self.condition.yes.clone(), self.claim.no.clone()]))
    }

    /// at those where one of them asks about a negative heap,
    pub fn skipped(&self) -> Formula {
        self.tied(self.condition.and(self.claim.clone()).is_undefined())
    }

    /// and at some more than those that the first two have, but that are skipped after all, by the order of a quantifier's turns.
    pub fn doubtful(&self) -> Formula {
        self.tied(Formula::any(self.doubts.iter().cloned()))
    }

    /// At the positions that meet the condition, the track after the heaps holds the term with this sign, unless that is negative.
    pub fn with_term(&self, sign: i8) -> Formula {
        let held = &Linear::track(self.names.len() as Track) * &sign.into();
        let is_held = Formula::any(
            self.term.iter().map(|case| case.holds_with(Formula::equal(&held, &case.value))),
        );
        self.tied(Formula::all([self.condition.yes.clone(), is_held]))
    }

    fn tied(&self, formula: Formula) -> Formula {
        Formula::all([formula].into_iter().chain(self.ties.iter().cloned()))
    }

    /// Whether one of those four holds anywhere on the axes.
    pub fn is_met(&self, logic: &Logic, formula: Formula) -> Result<bool> {
        Ok(!logic.decide(&Formula::all([formula, self.between_corners()]))?.is_empty())
    }

    /// The first of the positions with the least sum at which one of them holds.
    pub fn least(&self, logic: &Logic, formula: Formula) -> Result<Option<Vec<BigUint>>> {
        logic.least_member(
            &logic.decide(&Formula::all([formula, self.between_corners()]))?,
            &self.tracks(),
        )
    }

    /// If a formula may have a fault on the axes, which no automaton could tell from a position that is skipped.
    pub fn fault(&self, logic: &Logic) -> Result<Option<Obstacle>> {
        Ok((self.may_fault && self.is_met(logic, self.skipped())?).then(Obstacle::of_fault))
    }

    /// Refuses axes that give a heap a negative size, as a table does, and a formula that may have a fault on them.
    pub fn ensure_defined(&self, logic: &Logic) -> Result<()> {
        if let Some(fault) = self.fault(logic)? {
            return Err(Error::unproved(fault));
        }
        for (heap, negative) in self.negative.iter().enumerate() {
            let set = logic.also_on(&logic.decide(negative)?, &self.tracks()[..heap])?;
            if let Some(sizes) = logic.some_member(&set)? {
                let earlier = self
                    .names
                    .iter()
                    .zip(&sizes)
                    .map(|(name, size)| format!(", {name} = {}", abridged(size)));
                let name = &self.names[heap];
                return Err(Error::bad_input(format!(
                    "a heap cannot be negative, in the axis of heap {name}{}",
                    joined(earlier, "")
                )));
            }
        }
        Ok(())
    }
}
