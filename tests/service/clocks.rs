//! Deadlines, on a clock that each test sets.

use serde_json::{Value, json};

use crate::harness::*;
use crate::peers::*;

struct Timed {
    server: Server,
    clock: Clock,
    players: [Player; 2],
    folder: tempfile::TempDir,
}

/// Two days a move, from the Friday before Europe's clocks go forward.
fn timed() -> Timed {
    let (clock, folder, mut command) =
        (Clock::at("2027-03-26 12:00:00"), tempfile::tempdir().unwrap(), arbiter());
    clock.rule(&mut command);
    let (server, _) = Server::apart(folder.path(), &mut command);
    let terms = json!({"clock": {"days": 2, "grace_hours": 12, "absence_days": 5}});
    let players = server
        .seat(json!({"scenario": scenario(), "terms": terms, "confirmed": true}), ["french", "prussian"]);
    Timed { server, clock, players, folder }
}

impl Timed {
    fn act(&self, player: usize, body: Value) -> Answer {
        let player = &self.players[player];
        self.server.post(&format!("games/{}/clock", player.game), Some(&player.token), body)
    }

    fn shown(&self, field: &str) -> Value {
        self.server.read(&self.players[0], "").expect(200)["clock"][field].clone()
    }
}

#[test]
fn a_late_move_is_reminded_of_and_claimed_and_never_forfeited() {
    let game = timed();
    let inbox = game.folder.path().join("mail");
    game.server.post("me", Some(&game.players[0].token), json!({"time_zone": "Europe/Madrid"})).expect(200);
    assert_eq!(
        [game.shown("due"), game.shown("due_local")],
        ["2027-03-28T12:00:00Z", "2027-03-28T14:00:00+02:00"]
    );

    game.clock.set("2027-03-27 12:00:00");
    letter(
        &inbox,
        "player0@example.org",
        "is due by 28 Mar 2027, 14:00 Europe/Madrid time (28 Mar 2027, 12:00 UTC)",
    );
    game.clock.set("2027-03-28 23:59:59");
    letter(&inbox, "player0@example.org", "in its time of grace");
    game.act(1, json!({"do": "claim"})).refused(409, "not past its time");

    game.clock.set("2027-03-29 00:00:00");
    letter(&inbox, "player1@example.org", "may make a claim");
    game.act(0, json!({"do": "absence", "days": 3, "from": "2027-03-27T00:00:00Z"})).expect(200);
    game.act(0, json!({"do": "claim"})).expect(409);
    let claim = &game.act(1, json!({"do": "claim"})).expect(200)["clock"]["claim"];
    assert_eq!(
        json!([claim["began"], claim["due"], claim["reminded"]]),
        json!(["2027-03-26T12:00:00Z", "2027-03-28T12:00:00Z", []]),
        "a letter in a folder reminds nobody"
    );
    game.server.play(&game.players[0], &example_move(1)).expect(201);
    assert_eq!([game.shown("claim"), game.shown("due")], [Value::Null, "2027-03-31T00:00:00Z".into()]);
}

#[test]
fn absence_a_pause_an_extension_and_a_bad_file_each_move_the_deadline() {
    let game = timed();
    game.act(0, json!({"do": "absence", "days": 6})).refused(409, "5 days of absence left");
    game.act(0, json!({"do": "absence", "days": 4, "from": "2027-03-27T12:00:00Z"})).expect(200);
    assert_eq!(game.shown("due"), "2027-04-01T12:00:00Z");
    game.clock.set("2027-03-28 12:00:00");
    game.act(0, json!({"do": "back"})).expect(200);
    game.act(0, json!({"do": "extend", "hours": 6})).expect(409);
    game.act(1, json!({"do": "extend", "hours": 6})).expect(200);
    for _ in 0..2 {
        game.act(0, json!({"do": "pause"})).expect(200);
    }
    assert_eq!(game.shown("due"), "2027-03-29T18:00:00Z");
    game.act(1, json!({"do": "pause"})).expect(200);
    assert_eq!([game.shown("due"), game.shown("stopped")], [Value::Null, "pause".into()]);
    game.clock.set("2027-04-07 12:00:00");
    game.act(1, json!({"do": "resume"})).expect(200);
    assert_eq!(game.shown("due"), "2027-04-08T18:00:00Z");

    game.clock.set("2027-04-07 15:00:00");
    game.act(0, json!({"do": "cannot_open"})).refused(409, "sent no file");
    let files = [("turn.json", &example_move(1)[..]), ("turn.bte", crate::ford::ENCRYPTED)];
    crate::ford::send(&game.server, &game.players[0], &files).expect(201);
    game.act(1, json!({"do": "cannot_open", "note": "It says wrong version"})).expect(200);
    letter(&game.folder.path().join("mail"), "player0@example.org", "cannot open the last file");
    game.clock.set("2027-05-01 00:00:00");
    let sheet = game.server.read(&game.players[0], "/clock").expect(200);
    let lines: Vec<_> = sheet["lines"].as_array().unwrap().iter().map(|line| &line["stopped"]).collect();
    assert_eq!(json!(lines), json!([null, "absence", "pause", null, "cannot_open"]));
    game.server.act(&game.players[0].umpire(), "/clock", json!({"do": "resume"})).expect(200);
    game.act(1, json!({"do": "cannot_open"})).refused(409, "stopped for this file once");
    assert_eq!(
        json!([sheet["seconds_used"], sheet["absence_hours_left"]["french"], sheet["clock"]["is_late"]]),
        json!([{"french": 27 * 3600, "prussian": 0}, 96, false])
    );
}
