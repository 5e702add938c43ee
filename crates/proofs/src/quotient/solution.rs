//! A verified quotient, as users get it.

use std::fmt;
use std::io::Write;
use std::sync::OnceLock;

use grundy_base::error::{Error, Result};
use grundy_engines::repeats::Cycle;
use grundy_planner::Period;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::monoid::{Element, Monoid};
use super::presentation::{Presentation, Word};

/// The misère quotient of a game of one heap: a commutative monoid with an element for each heap, such that a sum of heaps
/// is a P-position just if the product of their elements is in the *P-portion*.
///
/// The elements are the numbers below the [`order`](Self::order), and 0 is the identity. Without a [`period`](Self::period)
/// it is *partial*: the quotient of the sums of the heaps up to [`searched`](Self::searched). Either way it has been proved.
///
/// ```
/// let kayles = grundy::Solver::new().quotient(&"kayles".parse()?)?;
/// assert_eq!((kayles.order(), kayles.p_portion().len()), (40, 9));
///
/// let [x, y] = [25u8, 12].map(|heap| kayles.element(&heap.into()).unwrap());
/// let product = kayles.multiply(x, y).unwrap();
/// assert_eq!(kayles.name(product).unwrap(), "ef");
/// assert!(!kayles.p_portion().contains(&product));
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Quotient {
    #[doc(hidden)]
    pub title: String,
    pub(super) monoid: Monoid,
    classes: Vec<Element>,
    growth: Vec<(u64, usize, usize)>,
    pub(crate) ending: Ending,
    presentation: OnceLock<Presentation>,
}

/// A file format. The formats stand in a later crate.
pub trait WritesQuotient {
    fn write_quotient(self, quotient: &Quotient, writer: &mut dyn Write) -> Result<()>;
}

/// Why no further heap was added.
pub enum Ending {
    Proved { cycle: Cycle, heaps_needed: u64 },
    LastHeap,
    Stopped(Error),
}

impl Quotient {
    #[doc(hidden)]
    pub fn new(
        monoid: Monoid,
        mut classes: Vec<Element>,
        growth: Vec<(u64, usize, usize)>,
        ending: Ending,
    ) -> Self {
        if let Ending::Proved { heaps_needed, .. } = ending {
            classes.truncate(heaps_needed as usize);
        }
        Self {
            title: String::new(),
            monoid,
            classes,
            growth,
            ending,
            presentation: OnceLock::new(),
        }
    }

    /// Writes its presentation, its P-portion and the element of each heap, in the `Format` text, JSON or LaTeX.
    ///
    /// # Errors
    ///
    /// If writing fails, or if the format is another.
    pub fn write(&self, format: impl WritesQuotient, mut writer: impl Write) -> Result<()> {
        format.write_quotient(self, &mut writer)
    }

    /// How many elements it has.
    pub fn order(&self) -> usize {
        self.monoid.order()
    }

    /// The elements of the P-positions, in order.
    pub fn p_portion(&self) -> Vec<usize> {
        self.monoid.is_p.iter().positions(|&is_p| is_p).collect()
    }

    /// The product of two elements, or `None` if one is no element.
    pub fn multiply(&self, x: usize, y: usize) -> Option<usize> {
        self.monoid.rows.get(x)?.get(y).map(|&product| product.into())
    }

    /// The element of a heap, or `None` if the quotient is partial and ends before it.
    pub fn element(&self, heap: &BigUint) -> Option<usize> {
        let early = heap.to_u64().or_else(|| {
            let Cycle { preperiod, period } = self.cycle()?;
            Some(preperiod + ((heap - preperiod) % period).to_u64()?)
        });
        self.class(early?).map(usize::from)
    }

    /// An element as a word in the generators, such as `ab^2`, or `None` if it is no element. The identity is `1`.
    pub fn name(&self, element: usize) -> Option<String> {
        self.presentation().words.get(element).map(Word::text)
    }

    /// Each generator's name, and the least heap that has it as its element.
    pub fn generators(&self) -> Vec<(String, u64)> {
        let heaps = self.presentation().generators.iter().enumerate();
        heaps.map(|(number, &heap)| (Word::of_generator(number).text(), heap as u64)).collect()
    }

    /// The two sides of each relation. To replace left sides by right sides, in any order, brings any word to its element's name.
    pub fn relations(&self) -> Vec<(String, String)> {
        let Presentation { words, relations, .. } = self.presentation();
        relations
            .iter()
            .map(|(left, right)| (left.text(), words[usize::from(*right)].text()))
            .collect()
    }

    /// The last heap that was verified.
    pub fn searched(&self) -> u64 {
        self.classes.len() as u64 - 1
    }

    /// Each heap that makes the quotient larger, with the order and the size of the P-portion from there on.
    pub fn growth(&self) -> &[(u64, usize, usize)] {
        &self.growth
    }

    /// The least period of the heaps' elements, if one is proved. The quotient then holds for heaps of every size.
    pub fn period(&self) -> Option<Period> {
        self.cycle().map(|Cycle { preperiod, period }| Period::of(preperiod, period, 0))
    }

    /// The limit or the break that left it partial, unless that was the limit on the heaps.
    pub fn stopped_by(&self) -> Option<&Error> {
        if let Ending::Stopped(error) = &self.ending { Some(error) } else { None }
    }

    #[doc(hidden)]
    pub fn monoid(&self) -> &Monoid {
        &self.monoid
    }

    #[doc(hidden)]
    pub fn cycle(&self) -> Option<Cycle> {
        if let Ending::Proved { cycle, .. } = self.ending { Some(cycle) } else { None }
    }

    #[inline]
    #[doc(hidden)]
    pub fn class(&self, heap: u64) -> Option<Element> {
        let verified = usize::try_from(heap).ok().and_then(|heap| self.classes.get(heap));
        verified.copied().or_else(|| {
            let Cycle { preperiod, period } = self.cycle()?;
            Some(self.classes[(preperiod + (heap - preperiod) % period) as usize])
        })
    }

    /// Of some heaps that it covers, beside an element.
    #[doc(hidden)]
    pub fn product<'h>(
        &self,
        beside: usize,
        heaps: impl IntoIterator<Item = &'h BigUint>,
    ) -> usize {
        let times = |product, heap| self.multiply(product, self.element(heap)?);
        heaps.into_iter().try_fold(beside, times).expect("the quotient covers these heaps")
    }

    #[doc(hidden)]
    pub fn is_p(&self, element: usize) -> bool {
        self.monoid.is_p[element]
    }

    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        Monoid::bytes_at_order(self.order()) + size_of_val(&self.classes[..])
    }

    #[doc(hidden)]
    pub fn presentation(&self) -> &Presentation {
        self.presentation.get_or_init(|| Presentation::of(&self.monoid, &self.classes))
    }
}

impl fmt::Debug for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.cycle().is_some() { "" } else { ", partial" };
        write!(f, "Quotient(of {}, order {}{kind})", self.title, self.order())
    }
}
