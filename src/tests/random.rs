//! Seeded battles in close country, played by sides that break rules freely.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::geometry::{Facing, Hex, Hexside};
use crate::hexgame::model::{Arm, Counter, Phase};
use crate::hexgame::play::Battle;
use crate::ruling::Side;

pub const SIZE: i32 = 22;

pub fn hex(rng: &mut Rng) -> Hex {
    Hex::new(rng.i32(0..SIZE), rng.i32(0..SIZE))
}

pub fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn near(rng: &mut Rng, centre: Hex, radius: u32) -> Hex {
    let hexes: Vec<_> =
        centre.disc(radius).filter(|hex| (0..SIZE).contains(&hex.x) && (0..SIZE).contains(&hex.y)).collect();
    pick(rng, &hexes)
}

pub fn scenario(rng: &mut Rng, book: &str) -> Value {
    let mut ground: Vec<_> = (0..SIZE * SIZE).map(|n| Hex::new(n % SIZE, n / SIZE)).collect();
    rng.shuffle(&mut ground);
    let woods = pick(rng, &[50, 110, 170]);
    let mut take = |count: usize| ground.split_off(ground.len() - count);
    let terrain = json!({"woods": take(woods), "village": take(15), "chateau": take(5), "water": take(10), "rough": take(10)});
    let (column, hills) = (rng.i32(0..SIZE), take(15));
    let road: Vec<_> = (0..SIZE).map(|y| json!([column, y, "s"])).collect();

    let mut units: Vec<Value> = Vec::new();
    for (side, prefix) in [("french", 'f'), ("allied", 'a')] {
        for brigade in 0..4 {
            let centre = hex(rng);
            for number in 0..5 {
                let (id, parent) = (format!("{prefix}{brigade}-{number}"), format!("{prefix}{brigade}-0"));
                let mut unit = unit(rng, number, &parent);
                let common = json!({
                    "id": id, "name": format!("The {id}"), "side": side, "at": near(rng, centre, 2),
                    "facing": pick(rng, &Facing::ALL), "command": format!("{side}/{brigade}"), "fixed": rng.u8(..12) == 0,
                    "state": pick(rng, &["good", "good", "good", "disordered", "disordered", "routed"]),
                    "fatigue": pick(rng, &[0, 0, 0, 7, 9]), "ammo": pick(rng, &["normal", "normal", "normal", "out"]),
                });
                unit.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
                if !units.iter().any(|other| other["at"] == unit["at"] && other["side"] != side) {
                    units.push(unit);
                }
            }
        }
    }
    json!({
        "format": 1, "rulebook": book, "sides": ["french", "allied"], "fog": true,
        "play": pick(rng, &["turns", "turns", "phases"]),
        "clock": {"start": format!("1815-06-18T{}", pick(rng, &["12:00", "19:45", "19:45", "23:00", "04:00"])),
                  "first_light": "05:00", "nightfall": "20:00", "turns": 40},
        "map": {"width": SIZE, "height": SIZE, "terrain": terrain, "elevation": {"10": hills}, "edges": {"road": road}},
        "units": units,
    })
}

fn unit(rng: &mut Rng, number: u32, parent: &str) -> Value {
    let class = pick(rng, &["line", "light"]);
    match if number < 2 { number } else { rng.u32(..7) } {
        0 => {
            json!({"class": class, "formation": pick(rng, &["line", "column", "square"]), "strength": pick(rng, &[70, 150, 600])})
        }
        1 => json!({"class": class, "formation": "skirmish", "strength": 60, "parent": parent}),
        2 => {
            json!({"arm": "cavalry", "formation": pick(rng, &["squadron", "piquet"]), "strength": 60, "parent": format!("{parent}-horse")})
        }
        3 => json!({"arm": "cavalry", "strength": pick(rng, &[80, 400])}),
        4 => json!({"arm": "artillery", "formation": pick(rng, &["limbered", "unlimbered"]), "strength": 6}),
        5 => json!({"arm": "leader", "class": pick(rng, &["brigade", "corps"])}),
        _ => json!({"arm": "wagon", "strength": 2}),
    }
}

