//! The score and the penalties, as each reader is told them on every screen.

use serde_json::{Value, json};

use crate::harness::*;
use crate::matters::{RULE, hidden_breach, page, step};

fn with_levels(mut request: Value) -> Value {
    request["scenario"]["objectives"] = json!([{"at": [0, 0], "points": 60, "side": "french"}]);
    request["scenario"]["victory"] = json!({"side": "french", "levels": [-100, -20, 50, 150], "losses": {"infantry": 100, "cavalry": 100}});
    request
}

#[test]
fn every_screen_gives_one_total_and_the_result_form_opens_on_what_it_comes_to() {
    let server = Server::shared();
    let [french, prussian] = server.seat(with_levels(hidden_breach("penalty = 100")), ["french", "prussian"]);
    let umpire = french.umpire();
    let balance = || server.read(&umpire, "/score").expect(200)["balance"].take();
    assert_eq!(balance()["result"], json!({"winner": "french", "level": "minor"}));
    server.write(&french, "pass").expect(201);
    for (ruling, total, result) in [(None, 100, "A minor victory for Prussian"), (Some(30), 30, "A draw")] {
        if let Some(points) = ruling {
            let ruling =
                json!({"seq": 1, "rule": RULE, "do": "penalise", "points": points, "text": "Milder"});
            server.act(&umpire, "/findings", ruling).expect(200);
        }
        assert_eq!(balance()["points"], 60 - total);
        let words = format!("{total} victory points");
        for reader in [&french, &prussian, &umpire] {
            assert_eq!(
                server.read(reader, "/position").expect(200)["penalties"],
                json!({"french": total, "prussian": 0})
            );
            assert_eq!(server.read(reader, "/score").expect(200)["sides"][0]["penalty"]["points"], total);
            assert!(
                ["", "/story", "/after-action"]
                    .iter()
                    .all(|path| page(server, reader, path).contains(&words))
            );
        }
        assert!(page(server, &umpire, "").contains(&format!(" selected>{result}<")));
        assert!(!page(server, &french, "").contains(" selected>A "));
        let (_, verdict) = verify(&server.download(&format!("games/{}/record", french.game), OPERATOR), &[]);
        assert!(verdict.contains(&format!("Penalties have cost French {words}.")), "{verdict}");
    }
}

#[test]
fn a_game_that_is_loaded_from_its_record_keeps_the_books_penalties() {
    let (server, folder) = (Server::shared(), tempfile::tempdir().unwrap());
    let [french, _] = server.seat(hidden_breach("penalty = 100\npenalty_levels = 1"), ["french", "prussian"]);
    server.write(&french, "pass").expect(201);
    let (other, _) = Server::apart(folder.path(), &mut arbiter());
    crate::releases::load(&other, server.download(&format!("games/{}/record", french.game), OPERATOR));
    let total = &other.read(&french.umpire(), "").expect(200)["penalties"]["french"];
    assert_eq!(*total, json!({"points": 100, "levels": 1}));
}

#[test]
fn a_penalty_for_a_query_that_a_side_was_not_shown_is_not_in_its_total() {
    let server = Server::shared();
    let [french, prussian] = server.seat(hidden_breach("level = 'query'"), ["french", "prussian"]);
    server.write(&french, "pass").expect(201);
    step(server, &french.umpire(), 1, "penalise").expect(200);
    let total = |reader| server.read(reader, "").expect(200)["penalties"]["french"]["points"].take();
    assert_eq!([total(&french), total(&prussian)], [100, 0]);
    server.act(&french, "/concession", json!({})).expect(200);
    assert_eq!(total(&prussian), 100);
}

