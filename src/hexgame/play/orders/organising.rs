//! Facing, formation, detachments and the order of a stack.

use super::Playing;
use crate::geometry::Facing;
use crate::hexgame::model::{Assumption, Counter, Formation, Memory, Unit, UnitKey};
use crate::hexgame::rules::{Deed, Journey};

impl Playing<'_> {
    pub(super) fn face(&mut self, id: &str, facing: Facing) {
        let Some(key) = self.own(id) else { return };
        self.judging.state.position.edit(key).unit.facing = facing;
        self.judging.changed(key);
        self.judging.record_own(self.judging.event("face", key, &format!("turned to face {facing}")));
        self.judging.judge_deed(key, &Deed::Face);
    }

    pub(super) fn form(&mut self, id: &str, formation: Formation, declared: bool) {
        let Some(key) = self.own(id) else { return };
        if formation == Formation::Unlimbered && self.judging.unit(key).is_in(Formation::Limbered) {
            self.judging.state.position.edit(key).memory.phases_fired_since_unlimbering = 0;
        }
        let unit = &mut self.judging.state.position.edit(key).unit;
        let was = unit.formation.replace(formation);
        unit.assumed.retain(|value| *value != Assumption::Formation);
        if was != Some(formation) {
            self.judging.state.position.edit(key).memory.changed_formation =
                Some(self.judging.state.in_hand.half_turn());
        }
        self.judging.changed(key);
        let declaration = if declared { ", and declares it" } else { "" };
        self.judging.record_own(self.judging.event(
            "form",
            key,
            &format!("changed formation to {formation}{declaration}"),
        ));
        self.judging.judge_deed(key, &Deed::Form { was, declared });
    }

    pub(super) fn exit(&mut self, id: &str) {
        let Some(key) = self.own(id) else { return };
        let unit = self.judging.unit(key);
        if !self.scenario.map.is_on_edge(unit.at) {
            return self.note(
                Some(key),
                format!("{} was stopped at {}, so it did not leave the map.", unit.label(), unit.at),
            );
        }
        self.judging.record_own(self.judging.event("exit", key, &format!("left the map at {}", unit.at)));
        self.judging.judge_deed(key, &Deed::Exit);
        self.judging.state.position.edit(key).memory.has_exited = true;
        self.judging.state.position.remove(key);
        self.judging.changed(key);
    }

    pub(super) fn restack(&mut self, id: &str) {
        let Some(key) = self.own(id) else { return };
        self.judging.state.position.bring_to_top(key);
        self.judging.record_own(self.judging.event("restack", key, "went to the top of its hex"));
    }

    pub(super) fn detach(&mut self, id: &str, new_id: &str, strength: u32, formation: Option<Formation>) {
        let Some(key) = self.own(id) else { return };
        let parent = self.judging.unit(key).clone();
        let is_taken = self.judging.state.position.find(self.side, new_id).is_some_and(|unit| unit.on_map());
        if is_taken || strength > parent.strength {
            let name = parent.label();
            return self.note(
                Some(key),
                format!("{name} could not detach {new_id}, because an earlier order was skipped."),
            );
        }
        let Some(formation) = formation.or(parent.arm.detachments().first().copied()) else { return };
        let new = self.enlist_detachment(&parent, new_id, strength, formation);
        self.share_journey(&parent, new);

        self.judging.state.position.edit(key).unit.strength -= strength;
        let deed = format!("detached {} as {new_id}", parent.arm.count(strength));
        self.judging.record_own(self.judging.event("detach", key, &deed));
        self.judging.judge_deed(key, &Deed::Detach { strength, formation });
        if strength == parent.strength {
            self.judging.state.position.remove(key);
        }
        self.judging.changed(key);
        self.judging.changed(new);
    }

    /// Puts a new detachment on the map, in its parent's hex.
    fn enlist_detachment(
        &mut self,
        parent: &Counter,
        id: &str,
        strength: u32,
        formation: Formation,
    ) -> UnitKey {
        let name = match &parent.name {
            None => None,
            Some(name) if parent.parent.is_some() => Some(name.clone()),
            Some(name) if formation == Formation::Skirmish => Some(format!("{name} skirmishers")),
            Some(name) => Some(format!("{name} {formation}")),
        };
        let position = &mut self.judging.state.position;
        // An id that is used again keeps what its earlier holder brought to the army.
        let mustered = position.find(self.side, id).map_or(0, |earlier| earlier.memory.mustered);
        let key = position.enlist(Unit {
            id: id.into(),
            name,
            formation: Some(formation),
            strength,
            parent: parent.parent.clone().or(Some(parent.id.clone())),
            ..parent.unit.clone()
        });
        position.place(key, parent.at);
        let detachment = position.edit(key);
        detachment.blind = parent.blind;
        detachment.memory = Memory { mustered, marks: Default::default(), ..parent.memory.clone() };
        key
    }

    /// A new detachment has spent the points that its parent has, and was stopped short if its parent was.
    fn share_journey(&mut self, parent: &Counter, new: UnitKey) {
        let journeys = &mut self.judging.journal.journeys;
        let journey = journeys.entry(parent.key).or_insert_with(|| Journey::from(parent.at));
        journey.divided = true;
        let Journey { spent, across_country, .. } = *journey;
        journeys.insert(
            new,
            Journey { inherited: spent, spent, across_country, detached: true, ..Journey::from(parent.at) },
        );
        self.stranded.remove(&new);
        if self.stranded.contains(&parent.key) {
            self.stranded.insert(new);
        }
        if let Some(at) = self.judging.journal.halted.get(&parent.key).map(|as_ordered| as_ordered.at) {
            let mut as_ordered = self.judging.unit(new).clone();
            as_ordered.unit.at = at;
            self.judging.journal.halted.insert(new, as_ordered);
        }
    }

    pub(super) fn rejoin(&mut self, id: &str) {
        let Some(key) = self.own(id) else { return };
        let child = self.judging.unit(key);
        let Some(parent_id) = &child.parent else { return };
        let parent = self.judging.state.position.find(self.side, parent_id);
        let Some(parent) = parent.filter(|parent| parent.on_map() && parent.at == child.at) else {
            let message = format!(
                "{} could not rejoin its parent, because one of them was stopped short.",
                child.label()
            );
            self.stranded.insert(key);
            return self.note(Some(key), message);
        };
        let event = self.judging.event("rejoin", key, &format!("rejoined {}", parent.label()));
        let strength = child.strength;
        let parent = parent.key;
        self.judging.record_own(event);
        self.judging.judge_deed(key, &Deed::Rejoin);
        self.judging.state.position.remove(key);
        let whole = &mut self.judging.state.position.edit(parent).unit;
        whole.strength = whole.strength.saturating_add(strength).min(crate::input::limits::STRENGTH);
        self.judging.changed(key);
        self.judging.changed(parent);
    }
}
