//! The position as one reader knows it.

use std::collections::BTreeMap;

use crate::hexgame::model::{Arm, Assumption, Clock, Counter, Presence, Scenario};
use crate::hexgame::play::Battle;
use crate::ruling::{
    Due, EnemyView, HeldObjective, NightLines, Objective, Prisoners, Reader, Side, Situation, Strength,
    ToCome, ToPlay, UnitView,
};

impl ToPlay {
    pub fn of(battle: &Battle) -> Option<Self> {
        let in_hand = battle.to_play()?;
        Some(Self {
            last_turn: None,
            turn: Some(in_hand.turn),
            side: battle.scenario.sides[in_hand.sender()].clone(),
            phases: in_hand.phases().iter().map(ToString::to_string).collect(),
            time: Some(battle.state.time.format(Clock::FORMAT).to_string()),
            light: Some(battle.light()),
        })
    }
}

impl Situation {
    pub fn of(battle: &Battle, reader: Reader) -> Self {
        let Battle { scenario, state, .. } = battle;
        // The armies that the reader may see whole.
        let armies: &[Side] = match &reader {
            Reader::Side(side) => std::slice::from_ref(side),
            Reader::Umpire => &Side::BOTH,
            Reader::Public => &[],
        };
        let units = armies.iter().flat_map(|side| state.position.stacked(*side));
        let assumed = unconfirmed_guesses(battle);
        Self {
            view: reader.name(&scenario.sides).into(),
            to_play: ToPlay::of(battle),
            stands: Vec::new(),
            units: units.map(|unit| unit_view(scenario, unit)).collect(),
            enemy: if let Reader::Side(side) = reader { EnemyView::all(battle, side) } else { Vec::new() },
            sure_sight: sure_sight(battle, reader),
            night_lines: night_lines(battle, armies),
            strengths: armies.iter().flat_map(|side| strengths(battle, *side)).collect(),
            due: armies.iter().flat_map(|side| due(battle, *side)).collect(),
            prisoners: if reader == Reader::Public { Vec::new() } else { prisoners(battle) },
            penalties: penalties(battle, reader),
            objectives: objectives(battle, reader),
            places: scenario.places.clone(),
            assumed_in_words: assumed.iter().map(|value| guess_in_words(scenario, *value)).collect(),
            assumed,
        }
    }
}

fn unit_view(scenario: &Scenario, unit: &Counter) -> UnitView {
    let release = if unit.fixed { scenario.release_of(unit) } else { None };
    UnitView {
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
        supplies: unit.supplies,
        release: release.map(|time| time.format(Clock::FORMAT).to_string()),
        isolated: unit.isolated,
    }
}

fn prisoners(battle: &Battle) -> Vec<Prisoners> {
    let view = |party: &Counter| Prisoners {
        id: party.id.clone(),
        name: party.name.clone(),
        side: battle.scenario.sides[party.side].clone(),
        strength: party.strength,
        at: party.at,
        ordered_to: party.memory.ordered_to,
    };
    battle.state.position.prisoners().map(view).collect()
}

fn unconfirmed_guesses(Battle { scenario, state, .. }: &Battle) -> Vec<Assumption> {
    let mut assumed: Vec<_> =
        scenario.assumed.iter().copied().filter(|value| state.is_guess(scenario, *value, &[])).collect();
    // The saves tell the time, so nobody need confirm it.
    if state.is_played_in_own_game(scenario) {
        assumed.retain(|value| *value != Assumption::Clock);
    }
    assumed
}

/// Empty unless the turn may well be night.
fn night_lines(Battle { scenario, state, .. }: &Battle, armies: &[Side]) -> BTreeMap<String, NightLines> {
    let mut by_side = BTreeMap::new();
    if let Some(night) = &state.night
        && state.outlook(scenario).plausible.night
    {
        for &side in armies {
            let lines = &night.lines[side];
            let lines = NightLines { own: lines.own.clone(), enemy: lines.enemy.clone() };
            by_side.insert(scenario.sides[side].clone(), lines);
        }
    }
    by_side
}

