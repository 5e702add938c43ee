//! The least position of each element.
//!
//! Positions are compared by their greatest heap, then by the next, and so on. Every move makes a position less, and adding
//! the same heaps to two positions keeps their order. So a least position without one of its heaps is a least position too,
//! and they all make a tree.

const UNSEEN: u32 = u32::MAX;

/// It numbers the elements in the order of their least positions. Before that they are known by *keys*, with 0 for the
/// identity. So the elements that the heaps up to any one can make are the first ones.
#[derive(Clone, Debug)]
pub struct LeastPositions {
    /// For each element.
    pub keys: Vec<u32>,
    /// For each key that is a product of heaps.
    pub elements: Vec<u32>,
    /// For each element but the identity, the greatest heap of its least position, and the element of the rest.
    pub steps: Vec<Step>,
    /// For each heap, how many elements it and the heaps before it make.
    pub orders: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    pub heap: usize,
    pub rest: usize,
}

impl LeastPositions {
    pub const BYTES_PER_KEY: usize = size_of::<u32>();
    /// With the room in which its lists grow.
    const BYTES_PER_ELEMENT: usize = 3 * (size_of::<u32>() + size_of::<Step>());

    /// `times` gives the key of a key's product with a heap. `spend` hears now and then of the bytes that the elements take.
    pub fn new<E>(
        key_count: usize,
        heaps: usize,
        times: impl Fn(usize, usize) -> usize,
        mut spend: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Self, E> {
        const ELEMENTS_AT_ONCE: usize = 256;
        let mut elements = vec![UNSEEN; key_count];
        elements[0] = 0;
        let mut keys = vec![0];
        let mut steps = vec![Step::default()];
        let mut orders = Vec::new();
        for heap in 0..heaps {
            let is_generator = elements[times(0, heap)] == UNSEEN;
            let mut rest = 0;
            while is_generator && rest < keys.len() {
                let key = times(keys[rest] as usize, heap);
                if elements[key] == UNSEEN {
                    elements[key] = keys.len() as u32;
                    keys.push(key as u32);
                    steps.push(Step { heap, rest });
                    if keys.len().is_multiple_of(ELEMENTS_AT_ONCE) {
                        spend(ELEMENTS_AT_ONCE * Self::BYTES_PER_ELEMENT)?;
                    }
                }
                rest += 1;
            }
            orders.push(keys.len());
        }
        Ok(Self { keys, elements, steps, orders })
    }

    /// The heaps that are no product of smaller ones.
    pub fn generators(&self) -> impl Iterator<Item = usize> {
        self.steps[1..].iter().filter(|step| step.rest == 0).map(|step| step.heap)
    }

    /// The heaps of an element's least position, the greatest first.
    pub fn position(&self, mut element: usize) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let Step { heap, rest } = self.steps[element];
            (std::mem::replace(&mut element, rest) > 0).then_some(heap)
        })
    }
}
