//! A club's amendments to Le Petit Empereur. Units that touch are a corps, and each rank of a line is its own.

mod corps;
mod fighting;
mod manoeuvre;
mod settings;
mod zones;

use crate::tabletop::play::Outcome;
use crate::tabletop::prelude::*;
use crate::tabletop::vocabulary::{Flag, Look, Verb};

#[derive(Clone)]
pub struct Lpe;

/// The sides of this game's die.
const D6: u8 = 6;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = LpeArm)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    #[default]
    Infantry,
    Cavalry,
    Artillery,
    Light,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, strum::Display, ToSchema)]
#[schema(as = LpeFormation)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Formation {
    #[default]
    Line,
    Column,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[schema(as = LpeTraits)]
#[serde(default, deny_unknown_fields)]
pub struct Traits {
    arm: Arm,
    formation: Formation,
    /// In line and in column. Infantry has the book's.
    rates: Option<[Fixed; 2]>,
    #[schema(ignore)]
    spent: i64,
    /// Guns that an enemy has turned on, and that have yet to fight him.
    #[schema(ignore)]
    is_pinned: bool,
    #[schema(ignore, value_type = Object)]
    this_turn: Deeds,
}

/// What a unit has done in its side's present turn.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Deeds {
    /// The unit that it was placed behind in a snake.
    follows: Option<Key>,
    /// The enemy zones that it has moved in, and for which it has yet to be judged.
    zones: Vec<zones::Visit>,
    melees: Vec<fighting::Melee>,
}

#[derive(Default, Deserialize, ToSchema)]
#[schema(as = LpeData)]
#[serde(default, deny_unknown_fields)]
pub struct Data {
    /// Each side's morale clock at the start.
    clocks: Option<[u8; 2]>,
    /// Which other arm may pass through which.
    passes: Option<Vec<[Arm; 2]>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Memory {
    clocks: [Option<u8>; 2],
    /// Troops other than artillery and light troops have fired in this turn.
    is_past_the_guns: bool,
    /// This turn's moves are over, and have been judged as a whole.
    #[serde(default)]
    is_past_the_moves: bool,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[schema(as = LpeHand)]
#[serde(rename_all = "snake_case")]
pub enum Hand {
    Left = -1,
    #[default]
    Right = 1,
}

#[derive(Deserialize, ToSchema)]
#[schema(as = LpeOrder)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Order {
    /// The sender's morale clock.
    Clock {
        #[serde(alias = "as")]
        value: u8,
    },
    Rally {},
    Fire {
        target: String,
    },
    Move {
        steps: Vec<Step>,
        #[serde(default)]
        corps: bool,
    },
    /// The whole corps turns, from line to column or back.
    Face {
        #[serde(alias = "as")]
        hand: Hand,
    },
    Snake {
        steps: Vec<Step>,
    },
    ComeOnLine {
        #[serde(alias = "as", default)]
        hand: Hand,
        count: Option<usize>,
    },
    Melee {
        target: String,
        claim: Option<i32>,
    },
    /// With a `target`, it then turns on those guns.
    FollowUp {
        #[serde(default)]
        steps: Vec<Step>,
        target: Option<String>,
    },
}

impl Book for Lpe {
    type Traits = Traits;
    type Data = Data;
    type Memory = Memory;
    type Order = Order;
    type Settings = settings::Settings;

    const LENGTH: &str = "inch";
    const LENGTHS: &str = "inches";
    const TOUCH: i64 = 20;
    const PHASES: &[&str] = &["rally", "fire", "move", "melee", "follow_up"];
    const FLAGS: &[Flag] = &[
        Flag { verb: "move", word: "corps", meaning: "Move with its whole corps" },
        Flag { verb: "result", word: "captured", meaning: "Captured" },
    ];
    const PASSING_RULE: Option<&str> = Some("interpenetration");
    const CHOICES: &[(&str, &[&str])] = &[("face", &["right", "left"]), ("come_on_line", &["right", "left"])];
    const VERBS: &[Verb] = &[
        Verb::in_phase("rally", "rally", ""),
        Verb::in_phase("fire", "fire", "at ENEMY"),
        Verb::in_phase("move", "move", "corps forward 3"),
        Verb::in_phase("move", "face", "right"),
        Verb::in_phase("move", "snake", "forward 1 turn left 90 forward 3"),
        Verb::in_phase("move", "come_on_line", "left"),
        Verb::in_phase("melee", "melee", "ENEMY claim -2"),
        Verb::in_phase("follow_up", "follow_up", "forward 1 against ENEMY"),
        Verb::in_any_phase("clock", "5"),
    ];

    fn look(traits: &Traits) -> Look {
        let arm = match traits.arm {
            Arm::Infantry | Arm::Light => "infantry",
            Arm::Cavalry => "cavalry",
            Arm::Artillery => "artillery",
        };
        Look { arm, formation: traits.formation.to_string() }
    }

    fn references(_: &Traits) -> Vec<&String> {
        Vec::new()
    }

    fn best_rate(play: &Play<Self>, key: Key) -> Option<i64> {
        manoeuvre::rates(play, key).map(|[line, column]| line.0.max(column.0))
    }

    fn begin_turn(play: &mut Play<Self>) {
        play.position.memory.is_past_the_guns = false;
        play.position.memory.is_past_the_moves = false;
        for key in play.army(play.side()) {
            play[key].traits.spent = 0;
            play[key].traits.this_turn = Deeds::default();
        }
    }

    fn judge_travel(play: &mut Play<Self>, travel: &Travel, with: &[Key]) {
        manoeuvre::judge_travel(play, travel, with);
    }

    fn carry_out(play: &mut Play<Self>, unit: Option<Key>, order: Order) -> Result<(), OrderFault> {
        if matches!(order, Order::Melee { .. } | Order::FollowUp { .. }) {
            manoeuvre::end_moves(play);
        }
        let unit = unit.ok_or_else(OrderFault::no_unit);
        match order {
            Order::Clock { value } => fighting::set_clock(play, value),
            Order::Rally {} => fighting::rally(play, unit?),
            Order::Fire { target } => fighting::fire(play, unit?, play.enemy(&target)?),
            Order::Melee { target, claim } => fighting::melee(play, unit?, play.enemy(&target)?, claim),
            Order::FollowUp { steps, target } => fighting::follow_up(play, unit?, &steps, target.as_deref())?,
            Order::Move { steps, corps: false } => manoeuvre::march(play, &[unit?], &steps)?,
            Order::Move { steps, corps: true } => manoeuvre::march(play, &corps::corps(play, unit?), &steps)?,
            Order::Face { hand } => manoeuvre::face(play, unit?, hand)?,
            Order::Snake { steps } => manoeuvre::snake(play, unit?, &steps)?,
            Order::ComeOnLine { hand, count } => manoeuvre::come_on_line(play, unit?, hand, count)?,
        }
        Ok(())
    }

    fn after_result(play: &mut Play<Self>, key: Key, outcome: &Outcome, was: State) {
        fighting::note_defeat(play, key, outcome, was);
        if !play.touches_enemy(key) {
            play[key].traits.is_pinned = false;
        }
    }

    fn end_turn(play: &mut Play<Self>) {
        manoeuvre::end_moves(play);
        for key in play.army(play.side()) {
            zones::judge_follow_up(play, key);
        }
        fighting::check_pinned_guns(play);
    }
}
