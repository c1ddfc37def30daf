//! With encryption on, the players tell the arbiter the turn and time.

use serde_json::{Value, json};

use crate::ford::{self, ENCRYPTED, send};
use crate::harness::*;
use crate::matters::page;
use crate::peers::{eventually, letters_in};

/// Set up from a save of the players' turn 5.
fn encrypted(server: &Server) -> [Player; 2] {
    let mut scenario = ford::scenario();
    scenario["source"]["first_turn"] = 5.into();
    let request = json!({"scenario": scenario, "confirmed": true, "terms": {"played_by": "encrypted_saves"}});
    server.seat(request, ["allied", "french"])
}

fn correct(server: &Server, who: &Player, turn: u32, time: &str) -> Answer {
    server.act(who, "/time", json!({"turn": turn, "time": time}))
}

fn play(server: &Server, who: &Player, mark: u8) {
    send(server, who, &[("a.bte", &[ENCRYPTED, &[mark]].concat())]).expect(201);
}

/// The game's row and its position must agree.
#[track_caller]
fn in_hand(server: &Server, who: &Player) -> Value {
    let to_play = server.read(who, "").expect(200)["to_play"].take();
    assert_eq!(to_play, server.read(who, "/position").expect(200)["to_play"]);
    json!([to_play["turn"], to_play["time"], to_play["light"]])
}

#[test]
fn a_correction_is_told_replayed_and_kept_when_a_later_move_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    let server = &server;
    let [allied, french] = &encrypted(server);
    let form = page(server, french, "");
    assert!(form.contains("value=\"5\"") && form.contains("value=\"1811-05-03T09:30\""), "{form}");
    correct(server, french, 7, "1811-05-03T23:00").expect(200);
    correct(server, french, 7, "1811-05-03T23:00").expect(200);
    let night = json!([3, "1811-05-03T23:00", "night"]);
    assert_eq!(in_hand(server, allied), night);
    let told = "corrected the time: his game shows turn 7";
    assert_eq!(server.read(allied, "/history").text.matches(told).count(), 1);
    eventually(|| {
        let mut letters = letters_in(&folder.path().join("mail")).into_iter();
        letters.find(|letter| letter.to.starts_with("player0") && letter.text.contains(told))
    });

    play(server, allied, 1);
    correct(server, allied, 8, "1811-05-04T00:00").expect(200);
    Server::sql_at(&database, "update games set state = null returning ''::text").unwrap();
    assert_eq!(in_hand(server, allied), json!([4, "1811-05-04T00:00", "night"]));
    server.act(&allied.umpire(), "/undo", json!({"seq": 1, "reason": "The wrong file"})).expect(200);
    assert_eq!(in_hand(server, allied), night);
    assert_sound(server, &allied.game);
}

#[test]
fn a_correction_must_fit_the_battle_and_cannot_end_it() {
    let server = Server::shared();
    let [allied, _] = &encrypted(server);
    let time = "1811-05-03T12:00";
    correct(server, allied, 4, time).refused(422, "turns 5 to 24");
    correct(server, allied, 25, time).refused(422, "turns 5 to 24");
    correct(server, allied, 6, "2027-05-03T12:00").refused(422, "must be between");
    correct(server, allied, 6, "noon").refused(422, "expected a date and time");
    correct(server, &allied.umpire(), 6, time).expect(403);
    play(server, allied, 1);
    assert_eq!(in_hand(server, allied), json!([1, "1811-05-03T09:30", "day"]));
}

#[test]
fn where_saves_are_read_nobody_is_asked_for_the_time() {
    let server = Server::shared();
    let [allied, _] = &ford::game(server, json!({"played_by": "saves"}));
    correct(server, allied, 2, "1811-05-03T12:00").refused(409, "cannot be read");
    assert!(!page(server, allied, "").contains("battle-time"));
    assert!(!server.read(allied, "/position").expect(200)["assumed"].to_string().contains("clock"));
    let files = [("a.bte", &ford::mailed(ford::BTL)[..])];
    server.send(&server.envelope(allied, &files, json!({"confirm": ["clock"]}))).expect(201);
}
