//! One sort for every type. Each sort of the standard library adds 5 to 9 KB to the module, which has a size limit.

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
    let (mut positions, mut left) = (Vec::from_iter(0..count), Vec::new());
    merge_sort(&mut positions, &mut left, compare);
    positions
}

/// `left` is room for the first half.
fn merge_sort(positions: &mut [usize], left: &mut Vec<usize>, compare: &dyn Fn(usize, usize) -> Ordering) {
    let mut right = positions.len() / 2;
    if right == 0 {
        return;
    }
    merge_sort(&mut positions[..right], left, compare);
    merge_sort(&mut positions[right..], left, compare);
    left.clear();
    left.extend_from_slice(&positions[..right]);
    let mut next = 0;
    for &own in left.iter() {
        while right < positions.len() && compare(positions[right], own).is_lt() {
            positions[next] = positions[right];
            (next, right) = (next + 1, right + 1);
        }
        positions[next] = own;
        next += 1;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn equal_items_keep_their_order() {
        for count in 0..100 {
            let items: Vec<u32> = (0..count).map(|item| item * 37 % 101).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item % 7);
            assert_eq!(super::sorted(items, |one, other| (one % 7).cmp(&(other % 7))), expected);
        }
    }
}
