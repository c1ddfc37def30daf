//! Sorts a plain reply into the move, the note, and what must go nowhere.

use serde_json::Value;

use crate::hexgame::files::orders::{looks_like_orders, might_be_an_order};
use crate::hexgame::model::PlayedBy;
use crate::hexgame::open_file;
use crate::input::{Extension, Kind, Refusal, key, limits, lines, listed, printable, unpack};
use crate::ruling::Situation;

/// What orders typed in the mail are stored as.
const TYPED: &str = "orders-in-the-mail.txt";
/// A PDF, Outlook's `winmail.dat`, and Office's older formats.
const DOCUMENT_MARKS: [&[u8]; 3] = [b"%PDF", b"\x78\x9f\x3e\x22", b"\xd0\xcf\x11\xe0"];
/// Mail programs wrap lines somewhere past this column.
const WRAPPED_AT: usize = 64;

type File = (String, Vec<u8>);

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Turn,
    GameFile,
    /// It may be meant as orders. It is judged if there is nothing better, and never passed on.
    Draft,
    /// It may be the file of a game that the arbiter does not know.
    Unknown,
    Document,
}

pub struct Reply {
    /// Empty if it holds no move.
    pub files: Vec<File>,
    pub note: Option<String>,
    pub left_out: Vec<String>,
    /// The text holds orders, but an attachment is the turn.
    pub has_unread_orders: bool,
    /// With the note's lines blank, so that the others keep their numbers.
    orders: String,
}

impl Reply {
    /// `view` is the sender's. A game that is custody only has none.
    pub fn sort(
        text: &str,
        attached: Vec<File>,
        view: Option<&Situation>,
        played_by: Option<PlayedBy>,
    ) -> Self {
        let (note, orders) = split_note(text, view.map(unit_names).as_deref());
        let sorted: Vec<_> =
            attached.into_iter().flat_map(without_wrapping).map(|file| (sort_of(&file), file)).collect();
        let has = |wanted| sorted.iter().any(|(sort, _)| *sort == wanted);
        let is_typed = view.is_some() && looks_like_orders(&orders);
        let wanted: &[Sort] = match view {
            Some(_) if is_typed || has(Sort::Turn) || has(Sort::GameFile) => &[Sort::Turn, Sort::GameFile],
            Some(_) => &[Sort::Draft],
            None if has(Sort::GameFile) => &[Sort::GameFile],
            None => &[Sort::Turn, Sort::Unknown],
        };
        // Where the game's file is the turn, a line such as "Turn 3" above it must not take its place.
        let is_game_file_the_turn = match played_by {
            Some(PlayedBy::Saves | PlayedBy::EncryptedSaves) => has(Sort::GameFile),
            Some(PlayedBy::Orders) => false,
            None => only_names_a_turn(&orders) && sorted.iter().any(|(_, file)| is_mailed_save(file)),
        };
        let has_unread_orders = is_typed && (has(Sort::Turn) || is_game_file_the_turn);
        let mut files = Vec::new();
        let mut left_out = Vec::new();
        for (sort, file) in sorted {
            // Only one file is judged, so a second draft would be passed on.
            let is_spare = sort == Sort::Draft && !files.is_empty();
            let is_plan = view.is_none() && Extension::of(&file.0) == Extension::Text && sort == Sort::Turn;
            if wanted.contains(&sort) && !is_spare && !is_plan {
                files.push(file);
            } else {
                left_out.push(printable(&format!("{:.200}", file.0)));
            }
        }
        if is_typed && !has_unread_orders {
            files.push((TYPED.into(), orders.clone().into()));
        }
        Self { files, note, left_out, has_unread_orders, orders }
    }

    /// What the sender is told of the parts that were not used.
    pub fn remarks(&self, is_taken: bool) -> Vec<String> {
        let mut remarks = Vec::new();
        if !self.left_out.is_empty() {
            remarks.push(format!("Left out, and sent to nobody: {}.", listed(&self.left_out)));
        }
        if self.left_out.iter().any(|name| name.eq_ignore_ascii_case("winmail.dat")) {
            remarks.push("Outlook may have packed your attachments into winmail.dat, which is not opened. It does not if you write in plain text or HTML.".into());
        }
        if self.has_unread_orders {
            remarks.push("A turn was attached, so the text of your mail was not read as orders.".into());
        }
        remarks.extend(self.note.as_ref().map(|note| match is_taken {
            true => format!("Your note to your opponent reads: \"{note}\""),
            false => "Your note was not passed on: a note goes only with a turn.".into(),
        }));
        remarks
    }

