use super::column::{LONGEST_TAIL, is_in_column, length};
use crate::geometry::Hexside;
use crate::hexgame::model::Edge;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "road-column-spacing",
    explanation: "Of two units that both used the road bonus, one may not end inside the other's tail. One hex holds \
        {infantry} infantry, {cavalry} cavalry, {guns} guns or {wagons} wagons, and each further multiple \
        or part takes one more; a wagon whose strength counts supplies takes one. Vehicles and troops may \
        alternate, except in sunken roads and in {restrictive}. \
        A unit that has left the road or deployed is out of the column.",
    rests_on: &[Assumption::Movement, Assumption::Map, Assumption::Strength],
    turns_on_enemy_distance: false,
    in_save: InSave::ROAD_MARCHES,
    load: load::<ColumnSpacing>,
};

#[derive(Deserialize)]
struct ColumnSpacing {}

impl Check for ColumnSpacing {
    fn after_movement(&self, facts: Facts, unit: &Counter) -> Option<Verdict> {
        let ahead = unit_ahead(facts, unit)?;
        if facts.is_helpless(unit) {
            return None;
        }
        if facts.is_save() {
            return Breach::query("ended inside the tail of another unit on the road.")
                .requires(
                    "They went so far that they must have used the road, but a save does not show their \
                     ways. Was the column closed up?",
                )
                .shared_by(Group::Brigade)
                .raise();
        }
        // Naming only the head of the column gathers its offenders into one finding.
        let head =
            std::iter::successors(Some(ahead), |unit| unit_ahead(facts, unit)).take(MAX_COLUMN).last()?;
        Breach::new("ended inside the tail of the unit ahead, in the road column behind")
            .naming(head)
            .then(format!(", which alone takes {} of road.", hexes(length(facts, head) as u32)))
            .shared_by(Group::Army)
            .raise()
    }
}

/// The most units that are followed to find the head of a column. A road that loops would have none.
const MAX_COLUMN: usize = 100;

/// The unit in whose stretch of road this one ends.
fn unit_ahead<'a>(facts: Facts<'a>, unit: &Counter) -> Option<&'a Counter> {
    if !is_in_column(facts, unit) {
        return None;
    }
    let map = &facts.scenario.map;
    let sunken = Hexside::ALL.into_iter().any(|side| map.edges(unit.at, side).has(Edge::SunkenRoad));
    let has_verges = !sunken && !facts.terms.road_column.restrictive.contains(&map.terrain(unit.at));
    let on_wheels = |unit: &Counter| matches!(unit.arm, Arm::Artillery | Arm::Wagon);
    let above: Vec<_> = facts
        .stack(unit.at)
        .into_iter()
        .take_while(|other| other.key != unit.key)
        .map(|other| other.key)
        .collect();
    facts.friend_within(unit, unit.at, LONGEST_TAIL, |other| {
        let alternates = has_verges && on_wheels(unit) != on_wheels(other);
        let is_in_tail = || {
            let way = facts.journey(other).hexes();
            let mut tail = way.iter().rev().take(length(facts, other)).skip(1);
            tail.any(|hex| *hex == unit.at)
        };
        if !is_in_column(facts, other) || facts.was_halted(other) {
            return false;
        }
        above.contains(&other.key) || (!alternates && is_in_tail())
    })
}
