//! Moving, changing formation, and terrain.

use super::{Arm, Formation, Wtga, command, spiking, towns};
use crate::tabletop::body::Body;
use crate::tabletop::play::stands_on;
use crate::tabletop::prelude::*;

const ROUGH: [Terrain; 4] = [Terrain::Woods, Terrain::Rough, Terrain::Town, Terrain::Entrenchment];

fn allowance(play: &mut Play<Wtga>, rule: &str, key: Key) -> Option<i64> {
    let traits = &play[key].traits;
    play.need(
        rule,
        traits.rates.get(&traits.formation).map(|rate| rate.0),
        "each unit's rate in each formation",
    )
}

/// How far a unit may reach into terrain and not count as touching it.
fn clipping(play: &Play<Wtga>) -> i64 {
    play.settings.terrain_contact.clip_thousandths + ROUNDING
}

pub fn march(play: &mut Play<Wtga>, key: Key, steps: &[Step], is_forced: bool) -> Result<(), OrderFault> {
    if play[key].traits.arm == Arm::Artillery && command::is_in_command(play, key) == Some(false) {
        play.note("artillery-command", key, "began its move out of command.");
    }
    let trace = play.march(key, steps, "moved", Manner::Chosen)?;
    play[key].traits.this_turn.has_forced |= is_forced;
    check_distance(play, key, &trace);
    note_lock_down(play, key);
    Ok(())
}

fn note_lock_down(play: &mut Play<Wtga>, key: Key) {
    let limit = play.settings.lock_down.inches.0;
    let near = play.enemies_near(key, play[key].body.bounds().grown(limit));
    let locks = |enemy: &Key| play.is_within(key, *enemy, limit) && play[*enemy].traits.arm != Arm::General;
    let Some(enemy) = near.into_iter().find(locks) else { return };
    let words = format!(
        "ends {} from {}, so the lock-down applies.",
        play.length(play.gap(key, enemy)),
        play.label(enemy)
    );
    play.find_that(Level::Note, "lock-down", Some(key), &words, Some(play.between(key, enemy, limit)));
}

pub fn judge_travel(play: &mut Play<Wtga>, travel: &Travel) {
    let Travel { key, ref trace, manner } = *travel;
    let is_routed = play[key].state == State::Routed;
    towns::judge_travel(play, travel);
    let is_rout_move = match manner {
        Manner::Compelled => true,
        Manner::Recorded => !play.quirks.recorded_routs_join_nobody,
        Manner::Chosen | Manner::Placed => false,
    };
    if is_routed && is_rout_move {
        command::join_general(play, key);
    }
    if play[key].side != play.side() {
        return;
    }
    spiking::note_action(play, key);
    towns::check_deployed_cavalry(play, key);
    if !is_routed {
        play[key].traits.this_turn.has_reformed |= trace.has_about_face();
        check_about_faces(play, key, trace);
        check_forced_march(play, key);
    }
}

/// A move's length, with what rough ground and slopes add.
fn cost_of(play: &mut Play<Wtga>, key: Key, trace: &Trace) -> i64 {
    let margin = clipping(play);
    let rough = play.ground_in(trace.bounds(), &ROUGH);
    let hills = play.ground_in(trace.bounds(), &[Terrain::Hill]);
    // A flat-topped hill slopes only at its edge.
    let on_slope =
        |body: &Body| hills.iter().any(|hill| body.inset(margin).crossings(&hill.shape).next().is_some());
    let slowed = trace.length_while(|body| stands_on(body, &rough, margin) || on_slope(body));
    let mut cost = trace.length();
    if slowed > 0 {
        let words = format!(
            "was touching rough ground or a slope for {}, and pays for all of that.",
            play.length(slowed)
        );
        play.note("terrain-contact", key, &words);
        if let Some(factor) = play.need("move-distance", play.data().rough, "the cost of rough ground") {
            cost += slowed * (factor.0 - ONE) / ONE;
        }
    }
    cost
}

fn check_distance(play: &mut Play<Wtga>, key: Key, trace: &Trace) {
    const RULE: &str = "move-distance";
    let cost = cost_of(play, key, trace);
    play[key].traits.this_turn.spent += cost;
    let mut extra = 0;
    if play[key].traits.this_turn.has_forced {
        let Some(added) = play.need(RULE, play.data().force_march, "what a forced march adds") else {
            return;
        };
        extra = added.0;
    }
    if let Some(allowance) = allowance(play, RULE, key) {
        play.check_distance(RULE, key, trace, play[key].traits.this_turn.spent, allowance + extra);
    }
}

