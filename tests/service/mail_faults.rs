//! Mail servers that refuse, on the way in and on the way out.

use serde_json::json;

use crate::by_reply::*;
use crate::harness::*;
use crate::moody::{self, Mood};
use crate::peers::*;

fn custody() -> serde_json::Value {
    json!({"title": "Example", "sides": ["french", "prussian"], "confirmed": true, "terms": {"plain_replies": true}})
}

#[test]
fn a_message_that_cannot_be_fetched_is_kept_and_in_the_end_its_sender_and_the_operator_are_told() {
    let (imap, folder) = (Imap::start(None), tempfile::tempdir().unwrap());
    let (url, temper) = moody::before(&imap);
    temper.towards("BODY.PEEK[]", Mood::Refuses("[UNAVAILABLE] Try again later"));
    let (server, database) =
        Server::apart(folder.path(), arbiter().env("ARBITER_IMAP_URL", url).env("ARBITER_IMAP_SECONDS", "1"));
    let inbox = folder.path().join("mail");
    let sql = |statement: &str| Server::sql_at(&database, statement).unwrap();
    server.create(OPERATOR, custody(), &["french", "prussian"]);
    eventually(|| sql("select name from mailboxes where uid_validity > 0").pop());
    let private = letter(&inbox, FRENCH, "you are invited").reply_to;
    imap.deliver(&message(FRENCH, &private, "", Some(("game.bte", b"one"))));

    eventually(|| sql("update held_messages set attempts = 9, due_at = since returning error").pop());
    letter(&inbox, FRENCH, "no turn was taken. Its operator has been told");
    let listed = server.get("undelivered", Some(OPERATOR)).expect(200);
    assert!(
        listed[0]["error"].as_str().unwrap().contains("would not hand it over")
            && listed[0]["next_try"].is_null()
    );
    assert!(server.get("/metrics", Some(OPERATOR)).text.contains("arbiter_messages_held 1"));

    temper.calm();
    server.post("undelivered", Some(OPERATOR), json!({})).expect(200);
    letter(&inbox, PRUSSIAN, "sent move 1");
    eventually(|| sql("select error from held_messages").is_empty().then_some(()));
}

#[test]
fn a_failing_mailbox_and_a_missing_sender_are_shown_to_the_operator() {
    let (imap, folder) = (Imap::start(None), tempfile::tempdir().unwrap());
    let mut command = Smtp::new().arbiter();
    command.env_remove("ARBITER_MAIL_FROM").env("ARBITER_IMAP_URL", imap.url.replace("p%40ss", "wrong"));
    let (server, _) = Server::apart(folder.path(), &mut command);
    eventually(|| {
        server.get("/metrics", Some(OPERATOR)).text.contains("arbiter_mailboxes_failing 1").then_some(())
    });
    let listed = server.get("undelivered", Some(OPERATOR)).text;
    assert!(
        listed.contains("mailbox cannot be read") && listed.contains("Authentication failed"),
        "{listed}"
    );
    assert_eq!(server.get("undelivered", Some(&server.account("Example"))).expect(200), json!([]));
    assert!(server.log.lock().unwrap().iter().any(|line| line.contains("mail_from is not set")));
}

#[test]
fn a_daily_limit_is_waited_out_and_a_refused_attachment_becomes_a_link() {
    let (smtp, folder) = (Smtp::new(), tempfile::tempdir().unwrap());
    let _running = smtp.run_choosy();
    let (server, _) = Server::apart(folder.path(), &mut smtp.arbiter());
    let [french, _] = server.seat(custody(), ["french", "prussian"]);
    crate::ford::send(&server, &french, &[("game.bte", b"one")]).expect(201);

    let handed = letter(&smtp.inbox(), PRUSSIAN, "sent move 1").text;
    let link = handed.split(' ').find(|word| word.contains("?key=")).unwrap();
    assert_eq!(reqwest::blocking::get(link).unwrap().text().unwrap(), "one");
    letter(&smtp.inbox(), FRENCH, "He has been sent a link");
    letter(&smtp.inbox(), FRENCH, "you are invited");
    assert!(server.log.lock().unwrap().iter().any(|line| line.contains("5.4.5 Daily")));
}

#[test]
fn a_sealed_turn_is_played_though_it_came_by_a_list() {
    let game = ByReply::refereed();
    let run = |arguments: &[&str]| {
        succeed(arbiter().args(arguments).env("ARBITER_HOME", "home").current_dir(&game.folder))
    };
    run(&["join", game.game["seats"][0]["invitation"].as_str().unwrap(), "--server", &game.server.url]);
    run(&["seal", example("turn-1-french.txt").to_str().unwrap()]);
    let sealed = std::fs::read(game.folder.path().join("sealed-turn.txt")).unwrap();
    assert!(game.reply_with("Precedence: list\n", FRENCH, "pass", &[]).contains("not answered"));
    assert!(
        game.reply_with("Precedence: list\n", FRENCH, "", &[("sealed-turn.txt", &sealed)])
            .contains("as move 1")
    );
}

#[test]
fn mail_test_sends_and_fetches_one_mail_and_says_what_is_wrong() {
    let (smtp, imap) = (Smtp::new(), Imap::start(None));
    let test = |imap_url: &str, wait: &str| {
        let output = smtp
            .arbiter()
            .args(["mail", "test", "--wait", wait])
            .env("ARBITER_IMAP_URL", imap_url)
            .output()
            .unwrap();
        (output.status.success(), String::from_utf8(output.stdout).unwrap())
    };
    let fails_with = |(works, said): (bool, String), words| assert!(!works && said.contains(words), "{said}");
    fails_with(test(&imap.url, "0"), "the server at smtp_url did not take a mail");
    let _running = smtp.run();
    fails_with(test(&imap.url.replace("p%40ss", "wrong"), "0"), "the mailbox at imap_url cannot be opened");
    fails_with(test(&imap.url, "0"), "Check that mail to arbiter+anything@example.org");

    let sent = || smtp.inbox().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    sent().iter().for_each(|path| std::fs::remove_file(path).unwrap());
    std::thread::scope(|scope| {
        let testing = scope.spawn(|| test(&imap.url, "60"));
        imap.deliver(&std::fs::read_to_string(eventually(|| sent().pop())).unwrap().replace('\r', ""));
        let (works, said) = testing.join().unwrap();
        assert!(works && said.contains("Mail works"), "{said}");
    });
}
