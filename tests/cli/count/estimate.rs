//! The count, the longest task, and the advice for a cluster.

use crate::run;

#[test]
fn the_longest_task_lies_between_the_mean_and_the_whole() {
    let estimate = run("estimate 13 --seconds 100 --format json").json();
    let [longest, all, tasks] =
        ["longest_task_seconds", "core_seconds", "tasks"].map(|name| estimate[name].as_f64().unwrap());
    assert!(all / tasks < longest && longest < all && estimate.get("shards").is_none(), "{estimate}");
}

#[test]
fn the_core_time_lies_within_its_interval() {
    for args in [
        "0",
        "8 --place a1,a2",
        "13",
        "20 --seconds 0.01",
        "20 --method dfs --shard 0/5000 --split-rows 6 --seconds 0.01",
    ] {
        let estimate = run(&format!("estimate {args} --format json")).json();
        let times =
            ["core_seconds_low", "core_seconds", "core_seconds_high"].map(|name| estimate[name].as_f64().unwrap());
        assert!(times.is_sorted() && (times[1] == 0.0 || 0.0 < times[0] && times[0] < times[2]), "{estimate}");
        assert_eq!(estimate["interrupted"], false);
    }
    let text = run("estimate 8").result();
    assert!(text.lines().any(|line| line.starts_with("core time") && line.contains("(likely ")), "{text}");
}

#[test]
fn an_estimate_of_bundles_speaks_of_the_tasks_that_shards_would_count() {
    let tasks = run("16 --method colour --format json").json()["tasks"].clone();
    for (options, is_bundled) in [("--cores 1", true), ("--shard 0/1", false)] {
        let estimate = run(&format!("estimate 16 --method colour {options} --seconds 1000 --format json")).json();
        assert!(estimate["tasks"] == tasks && estimate["sampled_tasks"] == tasks, "{estimate}");
        assert_eq!(estimate["solutions_low"], "14772512");
        let seconds = |name: &str| estimate[name].as_f64().unwrap();
        assert_eq!(seconds("saved_core_seconds") > seconds("core_seconds"), is_bundled, "{estimate}");
        assert!(!is_bundled || seconds("job_seconds") == seconds("saved_core_seconds"), "{estimate}");
    }
}

#[test]
fn the_advised_options_run_a_shard() {
    let text = run("estimate 13 --method join --cores 8 --job-cores 2 --time-limit 1h").result();
    let options = text.lines().find_map(|line| line.strip_prefix("job options")).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let count =
        crate::run_in(&folder, &format!("13 --method join --format json {}", options.replace("I/", "0/"))).json();
    assert!(count["solutions"] == "73712" && count["threads"] == 2, "{count}");
}

#[test]
fn a_long_run_is_divided_into_jobs_within_the_limit() {
    let advice = run("estimate 23 --method dfs --seconds 0.1 --cores 16 --time-limit 0:20:00 --format json").json();
    let number = |name: &str| advice[name].as_f64().unwrap();
    let work = number("shards") * number("job_cores") * number("job_seconds");
    assert!(number("shards") > 1.0 && (work / number("core_seconds") - 1.0).abs() < 1e-9, "{advice}");
    assert!(number("job_seconds") < 1200.0 && number("time_limit_seconds") == 1200.0, "{advice}");
    assert_eq!(advice["fits_time_limit"], true);
}

#[test]
fn a_limit_shorter_than_a_task_is_a_warning_and_new_columns_go_last() {
    let outcome = run("estimate 13 --time-limit 1us --format csv");
    assert!(outcome.err.contains("ask for a longer limit"), "{outcome:?}");
    let heading = "n,solutions,solutions_low,solutions_high,core_seconds,wall_seconds,peak_bytes,method,kernel,threads,\
                   tasks,sampled_tasks,shard,longest_task_seconds,cores,time_limit_seconds,shards,job_cores,\
                   job_memory_bytes,job_seconds,run_seconds,fits_time_limit,small_shards,\
                   core_seconds_low,core_seconds_high,interrupted,saved_core_seconds,verify_core_seconds\n";
    assert!(outcome.out.starts_with(heading) && outcome.out.contains(",false,1,"), "{outcome:?}");
}

#[test]
fn the_count_is_within_5_percent_however_few_tasks_ran() {
    for (size, total) in [(21, 314_666_222_712.0), (22, 2_691_008_701_644.0)] {
        let estimate = run(&format!("estimate {size} --seconds 0.01 --seed 1 --format json")).json();
        let [low, expected, high] = ["solutions_low", "solutions", "solutions_high"]
            .map(|name| estimate[name].as_str().unwrap().parse::<f64>().unwrap() / total);
        assert!(
            (0.95..1.05).contains(&expected) && (0.85..1.0).contains(&low) && (1.0..1.15).contains(&high),
            "{estimate}"
        );
    }
}

#[test]
fn a_job_reserves_room_for_the_scheduler_and_a_long_run_gets_small_shards() {
    let text = run("estimate 23 --method dfs --seconds 0.1 --cores 16 --job-cores 1").result();
    let number = |label: &str| {
        let rest = text.lines().find_map(|line| line.strip_prefix(label)).unwrap();
        rest.split_whitespace().find_map(|word| word.parse::<u32>().ok()).unwrap()
    };
    assert!(number("job memory") > 230 && number("some machines") >= 50, "{text}");
}

#[test]
fn the_checks_are_those_that_the_count_gets() {
    for (options, has_slide) in
        [("--method colour", true), ("--method dfs", false), ("--method colour --place b4", false)]
    {
        let [planned, mut had] = ["estimate", "count"].map(|command| {
            let result = run(&format!("{command} 12 {options} --format json")).json();
            result["checks"].as_array().unwrap().clone()
        });
        assert_eq!(planned.contains(&"slide".into()), has_slide, "{options}");
        had.retain(|check| !planned.contains(check));
        assert!(had.is_empty(), "{options}: {had:?}");
    }
}
