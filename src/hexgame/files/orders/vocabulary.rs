//! The words of written orders.

use crate::geometry::Facing;
use crate::hexgame::files::turn::Verb;
use crate::hexgame::model::{Formation, Phase};
use crate::input::words::Token;

/// The usual word comes first. Each may also end in "s" or "es".
const VERBS: [(Verb, &[&str]); 14] = [
    (Verb::Move, &["move", "march", "go", "advance", "withdraw", "retreat", "retire"]),
    (Verb::Face, &["face", "turn"]),
    (Verb::Form, &["form", "limber", "unlimber"]),
    (Verb::Detach, &["detach"]),
    (Verb::Rejoin, &["rejoin"]),
    (Verb::Restack, &["restack"]),
    (Verb::Fire, &["fire", "shoot"]),
    (Verb::Charge, &["charge"]),
    (Verb::Melee, &["melee", "attack", "assault"]),
    (Verb::Result, &["result"]),
    (Verb::Arrive, &["arrive"]),
    (Verb::Surrender, &["surrender"]),
    (Verb::Escort, &["escort"]),
    (Verb::Exit, &["exit"]),
];

/// Words that open a result, which then needs no verb.
pub const OUTCOMES: [&str; 19] = [
    "strength",
    "loses",
    "lose",
    "lost",
    "eliminated",
    "disordered",
    "routed",
    "routs",
    "good",
    "rallies",
    "rallied",
    "fatigue",
    "ammo",
    "ammunition",
    "isolated",
    "not",
    "captured",
    "is",
    "nth",
];

pub fn usual_verbs() -> impl Iterator<Item = &'static str> + Clone {
    VERBS.iter().map(|(_, words)| words[0])
}

pub fn verb(token: &Token) -> Option<Verb> {
    let is_form_of = |stem: &&str| matches!(token.word.strip_prefix(stem), Some("" | "s" | "es"));
    VERBS.iter().find(|(_, words)| !token.is_quoted && words.iter().any(is_form_of)).map(|(verb, _)| *verb)
}

/// A formation, a facing or an outcome, unless it is as common in conversation.
pub fn is_detail(token: &Token) -> bool {
    let is_outcome = token.is(&OUTCOMES) && !token.is(&["good", "not", "is", "lost", "lose"]);
    let is_facing = token.word.len() > 1 && facing(&token.word).is_some();
    is_outcome
        || is_facing
        || token.word.parse::<Formation>().is_ok()
        || token.is(&["limber", "unlimber", "unlimbers"])
}

/// A bare "Fire" reads as offensive. The reader knows when the move in hand is a defensive one.
pub fn heading(tokens: &[Token]) -> Option<Phase> {
    let words: Vec<_> =
        tokens.iter().filter(|token| !token.is(&["phase"])).map(|token| &*token.word).collect();
    match words[..] {
        ["movement" | "movements" | "move" | "moves"] => Some(Phase::Movement),
        ["defensive", "fire"] | ["defensive_fire" | "defensive-fire" | "defensive"] => {
            Some(Phase::DefensiveFire)
        }
        ["offensive", "fire"] | ["offensive_fire" | "offensive-fire" | "offensive" | "fire"] => {
            Some(Phase::OffensiveFire)
        }
        ["charge" | "charges"] | ["cavalry", "charge" | "charges"] => Some(Phase::Charge),
        ["melee" | "melees"] => Some(Phase::Melee),
        _ => None,
    }
}

pub fn facing(words: &str) -> Option<Facing> {
    let letters = [("north", "n"), ("south", "s"), ("east", "e"), ("west", "w"), ("-", ""), (" ", "")];
    letters
        .into_iter()
        .fold(words.to_owned(), |words, (word, letter)| words.replace(word, letter))
        .parse()
        .ok()
}
