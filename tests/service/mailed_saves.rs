//! A `.bte` as the turn, under each way of playing.

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};

use crate::ford::{self, BTL, ENCRYPTED, mailed, second_move, send, zipped};
use crate::harness::*;

const WARNING: &str = "This save is not encrypted";
const REMEDY: &str = "Settings, PBEM Encryption";

fn send_as(server: &Server, player: &Player, files: &[(&str, &[u8], &str)]) -> Answer {
    let listed = |(name, bytes, role): &(&str, &[u8], &str)| json!({"name": name, "sha256": sha256(bytes), "role": role});
    let listed: Vec<_> = files.iter().map(listed).collect();
    let files: Vec<_> = files.iter().map(|(name, bytes, _)| (*name, *bytes)).collect();
    server.send(&server.envelope(player, &files, json!({"files": listed})))
}

/// The bytes of each file of a move that the player may have.
fn received(server: &Server, player: &Player, seq: usize) -> Vec<Vec<u8>> {
    let turns = server.read(player, "/turns").expect(200);
    let fetch = |file: &Value| {
        let route = format!("games/{}/turns/{seq}/files/{}", player.game, file["save_as"].as_str().unwrap());
        server.download(&route, &player.token)
    };
    turns[seq - 1]["files"].as_array().unwrap().iter().map(fetch).collect()
}

fn first_report(server: &Server, player: &Player) -> Value {
    server.read(player, "/reports/1").expect(200)
}

fn remarks(server: &Server, player: &Player) -> String {
    first_report(server, player)["remarks"].to_string()
}

fn damaged() -> Vec<u8> {
    mailed(&BTL.replace("262144 0 4", "262144 90 90"))
}

#[test]
fn a_readable_bte_is_judged_and_reaches_the_opponent_whole_and_cannot_be_sent_back() {
    let server = Server::shared();
    let [allied, french] = ford::game(server, json!({"played_by": "saves"}));
    let first = mailed(BTL);
    send(server, &allied, &[("a.bte", &first)]).expect(201);
    assert_eq!(first_report(server, &allied)["findings"][0]["rule"], "officer-away-from-troops");
    assert!(!remarks(server, &allied).contains(WARNING));
    assert_eq!(received(server, &french, 1), [&first[..]]);

    let again = "the file that you received with move 1";
    send(server, &french, &[("b.bte", &first)]).refused(422, again);
    send(server, &french, &[("b.zip", &zipped(&[("b.bte", &first)]))]).refused(422, again);
    let second = zipped(&[("b.bte", &mailed(&second_move(BTL)))]);
    send(server, &french, &[("b.zip", &second)]).expect(201);
    assert_eq!(server.read(&allied, "/reports/2").expect(200)["evidence"], "position");
    assert_eq!(received(server, &allied, 2), [second]);
    send(server, &allied, &[("c.bte", &mailed(&second_move(BTL)))]).refused(422, "received with move 2");
    assert_sound(server, &allied.game);
}

#[test]
fn a_zip_of_screenshots_beside_a_save_leaves_the_next_move_fully_checked() {
    let server = Server::shared();
    let gaps = |inside: &str| {
        let [allied, french] = ford::game(server, json!({"played_by": "saves"}));
        let beside = zipped(&[(inside, b"\x89PNG an example")]);
        send(server, &allied, &[("a.bte", &mailed(BTL)), ("more.zip", &beside)]).expect(201);
        send(server, &french, &[("b.bte", &mailed(&second_move(BTL)))]).expect(201);
        assert_sound(server, &allied.game);
        server.read(&allied, "/reports/2").expect(200)["not_checked"].to_string()
    };
    assert!(!gaps("ridge.png").contains("no attack could be read"));
    assert!(gaps("unknown.dat").contains("no attack could be read"));
}

