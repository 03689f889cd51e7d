//! `examples/slurm.sh`, with a stand-in for `sbatch`. `.ci/slurm` runs it on the real one.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use super::{halve, read, write};
use crate::{Outcome, run, run_in};

/// Notes its arguments, and runs each job at once, with none of the caller's environment.
const SBATCH: &str = r#"sbatch() (
    echo "$*" >>submitted
    tasks=0
    while [[ $1 == --* ]]; do
        case $1 in
        --chdir=*) cd "${1#*=}" ;;
        --array=*) span=${1#*=} && span=${span%\%*} && tasks=$(seq "${span%-*}" "${span#*-}") ;;
        esac
        shift
    done
    for task in $tasks; do env -i SLURM_ARRAY_TASK_ID="$task" "$BASH" "$@" >>log 2>&1 || true; done
    echo 1
)
export -f sbatch"#;

fn submit(folder: &TempDir, settings: &str, args: &str) -> Outcome {
    let script = format!("{SBATCH}\n{settings} bash \"$0\" {args}");
    let mut bash = Command::new("bash");
    bash.args(["-c", &script, concat!(env!("CARGO_MANIFEST_DIR"), "/examples/slurm.sh")]);
    Outcome::of(bash.env("NQUEENS", env!("CARGO_BIN_EXE_nqueens")).current_dir(folder))
}

#[test]
fn memory_and_further_options_work_as_people_write_them() {
    for (settings, options, passed) in [
        ("MEMORY=8G", "", "--memory=7344947KiB"),
        ("MEMORY=200", "", "--memory=51200KiB"),
        ("MEMORY=500mb", "", "--mem=500M"),
        ("MEMORY=0", "", "--mem=0M"),
        ("MEMORY=500", "--threads 2 --memory 64MiB --progress never", "--memory 64MiB"),
        ("CPUS=2", "-t1", "--cpus-per-task=2"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        submit(&folder, settings, &format!("10 3 run {options}")).result();
        assert_eq!(read(&folder, "run/total"), "724\n", "{}", read(&folder, "run/log"));
        assert!(read(&folder, "submitted").contains(passed), "{passed}");
    }
}

#[test]
fn the_report_has_the_recounts_of_all_verify_jobs_and_every_job_has_the_resources() {
    let folder = tempfile::tempdir().unwrap();
    let verification = |settings: &str| {
        submit(&folder, &format!("CPUS=2 MEMORY=1G {settings}"), "13 3 run --method join").result();
        let report: serde_json::Value = serde_json::from_str(&read(&folder, "run/report.json")).unwrap();
        report["verification"].clone()
    };
    assert_eq!(verification("SAMPLE=7 VERIFY=3")["checked_batches"], 7);
    assert_eq!(read(&folder, "submitted").matches("--cpus-per-task=2 --mem=1G").count(), 3);
    assert_eq!(verification("")["checked_batches"], 32);
    assert!(verification("SAMPLE=0").is_null());
}

#[test]
fn a_verify_job_that_found_a_wrong_count_leaves_no_total() {
    let folder = tempfile::tempdir().unwrap();
    submit(&folder, "", "10 3 run").result();
    write(&folder, "run/verify-1.log", "error: WRONG COUNT in task 3\n");
    submit(&folder, "", "10 3 run").result();
    assert!(read(&folder, "run/total").is_empty() && read(&folder, "run/log").contains("WRONG COUNT in task 3"));
}

#[test]
fn what_would_fail_is_refused_before_anything_is_submitted() {
    let folder = tempfile::tempdir().unwrap();
    for (settings, args) in [
        ("MEMORY=lots", "10 3 run"),
        ("DIVIDE=2 ARRAY=3", "10 3 run"),
        ("ARRAY=1-3", "10 3 run"),
        ("ARRAY=1,,2", "10 3 run"),
        ("VERIFY=0", "10 3 run"),
        ("SAMPLE=some", "10 3 run"),
        ("DIVIDE=0", "10 3 run"),
        ("", "33 3 run"),
        ("", "10 3 run --shard 0/2"),
        ("", "10 3 run --skip other"),
        ("", "10 3 run --unique"),
        ("", "10 3 run --memory lots"),
        ("", "10 3 run --thread 2"),
    ] {
        assert_eq!(submit(&folder, settings, args).status, Some(2), "{settings} {args}");
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_dead_shard_is_divided_and_so_is_a_dead_part_of_it() {
    let folder = tempfile::tempdir().unwrap();
    submit(&folder, "", "13 3 run --method join").result();
    for (dead, settings, shards) in
        [("1", "ARRAY=1 DIVIDE=2", 3), ("4-of-6", "ARRAY=4 DIVIDE=3", 6), ("16-of-18", "ARRAY=16", 18)]
    {
        halve(&folder, &format!("run/shard-{dead}.ckpt"));
        write(&folder, "run/total", "");
        submit(&folder, settings, &format!("13 {shards} run")).result();
        assert_eq!(read(&folder, "run/total"), "73712\n", "{}", read(&folder, "run/log"));
        assert!(read(&folder, "run/report.json").contains("\"repeated_tasks\": 0,"));
    }
}

#[test]
fn jobs_are_numbered_from_zero_whichever_shards_they_count() {
    for (settings, indices, shards) in [
        ("ARRAY=2005", "0-0", ["2005"].as_slice()),
        ("ARRAY=7,2000-2004:4%2", "0-2%2", &["7", "2000", "2004"]),
        ("ARRAY=2005 DIVIDE=2", "0-1", &["2005-of-8000", "6005-of-8000"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        submit(&folder, &format!("SAMPLE=0 {settings}"), "10 4000 run").result();
        assert!(read(&folder, "submitted").contains(&format!(" --array={indices} ")), "{settings}");
        for shard in shards {
            assert!(read(&folder, &format!("run/shard-{shard}.log")).contains("subtotal"), "{shard}");
        }
    }
}

#[test]
fn shards_that_have_not_started_take_the_method_of_the_folder() {
    for has_definition in [true, false] {
        let folder = tempfile::tempdir().unwrap();
        submit(&folder, "ARRAY=0", "12 3 run --method colour").result();
        let lost = if has_definition { "run/shard-0.ckpt" } else { "run/definition" };
        fs::remove_file(folder.path().join(lost)).unwrap();
        submit(&folder, "", "12 3 run").result();
        assert_eq!(read(&folder, "run/total"), "14200\n", "{}", read(&folder, "run/log"));
        assert_eq!(run_in(&folder, "status run --format json").json()["method"], "colour");
    }
}

#[test]
fn a_folder_of_another_board_or_of_other_files_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    submit(&folder, "", "8 2 run").result();
    fs::remove_file(folder.path().join("submitted")).unwrap();
    submit(&folder, "", "8 2 run --block 0:0").fails(2, "another run");

    write(&folder, "total", "my sums");
    assert_eq!(submit(&folder, "", "8 2 .").status, Some(2));
    assert_eq!([read(&folder, "total"), read(&folder, "submitted")], ["my sums", ""]);
}

#[test]
fn each_advice_of_an_estimate_names_its_script() {
    let text = run("estimate 24 --method dfs --split-rows 6 --seconds 0.1 --job-cores 4").result();
    let advice = Vec::from_iter(text.lines().filter(|line| line.contains(" for examples/")));
    let [machines, cluster] = advice[..] else { panic!("{text}") };
    assert!(machines.starts_with("some machines") && machines.contains("machines.sh"), "{text}");
    assert!(cluster.starts_with("a cluster") && cluster.contains("1 shard for examples/slurm.sh"), "{text}");
}
