//! Whom a team player's reply is for. A guess could give his side's plans to the enemy, so a doubt is asked about.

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
    /// What a line says outright: "Send", "Team", "For my team", or "For" and a teammate's name. Words may follow a colon.
    pub fn named_in(&self, line: &str) -> Option<Audience> {
        if self.teammates.is_empty() || line.split(':').next()?.len() > limits::NAME {
            return None;
        }
        let words = key(line.split(':').next()?);
        let is_teammate = |whom: &str| {
            THE_TEAM.contains(&whom)
                || self.teammates.iter().any(|name| format!(" {} ", key(name)).contains(&format!(" {whom} ")))
        };
        let mut whom = HANDING_TO.iter().filter_map(|opening| words.strip_prefix(opening)?.strip_prefix(' '));
        match words.as_str() {
            "send" if !line.contains(':') => Some(Audience::Opponent),
            "team" => Some(Audience::Team),
            _ => whom.any(is_teammate).then_some(Audience::Team),
        }
    }

    /// What any line says outright. The team wins.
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
        words.iter().any(|word| names.contains(word) || HINTS.iter().any(|hint| word.starts_with(hint)))
            || HINTING_PHRASES.iter().any(|phrase| whole.contains(&format!(" {phrase} ")))
            || self.teammates.iter().any(|name| whole.contains(&format!(" {} ", words_of(name).join(" "))))
    }
}
