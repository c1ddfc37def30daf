//! What matters add up to.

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
    /// These three leave out what was dismissed.
    pub violations: u32,
    pub queries: u32,
    pub raised: u32,
    pub dismissed: u32,
    pub points: u64,
}

pub fn totals(matters: impl IntoIterator<Item = Matter>) -> Vec<Total> {
    let mut totals: BTreeMap<_, Total> = BTreeMap::new();
    for matter in matters {
        let rule = if matter.level.is_some() { matter.rule } else { "raised by hand".into() };
        let total = totals.entry((matter.player.clone(), rule.clone())).or_insert(Total {
            player: matter.player,
            rule,
            ..Total::default()
        });
        total.points += u64::from(matter.points);
        match (matter.status, matter.level) {
            (Status::Dismissed, _) => total.dismissed += 1,
            (_, Some(Level::Violation)) => total.violations += 1,
            (_, Some(_)) => total.queries += 1,
            (_, None) => total.raised += 1,
        }
    }
    totals.into_values().collect()
}

/// By side: the levels of victory that its violations have cost.
pub fn levels_forfeited(matters: &[Matter]) -> BTreeMap<&str, u32> {
    let mut forfeited = BTreeMap::new();
    for matter in matters {
        let levels = matter.book_penalty.map_or(0, |penalty| penalty.levels);
        let is_set_aside = matter.waived || matches!(matter.status, Status::Dismissed | Status::Replayed);
        if levels > 0 && !is_set_aside {
            *forfeited.entry(matter.against.as_str()).or_default() += levels;
        }
    }
    forfeited
}
