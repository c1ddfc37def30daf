//! A save that ends a turn shows its light, and so raises or clears findings against the move that opened it.

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};

use crate::ford::{self, BTL, mailed, send};
use crate::harness::*;
use crate::matters::{matters, page};
use crate::peers::{eventually, letters_in};

const RULE: &str = "night-combat";
const BOOK: &str = "extends = ['battleground']\n[rules.night-combat]\npenalty = 50";
/// The clock of the Allies' save, and of the French answer after a long turn or a short one.
const OPENED: &str = "17 0 0 0 1";
const BY_NIGHT: &str = "18 0 1 0 2";
const BY_DAY: &str = "17 15 1 0 2";

/// The ford on a December evening, with its hours as the import guessed them.
fn winter() -> Value {
    let (mut scenario, _) = ford::night_attack();
    let imported = ford::scenario();
    scenario["clock"] = imported["clock"].clone();
    scenario["assumed"] = imported["assumed"].clone();
    scenario["clock"]["start"] = "1811-12-03T17:00".into();
    scenario
}

/// The Allied hussars have attacked the French skirmishers, with their officer beside them.
fn save(clock: &str) -> Vec<u8> {
    let attacked = BTL.replace("300 0 0 262144 2 0", "300 0 0 262144 4 1").replace("16 4 100", "16 4 60");
    let attacked = attacked.replace("262144 0 4", "262144 4 1");
    mailed(&attacked.replace("1811 5 3 9 30 0 0 1", &format!("1811 12 3 {clock}")))
}

/// A game with no umpire, after the Allies' attack.
fn attacked(server: &Server) -> [Player; 2] {
    let request = json!({"scenario": winter(), "rulebook": BOOK, "umpire": "none", "confirmed": true,
        "terms": {"played_by": "saves"}});
    let players = server.seat(request, ["allied", "french"]);
    send(server, &players[0], &[("a.bte", &save(OPENED))]).expect(201);
    assert_eq!(matter(server, &players[0])["level"], "query");
    players
}

fn answer(server: &Server, french: &Player, clock: &str) {
    send(server, french, &[("b.bte", &save(clock))]).expect(201);
}

#[track_caller]
fn matter(server: &Server, who: &Player) -> Value {
    let mut matters = matters(server, who);
    matters.retain(|matter| matter["rule"] == RULE);
    assert_eq!(matters.len(), 1, "one breach is one matter: {matters:?}");
    matters.remove(0)
}

fn step(server: &Server, who: &Player, verb: &str) -> Answer {
    server.act(who, "/findings", json!({"seq": 1, "rule": RULE, "do": verb, "text": "Some words"}))
}

fn undo(server: &Server, players: &[Player; 2], seq: i32) {
    server.act(&players[0], "/undo", json!({"seq": seq})).expect(200);
    server.act(&players[1], "/undo", json!({"seq": seq})).expect(200);
}

fn penalty(server: &Server, allied: &Player) -> u64 {
    server.read(allied, "/position").expect(200)["penalties"]["allied"].as_u64().unwrap_or(0)
}

/// The side, violations and queries of each of the story's counts under the rule.
fn counted(server: &Server, who: &Player) -> Value {
    let story = server.read(who, "/story").expect(200);
    let counts = story["findings"].as_array().unwrap().iter().filter(|count| count["rule"] == RULE);
    counts.map(|count| json!([count["side"], count["violations"], count["queries"]])).collect()
}

/// What `arbiter verify` says of the game, once it has been ended so that a player may have the record.
fn verdict(server: &Server, player: &Player) -> Value {
    server.act(player, "/concession", json!({})).expect(200);
    let record = server.download(&format!("games/{}/record", player.game), &player.token);
    let (status, verdict) = verify(&record, &["--json"]);
    assert_eq!(status, 0, "{verdict}");
    verdict.parse::<Value>().unwrap()[0].take()
}