#[test]
fn a_game_by_saves_lets_no_readable_save_past_unjudged() {
    let server = Server::shared();
    let [allied, _] = ford::game(server, json!({"played_by": "saves"}));
    let bte = mailed(BTL);
    let innocent = BTL.replace("262144 0 4", "262144 2 0");
    let judged = "this one can be read, so it is judged";
    send_as(server, &allied, &[("a.bte", &bte, "forward")]).refused(422, judged);
    send_as(server, &allied, &[("a.zip", &zipped(&[("a.dat", &bte)]), "forward")]).refused(422, judged);
    send_as(server, &allied, &[("a.bte", &bte, "forward"), ("a.btl", innocent.as_bytes(), "judge")])
        .refused(422, judged);
    for decoy in [("a.btl", innocent.as_bytes()), ("orders.txt", b"pass")] {
        send(server, &allied, &[decoy, ("a.bte", &bte)]).refused(422, "only one file of a move is judged");
    }
    send(server, &allied, &[("a.bte", &bte)]).expect(201);
    assert_eq!(first_report(server, &allied)["findings"][0]["rule"], "officer-away-from-troops");
}

#[test]
fn a_game_by_orders_takes_no_save_and_passes_nothing_on() {
    let server = Server::shared();
    let [allied, french] = ford::game(server, json!({"played_by": "orders"}));
    let bte = mailed(BTL);
    let orders = ("orders.txt", &b"pass"[..]);
    let photograph = ("orders.jpg", &b"\xff\xd8\xff an example"[..]);
    for file in [("a.bte", &bte[..]), ("a.btl", BTL.as_bytes()), ("a.bte", ENCRYPTED), photograph] {
        send(server, &allied, &[file]).refused(422, "played by orders");
        send(server, &allied, &[orders, file]).refused(422, "played by orders");
        send_as(server, &allied, &[(file.0, file.1, "judge")]).expect(422);
    }
    send(server, &allied, &[orders]).expect(201);
    assert!(received(server, &french, 1).is_empty());
}

#[test]
fn a_damaged_bte_goes_in_custody_with_the_reason_and_still_arrives() {
    let server = Server::shared();
    let named = ford::game(server, json!({"played_by": "saves"}));
    send_as(server, &named[0], &[("a.bte", &damaged(), "both")]).expect(201);
    let unnamed = ford::game(server, json!({"played_by": "saves"}));
    send(server, &unnamed[0], &[("a.bte", &damaged())]).expect(201);
    for [allied, french] in [named, unnamed] {
        let report = first_report(server, &french);
        assert_eq!(json!([report["evidence"], report["findings"]]), json!(["custody", []]));
        assert!(remarks(server, &french).contains("off the map"), "{report}");
        assert!(!report.to_string().contains("line "), "{report}");
        assert_eq!(first_report(server, &allied)["findings"][0]["rule"], "save-unread");
        assert_eq!(received(server, &french, 1), [damaged()]);
        assert_sound(server, &allied.game);
    }
}

#[test]
fn in_custody_with_no_term_the_sender_alone_is_warned_and_before_he_signs() {
    let server = Server::shared();
    let [allied, french] = server.seat(json!({"sides": ["allied", "french"]}), ["allied", "french"]);
    let form = Form::new().part("file", Part::bytes(mailed(BTL)).file_name("a.bte"));
    let route = format!("games/{}/check", allied.game);
    let checked = Answer::to(server.request(Method::POST, &route, Some(&allied.token)).multipart(form));
    assert!(checked.expect(200)["report"]["remarks"].to_string().contains(WARNING));
    send(server, &allied, &[("a.bte", &mailed(BTL))]).expect(201);
    assert!(remarks(server, &allied).contains(WARNING));
    assert!(!remarks(server, &french).contains(WARNING));
    assert_eq!(received(server, &french, 1), [mailed(BTL)]);
    assert_sound(server, &allied.game);
}

