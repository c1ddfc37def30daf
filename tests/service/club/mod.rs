//! The club: members, the shelf, challenges, results and the ladder.

mod challenges;
mod ladder;
mod members;
mod shelf;

use std::path::Path;
use std::process::Command;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::*;
use crate::peers::{Received, letter};

/// A server of its own, since one server is one club.
struct Club {
    server: Server,
    database: String,
    _folder: TempDir,
}

struct Member {
    id: String,
    token: String,
    key: Key,
}

impl Member {
    fn token(&self) -> Option<&str> {
        Some(&self.token)
    }
}

impl std::ops::Deref for Club {
    type Target = Server;

    fn deref(&self) -> &Server {
        &self.server
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn link_in(letter: &Received) -> &str {
    letter.text.split_whitespace().find(|word| word.contains("/sign-in/")).unwrap()
}

/// One of the files of "The night at Nirgendorf".
fn nirgendorf(path: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/nirgendorf").join(path)).unwrap()
}

fn whole_battle() -> Vec<(&'static str, Vec<u8>)> {
    ["Scenarios/Nirgendorf.scn", "OOBs/Nirgendorf.oob", "Maps/Nirgendorf.map", "Data/Nirgendorf.pdt"]
        .map(|path| (path, nirgendorf(path)))
        .into()
}

impl Club {
    fn new() -> Self {
        Self::run_by(&mut arbiter())
    }

    fn run_by(command: &mut Command) -> Self {
        let folder = TempDir::new().unwrap();
        let (server, database) = Server::apart(folder.path(), command);
        Self { server, database, _folder: folder }
    }

    fn use_link(&self, link: &str) -> Member {
        let key = Key::new();
        let signed_in =
            self.post("links/accept", None, json!({"link": link, "key": key.public()})).expect(200);
        let token = text(&signed_in["token"]).to_owned();
        Member { id: text(&self.get("me", Some(&token)).expect(200)["id"]).into(), token, key }
    }

    fn invite(&self, name: &str, email: Option<&str>) -> Value {
        self.post("members", Some(OPERATOR), json!({"people": [{"name": name, "email": email}]})).expect(200)
    }

    fn member(&self, name: &str) -> Member {
        self.use_link(text(&self.invite(name, None)["invited"][0]["link"]))
    }

    /// One with a confirmed address, which is his `name` at example.org.
    fn member_by_mail(&self, name: &str, inbox: &Path) -> Member {
        let address = format!("{name}@example.org");
        self.invite(&format!("Example {name}"), Some(&address));
        self.use_link(link_in(&letter(inbox, &address, "invites you")))
    }

    /// One who has only ever taken a seat in a game.
    fn guest(&self) -> Member {
        let [Player { token, key, .. }, _] = self.seat(json!({"sides": ["red", "blue"]}), ["red", "blue"]);
        Member { id: text(&self.get("me", Some(&token)).expect(200)["id"]).into(), token, key }
    }

    fn set_membership(&self, by: &str, member: &Member, membership: &str) -> Answer {
        self.post(&format!("members/{}", member.id), Some(by), json!({"membership": membership}))
    }

    fn send_files(&self, token: &str, collection: &str, files: Vec<(&str, Vec<u8>)>) -> Answer {
        let add = |form: Form, (name, bytes): (&str, _)| {
            form.part("file", Part::bytes(bytes).file_name(name.to_owned()))
        };
        let route = format!("shelf/files?collection={collection}");
        Answer::to(
            self.request(Method::POST, &route, Some(token))
                .multipart(files.into_iter().fold(Form::new(), add)),
        )
    }

    /// Returns the shelf, once every scenario has been read.
    fn shelve(&self, collection: &str, files: Vec<(&str, Vec<u8>)>) -> Value {
        self.send_files(OPERATOR, collection, files).expect(200);
        self.read_shelf()
    }

    fn read_shelf(&self) -> Value {
        while self.post("shelf/readings", Some(OPERATOR), json!({})).expect(200)["unread"] != 0 {}
        self.get("shelf", Some(OPERATOR)).expect(200)
    }

    /// A challenge to the example battle, which this puts on the shelf.
    fn challenge_terms(&self) -> Value {
        let battle = &self.shelve("Example", whole_battle())["battles"][0]["id"];
        json!({"battle": battle, "side": "french", "rulebook": "battleground", "played_by": "saves", "days": 3})
    }

    fn answer(&self, member: &Member, route: &str, id: &Value, verb: &str) -> Answer {
        self.post(&format!("{route}/{}", text(id)), member.token(), json!({"do": verb}))
    }

    /// Starts a game by a challenge, and returns its route.
    fn start_game(&self, french: &Member, allied: &Member) -> String {
        let challenge = self.post("challenges", french.token(), self.challenge_terms()).expect(201);
        format!(
            "games/{}",
            text(&self.answer(allied, "challenges", &challenge["id"], "accept").expect(200)["game"])
        )
    }

    /// Each name with its rating, from the top.
    fn ladder(&self) -> Vec<(String, i64)> {
        let rungs = self.get("ladder", Some(OPERATOR)).expect(200);
        list(&rungs)
            .iter()
            .map(|rung| (text(&rung["member"]["name"]).into(), rung["rating"].as_i64().unwrap()))
            .collect()
    }
}