/// Turns on the spot that add up to more than a right angle are an about-face by another name.
fn check_about_faces(play: &mut Play<Wtga>, key: Key, trace: &Trace) {
    let limit = play.settings.about_face.inches.0;
    let is_troops =
        |play: &Play<Wtga>, key: Key| matches!(play[key].traits.arm, Arm::Infantry | Arm::Cavalry);
    for leg in &trace.legs {
        let angle = match leg.step {
            Step::AboutFace => None,
            Step::Turn(angle) if is_troops(play, key) => Some(angle.0),
            _ => continue,
        };
        let enemies = play.enemies_near(key, leg.from.bounds().grown(limit));
        let nearest = enemies
            .into_iter()
            .filter(|enemy| is_troops(play, *enemy))
            .map(|enemy| (leg.from.outline().nearest(&play[enemy].body.outline()), enemy))
            .min_by_key(|([from, to], _)| from.distance(*to));
        let Some(([from, to], enemy)) = nearest else { continue };
        let gap = from.distance(to);
        // The unit may have swung clear of the enemy by an earlier part of the same turn.
        let turned = &mut play[key].traits.this_turn.turned;
        let is_near = gap <= limit || (angle.is_some() && *turned != 0);
        if !is_near {
            continue;
        }
        *turned += angle.unwrap_or(0);
        if angle.is_none() || turned.abs() > RIGHT_ANGLE {
            let words = format!(
                "faced about {} from {}. Within {} it must wheel.",
                play.length(gap),
                play.label(enemy),
                play.length(limit)
            );
            play.breach(
                "about-face",
                key,
                &words,
                Some(Measure { line: vec![from, to], length: gap, limit }),
            );
        }
    }
}

fn check_forced_march(play: &mut Play<Wtga>, key: Key) {
    let traits = &play[key].traits;
    if traits.this_turn.has_forced {
        let is_unlimbered = traits.formation == Formation::Unlimbered
            || (traits.arm == Arm::Artillery && traits.formation == Formation::Deployed);
        let faults = [
            (is_unlimbered && !traits.this_turn.has_reformed, "force marched unlimbered."),
            (traits.this_turn.has_reformed, "force marched and changed formation in one turn."),
            (!play.troops_in_contact(key).is_empty(), "force marched into contact."),
        ];
        play.breach_for_first("force-march", key, faults);
    }
}

pub fn form(
    play: &mut Play<Wtga>,
    key: Key,
    formation: Formation,
    spacing: Option<Fixed>,
) -> Result<(), OrderFault> {
    let due = play.settings.skirmish_spacing.inches.0;
    let gap =
        if formation == Formation::Skirmish { spacing.map_or(due, |spacing| spacing.0.max(0)) } else { 0 };
    let unit = &mut play[key];
    unit.traits.formation = formation;
    unit.traits.this_turn.has_reformed = true;
    let abreast = match formation {
        Formation::Column => 1,
        Formation::Square | Formation::Deployed => unit.body.square_side(),
        _ => unit.body.stands,
    };
    play.put(key, Body { gap, abreast, ..play[key].body })?;
    play.tell("form", key, &format!("formed {formation}"), Vec::new());
    if !play[key].traits.arm.can_take(formation) {
        play.doubt_formation(key, formation);
    }
    if formation == Formation::Skirmish && gap != due {
        let words =
            format!("has {} between its stands. Skirmishers keep {}.", play.length(gap), play.length(due));
        play.breach(
            "skirmish-spacing",
            key,
            &words,
            Some(Measure { line: Vec::new(), length: gap, limit: due }),
        );
    }
    Ok(())
}

pub fn cover(play: &mut Play<Wtga>, key: Key) {
    let kinds = [Terrain::Woods, Terrain::Town, Terrain::Entrenchment, Terrain::Hill, Terrain::Rough];
    let outline = play[key].body.inset(clipping(play));
    if !play.features(&kinds).any(|feature| outline.is_inside(&feature.shape)) {
        play.breach(
            "terrain-contact",
            key,
            "claims the benefit of terrain that it is not wholly inside.",
            None,
        );
    }
    play.tell("cover", key, "claims the benefit of its terrain", Vec::new());
}

pub fn lock(play: &mut Play<Wtga>, key: Key, target: Key) {
    let limit = play.settings.lock_down.inches.0;
    if !play.is_within(key, target, limit) {
        let words = format!(
            "claims to lock {} down from {}, between nearest points. The limit is {}.",
            play.label(target),
            play.length(play.gap(key, target)),
            play.length(limit)
        );
        play.breach("lock-down", key, &words, Some(play.between(key, target, limit)));
    }
}

pub fn bounce(play: &mut Play<Wtga>, key: Key, steps: &[Step]) -> Result<(), OrderFault> {
    play.check_has_fought(key, "bounces");
    let trace = play.march(key, steps, "fell back", Manner::Compelled)?;
    play[key].traits.this_turn.bounced += trace.length();
    let gap = play.settings.bounce_move.gap_inches.0;
    if let Some(allowance) = allowance(play, "bounce-move", key) {
        play.check_distance("bounce-move", key, &trace, play[key].traits.this_turn.bounced, allowance);
    }
    let troops: Vec<_> =
        play.friends(key).into_iter().filter(|friend| play[*friend].traits.arm != Arm::General).collect();
    for &friend in &troops {
        let has_no_gap =
            || troops.iter().any(|other| *other != friend && play.gap(friend, *other) < gap - ROUNDING);
        if trace.passes_through(&play[friend].body.outline(), Wtga::TOUCH) && has_no_gap() {
            play[friend].engaged = Some(play.half_turn());
            let words = format!(
                "was passed through with no gap of {} beside it, and may be disordered.",
                play.length(gap)
            );
            play.note("bounce-move", friend, &words);
        }
    }
    Ok(())
}
