//! Finds the folder that holds Postgres's programs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

/// A cluster opens only with the major `version` that made it. For a new cluster, any will do.
pub fn find(version: Option<&str>) -> Result<PathBuf> {
    for place in [on_the_path, named_by_pg_config, of_debian, of_homebrew] {
        if let Some(folder) = place().into_iter().find(|folder| holds_postgres(folder, version)) {
            return Ok(folder);
        }
    }
    let wanted = version.map(|version| format!(" {version}, which made this data,")).unwrap_or_default();
    bail!("Postgres{wanted} is not installed; install it (scripts/run does), or set DATABASE_URL")
}

fn holds_postgres(folder: &Path, version: Option<&str>) -> bool {
    let postgres = folder.join("postgres");
    if !folder.join("initdb").is_file() || !postgres.is_file() {
        return false;
    }
    let Some(version) = version else { return true };
    // It prints, for example, "postgres (PostgreSQL) 15.4".
    printed_by(&postgres, "-V").is_some_and(|text| text.contains(&format!(") {version}.")))
}

fn on_the_path() -> Vec<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect()
}

fn named_by_pg_config() -> Vec<PathBuf> {
    Vec::from_iter(printed_by(Path::new("pg_config"), "--bindir").map(PathBuf::from))
}

fn of_debian() -> Vec<PathBuf> {
    versions_in(Path::new("/usr/lib/postgresql"))
}

fn of_homebrew() -> Vec<PathBuf> {
    match printed_by(Path::new("brew"), "--prefix") {
        Some(prefix) => versions_in(&Path::new(&prefix).join("opt")),
        None => Vec::new(),
    }
}

/// Debian and Homebrew keep each version in a folder of its own, off the path. The latest comes first.
fn versions_in(parent: &Path) -> Vec<PathBuf> {
    let Ok(entries) = parent.read_dir() else { return Vec::new() };
    let mut folders: Vec<_> = entries.flatten().map(|entry| entry.path().join("bin")).collect();
    folders.sort_unstable_by(|a, b| b.cmp(a));
    folders
}

fn printed_by(program: &Path, flag: &str) -> Option<String> {
    let output = Command::new(program).arg(flag).output().ok()?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
