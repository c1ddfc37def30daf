//! What each of a move's files is for: to be judged, to be passed on, or both. A file that may not have its role is
//! refused here.

use super::{MoveFile, Role, StoredFile};
use crate::hexgame::model::PlayedBy;
use crate::input::{Contents, Extension, Kind, Refusal, listed};

/// Why a readable save is refused in a game that is played by encrypted ones.
const NOT_ENCRYPTED: &str = "this game is played with encryption on, and this save is readable, so it would show \
    both armies; in the game, turn on Settings, PBEM Encryption, save again, and send that .bte alone";

const ORDERS_ONLY: &str = "this game is played by orders, so it takes no save and passes no file on; send a turn file or \
    written orders in plain text, and nothing else";
const ALWAYS_JUDGED: &str = "this game is played by saves and this one can be read, so it is judged; give it the role \
    \"both\", or none";

const NO_SCENARIO: &str =
    "this game has no scenario to judge it by; to pass it on, give it the role \"forward\"";
const ORDERS_ARE_PRIVATE: &str =
    "a turn file or written orders never go to the opponent; give it the role \"judge\"";
const SAVE_IS_PRIVATE: &str = "this save shows both armies, so under fog it is not passed on; send the .bte that your game \
saves for your opponent";
const NOT_A_SAVE: &str =
    "this is not a save; send the .bte that your game made, with this beside it if you like";

/// What may be done with files in a game.
#[derive(Clone, Copy)]
pub struct FilePolicy {
    pub has_scenario: bool,
    pub has_fog: bool,
    pub played_by: Option<PlayedBy>,
    /// False for files that are checked with no server. Then nothing is said of where they go.
    pub has_opponent: bool,
}

impl FilePolicy {
    pub fn is_played_by(self, way: PlayedBy) -> bool {
        self.played_by == Some(way)
    }

    /// Whether a `.btl`, which shows both armies, may go to the opponent.
    fn may_forward_btl(self) -> bool {
        !self.has_fog || !self.has_opponent || self.is_played_by(PlayedBy::Saves)
    }
}

/// One of a move's files, opened and given its role.
#[derive(Clone, Copy)]
pub struct OpenFile<'a> {
    pub sent: &'a MoveFile,
    pub inside: &'a Contents<'a>,
    pub role: Role,
}

impl OpenFile<'_> {
    /// Whether it is a `.bte` that the opponent's game would not list under this name.
    pub fn is_misnamed_save(&self) -> bool {
        let is_unzipped = self.inside.name == self.sent.name;
        is_unzipped
            && matches!(self.inside.kind, Kind::MailedSave | Kind::EncryptedSave)
            && self.inside.extension() != Extension::MailedSave
    }

    /// Whether it is judged, and is not a save.
    pub fn is_judged_as_orders(&self) -> bool {
        self.role.is_judged() && !self.inside.kind.is_save()
    }

    /// Whether it is only passed on, and nobody could play from it: a picture, a map or an order of battle.
    fn is_only_an_enclosure(&self) -> bool {
        use Extension::{Document, Map, OrderOfBattle, Parameters};
        let is_named_so = matches!(self.inside.extension(), Document | Map | OrderOfBattle | Parameters);
        self.role == Role::Forward
            && self.inside.kind == Kind::Other
            && (is_named_so || self.inside.holds_only_documents)
    }

    /// Why it may not have its role in this game, if it may not.
    fn fault(&self, policy: FilePolicy) -> Option<&'static str> {
        let Self { inside, role, .. } = self;
        if let Some(stand_in) = inside.stand_in {
            return Some(stand_in.advice());
        }
        if inside.holds_readable_save && policy.is_played_by(PlayedBy::EncryptedSaves) {
            return Some(NOT_ENCRYPTED);
        }
        if !policy.has_scenario {
            return role.is_judged().then_some(NO_SCENARIO);
        }
        let is_named_as_position = inside.extension().holds_positions();
        let is_meant_as_orders = role.is_judged() && inside.kind == Kind::Other && !is_named_as_position;
        if role.is_forwarded() && (inside.kind.holds_orders() || is_meant_as_orders) {
            return Some(ORDERS_ARE_PRIVATE);
        }
        let is_position = inside.kind.is_save() || is_named_as_position;
        if policy.is_played_by(PlayedBy::Orders) && (role.is_forwarded() || is_position) {
            return Some(ORDERS_ONLY);
        }
        if policy.is_played_by(PlayedBy::Saves) && inside.kind.shows_armies() && !role.is_judged() {
            return Some(ALWAYS_JUDGED);
        }
        if role.is_forwarded() && inside.kind == Kind::Save && !policy.may_forward_btl() {
            return Some(SAVE_IS_PRIVATE);
        }
        None
    }
}

