//! What a game's books say of its matters: the penalty for each, and which rules still hold.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::record::disputes::{book_points, violated};
use crate::record::settlements::Settlement;
use crate::record::{Entry, EntryKind};
use crate::rulebook::Rulebook;
use crate::ruling::Reader;
use crate::service::access::Access;
use crate::service::{Result, Service};
use crate::store::Db;

/// What one matter costs its offender, or several.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BookPenalty {
    /// Victory points.
    pub points: u64,
    /// Levels of victory.
    pub levels: u32,
}

impl std::fmt::Display for BookPenalty {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let points = format!("{} victory {}", self.points, if self.points == 1 { "point" } else { "points" });
        let levels =
            format!("{} {} of victory", self.levels, if self.levels == 1 { "level" } else { "levels" });
        match (self.points, self.levels) {
            (_, 0) => f.write_str(&points),
            (0, _) => f.write_str(&levels),
            _ => write!(f, "{points} and {levels}"),
        }
    }
}

#[derive(Default)]
pub struct BookTerms {
    /// By part and rule.
    penalties: BTreeMap<(i32, String), BookPenalty>,
    present_book: Option<Arc<Rulebook>>,
}

impl BookTerms {
    pub fn penalty(&self, seq: i32, rule: &str) -> Option<BookPenalty> {
        self.penalties.get(&(seq, rule.to_owned())).copied()
    }

    pub fn is_in_force(&self, rule: &str) -> bool {
        self.present_book.as_ref().is_some_and(|book| book.rule(rule).is_some())
    }
}

impl Service {
    /// Each penalty is that of the book which judged its move, so a later change of book takes none back.
    pub(super) async fn book_terms(
        &self,
        db: &mut Db,
        access: &Access,
        entries: &[Entry],
    ) -> Result<BookTerms> {
        let id = access.game.id;
        let mut penalties: BTreeMap<(i32, String), BookPenalty> = BTreeMap::new();
        let mut files = None;
        for entry in entries {
            match &entry.kind {
                EntryKind::Created(creation) => files = creation.book.as_ref(),
                EntryKind::RulebookChanged { book, .. } => files = Some(book),
                _ => {}
            }
            let (EntryKind::Turn(turn), Some(files)) = (&entry.kind, files) else { continue };
            let book = self.book(db, id, &files.resolved_sha256).await?;
            let mut broken: Vec<_> = turn.violated().map(|rule| (turn.seq(), None, rule)).collect();
            for Settlement { seq, part, raised, cleared } in
                access.game.status.settlements.made_by(turn.seq())
            {
                penalties.retain(|(of, rule), _| of != seq || !cleared.contains(rule));
                broken.extend(violated(raised).map(|rule| (*seq, Some(*part), rule)));
            }
            let penalised: Vec<_> = broken
                .into_iter()
                .filter_map(|(seq, part, rule)| Some((seq, part, book.rule(rule)?)))
                .filter(|(.., rule)| rule.penalty > 0 || rule.penalty_levels > 0)
                .collect();
            if penalised.is_empty() {
                continue;
            }
            let report = serde_json::from_slice(&access.issued_report(db, turn, Reader::Umpire).await?)?;
            for (seq, part, rule) in penalised {
                let penalty = penalties.entry((seq, rule.id.clone())).or_default();
                penalty.points += book_points(&report, part, &rule.id);
                penalty.levels = rule.penalty_levels;
            }
        }
        Ok(BookTerms { penalties, present_book: self.present_book(db, &access.game).await? })
    }
}
