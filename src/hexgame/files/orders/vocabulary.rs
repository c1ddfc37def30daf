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

/// Words that may lead to a hex of a route.
pub const TO: [&str; 6] = ["to", "then", "and", "into", "hex", "the"];
/// Words that may lead to a target.
pub const AT: [&str; 6] = ["at", "on", "against", "into", "hex", "the"];
pub const VIA: [&str; 3] = ["via", "through", "by"];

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
    if token.is_quoted {
        return None;
    }
    VERBS.iter().find(|(_, words)| words.iter().any(is_form_of)).map(|(verb, _)| *verb)
}

/// Whether the word can tell of a move that a melee brought about.
pub fn is_forced_move(token: &Token) -> bool {
    token.is(&["advance", "advances", "retreat", "retreats"])
}

/// Whether the word is a formation, a facing or an outcome. Those that are common in conversation do not count.
pub fn is_detail(token: &Token) -> bool {
    let is_outcome = token.is(&OUTCOMES) && !token.is(&["good", "not", "is", "lost", "lose"]);
    let is_facing = token.word.len() > 1 && facing(&token.word).is_some();
    is_outcome
        || is_facing
        || token.word.parse::<Formation>().is_ok()
        || token.is(&["limber", "unlimber", "unlimbers"])
}

pub fn is_formation_or_facing(token: &Token) -> bool {
    token.word.parse::<Formation>().is_ok() || facing(&token.word).is_some()
}

/// The phase that a line names. A bare "Fire" reads as offensive. The reader knows when the move in hand is a defensive one.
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

/// "north east", "north-east" or "ne".
pub fn facing(words: &str) -> Option<Facing> {
    let mut letters = words.to_owned();
    for (word, letter) in [("north", "n"), ("south", "s"), ("east", "e"), ("west", "w"), ("-", ""), (" ", "")]
    {
        letters = letters.replace(word, letter);
    }
    letters.parse().ok()
}
