//! Notices, sealed turns and plain replies, with real SMTP and IMAP servers.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::harness::*;
use crate::peers::*;

const FRENCH: &str = "player0@example.org";
const PRUSSIAN: &str = "player1@example.org";

fn message(from: &str, to: &str, text: &str, file: Option<(&str, &[u8])>) -> String {
    let attachment = file.map(|(name, bytes)| {
        let headers = format!("Content-Type: text/plain; name=\"{name}\"\nContent-Disposition: attachment\nContent-Transfer-Encoding: base64");
        format!("--b\n{headers}\n\n{}\n", BASE64_STANDARD.encode(bytes))
    });
    format!(
        "From: Example <{from}>\nTo: {to}\nMessage-ID: <{}@example.org>\nContent-Type: multipart/mixed; boundary=b\n\n\
         --b\nContent-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n{text}\n{}--b--\n",
        uuid::Uuid::new_v4(),
        attachment.unwrap_or_default()
    )
}

#[test]
fn a_game_is_played_by_mail_alone() {
    let (smtp, imap, folder) = (Smtp::new(), Imap::start(), tempfile::tempdir().unwrap());
    let (_running, inbox) = (smtp.run(), smtp.inbox());
    let (server, _) = Server::apart(
        folder.path(),
        smtp.arbiter().env("ARBITER_IMAP_URL", &imap.url).env("ARBITER_IMAP_SECONDS", "1"),
    );
    let game = server.create(
        OPERATOR,
        json!({"scenario": scenario(), "terms": {"plain_replies": true}}),
        &["french", "prussian"],
    );
    let [french, prussian] =
        [FRENCH, PRUSSIAN].map(|player| letter(&inbox, player, "you are invited").reply_to);

    let orders = std::fs::read_to_string(example("turn-1-french.txt"))
        .unwrap()
        .replace('é', "=C3=A9")
        .replace('à', "=C3=A0");
    let quoted = "On Monday, Arbiter <arbiter@example.org> wrote:\n> f1 to 1,1";
    let first = message(
        FRENCH,
        &french,
        &format!("Note: Good luck\n{orders}\n{quoted}"),
        Some(("game.bte", b"caf\xe9\r\n\n")),
    );
    imap.deliver(&first);
    imap.deliver(&format!("Received: again\n{first}"));
    letter(&inbox, FRENCH, "accepted as move 1");
    letter(&inbox, FRENCH, "sent move 1 for french, unsigned");
    assert_eq!(
        letters_in(&inbox).iter().filter(|letter| letter.to == PRUSSIAN).count(),
        1,
        "he has not confirmed"
    );

    imap.deliver(&format!("Auto-Submitted: auto-replied\n{}", message(PRUSSIAN, &prussian, "pass", None)));
    imap.deliver(&message(FRENCH, &prussian, "pass", None));
    letter(&inbox, FRENCH, "must come from the address");
    imap.deliver(&message(PRUSSIAN, &prussian, "Count me in.\n\nFrom: Arbiter\nSent: Monday\n\npass", None));
    let handed = letter(&inbox, PRUSSIAN, "It is your move");
    assert!(handed.text.contains("Good luck") && handed.files[0].0.ends_with(".bte"));
    assert_eq!(handed.files.iter().map(|(_, bytes)| &bytes[..]).collect::<Vec<_>>(), [b"caf\xe9\r\n\n"]);

    imap.deliver(&message(PRUSSIAN, &prussian, "Reserve husars to 20,3", None));
    letter(&inbox, PRUSSIAN, "did you mean \"Reserve hussars\"");
    for seq in 2..=4 {
        let (from, to) = [(PRUSSIAN, &prussian), (FRENCH, &french)][seq % 2];
        imap.deliver(&message(from, to, "Here it is.", Some(("turn (1).JSON", &example_move(seq)))));
        letter(&inbox, FRENCH, &format!("sent move {seq}"));
    }
    let night = letter(&inbox, PRUSSIAN, "sent move 3");
    assert!(
        night.text.contains("/rules#night-combat")
            && night.html.contains("/rules#night-combat\">night-combat</a>")
    );
    assert_eq!(night.thread, handed.thread);
    assert!(letter(&inbox, PRUSSIAN, "sent move 4").text.contains("Reserve hussars"));
    let to_french: Vec<_> = letters_in(&inbox).into_iter().filter(|letter| letter.to == FRENCH).collect();
    assert!(!format!("{to_french:?}").contains("hussars"));
    assert_eq!(to_french.iter().filter(|letter| letter.text.contains("accepted as move 1")).count(), 1);
    let turns =
        server.get(&format!("games/{}/turns", game["id"].as_str().unwrap()), Some(OPERATOR)).expect(200);
    assert_eq!(json!([turns[3]["unsigned"], turns[4]]), json!([true, null]));
}

