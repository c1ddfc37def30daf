//! Who may be seen and shot at, and what guns do.

use super::{Arm, Ddwg};
use crate::geometry::table::Point;
use crate::tabletop::body::FAR;
use crate::tabletop::prelude::*;

const THICK: [Terrain; 2] = [Terrain::Woods, Terrain::Corn];

/// How far `key` can see `other`, if terrain limits that.
pub fn sight(play: &Play<Ddwg>, key: Key, other: Key) -> Option<i64> {
    let has_shot = play[other].traits.lately.shot.is_some_and(|when| when + 1 >= play.half_turn());
    let is_in = |kinds: &[Terrain]| {
        (play.clips(&play[key].body, kinds, ROUNDING).is_some(), play.wholly_in(other, kinds).is_some())
    };
    let limits = &play.settings.visibility;
    let limit = match (is_in(&THICK), is_in(&[Terrain::Town])) {
        ((true, true), _) => limits.woods_paces,
        ((false, true), _) if !has_shot => limits.into_woods_paces,
        (_, (true, true)) => limits.town_paces,
        _ => return None,
    };
    play.is_on("visibility").then_some(limit.0)
}

/// Only what is plainly open to it counts: straight ahead, in range, seen, and with nothing between.
pub fn is_target(play: &Play<Ddwg>, key: Key, other: Key) -> bool {
    let Some(range) = play[key].traits.range else { return false };
    let [own_bounds, other_bounds] = [key, other].map(|end| play[end].body.bounds());
    let screens = || {
        let between = own_bounds.with(other_bounds);
        let ends = [key, other].map(|end| play[end].body.outline());
        let troops = play
            .near(key, between)
            .into_iter()
            .filter(|each| *each != other && !play[*each].traits.arm.is_staff());
        let ground = play
            .ground_in(
                between,
                &[Terrain::Woods, Terrain::Corn, Terrain::Town, Terrain::Building, Terrain::Hill],
            )
            .into_iter()
            .filter(|feature| ends.iter().all(|end| !feature.shape.meets(end)));
        troops
            .map(|each| play[each].body.outline())
            .chain(ground.map(|feature| feature.shape.clone()))
            .collect::<Vec<_>>()
    };
    own_bounds.grown(range.0.abs()).meets(other_bounds)
        && play[key].body.ahead(Ddwg::TOUCH, range.0).meets(&play[other].body.outline())
        && sight(play, key, other).is_none_or(|limit| play.is_within(key, other, limit))
        && !play.is_screened(key, other, &screens())
}

fn check_priority(play: &mut Play<Ddwg>, key: Key, target: Key) -> Option<()> {
    const RULE: &str = "target-priority";
    let traits = play[key].traits.clone();
    let is_joined = play.friends(key).into_iter().any(|other| {
        matches!(play[other].traits.arm, Arm::Commander | Arm::ChiefOfStaff) && play.touches(key, other)
    });
    if play.breach_if(
        RULE,
        key,
        [(
            play[target].traits.arm.is_staff() && !is_joined,
            "shoots at staff, without the commander or the chief of staff beside it.",
        )],
    ) {
        return None;
    }
    let (_, short) =
        play.need(RULE, traits.range.zip(traits.short_range), "each unit's range and short range")?;
    let rank = |enemy: Key| {
        let charges = play[enemy]
            .traits
            .lately
            .charged
            .is_some_and(|(whom, when)| whom == key && when + 1 >= play.half_turn());
        match enemy {
            _ if play[enemy].traits.arm.is_staff() => (5, 0),
            _ if charges
                || (traits.lately.advancing.contains(&enemy) && play.is_within(key, enemy, short.0)) =>
            {
                (1, 0)
            }
            _ if traits.arm.is_guns() => (2, 0),
            _ if traits.lately.first_target == Some(enemy) => (3, 0),
            _ => (4, play.gap(key, enemy)),
        }
    };
    let better = play
        .enemies(key)
        .into_iter()
        .filter(|enemy| is_target(play, key, *enemy))
        .min_by_key(|enemy| rank(*enemy))?;
    let (place, gap) = rank(better);
    if (place, gap + Ddwg::TOUCH) <= rank(target) {
        let why = ["is coming at it", "is a body of troops", "became a target first", "is nearer"]
            [place.min(4) - 1];
        play.breach(
            RULE,
            key,
            &format!("shoots at {}, though {} {why}.", play.label(target), play.label(better)),
            None,
        );
    }
    Some(())
}

