//! Finds a rulebook that a command or a scenario names, among the built-in books or on disk.

use std::path::Path;

use super::read;
use crate::engine::{built_in_rulebook, read_rulebook};
use crate::input::{Refusal, printable};
use crate::rulebook::Rulebook;

/// A book that was named on the command line. A refusal names the `command`.
pub fn open(command: &str, name: &str) -> Result<Rulebook, Refusal> {
    open_in(Path::new(""), command, name)
}

/// A book that a scenario names. A path is taken from the scenario's own folder.
pub fn open_for_scenario(scenario: &Path, name: &str) -> Result<Rulebook, Refusal> {
    open_in(folder_of(scenario), &scenario.to_string_lossy(), name)
}

fn open_in(folder: &Path, asker: &str, name: &str) -> Result<Rulebook, Refusal> {
    let path = folder.join(name);
    let is_a_path = path.is_file() || name.contains(['/', '\\', '.']);
    if Rulebook::is_built_in(name) || !is_a_path {
        return built_in_rulebook(asker, name);
    }
    // A book that another extends is looked for beside that other.
    let beside = |name: &str, extender: &str| {
        let path = folder_of(Path::new(extender)).join(name);
        Some((path.to_string_lossy().into_owned(), read(&path).ok()?))
    };
    read_rulebook(&path.to_string_lossy(), &read(&path)?, &beside)
}

/// Says which rules can never apply. `sides` are those of a battle.
pub fn warn(book: &Rulebook, sides: Option<&[String; 2]>) {
    for warning in book.warnings(sides) {
        eprintln!("Warning: {}", printable(&warning));
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// The text to send to a server, which cannot look for other files that the book extends.
pub fn portable(book: &Rulebook) -> String {
    match read_rulebook("", &book.source, &|_, _| None) {
        Ok(_) => crate::input::decode(&book.source).into(),
        Err(_) => book.to_toml(),
    }
}
