//! The requests about accounts, their keys and their mail.

use std::collections::BTreeMap;

use strum::VariantNames;
use utoipa::ToSchema;

use super::addresses::Topic;
use crate::input::{Fields, Node};
use crate::mail::is_zone;
use crate::record::Key;
use crate::service::request::{Request, email, key, link};

#[derive(ToSchema, serde::Serialize)]
pub struct Person {
    #[schema(min_length = 1, max_length = 200)]
    pub name: String,
    #[schema(format = Email)]
    pub email: Option<String>,
    /// Of a game's umpire: the operator vouches for the address.
    #[serde(skip)]
    pub confirmed: bool,
}

impl Request for Person {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let email = fields.optional("email").and_then(email);
        Some(Self { name: fields.required("name")?.name()?, email, confirmed: false })
    }
}

#[derive(ToSchema)]
pub struct KeyChange {
    #[schema(value_type = Option<String>)]
    pub add: Option<Key>,
    /// A public key or its fingerprint.
    pub retire: Option<String>,
    /// A public key or its fingerprint, to be given `name`.
    pub rename: Option<String>,
    /// What to call the device that holds the key to `rename`, or else the key to `add`.
    #[schema(min_length = 1, max_length = 200)]
    pub name: Option<String>,
}

impl Request for KeyChange {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let named_key = |node: Node| Some(node.text()?.trim().to_owned());
        let [add, retire, rename] = ["add", "retire", "rename"].map(|name| fields.optional(name));
        let name = if rename.is_some() { fields.required("name") } else { fields.optional("name") };
        if add.is_none() && retire.is_none() && rename.is_none() {
            return fields.node.refuse("name a key to \"add\", to \"retire\" or to \"rename\"");
        }
        Some(Self {
            add: add.and_then(key),
            retire: retire.and_then(named_key),
            rename: rename.and_then(named_key),
            name: name.and_then(Node::name),
        })
    }
}

#[derive(ToSchema)]
pub struct AcceptLink {
    pub link: String,
    #[schema(value_type = String)]
    pub key: Key,
}

impl Request for AcceptLink {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let key = fields.required("key").and_then(key);
        Some(Self { link: link(fields.required("link")?)?, key: key? })
    }
}

#[derive(ToSchema)]
pub struct Preferences {
    #[schema(min_length = 1, max_length = 200)]
    pub name: Option<String>,
    #[schema(format = Email)]
    pub email: Option<String>,
    /// Such as Europe/Madrid.
    pub time_zone: Option<String>,
    /// Whether each topic is wanted. docs/reference/mail.md lists them.
    pub notices: Option<BTreeMap<String, bool>>,
}

impl Request for Preferences {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let name = fields.optional("name").and_then(Node::name);
        let email = fields.optional("email").and_then(email);
        let notices = fields.optional("notices").and_then(topics);
        let time_zone = fields.optional("time_zone").and_then(zone);
        Some(Self { name, email, time_zone, notices })
    }
}

#[derive(ToSchema)]
pub struct SeatMail {
    #[schema(value_type = Option<bool>)]
    pub confirm: bool,
    pub time_zone: Option<String>,
    pub notices: Option<BTreeMap<String, bool>>,
}

impl Request for SeatMail {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let confirm = fields.flag("confirm");
        let notices = fields.optional("notices").and_then(topics);
        let time_zone = fields.optional("time_zone").and_then(zone);
        Some(Self { confirm, time_zone, notices })
    }
}

#[derive(ToSchema)]
pub struct Confirmation {
    pub link: String,
}

impl Request for Confirmation {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        Some(Self { link: link(fields.required("link")?)? })
    }
}

#[derive(ToSchema)]
pub struct MailedLink {
    #[schema(format = Email)]
    pub email: String,
    #[schema(min_length = 1, max_length = 200)]
    pub name: Option<String>,
}

impl Request for MailedLink {
    fn read(fields: &mut Fields, (): ()) -> Option<Self> {
        let name = fields.optional("name").and_then(Node::name);
        Some(Self { email: email(fields.required("email")?)?, name })
    }
}

/// Whether each topic that is named is wanted.
fn topics(node: Node) -> Option<BTreeMap<String, bool>> {
    node.object(|fields| {
        let wish = |topic: &&'static str| Some((topic.to_string(), fields.optional(topic)?.flag()?));
        Some(Topic::VARIANTS.iter().filter_map(wish).collect())
    })
}

fn zone(node: Node) -> Option<String> {
    node.name()
        .filter(|name| is_zone(name))
        .or_else(|| node.refuse("expected a time zone such as Europe/Madrid"))
}
