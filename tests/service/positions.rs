//! Past positions are kept as a game is played, and are the same as its record rebuilds.

use serde_json::{Value, json};

use crate::ford;
use crate::harness::*;
use crate::peers::eventually;

fn rebuilds(server: &Server, game: &str) -> usize {
    let is_rebuild = |line: &&String| line.contains("past positions were rebuilt") && line.contains(game);
    server.log.lock().unwrap().iter().filter(is_rebuild).count()
}

fn undo(server: &Server, umpire: &Player, seq: i32) {
    server.act(umpire, "/undo", json!({"seq": seq, "reason": "Example"})).expect(200);
}

/// All that is read from kept positions, in every view.
fn past(server: &Server, umpire: &Player) -> Vec<String> {
    let game = server.read(umpire, "").expect(200);
    let mut answers = Vec::new();
    for view in [game["sides"][0].as_str().unwrap(), game["sides"][1].as_str().unwrap(), "umpire"] {
        answers.push(server.read(umpire, &format!("/story?view={view}")).expect(200));
        for seq in 0..=game["seq"].as_i64().unwrap() {
            answers.push(server.read(umpire, &format!("/position?view={view}&seq={seq}")).expect(200));
        }
    }
    let briefings = (0..=game["seq"].as_i64().unwrap())
        .map(|seq| server.read(umpire, &format!("/briefing?seq={seq}")).text);
    answers.iter().map(Value::to_string).chain(briefings).collect()
}

/// Nothing has been played again so far. Each kind of loss is then mended by one rebuild, which changes no answer.
fn assert_kept_as_rebuilt(server: &Server, umpire: &Player) {
    let game = &umpire.game;
    let kept = past(server, umpire);
    assert_eq!(rebuilds(server, game), 0);
    let losses = [
        "delete from positions where",
        "delete from positions where seq = 1 and",
        "update positions set engine = '0.0.1' where",
        "update positions set packed = 'damaged' where entry = 1 and",
        "update positions set figures = '[]' where seq = 1 and",
    ];
    for (earlier, loss) in losses.iter().enumerate() {
        server.sql(&format!("{loss} game_id = '{game}'")).unwrap();
        assert_eq!(past(server, umpire), kept, "{loss}");
        eventually(|| (rebuilds(server, game) > earlier).then_some(()));
        assert_eq!(rebuilds(server, game), earlier + 1, "{loss}");
    }
    assert_sound(server, game);
}

#[test]
fn they_follow_undos_and_a_change_of_book() {
    let server = Server::shared();
    let players = server.example_game();
    let [french, prussian] = &players;
    let umpire = french.umpire();
    server.play_example(&players, 3);
    undo(server, &umpire, 3);
    let proposed = server.act(prussian, "/rulebook", json!({"drop": "skirmisher-tether"})).expect(200);
    server.act(french, "/rulebook", json!({"agree": proposed["proposal"]["id"]})).expect(200);
    server.play(french, &example_move(3)).expect(201);
    undo(server, &umpire, 4);
    server.write(french, "pass").expect(201);
    undo(server, &umpire, 2);
    server.play(prussian, &example_move(2)).expect(201);
    assert_kept_as_rebuilt(server, &umpire);
}

#[test]
fn they_follow_an_agreement() {
    let server = Server::shared();
    let [allied, french] = ford::game(server, json!({"played_by": "saves"}));
    ford::send(server, &allied, &[("a.bte", &ford::mailed(ford::BTL))]).expect(201);
    for (player, verb) in [(&allied, "propose"), (&french, "agree")] {
        server.act(player, "/agreements", json!({"do": verb, "about": "full_view"})).expect(200);
    }
    ford::send(server, &french, &[("b.bte", &ford::mailed(&ford::second_move(ford::BTL)))]).expect(201);
    undo(server, &allied.umpire(), 2);
    assert_kept_as_rebuilt(server, &allied.umpire());
}

#[test]
fn visitors_to_a_long_game_of_an_earlier_release_share_one_rebuild_and_hold_up_no_turn() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    let mut battle = scenario();
    battle["clock"]["turns"] = json!(40);
    let terms = json!({"publicity": {"public": true, "delay_moves": 2}});
    let players = server.seat(json!({"scenario": battle, "terms": terms}), ["french", "prussian"]);
    (0..36).for_each(|seq| {
        drop(server.write(&players[seq % 2], &format!("Turn {}\npass", seq / 2 + 1)).expect(201))
    });
    let route = format!("games/{}/position", players[0].game);
    let shown = server.get(&route, None).expect(200);
    let others = server.example_game();
    let sql = |statement: &str| Server::sql_at(&database, statement).unwrap();
    assert_eq!(sql("select max(seq)::text from positions where base is null"), ["32"]);

    let forget = format!("delete from positions where game_id = '{}'", players[0].game);
    sql(&forget);
    let sessions =
        |condition: &str| format!("from pg_stat_activity where datname = current_database() and {condition}");
    let wait_for = |condition| eventually(|| sql(&format!("select pid::text {}", sessions(condition))).pop());
    std::thread::scope(|scope| {
        // Holding the lock of its rebuild makes that as slow as we like.
        let hold = format!(
            "select pg_sleep(600)::text from (select pg_advisory_xact_lock(hashtextextended('{}', 0))) as held",
            players[0].game
        );
        let database = &database;
        let holder = scope.spawn(move || Server::sql_at(database, &hold));
        wait_for("wait_event = 'PgSleep'");
        let visits: Vec<_> = (0..30).map(|_| scope.spawn(|| server.get(&route, None).expect(200))).collect();
        wait_for("wait_event = 'advisory'");
        server.play_example(&others, 2);
        server.get("/healthz", None).expect(200);
        sql(&format!("select pg_cancel_backend(pid)::text {}", sessions("wait_event = 'PgSleep'")));
        assert!(holder.join().unwrap().is_err());
        visits.into_iter().for_each(|visit| assert_eq!(visit.join().unwrap(), shown));
    });
    assert_eq!(rebuilds(&server, &players[0].game), 1);

    // After an upgrade, nobody has to ask.
    sql(&forget);
    server.stop("TERM");
    let server = Server::launch(folder.path(), arbiter().env("DATABASE_URL", &database));
    eventually(|| (rebuilds(&server, &players[0].game) == 1).then_some(()));
    assert_eq!(server.get(&route, None).expect(200), shown);
}

#[test]
fn a_verdict_is_kept_until_the_record_or_the_engine_changes() {
    let server = Server::shared();
    let players = server.example_game();
    let game = &players[0].game;
    let audit = || server.act(&players[0].umpire(), "/audit", json!({})).expect(200);
    let change =
        |sql: &str| server.sql(&format!("update verdicts set {sql} where game_id = '{game}'")).unwrap();
    let mark = || change(r#"verdict = jsonb_set(verdict::jsonb, '{title}', '"Kept"')::text"#);
    server.play_example(&players, 1);
    let first = audit();
    assert_eq!(audit(), first);
    mark();
    assert_eq!(audit()["title"], "Kept");
    change("engine = '0.0.1'");
    assert_eq!(audit(), first);
    mark();
    server.play(&players[1], &example_move(2)).expect(201);
    assert_eq!(audit()["replayed"], 2);

    let tamper = format!(
        "do $$ begin set local session_replication_role = replica;
         update blobs set bytes = bytes || ' '::bytea where game_id = '{game}' and sha256 = '{}'; end $$",
        sha256(example_move(2))
    );
    server.sql(&tamper).unwrap();
    assert_eq!(audit()["sound"], false);
}