    /// The sender knows typed orders as lines of his mail, and not as a file.
    pub fn place_faults(&self, refusal: &mut Refusal) {
        for fault in refusal.faults.iter_mut().filter(|fault| fault.file == TYPED) {
            fault.file = "Your mail".into();
            if let Some(line) = fault.line.and_then(|number| lines(&self.orders).nth(number.checked_sub(1)?))
            {
                fault.cause += &format!("\n    The line is: \"{:.200}\"", printable(line));
            }
        }
    }
}

fn only_names_a_turn(text: &str) -> bool {
    let names_turn = |line: &str| line.trim_start().to_lowercase().starts_with("turn ");
    lines(text).all(|line| names_turn(line) || !looks_like_orders(line))
}

fn is_mailed_save((name, bytes): &File) -> bool {
    open_file(name, bytes).is_ok_and(|inside| inside.kind == Kind::MailedSave)
}

fn sort_of((name, bytes): &File) -> Sort {
    if name.eq_ignore_ascii_case("winmail.dat") || DOCUMENT_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
        return Sort::Document;
    }
    // What is over a limit may be the move, so it goes on to be refused with its reason.
    let Ok(inside) = open_file(name, bytes) else { return Sort::GameFile };
    let extension = inside.extension();
    match inside.kind {
        Kind::TypesetOrders => Sort::Draft,
        Kind::Orders if extension == Extension::Document => Sort::Draft,
        Kind::Orders | Kind::TurnFile | Kind::Save => Sort::Turn,
        Kind::MailedSave | Kind::EncryptedSave => Sort::GameFile,
        Kind::Other if extension.is_game_file() => Sort::GameFile,
        Kind::Other if extension == Extension::Text => Sort::Draft,
        Kind::Other if extension == Extension::Document => Sort::Document,
        Kind::Other => Sort::Unknown,
    }
}

/// A zip is passed on whole, so one that holds more than the game's files is sorted by its members.
fn without_wrapping(file: File) -> Vec<File> {
    let mut members = Vec::new();
    if Extension::of(&file.0) == Extension::Zip {
        members = unpack(&file.0, &file.1, &mut { limits::UNPACKED_BYTES }).unwrap_or_default();
    }
    let sorts: Vec<_> = members.iter().map(sort_of).collect();
    let is_plain = sorts.iter().all(|sort| *sort == Sort::Unknown)
        || sorts.iter().all(|sort| *sort == Sort::GameFile) && sort_of(&file) == Sort::GameFile;
    if is_plain { vec![file] } else { members }
}

/// The note, and the rest. A note runs to a blank line, or to a line that might be an order.
fn split_note(text: &str, units: Option<&[String]>) -> (Option<String>, String) {
    let mut note = String::new();
    let mut rest = Vec::new();
    let mut last_of_note = None::<&str>;
    for line in lines(text) {
        let first_word = line.split(' ').next().unwrap_or_default();
        let is_wrapped =
            last_of_note.is_some_and(|last| last.chars().chain(first_word.chars()).count() > WRAPPED_AT);
        let is_prose = is_wrapped || line.ends_with(['.', '!', '?']);
        let words = match line.get(..5) {
            Some(start) if start.eq_ignore_ascii_case("note:") => {
                note.push('\n');
                Some(line[5..].trim())
            }
            _ if last_of_note.is_none() || ["", "--"].contains(&line) => None,
            _ if units.is_some_and(|units| might_be_an_order(line, units, is_prose)) => None,
            _ => {
                note.push(if is_wrapped { ' ' } else { '\n' });
                Some(line)
            }
        };
        note += words.unwrap_or_default();
        last_of_note = words.and(Some(line));
        rest.push(if words.is_some() { "" } else { line });
    }
    (Some(note.trim().to_owned()).filter(|note| !note.is_empty()), rest.join("\n").trim_end().into())
}

/// Every id and name by which the sender knows a unit, on a map or on a table.
fn unit_names(view: &Situation) -> Vec<String> {
    let view = serde_json::to_value(view).unwrap_or_default();
    let units = ["units", "enemy", "stands", "prisoners"].map(|list| view[list].as_array());
    let names = units.into_iter().flatten().flatten().flat_map(|unit| [&unit["id"], &unit["name"]]);
    names.filter_map(Value::as_str).map(key).filter(|name| !name.is_empty()).collect()
}
