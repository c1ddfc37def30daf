//! Lists what happened, with how much of it the other side saw.

use super::Judging;
use crate::geometry::Hex;
use crate::hexgame::model::{Change, State, Unit, UnitKey};
use crate::hexgame::play::judgement::Sight;
use crate::hexgame::rules::March;
use crate::ruling::{Event, Side};

impl Judging<'_> {
    /// An event where the unit stands. `deed` follows its name.
    pub fn event(&self, kind: &str, key: UnitKey, deed: &str) -> Event {
        let unit = self.unit(key);
        let text = [unit.label(), " ", deed, "."].concat();
        let event = Event::new(kind, &self.scenario.sides[unit.side], vec![unit.id.clone()], text);
        Event { phase: Some(self.phase), hexes: vec![unit.at], ..event }
    }

    pub fn record(&mut self, owner: Side, event: Event, sight: Sight) {
        self.judgement().record(owner, event, sight);
    }

    /// For one of the sender's units. The opponent sees it if he sees where it happened.
    pub fn record_own(&mut self, event: Event) {
        let is_seen = event.hexes.iter().all(|hex| self.lookout.opponent_sees(*hex));
        self.record(self.side, event, Sight::seen_if(is_seen));
    }

    /// Lists a move or a charge. The opponent is told only of the hexes that he saw.
    pub fn record_march(&mut self, kind: &str, key: UnitKey, march: &March, target: Option<Hex>) {
        let describe = |hexes: Vec<Hex>, shows_way: bool| {
            let (&first, &last) = (hexes.first()?, hexes.last()?);
            let verb = if kind == "charge" { "charged" } else { "moved" };
            let mut deed = match (first == march.from, hexes.len()) {
                (true, 1) if march.path.is_empty() && kind == "move" => format!("stayed at {first}"),
                (true, 1) => format!("{verb} from {first}"),
                (true, _) => format!("{verb} from {first} to {last}"),
                (false, 1) => format!("came into view at {first}"),
                (false, _) => format!("came into view at {first} and {verb} to {last}"),
            };
            if shows_way && hexes.len() > 2 {
                deed += &format!(" by way of {}", crate::input::listed(&hexes[1..hexes.len() - 1]));
            }
            if last != self.unit(key).at {
                deed += ", passing out of sight";
                return Some(Event { hexes, ..self.event(kind, key, &deed) });
            }
            if let Some(target) = target {
                deed += &format!(", against {target}");
            }
            Some(Event { hexes, target, ..self.event(kind, key, &deed) })
        };
        // The narrow view shows nothing of a march.
        let seen = march.hexes().filter(|hex| !self.is_narrow() && self.lookout.opponent_sees(*hex));
        let glimpse = describe(seen.collect(), false);
        if let Some(event) = describe(march.hexes().collect(), march.is_filled_in) {
            self.record(self.side, event, Sight::of(glimpse));
        }
    }
}

/// A result in words: "540 men (was 600), disordered". `to` is where the unit was seen to go.
pub fn effects(unit: &Unit, change: &Change, to: Option<Hex>) -> String {
    if change.eliminates() {
        return "eliminated".into();
    }
    let effects = [
        change.strength.map(|strength| format!("{} (was {})", unit.count(strength), unit.strength)),
        change
            .state
            .map(|state| if state == State::Good { "in good order".into() } else { state.to_string() }),
        change.fatigue.map(|fatigue| format!("fatigue {fatigue}")),
        change.ammo.map(|ammo| format!("ammunition {ammo}")),
        change.isolated.map(|isolated| if isolated { "isolated" } else { "not isolated" }.into()),
        change.captured.then(|| "captured".into()),
        change.at.map(|_| to.map_or("moved out of sight".into(), |to| format!("moved to {to}"))),
    ];
    let effects: Vec<String> = effects.into_iter().flatten().collect();
    if effects.is_empty() { "no change".into() } else { effects.join(", ") }
}
