use serde_json::json;

use crate::harness::*;

fn token(answer: &Answer) -> String {
    answer.expect(200)["token"].as_str().unwrap().into()
}

#[test]
fn an_invitation_works_for_one_key_and_may_be_retried_with_it() {
    let server = Server::shared();
    let game = server.create(OPERATOR, json!({"scenario": scenario()}), &["french", "prussian"]);
    let (seat, key, route) =
        (&game["seats"][0], Key::new(), format!("games/{}", game["id"].as_str().unwrap()));
    server.accept(&json!({"invitation": "mistyped"}), &key, None).expect(404);
    let private =
        json!({"invitation": seat["invitation"], "key": std::fs::read_to_string(key.path()).unwrap()});
    server.post("invitations/accept", None, private).refused(422, "this is a private key");

    let lost = token(&server.accept(seat, &key, None));
    server.accept(seat, &Key::new(), None).refused(409, "already been used");
    let again = token(&server.accept(seat, &key, None));
    server.get("me", Some(&again)).expect(200);
    let shown = server.get(&route, Some(&lost));
    assert_eq!(shown.expect(200)["seats"][0]["accepted"]["retries"], 1);
    assert!(!shown.text.contains(key.public().split(' ').nth(1).unwrap()));

    let stored = server
        .sql("select tokens::text from tokens union all select seats::text from seats")
        .unwrap()
        .concat();
    assert!(
        ![&*lost, &*again, seat["invitation"].as_str().unwrap(), OPERATOR]
            .iter()
            .any(|secret| stored.contains(secret))
    );
}

#[test]
fn an_invitation_never_opens_an_account_that_is_in_use() {
    let server = Server::shared();
    let [player, _] = server.example_game();
    let game = server.create(OPERATOR, json!({"scenario": scenario()}), &["french", "prussian"]);
    let (seat, route) = (&game["seats"][0], format!("games/{}", game["id"].as_str().unwrap()));
    let games = |token| server.get("games", Some(token)).expect(200).as_array().unwrap().len();

    // The same address and even the same key make a new account, unless the accepter is signed in.
    let separate = token(&server.accept(&game["seats"][1], &player.key, None));
    assert_eq!(games(&separate), 1);
    server.accept(seat, &player.key, Some(&player.token)).expect(200);
    assert_eq!(games(&player.token), 2);

    let limited = token(&server.accept(seat, &player.key, None));
    assert_eq!(games(&limited), 1);
    server.get(&format!("games/{}", player.game), Some(&limited)).expect(404);
    server.post("me/keys", Some(&limited), json!({"add": Key::new().public()})).expect(403);
    server.post(&format!("{route}/concession"), Some(&limited), json!({})).expect(403);

    let id = game["id"].as_str().unwrap();
    server
        .sql(&format!("update seats set accepted_at = now() - interval '25 hours' where game_id = '{id}'"))
        .unwrap();
    server.accept(seat, &player.key, None).expect(409);
}

#[test]
fn a_key_is_replaced_without_losing_the_seat() {
    let server = Server::shared();
    let [mut french, prussian] = server.example_game();
    let first = server.envelope(&french, &[("turn.json", &example_move(1))], json!({}));
    let receipt = server.send(&first).expect(201);
    server.play(&prussian, &example_move(2)).expect(201);

    let (new, head) = (Key::new(), server.read(&french, "").expect(200)["head"].clone());
    let change = |body| server.post("me/keys", Some(&french.token), body);
    change(json!({"retire": french.key.public()})).refused(409, "only key");
    change(json!({"add": new.public(), "retire": french.key.public()})).expect(200);
    assert_eq!(server.read(&french, "").expect(200)["head"], head);

    server.play(&french, &example_move(3)).expect(403);
    assert_eq!(server.send(&first).expect(200), receipt);
    french.key = new;
    server.play(&french, &example_move(3)).expect(201);
    assert_eq!(server.chain(&french.game)[5..], ["key_added", "key_retired", "turn"]);
}

#[test]
fn an_umpires_link_opens_one_seat_and_never_an_account() {
    let server = Server::shared();
    let [player, opponent] = server.example_game();
    let umpire = server.post("accounts", Some(OPERATOR), json!({"name": "Example"})).expect(201);
    let umpire = umpire["token"].as_str().unwrap();
    let game = server.create(umpire, json!({"scenario": scenario()}), &["french", "prussian"]);
    server.accept(&game["seats"][0], &player.key, Some(&player.token)).expect(200);
    let link =
        |game: &str, token: &str| server.post(&format!("games/{game}/seats/1/links"), Some(token), json!({}));
    link(&player.game, &opponent.token).refused(403, "never one who plays");
    let account = server.get("me", Some(&player.token)).expect(200)["id"].clone();
    server
        .post(&format!("accounts/{}/links", account.as_str().unwrap()), Some(umpire), json!({}))
        .expect(403);

    let id = game["id"].as_str().unwrap();
    let invitation =
        json!({"invitation": link(id, umpire).expect(200)["link"].as_str().unwrap().rsplit('/').next()});
    server.accept(&invitation, &opponent.key, Some(umpire)).refused(409, "both sides");
    let key = Key::new();
    let device = Player {
        token: token(&server.accept(&invitation, &key, None)),
        game: id.into(),
        side: "french".into(),
        key,
    };
    server.play(&device, &example_move(1)).expect(201);
    server.get(&format!("games/{}", player.game), Some(&device.token)).expect(404);
    assert!(
        server
            .get(&format!("games/{id}/history"), Some(&device.token))
            .text
            .contains("signed in on a new device")
    );
}

#[test]
fn the_cookie_is_secure_everywhere_but_on_plain_localhost() {
    let server = Server::shared();
    let cookie = |headers: &[(&str, &str)]| {
        let proof = json!({"token": server.account("Example"), "key": Key::new().public()});
        let mut request = server
            .request(reqwest::Method::POST, "/session", None)
            .header("x-csrf-token", sha256("csrf "))
            .json(&proof);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let response = request.send().unwrap().error_for_status().unwrap();
        response.headers()["set-cookie"].to_str().unwrap().to_owned()
    };
    assert!(!cookie(&[]).contains("Secure"));
    for header in [("host", "arbiter.example.org"), ("x-forwarded-for", "192.0.2.1")] {
        let cookie = cookie(&[header]);
        assert!(cookie.starts_with("__Host-") && cookie.contains("Secure"), "{cookie}");
    }
}
