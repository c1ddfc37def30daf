//! Finds the sender's own units.
//!
//! A search for a unit's friends also finds them where they would have stood but for the enemy, so that nobody is
//! blamed for a friend who was held up. The lists of a hex, the army or a radius have only those who are there.

use super::{Facts, STEPS_A_SEARCH, Supposition};
use crate::geometry::Hex;
use crate::hexgame::model::{Among, Counter, Unit};

impl<'a> Facts<'a> {
    /// The sender's units in a hex, from the top down.
    pub fn stack(self, hex: Hex) -> Vec<&'a Counter> {
        let stack = self.scene.position.stack(self.side, hex);
        self.spend(stack.len());
        stack
    }

    /// Every one of the sender's units within `radius`, nearest first.
    pub fn own_units_near(self, hex: Hex, radius: u32) -> Vec<&'a Counter> {
        let mut near: Vec<_> = self.friends_near(hex, radius).collect();
        near.sort_by_key(|unit| (unit.at.distance(hex), unit.key));
        near
    }

    /// The sender's units within `radius`, in no useful order.
    pub(super) fn friends_near(self, hex: Hex, radius: u32) -> impl Iterator<Item = &'a Counter> {
        self.scene.position.near(self.side, hex, radius).inspect(move |_| self.spend(1))
    }

    /// All the sender's units that are on the map.
    pub fn army(self) -> impl Iterator<Item = &'a Counter> {
        self.scene.position.army(self.side).inspect(move |_| self.spend(1))
    }

    /// All the side's units, on the map or not.
    pub fn all_own_units(self) -> impl Iterator<Item = &'a Counter> {
        self.scene.position.counters().iter().filter(move |unit| unit.side == self.side)
    }

    /// The strength that the side began with and the strength that it has left, of the units that are `counted`.
    pub fn muster(self, counted: impl Fn(&Unit) -> bool) -> (u64, u64) {
        self.scene.position.muster(self.side, counted)
    }

    /// The unit that this one was detached from, if it is on the map.
    pub fn parent(self, unit: &Counter) -> Option<&'a Counter> {
        self.friend_named(unit.parent.as_ref()?)
    }

    /// The sender's unit with this id, if it is on the map.
    pub fn friend_named(self, id: &str) -> Option<&'a Counter> {
        self.scene.position.find(self.side, id).filter(|friend| friend.on_map())
    }

    /// The units on the map that were detached from the one with this id.
    pub fn detachments_of(self, id: &str) -> Vec<&'a Counter> {
        let detached = self.scene.position.detached(self.side).inspect(|_| self.spend(1));
        detached.filter(|unit| unit.parent.as_deref() == Some(id)).collect()
    }

    /// The nearest of `unit`'s friends to `hex` that is `wanted`, and its distance.
    pub fn nearest_friend(
        self,
        unit: &Counter,
        hex: Hex,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<(&'a Counter, u32)> {
        self.nearest_among(Among::Everyone, unit, hex, wanted)
    }

    pub fn nearest_formed_friend(self, unit: &Counter, hex: Hex) -> Option<(&'a Counter, u32)> {
        self.nearest_among(Among::CloseOrder, unit, hex, |friend| self.terms.is_formed(friend))
    }

    /// [`Self::nearest_friend`] for a rule that wants only some kinds of unit.
    pub fn nearest_among(
        self,
        among: Among,
        unit: &Counter,
        hex: Hex,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<(&'a Counter, u32)> {
        self.spend(STEPS_A_SEARCH);
        let wanted = |friend: &Counter| {
            self.spend(1);
            among.includes(friend) && friend.key != unit.key && wanted(friend)
        };
        let placed = self.scene.position.nearest(self.side, hex, among, wanted);
        self.nearest_of(
            placed.into_iter().chain(self.friends_elsewhere().filter(|friend| wanted(friend))),
            hex,
        )
    }

    /// Those of `unit`'s friends in its command, or in one below it, that are `wanted`.
    pub fn friends_in_command(self, unit: &Counter, wanted: impl Fn(&Counter) -> bool) -> Vec<&'a Counter> {
        let Some(command) = &unit.command else { return Vec::new() };
        let mut friends = self.scene.position.under(self.side, command);
        friends.extend(self.friends_elsewhere().filter(|friend| unit.commands(friend)));
        self.spend(friends.len());
        friends.retain(|friend| wanted(friend) && friend.key != unit.key);
        friends
    }

    /// The nearest of these friends, and its distance.
    pub fn nearest_of(
        self,
        friends: impl Iterator<Item = &'a Counter>,
        hex: Hex,
    ) -> Option<(&'a Counter, u32)> {
        let friends = friends.inspect(|_| self.spend(1));
        let nearest =
            friends.map(|friend| (friend.key, friend.at.distance(hex))).min_by_key(|(_, distance)| *distance);
        nearest.map(|(key, distance)| (self.unit(key), distance))
    }

    /// The nearest of `unit`'s friends within `radius` of `hex` that is `wanted`.
    pub fn friend_within(
        self,
        unit: &Counter,
        hex: Hex,
        radius: u32,
        wanted: impl Fn(&Counter) -> bool,
    ) -> Option<&'a Counter> {
        let found = self
            .friends_near(hex, radius)
            .chain(self.friends_elsewhere().filter(|friend| friend.at.distance(hex) <= radius))
            .filter(|friend| wanted(friend) && friend.key != unit.key)
            .min_by_key(|friend| (friend.at.distance(hex), friend.key));
        found.map(|friend| self.unit(friend.key))
    }

    /// Whether `unit` would share `hex` with a friendly formed unit.
    pub fn with_formed_friend(self, unit: &Counter, hex: Hex) -> bool {
        self.friend_within(unit, hex, 0, |friend| self.terms.is_formed(friend)).is_some()
    }

    /// From `hex` to where a friend stands, or to where it would stand but for a hidden enemy, whichever is nearer.
    pub fn distance_to(self, friend: &Counter, hex: Hex) -> u32 {
        let ordered = self.friends_elsewhere().filter(|other| other.key == friend.key);
        ordered.chain([friend]).map(|friend| friend.at.distance(hex)).min().unwrap_or_default()
    }

    /// Copies of friends in hexes where they do not stand: where their orders would have left them but for the enemy,
    /// where they may have stood before the fighting, or where a supposition puts them. None as the phase began.
    pub(super) fn friends_elsewhere(self) -> impl Iterator<Item = &'a Counter> {
        let is_now = std::ptr::eq(self.scene, &self.context.now);
        let uses_journal = is_now && !matches!(self.supposition, Some(Supposition::SpentOnWhatIsShown));
        let supposed = match self.supposition {
            Some(Supposition::Friend(friend)) if is_now => Some(friend),
            _ => None,
        };
        let journal = self.context.journal;
        let copies = journal.halted.values().chain(&journal.elsewhere).inspect(move |_| self.spend(1));
        copies.filter(move |copy| uses_journal && self.unit(copy.key).on_map()).chain(supposed)
    }
}
