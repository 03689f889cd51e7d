//! A set of positions, at a bit each. It takes memory only near its members.

const PAGE_WORDS: usize = 512;
const PAGE_BITS: u64 = 64 * PAGE_WORDS as u64;

#[derive(Debug, Default)]
pub(super) struct Positions {
    pages: Vec<Option<Box<[u64; PAGE_WORDS]>>>,
    len: u64,
}

/// The page, the word within it, and the bit within that.
fn place(position: u64) -> (usize, usize, u64) {
    ((position / PAGE_BITS) as usize, (position % PAGE_BITS / 64) as usize, 1 << (position % 64))
}

impl Positions {
    pub(super) fn len(&self) -> u64 {
        self.len
    }

    pub(super) fn contains(&self, position: u64) -> bool {
        let (page, word, bit) = place(position);
        self.pages.get(page).and_then(Option::as_ref).is_some_and(|page| page[word] & bit != 0)
    }

    /// Makes `position` a member or not. False if that changed nothing.
    pub(super) fn set(&mut self, position: u64, is_member: bool) -> bool {
        let (page, word, bit) = place(position);
        if self.pages.len() <= page {
            self.pages.resize(page + 1, None);
        }
        let word = &mut self.pages[page].get_or_insert_with(|| Box::new([0; PAGE_WORDS]))[word];
        let changes = (*word & bit != 0) != is_member;
        if changes {
            *word ^= bit;
            self.len = if is_member { self.len + 1 } else { self.len - 1 };
        }
        changes
    }

    /// In rising order.
    pub(super) fn iter(&self) -> impl Iterator<Item = u64> {
        let pages = (0..).zip(&self.pages).filter_map(|(number, page)| Some((number * PAGE_BITS, page.as_ref()?)));
        let words = pages.flat_map(|(first, page)| (first..).step_by(64).zip(page.iter().copied()));
        words
            .filter(|&(_, word)| word != 0)
            .flat_map(|(first, word)| (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| first + bit))
    }
}