/// Gives each file a role. At most one is judged.
pub fn assign_roles<'a>(
    policy: FilePolicy,
    sent: &'a [MoveFile],
    contents: &'a [Contents<'a>],
) -> Result<Vec<OpenFile<'a>>, Refusal> {
    let whole = WholePart::of(policy, sent, contents);
    let with_role = |(sent, inside): (&'a MoveFile, &'a Contents<'a>)| OpenFile {
        sent,
        inside,
        role: sent.role.unwrap_or_else(|| whole.usual_role(policy, inside)),
    };
    let files: Vec<_> = sent.iter().zip(contents).map(with_role).collect();

    let mut refusal = Refusal::default();
    for file in &files {
        if let Some(cause) = file.fault(policy) {
            refusal.add(&file.inside.name, "", cause);
        } else if file.role.is_judged()
            && let Err(crowded) = check_alone(file.inside)
        {
            // This is refused before judging, so that asking for custody does not get round it.
            refusal.merge(crowded);
        }
    }
    let judged = files.iter().filter(|file| file.role.is_judged());
    let names: Vec<_> = judged.map(|file| &file.sent.name).collect();
    if names.len() > 1 && refusal.count() == 0 {
        let cause = format!(
            "only one file of a move is judged, and this has {}; send the one that is your turn",
            listed(names)
        );
        refusal.add("dispatch", "files", cause);
    }
    refusal.or(files)
}

/// A zip that is judged must leave no doubt which file is meant, and nothing in it undelivered.
pub fn check_alone(inside: &Contents) -> Result<(), Refusal> {
    if inside.beside.is_empty() {
        return Ok(());
    }
    let cause = format!(
        "the same zip also holds {}; unpack it, and send this move's files together, unzipped",
        listed(&inside.beside)
    );
    Err(Refusal::of(&inside.name, "", cause))
}

/// For a part that would end its move. A picture that was sent in place of the save must not use the move up.
pub fn check_holds_a_move(policy: FilePolicy, files: &[OpenFile]) -> Result<(), Refusal> {
    let Some(first) = files.first() else { return Ok(()) };
    let is_by_saves = matches!(policy.played_by, Some(PlayedBy::Saves | PlayedBy::EncryptedSaves));
    if is_by_saves && files.iter().all(OpenFile::is_only_an_enclosure) {
        return Err(Refusal::of(&first.sent.name, "", NOT_A_SAVE));
    }
    Ok(())
}

/// The files as the part's entry will list them.
pub fn as_stored(files: &[OpenFile]) -> Vec<StoredFile> {
    let stored = |file: &OpenFile| StoredFile {
        name: file.sent.name.clone(),
        sha256: file.sent.sha256.clone(),
        role: file.role,
        holds_only_documents: file.inside.holds_only_documents,
        is_misnamed_save: file.is_misnamed_save(),
    };
    files.iter().map(stored).collect()
}

/// What a part holds as a whole, which decides the role of a file that was given none.
struct WholePart {
    /// The game judges moves, and this one has no orders and names no file to judge.
    needs_file_to_judge: bool,
    has_readable_save: bool,
    saves: usize,
}

impl WholePart {
    fn of(policy: FilePolicy, sent: &[MoveFile], contents: &[Contents]) -> Self {
        let is_judged = |(sent, inside): (&MoveFile, &Contents)| {
            sent.role.map_or(inside.kind.holds_orders(), Role::is_judged)
        };
        Self {
            needs_file_to_judge: policy.has_scenario && !sent.iter().zip(contents).any(is_judged),
            has_readable_save: contents.iter().any(|inside| inside.kind.shows_armies()),
            saves: contents.iter().filter(|inside| inside.kind.is_save()).count(),
        }
    }

    fn usual_role(&self, policy: FilePolicy, inside: &Contents) -> Role {
        // Another game's file may well look like orders.
        if !policy.has_scenario && !inside.extension().is_typed() {
            return Role::Forward;
        }
        // In a game by saves, a readable save is judged whatever else comes with it.
        let is_by_saves = policy.has_scenario && policy.is_played_by(PlayedBy::Saves);
        let judges_saves = self.needs_file_to_judge || is_by_saves;
        // Orders that are too odd to be recognised must still not reach the opponent.
        let may_be_odd_orders =
            self.needs_file_to_judge && !self.has_readable_save && inside.extension() == Extension::Text;
        match inside.kind {
            Kind::MailedSave if judges_saves => Role::Both,
            Kind::Save if judges_saves && policy.may_forward_btl() && self.saves == 1 => Role::Both,
            Kind::Save if judges_saves => Role::Judge,
            Kind::Other if may_be_odd_orders => Role::Judge,
            kind if kind.holds_orders() => Role::Judge,
            _ => Role::Forward,
        }
    }
}
