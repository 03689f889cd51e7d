//! The method and the kernels of a recount, and what a person should know about them.

use super::Verifier;
use super::batch::Batch;
use crate::checkpoint::Kernels;
use crate::{Error, Kernel, Method, Result};

/// The cells of each task of `colour` or `ring` that the second route counts, unless the caller says otherwise.
const CELLS: usize = 8;

/// The most cells of one task. Each costs a little for every strip of the task.
const MAX_CELLS: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Route {
    pub(super) method: Method,
    /// The cells of each task that are checked beside the recount.
    pub(super) cells: usize,
    /// Whether the search places one queen at a time, with no vectors. `dfs` does so in a task of another method.
    pub(super) is_plain: bool,
}

impl Verifier<'_> {
    pub(super) fn route(&self) -> Result<Route> {
        let own = self.saved.method();
        let cells = self.settings.cells.unwrap_or(CELLS);
        if cells > MAX_CELLS {
            return Err(Error::Invalid(format!("{cells} cells of each task are too many; choose 0 to {MAX_CELLS}")));
        }
        let mut method = self.method.unwrap_or(own);
        let is_plain = own != Method::Dfs && method != own;
        if is_plain && let Some(kernel) = self.resources.kernel.filter(|&kernel| kernel != Kernel::Scalar) {
            let cause =
                format!("another method recounts a run of {own} by a plain search, which has no {kernel} kernel");
            return Err(Error::Invalid(format!("{cause}; leave out --kernel or --method")));
        }
        // The subtrees of dfs have placed queens, which the ring does not take.
        if own == Method::Dfs && method == Method::Ring {
            return Err(Error::Invalid("ring cannot count a task of dfs; choose colour or join".to_owned()));
        }
        if is_plain && method != Method::Dfs {
            self.resources.warn(&format!("{method} cannot count a task of {own}, so the recount is by dfs"));
            method = Method::Dfs;
        }
        let has_cells = own.has_cells() && method == own;
        Ok(Route { method, cells: if has_cells { cells } else { 0 }, is_plain })
    }

    /// The kernel that will recount each of `batches`.
    pub(super) fn kernels(&self, route: Route, batches: &[Batch]) -> Vec<Kernel> {
        if route.is_plain {
            return vec![Kernel::Scalar; batches.len()];
        }
        let kernels = Vec::from_iter(batches.iter().map(|batch| self.kernel_other_than(batch.saved.kernels)));
        let left = batches.iter().zip(&kernels).filter(|(batch, _)| !batch.is_finished());
        let pairs = Vec::from_iter(left.map(|(batch, &kernel)| (batch.saved.kernels, kernel)));
        self.warn_of_kernels(self.saved.method(), route.method, &pairs);
        kernels
    }

    fn kernel_other_than(&self, used: Kernels) -> Kernel {
        self.resources.kernel.unwrap_or_else(|| used.fastest_other())
    }

    /// `pairs` has the kernels that counted each batch, and the one that will recount it.
    fn warn_of_kernels(&self, own: Method, method: Method, pairs: &[(Kernels, Kernel)]) {
        if let Some(sameness) = same_code(pairs, |kernel| method.code_of(kernel)).filter(|_| method == own) {
            self.resources.warn(&format!("{sameness}; another --kernel or --method is a better check"));
        }
        let best = Kernel::best();
        if self.resources.kernel.is_none()
            && best != Kernel::Scalar
            && pairs.iter().any(|&(_, kernel)| kernel == Kernel::Scalar)
        {
            self.resources.warn(&format!(
                "the recount takes the scalar kernel, which had no part in the count but is several times slower; \
                 --kernel {best} is as fast as a count"
            ));
        }
    }
}

/// Says so if some batch will be recounted by the code that counted it. `code` gives the kernel whose code one runs.
fn same_code(pairs: &[(Kernels, Kernel)], code: impl Fn(Kernel) -> Kernel) -> Option<String> {
    let mut pairs = pairs.iter().flat_map(|&(used, kernel)| used.iter().map(move |used| (used, kernel)));
    Some(match pairs.find(|&(used, kernel)| code(used) == code(kernel))? {
        (used, kernel) if used == kernel => "some batches are recounted with the kernel that counted them".to_owned(),
        (used, kernel) => format!("on this CPU the recount with {kernel} runs the same code as a count with {used}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_kernels_that_run_the_same_code_are_not_taken_for_two_routes() {
        let without_popcount = |kernel| if kernel == Kernel::Avx512 { Kernel::Avx2 } else { kernel };
        let after_avx512 = |kernel| [(Kernels::of(Kernel::Avx512), kernel)];
        assert!(same_code(&after_avx512(Kernel::Avx2), without_popcount).unwrap().contains("the same code"));
        assert_eq!(same_code(&after_avx512(Kernel::Scalar), without_popcount), None);
        assert_eq!(same_code(&after_avx512(Kernel::Avx2), |kernel| kernel), None);
    }
}
