//! Who may shoot, and at what.

use super::gunnery::{self, Shot};
use super::sight::{self, is_target};
use super::{Arm, Ddwg, army};
use crate::geometry::table::Point;
use crate::tabletop::body::FAR;
use crate::tabletop::prelude::*;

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
    if let Some(hindrance) = sight::hindrance(play, key, target) {
        let words = format!(
            "shoots at {} across {} of {}. It can see across {}.",
            play.label(target),
            play.length(hindrance.length),
            hindrance.through,
            play.length(hindrance.limit)
        );
        let line = play[key].body.outline().nearest(&play[target].body.outline());
        play.breach("visibility", key, &words, Some(Measure(line.into(), hindrance.length, hindrance.limit)));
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
    let measure = |limit: Fixed| Some(Measure(vec![from, to], gap, limit.0));
    if traits.arm == Arm::Cavalry && has_moved {
        play.breach("cavalry-shooting", key, "has moved, and cavalry shoots only when stationary.", None);
    }
    if traits.arm == Arm::BattalionGun {
        let is_ahead = play[key].body.ahead(-ROUNDING, FAR).meets(mark);
        play.breach_if(
            RULE,
            key,
            [
                (has_moved && traits.howitzer, "is a howitzer, and may not move and fire."),
                (has_moved && !is_ahead, "has moved, so fires only straight ahead."),
            ],
        );
        if let Some(short) = play.need(RULE, traits.short_range, "where each gun's long range begins")
            && gap > short.0 + ROUNDING
        {
            play.breach(
                RULE,
                key,
                &format!("fires at {}, which is long range.", play.length(gap)),
                measure(short),
            );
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

pub fn shoot(
    play: &mut Play<Ddwg>,
    key: Key,
    target: &str,
    with: Option<&str>,
    shot: Shot,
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
    army::note_cover(play, target);
    let has_missed = gunnery::roll(play, &shooters, target, shot, claims_consolation);
    if has_missed && was_unharmed && partner.is_none() {
        play.spare(target);
    }
    Some(())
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
    let building = play.features(&[Terrain::Building]).find(|building| building.shape.holds(at));
    check_shot(play, key, &building.map_or_else(|| Shape::line(vec![at]), |building| building.shape.clone()));
    play.spend_shot(key);
    play.check_fit_to_attack(key);
    play.tell("fire", key, "fired to set a building alight", vec![play[key].body.centre(), at]);
    play.roll(format!("{} tries to start a fire", play.label(key)), (1, 6), Vec::new());
    Some(())
}