#[test]
fn a_game_of_encrypted_saves_refuses_a_readable_one_however_it_comes() {
    let server = Server::shared();
    let terms = json!({"played_by": "encrypted_saves"});
    let in_custody =
        server.seat(json!({"sides": ["allied", "french"], "terms": terms}), ["allied", "french"]);
    let bte = mailed(BTL);
    for [allied, french] in [ford::game(server, terms), in_custody] {
        send(server, &allied, &[("a.bte", &bte)]).refused(422, REMEDY);
        send(server, &allied, &[("a.btl", BTL.as_bytes()), ("a.bte", ENCRYPTED)]).refused(422, REMEDY);
        send_as(server, &allied, &[("a.dat", &bte, "forward")]).refused(422, REMEDY);
        send(server, &allied, &[("a.zip", &zipped(&[("a.bte", ENCRYPTED), ("b.bte", &bte)]))])
            .refused(422, REMEDY);
        server
            .send(&server.envelope(&allied, &[("a.bte", &bte)], json!({"custody": true})))
            .refused(422, REMEDY);
        send(server, &allied, &[("a.bte", ENCRYPTED)]).expect(201);
        assert_eq!(first_report(server, &french)["evidence"], "custody");
        assert_eq!(received(server, &french, 1), [ENCRYPTED]);
        assert_sound(server, &allied.game);
    }
}

#[test]
fn a_game_of_readable_saves_passes_on_a_lone_btl_and_says_how_to_turn_encryption_off() {
    let server = Server::shared();
    let [allied, french] = ford::game(server, json!({"played_by": "saves"}));
    send(server, &allied, &[("a.btl", BTL.as_bytes())]).expect(201);
    assert_eq!(received(server, &french, 1), [BTL.as_bytes()]);
    send(server, &french, &[("b.bte", ENCRYPTED)]).expect(201);
    let report = server.read(&french, "/reports/2").expect(200);
    assert!(report["evidence"] == "custody" && report["remarks"].to_string().contains(REMEDY), "{report}");
    assert_eq!(received(server, &allied, 2), [ENCRYPTED]);
    assert_sound(server, &allied.game);
}

#[test]
fn the_way_of_playing_is_stated_reaches_the_engine_and_must_fit_the_battle() {
    let server = Server::shared();
    let request = json!({"scenario": ford::scenario(), "terms": {"played_by": "saves"}});
    let created = server.create(OPERATOR, request, &["allied", "french"]);
    let gives = "shows both armies to anyone who opens it in an editor";
    let invitation = format!("/join/{}", created["seats"][0]["invitation"].as_str().unwrap());
    assert!(server.get(&invitation, None).text.contains(gives));
    let home = tempfile::tempdir().unwrap();
    let run = |arguments: &[&str]| {
        succeed(arbiter().args(arguments).env("ARBITER_HOME", "home").current_dir(&home))
    };
    let code = created["seats"][0]["invitation"].as_str().unwrap();
    assert!(run(&["join", code, "--server", &server.url]).contains(gives));
    std::fs::write(home.path().join("turn.bte"), damaged()).unwrap();
    assert!(run(&["submit", "turn.bte"]).contains("Accepted as move 1"));
    assert!(run(&["agree", "31=nothing"]).contains("Proposed by allied"));

    // Both games start from one cached scenario.
    let [by_orders, _] = ford::game(server, json!({"played_by": "orders"}));
    let term = |game: &str| {
        let sql = format!(
            "select convert_from(state, 'UTF8')::json #>> '{{0,agreed,played_by}}' from games where id = '{game}'"
        );
        server.sql(&sql).unwrap().remove(0)
    };
    assert_eq!(term(&by_orders.game), "orders");
    server.write(&by_orders, "pass").expect(201);
    server.act(&by_orders.umpire(), "/undo", json!({"seq": 1, "reason": "Example"})).expect(200);
    assert_eq!([term(&by_orders.game), term(created["id"].as_str().unwrap())], ["orders", "saves"]);

    let players = json!([{"side": "a", "name": "Example A"}, {"side": "b", "name": "Example B"}]);
    let request = json!({"sides": ["a", "b"], "players": players, "terms": {"played_by": "orders"}});
    server.post("games", Some(OPERATOR), request).refused(422, "takes no orders");

    let players = json!([{"side": "allied", "name": "Example A"}, {"side": "french", "name": "Example B"}]);
    let request = json!({"scenario": ford::scenario(), "players": players});
    server.post("games", Some(OPERATOR), request).refused(422, "terms.played_by");
    let request = json!({"title": "Example", "format": "own", "template": {"scenario": ford::scenario()}});
    server.post("tournaments", Some(OPERATOR), request).refused(422, "terms.played_by");
}

