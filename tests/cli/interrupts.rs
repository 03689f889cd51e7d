//! Real processes that are signalled, killed and resumed.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::{Outcome, command, in_shell, run_in};

const SIGNALS: [(&str, i32); 6] = [
    ("INT", libc::SIGINT),
    ("TERM", libc::SIGTERM),
    ("HUP", libc::SIGHUP),
    ("USR1", libc::SIGUSR1),
    ("USR2", libc::SIGUSR2),
    ("XCPU", libc::SIGXCPU),
];

/// Killed when dropped, so that a failing test leaves no endless count behind.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

impl Process {
    fn start(folder: &impl AsRef<Path>, args: &str) -> Self {
        Self::spawn(command(args).current_dir(folder))
    }

    /// With no signal ignored, even if the tests run under `nohup`.
    fn spawn(command: &mut Command) -> Self {
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(|| {
                for (_, signal) in SIGNALS {
                    libc::signal(signal, libc::SIG_DFL);
                }
                Ok(())
            })
        };
        Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }

    fn send(&self, name: &str) {
        assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", self.0.id())]).status().unwrap().success());
    }

    /// Reads standard error up to a line that has `words`.
    fn wait_for(&mut self, words: &str) {
        let mut lines = BufReader::new(self.0.stderr.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(words)), "no line with {words:?}");
    }

    /// Returns the exit status and standard output.
    fn signal(mut self, name: &str) -> (Option<i32>, String) {
        self.send(name);
        let status = self.0.wait().unwrap();
        let mut out = String::new();
        self.0.stdout.take().unwrap().read_to_string(&mut out).unwrap();
        (status.code(), out)
    }
}

fn tasks_saved(path: &Path) -> u64 {
    nqueens::SavedRun::open(&[path]).map_or(0, |saved| saved.tasks_done())
}

fn wait_for_a_record(path: &Path) {
    let mut pauses = (0..60_000).map(|_| sleep(Duration::from_millis(2)));
    assert!(pauses.any(|()| tasks_saved(path) > 0));
}

#[test]
fn a_signal_ends_a_count_with_no_total() {
    for (args, signal, status) in
        [("26 --method dfs", "INT", 130), ("28 --memory 100MiB", "TERM", 143), ("estimate 32 --method dfs", "INT", 130)]
    {
        let mut process = Process::start(&".", &format!("{args} -t 2 --progress always"));
        process.wait_for("progress:");
        assert_eq!(process.signal(signal), (Some(status), String::new()));
    }
}

#[test]
fn a_signal_ends_a_listing_whose_reader_has_stalled() {
    let mut process = Process::start(&".", "list 20");
    process.0.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    assert_eq!(process.signal("INT").0, Some(130));
}

#[test]
fn an_interrupted_sweep_reports_what_it_timed() {
    let mut process = Process::start(
        &".",
        "scale 15 --kernel scalar -t 1 --split-rows 2 --runs 1000 --warmup 0 --format json --progress always",
    );
    let mut lines = BufReader::new(process.0.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| !line.unwrap().contains("run 1/")));
    let (status, out) = process.signal("INT");
    let report: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert_eq!((status, &report["interrupted"], &report["solutions"]), (Some(130), &true.into(), &"2279184".into()));
}

#[test]
fn a_long_count_without_a_checkpoint_names_the_flag() {
    Process::start(&".", "27 -t 1 --memory 100MiB").wait_for("--checkpoint");
}

#[test]
fn a_run_killed_at_many_points_resumes_to_the_published_total() {
    for (run, total) in [("18 --method join", "666090624"), ("17 --method dfs", "95815104")] {
        let folder = tempfile::tempdir().unwrap();
        let args = format!("{run} --checkpoint run --format json");
        let path = folder.path().join("run");
        let mut saved = 0;
        let mut seed = 1u64;
        for round in 0..20 {
            let process = Process::start(&folder, &format!("{args} --kernel scalar -t {}", 1 + round % 3));
            if round == 0 {
                wait_for_a_record(&path);
            }
            seed = seed * 48_271 % 0x7FFF_FFFF;
            sleep(Duration::from_millis(seed % 130));
            drop(process);
            assert!(tasks_saved(&path) >= saved.max(1));
            saved = tasks_saved(&path);
        }
        let count = run_in(&folder, &args).json();
        assert_eq!((&count["solutions"], &count["resumed_tasks"]), (&total.into(), &saved.into()));
    }
}

#[test]
fn a_checkpoint_serves_one_process() {
    let folder = tempfile::tempdir().unwrap();
    let args = "22 --split-rows 6 -t 1 --checkpoint run";
    let _process = Process::start(&folder, args);
    wait_for_a_record(&folder.path().join("run"));
    run_in(&folder, args).fails(1, "another process");
}

/// The signal comes when the progress shows finished tasks that the file does not yet hold.
#[test]
fn a_signal_saves_what_was_finished() {
    let args = "22 --split-rows 6 -t 1 --checkpoint run --progress always";
    let interrupt = |name: &str, signal: i32| {
        let folder = tempfile::tempdir().unwrap();
        let mut process = Process::start(&folder, args);
        let path = folder.path().join("run");
        let finished = |line: String| line.split_once("%, ")?.1.split_once('/')?.0.parse::<u64>().ok();
        let lines = BufReader::new(process.0.stderr.as_mut().unwrap()).lines();
        let finished = lines.filter_map(|line| finished(line.unwrap())).find(|&done| done > tasks_saved(&path));
        assert_eq!(process.signal(name), (Some(128 + signal), String::new()));
        assert!(tasks_saved(&path) >= finished.unwrap(), "SIG{name}");
    };
    std::thread::scope(|scope| {
        for (name, signal) in SIGNALS {
            scope.spawn(move || interrupt(name, signal));
        }
    });
}