/// A file for the move in hand, written from only what its sender knows.
pub fn turn(rng: &mut Rng, battle: &Battle) -> Value {
    let in_hand = battle.to_play().unwrap();
    let mut writer = Writer::new(rng, battle, in_hand.sender());
    let mut phases = json!({});
    for &phase in in_hand.phases() {
        let mut actions = Vec::new();
        for index in 0..writer.army.len() {
            actions.extend(writer.orders(index, phase));
        }
        phases[phase.to_string()] = actions.into();
    }
    json!({"format": 1, "turn": in_hand.turn, "side": battle.scenario.sides[in_hand.sender()], "phases": phases})
}

struct Writer<'a> {
    rng: &'a mut Rng,
    turn: u32,
    army: Vec<Counter>,
    enemies: Vec<Hex>,
}

impl<'a> Writer<'a> {
    fn new(rng: &'a mut Rng, battle: &Battle, side: Side) -> Self {
        let seen = battle.state.knowledge[side].sightings().filter(|(_, seen)| seen.in_view);
        let (army, enemies) =
            (battle.state.position.army(side).cloned().collect(), seen.map(|(_, seen)| seen.at).collect());
        Self { rng, turn: battle.state.in_hand.turn, army, enemies }
    }

    fn path(&mut self, index: usize, steps: usize) -> Vec<Hex> {
        let heading = pick(self.rng, &Hexside::ALL);
        let mut path = Vec::new();
        for _ in 0..steps {
            let next = self.army[index].at.step(heading.turned(pick(self.rng, &[0, 0, 1, 5])));
            if (0..SIZE).contains(&next.x) && (0..SIZE).contains(&next.y) {
                self.army[index].unit.at = next;
                path.push(next);
            }
        }
        path
    }

    fn orders(&mut self, index: usize, phase: Phase) -> Vec<Value> {
        let (unit, roll) = (self.army[index].clone(), self.rng.u8(..12));
        let (id, at) = (&unit.id, unit.at);
        let enemy_within =
            |range| self.enemies.iter().copied().find(|enemy| (1..=range).contains(&enemy.distance(at)));
        let (adjacent, in_range) = (enemy_within(1), enemy_within(3));
        match (phase, roll) {
            (Phase::Movement, 0..4) => {
                let steps = self.rng.usize(1..7);
                vec![
                    json!({"do": "move", "unit": id, "path": self.path(index, steps), "facing": pick(self.rng, &Facing::ALL)}),
                ]
            }
            (Phase::Movement, 4) if unit.is_battalion() && unit.strength > 80 => {
                vec![
                    json!({"do": "detach", "unit": id, "as": format!("{id}-d{}", self.turn), "strength": 70}),
                ]
            }
            (Phase::Movement, 5) if self.rng.u8(..4) == 0 => {
                self.army[index].unit.at = near(self.rng, at, 4);
                vec![json!({"do": "result", "unit": id, "at": self.army[index].at})]
            }
            (Phase::Movement, 6) => {
                vec![json!({"do": "result", "unit": id, "state": pick(self.rng, &["good", "routed"])})]
            }
            (Phase::OffensiveFire | Phase::DefensiveFire, 0..3) if unit.arm.fights() => {
                let target = in_range.unwrap_or_else(|| near(self.rng, at, 3));
                (target != at)
                    .then(|| json!({"do": "fire", "units": [id], "target": target}))
                    .into_iter()
                    .collect()
            }
            (Phase::Charge, 0..3) if unit.arm == Arm::Cavalry => {
                let path = if adjacent.is_some() { Vec::new() } else { self.path(index, 2) };
                vec![json!({"do": "charge", "unit": id, "path": path, "target": adjacent})]
            }
            (Phase::Melee, 0..6) if adjacent.is_some() => vec![
                json!({"do": "melee", "units": [id], "target": adjacent}),
                json!({"do": "result", "unit": id, "state": "disordered"}),
            ],
            _ => Vec::new(),
        }
    }
}

/// A save names all the parts of a unit by one id, which must not look like a numbered part.
pub fn scenario_for_saves(rng: &mut Rng, book: &str) -> Value {
    let mut text = scenario(rng, book).to_string();
    for number in 0..5 {
        text = text.replace(&format!("-{number}\""), &format!("x{number}\""));
    }
    text.parse().unwrap()
}
