//! Games on a measured table. Both sides see everything, and the arbiter rolls the dice.

mod body;
mod books;
mod dice;
mod fault;
mod game;
mod measure;
mod movement;
mod old_games;
mod orders;
mod play;
mod position;
mod scenario;
pub mod schemas;
mod views;
mod vocabulary;

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use self::body::Body;
use self::fault::OrderFault;
use self::movement::Travel;
use self::play::{Outcome, Play};
use self::vocabulary::{Flag, Look, Verb};
use crate::geometry::table::Point;
use crate::input::Refusal;
use crate::rulebook::{Rulebook, TableBook};

pub use self::dice::Dice;
pub use self::game::{IllegalSetUp, Tabletop};

/// A unit's place in its scenario.
type Key = usize;

/// What one club's game has that the others do not.
trait Book: Sized + Clone + Send + Sync + 'static {
    /// A unit's ratings, and what it has done lately.
    type Traits: Clone + Serialize + DeserializeOwned + Send + Sync;
    /// What the players supply from the published rules.
    type Data: Default + DeserializeOwned + Send + Sync;
    /// What is remembered of the game as a whole.
    type Memory: Clone + Default + Serialize + DeserializeOwned + Send + Sync;
    type Order: DeserializeOwned;
    /// The numbers that a club may change, with a field for each rule that has any.
    type Settings: Clone + DeserializeOwned + Send + Sync;

    /// The unit of length, and its plural.
    const LENGTH: &str;
    const LENGTHS: &str;
    /// Stands this near are in contact.
    const TOUCH: i64;
    const PHASES: &[&str];
    const VERBS: &[Verb];
    const FLAGS: &[Flag];
    /// The verbs that take one word out of a few, and those words.
    const CHOICES: &[(&str, &[&str])];
    /// The book's own rule on passing through other units, if it has one.
    const PASSING_RULE: Option<&str> = None;

    /// The phases of a turn, in the order in which this scenario plays them.
    fn phases(_: &Self::Data) -> Vec<String> {
        Self::PHASES.iter().map(ToString::to_string).collect()
    }

    fn look(traits: &Self::Traits) -> Look;

    /// The ids of the other units that a unit names, such as its general.
    fn references(traits: &Self::Traits) -> Vec<&String>;

    /// A unit's longest ordinary move, if the scenario gives it.
    fn best_rate(play: &Play<Self>, key: Key) -> Option<i64>;

    /// The id of the unit that a unit is attached to.
    fn host(_: &Self::Traits) -> Option<&String> {
        None
    }

    /// The ends of the field defences that a unit has dug.
    fn defences(_: &Self::Traits) -> Option<[Point; 2]> {
        None
    }

    /// Judges an army as the scenario gives it: in the set-up, and again in its side's first file.
    fn check_army(_: &mut Play<Self>) {}

    /// What is judged only in the set-up. A scenario that is played from a terminal may begin in mid-battle.
    fn check_deployment(_: &mut Play<Self>) {}

    /// Called before a side's first file of a turn.
    fn begin_turn(play: &mut Play<Self>);

    /// Plays and judges one order. `unit` is the one that the order opens with.
    fn carry_out(play: &mut Play<Self>, unit: Option<Key>, order: Self::Order) -> Result<(), OrderFault>;

    /// Called once a `result` has been applied to a unit, whose state `was` this before.
    fn after_result(_: &mut Play<Self>, _: Key, _: &Outcome, _was: State) {}

    /// The rules on where a unit goes, which hold whatever verb took it there. `with` is all that the same order moved.
    fn judge_travel(play: &mut Play<Self>, travel: &Travel, with: &[Key]);

    /// Moves whoever is attached to a unit that has left where it stood `before`.
    fn take_along(_: &mut Play<Self>, _: Key, _before: Body) -> Result<(), OrderFault> {
        Ok(())
    }

    /// Called after a side's last file of a turn.
    fn end_turn(_: &mut Play<Self>) {}
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::Display, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum State {
    #[default]
    Good,
    Disordered,
    Demoralized,
    Routed,
    Abandoned,
    /// Off the table for good.
    Lost,
}

pub fn begin(
    table: TableBook,
    file: &str,
    bytes: &[u8],
    book: Arc<Rulebook>,
) -> Result<Box<dyn Tabletop>, Refusal> {
    Ok(match table {
        TableBook::Wtga => Box::new(game::Game::<books::wtga::Wtga>::begin(file, bytes, book)?),
        TableBook::Lpe => Box::new(game::Game::<books::lpe::Lpe>::begin(file, bytes, book)?),
        TableBook::Ddwg => Box::new(game::Game::<books::ddwg::Ddwg>::begin(file, bytes, book)?),
    })
}

/// What every book's files import.
mod prelude {
    pub(super) use serde::{Deserialize, Serialize};
    pub(super) use utoipa::ToSchema;

    pub(super) use super::fault::OrderFault;
    pub(super) use super::measure::Measure;
    pub(super) use super::movement::{Manner, Step, Trace, Travel};
    pub(super) use super::play::Play;
    pub(super) use super::scenario::Terrain;
    pub(super) use super::{Book, Key, State};
    pub(super) use crate::geometry::table::{Fixed, ONE, RIGHT_ANGLE, ROUNDING, Shape};
    pub(super) use crate::ruling::Level;
}
