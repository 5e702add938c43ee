//! What is asked of a position and is no number: its genus, or its canonical form. One search serves many positions.

use std::fmt;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::json;
use grundy_base::value::Value;
use grundy_base::words::counted;
use grundy_engines::search;
use grundy_games::expression::Quantity;
use grundy_games::game::rulesets::Blocking;
use grundy_games::game::{EncodedPosition, Game, Position, Shape};
use grundy_games::syntax::Symbol;
use grundy_planner::{
    Configuration, Inquiry, Leaf, Offer, PerHeap, Region, Session, choose_among, region_at,
};
use grundy_theory::NimHeaps;
use itertools::Itertools;
use num_traits::Zero;

use super::{Frame, Genus, LeftOut, Selection, list_as};

/// What a position and its answer take beside the heaps, and for each of those.
const BYTES_PER_POSITION: usize = 400;
const BYTES_PER_HEAP: usize = 200;

/// The answer for a [`Symbol`].
pub enum Spelt {
    Genus(Genus),
    Form(String),
}

impl Spelt {
    pub fn json(&self) -> String {
        match self {
            Self::Genus(genus) => genus.json(),
            Self::Form(form) => format!(r#"{{"form":{}}}"#, json::text(form)),
        }
    }
}

impl fmt::Display for Spelt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Genus(genus) => genus.fmt(f),
            Self::Form(form) => form.fmt(f),
        }
    }
}

/// It answers for some positions of a region.
type Search<'s, T> = dyn Fn(&Shape, &Region, &[PerHeap]) -> Result<Vec<T>> + 's;

/// How the positions of one shape get their answers.
struct Way<'w, T> {
    noun: &'static str,
    of_nim: Option<fn(NimHeaps) -> T>,
    search: &'w Search<'w, T>,
}

pub fn symbols(
    session: &Session,
    symbol: Symbol,
    game: &Game,
    positions: &[Position],
) -> Result<Vec<Spelt>> {
    Ok(match symbol {
        Symbol::Genus => genera(session, game, positions)?.into_iter().map(Spelt::Genus).collect(),
        Symbol::Form => forms(session, game, positions)?.into_iter().map(Spelt::Form).collect(),
    })
}

pub fn genera(session: &Session, game: &Game, positions: &[Position]) -> Result<Vec<Genus>> {
    let search = |shape: &_, hull: &_, positions: &_| {
        Ok(search::genera(&session.context, shape, hull, positions)?
            .into_iter()
            .map(Genus::of_terms)
            .collect())
    };
    Way { noun: "genus", of_nim: Some(Genus::of_nim), search: &search }
        .answer(session, game, positions)
}

/// In normal play a form is the Nim heap of the value.
pub fn forms(session: &Session, game: &Game, positions: &[Position]) -> Result<Vec<String>> {
    if session.context.convention.is_normal() {
        let mut inquiry = Inquiry::new(session);
        let heap = |position: &Position| {
            let EncodedPosition { shape, sizes, .. } =
                EncodedPosition::new(game, position.heaps())?;
            Ok(inquiry.quantity(&shape, &sizes, &Quantity::Value)?.to_string())
        };
        return positions.iter().map(heap).collect();
    }
    let search = |shape: &_, hull: &_, positions: &_| {
        search::misere_forms(&session.context, shape, hull, positions)
    };
    Way { noun: "form", of_nim: None, search: &search }.answer(session, game, positions)
}

/// The `first` positions of a selection, each with its answer, and how many were left out on the way.
pub fn list_symbols(
    configuration: &Configuration,
    symbol: Symbol,
    selection: &Selection,
    first: Option<u64>,
) -> Result<(Vec<(Position, Spelt)>, LeftOut)> {
    let session = configuration.session()?;
    let mut positions = Vec::new();
    let render = |frame: &Frame, index: &[u64], _: &[Value]| frame.position(index);
    let left_out = list_as(configuration, selection, &[], first, render, |batch| {
        session.context.budget.spend(batch.len() * BYTES_PER_POSITION)?;
        positions.extend(batch);
        Ok(())
    })?;
    let answers = symbols(&session, symbol, &selection.game, &positions)?;
    Ok((positions.into_iter().zip(answers).collect(), left_out))
}

