//! What the user can choose about a picture.

use std::str::FromStr;

use grundy_base::error::{Error, Result};
use grundy_base::words::printable;
use grundy_games::syntax::choose;

use super::scene::{LONGEST_CAPTION, LONGEST_TITLE, missing_from_font};

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Picture {
    /// A figure with axes, a title and a colour bar.
    Png,
    /// The same figure, with its text as text.
    Svg,
    /// One pixel for each cell, and nothing else. The slices of three ranges stand one below another.
    BarePng,
    /// One page that works offline, to pan and zoom in, and to read exact values from.
    Html,
    /// The figure as one page of its own size, with its font embedded.
    Pdf,
}

impl Picture {
    pub(super) fn has_own_font(self) -> bool {
        [Self::Png, Self::Pdf].contains(&self)
    }
}

/// Why a text cannot be drawn.
pub(super) fn beyond_font(text: &str, missing: char) -> String {
    let missing = printable(&missing.to_string()).into_owned();
    format!(
        "{text} has `{missing}`, which the built-in font lacks; an SVG or a page uses the reader's fonts"
    )
}

/// The colours of a map, from dark for its least cell to light for its greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Palette {
    /// From purple through green to yellow.
    #[default]
    Viridis,
    /// From blue to yellow, and much the same to colour-blind readers.
    Cividis,
    /// From black through red to cream.
    Magma,
    /// From black to light grey, for print without colour.
    Grey,
}

/// Where the first row of a map lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Origin {
    /// At the top, as in a table.
    #[default]
    Upper,
    /// At the bottom, as in a graph.
    Lower,
}

/// Which heaps are round, and so get a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ticks {
    /// The multiples of a power of two. That is the default for a game that is made of Nim heaps.
    Binary,
    /// The multiples of 1, 2 or 5 times a power of ten.
    Decimal,
}

impl FromStr for Palette {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let palettes = [
            ("viridis", Self::Viridis),
            ("cividis", Self::Cividis),
            ("magma", Self::Magma),
            ("grey", Self::Grey),
            ("gray", Self::Grey),
        ];
        choose("palette", text, &palettes).map_err(Error::bad_input)
    }
}

impl FromStr for Origin {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("origin", text, &[("upper", Self::Upper), ("lower", Self::Lower)])
            .map_err(Error::bad_input)
    }
}

impl FromStr for Ticks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choose("kind of ticks", text, &[("binary", Self::Binary), ("decimal", Self::Decimal)])
            .map_err(Error::bad_input)
    }
}

/// A kind of [`Picture`], and how it is to look.
///
/// ```
/// use grundy::{Figure, Game, Origin, Palette, Picture, Quantity, Selection, Solver};
///
/// let square = Selection::new(&Game::nim(), &[(0..64).into(), (0..64).into()]);
/// let figure = Figure::from(Picture::Pdf).title("").origin(Origin::Lower).palette(Palette::Grey).log(true);
/// let mut file = Vec::new();
/// Solver::new().plot(&square, Quantity::Threshold, figure, &mut file)?;
/// assert!(file.starts_with(b"%PDF"));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure {
    pub(super) picture: Picture,
    pub(super) title: Option<String>,
    pub(super) x_label: Option<String>,
    pub(super) y_label: Option<String>,
    pub(super) bar_label: Option<String>,
    pub(super) origin: Origin,
    pub(super) palette: Palette,
    pub(super) ticks: Option<Ticks>,
    pub(super) is_logarithmic: bool,
    pub(super) is_x_logarithmic: bool,
    pub(super) has_numbers: Option<bool>,
}

impl From<Picture> for Figure {
    fn from(picture: Picture) -> Self {
        Self {
            picture,
            title: None,
            x_label: None,
            y_label: None,
            bar_label: None,
            origin: Origin::default(),
            palette: Palette::default(),
            ticks: None,
            is_logarithmic: false,
            is_x_logarithmic: false,
            has_numbers: None,
        }
    }
}

