//! Backups, metrics and logs.

use std::path::Path;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;
use crate::peers::eventually;

fn run(command: &str, file: &Path, data: &Path) -> std::process::Command {
    let mut arbiter = arbiter();
    arbiter.arg(command).arg(file).arg("--data").arg(data);
    arbiter
}

fn refusal(mut command: std::process::Command) -> String {
    String::from_utf8(command.output().unwrap().stderr).unwrap()
}

#[test]
fn a_backup_brings_back_every_game_and_the_key() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, file, cut] = ["old", "new", "backup.zip", "cut.zip"].map(|name| folder.path().join(name));
    assert!(refusal(run("backup", &file, &old)).contains("holds no games"));
    let server = Server::start(&old);
    let players = server.example_game();
    server.play_example(&players, 3);
    let route = super::tournaments::start(&server, OPERATOR, "swiss", "name\nExample 1\nExample 2".into());
    server.post(&format!("{route}/rounds"), Some(OPERATOR), json!({"round": 1})).expect(201);
    let adjust = |server: &Server| {
        server
            .post(&format!("{route}/entrants/1"), Some(OPERATOR), json!({"points": 1, "reason": "Example"}))
            .expect(200)
    };
    adjust(&server);
    let seen = |server: &Server| {
        [
            server.get("server-key", None),
            server.read(&players[1], "/position"),
            server.get(&format!("{route}/standings.txt"), Some(OPERATOR)),
        ]
        .map(|answer| answer.text)
    };
    assert!(succeed(&mut run("backup", &file, &old)).contains(": 2."));
    assert!(refusal(run("restore", &file, &old)).contains("already holds an arbiter's data"));
    std::fs::write(&cut, "Another file").unwrap();
    assert!(refusal(run("backup", &cut, &old)).contains("is no backup"));
    assert!(refusal(run("restore", &cut, &new)).contains("not a whole backup") && !new.exists());
    succeed(&mut run("backup", &file, &old));

    let mut damaged = std::fs::read(&file).unwrap();
    let middle = damaged.len() / 2;
    damaged[middle..middle + 200].fill(0);
    std::fs::write(&cut, damaged).unwrap();
    assert!(refusal(run("restore", &cut, &new)).contains("backup"));
    succeed(&mut run("restore", &file, &new));
    let restored = Server::start(&new);
    assert_eq!(seen(&restored), seen(&server));
    adjust(&restored);
    restored.play(&players[1], &example_move(4)).expect(201);
    assert_sound(&restored, &players[0].game);
}

#[test]
fn what_root_restores_belongs_to_the_folders_owner() {
    use std::os::unix::fs::MetadataExt;
    let folder = tempfile::tempdir().unwrap();
    // Only root can give it away. For anyone else the owner is himself.
    let _ = std::os::unix::fs::chown(folder.path(), Some(1), Some(1));
    let backup = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases/0.1.0/backup.zip");
    succeed(&mut run("restore", Path::new(backup), folder.path()));
    let owner = |name: &str| folder.path().join(name).metadata().unwrap().uid();
    assert_eq!(["lock", "postgres.log", "postgres/data"].map(owner), [owner("."); 3]);
}

#[test]
fn metrics_and_json_logs_tell_of_requests_and_hold_no_secret() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(
        folder.path(),
        arbiter().envs([
            ("ARBITER_JSON_LOGS", "true"),
            ("ARBITER_PROXY", "1"),
            ("ARBITER_LOG", "misspelt=info"),
        ]),
    );
    let players = server.example_game();
    server.play_example(&players, 2);
    let answer = server.request(Method::GET, "/join/a-secret-invitation", None).send().unwrap();
    let id = answer.headers()["x-request-id"].to_str().unwrap();

    let statuses = [None, Some(&*players[0].token)].map(|token| server.get("/metrics", token).status);
    assert_eq!(statuses, [401, 403]);
    let metrics = server.get("/metrics", Some(OPERATOR)).text;
    let turns =
        r#"arbiter_request_seconds_count{method="POST",route="/api/v1/games/{id}/turns",status="201"} 2"#;
    assert!(metrics.contains(turns) && metrics.contains("arbiter_games_running 1"), "{metrics}");

    server.stop("TERM");
    let log = server.log.lock().unwrap();
    let lines: Vec<Value> = log.iter().map(|line| line.parse().unwrap()).collect();
    assert!(
        lines.iter().any(|line| line["span"]["id"] == id && line["span"]["route"] == "/join/{invitation}")
    );
    assert!(log.concat().contains("ARBITER_PROXY is no setting"));
    for secret in [OPERATOR, &players[0].token, "a-secret-invitation", "@example.org"] {
        assert!(!(log.concat() + &metrics).contains(secret), "{secret}");
    }
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(succeed(arbiter().args(["completions", shell])).contains("replace-key"));
    }
}

