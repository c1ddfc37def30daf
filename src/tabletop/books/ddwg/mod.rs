//! The DDWG tournament rules for WRG 1685-1845. A side's turn is its bound.

mod buildings;
mod charges;
mod command;
mod distance;
mod fate_of_guns;
mod gunnery;
mod lately;
mod lists;
mod manoeuvre;
mod objectives;
mod settings;
mod shooting;
mod sight;

use strum::VariantNames;

use self::command::Claims;
use self::gunnery::Shot;
use self::lately::{Bound, Lately};
use crate::geometry::table::Point;
use crate::tabletop::play::Outcome;
use crate::tabletop::prelude::*;
use crate::tabletop::vocabulary::{Flag, Look, Verb};

#[derive(Clone)]
pub struct Ddwg;

/// The sides of this game's die.
const D6: u8 = 6;

/// The terrain that disorders troops.
const DIFFICULT: [Terrain; 5] =
    [Terrain::Bush, Terrain::Ploughed, Terrain::Rough, Terrain::Woods, Terrain::Corn];
/// Corn counts as open woods, for movement and for sight.
const WOODS: [Terrain; 2] = [Terrain::Woods, Terrain::Corn];

// The staff come last, in rising rank.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize, ToSchema)]
#[schema(as = DdwgArm)]
#[serde(rename_all = "snake_case")]
pub enum Arm {
    #[default]
    Infantry,
    Cavalry,
    Battery,
    BattalionGun,
    Brigadier,
    General,
    ChiefOfStaff,
    Commander,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = DdwgGrade)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Elite,
    Veteran,
    Soldier,
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, strum::Display, VariantNames, ToSchema)]
#[schema(as = DdwgFormation)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Formation {
    #[default]
    Line,
    Column,
    Square,
    Skirmish,
}

#[derive(Clone, Default, Serialize, Deserialize, ToSchema)]
#[schema(as = DdwgTraits)]
#[serde(default, deny_unknown_fields)]
pub struct Traits {
    arm: Arm,
    formation: Formation,
    grade: Option<Grade>,
    open_order: bool,
    irregular: bool,
    prussian: bool,
    russian_cossacks: bool,
    howitzer: bool,
    /// At full price.
    points: Option<u32>,
    /// Who commands it directly.
    general: Option<String>,
    /// A battalion gun's unit.
    parent: Option<String>,
    /// A regular general's zone of control.
    zone: Option<Fixed>,
    rate: Option<Fixed>,
    /// The faster rate of Prussian infantry.
    fast_rate: Option<Fixed>,
    range: Option<Fixed>,
    short_range: Option<Fixed>,
    /// Gun models.
    models: u8,
    /// The score with which each gun model hits.
    hits_on: Option<u8>,
    #[schema(ignore, value_type = Object)]
    lately: Lately,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[schema(as = DdwgList)]
#[serde(default, deny_unknown_fields)]
pub struct List {
    name: String,
    /// Those of the list's notes that the army relies on.
    notes: Vec<u8>,
    /// Whether it allows field defences.
    defences: bool,
    /// The most models that it allows in a battery.
    battery_cap: Option<u8>,
    deployment: Vec<Point>,
}

#[derive(Default, Deserialize, ToSchema)]
#[schema(as = DdwgData)]
#[serde(default, deny_unknown_fields)]
pub struct Data {
    /// The order of a bound's phases.
    sequence: Option<Vec<String>>,
    lists: Option<[List; 2]>,
    /// What a pace costs in bush.
    bush: Option<Fixed>,
    /// What a pace costs in open woods.
    open_woods: Option<Fixed>,
    /// The paces lost at a minor obstacle.
    obstacle: Option<Fixed>,
    cossack_rule: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, strum::Display, VariantNames, ToSchema)]
#[schema(as = DdwgTest)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Test {
    #[default]
    Reaction,
    Opposition,
    Response,
}

