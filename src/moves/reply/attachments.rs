//! Which of a reply's attachments are the move, and which must go nowhere.

use crate::hexgame::open_file;
use crate::input::{Extension, Kind, Room, StandIn, is_mac_metadata, printable, unpack};

/// How a PDF, Outlook's `winmail.dat`, Office's older formats, pictures, keys and cards begin.
const DOCUMENT_MARKS: [&[u8]; 10] = [
    b"%PDF",
    b"\x78\x9f\x3e\x22",
    b"\xd0\xcf\x11\xe0",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"GIF8",
    b"-----BEGIN PGP",
    b"-----BEGIN CERTIFICATE",
    b"ssh-",
    b"BEGIN:V",
];

/// A name, and the bytes.
pub type File = (String, Vec<u8>);

/// What an attachment seems to be.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    /// A turn file or written orders.
    Orders,
    /// A `.btl`.
    Position,
    /// What the opponent's game opens.
    GameFile,
    /// It may be meant as orders. It is judged if there is nothing better, and never passed on.
    Text,
    /// It may be the file of a game that the arbiter does not know.
    Unknown,
    StandIn(StandIn),
    /// It goes nowhere.
    Document,
}

pub struct Attachments(Vec<(Sort, File)>);

/// Where a reply's turn is to be found.
#[derive(Clone, Copy, PartialEq)]
pub enum TurnSource {
    /// The mail's own text is the turn.
    Typed,
    /// An attachment is the turn, and will be judged.
    Attached,
    /// The game is custody only, so the attachments are only passed on.
    Unjudged,
}

/// What the attachments come to.
pub struct Chosen {
    pub files: Vec<File>,
    pub left_out: Vec<String>,
}

impl Attachments {
    pub fn sort(attached: Vec<File>) -> Self {
        let real = attached.into_iter().filter(|(_, bytes)| !is_mac_metadata(bytes));
        Self(real.flat_map(without_wrapping).map(|file| (sort_of(&file), file)).collect())
    }

    fn has(&self, wanted: Sort) -> bool {
        self.0.iter().any(|(sort, _)| *sort == wanted)
    }

    pub fn has_game_file(&self) -> bool {
        self.has(Sort::GameFile) || self.has_position()
    }

    pub fn has_position(&self) -> bool {
        self.has(Sort::Position)
    }

    pub fn has_readable_save(&self) -> bool {
        self.0
            .iter()
            .any(|(_, (name, bytes))| open_file(name, bytes).is_ok_and(|file| file.kind.shows_armies()))
    }

    /// For each shortcut or archive, why it is left out.
    pub fn advice(&self) -> Vec<String> {
        let advice = |(sort, (name, _)): &(Sort, File)| match sort {
            Sort::StandIn(stand_in) => Some(printable(&format!("{name:.200}: {}.", stand_in.advice()))),
            _ => None,
        };
        self.0.iter().filter_map(advice).collect()
    }

    pub fn leave_out_game_files(&mut self) {
        self.leave_out(&[Sort::Position, Sort::GameFile]);
    }

    pub fn leave_out_orders(&mut self) {
        self.leave_out(&[Sort::Orders]);
    }

    fn leave_out(&mut self, unwanted: &[Sort]) {
        for (sort, _) in &mut self.0 {
            if unwanted.contains(sort) {
                *sort = Sort::Document;
            }
        }
    }

    pub fn orders(&self) -> Option<&File> {
        self.0.iter().find(|(sort, _)| *sort == Sort::Orders).map(|(_, file)| file)
    }

    /// The sorts of attachment that make up the move.
    fn wanted(&self, source: TurnSource) -> &'static [Sort] {
        let has_a_turn = self.has(Sort::Orders) || self.has_game_file();
        match source {
            TurnSource::Attached if !has_a_turn => &[Sort::Text],
            TurnSource::Attached | TurnSource::Typed => &[Sort::Orders, Sort::Position, Sort::GameFile],
            TurnSource::Unjudged if self.has(Sort::GameFile) => &[Sort::GameFile],
            TurnSource::Unjudged => &[Sort::Orders, Sort::Position, Sort::Unknown],
        }
    }

    /// Divides the attachments into the move's files and the rest.
    pub fn choose(self, source: TurnSource) -> Chosen {
        let wanted = self.wanted(source);
        let game_files = self.0.iter().filter(|(sort, _)| *sort == Sort::GameFile);
        let stems: Vec<_> = game_files.map(|(_, (name, _))| stem(name)).collect();
        let mut chosen = Chosen { files: Vec::new(), left_out: Vec::new() };
        for (sort, file) in self.0 {
            let extension = Extension::of(&file.0);
            // Only one file is judged, so a second text would be passed on.
            let is_second_text = sort == Sort::Text && !chosen.files.is_empty();
            // Where nothing is judged, text that reads as orders may be the writer's private plan.
            let is_plan =
                source == TurnSource::Unjudged && sort == Sort::Orders && extension == Extension::Text;
            let is_definition = extension == Extension::CampaignDefinition;
            let is_the_move = wanted.contains(&sort) && !is_second_text && !is_plan && !is_definition;
            // A replay is named after its save.
            let is_replay = sort == Sort::Unknown && stems.iter().any(|save| stem(&file.0).starts_with(save));
            let goes_with_a_save = is_replay || (is_definition && !stems.is_empty());
            if is_the_move || goes_with_a_save {
                chosen.files.push(file);
            } else {
                chosen.left_out.push(printable(&format!("{:.200}", file.0)));
            }
        }
        chosen
    }
}

fn stem(name: &str) -> String {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
}

fn sort_of((name, bytes): &File) -> Sort {
    let has_document_mark = DOCUMENT_MARKS.iter().any(|mark| bytes.starts_with(mark));
    let is_document = has_document_mark && !Extension::of(name).is_game_file();
    if is_document || name.eq_ignore_ascii_case("winmail.dat") {
        return Sort::Document;
    }
    let Ok(inside) = open_file(name, bytes) else {
        // What is empty or over a limit may be the move, so it goes on to be refused with its reason.
        return if Extension::of(name) == Extension::Document { Sort::Document } else { Sort::GameFile };
    };
    if let Some(stand_in) = inside.stand_in {
        return Sort::StandIn(stand_in);
    }
    let extension = inside.extension();
    match inside.kind {
        Kind::TypesetOrders => Sort::Text,
        Kind::Orders if extension == Extension::Document => Sort::Text,
        Kind::Orders | Kind::TurnFile => Sort::Orders,
        Kind::Save => Sort::Position,
        Kind::MailedSave | Kind::EncryptedSave => Sort::GameFile,
        Kind::Other if extension.is_game_file() || inside.program.is_some() => Sort::GameFile,
        Kind::Other if extension == Extension::Text => Sort::Text,
        Kind::Other if extension == Extension::Document => Sort::Document,
        Kind::Other => Sort::Unknown,
    }
}

/// A zip is passed on whole, so one that holds more than the game's files is sorted by its members.
fn without_wrapping(file: File) -> Vec<File> {
    let mut members = Vec::new();
    if Extension::of(&file.0) == Extension::Zip {
        members = unpack(&file.0, &file.1, &mut Room::default()).unwrap_or_default();
    }
    let sorts: Vec<_> = members.iter().map(sort_of).collect();
    let are_all = |wanted| sorts.iter().all(|sort| *sort == wanted);
    let stays_whole = are_all(Sort::Unknown) || (are_all(Sort::GameFile) && sort_of(&file) == Sort::GameFile);
    if stays_whole { vec![file] } else { members }
}
