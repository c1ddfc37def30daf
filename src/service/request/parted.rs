//! Sets aside the bulky part of a request, to be read on its own and kept exactly as it was sent.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::input::decode;

pub struct Parted {
    /// `None` too if the request is not sound JSON. Parsing the rest then says why.
    pub part: Option<String>,
    /// The request, with `{}` in the part's place.
    pub rest: String,
}

/// The type of the field whose value was set aside. It reads the `{}` that is left.
#[derive(Deserialize)]
pub struct SetAside {}

#[derive(Default, Deserialize)]
struct BulkyFields<'a> {
    #[serde(borrow)]
    scenario: Option<&'a RawValue>,
    #[serde(borrow)]
    template: Option<&'a RawValue>,
}

impl Parted {
    pub fn at_scenario(body: &[u8]) -> Self {
        Self::at(body, |fields| fields.scenario)
    }

    pub fn at_template(body: &[u8]) -> Self {
        Self::at(body, |fields| fields.template)
    }

    fn at(body: &[u8], choose: fn(BulkyFields<'_>) -> Option<&RawValue>) -> Self {
        let text = decode(body);
        let fields = serde_json::from_str(&text).unwrap_or_default();
        let Some(part) = choose(fields).map(RawValue::get) else {
            return Self { part: None, rest: text.into() };
        };
        // The part is a slice of the text, so its address says where it starts.
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        let (before, after) = (&text[..start], &text[start + part.len()..]);
        Self { part: Some(part.into()), rest: [before, "{}", after].concat() }
    }
}
