//! Whole games from a seed, played by the book.
//!
//! Each brigade advances down its own lane, calls in its skirmishers, and then trades fire and
//! assaults. The drill keeps to both hex books by its own measurements, and never asks a check.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::geometry::Hex;
use crate::hexgame::model::{Counter, Formation, Light, Phase, Play, State};
use crate::hexgame::play::Battle;
use crate::ruling::Side;

const LANE: i32 = 8;
const DEPTH: i32 = 44;
/// Beyond this gap between the lines, skirmishers are safe from the enemy's cavalry.
const SKIRMISH_GAP: i32 = 7;

/// A brigade's units: the id's ending, the column within the lane, and the rows ahead of the line.
const POSTS: [(&str, i32, i32); 7] = [
    ("line", 1, 0),
    ("light", 3, 0),
    ("screen", 3, 1),
    ("chief", 3, 0),
    ("guns", 5, 0),
    ("horse", 5, -6),
    ("wagon", 3, -7),
];

pub fn scenario(rng: &mut Rng, book: &str, brigades: i32) -> Value {
    let mut units = Vec::new();
    for (lane, side) in (0..brigades).flat_map(|lane| Side::BOTH.map(|side| (lane, side))) {
        let front = if side == Side::First { rng.i32(12..17) } else { DEPTH - rng.i32(13..18) };
        let name = ["french", "allied"][side];
        for (post, column, ahead) in POSTS {
            let mut unit = match post {
                "line" => json!({"formation": "line", "strength": rng.u32(500..900)}),
                "light" => json!({"class": "light", "formation": "column", "strength": rng.u32(500..900)}),
                "screen" => {
                    json!({"class": "light", "formation": "skirmish", "strength": 80, "parent": id(side, lane, "light")})
                }
                "chief" => json!({"arm": "leader"}),
                "guns" => json!({"arm": "artillery", "strength": 6}),
                "horse" => json!({"arm": "cavalry", "class": "light", "strength": rng.u32(250..500)}),
                _ => json!({"arm": "wagon", "strength": 2}),
            };
            unit["id"] = id(side, lane, post).into();
            unit["side"] = name.into();
            unit["command"] = format!("{name}/{lane}").into();
            unit["at"] = json!([lane * LANE + column, front + ahead * forward(side)]);
            unit["facing"] = ["se", "nw"][side].into();
            units.push(unit);
        }
    }
    // Cover stays in the last column of each lane, where it breaks sight and hinders nobody.
    let mut cover = || -> Vec<_> {
        (0..brigades * 3).map(|n| json!([n / 3 * LANE + 7, rng.i32(0..DEPTH / 2) * 2])).collect()
    };
    let (woods, chateaux): (_, Vec<_>) =
        (cover(), (0..brigades).map(|lane| json!([lane * LANE + 7, 1])).collect());
    json!({
        "format": 1, "rulebook": book, "sides": ["french", "allied"], "fog": rng.u8(..4) > 0,
        "play": if rng.bool() { "turns" } else { "phases" },
        "clock": {"start": format!("1815-06-18T{}:00", rng.u8(17..20)), "first_light": "05:00", "nightfall": "20:00",
                  "day_minutes": 30, "night_minutes": 270, "turns": 14},
        "map": {"width": brigades * LANE, "height": DEPTH, "terrain": {"woods": woods, "chateau": chateaux}},
        "units": units,
    })
}

pub fn id(side: Side, lane: i32, post: &str) -> String {
    format!("{}{lane}-{post}", ["f", "a"][side])
}

/// The way that a side's rows count towards the enemy.
pub fn forward(side: Side) -> i32 {
    [1, -1][side]
}

/// A path of so many rows, forward or back.
pub fn rows(unit: &Counter, count: i32) -> Vec<Hex> {
    (1..=count.abs())
        .map(|step| Hex::new(unit.at.x, unit.at.y + step * count.signum() * forward(unit.side)))
        .collect()
}