#[test]
fn an_interrupt_says_what_was_saved_and_what_was_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let args = "30 --split-rows 1 --symmetry none -t 1 --checkpoint run --progress always";
    let mut process = Process::start(&folder, args);
    let mut said = String::new();
    process.wait_for("progress:");
    process.send("TERM");
    process.0.stderr.take().unwrap().read_to_string(&mut said).unwrap();
    assert!(
        said.contains("0 of 30 tasks are saved in run") && said.contains("s of work on 1 task under way"),
        "{said}"
    );
}

#[test]
fn a_signal_that_came_ignored_stays_ignored() {
    let script = r#"trap '' HUP USR1; exec "$@""#;
    let mut process = Process::spawn(&mut in_shell(script, "26 --method dfs -t 1 --progress always"));
    process.wait_for("progress:");
    ["HUP", "USR1"].into_iter().for_each(|name| process.send(name));
    // The status is that of the first signal to be handled.
    assert_eq!(process.signal("TERM"), (Some(143), String::new()));
}

#[test]
fn a_signal_ends_a_command_that_waits_on_a_pipe() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Command::new("mkfifo").arg("pipe").current_dir(&folder).status().unwrap().success());
    for args in ["merge pipe", "verify pipe"] {
        for (name, signal) in SIGNALS {
            let process = Process::start(&folder, args);
            // This returns once the program has opened the other end, and so is past its start.
            let _writer = fs::File::options().write(true).open(folder.path().join("pipe")).unwrap();
            assert_eq!(process.signal(name), (Some(128 + signal), String::new()), "{args}");
        }
    }
}

#[test]
fn a_signal_ends_a_count_whose_reader_has_stalled() {
    let (_reader, writer) = UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while (&writer).write(b".").is_ok() {}
    writer.set_nonblocking(false).unwrap();
    // The note is the last thing that it can say before it tries to print the total.
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "8 --checkpoint run").result();
    let mut count = command("8 --checkpoint run");
    count.current_dir(&folder).stdout(OwnedFd::from(writer)).stderr(Stdio::piped());
    let mut process = Process(count.spawn().unwrap());
    process.wait_for("resumed");
    process.send("TERM");
    assert_eq!(process.0.wait().unwrap().code(), Some(143));
}

#[test]
fn an_interrupted_estimate_reports_what_it_sampled() {
    let mut process = Process::start(&".", "estimate 24 --method dfs --seconds 1000 --format json --progress always");
    let mut lines = BufReader::new(process.0.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("progress:") && !line.contains(" 0/")));
    let (status, out) = process.signal("INT");
    let estimate: serde_json::Value = serde_json::from_str(&out).unwrap();
    assert!(status == Some(130) && estimate["interrupted"] == true, "{status:?} {estimate}");
    assert!(estimate["sampled_tasks"].as_u64().unwrap() > 0 && estimate["core_seconds"].as_f64().unwrap() > 0.0);
    let solutions: f64 = estimate["solutions"].as_str().unwrap().parse().unwrap();
    assert!((0.5..2.0).contains(&(solutions / 227_514_171_973_736.0)), "{estimate}");
}

#[test]
fn an_estimate_that_overruns_says_so_and_shows_its_progress() {
    let mut process = Process::start(&".", "estimate 32 --method dfs --seconds 0.1 -t 1");
    let lines = BufReader::new(process.0.stderr.as_mut().unwrap()).lines().take(2);
    let said = lines.map(Result::unwrap).collect::<Vec<_>>().join("\n");
    // A few tasks are empty, so the sample may have finished one.
    assert!(said.contains("will overrun") && said.contains("progress: ") && said.contains("/8 tasks"), "{said}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_estimate_on_a_busy_cpu_warns() {
    let one_cpu = r#"exec taskset -c "$(taskset -cp $$ | sed 's/.*[ ,-]//')" "$@""#;
    let mut rival = Process::spawn(&mut in_shell(one_cpu, "26 --method dfs -t 3 --progress always"));
    rival.wait_for("progress:");
    let outcome = Outcome::of(&mut in_shell(one_cpu, "estimate 20 --method dfs --seconds 0.5"));
    assert!(outcome.err.contains("the machine is busy"), "{outcome:?}");
}

#[test]
fn a_disk_that_fills_up_keeps_what_was_saved() {
    let folder = tempfile::tempdir().unwrap();
    let args = "14 --method join --checkpoint run --format json";
    Outcome::of(in_shell(r#"ulimit -f 4; exec "$@""#, args).current_dir(&folder))
        .fails(1, "cannot write the checkpoint");
    assert!(fs::metadata(folder.path().join("run")).unwrap().len() <= 4096);
    let count = run_in(&folder, args).json();
    assert!(count["solutions"] == "365596" && count["resumed_tasks"].as_u64().unwrap() > 20, "{count}");
}

#[test]
fn an_unusable_path_fails_before_an_endless_count() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "30 --checkpoint missing/run").fails(1, "missing/run");
    run_in(&folder, "30 --checkpoint .").fails(1, "not a regular file");
}
