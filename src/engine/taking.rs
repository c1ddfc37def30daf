//! Takes a move as whatever it came as: a turn file, written orders, a save, or a file left unread.

use std::sync::Arc;

use super::playing::Playing;
use super::saves::{self, Save};
use super::{
    Battle, Event, Evidence, Finding, ForOpponent, Judgement, Level, NotChecked, Ruling, lookout, vetting,
};
use crate::formats::orders::{Named, Roster, Setting, read_orders};
use crate::formats::{Contents, Kind, Refusal, listed, read_turn};
use crate::game::{Ammo, Assumption, Presence, Sighting, Trust, TurnFile};

/// The id of the note that says why a save was not read. It belongs to no book.
const UNREAD: &str = "save-unread";

/// Why a file was not judged. It has changed nothing.
#[derive(Debug)]
pub enum Rejection {
    Refused(Refusal),
    /// A save that may be sound, and beyond the arbiter's reader. It can still go in custody.
    Unreadable(Refusal),
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        let (Rejection::Refused(refusal) | Rejection::Unreadable(refusal)) = rejection;
        refusal
    }
}

/// What a move says besides its judged file.
#[derive(Clone, Copy, Default)]
pub struct Sending<'a> {
    /// Guessed values that the sender confirms, besides any that the file itself does.
    pub confirm: &'a [Assumption],
    pub passed_on: PassedOn,
}

/// What the opponent gets to play from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PassedOn {
    /// The file that is judged.
    Judged,
    /// Another file, which may show another position.
    Other,
    #[default]
    Nothing,
}

enum Read {
    Actions(TurnFile),
    Position(Save),
}

impl Battle {
    /// A refused file changes nothing.
    pub fn play(&mut self, file: &str, bytes: &[u8]) -> Result<Judgement, Refusal> {
        let contents = Contents::of(file, bytes)?;
        let passed_on = if contents.kind.is_save() { PassedOn::Judged } else { PassedOn::Nothing };
        Ok(self.judge(&contents, Sending { confirm: &[], passed_on })?)
    }

    pub fn judge(&mut self, contents: &Contents, sending: Sending) -> Result<Judgement, Rejection> {
        let read = self.read(contents)?;
        Ok(self.take(read, sending, false))
    }

    /// Judges the file against only the enemy that its sender has in view, so that trying moves
    /// reveals nothing. The battle that comes back is good for his report and nothing else.
    pub fn rehearse(&self, contents: &Contents, sending: Sending) -> Result<(Self, Judgement), Rejection> {
        let (mut read, mut battle) = (self.read(contents)?, self.clone());
        if let Read::Position(save) = &mut read {
            save.keep_known(&self.state);
        }
        battle.forget_hidden();
        let judgement = battle.take(read, sending, true);
        Ok((battle, judgement))
    }

    /// Whether one of the game's own files is of this battle and this turn, as far as it says.
    pub fn check_heading(&self, contents: &Contents) -> Result<(), Refusal> {
        contents
            .heading()
            .map_or(Ok(()), |heading| saves::check_heading(self, &contents.name, &heading).map(drop))
    }

    /// Lets a move go by unjudged. `gap` is what the reader made of a save, for its sender.
    pub fn pass_unread(&mut self, reason: &str, gap: Option<&Refusal>, keeps_move: bool) -> Judgement {
        let mut judgement =
            Judgement::new(self.state.in_hand, self.state.time, self.light(), Evidence::Custody);
        let unchecked =
            self.book.rules.iter().map(|entry| NotChecked { rule: entry.id.clone(), reason: reason.into() });
        judgement.beyond_evidence = unchecked.collect();
        judgement.rulings.extend(gap.and_then(|refusal| refusal.faults.first()).map(|fault| {
            let message = format!(
                "{fault}. If the game opens this save, the arbiter has a gap: `arbiter inspect` describes it."
            );
            Ruling {
                finding: Finding::new(UNREAD, "game", Level::Note, message),
                for_sender: true,
                for_opponent: ForOpponent::Withheld,
            }
        }));
        self.state.trust[self.state.in_hand.sender()] = Trust::Lost;
        if !keeps_move {
            self.advance(&mut judgement, None);
        }
        judgement
    }

    fn read(&self, contents: &Contents) -> Result<Read, Rejection> {
        let (file, bytes, scenario) = (&*contents.name, &*contents.bytes, &*self.scenario);
        contents.check_alone()?;
        self.check_running(file)?;
        let (mut turn, mut refusal, written) = match contents.kind {
            Kind::TurnFile => {
                read_turn(file, bytes, &scenario.map).map(|(turn, refusal)| (turn, refusal, None))?
            }
            Kind::EncryptedSave => {
                self.check_heading(contents)?;
                return Err(Rejection::Unreadable(Refusal::of(
                    file,
                    "",
                    "this save is encrypted, so it can be passed on but not judged",
                )));
            }
            Kind::TypesetOrders => {
                return Err(Refusal::of(
                    file,
                    "",
                    "this is a word processor's file; save the orders as plain text",
                )
                .into());
            }
            Kind::Other if contents.bytes.starts_with(b"PK\x03\x04") => {
                return Err(Refusal::of(
                    file,
                    "",
                    "this zip holds no turn that can be read; it may be damaged, or have a password",
                )
                .into());
            }
            Kind::Save | Kind::MailedSave => return Save::read(self, contents).map(Read::Position),
            Kind::Other if contents.has_extension(&["btl", "scn"]) => {
                return Save::read(self, contents).map(Read::Position);
            }
            Kind::Orders | Kind::Other => {
                let phases = self.state.in_hand.phases(scenario.play);
                let mut written = read_orders(
                    file,
                    bytes,
                    Setting { map: &scenario.map, sides: &scenario.sides, phases, roster: self.roster() },
                )?;
                (std::mem::take(&mut written.turn), Refusal::default(), Some(written))
            }
        };
        vetting::vet(self, file, &mut turn, &mut refusal);
        let refusal = written.into_iter().fold(refusal, |refusal, written| written.with_faults(refusal));
        Ok(refusal.or(Read::Actions(turn))?)
    }

