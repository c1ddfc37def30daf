//! Takes a move as whatever it came as: a turn file, written orders, a save, or a file left unread.

use chrono::NaiveDateTime;

use super::judging::{Enemies, Judging, note_set_up};
use super::saves::{self, Save, Shown, Start, misreading};
use super::{
    Battle, Extent, Gap, Judgement, RuleId, Ruling, Sight, Topic, comparing, lookout, orders, vetting,
};
use crate::hexgame::files::orders::{Named, Roster, Setting, read_orders, sort_lines};
use crate::hexgame::files::read_turn;
use crate::hexgame::model::{
    Ammo, Assumption, PlayedBy, Presence, SaveHeading, Sighting, Trust, TurnFile, UnitKey, first_digit,
};
use crate::hexgame::rules::Message;
use crate::hexgame::wds::heading_of;
use crate::input::envelope::Wording;
use crate::input::sorting::LineKind;
use crate::input::{Contents, Kind, Refusal, listed};
use crate::ruling::{Event, Evidence, Level, Side};

/// The id of the note that says why a save was not read. It belongs to no book.
const UNREAD: &str = "save-unread";

/// The id of the query on a save whose earlier position is not the one that was sent. It belongs to no book.
const START_DIFFERS: &str = "save-start-differs";

/// The id of the gap for a part of a save that was not judged. It belongs to no book.
const LEFT_OUT: &str = "save";

const ORDERS_WIDEN_VIEW: &str = "This move was written as orders. Once both sides' last moves were, the game \
    counts as played by orders, and each side is shown all that its units may see.";

const AFTER_GAP: &str =
    "Moves before this save are missing or went unread. Nobody is blamed for what changed in them.";

/// Why a file was not judged. It has changed nothing.
#[derive(Debug)]
pub enum Rejection {
    Refused(Refusal),
    /// A save that may be sound, and beyond the arbiter's reader. It can still go in custody.
    Unreadable(Refusal),
    /// A save whose heading has its sender still to move. His opponent must not get it.
    Unended,
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<Rejection> for Refusal {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Refused(refusal) | Rejection::Unreadable(refusal) => refusal,
            Rejection::Unended => {
                Self::of("save", "", "its turn has not been ended; end it in the game, and save again")
            }
        }
    }
}

/// What a move says besides its judged file.
#[derive(Clone, Copy, Default)]
pub struct Sending<'a> {
    /// Guessed values that the sender confirms, besides any that the file itself does.
    pub confirm: &'a [Assumption],
    pub passed_on: PassedOn,
    /// Version 0.1 also had no narrow view, so its orders may name any enemy in sight.
    pub wording: Wording,
    pub heading: Heading,
}

/// How far a save's heading says which move it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Heading {
    #[default]
    Decides,
    /// Its sender insists that it is his move, though the heading has him still to move or is turns ahead.
    Overruled,
    /// For a stored turn of version 0.2.0 or earlier, which went by its own count.
    Ignored,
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

/// What becomes of the move when a part goes unread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unread {
    HandsOver,
    /// Its sender goes on, so a later part may still show the whole move.
    Kept,
    /// The same, but the opponent gets a save from which he might play.
    KeptSave,
}

/// Why a file is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Play,
    /// A check before signing.
    Check(Enemies),
}

enum Read {
    Actions(TurnFile),
    Position(Save),
}

impl Battle {
    /// A refused file changes nothing.
    pub fn judge(&mut self, contents: &Contents, sending: Sending) -> Result<Judgement, Rejection> {
        if sending.wording == Wording::Version0_1 && self.has_narrow_view() {
            return self.judge_in_full_view(contents, sending);
        }
        let read = self.read(contents, sending)?;
        self.take_unless_misread(&contents.name, read, sending, Purpose::Play)
    }

