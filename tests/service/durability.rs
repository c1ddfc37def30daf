use std::io::Read;

use serde_json::json;

use crate::harness::*;

#[test]
fn a_game_survives_the_death_of_the_service_and_of_postgres() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path());
    let [french, prussian] = server.example_game();
    let envelope = server.envelope(&french, &[("turn.json", &example_move(1))], json!({}));
    let receipt = server.send(&envelope).expect(201);
    let (report, key) = (server.read(&prussian, "/reports/1").text, server.get("server-key", None).text);

    // Its successor starts without waiting for it to be gone.
    send_signal(server.pid(), "KILL");
    let server = Server::start(folder.path());
    assert_eq!(server.send(&envelope).expect(200), receipt);
    assert_eq!(
        (server.read(&prussian, "/reports/1").text, server.get("server-key", None).text),
        (report, key)
    );
    server.play(&prussian, &example_move(2)).expect(201);

    let pid_file = folder.path().join("postgres/data/postmaster.pid");
    let postmaster = std::fs::read_to_string(&pid_file).unwrap().lines().next().unwrap().parse().unwrap();
    send_signal(postmaster, "QUIT");
    let restarted =
        || std::fs::read_to_string(&pid_file).is_ok_and(|text| !text.starts_with(&format!("{postmaster}\n")));
    let recovered = (0..600).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        let status = server.get("/healthz", None).status;
        assert!(matches!(status, 200 | 503), "{status}");
        status == 200 && restarted()
    });
    assert!(recovered);
    assert_eq!(server.play(&french, &example_move(3)).expect(201)["seq"], 3);

    assert!(server.stop("TERM").success());
    assert!(!pid_file.exists(), "Postgres was left running");
}

#[test]
fn postgres_itself_refuses_to_change_the_record() {
    let server = Server::shared();
    for table in ["entries", "blobs", "turns", "files_held"] {
        for statement in [format!("delete from {table}"), format!("update {table} set game_id = game_id")] {
            assert!(server.sql(&statement).unwrap_err().to_string().contains("append-only"), "{statement}");
        }
    }
    assert!(server.sql("truncate files_held").unwrap_err().to_string().contains("append-only"));
}

#[test]
fn a_lost_position_is_rebuilt_from_the_record() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    for seq in 1..=3 {
        server.play([&prussian, &french][seq % 2], &example_move(seq)).expect(201);
    }
    let before = server.read(&prussian, "/position").text;
    server.sql(&format!("update games set state = 'damaged' where id = '{}'", french.game)).unwrap();
    assert_eq!(server.read(&prussian, "/position").text, before);
    server.play(&prussian, &example_move(4)).expect(201);
}

#[test]
fn a_second_instance_on_database_url_serves_the_same_games() {
    let (first, folder) = (Server::shared(), tempfile::tempdir().unwrap());
    let second = Server::launch(
        folder.path(),
        arbiter().env("DATABASE_URL", first.database_url()).env("ARBITER_ADMIN_TOKEN", OPERATOR),
    );
    let [french, prussian] = first.example_game();
    second.play(&french, &example_move(1)).expect(201);
    first.play(&prussian, &example_move(2)).expect(201);
    assert_eq!(second.get("server-key", None).text, first.get("server-key", None).text);
    assert!(!folder.path().join("postgres").exists());
}

#[test]
fn a_data_folder_serves_one_arbiter_at_a_time() {
    let output = arbiter()
        .args(["serve", "--listen", "127.0.0.1:0", "--data"])
        .arg(&Server::shared().data)
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("another arbiter is using"));
}

#[test]
fn with_no_token_configured_the_operator_is_given_one_and_settings_come_from_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let config = folder.path().join("settings.toml");
    std::fs::write(&config, "request_mib = 1\nlisten = \"overridden by the flag\"\n").unwrap();
    // Too long for a socket's path.
    let server = Server::launch(
        &folder.path().join("a long name ".repeat(10)),
        arbiter().env("ARBITER_CONFIG", &config),
    );
    let mut printed = [0; 512];
    let length = server.process.lock().unwrap().stdout.as_mut().unwrap().read(&mut printed).unwrap();
    let token = String::from_utf8_lossy(&printed[..length]).lines().last().unwrap().to_owned();
    server.post("accounts", Some(&token), json!({"name": "Example"})).expect(201);
    server.post("accounts", Some(&token), json!({"name": "x".repeat(1 << 20)})).refused(413, "1 MiB");
}
