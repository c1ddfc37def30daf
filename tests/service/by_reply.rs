//! What the tests of mail share.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::harness::*;
use crate::peers::*;

pub const FRENCH: &str = "player0@example.org";
pub const PRUSSIAN: &str = "player1@example.org";

pub fn message(from: &str, to: &str, text: &str, file: Option<(&str, &[u8])>) -> String {
    let attachment = file.map(|(name, bytes)| {
        let headers = format!("Content-Type: text/plain; name=\"{name}\"\nContent-Disposition: attachment\nContent-Transfer-Encoding: base64");
        format!("--b\n{headers}\n\n{}\n", BASE64_STANDARD.encode(bytes))
    });
    format!(
        "From: Example <{from}>\nTo: {to}\nMessage-ID: <{}@example.org>\nContent-Type: multipart/mixed; boundary=b\n\n\
         --b\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n{text}\n{}--b--\n",
        uuid::Uuid::new_v4(),
        attachment.unwrap_or_default()
    )
}

/// A game of plain replies, whose mail is piped in and written to a folder.
pub struct ByReply {
    pub server: Server,
    pub database: String,
    pub game: serde_json::Value,
    pub folder: tempfile::TempDir,
}

impl ByReply {
    pub fn start(request: serde_json::Value) -> Self {
        Self::between(request, ["french", "prussian"])
    }

    pub fn between(mut request: serde_json::Value, sides: [&str; 2]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (server, database) = Server::apart(folder.path(), &mut arbiter());
        request["terms"]["plain_replies"] = true.into();
        let game = server.create(OPERATOR, request, &sides);
        Self { server, database, game, folder }
    }

    pub fn refereed() -> Self {
        Self::start(json!({"scenario": scenario(), "confirmed": true}))
    }

    pub fn id(&self) -> &str {
        self.game["id"].as_str().unwrap()
    }

    /// All that has been mailed to one address, once the outbox is empty.
    pub fn letters_to(&self, to: &str) -> Vec<Received> {
        eventually(|| {
            Server::sql_at(&self.database, "select id::text from outbox").unwrap().is_empty().then_some(())
        });
        letters_in(&self.folder.path().join("mail")).into_iter().filter(|letter| letter.to == to).collect()
    }

    #[track_caller]
    pub fn letter(&self, to: &str, saying: &str) -> Received {
        letter(&self.folder.path().join("mail"), to, saying)
    }

    pub fn reply_with(&self, headers: &str, from: &str, text: &str, files: &[(&str, &[u8])]) -> String {
        let mut mail = message(from, &self.letter(from, "you are invited").reply_to, text, None);
        for (name, bytes) in files {
            let part = format!(
                "--b\nContent-Type: application/octet-stream; name=\"{name}\"\nContent-Transfer-Encoding: base64\n\n{}\n--b--",
                BASE64_STANDARD.encode(bytes)
            );
            mail = mail.replace("--b--", &part);
        }
        let mut ingest = arbiter();
        ingest.args(["mail", "ingest"]).env("DATABASE_URL", &self.database);
        String::from_utf8(piped(&mut ingest, &format!("{headers}{mail}")).stdout).unwrap()
    }

    pub fn reply(&self, from: &str, text: &str, files: &[(&str, &[u8])]) -> String {
        self.reply_with("", from, text, files)
    }
}