    fn take_unless_misread(
        &mut self,
        file: &str,
        read: Read,
        sending: Sending,
        purpose: Purpose,
    ) -> Result<Judgement, Rejection> {
        let is_suspect = sending.heading != Heading::Ignored
            && matches!(&read, Read::Position(save) if misreading::may_be_impossible(self, &save.families));
        let before = is_suspect.then(|| self.clone());
        let judgement = self.take(read, sending, purpose);
        match before.filter(|before| misreading::blames_most_of_an_army(before, &judgement)) {
            None => Ok(judgement),
            Some(before) => {
                *self = before;
                Err(Rejection::Unreadable(Refusal::of(file, "", misreading::MOSTLY_IMPOSSIBLE)))
            }
        }
    }

    fn judge_in_full_view(&mut self, contents: &Contents, sending: Sending) -> Result<Judgement, Rejection> {
        self.state.agreed.full_view = true;
        lookout::survey(&self.scenario, &mut self.state);
        let judged = self.judge(contents, sending);
        self.state.agreed.full_view = self.is_played_by_orders();
        lookout::survey(&self.scenario, &mut self.state);
        judged
    }

    /// A game with no term on it turns out so, once each side has sent orders and nothing else.
    fn is_played_by_orders(&self) -> bool {
        self.state.agreed.played_by.is_none() && self.state.sent_orders == [true; 2]
    }

    /// A check before signing. The battle that comes back is good for its sender's report and nothing else.
    ///
    /// A player who holds both armies in his file gets the very findings that sending it would give. Any other
    /// is judged against only the enemy that he has in view, so that trying moves reveals nothing.
    pub fn dry_run(&self, contents: &Contents, sending: Sending) -> Result<(Self, Judgement), Rejection> {
        let mut read = self.read(contents, sending)?;
        let mut battle = self.clone();
        battle.note_set_up();
        let enemies = match &mut read {
            Read::Position(_) if self.sender_holds_both_armies() => Enemies::All,
            Read::Position(save) => {
                save.keep_known(&self.state, self.has_narrow_view());
                Enemies::InViewOnly
            }
            Read::Actions(_) => Enemies::InViewOnly,
        };
        if enemies == Enemies::InViewOnly {
            battle.forget_hidden();
        }
        let judgement = battle.take_unless_misread(&contents.name, read, sending, Purpose::Check(enemies))?;
        Ok((battle, judgement))
    }

    /// Whether the position that the arbiter has of the enemy is in a readable file that the sender has too.
    fn sender_holds_both_armies(&self) -> bool {
        let enemy = self.state.in_hand.sender().enemy();
        let is_by_saves = match self.state.agreed.played_by {
            Some(way) => way == PlayedBy::Saves,
            None => self.scenario.source.is_some(),
        };
        is_by_saves && !self.state.sent_orders[enemy] && self.state.trust[enemy] != Trust::NotPassedOn
    }

    /// Whether one of the game's own files is of this battle and this turn, as far as it says.
    pub fn check_heading(&self, contents: &Contents) -> Result<(), Refusal> {
        let Some(heading) = heading_of(contents) else { return Ok(()) };
        Shown::by(self, &heading).timing(&contents.name, Heading::Decides).map(drop)
    }

    /// The place of the next save, among headings that are in order of their turns and times.
    pub fn likeliest_next(&self, headings: &[SaveHeading]) -> usize {
        let same_turn = headings.iter().take_while(|heading| heading.when() == headings[0].when());
        let nearest = same_turn.enumerate().min_by_key(|(_, heading)| Shown::by(self, heading).remoteness());
        nearest.map_or(0, |(place, _)| place)
    }

    /// For a run of saves, which says nothing of who sent each: goes on to this one's move, if some are missing.
    pub fn skip_missing_moves(&mut self, contents: &Contents) {
        let next = heading_of(contents).and_then(|heading| Shown::by(self, &heading).move_after_gap());
        if let Some(next) = next.filter(|_| self.to_play().is_some()) {
            self.state.in_hand = next;
            self.state.lose_track();
        }
    }

