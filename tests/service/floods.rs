//! One client's excess is refused, and other games go on.

use std::io::{Read, Write};
use std::net::TcpStream;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::json;

use crate::harness::*;

fn behind_a_proxy(folder: &tempfile::TempDir, settings: &[(&str, &str)]) -> Server {
    Server::apart(folder.path(), arbiter().env("ARBITER_PROXIES", "1").envs(settings.iter().copied())).0
}

#[track_caller]
fn assert_peak_under(server: &Server, kilobytes: u32) {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.pid())).unwrap();
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u32>().ok());
    assert!(peak.unwrap() < kilobytes, "{peak:?} kB");
}

#[test]
fn a_flood_is_refused_by_the_address_that_the_proxy_saw() {
    let folder = tempfile::tempdir().unwrap();
    let server = behind_a_proxy(&folder, &[("ARBITER_RATE_PER_MINUTE", "2")]);
    let players = server.example_game();
    for route in
        ["links/mail".into(), "invitations/accept".into(), format!("games/{}/check", players[0].game)]
    {
        let is_refused = |hops: String| {
            let request = server.request(Method::POST, &route, None).header("x-forwarded-for", hops);
            Answer::to(request.json(&json!({}))).status == 429
        };
        // What the client wrote in the header changes nothing, nor does another address in his /64.
        let refused = (0..20).filter(|n| is_refused(format!("192.0.2.{n}, 2001:db8::{n}"))).count();
        assert!(refused >= 15, "{refused}");
        assert!(!is_refused("192.0.2.1".into()));
    }
    server.play_example(&players, 4);
}

#[test]
fn trials_use_up_nothing_of_a_player_at_the_same_address() {
    let folder = tempfile::tempdir().unwrap();
    let server = behind_a_proxy(&folder, &[("ARBITER_RATE_PER_MINUTE", "1")]);
    let [french, _] = server.example_game();
    let send = |route: &str, token| {
        let form = Form::new().part("file", Part::text("pass").file_name("orders.txt"));
        Answer::to(server.request(Method::POST, route, token).multipart(form)).status
    };
    let check = format!("games/{}/check", french.game);
    assert_eq!(
        [send("trials", None), send("trials", Some(&french.token)), send(&check, None)],
        [422, 429, 429]
    );
    assert_eq!(send(&check, Some(&french.token)), 200);
}

#[test]
fn joining_with_good_invitations_is_never_a_flood() {
    let folder = tempfile::tempdir().unwrap();
    let server = behind_a_proxy(&folder, &[("ARBITER_RATE_PER_MINUTE", "1")]);
    let games = [(); 3].map(|()| server.example_game());
    server.read(&games[2][1], "").expect(200);
}

#[test]
fn slow_uploads_are_cut_off_and_cannot_fill_the_memory() {
    let folder = tempfile::tempdir().unwrap();
    let server = behind_a_proxy(&folder, &[("ARBITER_REQUEST_MIB", "1"), ("ARBITER_REQUEST_SECONDS", "4")]);
    let players = server.example_game();
    let stalled = [0, 1, 2, 3, 4, 5, 6, 7].map(|client| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let head = format!("POST /api/v1/games HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 192.0.2.{client}\r\nContent-Length: 1048576\r\n\r\n");
        stream.write_all(&[head.as_bytes(), &[b' '; 1_000_000]].concat()).unwrap();
        stream
    });
    server.play_example(&players, 2);
    let statuses = stalled.map(|mut stream| {
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    });
    assert!(statuses.iter().all(|status| status == "408" || status == "429"), "{statuses:?}");
    assert!(statuses.contains(&"429".into()) && statuses.contains(&"408".into()), "{statuses:?}");
    server.post("accounts", Some(OPERATOR), json!({"name": "x".repeat(900_000)})).expect(422);
}

#[test]
fn zip_bombs_are_refused_within_a_cap_on_memory() {
    let (folder, mut zip) =
        (tempfile::tempdir().unwrap(), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
    zip.start_file("battle.scn", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&vec![b' '; 100 << 20]).unwrap();
    let (server, bomb) = (behind_a_proxy(&folder, &[]), zip.finish().unwrap().into_inner());
    let players = server.example_game();
    std::thread::scope(|threads| {
        for _ in 0..16 {
            threads.spawn(|| {
                let form = Form::new().part("file", Part::bytes(bomb.clone()).file_name("battle.zip"));
                Answer::to(server.request(Method::POST, "imports", Some(OPERATOR)).multipart(form))
                    .refused(422, "limit");
            });
        }
        server.play_example(&players, 2);
    });
    assert_peak_under(&server, 250_000);
}

#[test]
fn text_that_swells_when_parsed_is_refused_within_a_cap_on_memory() {
    let folder = tempfile::tempdir().unwrap();
    let (server, zeros) = (behind_a_proxy(&folder, &[]), format!("[{}0]", "0,".repeat(2_000_000)));
    let send =
        |route, body: String| Answer::to(server.request(Method::POST, route, Some(OPERATOR)).body(body));
    send("invitations/accept", zeros.clone()).refused(422, "limit of 500000 values");
    send("rulebooks", format!("a = {zeros}")).refused(422, "limit of 1 MiB");
    let template = format!(r#"{{"scenario": {{"rulebook": "nhwc", "units": {zeros}}}}}"#);
    send("tournaments", format!(r#"{{"title": "Example", "format": "swiss", "template": {template}}}"#))
        .refused(422, "limit of 10000");
    let parts = format!("Content-Type: multipart/mixed; boundary=b\n\n{}", "--b\n\n\n".repeat(2_000_000));
    send("mail", parts).expect(200);
    assert_peak_under(&server, 200_000);
}
