use std::io::{BufRead, BufReader};

use super::*;
use crate::peers::{Smtp, letter};

fn refuses_link(server: &Server, link: &str) {
    server
        .post("links/accept", None, json!({"link": link, "key": Key::new().public()}))
        .refused(404, "lapsed");
}

#[test]
fn the_first_start_prints_a_link_that_makes_the_operator_until_his_token_is_changed() {
    let folder = TempDir::new().unwrap();
    let server = Server::launch(folder.path(), &mut arbiter());
    let printed = BufReader::new(server.process.lock().unwrap().stdout.take().unwrap());
    let link = printed.lines().map(Result::unwrap).find(|line| line.contains("/sign-in/")).unwrap();
    let signed_in =
        server.post("links/accept", None, json!({"link": link, "key": Key::new().public()})).expect(200);
    let token = Some(text(&signed_in["token"]));
    server.post("accounts", token, json!({"name": "Example"})).expect(201);
    refuses_link(&server, &link);
    drop(server);

    for is_token_new in [true, false] {
        let server = Server::start(folder.path());
        server.get("me", token).expect(401);
        let printed = server.process.lock().unwrap().stdout.take().unwrap();
        drop(server);
        assert_eq!(std::io::read_to_string(printed).unwrap().contains("/sign-in/"), is_token_new);
    }
}

#[test]
fn an_invitation_is_mailed_and_the_organisers_copy_ends_with_it() {
    let smtp = Smtp::new();
    let (_running, inbox) = (smtp.run(), smtp.inbox());
    let club = Club::run_by(&mut smtp.arbiter());
    club.post("club", Some(OPERATOR), json!({"name": "Example club", "contact": "Ask <Anne>"})).expect(200);
    assert!(club.get("/", None).text.contains("Ask &lt;Anne&gt;"));

    let mistyped = club.invite("Example Anne", Some("ane@example.org"))["invited"][0].take();
    let links = format!("members/{}/links", text(&mistyped["id"]));
    let again = club.post(&links, Some(OPERATOR), json!({"email": "anne@example.org"})).expect(200);
    refuses_link(&club, link_in(&letter(&inbox, "ane@example.org", "invites you")));
    let anne =
        club.use_link(link_in(&letter(&inbox, "anne@example.org", "invites you to join Example club")));
    refuses_link(&club, text(&again["invited"][0]["link"]));
    let me = club.get("me", anne.token()).expect(200);
    assert_eq!((&me["membership"], &me["email_confirmed"]), (&json!("member"), &json!(true)));
    club.post(&links, Some(OPERATOR), json!({"email": "other@example.org"}))
        .refused(422, "only he can change");

    // An organiser who is playing her is not handed her account.
    let organiser = club.member("Example Otto");
    club.set_membership(OPERATOR, &organiser, "organiser").expect(200);
    let game = club.start_game(&organiser, &anne);
    let back = club.post(&links, organiser.token(), json!({})).expect(200);
    assert_eq!((&back["invited"][0]["link"], &back["invited"][0]["is_mailed"]), (&Value::Null, &json!(true)));
    assert_eq!(club.use_link(link_in(&letter(&inbox, "anne@example.org", "let you back in"))).id, anne.id);

    for route in ["members", "/members", "members/{}", "/members/{}", &game, &format!("/{game}")] {
        let page = club.get(&route.replace("{}", &anne.id), organiser.token());
        assert!(page.status == 200 && !page.text.contains("anne@"), "{route}: {}", page.text);
    }
}

