//! The briefing of the side to play. It comes from the same rules as the report.

use std::collections::BTreeMap;

use super::disclose::Disclosure;
use super::places::{landmark, nearest_name};
use crate::geometry::Hex;
use crate::hexgame::model::{Light, Outlook, Phase};
use crate::hexgame::play::{Battle, NightGround, Prospect, Ruling};
use crate::hexgame::rules::{HexRule, Message};
use crate::input::{capital, listed};
use crate::ruling::{Briefing, Reader, Side, ToPlay};

/// So many named places say where a line runs.
const PLACES_NAMED: usize = 4;

const MAY_BE_OVER: &str = "By the arbiter's count the last turn has been played, but that count is a guess. If your \
    game agrees, propose the result on the game's page. If not, play on.";

impl Briefing {
    /// `None` once the battle is over.
    pub fn of(battle: &Battle) -> Option<Self> {
        let side = battle.to_play()?.sender();
        let outlook = battle.state.outlook(&battle.scenario);
        let mut briefing = Self {
            to_play: ToPlay::of(battle)?,
            reminders: Vec::new(),
            may_be_night: outlook.plausible.night,
            night_zone: None,
            night_margin: Vec::new(),
            duties: Vec::new(),
        };
        let prospect = battle.prospect();
        let is_position_known = prospect.is_some();
        if let Some(Prospect { mut judgement, night_ground }) = prospect {
            judgement.rulings.iter_mut().for_each(|duty| advise(battle, duty));
            briefing.duties =
                Disclosure { battle, judgement: &judgement, reader: Reader::Side(side) }.findings();
            if let Some(NightGround { free, doubtful }) = night_ground {
                briefing.night_zone = Some(free);
                briefing.night_margin = doubtful;
            }
        }
        let may_be_over = battle.state.in_hand.turn > battle.scenario.clock.last_turn();
        if may_be_over {
            briefing.reminders.push(MAY_BE_OVER.into());
        }
        briefing.reminders.extend(light_reminders(battle, outlook, briefing.night_zone.is_some()));
        briefing.reminders.extend(dusk_reminder(battle, side, outlook, is_position_known));
        Some(briefing)
    }
}

/// Turns a ruling into advice. The rule's own grounds and advice are dropped, since they speak of a move already made.
fn advise(battle: &Battle, duty: &mut Ruling) {
    let Some(unit) = duty.unit() else { return };
    duty.breach.grounds = Message::default();
    duty.grade.doubts.clear();
    duty.breach.advice = match duty.breach.legal_place {
        Some(hex) if hex == unit.at => Some("It may stay, if the others move.".into()),
        Some(hex) => {
            let landmark = landmark(&battle.scenario, hex).map(|landmark| format!(", {landmark}"));
            Some(format!("Move it to {hex}{}.", landmark.unwrap_or_default()))
        }
        None => Some("No move of its own mends that in this turn.".into()),
    };
}

fn has_rule(battle: &Battle, is_it: fn(&HexRule) -> bool) -> bool {
    battle.book.rules.iter().any(is_it)
}

fn light_reminders(battle: &Battle, outlook: Outlook, has_zone: bool) -> Vec<String> {
    let mut at_night = Vec::new();
    if has_rule(battle, HexRule::bars_night_combat) {
        at_night.push("no fire, charges or melees");
    }
    if has_rule(battle, HexRule::keeps_lines) {
        at_night.push(if has_zone {
            "move only inside your night zone, or back from the enemy"
        } else {
            "move only within your own lines as they stood at nightfall"
        });
    }
    let limits = |light| match light {
        Light::Night if !at_night.is_empty() => Some(at_night.join(", and ")),
        Light::FirstLight if has_rule(battle, HexRule::bars_first_light_assaults) => {
            Some("fire and move, but no charges or melees".into())
        }
        _ => None,
    };
    let remind = |light: Light| {
        let limits = limits(light)?;
        Some(if outlook.expected.is_one() {
            format!("{}: {limits}.", capital(light.in_words()))
        } else {
            format!("This turn may be {}. If your game says so: {limits}.", light.in_words())
        })
    };
    outlook.plausible.iter().filter_map(remind).collect()
}

/// For a side's last move by day, or one that may be.
fn dusk_reminder(battle: &Battle, side: Side, outlook: Outlook, is_position_known: bool) -> Option<String> {
    let state = &battle.state;
    let next = state.outlook_at(&battle.scenario, state.hours.after(state.time));
    let is_movement = state.in_hand.phases().contains(&Phase::Movement);
    let has_next_turn = state.in_hand.turn < battle.scenario.clock.last_turn();
    let may_be_last_by_day = outlook.likely == Light::Day && next.plausible.night && has_next_turn;
    if !may_be_last_by_day || !is_movement || !has_rule(battle, HexRule::keeps_lines) {
        return None;
    }
    let is = if next.expected.is_one() { "is" } else { "may be" };
    let mut text = format!(
        "This {is} your last move by day. At nightfall your lines freeze where your formed units then stand, and you \
         may not advance from them until first light."
    );
    if is_position_known && let Some(places) = where_the_line_runs(battle, side) {
        text += &format!(" They now stand {places}.");
    }
    Some(text)
}

/// "around Gamarra and Durana", by the named places nearest to most of the side's formed units. On a map with no names
/// it gives the line's two ends.
fn where_the_line_runs(battle: &Battle, side: Side) -> Option<String> {
    let formed = battle.state.position.army(side).filter(|unit| battle.book.terms.is_formed(unit));
    let posts: Vec<Hex> = formed.map(|unit| unit.at).collect();
    let mut counts = BTreeMap::new();
    for name in posts.iter().filter_map(|post| nearest_name(&battle.scenario, *post)) {
        *counts.entry(name).or_insert(0) += 1;
    }
    let mut names: Vec<_> = counts.into_iter().collect();
    names.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    if !names.is_empty() {
        return Some(format!(
            "around {}",
            listed(names.into_iter().take(PLACES_NAMED).map(|(name, _)| name))
        ));
    }
    let furthest_from = |hex: Hex| posts.iter().copied().max_by_key(|post| post.distance(hex));
    let end = furthest_from(*posts.first()?)?;
    let other_end = furthest_from(end)?;
    Some(if end == other_end { format!("at {end}") } else { format!("between {other_end} and {end}") })
}
