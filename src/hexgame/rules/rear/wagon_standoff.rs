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
            facts.exposed_to(unit, hex, self.distance.checked_sub(1)?, |_| true, screens)
        });
        let Some((enemy, refuge)) = exposed else { return facts.joined_front_stack(unit, "wagons")?.raise() };
        let distance = unit.at.distance(enemy.at);
        Breach::new(format!("stands {}", hexes_from(distance)))
            .naming(enemy)
            .then(", with no formed unit or squadron between.")
            .requires(format!(
                "Wagons must keep {} from the enemy unless they are screened.",
                hexes(self.distance)
            ))
            .measured(distance, self.distance)
            .refuge(refuge)
            .raise()
    }
}
