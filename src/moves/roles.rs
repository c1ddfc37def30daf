//! What each of a move's files is for: to be judged, to be passed on, or both.

use super::{MoveFile, Role};
use crate::hexgame::model::PlayedBy;
use crate::input::{Contents, Extension, Kind, Refusal, listed};

/// Why a readable save is refused in a game that is played by encrypted ones.
const NOT_ENCRYPTED: &str = "this game is played with encryption on, and this save is readable, so it would show \
    both armies; in the game, turn on Settings, PBEM Encryption, save again, and send that .bte alone";

const ORDERS_ONLY: &str = "this game is played by orders, so it takes no save and passes no file on; send a turn file or \
    written orders in plain text, and nothing else";
const ALWAYS_JUDGED: &str = "this game is played by saves and this one can be read, so it is judged; give it the role \
    \"both\", or none";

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

    fn fault(&self, policy: FilePolicy) -> Option<&'static str> {
        let Self { inside, role, .. } = self;
        if let Some(stand_in) = inside.stand_in {
            return Some(stand_in.advice());
        }
        let is_orders = inside.kind.holds_orders()
            || role.is_judged() && inside.kind == Kind::Other && !inside.extension().holds_positions();
        let is_position = inside.kind.is_save() || inside.extension().holds_positions();
        Some(match (policy.has_scenario, role.is_forwarded()) {
            _ if inside.holds_readable_save && policy.is_played_by(PlayedBy::EncryptedSaves) => NOT_ENCRYPTED,
            (false, _) if role.is_judged() => {
                "this game has no scenario to judge it by; to pass it on, give it the role \"forward\""
            }
            (true, true) if is_orders => {
                "a turn file or written orders never go to the opponent; give it the role \"judge\""
            }
            (true, is_forwarded)
                if policy.is_played_by(PlayedBy::Orders) && (is_forwarded || is_position) =>
            {
                ORDERS_ONLY
            }
            (true, true)
                if policy.is_played_by(PlayedBy::Saves)
                    && inside.kind.shows_armies()
                    && !role.is_judged() =>
            {
                ALWAYS_JUDGED
            }
            (true, true) if inside.kind == Kind::Save && !policy.may_forward_btl() => {
                "this save shows both armies, so under fog it is not passed on; send the .bte that your game \
                 saves for your opponent"
            }
            _ => return None,
        })
    }
}

/// Gives each file a role. At most one is judged.
pub fn assign_roles<'a>(
    policy: FilePolicy,
    sent: &'a [MoveFile],
    contents: &'a [Contents<'a>],
) -> Result<Vec<OpenFile<'a>>, Refusal> {
    let company = Company::of(policy, sent, contents);
    let with_role = |(sent, inside): (&'a MoveFile, &'a Contents<'a>)| OpenFile {
        sent,
        inside,
        role: sent.role.unwrap_or_else(|| company.usual_role(policy, inside)),
    };
    let files: Vec<_> = sent.iter().zip(contents).map(with_role).collect();

    let mut refusal = Refusal::default();
    for file in &files {
        if let Some(cause) = file.fault(policy) {
            refusal.add(&file.inside.name, "", cause);
        } else if file.role.is_judged()
            && let Err(crowded) = file.inside.check_alone()
        {
            // Here, so that asking for custody does not lift it.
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

/// What a move holds as a whole, which decides the role of a file that was given none.
struct Company {
    /// The game judges moves, and this one has no orders and names no file to judge.
    wants_a_turn: bool,
    has_readable_save: bool,
    saves: usize,
}

impl Company {
    fn of(policy: FilePolicy, sent: &[MoveFile], contents: &[Contents]) -> Self {
        let is_judged = |(sent, inside): (&MoveFile, &Contents)| {
            sent.role.map_or(inside.kind.holds_orders(), Role::is_judged)
        };
        Self {
            wants_a_turn: policy.has_scenario && !sent.iter().zip(contents).any(is_judged),
            has_readable_save: contents.iter().any(|inside| inside.kind.shows_armies()),
            saves: contents.iter().filter(|inside| inside.kind.is_save()).count(),
        }
    }

    fn usual_role(&self, policy: FilePolicy, inside: &Contents) -> Role {
        // In a game by saves no other file stands in for one that can be read.
        let judges_saves = self.wants_a_turn || policy.has_scenario && policy.is_played_by(PlayedBy::Saves);
        match inside.kind {
            // Another game's file may well look like orders.
            _ if !policy.has_scenario && !inside.extension().is_typed() => Role::Forward,
            Kind::MailedSave if judges_saves => Role::Both,
            Kind::Save if judges_saves && policy.may_forward_btl() && self.saves == 1 => Role::Both,
            Kind::Save if judges_saves => Role::Judge,
            // Orders too odd to be known for orders must still not reach the opponent.
            Kind::Other
                if self.wants_a_turn && !self.has_readable_save && inside.extension() == Extension::Text =>
            {
                Role::Judge
            }
            kind if kind.holds_orders() => Role::Judge,
            _ => Role::Forward,
        }
    }
}
