//! The form for the usual rules. Its blanks become a rule in CEL, a sentence for players, and two small scenes.
//!
//! Nothing of the form is stored: the rule goes into the book's TOML like any other.

mod attacking;
mod blanks;
mod detaching;
mod distances;
mod endings;
mod scene;
mod standing;
mod troops;

use serde::Deserialize;
use toml_edit::{InlineTable, Table, value};

pub use self::attacking::BarredAttack;
use self::blanks::Number;
pub use self::blanks::TERRAINS;
pub use self::detaching::Detaching;
pub use self::distances::{Standoff, Tether};
use self::endings::{LeadersFall, Losses};
pub use self::scene::{Piece, Scene};
pub use self::standing::{BarredTerrain, Stacking};
pub use self::troops::Troops;
use crate::engine::read_rulebook;
use crate::input::{Refusal, limits};
use crate::rulebook::editing::BookText;
use crate::rulebook::{Outcome, Rulebook};
use crate::ruling::Level;

/// A form, as it was filled in.
#[derive(Deserialize)]
pub struct RuleForm {
    #[serde(flatten)]
    kind: Kind,
    /// What a breach is. A violation, unless given.
    level: Option<Level>,
    /// Victory points for each unit. None, unless given.
    penalty: Option<Number>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind {
    Stacking(Stacking),
    Terrain(BarredTerrain),
    Standoff(Standoff),
    Tether(Tether),
    Attack(BarredAttack),
    Detaching(Detaching),
    Losses(Losses),
    Leader(LeadersFall),
}

/// What one kind of form makes of its blanks: the parts of a rule, and a scene that breaks it and one that does not.
struct Draft {
    id: String,
    /// The sentence for players.
    reading: String,
    /// The rule's number, if it has one, under the name by which its texts refer to it.
    setting: Option<(&'static str, u32)>,
    asked_of: AskedOf,
    /// In CEL. All must hold for an offender.
    conditions: Vec<String>,
    message: String,
    guilty: Scene,
    innocent: Scene,
}

enum AskedOf {
    Unit,
    Action,
    /// The game ends, with this result for the army.
    Army(Outcome),
}

/// A rule that is ready to go into a book.
pub struct MadeRule {
    pub id: String,
    pub fields: Table,
    pub guilty: Scene,
    pub innocent: Scene,
}

impl RuleForm {
    pub fn make(&self) -> Result<MadeRule, Refusal> {
        let draft = match &self.kind {
            Kind::Stacking(form) => form.draft(),
            Kind::Terrain(form) => form.draft(),
            Kind::Standoff(form) => form.draft(),
            Kind::Tether(form) => form.draft(),
            Kind::Attack(form) => form.draft(),
            Kind::Detaching(form) => form.draft(),
            Kind::Losses(form) => form.draft(),
            Kind::Leader(form) => form.draft(),
        }?;
        let fields = self.fields(&draft)?;
        Ok(MadeRule { id: draft.id, fields, guilty: draft.guilty, innocent: draft.innocent })
    }

    fn fields(&self, draft: &Draft) -> Result<Table, Refusal> {
        let mut fields = Table::new();
        fields["reading"] = value(&draft.reading);
        if let Some((name, number)) = draft.setting {
            fields["settings"] = value(InlineTable::from_iter([(name, i64::from(number))]));
        }
        let when = value(draft.conditions.join(" && "));
        match draft.asked_of {
            AskedOf::Unit => fields["when"] = when,
            AskedOf::Action => {
                fields["on"] = value("action");
                fields["when"] = when;
            }
            AskedOf::Army(outcome) => {
                fields["ends_game_when"] = when;
                fields["ends_in"] = value(outcome.to_string());
            }
        }
        fields["message"] = value(&draft.message);
        // Losing a battle is no offence.
        if matches!(draft.asked_of, AskedOf::Army(_)) {
            fields["level"] = value(Level::Note.to_string());
            return Ok(fields);
        }
        if let Some(level @ (Level::Query | Level::Note)) = self.level {
            fields["level"] = value(level.to_string());
        }
        if let Some(penalty) = &self.penalty {
            let points = penalty.within("penalty", 0..=limits::SETTING)?;
            if points > 0 {
                fields["penalty"] = value(i64::from(points));
            }
        }
        Ok(fields)
    }
}

impl MadeRule {
    /// A book that has only this rule of its own.
    pub fn book(&self) -> Result<Rulebook, Refusal> {
        let mut text = BookText::open("")?;
        text.add_rule(&self.id, self.fields.clone())?;
        read_rulebook("rulebook", text.to_string().as_bytes(), &|_, _| None)
    }
}
