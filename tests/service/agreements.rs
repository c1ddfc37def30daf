//! Agreeing in mid-game on what a flag means, and on the full view.

use serde_json::{Value, json};

use crate::ford::{self, BTL, mailed, second_move, send};
use crate::harness::*;

fn flag(verb: &str, bit: u8, means: &str) -> Value {
    json!({"do": verb, "about": "flag", "bit": bit, "means": means})
}

fn full_view(verb: &str) -> Value {
    json!({"do": verb, "about": "full_view"})
}

fn say(server: &Server, player: &Player, body: Value) -> Answer {
    server.act(player, "/agreements", body)
}

fn head(server: &Server, player: &Player) -> Value {
    server.read(player, "").expect(200)["head"].take()
}

/// The meanings in the stored position, from which the next save is read.
fn table(server: &Server, player: &Player) -> Value {
    server.read(player, "/flags").expect(200)["flags"].take()
}

fn unsettled_bits(server: &Server, player: &Player) -> Vec<Value> {
    let view = server.read(player, "/agreements").expect(200);
    view["flags"]
        .as_array()
        .unwrap()
        .iter()
        .map(|flag| json!([flag["bit"], flag["units"][0]["name"]]))
        .collect()
}

#[test]
fn a_side_is_shown_the_undecoded_flags_of_its_own_units_only() {
    let server = Server::shared();
    let terms = json!({"played_by": "saves", "publicity": {"public": true}});
    let [allied, french] = ford::game(server, terms);
    assert_eq!(unsettled_bits(server, &allied), [json!([31, "Supply Wagon"])]);
    assert_eq!(unsettled_bits(server, &french), [json!([12, "1/9e Léger"])]);
    assert_eq!(unsettled_bits(server, &allied.umpire()).len(), 2);

    say(server, &allied, flag("propose", 31, "nothing")).expect(200);
    let proposal = &server.read(&french, "/agreements").expect(200)["proposals"][0];
    assert_eq!(json!([proposal["may"], proposal["units"]]), json!([["agree", "decline"], []]));
    for route in ["/agreements", "/history", ""] {
        assert!(!server.read(&french, route).text.contains("Supply Wagon"));
    }
    let page = server.get(&format!("/games/{}", french.game), Some(&french.token)).text;
    assert!(page.contains("Allied proposes that a unit with flag 31") && !page.contains("Supply Wagon"));

    for route in ["agreements", "flags"] {
        server.get(&format!("games/{}/{route}", french.game), None).expect(403);
    }
    for route in ["/games/{}", "games/{}", "games/{}/history"] {
        let seen = server.get(&route.replace("{}", &french.game), None);
        assert!(seen.status == 200 && !seen.text.contains("flag"), "{}", seen.text);
    }
}

#[test]
fn a_meaning_needs_another_party_and_moves_the_head() {
    let server = Server::shared();
    let request = json!({"scenario": ford::scenario(), "terms": {"played_by": "saves"}});
    let [allied, french, teammate] = server.seat(request, ["allied", "french", "allied"]);
    let before = head(server, &allied);
    let signed_before = server.envelope(&allied, &[("a.bte", &mailed(BTL))], json!({}));
    say(server, &allied, flag("propose", 31, "square")).expect(200);
    say(server, &teammate, flag("propose", 31, "square")).expect(200);
    say(server, &teammate, flag("agree", 31, "square")).refused(403, "your own");
    let substitute =
        server.act(&allied.umpire(), "/seats/3/replacement", json!({"name": "Example substitute"}));
    let substitute = server.join(&substitute.expect(200), None);
    say(server, &substitute, flag("agree", 31, "square")).refused(403, "your own");
    say(server, &french, flag("agree", 31, "routed")).refused(409, "not what is now proposed");
    say(server, &french, flag("decline", 31, "square")).expect(200);
    say(server, &french, flag("agree", 31, "square")).expect(409);
    say(server, &allied, flag("propose", 31, "routed")).expect(200);
    assert_eq!(say(server, &substitute, flag("withdraw", 31, "routed")).expect(200)["proposals"], json!([]));
    say(server, &allied, flag("propose", 32, "routed")).expect(422);
    say(server, &allied, flag("propose", 9, "fixed")).refused(409, "already has that meaning");
    assert_eq!(head(server, &allied), before);
    assert_eq!(table(server, &allied)["31"], Value::Null);

    say(server, &allied, flag("propose", 31, "nothing")).expect(200);
    say(server, &allied.umpire(), flag("agree", 31, "nothing")).expect(200);
    say(server, &french, flag("agree", 31, "nothing")).expect(200);
    say(server, &allied.umpire(), flag("propose", 12, "disordered")).expect(200);
    say(server, &allied.umpire(), flag("agree", 12, "disordered")).expect(403);
    say(server, &french, flag("agree", 12, "disordered")).expect(200);
    let table = table(server, &french);
    assert_eq!([&table["9"], &table["12"], &table["31"]], ["fixed", "disordered", "nothing"]);
    assert!(unsettled_bits(server, &allied.umpire()).is_empty());
    assert!(server.read(&french, "/history").text.contains("(umpire) agreed that a unit with flag 31"));
    assert_eq!(server.chain(&allied.game).iter().filter(|kind| *kind == "agreement_reached").count(), 2);

    server.send(&signed_before).refused(409, "moved on since it was signed");
    send(server, &allied, &[("a.bte", &mailed(BTL))]).expect(201);
    assert_sound(server, &allied.game);
}

