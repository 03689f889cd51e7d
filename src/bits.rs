//! Sets of up to 32 rows or columns as bit masks, and their numbering.

/// The set `0..count`, for `count` up to 32.
#[inline]
pub(crate) const fn first(count: usize) -> u32 {
    ((1u64 << count) - 1) as u32
}

/// The members of `set`, in rising order.
#[inline]
pub(crate) fn members(mut set: u32) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

/// `set` read from the other end of a line of `size` squares.
#[inline]
pub(crate) const fn mirrored(set: u32, size: usize) -> u32 {
    ((set.reverse_bits() as u64) << size >> 32) as u32
}

/// The number of ways to choose `chosen` of `total`, for `total` up to 32.
pub(crate) fn binomial(total: usize, chosen: usize) -> u64 {
    const PASCAL: [[u32; 33]; 33] = {
        let mut table = [[0; 33]; 33];
        let mut row = 0;
        while row <= 32 {
            table[row][0] = 1;
            let mut place = 1;
            while place <= row {
                table[row][place] = table[row - 1][place - 1] + table[row - 1][place];
                place += 1;
            }
            row += 1;
        }
        table
    };
    PASCAL[total][chosen].into()
}

/// Subset number `rank` among those of `set` with `chosen` members, in rising order of their masks.
pub(crate) fn subset(mut set: u32, mut chosen: usize, mut rank: u64) -> u32 {
    let mut subset = 0;
    while chosen > 0 {
        let highest = 1 << set.ilog2();
        set ^= highest;
        let without_highest = binomial(set.count_ones() as usize, chosen);
        if rank >= without_highest {
            rank -= without_highest;
            chosen -= 1;
            subset |= highest;
        }
    }
    subset
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn masks_hold_at_both_ends_of_the_range() {
        assert_eq!([first(0), first(1), first(32)], [0, 1, u32::MAX]);
        assert_eq!([mirrored(0, 0), mirrored(0b0011, 5), mirrored(1, 32)], [0, 0b11000, 1 << 31]);
        assert_eq!(members(0x8000_0005).collect::<Vec<_>>(), [0, 2, 31]);
        assert_eq!(binomial(32, 16), 601_080_390);
    }

    #[test]
    fn subsets_come_in_rising_order() {
        let set = 0b1011_0110_1101;
        for chosen in 0..=8 {
            let expected: Vec<u32> = (0..=set).filter(|s: &u32| s & !set == 0 && s.count_ones() == chosen).collect();
            let chosen = chosen as usize;
            assert_eq!((0..binomial(8, chosen)).map(|rank| subset(set, chosen, rank)).collect::<Vec<_>>(), expected);
        }
    }
}
