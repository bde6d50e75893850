//! One sort for every type. Each sort of the standard library adds about 5 KB to the module, which has a size limit.

use std::cmp::Ordering;

/// A stable sort.
pub(crate) fn sorted<T>(items: Vec<T>, compare: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
    let order = positions_in_order(items.len(), &|one, other| compare(&items[one], &items[other]));
    let mut items: Vec<Option<T>> = items.into_iter().map(Some).collect();
    order.into_iter().filter_map(|position| items[position].take()).collect()
}

/// The positions below `count`, ordered by what stands at them. Equal ones keep their order.
#[inline(never)]
pub(crate) fn positions_in_order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..count).collect();
    positions.sort_unstable_by(|&one, &other| compare(one, other).then(one.cmp(&other)));
    positions
}

#[cfg(test)]
mod tests {
    #[test]
    fn equal_items_keep_their_order() {
        let items: Vec<u32> = (0..100).rev().collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item % 3);
        assert_eq!(super::sorted(items, |one, other| (one % 3).cmp(&(other % 3))), expected);
    }
}
