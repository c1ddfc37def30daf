//! The position as one reader knows it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{EnemyView, Reader};
use crate::engine::Battle;
use crate::game::{
    Ammo, Arm, Assumption, Class, Clock, Counter, Formation, Light, Objective, Place, Presence, Scenario,
    Side, State,
};
use crate::geometry::{Facing, Hex};

/// The move in hand.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct ToPlay {
    /// Absent, like `time` and `light`, in a game that is custody only.
    pub turn: Option<u32>,
    pub side: String,
    pub phases: Vec<String>,
    pub time: Option<String>,
    pub light: Option<Light>,
}

impl ToPlay {
    pub fn of(battle: &Battle) -> Option<Self> {
        let in_hand = battle.to_play()?;
        Some(Self {
            turn: Some(in_hand.turn),
            side: battle.scenario.sides[in_hand.sender()].clone(),
            phases: in_hand.phases(battle.scenario.play).iter().map(ToString::to_string).collect(),
            time: Some(battle.state.time.format(Clock::FORMAT).to_string()),
            light: Some(battle.light()),
        })
    }

    pub fn in_custody(side: &str) -> Self {
        Self { turn: None, side: side.into(), phases: Vec::new(), time: None, light: None }
    }
}

/// A group of reinforcements that may come on.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Due {
    pub group: String,
    pub entries: Vec<Hex>,
    pub units: Vec<String>,
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Situation {
    /// On a measured table, in place of `units` and `enemy`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stands: Vec<super::Stands>,
    pub view: String,
    pub to_play: Option<ToPlay>,
    /// The reader's own units, or for the umpire both armies. Each stack is listed from the top down.
    pub units: Vec<UnitView>,
    pub enemy: Vec<EnemyView>,
    /// In a side's narrow view: it is shown only enemies within this many hexes, on a clear line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sure_sight: Option<u32>,
    pub due: Vec<Due>,
    /// Both sides see these.
    pub prisoners: Vec<Prisoners>,
    /// Victory points forfeited so far, by side. Under fog a side is told only its own.
    pub penalties: std::collections::BTreeMap<String, u64>,
    pub objectives: Vec<Objective>,
    pub places: Vec<Place>,
    /// The scenario's guessed values that the two sides have not both confirmed.
    pub assumed: Vec<Assumption>,
    /// What each of those was taken to be.
    pub assumed_in_words: Vec<String>,
    /// At night, by side: the lines as nightfall froze them. A side is told only its own.
    pub night_lines: std::collections::BTreeMap<String, NightLines>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct NightLines {
    own: Vec<Hex>,
    /// As the side had last seen it.
    enemy: Vec<Hex>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Prisoners {
    id: String,
    name: Option<String>,
    side: String,
    strength: u32,
    at: Hex,
    ordered_to: Option<Hex>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct UnitView {
    id: String,
    name: Option<String>,
    side: String,
    arm: Arm,
    class: Option<Class>,
    formation: Option<Formation>,
    strength: u32,
    at: Hex,
    facing: Facing,
    command: Option<String>,
    parent: Option<String>,
    state: State,
    fatigue: u8,
    ammo: Ammo,
    fixed: bool,
    isolated: Option<bool>,
}

impl Situation {
    pub fn of(battle: &Battle, reader: Reader) -> Self {
        let (scenario, state) = (&*battle.scenario, &battle.state);
        let armies =
            Side::BOTH.into_iter().filter(|side| reader == Reader::Umpire || reader == Reader::Side(*side));
        let view = |unit: &Counter| UnitView {
            id: unit.id.clone(),
            name: unit.name.clone(),
            side: scenario.sides[unit.side].clone(),
            arm: unit.arm,
            class: unit.class,
            formation: unit.formation,
            strength: unit.strength,
            at: unit.at,
            facing: unit.facing,
            command: unit.command.clone(),
            parent: unit.parent.clone(),
            state: unit.state,
            fatigue: unit.fatigue,
            ammo: unit.ammo,
            fixed: unit.fixed,
            isolated: unit.isolated,
        };
        let prisoners = |party: &Counter| Prisoners {
            id: party.id.clone(),
            name: party.name.clone(),
            side: scenario.sides[party.side].clone(),
            strength: party.strength,
            at: party.at,
            ordered_to: party.memory.ordered_to,
        };
        let assumed: Vec<_> =
            scenario.assumed.iter().copied().filter(|value| state.is_guess(scenario, *value, &[])).collect();
        let is_told =
            |side: &Side| reader != Reader::Public && (reader != Reader::Side(side.enemy()) || !scenario.fog);
        Self {
            view: reader.name(&scenario.sides).into(),
            to_play: ToPlay::of(battle),
            stands: Vec::new(),
            units: armies.clone().flat_map(|side| state.position.stacked(side)).map(view).collect(),
            enemy: if let Reader::Side(side) = reader { EnemyView::all(battle, side) } else { Vec::new() },
            sure_sight: sure_sight(battle, reader),
            night_lines: armies
                .clone()
                .filter_map(|side| {
                    let lines = &state.night.as_ref()?.lines[side];
                    // Their order would follow the scenario's list of units.
                    let sorted = |hexes: &[Hex]| {
                        std::collections::BTreeSet::from_iter(hexes.iter().copied()).into_iter().collect()
                    };
                    Some((
                        scenario.sides[side].clone(),
                        NightLines { own: sorted(&lines.own), enemy: sorted(&lines.enemy) },
                    ))
                })
                .collect(),
            due: armies.flat_map(|side| due(battle, side)).collect(),
            prisoners: state
                .position
                .prisoners()
                .filter(|_| reader != Reader::Public)
                .map(prisoners)
                .collect(),
            penalties: Side::BOTH
                .into_iter()
                .filter(is_told)
                .map(|side| (scenario.sides[side].clone(), state.penalties[side]))
                .collect(),
            objectives: scenario.objectives.clone(),
            places: scenario.places.clone(),
            assumed_in_words: assumed.iter().map(|value| guess_in_words(scenario, *value)).collect(),
            assumed,
        }
    }
}

/// So that a player can hold it against his game before he confirms it.
fn guess_in_words(scenario: &Scenario, value: Assumption) -> String {
    let Scenario { clock, parameters, .. } = scenario;
    match value {
        Assumption::Clock => format!(
            "Night falls at {} and first light is at {}. A turn lasts {} minutes, or {} at night",
            clock.nightfall.format("%H:%M"),
            clock.first_light.format("%H:%M"),
            clock.day_minutes,
            clock.night_minutes
        ),
        Assumption::Movement => {
            let arms = [Arm::Infantry, Arm::Cavalry, Arm::Artillery, Arm::Leader, Arm::Wagon];
            let points = arms.map(|arm| format!("{arm} {}", parameters.allowance(arm)));
            format!("Movement points are {}", points.join(", "))
        }
        Assumption::Map => "The ground is as the arbiter's map shows it".into(),
        Assumption::StackOrder => "Each stack is in the order that the arbiter's map lists".into(),
        Assumption::TurnOrder => format!("The {} side opens each turn", scenario.sides[Side::First]),
        other => format!("The arbiter's usual values for {other} are our game's too"),
    }
}

pub(super) fn sure_sight(battle: &Battle, reader: Reader) -> Option<u32> {
    let is_narrow = matches!(reader, Reader::Side(_)) && battle.has_narrow_view();
    is_narrow.then(|| battle.state.visibility(&battle.scenario).range)
}

pub(super) fn due(battle: &Battle, side: Side) -> Vec<Due> {
    let expected = |id: &&String| {
        battle.state.position.find(side, id).is_some_and(|unit| unit.presence() == Presence::Expected)
    };
    let groups = battle
        .scenario
        .reinforcements
        .iter()
        .filter(|group| group.side == side && group.time <= battle.state.time);
    let due = groups.map(|group| Due {
        group: group.id.clone(),
        entries: group.entries.clone(),
        units: group.units.iter().map(|unit| &unit.id).filter(expected).cloned().collect(),
    });
    due.filter(|due| !due.units.is_empty()).collect()
}
