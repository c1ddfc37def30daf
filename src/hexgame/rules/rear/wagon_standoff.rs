use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "wagon-standoff",
    explanation: "A wagon, captured or not, must keep {distance} hexes from enemy units of any kind, unless a \
        friendly formed unit or squadron screens it. \
        Moving into a stack next to an enemy formed unit is a query.",
    rests_on: &[],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<WagonStandoff>,
};

#[derive(Deserialize)]
struct WagonStandoff {
    distance: u32,
}

impl Check for WagonStandoff {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if unit.arm != Arm::Wagon {
            return None;
        }
        let exposed = facts.stands_too_near(unit, self.distance, |facts, hex| {
            let screens = |friend: &Counter| facts.terms.is_formed(friend) || facts.terms.is_squadron(friend);
            facts.exposed_to(unit, (hex, self.distance.checked_sub(1)?), |_| true, screens)
        });
        let Some((enemy, refuge)) = exposed else { return facts.joined_front_stack(unit, "wagons")?.raise() };
        let distance = unit.at.distance(enemy.at);
        Flag::breach(format!(
            "{} stands {} {}, with no formed unit or squadron between. Wagons must keep {} from the enemy \
             unless they are screened.",
            facts.name(unit),
            hexes_from(distance),
            facts.name(enemy),
            hexes(self.distance),
        ))
        .too_near(enemy, (distance, self.distance), refuge)
        .raise()
    }

    fn is_plain_to_see(&self) -> bool {
        true
    }
}
