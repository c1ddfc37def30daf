//! Fire, combat, and what follows them. Dice are opposed d10s.

use std::cmp::Ordering;

use super::manoeuvre::{BUILT, disorder_cavalry};
use super::{Arm, Formation, Wtga, command, line_of_fire};
use crate::ruling::Modifier;
use crate::tabletop::findings::modifiers;
use crate::tabletop::prelude::*;

/// For a move, a shot or a combat, none of which goes with spiking guns.
pub fn act(play: &mut Play<Wtga>, key: Key) {
    if play[key].traits.this_turn.has_spiked {
        play.breach("spiking-guns", key, "spiked guns this turn, and so must do nothing else.", None);
    }
    play[key].traits.this_turn.has_acted = true;
}

pub fn spike(play: &mut Play<Wtga>, key: Key, guns: &str) -> Option<()> {
    let guns = play.named(guns, None)?;
    let unit = &play[key];
    let faults = [
        (
            play[guns].traits.arm != Arm::Artillery || play[guns].state != State::Abandoned,
            "can spike only abandoned guns.",
        ),
        (
            !matches!(unit.traits.arm, Arm::Infantry | Arm::Cavalry) || unit.state != State::Good,
            "is not foot or horse in good order, so cannot spike guns.",
        ),
        (!play.touches(key, guns), "is not touching the guns that it spikes."),
        (unit.traits.this_turn.has_acted, "has moved, fired or fought this turn, so cannot spike guns."),
    ];
    play.breach_if("spiking-guns", key, faults);
    play.engage("spike", key, guns, "spiked");
    play[key].traits.this_turn.has_spiked = true;
    play[guns].state = State::Lost;
    Some(())
}

pub fn fire(
    play: &mut Play<Wtga>,
    key: Key,
    target: &str,
    claim: Option<i32>,
    needs_double: bool,
) -> Option<()> {
    const RULE: &str = "fire-modifier";
    let target = play.enemy(target)?;
    let was_unharmed = play.is_unharmed(target);
    play.shoot(key, target, "fired on");
    act(play, key);
    line_of_fire::check(play, key, target);
    let unit = &play[key];
    let by = &play.settings.fire_modifier;
    let is_spread = unit.traits.formation == Formation::Deployed
        && play.clips(&unit.body, &[Terrain::Town], ROUNDING).is_some();
    let from_town =
        unit.traits.arm == Arm::Artillery && (is_spread || play.wholly_in(key, &[Terrain::Town]).is_some());
    let is_disordered = unit.state == State::Disordered;
    let mut house = modifiers([
        (play[target].body.is_flanked_by(&unit.body, Wtga::TOUCH), by.flank, "at a flank or the rear"),
        (unit.traits.formation == Formation::Column, -by.column, "in column"),
        (unit.traits.formation == Formation::Square, -by.square, "in square"),
        (is_disordered, -by.disordered, "disordered"),
        (from_town, -play.settings.deployed_artillery_arc.penalty_to_fire, "guns in a town"),
    ]);
    let rating = i32::from(unit.traits.rating);
    let total = rating + house.iter().map(|modifier| modifier.by).sum::<i32>();
    house.extend(modifiers([(
        is_disordered && total > 0 && play.is_on(RULE),
        -total,
        "a disordered shot is capped at 0",
    )]));
    play.check_claim(RULE, key, claim, &house);
    if from_town {
        line_of_fire::check_arc(play, key, target);
    }
    if play[target].traits.formation == Formation::Limbered
        && !play.breach_if(
            "limbered-artillery-hit",
            key,
            [(needs_double, "is said to need a double against limbered guns, which are hit as infantry is.")],
        )
    {
        play.note(
            "limbered-artillery-hit",
            target,
            "is limbered, so is hit as infantry is, with no double needed.",
        );
    }
    let own = [modifiers([(true, rating, "its rating")]), house].concat();
    if let [Some(shot), Some(against)] = opposed(play, "fire", [(key, own), (target, Vec::new())]) {
        let outcome = match shot.cmp(&against) {
            Ordering::Greater => format!("The shot wins by {}, {shot} to {against}.", shot - against),
            Ordering::Equal => format!("A tie, at {shot} each."),
            Ordering::Less => format!("The shot misses by {}, {shot} to {against}.", against - shot),
        };
        play.tell_outcome(outcome);
        if shot < against && was_unharmed {
            play.spare(target);
        }
    }
    Some(())
}

