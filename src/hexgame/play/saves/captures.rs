//! Guns, wagons and leaders that a save shows in the enemy's hands.

use rustc_hash::FxHashMap;

use super::family::{Family, Member};
use crate::geometry::Hex;
use crate::hexgame::model::{Arm, CAPTURED_TAG, FlagTable, Position, Presence, Snapshot, Unit};

/// What turns up among the enemy further than this from where it stood was moved, not captured.
const FURTHEST_CAPTURE: u32 = 14;

/// A captured wagon changes sides, and guns and leaders leave the game. While no flag is known to
/// mean captured, what stands alone among the other side's troops is taken to be.
pub fn settle(position: &Position, snapshot: &Snapshot, table: &FlagTable, families: &mut [Family]) {
    let holds_ground = |unit: &&Unit| matches!(unit.arm, Arm::Infantry | Arm::Cavalry);
    let mut holders: FxHashMap<Hex, [bool; 2]> = FxHashMap::default();
    let units = families.iter().flat_map(|family| &family.members).filter_map(|member| member.now.as_ref());
    for unit in units.filter(holds_ground) {
        holders.entry(unit.at).or_default()[unit.side] = true;
    }
    let flags: FxHashMap<usize, Option<bool>> =
        snapshot.counters.iter().map(|counter| (counter.line, counter.flags(table).captured())).collect();

    for family in families {
        let mut prizes = Vec::new();
        for member in &mut family.members {
            let flag = flags.get(&member.line).copied().flatten();
            let is_taken = |unit: &mut Unit| {
                let was_near =
                    member.was.is_none_or(|key| position[key].at.distance(unit.at) <= FURTHEST_CAPTURE);
                let is_among_enemies =
                    holders.get(&unit.at).is_some_and(|held| held[unit.side.enemy()] && !held[unit.side]);
                let was_prize = unit.tags.iter().any(|tag| tag == CAPTURED_TAG);
                match (unit.arm, flag) {
                    (Arm::Artillery, Some(is_flagged)) => is_flagged,
                    (Arm::Wagon, Some(is_flagged)) if !was_prize => is_flagged,
                    // Nobody knows whether a wagon that is won back keeps the flag.
                    _ => is_among_enemies && was_near,
                }
            };
            let Some(taken) = member.now.take_if(is_taken) else { continue };
            if taken.arm != Arm::Wagon {
                continue;
            }
            let prize = changed_sides(taken, flag);
            let is_id_free =
                position.find(prize.side, &prize.id).is_none_or(|holder| holder.presence() == Presence::Gone);
            if is_id_free {
                prizes.push(Member { was: None, now: Some(prize), line: member.line });
            }
        }
        family.members.extend(prizes);
    }
}

/// `flag` says whether the save marks the wagon as captured, if any flag is known to mean that.
fn changed_sides(mut wagon: Unit, flag: Option<bool>) -> Unit {
    wagon.tags.retain(|tag| tag != CAPTURED_TAG);
    if flag != Some(false) {
        wagon.tags.push(CAPTURED_TAG.into());
    }
    let isolated = wagon.isolated.map(|_| false);
    Unit { side: wagon.side.enemy(), command: None, parent: None, fixed: false, isolated, ..wagon }
}
