//! The strips of one colour at one seam, while they wait for those of the other.
//!
//! They are kept in pages of one size, which a worker uses again and again. Asking the system for fresh memory at every
//! seam would cost several percent of a count.

/// The tallies in a page. A few of the longest strips fit.
const PAGE: usize = 1 << 16;

pub(super) const PAGE_BYTES: usize = PAGE * size_of::<u16>();

pub(super) struct Stored {
    pages: Vec<Vec<u16>>,
    /// The length of a strip, and the number of strips in a page.
    width: usize,
    per_page: u32,
}

/// The pages that a worker has no use for at present.
pub(super) struct Spare {
    pages: Vec<Vec<u16>>,
    /// No more are kept. A worker may be left with pages that others have filled.
    most: usize,
}

impl Stored {
    pub(super) fn new(width: usize) -> Self {
        Self { pages: Vec::new(), width, per_page: (PAGE / width) as u32 }
    }

    /// The memory of so many `strips` of this `width`.
    pub(super) fn bytes(strips: usize, width: usize) -> usize {
        strips.div_ceil(PAGE / width) * PAGE_BYTES
    }

    #[inline(always)]
    pub(super) fn push(&mut self, strip: &[u16], spare: &mut Spare) {
        match self.pages.last_mut().filter(|page| page.len() + self.width <= PAGE) {
            Some(page) => page.extend_from_slice(strip),
            None => {
                let mut page = spare.pages.pop().unwrap_or_else(|| Vec::with_capacity(PAGE));
                page.clear();
                page.extend_from_slice(strip);
                self.pages.push(page);
            }
        }
    }

    #[inline(always)]
    pub(super) fn strip(&self, number: u32) -> &[u16] {
        let page = &self.pages[(number / self.per_page) as usize];
        &page[(number % self.per_page) as usize * self.width..][..self.width]
    }
}

impl Spare {
    pub(super) fn new(most_bytes: usize) -> Self {
        Self { pages: Vec::new(), most: most_bytes / PAGE_BYTES }
    }

    pub(super) fn take_back(&mut self, stored: Stored) {
        self.pages.extend(stored.pages);
        self.pages.truncate(self.most);
    }

    pub(super) fn bytes(&self) -> usize {
        self.pages.len() * PAGE_BYTES
    }
}
