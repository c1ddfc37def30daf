use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::*;

const LENIENT: &str = "# Kept as written.\r\nextends = ['battleground']\r\nrules.skirmisher-tether.level = 'off'\r\nrules.night-combat.penalty = 5\r\n";
const CLUB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/club-book/club.toml");

fn rules_in(server: &Server, player: &Player, seq: usize) -> Vec<Value> {
    let report = server.read(player, &format!("/reports/{seq}")).expect(200);
    report["findings"].as_array().unwrap().iter().map(|finding| finding["rule"].clone()).collect()
}

#[test]
fn a_game_keeps_the_exact_text_of_an_uploaded_book() {
    let server = Server::shared();
    let upload =
        |text: &'static str| Answer::to(server.request(Method::POST, "rulebooks", Some(OPERATOR)).body(text));
    upload("[rules.night-combt]").refused(422, "did you mean \"night-combat\"?");
    upload("extends = ['config/rulebooks/nhwc.toml']").refused(422, "expected battleground, nhwc");
    let mut battle = scenario();
    battle["rulebook"] = upload(LENIENT).expect(201)["id"].clone();
    assert_eq!(
        server.get(&format!("rulebooks/{}", battle["rulebook"].as_str().unwrap()), None).text,
        LENIENT
    );

    let [french, prussian] = server.seat(json!({"scenario": battle}), ["french", "prussian"]);
    assert_eq!(server.read(&french, "/rulebook").expect(200)["text"], LENIENT);
    for seq in 1..=3 {
        server.play([&prussian, &french][seq % 2], &example_move(seq)).expect(201);
    }
    assert_eq!(rules_in(server, &prussian, 2), [""; 0]);
    assert_eq!(
        server.read(&french, "/position").expect(200)["penalties"],
        json!({"french": 5, "prussian": 0})
    );
    assert_eq!(
        server.read(&prussian, "/position").expect(200)["penalties"],
        json!({"french": 5, "prussian": 0})
    );
}

#[test]
fn a_book_with_as_many_rules_as_it_may_have_can_be_played_under() {
    let server = Server::shared();
    let rules: String = (0..200).map(|number| format!("rules.rule-{number}.prose = 'Be kind.'\n")).collect();
    let request = json!({"scenario": scenario(), "rulebook": format!("extends = ['nhwc']\n{rules}")});
    let [french, _] = server.seat(request, ["french", "prussian"]);
    server.play(&french, &example_move(1)).expect(201);
}

#[test]
fn a_book_changes_only_when_both_sides_agree() {
    let server = Server::shared();
    let [french, teammate, prussian] =
        server.seat(json!({"scenario": scenario()}), ["french", "french", "prussian"]);
    let amend =
        |token: &str, body| server.post(&format!("games/{}/rulebook", french.game), Some(token), body);
    let head = || server.read(&french, "").expect(200)["head"].clone();
    for seq in 1..=3 {
        server.play([&prussian, &french][seq % 2], &example_move(seq)).expect(201);
    }
    let (before, written_before) =
        (head(), server.envelope(&prussian, &[("turn.json", &example_move(4))], json!({})));

    let withdrawn = amend(&french.token, json!({"rulebook": "nhwc"})).expect(200)["proposal"]["id"].clone();
    let proposal = amend(&french.token, json!({"text": LENIENT})).expect(200)["proposal"]["id"].clone();
    amend(&prussian.token, json!({"agree": withdrawn})).refused(409, "not the book now proposed");
    amend(OPERATOR, json!({"agree": proposal})).expect(403);
    assert_eq!(
        amend(&teammate.token, json!({"agree": proposal})).expect(200)["proposal"]["agreed"],
        json!(["french"])
    );
    assert_eq!(head(), before);

    for _ in 0..2 {
        let book = amend(&prussian.token, json!({"agree": proposal})).expect(200);
        assert_eq!(json!([book["text"], book["proposal"]]), json!([LENIENT, null]));
    }
    server.send(&written_before).expect(409);
    server.play(&prussian, &example_move(4)).expect(201);
    assert_eq!(
        server.chain(&french.game)[7..],
        [
            "rulebook_proposed",
            "rulebook_agreed",
            "rulebook_proposed",
            "rulebook_agreed",
            "rulebook_agreed",
            "rulebook_changed",
            "turn"
        ]
    );

    // Replayed, the French fire of move 3 is still judged under the first book, which has no penalty.
    server.sql(&format!("update games set state = null where id = '{}'", french.game)).unwrap();
    let position = server.get(&format!("games/{}/position", french.game), Some(OPERATOR)).expect(200);
    assert_eq!(position["penalties"], json!({"french": 0, "prussian": 5}));
}

