//! Who can get into a seat, and who is shut out of one.

use reqwest::Method;
use serde_json::{Value, json};

use crate::by_reply::{ByReply, FRENCH, PRUSSIAN};
use crate::harness::*;

#[test]
fn the_organisers_copy_of_an_invitation_does_not_open_a_seat_that_is_played_by_mail() {
    let mail = ByReply::refereed();
    mail.reply(FRENCH, "", &[("turn.json", &example_move(1))]);
    let [french, prussian] = [0, 1].map(|place| &mail.game["seats"][place]);
    mail.server.accept(french, &Key::new(), None).refused(409, "played by mail");

    let invited = mail.letter(FRENCH, "you are invited").text;
    mail.server.join(&Server::as_mailed(french, &invited), None);

    // One who has not moved yet may have been handed the link, so he is only told.
    mail.server.accept(prussian, &Key::new(), None).expect(200);
    mail.letter(PRUSSIAN, "organiser's copy");
}

struct Browser {
    cookie: String,
    csrf: String,
}

impl Browser {
    fn joining(server: &Server, seat: &Value, key: &Key) -> Self {
        let joined = reqwest::blocking::Client::new()
            .post(format!("{}/session", server.url))
            .header("x-csrf-token", sha256("csrf "))
            .json(&json!({"invitation": seat["invitation"], "key": key.public(), "device": "Old laptop"}))
            .send()
            .unwrap();
        let cookie = joined.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap().to_owned();
        let token = String::from_utf8(hex::decode(cookie.split_once('=').unwrap().1).unwrap()).unwrap();
        Self { cookie, csrf: sha256(format!("csrf {token}")) }
    }

    fn post(&self, server: &Server, route: &str, body: Value) -> Answer {
        let request = server.request(Method::POST, route, None).json(&body);
        Answer::to(request.header("cookie", &self.cookie).header("x-csrf-token", &self.csrf))
    }

    fn page(&self, server: &Server, path: &str) -> String {
        let request = reqwest::blocking::Client::new().get(format!("{}{path}", server.url));
        request.header("cookie", &self.cookie).send().unwrap().text().unwrap()
    }
}

fn sign_in(server: &Server, link: &Value) -> String {
    let link = link["link"].as_str().unwrap().rsplit('/').next();
    let body = json!({"link": link, "key": Key::new().public()});
    server.post("links/accept", None, body).expect(200)["token"].as_str().unwrap().into()
}

#[test]
fn a_browser_that_made_a_new_key_is_still_one_device_and_removing_it_signs_it_out() {
    let server = Server::shared();
    let game = server.create(OPERATOR, json!({"scenario": scenario()}), &["french", "prussian"]);
    let browser = Browser::joining(server, &game["seats"][0], &Key::new());
    let elsewhere = sign_in(server, &browser.post(server, "me/links", json!({})).expect(200));

    let add_new_key = json!({"add": Key::new().public()});
    let account = browser.post(server, "me/keys", add_new_key.clone()).expect(200);
    let is_the_laptop = |key: &&Value| key["name"] == "Old laptop" && key["retired_at"].is_null();
    let laptops: Vec<_> = account["keys"].as_array().unwrap().iter().filter(is_the_laptop).collect();
    assert_eq!(laptops.len(), 1);

    server.post("me/keys", Some(&elsewhere), json!({"retire": laptops[0]["fingerprint"]})).expect(200);
    browser.post(server, "me/keys", add_new_key).expect(401);
}

#[test]
fn a_player_with_no_address_is_offered_a_spare_link_and_warned_before_he_signs_out() {
    let server = Server::shared();
    let game = server.create(OPERATOR, json!({"scenario": scenario()}), &["french", "prussian"]);
    let browser = Browser::joining(server, &game["seats"][0], &Key::new());
    let games_page = format!("/games/{}", game["id"].as_str().unwrap());
    let warnings = || {
        [(&*games_page, "Make my spare link"), ("/account", "no way to sign in again")]
            .map(|(path, words)| browser.page(server, path).contains(words))
    };
    assert_eq!(warnings(), [true, true]);
    let spare = browser.post(server, "me/spare-link", json!({})).expect(200);
    assert_eq!(warnings(), [false, false]);

    let back = sign_in(server, &spare);
    assert_eq!(server.get(&games_page[1..], Some(&back)).expect(200)["side"], "french");
}
