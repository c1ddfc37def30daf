//! The scenarios that come with the program.

use super::{Error, Result};

#[derive(Clone, Copy)]
pub struct Example {
    pub name: &'static str,
    pub title: &'static str,
    pub scenario: &'static str,
}

macro_rules! shipped {
    ($name:literal, $title:literal) => {
        Example {
            name: $name,
            title: $title,
            scenario: include_str!(concat!("../../examples/", $name, "/scenario.json")),
        }
    };
}

pub const EXAMPLES: [Example; 4] = [
    shipped!("the-mill-at-dusk", "The mill at dusk"),
    shipped!("the-crossroads", "The crossroads"),
    shipped!("the-long-column", "The long column"),
    shipped!("the-windmill", "The windmill"),
];

pub fn example(name: &str) -> Result<Example> {
    let found = EXAMPLES.into_iter().find(|example| example.name == name);
    found.ok_or_else(|| Error::NotFound("There is no such example.".into()))
}
