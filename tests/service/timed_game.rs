//! A game with a clock that the test sets, whose players may send a move in every way.

use serde_json::{Value, json};

use crate::harness::*;
use crate::peers::*;

pub const FRENCH: usize = 0;
pub const PRUSSIAN: usize = 1;
pub const SIDES: [&str; 2] = ["french", "prussian"];

/// A server on its own clock, whose mail is written to a folder.
pub struct Site {
    pub server: Server,
    pub database: String,
    pub clock: Clock,
    folder: tempfile::TempDir,
}

impl Site {
    pub fn start() -> Self {
        let (clock, folder) = (Clock::at("2027-05-01 12:00:00"), tempfile::tempdir().unwrap());
        let mut command = arbiter();
        clock.rule(&mut command);
        let (server, database) =
            Server::apart(folder.path(), command.env("ARBITER_MAIL_FROM", "arbiter@example.org"));
        Self { server, database, clock, folder }
    }

    /// `request` adds to the mill by day, with two days a move. Each side has skirmishers far from their battalion,
    /// so that even a pass is a violation.
    pub fn game(&self, mut request: Value) -> TimedGame<'_> {
        let mut mill = scenario();
        mill["clock"]["start"] = json!("1813-10-15T09:00");
        mill["clock"]["turns"] = json!(40);
        for (side, parent, at) in [("french", "f1", [1, 1]), ("prussian", "p1", [20, 12])] {
            mill["units"].as_array_mut().unwrap().push(json!({
                "id": format!("{parent}s"), "side": side, "arm": "infantry", "formation": "skirmish",
                "parent": parent, "strength": 50, "at": at, "facing": "e"}));
        }
        request["scenario"] = mill;
        request["terms"]["clock"] = json!({"days": 2, "grace_hours": 0});
        request["terms"]["plain_replies"] = true.into();
        TimedGame { site: self, players: self.server.seat(request, SIDES) }
    }

    #[track_caller]
    pub fn letter(&self, side: usize, saying: &str) -> Received {
        letter(&self.folder.path().join("mail"), &format!("player{side}@example.org"), saying)
    }

    /// Every invitation that has been mailed to an address, once nothing more waits to go.
    pub fn invitations_to(&self, address: &str) -> Vec<String> {
        let waiting = || Server::sql_at(&self.database, "select id::text from outbox").unwrap();
        eventually(|| waiting().is_empty().then_some(()));
        let letters = self.letters().into_iter().filter(|letter| letter.to == address);
        letters.filter_map(|letter| Some(letter.text.split_once("/join/")?.1[..64].to_owned())).collect()
    }

    pub fn letters(&self) -> Vec<Received> {
        letters_in(&self.folder.path().join("mail"))
    }
}

pub struct TimedGame<'a> {
    pub site: &'a Site,
    pub players: [Player; 2],
}

impl TimedGame<'_> {
    /// As the umpire sees it, so that no player is shown anything.
    pub fn status(&self) -> Value {
        self.official("").expect(200)
    }

    pub fn official(&self, route: &str) -> Answer {
        self.site.server.get(&format!("games/{}{route}", self.players[0].game), Some(OPERATOR))
    }

    pub fn public(&self, route: &str) -> Value {
        self.site.server.get(&format!("games/{}{route}", self.players[0].game), None).expect(200)
    }

    pub fn read(&self, side: usize, route: &str) -> Answer {
        self.site.server.read(&self.players[side], route)
    }

    pub fn act(&self, side: usize, route: &str, body: Value) -> Answer {
        self.site.server.act(&self.players[side], route, body)
    }

    /// Orders that do nothing. Returns the part's number.
    pub fn pass(&self, side: usize) -> i64 {
        let orders = format!("pass # {}", uuid::Uuid::new_v4());
        self.site.server.write(&self.players[side], &orders).expect(201)["seq"].as_i64().unwrap()
    }

    /// A file that the arbiter cannot read, after which the move is `next`'s.
    pub fn send_junk(&self, side: usize, next: usize) -> i64 {
        let junk = uuid::Uuid::new_v4().into_bytes();
        let server = &self.site.server;
        let envelope =
            server.envelope(&self.players[side], &[("junk.vlog", &junk)], json!({"next": SIDES[next]}));
        server.send(&envelope).expect(201)["seq"].as_i64().unwrap()
    }

    /// Whether part `seq` was undone by this side's asking.
    pub fn undo(&self, side: usize, seq: i64) -> bool {
        let answer = self.act(side, "/undo", json!({"seq": seq}));
        answer.status == 200 && answer.expect(200)["superseded"].as_array().unwrap().contains(&seq.into())
    }

    /// Passes by a plain reply to the mail with this Message-ID, and returns what is said to it.
    pub fn reply(&self, side: usize, answered: Option<&str>) -> String {
        let sql = format!(
            "select mail_token || ' ' || email from seats where game_id = '{}' and side = '{}' and not is_replaced",
            self.players[side].game, SIDES[side]
        );
        let seat = Server::sql_at(&self.site.database, &sql).unwrap().remove(0);
        let (token, address) = seat.split_once(' ').unwrap();
        let thread = answered.map(|id| format!("In-Reply-To: <{id}>\n")).unwrap_or_default();
        let id = uuid::Uuid::new_v4();
        let mail = format!(
            "From: {address}\nTo: arbiter+{token}@example.org\nMessage-ID: <{id}@example.org>\n{thread}\npass # {id}\n"
        );
        let request = self.site.server.request(reqwest::Method::POST, "mail", Some(OPERATOR)).body(mail);
        Answer::to(request).expect(200)["message"].as_str().unwrap().into()
    }

    /// The level of the finding on the sender's skirmishers.
    pub fn level(&self, seq: i64) -> Value {
        let report = self.official(&format!("/reports/{seq}")).expect(200);
        let findings = report["findings"].as_array().unwrap();
        findings.iter().find(|finding| finding["rule"] == "separated-skirmisher-return").unwrap()["level"]
            .clone()
    }
}
