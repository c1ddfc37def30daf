//! The files of an upload once its zips are unpacked, and the battles among them.

use serde::de::IgnoredAny;

use crate::hexgame::files::read_flags;
use crate::hexgame::model::FlagTable;
use crate::hexgame::open_file;
use crate::hexgame::wds::{self, Options};
use crate::input::{Contents, Extension, Kind, Refusal, Room, decode, limits, unpack};
use crate::service::{Result, Upload};

/// Each file's name and bytes.
pub struct Uploads(pub Vec<(String, Vec<u8>)>);

/// A file that holds a scenario or a position.
#[derive(Clone, Copy)]
pub struct BattleFile<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
    pub kind: Kind,
}

pub fn is_battle_file(file: &Contents) -> bool {
    // A line of weather in a .pdt can look like a counter.
    file.kind != Kind::Other && file.extension() != Extension::Parameters
}

impl Uploads {
    /// With each zip unpacked, and no folder in any name.
    pub fn unpack(uploads: Vec<Upload>) -> Result<Self, Refusal> {
        Self::unpack_within(uploads, limits::UNPACKED_BYTES)
    }

    /// The same, with another limit on what the zips may hold in all.
    pub fn unpack_within(uploads: Vec<Upload>, most_bytes: usize) -> Result<Self, Refusal> {
        let mut files = Self(Vec::new());
        let mut room = Room::of(most_bytes);
        for Upload { name, bytes } in uploads {
            files.add(name.as_deref().unwrap_or("file"), bytes, &mut room, 0)?;
        }
        Ok(files)
    }

    /// Zips inside zips are unpacked too, since saves that came by mail are often each in one.
    fn add(&mut self, path: &str, bytes: Vec<u8>, room: &mut Room, depth: usize) -> Result<(), Refusal> {
        if self.0.len() == limits::ZIP_ENTRIES {
            return Err(Refusal::of(
                "request",
                "file",
                format!("over the limit of {} files", limits::ZIP_ENTRIES),
            ));
        }
        let inside = if depth < limits::ZIP_DEPTH { unpack(path, &bytes, room)? } else { Vec::new() };
        if inside.is_empty() {
            self.0.push((path.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(), bytes));
        }
        for (path, bytes) in inside {
            self.add(&path, bytes, room, depth + 1)?;
        }
        Ok(())
    }

    pub fn battles(&self) -> Vec<BattleFile<'_>> {
        let mut battles = Vec::new();
        for (name, bytes) in &self.0 {
            let Ok(inside) = open_file(name, bytes) else { continue };
            if is_battle_file(&inside) {
                battles.push(BattleFile { name, bytes, kind: inside.kind });
            }
        }
        battles
    }

    /// Makes a scenario of one of the game's own files. What was guessed is added to `notes`.
    pub fn import(&self, file: (&str, &[u8]), notes: &mut Vec<String>) -> Result<String, Refusal> {
        let flags = flag_table(&self.0)?.unwrap_or_default();
        let options = Options { rulebook: "battleground".into(), flags, ..Options::default() };
        let import = wds::import(file, self, &options, notes)?;
        // Advice on flags is for the terminal.
        let for_a_page = |note: &String| {
            let note = note.split(" Give --").next().unwrap_or(note);
            note.replace("stack_order", "stack order").replace("turn_order", "turn order")
        };
        notes.extend(import.notes.iter().map(for_a_page));
        Ok(import.scenario)
    }
}

impl wds::FileSource for Uploads {
    fn fetch(&self, name: &str, _: &str) -> Option<Result<Vec<u8>, Refusal>> {
        let extension = |name: &str| name.rsplit('.').next().map(str::to_lowercase);
        let named = self.0.iter().find(|(own, _)| own.to_lowercase() == name.to_lowercase());
        // A download may have become "Ford (1).oob".
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase() + " (";
        let renamed = || {
            self.0
                .iter()
                .find(|(own, _)| own.to_lowercase().starts_with(&stem) && extension(own) == extension(name))
        };
        named.or_else(renamed).map(|(_, bytes)| Ok(bytes.clone()))
    }

    fn lacks(&self, folder: &str) -> String {
        format!("was not among the files; the game keeps it in its {folder} folder")
    }
}

/// The table among the uploads, if any: JSON that has `flags` and is no scenario.
pub fn flag_table(files: &[(String, Vec<u8>)]) -> Result<Option<FlagTable>, Refusal> {
    #[derive(serde::Deserialize)]
    struct Shape {
        flags: Option<IgnoredAny>,
        units: Option<IgnoredAny>,
    }
    let mut tables = files.iter().filter(|(_, bytes)| {
        let text = decode(bytes);
        text.trim_start().starts_with('{')
            && serde_json::from_str(&text)
                .is_ok_and(|shape: Shape| shape.flags.is_some() && shape.units.is_none())
    });
    let Some((name, bytes)) = tables.next() else { return Ok(None) };
    if let Some((second, _)) = tables.next() {
        return Err(Refusal::of(second, "", "send only one table of flags"));
    }
    read_flags(name, bytes).map(Some)
}
