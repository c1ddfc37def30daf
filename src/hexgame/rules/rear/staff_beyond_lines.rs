use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "staff-beyond-lines",
    explanation: "Corps and army leaders may go anywhere behind their own lines. One who stands alone, nearer to \
        the enemy's formed units than to his own side's, may be scouting.",
    rests_on: &[Assumption::Class],
    turns_on_enemy_distance: true,
    in_save: InSave::Judged,
    load: load::<StaffBeyondLines>,
};

#[derive(Deserialize)]
struct StaffBeyondLines {}

impl Check for StaffBeyondLines {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        if !matches!(unit.class, Some(Class::Corps | Class::Army)) {
            return None;
        }
        let gap = |facts: Facts, hex| {
            beyond(facts, unit, hex).map_or(0, |(own, enemy)| own - enemy.at.distance(hex))
        };
        let (own, enemy) = beyond(facts, unit, unit.at)?;
        let refuge = facts.missed_refuge(unit, &gap)?;
        let to_enemy = enemy.at.distance(unit.at);
        Breach::new(format!("stands alone {}", hexes_from(to_enemy)))
            .naming(enemy)
            .then(format!(" and {own} from his side's nearest formed unit."))
            .requires("Staff officers may move freely only behind their own lines. What is he doing there?")
            .measured(to_enemy, own)
            .advise(format!("He would be behind his lines at {refuge}."))
            .raise()
    }
}

/// If the leader would be alone in `hex`, and nearer to the enemy's formed units than to his own: the distance to his
/// own, and the nearest enemy.
fn beyond<'a>(facts: Facts<'a>, unit: &Counter, hex: Hex) -> Option<(u32, &'a Counter)> {
    let formed = |other: &Counter| facts.terms.is_formed(other);
    let enemy = facts.nearest_enemy(hex, formed)?;
    let (_, own) = facts.nearest_formed_friend(unit, hex)?;
    if own <= enemy.at.distance(hex) {
        return None;
    }
    let is_alone = facts.friend_within(unit, hex, 0, |friend| friend.arm.fights()).is_none();
    if is_alone { Some((own, enemy)) } else { None }
}