    /// Lets a part go by unjudged. `gap` is what the reader made of a save, for its sender.
    pub fn pass_unread(&mut self, reason: &str, gap: Option<&Refusal>, unread: Unread) -> Judgement {
        self.state.parts += 1;
        let mut judgement =
            Judgement::new(self.state.in_hand, self.state.time, self.light(), Evidence::Custody);
        judgement.newly_unchecked = (0..self.book.rules.len()).map(RuleId::Book).collect();
        for rule in judgement.newly_unchecked.clone() {
            judgement.add_gap(rule, Extent::Whole, reason);
        }
        if let Some(fault) = gap.and_then(|refusal| refusal.faults.first()) {
            let message = Message::new(format!(
                "{fault}. If the game opens this save, the arbiter has a gap: `arbiter inspect` describes it."
            ));
            judgement.rulings.push(Ruling::plain(RuleId::Own(UNREAD), Topic::File, Level::Note, message));
        }
        match unread {
            Unread::Kept => {}
            Unread::KeptSave => self.state.has_unread_save = true,
            // The arbiter is the only map, so nothing can have moved.
            Unread::HandsOver if self.state.agreed.played_by == Some(PlayedBy::Orders) => {
                self.advance(&mut judgement, None);
            }
            Unread::HandsOver => {
                self.state.trust[self.state.in_hand.sender()] = Trust::Lost;
                self.state.is_count_guessed = true;
                self.advance(&mut judgement, None);
            }
        }
        judgement
    }

    fn read(
        &self,
        contents: &Contents,
        Sending { wording, heading, .. }: Sending,
    ) -> Result<Read, Rejection> {
        let file = &*contents.name;
        let bytes = &*contents.bytes;
        let scenario = &*self.scenario;
        self.check_running(file)?;
        let (mut turn, mut refusal, written) = match contents.kind {
            Kind::TurnFile => {
                let goes_back = orders::allows_going_back(&self.book, self.state.in_hand);
                let (turn, refusal) = read_turn(file, bytes, &scenario.map, goes_back)?;
                (turn, refusal, None)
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
            Kind::Save | Kind::MailedSave => return Save::read(self, contents, heading).map(Read::Position),
            Kind::Other if contents.extension().holds_positions() => {
                return Save::read(self, contents, heading).map(Read::Position);
            }
            Kind::Orders | Kind::Other => {
                let mut written = read_orders(file, bytes, self.setting(), wording)?;
                (std::mem::take(&mut written.turn), Refusal::default(), Some(written))
            }
        };
        vetting::vet(self, file, &mut turn, &mut refusal);
        let refusal = written.into_iter().fold(refusal, |refusal, written| written.with_faults(refusal));
        Ok(refusal.or(Read::Actions(turn))?)
    }

    /// What each line of a mail is, to the side whose move it is.
    pub fn sort_lines(&self, file: &str, lines: &[&str]) -> Vec<LineKind> {
        sort_lines(file, lines, self.setting())
    }

    fn setting(&self) -> Setting<'_> {
        let scenario = &self.scenario;
        let phases = self.state.in_hand.phases();
        let goes_back = orders::allows_going_back(&self.book, self.state.in_hand);
        Setting { map: &scenario.map, sides: &scenario.sides, phases, goes_back, roster: self.roster() }
    }

    pub fn check_running(&self, file: &str) -> Result<(), Refusal> {
        let cause = match &self.state.ended_by {
            _ if self.to_play().is_some() => return Ok(()),
            Some((rule, _)) => format!("the game has ended, by the rule {rule}"),
            None => format!("the game ended with turn {}", self.scenario.clock.last_turn()),
        };
        Err(Refusal::of(file, "", cause))
    }

    /// The enemies that a side may name in its orders. In the narrow view it knows them only by their hexes.
    pub(super) fn named_enemies(&self, side: Side) -> impl Iterator<Item = (UnitKey, &Sighting)> {
        let is_narrow = self.has_narrow_view();
        self.state.knowledge[side].sightings().filter(move |_| !is_narrow)
    }

