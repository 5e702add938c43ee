//! A game's moves as formulas, and the positions that have a move into a set.
//!
//! Those are found one move at a time, and in a compound one part at a time. So no automaton reads more tracks than the heaps and
//! what one move needs. Only to count the options of a blocking game must a position and its option be read side by side.

use grundy_automata::{Formula, Linear, Logic, Set, Track};
use grundy_base::error::Result;
use grundy_games::game::rulesets::WrittenMove;
use grundy_games::game::{Operator, Shape};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use crate::terms::{Case, Obstacle, Requirement, Translated, Translator, is_natural};

const MOST_HEAPS: usize = 12;

/// Weighted sums of the heaps. Every move must lower the first of them that it changes, and change one.
///
/// No weight is negative, so they cannot fall for ever in the order of a dictionary, and play ends.
pub type Ranking = Vec<Vec<u32>>;

/// Which track holds what. Those of one heap stand together, which keeps the diagrams narrow.
#[derive(Clone, Copy)]
pub struct Tracks {
    heaps: usize,
}

impl Tracks {
    pub fn heap(heap: usize) -> Track {
        3 * heap as Track
    }

    /// For the time of one move.
    fn after_move(heap: usize) -> Track {
        Self::heap(heap) + 1
    }

    pub fn option(heap: usize) -> Track {
        Self::heap(heap) + 2
    }

    pub fn value(self) -> Track {
        Self::heap(self.heaps)
    }

    pub fn lesser_value(self) -> Track {
        self.value() + 1
    }

    pub fn position(self) -> Vec<Track> {
        (0..self.heaps).map(Self::heap).collect()
    }

    pub fn position_and(self, track: Track) -> Vec<Track> {
        self.position().into_iter().chain([track]).collect()
    }
}

pub struct LinearGame {
    pub tracks: Tracks,
    pub requirement: Requirement,
    whole: Part,
}

enum Part {
    /// Each heap that it changes, with the new size.
    Move(Case<Vec<(usize, Linear)>>),
    /// A ruleset is the sum of its moves.
    Compound(Operator, Vec<Part>),
    Blocked {
        part: Box<Part>,
        heaps: Vec<usize>,
        forbidden: u32,
    },
}

impl LinearGame {
    pub fn new(shape: &Shape, heaps: usize) -> Translated<Self> {
        if heaps > MOST_HEAPS {
            return Err(Obstacle(format!("an automaton reads at most {MOST_HEAPS} heaps")));
        }
        let tracks = Tracks { heaps };
        let mut translator = Translator::new(heaps, tracks.lesser_value() + 1);
        let places = Vec::from_iter(0..heaps);
        let whole = translator.without_faults(|translator| Part::of(translator, shape, &places))?;
        Ok(Self { tracks, requirement: translator.requirement, whole })
    }

    pub fn heaps(&self) -> usize {
        self.tracks.heaps
    }

    /// The positions that have a move into a set. Any further tracks of the set are carried along.
    pub fn with_move_into(&self, logic: &Logic, set: &Set) -> Result<Set> {
        self.whole.with_move_into(logic, set)
    }

    /// The same for a move that the other player cannot forbid.
    pub fn with_sure_move_into(&self, logic: &Logic, set: &Set) -> Result<Set> {
        self.whole.with_sure_move_into(logic, set)
    }

    /// Sets of pairs of a position and an option, on all the tracks of both. Together they have every move.
    pub fn relations(&self, logic: &Logic) -> Result<Vec<Set>> {
        self.whole.relations(logic, &Vec::from_iter(0..self.heaps()))
    }

    /// A set with each heap of its positions moved to the track of an option's.
    pub fn as_options(&self, logic: &Logic, set: &Set) -> Result<Set> {
        moved(logic, set, &Vec::from_iter(0..self.heaps()), Tracks::option)
    }

