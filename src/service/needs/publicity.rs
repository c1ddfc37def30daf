//! A proposal to show viewers more of the game.

use super::{Asking, Need, Subject};
use crate::service::games::publicity::PublicityProposal;

impl Asking<'_> {
    pub(super) fn publicity(&self) -> Option<Need> {
        let game = &self.access.game;
        let PublicityProposal { side, seat, consent } = PublicityProposal::of(game, self.entries)?;
        let text = format!("{} to make the game {consent}.", self.asker_in_seat(seat).proposes());
        let mut need = Need::new(Subject::Publicity { consent }, text);
        need.notes.push(format!("It is now {}.", game.status.publicity()));
        if game.fog && !game.is_over() && consent.delay_moves.is_some() {
            need.notes.push("A player can be a viewer too, and so see past the fog.".into());
        }
        self.offer_answers(&mut need, side);
        Some(need)
    }
}
