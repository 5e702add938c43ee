//! Two automata side by side, and one automaton on other tracks.

use grundy_base::error::Result;
use grundy_base::order::Ordered;
use hashbrown::HashMap;
use itertools::Itertools;

use crate::automaton::Draft;
use crate::diagram::{BYTES_PER_ENTRY, Branches, Builder, Link, NO_TRACK};
use crate::{Automaton, Logic, Set, State, Track};

impl Logic<'_> {
    pub fn intersection(&self, left: &Set, right: &Set) -> Result<Set> {
        self.product(left, right, &|x, y| x & y)
    }

    pub fn union(&self, left: &Set, right: &Set) -> Result<Set> {
        if left.is_empty() && left.tracks.is_empty() {
            return Ok(right.clone());
        }
        self.combined(left, right, &|x, y| x | y)
    }

    pub fn complement(&self, set: &Set) -> Result<Set> {
        self.mapped(set, &|output| (output == 0).into())
    }

    /// The same outputs within a set, and 0 outside it.
    pub fn within_set(&self, automaton: &Set, set: &Set) -> Result<Set> {
        self.product(automaton, set, &|output, is_within| output * is_within)
    }

    /// With `change` of each tuple's output.
    pub fn mapped(&self, automaton: &Set, change: &dyn Fn(u32) -> u32) -> Result<Set> {
        let greedy = self.greedy(&automaton.tracks)?;
        self.product(automaton, &greedy, &|output, is_greedy| is_greedy * change(output))
    }

    /// With `combine` of each tuple's two outputs, which must be 0 for two zeros.
    pub fn combined(
        &self,
        left: &Set,
        right: &Set,
        combine: &dyn Fn(u32, u32) -> u32,
    ) -> Result<Set> {
        let left = self.also_on(left, &right.tracks)?;
        self.product(&left, &self.also_on(right, &left.tracks)?, combine)
    }

    /// With any number on each of these tracks that it lacks.
    pub fn also_on(&self, automaton: &Set, tracks: &[Track]) -> Result<Set> {
        let is_new = |track: &Track| !automaton.tracks.contains(track);
        let new = tracks.iter().copied().filter(is_new).ordered().collect_vec();
        if new.is_empty() {
            return Ok(automaton.clone());
        }
        self.within_set(automaton, &self.greedy(&new)?)
    }

    pub(crate) fn product(
        &self,
        left: &Set,
        right: &Set,
        combine: &dyn Fn(u32, u32) -> u32,
    ) -> Result<Set> {
        let is_fatal = |other: &Set, with_zero: &dyn Fn(u32) -> u32| {
            other.outputs.iter().all(|&output| with_zero(output) == 0)
        };
        let mut product = Product {
            sides: [left, right],
            fatal: [
                left.dead.filter(|_| is_fatal(right, &|output| combine(0, output))),
                right.dead.filter(|_| is_fatal(left, &|output| combine(output, 0))),
            ],
            draft: Draft::new(self),
            pairs: Vec::new(),
            links: HashMap::new(),
            dead: None,
        };
        product.link([Link::to_state(0); 2])?;
        while let Some(&pair) = product.pairs.get(product.draft.roots.len()) {
            let (root, output) = match pair {
                Some([x, y]) => (
                    product.link([left.roots[x], right.roots[y]])?,
                    combine(left.outputs[x], right.outputs[y]),
                ),
                None => (Link::to_state(product.draft.roots.len()), 0),
            };
            product.draft.add_state(root, output)?;
        }
        let tracks = left.tracks.iter().merge(&right.tracks).dedup().copied().collect();
        self.finish(tracks, product.draft)
    }

    /// The automaton whose i-th track is now `tracks[i]`. Those may come in any order, and one may come twice.
    pub fn reading(&self, automaton: &Set, tracks: &[Track]) -> Result<Set> {
        assert_eq!(tracks.len(), automaton.tracks.len());
        if tracks == automaton.tracks {
            return Ok(automaton.clone());
        }
        let new_name = |track| tracks[automaton.tracks.partition_point(|&other| other < track)];
        if tracks.is_sorted_by(|x, y| x < y) {
            let Automaton { diagrams, roots, outputs, dead, .. } = &**automaton;
            let mut diagrams = diagrams.clone();
            diagrams.rename(new_name);
            return self.keep(tracks.to_vec(), diagrams, roots.clone(), outputs.clone(), *dead);
        }
        let mut draft = Draft::new(self);
        let mut copies: Vec<Link> = Vec::new();
        let copy_of = |copies: &[Link], link: Link| match link.state() {
            Some(_) => link,
            None => copies[link.number()],
        };
        let mut known = HashMap::new();
        for (track, branches) in automaton.diagrams.forks() {
            let branches = branches.iter().map(|&branch| copy_of(&copies, branch)).collect();
            copies.push(fork_anywhere(&mut draft.builder, &mut known, new_name(track), branches)?);
        }
        for (&root, &output) in automaton.roots.iter().zip(&automaton.outputs) {
            draft.add_state(copy_of(&copies, root), output)?;
        }
        self.finish(tracks.iter().copied().ordered().dedup().collect(), draft)
    }
}

