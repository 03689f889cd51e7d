//! Recounting a sample of saved batches by another route.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use super::Counter;
use super::progress::Tracker;
use crate::checkpoint::Kernels;
use crate::plan::Worker;
use crate::runner::{Intake, Order, Steps};
use crate::simd::kernel::Backend;
use crate::{Cancel, Error, Kernel, Method, Result, SavedRun};

/// What [`Counter::verify`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The number of batches, whole or partial, in the files. One that several files hold counts once.
    pub saved_batches: usize,
    /// The number that were counted again.
    pub checked_batches: usize,
    /// The method of the recount.
    pub method: Method,
    /// The kernels of the recount.
    pub kernels: Vec<Kernel>,
    /// The batches whose recount differs. Empty if all is well.
    pub differences: Vec<Difference>,
}

/// A saved subtotal that a recount does not bear out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The file that holds it.
    pub path: PathBuf,
    /// Its tasks, as the file numbers them.
    pub tasks: Range<u64>,
    /// What the file says.
    pub saved: u128,
    /// What the recount found.
    pub recounted: u128,
}

impl Counter {
    /// Counts `sample` random batches of `saved` again, or all if there are fewer. Unless a kernel is set, each gets
    /// the fastest that had no part in it. If the method is set and is not the run's own, the recount is far slower,
    /// and shares no search with it.
    pub fn verify(&self, saved: &SavedRun, sample: usize) -> Result<Verification> {
        if sample == 0 {
            return Err(Error::Invalid("a sample of 0 batches checks nothing; choose 1 or more".to_owned()));
        }
        let method = self.asked_method()?.unwrap_or(saved.method());
        let mut workers = self.workers(method)?;
        let mut batches: Vec<_> =
            saved.files.iter().flat_map(|file| file.ledger.records().map(move |record| (file, record))).collect();
        let mut seen = HashSet::new();
        batches.retain(|(file, record)| seen.insert((file.header.shard.index, record.steps.clone())));
        if batches.is_empty() {
            return Err(Error::checkpoint(&saved.files[0].path, "it holds no finished task yet; verify it later"));
        }
        let draws = Order::new(batches.len() as u64, self.sample_seed());
        let mut drawn: Vec<usize> = (0..sample.min(batches.len())).map(|draw| draws.at(draw as u64) as usize).collect();
        drawn.sort_unstable();
        let checked: Vec<_> = drawn.into_iter().map(|index| batches[index]).collect();

        let kernels: Vec<Kernel> = checked.iter().map(|(_, record)| self.kernel_other_than(record.kernels)).collect();
        let backends: Vec<Backend> = kernels.iter().map(|kernel| kernel.backend()).collect::<Result<_>>()?;
        if method == saved.method()
            && checked.iter().zip(&kernels).any(|((_, record), &kernel)| record.kernels.contains(kernel))
        {
            self.warn(
                "some batches are recounted with the kernel that counted them; the other method is a better check",
            );
        }
        let (steps, order) =
            (Steps::new(checked.iter().map(|(_, record)| record.steps.clone())), Order::new(saved.tasks(), 0));
        let count_task = |worker: &mut Worker, job: u64, cancel: &Cancel| {
            let (batch, step) = steps.get(job);
            worker.count(
                &saved.plan,
                order.at(checked[batch].0.header.shard.position(step)),
                method,
                backends[batch],
                cancel,
            )
        };
        let (mut recounts, mut tracker) = (vec![0; checked.len()], Tracker::new(self, 0, steps.len(), workers.len()));
        self.run(&mut workers, steps.len(), count_task, |done| {
            done.iter().for_each(|done| recounts[steps.get(done.job).0] += done.count);
            tracker.advance(done.len());
            Ok(Intake::Open)
        })?;

        let differing = checked.iter().zip(recounts).filter(|((_, record), recounted)| record.subtotal != *recounted);
        let differences = differing.map(|((file, record), recounted)| Difference {
            path: file.path.clone(),
            tasks: record.steps.clone(),
            saved: record.subtotal,
            recounted,
        });
        // Searching a task of the join visits its solutions one by one, with no vectors.
        let is_scalar = (saved.method(), method) == (Method::Join, Method::Dfs);
        Ok(Verification {
            saved_batches: batches.len(),
            checked_batches: checked.len(),
            method,
            kernels: if is_scalar {
                vec![Kernel::Scalar]
            } else {
                Kernel::ALL.into_iter().filter(|kernel| kernels.contains(kernel)).collect()
            },
            differences: differences.collect(),
        })
    }

    fn kernel_other_than(&self, used: Kernels) -> Kernel {
        let other = || Kernel::usable().into_iter().rfind(|&kernel| !used.contains(kernel));
        self.kernel.or_else(other).unwrap_or_else(Kernel::best)
    }
}
