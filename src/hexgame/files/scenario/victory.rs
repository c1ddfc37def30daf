//! Reads a scenario's `victory`.

use super::army::Armies;
use crate::hexgame::model::{LossValues, VictoryLevels};
use crate::input::{Fields, Node, limits};

const MOST_POINTS: i32 = 10_000_000;

pub fn victory(fields: &mut Fields, armies: &Armies) -> Option<VictoryLevels> {
    let side = fields.required("side").and_then(|node| armies.side(node));
    let levels = fields.required("levels").and_then(levels);
    let losses = fields.optional("losses").and_then(|node| node.object(loss_values)).unwrap_or_default();
    Some(VictoryLevels { side: side?, levels: levels?, losses: [losses; 2], are_imported: false })
}

fn levels(node: Node) -> Option<[i64; 4]> {
    let numbers = node.list(4, |node| node.number(-MOST_POINTS..=MOST_POINTS))?;
    match <[i32; 4]>::try_from(numbers) {
        Ok(levels) if levels.is_sorted() => Some(levels.map(i64::from)),
        _ => node.refuse(
            "expected four numbers, the lowest first: the least points for a minor defeat, a draw, a minor \
             victory and a major victory",
        ),
    }
}

fn loss_values(fields: &mut Fields) -> Option<LossValues> {
    let [infantry, cavalry, artillery] = ["infantry", "cavalry", "artillery"]
        .map(|arm| fields.optional(arm).and_then(|node| node.number(0..=limits::SETTING)).unwrap_or(0));
    Some(LossValues { infantry, cavalry, artillery })
}
