//! A digest of the code that decides what work `bench` times. The build script puts it in the name of the workload, so
//! that nobody has to remember to change the name.
//!
//! It errs on the safe side: renaming a variable changes it too. Comments, white space and tests do not.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crc32fast::Hasher;

/// The parts of the workload, and the code that counts them.
const SOURCES: [&str; 4] = ["src/cli/benchmarks/bench/workload.rs", "src/methods", "src/plan", "src/simd"];

/// `package` is the folder of `Cargo.toml`.
pub fn of_workload(package: &Path) -> io::Result<u32> {
    let mut hasher = Hasher::new();
    for source in SOURCES {
        add(&package.join(source), &mut hasher)?;
    }
    Ok(hasher.finalize())
}

fn add(path: &Path, hasher: &mut Hasher) -> io::Result<()> {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return Ok(());
    }
    if fs::metadata(path)?.is_dir() {
        let mut entries = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
        entries.sort();
        return entries.iter().try_for_each(|entry| add(entry, hasher));
    }
    if path.extension().is_some_and(|extension| extension == "rs") {
        let text = fs::read_to_string(path)?;
        // Unit tests end their file.
        let code = text.lines().take_while(|&line| line != "mod tests {");
        let code = code.map(str::trim).filter(|&line| !line.starts_with("//") && line != "#[cfg(test)]");
        code.flat_map(str::split_whitespace).for_each(|word| hasher.update(word.as_bytes()));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The digest of a small package in which `file` has `text`.
    fn digest_with(file: &str, text: &str) -> u32 {
        let package = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = package.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        for file in [SOURCES[0], "src/methods/colour/tally/lists.rs", "src/plan/mod.rs", "src/simd/avx2.rs"] {
            write(file, "const SIZE: usize = 16;\n");
        }
        write(file, text);
        of_workload(package.path()).unwrap()
    }

    #[test]
    fn any_change_of_the_code_changes_the_digest() {
        for file in [SOURCES[0], "src/methods/colour/tally/lists.rs", "src/methods/dfs/new.rs", "src/simd/avx2.rs"] {
            assert_ne!(digest_with(file, "const SIZE: usize = 8;\n"), digest_with("README.md", ""), "{file}");
        }
    }

    #[test]
    fn comments_line_endings_and_tests_do_not() {
        for (file, text) in [
            ("src/plan/mod.rs", "/// Why.\r\nconst SIZE: usize =\r\n    16;\r\n"),
            ("src/plan/mod.rs", "const SIZE: usize = 16;\n#[cfg(test)]\nmod tests {\n    fn check() {}\n}\n"),
            ("src/methods/colour/tests/large.rs", "fn check() {}"),
            ("src/simd/avx2.rs.orig", "left by an editor"),
        ] {
            assert_eq!(digest_with(file, text), digest_with("README.md", ""), "{file}");
        }
    }

    #[test]
    fn the_name_has_the_digest_of_these_sources() {
        let digest = of_workload(Path::new(env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(super::super::workload::NAME, format!("nqueens-bench-{digest:08x}"));
    }
}
