//! What is to be solved: a quantity of a game, on some axes.

use grundy_base::error::{Error, Result};
use grundy_base::words::counted;
use grundy_games::expression::Quantity;
use grundy_games::game::{Axis, Extent, Game, Heap, Position, heap_names};
use grundy_planner::{Configuration, Session};
use grundy_prover::Effort;
use num_bigint::BigUint;

use grundy_frames::frame::Frame;

#[derive(Clone)]
pub struct Subject {
    pub configuration: Configuration,
    pub game: Game,
    pub axes: Vec<Axis>,
    pub names: Vec<String>,
    pub quantity: Quantity,
    pub effort: Effort,
}

impl Subject {
    pub(super) fn new(
        session: &Session,
        game: &Game,
        axes: Vec<Axis>,
        quantity: Quantity,
    ) -> Result<Self> {
        // In a formula, these two letters are the outcomes.
        let as_in_formula =
            |name: String| if name == "P" || name == "N" { name.to_lowercase() } else { name };
        Ok(Self {
            // The solution outlives its question, and so keeps nobody who listens to that.
            configuration: Configuration {
                monitor: None,
                listener: None,
                ..session.configuration.clone()
            },
            game: game.clone(),
            names: heap_names(Some(game), &axes)?.into_iter().map(as_in_formula).collect(),
            axes,
            quantity,
            effort: Effort { observes: true, ..Effort::asked(&session.context) },
        })
    }

    /// That a formula describes it, as `check` takes that.
    pub(super) fn claim(&self, formula: &str) -> String {
        match self.quantity {
            Quantity::Outcome => format!("outcome == P <=> {formula}"),
            _ => format!("value == ({formula})"),
        }
    }

    /// What a [`Wording`](grundy_prover::Wording) completes.
    pub fn opening(&self) -> String {
        let position = match &self.names[..] {
            [name] => name.clone(),
            names => format!("({})", names.join(", ")),
        };
        match self.quantity {
            Quantity::Outcome => format!("${position}$ is a P-position just when"),
            _ => format!("the value of ${position}$ is"),
        }
    }

    pub fn open_names(&self) -> Vec<String> {
        self.open_heaps().into_iter().map(|heap| self.names[heap].clone()).collect()
    }

    /// The heaps that are ranges.
    pub fn open_heaps(&self) -> Vec<usize> {
        (0..self.axes.len()).filter(|&heap| !self.axes[heap].is_fixed()).collect()
    }

    /// The axes that are not `0..`, as in "b=2..".
    pub fn limits(&self) -> Vec<String> {
        let is_whole = |axis: &Axis| Axis { name: None, ..axis.clone() } == Axis::from(0..);
        let limited = self.axes.iter().zip(&self.names).filter(|(axis, _)| !is_whole(axis));
        limited
            .map(|(axis, name)| Axis { name: Some(name.clone()), ..axis.clone() }.text())
            .collect()
    }

    /// As in "misère `nim` with a=1, b=2..".
    pub fn title(&self) -> String {
        let limits = self.limits().join(", ");
        let with = if limits.is_empty() { "" } else { " with " };
        format!("{}`{}`{with}{limits}", self.configuration.convention.prefix(), self.game)
    }

    /// The position at which the ranges have these sizes, or all the heaps have.
    pub(super) fn sizes_at(&self, position: &Position) -> Result<Vec<BigUint>> {
        let size = |heap: &Heap| match heap {
            Heap::Size(size) => Ok(size.clone()),
            _ => Err(Error::bad_input("a solution takes heaps that are numbers")),
        };
        let sizes = position.heaps().iter().map(size).collect::<Result<Vec<_>>>()?;
        let open = self.open_heaps();
        if sizes.len() == self.axes.len() {
            return Ok(sizes);
        }
        if sizes.len() != open.len() {
            let heaps = counted(self.axes.len() as u64, "heap");
            return Err(Error::bad_input(format!(
                "the solution is of {heaps}, and not of {}",
                sizes.len()
            )));
        }
        let mut axes = self.axes.clone();
        for (heap, first) in open.into_iter().zip(sizes) {
            axes[heap] = Axis { first, start: None, extent: Extent::Fixed, ..axes[heap].clone() };
        }
        Ok(Frame::new(&self.game, &axes, Quantity::Value)?
            .locate(&[])?
            .expect("no axis has an end"))
    }
}
