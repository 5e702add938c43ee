//! The genus, which is no number, and so no [`Quantity`].

use std::fmt;

use grundy_base::budget::Cost;
use grundy_base::error::Result;
use grundy_base::json::{self, Raw};
use grundy_base::value::Value;
use grundy_base::words::{counted, joined};
use grundy_engines::search;
use grundy_games::expression::Quantity;
use grundy_games::game::{EncodedPosition, Game, Position, Shape};
use grundy_planner::{
    Configuration, Leaf, Offer, PerHeap, Region, Session, choose_among, region_at,
};
use grundy_theory::{NimHeaps, misere_nim};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::Zero;
use serde::Serialize;

use super::{Frame, LeftOut, Selection, list_as};

/// What a position and its genus take beside the heaps, and for each of those.
const BYTES_PER_POSITION: usize = 400;
const BYTES_PER_HEAP: usize = 200;

/// The genus of a position, which tells how it plays beside Nim heaps under both conventions. It prints as `4^146`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Genus {
    /// The value in normal play.
    pub value: BigUint,
    /// The misère values beside no Nim heap of 2, beside one, beside two, and so on. The last two alternate for ever.
    pub exponents: Vec<BigUint>,
}

impl Genus {
    /// A Nim heap of 2 adds 2 to the xor, and is a heap of more than 1.
    fn of_nim(heaps: NimHeaps) -> Self {
        let is_any_large = heaps.sizes.iter().any(|size| size.bits() > 1);
        let mut exponents =
            vec![misere_nim(&heaps.xor, is_any_large), &heaps.xor ^ BigUint::from(2u8)];
        exponents.extend((!is_any_large).then(|| heaps.xor.clone()));
        Self { value: heaps.xor, exponents }
    }

    #[doc(hidden)]
    pub fn superscript(&self) -> String {
        let has_long_one = self.exponents.iter().any(|exponent| *exponent > 9u8.into());
        joined(&self.exponents, if has_long_one { "," } else { "" })
    }

    #[doc(hidden)]
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Fields<'a> {
            value: Raw<&'a BigUint>,
            genus: Vec<Raw<&'a BigUint>>,
        }
        json::text(&Fields {
            value: Raw(&self.value),
            genus: self.exponents.iter().map(Raw).collect(),
        })
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}^{}", self.value, self.superscript())
    }
}

pub fn genera(session: &Session, game: &Game, positions: &[Position]) -> Result<Vec<Genus>> {
    let mut charge = session.context.budget.charge();
    let mut encoded = Vec::new();
    for position in positions {
        encoded.push(EncodedPosition::new(game, position.heaps())?);
        charge.add(BYTES_PER_POSITION + BYTES_PER_HEAP * encoded[encoded.len() - 1].sizes.len())?;
    }
    let alike = encoded.chunk_by(|x, y| x.shape == y.shape);
    alike.map(|positions| of_one_shape(session, positions)).flatten_ok().collect()
}

/// The `first` positions of a selection, each with its genus, and how many were left out on the way.
pub fn list_genera(
    configuration: &Configuration,
    selection: &Selection,
    first: Option<u64>,
) -> Result<(Vec<(Position, Genus)>, LeftOut)> {
    let session = configuration.session()?;
    let mut positions = Vec::new();
    let render = |frame: &Frame, index: &[u64], _: &[Value]| frame.position(index);
    let left_out = list_as(configuration, selection, &[], first, render, |batch| {
        session.context.budget.spend(batch.len() * BYTES_PER_POSITION)?;
        positions.extend(batch);
        Ok(())
    })?;
    let genera = genera(&session, &selection.game, &positions)?;
    Ok((positions.into_iter().zip(genera).collect(), left_out))
}

/// One search serves them all, unless they lie too far apart.
fn of_one_shape(session: &Session, positions: &[EncodedPosition]) -> Result<Vec<Genus>> {
    let context = &session.context;
    let is_empty = |heap: usize| positions.iter().all(|position| position.sizes[heap].is_zero());
    let shape = if context.shortcuts {
        positions[0].shape.normal(&is_empty)
    } else {
        positions[0].shape.clone()
    };
    let (standalone, _) = shape.standalone();
    let sizes = positions.iter().map(|position| Leaf::new(&shape, &position.sizes, &[]).sizes);
    let subject = format!("the genus of {}", counted(positions.len() as u64, "position"));
    if session.context.has_theory() && standalone.as_nim().is_some() {
        let genera = || sizes.clone().map(|sizes| Genus::of_nim(NimHeaps::new(sizes))).collect();
        let offer = Offer::at_once("closed-form", |_| Ok(Some(genera())));
        return choose_among(session, &subject, [offer]);
    }
    let regions: Vec<_> = sizes.map(|sizes| region_at(&sizes)).collect::<Result<_>>()?;
    // Like the remoteness, the genus does not follow from that of the pieces, and so it costs about as much.
    let cost = |region: &Region| search::cost(context, &standalone, region, &Quantity::Remoteness);
    let hull = regions.iter().cloned().reduce(|hull, region| hull.hull(&region));
    let hull = hull.and_then(|hull| Region::checked(hull.0));
    let together = hull.as_ref().map(|hull| {
        let cost = cost(hull);
        let (standalone, regions) = (&standalone, &regions);
        Offer::sure("search", cost, move |_| {
            session.admit(cost)?;
            searched(session, standalone, hull, regions).map(Some)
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
        let alone = |region| searched(session, &standalone, region, std::slice::from_ref(region));
        let regions = &regions;
        Offer::sure("one-by-one", total, move |_| {
            session.admit(total)?;
            regions.iter().map(alone).flatten_ok().collect::<Result<_>>().map(Some)
        })
    });
    choose_among(session, &subject, together.into_iter().chain(apart))
}

fn searched(
    session: &Session,
    shape: &Shape,
    hull: &Region,
    positions: &[Region],
) -> Result<Vec<Genus>> {
    let positions: Vec<PerHeap> = positions.iter().map(Region::origin).collect();
    let genus = |terms: Vec<u64>| Genus {
        value: terms[0].into(),
        exponents: terms[1..].iter().map(|&term| term.into()).collect(),
    };
    Ok(search::genera(&session.context, shape, hull, &positions)?.into_iter().map(genus).collect())
}