/// Since its last chance to shoot.
fn has_moved(play: &Play<Ddwg>, key: Key) -> bool {
    let phases = Ddwg::phases(play.data());
    let place = |name: &str| phases.iter().position(|phase| phase == name);
    let lookback = if place("shooting") < place("manoeuvre") { 2 } else { 0 };
    play[key].traits.lately.moved.is_some_and(|when| when + lookback >= play.half_turn())
}

fn check_shooter(play: &mut Play<Ddwg>, key: Key, target: Key) {
    let traits = play[key].traits.clone();
    let has_moved = has_moved(play, key);
    play.breach_if(
        "cavalry-shooting",
        key,
        [(traits.arm == Arm::Cavalry && has_moved, "has moved, and cavalry shoots only when stationary.")],
    );
    if let Some(limit) = sight(play, key, target).filter(|limit| !play.is_within(key, target, *limit)) {
        let words = format!(
            "shoots at {} from {}, and can see it only at {}.",
            play.label(target),
            play.length(play.gap(key, target)),
            play.length(limit)
        );
        play.breach("visibility", key, &words, play.between(key, target, limit));
    }
    if traits.arm == Arm::BattalionGun {
        const RULE: &str = "battalion-gun-fire";
        let is_ahead = play[key].body.ahead(-ROUNDING, FAR).meets(&play[target].body.outline());
        play.breach_if(
            RULE,
            key,
            [
                (has_moved && traits.howitzer, "is a howitzer, and may not move and fire."),
                (has_moved && !is_ahead, "has moved, so fires only straight ahead."),
            ],
        );
        if let Some(short) = play
            .need(RULE, traits.short_range, "where each gun's long range begins")
            .filter(|short| !play.is_within(key, target, short.0))
        {
            play.breach(
                RULE,
                key,
                &format!("fires at {}, which is long range.", play.length(play.gap(key, target))),
                play.between(key, target, short.0),
            );
        }
    }
    check_priority(play, key, target);
    play[key].traits.lately.shot = Some(play.half_turn());
    if let Some(range) = traits.range.filter(|range| !play.is_within(key, target, range.0)) {
        let words = format!(
            "shoots at {}, and its range is {}.",
            play.length(play.gap(key, target)),
            play.length(range.0)
        );
        play.doubt(key, &words, play.between(key, target, range.0));
    }
    play.shoot(key, target, "shot at");
}

