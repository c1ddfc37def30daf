//! Moves, evades, routs and surrenders.

use super::shooting::is_target;
use super::{Arm, Ddwg, Formation, army};
use crate::tabletop::body::FAR;
use crate::tabletop::play::stands_on;
use crate::tabletop::prelude::*;

const BUSH: [Terrain; 3] = [Terrain::Bush, Terrain::Ploughed, Terrain::Rough];
const WOODS: [Terrain; 2] = [Terrain::Woods, Terrain::Corn];
pub const DIFFICULT: [Terrain; 5] =
    [Terrain::Bush, Terrain::Ploughed, Terrain::Rough, Terrain::Woods, Terrain::Corn];
const OBSTACLES: [Terrain; 5] =
    [Terrain::Wall, Terrain::Hedge, Terrain::Stream, Terrain::River, Terrain::Town];

/// Moves a unit, and notes for each enemy what that means to its shooting.
pub fn note_approach(play: &mut Play<Ddwg>, key: Key, steps: &[Step], verb: &str) -> Option<Trace> {
    let enemies = play.enemies(key);
    let had_as_target: Vec<_> = enemies.iter().filter(|enemy| is_target(play, **enemy, key)).collect();
    let trace = play.march(key, steps, verb)?;
    play[key].traits.lately.moved = Some(play.half_turn());
    let ahead = trace.end.ahead(0, FAR);
    let [start, end] = [trace.start, trace.end].map(|body| body.outline());
    for &enemy in &enemies {
        let is_new = is_target(play, enemy, key)
            && !had_as_target.contains(&&enemy)
            && !play[key].traits.arm.is_staff();
        let comes_on = ahead.bounds.meets(play[enemy].body.bounds()) && {
            let outline = play[enemy].body.outline();
            ahead.meets(&outline) && outline.distance(&end) < outline.distance(&start) - ROUNDING
        };
        let lately = &mut play[enemy].traits.lately;
        lately.first_target = lately.first_target.or(is_new.then_some(key));
        lately.advancing.extend(comes_on.then_some(key));
    }
    Some(trace)
}

pub fn march(
    play: &mut Play<Ddwg>,
    key: Key,
    steps: &[Step],
    is_march: bool,
    is_manhandled: bool,
) -> Option<()> {
    let trace = note_approach(play, key, steps, "moved")?;
    let now = play.half_turn();
    let traits = &mut play[key].traits;
    traits.lately.manhandled = is_manhandled.then_some(now).or(traits.lately.manhandled);
    check_distance(play, key, &trace, is_march);
    if play[key].traits.arm == Arm::Battery {
        let crosses = |water: &Shape| {
            trace.sweeps(ROUNDING).any(|swept| {
                swept.crossings(water).any(|point| {
                    !play
                        .features(&[Terrain::Ford, Terrain::Bridge])
                        .any(|way| way.shape.is_within(&Shape::line(vec![point]), Ddwg::TOUCH))
                })
            })
        };
        let is_wet = play
            .ground_in(trace.bounds(), &[Terrain::Stream, Terrain::River])
            .iter()
            .any(|water| crosses(&water.shape));
        play.breach_if(
            "artillery-crosses-water",
            key,
            [(is_wet, "crossed water where there is no ford or bridge.")],
        );
    }
    let most = play.settings.building_capacity.figures as u32;
    let centre = play[key].body.centre();
    if let Some(building) = play.features(&[Terrain::Building]).find(|building| building.shape.holds(centre))
    {
        let figures: u32 = play
            .army(play.side())
            .into_iter()
            .filter(|other| building.shape.holds(play[*other].body.centre()))
            .map(|other| play[other].strength)
            .sum();
        play.breach_if(
            "building-capacity",
            key,
            [(figures > most, &format!("makes {figures} figures in one building, which holds {most}."))],
        );
    }
    Some(())
}

