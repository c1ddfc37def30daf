//! Sets aside the bulky part of a request, to be read on its own and kept exactly as it was sent.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::input::decode;

pub struct Parted {
    /// `None` too if the request is not sound JSON. Reading the rest then says why.
    pub part: Option<String>,
    /// With `{}` in the part's place.
    pub rest: String,
}

#[derive(Default, Deserialize)]
struct Bulky<'a> {
    #[serde(borrow)]
    scenario: Option<&'a RawValue>,
    #[serde(borrow)]
    template: Option<&'a RawValue>,
}

impl Parted {
    pub fn at_scenario(body: &[u8]) -> Self {
        Self::at(body, |bulky| bulky.scenario)
    }

    pub fn at_template(body: &[u8]) -> Self {
        Self::at(body, |bulky| bulky.template)
    }

    fn at(body: &[u8], choose: fn(Bulky<'_>) -> Option<&RawValue>) -> Self {
        let text = decode(body);
        let Some(part) = choose(serde_json::from_str(&text).unwrap_or_default()).map(RawValue::get) else {
            return Self { part: None, rest: text.into() };
        };
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Self { part: Some(part.into()), rest: [&text[..start], "{}", &text[start + part.len()..]].concat() }
    }
}
