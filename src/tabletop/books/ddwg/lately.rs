//! What is remembered of each unit's doings.

use crate::geometry::table::Point;
use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

/// Times are half-turns.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Lately {
    pub this_bound: Bound,
    pub moved: Option<u32>,
    pub manhandled: Option<u32>,
    pub shot: Option<u32>,
    pub evaded: Option<u32>,
    /// Whom it last charged, and when.
    pub charged: Option<(Key, u32)>,
    pub charged_from_rough: Option<u32>,
    /// When it was last charged, and when by troops who began in disordering terrain.
    pub was_charged: Option<u32>,
    pub was_charged_from_rough: Option<u32>,
    /// The first and last bounds of its present melee.
    pub melee: Option<(u32, u32)>,
    /// The first and last bounds in which it has moved in its present rout.
    pub rout: Option<(u32, u32)>,
    /// The battery that it last fired canister at, and when.
    pub canister: Option<(Key, u32)>,
    pub has_been_opposed: bool,
    pub response_tests: u32,
    pub has_failed_first_response: bool,
    /// The commander has come into contact with this general since his last failure.
    pub has_commander_come: bool,
    /// In the enemy's last bound: who came on towards it, and who first became its target.
    pub advancing: Vec<Key>,
    pub first_target: Option<Key>,
    /// Where it last dug in.
    pub defences: Option<[Point; 2]>,
}

/// What a unit has done in its side's present bound, by whatever orders.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Bound {
    /// Where it stood before it first moved.
    pub began: Option<Body>,
    /// The cost of its moves.
    pub spent: i64,
    /// The cost of its charges, and of any evade that no charge explains.
    pub rushed: i64,
    /// The length of its charges, with nothing added for terrain.
    pub charged: i64,
    pub is_marching: bool,
    /// Those that it has charged.
    pub targets: Vec<Key>,
}
