//! Players with no account: the link in a letter, a breach that waits, and the last letter.

use std::collections::BTreeSet;
use std::path::Path;

use reqwest::blocking::Client;
use serde_json::{Value, json};

use crate::by_reply::{ByReply, message};
use crate::harness::*;
use crate::peers::*;

const FRENCH: &str = "player0@example.org";
const ALLIED: &str = "player1@example.org";
const WAITING: &str = "so it is waiting for you";

fn save(number: usize) -> Vec<u8> {
    let name = format!("examples/nirgendorf/Saves/{number:02}-{}.bte", ["allied", "french"][number % 2]);
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// The second save, with its stray skirmishers beside their battalion.
fn mended() -> Vec<u8> {
    let (mut bytes, stray) = (save(2), b"8650752 19 10");
    let place = bytes.windows(stray.len()).position(|part| part == stray).unwrap();
    bytes[place..][..stray.len()].copy_from_slice(b"8650752 21 11");
    bytes
}

fn nirgendorf(mut terms: Value) -> Value {
    terms["played_by"] = "saves".into();
    terms["plain_replies"] = true.into();
    json!({"scenario": Server::shared().get("examples/nirgendorf", None).expect(200), "terms": terms})
}

/// The token in a letter's first link to its game.
#[track_caller]
pub fn token_in(letter: &Received) -> String {
    let after = letter.text.split_once("?letter=").expect(&letter.text).1;
    after.chars().take_while(|c| c.is_ascii_hexdigit() || *c == '-').collect()
}

/// Follows a link as a browser with no cookie does, and gives the cookie and the page.
fn open(server: &Server, path: &str, token: &str) -> (String, Answer) {
    let client = Client::builder().redirect(reqwest::redirect::Policy::none()).build().unwrap();
    let sent_on = client.get(format!("{}{path}?letter={token}", server.url)).send().unwrap();
    assert_eq!(sent_on.headers()["location"], path);
    let cookie = sent_on.headers().get("set-cookie").map_or("", |line| line.to_str().unwrap());
    let cookie = cookie.split(';').next().unwrap().to_owned();
    let page = Answer::to(client.get(format!("{}{path}", server.url)).header("cookie", &cookie));
    (cookie, page)
}

/// Sends a form of the game's page, as its script does.
fn press(server: &Server, game: &str, letter: &Received, route: &str, body: Value) -> Value {
    let path = if route == "audit" { format!("/games/{game}/audit") } else { format!("/games/{game}") };
    let (cookie, page) = open(server, &path, &token_in(letter));
    let route = format!("/api/v1/games/{game}/{route}");
    assert!(page.text.contains(&format!("data-post=\"{route}\"")), "{route}: {}", page.text);
    let csrf = page.text.split_once("data-csrf=\"").unwrap().1.split('"').next().unwrap();
    let request =
        || server.request(reqwest::Method::POST, &route, None).header("cookie", &cookie).json(&body);
    Answer::to(request()).expect(403);
    Answer::to(request().header("x-csrf-token", csrf)).expect(200)
}

#[test]
fn two_players_with_no_account_play_nirgendorf_from_invitation_to_agreed_result() {
    let (smtp, imap, folder) = (Smtp::new(), Imap::start(None), tempfile::tempdir().unwrap());
    let (_running, inbox) = (smtp.run(), smtp.inbox());
    let (server, _) = Server::apart(
        folder.path(),
        smtp.arbiter().env("ARBITER_IMAP_URL", &imap.url).env("ARBITER_IMAP_SECONDS", "1"),
    );
    let organiser = server.account("Example organiser");
    let mut request = nirgendorf(json!({"clock": {"days": 7}}));
    request["umpire"] = "none".into();
    let created = server.create(&organiser, request, &["french", "allied"]);
    let id = created["id"].as_str().unwrap();
    let mut read = BTreeSet::new();
    let mut next = |to: &str, is_it: &dyn Fn(&Received) -> bool| {
        let is_new = |letter: &Received| letter.to == to && !read.contains(&letter.id) && is_it(letter);
        let found = eventually(|| letters_in(&inbox).into_iter().find(is_new));
        read.insert(found.id.clone());
        found
    };
    let saying = |words: &'static str| move |letter: &Received| letter.text.contains(words);
    let bringing = |bytes: Vec<u8>| move |letter: &Received| letter.files.iter().any(|file| file.1 == bytes);
    let reply = |letter: &Received, bytes: &[u8]| {
        imap.deliver(&message(&letter.to, &letter.reply_to, "", Some(("turn.bte", bytes))))
    };
    let press = |letter: &Received, route, body| press(&server, id, letter, route, body);

    let [french, allied] = [FRENCH, ALLIED].map(|player| next(player, &saying("/join/")));
    imap.deliver(&message(ALLIED, &allied.reply_to, "", None));
    reply(&french, &save(1));

    // A breach is held, and mended.
    reply(&next(ALLIED, &bringing(save(1))), &save(2));
    let held = next(ALLIED, &saying(WAITING));
    assert!(held.text.contains("skirmisher-tether") && held.text.contains("would learn"), "{}", held.text);
    reply(&held, &mended());
    let french = next(FRENCH, &bringing(mended()));
    assert!(!french.text.contains("skirmisher-tether"), "{}", french.text);

    press(&french, "clock", json!({"do": "absence", "days": 3}));
    next(ALLIED, &saying("Example player 0 is away from"));

    // They talk, with a file and without.
    imap.deliver(&message(FRENCH, &french.reply_to, "I am in hospital for two weeks.", None));
    next(ALLIED, &saying("in hospital for two weeks"));
    imap.deliver(&message(
        FRENCH,
        &french.reply_to,
        "Your guns are a nuisance.",
        Some(("turn.bte", &save(3))),
    ));
    let allied = next(ALLIED, &bringing(save(3)));
    assert!(allied.text.contains("Your guns are a nuisance."), "{}", allied.text);
    reply(&allied, &save(4));

    // A breach is held, sent, and played again.
    reply(&next(FRENCH, &bringing(save(4))), &save(5));
    let held = next(FRENCH, &saying(WAITING));
    assert_eq!(press(&held, "held-save", json!({}))["seq"], 5);
    let allied = next(ALLIED, &bringing(save(5)));
    assert!(allied.text.contains("no longer ask"), "{}", allied.text);
    let step = |verb, seq| json!({"seq": seq, "rule": "night-movement", "do": verb, "text": "Example"});
    press(&held, "findings", step("explain", 5));
    press(&allied, "findings", step("ask_replay", 5));
    press(&next(FRENCH, &saying("asked for the turn again")), "undo", json!({"seq": 5}));
    reply(&next(FRENCH, &saying("agreed to undo")), &save(5));
    press(&next(FRENCH, &saying(WAITING)), "held-save", json!({}));
    let mut letter = next(ALLIED, &bringing(save(5)));
    press(&letter, "findings", step("let_stand", 6));

    for number in 6..=15 {
        let [mover, other] = if number % 2 == 0 { [ALLIED, FRENCH] } else { [FRENCH, ALLIED] };
        reply(&letter, &save(number));
        if [7, 12].contains(&number) {
            press(&next(mover, &saying(WAITING)), "held-save", json!({}));
        }
        letter = next(other, &bringing(save(number)));
    }
    let draw = json!({"level": "draw"});
    press(&letter, "result", draw.clone());
    press(&next(FRENCH, &saying("proposes that the result")), "result", draw);

    for player in [FRENCH, ALLIED] {
        let last = next(player, &saying("The game is over"));
        for told in [
            "a draw",
            "French lost",
            "Objectives:",
            "enalties",
            "against Allied: first",
            "/story?",
            "/audit?",
        ] {
            assert!(last.text.contains(told), "{told}: {}", last.text);
        }
        for page in ["story", "audit"] {
            assert_eq!(open(&server, &format!("/games/{id}/{page}"), &token_in(&last)).1.status, 200);
        }
        if player == FRENCH {
            press(&last, "audit", json!({}));
        }
        let (_, audit) = open(&server, &format!("/games/{id}/audit"), &token_in(&last));
        assert!(audit.text.contains("Is the record genuine?"));
        for token in [&token_in(&last), &organiser, OPERATOR] {
            let (status, verdict) = verify(&server.download(&format!("games/{id}/record"), token), &[]);
            assert!(status == 0 && verdict.contains("unsigned, by the link in a letter"), "{verdict}");
        }
    }
    let invited =
        letters_in(&inbox).into_iter().find(|letter| letter.to == FRENCH && letter.text.contains("?mail="));
    let late = server.join(&Server::as_mailed(&created["seats"][0], &invited.unwrap().text), None);
    let history = server.read(&late, "/history").text;
    assert!(history.contains("Example player 1 asked for the turn again") && history.contains("(Unsigned"));
    assert_eq!(verify(&server.download(&format!("games/{id}/record"), &late.token), &[]).0, 0);
}

/// After the French side's first move.
fn begun(terms: Value) -> ByReply {
    let mut request = nirgendorf(terms);
    request["confirmed"] = true.into();
    let game = ByReply::between(request, ["french", "allied"]);
    send(&game, FRENCH, &save(1));
    game
}

fn send(game: &ByReply, from: &str, bytes: &[u8]) -> String {
    answer_latest(game, from, "", Some(("turn.bte", bytes)))
}

fn answer_latest(game: &ByReply, from: &str, text: &str, file: Option<(&str, &[u8])>) -> String {
    let move_named =
        |address: &String| address.split(['-', '@']).nth(1).and_then(|seq| seq.parse::<i32>().ok());
    let address =
        game.letters_to(from).into_iter().map(|letter| letter.reply_to).max_by_key(move_named).unwrap();
    let request = game.server.request(reqwest::Method::POST, "mail", Some(OPERATOR));
    Answer::to(request.body(message(from, &address, text, file))).expect(200).to_string()
}

fn with_file(game: &ByReply, to: &str, bytes: &[u8]) -> Received {
    eventually(|| {
        game.letters_to(to).into_iter().find(|letter| letter.files.iter().any(|file| file.1 == bytes))
    })
}

fn sql(game: &ByReply, statement: &str) -> Vec<String> {
    Server::sql_at(&game.database, statement).unwrap()
}

fn as_umpire(game: &ByReply, route: &str, body: Value) {
    game.server.post(&format!("games/{}/{route}", game.id()), Some(OPERATOR), body).expect(200);
}

#[test]
fn a_held_save_outlasts_a_refused_reply_and_a_restart_and_goes_after_a_day() {
    let mut game = begun(json!({}));
    let told_before = game.letters_to(FRENCH).len();
    assert!(send(&game, ALLIED, &save(2)).contains("waits for your word"));
    assert!(send(&game, ALLIED, &save(1)).contains("refused"));
    assert_eq!(game.letters_to(FRENCH).len(), told_before);
    game.server.stop("KILL");
    sql(&game, "update held_saves set held_at = held_at - interval '1 day'");
    game.server = Server::launch(game.folder.path(), arbiter().env("DATABASE_URL", &game.database));
    with_file(&game, FRENCH, &save(2));
    assert!(sql(&game, "select seat::text from held_saves").is_empty());
    assert!(game.letters_to(ALLIED).iter().any(|letter| letter.text.contains("move 2")));
}

#[test]
fn a_held_save_goes_before_the_deadline_and_is_not_held_close_to_it_or_against_the_terms() {
    let due_in = |game: &ByReply, minutes: i64| {
        let began = chrono::Utc::now() - chrono::TimeDelta::days(2) + chrono::TimeDelta::minutes(minutes);
        let change = format!("jsonb_set(affairs::jsonb, '{{timing,began}}', '{}')", json!(began));
        sql(game, &format!("update games set affairs = {change}"));
    };
    let game = begun(json!({"clock": {"days": 2}}));
    assert!(send(&game, ALLIED, &save(2)).contains("waits for your word"));
    due_in(&game, 59);
    with_file(&game, FRENCH, &save(2));

    let late = begun(json!({"clock": {"days": 2}}));
    due_in(&late, 30);
    for game in [late, begun(json!({"hold_breaches": false}))] {
        assert!(send(&game, ALLIED, &save(2)).contains("move 2"));
    }
}

#[test]
fn a_held_save_lapses_when_the_game_moves_on() {
    let changes = [
        ("undo", json!({"seq": 1, "reason": "Example"})),
        ("result", json!({"level": "draw", "reason": "Example"})),
        ("seats/2/replacement", json!({"name": "Example substitute"})),
    ];
    for (route, body) in changes {
        let game = begun(json!({}));
        send(&game, ALLIED, &save(2));
        let token = token_in(&game.letter(ALLIED, WAITING));
        as_umpire(&game, route, body);
        let pressed = game.server.post(&format!("games/{}/held-save", game.id()), Some(&token), json!({}));
        eventually(|| sql(&game, "select seat::text from held_saves").is_empty().then_some(()));
        assert_eq!(sql(&game, "select seq::text from games"), ["1"]);
        if route.starts_with("seats") {
            pressed.expect(401);
            game.server.post(&format!("letters/{token}/renewal"), None, json!({})).expect(404);
        } else {
            pressed.refused(409, "No save of yours");
            game.letter(ALLIED, "has not been sent");
        }
    }
}

#[test]
fn a_link_changes_nothing_opens_one_seat_and_once_lapsed_mails_a_fresh_one() {
    let game = begun(json!({}));
    let (server, page) = (&game.server, format!("/games/{}", game.id()));
    let token = token_in(&with_file(&game, ALLIED, &save(1)));
    game.letters_to(ALLIED);
    let stored =
        || sql(&game, "select seats::text from seats union all select sha256 from entries order by 1");
    let before = stored();
    for tail in ["", "/moves/1", "/story", "/rules", ""] {
        assert_eq!(open(server, &format!("{page}{tail}"), &token).1.status, 200);
    }
    assert_eq!(stored(), before);
    let read = |token: &str| server.get(&format!("games/{}", game.id()), Some(token));
    assert_eq!(read(&token).expect(200)["side"], "allied");
    for forged in ["-1-1-", "-2-9-"].map(|other| token.replace("-2-1-", other)) {
        read(&forged).expect(401);
    }
    let other = server.create(OPERATOR, nirgendorf(json!({})), &["french", "allied"]);
    server.get(&format!("games/{}", other["id"].as_str().unwrap()), Some(&token)).expect(401);
    server.post("/session", Some(&token), json!({"token": token, "key": Key::new().public()})).expect(403);

    send(&game, ALLIED, &mended());
    read(&token).expect(200);
    let answer = send(&game, FRENCH, &save(3));
    assert!(answer.contains("as move 3"), "{answer}");
    read(&token).refused(409, "moved on");
    assert!(open(server, &page, &token).1.text.contains("Mail me a fresh link"));
    for said in ["on its way", "within the last hour"] {
        assert!(server.post(&format!("letters/{token}/renewal"), None, json!({})).text.contains(said));
    }
    let mut fresh = game.letters_to(ALLIED);
    fresh.retain(|letter| letter.text.contains("Here is the fresh link"));
    assert_eq!(fresh.len(), 1);
    let token = token_in(&fresh[0]);

    press(server, game.id(), &fresh[0], "concession", json!({}));
    game.letter(FRENCH, "a major victory for French");
    assert_sound(server, game.id());
    sql(&game, "update seats set email = 'another@example.org' where number = 2");
    read(&token).expect(401);
}

#[test]
fn after_the_last_turn_the_last_letter_asks_for_the_result() {
    let mut short = scenario();
    short["clock"]["turns"] = 1.into();
    let game = ByReply::start(json!({"scenario": short, "confirmed": true}));
    for player in [FRENCH, ALLIED] {
        assert!(answer_latest(&game, player, "pass", None).contains("accepted"));
    }
    let [french, prussian] = [FRENCH, ALLIED].map(|player| game.letter(player, "Who won?"));
    press(&game.server, game.id(), &french, "result", json!({"level": "draw"}));
    let agreed = press(&game.server, game.id(), &prussian, "result", json!({"level": "draw"}));
    assert_eq!(agreed["result"]["level"], "draw");
}
