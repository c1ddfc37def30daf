//! The check before signing: a move is judged on a copy of the battle, and its sender learns nothing hidden.

use super::{Purpose, take_unless_misread};
use crate::hexgame::model::{Ammo, PlayedBy, Trust, first_digit};
use crate::hexgame::play::judging::Enemies;
use crate::hexgame::play::reading::{Vetted, read};
use crate::hexgame::play::{Battle, Judgement, Rejection, Sending};
use crate::input::Contents;

impl Battle {
    /// A check before signing. The battle that comes back is good for its sender's report and nothing else.
    ///
    /// A player who holds both armies in his file gets the very findings that sending it would give. Any other
    /// is judged against only the enemy that he has in view, so that trying moves reveals nothing.
    pub fn dry_run(&self, contents: &Contents, sending: Sending) -> Result<(Self, Judgement), Rejection> {
        let mut vetted = read(self, contents, sending)?;
        let mut battle = self.clone();
        battle.note_set_up();
        let enemies = match &mut vetted {
            Vetted::Save(_) if sender_holds_both_armies(self) => Enemies::All,
            Vetted::Save(save) => {
                save.keep_known(&self.state, self.has_narrow_view());
                Enemies::InViewOnly
            }
            Vetted::Orders(_) => Enemies::InViewOnly,
        };
        if enemies == Enemies::InViewOnly {
            forget_hidden(&mut battle);
        }
        let judgement =
            take_unless_misread(&mut battle, &contents.name, vetted, sending, Purpose::Check(enemies))?;
        Ok((battle, judgement))
    }
}

/// Whether the arbiter has the enemy's position from a readable save that was passed on to the sender.
fn sender_holds_both_armies(Battle { scenario, state, .. }: &Battle) -> bool {
    let enemy = state.in_hand.sender().enemy();
    let is_by_saves = match state.agreed.played_by {
        Some(way) => way == PlayedBy::Saves,
        None => scenario.source.is_some(),
    };
    is_by_saves && !state.sent_orders[enemy] && state.trust[enemy] != Trust::NotPassedOn
}

/// Takes off the map the enemies that the sender does not see, and blanks what he cannot see of the rest.
fn forget_hidden(battle: &mut Battle) {
    let side = battle.state.in_hand.sender();
    let is_narrow = battle.has_narrow_view();
    let state = &mut battle.state;
    for key in state.position.keys_of(side.enemy()) {
        if state.knowledge[side].in_view(key).is_none() {
            state.position.remove(key);
        }
        // Seeing a unit does not show these. If they were kept, a query on a typed result would give them away.
        let unit = &mut state.position.edit(key).unit;
        unit.fatigue = 0;
        unit.ammo = Ammo::Normal;
        unit.isolated = None;
        if is_narrow {
            unit.strength = first_digit(unit.strength);
        }
    }
}
