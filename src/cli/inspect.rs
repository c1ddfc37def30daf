//! `inspect`: what the arbiter makes of a file.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::{read, say};
use crate::formats::battles::{Inspection, inspect};
use crate::formats::{Contents, Kind, printable};
use crate::record::sha256;

#[derive(clap::Args)]
pub struct Inspect {
    /// A .btl, .bte, .scn, .oob, .map or .pdt, or anything else that might be sent as a move
    file: PathBuf,
}

impl Inspect {
    pub fn run(self) -> Result<ExitCode> {
        let (name, bytes) = (self.file.file_name().unwrap_or_default().to_string_lossy(), read(&self.file)?);
        let contents = Contents::of(&name, &bytes)?;
        let found = inspect(&contents)
            .unwrap_or_else(|| Inspection { what: other(&contents), ..Inspection::default() });
        let mut text = format!(
            "{}: {}\n{} bytes, SHA-256 {}\n",
            printable(&contents.name),
            found.what,
            bytes.len(),
            sha256(&bytes)
        );
        for (heading, lines) in [("Understood", &found.understood), ("Not understood", &found.not_understood)]
        {
            if !lines.is_empty() {
                text += &format!("\n{heading}\n");
                text.extend(lines.iter().map(|line| format!("  - {line}\n")));
            }
        }
        if !found.not_understood.is_empty() {
            text += &format!(
                "\nTo report a gap, send this text, from arbiter {}. It shows no unit's place.\n",
                crate::engine::VERSION
            );
        }
        say(text)
    }
}

fn other(contents: &Contents) -> &'static str {
    match contents.kind {
        Kind::TurnFile if crate::contest::named_book("", &contents.bytes).is_ok() => {
            "a scenario for the arbiter"
        }
        Kind::TurnFile => "JSON, taken for a turn file. arbiter check judges it",
        Kind::Orders => "written orders. arbiter check judges them",
        Kind::TypesetOrders => "orders in a word processor's format. Save them as plain text",
        _ => "not a kind that the arbiter reads. In a move it is kept and passed on unread",
    }
}
