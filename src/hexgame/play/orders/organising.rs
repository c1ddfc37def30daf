//! Facing, formation, detachments and the order of a stack.

use super::Playing;
use crate::geometry::Facing;
use crate::hexgame::model::{Assumption, Formation, Memory, Unit};
use crate::hexgame::rules::{Deed, Journey};

impl Playing<'_> {
    pub(super) fn face(&mut self, id: &str, facing: Facing) -> Option<()> {
        let key = self.own(id)?;
        self.judging.state.position.edit(key).unit.facing = facing;
        self.judging.changed(key);
        self.judging.record_own(self.judging.event("face", key, &format!("turned to face {facing}")));
        self.judging.judge_deed(key, &Deed::Face);
        Some(())
    }

    pub(super) fn form(&mut self, id: &str, formation: Formation, declared: bool) -> Option<()> {
        let key = self.own(id)?;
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
        Some(())
    }

    pub(super) fn exit(&mut self, id: &str) -> Option<()> {
        let key = self.own(id)?;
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
        Some(())
    }

    pub(super) fn restack(&mut self, id: &str) -> Option<()> {
        let key = self.own(id)?;
        self.judging.state.position.bring_to_top(key);
        self.judging.record_own(self.judging.event("restack", key, "went to the top of its hex"));
        Some(())
    }

    pub(super) fn detach(
        &mut self,
        id: &str,
        new_id: &str,
        strength: u32,
        formation: Option<Formation>,
    ) -> Option<()> {
        let key = self.own(id)?;
        let parent = self.judging.unit(key).clone();
        let taken = self.judging.state.position.find(self.side, new_id).is_some_and(|unit| unit.on_map());
        if taken || strength > parent.strength {
            return self.note(
                Some(key),
                format!(
                    "{} could not detach {new_id}, because an earlier order was skipped.",
                    parent.label()
                ),
            );
        }
        let formation = formation.or(parent.arm.detachments().first().copied());
        let kind = match formation {
            Some(Formation::Skirmish) => "skirmishers".into(),
            other => other?.to_string(),
        };
        let mustered =
            self.judging.state.position.find(self.side, new_id).map_or(0, |earlier| earlier.memory.mustered);
        let new = self.judging.state.position.enlist(Unit {
            id: new_id.into(),
            name: parent
                .name
                .as_ref()
                .map(|name| if parent.parent.is_some() { name.clone() } else { format!("{name} {kind}") }),
            formation,
            strength,
            parent: parent.parent.clone().or(Some(id.into())),
            ..parent.unit.clone()
        });
        self.judging.state.position.place(new, parent.at);
        let child = self.judging.state.position.edit(new);
        // An id that is used again keeps what its earlier holder brought to the army.
        child.blind = parent.blind;
        child.memory = Memory { mustered, marks: Default::default(), ..parent.memory.clone() };

        let journey = self.judging.journal.journeys.entry(key).or_insert_with(|| Journey::from(parent.at));
        journey.divided = true;
        let spent = journey.spent;
        let across_country = journey.across_country;
        self.judging.journal.journeys.insert(
            new,
            Journey { inherited: spent, spent, across_country, detached: true, ..Journey::from(parent.at) },
        );
        self.stranded.remove(&new);
        self.stranded.extend(self.stranded.contains(&key).then_some(new));
        if let Some(at) = self.judging.journal.halted.get(&key).map(|as_ordered| as_ordered.at) {
            let mut as_ordered = self.judging.unit(new).clone();
            as_ordered.unit.at = at;
            self.judging.journal.halted.insert(new, as_ordered);
        }

        self.judging.state.position.edit(key).unit.strength -= strength;
        self.judging.record_own(self.judging.event(
            "detach",
            key,
            &format!("detached {} as {new_id}", parent.arm.count(strength)),
        ));
        self.judging.judge_deed(key, &Deed::Detach { strength, formation: formation? });
        if strength == parent.strength {
            self.judging.state.position.remove(key);
        }
        self.judging.changed(key);
        self.judging.changed(new);
        Some(())
    }

    pub(super) fn rejoin(&mut self, id: &str) -> Option<()> {
        let key = self.own(id)?;
        let child = self.judging.unit(key);
        let parent = self.judging.state.position.find(self.side, child.parent.as_ref()?);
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
        Some(())
    }
}