pub fn shoot(
    play: &mut Play<Ddwg>,
    key: Key,
    target: &str,
    with: Option<&str>,
    claims_consolation: bool,
) -> Option<()> {
    let target = play.enemy(target)?;
    let partner = with.map_or(Some(None), |id| play.friend(id).map(Some))?;
    let shooters: Vec<_> = [key].into_iter().chain(partner.filter(|partner| *partner != key)).collect();
    let was_unharmed = play.is_unharmed(target);
    shooters.iter().for_each(|shooter| check_shooter(play, *shooter, target));
    if play[target].traits.russian_cossacks
        && let Some(rule) = play.need(
            "cossack-casualties",
            play.data().cossack_rule.as_ref(),
            "the optional rule for shooting casualties",
        )
    {
        play.note(
            "cossack-casualties",
            target,
            &format!("takes its casualties by the optional rule: {}", crate::input::printable(rule)),
        );
    }
    let models: usize = shooters.iter().map(|shooter| usize::from(play[*shooter].traits.models)).sum();
    let Some((dice, total)) =
        play.roll(format!("{} shoots", play.label(key)), (models.max(1), 6), Vec::new())
    else {
        return Some(());
    };
    if !play[key].traits.arm.is_guns() {
        return Some(());
    }
    let Some(need) =
        play.need("consolation-hit", play[key].traits.hits_on, "the score with which each battery hits")
    else {
        return Some(());
    };
    let hits = dice.iter().filter(|die| **die >= need).count();
    let is_consoled = consolation(play, &shooters, (models, hits, total), claims_consolation);
    if hits == 0 && !is_consoled && was_unharmed && partner.is_none() {
        play.spare(target);
    }
    if play[target].traits.arm == Arm::Battery
        && play.is_on("counter-battery")
        && hits + usize::from(is_consoled) > 0
    {
        let (dice, _) =
            play.roll(format!("The hits on {}", play.label(target)), (hits.max(1), 6), Vec::new())?;
        let losses = &play.settings.counter_battery;
        let each = if is_consoled { losses.gunners_by_consolation } else { losses.gunners } as u32;
        let killed = dice.iter().filter(|die| **die == 6).count() as u32 * each;
        play[target].strength = play[target].strength.saturating_sub(killed);
        play.note("counter-battery", target, &format!("loses {killed} of its gunners to sixes, and no gun."));
    }
    Some(())
}

fn consolation(
    play: &mut Play<Ddwg>,
    shooters: &[Key],
    (models, hits, total): (usize, usize, i32),
    is_claimed: bool,
) -> bool {
    const RULE: &str = "consolation-hit";
    let key = shooters[0];
    let need = play.settings.consolation_hit.total;
    let cap = play.data().lists.as_ref().and_then(|lists| lists[play.side()].battery_cap);
    let is_massed = models >= play.settings.consolation_hit.models as usize
        && shooters.iter().all(|each| play[*each].traits.arm == Arm::Battery)
        && (shooters.len() == 1 || cap == Some(2));
    play.breach_if(
        RULE,
        key,
        [(is_claimed && !is_massed, "has too few gun models on one target for a consolation hit.")],
    );
    let is_due = is_massed && hits == 0 && total >= need && play.is_on(RULE);
    if is_due {
        play.note(RULE, key, &format!("hit nothing, and its dice total {total}, so it gets exactly one hit, unless an overshoot hit. Friends in the danger zone stay at risk."));
    }
    is_due
}

pub fn ignite(play: &mut Play<Ddwg>, key: Key, at: Point) -> Option<()> {
    let lies_in = |kinds: &[Terrain]| play.features(kinds).any(|feature| feature.shape.holds(at));
    let faults = [
        (!play[key].traits.howitzer, "is no howitzer, so starts no fire."),
        (
            !lies_in(&[Terrain::Building]) || lies_in(&[Terrain::Town]),
            "may set light only to a building that stands alone.",
        ),
    ];
    play.breach_if("howitzer-fires", key, faults);
    play.check_fit_to_attack(key);
    play.tell("fire", key, "fired to set a building alight", vec![play[key].body.centre(), at]);
    play.roll(format!("{} tries to start a fire", play.label(key)), (1, 6), Vec::new());
    Some(())
}

pub fn destroy(play: &mut Play<Ddwg>, key: Key, target: &str) -> Option<()> {
    let target = play.enemy(target)?;
    let is_battery = play[target].traits.arm == Arm::Battery;
    play.breach_if(
        "counter-battery",
        key,
        [(is_battery, "claims to have destroyed a battery's gun. A six kills gunners, and never a gun.")],
    );
    play[target].traits.models = play[target].traits.models.saturating_sub(1);
    play.tell("result", target, "lost a gun", Vec::new());
    Some(())
}