impl<T> Way<'_, T> {
    fn answer(&self, session: &Session, game: &Game, positions: &[Position]) -> Result<Vec<T>> {
        let mut charge = session.context.budget.charge();
        let mut encoded = Vec::new();
        for position in positions {
            encoded.push(EncodedPosition::new(game, position.heaps())?);
            charge.add(
                BYTES_PER_POSITION + BYTES_PER_HEAP * encoded[encoded.len() - 1].sizes.len(),
            )?;
        }
        let alike = encoded.chunk_by(|x, y| x.shape == y.shape);
        alike.map(|positions| self.of_one_shape(session, positions)).flatten_ok().collect()
    }

    /// One search serves them all, unless they lie too far apart.
    fn of_one_shape(&self, session: &Session, positions: &[EncodedPosition]) -> Result<Vec<T>> {
        let context = &session.context;
        if positions[0].shape.has_blocking() {
            return Err(Blocking::undefined());
        }
        let is_empty =
            |heap: usize| positions.iter().all(|position| position.sizes[heap].is_zero());
        let shape = if context.shortcuts {
            positions[0].shape.normal(&is_empty)
        } else {
            positions[0].shape.clone()
        };
        let (standalone, _) = shape.standalone();
        let sizes = positions.iter().map(|position| Leaf::new(&shape, &position.sizes, &[]).sizes);
        let subject =
            format!("the {} of {}", self.noun, counted(positions.len() as u64, "position"));
        if let Some(of_nim) =
            self.of_nim.filter(|_| context.has_theory() && standalone.as_nim().is_some())
        {
            let answers = || sizes.clone().map(|sizes| of_nim(NimHeaps::new(sizes))).collect();
            let offer = Offer::at_once("closed-form", |_| Ok(Some(answers())));
            return choose_among(session, &subject, [offer]);
        }
        let regions: Vec<_> = sizes.map(|sizes| region_at(&sizes)).collect::<Result<_>>()?;
        // Like the remoteness, these do not follow from those of the pieces, and so they cost about as much.
        let cost =
            |region: &Region| search::cost(context, &standalone, region, &Quantity::Remoteness);
        let hull = regions.iter().cloned().reduce(|hull, region| hull.hull(&region));
        let hull = hull.and_then(|hull| Region::checked(hull.0));
        let together = hull.as_ref().map(|hull| {
            let cost = cost(hull);
            let standalone = &standalone;
            let regions = &regions;
            Offer::sure("search", cost, move |_| {
                session.admit(cost)?;
                self.searched(standalone, hull, regions).map(Some)
            })
        });
        // Its cost takes long to find for many positions, so it is worked out only if it is needed.
        let is_admitted = together.as_ref().is_some_and(|offer| session.admit(offer.cost).is_ok());
        let apart = (!is_admitted && regions.len() > 1 || hull.is_none()).then(|| {
            let costs = regions.iter().map(cost);
            let total = costs.fold(Cost::default(), |total, cost| Cost {
                seconds: total.seconds + cost.seconds,
                bytes: total.bytes.max(cost.bytes),
            });
            let alone = |region| self.searched(&standalone, region, std::slice::from_ref(region));
            let regions = &regions;
            Offer::sure("one-by-one", total, move |_| {
                session.admit(total)?;
                regions.iter().map(alone).flatten_ok().collect::<Result<_>>().map(Some)
            })
        });
        choose_among(session, &subject, together.into_iter().chain(apart))
    }

    fn searched(&self, shape: &Shape, hull: &Region, positions: &[Region]) -> Result<Vec<T>> {
        (self.search)(shape, hull, &positions.iter().map(Region::origin).collect_vec())
    }
}
