//! Products: the cells of two sets of rows are a dot product of a strip of each colour.

/// What the cells of a strip of each colour stand for. A strip has under 2^14 counts of 16 bits, so that fits.
#[inline(always)]
pub(crate) fn multiply([first, second]: [&[u16]; 2], weights: &[u16]) -> u64 {
    let mut total = 0;
    for ((&first, &second), &weight) in first.iter().zip(second).zip(weights) {
        total += u64::from(u32::from(first) * u32::from(weight)) * u64::from(second);
    }
    total
}

/// What the cell at `place` in the strips stands for. That is what the product loses without it, so an audit covers the
/// multiplication and the weights too.
pub(crate) fn share_at(place: usize, [first, second]: [&[u16]; 2], weights: &[u16]) -> u64 {
    let mut without = second.to_vec();
    without[place] = 0;
    multiply([first, second], weights).wrapping_sub(multiply([first, &without], weights))
}