    pub fn check_running(&self, file: &str) -> Result<(), Refusal> {
        let cause = match &self.state.ended_by {
            _ if self.to_play().is_some() => return Ok(()),
            Some((rule, _)) => format!("the game has ended, by the rule {rule}"),
            None => format!("the game ended with turn {}", self.scenario.clock.turns),
        };
        Err(Refusal::of(file, "", cause))
    }

    /// The sender's own units, and the enemies that he knew before the file.
    fn roster(&self) -> Roster {
        let (state, side) = (&self.state, self.state.in_hand.sender());
        let known = state
            .position
            .counters()
            .iter()
            .filter(|unit| unit.side == side || unit.presence() == Presence::Prisoner);
        let known = known.map(|unit| Named {
            id: unit.id.clone(),
            name: unit.name.clone().filter(|_| unit.presence() != Presence::Gone),
            at: unit.at,
            is_enemy: unit.side != side,
        });
        let seen = state.knowledge[side].sightings().map(|(_, seen)| Named {
            id: seen.id.clone(),
            name: seen.name.clone(),
            at: seen.at,
            is_enemy: true,
        });
        Roster::new(&self.scenario.sides[side.enemy()], known.chain(seen))
    }

    fn forget_hidden(&mut self) {
        let (side, state) = (self.state.in_hand.sender(), &mut self.state);
        for key in state.position.keys_of(side.enemy()) {
            if state.knowledge[side].in_view(key).is_none() {
                state.position.remove(key);
            }
            // Seeing a unit does not show these, and whether a result is queried would.
            let unit = &mut state.position.edit(key).unit;
            (unit.fatigue, unit.ammo, unit.isolated) = (0, Ammo::Normal, None);
        }
    }

    fn take(&mut self, read: Read, sending: Sending, is_rehearsal: bool) -> Judgement {
        let sender = self.state.in_hand.sender();
        let known = self.state.knowledge[sender].clone();
        let confirmed = &mut self.state.confirmed[sender];
        confirmed.extend(sending.confirm);
        if let Read::Actions(turn) = &read {
            confirmed.extend(&turn.confirm);
        }
        confirmed.sort_unstable();
        confirmed.dedup();

        let (scenario, book) = (Arc::clone(&self.scenario), Arc::clone(&self.book));
        let (mut judgement, next_turn) = match read {
            Read::Actions(turn) => {
                let mut judgement =
                    Playing::new(&scenario, &book, &mut self.state, &turn, Evidence::Actions, is_rehearsal)
                        .play();
                judgement.names_turn = turn.turn.is_some();
                if !turn.passed_over.is_empty() {
                    let text = format!("Not read as orders: {}.", listed(turn.passed_over.iter().take(20)));
                    judgement.tell(
                        sender,
                        Event::new("passed_over", &scenario.sides[sender], Vec::new(), text),
                        None,
                    );
                }
                if self.state.trust[sender] != Trust::Lost {
                    self.state.trust[sender] = Trust::Reported;
                }
                (judgement, None)
            }
            Read::Position(save) => {
                save.update(&mut self.state);
                let Save { timing, mut families, .. } = save;
                timing.this_turn.into_iter().for_each(|time| self.set_time(time));
                let was_lost = self.state.trust.map(|trust| trust == Trust::Lost);
                if was_lost[sender.enemy()] {
                    saves::catch_up(&mut self.state, &mut families, sender.enemy());
                    self.state.trust[sender.enemy()] = Trust::Reported;
                    let light = self.light();
                    lookout::survey(&scenario, &mut self.state, light);
                }
                let no_orders = TurnFile::default();
                let mut judgement = Playing::new(
                    &scenario,
                    &book,
                    &mut self.state,
                    &no_orders,
                    Evidence::Position,
                    is_rehearsal,
                )
                .compare(&families);
                self.state.trust[sender] = if timing.is_handed_over { Trust::Exact } else { Trust::Reported };
                judgement.remarks = timing.remarks;
                judgement.beyond_evidence = self.unchecked_in_save(was_lost.contains(&true));
                (judgement, timing.next_turn)
            }
        };
        self.state.penalties[sender] += judgement.penalty();
        // A check shows the field in this turn's light, as its sender sees it.
        if !is_rehearsal {
            self.advance(&mut judgement, next_turn);
        }
        let is_news = |(key, seen): (_, &Sighting)| seen.in_view && known.in_view(key).is_none();
        judgement.is_irrevocable |= self.state.knowledge[sender].sightings().any(is_news);
        judgement
    }

    fn unchecked_in_save(&self, follows_a_gap: bool) -> Vec<NotChecked> {
        const NO_COMPARISON: &str = "An earlier move went unread, so this save could not be compared in full with the position before it.";
        let checked = self.book.rules.iter().filter(|entry| entry.check.is_some());
        let gaps = checked.filter_map(|entry| {
            let needs_before = follows_a_gap
                && entry.in_save.is_run()
                && crate::rules::COMPARISONS.contains(&entry.id.as_str());
            let reason = if needs_before { NO_COMPARISON } else { entry.in_save.gap()? };
            Some(NotChecked { rule: entry.id.clone(), reason: reason.into() })
        });
        gaps.collect()
    }
}
