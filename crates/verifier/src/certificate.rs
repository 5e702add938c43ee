//! A claim and its evidence, as a file. `docs/inside/certificates.md` has the format. Nothing in such a file is trusted.

use grundy_automata::{Digit, Edge, Logic, Numeration, State};
use grundy_base::budget::Budget;
use grundy_base::error::{Error, Result};
use grundy_base::json;
use grundy_base::order::Ordered;
use grundy_base::words::{abridged, counted, joined};
use grundy_games::expression::{Definitions, OtherGame, Quantity};
use grundy_games::game::{Convention, Game};
use grundy_games::syntax::read_game_with;
use itertools::Itertools;
use num_bigint::BigInt;
use serde::{Deserialize, Serialize};

use crate::{Description, Form, LinearGame, Proof, Ranking, Statement};

const VERSION: u64 = 1;
/// The most that a byte of JSON can take once it is read, which is in a list of empty lists.
const BYTES_PER_BYTE: usize = 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    version: u64,
    pub kind: Kind,
    pub game: String,
    pub misere: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub axes: Vec<String>,
    #[serde(default, rename = "where", skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<String>,
    /// A formula that holds, or the quantity that is described.
    pub claim: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranking: Ranking,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub automaton: Option<Transitions>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<Other>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub periods: Vec<Repeat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotient: Option<MonoidTable>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Automaton,
    Check,
    Period,
    Quotient,
    Recurrence,
    Theorem,
}

/// A further game that a claim asks about, with its evidence.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Other {
    name: String,
    game: String,
    ranking: Ranking,
    automaton: Transitions,
}

/// An automaton, without its dead state.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transitions {
    form: Form,
    recurrence: Vec<Digit>,
    bounds: Vec<Option<u64>>,
    states: usize,
    accepting: Vec<State>,
    /// Of each accepting state, if the values are bounded.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    values: Vec<u32>,
    edges: Vec<Edge>,
}

/// The period of one row, or the vector of a quadrant. Its numbers are text, since they may be of any size.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    pub preperiod: String,
    pub period: Vec<String>,
    pub saltus: String,
    /// How many sizes of a heap the proof looks at.
    pub terms: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MonoidTable {
    pub products: Vec<Vec<u16>>,
    pub p_portion: Vec<u16>,
    pub heaps: Vec<u16>,
    /// The preperiod and the period of the heaps' elements, unless it is partial.
    pub cycle: Option<[u64; 2]>,
}

/// What came of checking a certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ruling {
    /// What the certificate claims, as a sentence.
    pub statement: String,
    /// Why its evidence does not show that. None if it does.
    pub flaw: Option<String>,
}

impl Ruling {
    /// Whether the statement is proved.
    pub fn stands(&self) -> bool {
        self.flaw.is_none()
    }

    #[doc(hidden)]
    pub fn new(statement: String, flaw: Option<String>) -> Self {
        Self { statement, flaw }
    }
}

impl Certificate {
    /// It has no evidence yet. It fails for a game that its text alone does not give.
    pub fn new(kind: Kind, game: &Game, convention: Convention, claim: String) -> Result<Self> {
        let certificate = Self {
            version: VERSION,
            kind,
            game: game.to_string(),
            misere: convention == Convention::Misere,
            axes: Vec::new(),
            conditions: Vec::new(),
            claim,
            ranking: Vec::new(),
            automaton: None,
            others: Vec::new(),
            periods: Vec::new(),
            quotient: None,
        };
        match certificate.game(&Budget::new(None)) {
            Ok(read) if !game.has_own_code() && read.to_string() == certificate.game => {
                Ok(certificate)
            }
            _ => Err(Error::bad_input(
                "a certificate needs a game that is all in its text, with no file and no function",
            )),
        }
    }

    pub fn with_proof(self, proof: &Proof) -> Self {
        Self {
            ranking: proof.ranking.clone(),
            automaton: Some(Transitions::of(&proof.description)),
            ..self
        }
    }

    /// None for a game that its text alone does not give.
    pub fn with_other(mut self, other: &OtherGame, proof: &Proof) -> Option<Self> {
        let Self { game, .. } =
            Self::new(self.kind, other.game(), self.convention(), String::new()).ok()?;
        let automaton = Transitions::of(&proof.description);
        self.others.push(Other {
            name: other.name.clone(),
            game,
            ranking: proof.ranking.clone(),
            automaton,
        });
        Some(self)
    }

    pub fn text(&self) -> String {
        json::text(self) + "\n"
    }

