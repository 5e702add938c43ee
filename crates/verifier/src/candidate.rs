//! A formula for the P-positions or for the value, as a description that is still to be proved.

use grundy_automata::{Formula, Linear, Logic, Track};
use grundy_base::error::Result;
use grundy_games::expression::{Binary, Comparison, Expression, Quantity, Question};
use num_bigint::BigInt;

use crate::terms::{Requirement, Translated, Translator};
use crate::{Description, Form};

#[derive(Clone)]
pub struct Candidate {
    pub requirement: Requirement,
    form: Form,
    /// On the tracks of the description.
    members: Formula,
}

impl Candidate {
    /// For outcomes the formula is a condition that holds just at the P-positions. It asks no question.
    pub fn new(names: &[String], formula: &Expression, quantity: &Quantity) -> Translated<Self> {
        if *quantity == Quantity::Outcome {
            return Self::of_members(names, formula, Form::Outcomes);
        }
        let value = Expression::Variable(names.len());
        let is_value = Expression::Chain(value.into(), vec![(Comparison::Equal, formula.clone())]);
        Self::of_members(names, &is_value, Form::Values)
    }

    /// What a claim such as `outcome == P <=> …` or `value == …` would have the quantity be.
    pub(crate) fn of_claim(
        names: &[String],
        claim: &Expression,
        quantity: &Quantity,
    ) -> Option<Self> {
        let may_define = match claim {
            Expression::Chain(_, links) => matches!(links[..], [(Comparison::Equal, _)]),
            _ => matches!(claim, Expression::Binary(Binary::Equivalent, _)),
        };
        let (form, value) = match quantity {
            Quantity::Outcome => (Form::Outcomes, Expression::Number(BigInt::ZERO)),
            _ => (Form::Values, Expression::Variable(names.len())),
        };
        let outcome =
            Expression::binary(Binary::Min, value.clone(), Expression::Number(BigInt::ONE));
        let own = |quantity| Expression::Ask(Question::Quantity(quantity), Vec::new());
        let members = claim
            .replaced(&own(Quantity::Value), &value)
            .replaced(&own(Quantity::Outcome), &outcome);
        (may_define && !members.has_question())
            .then(|| Self::of_members(names, &members, form).ok())?
    }

    fn of_members(names: &[String], condition: &Expression, form: Form) -> Translated<Self> {
        let tracks = names.len() as Track + 1;
        let mut translator = Translator::new(names.len(), tracks);
        translator.names = [names, &[Quantity::Value.to_string()]].concat();
        let scope = Vec::from_iter((0..tracks).map(Linear::track));
        let members = translator.patiently(|translator| translator.truth(condition, &scope))?.yes;
        Ok(Self { requirement: translator.requirement, form, members })
    }

    /// The logic's numeration must be one that it allows.
    pub fn description(&self, logic: &Logic, bounds: &[Option<u64>]) -> Result<Description> {
        assert!(self.requirement.allows(logic.numeration()));
        let limits = (0..).zip(bounds).filter_map(|(track, bound)| {
            Some(Formula::at_most(&Linear::track(track), &Linear::number((*bound)?)))
        });
        let members = logic.decide(&Formula::all(limits.chain([self.members.clone()])))?;
        let tracks = bounds.len() as Track + Track::from(self.form == Form::Values);
        let automaton = logic.also_on(&members, &Vec::from_iter(0..tracks))?;
        Ok(Description { form: self.form, automaton, bounds: bounds.to_vec() })
    }
}
