//! What makes no sense on any table. Each is a query, since the published rules have the last word.

use crate::geometry::table::Point;
use crate::ruling::Side;
use crate::tabletop::body::Body;
use crate::tabletop::position::SettledState;
use crate::tabletop::prelude::*;

/// No rout, recoil or pursuit that we know of goes further than this many ordinary moves.
const LONGEST_IN_MOVES: i64 = 2;

impl<B: Book> Play<'_, B> {
    fn overlaps(&self, body: &Body, other: Key) -> bool {
        body.inset(B::TOUCH).meets(&self[other].body.outline())
    }

    pub fn check_travel(&mut self, Travel { key, trace, manner }: &Travel) {
        if *manner == Manner::Placed {
            return;
        }
        if self[*key].state == State::Routed {
            // Without this, a rout and then a result that undoes it would be a free move.
            let settled = SettledState { unit: *key, state: State::Routed, rule: "doubtful-order".into() };
            self.position.settled.push(settled);
        }
        self.check_path(*key, trace);
    }

    fn check_path(&mut self, key: Key, trace: &Trace) {
        let centre = trace.end.centre();
        let [width, depth] = self.scenario.size;
        if !(0..=width.0).contains(&centre.x) || !(0..=depth.0).contains(&centre.y) {
            self.doubt(key, "ends off the table. If it has left the field, record it as lost.", None);
        }
        if B::PASSING_RULE.is_some_and(|rule| self.is_on(rule)) {
            return;
        }
        let path = trace.travels(B::TOUCH);
        for enemy in self.enemies_near(key, trace.bounds()) {
            let outline = self[enemy].body.outline();
            let is_in_the_way = !self.is_leader(enemy) && self[enemy].state != State::Abandoned;
            // Standing on the enemy at either end of a file is queried by `check_overlaps`.
            let is_at_an_end =
                [self.before_file[key], trace.end].iter().any(|body| self.overlaps(body, enemy));
            if is_in_the_way && !is_at_an_end && path.iter().any(|swept| swept.meets(&outline)) {
                self.doubt(key, &format!("passes through the enemy's {}.", self.label(enemy)), None);
            }
        }
    }

    /// Queries each of these units that stands on an enemy.
    pub fn check_overlaps(&mut self, keys: impl IntoIterator<Item = Key>) {
        for key in keys {
            if self[key].state == State::Lost {
                continue;
            }
            let body = self[key].body;
            let enemies = self.enemies_near(key, body.bounds());
            if let Some(enemy) = enemies.into_iter().find(|enemy| self.overlaps(&body, *enemy)) {
                self.doubt(key, &format!("stands on top of the enemy's {}.", self.label(enemy)), None);
            }
        }
    }

    /// Queries friends that stand on one another in a set-up, where it is most likely a slip. A general may stand among his men.
    pub fn check_crowding(&mut self, side: Side) {
        let troops: Vec<_> = self.army(side).into_iter().filter(|key| !self.is_leader(*key)).collect();
        for &key in &troops {
            let body = self[key].body;
            let is_under =
                |other: &Key| *other < key && troops.contains(other) && self.overlaps(&body, *other);
            if let Some(friend) = self.near(key, body.bounds()).into_iter().find(is_under) {
                self.doubt(key, &format!("stands on top of {}.", self.label(friend)), None);
            }
        }
    }

    /// A move whose length the published rules decide, such as a rout.
    pub fn march_unmeasured(&mut self, key: Key, steps: &[Step], verb: &str) -> Result<Trace, OrderFault> {
        let trace = self.march(key, steps, verb, Manner::Compelled)?;
        self.check_reach(key, trace.way(), trace.length());
        Ok(trace)
    }

    /// Adds a length to all that has carried the unit in this turn, and doubts the sum if it is too great.
    pub fn check_reach(&mut self, key: Key, way: Vec<Point>, length: i64) {
        let carried = self.position.carried.entry(key).or_default();
        *carried += length;
        let length = *carried;
        let rate = B::best_rate(self, key).unwrap_or(0);
        if rate <= 0 {
            return;
        }
        let most = rate * LONGEST_IN_MOVES;
        if length > most + ROUNDING {
            let words = format!(
                "goes {}, which is over twice its best rate. Do the published rules take it so far?",
                self.length(length)
            );
            self.doubt(key, &words, Some(Measure { line: way, length, limit: most }));
        } else if length > rate + ROUNDING {
            self.leave_length_unchecked(key);
        }
    }

    pub fn leave_length_unchecked(&mut self, key: Key) {
        let reason = format!(
            "{} goes beyond its rate. The published rules say how far a charge or a flight goes.",
            self.label(key)
        );
        self.leave_unchecked("move-distance", reason);
    }

    /// Holds a move under another name, such as an evade with no charge to run from, to the unit's rate.
    /// `cost` is all that the unit has used this turn.
    pub fn check_free_move(&mut self, key: Key, trace: &Trace, cost: i64, allowance: i64) {
        if cost > allowance + ROUNDING {
            let words = format!(
                "has used {} of movement this turn, and its rate is {}. Do the published rules take it so far?",
                self.length(cost),
                self.length(allowance)
            );
            self.doubt(key, &words, Some(Measure { line: trace.way(), length: cost, limit: allowance }));
        }
    }

    /// Queries a move that should follow a fight, such as a follow-up, and does not.
    pub fn check_has_fought(&mut self, key: Key, deed: &str) {
        if !self.is_recent(self[key].fought) {
            self.doubt(key, &format!("{deed}, and has fought nobody."), None);
        }
    }

    pub fn rout(&mut self, key: Key, steps: &[Step]) -> Result<(), OrderFault> {
        if self[key].state == State::Good && !self.is_recent(self[key].engaged) {
            self.doubt(key, "routs from good order, and no fire, combat or test explains it.", None);
        } else if self[key].state != State::Routed
            && let Some(margin) = self.margin_of_victory(key)
        {
            self.doubt(key, &format!("routs, and won its combat by {margin}."), None);
        }
        self.march_unmeasured(key, steps, "routed")?;
        self[key].state = State::Routed;
        Ok(())
    }

    pub fn check_fit_to_attack(&mut self, key: Key) {
        let state = self[key].state;
        if self[key].strength == 0 && self.scenario.units[key].is_counted && !self.is_leader(key) {
            self.doubt(key, "attacks, and has no figures.", None);
        } else if matches!(state, State::Routed | State::Abandoned) {
            self.doubt(key, &format!("attacks, and is {state}."), None);
        }
    }

    pub fn check_fit_to_shoot(&mut self, key: Key) {
        if self.is_leader(key) {
            self.doubt(key, "fires, and a general has nothing to fire with.", None);
        } else if B::look(&self[key].traits).formation == "limbered" {
            self.doubt(key, "fires, and is limbered.", None);
        }
    }

    /// Queries a change to a formation that the unit's arm does not have.
    pub fn doubt_formation(&mut self, key: Key, formation: impl std::fmt::Display) {
        self.doubt(key, &format!("forms {formation}, which is no formation of its arm."), None);
    }
}
