//! An enemy unit, as a side is told of it.

use serde::{Deserialize, Serialize};

use super::{Arm, Class, Formation, State};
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
    /// "name [id]", or only "Enemy".
    pub fn label(&self) -> String {
        match (&self.name, &self.id) {
            (Some(name), Some(id)) => format!("{name} [{id}]"),
            (_, Some(id)) => id.clone(),
            (_, None) => "Enemy".into(),
        }
    }

    /// "621 men", or "6XX men". A leader or a wagon has none.
    pub fn size(&self) -> Option<String> {
        let mut figure = self.strength.to_string();
        if self.first_digit_only {
            figure.replace_range(1.., &"X".repeat(figure.len() - 1));
        }
        self.arm.fights().then(|| format!("{figure} {}", self.arm.noun(self.strength)))
    }
}
