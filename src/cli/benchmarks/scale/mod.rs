//! `nqueens scale`: how a count speeds up with threads, and why.

mod measure;
pub mod model;
pub mod report;
pub mod stats;
mod tables;
pub mod timeline;
pub mod work;

use anyhow::{Result, ensure};
use clap::Args;
use nqueens::{Board, Count, Counter, Error, MAX_SIZE, Machine, Method, Shard, Symmetry};

use super::options::{self, Numbers, TableFormat, row_list, thread_list};
use super::plot::{Figure, PlotArgs};
use super::table::Style;
use super::{check_threads, repeat_warnings, show_share, unlike_cores};
use crate::cli::args::{Hardware, Pin, with};
use crate::cli::console::Console;
use crate::cli::meter::Meter;
use crate::cli::values::{MethodName, SYMMETRIES, name, one_of, within};
use crate::cli::{human, output, wrong_usage};
use measure::{Run, Setting, Sweep};
use report::{Conditions, Report, Setup};
use stats::Mode;

#[derive(Args)]
pub struct ScaleArgs {
    /// The board size, 0 to 32
    #[arg(value_name = "N", value_parser = within(0..=MAX_SIZE))]
    pub size: usize,
    /// Thread counts, such as 1..16 or 1,2,4..8; 1 is always measured [default: powers of two up to the CPU count, and
    /// that count]
    #[arg(short, long, value_name = "LIST", value_parser = thread_list)]
    pub threads: Option<Numbers>,
    /// Split depths of dfs [default: 1,2,3, and the depth that a count on the most threads would take]
    #[arg(long, value_name = "LIST", value_parser = row_list)]
    pub split_rows: Option<Numbers>,
    /// Timed runs of each setting, 1 to 1000
    #[arg(long, value_name = "R", default_value = "5", value_parser = within(1..=1000))]
    pub runs: usize,
    /// Untimed runs of each setting before its first timed one
    #[arg(long, value_name = "W", default_value = "1", value_parser = within(0..=1000))]
    pub warmup: usize,
    /// The method to measure [default: dfs, or with --shard the one that a count would take]
    #[arg(long, value_parser = name::<MethodName>())]
    pub method: Option<MethodName>,
    /// Measure only part I of M, with I from 0: real work of a board that is too large to count
    #[arg(long, value_name = "I/M", allow_hyphen_values = true)]
    pub shard: Option<Shard>,
    /// Symmetry that dfs uses [default: full]
    #[arg(long, value_parser = one_of(SYMMETRIES))]
    pub symmetry: Option<Symmetry>,
    #[command(flatten)]
    pub hardware: Hardware,
    #[command(flatten)]
    pub pin: Pin,
    /// Count the board once for each thread, so that every thread has the same work at every thread count
    #[arg(long)]
    pub weak: bool,
    /// A name for this sweep in tables and plots
    #[arg(long, value_name = "TEXT", value_parser = options::caption)]
    pub label: Option<String>,
    /// How to print the result
    #[arg(long, default_value = "text", value_parser = name::<TableFormat>())]
    pub format: TableFormat,
    #[command(flatten)]
    pub plot: PlotArgs,
}