#[test]
fn a_read_only_database_is_an_outage_that_ends_when_it_does() {
    let folder = tempfile::tempdir().unwrap();
    let (server, url) = Server::apart(folder.path(), &mut arbiter());
    let [french, _] = server.example_game();
    let envelope = server.envelope(&french, &[("turn.json", &example_move(1))], json!({}));
    let name = &Server::sql_at(&url, "select current_database()::text").unwrap()[0];
    let sql = |statement: String| Server::shared().sql(&statement).unwrap();

    sql(format!("alter database {name} set default_transaction_read_only = on"));
    sql(format!(
        "select pg_terminate_backend(pid, 5000)::text from pg_stat_activity where datname = '{name}'"
    ));
    for _ in 0..3 {
        assert_eq!([server.send(&envelope).status, server.get("/healthz", None).status], [503; 2]);
    }
    sql(format!("alter database {name} reset default_transaction_read_only"));
    assert_eq!([server.send(&envelope).status, server.get("/healthz", None).status], [201, 200]);
}

#[test]
fn what_is_old_is_forgotten_and_windows_line_ends_keep_no_database_shut() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    server.example_game();
    let first = include_str!("../../migrations/0001_games.sql").replace('\n', "\r\n");
    for statement in [
        format!(
            "update _sqlx_migrations set checksum = sha384('\\x{}') where version = 1",
            hex::encode(first)
        ),
        "insert into links select 'old', id, now() - interval '1 day' from accounts limit 1".into(),
        "insert into links select 'new', id, now() + interval '1 day' from accounts limit 1".into(),
        "insert into mail_seen values ('old', now() - interval '91 days'), ('new', now())".into(),
        "insert into sent_phrases values (1, now() - interval '3 years'), (2, now() - interval '1 year')"
            .into(),
        "update games set created_at = now() - interval '2 years'".into(),
    ] {
        server.sql(&statement).unwrap();
    }
    server.stop("TERM");
    let [old, new, log] =
        ["mail/old.eml", "mail/new.eml", "postgres.log"].map(|name| folder.path().join(name));
    std::fs::create_dir_all(folder.path().join("mail")).unwrap();
    std::fs::File::create(&old).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    std::fs::write(&new, "").unwrap();
    std::fs::write(&log, vec![b'\n'; 5 << 20]).unwrap();

    let server = Server::start(folder.path());
    eventually(|| (!old.exists() && log.metadata().unwrap().len() < 1 << 20).then_some(()));
    assert!(new.exists() && folder.path().join("postgres.log.1").exists());
    let left = "select sha256 from links where length(sha256) = 3 union all select sha256 from mail_seen
        union all select hash::text from sent_phrases where hash in (1, 2)";
    assert_eq!(server.sql(left).unwrap(), ["new", "new", "2"]);
}

#[test]
fn a_stopped_backup_leaves_nothing_behind() {
    let [data, backups] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (_server, url) = Server::apart(data.path(), &mut arbiter());
    let waiting = "select pid::text from pg_stat_activity where datname = current_database() and query like";
    std::thread::scope(|threads| {
        let lock = "do $$ begin lock table webhooks; perform pg_sleep(60); end $$";
        threads.spawn(|| Server::sql_at(&url, lock));
        let pid_of =
            |start: &str| eventually(|| Server::sql_at(&url, &format!("{waiting} '{start}%'")).ok()?.pop());
        let locker = pid_of("do ");
        let mut backup = arbiter();
        backup.arg("backup").arg(backups.path().join("a.zip")).env("DATABASE_URL", &url);
        let mut backup = backup.spawn().unwrap();
        pid_of("copy webhooks");
        send_signal(backup.id(), if cfg!(target_os = "linux") { "KILL" } else { "INT" });
        assert!(!backup.wait().unwrap().success());
        Server::sql_at(&url, &format!("select pg_terminate_backend({locker})::text")).unwrap();
    });
    assert_eq!(backups.path().read_dir().unwrap().count(), 0);
}
