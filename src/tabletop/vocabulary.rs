//! The words that a book gives its orders and its units.

/// The verb of an order.
pub struct Verb {
    pub name: &'static str,
    /// The phase that the order belongs in. `None` if it may be given in any.
    pub phase: Option<&'static str>,
    /// An example of what follows the verb.
    pub example: &'static str,
}

impl Verb {
    pub const fn in_phase(phase: &'static str, name: &'static str, example: &'static str) -> Self {
        Self { name, phase: Some(phase), example }
    }

    pub const fn in_any_phase(name: &'static str, example: &'static str) -> Self {
        Self { name, phase: None, example }
    }
}

/// A field of an order that is written as a bare word, such as "forced" in "f1 move forward 6 forced".
pub struct Flag {
    pub verb: &'static str,
    pub word: &'static str,
    /// Its label on the page.
    pub meaning: &'static str,
}

/// How a unit is drawn.
pub struct Look {
    /// `infantry`, `cavalry`, `artillery` or `leader`.
    pub arm: &'static str,
    pub formation: String,
}
