//! How often each player was flagged under each rule.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::matters::Matter;
use crate::record::disputes::Status;
use crate::ruling::Level;

/// How often one player was flagged under one rule, in moves.
#[derive(Default, Serialize, ToSchema)]
pub struct Total {
    pub player: String,
    pub rule: String,
    /// This, `queries` and `raised` leave out what was dismissed.
    pub violations: u32,
    pub queries: u32,
    pub raised: u32,
    pub dismissed: u32,
    /// Victory points, by the book or by a ruling.
    pub points: u64,
}

pub fn totals(matters: impl IntoIterator<Item = Matter>) -> Vec<Total> {
    let mut totals: BTreeMap<_, Total> = BTreeMap::new();
    for matter in matters.into_iter().filter(|matter| matter.status != Status::Cleared) {
        let rule = if matter.level.is_some() { matter.rule } else { "raised by hand".into() };
        let total = totals.entry((matter.player.clone(), rule.clone())).or_insert(Total {
            player: matter.player,
            rule,
            ..Total::default()
        });
        total.points += matter.forfeit.points;
        match (matter.status, matter.level) {
            (Status::Dismissed, _) => total.dismissed += 1,
            (_, Some(Level::Violation)) => total.violations += 1,
            (_, Some(_)) => total.queries += 1,
            (_, None) => total.raised += 1,
        }
    }
    totals.into_values().collect()
}
