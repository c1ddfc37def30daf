use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "charge-without-melee",
    explanation: "A regiment that charges must join a melee that turn, even if fire has disordered it. It is \
        excused if it was routed, eliminated or cut down to a squadron, or if no enemy is left beside it.",
    rests_on: &[Assumption::Formation, Assumption::State],
    turns_on_enemy_distance: true,
    in_save: InSave::LONG_CHARGES,
    load: load::<ChargeWithoutMelee>,
};

#[derive(Deserialize)]
struct ChargeWithoutMelee {}

impl Check for ChargeWithoutMelee {
    fn after_melee(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let charge = facts.fights(unit, Attack::Charge).rfind(|charge| charge.as_regiment)?;
        let is_cut_down = facts.terms.is_squadron(unit) && unit.is_in(Formation::Mounted);
        let is_excused = unit.state == State::Routed || is_cut_down || facts.was_halted(unit);
        if is_excused || facts.has_made(unit, Attack::Melee) {
            return None;
        }
        // An enemy that the charge itself uncovered could not have been planned for.
        let expected = |enemy: &Counter| charge.target == Some(enemy.at) || facts.knew_before_file(enemy);
        let enemy = facts.enemy_within(unit.at, 1, expected)?;
        Breach::new("charged, and ended the turn beside")
            .naming(enemy)
            .then(" without joining a melee.")
            .requires("A charge must be pressed home, even when fire has disordered it.")
            .advise(format!("It had to attack {} in the melee phase.", enemy.at))
            .raise()
    }
}
