//! Saves, files in custody, written orders and the check before signing, over HTTP.

use std::io::Write;

use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::{Value, json};

use crate::harness::*;

const BTL: &str = include_str!("../../examples/import/Saves/turn-1-allied.btl");
const BTE: &str = include_str!("../../examples/import/Saves/turn-1-allied.bte");

fn ford(server: &Server) -> [Player; 2] {
    crate::ford::game(server, json!({"played_by": "saves"}))
}

fn send(server: &Server, player: &Player, files: &[(&str, &str)], extra: Value) -> Answer {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    server.send(&server.envelope(player, &files, extra))
}

#[test]
fn a_save_is_judged_and_only_the_file_beside_it_goes_on() {
    let server = Server::shared();
    let [allied, french] = ford(server);
    send(server, &allied, &[("a.btl", BTL), ("a.bte", &BTE.replace("The ford", "Elsewhere"))], json!({}))
        .refused(422, "another game's file");
    send(server, &allied, &[("a.btl", BTL), ("my turn (1).BTE", BTE)], json!({})).expect(201);

    let report = server.read(&allied, "/reports/1").expect(200);
    assert_eq!(
        json!([report["evidence"], report["findings"][0]["rule"]]),
        json!(["position", "officer-away-from-troops"])
    );
    let files = &server.read(&french, "/turns").expect(200)[0]["files"];
    let steady = format!("The-ford-made-up-to-show-the-layout-{:.4}.bte", french.game);
    assert_eq!(files, &json!([{"name": "my turn (1).BTE", "role": "forward", "save_as": steady}]));
    assert_eq!(server.read(&french, &format!("/turns/1/files/{steady}")).text, BTE);
    server.read(&french, "/turns/1/files/a.btl").expect(404);
    send(server, &french, &[("b.btl", BTL)], json!({}))
        .refused(422, "the file that you received with move 1");
    send(server, &french, &[("b.bte", BTE)], json!({}))
        .refused(422, "the file that you received with move 1");
}

#[test]
fn a_save_that_cannot_be_read_goes_in_custody_and_the_next_resumes_the_judging() {
    let server = Server::shared();
    let [allied, french] = ford(server);
    send(server, &allied, &[("a.btl", &BTL.replace("1 1.1 16", "1 1.1 3"))], json!({})).expect(201);
    let report = server.read(&french, "/reports/1").expect(200);
    assert!(report["evidence"] == "custody" && report["not_checked"].as_array().unwrap().len() > 30);

    let next = BTL.replace("1811 5 3 9 30 0 0 1 20", "1811 5 3 9 45 1 0 2 20");
    send(server, &french, &[("b.btl", &next)], json!({})).expect(201);
    assert_eq!(server.read(&french, "/reports/2").expect(200)["evidence"], "position");
    send(server, &allied, &[("c.btl", BTL)], json!({})).refused(422, "an earlier turn's file");

    let before = server.read(&allied, "/position").text;
    server.sql(&format!("update games set state = null where id = '{}'", allied.game)).unwrap();
    assert_eq!(server.read(&allied, "/position").text, before);
}

#[test]
fn a_check_before_signing_gives_the_senders_findings_and_stores_nothing() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    let orders = "f1 detaches 90 as s\ns to 9,5";
    let check = |player: &Player| {
        let form = Form::new().part("file", Part::text(orders).file_name("orders.txt"));
        let route = format!("games/{}/check", player.game);
        Answer::to(server.request(Method::POST, &route, Some(&player.token)).multipart(form))
    };
    let checked = check(&french).expect(200);
    assert_eq!(checked["report"]["findings"][0]["rule"], "skirmisher-tether");
    check(&prussian).refused(409, "not your move");
    assert_eq!(server.chain(&french.game).len(), 3);
    assert!(server.read(&french, "/orders").text.contains("Turn 1, french"));

    send(server, &french, &[("orders.txt", orders)], json!({"previous": checked["head"]})).expect(201);
    assert_eq!(server.read(&french, "/reports/1").expect(200)["findings"], checked["report"]["findings"]);
    assert_eq!(server.read(&prussian, "/turns").expect(200)[0]["files"], json!([]));
}

#[test]
fn past_a_limit_the_refusal_names_it() {
    let server = Server::shared();
    let [french, _] = server.example_game();
    let mut bomb = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    bomb.start_file("turn.txt", zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    bomb.write_all(&vec![b' '; 33 << 20]).unwrap();
    server.play(&french, &bomb.finish().unwrap().into_inner()).refused(422, "32 MiB unpacked");
    let many = "f1 face e\n".repeat(20_002);
    send(server, &french, &[("t.txt", &many)], json!({})).refused(422, "20000 actions");
    server.play(&french, "[".repeat(200).as_bytes()).refused(422, "127");
}

#[test]
fn custody_averts_a_refusal_and_never_a_finding() {
    let server = Server::shared();
    let elsewhere = BTL.replace("The ford", "Elsewhere");
    for (save, evidence) in [(BTL, "position"), (&elsewhere, "custody")] {
        let [allied, _] = ford(server);
        send(server, &allied, &[("a.btl", save)], json!({"custody": true})).expect(201);
        assert_eq!(server.read(&allied, "/reports/1").expect(200)["evidence"], evidence);
        let matters = server.read(&allied, "/findings").text;
        assert_eq!(matters.contains("officer-away-from-troops"), evidence == "position");
        assert_sound(server, &allied.game);
    }
}
