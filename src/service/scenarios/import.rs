//! Makes a scenario of whatever was uploaded, and stores nothing.

use serde::Serialize;
use serde_json::value::RawValue;

use super::latest::latest_save;
use super::uploads::{BattleFile, Uploads, flag_table};
use crate::engine::{built_in_rulebook, named_book};
use crate::input::{Kind, Refusal, decode, limits};
use crate::service::{Caller, Result, Service, Upload, off_thread_reading};

#[derive(Serialize, utoipa::ToSchema)]
pub struct Imported {
    #[schema(value_type = Object)]
    scenario: Box<RawValue>,
    /// What was guessed or left out.
    notes: Vec<String>,
}

impl Service {
    pub async fn import(&self, caller: &Caller, uploads: Vec<Upload>) -> Result<Imported> {
        caller.acting()?;
        let files = self.open_uploads(caller, uploads).await?;
        off_thread_reading(limits::UNPACKED_BYTES, move || import(&files)).await
    }
}

fn import(files: &Uploads) -> Result<Imported> {
    let flags = flag_table(&files.0)?;
    let mut notes = Vec::new();
    let BattleFile { name, bytes, kind } = match &files.battles()[..] {
        [only] => *only,
        several => latest_save(files, several, &mut notes)?,
    };
    if kind == Kind::TurnFile {
        if flags.is_some() {
            let cause =
                "a table of flags goes with the game's own files; a scenario in JSON has its own \"flags\"";
            return Err(Refusal::of(name, "", cause).into());
        }
        // A club's own book comes later, and its scenario is read with it.
        if let Ok(book) = built_in_rulebook(name, &named_book(name, bytes)?) {
            crate::engine::begin(name, bytes, book.into())?;
        }
        return Ok(Imported { scenario: serde_json::from_str(&decode(bytes))?, notes });
    }
    let scenario = files.import((name, bytes), &mut notes)?;
    Ok(Imported { scenario: serde_json::from_str(&scenario)?, notes })
}