#[test]
fn a_raised_violation_is_one_matter_against_the_earlier_move_and_its_sender() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(folder.path(), &mut arbiter());
    let server = &server;
    let [allied, french] = &attacked(server);
    step(server, french, "let_stand").expect(200);
    answer(server, french, BY_NIGHT);
    for reader in [allied, french] {
        let matter = matter(server, reader);
        let fields = ["seq", "against", "level", "status", "settled_by"].map(|field| &matter[field]);
        assert_eq!(json!(fields), json!([1, "allied", "violation", "open", 2]));
        assert_eq!(matter["forfeit"]["points"], 50);
        assert_eq!(counted(server, reader), json!([["allied", 1, 0]]));
        let later = page(server, reader, "/moves/2");
        let title =
            format!("night combat, in <a href=\"/games/{}/moves/1\">the Allied move of turn 1", reader.game);
        assert!(later.contains(&title) && later.contains("matter-1-night-combat"), "{later}");
        assert!(later.contains("It shows a violation in the Allied move of turn 1."), "{later}");
        assert!(!later.contains("1 violation"), "{later}");
        let earlier = page(server, reader, "/moves/1");
        assert!(earlier.contains("Violation: night combat") && !earlier.contains("Query: night combat"));
    }
    assert_eq!(matter(server, allied)["may"], json!(["explain"]));
    assert_eq!(matter(server, french)["may"], json!(["let_stand", "ask_replay", "accept_penalty"]));
    eventually(|| {
        letters_in(&folder.path().join("mail")).into_iter().find(|letter| {
            let text = letter.text.split_whitespace().collect::<Vec<_>>().join(" ");
            let is_news = text.contains("Its clock shows a violation in move 1");
            letter.to.starts_with("player1") && is_news && text.contains("Answer the findings in move 1")
        })
    });
    step(server, allied, "let_stand").expect(403);
    assert_eq!(penalty(server, allied), 50);
    step(server, french, "let_stand").expect(200);
    assert_eq!(penalty(server, allied), 0);
    assert!(page(server, french, "/moves/2").contains("It was let stand, with no penalty."));
    let violations = &verdict(server, french)["violations"];
    assert_eq!(json!([violations["allied"][RULE], violations["french"][RULE]]), json!([[1], null]));
}

#[test]
fn a_short_turn_clears_the_query() {
    let server = Server::shared();
    let [allied, french] = &attacked(server);
    answer(server, french, BY_DAY);
    for reader in [allied, french] {
        let matter = matter(server, reader);
        assert_eq!(json!([matter["status"], matter["may"]]), json!(["cleared", []]));
        assert_eq!(counted(server, reader), json!([]));
        assert!(!page(server, reader, "/moves/1").contains("Query: night combat"));
    }
    step(server, french, "ask_replay").refused(409, "Cleared");
    assert_eq!(verdict(server, french)["violations"]["allied"][RULE], Value::Null);
}

#[test]
fn undoing_the_later_move_puts_the_query_back_and_a_replay_takes_back_both() {
    let server = Server::shared();
    let players = attacked(server);
    let [allied, french] = &players;
    answer(server, french, BY_NIGHT);
    step(server, french, "accept_penalty").expect(200);
    undo(server, &players, 2);
    let query = matter(server, french);
    assert_eq!(
        json!([query["level"], query["status"], query["book_penalty"]]),
        json!(["query", "open", null])
    );
    assert_eq!(penalty(server, allied), 0);

    answer(server, french, BY_NIGHT);
    assert_eq!(matter(server, french)["settled_by"], 3);
    assert_eq!(penalty(server, allied), 50);
    step(server, french, "ask_replay").expect(200);
    server.act(allied, "/undo", json!({"seq": 1})).expect(200);
    assert_eq!(matter(server, french)["status"], "replayed");
    assert_eq!(penalty(server, allied), 0);

    // The first part that stands is now move 4.
    send(server, allied, &[("a.bte", &save(OPENED))]).expect(201);
    answer(server, french, BY_NIGHT);
    assert_eq!(verdict(server, french)["violations"]["allied"][RULE], json!([1, 4]));
}

#[test]
fn the_check_before_signing_does_not_blame_the_sender_of_the_later_save() {
    let server = Server::shared();
    let [_, french] = &attacked(server);
    let form = Form::new().part("file", Part::bytes(save(BY_NIGHT)).file_name("b.bte"));
    let request = server.request(Method::POST, &format!("games/{}/check", french.game), Some(&french.token));
    let findings = Answer::to(request.multipart(form)).expect(200)["report"]["findings"].to_string();
    assert!(!findings.contains(RULE), "{findings}");

    let folder = tempfile::tempdir().unwrap();
    let status = |clock: &str, flags: &[&str]| {
        let files =
            [("s.json", winter().to_string().into()), ("a.bte", save(OPENED)), ("b.bte", save(clock))];
        let mut check = arbiter();
        check.arg("check").args(flags);
        for (name, bytes) in files {
            std::fs::write(folder.path().join(name), bytes).unwrap();
            check.arg(folder.path().join(name));
        }
        check.output().unwrap().status.code().unwrap()
    };
    assert_eq!(
        [status(BY_NIGHT, &["--before-signing"]), status(BY_NIGHT, &[]), status(BY_DAY, &[])],
        [0, 1, 0]
    );
}
