//! The `arbiter` command.

mod import;
mod offline;

use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::formats::{Refusal, limits};

/// The exit status of a refusal or any other failure. 1 is kept for a violation.
const FAILED: u8 = 2;

/// A neutral umpire for Napoleonic wargames played by email
#[derive(Parser)]
#[command(name = "arbiter", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge turn files with no server. Exits 0 if there is no violation, 1 if there is, 2 if a file is refused
    Check(offline::Check),
    /// Print a scenario made from the game's own .scn, .oob and .map
    Import(import::Import),
    /// List a rulebook's rules
    Rules(offline::Rules),
}

/// Runs the `arbiter` command with this process's arguments.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Rules(command) => command.run(),
    };
    outcome.unwrap_or_else(|error| {
        match error.downcast_ref::<Refusal>() {
            Some(refusal) => eprintln!("Refused:\n{}", textwrap::indent(&refusal.to_string(), "  ")),
            None => eprintln!("arbiter: {error:#}"),
        }
        FAILED.into()
    })
}

/// Reads one byte past the limit at most, which is enough for a reader to refuse the file.
fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Refusal::of(&path.to_string_lossy(), "", format!("cannot be read: {error}")))?;
    Ok(bytes)
}

/// A reader that stops listening, as `head` does, is no error.
fn print(text: impl std::fmt::Display) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}
