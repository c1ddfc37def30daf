//! The game's own file always gets through, and nothing else does.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::by_reply::*;
use crate::ford::{self, zipped};
use crate::harness::*;
use crate::peers::*;

fn in_custody() -> ByReply {
    ByReply::start(json!({"title": "Example", "sides": ["french", "prussian"], "confirmed": true}))
}

fn names(letter: &Received) -> Vec<&str> {
    letter.files.iter().map(|(name, _)| &**name).collect()
}

/// Its game unpacks to more than any limit.
fn vassal_log(version: &str, filling: u8) -> Vec<u8> {
    let module = format!(
        "<?xml version=\"1.0\"?><data version=\"1\"><version>{version}</version><name>Example &amp; Co</name></data>"
    );
    zipped(&[("savedGame", &vec![filling; 33 << 20]), ("moduledata", module.as_bytes())])
}

#[test]
fn a_vassal_log_is_named_and_not_opened_and_another_version_is_caught() {
    let game = in_custody();
    let first = vassal_log("1.0", 1);
    assert!(game.reply(FRENCH, "", &[("turn.vlog", &first)]).contains("as move 1"));
    assert_eq!(
        game.letter(PRUSSIAN, "VASSAL file of the module \"Example & Co\", version 1.0").files[0].1,
        first
    );

    let second = vassal_log("1.1", 2);
    assert!(game.reply(PRUSSIAN, "", &[("turn.vlog", &second)]).contains("refused"));
    game.letter(PRUSSIAN, "version 1.1, and the last was of");
    assert!(game.reply(PRUSSIAN, "Custody", &[("turn.vlog", &second)]).contains("as move 2"));
    assert!(game.reply(FRENCH, "", &[("move", b"GMOV\0\x01")]).contains("as move 3"));
    game.letter(PRUSSIAN, "a CyberBoard move");
}

#[test]
fn custody_takes_any_other_games_file() {
    let server = Server::shared();
    let players = server.seat(json!({"title": "Example", "sides": ["a", "b"]}), ["a", "b"]);
    let vast = zipped(&[("state", &vec![0; 33 << 20])]);
    let files: [(&str, &[u8]); 4] = [
        ("turn.ema", b"{\0\x01\xff"),
        ("turn.sav", b"{ move 1 to 3,4"),
        ("turn.zip", &vast),
        ("war.cpd", b"Turn 1\nmove to 3,4"),
    ];
    for (file, player) in files.into_iter().zip(players.iter().cycle()) {
        ford::send(server, player, &[file]).expect(201);
    }
}

#[test]
fn what_belongs_with_a_save_travels_with_it_under_its_own_name() {
    let game = in_custody();
    let campaign = ("Example war.cpf", ford::BTL.as_bytes());
    let mac_metadata = ("Example war.bte", &b"\0\x05\x16\x07\0\x02\0\0"[..]);
    game.reply(FRENCH, "f1 to 8,5 was bold", &[mac_metadata, ("Example war.bte", b"one"), campaign]);
    assert_eq!(names(&game.letter(PRUSSIAN, "sent move 1")), ["Example war.bte", "Example war.cpf"]);
    assert!(game.reply(PRUSSIAN, "", &[("Example war.bte", b"two"), campaign]).contains("as move 2"));
    game.reply(FRENCH, "", &[("war replay.bte", b"three"), ("war.bte", b"four")]);
    assert_eq!(names(&game.letter(PRUSSIAN, "sent move 3")), ["war replay.bte", "war.bte"]);
    assert_sound(&game.server, game.id());
}

#[test]
fn a_picture_a_key_or_a_wrapped_mail_uses_no_move() {
    let game = in_custody();
    let strays: [(&str, &[u8]); 5] = [
        ("image001", b"\x89PNG\r\n"),
        ("logo.bmp", b"BM"),
        ("OpenPGP_0x1234.asc", b"-----BEGIN PGP PUBLIC KEY BLOCK-----"),
        ("smime.p7m", b"0\x80\x06"),
        ("war.cpd", b"Turn 1"),
    ];
    for stray in strays {
        assert!(game.reply(FRENCH, "Back on Monday", &[stray]).contains("no turn was taken"), "{}", stray.0);
    }
    game.letter(FRENCH, "neither signed nor encrypted");
    game.reply(FRENCH, "", &[&strays[..], &[("turn.gam", b"state")]].concat());
    assert_eq!(game.letter(PRUSSIAN, "sent move 1").files.len(), 1);
}

#[test]
fn chat_beside_the_games_file_refuses_nothing() {
    for played_by in [None, Some("saves")] {
        let request = json!({"scenario": scenario(), "confirmed": true, "terms": {"played_by": played_by}});
        let game = ByReply::start(request);
        let said =
            game.reply(FRENCH, "Turn 7\nI sent f1 off to 8,5, you will see", &[("game.bte", b"opaque")]);
        assert!(said.contains("as move 1"), "{said}");
        if played_by.is_none() {
            game.letter(FRENCH, "was not read as orders");
        }
        assert_eq!(game.letter(PRUSSIAN, "sent move 1").text.contains("you will see"), played_by.is_some());
    }
}

#[test]
fn the_refusal_of_a_stale_file_links_to_the_present_one() {
    let game = in_custody();
    game.reply(FRENCH, "", &[("game.bte", b"one")]);
    game.reply(PRUSSIAN, "", &[("game.bte", b"two")]);
    assert!(game.reply(FRENCH, "", &[("game.bte", b"one")]).contains("refused"));
    let refusal = game.letter(FRENCH, "The file to play from is at").text;
    let link = refusal.split(' ').find(|word| word.contains("?key=")).unwrap();
    let path = &link[link.find("/api/").unwrap()..];
    assert_eq!(game.server.get(path, None).text, "two");
    game.server.get(&format!("{path}0"), None).expect(404);
    game.server.get(&path.replace("/turns/2/", "/turns/1/"), None).expect(404);
}

