use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "lone-leader-scouts",
    explanation: "A leader with no fighting unit in his hex may not stand nearer to an enemy formed unit than all of \
        his side's fighting units. That counts the nearest such enemy that his side knows of, and any other within \
        {hexes} hexes of him.",
    rests_on: &[Assumption::Formation],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<LoneLeaderScouts>,
};

#[derive(Deserialize)]
struct LoneLeaderScouts {
    hexes: u32,
}

impl Check for LoneLeaderScouts {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if unit.arm != Arm::Leader {
            return None;
        }
        let (enemy, troops) = self.scouted(facts, unit, unit.at)?;
        let gap = |facts: Facts, hex| {
            self.scouted(facts, unit, hex).map_or(0, |(enemy, troops)| troops - enemy.at.distance(hex))
        };
        let refuge = facts.missed_refuge(unit, &gap)?;
        let distance = enemy.at.distance(unit.at);
        Breach::new(format!("stands alone {}", hexes_from(distance)))
            .naming(enemy)
            .then(format!(", and his side's nearest troops are {} it.", hexes_from(troops)))
            .requires("A leader may not scout ahead of the troops.")
            .measured(distance, troops)
            .advise(format!("He could have ended his move legally at {refuge}."))
            .with_legal_place(refuge)
            .raise()
    }
}

impl LoneLeaderScouts {
    /// The enemy to whom a leader in `hex` would be nearer than all his side's troops, and how near those are.
    fn scouted<'a>(&self, facts: Facts<'a>, leader: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
        let fights = |friend: &Counter| friend.arm.fights();
        if facts.friend_within(leader, hex, 0, fights).is_some() {
            return None;
        }
        let counts = |enemy: &Counter| facts.terms.is_formed(enemy) && !facts.was_thrown_back(enemy);
        let mut enemies: Vec<_> = facts.enemies_near(hex, self.hexes).filter(|enemy| counts(enemy)).collect();
        if enemies.is_empty() {
            enemies.extend(facts.nearest_enemy(hex, counts));
        }
        enemies.sort_by_key(|enemy| (enemy.at.distance(hex), enemy.key));
        for enemy in enemies {
            let (_, troops) = facts.nearest_friend(leader, enemy.at, fights)?;
            if enemy.at.distance(hex) < troops {
                return Some((enemy, troops));
            }
        }
        None
    }
}
