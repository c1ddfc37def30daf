//! Judges a save by what differs from the position before.
//!
//! A save shows the end of the fighting, and where units stand is judged at the end of movement. So
//! the sender's units are first put in their new hexes, facing the enemy as it was, and those that
//! took a hex from the enemy are put back beside it. Then the attacks that the two positions show are
//! judged. What the fighting did to either side is applied last.

mod assaults;
mod captures;
mod deduced;
mod enemy;
mod exits;
mod firing;
mod losses;
mod manoeuvres;
mod melees;
mod obstacles;
mod own_units;
mod routs;
mod sequence;
mod suspects;
mod tracks;
mod travel;

use self::assaults::{Advance, Charge};
use self::sequence::Stage;
use self::tracks::Track;
use self::travel::Ways;
use super::judgement::Judgement;
use super::judging::{Enemies, Judging};
use super::saves::{Family, Member, members_of};
use crate::geometry::Hex;
use crate::hexgame::model::{Counter, Phase, Router, Scenario, Trust, UnitKey};
use crate::hexgame::rules::{HexBook, Needs};
use crate::ruling::Side;

const AFTER_UNREAD: &str = "An earlier move went unread or is missing, so this save could not be compared in full with the position before it.";
const AFTER_OTHER_FILE: &str = "The last move was judged from one file and played on from another, so no attack could be read from this save.";
const TOO_MANY_WAYS: &str =
    "There were too many ways to search, so some moves were measured as if along a road.";

/// One save while it is compared with the position before.
struct Comparing<'a> {
    judging: Judging<'a>,
    scenario: &'a Scenario,
    book: &'a HexBook,
    side: Side,
    router: Router,
    ways: Ways,
    /// An earlier move went unread. In it, the sender's own units may have been driven from where the arbiter holds
    /// them.
    follows_a_gap: bool,
}

/// Plays and judges a save. `objectives` are those that the enemy held before the move. `follows_a_gap` says that an
/// earlier move of either side went unread.
pub fn compare(judging: Judging, families: &[Family], objectives: &[Hex], follows_a_gap: bool) -> Judgement {
    let Judging { scenario, book, side, .. } = judging;
    let mut comparing = Comparing {
        judging,
        scenario,
        book,
        side,
        router: Router::default(),
        ways: Ways::default(),
        follows_a_gap,
    };
    comparing.judge_save(families, objectives);
    if follows_a_gap {
        comparing.judging.skip(Needs::Changes, AFTER_UNREAD);
    } else if comparing.hexes_left_to_try() == 0 {
        comparing.judging.skip(Needs::Changes, TOO_MANY_WAYS);
    }
    comparing.judging.finish()
}

/// One of the sender's units, in the save and in the position.
#[derive(Clone, Copy)]
struct Own<'s> {
    family: &'s Family,
    member: &'s Member,
    key: UnitKey,
}

/// The enemy's counters, in the order of the save.
type EnemyMembers<'s> = [(&'s Family, &'s Member)];

/// What the sender's movement shows of the fighting that followed it.
struct Fighting {
    tracks: Vec<Track>,
    advances: Vec<Advance>,
    charges: Vec<Charge>,
    /// The melees, and the moves that had to wait for them.
    order: Vec<Stage>,
}

/// A hex at which a melee was deduced.
struct Assaulted {
    hex: Hex,
    /// If not, the melee is only likely.
    is_proved: bool,
}