/// A careful player's file for the move in hand.
pub fn careful_turn(rng: &mut Rng, battle: &Battle) -> Value {
    let in_hand = battle.state.in_hand;
    let mut phases = json!({});
    for &phase in in_hand.phases() {
        let brigades = (0..battle.scenario.map.width() / LANE).map(|lane| Brigade {
            battle,
            side: in_hand.sender(),
            lane,
        });
        phases[phase.to_string()] =
            brigades.flat_map(|brigade| brigade.orders(rng, phase).unwrap_or_default()).collect();
    }
    json!({"format": 1, "turn": in_hand.turn, "side": battle.scenario.sides[in_hand.sender()], "phases": phases})
}

pub struct Brigade<'a> {
    pub battle: &'a Battle,
    pub side: Side,
    pub lane: i32,
}

impl Brigade<'_> {
    pub fn own(&self, post: &str) -> Option<&Counter> {
        self.battle
            .state
            .position
            .find(self.side, &id(self.side, self.lane, post))
            .filter(|unit| unit.on_map())
    }

    pub fn enemy(&self, post: &str) -> Option<&Counter> {
        self.battle.state.position.find(self.side.enemy(), &id(self.side.enemy(), self.lane, post))
    }

    /// Rows between the two lines.
    pub fn gap(&self) -> Option<i32> {
        Some((self.own("line")?.at.y - self.enemy("line")?.at.y).abs())
    }

    /// Each turn, one side's light battalion in every third lane goes in.
    fn assaults(&self) -> bool {
        let turn = self.battle.state.in_hand.turn as i32;
        self.gap() == Some(2)
            && self.battle.light() == Light::Day
            && (turn + self.lane + self.side as i32) % 3 == 0
    }

    fn orders(&self, rng: &mut Rng, phase: Phase) -> Option<Vec<Value>> {
        let engaged = self.gap()? == 2;
        let dark = self.battle.light() == Light::Night;
        let mut volley = |post| {
            let unit = self.own(post).filter(|unit| !unit.is_in(Formation::Limbered))?;
            let target = self.enemy(post)?;
            let left = if post == "guns" { target.strength } else { target.strength - rng.u32(5..15) };
            Some([
                json!({"do": "fire", "units": [unit.id], "target": target.at}),
                json!({"do": "result", "hex": target.at, "strength": left}),
            ])
        };
        match phase {
            Phase::Movement => self.movement(rng),
            Phase::OffensiveFire | Phase::DefensiveFire if engaged && !dark => {
                Some(["line", "guns"].into_iter().filter_map(&mut volley).flatten().collect())
            }
            Phase::Melee if self.assaults() => {
                let unit = self.own("light")?;
                let target = self.enemy("light")?;
                // By phases, the movement file may only just have closed the gap.
                if self.battle.scenario.play == Play::Phases && unit.at.distance(target.at) > 1 {
                    return None;
                }
                let repulse = json!({"do": "result", "unit": unit.id, "state": "disordered", "at": self.own("chief")?.at});
                Some(vec![json!({"do": "melee", "units": [unit.id], "target": target.at}), repulse])
            }
            _ => None,
        }
    }

    fn movement(&self, rng: &mut Rng) -> Option<Vec<Value>> {
        let gap = self.gap()?;
        let light = self.own("light")?;
        let march = |unit: &Counter, count| json!({"do": "move", "unit": unit.id, "path": rows(unit, count)});
        let mut orders = Vec::new();
        orders.extend(
            (light.state == State::Disordered)
                .then(|| json!({"do": "result", "unit": light.id, "state": "good"})),
        );
        let steps = if self.battle.light() == Light::Night { 0 } else { rng.i32(1..=3).min(gap - 2) };
        let screen = if gap - steps <= SKIRMISH_GAP { self.own("screen") } else { None };
        orders.extend(
            screen
                .into_iter()
                .flat_map(|screen| [march(screen, -1), json!({"do": "rejoin", "unit": screen.id})]),
        );
        let marching =
            POSTS.into_iter().filter(|(post, ..)| steps > 0 && (*post != "screen" || screen.is_none()));
        orders.extend(marching.filter_map(|(post, ..)| self.own(post)).map(|unit| march(unit, steps)));
        if gap - steps == 2 {
            orders.push(json!({"do": "form", "unit": self.own("guns")?.id, "formation": "unlimbered"}));
        }
        orders.extend(self.assaults().then(|| march(light, 1)));
        Some(orders)
    }
}
