//! Every change of a unit's place is a `Travel`, so a rule on where units go is asked whatever the verb.

use super::body::Body;
use super::prelude::*;

const MAX_STEPS: usize = 20;
/// No coordinate goes beyond this, so every position can be stored.
const EDGE_OF_THE_WORLD: i64 = 100_000 * ONE;

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// A move or a charge, of the player's choosing.
    Chosen,
    /// A rout, an evade, a bounce or a follow-up, which the published rules bring about.
    Compelled,
    /// Put in its place by no path: in a change of formation, or behind a leader.
    Placed,
    /// A `result`. Its path is a guess, so it draws no more than a query.
    Recorded,
}

pub struct Travel {
    pub key: Key,
    pub trace: Trace,
    pub manner: Manner,
}

impl<B: Book> Play<'_, B> {
    /// Moves a unit, and tells of it.
    pub fn march(&mut self, key: Key, steps: &[Step], verb: &str, manner: Manner) -> Option<Trace> {
        let is_odd = |step: &Step| match step {
            Step::Forward(length) | Step::Back(length) | Step::Left(length) | Step::Right(length) => {
                length.0 < 0
            }
            Step::Wheel(angle) | Step::Turn(angle) => angle.0.abs() > 360 * ONE,
            _ => false,
        };
        if steps.len() > MAX_STEPS || steps.iter().any(is_odd) {
            return self.refuse(format!(
                "a move has at most {MAX_STEPS} steps, no negative length, and no turn of over 360 degrees"
            ));
        }
        let seeks_contact = steps.iter().any(|step| matches!(step, Step::Contact));
        let enemies = if seeks_contact { self.enemies(key) } else { Vec::new() };
        let enemies: Vec<_> = enemies.into_iter().map(|enemy| self[enemy].body.outline()).collect();
        let trace = Trace::of(self[key].body, steps, &enemies)
            .or_else(|| self.refuse("no enemy lies straight ahead to make contact with"))?;
        self.place(key, trace.end)?;
        let deed = format!("{verb} {} to {}", self.length(trace.length()), self.whereabouts(key));
        self.tell("move", key, &deed, trace.way());
        self.travels.push(Travel { key, trace: trace.clone(), manner });
        Some(trace)
    }

    /// Puts a unit somewhere by no path.
    pub fn put(&mut self, key: Key, body: Body) -> Option<()> {
        let trace = Trace { start: self[key].body, legs: Vec::new(), end: body };
        self.place(key, body)?;
        self.travels.push(Travel { key, trace, manner: Manner::Placed });
        Some(())
    }

    fn place(&mut self, key: Key, body: Body) -> Option<()> {
        if body.pose.at.x.abs().max(body.pose.at.y.abs()) > EDGE_OF_THE_WORLD {
            return self.refuse("this ends far off the table");
        }
        self[key].body = body;
        Some(())
    }

    /// What `ask` finds with a unit standing somewhere else.
    pub fn with_unit_at<T>(&mut self, key: Key, body: Body, ask: impl FnOnce(&mut Self) -> T) -> T {
        let present = std::mem::replace(&mut self[key].body, body);
        let answer = ask(self);
        self[key].body = present;
        answer
    }

    /// Judges all that the last order moved.
    pub fn judge_travels(&mut self) {
        let travels = std::mem::take(&mut self.travels);
        let movers: Vec<_> = travels.iter().map(|travel| travel.key).collect();
        for travel in &travels {
            let gravest = if travel.manner == Manner::Recorded { Level::Query } else { Level::Violation };
            self.at_most(gravest, |play| {
                play.check_travel(travel);
                B::judge_travel(play, travel, &movers);
            });
        }
    }
}
