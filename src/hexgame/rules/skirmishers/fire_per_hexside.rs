use crate::geometry::exits;
use crate::hexgame::rules::Fight;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-fire-per-hexside",
    explanation: "In one phase, skirmishers stacked in cover may fire one company, or {men} men, through each \
        hexside and at each hex.",
    rests_on: &[Assumption::Formation, Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::NEEDS_FIRE,
    load: load::<FirePerHexside>,
};

#[derive(Deserialize)]
struct FirePerHexside {
    men: u32,
}

impl Check for FirePerHexside {
    fn after_attacks(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !unit.is_skirmishers() || facts.phase == Phase::Charge || !facts.in_cover(unit, unit.at) {
            return None;
        }
        let shots = facts.fights_from(unit.at, Attack::Fire);
        let targets = facts.fights(unit, Attack::Fire).filter_map(|own| own.target);
        let (target, firers) = targets
            .map(|target| (target, firers_towards(&shots, unit.at, target)))
            .find(|(_, firers)| firers.len() > 1 && strength(firers) > self.men)?;
        let men = strength(&firers);
        Breach::new(format!("fired {men} men through the side of the hex that faces {target}."))
            .requires(format!("Each side of a hex has room for one company, or {} men.", self.men))
            .shared_by(Group::Stack)
            .measured(men, self.men)
            .raise()
    }
}

/// The skirmishers whose shots from the hex `from` went at `target`, or through the same hexside.
fn firers_towards<'a>(shots: &[(&'a Counter, &Fight)], from: Hex, target: Hex) -> Vec<&'a Counter> {
    // A line through a corner can use either hexside, so it shares neither.
    let sides = exits(from, target);
    let is_same_way = |other: Hex| other == target || (sides.len() == 1 && exits(from, other) == sides);
    let mut firers: Vec<_> = shots
        .iter()
        .filter(|(firer, shot)| firer.is_skirmishers() && shot.target.is_some_and(is_same_way))
        .map(|(firer, _)| *firer)
        .collect();
    firers.dedup_by_key(|firer| firer.key);
    firers
}
