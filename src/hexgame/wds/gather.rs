//! Finds a scenario's other files, on a disk or among uploads, and converts them.

use super::header::Header;
use super::opening::{Opening, opening};
use super::{Import, MapFile, Options, WholeMap, convert, read_map, read_oob, read_pdt, read_save};
use crate::hexgame::open_file;
use crate::input::{Extension, Kind, Refusal, decode, printable};

const STARTS_FROM_SAVE: &str = "This save is the starting position. Its own move is neither judged nor passed on, so the \
                                side to move must get the file some other way.";

/// Where the files that a scenario names may be found.
pub trait FileSource {
    /// `folder` is where the game keeps such files. `None` if it is not there.
    fn fetch(&self, name: &str, folder: &str) -> Option<Result<Vec<u8>, Refusal>>;

    /// Words to follow a missing file's name, which say where it was looked for.
    fn lacks(&self, folder: &str) -> String;
}

/// The files that a scenario names, or the map that a part of one names, so that they can be fetched beforehand.
pub fn named_files(bytes: &[u8]) -> Vec<String> {
    const HEADER_LINES: usize = 40;
    let text = decode(bytes);
    let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).take(HEADER_LINES);
    let is_file = |line: &&str| {
        matches!(Extension::of(line), Extension::Map | Extension::OrderOfBattle | Extension::Parameters)
    };
    lines.filter(is_file).filter_map(|line| line.rsplit(['/', '\\']).next()).map(printable).collect()
}

/// Makes a scenario from a `.scn` or a save, and the files that it names. `warnings` are added to even if it then
/// fails.
pub fn import(
    (file, bytes): (&str, &[u8]),
    source: &dyn FileSource,
    options: &Options,
    warnings: &mut Vec<String>,
) -> Result<Import, Refusal> {
    let contents = open_file(file, bytes)?;
    if contents.kind == Kind::EncryptedSave {
        let cause = "this save is encrypted, so a game cannot start from it. In the game, turn off Settings, \
                     PBEM Encryption, and save it again; or start from the .scn";
        return Err(Refusal::of(file, "", cause));
    }
    let Opening { position: scn, allies_first, note } =
        opening(read_save(&contents.name, &contents.bytes)?, options.allies_first)?;
    let options = &Options { allies_first, ..options.clone() };
    let files = NamedFiles { source, named_by: file };
    let header = &scn.header;
    let oob =
        files.require(&header.oob, "OOBs", header.oob_line).and_then(|bytes| read_oob(&header.oob, &bytes));
    let ground = files.fetch(&header.map, "Maps").map(|bytes| files.whole_map(header, &bytes?));
    if ground.is_none() && !options.expects_no_map {
        warnings.push(format!(
            "Warning: {} {}, so the map is blank. With no hills or woods to hide them, reports will show \
             each side units that its game does not.",
            printable(&header.map),
            source.lacks("Maps")
        ));
    }
    let (oob, ground) = Refusal::both(oob, ground.transpose())?;
    // No real .pdt has been seen, so one that cannot be read is more likely our gap than the user's fault.
    let pdt = files.fetch(&header.pdt, "Data").and_then(|bytes| {
        let read = bytes.and_then(|bytes| read_pdt(&header.pdt, &bytes));
        read.map_err(|refusal| warnings.push(format!("Going on without the parameter file: {refusal}"))).ok()
    });
    let mut import = convert(&scn, &oob, ground, pdt.as_ref(), options)?;
    let is_save = contents.kind == Kind::MailedSave || contents.extension() == Extension::Save;
    if let Some(note) = note {
        import.notes.insert(0, note.into());
    }
    if is_save {
        import.notes.insert(0, STARTS_FROM_SAVE.into());
    }
    Ok(import)
}

/// Fetches the files that one scenario names.
struct NamedFiles<'a> {
    source: &'a dyn FileSource,
    /// The scenario's file, which is blamed if one of them is missing.
    named_by: &'a str,
}

impl NamedFiles<'_> {
    /// Any folder in the name is left aside.
    fn fetch(&self, name: &str, folder: &str) -> Option<Result<Vec<u8>, Refusal>> {
        self.source.fetch(name.rsplit(['/', '\\']).next()?, folder)
    }

    /// `line` is where the scenario names it.
    fn require(&self, name: &str, folder: &str, line: usize) -> Result<Vec<u8>, Refusal> {
        self.fetch(name, folder).unwrap_or_else(|| {
            let cause = format!("\"{name}\" {}", self.source.lacks(folder));
            Err(Refusal::of(self.named_by, format!("line {line}"), cause))
        })
    }

    /// Reads the scenario's map. If that is a window on another, it fetches the other too.
    fn whole_map(&self, header: &Header, bytes: &[u8]) -> Result<WholeMap, Refusal> {
        match read_map(&header.map, bytes)? {
            MapFile::Whole(ground) => Ok(ground),
            MapFile::Part { parent, corner, width, height } => {
                let bytes = self.require(&parent, "Maps", header.map_line)?;
                let MapFile::Whole(ground) = read_map(&parent, &bytes)? else {
                    return Err(Refusal::of(
                        &header.map,
                        "line 2",
                        format!("{parent} is itself only part of a map"),
                    ));
                };
                Ok(ground.window(corner, width, height))
            }
        }
    }
}