impl Figure {
    /// In place of the one that says what is drawn. With an empty text there is none.
    #[must_use]
    pub fn title(self, text: impl Into<String>) -> Self {
        Self { title: Some(text.into()), ..self }
    }

    /// What stands below the horizontal axis.
    #[must_use]
    pub fn x_label(self, text: impl Into<String>) -> Self {
        Self { x_label: Some(text.into()), ..self }
    }

    /// What stands beside the upright axis.
    #[must_use]
    pub fn y_label(self, text: impl Into<String>) -> Self {
        Self { y_label: Some(text.into()), ..self }
    }

    /// What stands beside the colour bar of a map.
    #[must_use]
    pub fn bar_label(self, text: impl Into<String>) -> Self {
        Self { bar_label: Some(text.into()), ..self }
    }

    /// Where the first row of a map lies. A scatter plot always rises.
    #[must_use]
    pub fn origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// The colours of a map. In grey, dots are black.
    #[must_use]
    pub fn palette(self, palette: Palette) -> Self {
        Self { palette, ..self }
    }

    /// Which heaps get a tick.
    #[must_use]
    pub fn ticks(self, ticks: Ticks) -> Self {
        Self { ticks: Some(ticks), ..self }
    }

    /// Whether the colours of a map, or the heights of dots, have a logarithmic scale. If a number is 0, that is the
    /// scale of 1 more than each. None may be negative.
    #[must_use]
    pub fn log(self, is_logarithmic: bool) -> Self {
        Self { is_logarithmic, ..self }
    }

    /// The same for the horizontal axis of a scatter plot.
    #[must_use]
    pub fn log_x(self, is_x_logarithmic: bool) -> Self {
        Self { is_x_logarithmic, ..self }
    }

    /// Whether each cell of a map shows its number. By default it does where that is easy to read.
    #[must_use]
    pub fn numbers(self, has_numbers: bool) -> Self {
        Self { has_numbers: Some(has_numbers), ..self }
    }

    /// The last of a table's dimensions lies across, and the one before it upright.
    pub(super) fn label_of(&self, dimension: usize, dimensions: usize) -> &Option<String> {
        match dimensions - dimension {
            1 => &self.x_label,
            2 => &self.y_label,
            _ => &None,
        }
    }

    /// Refuses any choice that a map, or else a scatter plot, could not honour.
    pub(super) fn admit(&self, is_map: bool) -> Result<()> {
        let texts = [
            ("title", &self.title, LONGEST_TITLE),
            ("label", &self.x_label, LONGEST_CAPTION),
            ("label", &self.y_label, LONGEST_CAPTION),
            ("label", &self.bar_label, LONGEST_CAPTION),
        ];
        for (noun, text, longest) in texts {
            text.as_ref().map_or(Ok(()), |text| self.admit_text(noun, text, longest))?;
        }
        let is_bare = self.picture == Picture::BarePng;
        let wants_numbers = self.has_numbers == Some(true);
        Err(Error::bad_input(if self.is_x_logarithmic && (is_map || is_bare) {
            "only a scatter plot can have a logarithmic x"
        } else if wants_numbers && (!is_map || is_bare) {
            "only the cells of a map with axes can show their numbers"
        } else if self.bar_label.is_some() && !is_map {
            "a scatter plot has no colour bar to label"
        } else {
            return Ok(());
        }))
    }

    fn admit_text(&self, noun: &str, text: &str, longest: usize) -> Result<()> {
        let missing = missing_from_font(text).filter(|_| self.picture.has_own_font());
        Err(Error::bad_input(if self.picture == Picture::BarePng {
            format!("a bare picture has no {noun}")
        } else if text.chars().count() > longest {
            format!("a {noun} has at most {longest} characters")
        } else if let Some(missing) = missing {
            beyond_font(&format!("the {noun}"), missing)
        } else {
            return Ok(());
        }))
    }
}