impl Comparing<'_> {
    fn judge_save(&mut self, families: &[Family], objectives: &[Hex]) {
        let enemies = members_of(families, self.side.enemy(), self.judging.state);
        let members = members_of(families, self.side, self.judging.state);
        let army: Vec<_> = members
            .into_iter()
            .filter_map(|(family, member)| self.take_up_position(family, member))
            .collect();
        for own in &army {
            self.judging.changed(own.key);
        }
        self.count_possible_sightings();

        let fighting = self.judge_movement(&army, &enemies, objectives);
        let assaulted = self.judge_attacks(&army, &enemies, &fighting);
        self.apply_results(&army, &enemies, &fighting, &assaulted);
    }

    /// Judges how the sender's units moved, and where they stood before any melee.
    fn judge_movement(&mut self, army: &[Own], enemies: &EnemyMembers, objectives: &[Hex]) -> Fighting {
        let tracks: Vec<_> = army.iter().filter_map(|own| self.track(*own)).collect();
        let advances = self.find_advances(army, enemies, &tracks);
        self.note_routs(army, &advances);
        self.judge_exits(army);
        self.note_departures(army, enemies);
        self.note_shot_down(enemies, &tracks);
        let mut charges = Vec::new();
        for own in army {
            self.judge_gains(*own);
            charges.extend(self.follow(*own, advances.iter().find(|advance| advance.key == own.key)));
        }
        self.judge_captures(objectives, &tracks);
        self.step_back(&advances, &charges);
        self.note_followers(army, enemies, &advances);
        let order = if self.shows_melees() { self.order_melees(&advances) } else { Vec::new() };
        self.judge_manoeuvres(army, &advances, &order);
        if self.judging.phases().contains(&Phase::Movement) {
            self.judging.end_phase();
        }
        Fighting { tracks, advances, charges, order }
    }

    /// Judges the fire, charges and melees that the two positions show.
    fn judge_attacks(&mut self, army: &[Own], enemies: &EnemyMembers, fighting: &Fighting) -> Vec<Assaulted> {
        // Attacks read from a position that the sender never had would blame him for another's file.
        let reason_to_skip = match self.judging.unsure.before {
            Trust::NotPassedOn => Some(AFTER_OTHER_FILE),
            Trust::Lost => Some(AFTER_UNREAD),
            Trust::Exact | Trust::Reported => None,
        };
        if let Some(reason) = reason_to_skip {
            self.judging.skip(Needs::Attacks, reason);
            return Vec::new();
        }
        let hurt = self.judge_fire(enemies, &fighting.tracks, &fighting.advances);
        if !self.shows_melees() {
            return Vec::new();
        }
        let marked = self.find_marked(army, &fighting.advances).into_iter();
        let (repulsed, mut supporters) = marked.partition(|key| self.has_another_opponent(*key, &hurt));
        let assaulted = self.judge_assaults(fighting, &mut supporters, enemies);
        self.judge_failed_melees(repulsed, &hurt);
        self.judge_undefended_hexes(army);
        assaulted
    }

    /// Leaves both armies as the save shows them, and judges what was done to the enemy's.
    fn apply_results(
        &mut self,
        army: &[Own],
        enemies: &EnemyMembers,
        fighting: &Fighting,
        assaulted: &[Assaulted],
    ) {
        let phases = self.judging.phases();
        self.judging.phase = phases[phases.len() - 1];
        self.step_forward(&fighting.advances);
        for own in army {
            self.finish_own(*own);
        }
        for (family, member) in enemies {
            self.judge_enemy(family, member, &fighting.tracks, assaulted);
        }
        for (_, member) in enemies {
            self.adopt_enemy(member);
        }
        if self.judging.phase == Phase::Melee {
            self.judging.forget_regions();
            self.judging.end_phase();
        }
    }

    fn shows_melees(&self) -> bool {
        self.judging.phases().contains(&Phase::Melee)
            && matches!(self.judging.unsure.before, Trust::Exact | Trust::Reported)
    }

    /// An enemy who has come into sure sight may have been on the sender's map all along. So the rules count
    /// him, and grading makes a query of any breach that turns on him.
    fn count_possible_sightings(&mut self) {
        let Judging { lookout, state, start, unsure, .. } = &mut self.judging;
        let sight = lookout.possible_sight_at_start(state);
        for key in lookout.known.difference(&lookout.known_before_file) {
            if sight.sees(state.position[*key].at) {
                start.known.insert(*key);
                unsure.may_have_seen_more = true;
            }
        }
    }

    /// Whether the position before is just the one from which the sender played.
    fn is_start_certain(&self) -> bool {
        self.judging.unsure.before == Trust::Exact
    }

    /// Whether a move went unread, so that the position before is out of date.
    fn is_start_lost(&self) -> bool {
        self.judging.unsure.before == Trust::Lost
    }

    /// False in a check before signing for which the hidden enemy was taken off the map.
    fn has_whole_enemy(&self) -> bool {
        self.judging.enemies == Enemies::All
    }

    /// A counter as it was before the move.
    fn before(&self, member: &Member) -> Option<&Counter> {
        member.was.map(|key| &self.judging.start.position[key])
    }

    /// Notes who was destroyed or driven off, since that may have happened after others had moved.
    fn note_departures(&mut self, army: &[Own], enemies: &EnemyMembers) {
        let has_fallen = |own: &&Own| {
            own.member.now.is_none()
                && own.family.lost > 0
                && !self.judging.unsure.exits.contains_key(&own.key)
        };
        let fallen = army.iter().filter(has_fallen).filter_map(|own| self.before(own.member));
        self.judging.unsure.fallen = fallen.filter(|was| was.on_map() && was.arm.fights()).cloned().collect();
        let has_left = |member: &&Member| {
            self.before(member).is_some_and(|was| member.now.as_ref().is_none_or(|now| now.at != was.at))
        };
        let members = enemies.iter().map(|(_, member)| *member);
        self.judging.journal.driven_off = members.filter(has_left).filter_map(|member| member.was).collect();
    }
}
