//! The program as its users meet it: output, exit statuses, signals and files.

mod count;
mod interrupts;
mod list;
mod ring;
mod scale;
mod shards;

use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// The program with the space-separated `args`, and none of the environment that would change its defaults.
fn command(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nqueens"));
    command.args(args.split_whitespace()).env_remove("RAYON_NUM_THREADS").env_remove("SLURM_CPUS_PER_TASK");
    command
}

/// The same inside a shell script, which calls it as `"$@"`.
fn in_shell(script: &str, args: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script, "sh", env!("CARGO_BIN_EXE_nqueens")]).args(args.split_whitespace());
    command.env_remove("RAYON_NUM_THREADS").env_remove("SLURM_CPUS_PER_TASK");
    command
}

#[derive(Debug)]
struct Outcome {
    status: Option<i32>,
    out: String,
    err: String,
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn result(self) -> String {
        assert_eq!(self.status, Some(0), "{self:?}");
        self.out
    }

    #[track_caller]
    fn json(self) -> Value {
        serde_json::from_str(&self.result()).unwrap()
    }

    /// Asserts that there is no result, and one message that has `words`.
    #[track_caller]
    fn fails(self, status: i32, words: &str) {
        let is_one_message = self.err.matches("error:").count() == 1 && self.err.contains(words);
        assert!(self.status == Some(status) && self.out.is_empty() && is_one_message, "{self:?}");
    }
}

fn run(args: &str) -> Outcome {
    Outcome::of(&mut command(args))
}

fn run_in(folder: &impl AsRef<Path>, args: &str) -> Outcome {
    Outcome::of(command(args).current_dir(folder))
}
