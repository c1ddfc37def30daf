//! One busy account, a frozen database and a large record. How long things take is the benchmarks' business.

use reqwest::Method;
use serde_json::json;

use crate::harness::*;
use crate::peers::eventually;

#[test]
fn an_accounts_waiting_requests_hold_no_connection_and_stop_nobody_else() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    let [stuck, _] = server.example_game();
    let [other, _] = server.example_game();
    let envelope = server.envelope(&stuck, &[("orders.txt", b"pass")], json!({}));
    let count = |condition: &str| {
        Server::sql_at(
            &database,
            &format!(
                "select pid::text from pg_stat_activity where datname = current_database() and {condition}"
            ),
        )
        .unwrap()
        .len()
    };
    std::thread::scope(|scope| {
        // Holding his game's lock makes each of his turns as slow as we like.
        let holder = scope.spawn(|| {
            Server::sql_at(
                &database,
                &format!(
                    "select pg_sleep(600)::text from (select from games where id = '{}' for update) as held",
                    stuck.game
                ),
            )
        });
        eventually(|| (count("wait_event = 'PgSleep'") == 1).then_some(()));
        let sends: Vec<_> = (0..20).map(|_| scope.spawn(|| server.send(&envelope).status)).collect();
        eventually(|| (count("wait_event_type = 'Lock'") > 0).then_some(()));
        server.write(&other, "pass").expect(201);
        assert_eq!(count("wait_event_type = 'Lock'"), 1);
        Server::sql_at(&database, "select pg_cancel_backend(pid)::text from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'").unwrap();
        assert!(holder.join().unwrap().is_err());
        let statuses: Vec<_> = sends.into_iter().map(|send| send.join().unwrap()).collect();
        assert_eq!([201, 200].map(|status| statuses.iter().filter(|own| **own == status).count()), [1, 19]);
    });
}

/// Does `other` while `slow` waits for a table that we have locked.
fn while_stuck_on(database: &str, table: &str, slow: impl FnOnce() + Send, other: impl FnOnce()) {
    let sessions = |select: &str, condition: &str| {
        let sql = format!(
            "select {select}::text from pg_stat_activity where datname = current_database() and {condition}"
        );
        Server::sql_at(database, &sql).unwrap().pop()
    };
    let hold = format!("do $$ begin lock table {table}; perform pg_sleep(600); end $$");
    std::thread::scope(|scope| {
        scope.spawn(|| Server::sql_at(database, &hold));
        eventually(|| sessions("pid", "wait_event = 'PgSleep'"));
        scope.spawn(slow);
        eventually(|| sessions("pid", "wait_event_type = 'Lock'"));
        let done = std::panic::catch_unwind(std::panic::AssertUnwindSafe(other));
        sessions("pg_cancel_backend(pid)", "wait_event = 'PgSleep'");
        done.unwrap();
    });
}

#[test]
fn an_audit_or_a_trial_holds_up_no_page_of_the_one_who_asked_for_it() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    let [french, _] = server.example_game();
    let umpire = french.umpire();
    let read_position = || drop(server.read(&umpire, "/position").expect(200));
    let audit = || drop(server.act(&umpire, "/audit", json!({})).expect(200));
    while_stuck_on(&database, "verdicts", audit, read_position);
    let try_a_file = || {
        let form = reqwest::blocking::multipart::Form::new().text("file", "x");
        Answer::to(server.request(Method::POST, "trials", Some(OPERATOR)).multipart(form)).expect(422);
    };
    while_stuck_on(&database, "fingerprints", try_a_file, read_position);
}

#[test]
fn a_turn_in_flight_when_postgres_freezes_gets_503_and_can_be_sent_again() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    let [french, _] = server.example_game();
    let envelope = server.envelope(&french, &[("orders.txt", b"pass")], json!({}));
    let postmaster = std::fs::read_to_string(folder.path().join("postgres/data/postmaster.pid")).unwrap();
    let mut processes = server.sql("select pid::text from pg_stat_activity where pid <> pg_backend_pid() and backend_type = 'client backend'").unwrap();
    processes.extend(postmaster.lines().next().map(String::from));
    // A backend of one of our own short connections may have gone by now.
    let signal = |name: &str| {
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -{name} {}", processes.join(" "))])
            .output()
            .unwrap()
    };
    signal("STOP");
    let frozen = server.submission(&envelope).send().map(|response| response.status().as_u16());
    signal("CONT");
    assert_eq!(frozen.unwrap(), 503);
    assert_eq!(server.send(&envelope).expect(201)["seq"], 1);
}

#[test]
fn a_record_is_not_bound_by_the_limit_on_requests_but_by_its_own() {
    let server = Server::shared();
    let players = server.seat(json!({"sides": ["a", "b"]}), ["a", "b"]);
    let mut random = fastrand::Rng::with_seed(1);
    for seq in 0..6 {
        let bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(300_000).collect();
        server.send(&server.envelope(&players[seq % 2], &[("turn.vlog", &bytes)], json!({}))).expect(201);
    }
    let record = server.download(&format!("games/{}/record", players[0].game), OPERATOR);
    for (record_mib, status) in [("1", 413), ("4", 201)] {
        let folder = tempfile::tempdir().unwrap();
        let (other, _) = Server::apart(
            folder.path(),
            arbiter().env("ARBITER_REQUEST_MIB", "1").env("ARBITER_RECORD_MIB", record_mib),
        );
        Answer::to(other.request(Method::POST, "records", Some(OPERATOR)).body(record.clone()))
            .expect(status);
        if status == 201 {
            assert_sound(&other, &players[0].game);
        }
    }
}
