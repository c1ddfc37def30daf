//! The small file that a player signs, so that any other can be carried unchanged.

use serde::Serialize;
use uuid::Uuid;

use crate::input::{Digest, Document, Fields, Node, Refusal, limits};
use crate::moves::{Handling, Role};

pub const MAX_FILES: usize = 16;
const NOTE_CHARACTERS: usize = 10_000;

/// What a player signs.
#[derive(Debug, Serialize, utoipa::ToSchema)]
pub struct Dispatch {
    pub game: Uuid,
    pub side: String,
    #[schema(value_type = String)]
    pub previous: Digest,
    pub files: Vec<ListedFile>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nonce: Option<String>,
    #[serde(flatten)]
    pub handling: Handling,
}

#[derive(Debug, PartialEq, Serialize, utoipa::ToSchema)]
pub struct ListedFile {
    pub name: String,
    #[schema(value_type = String)]
    pub sha256: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
}

impl Dispatch {
    pub fn read(bytes: &[u8]) -> Result<Self, Refusal> {
        let document = Document::json("dispatch", bytes)?;
        document.finish(document.root().object(dispatch))
    }
}

fn dispatch(fields: &mut Fields) -> Option<Dispatch> {
    fields.format_1();
    let game = fields.required("game").and_then(game_id);
    let side = fields.required("side").and_then(Node::name);
    let previous = fields.required("previous").and_then(Node::name).map(Digest);
    let files = fields.required("files").and_then(files);
    let note = fields.optional("note").and_then(note);
    // The nonce only salts the dispatch's hash, so a number serves as well as text.
    let nonce = fields.optional("nonce").map(|_| String::new());
    let handling = Handling {
        next: fields.optional("next").and_then(Node::name),
        custody: fields.flag("custody"),
        confirm: fields
            .optional("confirm")
            .and_then(|node| node.list(limits::NAME, Node::word))
            .unwrap_or_default(),
    };
    Some(Dispatch { game: game?, side: side?, previous: previous?, files: files?, note, nonce, handling })
}

fn game_id(node: Node) -> Option<Uuid> {
    match node.text()?.parse() {
        Ok(id) => Some(id),
        Err(_) => node.refuse("expected the game's id"),
    }
}

fn note(node: Node) -> Option<String> {
    let note = node.text()?;
    if note.chars().count() > NOTE_CHARACTERS {
        return node.refuse(format!("a note is at most {NOTE_CHARACTERS} characters"));
    }
    Some(note.to_owned())
}

fn files(list: Node) -> Option<Vec<ListedFile>> {
    let mut names = Vec::new();
    let files = list.list(MAX_FILES, |node| {
        node.object(|fields| {
            let name = fields.required("name").and_then(|node| file_name(node, &names));
            names.extend(name.clone());
            let sha256 = fields.required("sha256").and_then(file_hash);
            let role = fields.optional("role").and_then(Node::word);
            Some(ListedFile { name: name?, sha256: sha256?, role })
        })
    })?;
    if files.is_empty() { list.refuse("list at least one file") } else { Some(files) }
}

fn file_name(node: Node, taken: &[String]) -> Option<String> {
    let name = node.name()?;
    if name.contains(['/', '\\']) || name.trim_matches('.').is_empty() {
        return node.refuse("expected a file's name, with no folder");
    }
    if taken.contains(&name) {
        return node.refuse("another file has this name");
    }
    Some(name)
}

fn file_hash(node: Node) -> Option<Digest> {
    let hash = node.text()?;
    if hash.len() != 64 || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return node.refuse("expected the file's SHA-256, as 64 hex digits");
    }
    // PowerShell prints hashes in capitals.
    Some(Digest(hash.to_lowercase()))
}
