//! What a save leaves open. An excuse counts only if the rule, asked again with it, finds nothing.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Occasion, Trial};
use crate::geometry::Hex;
use crate::hexgame::model::{Attack, Counter, Play, State, Terrain, UnitKey};
use crate::hexgame::rules::{Deed, Flag, Supposition};

/// How an attack is known that no order shows.
#[derive(Clone, Copy)]
pub struct Deduction {
    /// A sentence that names no unit and no figure, so that any reader may be given it.
    pub how: &'static str,
    /// Another way of playing gives the same two positions, so a breach is only a query.
    pub is_likely: bool,
    /// It turns on more of the enemy than the sender is shown.
    pub is_hidden_from_sender: bool,
}

pub enum Excuse {
    /// It is the plain explanation, so nothing is said.
    Plain,
    /// It makes the breach a query, with this question.
    Possible(&'static str),
}

/// What the evidence leaves open.
#[derive(Default)]
pub struct Unsure {
    pub is_save: bool,
    /// An earlier move went unread, so units may not have begun this one where the arbiter has them.
    pub is_lost: bool,
    /// That move was the opponent's. The sender's own unread move never lowers a finding against him.
    pub is_lost_by_opponent: bool,
    /// The sender played on from another file than the one that was judged.
    pub is_other_file: bool,
    /// The sender's units that were hurt, each with the men that its family lost and it was not given back.
    pub hit: FxHashMap<UnitKey, u32>,
    /// Those whose undecoded flags cannot mean routed.
    pub steady: FxHashSet<UnitKey>,
    /// For each that took a hex from the enemy, where it can have stood before.
    pub ways_in: FxHashMap<UnitKey, Vec<Hex>>,
    /// Cavalry that may have ridden to where it stands in the charge phase.
    pub chargers: Vec<UnitKey>,
    /// The sender's units that were destroyed, as they began the move.
    pub fallen: Vec<Counter>,
    /// Enemies that no longer stand where they stood.
    pub driven_off: FxHashSet<UnitKey>,
    pub deductions: FxHashMap<(UnitKey, Attack), Deduction>,
}

impl Unsure {
    /// Why no breach in this move can be more than a query.
    pub fn doubt_of_position(&self, occasion: Occasion) -> Option<&'static str> {
        if self.is_lost_by_opponent {
            return Some("an earlier move went unread, so the position before this one is not certain");
        }
        let is_move = matches!(occasion, Occasion::Deed(Deed::Move(_)));
        (self.is_other_file && is_move && self.is_save)
            .then_some("the last move was judged from one file and played on from another")
    }

    pub fn deduction(&self, unit: &Counter, occasion: Occasion) -> Option<Deduction> {
        let attack = match occasion {
            Occasion::Deed(deed) => deed.attack()?,
            Occasion::AfterAttacks | Occasion::AfterMelee => Attack::Charge,
            Occasion::AfterMovement | Occasion::Prisoners => return None,
        };
        self.deductions.get(&(unit.key, attack)).copied()
    }

    /// Some way of playing this move that explains the breach in a save.
    pub(super) fn excuse(&self, trial: Trial, flag: &Flag) -> Option<Excuse> {
        if matches!(trial.occasion, Occasion::Deed(Deed::Shift(_) | Deed::Move(_))) {
            return None;
        }
        if self.came_another_way(trial) || self.was_stronger(trial) {
            return Some(Excuse::Plain);
        }
        if flag.doubtful {
            return None;
        }
        let is_standing = matches!(trial.occasion, Occasion::AfterMovement);
        let question = if self.had_recovered(trial) {
            "It was hit in this move. Had it recovered as the turn opened?"
        } else if is_standing && self.had_company(trial) {
            "Was it left there by a unit that then charged, or was destroyed?"
        } else if is_standing && self.came_after_fight(trial, flag) {
            "That enemy was driven off in this move. Did it come up only afterwards?"
        } else if is_standing
            && [Supposition::PointsSpent, Supposition::SpentOnWhatIsShown]
                .into_iter()
                .any(|spent| trial.clears(spent))
        {
            "That counts the cheapest way, since a save does not show what a move cost. Had it points left?"
        } else if fired_before_moving(trial, flag) {
            "Units moved there in this turn. Did they stand so when it fired?"
        } else {
            return None;
        };
        Some(Excuse::Possible(question))
    }

    fn came_another_way(&self, trial: Trial) -> bool {
        let mut ways = self.ways_in.get(&trial.unit.key).into_iter().flatten().skip(1);
        ways.any(|hex| trial.clears_if(|unit| unit.unit.at = *hex))
    }

    /// Losses change nothing that is plain to see, so such a finding tells the opponent nothing of them.
    fn harm(&self, trial: Trial) -> Option<u32> {
        self.hit.get(&trial.unit.key).copied().filter(|_| !trial.check.is_plain_to_see())
    }

    /// A family that divided or rejoined does not show which part took its losses.
    fn was_stronger(&self, trial: Trial) -> bool {
        self.harm(trial).is_some_and(|lost| lost > 0 && trial.clears_if(|unit| unit.unit.strength += lost))
    }

    /// The game rallies and rests units as their turn opens, and a new hit hides that.
    fn had_recovered(&self, trial: Trial) -> bool {
        let recover = |unit: &mut Counter| {
            unit.unit.state = State::Good;
            unit.unit.fatigue = unit.fatigue.saturating_sub(1);
            unit.memory.note_fatigue(unit.unit.fatigue);
        };
        self.harm(trial).is_some() && trial.clears_if(recover)
    }

    /// Whether a friend may have ended its movement with the unit, and then charged away or been destroyed.
    fn had_company(&self, trial: Trial) -> bool {
        let Trial { facts, unit, .. } = trial;
        let reaches = |friend: &Counter, from: Hex| {
            let step = facts.scenario.cost_of(crate::hexgame::model::Mover::of(friend), Terrain::Clear);
            from.distance(unit.at) <= facts.most_allowance(friend) / step.max(1) + 1
        };
        let chargers = self.chargers.iter().map(|key| facts.unit(*key));
        let chargers = chargers
            .filter(|friend| reaches(friend, friend.at) && reaches(friend, facts.journey(friend).start));
        let fallen = self.fallen.iter().filter(|friend| reaches(friend, friend.at));
        // The opponent may count only on what he saw.
        let mut friends =
            chargers.chain(fallen).filter(|friend| friend.key != unit.key && facts.in_view(friend.at));
        friends.any(|friend| trial.clears(Supposition::Friend(friend.standing_at(unit.at))))
    }

    /// In play by turns a player may fight first and move afterwards.
    fn came_after_fight(&self, Trial { facts, unit, .. }: Trial, flag: &Flag) -> bool {
        facts.scenario.play == Play::Turns
            && !self.ways_in.contains_key(&unit.key)
            && !facts.journey(unit).path.is_empty()
            && flag.related.iter().any(|key| self.driven_off.contains(key))
    }
}

/// For a breach that turns on who stood where: whether the firer or a friend that it cites has moved.
fn fired_before_moving(Trial { facts, unit, occasion, .. }: Trial, flag: &Flag) -> bool {
    let mut involved = flag.related.iter().map(|key| facts.unit(*key)).chain([unit]);
    matches!(occasion, Occasion::Deed(Deed::Fire { .. }))
        && !flag.related.is_empty()
        && involved.any(|other| !facts.journey(other).path.is_empty())
}
