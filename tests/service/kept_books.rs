//! The books that an account keeps: their versions, and sharing them with the club.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;

fn keep(server: &Server, token: &str, name: &str, text: &'static str) -> String {
    let request = server.request(Method::POST, &format!("rulebooks?name={name}"), Some(token)).body(text);
    Answer::to(request).expect(201)["id"].as_str().unwrap().into()
}

/// Other tests share books on the same server.
fn offered(server: &Server, token: &str, name: &str) -> Vec<Value> {
    let books = server.get("rulebooks", Some(token)).expect(200);
    books.as_array().unwrap().iter().filter(|book| book["name"] == name).cloned().collect()
}

#[test]
fn a_book_kept_again_keeps_its_earlier_versions() {
    let server = Server::shared();
    let [owner, other] = ["Example keeper", "Example reader"].map(|name| server.account(name));
    let first = keep(server, &owner, "Versions", "extends = ['nhwc']");
    let second = keep(server, &owner, "Versions", "extends = ['battleground']");
    let others_book = keep(server, &other, "Versions", "extends = ['nhwc']");

    let listed = offered(server, &owner, "Versions");
    assert_eq!(json!([listed.len(), listed[0]["id"], listed[0]["version"]]), json!([1, second, 2]));
    let versions = server.get(&format!("rulebooks/{first}/versions"), Some(&owner)).expect(200);
    assert_eq!(json!([versions[0]["id"], versions[1]["id"], versions[2]]), json!([second, first, null]));
    assert_eq!(server.get(&format!("rulebooks/{first}"), None).text, "extends = ['nhwc']");
    assert_eq!(server.get(&format!("rulebooks/{first}/versions"), Some(&other)).expect(200), json!([]));

    server.post(&format!("rulebooks/{others_book}/removal"), Some(&owner), json!({})).expect(200);
    assert_eq!([&owner, &other].map(|token| offered(server, token, "Versions").len()), [1, 1]);
}

#[test]
fn a_shared_book_is_offered_to_every_member_until_it_is_taken_back() {
    let server = Server::shared();
    let [owner, other] = ["Example sharer", "Example member"].map(|name| server.account(name));
    let first = keep(server, &owner, "Shared", "extends = ['nhwc']");
    let ask =
        |token: &str, tail: &str| server.post(&format!("rulebooks/{first}/{tail}"), Some(token), json!({}));
    assert_eq!(offered(server, &other, "Shared").len(), 0);
    ask(&other, "sharing").expect(404);

    ask(&owner, "sharing").expect(200);
    let second = keep(server, &owner, "Shared", "extends = ['battleground']");
    let book = &offered(server, &other, "Shared")[0];
    assert_eq!(json!([book["id"], book["owner"], book["is_mine"]]), json!([second, "Example sharer", false]));
    ask(&other, "sharing/removal").expect(403);
    let [guest, _] = server.seat(json!({"scenario": scenario()}), ["french", "prussian"]);
    assert_eq!(offered(server, &guest.token, "Shared").len(), 0);
    let guests_book = keep(server, &guest.token, "Unasked", "extends = ['nhwc']");
    server.post(&format!("rulebooks/{guests_book}/sharing"), Some(&guest.token), json!({})).expect(403);

    for taker in [&owner, OPERATOR] {
        ask(&owner, "sharing").expect(200);
        ask(taker, "sharing/removal").expect(200);
        assert_eq!(offered(server, &other, "Shared").len(), 0);
    }
    ask(&owner, "sharing").expect(200);
    ask(&owner, "removal").expect(200);
    assert_eq!(offered(server, &other, "Shared").len(), 0);
}
