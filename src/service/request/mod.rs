//! A request's body. Each has one struct, which `serde` reads and the OpenAPI file describes.
//!
//! The types in [`values`] check single fields. Where fields depend on one another, the struct has a `checked`
//! method. Reading stops at the first fault.

mod faults;
pub mod parted;
pub mod values;

use std::marker::PhantomData;

use serde::de::DeserializeOwned;

pub use self::faults::{fault, missing, not_among};
use crate::input::{Document, Refusal, decode};

/// A body that should hold an `R`. It is parsed only once the caller has been let in, so a stranger learns nothing
/// from it.
pub struct Body<R> {
    pub(super) json: Vec<u8>,
    holds: PhantomData<R>,
}

impl<R> Body<R> {
    pub fn new(json: impl Into<Vec<u8>>) -> Self {
        Self { json: json.into(), holds: PhantomData }
    }
}

impl<R: DeserializeOwned> Body<R> {
    /// A field that `R` does not have is refused.
    pub(super) fn parse(&self) -> Result<R, Refusal> {
        // This applies the limits on size and depth, and says where any JSON is broken.
        let document = Document::json(faults::FILE, &self.json)?;
        let text = decode(&self.json);
        // `serde` would take a list for a struct's fields in order.
        if !text.trim_start().starts_with('{') {
            return Err(faults::not_an_object(&document.root().to_json()));
        }

        let mut unknown_field = None;
        let mut note_unknown = |path: serde_ignored::Path| {
            unknown_field.get_or_insert_with(|| faults::unknown_field(&path));
        };
        let mut json = serde_json::Deserializer::from_str(&text);
        let request =
            serde_path_to_error::deserialize(serde_ignored::Deserializer::new(&mut json, &mut note_unknown))
                .map_err(|error| faults::from_serde(&error, &document.root().to_json()))?;
        match unknown_field {
            Some(refusal) => Err(refusal),
            None => Ok(request),
        }
    }
}
