//! `count`, `estimate`, `info` and `completions`.

mod checks;
mod estimate;

use serde_json::json;

use crate::{Outcome, command, in_shell, run};

#[test]
fn the_bare_number_is_all_that_is_printed() {
    for (args, expected) in [("8", "92\n"), ("count 0", "1\n"), ("-t 3 3", "0\n"), ("-q COUNT 12 --unique", "1787\n")] {
        let outcome = run(args);
        assert_eq!((outcome.err.clone(), outcome.result()), (String::new(), expected.to_owned()));
    }
}

#[test]
fn json_has_the_promised_fields() {
    let record = run("8 --format json --unique -t 3 --kernel scalar --split-rows 1 --symmetry none").json();
    let expected = json!({
        "n": 8, "solutions": "92", "unique": "12", "complete": true,
        "method": "dfs", "kernel": "scalar", "threads": 3, "tasks": 8,
    });
    assert!(expected.as_object().unwrap().iter().all(|(name, value)| record[name] == *value), "{record}");
    assert!(record["seconds"].is_f64());
    assert_eq!(run("16 --format json").json()["method"], "colour");
    assert_eq!(run("8 --method Color --format json").json()["method"], "colour");
    assert_eq!(record["board"], json!(null));
    assert_eq!(run("4 --place 0:1 --block a1 --format json").json()["board"], json!([".Q..", "....", "....", "x..."]));
    assert!(run("4 --place 0:1 --format csv").result().ends_with(",.Q../..../..../....,\n"));
    assert_eq!(run("12 --pin compact -t 1").result(), "14200\n");
}

#[test]
fn a_range_includes_both_ends_in_every_format() {
    let column = |text: String, separator: &[char]| -> Vec<String> {
        text.lines()
            .map(|line| line.split(separator).filter(|cell| !cell.is_empty()).nth(1).unwrap().to_owned())
            .collect()
    };
    assert_eq!(column(run("4..6").result(), &[' ']), ["solutions", "2", "10", "4"]);
    assert_eq!(column(run("4..6 --format csv").result(), &[',']), ["solutions", "2", "10", "4"]);
    assert_eq!(run("4..6 --format json").result().lines().count(), 3);
}

#[test]
fn input_as_people_type_it_gives_the_same_result() {
    for args in [
        &["8", "--place", "b4,d5"][..],
        &[" 8\r", "--place", " B4 , D5,", "--method", " JOIN ", "--memory", "1 gib", "--format", "Text"],
        &["8", "--place", "4:1", "--place", "3 : 3,b4", "--threads", " 2"],
        &["8", "--place", "b4 d5"],
    ] {
        assert_eq!(Outcome::of(command("").args(args)).result(), "2\n", "{args:?}");
    }
}

#[test]
fn impossible_squares_give_zero_and_a_note() {
    for (args, note) in
        [("8 --place a1,h8", "h8 and a1"), ("8 --place 2:3 --block d6 --method join", "2:3 stands on a blocked")]
    {
        let outcome = run(args);
        assert!(outcome.err.contains(note), "{outcome:?}");
        assert_eq!(outcome.result(), "0\n");
    }
    assert_eq!(run("8 --place a1,h8 -q").err, "");
}

#[test]
fn wrong_usage_gets_one_message_and_status_2() {
    let lacking = if cfg!(target_arch = "aarch64") { "8 --kernel avx2" } else { "8 --kernel neon" };
    for (args, words) in [
        ("33", "33"),
        ("-1", "-1"),
        ("abc", "abc"),
        ("9..4", "4..9"),
        ("4..33", "33"),
        ("cuont 8", "count"),
        (lacking, "cannot run"),
        ("8 -t 4097", "4097"),
        ("8 -t -2", "-2"),
        ("8 -t 99999999999999999999999", "4096"),
        ("8 --split-rows 7", "1 to 6"),
        ("8 --method join --symmetry none", "do not apply"),
        ("8 --memory lots", "512MiB"),
        ("20 --memory 1M", "16MiB"),
        ("8 --place i1", "i1"),
        ("8 --block 3", "\"3\""),
        ("8 --unique --place a1", "--unique"),
        ("8 --shard 4/4", "4/4"),
        ("8 --shard 0/0", "0/0"),
        ("4..8 --checkpoint unused", "range"),
        ("list 8 --unique --block a1", "--unique"),
        ("estimate 8 --seconds 0", "above 0"),
        ("estimate 8 --seconds nan", "above 0"),
        ("estimate 30 --cores 0", "1 to"),
        ("estimate 30 --time-limit 12", "unit"),
        ("estimate 30 --time-limit never", "12h"),
        ("estimate 30 --cores 4 --job-cores 8", "8 of 4 cores"),
        ("estimate 30 --cores 4 --shard 0/2", "--shard"),
        ("8 --half-turn-check sometimes", "always"),
    ] {
        run(args).fails(2, words);
    }
}

#[test]
fn the_default_thread_count_follows_the_environment() {
    let with = |variables: &[(&str, &str)]| Outcome::of(command("8 --format json").envs(variables.iter().copied()));
    assert_eq!(with(&[("RAYON_NUM_THREADS", "5"), ("SLURM_CPUS_PER_TASK", "3")]).json()["threads"], 5);
    assert_eq!(with(&[("RAYON_NUM_THREADS", "0"), ("SLURM_CPUS_PER_TASK", " 3")]).json()["threads"], 3);
    with(&[("RAYON_NUM_THREADS", "100000")]).fails(2, "RAYON_NUM_THREADS");
}

#[cfg(target_os = "linux")]
#[test]
fn the_default_thread_count_honours_cpu_affinity() {
    let one_cpu = r#"exec taskset -c "$(taskset -cp $$ | sed 's/.*[ ,-]//')" "$@""#;
    assert_eq!(Outcome::of(&mut in_shell(one_cpu, "8 --format json")).json()["threads"], 1);
}

#[cfg(target_os = "linux")]
#[test]
fn threads_that_cannot_start_are_a_clear_failure() {
    // No address space has room for a stack of this size.
    Outcome::of(command("14 -t 4").env("RUST_MIN_STACK", (1u64 << 60).to_string())).fails(1, "cannot start 4 threads");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_output_device_is_a_clear_failure() {
    for args in ["8", "4..6 --format csv", "list 8", "estimate 6", "scale 4 -q", "info", "completions zsh", "--help"] {
        Outcome::of(&mut in_shell(r#"exec "$@" >/dev/full"#, args)).fails(1, "No space left");
    }
    assert_eq!(Outcome::of(&mut in_shell(r#"exec "$@" 2>/dev/full"#, "8 --place a1,a2")).result(), "0\n");
}

#[test]
fn an_estimate_has_the_promised_fields() {
    let estimate = run("estimate 8 --place b4,d5 --seconds 100 --format json").json();
    assert!(["solutions", "solutions_low", "solutions_high"].iter().all(|name| estimate[name] == "2"), "{estimate}");
    assert!(["core_seconds", "wall_seconds", "peak_bytes"].iter().all(|name| estimate[name].as_f64().unwrap() > 0.0));
}

#[test]
fn every_kernel_that_info_lists_can_count() {
    let kernels = run("info --format json").json()["kernels"].as_array().unwrap().clone();
    assert_eq!(kernels[0], "scalar");
    for kernel in kernels {
        assert_eq!(run(&format!("8 --kernel {}", kernel.as_str().unwrap())).result(), "92\n");
    }
}

#[test]
fn help_and_completions_know_the_commands() {
    assert!(run("--help").result().contains("Examples:"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(run(&format!("completions {shell}")).result().contains("split-rows"));
    }
}
