//! A claim about the periods of many rows, such as a formula for those of a family.

use grundy_base::error::{Error, Result};
use grundy_games::expression::{Formula, Quantity};
use grundy_games::game::{Axis, Heap, heap_names};
use grundy_planner::{Configuration, Session};

use super::claims::try_each;
use super::{Member, Periodicity, Selection, periods, survey};

/// It skips the row, as any formula does that takes the least of nothing.
const NO_VALUE: &str = "min(k for k in 1..0)";
const NAMES: [&str; 4] = ["period", "preperiod", "saltus", "proved"];

/// What came of trying a claim on the period of each row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeriodCheck {
    /// The rows that it was tried on.
    pub checked: u64,
    /// Those of them where it is false.
    pub failed: u64,
    /// Those of them whose period is not proved, and so may be wrong.
    pub unproved: u64,
    /// The rows that were left out, since the claim needs a period and none was found, or since it asks about a negative heap.
    pub skipped: u64,
    /// The first where it is false.
    pub counterexample: Option<(Member, Periodicity)>,
}

impl PeriodCheck {
    /// Whether the claim was tried on every row, and is true there.
    pub fn holds(&self) -> bool {
        self.failed == 0 && self.skipped == 0
    }
}

pub fn check_periods(
    configuration: &Configuration,
    members: &[Member],
    axes: &[&str],
    quantity: &Quantity,
    claim: &Formula,
) -> Result<PeriodCheck> {
    let ask = |share: &Configuration, member: &Member| -> Result<Vec<_>> {
        let session = share.session()?;
        let axes = member.axes(axes)?;
        if axes.iter().filter(|axis| axis.is_open()).count() > 1 {
            return Err(Error::bad_input(
                "a claim about periods needs one open range, since a vector is no number",
            ));
        }
        let names = heap_names(Some(&member.game), &axes)?;
        let mut taken = names.iter().chain(member.numbers.iter().map(|(name, _)| name));
        if let Some(name) =
            taken.find(|name| NAMES.iter().any(|word| word.eq_ignore_ascii_case(name)))
        {
            return Err(Error::bad_input(format!(
                "`{name}` cannot name anything else in a claim about periods"
            )));
        }
        let rows = periods(&session, &member.game, &axes, member.quantity(quantity))?;
        rows.into_iter()
            .map(|row| Ok((holds_in(&session, member, &axes, &row, claim)?, row)))
            .collect()
    };
    let mut check = PeriodCheck::default();
    survey(configuration, members, ask, |member, rows| {
        for (holds, row) in rows.map_err(|error| Member::named_in(&member.numbers, error))? {
            check.skipped += u64::from(holds.is_none());
            check.checked += u64::from(holds.is_some());
            check.unproved += u64::from(holds.is_some() && !row.proved);
            if holds == Some(false) {
                check.failed += 1;
                check.counterexample.get_or_insert_with(|| (member.clone(), row));
            }
        }
        Ok::<_, Error>(())
    })?;
    Ok(check)
}

/// It is tried at the row's first position. None if that is skipped.
fn holds_in(
    session: &Session,
    member: &Member,
    axes: &[Axis],
    row: &Periodicity,
    claim: &Formula,
) -> Result<Option<bool>> {
    let [period, preperiod, saltus] = match &row.found {
        Some(found) => {
            [found.period.to_string(), found.preperiod.to_string(), found.saltus.to_string()]
        }
        None => [NO_VALUE; 3].map(String::from),
    };
    let meanings =
        NAMES.into_iter().zip([period, preperiod, saltus, u8::from(row.proved).to_string()]);
    let fixed =
        |(heap, axis): (&Heap, &Axis)| Axis { name: axis.name.clone(), ..heap.clone().into() };
    let first = Selection::new(
        &member.game,
        &Vec::from_iter(row.position.heaps().iter().zip(axes).map(fixed)),
    );
    let check = try_each(session, &first, &member.formula(claim).with_meanings(meanings))?;
    Ok((check.checked > 0).then(|| check.holds()))
}
