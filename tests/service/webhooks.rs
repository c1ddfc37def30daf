use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use crate::harness::*;
use crate::peers::eventually;

/// The headers and body of the next call, which is answered with `status` and any header after it.
fn called(listener: &TcpListener, status: &str) -> (BTreeMap<String, String>, String) {
    listener.set_nonblocking(true).unwrap();
    let mut stream = BufReader::new(eventually(|| listener.accept().ok()).0);
    let lines = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let headers: BTreeMap<_, _> = lines
        .filter_map(|line| line.split_once(": ").map(|(name, value)| (name.to_owned(), value.to_owned())))
        .collect();
    let mut body = vec![0; headers["content-length"].parse().unwrap()];
    stream.read_exact(&mut body).unwrap();
    write!(stream.get_mut(), "HTTP/1.1 {status}\r\ncontent-length: 0\r\n\r\n").unwrap();
    (headers, String::from_utf8(body).unwrap())
}

#[test]
fn a_webhook_is_signed_retried_and_tells_no_secret() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(folder.path(), arbiter().env("ARBITER_PRIVATE_WEBHOOKS", "true"));
    let [french, _] =
        server.seat(json!({"scenario": scenario(), "title": "<!channel> *Mill*"}), ["french", "prussian"]);
    let hook = |token: &str, form: &str| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let request = json!({"url": format!("http://{}/", listener.local_addr().unwrap()), "form": form});
        Server::shared()
            .post("me/webhooks", Some(OPERATOR), request.clone())
            .refused(422, "not on the public internet");
        (
            listener,
            server.post("me/webhooks", Some(token), request).expect(200)[0]["secret"]
                .as_str()
                .unwrap()
                .to_owned(),
        )
    };
    let ((own, secret), (club, _)) = (hook(&french.token, "json"), hook(OPERATOR, "slack"));
    server
        .send(&server.envelope(&french, &[("t.json", &example_move(1))], json!({"note": "private"})))
        .expect(201);

    let in_channel = std::thread::spawn(move || called(&club, "200 OK").1);
    let ((first, _), (headers, body)) = (called(&own, "500 No"), called(&own, "200 OK"));
    assert_eq!(first["webhook-id"], headers["webhook-id"]);
    let mac = Hmac::<sha2::Sha256>::new_from_slice(&BASE64_STANDARD.decode(&secret[6..]).unwrap()).unwrap();
    let signature = mac
        .chain_update(format!("{}.{}.{body}", headers["webhook-id"], headers["webhook-timestamp"]))
        .finalize();
    assert_eq!(
        headers["webhook-signature"],
        format!("v1,{}", BASE64_STANDARD.encode(signature.into_bytes()))
    );
    assert_eq!(body.parse::<Value>().unwrap()["data"]["text"], "Example player 0 sent move 1 for French.");
    assert!(
        !body.contains("private") && in_channel.join().unwrap().starts_with("{\"text\":\"&lt;!channel&gt;")
    );
}

#[test]
fn a_webhook_waits_when_asked_stops_when_gone_and_is_not_held_up_by_another() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), arbiter().env("ARBITER_PRIVATE_WEBHOOKS", "true"));
    let players = server.example_game();
    let [silent, busy, gone] = [&players[0].token, &players[1].token, OPERATOR].map(|token| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        server
            .post(
                "me/webhooks",
                Some(token),
                json!({"url": format!("http://{}/", listener.local_addr().unwrap())}),
            )
            .expect(200);
        listener
    });
    let sql = |statement: &str| Server::sql_at(&database, statement).unwrap();
    server.play_example(&players, 2);
    let _unanswered = silent.accept().unwrap();

    assert!(called(&busy, "429 No\r\nretry-after: 7200").0["user-agent"].starts_with("arbiter/"));
    called(&gone, "404 No");
    eventually(|| sql("select url from webhooks where busy_until > now() + interval '1 hour'").pop());
    eventually(|| sql("select url from webhooks where is_stopped").pop());
    assert!(
        sql("select error from outbox where error like '%timed out%'").is_empty(),
        "they waited for the silent one"
    );

    server.play(&players[0], &example_move(3)).expect(201);
    let waiting = "select outbox.id::text from outbox join webhooks on webhooks.id = webhook_id where is_stopped and due_at is not null";
    assert!(sql(waiting).is_empty() && busy.accept().is_err());
}

#[test]
fn a_channel_that_three_people_entered_hears_of_each_move_once_and_in_order() {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), arbiter().env("ARBITER_PRIVATE_WEBHOOKS", "true"));
    let players = server.example_game();
    let channel = TcpListener::bind("127.0.0.1:0").unwrap();
    let request = json!({"url": format!("http://{}/", channel.local_addr().unwrap()), "form": "discord"});
    for token in [&players[0].token, &players[1].token, OPERATOR] {
        server.post("me/webhooks", Some(token), request.clone()).expect(200);
    }
    server.play_example(&players, 3);
    for (status, seq) in [("429 No\r\nretry-after: 1", 1), ("200 OK", 1), ("400 No", 2), ("200 OK", 3)] {
        let (_, body) = called(&channel, status);
        assert!(body.contains(&format!("sent move {seq}")), "{body}");
    }
    let waiting = "select id::text from outbox where due_at is not null";
    eventually(|| Server::sql_at(&database, waiting).unwrap().is_empty().then_some(()));
    assert!(channel.accept().is_err());
}