#[test]
fn a_sealed_turn_is_its_signers_whoever_forwards_it() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    let game =
        server.create(OPERATOR, json!({"scenario": scenario(), "confirmed": true}), &["french", "prussian"]);
    let run = |arguments: &[&str]| {
        succeed(arbiter().args(arguments).env("ARBITER_HOME", "home").current_dir(&folder))
    };
    run(&["join", game["seats"][0]["invitation"].as_str().unwrap(), "--server", &server.url]);
    let seal = |turn: &str| {
        run(&["seal", example(turn).to_str().unwrap(), "--previous", game["head"].as_str().unwrap()]);
        std::fs::read_to_string(folder.path().join("sealed-turn.txt")).unwrap()
    };
    let ingest = |message: &str| {
        String::from_utf8(
            piped(arbiter().args(["mail", "ingest"]).env("DATABASE_URL", &database), message).stdout,
        )
        .unwrap()
    };
    let (inbox, friend) = (folder.path().join("mail"), "friend@example.org");
    let attached =
        |sealed: &str| message(friend, "arbiter@localhost", "", Some(("sealed-turn.txt", sealed.as_bytes())));

    assert!(ingest(&attached(&seal("turn-2-french.json"))).contains("refused"));
    letter(&inbox, FRENCH, "this file is for turn 2");
    assert!(!letter(&inbox, friend, "refused").text.contains("turn 2"));

    let sealed = seal("turn-1-french.json");
    assert!(ingest(&attached(&sealed[..300])).contains("cut short"));
    assert!(ingest(&format!("Return-Path: <>\n{}", attached(&sealed))).contains("not answered"));
    assert!(
        ingest(&format!("From: {friend}\nContent-Type: message/rfc822\n\n{}", attached(&sealed)))
            .contains("It was accepted as move 1")
    );
    assert!(
        ingest(&format!("From: {friend}\n\n> {}", sealed.replace('\n', " \r\n> ")))
            .contains("already accepted as move 1")
    );
    letter(&inbox, FRENCH, "signed receipt");

    let private = letter(&inbox, PRUSSIAN, "It is your move").reply_to;
    assert!(ingest(&message(PRUSSIAN, &private, "pass", None)).contains("only signed turns"));
}

#[test]
fn no_notice_is_lost_or_doubled_over_an_outage_a_crash_and_two_instances() {
    let (smtp, folder) = (Smtp::new(), tempfile::tempdir().unwrap());
    let running = smtp.run();
    let (server, database) = Server::apart(folder.path(), &mut smtp.arbiter());
    let players = server.seat(json!({"scenario": scenario(), "confirmed": true}), ["french", "prussian"]);
    let play =
        |server: &Server, seq: usize| server.play(&players[(seq + 1) % 2], &example_move(seq)).expect(201);
    let sql = |statement: &str| Server::sql_at(&database, statement).unwrap();
    play(&server, 1);
    eventually(|| sql("select id::text from outbox").is_empty().then_some(()));
    drop(running);
    play(&server, 2);
    let waiting = eventually(|| {
        Some(sql("select id::text from outbox where attempts > 0")).filter(|ids| ids.len() == 2)
    });
    sql("update outbox set attempts = 5");
    assert_eq!(server.get("undelivered", Some(&players[0].token)).expect(200)[1]["to"], "Example player 1");
    server.stop("KILL");

    let instances =
        [0, 1].map(|_| Server::launch(folder.path(), smtp.arbiter().env("DATABASE_URL", &database)));
    let _running = smtp.run();
    instances[0].post("undelivered", Some(OPERATOR), json!({})).expect(200);
    (3..=6).for_each(|seq| drop(play(&instances[seq % 2], seq)));
    eventually(|| sql("select id::text from outbox").is_empty().then_some(()));
    let letters = letters_in(&smtp.inbox());
    let ids: BTreeSet<_> = letters.iter().map(|letter| letter.id.clone()).collect();
    assert_eq!((letters.len(), ids.len()), (14, 14), "two invitations, and six moves to each side");
    assert!(waiting.iter().all(|id| ids.contains(&format!("{id}@example.org"))));
}

#[test]
fn an_address_is_confirmed_before_it_gets_more_than_its_invitation_and_then_signs_in() {
    let folder = tempfile::tempdir().unwrap();
    let ((server, database), inbox) = (
        Server::apart(folder.path(), arbiter().env("ARBITER_OPEN_SIGN_UP", "true")),
        folder.path().join("mail"),
    );
    let [french, prussian] = server.example_game();
    let link = |to, path: &str| {
        letter(&inbox, to, path).text.split(path).nth(1).unwrap().split(' ').next().unwrap().to_owned()
    };
    let settled = || {
        eventually(|| {
            Server::sql_at(&database, "select id::text from outbox").unwrap().is_empty().then_some(())
        });
        letters_in(&inbox).len()
    };
    server.play(&french, &example_move(1)).expect(201);
    server.post("links/mail", None, json!({"email": FRENCH})).expect(200);
    assert_eq!(settled(), 2);

    let seat = format!("mail/{}", link(PRUSSIAN, "/mail/"));
    server.post(&seat, None, json!({"confirm": true})).refused(403, "signed in");
    server
        .post(&seat, Some(&prussian.token), json!({"confirm": true, "notices": {"own_moves": false}}))
        .expect(200);
    letter(&inbox, PRUSSIAN, "It is your move");
    server.play(&prussian, &example_move(2)).expect(201);
    assert_eq!(settled(), 3);

    let new = "new@example.org";
    server.post("me", Some(&french.token), json!({"email": new})).expect(200);
    let confirmation = json!({"link": link(new, "/confirm/"), "key": Key::new().public()});
    server.post("links/accept", None, confirmation.clone()).expect(404);
    server.post("me/address", Some(&french.token), json!({"link": confirmation["link"]})).expect(200);
    for (address, name, games) in [(new, None, 1), ("stranger@example.org", Some("Example"), 0)] {
        server.post("links/mail", None, json!({"email": address, "name": name})).expect(200);
        let token = &server
            .post(
                "links/accept",
                None,
                json!({"link": link(address, "/sign-in/"), "key": Key::new().public()}),
            )
            .expect(200)["token"];
        assert_eq!(server.get("games", token.as_str()).expect(200).as_array().unwrap().len(), games);
    }
    Server::shared()
        .post("links/mail", None, json!({"email": new, "name": "Example"}))
        .refused(403, "by invitation only");
}
