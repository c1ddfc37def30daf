use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "skirmisher-standoff",
    explanation: "Skirmishers and piquets that are not in cover must keep {cavalry_front} hexes from the front of an \
        enemy regiment in good order, {cavalry_elsewhere} from its other sides, and {infantry_front} from \
        the front of such a battalion. They are excused when stacked with a formed unit, or when friendly \
        formed units and their zones of control bar every way that short.",
    rests_on: &[Assumption::Formation, Assumption::Facing],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<Standoff>,
};

#[derive(Deserialize)]
struct Standoff {
    /// If so, it binds only skirmishers that move, and only against cavalry.
    #[serde(default)]
    moves_only: bool,
}

impl Check for Standoff {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if self.moves_only {
            return moved_up_to_cavalry(facts, unit)?.raise();
        }
        if !unit.is_detached_screen() {
            return None;
        }
        let (enemy, limit) = threat(facts, unit, unit.at)?;
        let gap = |facts: Facts, hex| {
            threat(facts, unit, hex).map_or(0, |(enemy, limit)| limit - enemy.at.distance(hex))
        };
        let refuge = facts.missed_refuge(unit, &gap)?;
        let distance = unit.at.distance(enemy.at);
        let is_in_front = distance > 0 && enemy.at.has_in_front_arc(enemy.facing, unit.at);
        let place =
            if is_in_front { format!("{} in front of", hexes(distance)) } else { hexes_from(distance) };
        Breach::new(format!("stands in the open {place}"))
            .naming(enemy)
            .then(", with no formed troops barring the way.")
            .requires(format!("It must keep {}.", hexes(limit)))
            .resting_on(Assumption::State)
            .measured(distance, limit)
            .refuge(refuge)
            .raise()
    }
}

fn moved_up_to_cavalry(facts: Facts, unit: &Counter) -> Option<Breach> {
    if !unit.is_skirmishers() || facts.journey(unit).path.is_empty() {
        return None;
    }
    let (enemy, limit) = cavalry_too_near(facts, unit, unit.at)?;
    let gap = |facts: Facts, hex| {
        cavalry_too_near(facts, unit, hex).map_or(0, |(enemy, limit)| limit - enemy.at.distance(hex))
    };
    let refuge = facts.missed_refuge(unit, &gap)?;
    let distance = unit.at.distance(enemy.at);
    let breach = Breach::new(format!("ends its move in the open, {}", hexes_from(distance)))
        .naming(enemy)
        .then(".")
        .requires(format!("Skirmishers that move must keep {} from cavalry, unless in cover.", hexes(limit)));
    Some(breach.resting_on(Assumption::State).measured(distance, limit).refuge(refuge))
}

/// The unrouted cavalry that `unit` would stand too near in `hex`, and the distance that it must keep.
fn cavalry_too_near<'a>(facts: Facts<'a>, unit: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
    if facts.in_cover(unit, hex) {
        return None;
    }
    let terms = &facts.terms.standoff;
    let limit = |enemy: &Counter| {
        if enemy.at.has_in_front_arc(enemy.facing, hex) {
            terms.cavalry_front
        } else {
            terms.cavalry_elsewhere
        }
    };
    let is_too_near = |enemy: &Counter| {
        enemy.arm == Arm::Cavalry
            && enemy.state != State::Routed
            && enemy.at.distance(hex) < limit(enemy)
            && !facts.was_thrown_back(enemy)
    };
    let enemy = facts.enemy_within(hex, terms.cavalry_front.max(terms.cavalry_elsewhere), is_too_near)?;
    Some((enemy, limit(enemy)))
}

/// The enemy that `unit` would stand too near in `hex`, and the distance that it must keep.
pub(super) fn threat<'a>(facts: Facts<'a>, unit: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
    let terms = &facts.terms.standoff;
    let limit = |enemy: &Counter| {
        if !enemy.in_good_order() {
            return 0;
        }
        let is_in_front = enemy.at.has_in_front_arc(enemy.facing, hex);
        if facts.terms.is_regiment(enemy) {
            if is_in_front { terms.cavalry_front } else { terms.cavalry_elsewhere }
        } else if enemy.is_battalion() && is_in_front {
            terms.infantry_front
        } else {
            0
        }
    };
    let radius = terms.cavalry_front.max(terms.cavalry_elsewhere).max(terms.infantry_front);
    let mut enemies: Vec<_> = facts.enemies_near(hex, radius).map(|enemy| (enemy, limit(enemy))).collect();
    enemies.retain(|(enemy, limit)| enemy.at.distance(hex) < *limit);
    if enemies.is_empty() || facts.in_cover(unit, hex) || facts.with_formed_friend(unit, hex) {
        return None;
    }
    // The enemy to whom it is furthest inside the limit comes first.
    enemies.sort_by_key(|(enemy, limit)| (std::cmp::Reverse(limit - enemy.at.distance(hex)), enemy.key));
    enemies.dedup_by_key(|(enemy, limit)| (enemy.at, *limit));
    enemies.into_iter().find(|(enemy, limit)| !facts.every_way_barred(unit, hex, enemy, limit - 1))
}
