//! What the players' own tables did to a unit, and whether anything explains it.

use super::prelude::*;
use crate::geometry::table::Point;
use crate::ruling::Harm;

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

impl<B: Book> Play<'_, B> {
    /// In this half-turn or the one before.
    pub fn is_recent(&self, when: Option<u32>) -> bool {
        when.is_some_and(|when| when + 1 >= self.half_turn())
    }

    /// Whether all that has befallen it lately is fire that missed.
    fn was_missed(&self, key: Key) -> bool {
        self.is_recent(self[key].spared) && self[key].spared == self[key].engaged
    }

    /// Whether nothing has befallen it lately that could have harmed it.
    pub fn is_unharmed(&self, key: Key) -> bool {
        !self.is_recent(self[key].engaged) || self.was_missed(key)
    }

    /// The dice gave no hit on a unit that was unharmed.
    pub fn spare(&mut self, key: Key) {
        self[key].spared = Some(self.half_turn());
    }

    /// The dice put a unit so far ahead of its enemy in a melee, or with a negative `margin` so far behind.
    pub fn remember_melee(&mut self, key: Key, margin: i32) {
        let now = self.half_turn();
        let worst = match self[key].melee_margin {
            Some((when, earlier)) if when == now => earlier.min(margin),
            _ => margin,
        };
        self[key].melee_margin = Some((now, worst));
    }

    /// If it has just won a melee, lost none, and has not been shot at since.
    pub fn margin_of_victory(&self, key: Key) -> Option<i32> {
        let (when, margin) = self[key].melee_margin?;
        (self.is_recent(Some(when)) && margin > 0).then_some(margin)
    }

    pub fn apply(&mut self, key: Key, outcome: &Outcome) -> Option<()> {
        let before = self[key].body;
        let was = self[key].state;
        let figures = outcome.strength.unwrap_or(self[key].strength);
        let loss = outcome.loses.unwrap_or(0);
        let strength = figures.saturating_sub(loss);
        let state = if outcome.captured { State::Lost } else { outcome.state.unwrap_or(self[key].state) };
        let mut body = before;
        body.pose.at = outcome.at.unwrap_or(before.pose.at);
        body.pose.facing = outcome.facing.map_or(before.pose.facing, |facing| facing.0);
        let has_moved = body.pose != before.pose;
        let is_own = self[key].side == self.side();

        let is_beaten = state != was && !matches!(state, State::Good | State::Disordered);
        let is_wiped_out = strength == 0 && self[key].strength > 1;
        let may_give_ground = self.is_recent(self[key].pressed) || state == State::Routed;

        let settled = self.position.settled.iter().rfind(|(own, ..)| *own == key).cloned();
        // Worse may yet befall a unit that was shaken, but it cannot be well again at once.
        let is_denied = |(_, settled, _): &(Key, State, String)| {
            outcome.state.is_some() && state != *settled && [state, *settled].contains(&State::Good)
        };
        if let Some((_, settled, rule)) = settled.filter(is_denied) {
            self.breach(
                &rule,
                key,
                &format!("is recorded as {state}, and the rule made it {settled}."),
                None,
            );
        } else if strength > self[key].strength
            || !self.is_recent(self[key].engaged) && (has_moved || !is_own)
            || has_moved && !may_give_ground
        {
            self.query_result(
                key,
                "has a result that no fire, combat or test explains. Is that what the rules did?",
            );
        } else if !is_own
            && self.was_missed(key)
            && (strength < self[key].strength || state != self[key].state)
        {
            self.query_result(
                key,
                "is recorded as harmed, and the dice gave no hit on it. Is that what the rules did?",
            );
        } else if (is_beaten || is_wiped_out)
            && let Some(margin) = self.margin_of_victory(key)
        {
            let fate = if outcome.captured {
                "captured".into()
            } else if is_beaten {
                state.to_string()
            } else {
                "wiped out".into()
            };
            self.query_result(
                key,
                &format!(
                    "is recorded as {fate}, and won its combat by {margin}. Is that what the rules did?"
                ),
            );
        }
        if loss > figures && self.scenario.units[key].is_counted {
            self.query_result(key, &format!("loses {loss} figures, and has only {figures}."));
        }

        let men = self[key].strength.saturating_sub(strength);
        let harm = Harm { men, guns: 0, routs: state == State::Routed && self[key].state != State::Routed };
        self[key].strength = strength;
        self[key].state = state;
        self[key].body = body;
        let way = if has_moved { vec![before.centre(), body.centre()] } else { Vec::new() };
        if has_moved {
            self.check_reach(key, way.clone(), before.pose.at.distance(body.pose.at));
        }
        if has_moved && state != State::Lost {
            self.travels.push(Travel { key, trace: Trace::guessed(before, body), manner: Manner::Recorded });
        }
        let place =
            if has_moved { format!(". It is now at {}", self.whereabouts(key)) } else { String::new() };
        let figures = if strength == 1 { "figure" } else { "figures" };
        self.tell(
            "result",
            key,
            &format!("is left with {strength} {figures}, and its state is {state}{place}"),
            way,
        );
        if let Some(result) = self.report.events.last_mut() {
            result.harm = (harm != Harm::default()).then_some(harm);
        }
        B::after_result(self, key, outcome, was);
        Some(())
    }

    fn query_result(&mut self, key: Key, words: &str) {
        self.query("unexplained-result", key, words);
    }
}