/// A fork whose branches may ask for any tracks. The earlier ones are brought in front of it.
fn fork_anywhere(
    builder: &mut Builder,
    known: &mut HashMap<(Track, Branches), Link>,
    track: Track,
    branches: Branches,
) -> Result<Link> {
    let key = (track, branches);
    if let Some(&link) = known.get(&key) {
        return Ok(link);
    }
    let branches = &key.1;
    let first =
        branches.iter().map(|&branch| builder.diagrams.track(branch)).fold(track, Track::min);
    let mut forks = Branches::new();
    for digit in builder.digits() {
        let given = |&branch: &Link| builder.diagrams.given(branch, first, digit);
        let given: Branches = branches.iter().map(given).collect();
        forks.push(match first == track {
            true => given[usize::from(digit)],
            false => fork_anywhere(builder, known, track, given)?,
        });
    }
    let link = builder.fork(first, &forks)?;
    builder.spend(3 * BYTES_PER_ENTRY)?;
    known.insert(key, link);
    Ok(link)
}

struct Product<'p, 'a> {
    sides: [&'p Set; 2],
    /// The dead state of each side, if it makes the product dead whatever the other side does.
    fatal: [Option<State>; 2],
    draft: Draft<'a>,
    /// What each state of the product stands for. None is the dead one.
    pairs: Vec<Option<[State; 2]>>,
    links: HashMap<[Link; 2], Link>,
    dead: Option<Link>,
}

impl Product<'_, '_> {
    fn link(&mut self, links: [Link; 2]) -> Result<Link> {
        let states = links.map(Link::state);
        if (0..2).any(|side| states[side].is_some() && states[side] == self.fatal[side]) {
            return Ok(*self.dead.get_or_insert_with(|| {
                self.pairs.push(None);
                Link::to_state(self.pairs.len() - 1)
            }));
        }
        if let Some(&link) = self.links.get(&links) {
            return Ok(link);
        }
        let [left, right] = self.sides.map(|side| &side.diagrams);
        let track = left.track(links[0]).min(right.track(links[1]));
        let link = if track == NO_TRACK {
            self.pairs.push(Some(states.map(|state| state.expect("it asks for no track"))));
            Link::to_state(self.pairs.len() - 1)
        } else {
            let digits = self.draft.builder.digits();
            let branch = |digit| {
                self.link([left.given(links[0], track, digit), right.given(links[1], track, digit)])
            };
            let branches = digits.map(branch).collect::<Result<Branches>>()?;
            self.draft.builder.fork(track, &branches)?
        };
        self.draft.builder.spend(BYTES_PER_ENTRY)?;
        self.links.insert(links, link);
        Ok(link)
    }
}
