//! One trait for a battle of either kind. The record and the service know no other.

mod hex;
mod table;

use std::sync::Arc;

use serde::Serialize;

use crate::hexgame::files::read_scenario;
use crate::hexgame::model::{Agreement, PlayedBy};
use crate::hexgame::play::{Battle, Rejection, Sending, Unread};
use crate::hexgame::rules::Catalogue;
use crate::hexgame::views::Ground;
use crate::input::sorting::LineKind;
use crate::input::{Contents, Document, Node, Refusal};
use crate::rulebook::{BookSource, Rulebook};
use crate::ruling::{Briefing, Evidence, Reader, Report, Side, Situation, Table, ToPlay};
use crate::tabletop::{self, IllegalSetUp};

/// Stored with each report, so that an audit can tell a corrected ruling from a forged one.
/// So any release that changes a ruling must change the version.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A battle on a hex map or on a table.
pub type AnyBattle = Box<dyn Engine>;

/// A battle in progress. What only a hex game has, such as fog and saves, has a default that suits a table.
pub trait Engine: Send + Sync {
    fn title_and_sides(&self) -> (&str, &[String; 2]);
    fn book(&self) -> &Arc<Rulebook>;
    fn to_play(&self) -> Option<ToPlay>;

    /// What `clone` does for an [`AnyBattle`].
    fn copy(&self) -> AnyBattle;
    /// The same position under another book for the same game.
    fn under(&self, book: Arc<Rulebook>) -> AnyBattle;
    /// All that changes in play, to be stored.
    fn position(&self) -> serde_json::Result<Vec<u8>>;
    /// The same battle at a stored position. `None` if that does not open.
    fn at(&self, position: &[u8]) -> Option<AnyBattle>;
    /// The battle back at an `earlier` position. It keeps what an undo does not take back, such as what each side
    /// has seen.
    fn rewound(&self, earlier: &dyn Engine) -> AnyBattle;

    /// Plays a file, and reports on it to `readers`. A refused file changes nothing. With no `seed`, no die is rolled.
    fn judge(
        &mut self,
        file: &Contents,
        sending: Sending,
        seed: Option<&str>,
        readers: &[Reader],
    ) -> Result<Ruled, Rejection>;
    /// A check before signing. What is left of the battle is good for its sender's view and nothing else.
    fn dry_run(&mut self, file: &Contents, sending: Sending, readers: &[Reader]) -> Result<Ruled, Rejection>;
    /// Lets a part go by unjudged. `gap` says why a save could not be read, and only its sender is told that.
    fn pass_unread(
        &mut self,
        reason: &str,
        gap: Option<&Refusal>,
        unread: Unread,
        readers: &[Reader],
    ) -> Result<Ruled, Refusal>;

    /// What each line of a mail is. It knows what the side to move knows, so it is for that side alone.
    fn sort_lines(&self, file: &str, lines: &[&str]) -> Vec<LineKind>;

    fn situation(&self, reader: Reader) -> Situation;
    /// The map or the table, with no units on it.
    fn field(&self) -> Field;
    /// Blank written orders for the side to move.
    fn template(&self) -> String;
    /// What the side to move has and sees, as comments.
    fn unit_list(&self) -> String;

    /// The position as a viewer sees it: both armies, but no reinforcements still to come and no penalties.
    fn for_viewers(&self) -> Situation {
        let mut whole = self.situation(Reader::Umpire);
        for strength in &mut whole.strengths {
            strength.to_come = None;
        }
        Situation { view: "public".into(), due: Vec::new(), penalties: Default::default(), ..whole }
    }

    /// For a run of saves with some missing: goes on to the move that this file is of.
    fn skip_missing_moves(&mut self, _: &Contents) {}

    /// What the side to move should know. No other reader may see it.
    fn briefing(&self) -> Option<Briefing> {
        None
    }

    /// For the pages and routes that only a hex game has.
    fn hex(&self) -> Option<&Battle> {
        None
    }

    fn has_fog(&self) -> bool {
        false
    }

    /// Before any move: what the book forbids in the armies on a table.
    fn illegal_set_up(&self) -> IllegalSetUp {
        IllegalSetUp::default()
    }

    /// Sets how the game is played: by orders, by saves or by encrypted saves. Call it before any move.
    fn play_by(&mut self, _: Option<PlayedBy>) {}

    /// Call it before judging a part. By answering a move, a side lets the breaches in it stand.
    fn play_on(&mut self) {}

    /// Applies what both sides have agreed.
    fn agree(&mut self, _: Agreement) -> anyhow::Result<()> {
        anyhow::bail!("a tabletop game has no such agreement")
    }

    /// Whether one of the game's own files is of this battle and this turn, as far as it says.
    fn check_heading(&self, _: &Contents) -> Result<(), Refusal> {
        Ok(())
    }

    /// The club's rule that has ended the game, and the sides that met it.
    fn ended_by(&self) -> Option<(String, Vec<Side>)> {
        None
    }
}

impl Clone for AnyBattle {
    fn clone(&self) -> Self {
        self.copy()
    }
}

/// What came of a file.
pub struct Ruled {
    pub evidence: Evidence,
    /// It showed its sender an enemy, or rolled dice.
    pub is_irrevocable: bool,
    /// The turn that it was played in, if the file did not say.
    pub unnamed_turn: Option<u32>,
    /// One for each reader that was asked for.
    pub reports: Vec<Report>,
}

/// What a battle is fought on.
#[derive(Serialize, utoipa::ToSchema)]
#[serde(untagged)]
pub enum Field {
    Hex(Ground),
    Table(Table),
}

/// A battle before its first move. The book says whether it is on a hex map or on a table.
pub fn begin(file: &str, scenario: &[u8], book: Arc<Rulebook>) -> Result<AnyBattle, Refusal> {
    Ok(match book.table {
        Some(table) => Box::new(tabletop::begin(table, file, scenario, book)?),
        None => Box::new(Battle::begin(read_scenario(file, scenario)?, book)),
    })
}

/// `file` is the one that named the book, and is blamed if there is no such book.
pub fn built_in_rulebook(file: &str, name: &str) -> Result<Rulebook, Refusal> {
    Rulebook::built_in(file, name, &Catalogue)
}

/// A club's book. `others` has the books that it may extend, besides the built-in ones.
pub fn read_rulebook(file: &str, bytes: &[u8], others: BookSource) -> Result<Rulebook, Refusal> {
    Rulebook::read(file, bytes, others, &Catalogue)
}

pub fn with_every_rule_on(book: &Rulebook) -> Result<Rulebook, Refusal> {
    book.with_every_rule_on(&Catalogue)
}

/// The rulebook that a scenario names, which says how to read the rest of it.
pub fn named_book(file: &str, scenario: &[u8]) -> Result<String, Refusal> {
    let document = Document::scenario(file, scenario)?;
    let mut is_of_table = false;
    let name = document.root().object(|fields| {
        let name = fields.optional("rulebook").and_then(Node::name);
        is_of_table = fields.has("table") || fields.has("turns");
        fields.skip_rest();
        name
    });
    if let Some(name) = name {
        return Ok(name);
    }
    if is_of_table {
        return Err(Refusal::of(file, "rulebook", "expected wtga, lpe, ddwg or a book that extends one"));
    }
    // A hex scenario need not name its book. Reading all of it gives the default, or lists every fault.
    Ok(read_scenario(file, scenario)?.rulebook)
}
