//! Which names a save does not prove.

use super::*;

/// What a save leaves open of a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unproved {
    /// A save shows only where a move began and ended.
    Way,
    /// It does not show where a move ended and a charge began.
    StartOfCharge,
    /// It shows only some attacks, so a count or a list of them may be short.
    Attacks,
    /// Likewise, the last may have been later.
    LastAttack,
    /// It does not show who stood by in a melee, and who joined in.
    Attackers,
    /// It does not show a change that was undone within the move.
    Change,
    /// It shows nothing of the order in which units acted.
    Order,
}

impl Name {
    pub fn unproved(&self) -> Option<Unproved> {
        let is_of_action = self.owner() == Some(Type::Action);
        Some(match self.name {
            "path" | "spent" | "spent_this_turn" => Unproved::Way,
            "from" => Unproved::StartOfCharge,
            "shots" | "charges" | "melees" | "attacked" | "attacks" | "times" | "done" => Unproved::Attacks,
            "turns_since"
            | "turns_since_charge"
            | "turns_since_fire"
            | "turns_since_melee"
            | "turns_since_lost_melee" => Unproved::LastAttack,
            "units" if is_of_action => Unproved::Attackers,
            "blockers" | "retreat_hexes" => Unproved::Attackers,
            "changed_formation" | "moved_since" => Unproved::Change,
            "number" | "first_action" | "previous_unit" => Unproved::Order,
            _ => return None,
        })
    }

    /// How much a save shows of a rule once it uses this name. `so_far` is for the names that it has used before.
    pub fn in_save(&self, so_far: InSave) -> InSave {
        if self.name == "ammo" {
            return InSave::NeedsFlags(&[FlagMeaning::LowAmmo, FlagMeaning::OutOfAmmo]);
        }
        match (self.unproved(), so_far) {
            (None | Some(Unproved::StartOfCharge | Unproved::Attackers), _) => so_far,
            (Some(Unproved::Order), _) => InSave::NEEDS_ORDER,
            (Some(Unproved::Way), InSave::Judged | InSave::LIKELY_WAYS) => InSave::LIKELY_WAYS,
            (Some(Unproved::Way), _) | (_, InSave::LIKELY_WAYS | InSave::SHOWN_ACTIONS_AND_WAYS) => {
                InSave::SHOWN_ACTIONS_AND_WAYS
            }
            _ => InSave::SHOWN_ACTIONS,
        }
    }
}