/// Under fog a side is not told the enemy's total, which counts units that it has not seen.
fn penalties(Battle { scenario, state, .. }: &Battle, reader: Reader) -> BTreeMap<String, u64> {
    let is_told = |side: &Side| match reader {
        Reader::Side(own) => own == *side || !scenario.fog,
        Reader::Umpire => true,
        Reader::Public => false,
    };
    Side::BOTH
        .into_iter()
        .filter(is_told)
        .map(|side| (scenario.sides[side].clone(), state.penalties[side]))
        .collect()
}

fn objectives(Battle { scenario, state, .. }: &Battle, reader: Reader) -> Vec<HeldObjective> {
    let holders = state.holdings.holders(reader, scenario.fog);
    let held = |(objective, holder): (&Objective, Option<Side>)| HeldObjective {
        objective: objective.clone(),
        held_by: holder.map(|side| scenario.sides[side].clone()),
    };
    scenario.objectives.iter().zip(holders).map(held).collect()
}

/// In the scenario's order of battle. Reinforcements still to come are neither on the field nor lost.
fn strengths(battle: &Battle, side: Side) -> Vec<Strength> {
    #[derive(Default, Clone, Copy)]
    struct Count {
        mustered: u64,
        left: u64,
        on_map: u64,
    }
    let mut places = rustc_hash::FxHashMap::default();
    let mut commands: Vec<(&Option<String>, [Count; 3])> = Vec::new();
    for unit in battle.state.position.counters().iter().filter(|unit| unit.side == side) {
        let place = *places.entry(&unit.command).or_insert_with(|| {
            commands.push((&unit.command, Default::default()));
            commands.len() - 1
        });
        if !unit.arm.fights() {
            continue;
        }
        let [infantry, cavalry, guns] = &mut commands[place].1;
        let count = match unit.arm {
            Arm::Artillery => guns,
            Arm::Cavalry => cavalry,
            _ => infantry,
        };
        let strength = u64::from(unit.strength);
        count.mustered += u64::from(unit.memory.mustered);
        count.left += if unit.on_map() || unit.presence() == Presence::Expected { strength } else { 0 };
        count.on_map += if unit.on_map() { strength } else { 0 };
    }
    let mut to_come = to_come(battle, side);
    let lost = |count: Count| count.mustered.saturating_sub(count.left);
    let strength = |(command, [infantry, cavalry, guns]): (&Option<String>, [Count; 3])| Strength {
        side: battle.scenario.sides[side].clone(),
        command: command.clone(),
        men: infantry.on_map + cavalry.on_map,
        guns: guns.on_map,
        men_lost: lost(infantry) + lost(cavalry),
        cavalry_lost: lost(cavalry),
        guns_lost: lost(guns),
        to_come: to_come.remove(command),
    };
    commands.into_iter().map(strength).collect()
}

/// The side's units that have yet to arrive, by command.
fn to_come(battle: &Battle, side: Side) -> rustc_hash::FxHashMap<&Option<String>, ToCome> {
    let mut groups: Vec<_> =
        battle.scenario.reinforcements.iter().filter(|group| group.side == side).collect();
    groups.sort_by_key(|group| group.time);
    let mut commands = rustc_hash::FxHashMap::default();
    for group in groups {
        for unit in group.units.iter().filter(|unit| is_expected(battle, side, &unit.id)) {
            let first = || ToCome {
                units: 0,
                time: group.time.format(Clock::FORMAT).to_string(),
                at: group.entries[0],
            };
            commands.entry(&unit.command).or_insert_with(first).units += 1;
        }
    }
    commands
}

fn is_expected(battle: &Battle, side: Side, id: &str) -> bool {
    battle.state.position.find(side, id).is_some_and(|unit| unit.presence() == Presence::Expected)
}

/// What a guessed value was taken to be, so that a player can compare it with his game before he confirms it.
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
        other => format!("The arbiter has it right on {}", other.in_words()),
    }
}

/// For a side in the narrow view: how far it is shown the enemy.
pub(super) fn sure_sight(battle: &Battle, reader: Reader) -> Option<u32> {
    let is_narrow = matches!(reader, Reader::Side(_)) && battle.has_narrow_view();
    is_narrow.then(|| battle.state.visibility(&battle.scenario).range)
}

/// The side's reinforcements that may come on now.
pub(super) fn due(battle: &Battle, side: Side) -> Vec<Due> {
    let expected = |id: &&String| is_expected(battle, side, id);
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
