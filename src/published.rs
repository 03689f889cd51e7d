//! Counts that others have published. They only ever check a count of ours.
//!
//! Source: The On-Line Encyclopedia of Integer Sequences, OEIS Foundation Inc.

use crate::{Board, Error, Result};

/// A sequence by board size, from 0.
pub(crate) struct Table {
    name: &'static str,
    counts: &'static [u64],
}

/// All solutions: <https://oeis.org/A000170>.
pub(crate) const TOTALS: Table = Table {
    name: "A000170",
    counts: &[
        1,
        1,
        0,
        0,
        2,
        10,
        4,
        40,
        92,
        352,
        724,
        2680,
        14_200,
        73_712,
        365_596,
        2_279_184,
        14_772_512,
        95_815_104,
        666_090_624,
        4_968_057_848,
        39_029_188_884,
        314_666_222_712,
        2_691_008_701_644,
        24_233_937_684_440,
        227_514_171_973_736,
        2_207_893_435_808_352,
        22_317_699_616_364_044,
        234_907_967_154_122_528,
    ],
};

/// Solutions up to rotation and reflection: <https://oeis.org/A002562>, after a 1 for the empty board.
pub(crate) const UNIQUE: Table = Table {
    name: "A002562",
    counts: &[
        1,
        1,
        0,
        0,
        1,
        2,
        1,
        6,
        12,
        46,
        92,
        341,
        1787,
        9233,
        45_752,
        285_053,
        1_846_955,
        11_977_939,
        83_263_591,
        621_012_754,
        4_878_666_808,
        39_333_324_973,
        336_376_244_042,
        3_029_242_658_210,
        28_439_272_956_934,
        275_986_683_743_434,
        2_789_712_466_510_289,
        29_363_495_934_315_694,
    ],
};

impl Table {
    /// Whether the table has a count for `board`. It is an error if that differs from `counted`.
    pub(crate) fn check(&self, board: &Board, counted: u128) -> Result<bool> {
        match self.counts.get(board.size()).filter(|_| board.is_whole()).map(|&count| u128::from(count)) {
            Some(published) if published != counted => {
                Err(Error::Mismatch { size: board.size(), counted, published, sequence: self.name })
            }
            published => Ok(published.is_some()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Square;

    #[test]
    fn a_count_that_lost_its_high_bits_is_an_error() {
        let board = Board::new(24).unwrap();
        assert!(TOTALS.check(&board, 227_514_171_973_736).unwrap());
        assert!(matches!(
            TOTALS.check(&board, 227_514_171_973_736 - (182 << 32)),
            Err(Error::Mismatch { size: 24, .. })
        ));
    }

    #[test]
    fn boards_outside_the_table_are_not_checked() {
        let mut constrained = Board::new(8).unwrap();
        constrained.block(Square::new(0, 0)).unwrap();
        assert!(!TOTALS.check(&constrained, 88).unwrap());
        assert!(!TOTALS.check(&Board::new(28).unwrap(), 1).unwrap());
    }
}
