//! The story of a battle, trials with no account, and an account's devices and links.

use std::path::Path;

use reqwest::Method;
use reqwest::blocking::multipart::Form;
use serde_json::json;

use crate::harness::*;

fn nirgendorf(path: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/nirgendorf").join(path)
}

fn try_saves(server: &Server, save: &Path) -> Answer {
    let files = ["Scenarios/Nirgendorf.scn", "OOBs/Nirgendorf.oob", "Maps/Nirgendorf.map"].map(nirgendorf);
    let form = files
        .iter()
        .map(|path| &**path)
        .chain([save])
        .fold(Form::new(), |form, path| form.file("file", path).unwrap());
    Answer::to(server.request(Method::POST, "trials", None).multipart(form))
}

#[test]
fn a_trial_stores_nothing_refuses_a_running_games_save_and_can_be_switched_off() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    // The example's own saves are public, so this is made to differ from them.
    let save = folder.path().join("turn.bte");
    std::fs::write(
        &save,
        [std::fs::read(nirgendorf("Saves/01-french.bte")).unwrap(), b"\r\n".into()].concat(),
    )
    .unwrap();
    try_saves(&server, &save).expect(200);
    assert_eq!(Server::sql_at(&database, "select count(*)::text from blobs").unwrap(), ["0"]);
    let battle = server.get("examples/nirgendorf", None).expect(200);
    let [french, _] =
        server.seat(json!({"scenario": battle, "terms": {"played_by": "saves"}}), ["french", "allied"]);
    server
        .send(&server.envelope(&french, &[("turn.bte", &std::fs::read(&save).unwrap())], json!({})))
        .expect(201);
    assert!((400..500).contains(&try_saves(&server, &save).status));
    let closed = tempfile::tempdir().unwrap();
    let (closed, _) = Server::apart(closed.path(), arbiter().env("ARBITER_TRIALS", "false"));
    assert!([403, 404].contains(&try_saves(&closed, &save).status));
}

#[test]
fn a_sides_story_counts_only_its_own_army_until_the_game_ends() {
    let server = Server::shared();
    let players = server.example_game();
    server.play_example(&players, 2);
    let armies = |player| server.read(player, "/story").expect(200)["moments"][2]["armies"].to_string();
    assert!(armies(&players[0]).contains("french") && !armies(&players[0]).contains("prussian"));
    server.act(&players[1], "/concession", json!({})).expect(200);
    assert!(armies(&players[0]).contains("prussian"));
}

#[test]
fn a_removed_device_cannot_return_by_a_link_that_it_made() {
    let server = Server::shared();
    let [player, _] = server.example_game();
    let post = |route: &str, body| server.post(route, Some(&player.token), body);
    let open_links = || server.get("me", Some(&player.token)).expect(200)["links"].clone();
    post("me/links", json!({})).expect(200);
    post(&format!("me/links/{}/cancellation", open_links()[0]["id"].as_str().unwrap()), json!({}))
        .expect(200);
    assert_eq!(open_links(), json!([]));
    let link = post("me/links", json!({})).expect(200)["link"].clone();
    let me = post(
        "me/keys",
        json!({"add": Key::new().public(), "name": "The laptop", "retire": player.key.public()}),
    )
    .expect(200);
    assert_eq!(me["keys"][1]["name"], "The laptop");
    server
        .post("links/accept", None, json!({"link": link, "key": Key::new().public()}))
        .refused(404, "lapsed");
}
