use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "artillery-without-train",
    explanation: "A battery more than {distance} hexes from its ammunition train may fire in only {phases} phase \
        after unlimbering. Regimental guns are exempt, and so is a battery whose train the scenario does \
        not name.",
    rests_on: &[Assumption::Arm],
    turns_on_enemy_distance: false,
    in_save: InSave::SOLE_FIRERS,
    load: load::<WithoutTrain>,
};

#[derive(Deserialize)]
struct WithoutTrain {
    distance: u32,
    phases: u32,
}

impl Check for WithoutTrain {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Fire { .. } = deed else { return None };
        let fired = unit.memory.phases_fired_since_unlimbering;
        if unit.arm != Arm::Artillery || unit.class == Some(Class::Regimental) || fired <= self.phases {
            return None;
        }
        let train = facts.friend_named(unit.train.as_ref()?);
        let whereabouts = match train.map(|train| facts.distance_to(train, unit.at)) {
            Some(distance) if distance <= self.distance => return None,
            Some(distance) => format!("{} away", hexes(distance)),
            None => "not on the map".into(),
        };
        let mut breach = Breach::new(format!(
            "has fired in {fired} phases since it unlimbered, and its train is {whereabouts}."
        ))
        .requires(format!(
            "With no train within {}, a battery has ammunition for {}.",
            hexes(self.distance),
            self.phases
        ));
        if let Some(train) = train {
            breach = breach.citing(train);
        }
        breach.measured(fired, self.phases).raise()
    }
}
