//! Gives a name's value for a save, which does not show all that a rule may ask.

use super::scope::{Reading, Scope};
use super::value::{Type, Value};
use super::vocabulary::{Name, Unproved};
use crate::hexgame::rules::Deed;

/// Takes the name's likeliest value, and gives its value under the scope's reading. It notes in the scope what
/// was guessed.
pub fn as_read_from_save(scope: &mut Scope, name: &Name, value: Value) -> Value {
    match name.unproved() {
        // Where nothing moved, there is no way to guess.
        Some(Unproved::Way) => scope.guesses.way |= value != Value::blank(name.value_type),
        Some(Unproved::StartOfCharge) => scope.guesses.way |= matches!(scope.deed, Some(Deed::Charge { .. })),
        Some(Unproved::Attackers) => scope.guesses.attackers = true,
        // A change that the save shows is certain, and one that was undone leaves no trace.
        Some(Unproved::Change) => scope.guesses.actions |= value == Value::Bool(false),
        Some(unproved @ (Unproved::Attacks | Unproved::LastAttack)) => {
            scope.guesses.actions = true;
            if scope.reading == Reading::MostActions {
                return with_one_more_attack(scope, name, unproved, value);
            }
        }
        Some(Unproved::Order) | None => {}
    }
    value
}

/// The value if there was one more attack, which left no trace.
fn with_one_more_attack(scope: &Scope, name: &Name, unproved: Unproved, value: Value) -> Value {
    match value {
        Value::Int(turns) if unproved == Unproved::LastAttack => Value::Int(turns.min(1)),
        Value::Int(count) => Value::Int(count + 1),
        Value::List(mut hexes) if name.value_type == Type::List(&Type::Hex) => {
            hexes.extend(scope.judged().map(|unit| Value::Hex(unit.at, None)));
            Value::List(hexes)
        }
        Value::List(mut kinds) => {
            kinds.extend(["fire", "charge", "melee"].map(|kind| Value::Text(kind.into())));
            Value::List(kinds)
        }
        other => other,
    }
}
