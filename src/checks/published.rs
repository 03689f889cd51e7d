//! Counts that others have published. They only ever check a count of ours.
//!
//! Source of the tables: The On-Line Encyclopedia of Integer Sequences, OEIS Foundation Inc.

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

/// Solutions that a half turn leaves unchanged: <https://oeis.org/A032522>, after a 1 for the empty board.
pub(crate) const HALF_TURN: Table = Table {
    name: "A032522",
    counts: &[
        1,
        1,
        0,
        0,
        2,
        2,
        4,
        8,
        4,
        16,
        12,
        48,
        80,
        136,
        420,
        1240,
        3000,
        8152,
        18_104,
        44_184,
        144_620,
        375_664,
        1_250_692,
        3_581_240,
        11_675_080,
        34_132_592,
        115_718_268,
        320_403_024,
        1_250_901_440,
        3_600_075_088,
        14_589_438_024,
        43_266_334_696,
        181_254_386_312,
    ],
};

/// Solutions that a quarter turn leaves unchanged: <https://oeis.org/A033148>.
pub(crate) const QUARTER_TURN: Table = Table {
    name: "A033148",
    counts: &[
        1, 1, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 8, 8, 0, 0, 64, 128, 0, 0, 480, 704, 0, 0, 3328, 3264, 0, 0, 32_896,
        43_776, 0, 0, 406_784,
    ],
};

/// A total that was announced in 2026 and is not in [`TOTALS`]. It may be wrong, so it never fails a count.
pub(crate) fn claimed_total(board: &Board) -> Option<u128> {
    match board.size() {
        _ if !board.is_whole() => None,
        // By github.com/peterallenwebb/pnqueens and github.com/SergeyChere/colorsplit-nqueens, separately.
        28 => Some(2_564_269_152_506_723_832),
        // By pnqueens alone.
        29 => Some(28_898_919_943_828_158_328),
        _ => None,
    }
}

impl Table {
    pub(crate) fn get(&self, board: &Board) -> Option<u128> {
        self.counts.get(board.size()).filter(|_| board.is_whole()).map(|&count| count.into())
    }

    /// Whether the table has a count for `board`. It is an error if that differs from `counted`.
    pub(crate) fn check(&self, board: &Board, counted: u128) -> Result<bool> {
        match self.get(board) {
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
