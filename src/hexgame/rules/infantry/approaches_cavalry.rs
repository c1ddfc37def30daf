use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "infantry-approaches-cavalry",
    explanation: "A battalion may not move nearer to an enemy regiment and end within {distance} hex of it. It is a \
        query for a square in good order, or if that cavalry is disordered or routed, or had its turn to \
        leave and stayed. A battalion may stay where cavalry came to it.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<ApproachesCavalry>,
};

#[derive(Deserialize)]
struct ApproachesCavalry {
    distance: u32,
}

impl Check for ApproachesCavalry {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let journey = facts.journey(unit);
        if !unit.is_battalion() || journey.path.is_empty() || facts.is_helpless(unit) {
            return None;
        }
        let approached = |enemy: &Counter| {
            facts.terms.is_regiment(enemy) && enemy.at.distance(unit.at) < enemy.at.distance(journey.start)
        };
        let allowance = |enemy: &Counter| match enemy.memory.moved {
            _ if unit.is_in(Formation::Square) && unit.in_good_order() => {
                Some("it is a square in good order")
            }
            _ if !enemy.in_good_order() => Some("that cavalry is not in good order"),
            moved if facts.enemy_has_had_a_turn() && moved != Some(facts.half_turn() - 1) => {
                Some("that cavalry had its turn to leave, and stayed")
            }
            _ => None,
        };
        let fresh = facts
            .enemy_within(unit.at, self.distance, |enemy| approached(enemy) && allowance(enemy).is_none());
        let enemy = fresh.or_else(|| facts.enemy_within(unit.at, self.distance, approached))?;
        let advance = format!(
            "{} moved up to {} from {}. Against cavalry, infantry may move only defensively",
            facts.name(unit),
            hexes(unit.at.distance(enemy.at)),
            facts.name(enemy)
        );
        let flag = match allowance(enemy) {
            Some(reason) => Flag::query(format!("{advance}, but {reason}. Was this a fair approach?")),
            None => Flag::breach(format!("{advance}."))
                .advise(format!("It could have halted {} away.", hexes(self.distance + 1))),
        };
        flag.citing(enemy).raise()
    }

    fn is_plain_to_see(&self) -> bool {
        true
    }
}
