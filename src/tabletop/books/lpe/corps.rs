//! Which units make one corps.

use super::{Formation, Lpe};
use crate::geometry::table::turn_between;
use crate::tabletop::prelude::*;

/// The unit and the friends that touch it, without any rank that stands in line before or behind them.
pub fn corps(play: &Play<Lpe>, key: Key) -> Vec<Key> {
    let are_two_ranks = |one, two| is_rank_behind(play, one, two) || is_rank_behind(play, two, one);
    play.group(key, |one, two| play.quirks.ranks_are_one_corps || !are_two_ranks(one, two))
}

fn is_rank_behind(play: &Play<Lpe>, front: Key, rear: Key) -> bool {
    let (front, rear) = (&play[front], &play[rear]);
    let are_lines = front.traits.formation == Formation::Line && rear.traits.formation == Formation::Line;
    if !are_lines || turn_between(front.body.pose.facing, rear.body.pose.facing).abs() > ONE {
        return false;
    }
    let (_, ahead) = front.body.pose.local(rear.body.pose.at);
    ahead <= Lpe::TOUCH - front.body.depth()
}
