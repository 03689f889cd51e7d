//! The layout of a rack with a word for each head, for the back ends whose planes are bytes.

use super::{Head, LANES, Span};

/// A head as it is stored: read as 8 by 8, its bits are transposed. So the planes come out in order.
#[inline(always)]
pub(super) fn encode(mut head: Head) -> u64 {
    for (distance, low) in [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0xF0F0_F0F0)] {
        let moving = (head >> distance ^ head) & low;
        head ^= moving | moving << distance;
    }
    head
}

/// [`super::Slices::sift`] in this layout.
#[inline(always)]
pub(super) fn sift((from, list): (&[u64], Span), queen: u64, to: &mut [u64], mut end: usize) -> usize {
    for &head in &from[list.start()..][..list.len()] {
        to[end] = head | queen;
        end += usize::from(head & queen == 0);
    }
    end
}

/// The 64 planes of the first eight heads of `list`: three rounds that swap ever larger blocks of bits between them.
#[inline(always)]
pub(super) fn planes(rack: &[u64], list: Span) -> [u8; 64] {
    let mut words = [0; 8];
    words.copy_from_slice(&rack[list.start()..][..8]);
    for (distance, low) in [(1, 0x5555_5555_5555_5555), (2, 0x3333_3333_3333_3333), (4, 0x0F0F_0F0F_0F0F_0F0F_u64)] {
        for first in 0..8 {
            if first & distance == 0 {
                let moving = (words[first] >> distance ^ words[first + distance]) & low;
                words[first] ^= moving << distance;
                words[first + distance] ^= moving;
            }
        }
    }
    let (mut planes, absent) = ([0; 64], !(u64::from(list.filled(8)) * 0x0101_0101_0101_0101));
    for (planes, word) in planes.chunks_exact_mut(8).zip(words) {
        planes.copy_from_slice(&(word | absent).to_le_bytes());
    }
    planes
}

/// A byte for each lane, full for the `members` and empty for the rest.
#[inline(always)]
pub(super) fn byte_mask(members: u16) -> [u8; LANES] {
    std::array::from_fn(|lane| if members >> lane & 1 == 1 { u8::MAX } else { 0 })
}

/// Implements the parts of [`super::Slices`] that follow from this layout, for a back end that is a
/// [`crate::simd::Simd`].
macro_rules! word_layout {
    () => {
        const LINE: usize = super::WHOLE;
        const SHORT_LIST: f64 = 8.0;
        const HEADS: usize = 8;
        const WORDS: [usize; 2] = [8, 4];
        type Queen = u64;
        type Planes = [[u8; 64]; 2];

        #[inline(always)]
        fn enter<R>(self, work: impl FnOnce() -> R) -> R {
            $crate::simd::Simd::enter(self, work)
        }

        #[inline(always)]
        fn queen(queen: super::Head) -> u64 {
            super::words::encode(queen)
        }

        #[inline(always)]
        fn put(self, head: super::Head, rack: &mut [u64], at: usize) {
            rack[at] = super::words::encode(head);
        }

        #[inline(always)]
        fn sift(self, from: (&[u64], super::Span), &queen: &u64, to: &mut [u64], end: usize) -> usize {
            super::words::sift(from, queen, to, end)
        }

        #[inline(always)]
        fn planes(self, rack: &[u64], twins: [super::Span; 2], word: usize) -> Self::Planes {
            twins.map(|twin| super::words::planes(rack, twin.skip(word * Self::HEADS)))
        }
    };
}
pub(super) use word_layout;
