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
            return march(facts, party)?.raise();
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
        let message = format!(
            "The {} prisoners of {} at {} have an escort of {escort} within {}, and need {needed}.",
            party.weight(),
            facts.name(party),
            party.at,
            hexes(self.distance)
        );
        let flag = match party.memory.surrendered {
            Some(when) if facts.half_turn() - when <= 1 => Flag::query(format!(
                "{message} They have only just surrendered. Could one have reached them?"
            )),
            _ => Flag::breach(message),
        };
        flag.measured(escort, needed).raise()
    }
}

fn march(facts: Facts, party: &Counter) -> Option<Flag> {
    let goal = party.memory.ordered_to.filter(|goal| *goal != party.at)?;
    facts.dawdled(party, &|_, hex| hex.distance(goal), None).then(|| {
        Flag::breach(format!(
            "The prisoners of {} are {} from {goal}, where their captor ordered them, and did not \
             spend all their points going there.",
            facts.name(party),
            hexes(party.at.distance(goal))
        ))
    })
}