fn check_distance(play: &mut Play<Ddwg>, key: Key, trace: &Trace, is_march: bool) -> Option<()> {
    const RULE: &str = "move-distance";
    let data = play.data();
    let mut cost = trace.length();
    let woods = play.ground_in(trace.bounds(), &WOODS);
    let bush = play.ground_in(trace.bounds(), &BUSH);
    let in_woods = |body: &_| stands_on(body, &woods, ROUNDING);
    let lengths = [
        trace.length_while(in_woods),
        trace.length_while(|body| stands_on(body, &bush, ROUNDING) && !in_woods(body)),
    ];
    for (length, (factor, what)) in lengths
        .into_iter()
        .zip([(data.open_woods, "the cost of open woods"), (data.bush, "the cost of bush")])
        .filter(|(length, _)| *length > 0)
    {
        cost += play.need(RULE, factor, what).map_or(0, |factor| length * (factor.0 - ONE) / ONE);
    }
    // An obstacle is paid for once, by the move that first reaches across it.
    let is_crossed = |obstacle: &Shape| {
        trace.start.inset(ROUNDING).crossings(obstacle).next().is_none()
            && trace.sweeps(ROUNDING).any(|swept| swept.crossings(obstacle).next().is_some())
    };
    let is_bridged = play
        .ground_in(trace.bounds(), &[Terrain::Bridge])
        .iter()
        .any(|bridge| trace.passes_through(&bridge.shape, 0));
    let obstacles = play
        .ground_in(trace.bounds(), &OBSTACLES)
        .into_iter()
        .filter(|obstacle| {
            is_crossed(&obstacle.shape)
                && !(is_bridged && matches!(obstacle.kind, Terrain::Stream | Terrain::River))
        })
        .count() as i64;
    if obstacles > 0 {
        cost += obstacles
            * play.need(RULE, data.obstacle, "the cost of a minor obstacle").map_or(0, |toll| toll.0);
    }
    let traits = &mut play[key].traits;
    traits.lately.spent += cost;
    let rate = if traits.prussian && traits.arm == Arm::Infantry { traits.fast_rate } else { traits.rate };
    let spent = traits.lately.spent;
    let rate = play.need(RULE, rate, "each unit's rate, and the faster one of Prussian infantry")?.0;
    play.check_distance(
        RULE,
        key,
        trace,
        spent,
        if is_march { rate * i64::from(play.settings.move_distance.march_times) } else { rate },
    );
    Some(())
}

pub fn form(play: &mut Play<Ddwg>, key: Key, formation: Formation) -> Option<()> {
    let unit = &mut play[key];
    unit.traits.formation = formation;
    unit.body.abreast = match formation {
        Formation::Column => 1,
        Formation::Square => unit.body.square_side(),
        Formation::Line | Formation::Skirmish => unit.body.stands,
    };
    play.tell("form", key, &format!("formed {formation}"), Vec::new());
    play.check_formation(key, formation, play[key].traits.arm.can_take(formation));
    Some(())
}

pub fn evade(play: &mut Play<Ddwg>, key: Key, steps: &[Step]) -> Option<()> {
    let trace = note_approach(play, key, steps, "evaded")?;
    play.check_reach(key, trace.way(), trace.length());
    play[key].traits.lately.evaded = Some(play.half_turn());
    if play[key].traits.formation == Formation::Skirmish && play.is_on("battalion-gun-fate") {
        for gun in army::guns_of(play, key) {
            let mut body = play[gun].body;
            let (right, ahead) = trace.start.pose.local(body.pose.at);
            body.pose = trace.end.pose.shifted(right, ahead);
            play.place(gun, body)?;
            play.note("battalion-gun-fate", gun, &format!("evades with {}.", play.label(key)));
        }
    }
    Some(())
}

pub fn rout(play: &mut Play<Ddwg>, key: Key, steps: &[Step]) -> Option<()> {
    play.check_cause_of_rout(key);
    play.march_unmeasured(key, steps, "routed")?;
    let unit = &mut play[key];
    unit.traits.lately.rout_moves =
        if unit.state == State::Routed { unit.traits.lately.rout_moves + 1 } else { 1 };
    unit.state = State::Routed;
    army::settle_guns(play, key);
    Some(())
}

pub fn surrender(play: &mut Play<Ddwg>, key: Key) -> Option<()> {
    let body = play[key].body;
    let reach = play.settings.early_surrender.surrounded_paces.0;
    let half = body.half_width();
    let depth = body.depth();
    let beside = |side: i64| body.pose.shifted(side * (half + reach / 2), 0).rectangle(reach / 2, -depth, 0);
    let ways_out =
        [body.ahead(0, reach), body.pose.rectangle(half, -depth - reach, -depth), beside(-1), beside(1)];
    let is_surrounded = ways_out
        .iter()
        .all(|way| play.enemies(key).into_iter().any(|enemy| way.meets(&play[enemy].body.outline())));
    let has_fled = play[key].state == State::Routed && play[key].traits.lately.rout_moves > 1;
    play.breach_if(
        "early-surrender",
        key,
        [(
            !is_surrounded && !has_fled,
            "surrenders, though it is not surrounded and has not continued a rout.",
        )],
    );
    play.tell("surrender", key, "surrendered", Vec::new());
    play[key].state = State::Lost;
    army::settle_guns(play, key);
    Some(())
}

pub fn rally(play: &mut Play<Ddwg>, key: Key) -> Option<()> {
    let has_evaded = play[key].traits.lately.evaded == Some(play.half_turn());
    play.breach_if("rally-after-evade", key, [(has_evaded, "evaded in this bound, so may not rally in it.")]);
    play[key].engaged = Some(play.half_turn());
    play.tell("rally", key, "rallied", Vec::new());
    Some(())
}
