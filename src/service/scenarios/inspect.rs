//! What the arbiter makes of a file, for `arbiter inspect` and the site. Nothing is stored.

use serde::Serialize;

use crate::hexgame::open_file;
use crate::hexgame::wds::{self, Inspection};
use crate::input::{Contents, Kind, Refusal, limits, printable, sha256};
use crate::service::{Caller, Result, Upload, off_thread_reading};

#[derive(Serialize, utoipa::ToSchema)]
pub struct Inspected {
    /// Plain text that is safe to send with a bug report: it holds no unit's place, name, id or strength.
    summary: String,
}

pub async fn inspect(caller: &Caller, uploads: Vec<Upload>) -> Result<Inspected> {
    caller.acting()?;
    if uploads.is_empty() {
        return Err(Refusal::of("request", "file", "send at least one file").into());
    }
    off_thread_reading(limits::UNPACKED_BYTES, move || {
        let summaries = uploads.iter().map(|Upload { name, bytes }| {
            // One file that cannot be opened does not cost the others their summaries.
            summarise(name.as_deref().unwrap_or("file"), bytes)
                .unwrap_or_else(|refusal| format!("{refusal}\n"))
        });
        Ok(Inspected { summary: summaries.collect::<Vec<_>>().join("\n") })
    })
    .await
}

pub fn summarise(name: &str, bytes: &[u8]) -> Result<String, Refusal> {
    let contents = open_file(name, bytes)?;
    let found = wds::inspect(&contents)
        .unwrap_or_else(|| Inspection { what: describe_other_file(&contents), ..Inspection::default() });
    let mut text = format!(
        "{}: {}\n{} bytes, SHA-256 {}\n",
        printable(&contents.name),
        found.what,
        bytes.len(),
        sha256(bytes)
    );
    for (heading, lines) in [("Understood", &found.understood), ("Not understood", &found.not_understood)] {
        if !lines.is_empty() {
            text += &format!("\n{heading}\n");
            text.extend(lines.iter().map(|line| format!("  - {line}\n")));
        }
    }
    if !found.not_understood.is_empty() {
        text += &format!(
            "\nTo report a gap, send this text, from arbiter {}. It shows no unit's place, name or strength.\n",
            crate::engine::VERSION
        );
    }
    Ok(text)
}

fn describe_other_file(contents: &Contents) -> &'static str {
    match contents.kind {
        Kind::TurnFile if crate::engine::named_book("", &contents.bytes).is_ok() => {
            "a scenario for the arbiter"
        }
        Kind::TurnFile => "JSON, taken for a turn file. arbiter check judges it",
        Kind::Orders => "written orders. arbiter check judges them",
        Kind::TypesetOrders => "orders in a word processor's format. Save them as plain text",
        _ => "not a kind that the arbiter reads. In a move it is kept and passed on unread",
    }
}
