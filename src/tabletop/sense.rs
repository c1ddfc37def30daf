//! What makes no sense on any table. Each is a query, since the published rules have the last word.

use super::body::Body;
use super::prelude::*;
use crate::geometry::table::Point;
use crate::ruling::Side;

/// No rout, recoil or pursuit that we know of goes further than this many ordinary moves.
const LONGEST_IN_MOVES: i64 = 2;

impl<B: Book> Play<'_, B> {
    pub fn is_leader(&self, key: Key) -> bool {
        B::look(&self[key].traits).0 == "leader"
    }

    fn overlaps(&self, body: &Body, other: Key) -> bool {
        body.inset(B::TOUCH).meets(&self[other].body.outline())
    }

    pub fn check_travel(&mut self, Travel { key, trace, manner }: &Travel) {
        if *manner == Manner::Placed {
            return;
        }
        if self[*key].state == State::Routed {
            // Or a rout, and then a result that undoes it, would be a free move.
            self.position.settled.push((*key, State::Routed, "doubtful-order".into()));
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
            // Standing on him at either end of a file is queried by `check_overlaps`.
            let is_at_an_end =
                [self.before_file[key], trace.end].iter().any(|body| self.overlaps(body, enemy));
            if is_in_the_way && !is_at_an_end && path.iter().any(|swept| swept.meets(&outline)) {
                self.doubt(key, &format!("passes through the enemy's {}.", self.label(enemy)), None);
            }
        }
    }

    /// For those of `keys` that are still on the table.
    pub fn check_overlaps(&mut self, keys: impl IntoIterator<Item = Key>) {
        for key in keys {
            let body = self[key].body;
            let enemies = self.enemies_near(key, body.bounds());
            let under = enemies.into_iter().find(|enemy| self.overlaps(&body, *enemy));
            if let Some(enemy) = under.filter(|_| self[key].state != State::Lost) {
                self.doubt(key, &format!("stands on top of the enemy's {}.", self.label(enemy)), None);
            }
        }
    }

    /// In a set-up, where it is most likely a slip. A general may stand among his men.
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
    pub fn march_unmeasured(&mut self, key: Key, steps: &[Step], verb: &str) -> Option<Trace> {
        let trace = self.march(key, steps, verb, Manner::Compelled)?;
        self.check_reach(key, trace.way(), trace.length());
        Some(trace)
    }

    /// Adds a length to all that has carried the unit in this turn, and doubts the sum if it is too great.
    pub fn check_reach(&mut self, key: Key, way: Vec<Point>, length: i64) {
        let carried = self.position.carried.entry(key).or_default();
        *carried += length;
        let length = *carried;
        let Some(rate) = B::best_rate(self, key).filter(|rate| *rate > 0) else { return };
        let most = rate * LONGEST_IN_MOVES;
        if length > most + ROUNDING {
            let words = format!(
                "goes {}, which is over twice its best rate. Do the published rules take it so far?",
                self.length(length)
            );
            self.doubt(key, &words, Some(Measure(way, length, most)));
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

    /// For a move under another name, which nothing on the table explains. `cost` is all that it has used this turn.
    pub fn check_free_move(&mut self, key: Key, trace: &Trace, [cost, allowance]: [i64; 2]) {
        if cost > allowance + ROUNDING {
            let words = format!(
                "has used {} of movement this turn, and its rate is {}. Do the published rules take it so far?",
                self.length(cost),
                self.length(allowance)
            );
            self.doubt(key, &words, Some(Measure(trace.way(), cost, allowance)));
        }
    }

    /// For a move that only follows a fight.
    pub fn check_has_fought(&mut self, key: Key, deed: &str) {
        if !self.is_recent(self[key].fought) {
            self.doubt(key, &format!("{deed}, and has fought nobody."), None);
        }
    }

    pub fn rout(&mut self, key: Key, steps: &[Step]) -> Option<()> {
        if self[key].state == State::Good && !self.is_recent(self[key].engaged) {
            self.doubt(key, "routs from good order, and no fire, combat or test explains it.", None);
        } else if self[key].state != State::Routed
            && let Some(margin) = self.margin_of_victory(key)
        {
            self.doubt(key, &format!("routs, and won its combat by {margin}."), None);
        }
        self.march_unmeasured(key, steps, "routed")?;
        self[key].state = State::Routed;
        Some(())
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
        } else if B::look(&self[key].traits).1 == "limbered" {
            self.doubt(key, "fires, and is limbered.", None);
        }
    }

    /// After a change of formation.
    pub fn check_formation(&mut self, key: Key, formation: impl std::fmt::Display, suits_arm: bool) {
        if !suits_arm {
            self.doubt(key, &format!("forms {formation}, which is no formation of its arm."), None);
        }
    }
}