#[derive(Deserialize, ToSchema)]
#[schema(as = DdwgOrder)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum Order {
    /// `steady` claims that it does not count as disordered, and `bold` that the commander lends his rating.
    Test {
        #[serde(alias = "as", default)]
        test: Test,
        #[serde(default)]
        steady: bool,
        #[serde(default)]
        bold: bool,
    },
    Fail {},
    Override {
        target: String,
    },
    Control {
        general: String,
    },
    Charge {
        target: String,
        #[serde(default)]
        steps: Vec<Step>,
        #[serde(default)]
        flank: bool,
    },
    Evade {
        steps: Vec<Step>,
    },
    Rout {
        steps: Vec<Step>,
    },
    Surrender {},
    Rally {},
    Shoot {
        target: String,
        with: Option<String>,
        #[serde(default)]
        consolation: bool,
        /// Guns fire roundshot or shell unless this is said.
        #[serde(default)]
        canister: bool,
    },
    Ignite {
        at: Point,
    },
    /// Claims that shot has destroyed a gun.
    Destroy {
        target: String,
    },
    Melee {
        target: String,
        #[serde(default)]
        steady: bool,
    },
    Move {
        steps: Vec<Step>,
        #[serde(default)]
        march: bool,
        #[serde(default)]
        manhandled: bool,
    },
    Form {
        #[serde(alias = "as")]
        formation: Formation,
    },
    Entrench {},
    /// Claims the objective that it is at, or that it is `contested`.
    Hold {
        #[serde(default)]
        contested: bool,
    },
}

impl Arm {
    fn is_staff(self) -> bool {
        self >= Self::Brigadier
    }

    fn can_take(self, formation: Formation) -> bool {
        match self {
            Self::Infantry => true,
            Self::Cavalry => formation != Formation::Square,
            _ => self.is_guns() && matches!(formation, Formation::Line | Formation::Column),
        }
    }

    fn is_guns(self) -> bool {
        matches!(self, Self::Battery | Self::BattalionGun)
    }
}

impl Book for Ddwg {
    type Traits = Traits;
    type Data = Data;
    type Memory = ();
    type Order = Order;
    type Settings = settings::Settings;

    const LENGTH: &str = "pace";
    const LENGTHS: &str = "paces";
    const TOUCH: i64 = ONE;
    const PHASES: &[&str] = &["reaction", "response", "shooting", "hand_to_hand", "manoeuvre"];
    const FLAGS: &[Flag] = &[
        Flag { verb: "move", word: "march", meaning: "March move" },
        Flag { verb: "move", word: "manhandled", meaning: "Manhandled" },
        Flag { verb: "charge", word: "flank", meaning: "Charge on a flank" },
        Flag { verb: "shoot", word: "consolation", meaning: "Claim a consolation hit" },
        Flag { verb: "shoot", word: "canister", meaning: "Canister, and not roundshot or shell" },
        Flag { verb: "melee", word: "steady", meaning: "Fights as steady" },
        Flag { verb: "test", word: "steady", meaning: "Tests as steady" },
        Flag { verb: "test", word: "bold", meaning: "Tests as under a bold general" },
        Flag { verb: "hold", word: "contested", meaning: "The objective is contested" },
        Flag { verb: "result", word: "captured", meaning: "Captured" },
    ];
    const CHOICES: &[(&str, &[&str])] = &[("form", Formation::VARIANTS), ("test", Test::VARIANTS)];
    const VERBS: &[Verb] = &[
        Verb::in_phase("response", "evade", "back 100"),
        Verb::in_phase("shooting", "shoot", "at ENEMY"),
        Verb::in_phase("shooting", "ignite", "at 300,200"),
        Verb::in_phase("hand_to_hand", "melee", "ENEMY"),
        Verb::in_phase("manoeuvre", "move", "forward 100 wheel left 30"),
        Verb::in_phase("manoeuvre", "form", "column"),
        Verb::in_phase("manoeuvre", "entrench", ""),
        Verb::in_phase("manoeuvre", "rally", ""),
        Verb::in_any_phase("charge", "ENEMY contact"),
        Verb::in_any_phase("test", "reaction"),
        Verb::in_any_phase("fail", ""),
        Verb::in_any_phase("override", "FRIEND"),
        Verb::in_any_phase("control", "general FRIEND"),
        Verb::in_any_phase("rout", "back 150"),
        Verb::in_any_phase("surrender", ""),
        Verb::in_any_phase("destroy", "ENEMY"),
        Verb::in_any_phase("hold", ""),
    ];

