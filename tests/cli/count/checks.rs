//! Claims, and the checks by symmetry. A forged checkpoint brings any total to them.

use serde_json::json;

use crate::{Outcome, run, run_in};

const CLAIMS: [(usize, u128); 2] = [(28, 2_564_269_152_506_723_832), (29, 28_898_919_943_828_158_328)];

/// Runs `args` beside a finished, correctly sealed file `run` that says `total`. `open` is its field of that name.
fn forged(size: usize, open: &str, total: u128, args: &str) -> Outcome {
    let tasks =
        open.split(',').next().and_then(|row| u32::from_str_radix(row, 16).ok()).map_or(size as u32, u32::count_ones);
    let line =
        format!("run n={size} open={open} method=dfs rows=1 symmetry=none plan=1 tasks={tasks} shard=0/1 batch=1");
    let mut text = format!("nqueens checkpoint 1\n{line} {:08x}\n", crc32fast::hash(line.as_bytes()));
    for task in 0..u128::from(tasks) {
        let record = format!("done {task}..{} {} scalar", task + 1, (total + task) / u128::from(tasks));
        text += &format!("{record} {:08x}\n", crc32fast::hash(format!("{line}{record}").as_bytes()));
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("run"), text).unwrap();
    run_in(&folder, args)
}

#[test]
fn unique_adds_the_turns_after_the_other_fields() {
    let record = run("12 --unique --format json").json();
    assert_eq!((&record["half_turn"], &record["quarter_turn"]), (&json!("80"), &json!("8")));
    let plain = run("12 --format json").json();
    assert!(plain.get("half_turn").is_none() && plain["claimed"].is_null() && plain["matches_claim"].is_null());

    let csv = run("12 --unique --format csv").result();
    let heading = "n,solutions,unique,complete,method,kernel,threads,tasks,seconds,split_rows,symmetry,shard,\
                   resumed_tasks,matches_published,claimed,matches_claim,checks,half_turn,quarter_turn";
    let values = ",true,,,even+multiple-of-4+published-half-turn-mod-8+half-turn-mod-8,80,8";
    assert!(csv.starts_with(heading) && csv.contains(values), "{csv}");

    let table = run("12..12 --unique").result();
    let cells: Vec<&str> = table.split_whitespace().collect();
    assert_eq!(cells[..8], ["n", "solutions", "unique", "method", "seconds", "published", "half-turn", "quarter-turn"]);
    assert_eq!(cells[13..], ["matches", "80", "8"]);
    let table = run("4..9 --unique").result();
    assert!(table.lines().count() == 7 && table.lines().all(|line| line.len() <= 80), "{table}");
}

#[test]
fn symmetric_counts_one_turn_alone_in_every_format() {
    assert_eq!(run("count 20 --symmetric half-turn").result(), "144620\n");
    assert_eq!(run("5 --symmetric Quarter-Turn --place 0:1").result(), "1\n");
    assert_eq!(run("12..13 --symmetric half-turn").result(), " n     half-turn\n12            80\n13           136\n");
    let record = run("24 --symmetric quarter-turn --format json").json();
    assert!(record["n"] == 24 && record["solutions"] == "3328" && record["symmetric"] == "quarter-turn", "{record}");
    let csv = run("6..7 --symmetric half-turn --format csv").result();
    assert!(csv.starts_with("n,solutions,symmetric,seconds\n6,4,half-turn,") && csv.lines().count() == 3, "{csv}");
    for other in ["--unique", "--shard 0/2", "--checkpoint run", "--method join", "--pin spread"] {
        run(&format!("8 --symmetric half-turn {other}")).fails(2, "cannot be used with");
    }
    run("8 --symmetric mirror").fails(2, "half-turn, quarter-turn");
}