#[test]
fn a_sheet_can_be_sent_again_and_only_organisers_see_where_an_invitation_went() {
    let club = Club::new();
    let member = club.member("Example Cleo");
    let sheet =
        "Name;Address\nExample Anne;anne@example.org\n<b>Example Bert;bert@example.org\nExample Cleo;\n";
    let send = |token: &str| Answer::to(club.request(Method::POST, "member-sheets", Some(token)).body(sheet));
    send(&member.token).refused(403, "organisers");
    let first = send(OPERATOR).expect(200);
    assert_eq!((list(&first["invited"]).len(), &first["passed_over"]), (2, &json!(["Example Cleo"])));
    assert_eq!(list(&send(OPERATOR).expect(200)["passed_over"]).len(), 3);
    assert!(club.get("members", Some(OPERATOR)).text.contains("bert@example.org"));
    assert!(!club.get("members", member.token()).text.contains("example.org"));
    assert!(club.get("/members", member.token()).text.contains("&lt;b&gt;Example Bert"));

    for (person, fault) in [
        (json!({"name": " "}), "people[0].name: this is empty"),
        (json!({"name": "Example", "email": "a@b, c@d"}), "one address"),
        (json!({"email": "a@example.org"}), "\"name\" is missing"),
        (json!({"name": "Example", "mail": "a@example.org"}), "unknown field \"mail\""),
    ] {
        club.post("members", Some(OPERATOR), json!({"people": [person]})).refused(422, fault);
    }
}

#[test]
fn a_visitor_or_a_guest_asks_to_join_and_an_organiser_answers() {
    let club = Club::new();
    let guest = club.guest();
    club.get("shelf", guest.token()).refused(403, "members only");
    club.post("join-requests", None, json!({"name": "Example Vera"})).refused(422, "email");
    for name in ["Vera", "Vera", "Walt"] {
        let request = json!({"name": format!("Example {name}"), "email": format!("{name}@example.org")});
        club.post("join-requests", None, request).expect(200);
    }
    club.post("join-requests", guest.token(), json!({"words": "I have played for years."})).expect(200);
    let waiting = club.get("join-requests", Some(OPERATOR)).expect(200);
    assert_eq!(list(&waiting).len(), 3);
    assert!(club.get("/", Some(OPERATOR)).text.contains("Example Vera asks to join"));
    let answer = |index: usize, verb: &str| {
        club.post(
            &format!("join-requests/{}", text(&waiting[index]["id"])),
            Some(OPERATOR),
            json!({"do": verb}),
        )
    };
    let vera = club.use_link(text(&answer(0, "accept").expect(200)["invited"][0]["link"]));
    answer(0, "accept").refused(404, "answered already");
    answer(1, "decline").expect(200);
    answer(2, "accept").expect(200);
    for member in [&vera, &guest] {
        club.get("shelf", member.token()).expect(200);
    }
    assert!(!club.get("members", Some(OPERATOR)).text.contains("Walt"));
}

#[test]
fn a_suspended_member_can_only_finish_his_games_and_only_the_operator_manages_organisers() {
    let club = Club::new();
    let [anne, bert, otto, olga] =
        ["Anne", "Bert", "Otto", "Olga"].map(|name| club.member(&format!("Example {name}")));
    let game = club.start_game(&anne, &bert);
    club.post("challenges", anne.token(), club.challenge_terms()).expect(201);
    club.set_membership(&bert.token, &anne, "suspended").refused(403, "organisers");
    for organiser in [&otto, &olga] {
        club.set_membership(OPERATOR, organiser, "organiser").expect(200);
    }
    club.set_membership(&otto.token, &bert, "organiser").refused(403, "Only the operator");
    club.set_membership(&otto.token, &olga, "suspended").refused(403, "Only the operator");
    let operator = club.get("me", Some(OPERATOR)).expect(200);
    for id in [&olga.id, text(&operator["id"])] {
        club.post(&format!("members/{id}/links"), otto.token(), json!({})).expect(403);
    }

    club.set_membership(&otto.token, &anne, "suspended").expect(200);
    assert_eq!(club.get("challenges", bert.token()).expect(200), json!([]));
    for route in ["shelf", "ladder", "members", "challenges"] {
        club.get(route, anne.token()).refused(403, "suspended");
    }
    for route in ["games", "tournaments", "join-requests"] {
        club.post(route, anne.token(), json!({})).refused(403, "suspended");
    }
    assert!(club.get("/", anne.token()).text.contains("You are suspended"));
    club.post(&format!("{game}/concession"), anne.token(), json!({})).expect(200);
    assert_eq!(club.ladder(), [("Example Bert".into(), 1516)]);
    club.set_membership(&otto.token, &anne, "member").expect(200);
    assert_eq!(club.ladder()[1], ("Example Anne".into(), 1484));
}
