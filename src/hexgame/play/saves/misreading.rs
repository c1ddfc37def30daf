//! Signs that the arbiter has misread a save. No real one has been seen, so it doubts itself before a player.

use std::collections::BTreeSet;

use super::family::{Family, Member};
use crate::hexgame::model::{GameState, Trust, Unit};
use crate::hexgame::play::{Battle, Judgement, Ruling};
use crate::hexgame::rules::{Basis, HexRule};
use crate::ruling::Side;

/// Fewer units than this may well be a player's own doing.
const SEVERAL: usize = 3;

/// This and the next hold no figure, so that both sides may read them.
pub const WRONG_ARMY_MOVED: &str =
    "as the arbiter reads it, its sender's units have not moved and the other side's have";
pub const MOSTLY_IMPOSSIBLE: &str = "as the arbiter reads it, most of an army did the impossible";

/// Each unit of a side that is on the map before and after.
fn changes<'a>(
    state: &'a GameState,
    families: &'a [Family],
    side: Side,
) -> impl Iterator<Item = (&'a Family, &'a Unit, &'a Unit)> {
    let pair = move |family: &'a Family, member: &'a Member| {
        let was =
            member.was.map(|key| &state.position[key]).filter(|was| was.on_map() && was.side == side)?;
        Some((family, &was.unit, member.now.as_ref()?))
    };
    families
        .iter()
        .flat_map(move |family| family.members.iter().filter_map(move |member| pair(family, member)))
}

/// How many enemies have moved with no harm done to them, in a save whose sender has moved nothing.
pub fn enemies_moved_alone(state: &GameState, families: &[Family]) -> usize {
    let sender = state.in_hand.sender();
    if state.trust[sender.enemy()] == Trust::Lost
        || changes(state, families, sender).any(|(_, was, now)| was.at != now.at)
    {
        return 0;
    }
    let is_unharmed = |family: &Family, was: &Unit, now: &Unit| {
        family.lost == 0 && was.state == now.state && was.tags == now.tags
    };
    changes(state, families, sender.enemy())
        .filter(|(family, was, now)| was.at != now.at && is_unharmed(family, was, now))
        .count()
}

pub fn has_wrong_army_moved(state: &GameState, families: &[Family]) -> bool {
    enemies_moved_alone(state, families) >= SEVERAL
}

/// A quick test of whether [`blames_most_of_an_army`] could hold. It is false of most saves, which spares a copy of
/// the battle.
pub fn may_be_impossible(Battle { scenario, state, .. }: &Battle, families: &[Family]) -> bool {
    Side::BOTH.into_iter().any(|side| {
        let is_suspect = |(family, was, now): &(&Family, &Unit, &Unit)| {
            let points =
                if side == state.in_hand.sender() { scenario.parameters.allowance(was.arm) } else { 0 };
            family.grew.is_some() || 2 * was.at.distance(now.at) > points
        };
        is_most(changes(state, families, side).filter(is_suspect).count(), state, side)
    })
}

/// Whether most of an army is found to have done the impossible. `before` is the battle before the move.
pub fn blames_most_of_an_army(before: &Battle, judgement: &Judgement) -> bool {
    let is_impossible = |ruling: &&Ruling| {
        ruling.breach.basis == Basis::ImpossibleChange
            || ruling.rule.entry(&before.book).is_some_and(HexRule::limits_marches)
    };
    Side::BOTH.into_iter().any(|side| {
        let impossible = judgement.rulings.iter().filter(is_impossible);
        let units = impossible.filter_map(|ruling| ruling.unit()).filter(|unit| unit.side == side);
        is_most(units.map(|unit| unit.key).collect::<BTreeSet<_>>().len(), &before.state, side)
    })
}

fn is_most(count: usize, state: &GameState, side: Side) -> bool {
    count > SEVERAL && 2 * count > state.position.army(side).count()
}