pub fn run(args: &ScaleArgs, counter: Counter, console: Console) -> Result<()> {
    let board = Board::new(args.size)?;
    let machine = Machine::detect()?;
    let counter = args.pin.apply(args.hardware.apply(counter)).timeline(true);
    let method = args.method.map_or(args.shard.is_none().then_some(Method::Dfs), MethodName::get);
    let counter = with(with(counter, Counter::method, method), Counter::shard, args.shard);
    let counter = with(counter, Counter::symmetry, args.symmetry);
    let settings = settings(args, &counter, &board, machine.logical_cpus)?;
    let most_threads = settings.iter().map(|setting| setting.threads).max().unwrap_or(1);
    // Fewer threads take the first of these.
    let cpus = counter.clone().threads(most_threads).pinned_cpus()?;
    let mode = if args.weak { Mode::Weak } else { Mode::Strong };
    let plot = args.plot.check(mode == Mode::Strong, true)?;

    let meter = Meter::new(console);
    let runs = settings.len() * (args.warmup + args.runs);
    let mut started: usize = 0;
    let mut first: Option<Count> = None;
    let sweep = Sweep::measure(&settings, args.warmup, args.runs, |setting| {
        let meter = meter.clone();
        let done = started;
        let detail = format!("run {}/{runs} on {}", done + 1, human::plural(setting.threads, "thread"));
        let counter = configure(&counter, setting).on_progress(move |progress| {
            let share = (done as f64 + progress.done as f64 / progress.total.max(1) as f64) / runs as f64;
            show_share(&meter, share, &detail);
        });
        started += 1;
        let mut copies = if args.weak { counter.count_copies(&board)? } else { vec![counter.count(&board)?] };
        let timeline = copies.iter_mut().flat_map(|copy| std::mem::take(&mut copy.timeline)).collect();
        let count = &copies[0];
        check_threads(count, setting.threads)?;
        if let Some(shard) = args.shard.filter(|_| count.tasks == 0 && !count.complete) {
            return Err(wrong_usage(format!("shard {shard} of n={} has no task; choose a lower I or M", args.size)));
        }
        ensure!(
            copies.iter().all(|copy| copy.solutions == count.solutions),
            "WRONG COUNT: copies of one board gave different totals; suspect the hardware"
        );
        let mut run = Run::new(count.elapsed, timeline, count.solutions);
        // The model needs the tasks of one thread, and the timelines those of the most. All would fill the memory.
        if setting.threads != 1 && setting.threads != most_threads {
            run.tasks = Vec::new();
        }
        let method = first.get_or_insert_with(|| count.clone()).method;
        if count.method != method {
            let cause = format!("the memory cap does not hold {method} on {} threads", setting.threads);
            return Err(wrong_usage(format!("{cause}; raise --memory, or give --method {}", count.method)));
        }
        Ok(run)
    })?;
    drop(meter);

    if let Some(count) = first.filter(|_| !sweep.measured.is_empty()) {
        let label = args.label.clone().filter(|label| !label.is_empty());
        let shard = args.shard.map(|shard| shard.to_string());
        let conditions = Conditions { label, mode, pin: args.pin.name(), shard };
        let mut report = Report::new(Setup::new(args.size, &count, &machine), conditions, cpus.as_deref(), &sweep);
        report.warnings.extend(unlike_cores(&machine, cpus.is_some()));
        match args.format {
            TableFormat::Json => output::json(&report)?,
            TableFormat::Csv => output::csv(tables::csv_rows(&report), true)?,
            TableFormat::Text => output::print(tables::render(&report, Style::Text))?,
            TableFormat::Markdown => output::print(tables::render(&report, Style::Markdown))?,
        }
        repeat_warnings(&report.warnings, console);
        if let Some(plot) = plot {
            plot.write(&Figure::of_sweep(&report))?;
        }
    }
    if sweep.is_interrupted {
        console.say(format_args!(
            "interrupted; {} of {} settings have a timed run",
            sweep.measured.len(),
            settings.len()
        ));
        return Err(Error::Cancelled.into());
    }
    Ok(())
}

fn configure(counter: &Counter, setting: Setting) -> Counter {
    // A board with no rows has none to split, but takes any depth.
    with(counter.clone().threads(setting.threads), Counter::split_rows, setting.split_rows.map(|rows| rows.max(1)))
}

/// Every thread count at every depth. One thread comes first at each depth, as the base of the others.
fn settings(args: &ScaleArgs, counter: &Counter, board: &Board, cpus: usize) -> Result<Vec<Setting>> {
    let powers_of_two = (0..=cpus.ilog2()).map(|power| 1 << power);
    let asked = args.threads.clone().map_or_else(|| powers_of_two.chain([cpus]).collect(), |list| list.0);
    let started = [1].into_iter().chain(asked).map(|threads| counter.clone().threads(threads).thread_count());
    let mut threads: Vec<usize> = started.collect::<Result<_, _>>()?;
    threads.dedup();
    let counter = counter.clone().threads(threads[threads.len() - 1]);
    let asked = match (&args.split_rows, counter.split_rows_for(board)?) {
        (Some(list), _) => list.0.clone(),
        (None, Some(default)) if args.shard.is_some() => vec![default],
        (None, Some(default)) => vec![1, 2, 3, default.max(3)],
        (None, None) => Vec::new(),
    };
    let clamped = asked.into_iter().map(|rows| counter.clone().split_rows(rows).split_rows_for(board));
    let mut depths: Vec<Option<usize>> = clamped.collect::<Result<_, _>>()?;
    depths.dedup();
    if depths.len() > 1 && args.shard.is_some_and(|shard| shard.count() > 1) {
        return Err(wrong_usage("a shard is other work at each split depth; give --split-rows one depth"));
    }
    depths.resize(depths.len().max(1), None);
    Ok(depths
        .into_iter()
        .flat_map(|split_rows| threads.iter().map(move |&threads| Setting { threads, split_rows }))
        .collect())
}
