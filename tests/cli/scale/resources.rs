//! Pinning, and the limits that a system puts on threads and memory.

use serde_json::json;

use crate::{Outcome, in_shell, run};

#[test]
fn pinning_stays_within_the_affinity_mask() {
    let mask = rustix::thread::sched_getaffinity(None).unwrap();
    let last = (0..rustix::thread::CpuSet::MAX_CPU).rfind(|&cpu| mask.is_set(cpu)).unwrap();
    let on_last = |args: &str| Outcome::of(&mut in_shell(&format!(r#"exec taskset -c {last} "$@""#), args));
    for pin in ["compact", "spread"] {
        let report = on_last(&format!("scale 8 --pin {pin} --format json")).json();
        assert!(report["pin"] == pin && report["results"][0]["cpus"] == json!([last]), "{report}");
    }
    let text = on_last("scale 8 --pin Spread").result();
    assert!(
        text.replace('\n', " ").contains("pinned spread")
            && text.contains("CPUs\n")
            && text.contains(&format!(" {last}\n")),
        "{text}"
    );
    on_last("scale 8 --pin spread -t 2").fails(2, "may use only 1");
}

#[test]
fn far_more_threads_than_cpus_give_the_same_count() {
    assert_eq!(run("14 --method dfs -t 1024").result(), "365596\n");
}

#[test]
fn the_default_cap_heeds_ulimit() {
    for flag in ["-v", "-d"] {
        let info =
            Outcome::of(&mut in_shell(&format!(r#"ulimit {flag} 200000; exec "$@""#), "info --format json")).json();
        assert_eq!(info["default_memory_bytes"], 200_000 * 1024 / 2, "{flag}");
    }
}

#[test]
fn many_threads_fit_a_limit_on_addresses() {
    let script = r#"ulimit -v 600000; exec "$@""#;
    let count = Outcome::of(&mut in_shell(script, "22 --method join -t 16 --shard 0/3000 --format json")).json();
    assert_eq!(count["threads"], 16);
}

#[test]
fn running_out_of_memory_is_an_error_that_names_the_cap() {
    let script = r#"ulimit -v 80000; exec "$@""#;
    Outcome::of(&mut in_shell(script, "30 --method join -t 2 --memory 8G")).fails(1, "--memory");
}
