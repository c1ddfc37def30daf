//! What the players' own tables did to a unit, and whether anything explains it.

use crate::geometry::table::Point;
use crate::ruling::Harm;
use crate::tabletop::body::Body;
use crate::tabletop::position::SettledState;
use crate::tabletop::prelude::*;

/// A `result`: what the players' own tables did to a unit of either side.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Outcome {
    #[serde(alias = "as")]
    pub state: Option<State>,
    pub strength: Option<u32>,
    pub loses: Option<u32>,
    pub at: Option<Point>,
    pub facing: Option<Fixed>,
    #[serde(default)]
    pub captured: bool,
}

/// A unit as a result leaves it.
struct After {
    state: State,
    strength: u32,
    body: Body,
}

impl<B: Book> Play<'_, B> {
    /// Whether all that has befallen a unit lately is fire that missed.
    fn was_missed(&self, key: Key) -> bool {
        self.is_recent(self[key].spared) && self[key].spared == self[key].engaged
    }

    /// Whether nothing has befallen a unit lately that could have harmed it.
    pub fn is_unharmed(&self, key: Key) -> bool {
        !self.is_recent(self[key].engaged) || self.was_missed(key)
    }

    /// Notes that the dice gave no hit on a unit that was unharmed.
    pub fn spare(&mut self, key: Key) {
        self[key].spared = Some(self.half_turn());
    }

    /// Notes that the dice put a unit so far ahead of its enemy in a melee, or with a negative `margin` so far behind.
    pub fn remember_melee(&mut self, key: Key, margin: i32) {
        let now = self.half_turn();
        let worst = match self[key].melee_margin {
            Some((when, earlier)) if when == now => earlier.min(margin),
            _ => margin,
        };
        self[key].melee_margin = Some((now, worst));
    }

    /// By how much a unit won, if it has just won a melee, lost none, and has not been shot at since.
    pub fn margin_of_victory(&self, key: Key) -> Option<i32> {
        let (when, margin) = self[key].melee_margin?;
        if self.is_recent(Some(when)) && margin > 0 { Some(margin) } else { None }
    }

    /// Does to a unit what a `result` says, and queries whatever nothing on the table explains.
    pub fn apply(&mut self, key: Key, outcome: &Outcome) {
        let was = self[key].state;
        let figures = outcome.strength.unwrap_or(self[key].strength);
        let loss = outcome.loses.unwrap_or(0);
        let mut after = After {
            state: if outcome.captured { State::Lost } else { outcome.state.unwrap_or(was) },
            strength: figures.saturating_sub(loss),
            body: self[key].body,
        };
        if let Some(at) = outcome.at {
            after.body.pose.at = at;
        }
        if let Some(facing) = outcome.facing {
            after.body.pose.facing = facing.0;
        }

        if let Some(settled) = self.contradicted_by(key, outcome, after.state) {
            let words = format!("is recorded as {}, and the rule made it {}.", after.state, settled.state);
            self.breach(&settled.rule, key, &words, None);
        } else if let Some(oddity) = self.oddity_of(key, outcome, &after) {
            self.query_result(key, &format!("{oddity}. Is that what the rules did?"));
        }
        if loss > figures && self.scenario.units[key].is_counted {
            self.query_result(key, &format!("loses {loss} figures, and has only {figures}."));
        }
        self.leave_as(key, after);
        B::after_result(self, key, outcome, was);
    }

    /// The rule's decision that a result goes against. Worse may yet befall a unit that a rule has shaken, but it
    /// cannot be well again at once.
    fn contradicted_by(&self, key: Key, outcome: &Outcome, state: State) -> Option<SettledState> {
        let settled = self.position.settled.iter().rfind(|settled| settled.unit == key)?;
        let disagrees_on_good_order = (state == State::Good) != (settled.state == State::Good);
        if outcome.state.is_some() && disagrees_on_good_order { Some(settled.clone()) } else { None }
    }

    /// What is odd about a result, in words that follow the unit's name.
    fn oddity_of(&self, key: Key, outcome: &Outcome, after: &After) -> Option<String> {
        let unit = &self[key];
        let is_enemy = unit.side != self.side();
        let has_moved = after.body.pose != unit.body.pose;
        let has_grown = after.strength > unit.strength;
        // A player may harm his own unit where it stands with no reason given.
        let lacks_a_cause = (has_moved || is_enemy) && !self.is_recent(unit.engaged);
        let may_give_ground = self.is_recent(unit.pressed) || after.state == State::Routed;
        if has_grown || lacks_a_cause || (has_moved && !may_give_ground) {
            return Some("has a result that no fire, combat or test explains".into());
        }
        let is_harmed = after.strength < unit.strength || after.state != unit.state;
        if is_enemy && is_harmed && self.was_missed(key) {
            return Some("is recorded as harmed, and the dice gave no hit on it".into());
        }
        let is_beaten = after.state != unit.state && !matches!(after.state, State::Good | State::Disordered);
        let is_wiped_out = after.strength == 0 && unit.strength > 1;
        if !is_beaten && !is_wiped_out {
            return None;
        }
        let margin = self.margin_of_victory(key)?;
        let fate = if outcome.captured {
            "captured".into()
        } else if is_beaten {
            after.state.to_string()
        } else {
            "wiped out".into()
        };
        Some(format!("is recorded as {fate}, and won its combat by {margin}"))
    }

    /// Changes the unit, and tells of it.
    fn leave_as(&mut self, key: Key, After { state, strength, body }: After) {
        let before = self[key].body;
        let harm = Harm {
            men: self[key].strength.saturating_sub(strength),
            guns: 0,
            routs: state == State::Routed && self[key].state != State::Routed,
        };
        self[key].strength = strength;
        self[key].state = state;
        self[key].body = body;

        let figures = if strength == 1 { "figure" } else { "figures" };
        let mut deed = format!("is left with {strength} {figures}, and its state is {state}");
        let mut way = Vec::new();
        if body.pose != before.pose {
            way = vec![before.centre(), body.centre()];
            deed += &format!(". It is now at {}", self.whereabouts(key));
            self.check_reach(key, way.clone(), before.pose.at.distance(body.pose.at));
            if state != State::Lost {
                self.travels.push(Travel {
                    key,
                    trace: Trace::guessed(before, body),
                    manner: Manner::Recorded,
                });
            }
        }
        self.tell("result", key, &deed, way);
        if harm != Harm::default()
            && let Some(event) = self.report.events.last_mut()
        {
            event.harm = Some(harm);
        }
    }

    fn query_result(&mut self, key: Key, words: &str) {
        self.query("unexplained-result", key, words);
    }
}
