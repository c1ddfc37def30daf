//! Compression, and answers that a client already has.

use std::io::Read;

use reqwest::Method;
use reqwest::blocking::Response;
use serde_json::json;

use crate::harness::*;

fn get(server: &Server, route: &str, token: Option<&str>, (name, value): (&str, &str)) -> Response {
    server.request(Method::GET, route, token).header(name, value).send().unwrap()
}

fn header(response: &Response, name: &str) -> String {
    let values: Vec<_> =
        response.headers().get_all(name).iter().map(|value| value.to_str().unwrap()).collect();
    values.join(", ")
}

#[test]
fn text_is_compressed_for_those_who_ask() {
    let server = Server::shared();
    let [french, _] = server.example_game();
    let game = &french.game;
    for route in [
        format!("games/{game}/position"),
        format!("games/{game}/map"),
        "/rules/nhwc".into(),
        "/assets/style.css".into(),
    ] {
        let plain = server.get(&route, Some(&french.token)).text;
        let asking = |codings| get(server, &route, Some(&french.token), ("accept-encoding", codings));
        let packed = asking("br, GZIP;q=0.5");
        assert_eq!(header(&packed, "content-encoding"), "gzip", "{route}");
        assert!(header(&packed, "vary").contains("accept-encoding"));
        assert!(packed.content_length().unwrap() * 2 < plain.len() as u64, "{route}");
        let mut unpacked = String::new();
        flate2::read::GzDecoder::new(packed).read_to_string(&mut unpacked).unwrap();
        assert_eq!(unpacked, plain);
        for codings in ["gzip; q=0", "br", "identity"] {
            assert_eq!(asking(codings).text().unwrap(), plain);
        }
    }
    let events =
        get(server, &format!("events?game={game}"), Some(&french.token), ("accept-encoding", "gzip"));
    assert_eq!(header(&events, "content-encoding"), "");
}

#[test]
fn a_tag_stands_only_for_what_this_reader_would_be_sent_now() {
    let server = Server::shared();
    let [french, prussian] = server.example_game();
    let route = |tail: &str| format!("games/{}{tail}", french.game);
    let holding = |route: &str, token, tag: &str| get(server, route, token, ("if-none-match", tag));
    let tag_of = |route: &str| header(&holding(route, Some(&french.token), "\"none\""), "etag");
    let (position, map) = (route("/position"), route("/map"));
    let (position_tag, map_tag) = (tag_of(&position), tag_of(&map));

    let again = holding(&position, Some(&french.token), &format!("\"other\", {position_tag}"));
    assert_eq!(again.status(), 304);
    assert_eq!(header(&again, "cache-control"), "private, no-cache");
    assert_eq!(header(&again, "vary"), "accept-encoding, authorization, cookie");
    assert_eq!(holding(&position, Some(&prussian.token), &position_tag).status(), 200);
    assert_eq!(holding(&position, None, &position_tag).status(), 401);
    assert_eq!(holding(&map, None, "*").status(), 401);

    server.play(&french, &example_move(1)).expect(201);
    assert_eq!(holding(&position, Some(&french.token), &position_tag).status(), 200);
    assert_eq!(holding(&map, Some(&french.token), &map_tag).status(), 304);
    assert_eq!(holding("/assets/style.css", None, &tag_of("/assets/style.css")).status(), 304);
    for route in [format!("/games/{}", french.game), route("/turns/1/files/turn.json"), "me".into()] {
        assert_eq!(
            header(&holding(&route, Some(&french.token), "\"none\""), "cache-control"),
            "no-store",
            "{route}"
        );
    }

    // Reading a move counts as seeing it, even if the answer is not sent.
    assert_eq!(holding(&route("/reports/1"), Some(&prussian.token), "*").status(), 304);
    assert_eq!(server.act(&french, "/undo", json!({"seq": 1})).expect(200)["superseded"], json!([]));
}
