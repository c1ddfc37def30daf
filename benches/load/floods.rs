//! The largest bodies of the kinds that swell most when they are parsed.

use serde_json::json;

use crate::server::{OPERATOR, Server};
use crate::{CLIENTS, at_once, scenario};

/// Just under the usual limit on a request.
const BYTES: usize = 16_000_000;
/// It needs no token.
const OPEN_ROUTE: &str = "invitations/accept";

fn repeated(part: &str) -> String {
    part.repeat(BYTES / part.len())
}

fn game(scenario: impl std::fmt::Display) -> String {
    let players = json!([{"side": "french", "name": "Example 1"}, {"side": "prussian", "name": "Example 2"}]);
    format!(r#"{{"players": {players}, "scenario": {scenario}}}"#)
}

fn largest_map() -> String {
    let mut battle = scenario();
    let woods: Vec<_> = (30..1000).flat_map(|x| (0..1000).map(move |y| [x, y])).collect();
    battle["map"] = json!({"width": 1000, "height": 1000, "terrain": {"woods": woods}});
    game(battle)
}

/// Each goes to a service of its own, from every client at once. Each client has his own account.
pub fn measure(_: &Server) {
    let zeros = format!("[{}0]", repeated("0,"));
    for (what, route, body) in [
        ("a stranger's JSON", OPEN_ROUTE, zeros.clone()),
        ("a scenario of zeros", "games", game(format!(r#"{{"rulebook": "nhwc", "units": {zeros}}}"#))),
        ("a sound scenario with the largest map", "games", largest_map()),
        ("a rulebook", "rulebooks", format!("a = [{}0]", "0,".repeat(500_000))),
        ("a mail", "mail", format!("Content-Type: multipart/mixed; boundary=b\n\n{}", repeated("--b\n\n\n"))),
    ] {
        let server = Server::start();
        let token = || match route {
            OPEN_ROUTE => None,
            "mail" => Some(OPERATOR.into()),
            _ => Some(server.account()),
        };
        let mut clients: Vec<_> = (0..CLIENTS).map(|client| (client, token(), None)).collect();
        at_once(&mut clients, |(client, token, status)| {
            *status = server.status(route, body.clone(), *client, token.as_deref())
        });
        let statuses: std::collections::BTreeSet<_> =
            clients.into_iter().filter_map(|(.., status)| status).collect();
        println!("flooded with {what}: peak {:.0} MB, answers {statuses:?}", server.peak_megabytes());
    }
}
