//! Proposing to drop a rule for the rest of a game.

use serde_json::{Value, json};

use crate::harness::*;
use crate::matters::{FORFEIT, PENALTY, RULE, between_friends, matters, page};

fn amend(server: &Server, who: &Player, verb: &str, value: &Value) -> Answer {
    server.act(who, "/rulebook", json!({verb: value}))
}

/// Returns the proposal's id.
fn propose(server: &Server, who: &Player, rule: &str) -> Value {
    amend(server, who, "drop", &rule.into()).expect(200)["proposal"]["id"].take()
}

#[test]
fn a_rule_is_dropped_once_both_agree_and_what_it_has_cost_stays() {
    let server = Server::shared();
    let [french, prussian] = between_friends(server, PENALTY);
    let may_drop = |who| matters(server, who)[0]["may_drop_rule"].clone();
    assert_eq!([may_drop(&french), may_drop(&prussian)], [false, true]);
    amend(server, &prussian, "drop", &"no-such-rule".into()).expect(422);
    amend(server, &french.umpire(), "drop", &RULE.into()).expect(403);

    let first = propose(server, &prussian, RULE);
    let second = propose(server, &prussian, "night-combat");
    let history = server.read(&french, "/history").text;
    assert!(history.contains("proposes to drop") && !history.contains("agreed"), "{history}");
    amend(server, &french, "agree", &first).expect(409);
    amend(server, &french, "drop", &"night-movement".into()).refused(409, "decline it first");
    assert!(amend(server, &prussian, "agree", &second).expect(200)["proposal"].is_object());
    server.write(&prussian, "pass").expect(201);
    let shown = page(server, &french, "/rules");
    assert!(shown.contains("skirmisher return&quot; and &quot;night combat") && !shown.contains("<pre>"));

    amend(server, &french, "agree", &second).expect(200);
    server.write(&french, "Turn 2\npass").expect(201);
    assert!(matters(server, &prussian).iter().all(|matter| matter["seq"] == 1));
    assert_eq!(may_drop(&prussian), false);
    assert_eq!(server.read(&french, "/position").expect(200)["penalties"]["french"], 50);
    server.act(&french, "/concession", json!({})).expect(200);
    assert!(page(server, &prussian, "").contains(FORFEIT));
    assert_eq!(verify(&server.download(&format!("games/{}/record", french.game), &french.token), &[]).0, 0);
}

#[test]
fn a_proposal_ends_when_it_is_declined_withdrawn_or_played_past() {
    let server = Server::shared();
    let [french, prussian] = between_friends(server, "");
    for (who, told) in [(&french, "declined the proposal"), (&prussian, "withdrew the proposal")] {
        let id = propose(server, &prussian, RULE);
        amend(server, who, "decline", &id).expect(200);
        amend(server, &french, "agree", &id).expect(409);
        assert!(server.read(&french, "/history").text.contains(told));
    }
    let id = propose(server, &prussian, RULE);
    server.write(&prussian, "pass").expect(201);
    server.write(&french, "Turn 2\npass").expect(201);
    amend(server, &french, "agree", &id).expect(409);
    assert_eq!(matters(server, &french).last().unwrap()["seq"], 3);
}

#[test]
fn a_rule_is_dropped_on_a_table_too() {
    let server = Server::shared();
    for (name, rule) in crate::tabletop::BROKEN_RULES {
        let (players, moves) = crate::tabletop::seated(name);
        let id = propose(server, &players[0], rule);
        amend(server, &players[1], "agree", &id).expect(200);
        for orders in &moves {
            let next = server.read(&players[0], "").expect(200)["to_play"]["side"].take();
            server.write(players.iter().find(|player| next == player.side).unwrap(), orders).expect(201);
        }
        assert!(matters(server, &players[0]).iter().all(|matter| matter["rule"] != rule));
        assert!(
            page(server, &players[0], "/rules").contains(&format!("{}&quot; is off", rule.replace('-', " ")))
        );
        assert_sound(server, &players[0].game);
    }
}