#[test]
fn a_file_from_the_twin_of_a_mirrored_pair_is_another_games() {
    let server = Server::shared();
    let organiser = server.account("Example twin organiser");
    let request = json!({"title": "Example", "format": "own", "mirrored": true, "template": {"sides": ["a", "b"], "title": "Example"}});
    let event = format!(
        "tournaments/{}",
        server.post("tournaments", Some(&organiser), request).expect(201)["id"].as_str().unwrap()
    );
    let roster = server.request(reqwest::Method::POST, &format!("{event}/entrants"), Some(&organiser));
    Answer::to(roster.body("Example 1\nExample 2\n")).expect(200);
    let round = server
        .post(&format!("{event}/rounds"), Some(&organiser), json!({"round": 1, "pairings": [[1, 2]]}))
        .expect(201);
    let [first, second] = [0, 1].map(|leg| server.join(&round["games"][leg]["seats"][0], None));
    ford::send(server, &first, &[("game.bte", b"opening")]).expect(201);
    ford::send(server, &second, &[("game.bte", b"opening")]).refused(422, "another game's file");
    ford::send(server, &second, &[("game.bte", b"his own opening")]).expect(201);
}

#[test]
fn a_12_mib_attachment_is_piped_to_a_server() {
    let game = in_custody();
    let file: Vec<_> = (0..12 << 20).map(|place: u32| place.to_le_bytes()[0] | 0x80).collect();
    let encoded = BASE64_STANDARD.encode(&file);
    let lines = encoded
        .as_bytes()
        .chunks(76)
        .map(|line| str::from_utf8(line).unwrap())
        .collect::<Vec<_>>()
        .join("\r\n");
    let to = game.letter(FRENCH, "you are invited").reply_to;
    let mail = format!(
        "From: {FRENCH}\nTo: {to}\nContent-Type: application/octet-stream; name=game.bte\nContent-Transfer-Encoding: base64\n\n{lines}"
    );
    let mut ingest = arbiter();
    ingest.args(["mail", "ingest", "--server", &game.server.url]).env("ARBITER_ADMIN_TOKEN", OPERATOR);
    assert!(String::from_utf8(piped(&mut ingest, &mail).stdout).unwrap().contains("as move 1"));
    let too_large = format!("{mail}{}", "A".repeat((40 << 20) + 1 - mail.len()));
    assert!(
        String::from_utf8(piped(&mut ingest, &too_large).stdout)
            .unwrap()
            .contains("over the limit of 40 MiB")
    );
}

#[test]
fn a_part_played_file_is_left_for_a_teammate_who_is_told() {
    let host = in_custody();
    let request =
        json!({"title": "Team", "sides": ["a", "b"], "confirmed": true, "terms": {"plain_replies": true}});
    let created = host.server.create(OPERATOR, request, &["a", "b", "a"]);
    let id = created["id"].as_str().unwrap();
    let teammate = "player2@example.org";
    let of_game =
        |to| host.letters_to(to).into_iter().filter(|letter| letter.thread.contains(id)).collect::<Vec<_>>();
    let reply = |from, to: &str, text, bytes: &[u8]| {
        let mail = message(from, to, text, Some(("game.bte", bytes)));
        Answer::to(host.server.request(reqwest::Method::POST, "mail", Some(OPERATOR)).body(mail)).text
    };

    let said = reply(FRENCH, &of_game(FRENCH)[0].reply_to, "For player 2: the left wing is yours", b"half");
    assert!(said.contains("mailed to Example player 2"), "{said}");
    let left = host.letter(teammate, "the left wing is yours");
    assert_eq!(left.files, [("game.bte".into(), b"half".into())]);
    assert_eq!(of_game(PRUSSIAN).len(), 1, "only his invitation");

    let mate = host.server.join(&created["seats"][2], None);
    let form = reqwest::blocking::multipart::Form::new().text("file", "more");
    Answer::to(
        host.server
            .request(reqwest::Method::POST, &format!("games/{id}/drafts"), Some(&mate.token))
            .multipart(form),
    )
    .expect(200);
    assert_eq!(host.letter(FRENCH, "Example player 2 has left").files[0].1, b"more");

    assert!(reply(teammate, &left.reply_to, "Send", b"whole").contains("as move 1"));
    assert_eq!(host.letter(PRUSSIAN, "sent move 1").files[0].1, b"whole");
}

#[test]
fn an_address_confirmed_by_reply_gets_no_more_once_the_player_joins_with_another() {
    let game = ByReply::start(json!({"scenario": scenario()}));
    game.reply(PRUSSIAN, "Count me in.", &[]);
    game.server.join(&game.game["seats"][1], Some(&game.server.account("Example other")));
    let before = game.letters_to(PRUSSIAN).len();
    game.reply(FRENCH, "pass", &[]);
    assert_eq!(game.letters_to(PRUSSIAN).len(), before);
    assert!(game.reply(PRUSSIAN, "pass", &[]).contains("must come from the address"));
    assert!(game.letters_to(PRUSSIAN).iter().all(|letter| !letter.text.contains("sent move 1")));
}

#[test]
fn a_mailed_shortcut_or_archive_uses_no_move_and_its_sender_is_told_why() {
    let game = in_custody();
    for (name, advice) in [("game.bte.lnk", "send the file itself"), ("game.7z", "send what is in it")] {
        assert!(game.reply(FRENCH, "", &[(name, b"an example")]).contains("no turn was taken"), "{name}");
        game.letter(FRENCH, advice);
    }
}
