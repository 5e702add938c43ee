//! The sort that is compiled once, held against the standard one.

use fastrand::Rng;
use grundy_base::order::Ordered;
use itertools::Itertools;

#[test]
fn it_is_a_stable_sort() {
    let mut rng = Rng::with_seed(1802);
    for length in 0..70 {
        let items = (0..length).map(|place| (rng.u8(..9), place)).collect_vec();
        assert!(
            items
                .iter()
                .ordered_by_key(|item| item.0)
                .eq(items.iter().sorted_by_key(|item| item.0))
        );
    }
}