    /// It counts towards the budget for the rest of the job.
    pub fn read(text: &str, budget: &Budget) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u64,
        }
        budget.spend(text.len().saturating_mul(BYTES_PER_BYTE))?;
        let Head { version } = serde_json::from_str(text).map_err(Self::damaged)?;
        if version != VERSION {
            return Err(Self::damaged(format!(
                "it is of version {version}, and this release reads version {VERSION}"
            )));
        }
        serde_json::from_str(text).map_err(Self::damaged)
    }

    pub fn damaged(cause: impl std::fmt::Display) -> Error {
        Error::bad_input(format!("this is no certificate: {cause}"))
    }

    /// It opens no file, whatever the text names.
    pub fn game(&self, budget: &Budget) -> Result<Game> {
        Self::read_game(&self.game, budget)
    }

    fn read_game(text: &str, budget: &Budget) -> Result<Game> {
        read_game_with(text, budget, &mut |_| Err(Self::damaged("its game names a file")))
    }

    pub fn convention(&self) -> Convention {
        if self.misere { Convention::Misere } else { Convention::Normal }
    }

    /// As in "misère `wythoff`".
    pub fn title(&self, game: &Game) -> String {
        format!("{}`{game}`", self.convention().prefix())
    }

    /// For the kinds whose evidence is an automaton.
    pub fn verify(&self, budget: &Budget) -> Result<Ruling> {
        let game = self.game(budget)?;
        if self.kind == Kind::Check {
            return self.verify_claim(&game, budget);
        }
        let automaton =
            self.automaton.as_ref().ok_or_else(|| Self::damaged("it has no automaton"))?;
        let (quantity, what) = match automaton.form {
            Form::Outcomes => (Quantity::Outcome, "accepts just the P-positions"),
            _ => (Quantity::Value, "gives the value of every position"),
        };
        if self.claim != quantity.to_string()
            || !self.axes.is_empty()
            || !self.conditions.is_empty()
        {
            return Err(Self::damaged("its claim is not what its automaton describes"));
        }
        let logic = Logic::new(&automaton.numeration()?, budget);
        let flaw = self.description(&game, automaton, &self.ranking, &logic)?.err();
        let bounds = (1..)
            .zip(&automaton.bounds)
            .filter_map(|(heap, bound)| Some(format!(", with heap {heap} at most {}", (*bound)?)));
        let statement = format!(
            "an automaton of {} ({}) {what} of {} on {}{}",
            counted(automaton.states as u64, "state"),
            logic.numeration(),
            self.title(&game),
            counted(automaton.bounds.len() as u64, "heap"),
            joined(bounds, "")
        );
        Ok(Ruling { statement, flaw })
    }

    /// The description if it is proved, and else the flaw.
    fn description(
        &self,
        game: &Game,
        automaton: &Transitions,
        ranking: &Ranking,
        logic: &Logic,
    ) -> Result<Result<Description, String>> {
        let heaps = automaton.bounds.len();
        let shape = game.shape(heaps)?;
        shape.ensure_blocking_is_defined(self.convention(), &Quantity::Value)?;
        if ranking.iter().any(|weights| weights.len() != heaps) || ranking.len() > heaps {
            return Err(Self::damaged("its ranking does not fit the heaps"));
        }
        let linear = match LinearGame::new(&shape, heaps) {
            Ok(linear) if linear.requirement.allows(logic.numeration()) => linear,
            Ok(_) => return Ok(Err("the moves cannot be read in its numeration".into())),
            Err(obstacle) => return Ok(Err(obstacle.0)),
        };
        let Some(description) = automaton.description(logic)? else {
            return Ok(Err("a leading zero changes what the automaton says".into()));
        };
        let proof = Proof { description, ranking: ranking.clone() };
        Ok(proof.flaw(logic, &linear, self.convention())?.map_or(Ok(proof.description), Err))
    }

    fn verify_claim(&self, game: &Game, budget: &Budget) -> Result<Ruling> {
        let axes = game.axes(&self.axes)?;
        let mut games = Definitions::default();
        let named =
            self.others.iter().map(|other| (&other.name, &other.game)).unique().collect_vec();
        for (name, text) in &named {
            games = games.with_game(name, Self::read_game(text, budget)?)?;
        }
        let conditions: Vec<_> =
            self.conditions.iter().map(|text| games.formula(text)).try_collect()?;
        let claim = games.formula(&self.claim)?;
        let flaw = match Statement::new(game, &axes, &conditions, Some(&claim))? {
            Ok(statement) => self.flaw_of_claim(game, &statement, budget)?,
            Err(obstacle) => Some(obstacle.0),
        };
        let conditions =
            joined(conditions.iter().map(|condition| format!(", where `{condition}`")), "");
        let axes = joined(axes.iter().map(|axis| axis.text()), " ");
        let others =
            joined(named.iter().map(|(name, game)| format!(", with {name} = `{game}`")), "");
        Ok(Ruling {
            statement: format!(
                "`{claim}` holds in {} on {axes}{conditions}{others}",
                self.title(game)
            ),
            flaw,
        })
    }

    fn flaw_of_claim(
        &self,
        game: &Game,
        statement: &Statement,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let usual = || Ok(statement.requirement.numeration());
        let first = self.automaton.as_ref().or(self.others.first().map(|other| &other.automaton));
        let numeration = first.map_or_else(usual, Transitions::numeration)?;
        if !statement.requirement.allows(&numeration) {
            return Ok(Some("the claim cannot be read in the automaton's numeration".into()));
        }
        let logic = Logic::new(&numeration, budget);
        let own = statement.quantity.as_ref().map(|quantity| {
            (
                game,
                quantity,
                &statement.reach,
                self.automaton.as_ref().map(|automaton| (automaton, &self.ranking)),
            )
        });
        let others = statement.others.iter().map(|(asked, quantity, reach)| {
            let is_it = |other: &&Other| {
                other.name == asked.name && other.automaton.bounds.len() == asked.heaps
            };
            Some((
                asked.game(),
                quantity,
                reach,
                self.others.iter().find(is_it).map(|other| (&other.automaton, &other.ranking)),
            ))
        });
        let mut descriptions = Vec::new();
        for needed in [own].into_iter().chain(others) {
            let Some((game, quantity, reach, evidence)) = needed else {
                descriptions.push(None);
                continue;
            };
            let Some((automaton, ranking)) =
                evidence.filter(|(automaton, _)| automaton.has(quantity, reach))
            else {
                return Ok(Some("no automaton has all that the claim asks about".into()));
            };
            if automaton.numeration()? != numeration {
                return Ok(Some("its automata are not of one numeration".into()));
            }
            match self.description(game, automaton, ranking, &logic)? {
                Ok(description) => descriptions.push(Some(description)),
                Err(flaw) => return Ok(Some(flaw)),
            }
        }
        let logic =
            Statement::given(logic, &descriptions.iter().map(Option::as_ref).collect_vec())?;
        statement.ensure_defined(&logic)?;
        Ok(match statement.least(&logic, statement.failing())? {
            Some(position) => {
                Some(format!("it fails at {}", joined(position.iter().map(abridged), " ")))
            }
            None if statement.is_met(&logic, statement.meeting())? => None,
            None => Some("it speaks of no position".into()),
        })
    }
}

