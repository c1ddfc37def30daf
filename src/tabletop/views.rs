//! A table and its armies, as pages and players are shown them.

use super::orders::RESULT_EXAMPLE;
use super::position::Position;
use super::scenario::{Feature, Scenario, Unit};
use super::vocabulary::Look;
use super::{Book, State};
use crate::geometry::table::{Fixed, Point, Shape};
use crate::ruling::{Side, Stands, Strength, Table, TableFeature, ToPlay};

fn decimals(shape: &Shape) -> Vec<[f64; 2]> {
    shape.points.iter().copied().map(Point::decimal).collect()
}

pub fn stands<B: Book>(scenario: &Scenario<B>, position: &Position<B>) -> Vec<Stands> {
    let view = |unit: &Unit<B>| {
        let Look { arm, formation } = B::look(&unit.traits);
        Stands {
            id: unit.id.clone(),
            name: unit.name.clone(),
            side: scenario.sides[unit.side].clone(),
            arm,
            formation,
            strength: unit.strength,
            state: unit.state.to_string(),
            at: unit.body.centre().decimal(),
            facing: Fixed(unit.body.pose.facing).into(),
            stands: unit.body.each_stand().map(|stand| decimals(&stand)).collect(),
            attached_to: B::host(&unit.traits).cloned(),
            defences: B::defences(&unit.traits).map(|ends| ends.map(Point::decimal)),
        }
    };
    position.units.iter().filter(|unit| unit.state != State::Lost).map(view).collect()
}

pub fn strengths<B: Book>(scenario: &Scenario<B>, position: &Position<B>) -> Vec<Strength> {
    let figures = |units: &[Unit<B>], side: Side| -> u64 {
        let standing = units.iter().filter(|unit| unit.side == side && unit.state != State::Lost);
        standing.map(|unit| u64::from(unit.strength)).sum()
    };
    let strength = |side: Side| Strength {
        side: scenario.sides[side].clone(),
        men: figures(&position.units, side),
        men_lost: figures(&scenario.units, side).saturating_sub(figures(&position.units, side)),
        ..Strength::default()
    };
    Side::BOTH.map(strength).into()
}

pub fn table<B: Book>(scenario: &Scenario<B>) -> Table {
    let feature = |feature: &Feature| TableFeature {
        name: feature.name.clone(),
        kind: feature.kind.to_string(),
        is_line: feature.kind.is_line(),
        points: decimals(&feature.shape),
    };
    let verbs =
        B::VERBS.iter().map(|verb| [verb.name, verb.phase.unwrap_or_default(), verb.example]).collect();
    Table {
        size: scenario.size.map(f64::from),
        lengths: B::LENGTHS,
        features: scenario.features.iter().map(feature).collect(),
        verbs,
        options: B::FLAGS.iter().map(|flag| [flag.verb, flag.word, flag.meaning]).collect(),
        choices: B::CHOICES.iter().map(|(verb, words)| (*verb, words.to_vec())).collect(),
    }
}

/// A blank form for a side's orders, with an example of each verb and a list of the units.
pub fn template<B: Book>(scenario: &Scenario<B>, position: &Position<B>, next: &ToPlay) -> String {
    let mut text = format!(
        "Battle: {}\nTurn {}, {}\n# Lengths are in {}. Add the line \"more\" to see your dice and then go on.\n",
        crate::input::without_accents(&scenario.title),
        position.turn,
        next.side,
        B::LENGTHS
    );
    for phase in &next.phases {
        text += &format!("\n{}\n", phase.replace('_', " "));
        text += &examples::<B>(Some(phase));
    }
    text += "\n# In any phase\n";
    text += &examples::<B>(None);
    text += &format!("# {RESULT_EXAMPLE}\n\n");
    for unit in position.units.iter().filter(|unit| unit.state != State::Lost) {
        let [x, y] = <[Fixed; 2]>::from(unit.body.pose.at).map(Fixed::tidied);
        let name = unit.name.as_deref().unwrap_or_default();
        text += &format!(
            "#   {}: {name} [{}] at {x},{y} facing {}, {}\n",
            scenario.sides[unit.side],
            unit.id,
            Fixed(unit.body.pose.facing),
            unit.state
        );
    }
    text
}

fn examples<B: Book>(phase: Option<&str>) -> String {
    let verbs = B::VERBS.iter().filter(|verb| verb.phase == phase);
    verbs.map(|verb| format!("# UNIT {} {}\n", verb.name, verb.example)).collect()
}