    fn phases(data: &Data) -> Vec<String> {
        data.sequence.clone().unwrap_or_else(|| Self::PHASES.iter().map(ToString::to_string).collect())
    }

    fn look(traits: &Traits) -> Look {
        match traits.arm {
            Arm::Infantry => Look { arm: "infantry", formation: traits.formation.to_string() },
            Arm::Cavalry => Look { arm: "cavalry", formation: traits.formation.to_string() },
            Arm::Battery | Arm::BattalionGun => Look { arm: "artillery", formation: String::new() },
            _ => Look { arm: "leader", formation: String::new() },
        }
    }

    fn references(traits: &Traits) -> Vec<&String> {
        traits.general.iter().chain(&traits.parent).collect()
    }

    fn best_rate(play: &Play<Self>, key: Key) -> Option<i64> {
        let traits = &play[key].traits;
        traits.rate.iter().chain(&traits.fast_rate).map(|rate| rate.0).max()
    }

    fn defences(traits: &Traits) -> Option<[Point; 2]> {
        traits.lately.defences
    }

    fn check_army(play: &mut Play<Self>) {
        lists::check_list(play);
        lists::check_entrenchments(play);
    }

    fn check_deployment(play: &mut Play<Self>) {
        lists::check_deployment(play);
        buildings::check_set_up(play);
    }

    fn judge_travel(play: &mut Play<Self>, travel: &Travel, _: &[Key]) {
        manoeuvre::judge_travel(play, travel);
    }

    fn begin_turn(play: &mut Play<Self>) {
        for key in play.army(play.side()) {
            play[key].traits.lately.this_bound = Bound::default();
        }
        for key in play.army(play.side().enemy()) {
            play[key].traits.lately.advancing = Vec::new();
            play[key].traits.lately.first_target = None;
        }
    }

    fn carry_out(play: &mut Play<Self>, unit: Option<Key>, order: Order) -> Result<(), OrderFault> {
        let key = unit.ok_or_else(OrderFault::no_unit)?;
        match order {
            Order::Test { test, steady, bold } => command::test(play, key, test, Claims { steady, bold }),
            Order::Fail {} => command::fail(play, key),
            Order::Override { target } => command::overrule(play, key, play.friend(&target)?),
            Order::Control { general } => command::control(play, key, play.friend(&general)?),
            Order::Charge { target, steps, flank } => {
                charges::charge(play, key, play.enemy(&target)?, &steps, flank)?
            }
            Order::Melee { target, steady } => command::melee(play, key, play.enemy(&target)?, steady),
            Order::Shoot { target, with, consolation, canister } => {
                let target = play.enemy(&target)?;
                let partner = with.map(|id| play.friend(&id)).transpose()?;
                let shot = if canister { Shot::Canister } else { Shot::RoundshotOrShell };
                shooting::shoot(play, key, target, partner, shot, consolation)
            }
            Order::Ignite { at } => shooting::ignite(play, key, at),
            Order::Destroy { target } => gunnery::destroy(play, key, play.enemy(&target)?),
            Order::Move { steps, march, manhandled } => {
                manoeuvre::march(play, key, &steps, march, manhandled)?
            }
            Order::Form { formation } => manoeuvre::form(play, key, formation)?,
            Order::Evade { steps } => manoeuvre::evade(play, key, &steps)?,
            Order::Rout { steps } => manoeuvre::rout(play, key, &steps)?,
            Order::Surrender {} => manoeuvre::surrender(play, key),
            Order::Rally {} => manoeuvre::rally(play, key),
            Order::Entrench {} => lists::entrench(play, key),
            Order::Hold { contested } => objectives::hold(play, key, contested)?,
        }
        Ok(())
    }

    fn after_result(play: &mut Play<Self>, key: Key, outcome: &Outcome, was: State) {
        manoeuvre::judge_result(play, key, outcome, was);
        fate_of_guns::judge_result(play, key, outcome);
    }

    fn end_turn(play: &mut Play<Self>) {
        objectives::note_contested(play);
        buildings::check_in_play(play);
    }
}
