//! Any game by its definition, short enough to check by eye. It shares no code with the crate.

use std::collections::BTreeSet;
use std::fmt;

use hashbrown::HashMap;
use proptest::prelude::*;
use proptest::sample::select;

/// The pieces of each heap, rising, and none of them 0.
pub type State = Vec<Vec<u64>>;

#[derive(Clone, Debug)]
pub enum Rules {
    /// Its text, and for a size each way to leave pieces.
    Heap(&'static str, fn(u64) -> Vec<Vec<u64>>),
    Sub(BTreeSet<u64>, bool),
    /// The digits, from the one before the dot.
    Octal(Vec<u64>),
    /// Its text, its heaps, and whether a move may take these amounts.
    Taking(&'static str, usize, fn(&[u64]) -> bool),
    /// Its text, and the options of its two heaps.
    Pair(&'static str, fn(u64, u64) -> Vec<[u64; 2]>),
    /// Sets of three or four heaps as bit masks, and whether a subset will do.
    Sets(Vec<usize>, bool),
    Vectors(Vec<([i64; 2], bool)>),
    Compound(&'static str, Box<Rules>, Box<Rules>),
    Pass(Box<Rules>),
}

fn moved(taken: &[u64]) -> usize {
    taken.iter().filter(|&&amount| amount > 0).count()
}

pub const NIM: Rules = Rules::Heap("nim", |n| (0..n).map(|left| vec![left]).collect());

const NAMED: [Rules; 14] = [
    Rules::Heap("grundy", |n| (1..n.div_ceil(2)).map(|k| vec![k, n - k]).collect()),
    Rules::Heap("sub(squares)", |n| (1..=n.isqrt()).map(|k| vec![n - k * k]).collect()),
    Rules::Heap("rule(n: n-k for k in 1..n/2)", |n| (1..=n / 2).map(|k| vec![n - k]).collect()),
    Rules::Heap("rule(n: [n-2*k, n/3] for k in 1..n)", |n| {
        (1..=n / 2).map(|k| vec![n - 2 * k, n / 3]).collect()
    }),
    Rules::Taking("wythoff", 2, |t| t[0] == t[1] || moved(t) == 1),
    Rules::Taking(
        "rule(x, y: (x-i, y-j) for i in 0..2 for j in 0..9 if i + j > 0 and j != 2)",
        2,
        |t| t[0] <= 2 && t[1] <= 9 && t[1] != 2,
    ),
    Rules::Taking("aux", 3, |t| moved(&t[1..]) < 2),
    Rules::Taking("moore(3,2)", 3, |t| moved(t) <= 2),
    Rules::Taking("moore(4,2)", 4, |t| moved(t) <= 2),
    Rules::Taking("exact(3,2)", 3, |t| moved(t) == 2),
    Rules::Taking("exact(4,2)", 4, |t| moved(t) == 2),
    Rules::Taking("slow(3,2)", 3, |t| moved(t) == 2 && t.iter().sum::<u64>() == 2),
    Rules::Taking("circular(4,2)", 4, |t| t[0] * t[2] + t[1] * t[3] == 0),
    Rules::Taking("simplicial({1},{3})", 3, |t| moved(t) == 1 && t[1] == 0),
];

impl Rules {
    /// Whether it is written so that every move can be seen to subtract the same from every position.
    pub fn has_fixed_moves(&self) -> bool {
        match self {
            Self::Heap(text, _) => ["nim", "sub(squares)"].contains(text),
            Self::Taking(text, ..) => !text.starts_with("rule"),
            Self::Sub(..) | Self::Sets(..) => true,
            Self::Octal(_) | Self::Pair(..) | Self::Pass(_) => false,
            Self::Vectors(vectors) => vectors.iter().all(|(entries, _)| entries[1] >= 0),
            Self::Compound(sign, left, right) => {
                *sign != "then" && left.has_fixed_moves() && right.has_fixed_moves()
            }
        }
    }

    pub fn heaps(&self) -> usize {
        match self {
            Self::Heap(..) | Self::Sub(..) | Self::Octal(_) => 1,
            Self::Taking(_, heaps, _) => *heaps,
            Self::Sets(sets, _) => 1 + sets.iter().max().unwrap().ilog2() as usize,
            Self::Vectors(_) | Self::Pair(..) => 2,
            Self::Pass(game) => game.heaps() + 1,
            Self::Compound(_, left, right) => left.heaps() + right.heaps(),
        }
    }

    /// For a game of one heap.
    pub fn leaves(&self, n: u64) -> Vec<Vec<u64>> {
        match self {
            Self::Heap(_, leaves) => leaves(n),
            Self::Sub(set, all_but) => {
                (1..=n).filter(|k| set.contains(k) != *all_but).map(|k| vec![n - k]).collect()
            }
            Self::Octal(digits) => (0..=n)
                .zip(digits)
                .flat_map(|(k, digit)| {
                    let least = 0..=if *digit < 8 { 0 } else { (n - k) / 3 };
                    let with = move |x| (x..=(n - k - x) / 2).map(move |y| [x, y, n - k - x - y]);
                    least.flat_map(with).filter(move |left| *digit >> moved(left) & 1 == 1)
                })
                .map(|left| left.into())
                .collect(),
            _ => (0..n).filter(|left| self.allows(&[n - left])).map(|left| vec![left]).collect(),
        }
    }

    fn allows(&self, taken: &[u64]) -> bool {
        let mask: usize = (0..taken.len()).map(|heap| usize::from(taken[heap] > 0) << heap).sum();
        mask > 0
            && match self {
                Self::Taking(_, _, allows) => allows(taken),
                Self::Sets(sets, subsets) => {
                    sets.iter().any(|set| mask == if *subsets { set & mask } else { *set })
                }
                _ => unreachable!(),
            }
    }

    pub fn options(&self, at: &[Vec<u64>]) -> BTreeSet<State> {
        self.moves(at).into_iter().collect()
    }

    /// Where each move leads. Two may lead to the same position.
    fn moves(&self, at: &[Vec<u64>]) -> Vec<State> {
        let sizes: Vec<u64> = at.iter().map(|pieces| pieces.iter().sum()).collect();
        match self {
            Self::Compound(sign, left, right) => {
                let (x, y) = at.split_at(left.heaps());
                let lefts = left.moves(x);
                let rights = right.moves(y);
                let in_left = lefts.iter().map(|x| [x, y].concat());
                let in_right = rights.iter().map(|y| [x, y].concat());
                let in_both =
                    lefts.iter().flat_map(|x| rights.iter().map(move |y| [&x[..], y].concat()));
                match *sign {
                    "+" => in_left.chain(in_right).collect(),
                    "|" => in_left.chain(in_right).chain(in_both).collect(),
                    "&" => in_both.collect(),
                    _ if lefts.is_empty() => in_right.collect(),
                    _ => in_left.collect(),
                }
            }
            Self::Pass(game) => {
                let (x, passes) = at.split_at(game.heaps());
                let options = game.moves(x);
                let passes_left = sizes[x.len()].checked_sub(1).filter(|_| !options.is_empty());
                let passing = passes_left.map(|left| [x, &state(&[left])].concat());
                options.iter().map(|x| [x, passes].concat()).chain(passing).collect()
            }
            Self::Pair(_, options) => {
                options(sizes[0], sizes[1]).iter().map(|left| state(left)).collect()
            }
            Self::Vectors(vectors) => vectors
                .iter()
                .flat_map(|(vector, repeats)| {
                    let less =
                        |times: i64| [0, 1].map(|heap| sizes[heap] as i64 - times * vector[heap]);
                    (1..if *repeats { i64::MAX } else { 2 })
                        .map(less)
                        .take_while(|left| left[0].min(left[1]) >= 0)
                })
                .map(|left| state(&left.map(|size| size as u64)))
                .collect(),
            _ if self.heaps() == 1 => (0..at[0].len())
                .flat_map(|piece| {
                    self.leaves(at[0][piece]).into_iter().map(move |left| (piece, left))
                })
                .map(|(piece, left)| {
                    let mut pieces = [&at[0][..piece], &left, &at[0][piece + 1..]].concat();
                    pieces.retain(|&size| size > 0);
                    pieces.sort();
                    vec![pieces]
                })
                .collect(),
            _ => {
                crate::tables::positions(&sizes.iter().map(|&size| 0..size + 1).collect::<Vec<_>>())
                    .iter()
                    .filter(|left| {
                        self.allows(
                            &sizes.iter().zip(*left).map(|(x, y)| x - y).collect::<Vec<_>>(),
                        )
                    })
                    .map(|left| state(left))
                    .collect()
            }
        }
    }

    pub fn beside_nim(&self) -> Self {
        Self::Compound("|", NIM.into(), self.clone().into())
    }

    pub fn subtraction() -> impl Strategy<Value = Self> {
        (prop::collection::btree_set(1..9u64, 1..4), prop::bool::weighted(0.25))
            .prop_map(|(set, all_but)| Self::Sub(set, all_but))
    }

    pub fn octal() -> impl Strategy<Value = Self> {
        (prop::bool::weighted(0.15), prop::collection::vec(0..8u64, 1..5)).prop_map(
            |(splits, digits)| Self::Octal([vec![4 * u64::from(splits)], digits].concat()),
        )
    }

    pub fn hexadecimal() -> impl Strategy<Value = Self> {
        let first = prop_oneof![4 => Just(0), 1 => select(vec![4, 8, 12])];
        (first, prop::collection::vec(0..16u64, 1..4))
            .prop_map(|(first, digits)| Self::Octal([vec![first], digits].concat()))
    }

    pub fn arbitrary() -> impl Strategy<Value = Self> {
        // Every one of these lowers 2x + y, so play ends.
        let vector = select(vec![
            [1, 0],
            [0, 1],
            [1, 1],
            [2, 0],
            [0, 2],
            [0, 3],
            [2, 1],
            [2, 2],
            [1, 3],
            [1, -1],
        ]);
        let leaf = prop_oneof![
            3 => Just(NIM),
            1 => Self::hexadecimal(),
            4 => select(NAMED.to_vec()),
            3 => Self::subtraction(),
            2 => Self::octal(),
            2 => (prop::collection::vec(1..16usize, 1..6), any::<bool>()).prop_map(|(sets, subsets)| Self::Sets(sets, subsets)),
            3 => prop::collection::vec((vector, any::<bool>()), 1..5).prop_map(Self::Vectors),
        ];
        let sign = || select(vec!["+", "|", "|", "&", "then"]);
        leaf.prop_recursive(3, 6, 2, move |part| {
            prop_oneof![
                7 => (sign(), part.clone(), part.clone())
                    .prop_map(|(sign, left, right)| Self::Compound(sign, left.into(), right.into())),
                1 => part.prop_map(|game| Self::Pass(game.into())),
            ]
        })
        .prop_filter("few heaps", |rules| rules.heaps() <= 5)
    }
}

pub fn state(sizes: &[u64]) -> State {
    sizes.iter().map(|&size| if size > 0 { vec![size] } else { vec![] }).collect()
}

#[derive(Clone, Copy, Debug)]
pub struct Known {
    pub value: u64,
    pub depth: u64,
    pub remoteness: u64,
}

pub struct Definition {
    pub rules: Rules,
    misere: bool,
    known: HashMap<State, Known>,
}

impl Definition {
    pub fn new(rules: Rules, misere: bool) -> Self {
        Self { rules, misere, known: HashMap::new() }
    }

    pub fn of(&mut self, at: &State) -> Known {
        if let Some(known) = self.known.get(at) {
            return *known;
        }
        let options: Vec<_> = self.rules.moves(at).iter().map(|option| self.of(option)).collect();
        let mex = (0..).find(|value| options.iter().all(|option| option.value != *value)).unwrap();
        let lost =
            options.iter().filter(|option| option.value == 0).map(|option| option.remoteness).min();
        let known = Known {
            value: if options.is_empty() && self.misere { 1 } else { mex },
            depth: options.iter().map(|option| option.depth + 1).max().unwrap_or(0),
            remoteness: lost
                .or(options.iter().map(|option| option.remoteness).max())
                .map_or(0, |moves| moves + 1),
        };
        self.known.insert(at.clone(), known);
        known
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |items: Vec<String>| items.join(",");
        match self {
            Self::Heap(text, _) | Self::Taking(text, ..) | Self::Pair(text, _) => f.write_str(text),
            Self::Sub(set, all_but) => {
                write!(
                    f,
                    "{}({})",
                    if *all_but { "allbut" } else { "sub" },
                    list(set.iter().map(u64::to_string).collect())
                )
            }
            Self::Octal(digits) => write!(
                f,
                "octal({:x}.{})",
                digits[0],
                digits[1..].iter().map(|digit| format!("{digit:x}")).collect::<String>()
            ),
            Self::Sets(sets, subsets) => {
                let set = |set: &usize| {
                    list(
                        (1..5)
                            .filter(|heap| set >> (heap - 1) & 1 == 1)
                            .map(|heap| heap.to_string())
                            .collect(),
                    )
                };
                let name = if *subsets { "simplicial" } else { "hypergraph" };
                write!(
                    f,
                    "{name}({})",
                    list(sets.iter().map(|members| format!("{{{}}}", set(members))).collect())
                )
            }
            Self::Vectors(vectors) => {
                let vector = |([x, y], repeats): &([i64; 2], bool)| {
                    format!("({x},{y}){}", if *repeats { "*" } else { "" })
                };
                write!(f, "vectors({})", list(vectors.iter().map(vector).collect()))
            }
            Self::Compound(sign, left, right) => write!(f, "({left} {sign} {right})"),
            Self::Pass(game) => write!(f, "pass({game})"),
        }
    }
}
