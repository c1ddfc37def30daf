//! Takes a move from start to finish: has it read, played and judged, and moves the game on.

mod check;
mod old_turns;
mod save;
mod unread;

use self::save::take_save;
use super::judging::{Enemies, Judging, note_set_up};
use super::reading::{Vetted, read};
use super::saves::misreading;
use super::{Battle, Gap, Heading, Judgement, PassedOn, Rejection, RuleId, Sending, Sight, orders};
use crate::hexgame::model::{Assumption, GameState, Sighting, Trust, TurnFile};
use crate::input::{Contents, Refusal, listed};
use crate::ruling::{Event, Evidence};

const ORDERS_WIDEN_VIEW: &str = "This move was written as orders. Once both sides' last moves were, the game \
    counts as played by orders, and each side is shown all that its units may see.";

/// The most lines that a report quotes as not having been read as orders.
const MOST_PASSED_OVER: usize = 20;

/// Why a file is judged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Play,
    /// A check before signing.
    Check(Enemies),
}

impl Battle {
    /// Plays a file and judges it. A file that is rejected changes nothing.
    pub fn judge(&mut self, contents: &Contents, sending: Sending) -> Result<Judgement, Rejection> {
        if old_turns::needs_full_view(self, sending) {
            return old_turns::judge_in_full_view(self, contents, sending);
        }
        let vetted = read(self, contents, sending)?;
        take_unless_misread(self, &contents.name, vetted, sending, Purpose::Play)
    }

    /// Finds the breaches of the opening position. That is left until the first move is judged, so that opening a
    /// stored game stays cheap.
    pub fn note_set_up(&mut self) {
        note_set_up(&self.scenario, &self.book, &mut self.state);
    }

    /// Whether every move of this kind has this gap: the rule is ruled on by hand, or no save can show it.
    pub fn is_usual(&self, gap: &Gap) -> bool {
        let entry = gap.rule.entry(&self.book);
        entry.is_some_and(|entry| entry.check.is_none() || entry.in_save.gap() == Some(&gap.reason))
    }
}

/// If a save seems to have most of an army do the impossible, the arbiter has more likely misread it. Then the move
/// is taken back, and the save is called unreadable.
fn take_unless_misread(
    battle: &mut Battle,
    file: &str,
    vetted: Vetted,
    sending: Sending,
    purpose: Purpose,
) -> Result<Judgement, Rejection> {
    let is_suspect = sending.heading != Heading::Ignored
        && matches!(&vetted, Vetted::Save(save) if misreading::may_be_impossible(battle, &save.families));
    if !is_suspect {
        return Ok(take(battle, vetted, sending, purpose));
    }
    let before = battle.clone();
    let judgement = take(battle, vetted, sending, purpose);
    if misreading::blames_most_of_an_army(&before, &judgement) {
        *battle = before;
        return Err(Rejection::Unreadable(Refusal::of(file, "", misreading::MOSTLY_IMPOSSIBLE)));
    }
    Ok(judgement)
}

fn take(battle: &mut Battle, vetted: Vetted, sending: Sending, purpose: Purpose) -> Judgement {
    let enemies = match purpose {
        Purpose::Play => Enemies::All,
        Purpose::Check(enemies) => enemies,
    };
    // If an earlier part of this move passed on a save unread, the opponent may play from that one.
    let passed_on = if battle.state.has_unread_save { PassedOn::Other } else { sending.passed_on };
    let sender = battle.state.in_hand.sender();
    battle.note_set_up();
    battle.state.parts += 1;
    let known_before = battle.state.knowledge[sender].clone();
    confirm_guesses(&mut battle.state, sending.confirm, &vetted);

    let sent_only_orders = matches!(vetted, Vetted::Orders(_)) && passed_on == PassedOn::Nothing;
    battle.state.sent_orders[sender] = sent_only_orders;
    let (mut judgement, next_turn) = match vetted {
        Vetted::Orders(turn) => (take_orders(battle, &turn, passed_on, enemies), None),
        Vetted::Save(save) => take_save(battle, save, passed_on, enemies),
    };
    battle.state.is_count_guessed = false;
    if sent_only_orders && battle.has_narrow_view() && battle.state.agreed.played_by.is_none() {
        judgement.remarks.push(ORDERS_WIDEN_VIEW.into());
        battle.state.agreed.full_view = has_turned_to_orders(&battle.state) && purpose == Purpose::Play;
    }
    judgement.is_check = purpose != Purpose::Play;
    judgement.tidy();
    battle.hold(&mut judgement);
    note_new_gaps(battle, &mut judgement);
    battle.state.penalties[sender] += judgement.penalty(&battle.book);
    // A check does not advance, so that it shows the field in this turn's light, as its sender sees it.
    if purpose == Purpose::Play {
        battle.advance(&mut judgement, next_turn);
    }
    let is_newly_seen = |(key, seen): (_, &Sighting)| seen.in_view && known_before.in_view(key).is_none();
    judgement.is_irrevocable |= battle.state.knowledge[sender].sightings().any(is_newly_seen);
    judgement
}

/// Notes the guessed values that the sender confirms, in his dispatch or in his orders.
fn confirm_guesses(state: &mut GameState, in_dispatch: &[Assumption], vetted: &Vetted) {
    let confirmed = &mut state.confirmed[state.in_hand.sender()];
    confirmed.extend(in_dispatch);
    if let Vetted::Orders(turn) = vetted {
        confirmed.extend(&turn.confirm);
    }
    confirmed.sort_unstable();
    confirmed.dedup();
}

/// A game whose terms do not say how it is played counts as played by orders, once each side's last move was
/// orders and nothing else.
fn has_turned_to_orders(state: &GameState) -> bool {
    state.agreed.played_by.is_none() && state.sent_orders == [true; 2]
}

fn take_orders(battle: &mut Battle, turn: &TurnFile, passed_on: PassedOn, enemies: Enemies) -> Judgement {
    let Battle { scenario, book, state, .. } = battle;
    let sender = state.in_hand.sender();
    let mut judgement = orders::play(Judging::new(scenario, book, state, Evidence::Actions, enemies), turn);
    judgement.names_turn = turn.turn.is_some();
    if !turn.passed_over.is_empty() {
        let text = format!("Not read as orders: {}.", listed(turn.passed_over.iter().take(MOST_PASSED_OVER)));
        let event = Event::new("passed_over", &scenario.sides[sender], Vec::new(), text);
        judgement.record(sender, event, Sight::Unseen);
    }
    if state.trust[sender] != Trust::Lost {
        state.trust[sender] = if passed_on == PassedOn::Other { Trust::NotPassedOn } else { Trust::Reported };
    }
    judgement
}

/// A report spells out only the gaps that are neither usual nor the same as in the sender's last move.
fn note_new_gaps(battle: &mut Battle, judgement: &mut Judgement) {
    let unusual: Vec<_> =
        judgement.gaps.iter().filter(|gap| !battle.is_usual(gap)).map(|gap| gap.rule).collect();
    let name = |rule: &RuleId| rule.name(&battle.book).to_owned();
    let last_time = &mut battle.state.unchecked[judgement.played.sender()];
    let before = std::mem::replace(last_time, unusual.iter().map(name).collect());
    judgement.newly_unchecked = unusual.into_iter().filter(|rule| !before.contains(&name(rule))).collect();
}