/// The two totals, unless this is a check before signing.
fn opposed(
    play: &mut Play<Wtga>,
    what: &str,
    [attacker, defender]: [(Key, Vec<Modifier>); 2],
) -> [Option<i32>; 2] {
    [(attacker, "in"), (defender, "against")].map(|((key, modifiers), part)| {
        play.roll(format!("{} {part} the {what}", play.label(key)), (1, 10), modifiers)
            .map(|(_, total)| total)
    })
}

pub fn combat(play: &mut Play<Wtga>, key: Key, target: &str, claim: Option<i32>) -> Option<()> {
    let target = play.enemy(target)?;
    play.engage("melee", key, target, "attacked");
    act(play, key);
    play[key].traits.this_turn.bounced = 0;
    if play[key].traits.arm == Arm::General {
        play.doubt(key, "attacks, and a general fights only with a unit.", None);
    }
    let body = play[key].body;
    let other = play[target].body;
    // A flank or a battery may be narrower than a stand.
    let (left, right) = body.extent(&other)[0];
    let overlap = if play.touches(key, target) { body.overlap(&other) } else { 0 };
    let due = body.stand_width.min(right - left);
    if overlap + ROUNDING < due {
        let words = format!(
            "has {} of its front against {}. A combat needs a whole stand, {}.",
            play.length(overlap),
            play.label(target),
            play.length(due)
        );
        play.breach(
            "significant-contact",
            key,
            &words,
            Some(Measure(body.outline().nearest(&other.outline()).into(), overlap, due)),
        );
    }
    let sides = [(key, target), (target, key)].map(|(unit, enemy)| {
        let is_cavalry = play[unit].traits.arm == Arm::Cavalry;
        let town = play
            .clips(&play[unit].body, &BUILT, -ROUNDING)
            .or(play.wholly_in(enemy, &BUILT))
            .filter(|_| is_cavalry);
        town.into_iter().for_each(|town| disorder_cavalry(play, unit, town.kind));
        let house = modifiers([
            (
                unit == key && other.is_flanked_by(&body, Wtga::TOUCH),
                play.settings.combat_modifier.flank,
                "on a flank or the rear",
            ),
            (play[unit].traits.has_charged, -play.settings.combat_modifier.charged, "has charged before"),
            (
                town.is_some(),
                -play.settings.cavalry_in_town.penalty_to_fight,
                "mounted, at a town or entrenchment",
            ),
        ]);
        play.check_claim("combat-modifier", unit, claim.filter(|_| unit == key), &house);
        let help = command::generals_help(play, unit).unwrap_or(0);
        (
            unit,
            [
                modifiers([
                    (true, play[unit].traits.rating.into(), "its rating"),
                    (true, help, "its general"),
                ]),
                house,
            ]
            .concat(),
        )
    });
    play[key].traits.has_charged |= play[key].traits.arm == Arm::Cavalry;
    if let [Some(attack), Some(defence)] = opposed(play, "combat", sides) {
        play.tell_winner([(key, attack), (target, defence)], "wins");
        play.remember_melee(key, attack - defence);
        play.remember_melee(target, defence - attack);
    }
    Some(())
}

pub fn recall(play: &mut Play<Wtga>, key: Key) -> Option<()> {
    play[key].traits.this_turn.recalls += 1;
    let count = play[key].traits.this_turn.recalls;
    let most = play.settings.cavalry_recall_limit.recalls;
    play.breach_if(
        "cavalry-recall-limit",
        key,
        [(count > most, &format!("was recalled {count} times this turn. The limit is {most}."))],
    );
    play[key].engaged = Some(play.half_turn());
    play.roll(format!("{} is recalled", play.label(key)), (1, 10), Vec::new());
    Some(())
}