#[test]
fn a_bte_with_nothing_readable_arrives_whatever_its_role_and_both_sides_are_told_why() {
    let server = Server::shared();
    let named = ford::game(server, json!({"played_by": "saves"}));
    send_as(server, &named[0], &[("a.bte", ENCRYPTED, "both")]).expect(201);
    let unnamed = ford::game(server, json!({"played_by": "saves"}));
    send(server, &unnamed[0], &[("a.bte", ENCRYPTED)]).expect(201);
    for [allied, french] in [named, unnamed] {
        assert!(
            remarks(server, &allied).contains("is encrypted")
                && remarks(server, &french).contains("is encrypted")
        );
        assert_eq!(received(server, &french, 1), [ENCRYPTED]);
        assert_sound(server, &allied.game);
    }
}

#[test]
fn a_shortcut_or_an_archive_uses_no_move() {
    let server = Server::shared();
    let link = b"L\0\0\0\x01\x14\x02\0 an example";
    let in_custody = server.seat(json!({"sides": ["allied", "french"]}), ["allied", "french"]);
    for [allied, _] in [ford::game(server, json!({"played_by": "saves"})), in_custody] {
        for (name, bytes, cause) in [
            ("turn.bte.lnk", &link[..], "shortcut"),
            ("turn.bte", link, "shortcut"),
            ("turn.zip", &zipped(&[("turn.lnk", link)]), "shortcut"),
            ("turn.url", b"[InternetShortcut]\r\nURL=file:///C:/turn.bte", "shortcut"),
            ("turn.7z", b"7z\xbc\xaf\x27\x1c an example", "not opened"),
            ("turn.RAR", b"an example", "not opened"),
        ] {
            send(server, &allied, &[(name, bytes)]).refused(422, cause);
        }
    }
}

#[test]
fn a_renamed_save_arrives_as_a_bte() {
    let server = Server::shared();
    for (name, bytes) in
        [("turn.bte.txt", &mailed(BTL)[..]), ("turn", &mailed(BTL)), ("turn.bte.txt", ENCRYPTED)]
    {
        let [allied, french] = ford::game(server, json!({"played_by": "saves"}));
        send(server, &allied, &[(name, bytes)]).expect(201);
        let turns = server.read(&french, "/turns").expect(200);
        assert!(turns[0]["files"][0]["save_as"].as_str().unwrap().ends_with(".bte"), "{turns}");
        assert_eq!(received(server, &french, 1), [bytes]);
        assert_sound(server, &allied.game);
    }
}

#[test]
fn the_refusal_of_a_zip_with_an_old_and_a_new_save_names_both() {
    let server = Server::shared();
    let [allied, french] = ford::game(server, json!({"played_by": "saves"}));
    let (old, new) = (mailed(BTL), mailed(&second_move(BTL)));
    send(server, &allied, &[("a.bte", &old)]).expect(201);
    let zip = zipped(&[("old.bte", &old), ("new.bte", &new)]);
    for custody in [false, true] {
        let answer = server.send(&server.envelope(&french, &[("b.zip", &zip)], json!({"custody": custody})));
        ["old.bte", "new.bte"].iter().for_each(|name| answer.refused(422, name));
    }
}
