//! How the commands read a file, print, and exit.

use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::input::{Refusal, limits};

/// Reads one byte past the limit at most, which is enough for a reader to refuse the file.
pub fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Refusal::of(&path.to_string_lossy(), "", format!("cannot be read: {error}")))?;
    Ok(bytes)
}

/// Prints a command's result, and succeeds.
pub fn say(text: String) -> anyhow::Result<ExitCode> {
    print(text)?;
    Ok(ExitCode::SUCCESS)
}

/// A reader that stops listening, as `head` does, is no error.
pub fn print(text: impl std::fmt::Display) -> std::io::Result<()> {
    let mut out = std::io::stdout().lock();
    match out.write_all(text.to_string().as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

/// 1 if the command found what it looks for, such as a violation or an unsound record. Otherwise 0.
pub fn exit_status(has_found_fault: bool) -> ExitCode {
    if has_found_fault { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
