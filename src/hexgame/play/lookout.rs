//! Keeps each side's knowledge up to date as a file is played.

use rustc_hash::FxHashSet;

use crate::geometry::Hex;
use crate::hexgame::model::{GameState, Scenario, UnitKey, Visibility, Watch};
use crate::hexgame::rules::Known;
use crate::ruling::Side;

/// Both sides look round from where they now stand.
pub fn survey(scenario: &Scenario, state: &mut GameState) {
    let visibility = state.visibility(scenario);
    for side in Side::BOTH {
        let watch = Watch::kept_by(side, &state.position, scenario, visibility);
        for enemy in state.position.army(side.enemy()) {
            if !scenario.fog || watch.sees(enemy.at) {
                state.knowledge[side].see(enemy, state.in_hand);
            } else {
                state.knowledge[side].lose_sight_of(enemy.key);
            }
        }
    }
}

/// What the two sides see while one file is played.
pub struct Lookout<'a> {
    scenario: &'a Scenario,
    pub visibility: Visibility,
    sender: Side,
    /// The enemies that the sender had in view as the file began.
    pub known_before_file: Known,
    /// Those, and all that he has seen since. The enemy does not move in this file, so they stay known.
    pub known: Known,
    /// What the opponent sees.
    watch: Watch<'a>,
    /// The view from the enemies that the sender does not yet know. Whoever they see, sees them.
    hidden: Watch<'a>,
    looked_from: FxHashSet<Hex>,
    /// Where the sender's units stood as the file began.
    first_posts: Vec<Hex>,
}

impl<'a> Lookout<'a> {
    pub fn new(scenario: &'a Scenario, state: &mut GameState) -> Self {
        let sender = state.in_hand.sender();
        let visibility = state.visibility(scenario);
        let in_view = |state: &GameState| {
            let sightings = state.knowledge[sender].sightings();
            sightings.filter(|(_, sighting)| sighting.in_view).map(|(key, _)| key).collect::<Known>()
        };
        let known_before_file = in_view(state);
        let blind: Vec<_> =
            state.position.counters().iter().filter(|unit| unit.blind).map(|unit| unit.key).collect();
        // Units that were not let look round in the last file do so now.
        if !blind.is_empty() {
            for key in blind {
                state.position.edit(key).blind = false;
            }
            survey(scenario, state);
        }
        let known = in_view(state);
        Self {
            watch: Watch::kept_by(sender.enemy(), &state.position, scenario, visibility),
            hidden: hidden_hexes(scenario, state, visibility, &known),
            first_posts: state.position.army(sender).map(|unit| unit.at).collect(),
            scenario,
            visibility,
            sender,
            known_before_file,
            known,
            looked_from: FxHashSet::default(),
        }
    }

    pub fn opponent_sees(&self, hex: Hex) -> bool {
        !self.scenario.fog || self.watch.sees(hex)
    }

    pub fn sender_sees(&self, state: &GameState, hex: Hex) -> bool {
        let mut army = state.position.army(self.sender);
        !self.scenario.fog || army.any(|own| self.scenario.in_sight(own.at, hex, self.visibility))
    }

    /// All the ground that the sender's game may have shown him as the file began.
    pub fn possible_sight_at_start(&self, state: &GameState) -> Watch<'a> {
        Watch::from_posts(self.scenario, state.widest_visibility(self.scenario), self.first_posts.clone())
    }

    /// The same, with all that it may show him now.
    pub fn possible_sight(&self, state: &GameState) -> Watch<'a> {
        let posts =
            state.position.army(self.sender).map(|unit| unit.at).chain(self.first_posts.iter().copied());
        Watch::from_posts(self.scenario, state.widest_visibility(self.scenario), posts.collect())
    }

    /// One of the sender's units has entered a hex, changed, or left the game.
    pub fn own_unit_changed(&mut self, state: &mut GameState, key: UnitKey) {
        let unit = &state.position[key];
        let now = state.in_hand;
        let seen = self.opponent_sees(unit.at);
        let theirs = &mut state.knowledge[self.sender.enemy()];
        match (seen, unit.on_map()) {
            (true, true) => theirs.see(unit, now),
            (true, false) => theirs.forget(key),
            (false, _) => theirs.lose_sight_of(key),
        }
        // Sight runs both ways, so a hex that no enemy sees shows no enemy.
        if !seen || !unit.on_map() || unit.blind {
            return;
        }
        let is_new_post = self.looked_from.insert(unit.at);
        if !is_new_post {
            return;
        }
        let spotted: Vec<_> = self.hidden.posts_seeing(unit.at).collect();
        for enemy in spotted.iter().flat_map(|hex| state.position.near(self.sender.enemy(), *hex, 0)) {
            self.known.insert(enemy.key);
            state.knowledge[self.sender].see(enemy, now);
        }
        if !spotted.is_empty() {
            self.hidden = hidden_hexes(self.scenario, state, self.visibility, &self.known);
        }
    }

    /// A result has befallen an enemy that the sender knows.
    pub fn enemy_changed(&mut self, state: &mut GameState, key: UnitKey, moved: bool) {
        let unit = &state.position[key];
        let now = state.in_hand;
        if unit.on_map() {
            state.knowledge[self.sender].see(unit, now);
        } else {
            state.knowledge[self.sender].forget(key);
        }
        if moved || !unit.on_map() {
            self.watch = Watch::kept_by(unit.side, &state.position, self.scenario, self.visibility);
        }
        if moved && unit.on_map() && !unit.blind {
            let in_sight = state
                .position
                .army(self.sender)
                .filter(|other| self.scenario.in_sight(unit.at, other.at, self.visibility));
            for other in in_sight {
                state.knowledge[unit.side].see(other, now);
            }
        }
    }
}

fn hidden_hexes<'a>(
    scenario: &'a Scenario,
    state: &GameState,
    visibility: Visibility,
    known: &Known,
) -> Watch<'a> {
    let enemies = state.position.army(state.in_hand.sender().enemy());
    Watch::from_posts(
        scenario,
        visibility,
        enemies.filter(|enemy| !known.contains(&enemy.key)).map(|enemy| enemy.at).collect(),
    )
}
