//! Moves units. Every change of place is noted as a `Travel`, so a rule on where units go is asked whatever the verb.

use crate::tabletop::body::Body;
use crate::tabletop::prelude::*;

const MAX_STEPS: usize = 20;
/// No coordinate goes beyond this, so every position can be stored.
const MAX_COORDINATE: i64 = 100_000 * ONE;

impl<B: Book> Play<'_, B> {
    /// Moves a unit, and tells of it.
    pub fn march(
        &mut self,
        key: Key,
        steps: &[Step],
        verb: &str,
        manner: Manner,
    ) -> Result<Trace, OrderFault> {
        if steps.len() > MAX_STEPS || !steps.iter().all(Step::is_possible) {
            return Err(OrderFault(format!(
                "a move has at most {MAX_STEPS} steps, no negative length, and no turn of over 360 degrees"
            )));
        }
        let mut enemies = Vec::new();
        if steps.iter().any(|step| matches!(step, Step::Contact)) {
            enemies.extend(self.enemies(key).into_iter().map(|enemy| self[enemy].body.outline()));
        }
        let Some(trace) = Trace::of(self[key].body, steps, &enemies) else {
            return Err(OrderFault::new("no enemy lies straight ahead to make contact with"));
        };
        self.place(key, trace.end)?;
        let deed = format!("{verb} {} to {}", self.length(trace.length()), self.whereabouts(key));
        self.tell("move", key, &deed, trace.way());
        self.travels.push(Travel { key, trace: trace.clone(), manner });
        Ok(trace)
    }

    /// Puts a unit somewhere by no path.
    pub fn put(&mut self, key: Key, body: Body) -> Result<(), OrderFault> {
        let trace = Trace { start: self[key].body, legs: Vec::new(), end: body };
        self.place(key, body)?;
        self.travels.push(Travel { key, trace, manner: Manner::Placed });
        Ok(())
    }

    fn place(&mut self, key: Key, body: Body) -> Result<(), OrderFault> {
        if body.pose.at.x.abs().max(body.pose.at.y.abs()) > MAX_COORDINATE {
            return Err(OrderFault::new("this ends far off the table"));
        }
        self[key].body = body;
        Ok(())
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