#[test]
fn the_full_view_needs_both_sides_and_never_the_umpire() {
    let server = Server::shared();
    let [allied, french] = ford::game(server, json!({"played_by": "saves"}));
    assert_eq!(say(server, &allied, full_view("propose")).expect(200)["narrow_view"], true);
    for verb in ["propose", "agree", "decline"] {
        say(server, &allied.umpire(), full_view(verb)).refused(403, "Only the two sides");
    }
    assert_eq!(say(server, &french, full_view("agree")).expect(200)["narrow_view"], false);
    for verb in ["withdraw", "decline"] {
        say(server, &allied, full_view(verb)).expect(409);
    }
    assert_eq!(server.read(&allied, "/position?seq=0").text, server.read(&allied, "/position").text);
    send(server, &allied, &[("a.bte", &mailed(BTL))]).expect(201);
    assert_sound(server, &allied.game);

    let [typed, _] = server.example_game();
    say(server, &typed, full_view("propose")).refused(409, "imported");
    server.read(&typed, "/flags").expect(404);
}

#[test]
fn an_agreement_outlasts_an_undo_a_lost_position_a_backup_and_a_move_to_another_server() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(&folder.path().join("old"));
    let [allied, french] = ford::game(&server, json!({"played_by": "saves"}));
    send(&server, &allied, &[("a.bte", &mailed(BTL))]).expect(201);
    send(&server, &french, &[("b.bte", &mailed(&second_move(BTL)))]).expect(201);
    // The server remembers this position from before the agreements.
    server.read(&allied, "/position?seq=1").expect(200);
    for body in [flag("propose", 31, "nothing"), full_view("propose")] {
        say(&server, &allied, body.clone()).expect(200);
        say(&server, &french, body).expect(200);
    }
    server.act(&allied.umpire(), "/undo", json!({"seq": 2, "reason": "Example"})).expect(200);
    say(&server, &allied, flag("propose", 12, "disordered")).expect(200);
    say(&server, &french, flag("agree", 12, "disordered")).expect(200);
    say(&server, &allied, flag("propose", 4, "square")).expect(200);

    let seen = |server: &Server, player: &Player| {
        json!([server.read(player, "/agreements").expect(200), table(server, player), head(server, player)])
    };
    let expected = seen(&server, &french);
    assert_eq!(json!([expected[0]["narrow_view"], expected[1]["31"]]), json!([false, "nothing"]));
    server.sql("update games set state = null").unwrap();
    assert_eq!(seen(&server, &french), expected);

    let run = |command: &str, data: &str| {
        succeed(arbiter().args([command, "backup.zip", "--data", data]).current_dir(&folder))
    };
    run("backup", "old");
    run("restore", "new");
    assert_eq!(seen(&Server::start(&folder.path().join("new")), &french), expected);

    let other = Server::shared();
    let record = server.download(&format!("games/{}/record", french.game), OPERATOR);
    let loaded = Answer::to(other.request(reqwest::Method::POST, "records", Some(OPERATOR)).body(record));
    let french = other.join(&loaded.expect(201)["seats"][1], None);
    assert_eq!(seen(other, &french), expected);
    say(other, &french.umpire(), flag("agree", 4, "square")).expect(200);
    send(other, &french, &[("b.bte", &mailed(&second_move(BTL)))]).expect(201);
    assert_sound(other, &french.game);
}