#[test]
fn the_checks_that_were_applied_are_named() {
    for (args, checks) in [
        ("1", json!([])),
        ("5", json!(["even", "published-half-turn-mod-8"])),
        ("8", json!(["even", "multiple-of-4", "published-half-turn-mod-8"])),
        (
            "8 --half-turn-check always",
            json!(["even", "multiple-of-4", "published-half-turn-mod-8", "half-turn-mod-8"]),
        ),
        ("8 --block a1", json!(["even"])),
        ("8 --block a1,h8", json!(["even", "half-turn-mod-4"])),
        ("8 --block a1,h8 --half-turn-check never", json!(["even"])),
        ("9 --place e5", json!(["even", "multiple-of-4", "half-turn-mod-8"])),
        ("8 --block b1", json!([])),
        ("8 --shard 0/2", json!([])),
    ] {
        assert_eq!(run(&format!("{args} --format json")).json()["checks"], checks, "{args}");
    }
}

#[test]
fn a_check_that_is_asked_for_and_cannot_apply_is_a_warning() {
    for args in ["8 --block b1", "8 --shard 0/2"] {
        let outcome = run(&format!("{args} --half-turn-check always"));
        assert!(outcome.status == Some(0) && outcome.err.starts_with("warning: the half-turn check"), "{outcome:?}");
    }
}

#[test]
fn a_total_that_breaks_a_rule_is_an_error() {
    // With the corners a8 and h1 blocked 84 solutions are left, and with b8 and g1 there are 76.
    let corners = "fe,ff,ff,ff,ff,ff,ff,7f";
    let beside = "fd,ff,ff,ff,ff,ff,ff,bf";
    for (size, open, right, errors, count) in [
        (8, corners, 84, &[1, 2, 3][..], "8 --block a8,h1"),
        (8, beside, 76, &[1], "8 --block b8,g1"),
        (29, "all", CLAIMS[1].1, &[1, 2, 4], "29"),
    ] {
        for args in ["merge run".to_owned(), format!("{count} --checkpoint run")] {
            assert_eq!(forged(size, open, right, &args).result(), format!("{right}\n"));
            for wrong in errors.iter().map(|error| right + error) {
                forged(size, open, wrong, &args).fails(1, &format!("WRONG COUNT for n={size}: {wrong} "));
            }
        }
    }
}

#[test]
fn agreement_with_a_claim_is_reported_as_such() {
    for (size, claimed) in CLAIMS {
        let outcome = forged(size, "all", claimed, "merge run --format json");
        assert!(outcome.err.contains("agrees with the total that others have claimed"), "{outcome:?}");
        let record = outcome.json();
        let total = json!(claimed.to_string());
        assert!(record["solutions"] == total && record["claimed"] == total, "{record}");
        assert!(record["matches_claim"] == true && record["matches_published"].is_null(), "{record}");
        let csv = forged(size, "all", claimed, "merge run --format csv -q");
        assert!(csv.err.is_empty() && csv.out.contains(&format!("\n{size},{claimed},true,")), "{csv:?}");
    }
}

#[test]
fn disagreement_with_a_claim_is_a_warning_that_quiet_does_not_silence() {
    // The last is right in its low 64 bits.
    for (size, claimed, total) in [(28, CLAIMS[0].1, CLAIMS[0].1 + 8), (29, CLAIMS[1].1, CLAIMS[1].1 - (1 << 64))] {
        for args in ["merge run".to_owned(), format!("{size} --checkpoint run")] {
            let outcome = forged(size, "all", total, &format!("{args} -q --format json"));
            let warning =
                format!("warning: DISAGREEMENT for n={size}: counted {total}, but others have claimed {claimed}");
            assert!(outcome.err.starts_with(&warning), "{outcome:?}");
            let record = outcome.json();
            assert!(record["solutions"] == *total.to_string() && record["claimed"] == *claimed.to_string(), "{record}");
            assert!(record["matches_claim"] == false && record["matches_published"].is_null(), "{record}");
        }
        assert!(
            forged(size, "all", total, &format!("{size}..{size} --checkpoint run")).result().contains("CLAIM-DIFFERS")
        );
    }
}
