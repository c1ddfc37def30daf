//! The West Texas Gamers Association's house rules for Napoleon's Battles.

mod command;
mod fighting;
mod line_of_fire;
mod manoeuvre;
mod settings;
mod spiking;
mod towns;

use std::collections::BTreeMap;

use strum::VariantNames;

use crate::tabletop::body::Body;
use crate::tabletop::play::Outcome;
use crate::tabletop::prelude::*;
use crate::tabletop::vocabulary::{Flag, Look, Verb};

#[derive(Clone)]
pub struct Wtga;

/// The sides of this game's die.
const D10: u8 = 10;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = WtgaArm)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    #[default]
    Infantry,
    Cavalry,
    Artillery,
    General,
}

#[derive(
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    VariantNames,
    ToSchema
)]
#[schema(as = WtgaFormation)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Formation {
    #[default]
    Line,
    Column,
    Square,
    Skirmish,
    /// Spread through a town.
    Deployed,
    Limbered,
    Unlimbered,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[schema(as = WtgaTraits)]
#[serde(default, deny_unknown_fields)]
pub struct Traits {
    arm: Arm,
    formation: Formation,
    /// Its allowance in each formation.
    rates: BTreeMap<Formation, Fixed>,
    /// What the published rules add to its die, or for a general to his unit's.
    rating: i8,
    /// The general that it is listed under.
    general: Option<String>,
    corps: Option<String>,
    attached_to: Option<String>,
    /// A general's command span.
    span: Option<Fixed>,
    /// A general's response number.
    response: Option<u8>,
    /// A French general needs no roll to help in a combat.
    french: bool,
    commands_army: bool,
    has_charged: bool,
    in_grand_battery: bool,
    #[schema(ignore, value_type = Object)]
    this_turn: Deeds,
}

/// What a unit has done in its side's present turn.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Deeds {
    /// The cost of its moves.
    spent: i64,
    has_acted: bool,
    has_reformed: bool,
    has_forced: bool,
    has_spiked: bool,
    was_displaced: bool,
    joined_in_rout: bool,
    recalls: i32,
    /// How far it has fallen back from its last combat.
    bounced: i64,
    /// How far a general has been displaced.
    displaced: i64,
    /// The sum of its turns on the spot while near the enemy.
    turned: i64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display, ToSchema)]
#[schema(as = WtgaOptionalRule)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum OptionalRule {
    Fatigue,
    WrittenMessages,
    Initiative,
    FreeRolls,
    SubstituteFigures,
    Wagons,
    Observation,
}

#[derive(Default, Deserialize, ToSchema)]
#[schema(as = WtgaData)]
#[serde(default, deny_unknown_fields)]
pub struct Data {
    /// The optional rules that both sides agreed to.
    agreed: Vec<OptionalRule>,
    /// What an inch of rough ground costs.
    rough: Option<Fixed>,
    /// What a forced march adds.
    force_march: Option<Fixed>,
    /// The depth of a hill's dead zone.
    dead_zone: Option<Fixed>,
    /// In degrees to either side.
    gun_arc: Option<Fixed>,
}

#[derive(Deserialize, ToSchema)]
#[schema(as = WtgaOrder)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Order {
    Use {
        #[serde(alias = "as")]
        option: OptionalRule,
    },
    /// Claims that guns are in command, through this `general` if one is named.
    Command {
        general: Option<String>,
    },
    Declare {},
    Attach {
        target: String,
    },
    Rally {},
    Move {
        steps: Vec<Step>,
        #[serde(default)]
        forced: bool,
    },
    Form {
        #[serde(alias = "as")]
        formation: Formation,
        spacing: Option<Fixed>,
    },
    Cover {},
    Lock {
        target: String,
    },
    Spike {
        target: String,
    },
    Fire {
        target: String,
        claim: Option<i32>,
        #[serde(default)]
        needs_double: bool,
    },
    Combat {
        target: String,
        claim: Option<i32>,
    },
    Recall {},
    Bounce {
        steps: Vec<Step>,
    },
    Rout {
        steps: Vec<Step>,
    },
    Displace {
        steps: Vec<Step>,
    },
}

impl Arm {
    fn can_take(self, formation: Formation) -> bool {
        let is_for_guns = matches!(formation, Formation::Limbered | Formation::Unlimbered);
        match self {
            Self::Infantry => !is_for_guns,
            Self::Cavalry => !is_for_guns && formation != Formation::Square,
            Self::Artillery => is_for_guns || formation == Formation::Deployed,
            Self::General => false,
        }
    }
}

impl Book for Wtga {
    type Traits = Traits;
    type Data = Data;
    type Memory = ();
    type Order = Order;
    type Settings = settings::Settings;