    /// The sender's own units, and the enemies that he knew before the file.
    fn roster(&self) -> Roster {
        let state = &self.state;
        let side = self.state.in_hand.sender();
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
        let seen = self.named_enemies(side).map(|(_, seen)| Named {
            id: seen.id.clone(),
            name: seen.name.clone(),
            at: seen.at,
            is_enemy: true,
        });
        Roster::new(&self.scenario.sides[side.enemy()], known.chain(seen))
    }

    fn forget_hidden(&mut self) {
        let side = self.state.in_hand.sender();
        let rounds = self.has_narrow_view();
        let state = &mut self.state;
        for key in state.position.keys_of(side.enemy()) {
            if state.knowledge[side].in_view(key).is_none() {
                state.position.remove(key);
            }
            // Seeing a unit does not show these, and whether a result is queried would.
            let unit = &mut state.position.edit(key).unit;
            unit.fatigue = 0;
            unit.ammo = Ammo::Normal;
            unit.isolated = None;
            if rounds {
                unit.strength = first_digit(unit.strength);
            }
        }
    }

    /// The first move that is judged does this, so that opening a stored game does not.
    pub fn note_set_up(&mut self) {
        note_set_up(&self.scenario, &self.book, &mut self.state);
    }

    fn take(&mut self, read: Read, mut sending: Sending, purpose: Purpose) -> Judgement {
        let enemies = match purpose {
            Purpose::Play => Enemies::All,
            Purpose::Check(enemies) => enemies,
        };
        if self.state.has_unread_save {
            sending.passed_on = PassedOn::Other;
        }
        let sender = self.state.in_hand.sender();
        self.note_set_up();
        self.state.parts += 1;
        let known = self.state.knowledge[sender].clone();
        let confirmed = &mut self.state.confirmed[sender];
        confirmed.extend(sending.confirm);
        if let Read::Actions(turn) = &read {
            confirmed.extend(&turn.confirm);
        }
        confirmed.sort_unstable();
        confirmed.dedup();

        self.state.sent_orders[sender] =
            matches!(read, Read::Actions(_)) && sending.passed_on == PassedOn::Nothing;
        let (mut judgement, next_turn) = match read {
            Read::Actions(turn) => (self.take_orders(&turn, sending.passed_on, enemies), None),
            Read::Position(save) => self.take_save(save, sending.passed_on, enemies),
        };
        self.state.is_count_guessed = false;
        if self.has_narrow_view() && self.state.agreed.played_by.is_none() && self.state.sent_orders[sender] {
            judgement.remarks.push(ORDERS_WIDEN_VIEW.into());
            self.state.agreed.full_view = self.is_played_by_orders() && purpose == Purpose::Play;
        }
        judgement.is_check = purpose != Purpose::Play;
        judgement.tidy();
        self.hold(&mut judgement);
        self.note_gaps(&mut judgement);
        self.state.penalties[sender] += judgement.penalty(&self.book);
        // A check shows the field in this turn's light, as its sender sees it.
        if purpose == Purpose::Play {
            self.advance(&mut judgement, next_turn);
        }
        let is_news = |(key, seen): (_, &Sighting)| seen.in_view && known.in_view(key).is_none();
        judgement.is_irrevocable |= self.state.knowledge[sender].sightings().any(is_news);
        judgement
    }

    /// Whether every such move has this gap.
    pub fn is_usual(&self, gap: &Gap) -> bool {
        let entry = gap.rule.entry(&self.book);
        entry.is_some_and(|entry| entry.check.is_none() || entry.in_save.gap() == Some(&gap.reason))
    }

    /// A report spells out only the gaps that are neither usual for a save nor the same as last time.
    fn note_gaps(&mut self, judgement: &mut Judgement) {
        let unusual: Vec<_> =
            judgement.gaps.iter().filter(|gap| !self.is_usual(gap)).map(|gap| gap.rule).collect();
        let name = |rule: &RuleId| rule.name(&self.book).to_owned();
        let last_time = &mut self.state.unchecked[judgement.played.sender()];
        let before = std::mem::replace(last_time, unusual.iter().map(name).collect());
        judgement.newly_unchecked =
            unusual.into_iter().filter(|rule| !before.contains(&name(rule))).collect();
    }

