//! Finds the way between an order's waypoints, minding only the enemies that the sender has in view.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::geometry::Hex;
use crate::hexgame::model::{Action, Counter, Estimate, Hindrance, Mover, Router, Search, Subject};
use crate::hexgame::play::Battle;
use crate::input::limits;

#[derive(Clone, Copy)]
pub enum Travel {
    Move,
    Charge { target: Option<Hex> },
}

impl Travel {
    pub fn target(self) -> Option<Hex> {
        match self {
            Self::Move => None,
            Self::Charge { target } => target,
        }
    }
}

/// One part of a route.
pub struct Leg {
    pub from: Hex,
    pub to: Hex,
    /// It ends this many hexes from `to`.
    pub short_by: u32,
    pub most_hexes: u32,
}

/// What the enemy does to a unit that enters a hex.
#[derive(Clone, Copy)]
struct Hindrances {
    to_move: Hindrance,
    to_charge: Hindrance,
}

/// Finds all the paths of one file, within one limit on work.
pub struct Pathfinder<'a> {
    battle: &'a Battle,
    /// `None` until a path needs them.
    hindrances: Option<FxHashMap<Hex, Hindrances>>,
    /// Where the results of melees have put the enemies that began in each hex. `None` if they are gone.
    retreats: FxHashMap<Hex, Option<Hex>>,
    router: Router,
}

impl<'a> Pathfinder<'a> {
    pub fn new(battle: &'a Battle) -> Self {
        Self {
            battle,
            hindrances: None,
            retreats: FxHashMap::default(),
            router: Router::with_limit(limits::ROUTE_SEARCH),
        }
    }

    /// The hexes entered on the cheapest way, if there is one.
    pub fn find(&mut self, mover: Mover, travel: Travel, leg: Leg) -> Option<Vec<Hex>> {
        let Leg { from, to, short_by, most_hexes } = leg;
        // A neighbour is entered directly, so a path written in full stands as it is.
        if from.distance(to) == 1 && short_by == 0 {
            return Some(vec![to]);
        }
        let hindrances = &*self.hindrances.get_or_insert_with(|| hindrances(self.battle, &self.retreats));
        let hindrance = |hex| match (hindrances.get(&hex), travel) {
            (None, _) => Hindrance::Free,
            (Some(both), Travel::Move) => both.to_move,
            (Some(both), Travel::Charge { .. }) => both.to_charge,
        };
        let mut search = Search {
            estimate: Estimate::PointAHex,
            scenario: &self.battle.scenario,
            mover,
            hindrance: &hindrance,
            most_hexes,
            router: &mut self.router,
        };
        search.cheapest(from, to, short_by).map(|(hexes, _)| hexes)
    }

    /// The fault to give when [`Self::find`] has found nothing.
    pub fn why_no_way(&self, id: &str, from: Hex, to: Hex) -> String {
        if self.router.hexes_left == 0 {
            let most = limits::ROUTE_SEARCH;
            return format!(
                "finding this file's paths is over the limit of {most} hexes tried; give more waypoints"
            );
        }
        format!("no way from {from} to {to} is open to \"{id}\" within the limit of {} hexes", limits::PATH)
    }

    /// Notes an enemy whom a melee has driven off, so that a later move goes round him where he then stands.
    pub fn note_retreat(&mut self, action: &Action) {
        let Action::Result { subject, change } = action else { return };
        let state = &self.battle.state;
        let from = match subject {
            Subject::EnemyAt { hex, .. } => Some(*hex),
            Subject::Enemy(key) => state.knowledge[state.in_hand.sender()].in_view(*key).map(|seen| seen.at),
            Subject::Unit(_) => None,
        };
        let has_left = change.at.is_some() || change.eliminates() || change.captured;
        if has_left && let Some(from) = from {
            self.retreats.insert(from, change.at);
            self.hindrances = None;
        }
    }
}

fn hindrances(battle: &Battle, retreats: &FxHashMap<Hex, Option<Hex>>) -> FxHashMap<Hex, Hindrances> {
    const ZONE: Hindrances = Hindrances { to_move: Hindrance::Zone, to_charge: Hindrance::Zone };
    let enemies = enemies_in_view(battle, retreats);
    let mut hindrances = FxHashMap::default();
    if battle.scenario.parameters.movement.zoc_ends_move {
        for enemy in &enemies {
            let zone = enemy.front_hexes().into_iter().filter(|hex| battle.book.terms.controls(enemy, *hex));
            hindrances.extend(zone.map(|hex| (hex, ZONE)));
        }
    }
    for enemy in &enemies {
        // An overrun is a choice, so to a charge the hex is like a zone: it goes that way only for want of another.
        let both = hindrances.entry(enemy.at).or_insert(ZONE);
        both.to_move = Hindrance::Held;
        if enemy.arm.fights() && !enemy.is_guns_or_skirmishers() {
            both.to_charge = Hindrance::Held;
        }
    }
    hindrances
}

/// Each where the file's melees have left it.
fn enemies_in_view<'a>(battle: &'a Battle, retreats: &FxHashMap<Hex, Option<Hex>>) -> Vec<Cow<'a, Counter>> {
    let state = &battle.state;
    let side = state.in_hand.sender();
    let mut enemies = Vec::new();
    for enemy in state.position.army(side.enemy()) {
        if state.knowledge[side].in_view(enemy.key).is_none() {
            continue;
        }
        match retreats.get(&enemy.at) {
            None => enemies.push(Cow::Borrowed(enemy)),
            Some(Some(to)) => enemies.push(Cow::Owned(enemy.standing_at(*to))),
            Some(None) => {}
        }
    }
    enemies
}
