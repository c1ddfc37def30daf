//! A blank form for written orders. As it stands it is a pass.

use std::collections::BTreeMap;

use super::situation;
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, Counter, Phase, State};
use crate::hexgame::play::Battle;
use crate::input::without_accents;
use crate::ruling::{EnemyView, ToPlay};

/// For the side whose move it is, with only what that side knows.
pub fn orders_template(battle: &Battle) -> String {
    let scenario = &*battle.scenario;
    let state = &battle.state;
    let side = state.in_hand.sender();
    let mut lines = vec![
        format!("Battle: {}", without_accents(&scenario.title)),
        format!("Turn {}, {}", state.in_hand.turn, scenario.sides[side]),
    ];
    lines.extend(ToPlay::of(battle).map(|next| format!("# {next}.")));
    lines.push(
        "# One order a line. Name a unit by its id or its name. A line that starts with # is a comment."
            .into(),
    );
    for &phase in state.in_hand.phases() {
        let (heading, examples) = examples(phase);
        lines.extend([String::new(), heading.into()]);
        lines.extend(examples.iter().map(|example| format!("# {example}")));
    }

    lines.join("\n") + "\n" + &unit_list(battle)
}

/// What the side to move has and sees, as comments.
pub fn unit_list(battle: &Battle) -> String {
    let state = &battle.state;
    let side = battle.state.in_hand.sender();
    let mut commands: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for unit in state.position.army(side) {
        commands.entry(&unit.command).or_default().push(own_unit(unit));
    }
    let mut lines = Vec::new();
    for (command, units) in commands {
        let heading = command.as_ref().map_or("Your units".into(), |path| format!("Your units: {path}"));
        lines.extend(comment_block(&heading, units));
    }
    let due = situation::due(battle, side).into_iter();
    let due = due
        .map(|due| format!("group {}, {} strong, at {}", due.group, due.units.len(), place(due.entries[0])));
    lines.extend(comment_block("Reinforcements that may arrive", due.collect()));
    let seen = EnemyView::all(battle, side).into_iter().filter(|seen| seen.in_view);
    lines.extend(comment_block("Enemy in view", seen.map(|seen| enemy_unit(&seen)).collect()));
    lines.join("\n") + "\n"
}

/// A heading and its entries, or nothing if there is no entry.
fn comment_block(heading: &str, entries: Vec<String>) -> Vec<String> {
    if entries.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!("\n# {heading}")];
    lines.extend(entries.iter().map(|entry| format!("#   {entry}")));
    lines
}

fn enemy_unit(seen: &EnemyView) -> String {
    let size = seen.size().unwrap_or_else(|| seen.arm.to_string());
    format!("{} at {}, {size}", seen.label(), place(seen.at))
}

/// A phase's heading, and examples of its orders.
fn examples(phase: Phase) -> (&'static str, &'static [&'static str]) {
    const FIRE: &[&str] = &["UNIT and UNIT fire at 12,4", "result ENEMY loses 25, disordered"];
    match phase {
        Phase::Movement => (
            "Movement",
            &[
                "UNIT move to 12,4 via 10,4 facing ne",
                "UNIT form column",
                "UNIT detach 90 as NEW-ID",
                "UNIT rejoin",
                "arrive GROUP",
            ],
        ),
        Phase::DefensiveFire => ("Defensive fire", FIRE),
        Phase::OffensiveFire => ("Offensive fire", FIRE),
        Phase::Charge => ("Charge", &["UNIT charge at 12,4"]),
        Phase::Melee => (
            "Melee",
            &[
                "UNIT and UNIT melee 12,4",
                "result ENEMY loses 40, retreats to 13,4",
                "result UNIT advances to 12,4",
            ],
        ),
    }
}

fn own_unit(unit: &Counter) -> String {
    let details = [
        Some(size(unit.arm, unit.strength)),
        unit.formation.map(|formation| format!("{formation} facing {}", unit.facing)),
        (unit.state != State::Good).then(|| unit.state.to_string()),
        unit.fixed.then(|| "fixed".into()),
    ];
    let details: Vec<_> = details.into_iter().flatten().collect();
    format!("{} at {}, {}", label(&unit.id, unit.name.as_deref()), place(unit.at), details.join(", "))
}

fn label(id: &str, name: Option<&str>) -> String {
    name.map_or(id.into(), |name| format!("{name} [{id}]"))
}

fn size(arm: Arm, strength: u32) -> String {
    if arm.fights() { arm.count(strength) } else { arm.to_string() }
}

fn place(hex: Hex) -> String {
    format!("{},{}", hex.x, hex.y)
}
