use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "prisoner-escort",
    explanation: "More than {men} prisoners need an escort of {percent}% of their number within {distance} hex; in \
        the captor's first turn that is a query. Their own side must march them, with all their points, to \
        where the captor orders. \
        An escort that follows them with all its points counts.",
    rests_on: &[Assumption::Strength],
    turns_on_enemy_distance: true,
    in_save: InSave::NEEDS_MARKS,
    load: load::<Escort>,
};

#[derive(Deserialize)]
struct Escort {
    men: u32,
    percent: u64,
    distance: u32,
}

impl Check for Escort {
    fn on_prisoners(&self, facts: Facts, party: &Counter) -> Option<Verdict> {
        if party.side == facts.side {
            return dawdled_under_orders(facts, party)?.raise();
        }
        let gap = |_: Facts, hex: Hex| hex.distance(party.at).saturating_sub(self.distance);
        // Their own side moves them, so an escort that follows with all its points still counts.
        let guards = |unit: &&Counter| {
            unit.state != State::Routed && (gap(facts, unit.at) == 0 || facts.fled(unit, &gap))
        };
        let near = facts.own_units_near(party.at, self.distance + facts.allowance(party));
        let escort: u32 = near.into_iter().filter(guards).map(|guard| guard.weight()).sum();
        let needed = (u64::from(party.weight()) * self.percent.min(100)).div_ceil(100) as u32;
        if party.weight() <= self.men || escort >= needed {
            return None;
        }
        let grounds = format!(
            "The escort within {} is {escort} strong, and {} prisoners need {needed}.",
            hexes(self.distance),
            party.weight()
        );
        let mut breach =
            Breach::new("is held prisoner with too small an escort.").because(Message::new(grounds));
        if party.memory.surrendered.is_some_and(|when| facts.half_turn() - when <= 1) {
            breach = breach
                .at_most(Level::Query)
                .requires("They have only just surrendered. Could one have reached them?");
        }
        breach.measured(escort, needed).raise()
    }
}

/// For the sender's own men who are prisoners, and whom he must march where their captor has ordered.
fn dawdled_under_orders(facts: Facts, party: &Counter) -> Option<Breach> {
    let goal = party.memory.ordered_to.filter(|goal| *goal != party.at)?;
    if !facts.dawdled(party, &|_, hex| hex.distance(goal), None) {
        return None;
    }
    let breach = Breach::new(format!(
        "is held prisoner {} from {goal}, where its captor ordered it.",
        hexes(party.at.distance(goal))
    ))
    .requires("Prisoners must spend all their points going where they are ordered.");
    Some(breach)
}
