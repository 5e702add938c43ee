//! The ways of exchanging heaps that leave the P-positions as they are, of those kinds that have a name.

use grundy_automata::{Logic, Set, Track};
use grundy_base::error::Result;
use grundy_base::watch::Watch;
use itertools::Itertools;

use super::examples::{Examples, Point, some_of};

/// The heap i goes to the place `permutation[i]`.
pub type Permutation = Vec<usize>;

/// A larger group would give a piece more images than a formula can hold.
const MOST_PERMUTATIONS: usize = 720;
const POINTS_TRIED: usize = 1000;

#[derive(Clone)]
pub enum Symmetry {
    /// The heaps of each class may stand in any order. With no class, there is no symmetry.
    Within(Vec<Vec<usize>>),
    Circle {
        may_reflect: bool,
    },
    Row,
}

impl Symmetry {
    pub const NONE: Self = Self::Within(Vec::new());

    /// The largest that some of the P-positions keep to.
    pub fn of(examples: &Examples, lost: &[Point]) -> Self {
        let heaps = examples.heaps();
        let tried = some_of(lost, POINTS_TRIED);
        let holds = |symmetry: &Self| {
            symmetry.generators(heaps).iter().all(|permutation| {
                (0..heaps).all(|heap| examples.sides[heap] == examples.sides[permutation[heap]])
                    && tried
                        .iter()
                        .all(|point| examples.label(&image(point, permutation)) == Some(0))
            })
        };

        let mut classes: Vec<Vec<usize>> = Vec::new();
        for heap in 0..heaps {
            match classes.iter_mut().find(|class| holds(&Self::Within(vec![vec![class[0], heap]])))
            {
                Some(class) => class.push(heap),
                None => classes.push(vec![heap]),
            }
        }
        classes.retain(|class| class.len() > 1);

        // Of two that are as large, the later is taken.
        let circles = [false, true].map(|may_reflect| Self::Circle { may_reflect });
        let kinds = circles.into_iter().chain([Self::Row, Self::Within(classes), Self::NONE]);
        let size = |kind: &Self| {
            Some(kind.permutations(heaps).len()).filter(|&it| it <= MOST_PERMUTATIONS)
        };
        kinds.filter(holds).max_by_key(size).expect("every table has no symmetry at least")
    }

    fn generators(&self, heaps: usize) -> Vec<Permutation> {
        let reversal = (0..heaps).rev().collect_vec();
        let exchange = |(&first, &second): (&usize, &usize)| {
            let mut permutation = Vec::from_iter(0..heaps);
            permutation.swap(first, second);
            permutation
        };
        match self {
            Self::Within(classes) => classes
                .iter()
                .flat_map(|class| class.iter().tuple_windows())
                .map(exchange)
                .collect(),
            Self::Circle { may_reflect } => {
                let turn = (0..heaps).map(|heap| (heap + 1) % heaps).collect();
                [turn].into_iter().chain(may_reflect.then_some(reversal)).collect()
            }
            Self::Row => vec![reversal],
        }
    }

    /// The identity comes first. Of too many, it has only some more than may be.
    pub fn permutations(&self, heaps: usize) -> Vec<Permutation> {
        let generators = self.generators(heaps);
        let mut all = vec![Vec::from_iter(0..heaps)];
        let mut done = 0;
        while done < all.len() && all.len() <= MOST_PERMUTATIONS {
            for generator in &generators {
                let product = all[done].iter().map(|&heap| generator[heap]).collect_vec();
                if !all.contains(&product) {
                    all.push(product);
                }
            }
            done += 1;
        }
        all
    }

    /// Whether a set of positions has it at every size.
    pub fn is_of(&self, logic: &Logic, set: &Set) -> Result<bool> {
        for permutation in self.generators(set.tracks().len()) {
            let tracks = permutation.iter().map(|&heap| heap as Track).collect_vec();
            if logic.reading(set, &tracks)? != *set {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// It follows "just when,".
    pub fn in_words(&self, names: &[String]) -> String {
        let listed = |class: &Vec<usize>| class.iter().map(|&heap| &names[heap]).join(", ");
        match self {
            Self::Within(classes) if classes[0].len() == names.len() => {
                "in some order of the heaps".into()
            }
            Self::Within(classes) => {
                format!("in some order of ${}$", classes.iter().map(listed).join("$ and of $"))
            }
            Self::Circle { may_reflect: true } => {
                "after some turn or reflection of the circle".into()
            }
            Self::Circle { may_reflect: false } => "after some turn of the circle".into(),
            Self::Row => "with the heaps read forwards or backwards".into(),
        }
    }
}

pub fn image(point: &Point, permutation: &Permutation) -> Point {
    let mut image = Point::default();
    permutation.iter().zip(point).for_each(|(&place, &size)| image[place] = size);
    image
}

/// For the cell of each of these points, the number of the first that it is an image of.
pub fn orbits_of(
    watch: &Watch,
    examples: &Examples,
    points: &[Point],
    permutations: &[Permutation],
) -> Result<Vec<u32>> {
    let mut orbits = vec![0; examples.cells()];
    for (number, point) in (1..).zip(points) {
        watch.poll_at(number.into())?;
        if orbits[examples.cell(point)] == 0 {
            permutations.iter().for_each(|to| orbits[examples.cell(&image(point, to))] = number);
        }
    }
    Ok(orbits)
}
