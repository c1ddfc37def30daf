//! Turns an order's waypoints into a path, minding only the enemies that the sender has in view.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Rehearsal;
use crate::geometry::Hex;
use crate::hexgame::model::{Action, Estimate, Hindrance, Mover, Route, Search, Subject};
use crate::hexgame::play::Battle;
use crate::input::limits;

impl Rehearsal<'_> {
    /// Finds the cheapest path through a route's waypoints. For a charge it goes on to beside any target.
    pub(super) fn fill_in(
        &mut self,
        id: &str,
        route: Option<&Route>,
        charge: Option<Option<Hex>>,
        path: &mut Vec<Hex>,
    ) -> Option<()> {
        let Some(route) = route else { return Some(()) };
        let piece = self.own.get(id)?.clone();
        let start = piece.at?;
        let mover = Mover::new(piece.arm?, piece.formation);
        if let Some(from) = route.from.filter(|from| *from != start) {
            self.fault::<()>("from", format!("\"{id}\" stands at {start}, not at {from}"));
        }
        let legs =
            route.waypoints.iter().map(|hex| (*hex, 0)).chain(charge.flatten().map(|target| (target, 1)));
        for (to, short_by) in legs {
            let here = path.last().copied().unwrap_or(start);
            let hindrances = &*self.hindrances.get_or_insert_with(|| hindrances(self.battle, &self.retreats));
            let hindrance = |hex| {
                hindrances.get(&hex).map_or(Hindrance::Free, |both| both[usize::from(charge.is_some())])
            };
            let most_hexes = limits::PATH.saturating_sub(path.len()) as u32;
            let mut search = Search {
                estimate: Estimate::PointAHex,
                scenario: self.scenario,
                mover,
                hindrance: &hindrance,
                most_hexes,
                router: &mut self.router,
            };
            // A neighbour is entered directly, so a path written in full stands as it is.
            let leg = if here.distance(to) == 1 && short_by == 0 {
                Some((vec![to], 0))
            } else {
                search.cheapest(here, to, short_by)
            };
            let Some((leg, _)) = leg else {
                self.leave_in_doubt(id);
                let cause = match self.router.hexes_left {
                    0 => format!(
                        "finding this file's paths is over the limit of {} hexes tried; give more waypoints",
                        limits::ROUTE_SEARCH
                    ),
                    _ => format!(
                        "no way from {here} to {to} is open to \"{id}\" within the limit of {} hexes",
                        limits::PATH
                    ),
                };
                return self.fault("route", cause);
            };
            path.extend(leg);
        }
        Some(())
    }

    /// A unit that moves after a melee goes round the enemy as the melee left him.
    pub(super) fn note_retreat(&mut self, action: &Action) {
        let Action::Result { subject, change } = action else { return };
        let from = match subject {
            Subject::EnemyAt { hex, .. } => Some(*hex),
            Subject::Enemy(key) => self.battle.state.knowledge[self.side].in_view(*key).map(|seen| seen.at),
            Subject::Unit(_) => None,
        };
        let has_left = change.at.is_some() || change.eliminates() || change.captured;
        if has_left && let Some(from) = from {
            self.retreats.insert(from, change.at);
            self.hindrances = None;
        }
    }
}

fn hindrances(battle: &Battle, retreats: &FxHashMap<Hex, Option<Hex>>) -> FxHashMap<Hex, [Hindrance; 2]> {
    let state = &battle.state;
    let side = battle.state.in_hand.sender();
    let in_view = || {
        let army = state.position.army(side.enemy());
        let seen = army.filter(|enemy| state.knowledge[side].in_view(enemy.key).is_some());
        seen.filter_map(|enemy| match retreats.get(&enemy.at) {
            Some(to) => to.map(|to| Cow::Owned(enemy.standing_at(to))),
            None => Some(Cow::Borrowed(enemy)),
        })
    };
    let mut hindrances = FxHashMap::default();
    for enemy in in_view().filter(|_| battle.scenario.parameters.movement.zoc_ends_move) {
        let zone = enemy.front_hexes().into_iter().filter(|hex| battle.book.terms.controls(&enemy, *hex));
        hindrances.extend(zone.map(|hex| (hex, [Hindrance::Zone; 2])));
    }
    // An overrun is a choice, so a charge takes that way only for want of another.
    for enemy in in_view() {
        let both = hindrances.entry(enemy.at).or_insert([Hindrance::Zone; 2]);
        both[0] = Hindrance::Held;
        if enemy.arm.fights() && !enemy.is_guns_or_skirmishers() {
            both[1] = Hindrance::Held;
        }
    }
    hindrances
}