#[test]
fn a_side_and_a_viewer_get_only_the_score_that_they_may_see() {
    let server = Server::shared();
    let book = "extends = ['battleground']\nrules.night-combat.penalty = 5";
    let players =
        server.seat(with_levels(json!({"scenario": scenario(), "rulebook": book})), ["french", "prussian"]);
    let allow = |consent: Value| {
        players.iter().for_each(|player| drop(server.act(player, "/publicity", consent.clone()).expect(200)));
    };
    let as_viewer = || server.get(&format!("games/{}/score", players[0].game), None).expect(200);
    let whole = || server.read(&players[0].umpire(), "/score").expect(200);
    let mut after = vec![whole()];
    for seq in 1..=4 {
        server.play(&players[(seq + 1) % 2], &example_move(seq)).expect(201);
        after.push(whole());
    }
    assert_ne!(after[1]["sides"], after[4]["sides"]);

    let own = server.read(&players[0], "/score").expect(200);
    assert_eq!(json!([own["extent"], own["sides"][1]["losses"]]), json!(["own_side", null]));
    assert_eq!(own["balance"]["result"], Value::Null);
    for player in &players {
        for path in ["", "/story", "/after-action"] {
            let shown = page(server, player, path);
            assert!(shown.contains("the fog hides the enemy") && !shown.contains("as it stands."));
            assert!(!shown.contains("aria-current=\"true\""), "no level is marked");
        }
    }
    assert_eq!(own["sides"][0]["losses"], after[4]["sides"][0]["losses"]);

    allow(json!({"public": true, "findings": true}));
    let nothing = json!({"side": "french", "objectives": null, "losses": null, "penalty": null});
    assert_eq!(
        json!([as_viewer()["extent"], as_viewer()["balance"], as_viewer()["sides"][0]]),
        json!(["hidden", null, nothing])
    );
    for delay in 1..=4 {
        allow(json!({"public": true, "findings": true, "delay_moves": delay}));
        assert_eq!(as_viewer(), {
            let mut expected = after[4 - delay].clone();
            expected["extent"] = "delayed".into();
            expected
        });
    }
    allow(json!({"public": true, "delay_moves": 0}));
    assert_eq!(as_viewer()["sides"][0]["penalty"], Value::Null);
    assert!(
        server.get(&format!("/games/{}", players[0].game), None).text.contains(", before any penalties.")
    );
    assert_eq!(
        as_viewer()["balance"]["points"],
        after[4]["balance"]["points"].as_i64().unwrap() + penalty_gap(&after[4])
    );
}

/// What the French have lost to penalties, less the Prussians.
fn penalty_gap(score: &Value) -> i64 {
    let points = |side: usize| score["sides"][side]["penalty"]["points"].as_i64().unwrap();
    points(0) - points(1)
}

#[test]
fn an_imported_battle_has_its_scenarios_levels_and_no_score_if_its_saves_cannot_be_read() {
    let server = Server::shared();
    let battle = server.get("examples/nirgendorf", None).expect(200);
    let score = |played_by: &str| {
        let [french, _] =
            server.seat(json!({"scenario": battle, "terms": {"played_by": played_by}}), ["french", "allied"]);
        server.read(&french.umpire(), "/score").expect(200)
    };
    let balance = &score("saves")["balance"];
    assert_eq!(
        json!([balance["side"], balance["levels"], balance["scale"]]),
        json!(["french", [0, 50, 100, 200], "imported"])
    );
    let unread = score("encrypted_saves");
    assert_eq!(json!([unread["extent"], unread["balance"]]), json!(["unread", null]));
}

#[test]
fn the_audit_lists_a_query_with_its_sender_and_its_fate_apart_from_the_records_verdict() {
    let server = Server::shared();
    let [replaced, _] = server.seat(hidden_breach("level = 'query'"), ["french", "prussian"]);
    let umpire = replaced.umpire();
    let verdict = |flags: &[&str]| {
        verify(&server.download(&format!("games/{}/record", umpire.game), OPERATOR), flags).1
    };
    assert!(verdict(&[]).contains("The play: No move was judged"));
    let invitation =
        server.act(&umpire, "/seats/1/replacement", json!({"name": "Example substitute"})).expect(200);
    server.write(&server.join(&invitation, None), "pass").expect(201);
    let line = format!("french, {RULE}: move 1, by Example substitute. Query: ");
    let unanswered = verdict(&[]);
    assert!(
        unanswered.starts_with("SOUND RECORD") && unanswered.contains("The play: 1 query against French."),
        "{unanswered}"
    );
    assert!(
        unanswered.contains(&format!("{line}not answered."))
            && unanswered.contains("Nobody's key was checked")
    );
    step(server, &umpire, 1, "dismiss").expect(200);
    let dismissed = verdict(&["--key", server.get("server-key", None).expect(200)["key"].as_str().unwrap()]);
    assert!(
        dismissed.contains(&format!("{line}dismissed by the umpire.")) && !dismissed.contains("Nobody's key")
    );
    assert!(dismissed.contains("No finding stands in the 1 move judged"), "{dismissed}");
    assert!(page(server, &umpire, "/audit").contains("judging every move again"));
    server.act(&umpire, "/audit", json!({})).expect(200);
    assert!(page(server, &umpire, "/audit").contains("Dismissed by the umpire"));
}