    /// What some move that does not lower the ranking adds to each heap. A move of a compound is one or more moves of its
    /// rulesets, so it is enough that each of those lowers it.
    pub fn breach_of(&self, logic: &Logic, ranking: &Ranking) -> Result<Option<Vec<BigInt>>> {
        for the_move in self.whole.moves() {
            let changes = &the_move.value;
            let gain = |weights: &Vec<u32>| {
                changes.iter().fold(Linear::default(), |sum, (heap, size)| {
                    &sum + &(&(size - &Linear::track(Tracks::heap(*heap))) * &weights[*heap].into())
                })
            };
            let zero = Linear::default();
            let does_not_fall =
                ranking.iter().map(gain).rfold(Formula::constant(true), |later, gain| {
                    Formula::any([
                        Formula::less(&zero, &gain),
                        Formula::all([Formula::equal(&gain, &zero), later]),
                    ])
                });
            let breach = the_move.with(changes.iter().map(|(_, size)| is_natural(size)), ());
            if logic.decide(&breach.holds_with(does_not_fall.clone()))?.is_empty() {
                continue;
            }
            let pairs = logic.decide(&with_new_sizes(the_move).holds_with(does_not_fall))?;
            let tracks = changes
                .iter()
                .flat_map(|(heap, _)| [Tracks::heap(*heap), Tracks::after_move(*heap)]);
            let pairs = logic.also_on(&pairs, &tracks.collect_vec())?;
            let pair = logic.some_member(&pairs)?.expect("there is such a move");
            let size = |track| {
                BigInt::from(pair[pairs.tracks().partition_point(|&other| other < track)].clone())
            };
            let mut added = vec![BigInt::ZERO; self.heaps()];
            for &(heap, _) in changes {
                added[heap] = size(Tracks::after_move(heap)) - size(Tracks::heap(heap));
            }
            return Ok(Some(added));
        }
        Ok(None)
    }

    /// The positions whose heaps are no greater than their bounds.
    pub fn domain(&self, bounds: &[Option<u64>]) -> Formula {
        Formula::all(
            bounds.iter().enumerate().filter_map(|(heap, bound)| Some(is_within(heap, (*bound)?))),
        )
    }

    /// A heap that some move from those positions raises past its bound.
    pub fn escaping_heap(&self, logic: &Logic, bounds: &[Option<u64>]) -> Result<Option<usize>> {
        for (heap, bound) in bounds.iter().enumerate() {
            let Some(bound) = bound else { continue };
            let escaping = self.with_move_into(logic, &logic.decide(&!is_within(heap, *bound))?)?;
            if !logic
                .decide(&Formula::all([Formula::of(&escaping), self.domain(bounds)]))?
                .is_empty()
            {
                return Ok(Some(heap));
            }
        }
        Ok(None)
    }
}

fn is_within(heap: usize, bound: u64) -> Formula {
    Formula::at_most(&Linear::track(Tracks::heap(heap)), &Linear::number(BigUint::from(bound)))
}

/// With each new size on its track, which holds no negative number.
fn with_new_sizes(the_move: &Case<Vec<(usize, Linear)>>) -> Case<()> {
    let is_new = |(heap, size): &(usize, Linear)| {
        Formula::equal(&Linear::track(Tracks::after_move(*heap)), size)
    };
    the_move.with(the_move.value.iter().map(is_new), ())
}

fn moved(logic: &Logic, set: &Set, heaps: &[usize], to: fn(usize) -> Track) -> Result<Set> {
    let new_name = |&track: &Track| {
        heaps.iter().find(|&&heap| Tracks::heap(heap) == track).map_or(track, |&heap| to(heap))
    };
    logic.reading(set, &set.tracks().iter().map(new_name).collect_vec())
}

impl Part {
    /// The shape's heap i is the position's heap `places[i]`.
    fn of(translator: &mut Translator, shape: &Shape, places: &[usize]) -> Translated<Self> {
        let placed = |heaps: &[usize]| heaps.iter().map(|&heap| places[heap]).collect_vec();
        match shape {
            Shape::Nim(heaps) => {
                let lowering = |heap| Self::of_moves(translator, &[WrittenMove::of_nim()], &[heap]);
                Ok(Self::Compound(
                    Operator::Selective,
                    placed(heaps).into_iter().map(lowering).try_collect()?,
                ))
            }
            Shape::Played(ruleset, heaps) => {
                let heaps = placed(heaps);
                if let Some((game, forbidden)) = ruleset.blocked_game() {
                    return Ok(Self::Blocked {
                        part: Self::of(translator, game, &heaps)?.into(),
                        heaps,
                        forbidden,
                    });
                }
                let moves = ruleset.written_moves().map_err(|cause| Obstacle(cause.into()))?;
                Self::of_moves(translator, &moves, &heaps)
            }
            Shape::Compound(operator, parts) => {
                let parts = parts.iter().map(|part| Self::of(translator, part, places));
                Ok(Self::Compound(*operator, parts.try_collect()?))
            }
        }
    }

    fn of_moves(
        translator: &mut Translator,
        moves: &[WrittenMove],
        heaps: &[usize],
    ) -> Translated<Self> {
        let sizes = heaps.iter().map(|&heap| Linear::track(Tracks::heap(heap))).collect_vec();
        let mut parts = Vec::new();
        for WrittenMove { names, option, clauses } in moves {
            translator.names.clone_from(names);
            let cases = translator.patiently(|translator| {
                let mut cases = Vec::new();
                for turn in translator.turns(clauses, &sizes)?.cases {
                    for option in translator.terms(option, &turn.value)? {
                        let changed =
                            (0..heaps.len()).filter(|&place| option.value[place] != sizes[place]);
                        let changes =
                            changed.map(|place| (heaps[place], option.value[place].clone()));
                        cases.push(turn.and(&option, changes.collect()));
                    }
                }
                translator.possible(cases)
            })?;
            parts.extend(cases.into_iter().map(Self::Move));
        }
        Ok(Self::Compound(Operator::Disjunctive, parts))
    }

