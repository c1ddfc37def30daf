//! What the players have agreed and asked for since the start. The entries rebuild it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::timing::Timing;
use super::{Entry, EntryKind, Publicity};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Affairs {
    /// What each side lets viewers see.
    pub consents: BTreeMap<String, Publicity>,
    pub timing: Timing,
}

impl Affairs {
    pub fn apply(&mut self, entry: &Entry) {
        self.timing.apply(entry);
        if let EntryKind::Publicity { side, consent, .. } = &entry.kind {
            self.consents.insert(side.clone(), *consent);
        }
    }

    /// As much as both sides allow.
    pub fn publicity(&self) -> Publicity {
        match self.consents.values().collect::<Vec<_>>()[..] {
            [first, second] if first.public && second.public => Publicity {
                public: true,
                delay_moves: first.delay_moves.zip(second.delay_moves).map(|(a, b)| a.max(b)),
                findings: first.findings && second.findings,
            },
            _ => Publicity::default(),
        }
    }
}
