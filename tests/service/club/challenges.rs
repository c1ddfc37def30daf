use super::*;
use crate::by_reply::message;
use crate::peers::{Smtp, eventually, letter, letters_in};

fn with(mut terms: Value, field: &str, value: Value) -> Value {
    terms[field] = value;
    terms
}

#[test]
fn of_those_who_accept_at_once_one_gets_the_game_and_the_rest_a_plain_answer() {
    let club = Club::new();
    let challenger = club.member("Example Anne");
    let takers = [1, 2, 3, 4].map(|number| club.member(&format!("Example taker {number}")));
    let id = club.post("challenges", challenger.token(), club.challenge_terms()).expect(201)["id"].take();
    club.answer(&challenger, "challenges", &id, "accept").refused(409, "your own");
    club.answer(&takers[0], "challenges", &id, "decline").refused(403, "open to everyone");
    let answers = std::thread::scope(|scope| {
        let (club, id) = (&club, &id);
        let accept = |taker| scope.spawn(move || club.answer(taker, "challenges", id, "accept"));
        takers.each_ref().map(accept).map(|thread| thread.join().unwrap())
    });
    let winner = answers.iter().position(|answer| answer.status == 200).unwrap();
    for (_, answer) in answers.iter().enumerate().filter(|(index, _)| *index != winner) {
        answer.refused(409, &format!("Example taker {} accepted this challenge first", winner + 1));
    }
    assert_eq!(club.answer(&takers[winner], "challenges", &id, "accept").text, answers[winner].text);
    assert_eq!(list(&club.get("games", challenger.token()).expect(200)).len(), 1);
    club.answer(&challenger, "challenges", &id, "decline").refused(409, "its game has begun");
}

#[test]
fn a_challenge_to_one_member_starts_a_game_on_its_terms_which_is_played_and_timed() {
    let smtp = Smtp::new();
    let (_running, inbox) = (smtp.run(), smtp.inbox());
    let club = Club::run_by(&mut smtp.arbiter());
    let [anne, bert, cleo] = ["anne", "bert", "cleo"].map(|name| club.member_by_mail(name, &inbox));
    let book = club
        .request(Method::POST, "rulebooks?name=Ours", cleo.token())
        .body("extends = ['nhwc']\ntitle = 'Our book'");
    let book = Answer::to(book).expect(201)["id"].take();
    club.post(&format!("rulebooks/{}/sharing", text(&book)), cleo.token(), json!({})).expect(200);
    let form = format!("/challenges/new?battle={}", text(&club.challenge_terms()["battle"]));
    assert!(club.get(&form, anne.token()).text.contains("Ours, by Example cleo"));
    assert!(club.get(&format!("/rules/{}", text(&book)), bert.token()).text.contains("Our book"));
    let terms = with(with(club.challenge_terms(), "opponent", json!(bert.id)), "rulebook", book);
    let id =
        club.post("challenges", anne.token(), with(terms, "side", json!("allied"))).expect(201)["id"].take();
    letter(
        &inbox,
        "bert@example.org",
        "You would play French, under Our book, by saves, with encryption off, with 3 days",
    );
    assert_eq!(club.get("challenges", cleo.token()).expect(200), json!([]));
    club.answer(&cleo, "challenges", &id, "accept").expect(404);
    assert!(club.get("/", bert.token()).text.contains("Example anne challenges you"));

    let game = text(&club.answer(&bert, "challenges", &id, "accept").expect(200)["game"]).to_owned();
    letter(&inbox, "anne@example.org", "has accepted your challenge");
    let annes_page = format!("members/{}", anne.id);
    let [french, allied] = [(bert, "french"), (anne, "allied")].map(|(Member { token, key, .. }, side)| {
        Player { game: game.clone(), side: side.into(), token, key }
    });
    let view = club.read(&french, "").expect(200);
    assert_eq!((&view["side"], &view["terms"]["clock"]["days"]), (&json!("french"), &json!(3)));
    club.get(&format!("games/{game}/position?view=french"), Some(&allied.token)).expect(403);
    for (player, save) in [(&french, "01-french.bte"), (&allied, "02-allied.bte")] {
        club.send(&club.envelope(player, &[(save, &nirgendorf(&format!("Saves/{save}")))], json!({})))
            .expect(201);
    }
    let profile = club.get(&annes_page, cleo.token()).expect(200);
    assert!(profile["usual_seconds_a_move"].is_i64(), "{profile}");
    assert_eq!(
        (&profile["games"][0]["opponents"], &profile["games"][0]["may_open"]),
        (&json!(["Example bert"]), &json!(false))
    );
}

#[test]
fn a_challenge_that_could_not_be_played_is_refused_and_one_that_is_closed_starts_nothing() {
    let club = Club::new();
    let [anne, bert] = ["Example Anne", "Example Bert"].map(|name| club.member(name));
    let terms = club.challenge_terms();
    for (field, value, fault) in [
        ("side", json!("prussian"), "side: expected"),
        ("rulebook", json!("no such book"), "no such book"),
        ("rulebook", json!("wtga"), "for miniatures"),
        ("days", json!(0), "from 1 to 365"),
        ("played_by", json!("pigeon"), "played_by"),
        ("opponent", json!(anne.id), "another member"),
        ("opponent", json!(club.guest().id), "another member"),
    ] {
        club.post("challenges", anne.token(), with(terms.clone(), field, value)).refused(422, fault);
    }
    let post = |terms: Value| club.post("challenges", anne.token(), terms).expect(201)["id"].take();
    for closer in [&anne, &bert] {
        let id = post(with(terms.clone(), "opponent", json!(bert.id)));
        club.answer(closer, "challenges", &id, "decline").expect(200);
        club.answer(&bert, "challenges", &id, "accept").refused(409, "withdrawn");
    }
    let id = post(terms.clone());
    club.post("shelf/removal", Some(OPERATOR), json!({"battle": terms["battle"]})).expect(200);
    club.answer(&bert, "challenges", &id, "accept").refused(404, "taken off the shelf");
    assert_eq!(club.get("games", anne.token()).expect(200), json!([]));
}

#[test]
fn a_challenges_game_can_be_played_by_replies_to_mail() {
    let club = Club::new();
    let inbox = club.data.join("mail");
    let [anne, bert] = ["anne", "bert"].map(|name| club.member_by_mail(name, &inbox));
    let terms = with(club.challenge_terms(), "plain_replies", json!(true));
    let id = club.post("challenges", anne.token(), terms).expect(201)["id"].take();
    club.answer(&bert, "challenges", &id, "accept").expect(200);
    let first = eventually(|| {
        letters_in(&inbox)
            .into_iter()
            .find(|letter| letter.to == "anne@example.org" && !letter.reply_to.is_empty())
    });
    let save = nirgendorf("Saves/01-french.bte");
    let reply = message("anne@example.org", &first.reply_to, "Good luck", Some(("01-french.bte", &save)));
    Answer::to(club.request(Method::POST, "mail", Some(OPERATOR)).body(reply)).expect(200);
    let passed_on = letter(&inbox, "bert@example.org", "Good luck");
    assert!(passed_on.files.iter().any(|(_, bytes)| *bytes == save));
    assert!(!format!("{}{}", passed_on.headers, passed_on.text).contains("anne@"));
}