    fn moves(&self) -> Vec<&Case<Vec<(usize, Linear)>>> {
        match self {
            Self::Move(the_move) => vec![the_move],
            Self::Compound(_, parts) => parts.iter().flat_map(Self::moves).collect(),
            Self::Blocked { part, .. } => part.moves(),
        }
    }

    fn with_move_into(&self, logic: &Logic, set: &Set) -> Result<Set> {
        let (operator, parts) = match self {
            Self::Move(the_move) => {
                let heaps = the_move.value.iter().map(|(heap, _)| *heap).collect_vec();
                let after = Formula::of(&moved(logic, set, &heaps, Tracks::after_move)?);
                let hidden = heaps.into_iter().map(Tracks::after_move);
                return logic.decide(&with_new_sizes(the_move).hiding(hidden).holds_with(after));
            }
            Self::Blocked { part, .. } => return part.with_move_into(logic, set),
            Self::Compound(operator, parts) => (*operator, parts),
        };
        if operator == Operator::Conjunctive {
            return parts
                .iter()
                .try_fold(set.clone(), |later, part| part.with_move_into(logic, &later));
        }
        let with_move = |part: &Self| part.with_move_into(logic, &logic.greedy(&[])?);
        let mut found = logic.nothing()?;
        // Where the next part may be moved in.
        let mut allowed = logic.greedy(&[])?;
        for part in parts {
            let target =
                if operator == Operator::Selective { &logic.union(set, &found)? } else { set };
            let mut by_part = part.with_move_into(logic, target)?;
            if [Operator::Sequential, Operator::Passing].contains(&operator) {
                by_part = logic.intersection(&by_part, &allowed)?;
                allowed = match operator {
                    Operator::Passing => with_move(part)?,
                    _ => logic.intersection(&allowed, &logic.complement(&with_move(part)?)?)?,
                };
            }
            found = logic.union(&found, &by_part)?;
        }
        Ok(found)
    }

    /// A blocking game stands only alone or in a sum. It has such a move where more options lie in the set than may be forbidden.
    fn with_sure_move_into(&self, logic: &Logic, set: &Set) -> Result<Set> {
        match self {
            Self::Compound(Operator::Disjunctive, parts) => {
                parts.iter().try_fold(logic.nothing()?, |found, part| {
                    logic.union(&found, &part.with_sure_move_into(logic, set)?)
                })
            }
            Self::Blocked { part, heaps, forbidden } => {
                let options = heaps.iter().copied().map(Tracks::option).collect_vec();
                let target = moved(logic, set, heaps, Tracks::option)?;
                let cap = forbidden + 1;
                let mut counts = logic.nothing()?;
                let mut earlier = logic.nothing()?;
                for relation in part.relations(logic, heaps)? {
                    // An option that two moves lead to counts once.
                    let new = logic.combined(&relation, &earlier, &|is_own, is_earlier| {
                        is_own & !is_earlier
                    })?;
                    earlier = logic.union(&earlier, &relation)?;
                    let count =
                        logic.counted(&logic.intersection(&new, &target)?, &options, cap)?;
                    counts = logic.combined(&counts, &count, &|x, y| cap.min(x + y))?;
                }
                logic.mapped(&counts, &|count| (count == cap).into())
            }
            _ => self.with_move_into(logic, set),
        }
    }

    fn relations(&self, logic: &Logic, heaps: &[usize]) -> Result<Vec<Set>> {
        match self {
            Self::Compound(Operator::Disjunctive, parts) => {
                parts.iter().map(|part| part.relations(logic, heaps)).flatten_ok().collect()
            }
            Self::Blocked { part, .. } => part.relations(logic, heaps),
            _ => {
                let pairs = heaps.iter().map(|&heap| [Tracks::heap(heap), Tracks::option(heap)]);
                let is_same = |pair: [Track; 2]| {
                    Formula::equal(&Linear::track(pair[0]), &Linear::track(pair[1]))
                };
                let same = logic.decide(&Formula::all(pairs.clone().map(is_same)))?;
                let relation = self.with_move_into(logic, &same)?;
                Ok(vec![logic.also_on(&relation, &pairs.flatten().collect_vec())?])
            }
        }
    }
}
