//! Whether a team player's reply is for the opponent or for his own team.
//!
//! A wrong guess could give his side's plans to the enemy, so if it is not clear he is asked.

use crate::input::{key, limits, lines};

/// What may stand before a teammate's name.
const HANDING_TO: [&str; 6] = ["for", "to", "over to", "hand to", "pass to", "leave for"];
const THE_TEAM: [&str; 6] = ["team", "my team", "the team", "teammate", "my teammate", "my teammates"];
/// A word that starts with one of these speaks of the writer's own side, or of a move that is not finished.
const HINTS: [&str; 20] = [
    "team",
    "partner",
    "colleague",
    "unfinished",
    "draft",
    "equip",
    "équip",
    "coequip",
    "coéquip",
    "compañer",
    "companer",
    "squadra",
    "compagn",
    "mannschaft",
    "mitspieler",
    "ploeg",
    "drużyn",
    "druzyn",
    "команд",
    "チーム",
];
const HINTING_PHRASES: [&str; 6] =
    ["my side", "our side", "not finished", "half done", "your part", "your corps"];
/// A shorter part of a name, such as "de", is an ordinary word.
const SHORTEST_NAME: usize = 3;

/// Whom a reply is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Audience {
    Opponent,
    Team,
    Unsure,
}

/// The writer's side, and how his mail was addressed.
#[derive(Default)]
pub struct Team {
    /// Empty if he plays alone.
    pub teammates: Vec<String>,
    /// The names of the game's other people, his own among them.
    pub others: Vec<String>,
    /// The mail came to the team's address.
    pub is_addressed: bool,
    /// What he added to the subject.
    pub subject: String,
}

impl Team {
    /// What a line says outright: "Send", "Team", "For my team", or "For" and a teammate's name. Words may follow a
    /// colon.
    pub fn named_in(&self, line: &str) -> Option<Audience> {
        let before_colon = line.split(':').next()?;
        if self.teammates.is_empty() || before_colon.len() > limits::NAME {
            return None;
        }
        let words = key(before_colon);
        if words == "send" && !line.contains(':') {
            return Some(Audience::Opponent);
        }
        let mut whom = HANDING_TO.iter().filter_map(|opening| words.strip_prefix(opening)?.strip_prefix(' '));
        if words == "team" || whom.any(|whom| self.is_teammate(whom)) {
            return Some(Audience::Team);
        }
        None
    }

    /// Whether the words mean the team, or are whole words of a teammate's name.
    fn is_teammate(&self, whom: &str) -> bool {
        let is_in = |name: &String| format!(" {} ", key(name)).contains(&format!(" {whom} "));
        THE_TEAM.contains(&whom) || self.teammates.iter().any(is_in)
    }

    /// What any line says outright. If two lines disagree, the reply is for the team.
    fn named_among(&self, text: &str) -> Option<Audience> {
        lines(text).filter_map(|line| self.named_in(line)).max_by_key(|named| *named == Audience::Team)
    }

    /// Whether a line is just "Send" or "Team".
    pub fn is_answered_in(&self, text: &str) -> bool {
        lines(text).any(|line| self.named_in(line).is_some() && line.split_whitespace().count() == 1)
    }

    pub fn audience_of(&self, text: &str) -> Audience {
        match self.named_among(text) {
            Some(named) => named,
            None if self.is_addressed => Audience::Team,
            None if !self.teammates.is_empty() && self.is_hinted_at(text) => Audience::Unsure,
            None => Audience::Opponent,
        }
    }

    /// Whether the text or the subject speaks of the team, a teammate or an unfinished move.
    fn is_hinted_at(&self, text: &str) -> bool {
        let words_of = |text: &str| -> Vec<String> {
            text.split(|c: char| !c.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .map(str::to_lowercase)
                .collect()
        };
        let words = words_of(&format!("{} {text}", self.subject));
        let others = words_of(&self.others.join(" "));
        let mut names = words_of(&self.teammates.join(" "));
        names.retain(|name| name.chars().count() >= SHORTEST_NAME && !others.contains(name));
        let whole = format!(" {} ", words.join(" "));
        let has_phrase = |phrase: &str| whole.contains(&format!(" {phrase} "));
        let is_hint = |word: &String| names.contains(word) || HINTS.iter().any(|hint| word.starts_with(hint));
        words.iter().any(is_hint)
            || HINTING_PHRASES.into_iter().any(has_phrase)
            || self.teammates.iter().any(|name| has_phrase(&words_of(name).join(" ")))
    }
}
