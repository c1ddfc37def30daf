//! Fire, combat, and what follows them. Dice are opposed d10s.

use super::manoeuvre::{BUILT, disorder_cavalry};
use super::{Arm, Formation, Wtga, command};
use crate::ruling::Modifier;
use crate::tabletop::body::FAR;
use crate::tabletop::play::modifiers;
use crate::tabletop::prelude::*;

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
    check_line_of_fire(play, key, target);
    let unit = &play[key];
    let by = &play.settings.fire_modifier;
    let from_town = unit.traits.arm == Arm::Artillery && play.wholly_in(key, &[Terrain::Town]).is_some();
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
        check_arc(play, key, target);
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
    if let [Some(shot), Some(against)] = opposed(play, "fire", [(key, own), (target, Vec::new())])
        && shot < against
        && was_unharmed
    {
        play.spare(target);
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

fn check_line_of_fire(play: &mut Play<Wtga>, key: Key, target: Key) -> Option<()> {
    let ends = [key, target].map(|end| play[end].body.outline());
    let between = play[key].body.bounds().with(play[target].body.bounds());
    let is_foot = play[key].traits.arm == Arm::Infantry;
    let towns = play
        .ground_in(between, &[Terrain::Town])
        .into_iter()
        .map(|town| town.shape.clone())
        .filter(|town| is_foot && ends.iter().all(|end| !end.meets(town)));
    let guns = play
        .near(key, between)
        .into_iter()
        .filter(|other| play[*other].side == play[key].side && play[*other].traits.arm == Arm::Artillery)
        .map(|friend| play[friend].body.inset(Wtga::TOUCH));
    let is_blocked = play.is_screened(key, target, &towns.chain(guns).collect::<Vec<_>>());
    play.breach_if(
        "fire-blocked",
        key,
        [(is_blocked, "has no line of fire past a town or its own side's guns.")],
    );
    // The ground just below a flat top cannot be seen from well back on it, nor see up there.
    let on_top = |(upper, lower): (Key, Key)| {
        let hill = play
            .wholly_in(upper, &[Terrain::Hill])
            .filter(|hill| !play[lower].body.outline().meets(&hill.shape))?;
        let edge = Shape::line([&hill.shape.points[..], &hill.shape.points[..1]].concat());
        Some(([upper, lower].map(|end| play[end].body.outline().distance(&edge)), lower))
    };
    let ([back, below], lower) = [(key, target), (target, key)].into_iter().find_map(on_top)?;
    let depth = play.need("fire-blocked", play.data().dead_zone, "the depth of a hill's dead zone")?.0;
    if back > depth + ROUNDING && below < depth - ROUNDING {
        let words = format!(
            "fires through a hill's dead zone: {} is {} from its edge.",
            play.label(lower),
            play.length(below)
        );
        play.breach(
            "fire-blocked",
            key,
            &words,
            Some(Measure(ends[0].nearest(&ends[1]).into(), below, depth)),
        );
    }
    Some(())
}

fn check_arc(play: &mut Play<Wtga>, key: Key, target: Key) -> Option<()> {
    const RULE: &str = "deployed-artillery-arc";
    let body = play[key].body;
    let outline = play[target].body.outline();
    // Straight ahead is in any arc, and behind is in none.
    let is_in_arc = match body.ahead(-ROUNDING, FAR).meets(&outline) {
        true => true,
        false if body.extent(&play[target].body)[1].1 < 0 => false,
        false => {
            let angle =
                play.need(RULE, play.data().gun_arc, "the guns' arc of fire")?.0.clamp(0, RIGHT_ANGLE - ONE);
            let edge = |side: i64| {
                [
                    body.pose.point(side * body.half_width(), 0),
                    body.pose
                        .pivoted(side * body.half_width(), 0, side * angle)
                        .point(side * body.half_width(), FAR),
                ]
            };
            Shape::hull([edge(-1), edge(1)].concat()).meets(&outline)
        }
    };
    play.breach_if(RULE, key, [(!is_in_arc, "is in a town, and fires only along its own facing.")]);
    Some(())
}

pub fn combat(play: &mut Play<Wtga>, key: Key, target: &str, claim: Option<i32>) -> Option<()> {
    let target = play.enemy(target)?;
    play.engage("melee", key, target, "attacked");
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
    opposed(play, "combat", sides);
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
