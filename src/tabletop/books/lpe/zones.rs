//! Zones of control. A unit is judged on all that it did in one, however many orders that took.

use super::Lpe;
use super::corps::corps;
use crate::geometry::table::turn_between;
use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

const RULE: &str = "zone-of-control";
const CHOICES: &str = "In its zone a unit may only attack its corps, stay, or retreat.";

/// One unit's time in one enemy's zone.
#[derive(Clone, Serialize, Deserialize)]
pub struct Visit {
    enemy: Key,
    began_in: bool,
    /// Where the unit first stood in the zone, and where it last did.
    entry: Body,
    exit: Body,
}

fn zone_of(play: &Play<Lpe>, key: Key) -> Shape {
    let body = play[key].body;
    body.ahead(0, body.stand_depth)
}

fn is_in(body: &Body, zone: &Shape) -> bool {
    body.inset(Lpe::TOUCH).meets(zone)
}

fn has_to_its_front(play: &Play<Lpe>, key: Key, enemy: Key) -> bool {
    let edge = play[key].body.pose.rectangle(play[key].body.half_width() - ROUNDING, 0, Lpe::TOUCH);
    edge.meets(&play[enemy].body.outline())
}

pub fn note_visits(play: &mut Play<Lpe>, key: Key, trace: &Trace) {
    for enemy in play.enemies_near(key, trace.bounds()) {
        let zone = zone_of(play, enemy);
        let Some([entry, exit]) = trace.entry_and_exit(&zone, Lpe::TOUCH) else { continue };
        let visits = &mut play[key].traits.this_turn.zones;
        match visits.iter_mut().find(|visit| visit.enemy == enemy) {
            Some(visit) => visit.exit = exit,
            None => visits.push(Visit { enemy, began_in: is_in(&trace.start, &zone), entry, exit }),
        }
    }
}

/// Judges a unit's time in each zone, once it has finished moving.
pub fn judge_visits(play: &mut Play<Lpe>, key: Key) {
    for visit in std::mem::take(&mut play[key].traits.this_turn.zones) {
        if let Some(deed) = fault_of(play, key, &visit) {
            play.breach(RULE, key, &format!("{deed} {}. {CHOICES}", play.label(visit.enemy)), None);
        }
    }
}

/// The published rules say where a follow-up goes, so it draws no more than a query.
pub fn judge_follow_up(play: &mut Play<Lpe>, key: Key) {
    play.at_most(Level::Query, |play| judge_visits(play, key));
}

/// What a unit did wrong in a zone, in words that the enemy's name follows.
fn fault_of(play: &Play<Lpe>, key: Key, visit: &Visit) -> Option<&'static str> {
    const CROSSED: &str = "moved across the front of";
    let (enemy, end) = (play[visit.enemy].body, play[key].body);
    // How far it has gone across the enemy's front since it entered, and how far away from him.
    let way_to = |body: &Body| {
        let [from, to] = [&visit.entry, body].map(|each| enemy.pose.local(each.centre()));
        ((to.0 - from.0).abs(), to.1 - from.1)
    };
    let is_retreat_to = |body: &Body| {
        let (across, away) = way_to(body);
        across <= away + Lpe::TOUCH
    };
    if corps(play, visit.enemy).into_iter().any(|member| has_to_its_front(play, key, member)) {
        return None;
    }
    if !is_in(&end, &zone_of(play, visit.enemy)) {
        let has_retreated = is_retreat_to(&visit.exit) && (!visit.began_in || is_retreat_to(&end));
        return if has_retreated { None } else { Some(CROSSED) };
    }
    let (across, away) = way_to(&end);
    let askew = |body: &Body| turn_between(enemy.pose.facing + 2 * RIGHT_ANGLE, body.pose.facing).abs();
    if away > Lpe::TOUCH && is_retreat_to(&end) {
        None
    } else if askew(&end) > askew(&visit.entry) + ONE {
        Some("turned away from")
    } else if visit.began_in && across > Lpe::TOUCH {
        Some(CROSSED)
    } else {
        None
    }
}

/// Judges a melee or a shot made from inside the zone of an enemy of another corps.
pub fn check_attack(play: &mut Play<Lpe>, key: Key, target: Key) {
    let body = play[key].body;
    let mut holders = play.enemies_near(key, body.bounds());
    holders.retain(|enemy| is_in(&body, &zone_of(play, *enemy)));
    let targets_corps = corps(play, target);
    let Some(holder) = holders.iter().copied().find(|enemy| !targets_corps.contains(enemy)) else { return };
    let words =
        format!("attacks {}, of another corps, from the zone of {}.", play.label(target), play.label(holder));
    if !holders.iter().any(|enemy| targets_corps.contains(enemy)) {
        play.breach(RULE, key, &format!("{words} {CHOICES}"), None);
    } else if !has_to_its_front(play, key, target) {
        play.query(RULE, key, &format!("{words} It is in the zones of both. Which may it attack?"));
    }
}