    fn take_orders(&mut self, turn: &TurnFile, passed_on: PassedOn, enemies: Enemies) -> Judgement {
        let sender = self.state.in_hand.sender();
        let judging = Judging::new(&self.scenario, &self.book, &mut self.state, Evidence::Actions, enemies);
        let mut judgement = orders::play(judging, turn);
        judgement.names_turn = turn.turn.is_some();
        if !turn.passed_over.is_empty() {
            let text = format!("Not read as orders: {}.", listed(turn.passed_over.iter().take(20)));
            judgement.record(
                sender,
                Event::new("passed_over", &self.scenario.sides[sender], Vec::new(), text),
                Sight::Unseen,
            );
        }
        if self.state.trust[sender] != Trust::Lost {
            self.state.trust[sender] =
                if passed_on == PassedOn::Other { Trust::NotPassedOn } else { Trust::Reported };
        }
        judgement
    }

    /// With when the next turn starts, if the save says.
    fn take_save(
        &mut self,
        save: Save,
        passed_on: PassedOn,
        enemies: Enemies,
    ) -> (Judgement, Option<NaiveDateTime>) {
        let sender = self.state.in_hand.sender();
        let held_by_enemy: Vec<_> = self.state.holdings.held_against(sender).collect();
        save.update(&mut self.state);
        let Save { timing, mut families, start, left_out, .. } = save;
        let time_read = self.read_time(&timing);
        saves::withdraw(&self.scenario, &mut self.state, &mut families, timing.time);
        let after_gap = (self.state.trust == [Trust::Lost; 2]).then(|| AFTER_GAP.into());
        let follows_a_gap = self.state.trust.contains(&Trust::Lost);
        let start_query = self.compare_start(start);
        if self.state.trust[sender.enemy()] == Trust::Lost {
            saves::catch_up(&mut self.state, &mut families, sender.enemy());
            self.state.trust[sender.enemy()] = Trust::Reported;
            lookout::survey(&self.scenario, &mut self.state);
            self.freeze_lines_again();
        }
        let judging = Judging::new(&self.scenario, &self.book, &mut self.state, Evidence::Position, enemies);
        let mut judgement = comparing::compare(judging, &families, &held_by_enemy, follows_a_gap);
        self.state.trust[sender] = match passed_on {
            // His opponent's game may open the other of its two positions.
            PassedOn::Judged if start_query.is_some() => Trust::NotPassedOn,
            PassedOn::Judged if timing.is_handed_over => Trust::Exact,
            PassedOn::Judged => Trust::Reported,
            PassedOn::Other | PassedOn::Nothing => Trust::NotPassedOn,
        };
        judgement.rulings.extend(start_query);
        judgement.remarks = [timing.remarks, time_read.remarks].concat();
        judgement.remarks.extend(after_gap);
        judgement.settled = time_read.settled;
        for reason in left_out {
            judgement.add_gap(RuleId::Own(LEFT_OUT), Extent::Part, reason);
        }
        (judgement, time_read.next_turn)
    }

    /// Takes in what a save's earlier position shows. It is a query if the sender should have begun elsewhere.
    fn compare_start(&mut self, start: Start) -> Option<Ruling> {
        if self.state.trust.contains(&Trust::Lost) {
            return None;
        }
        let trust = &mut self.state.trust[self.state.in_hand.sender().enemy()];
        if start == Start::Matches {
            *trust = Trust::Exact;
        }
        let message = "The earlier position in this save is not the one that the arbiter holds. Did its sender \
            begin from the file that he was sent?";
        if start != Start::Differs || *trust != Trust::Exact {
            return None;
        }
        Some(Ruling::plain(RuleId::Own(START_DIFFERS), Topic::Game, Level::Query, Message::new(message)))
    }
}
