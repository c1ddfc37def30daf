//! One side's wish to show viewers more, which waits for the other side's answer.

use std::collections::BTreeMap;

use crate::record::{Entry, EntryKind, Publicity, SeatNumber};
use crate::store::games::Game;

pub struct PublicityProposal<'e> {
    pub side: &'e str,
    pub seat: SeatNumber,
    pub consent: Publicity,
}

impl<'e> PublicityProposal<'e> {
    /// The latest change of consent, if it allows more than is in force and nobody has answered it.
    /// Any later consent answers it, even one that only repeats that side's last.
    pub fn of(game: &Game, entries: &'e [Entry]) -> Option<Self> {
        let in_terms = game.terms.publicity;
        let mut consents = BTreeMap::new();
        let mut latest = None;
        for entry in entries {
            let EntryKind::Publicity { side, seat, consent } = &entry.kind else { continue };
            let before = consents.insert(side, *consent);
            let is_given_by_joining = before.is_none() && in_terms != Publicity::default();
            if is_given_by_joining && *consent == in_terms {
                continue;
            }
            let is_change = *consent != before.unwrap_or(in_terms);
            latest = is_change.then_some(Self { side, seat: *seat, consent: *consent });
        }
        latest.filter(|latest| latest.consent.public && latest.consent != game.status.publicity())
    }
}
