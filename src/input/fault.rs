//! Why a file is refused: each fault, and where in the file it is.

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
    /// A path into JSON, such as `actions[2].unit`.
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
    /// How many more faults there were than [`limits::FAULTS`].
    pub(super) unlisted: usize,
}

impl Refusal {
    /// A refusal for one fault. `place` is empty if the whole file is at fault.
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
        self.push(Fault {
            file: printable(file),
            place: printable(&place.to_string()),
            cause: printable(&cause.to_string()),
            line,
        });
    }

    pub fn merge(&mut self, other: Self) {
        self.unlisted += other.unlisted;
        for fault in other.faults {
            self.push(fault);
        }
    }

    fn push(&mut self, fault: Fault) {
        if self.faults.len() < limits::FAULTS {
            self.faults.push(fault);
        } else {
            self.unlisted += 1;
        }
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
