//! Who may shoot, and at what.

use super::gunnery::{self, Shot};
use super::sight::{self, is_target};
use super::{Arm, D6, Ddwg, buildings};
use crate::geometry::table::Point;
use crate::tabletop::body::FAR;
use crate::tabletop::prelude::*;

/// How strongly an enemy must be preferred as a target. The first comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Oncoming,
    /// Guns may choose freely among troops.
    AnyTroops,
    FirstTarget,
    AtDistance(i64),
    Staff,
}

fn priority_of(play: &Play<Ddwg>, key: Key, enemy: Key, short_range: i64) -> Priority {
    let traits = &play[key].traits;
    if play[enemy].traits.arm.is_staff() {
        return Priority::Staff;
    }
    let is_charging = play[enemy]
        .traits
        .lately
        .charged
        .is_some_and(|(whom, when)| whom == key && play.is_recent(Some(when)));
    if is_charging || (traits.lately.advancing.contains(&enemy) && play.is_within(key, enemy, short_range)) {
        Priority::Oncoming
    } else if traits.arm.is_guns() {
        Priority::AnyTroops
    } else if traits.lately.first_target == Some(enemy) {
        Priority::FirstTarget
    } else {
        Priority::AtDistance(play.gap(key, enemy))
    }
}

fn check_priority(play: &mut Play<Ddwg>, key: Key, target: Key) {
    const RULE: &str = "target-priority";
    let directs_fire = |other: Key| {
        matches!(play[other].traits.arm, Arm::Commander | Arm::ChiefOfStaff) && play.touches(key, other)
    };
    if play[target].traits.arm.is_staff() && !play.friends(key).into_iter().any(directs_fire) {
        play.breach(
            RULE,
            key,
            "shoots at staff, without the commander or the chief of staff beside it.",
            None,
        );
        return;
    }
    let traits = &play[key].traits;
    let short_range = if traits.range.is_some() { traits.short_range } else { None };
    let Some(Fixed(short_range)) = play.need(RULE, short_range, "each unit's range and short range") else {
        return;
    };
    let priority = |enemy: &Key| priority_of(play, key, *enemy, short_range);
    let open_targets = play.enemies(key).into_iter().filter(|enemy| is_target(play, key, *enemy));
    let Some(best) = open_targets.min_by_key(priority) else { return };
    let why = match (priority(&best), priority(&target)) {
        (better, chosen) if better >= chosen => return,
        // Two targets at much the same distance are equally good.
        (Priority::AtDistance(nearer), Priority::AtDistance(chosen)) if nearer + Ddwg::TOUCH > chosen => {
            return;
        }
        (Priority::Oncoming, _) => "is coming at it",
        (Priority::AnyTroops, _) => "is a body of troops",
        (Priority::FirstTarget, _) => "became a target first",
        (Priority::AtDistance(_) | Priority::Staff, _) => "is nearer",
    };
    let words = format!("shoots at {}, though {} {why}.", play.label(target), play.label(best));
    play.breach(RULE, key, &words, None);
}

/// Whether a unit has moved since its last chance to shoot.
fn has_moved(play: &Play<Ddwg>, key: Key) -> bool {
    let phases = Ddwg::phases(play.data());
    let place = |name: &str| phases.iter().position(|phase| phase == name);
    let lookback = if place("shooting") < place("manoeuvre") { 2 } else { 0 };
    play[key].traits.lately.moved.is_some_and(|when| when + lookback >= play.half_turn())
}

fn check_shooter(play: &mut Play<Ddwg>, key: Key, target: Key) {
    if let Some(hindrance) = sight::hindrance(play, key, target) {
        let words = format!(
            "shoots at {} across {} of {}. It can see across {}.",
            play.label(target),
            play.length(hindrance.length),
            hindrance.through,
            play.length(hindrance.limit)
        );
        let measure = Measure {
            line: play.shortest_line(key, target),
            length: hindrance.length,
            limit: hindrance.limit,
        };
        play.breach("visibility", key, &words, Some(measure));
    }
    check_priority(play, key, target);
    check_shot(play, key, &play[target].body.outline());
    play.shoot(key, target, "shot at");
}

