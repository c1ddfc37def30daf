//! Nothing that two friends read sends them to an umpire whom their game does not have.

use serde_json::json;

use crate::harness::*;
use crate::matters::{PENALTY, RULE, hidden_breach, page, step};
use crate::peers::{eventually, letters_in};

#[track_caller]
fn assert_names_no_umpire(text: &str) {
    let text = text.to_lowercase();
    if let Some((before, _)) = text.split_once("umpir") {
        panic!(
            "an umpire follows: {}",
            &before[before.floor_char_boundary(before.len().saturating_sub(200))..]
        );
    }
}

fn walk_pages(server: &Server, players: &[Player]) {
    for player in players {
        for path in ["", "/moves/0", "/moves/1", "/rules", "/story", "/time"] {
            assert_names_no_umpire(&page(server, player, path));
        }
    }
}

#[test]
fn no_page_letter_or_refusal_mentions_an_umpire() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    let mut request = hidden_breach(PENALTY);
    request["umpire"] = "none".into();
    request["confirmed"] = true.into();
    request["terms"] = json!({"clock": {"days": 2}});
    let game = server.create(OPERATOR, request, &["french", "prussian"]);
    let invitation = game["seats"][0]["invitation"].as_str().unwrap();
    assert_names_no_umpire(&server.get(&format!("/join/{invitation}"), None).text);
    let french = server.join(&game["seats"][0], None);
    assert_names_no_umpire(&page(&server, &french, ""));
    let players = [french, server.join(&game["seats"][1], None)];
    let [french, prussian] = &players;

    server.write(french, "pass").expect(201);
    let offer = eventually(|| {
        letters_in(&folder.path().join("mail"))
            .into_iter()
            .find(|letter| letter.text.contains("You may answer"))
    });
    let text = offer.text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(offer.to.starts_with("player1"));
    for words in
        ["let it stand", "the turn again", "the book's penalty", "drop the rule", "no longer ask", "/moves/1"]
    {
        assert!(text.contains(words), "{words}: {text}");
    }
    step(&server, french, 1, "explain").expect(200);
    step(&server, prussian, 1, "ask_replay").expect(200);
    walk_pages(&server, &players);
    server.act(french, "/undo", json!({"seq": 1, "decline": true})).expect(200);
    server.act(prussian, "/rulebook", json!({"drop": RULE})).expect(200);
    assert!(page(&server, french, "").contains("In dispute"));
    walk_pages(&server, &players);

    for refusal in [
        step(&server, prussian, 1, "call_umpire"),
        step(&server, prussian, 1, "dismiss"),
        step(&server, &french.umpire(), 1, "dismiss"),
        server.read(french, "/record"),
        server.act(prussian, "/clock", json!({"do": "extend", "days": 1})),
        server.act(french, "/seats/2/links", json!({})),
        server.act(french, "/seats/2/replacement", json!({"name": "Example substitute"})),
    ] {
        assert!(refusal.status >= 400);
        assert_names_no_umpire(
            refusal.text.parse::<serde_json::Value>().unwrap()["detail"].as_str().unwrap(),
        );
    }

    let all_letters = || {
        eventually(|| {
            Server::sql_at(&database, "select id::text from outbox").unwrap().is_empty().then_some(())
        });
        letters_in(&folder.path().join("mail"))
    };
    let has = |to: &str, words: &str| {
        all_letters().iter().any(|letter| letter.to.starts_with(to) && letter.text.contains(words))
    };
    assert!(has("player1", "Words for explain") && has("player0", "Words for ask_replay"));
    assert!(has("player0", "Agree or decline") && !has("player1", "Agree or decline"));

    server.act(french, "/concession", json!({})).expect(200);
    walk_pages(&server, &players);
    server.act(french, "/audit", json!({})).expect(200);
    assert_names_no_umpire(&page(&server, french, "/audit"));
    for letter in all_letters() {
        assert_names_no_umpire(&(letter.text + &letter.html));
    }
}
