//! What a report says happened in a move.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Arm, Phase};
use crate::geometry::Hex;
use crate::geometry::table::Point;

/// Something that happened on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Event {
    /// An action of the turn file, or `release`.
    #[serde(rename = "do")]
    pub kind: String,
    /// Whose units these are.
    pub side: String,
    pub units: Vec<String>,
    /// Their place in the order of battle, if the reader may know it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    /// Where it happened. For a move, the hex left and those entered, as far as the reader saw them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hexes: Vec<Hex>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Hex>,
    /// In a result. Under fog a side is given it only for its own units.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub harm: Option<Harm>,
    pub text: String,
    /// On a measured table, in place of `hexes`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Point>)]
    pub way: Vec<[f64; 2]>,
}

impl Event {
    pub fn new(kind: &str, side: &str, units: Vec<String>, text: String) -> Self {
        Self {
            kind: kind.into(),
            side: side.into(),
            units,
            command: None,
            phase: None,
            hexes: Vec::new(),
            target: None,
            harm: None,
            text,
            way: Vec::new(),
        }
    }
}

/// What the fighting cost one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Harm {
    /// On a table, figures.
    pub men: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub guns: u32,
    pub routs: bool,
}

fn is_zero(count: &u32) -> bool {
    *count == 0
}

impl Harm {
    /// `None` if it came to no harm. Leaders and wagons are not counted.
    pub fn of(arm: Arm, lost: u32, routs: bool) -> Option<Self> {
        let harm = match arm {
            Arm::Infantry | Arm::Cavalry => Self { men: lost, guns: 0, routs },
            Arm::Artillery => Self { men: 0, guns: lost, routs },
            Arm::Leader | Arm::Wagon => return None,
        };
        (harm != Self::default()).then_some(harm)
    }
}
