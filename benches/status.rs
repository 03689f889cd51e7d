//! The time and the memory of `nqueens status` on a folder of 10,000 checkpoints.
//!
//! `cargo bench --bench status` takes a run of n=28, or of the size after `--`. The files are made up, with true
//! headers and checksums. They are as long as they can get, with a `work` line for every record, and one in ten is half
//! done.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use nqueens::{Board, Counter, SavedRun};

const SHARDS: u64 = 10_000;
const RUNS: usize = 5;

fn main() -> Result<()> {
    let size = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(28);
    let folder = tempfile::tempdir()?;
    let (definition, tasks) = run_of(size, &folder.path().join("header"))?;
    let mut bytes = 0;
    for index in 0..SHARDS {
        let text = checkpoint(&definition, tasks, index)?;
        bytes += text.len();
        std::fs::write(folder.path().join(format!("{index}.ckpt")), text)?;
    }
    let mut seconds = Vec::new();
    for _ in 0..RUNS {
        let started = Instant::now();
        let output = Command::new(env!("CARGO_BIN_EXE_nqueens")).arg("status").arg(folder.path()).output()?;
        seconds.push(started.elapsed().as_secs_f64());
        let text = String::from_utf8(output.stdout)?;
        ensure!(output.status.success() && text.contains("9000 done, 1000 partial"), "a wrong status: {text}");
    }
    seconds.sort_by(f64::total_cmp);
    println!("n={size}: {SHARDS} checkpoints of {tasks} tasks, {} MiB", bytes >> 20);
    println!("status: {:.2} s (median of {RUNS})", seconds[RUNS / 2]);
    #[cfg(target_os = "linux")]
    {
        // SAFETY: zeros are a valid `rusage`, and the call only writes to it.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
            usage
        };
        println!("peak memory: {} MiB", usage.ru_maxrss >> 10);
    }
    Ok(())
}

/// The definition and the number of tasks of the default run, from a count that is cancelled at once.
fn run_of(size: usize, path: &Path) -> Result<(String, u64)> {
    let cancel = nqueens::Cancel::new();
    cancel.cancel();
    Counter::new().cancel_with(cancel).checkpoint(path).count(&Board::new(size)?).err().context("not cancelled")?;
    let saved = SavedRun::open(&[path])?;
    Ok((saved.definition(), saved.tasks()))
}

fn checkpoint(definition: &str, tasks: u64, index: u64) -> Result<String> {
    let run = format!("run {definition} shard={index}/{SHARDS} block={}", tasks.div_ceil(4096));
    let mut text = format!("nqueens checkpoint 3\n{run} {:08x}\n", crc32fast::hash(run.as_bytes()));
    let steps = tasks.saturating_sub(index).div_ceil(SHARDS);
    for step in 0..if index.is_multiple_of(10) { steps / 2 } else { steps } {
        let done = step + 1;
        let noise = (step * SHARDS + index + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let work = format!(
            "work id={index:016x} started=2026-01-01T00:00:00Z saved=2026-01-01T01:00:00Z tasks={done} \
             core_us={done}000000 version=0.1.0 commit={index:040x} kernel=avx512 cpu=AMD EPYC 9654 96-Core Processor"
        );
        for line in [work, format!("done {step}..{done} {} avx512 {noise:016x}", noise >> 20)] {
            writeln!(text, "{line} {:08x}", crc32fast::hash(format!("{run}{line}").as_bytes()))?;
        }
    }
    Ok(text)
}
