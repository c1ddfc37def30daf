use crate::hexgame::rules::prelude::*;
use crate::hexgame::rules::{ActionKind, Melee};

pub const RULE: Rule = Rule {
    id: "embedded-melee",
    explanation: "A unit may not move between two melees of one turn and then attack. A turn's melees come in one \
        block, with moving and firing before and after it. Melees on wagons, leaders and under {skirmishers_below} \
        skirmishers may come at any time. From a save it is a query, raised where an attacker can have come up only \
        once another melee had cleared its way.",
    rests_on: &[],
    turns_on_enemy_distance: false,
    in_save: InSave::CLEARED_WAYS,
    load: load::<EmbeddedMelee>,
};

const REQUIREMENT: &str = "A turn's melees must come in one block.";

#[derive(Deserialize)]
struct EmbeddedMelee {
    skirmishers_below: u32,
}

impl Check for EmbeddedMelee {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let Deed::Melee { .. } = deed else { return None };
        if !self.counts(facts.melees().last()?) || self.first_late_move(facts, unit).is_none() {
            return None;
        }
        if facts.is_save() {
            let deed = format!("{}, and can have come up only after another melee.", deed.attacked());
            return Breach::query(deed)
                .requires(format!("{REQUIREMENT} Did it move between the two?"))
                .raise();
        }
        Breach::new(format!("moved after the turn's melees had begun, and then {}.", deed.attacked()))
            .requires(REQUIREMENT)
            .advise("If it moved before the first melee, write the orders so.")
            .raise()
    }

    /// For a unit that went on to fire or charge. Only the end of the turn shows whether another melee followed.
    fn after_melee(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let moved = self.first_late_move(facts, unit)?;
        let last_melee = facts.melees().iter().rfind(|melee| self.counts(melee))?;
        if facts.is_save() || last_melee.number < moved {
            return None;
        }
        let mut attack = None;
        for action in facts.actions_of(unit).iter().filter(|action| action.number >= moved) {
            let is_this = |melee: &Melee| melee.number == action.number && self.counts(melee);
            match action.kind {
                // `on_deed` has already made a finding of that melee.
                ActionKind::Melee if facts.melees().iter().any(is_this) => return None,
                ActionKind::Fire => attack = Some("fired"),
                ActionKind::Charge => attack = Some("charged"),
                _ => {}
            }
        }
        Breach::new(format!("moved between two melees, and {}.", attack?)).requires(REQUIREMENT).raise()
    }
}

impl EmbeddedMelee {
    /// Whether a melee must be part of the block.
    fn counts(&self, melee: &Melee) -> bool {
        melee.defenders.has_other_troops || melee.defenders.skirmishers >= self.skirmishers_below.max(1)
    }

    /// The number of the unit's first move or charge after the block began.
    fn first_late_move(&self, facts: Facts, unit: &Counter) -> Option<usize> {
        let actions = facts.actions_of(unit);
        if actions.is_empty() {
            return None;
        }
        let began = facts.melees().iter().find(|melee| self.counts(melee))?.number;
        let moves =
            actions.iter().filter(|action| matches!(action.kind, ActionKind::Move | ActionKind::Charge));
        moves.map(|action| action.number).find(|number| *number > began)
    }
}
