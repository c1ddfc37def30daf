//! Why an order cannot be carried out. An order that only breaks a rule is carried out, and draws a finding.

/// The cause, in a player's words.
pub struct OrderFault(pub String);

impl OrderFault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }

    pub fn no_unit() -> Self {
        Self::new("this order needs a unit")
    }
}