impl Transitions {
    pub fn of(description: &Description) -> Self {
        let Description { form, automaton, bounds } = description;
        let accepting = automaton.outputs().iter().positions(|&output| output > 0).collect_vec();
        let values = accepting.iter().map(|&state| automaton.outputs()[state] - 1);
        Self {
            form: *form,
            recurrence: automaton.numeration().recurrence().to_vec(),
            bounds: bounds.clone(),
            states: automaton.states(),
            values: values.filter(|_| *form == Form::BoundedValues).collect(),
            accepting,
            edges: automaton.edges(),
        }
    }

    /// Whether it has the quantity, with each heap as far as that.
    fn has(&self, quantity: &Quantity, reach: &[Option<BigInt>]) -> bool {
        let is_covered = |(bound, reach): (&Option<u64>, &Option<BigInt>)| {
            bound.is_none_or(|bound| reach.as_ref().is_some_and(|reach| *reach <= bound.into()))
        };
        (self.form != Form::Outcomes || *quantity == Quantity::Outcome)
            && self.bounds.len() == reach.len()
            && self.bounds.iter().zip(reach).all(is_covered)
    }

    fn numeration(&self) -> Result<Numeration> {
        Numeration::new(&self.recurrence)
            .ok_or_else(|| Certificate::damaged("its recurrence gives no numeration"))
    }

    /// None if a leading zero changes an output.
    fn description(&self, logic: &Logic) -> Result<Option<Description>> {
        let Self { form, bounds, states, accepting, values, edges, .. } = self;
        let ensure = |holds: bool, cause: &str| {
            if holds { Ok(()) } else { Err(Certificate::damaged(cause)) }
        };
        let tracks = bounds.len() + usize::from(*form == Form::Values);
        let radix = logic.numeration().radix();
        let named = edges.iter().flat_map(|(from, _, to)| [from, to]).chain(accepting);
        ensure(
            named.into_iter().all(|state| state < states),
            "it names a state that it does not have",
        )?;
        let is_letter =
            |letter: &[Digit]| letter.len() == tracks && letter.iter().all(|&digit| digit < radix);
        ensure(
            edges.iter().all(|edge| is_letter(&edge.1)),
            "an edge has not one digit for each number",
        )?;
        ensure(
            *states <= 1 + edges.len() + accepting.len(),
            "it has more states than its edges could reach",
        )?;
        ensure(accepting.iter().all_unique(), "a state is accepting twice")?;
        let valued = if *form == Form::BoundedValues { accepting.len() } else { 0 };
        ensure(
            values.len() == valued && !values.contains(&u32::MAX),
            "its values do not fit its accepting states",
        )?;
        let edges = edges.iter().cloned().ordered().dedup().collect_vec();
        ensure(
            edges.iter().tuple_windows().all(|(x, y)| (x.0, &x.1) != (y.0, &y.1)),
            "two edges have one start and one letter",
        )?;

        let mut outputs = Vec::new();
        let mut charge = logic.budget().charge();
        charge.lengthen(&mut outputs, *states)?;
        for (number, &state) in accepting.iter().enumerate() {
            outputs[state] = 1 + values.get(number).unwrap_or(&0);
        }
        let automaton = logic.from_edges(tracks, &outputs, &edges)?;
        Ok(automaton.map(|automaton| Description {
            form: *form,
            automaton,
            bounds: bounds.clone(),
        }))
    }
}