    const LENGTH: &str = "inch";
    const LENGTHS: &str = "inches";
    const TOUCH: i64 = 20;
    const PHASES: &[&str] = &["control", "manoeuvre", "fire", "combat", "pursuit"];
    const FLAGS: &[Flag] = &[
        Flag { verb: "move", word: "forced", meaning: "Forced march" },
        Flag { verb: "fire", word: "needs_double", meaning: "The shot needs a double" },
        Flag { verb: "result", word: "captured", meaning: "Captured" },
    ];
    const CHOICES: &[(&str, &[&str])] = &[
        ("form", Formation::VARIANTS),
        ("use", &["initiative", "fatigue", "written_messages", "free_rolls", "substitute_figures"]),
    ];
    const VERBS: &[Verb] = &[
        Verb::in_phase("control", "command", ""),
        Verb::in_phase("manoeuvre", "move", "forward 3 wheel left 45 contact"),
        Verb::in_phase("manoeuvre", "form", "column"),
        Verb::in_phase("fire", "fire", "at ENEMY claim +2"),
        Verb::in_phase("combat", "combat", "against ENEMY claim -1"),
        Verb::in_any_phase("use", "initiative"),
        Verb::in_any_phase("declare", ""),
        Verb::in_any_phase("attach", "FRIEND"),
        Verb::in_any_phase("rally", ""),
        Verb::in_any_phase("cover", ""),
        Verb::in_any_phase("lock", "ENEMY"),
        Verb::in_any_phase("spike", "ENEMY"),
        Verb::in_any_phase("recall", ""),
        Verb::in_any_phase("bounce", "back 4"),
        Verb::in_any_phase("rout", "back 6"),
        Verb::in_any_phase("displace", "back 2"),
    ];

    fn look(traits: &Traits) -> Look {
        let arm = match traits.arm {
            Arm::Infantry => "infantry",
            Arm::Cavalry => "cavalry",
            Arm::Artillery => "artillery",
            Arm::General => return Look { arm: "leader", formation: String::new() },
        };
        Look { arm, formation: traits.formation.to_string() }
    }

    fn references(traits: &Traits) -> Vec<&String> {
        traits.general.iter().chain(&traits.attached_to).collect()
    }

    fn best_rate(play: &Play<Self>, key: Key) -> Option<i64> {
        play[key].traits.rates.values().map(|rate| rate.0).max()
    }

    fn host(traits: &Traits) -> Option<&String> {
        traits.attached_to.as_ref()
    }

    fn check_army(play: &mut Play<Self>) {
        for key in play.army(play.side()) {
            towns::check_deployed_cavalry(play, key);
        }
    }

    fn judge_travel(play: &mut Play<Self>, travel: &Travel, _: &[Key]) {
        manoeuvre::judge_travel(play, travel);
    }

    fn after_result(play: &mut Play<Self>, key: Key, _: &Outcome, was: State) {
        if was == State::Routed && matches!(play[key].state, State::Good | State::Disordered) {
            command::check_time_to_rally(play, key);
        }
    }

    fn take_along(play: &mut Play<Self>, key: Key, before: Body) -> Result<(), OrderFault> {
        command::take_generals_along(play, key, before)
    }

    fn begin_turn(play: &mut Play<Self>) {
        for key in play.army(play.side()) {
            play[key].traits.this_turn = Deeds::default();
        }
    }

    fn carry_out(play: &mut Play<Self>, unit: Option<Key>, order: Order) -> Result<(), OrderFault> {
        let unit = unit.ok_or_else(OrderFault::no_unit);
        match order {
            Order::Use { option } => command::use_option(play, option),
            Order::Command { general } => command::claim(play, unit?, general.as_deref())?,
            Order::Declare {} => command::declare(play, unit?),
            Order::Attach { target } => command::attach(play, unit?, play.friend(&target)?),
            Order::Rally {} => command::rally(play, unit?),
            Order::Move { steps, forced } => manoeuvre::march(play, unit?, &steps, forced)?,
            Order::Form { formation, spacing } => manoeuvre::form(play, unit?, formation, spacing)?,
            Order::Cover {} => manoeuvre::cover(play, unit?),
            Order::Lock { target } => manoeuvre::lock(play, unit?, play.enemy(&target)?),
            Order::Bounce { steps } => manoeuvre::bounce(play, unit?, &steps)?,
            Order::Rout { steps } => play.rout(unit?, &steps)?,
            Order::Displace { steps } => command::displace(play, unit?, &steps)?,
            Order::Spike { target } => spiking::spike(play, unit?, play.named(&target, None)?),
            Order::Fire { target, claim, needs_double } => {
                fighting::fire(play, unit?, play.enemy(&target)?, claim, needs_double)
            }
            Order::Combat { target, claim } => fighting::combat(play, unit?, play.enemy(&target)?, claim),
            Order::Recall {} => fighting::recall(play, unit?),
        }
        Ok(())
    }
}