#[test]
fn a_clubs_rule_ends_a_game() {
    let server = Server::shared();
    let book = "[rules.first-blood]\nends_game_when = 'army.lost_men > 0'\nmessage = 'Honour is satisfied.'";
    let [french, prussian] =
        server.seat(json!({"scenario": scenario(), "rulebook": book}), ["french", "prussian"]);
    server.play(&french, &example_move(1)).expect(201);
    server.play(&prussian, &example_move(2)).expect(201);
    assert_eq!(
        server.read(&french, "").expect(200)["ending"],
        json!({"by": "rule", "rule": "first-blood", "sides": ["french"]})
    );
    server.play(&french, &example_move(3)).refused(409, "over");
}

#[test]
fn a_book_on_disk_is_found_from_its_scenario_and_travels_to_the_server() {
    let (server, folder) = (Server::shared(), tempfile::tempdir().unwrap());
    let mut battle = scenario();
    battle["rulebook"] = json!("books/ours.toml");
    std::fs::create_dir(folder.path().join("books")).unwrap();
    for (name, text) in [
        ("s.json", &*battle.to_string()),
        ("books/ours.toml", "extends = ['theirs.toml']"),
        ("books/theirs.toml", LENIENT),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    succeed(
        arbiter()
            .arg("check")
            .arg(folder.path().join("s.json"))
            .args(["turn-1-french.json", "turn-1-prussian.json"].map(example)),
    );

    let run = |arguments: &[&str]| {
        succeed(
            arbiter()
                .args(arguments)
                .env("ARBITER_HOME", "home")
                .env("ARBITER_SERVER", &server.url)
                .current_dir(&folder),
        )
    };
    let created = run(&[
        "new",
        "s.json",
        "--token",
        OPERATOR,
        "--player",
        "french=Example A",
        "--player",
        "prussian=Example B",
    ]);
    for invitation in
        created.lines().filter_map(|line| line.strip_prefix("  arbiter join ")?.split(' ').next())
    {
        run(&["join", invitation, "--both-sides"]);
    }
    assert!(run(&["amend", "--side", "french"]).contains("penalty = 5"));
    run(&["amend", CLUB, "--side", "french"]);
    assert!(run(&["status", "--side", "prussian"]).contains("Another rulebook is proposed"));
    let shown = run(&["amend", "--side", "prussian"]);
    assert!(
        run(&["amend", "--side", "prussian", "--agree", shown.split_whitespace().last().unwrap()])
            .contains("Both sides have agreed")
    );

    run(&["amend", "--drop", "guns-in-woods", "--side", "french"]);
    let shown = run(&["amend", "--side", "prussian"]);
    assert!(shown.contains("drop the rule \"guns in woods\""), "{shown}");
}

#[test]
fn rules_test_runs_a_clubs_cases_and_fails_on_a_wrong_one() {
    assert_eq!(succeed(arbiter().args(["rules", "test", CLUB])), "19 passed, 0 failed\n");
    let folder = tempfile::tempdir().unwrap();
    let cases = folder.path().join("wrong.toml");
    std::fs::write(&cases, "[[case]]\nrule = 'no-line-in-village'\nunits = [{ id = 'b', strength = 9, at = [1, 1] }]\nviolations = ['b']").unwrap();
    let output = arbiter().args(["rules", "test", CLUB]).arg(cases).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        printed.contains("FAILED no-line-in-village") && printed.contains("guns-in-woods has no guilty case"),
        "{printed}"
    );
}

#[test]
fn explain_gives_each_books_reading() {
    let readings = succeed(arbiter().args(["explain", "skirmisher-tether"]));
    assert!(readings.contains("clause 1.2") && readings.contains("hexes = 4"));
    assert!(
        succeed(arbiter().args(["explain", "guns-in-woods", "--rulebook", CLUB]))
            .contains("only by a road or path")
    );
    let slip = arbiter().args(["explain", "night-combt"]).output().unwrap();
    assert!(String::from_utf8_lossy(&slip.stderr).contains("did you mean \"night-combat\"?"));
}
