use std::fmt;

use serde::{Deserialize, Serialize};

use super::{limits, printable};

/// One reason why a file makes no sense.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
pub struct Fault {
    pub file: String,
    /// A path into the JSON, or a line. Empty when the whole file is at fault.
    pub place: String,
    pub cause: String,
    /// The line that `place` names, in a text that a person typed.
    #[serde(skip)]
    pub line: Option<usize>,
}

/// Where an order stands in its file.
#[derive(Clone, Debug)]
pub enum Place {
    /// In JSON.
    Path(String),
    Line(usize),
    Column {
        line: usize,
        column: usize,
    },
}

impl Place {
    pub fn line(&self) -> Option<usize> {
        match self {
            Self::Path(_) => None,
            Self::Line(line) | Self::Column { line, .. } => Some(*line),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => f.write_str(path),
            Self::Line(line) => write!(f, "line {line}"),
            Self::Column { line, column } => write!(f, "line {line}, column {column}"),
        }
    }
}

/// Every fault found. Whatever was refused changed nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, thiserror::Error)]
pub struct Refusal {
    pub faults: Vec<Fault>,
    pub(super) unlisted: usize,
}

impl Refusal {
    pub fn of(file: &str, place: impl fmt::Display, cause: impl fmt::Display) -> Self {
        let mut refusal = Self::default();
        refusal.add(file, place, cause);
        refusal
    }

    pub fn add(&mut self, file: &str, place: impl fmt::Display, cause: impl fmt::Display) {
        self.add_at(file, &Place::Path(place.to_string()), cause);
    }

    pub fn add_at(&mut self, file: &str, place: &Place, cause: impl fmt::Display) {
        let line = place.line();
        let [file, place, cause] = [file, &place.to_string(), &cause.to_string()].map(printable);
        self.push(Fault { file, place, cause, line });
    }

    pub fn merge(&mut self, other: Self) {
        self.unlisted += other.unlisted;
        other.faults.into_iter().for_each(|fault| self.push(fault));
    }

    fn push(&mut self, fault: Fault) {
        if self.faults.len() == limits::FAULTS { self.unlisted += 1 } else { self.faults.push(fault) }
    }

    /// Both values, or the faults of both.
    pub fn both<A, B>(first: Result<A, Self>, second: Result<B, Self>) -> Result<(A, B), Self> {
        match (first, second) {
            (Err(mut first), Err(second)) => {
                first.merge(second);
                Err(first)
            }
            (first, second) => Ok((first?, second?)),
        }
    }

    pub fn count(&self) -> usize {
        self.faults.len() + self.unlisted
    }

    /// `value`, if there is no fault.
    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.faults.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place.as_str() {
            "" => write!(f, "{}: {}", self.file, self.cause),
            place => write!(f, "{}: {place}: {}", self.file, self.cause),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.faults.iter().map(Fault::to_string).collect();
        if self.unlisted > 0 {
            lines.push(format!("and {} more", self.unlisted));
        }
        f.write_str(&lines.join("\n"))
    }
}

/// `; did you mean "x"?` if one of the names is close to what was typed, otherwise nothing.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    if typed.len() > limits::NAME {
        return String::new();
    }
    let typed = typed.trim().to_lowercase();
    let tolerance = (typed.chars().count() + 1) / 3;
    names
        .into_iter()
        .filter(|name| name.chars().count().abs_diff(typed.chars().count()) <= tolerance)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map_or_else(String::new, |(_, name)| format!("; did you mean \"{name}\"?"))
}

/// "a, b or c"
pub fn one_of(choices: impl IntoIterator<Item = impl fmt::Display>) -> String {
    joined(choices, "or")
}

/// "a, b and c"
pub fn listed(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    joined(items, "and")
}

pub fn capital(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn joined(items: impl IntoIterator<Item = impl fmt::Display>, word: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {word} {last}", items.join(", ")) }
}
