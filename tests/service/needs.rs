//! What needs each reader, and how proposed results and claims end.

use serde_json::{Value, json};

use crate::harness::*;
use crate::matters::{PENALTY, between_friends, page, step};
use crate::peers::{Clock, letter};

/// The kinds of the reader's needs. Those that wait for someone else are in brackets.
fn kinds(server: &Server, who: &Player) -> Vec<String> {
    let kind = |need: &Value| {
        let kind = need["about"]["kind"].as_str().unwrap();
        if need["awaits_caller"] == true { kind.to_owned() } else { format!("({kind})") }
    };
    server.read(who, "/needs").expect(200).as_array().unwrap().iter().map(kind).collect()
}

fn last_in_history(server: &Server, who: &Player) -> String {
    server.read(who, "/history").expect(200).as_array().unwrap().last().unwrap()["text"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn a_finding_and_a_replay_wait_for_the_right_side() {
    let server = Server::shared();
    let [french, prussian] = between_friends(server, PENALTY);
    assert_eq!(kinds(server, &prussian), ["finding", "move"]);
    assert!(kinds(server, &french).is_empty());
    let [home, game] = [server.get("/", Some(&prussian.token)).text, page(server, &prussian, "")];
    assert!(
        home.contains("Their move 1</a>: 1 violation") && home.contains("Ask for the turn again"),
        "{home}"
    );
    assert!(!(home + &game + &server.read(&prussian, "/needs").text).contains("f1s"));

    step(server, &prussian, 1, "ask_replay").expect(200);
    assert_eq!(kinds(server, &prussian), ["(undo)", "move"]);
    let asked = &server.read(&french, "/needs").expect(200)[0];
    assert_eq!(asked["text"], "Example player 1 asks for move 1 to be undone and played again.");
    assert_eq!(
        json!([asked["words"], asked["answers"]]),
        json!(["Words for ask_replay", ["agree", "decline"]])
    );
    assert_eq!(asked["notes"][0], "The reason is “separated skirmisher return”.");

    server.act(&prussian, "/undo", json!({"seq": 1, "decline": true})).expect(200);
    assert!(last_in_history(server, &french).starts_with("Example player 1 withdrew the request"));
    assert_eq!(server.read(&prussian, "/findings").expect(200)[0]["status"], "open");
    step(server, &prussian, 1, "ask_replay").expect(200);
    server.act(&french, "/undo", json!({"seq": 1, "decline": true, "reason": "It was dark"})).expect(200);
    assert_eq!(
        [kinds(server, &french), kinds(server, &prussian)],
        [&["(dispute)"][..], &["finding", "(declined)", "move"]]
    );
    assert_eq!(
        server.read(&prussian, "/needs").expect(200)[1]["text"],
        "Example player 0 declined to go back, so the moves stand. “It was dark”"
    );
    server.write(&prussian, "pass").expect(201);
    assert!(!kinds(server, &prussian).contains(&"(declined)".into()));
}

#[test]
fn a_proposed_result_is_declined_withdrawn_or_played_past() {
    let server = Server::shared();
    let players = server.example_game();
    let [french, prussian] = &players;
    let draw = |who, verb: &str| server.act(who, "/result", json!({"level": "draw", "do": verb}));
    let is_open = || !server.read(french, "").expect(200)["requests"]["result"].is_null();

    draw(french, "propose").expect(200);
    assert_eq!(kinds(server, prussian), ["result"]);
    draw(french, "agree").expect(409);
    draw(prussian, "withdraw").expect(409);
    let another = json!({"level": "minor", "winner": "french", "do": "decline"});
    server.act(prussian, "/result", another).refused(409, "does not now propose");
    server
        .act(&french.umpire(), "/result", json!({"level": "draw", "do": "agree", "reason": "x"}))
        .expect(403);
    draw(prussian, "decline").expect(200);
    assert_eq!(last_in_history(server, french), "Example player 1 declined the proposal of a draw.");
    assert_eq!([kinds(server, french), kinds(server, prussian)], [&["(declined)", "move"][..], &[]]);

    draw(french, "propose").expect(200);
    draw(french, "withdraw").expect(200);
    draw(prussian, "agree").expect(409);
    assert!(!is_open());

    draw(french, "propose").expect(200);
    server.play(french, &example_move(1)).expect(201);
    assert!(is_open(), "an offer goes with its proposer's move");
    server.play(prussian, &example_move(2)).expect(201);
    draw(prussian, "agree").expect(409);

    draw(prussian, "propose").expect(200);
    assert_eq!(draw(french, "agree").expect(200)["result"]["level"], "draw");
    assert_sound(server, &french.game);
}

/// Two friends with no umpire, one of whom set the game up, on a clock that the test sets.
struct Friends {
    server: Server,
    clock: Clock,
    players: [Player; 2],
    folder: tempfile::TempDir,
}

fn friends(terms: Value) -> Friends {
    let (clock, folder, mut command) =
        (Clock::at("2027-03-01 12:00:00"), tempfile::tempdir().unwrap(), arbiter());
    clock.rule(&mut command);
    let (server, database) = Server::apart(folder.path(), &mut command);
    let organiser = server.account("Example A");
    let request = json!({"scenario": scenario(), "terms": terms, "umpire": "none"});
    let game = server.create(&organiser, request, &["french", "prussian"]);
    let mut players =
        [server.join(&game["seats"][0], Some(&organiser)), server.join(&game["seats"][1], None)];
    players[0].token = organiser;
    let confirm = "update accounts set email_confirmed = true,
        email = case when is_operator then 'operator@example.org' else email end where is_operator or email is not null";
    Server::sql_at(&database, confirm).unwrap();
    Friends { server, clock, players, folder }
}

#[test]
fn the_operator_sees_a_game_only_to_rule_on_its_claim() {
    let Friends { server, clock, players: [french, prussian], folder } =
        &friends(json!({"clock": {"days": 2}}));
    let operator = french.umpire();
    clock.set("2027-03-03 18:00:00");
    assert_eq!(kinds(server, prussian), ["(overdue)"]);
    let reminder = letter(&folder.path().join("mail"), "example-a@example.org", "in its time of grace");
    assert!(
        !reminder.text.contains("is due by") && reminder.text.contains("its grace ends on 4 Mar"),
        "{}",
        reminder.text
    );
    clock.set("2027-03-05 12:00:00");
    assert_eq!(kinds(server, prussian), ["overdue"]);
    server.read(&operator, "").expect(404);

    server.act(prussian, "/clock", json!({"do": "claim", "note": "Are you there?"})).expect(200);
    assert_eq!([kinds(server, french), kinds(server, &operator)], [&["claim", "move"][..], &["claim"]]);
    let mailed = letter(&folder.path().join("mail"), "operator@example.org", "Are you there?");
    assert!(mailed.text.contains("you may rule a forfeit"), "{}", mailed.text);
    assert!(server.get("/", Some(OPERATOR)).text.contains("Rule a forfeit"));
    for route in ["/position?view=french", "/findings", "/conversation", "/record"] {
        server.read(&operator, route).expect(403);
    }
    let forfeit = json!({"winner": "prussian", "level": "forfeit", "reason": "No answer"});
    server.act(&operator, "/result", forfeit).expect(200);
    assert!(
        server
            .read(french, "/history")
            .text
            .contains("The operator ruled that the result is a win for Prussian")
    );
    server.read(&operator, "").expect(404);
}

#[test]
fn a_claimant_closes_a_game_after_a_week_of_running_time() {
    let Friends { server, clock, players: [french, prussian], .. } = &friends(json!({"clock": {"days": 2}}));
    let act = |who, verb: &str| server.act(who, "/clock", json!({"do": verb, "days": 3}));
    clock.set("2027-04-01 12:00:00");
    act(prussian, "close").refused(409, "claim");
    act(prussian, "claim").expect(200);
    act(french, "absence").expect(200);
    clock.set("2027-04-11 11:00:00");
    act(prussian, "close").refused(409, "until 11 Apr 2027, 12:00");
    assert_eq!(kinds(server, prussian), ["(claim)"]);
    clock.set("2027-04-11 12:00:00");
    act(french, "close").expect(409);
    assert_eq!(kinds(server, prussian), ["claim"]);
    let game = act(prussian, "close").expect(200);
    assert_eq!(json!([game["ending"]["by"], game["result"]["level"]]), json!(["abandonment", "unfinished"]));
    let (status, verdict) =
        verify(&server.download(&format!("games/{}/record", french.game), &french.token), &[]);
    assert_eq!(status, 0, "{verdict}");
}

#[test]
fn with_no_time_limit_a_move_can_be_claimed_after_thirty_days() {
    let Friends { server, clock, players: [french, prussian], .. } = &friends(json!({}));
    let act = |verb: &str| server.act(prussian, "/clock", json!({"do": verb, "days": 7}));
    clock.set("2027-03-31 11:00:00");
    assert!(kinds(server, prussian).is_empty());
    act("claim").expect(409);
    clock.set("2027-03-31 12:00:00");
    act("claim").expect(200);
    act("extend").expect(200);
    assert_eq!(kinds(server, french), ["move"]);
    clock.set("2027-04-07 12:00:00");
    act("claim").expect(200);
    clock.set("2027-04-14 12:00:00");
    act("close").expect(200);
}

fn history(server: &Server, who: &Player) -> Vec<String> {
    let entries = server.read(who, "/history").expect(200);
    entries.as_array().unwrap().iter().map(|entry| entry["text"].as_str().unwrap().into()).collect()
}

#[test]
fn a_reader_is_told_of_his_own_requests_as_his_own() {
    let Friends { server, players: [french, prussian], .. } = &friends(json!({"clock": {"days": 2}}));
    server.act(prussian, "/clock", json!({"do": "pause"})).expect(200);
    server.act(prussian, "/result", json!({"level": "minor", "winner": "prussian"})).expect(200);
    let texts = |who| {
        let needs = server.read(who, "/needs").expect(200);
        [needs[0]["text"].clone(), needs[1]["text"].clone()]
    };
    assert_eq!(
        texts(prussian),
        ["You have asked for a pause.", "You have proposed a minor victory for Prussian."]
    );
    assert_eq!(
        texts(french),
        ["Example player 1 asks for a pause.", "Example player 1 proposes a minor victory for Prussian."]
    );
    assert!(page(server, prussian, "").contains("Waiting for others"));
}

#[test]
fn history_tells_of_each_request_that_lapsed() {
    let Friends { server, players: [french, prussian], .. } = &friends(json!({"clock": {"days": 2}}));
    let lapses = || {
        let mut lines = history(server, prussian);
        lines.retain(|line| line.contains("lapsed"));
        lines
    };
    server.act(prussian, "/result", json!({"level": "draw"})).expect(200);
    server.act(french, "/result", json!({"level": "draw", "do": "decline"})).expect(200);
    server.act(prussian, "/result", json!({"level": "draw"})).expect(200);
    server.act(french, "/clock", json!({"do": "pause"})).expect(200);
    let at_stake = server.read(french, "/needs").text;
    assert!(at_stake.contains("Your request for a pause lapses.") && at_stake.contains("draw is declined."));
    assert!(lapses().is_empty());

    let lines_before = history(server, prussian).len();
    server.play(french, &example_move(1)).expect(201);
    assert_eq!(
        lapses(),
        [
            "The proposal of a draw lapsed unanswered, when move 1 was sent.",
            "The request for a pause lapsed unanswered, when move 1 was sent."
        ]
    );
    assert_eq!(history(server, prussian).len(), lines_before + 3);

    // An offer goes with its proposer's move, and an undo answers the request for it.
    server.act(prussian, "/result", json!({"level": "draw"})).expect(200);
    server.play(prussian, &example_move(2)).expect(201);
    server.act(french, "/undo", json!({"seq": 2})).expect(200);
    assert_eq!(lapses().len(), 2);
    server.act(prussian, "/undo", json!({"seq": 2})).expect(200);
    assert_eq!(lapses()[2..], ["The proposal of a draw lapsed unanswered, when the game went back."]);
}

#[test]
fn a_wish_to_make_the_game_public_waits_for_the_other_side_until_it_is_answered() {
    let Friends { server, players: [french, prussian], folder, .. } = &friends(json!({}));
    let consent = |who, consent: Value| server.act(who, "/publicity", consent).expect(200);
    let both = || [kinds(server, french), kinds(server, prussian)];
    let nothing_waits = [vec!["move"], vec![]];

    consent(prussian, json!({"public": true}));
    assert_eq!(both(), [vec!["publicity", "move"], vec!["(publicity)"]]);
    let words = "Example player 1 proposes to make the game public";
    assert!(server.get("/", Some(&french.token)).text.contains(words));
    let mailed = letter(&folder.path().join("mail"), "example-a@example.org", words);
    assert!(mailed.text.contains("you may agree, or decline"), "{}", mailed.text);

    // Giving one's own consent again declines, and is no proposal.
    assert_eq!(consent(french, json!({}))["publicity"]["public"], false);
    assert_eq!(both(), nothing_waits);

    consent(prussian, json!({"public": true, "delay_moves": 2}));
    assert!(server.read(french, "/needs").text.contains("see past the fog"));
    let asked = server.read(french, "/needs").expect(200)[0]["about"]["consent"].take();
    assert_eq!(consent(french, asked)["publicity"]["delay_moves"], 2);
    assert_eq!(both(), nothing_waits);

    // To show less needs nobody's leave.
    consent(french, json!({}));
    assert_eq!(both(), nothing_waits);

    server.act(french, "/concession", json!({})).expect(200);
    consent(prussian, json!({"public": true, "findings": true}));
    assert!(server.get("/", Some(&french.token)).text.contains(words), "a finished game can be shown too");
    let (status, verdict) =
        verify(&server.download(&format!("games/{}/record", french.game), &french.token), &[]);
    assert_eq!(status, 0, "{verdict}");
}

#[test]
fn a_letter_sums_up_the_opponents_move_as_its_reader_saw_it() {
    let Friends { server, players: [french, prussian], folder, .. } = &friends(json!({}));
    server.play(french, &example_move(1)).expect(201);
    server.play(prussian, &example_move(2)).expect(201);
    let in_short = |who| server.read(who, "/moves/2").expect(200)["in_short"].as_str().unwrap().to_owned();
    let mailed = letter(&folder.path().join("mail"), "example-a@example.org", "sent move 2");
    assert_ne!(in_short(french), in_short(prussian));
    assert!(mailed.text.contains(&in_short(french)), "{}", mailed.text);
    assert!(!mailed.text.contains(&in_short(prussian)), "{}", mailed.text);
}
