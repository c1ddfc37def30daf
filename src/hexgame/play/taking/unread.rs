//! Lets a part go by unjudged, and notes that the arbiter no longer knows the position.

use crate::hexgame::model::{PlayedBy, Trust};
use crate::hexgame::play::{Battle, Extent, Judgement, RuleId, Ruling, Topic, Unread};
use crate::hexgame::rules::Message;
use crate::input::Refusal;
use crate::ruling::{Evidence, Level};

/// The id of the note that says why a save was not read. It belongs to no book.
const UNREAD: &str = "save-unread";

impl Battle {
    /// Every rule is listed as unchecked, for this `reason`. `gap` says why a save could not be read, for its sender.
    pub fn pass_unread(&mut self, reason: &str, gap: Option<&Refusal>, unread: Unread) -> Judgement {
        self.state.parts += 1;
        let mut judgement =
            Judgement::new(self.state.in_hand, self.state.time, self.light(), Evidence::Custody);
        judgement.newly_unchecked = (0..self.book.rules.len()).map(RuleId::Book).collect();
        for rule in judgement.newly_unchecked.clone() {
            judgement.add_gap(rule, Extent::Whole, reason);
        }
        if let Some(fault) = gap.and_then(|refusal| refusal.faults.first()) {
            let message = Message::new(format!(
                "{fault}. If the game opens this save, the arbiter has a gap: `arbiter inspect` describes it."
            ));
            judgement.rulings.push(Ruling::plain(RuleId::Own(UNREAD), Topic::File, Level::Note, message));
        }
        match unread {
            Unread::Kept => {}
            Unread::KeptSave => self.state.has_unread_save = true,
            // The arbiter is the only map, so nothing can have moved.
            Unread::HandsOver if self.state.agreed.played_by == Some(PlayedBy::Orders) => {
                self.advance(&mut judgement, None);
            }
            Unread::HandsOver => {
                self.state.trust[self.state.in_hand.sender()] = Trust::Lost;
                self.state.is_count_guessed = true;
                self.advance(&mut judgement, None);
            }
        }
        judgement
    }
}
