//! The enemy as a side is told of him.

use crate::hexgame::model::{Sighting, first_digit};
use crate::hexgame::play::Battle;
use crate::ruling::{EnemyView, Side};

impl EnemyView {
    /// Those in view first, each stack from the top down, then the last known positions.
    pub(super) fn all(battle: &Battle, side: Side) -> Vec<Self> {
        let knowledge = &battle.state.knowledge[side];
        let stacked = battle.state.position.stacked(side.enemy());
        let in_view = stacked.into_iter().filter_map(|enemy| knowledge.in_view(enemy.key));
        if battle.has_narrow_view() {
            return in_view.map(Self::narrow).collect();
        }
        let remembered = knowledge.sightings().map(|(_, seen)| seen).filter(|seen| !seen.in_view);
        in_view.chain(remembered).map(Self::full).collect()
    }

    fn narrow(seen: &Sighting) -> Self {
        Self {
            id: None,
            name: None,
            arm: seen.arm,
            class: None,
            formation: seen.formation,
            strength: first_digit(seen.strength),
            first_digit_only: true,
            at: seen.at,
            facing: seen.facing,
            state: None,
            in_view: seen.in_view,
            seen_turn: seen.seen_turn,
        }
    }

    fn full(seen: &Sighting) -> Self {
        Self {
            id: Some(seen.id.clone()),
            name: seen.name.clone(),
            class: seen.class,
            strength: seen.strength,
            first_digit_only: false,
            state: Some(seen.state),
            ..Self::narrow(seen)
        }
    }
}
