use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "overstacked",
    explanation: "A unit may not end its move in a hex that then holds more infantry, cavalry or fighting units than \
        the scenario allows. Those that were there already are not blamed.",
    rests_on: &[Assumption::Stacking],
    turns_on_enemy_distance: false,
    in_save: InSave::Judged,
    load: load::<Overstacked>,
};

#[derive(Deserialize)]
struct Overstacked {}

impl Check for Overstacked {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.arm.fights() || facts.is_helpless(unit) || facts.journey(unit).start == unit.at {
            return None;
        }
        let mut stack = facts.stack(unit.at);
        stack.retain(|other| other.arm.fights() && !facts.is_misplaced(other));
        let men = stack.iter().filter(|other| other.arm == unit.arm).map(|other| other.strength).sum();
        let limits = &facts.scenario.parameters.stacking;
        let (figure, limit, what) = match unit.arm {
            Arm::Infantry if men > limits.infantry => (men, limits.infantry, "infantry"),
            Arm::Cavalry if men > limits.cavalry => (men, limits.cavalry, "cavalry"),
            _ => (stack.len() as u32, limits.units, "fighting units"),
        };
        if figure <= limit || stack.len() == 1 {
            return None;
        }
        Breach::new(format!("moved into a stack that now holds {figure} {what}."))
            .requires(format!("A hex holds {limit} {what}."))
            .measured(figure, limit)
            .raise()
    }
}
