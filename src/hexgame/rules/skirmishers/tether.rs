//! A skirmisher unit's tether: whom it must stay near, and how near. Three rules share it.

use crate::hexgame::model::Among;
use crate::hexgame::rules::prelude::*;

/// Whom it must stay near.
#[derive(Clone, Copy, PartialEq)]
enum Anchor {
    Parent,
    /// Any battalion of its brigade.
    Brigade,
    AnyBattalion,
    FormedOfBrigade,
}

pub struct Tether<'a> {
    unit: &'a Counter,
    anchor: Anchor,
}

impl<'a> Tether<'a> {
    /// `None` for a unit that has none, such as a line company that never had a parent.
    pub fn of(facts: Facts, unit: &'a Counter) -> Option<Self> {
        let terms = &facts.terms.tether;
        if !unit.is_skirmishers() || (terms.good_order_only && !unit.in_good_order()) {
            return None;
        }
        let anchor = if terms.near_brigade {
            Anchor::FormedOfBrigade
        } else if terms.light_near_any_battalion && unit.is_light_or_guard() {
            Anchor::AnyBattalion
        } else if facts.parent(unit).is_some_and(|parent| parent.is_battalion()) {
            Anchor::Parent
        } else if unit.parent.is_some() && terms.orphans_near_brigade {
            Anchor::Brigade
        } else {
            return None;
        };
        Some(Self { unit, anchor })
    }

    /// The nearest unit that would serve, and its distance from `hex`.
    pub fn anchor<'f>(&self, facts: Facts<'f>, hex: Hex) -> Option<(&'f Counter, u32)> {
        let unit = self.unit;
        match self.anchor {
            Anchor::Parent => facts.parent(unit).map(|parent| (parent, facts.distance_to(parent, hex))),
            Anchor::Brigade if unit.command.is_some() => {
                let is_of_brigade =
                    |friend: &Counter| friend.is_battalion() && friend.command == unit.command;
                facts.nearest_of(facts.friends_in_command(unit, is_of_brigade).into_iter(), hex)
            }
            Anchor::Brigade | Anchor::AnyBattalion => {
                facts.nearest_among(Among::Battalions, unit, hex, |_| true)
            }
            Anchor::FormedOfBrigade if unit.command.is_some() => {
                let is_of_brigade =
                    |friend: &Counter| facts.terms.is_formed(friend) && friend.command == unit.command;
                facts.nearest_of(facts.friends_in_command(unit, is_of_brigade).into_iter(), hex)
            }
            Anchor::FormedOfBrigade => facts.nearest_formed_friend(unit, hex),
        }
    }

    /// How many hexes beyond the tether `hex` is. With nothing left to stay near, none.
    pub fn gap(&self, facts: Facts, hex: Hex) -> u32 {
        let is_freed_by_cover = self.anchor == Anchor::FormedOfBrigade && facts.in_cover(self.unit, hex);
        if is_freed_by_cover || self.garrisons(facts, hex) {
            return 0;
        }
        self.anchor(facts, hex).map_or(0, |(_, distance)| distance.saturating_sub(self.length(facts, hex)))
    }

    fn length(&self, facts: Facts, hex: Hex) -> u32 {
        let terms = &facts.terms.tether;
        if terms.hexes_in_cover > terms.hexes && facts.in_cover(self.unit, hex) {
            terms.hexes_in_cover
        } else {
            terms.hexes
        }
    }

    /// Whether the unit began the phase within its tether. A new detachment or a reinforcement did.
    pub fn held_at_start(&self, facts: Facts) -> bool {
        let Some(began) = facts.as_it_began(self.unit) else { return true };
        let start = facts.at_phase_start();
        Tether::of(start, began).is_none_or(|tether| tether.gap(start, began.at) == 0)
    }

    /// Whether it would be one of the few companies that may hold a chateau on their own.
    fn garrisons(&self, facts: Facts, hex: Hex) -> bool {
        if self.anchor != Anchor::AnyBattalion || facts.terrain(hex) != Terrain::Chateau {
            return false;
        }
        let mut others = facts.stack(hex);
        others.retain(|other| {
            other.key != self.unit.key && other.is_skirmishers() && other.is_light_or_guard()
        });
        let men = self.unit.strength + strength(&others);
        others.len() < facts.terms.tether.chateau_units && men < facts.terms.tether.chateau_men_below
    }

    /// Where the skirmishers stand and what the limit is. `remedy` follows the limit.
    pub fn breach(&self, facts: Facts, remedy: &str) -> Option<Breach> {
        let (anchor, distance) = self.anchor(facts, self.unit.at)?;
        let limits = &facts.terms.tether;
        let length = self.length(facts, self.unit.at);
        let (relation, duty) = match self.anchor {
            Anchor::Parent if limits.light_near_any_battalion => {
                ("its parent battalion", "Line skirmishers must stay within {} of their parent")
            }
            Anchor::Parent => {
                ("its parent battalion", "In that ground, skirmishers must stay within {} of their parent")
            }
            Anchor::Brigade => (
                "the nearest battalion of its brigade",
                "Line skirmishers whose parent is gone must stay within {} of a battalion of their brigade",
            ),
            Anchor::AnyBattalion => {
                ("the nearest battalion", "Light and guard skirmishers must stay within {} of a battalion")
            }
            Anchor::FormedOfBrigade => (
                "the nearest formed unit of its brigade",
                "Skirmishers that are not in cover must stay within {} of one",
            ),
        };
        let garrison =
            if self.anchor == Anchor::AnyBattalion && facts.terrain(self.unit.at) == Terrain::Chateau {
                format!(
                    ", and a chateau frees at most {} of them, under {} men in all",
                    limits.chateau_units, limits.chateau_men_below
                )
            } else {
                String::new()
            };
        let mut breach = Breach::new(format!("ends its move {} from", hexes(distance)))
            .naming(anchor)
            .then(format!(", {relation}."))
            .requires(format!("{}{garrison}. {remedy}", duty.replace("{}", &hexes(length))));
        if matches!(self.anchor, Anchor::Parent | Anchor::Brigade) {
            breach = breach.resting_on(Assumption::Parent);
        }
        Some(breach.measured(distance, length))
    }
}
