//! Reads a file as the move in hand, and refuses it if it makes no sense. Nothing is played yet.

use super::saves::{HeadingCheck, Save};
use super::{Battle, Heading, Rejection, Sending, orders, vetting};
use crate::hexgame::files::orders::{Named, Roster, Setting, read_orders, sort_lines};
use crate::hexgame::files::read_turn;
use crate::hexgame::model::{Presence, TurnFile};
use crate::hexgame::wds::heading_of;
use crate::input::Wording;
use crate::input::sorting::LineKind;
use crate::input::{Contents, Kind, Refusal};

const ENCRYPTED: &str = "this save is encrypted, so it can be passed on but not judged";
const TYPESET: &str = "this is a word processor's file; save the orders as plain text";
const EMPTY_ZIP: &str = "this zip holds no turn that can be read; it may be damaged, or have a password";

/// A move that has been read, and found to make sense.
pub enum Vetted {
    Orders(TurnFile),
    Save(Save),
}

/// Reads and vets a file of any kind.
pub fn read(battle: &Battle, contents: &Contents, sending: Sending) -> Result<Vetted, Rejection> {
    let file = &*contents.name;
    battle.check_running(file)?;
    let read_save = || Save::read(battle, contents, sending.heading).map(Vetted::Save);
    match contents.kind {
        Kind::TurnFile => Ok(Vetted::Orders(read_turn_file(battle, contents)?)),
        Kind::Save | Kind::MailedSave => read_save(),
        Kind::EncryptedSave => {
            battle.check_heading(contents)?;
            Err(Rejection::Unreadable(Refusal::of(file, "", ENCRYPTED)))
        }
        Kind::TypesetOrders => Err(Refusal::of(file, "", TYPESET).into()),
        Kind::Other if contents.bytes.starts_with(b"PK\x03\x04") => {
            Err(Refusal::of(file, "", EMPTY_ZIP).into())
        }
        Kind::Other if contents.extension().holds_positions() => read_save(),
        Kind::Orders | Kind::Other => {
            Ok(Vetted::Orders(read_written_orders(battle, contents, sending.wording)?))
        }
    }
}

fn read_turn_file(battle: &Battle, contents: &Contents) -> Result<TurnFile, Refusal> {
    let goes_back = orders::allows_going_back(&battle.book, battle.state.in_hand);
    let (mut turn, mut refusal) =
        read_turn(&contents.name, &contents.bytes, &battle.scenario.map, goes_back)?;
    vetting::vet(battle, &contents.name, &mut turn, &mut refusal);
    refusal.or(turn)
}

fn read_written_orders(battle: &Battle, contents: &Contents, wording: Wording) -> Result<TurnFile, Refusal> {
    let mut written = read_orders(&contents.name, &contents.bytes, setting(battle), wording)?;
    let mut turn = std::mem::take(&mut written.turn);
    let mut refusal = Refusal::default();
    vetting::vet(battle, &contents.name, &mut turn, &mut refusal);
    written.with_faults(refusal).or(turn)
}

impl Battle {
    /// Refuses any file once the game has ended.
    pub fn check_running(&self, file: &str) -> Result<(), Refusal> {
        if self.to_play().is_some() {
            return Ok(());
        }
        let cause = match &self.state.ended_by {
            Some((rule, _)) => format!("the game has ended, by the rule {rule}"),
            None => format!("the game ended with turn {}", self.scenario.clock.last_turn()),
        };
        Err(Refusal::of(file, "", cause))
    }

    /// Refuses a save whose heading says that it is of another battle or turn.
    pub fn check_heading(&self, contents: &Contents) -> Result<(), Refusal> {
        let Some(heading) = heading_of(contents) else { return Ok(()) };
        HeadingCheck::new(self, &heading).check_battle_and_turn(&contents.name, Heading::Decides)
    }

    /// What each line of a mail is, to the side whose move it is.
    pub fn sort_lines(&self, file: &str, lines: &[&str]) -> Vec<LineKind> {
        sort_lines(file, lines, setting(self))
    }
}

/// All that written orders are read against.
fn setting(battle: &Battle) -> Setting<'_> {
    let Battle { scenario, book, state, .. } = battle;
    Setting {
        map: &scenario.map,
        sides: &scenario.sides,
        phases: state.in_hand.phases(),
        goes_back: orders::allows_going_back(book, state.in_hand),
        roster: roster(battle),
    }
}

/// The units that orders may name: the sender's own, all prisoners, and the enemies that he knew before the file.
fn roster(battle: &Battle) -> Roster {
    let side = battle.state.in_hand.sender();
    let counters = battle.state.position.counters().iter();
    let known = counters.filter(|unit| unit.side == side || unit.presence() == Presence::Prisoner);
    let known = known.map(|unit| Named {
        id: unit.id.clone(),
        name: if unit.presence() == Presence::Gone { None } else { unit.name.clone() },
        at: unit.at,
        is_enemy: unit.side != side,
    });
    let seen = vetting::named_enemies(battle, side).map(|(_, seen)| Named {
        id: seen.id.clone(),
        name: seen.name.clone(),
        at: seen.at,
        is_enemy: true,
    });
    Roster::new(&battle.scenario.sides[side.enemy()], known.chain(seen))
}
