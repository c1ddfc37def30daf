//! What the light of one turn may be.

use serde::{Deserialize, Serialize};

use super::Light;

/// A set of lights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lights {
    pub day: bool,
    pub night: bool,
    pub first_light: bool,
}

/// The lights that a turn may have, from the likeliest to the barely possible. Each set holds the one before.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    pub likely: Light,
    /// Likely enough to warn a player of, and to query his move for.
    pub plausible: Lights,
    /// All that it can be unless the stated hours are wrong. A breach under all of these is a violation.
    pub expected: Lights,
    /// All that the saves leave open.
    pub possible: Lights,
}

impl Outlook {
    pub fn certain(light: Light) -> Self {
        let only = Lights::default().with(light);
        Self { likely: light, plausible: only, expected: only, possible: only }
    }

    /// The plausible light in which units see least.
    pub fn darkest(self) -> Light {
        self.plausible.iter().next().unwrap_or(self.likely)
    }
}

impl Lights {
    /// Darkest first.
    pub fn iter(self) -> impl Iterator<Item = Light> {
        [Light::Night, Light::FirstLight, Light::Day].into_iter().filter(move |light| self.has(*light))
    }

    pub fn has(self, light: Light) -> bool {
        match light {
            Light::Day => self.day,
            Light::Night => self.night,
            Light::FirstLight => self.first_light,
        }
    }

    pub fn with(self, light: Light) -> Self {
        match light {
            Light::Day => Self { day: true, ..self },
            Light::Night => Self { night: true, ..self },
            Light::FirstLight => Self { first_light: true, ..self },
        }
    }

    pub fn with_all(self, other: Self) -> Self {
        other.iter().fold(self, Self::with)
    }

    pub fn holds_all(self, other: Self) -> bool {
        other.iter().all(|light| self.has(light))
    }

    pub fn holds_any(self, other: Self) -> bool {
        other.iter().any(|light| self.has(light))
    }

    pub fn is_one(self) -> bool {
        self.iter().count() == 1
    }

    /// Whether it holds any light but night.
    pub(super) fn may_be_light(self) -> bool {
        self.day || self.first_light
    }
}
