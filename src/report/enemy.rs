//! The enemy as a side is told of him.

use serde::{Deserialize, Serialize};

use crate::engine::Battle;
use crate::game::{Arm, Class, Formation, Side, Sighting, State, first_digit};
use crate::geometry::{Facing, Hex};

/// An enemy unit in view, or where it was last seen. The narrow view has only those in view, and
/// leaves out the id, name, class and state.
#[derive(Clone, Debug, Serialize, Deserialize, utoipa::ToSchema)]
#[schema(as = Sighting)]
pub struct EnemyView {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub arm: Arm,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub formation: Option<Formation>,
    pub strength: u32,
    /// True if only the first digit of `strength` is given, so that 600 stands for 600 to 699.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub first_digit_only: bool,
    pub at: Hex,
    pub facing: Facing,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub state: Option<State>,
    /// If not, `at` is only its last known position.
    pub in_view: bool,
    pub seen_turn: u32,
}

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

    /// "name [id]", or only "Enemy".
    pub(super) fn label(&self) -> String {
        match (&self.name, &self.id) {
            (Some(name), Some(id)) => format!("{name} [{id}]"),
            (_, Some(id)) => id.clone(),
            (_, None) => "Enemy".into(),
        }
    }

    /// "621 men", or "6XX men". A leader or a wagon has none.
    pub(super) fn size(&self) -> Option<String> {
        let mut figure = self.strength.to_string();
        if self.first_digit_only {
            figure.replace_range(1.., &"X".repeat(figure.len() - 1));
        }
        self.arm.fights().then(|| format!("{figure} {}", self.arm.noun(self.strength)))
    }
}
