//! JSON Schemas for every JSON format, made from the types.

use serde_json::{Value, json};
use utoipa::{PartialSchema, ToSchema};

use super::{Dispatch, Receipt};
use crate::hexgame::files::schemas::{Scenario, Turn};
use crate::ruling::Report;
use crate::tabletop;

#[derive(Clone, Copy, strum::Display, strum::EnumString, clap::ValueEnum, ToSchema, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Format {
    Scenario,
    Turn,
    Dispatch,
    Receipt,
    Report,
    TableScenario,
    TableTurn,
}

impl Format {
    pub fn schema(self) -> Value {
        match self {
            Self::Scenario => standalone::<Scenario>(),
            Self::Turn => standalone::<Turn>(),
            Self::Dispatch => standalone::<Dispatch>(),
            Self::Receipt => standalone::<Receipt>(),
            Self::Report => standalone::<Report>(),
            Self::TableScenario => of_table("TableScenario", tabletop::schemas::scenario()),
            Self::TableTurn => of_table("TableTurn", tabletop::schemas::turn()),
        }
    }
}

fn standalone<T: ToSchema + PartialSchema>() -> Value {
    let mut definitions = Vec::new();
    T::schemas(&mut definitions);
    let definitions: std::collections::BTreeMap<_, _> = definitions.into_iter().collect();
    document(&T::name(), &json!(T::schema()), json!(definitions))
}

fn of_table(title: &str, (root, definitions): (Value, tabletop::schemas::Definitions)) -> Value {
    document(title, &root, definitions.0.into())
}

/// OpenAPI 3.1 schemas are JSON Schema 2020-12. Only their references need to move.
fn document(title: &str, root: &Value, definitions: Value) -> Value {
    let mut schema = json!({"$schema": "https://json-schema.org/draft/2020-12/schema", "title": title});
    for (name, value) in root.as_object().into_iter().flatten() {
        schema[name] = value.clone();
    }
    schema["$defs"] = definitions;
    localise(&mut schema);
    schema
}

/// Points references at the document's own `$defs`, and forbids unknown fields in actions.
fn localise(value: &mut Value) {
    match value {
        Value::String(text) => *text = text.replace("#/components/schemas/", "#/$defs/"),
        Value::Array(items) => items.iter_mut().for_each(localise),
        Value::Object(fields) => {
            // utoipa leaves the variants of a tagged enum open.
            let has =
                |name| fields.get("properties").is_some_and(|properties| properties.get(name).is_some());
            if has("do") && !has("text") {
                fields.insert("additionalProperties".into(), false.into());
            }
            fields.values_mut().for_each(localise);
        }
        _ => {}
    }
}