/// What holds for any shot, whether its `mark` is a unit or a building.
fn check_shot(play: &mut Play<Ddwg>, key: Key, mark: &Shape) {
    const RULE: &str = "battalion-gun-fire";
    let traits = play[key].traits.clone();
    let has_moved = has_moved(play, key);
    let [from, to] = play[key].body.outline().nearest(mark);
    let gap = from.distance(to);
    let measure = |limit: Fixed| Some(Measure { line: vec![from, to], length: gap, limit: limit.0 });
    if traits.arm == Arm::Cavalry && has_moved {
        play.breach("cavalry-shooting", key, "has moved, and cavalry shoots only when stationary.", None);
    }
    if traits.arm == Arm::BattalionGun {
        let is_ahead = play[key].body.ahead(-ROUNDING, FAR).meets(mark);
        if has_moved && traits.howitzer {
            play.breach(RULE, key, "is a howitzer, and may not move and fire.", None);
        } else if has_moved && !is_ahead {
            play.breach(RULE, key, "has moved, so fires only straight ahead.", None);
        }
        if let Some(short) = play.need(RULE, traits.short_range, "where each gun's long range begins")
            && gap > short.0 + ROUNDING
        {
            let words = format!("fires at {}, which is long range.", play.length(gap));
            play.breach(RULE, key, &words, measure(short));
        }
    }
    if let Some(range) = traits.range
        && gap > range.0 + ROUNDING
    {
        let words = format!("shoots at {}, and its range is {}.", play.length(gap), play.length(range.0));
        play.doubt(key, &words, measure(range));
    }
    play[key].traits.lately.shot = Some(play.half_turn());
}

/// `partner` is a second unit that joins in the same shot.
pub fn shoot(
    play: &mut Play<Ddwg>,
    key: Key,
    target: Key,
    partner: Option<Key>,
    shot: Shot,
    claims_consolation: bool,
) {
    const COSSACKS: &str = "cossack-casualties";
    let mut shooters = vec![key];
    shooters.extend(partner);
    shooters.dedup();
    let was_unharmed = play.is_unharmed(target);
    for shooter in &shooters {
        check_shooter(play, *shooter, target);
    }
    if play[target].traits.russian_cossacks
        && let Some(rule) = play.need(
            COSSACKS,
            play.data().cossack_rule.as_ref(),
            "the optional rule for shooting casualties",
        )
    {
        let words = format!("takes its casualties by the optional rule: {}", crate::input::printable(rule));
        play.note(COSSACKS, target, &words);
    }
    buildings::note_cover(play, target);
    let has_missed = gunnery::roll(play, &shooters, target, shot, claims_consolation);
    if has_missed && was_unharmed && partner.is_none() {
        play.spare(target);
    }
}

pub fn ignite(play: &mut Play<Ddwg>, key: Key, at: Point) {
    let lies_in = |kinds: &[Terrain]| play.features(kinds).any(|feature| feature.shape.holds(at));
    let faults = [
        (!play[key].traits.howitzer, "is no howitzer, so starts no fire."),
        (
            !lies_in(&[Terrain::Building]) || lies_in(&[Terrain::Town]),
            "may set light only to a building that stands alone.",
        ),
    ];
    play.breach_for_first("howitzer-fires", key, faults);
    let building = play.features(&[Terrain::Building]).find(|building| building.shape.holds(at));
    check_shot(play, key, &building.map_or_else(|| Shape::line(vec![at]), |building| building.shape.clone()));
    play.spend_shot(key);
    play.check_fit_to_attack(key);
    play.tell("fire", key, "fired to set a building alight", vec![play[key].body.centre(), at]);
    play.roll_die(format!("{} tries to start a fire", play.label(key)), D6, Vec::new());
}
