//! Notices, sealed turns and plain replies, with real SMTP and IMAP servers.

use std::collections::BTreeSet;

use serde_json::json;

use crate::by_reply::*;
use crate::ford;
use crate::harness::*;
use crate::peers::*;

#[test]
fn a_game_is_played_by_mail_alone() {
    let (smtp, imap, folder) = (Smtp::new(), Imap::start(None), tempfile::tempdir().unwrap());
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
    letter(&inbox, FRENCH, "sent move 1 for French, unsigned");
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
    assert!(night.text.contains("#night-combat") && night.html.contains("#night-combat\">night-combat</a>"));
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
fn mail_goes_and_comes_over_tls_and_only_to_a_server_that_proves_itself() {
    let folder = tempfile::tempdir().unwrap();
    let certificate = certificate(folder.path());
    for (flag, is_wrapped) in [("smtps", true), ("tls", false)] {
        let (smtp, imap) = (Smtp::new(), Imap::start(Some(&certificate)));
        let _running = smtp.run_with(&["cert", "key"].map(|part| format!("--{flag}{part}={certificate}")));
        let (suffix, imap_url) = match is_wrapped {
            true => ("s", format!("imaps://arbiter:p%40ss@{AS_IF_REMOTE}:{}", imap.tls_port)),
            false => ("", imap.url.replace("127.0.0.1", AS_IF_REMOTE)),
        };
        let command = || {
            let mut command = smtp.arbiter();
            command.env("ARBITER_SMTP_URL", format!("smtp{suffix}://{AS_IF_REMOTE}:{}", smtp.port));
            command.env("ARBITER_IMAP_URL", &imap_url).env("ARBITER_IMAP_SECONDS", "1");
            command
        };
        let (wary, database) = Server::apart(folder.path(), &mut command());
        let request = json!({"scenario": scenario(), "terms": {"plain_replies": true}});
        wary.create(OPERATOR, request, &["french", "prussian"]);
        let errors =
            || Server::sql_at(&database, "select error from outbox where attempts > 0").unwrap().pop();
        assert!(eventually(errors).contains("certificate"));
        let is_refusal = |line: &String| line.contains("the mailbox") && line.contains("certificate");
        eventually(|| wary.log.lock().unwrap().iter().any(is_refusal).then_some(()));
        drop(wary);

        Server::sql_at(&database, "update outbox set due_at = created_at").unwrap();
        let trust = [("SSL_CERT_FILE", &certificate), ("DATABASE_URL", &database)];
        let _trusting = Server::launch(folder.path(), command().envs(trust));
        let private = letter(&smtp.inbox(), FRENCH, "you are invited").reply_to;
        let looked = "select name from mailboxes where uid_validity > 0";
        eventually(|| Server::sql_at(&database, looked).unwrap().pop());
        imap.deliver(&message(FRENCH, &private, "pass", None));
        letter(&smtp.inbox(), FRENCH, "accepted as move 1");
    }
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

const PDF: (&str, &[u8]) = ("trip.pdf", b"%PDF-1.4\nf1 to 8,5");
const WINMAIL: (&str, &[u8]) = ("winmail.dat", b"\x78\x9f\x3e\x22\0");
const PLAN: (&str, &[u8]) = ("my plan.txt", b"The cavalry hides behind the wood.");

#[test]
fn a_stray_attachment_is_no_move_and_reaches_nobody() {
    let game = ByReply::refereed();
    for stray in [PDF, WINMAIL, ("holiday.xyz", b"sand")] {
        assert!(game.reply(FRENCH, "Sorry, I am away", &[stray]).contains("no turn was taken"));
        game.letter(FRENCH, &format!("sent to nobody: {}", stray.0));
    }
    assert!(game.reply(FRENCH, "Sorry, I am away", &[PLAN]).contains("refused"));

    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in [("game.bte", &b"secret"[..]), ("map.pdf", PDF.1)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, bytes).unwrap();
    }
    let zip = zip.finish().unwrap().into_inner();
    game.reply(FRENCH, "f1 to 7,6", &[PLAN, PDF, WINMAIL, ("all.zip", &zip)]);
    let receipt = game.letter(FRENCH, "accepted as move 1").text;
    assert!(receipt.contains("Passed on to your opponent: game.bte."), "{receipt}");
    assert!(receipt.contains("nobody: my plan.txt, trip.pdf, winmail.dat and map.pdf."), "{receipt}");
    let files = game.letter(PRUSSIAN, "sent move 1").files;
    assert_eq!(files.iter().map(|(_, bytes)| &bytes[..]).collect::<Vec<_>>(), [b"secret"]);

    assert!(game.reply(PRUSSIAN, "", &[("orders.md", b"pass"), PLAN]).contains("as move 2"));
    assert!(game.letter(FRENCH, "sent move 2").files.is_empty());
}

#[test]
fn a_game_in_custody_passes_on_its_file_and_no_document() {
    let game =
        ByReply::start(json!({"title": "Example", "sides": ["french", "prussian"], "confirmed": true}));
    assert!(game.reply(FRENCH, "Sorry, I am away", &[PDF]).contains("no turn was taken"));
    assert!(
        game.reply(FRENCH, "", &[("plan.txt", b"f1 to 7,6"), WINMAIL, ("turn.gam", b"state")])
            .contains("as move 1")
    );
    let files = game.letter(PRUSSIAN, "sent move 1").files;
    assert_eq!(files.iter().map(|(_, bytes)| &bytes[..]).collect::<Vec<_>>(), [b"state"]);
}

#[test]
fn a_reply_to_the_mail_of_a_move_already_made_plays_nothing() {
    let game = ByReply::refereed();
    let answering = |to, saying| format!("In-Reply-To: <{}>\n", game.letter(to, saying).id);
    let first = answering(FRENCH, "you are invited");
    assert!(game.reply_with(&first, FRENCH, "f1 to 7,6", &[]).contains("as move 1"));
    assert!(
        game.reply_with(&answering(PRUSSIAN, "you are invited"), PRUSSIAN, "pass", &[]).contains("as move 2")
    );
    let own_mail = format!("In-Reply-To: <sent@example.org>\n{}", first.replace("In-Reply-To", "References"));
    for headers in [first, own_mail, answering(FRENCH, "Your turn is safe")] {
        let said = game.reply_with(&headers, FRENCH, "Did this get through?\nf1 to 7,6", &[]);
        assert!(said.contains("nothing more was played") && said.contains("as move 1"), "{said}");
    }
    assert!(game.reply_with(&answering(FRENCH, "sent move 2"), FRENCH, "pass", &[]).contains("as move 3"));
}

#[test]
fn an_address_confirmed_by_reply_still_gets_mail_after_joining() {
    let game = ByReply::start(json!({"scenario": scenario()}));
    game.reply(PRUSSIAN, "Count me in.", &[]);
    assert!(!game.letter(PRUSSIAN, "Your address is confirmed").text.contains("no turn"));
    let invitation = game.game["seats"][1]["invitation"].as_str().unwrap();
    let mut join = arbiter();
    join.args(["join", invitation, "--server", &game.server.url])
        .env("ARBITER_HOME", game.folder.path().join("home"));
    assert!(!succeed(&mut join).contains("mailed to"), "this server only writes its letters to a folder");
    game.reply(FRENCH, "pass", &[]);
    game.letter(PRUSSIAN, "sent move 1");
    let able_to_sign_in = "select email from accounts where email_confirmed";
    assert!(Server::sql_at(&game.database, able_to_sign_in).unwrap().is_empty());
}

#[test]
fn a_note_runs_to_a_blank_line_or_an_order() {
    let game = ByReply::refereed();
    game.reply(FRENCH, "Note: Back on Monday", &[]);
    game.letter(FRENCH, "Your note was not passed on");

    let note = "Note: Sorry for the delay, I was away all week and could not get to my\nturn before today";
    game.reply(FRENCH, &format!("\n{note}\n\nf1 to 7,6\nf77 to 7,8"), &[]);
    let refusal = game.letter(FRENCH, "refused").text;
    assert!(refusal.contains("Your mail: line 6,") && refusal.contains("\"f77 to 7,8\""), "{refusal}");
    assert!(!refusal.contains(".txt") && !refusal.contains("line 3"), "{refusal}");

    assert!(game.reply(FRENCH, &format!("f1 to 7,6\n{note}\nfg unlimbers."), &[]).contains("as move 1"));
    let handed = game.letter(PRUSSIAN, "sent move 1").text.replace("| ", "");
    assert!(handed.contains("get to my turn before today") && !handed.contains("fg unlimbers"), "{handed}");
}

#[test]
fn a_quoted_mail_is_not_read_as_orders_in_other_languages() {
    let game = ByReply::refereed();
    for heading in [
        "Von: Arbiter\nGesendet: Montag\nAn: Example\nBetreff: Spiel",
        "De=C2=A0: Arbiter\nEnvoy=C3=A9=C2=A0: lundi",
        "*De:* Arbiter\n*Enviado el:* lunes",
        "Da: Arbiter\nInviato: oggi",
        "Van: Arbiter\n\nVerzonden: maandag",
        "Am 3. Mai 2021 um 10:15 schrieb Arbiter:",
    ] {
        let said = game.reply(FRENCH, &format!("Danke\n\n{heading}\n\nf1 to 7,6"), &[]);
        assert!(said.contains("no turn was taken"), "{heading}: {said}");
    }
    let text = "f1 to 7,6\n\nVon: Arbiter\nGesendet: Montag\n\nIt is your move.\n> older";
    assert!(game.reply(FRENCH, text, &[]).contains("as move 1"));
}

const ALLIED: &str = "player0@example.org";
const FRENCH_AT_THE_FORD: &str = "player1@example.org";

fn at_the_ford(scenario: serde_json::Value, played_by: &str) -> ByReply {
    let terms = json!({"played_by": played_by, "hold_breaches": false});
    let request = json!({"scenario": scenario, "confirmed": true, "terms": terms});
    ByReply::between(request, ["allied", "french"])
}

#[track_caller]
fn assert_night_attack_is_mailed(game: &ByReply, file: &[u8]) {
    let to_sender = game.letter(ALLIED, "sent move 1");
    let to_opponent = game.letter(FRENCH_AT_THE_FORD, "sent move 1");
    for letter in [&to_sender, &to_opponent] {
        assert!(letter.text.contains("#night-combat"), "{}", letter.text);
    }
    assert_eq!(to_opponent.files.iter().map(|(_, bytes)| &bytes[..]).collect::<Vec<_>>(), [file]);
    assert!(!to_opponent.text.contains("Supply Wagon") && !to_opponent.text.contains("is not encrypted"));
    assert_sound(&game.server, game.game["id"].as_str().unwrap());
}

#[test]
fn a_night_attack_in_a_bte_by_plain_reply_is_flagged_to_both_sides() {
    let (scenario, bte) = ford::night_attack();
    let game = at_the_ford(scenario.clone(), "saves");
    game.letter(ALLIED, "Played by saves, with encryption off");
    assert!(game.reply(ALLIED, "Turn 1", &[("ford.bte", &bte)]).contains("accepted as move 1"));
    assert_night_attack_is_mailed(&game, &bte);
    game.reply(FRENCH_AT_THE_FORD, "", &[("ford (1).bte", &bte)]);
    game.letter(FRENCH_AT_THE_FORD, "the file that you received");

    let game = at_the_ford(scenario, "saves");
    let zip = ford::zipped(&[("ford.bte", &bte)]);
    assert!(
        game.reply(ALLIED, "Turn 1", &[("ford.zip", &zip), ("plan.orders", b"pass")])
            .contains("accepted as move 1")
    );
    assert_night_attack_is_mailed(&game, &zip);
    game.letter(ALLIED, "sent to nobody: plan.orders");
}

#[test]
fn a_save_mailed_to_a_game_by_orders_is_neither_adopted_nor_passed_on() {
    let game = at_the_ford(ford::scenario(), "orders");
    let bte = ford::mailed(ford::BTL);
    assert!(game.reply(ALLIED, "", &[("ford.bte", &bte)]).contains("refused"));
    assert!(game.reply(ALLIED, "pass", &[("ford.bte", &bte)]).contains("accepted as move 1"));
    assert!(game.letter(FRENCH_AT_THE_FORD, "sent move 1").files.is_empty());
}

#[test]
fn a_night_attack_in_a_sealed_bte_is_flagged_to_both_sides() {
    let (scenario, bte) = ford::night_attack();
    let game = at_the_ford(scenario, "saves");
    let run = |arguments: &[&str]| {
        succeed(arbiter().args(arguments).env("ARBITER_HOME", "home").current_dir(&game.folder))
    };
    run(&["join", game.game["seats"][0]["invitation"].as_str().unwrap(), "--server", &game.server.url]);
    std::fs::write(game.folder.path().join("ford.bte"), &bte).unwrap();
    run(&["seal", "ford.bte"]);
    let sealed = std::fs::read(game.folder.path().join("sealed-turn.txt")).unwrap();
    assert!(game.reply(ALLIED, "", &[("sealed-turn.txt", &sealed)]).contains("accepted as move 1"));
    assert_night_attack_is_mailed(&game, &bte);

    let route = format!("games/{}/agreements", game.game["id"].as_str().unwrap());
    game.server
        .post(&route, Some(OPERATOR), json!({"about": "flag", "bit": 31, "means": "nothing"}))
        .expect(200);
    assert!(
        !game.letter(FRENCH_AT_THE_FORD, "proposes that a unit with flag 31").text.contains("Supply Wagon")
    );
    run(&["agree", "31=nothing"]);
    game.letter(FRENCH_AT_THE_FORD, "agreed that a unit with flag 31");
}

#[test]
fn a_readable_save_by_mail_is_refused_in_a_game_of_encrypted_ones() {
    let game = at_the_ford(ford::scenario(), "encrypted_saves");
    assert!(game.reply(ALLIED, "", &[("ford.bte", &ford::mailed(ford::BTL))]).contains("refused"));
    game.letter(ALLIED, "this save is readable");
    assert!(game.reply(ALLIED, "", &[("ford.bte", ford::ENCRYPTED)]).contains("accepted as move 1"));
}
