//! Fire, combat, and what follows them. Dice are opposed d10s.

use std::cmp::Ordering;

use super::towns::{BUILT, disorder_cavalry};
use super::{Arm, D10, Formation, Wtga, command, line_of_fire, spiking};
use crate::ruling::Modifier;
use crate::tabletop::body::Extent;
use crate::tabletop::play::modifiers;
use crate::tabletop::prelude::*;

const FIRE_MODIFIER: &str = "fire-modifier";
const COMBAT_MODIFIER: &str = "combat-modifier";

pub fn fire(play: &mut Play<Wtga>, key: Key, target: Key, claim: Option<i32>, needs_double: bool) {
    let was_unharmed = play.is_unharmed(target);
    play.shoot(key, target, "fired on");
    spiking::note_action(play, key);
    line_of_fire::check(play, key, target);
    let house = fire_modifiers(play, key, target);
    play.check_claim(FIRE_MODIFIER, key, claim, &house);
    if are_guns_in_town(play, key) {
        line_of_fire::check_arc(play, key, target);
    }
    if play[target].traits.formation == Formation::Limbered {
        const RULE: &str = "limbered-artillery-hit";
        if needs_double {
            let words = "is said to need a double against limbered guns, which are hit as infantry is.";
            play.breach(RULE, key, words, None);
        } else {
            play.note(RULE, target, "is limbered, so is hit as infantry is, with no double needed.");
        }
    }

    let mut all = modifiers([(true, play[key].traits.rating.into(), "its rating")]);
    all.extend(house);
    let shot = play.roll_die(format!("{} in the fire", play.label(key)), D10, all);
    let against = play.roll_die(format!("{} against the fire", play.label(target)), D10, Vec::new());
    let (Some(shot), Some(against)) = (shot, against) else { return };
    play.tell_outcome(match shot.cmp(&against) {
        Ordering::Greater => format!("The shot wins by {}, {shot} to {against}.", shot - against),
        Ordering::Equal => format!("A tie, at {shot} each."),
        Ordering::Less => format!("The shot misses by {}, {shot} to {against}.", against - shot),
    });
    if shot < against && was_unharmed {
        play.spare(target);
    }
}

fn are_guns_in_town(play: &Play<Wtga>, key: Key) -> bool {
    let unit = &play[key];
    if unit.traits.arm != Arm::Artillery {
        return false;
    }
    let is_spread_through_town = unit.traits.formation == Formation::Deployed
        && play.clips(&unit.body, &[Terrain::Town], ROUNDING).is_some();
    is_spread_through_town || play.wholly_in(key, &[Terrain::Town]).is_some()
}

/// The club's own modifiers to a shot.
fn fire_modifiers(play: &Play<Wtga>, key: Key, target: Key) -> Vec<Modifier> {
    let unit = &play[key];
    let by = &play.settings.fire_modifier;
    let is_disordered = unit.state == State::Disordered;
    let mut house = modifiers([
        (play[target].body.is_flanked_by(&unit.body, Wtga::TOUCH), by.flank, "at a flank or the rear"),
        (unit.traits.formation == Formation::Column, -by.column, "in column"),
        (unit.traits.formation == Formation::Square, -by.square, "in square"),
        (is_disordered, -by.disordered, "disordered"),
        (
            are_guns_in_town(play, key),
            -play.settings.deployed_artillery_arc.penalty_to_fire,
            "guns in a town",
        ),
    ]);
    let total = i32::from(unit.traits.rating) + house.iter().map(|modifier| modifier.by).sum::<i32>();
    if is_disordered && total > 0 && play.is_on(FIRE_MODIFIER) {
        house.push(Modifier { by: -total, why: "a disordered shot is capped at 0".into() });
    }
    house
}

pub fn combat(play: &mut Play<Wtga>, key: Key, target: Key, claim: Option<i32>) {
    play.engage("melee", key, target, "attacked");
    spiking::note_action(play, key);
    play[key].traits.this_turn.bounced = 0;
    if play[key].traits.arm == Arm::General {
        play.doubt(key, "attacks, and a general fights only with a unit.", None);
    }
    check_contact(play, key, target);
    let attackers = combat_modifiers(play, key, target, Role::Attacker { claim });
    let defenders = combat_modifiers(play, target, key, Role::Defender);
    if play[key].traits.arm == Arm::Cavalry {
        play[key].traits.has_charged = true;
    }
    let attack = play.roll_die(format!("{} in the combat", play.label(key)), D10, attackers);
    let defence = play.roll_die(format!("{} against the combat", play.label(target)), D10, defenders);
    if let (Some(attack), Some(defence)) = (attack, defence) {
        play.tell_winner((key, attack), (target, defence), "wins");
        play.remember_melee(key, attack - defence);
        play.remember_melee(target, defence - attack);
    }
}

/// An attacker needs a whole stand's width against its target.
fn check_contact(play: &mut Play<Wtga>, key: Key, target: Key) {
    let (body, other) = (play[key].body, play[target].body);
    let overlap = if play.touches(key, target) { body.overlap(&other) } else { 0 };
    // A flank or a battery may be narrower than a stand.
    let Extent { left, right, .. } = body.extent(&other);
    let due = body.stand_width.min(right - left);
    if overlap + ROUNDING < due {
        let words = format!(
            "has {} of its front against {}. A combat needs a whole stand, {}.",
            play.length(overlap),
            play.label(target),
            play.length(due)
        );
        let measure = Measure { line: play.shortest_line(key, target), length: overlap, limit: due };
        play.breach("significant-contact", key, &words, Some(measure));
    }
}

enum Role {
    /// With the modifier that his player claims, if any.
    Attacker {
        claim: Option<i32>,
    },
    Defender,
}

/// All that one unit adds to its die. On the way, cavalry at a town is disordered and a general rolls to help.
fn combat_modifiers(play: &mut Play<Wtga>, key: Key, enemy: Key, role: Role) -> Vec<Modifier> {
    let mut town = None;
    if play[key].traits.arm == Arm::Cavalry {
        town = play.clips(&play[key].body, &BUILT, -ROUNDING).or(play.wholly_in(enemy, &BUILT));
    }
    if let Some(town) = town {
        disorder_cavalry(play, key, town.kind);
    }
    let (is_on_flank, claim) = match role {
        Role::Attacker { claim } => (play[enemy].body.is_flanked_by(&play[key].body, Wtga::TOUCH), claim),
        Role::Defender => (false, None),
    };
    let by = &play.settings.combat_modifier;
    let house = modifiers([
        (is_on_flank, by.flank, "on a flank or the rear"),
        (play[key].traits.has_charged, -by.charged, "has charged before"),
        (
            town.is_some(),
            -play.settings.cavalry_in_town.penalty_to_fight,
            "mounted, at a town or entrenchment",
        ),
    ]);
    play.check_claim(COMBAT_MODIFIER, key, claim, &house);
    let help = command::generals_help(play, key);
    let mut all =
        modifiers([(true, play[key].traits.rating.into(), "its rating"), (true, help, "its general")]);
    all.extend(house);
    all
}

pub fn recall(play: &mut Play<Wtga>, key: Key) {
    play[key].traits.this_turn.recalls += 1;
    let count = play[key].traits.this_turn.recalls;
    let most = play.settings.cavalry_recall_limit.recalls;
    if count > most {
        let words = format!("was recalled {count} times this turn. The limit is {most}.");
        play.breach("cavalry-recall-limit", key, &words, None);
    }
    play[key].engaged = Some(play.half_turn());
    play.roll_die(format!("{} is recalled", play.label(key)), D10, Vec::new());
}
