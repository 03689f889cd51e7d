use std::sync::Barrier;

use super::*;
use crate::cancel::Stopped;

fn endless(stop: &Cancel) -> Result<u64> {
    loop {
        stop.check()?;
        std::thread::yield_now();
    }
}

#[test]
fn each_job_is_seen_once_and_counts_pass_64_bits() {
    let mut seen = Vec::new();
    let observe = |done: &[Done<u128>]| {
        seen.extend(done.iter().map(|done| (done.job, done.count)));
        Ok(Intake::Open)
    };
    Runner::new(1000, &Cancel::new()).run(&mut [(); 5], |job| Ok(u128::from(job.number) << 64), observe).unwrap();
    seen.sort_unstable();
    assert!(seen.into_iter().eq((0..1000).map(|job| (job, u128::from(job) << 64))));
}

#[test]
fn a_failing_observer_stops_endless_jobs() {
    let observe = |_: &[Done<u64>]| Err(Error::Invalid("full".into()));
    let outcome = Runner::new(9, &Cancel::new()).run(&mut [(); 2], |job| endless(job.stop), observe);
    assert!(matches!(outcome, Err(Error::Invalid(_))));
}

#[test]
fn a_panic_stops_the_other_workers_and_finished_jobs_are_still_seen() {
    let count = |job: &mut Job<()>| match job.number {
        0 => endless(job.stop),
        1 => Ok(7),
        _ => panic!("job {} is broken", job.number),
    };
    let mut seen = Vec::new();
    let outcome = Runner::new(9, &Cancel::new()).run(&mut [(); 2], count, |done| {
        seen.extend(done.iter().map(|done| done.count));
        Ok(Intake::Open)
    });
    assert!(matches!(outcome, Err(Error::Panic { message }) if message == "job 2 is broken"));
    assert_eq!(seen, [7]);
}

#[test]
fn a_panic_in_a_piece_stops_the_other_pieces() {
    let count = |job: &mut Job<()>| {
        let stop = job.stop;
        job.share(2, |(), piece| if piece == 0 { endless(stop) } else { panic!("broken") })
    };
    let cancel = Cancel::new();
    let runner = Runner { threads_per_job: 2, ..Runner::new(1, &cancel) };
    assert!(matches!(runner.run(&mut [(); 2], count, |_| Ok(Intake::Open)), Err(Error::Panic { .. })));
}

#[test]
fn a_run_that_lacks_a_job_is_no_success() {
    let count = |job: &mut Job<()>| if job.number == 5 { Err(Stopped.into()) } else { Ok(()) };
    assert!(Runner::new(9, &Cancel::new()).run(&mut [(); 2], count, |_| Ok(Intake::Open)).is_err());
}

/// Each look lasts until the workers have filled the queue and have a result in hand, as on a crowded CPU.
#[test]
fn results_do_not_pile_up_while_the_calling_thread_is_held_up() {
    const THREADS: usize = 16;
    let most_unseen = (QUEUE + QUEUE_PER_THREAD * THREADS + THREADS) as u64;
    let jobs = 5 * most_unseen;
    let counted = AtomicU64::new(0);
    let mut seen = 0;
    let observe = |done: &[Done<u64>]| {
        seen += done.len() as u64;
        while counted.load(Relaxed) < jobs.min(seen + most_unseen) {
            std::thread::yield_now();
        }
        std::thread::sleep(TICK);
        assert!(counted.load(Relaxed) <= seen + most_unseen);
        Ok(Intake::Open)
    };
    let count = |_: &mut Job<()>| Ok(counted.fetch_add(1, Relaxed));
    Runner::new(jobs, &Cancel::new()).run(&mut [(); THREADS], count, observe).unwrap();
    assert_eq!(seen, jobs);
}

const WORKERS: usize = 12;

/// One job with a piece for each worker, none of which ends until all are taken. Gives what is reported of it: its
/// count, and its number of helpers.
fn share(count_piece: impl Fn(usize) -> Result<u64> + Sync) -> (Result<()>, Vec<(u64, usize)>) {
    let all_taken = Barrier::new(WORKERS);
    let count = |job: &mut Job<()>| {
        job.share(WORKERS, |(), piece| {
            all_taken.wait();
            count_piece(piece)
        })
    };
    let cancel = Cancel::new();
    let runner = Runner { threads_per_job: WORKERS, ..Runner::new(1, &cancel) };
    let mut seen = Vec::new();
    let outcome = runner.run(&mut [(); WORKERS], count, |done| {
        assert!(done.iter().all(|done| !done.time.is_help && done.help.iter().all(|time| time.is_help)));
        seen.extend(done.iter().map(|done| (done.count, done.help.len())));
        Ok(Intake::Open)
    });
    (outcome, seen)
}

#[test]
fn idle_workers_share_a_job_that_is_reported_once() {
    assert_eq!(share(|piece| Ok(1 << piece)).1, [((1 << WORKERS) - 1, WORKERS - 1)]);
}

#[test]
fn a_job_that_lacks_a_piece_is_never_reported() {
    for lost in [0, 5] {
        let (outcome, seen) = share(|piece| if piece == lost { Err(Stopped.into()) } else { Ok(1) });
        assert!(outcome.is_err() && seen.is_empty());
        let (outcome, seen) = share(|piece| if piece == lost { panic!("broken") } else { Ok(1) });
        assert!(matches!(outcome, Err(Error::Panic { .. })) && seen.is_empty());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn pinned_workers_run_on_their_cpus_and_the_caller_stays_free() {
    let allowed = || machine::Pinning::Compact.order().unwrap();
    let cpus = allowed();
    let all_at_work = Barrier::new(cpus.len());
    let count = |_: &mut Job<()>| {
        all_at_work.wait();
        Ok(if allowed().len() == 1 { rustix::thread::sched_getcpu() } else { usize::MAX })
    };
    let cancel = Cancel::new();
    let runner = Runner { cpus: cpus.iter().rev().copied().collect(), ..Runner::new(cpus.len() as u64, &cancel) };
    let mut seen = Vec::new();
    let observe = |done: &[Done<usize>]| {
        seen.extend(done.iter().map(|done| (done.time.worker, done.count)));
        Ok(Intake::Open)
    };
    runner.run(&mut vec![(); cpus.len()], count, observe).unwrap();
    seen.sort_unstable();
    assert_eq!(seen, Vec::from_iter(runner.cpus.into_iter().enumerate()));
    assert_eq!(allowed(), cpus);
}

#[test]
fn a_cpu_that_is_refused_fails_the_run() {
    let cancel = Cancel::new();
    let runner = Runner { cpus: vec![1 << 20], ..Runner::new(9, &cancel) };
    let outcome = runner.run(&mut [()], |_| Ok(0), |_| Ok(Intake::Open));
    assert!(outcome.unwrap_err().to_string().contains("cannot pin"));
}
