//! A change of book that waits for both sides, as its game keeps it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::input::listed;
use crate::record::{BookFiles, Part};
use crate::service::Result;
use crate::store::games::Game;

#[derive(Serialize, Deserialize)]
pub struct BookProposal {
    pub name: String,
    pub files: BookFiles,
    /// The sides that have agreed so far.
    pub agreed: Vec<String>,
    /// If the service made the book by switching rules off: their ids. No player's word is taken for that.
    #[serde(default)]
    pub drops: Vec<String>,
    /// Who made it. One from before 0.3.0 does not say.
    #[serde(default)]
    pub proposer: Option<Uuid>,
}

/// A side's proposal to play on without some rules.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct DropRequest {
    /// Send this as `agree` or `decline` to `POST /games/{id}/rulebook`.
    pub id: String,
    pub side: String,
    pub rules: Vec<String>,
}

impl BookProposal {
    /// A game that is over has none.
    pub fn of(game: &Game) -> Result<Option<Self>> {
        match &game.proposal {
            Some(json) if !game.is_over() => Ok(Some(serde_json::from_str(json)?)),
            _ => Ok(None),
        }
    }

    pub fn drop_request(&self) -> Option<DropRequest> {
        if self.drops.is_empty() {
            return None;
        }
        let side = self.agreed.first()?.clone();
        Some(DropRequest { id: self.files.source_sha256.to_string(), side, rules: self.drops.clone() })
    }
}

/// Playing on declines a proposal to drop a rule. Otherwise a player could keep it until the rule was in his way.
pub fn lapse_after(turn: &Part, game: &mut Game) -> Result<()> {
    let request = BookProposal::of(game)?.and_then(|proposal| proposal.drop_request());
    if turn.hands_over() && request.is_some_and(|request| request.side != turn.side) {
        game.proposal = None;
    }
    Ok(())
}

/// Such as `the rule "night movement"`.
pub fn rules_in_words(rules: &[String]) -> String {
    let titles = listed(rules.iter().map(|rule| format!("\"{}\"", rule.replace('-', " "))));
    format!("the {} {titles}", if rules.len() == 1 { "rule" } else { "rules" })
}
