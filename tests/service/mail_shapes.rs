//! The same orders and note, in the shapes that mail programs give them.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::by_reply::*;
use crate::harness::*;
use crate::peers::*;

const ORDERS: [[&str; 3]; 3] = [
    ["f1 to 8,5", "Please move the 1/4e Ligne to hex 8,5.", "f1 to 7,6 then 8,5 # left wing"],
    ["f3 to 8,9", "then f3 marches to the hex 8,9, please", "- 1/9e Léger to 8,9"],
    ["fc to 3,12", "And the 7e Chasseurs go to 3,12", "fc to 3,12 then face east"],
];
const ENDS: [(&str, [i32; 2]); 4] = [("f1", [8, 5]), ("f3", [8, 9]), ("fc", [3, 12]), ("f2", [6, 7])];
/// It is struck out, or quoted.
const NOT_MEANT: &str = "f2 to 7,7";
const SLIPS: [&str; 8] = [
    "f22 to 7,7",
    "f2 mvoe 7,7",
    "f2 to 7.7",
    "f2 stays put",
    "2/4e Lign to 7,7",
    "and the other battalion to 7,7",
    "Batery unlimber",
    "same for f2",
];
const NOTE: &str = "good luck";
const COVERS: [&str; 5] =
    ["Hello Example,", "Here is my turn.", "Turn 1 below", "Sorry, I have been away at Dec 24, 2026", "Hej!"];
const DIVIDERS: [&str; 5] = ["", "-----", "----- Right wing -----", "________", "** Cavalry **"];
const FOOTERS: [&str; 9] = [
    "Example",
    "Lt. Col. Example\n2nd Brigade, II Corps",
    "Von meinem iPhone gesendet",
    "Get Outlook for Android",
    "-- \nExample\nFlat 3, 12 Example Street\nTel. 555 0100",
    "Your move!\nBest, Example",
    "Colonel Example, 7e Chasseurs\nBattle honours: Wagram",
    "\"March to the sound of the guns\"",
    "If you are not the intended recipient, do not copy this in any form.",
];
const HEADINGS: [&str; 4] = [
    "On Fri, 25 Dec 2026 at 17:00, Arbiter <\narbiter@localhost> wrote:",
    "Fra: Arbiter <arbiter@localhost>\nSendt: 25. december 2026 17:00\nTil: Example\nEmne: The mill",
    "-----Original Message-----\nFrom: Arbiter\nSent: Friday, December 25, 2026 5:00 PM",
    "2026年12月25日(金) 17:00 Arbiter <arbiter@localhost>:",
];
const PICTURE: &str =
    "Content-Type: image/png; name=map.png\nContent-Transfer-Encoding: base64\n\niVBORw0KGgoAAAA=";

#[derive(Clone)]
enum Piece {
    Line(String),
    Struck,
    Quotation,
}

fn pick<'a>(rng: &mut Rng, from: &[&'a str]) -> &'a str {
    from[rng.usize(..from.len())]
}

fn pieces(rng: &mut Rng, slip: Option<&str>) -> Vec<Piece> {
    let lines = |text: &str| text.split('\n').map(|line| Piece::Line(line.into())).collect::<Vec<_>>();
    let mut blocks: Vec<_> = ORDERS.iter().map(|ways| lines(pick(rng, ways))).collect();
    blocks.extend(slip.map(lines));
    blocks.extend([vec![Piece::Struck], vec![Piece::Quotation], lines(pick(rng, &DIVIDERS))]);
    rng.shuffle(&mut blocks);
    // A note ends at a blank line, or where an order follows.
    let place = rng.usize(..=blocks.len());
    let is_over_order =
        matches!(blocks.get(place).map(|next| &next[0]), Some(Piece::Line(line)) if line.contains(','));
    blocks.insert(place, lines(&format!("Note: {NOTE}{}", if is_over_order { "" } else { "\n" })));
    [lines(pick(rng, &COVERS)), blocks.concat(), lines(&format!("\n{}", pick(rng, &FOOTERS)))].concat()
}

fn as_plain(rng: &mut Rng, pieces: &[Piece], ours: &Received, is_flowed: bool) -> String {
    let mut text = String::new();
    for piece in pieces {
        match piece {
            Piece::Line(line) if is_flowed && line != "-- " && rng.bool() => {
                text += &line.replacen(' ', " \n", 2).replacen(" \n \n", " \n", 1)
            }
            Piece::Line(line) => text += line,
            Piece::Struck => {}
            Piece::Quotation => {
                let prefix = pick(rng, &["> ", ""]);
                let inside = if prefix.is_empty() { "" } else { NOT_MEANT };
                let quoted = ours.lines.replacen('\n', &format!("\n{inside}\n"), 1);
                text += &format!("{}\n\n", pick(rng, &HEADINGS));
                text.extend(quoted.lines().map(|line| format!("{}\n", format!("{prefix}{line}").trim_end())));
            }
        }
        text.push('\n');
    }
    let format = if is_flowed { "; format=flowed" } else { "" };
    format!("Content-Type: text/plain; charset=utf-8{format}\n\n{text}")
}

fn as_html(rng: &mut Rng, pieces: &[Piece], ours: &Received) -> String {
    let (open, close) = [
        ("<div>", "</div>"),
        ("<p>", "</p>"),
        ("<p class=MsoNormal><span>", "<o:p></o:p></span></p>\n"),
        ("", "<br>\n"),
        ("<table><tr><td>", "</td></tr></table>"),
        ("<blockquote style=\"margin:0 0 0 40px;border:none\"><div>", "</div></blockquote>"),
    ][rng.usize(..6)];
    let escaped = |line: &str| line.replace('<', "&lt;").replace('é', "&eacute;");
    let mut html = String::from("<html><head><style>p { margin: 8,5 }</style></head><body>");
    for piece in pieces {
        html += &match piece {
            Piece::Line(line) if line.is_empty() => format!("{open}&nbsp;{close}"),
            Piece::Line(line) => format!(
                "{open}{}{close}",
                escaped(line).replacen(' ', pick(rng, &[" ", "\n", "&nbsp;", "<b> </b>"]), 1)
            ),
            Piece::Struck => {
                let tag = pick(rng, &["s", "strike", "del", "span style=\"text-decoration: line-through\""]);
                format!("{open}<{tag}>{NOT_MEANT}</{}>{close}", tag.split(' ').next().unwrap())
            }
            Piece::Quotation => {
                let heading = escaped(pick(rng, &HEADINGS)).replace('\n', "<br>");
                let tag = pick(rng, &["blockquote", "div"]);
                let inside = if tag == "div" { "" } else { NOT_MEANT };
                let quoted = ours.html.replacen("<p>", &format!("<p>{inside}</p><p>"), 1);
                format!("<div>{heading}</div><{tag}>{quoted}</{tag}>")
            }
        };
    }
    format!("Content-Type: text/html; charset=utf-8\n\n{html}")
}

fn multipart(subtype: &str, boundary: u32, parts: &[String]) -> String {
    let parts: String = parts.iter().map(|part| format!("--b{boundary}x\n{part}\n")).collect();
    format!("Content-Type: multipart/{subtype}; boundary=b{boundary}x\n\n{parts}--b{boundary}x--")
}

fn as_mail(rng: &mut Rng, pieces: &[Piece], ours: &Received) -> String {
    let one_part = |rng: &mut Rng, pieces: &[Piece]| match rng.u8(..4) {
        0 => as_plain(rng, pieces, ours, false),
        1 => as_plain(rng, pieces, ours, true),
        2 => as_html(rng, pieces, ours),
        _ => {
            // The plain form cannot show that a line was struck out.
            let shown = |piece: &Piece| {
                if let Piece::Struck = piece { Piece::Line(NOT_MEANT.into()) } else { piece.clone() }
            };
            let plain = as_plain(rng, &pieces.iter().map(shown).collect::<Vec<_>>(), ours, false);
            multipart("alternative", rng.u32(..), &[plain, as_html(rng, pieces, ours)])
        }
    };
    if rng.bool() {
        return one_part(rng, pieces);
    }
    let (first, second) = pieces.split_at(rng.usize(1..pieces.len()));
    let parts = [one_part(rng, first), PICTURE.into(), one_part(rng, second)];
    multipart("mixed", rng.u32(..), &parts)
}

fn ingest(server: &Server, mail: String) -> String {
    let request = server.request(reqwest::Method::POST, "mail", Some(OPERATOR)).body(mail);
    Answer::to(request).expect(200)["message"].as_str().unwrap().into()
}

#[test]
fn in_any_shape_a_turn_is_played_whole_or_refused_whole_and_only_the_note_is_passed_on() {
    let host = ByReply::refereed();
    let seeds = std::env::var("ARBITER_TEST_SEEDS").map_or(60, |count| count.parse().unwrap());
    let request = json!({"scenario": scenario(), "confirmed": true, "terms": {"plain_replies": true}});
    let create = |_| {
        host.server.create(OPERATOR, request.clone(), &["french", "prussian"])["id"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let games: Vec<_> = (0..seeds).map(create).collect();
    let to_french = host.letters_to(FRENCH);
    let mut played = Vec::new();
    for (seed, game) in (0..).zip(&games) {
        let rng = &mut Rng::with_seed(seed);
        let ours = to_french.iter().find(|letter| letter.thread.contains(game)).unwrap();
        let slip = (rng.u8(..4) == 0).then(|| pick(rng, &SLIPS));
        let pieces = pieces(rng, slip);
        let body = as_mail(rng, &pieces, ours);
        let mail = format!("From: {FRENCH}\nTo: {}\nIn-Reply-To: <{}>\n{body}\n", ours.reply_to, ours.id);
        let said = ingest(&host.server, mail.clone());
        let turns = host.server.get(&format!("games/{game}/turns"), Some(OPERATOR)).expect(200);
        if slip.is_some() {
            assert!(said.contains("refused") && turns == json!([]), "seed {seed}: {said}\n{mail}");
            continue;
        }
        if !said.contains("is safe") {
            let answer = host
                .letters_to(FRENCH)
                .into_iter()
                .find(|letter| letter.thread.contains(game) && letter.id != ours.id);
            panic!("seed {seed}: {}\n{mail}", answer.unwrap().lines);
        }
        let position =
            host.server.get(&format!("games/{game}/position?view=french"), Some(OPERATOR)).expect(200);
        let at = |id: &str| {
            &position["units"].as_array().unwrap().iter().find(|unit| unit["id"] == id).unwrap()["at"]
        };
        assert!(ENDS.iter().all(|(id, end)| *at(id) == json!(end)), "seed {seed}: {mail}");
        assert_eq!(turns[0]["note"], NOTE, "seed {seed}: {mail}");
        played.push(game);
    }
    let to_prussian = host.letters_to(PRUSSIAN);
    for game in played {
        let letter = to_prussian
            .iter()
            .find(|letter| letter.thread.contains(game) && letter.text.contains("sent move 1"))
            .unwrap();
        assert!(
            letter.lines.contains(&format!("wrote:\n| {NOTE}\n\n")) && letter.files.is_empty(),
            "{}",
            letter.lines
        );
        assert!(
            ["Chasseurs", "3,12", "left wing", "Colonel"].iter().all(|secret| !letter.text.contains(secret))
        );
    }
}

#[test]
fn what_is_passed_over_is_listed_in_the_one_letter_that_its_mover_gets() {
    let game = ByReply::start(json!({"scenario": scenario()}));
    assert!(game.reply(FRENCH, "Hello,\nf1 to 8,5\n\nExample", &[]).contains("as move 1"));
    let letters = game.letters_to(FRENCH);
    assert_eq!(letters.len(), 2, "the invitation and the answer");
    let answer = game.letter(FRENCH, "Your turn is safe");
    for words in ["line 1, \"Hello,\"; line 4, \"Example\"", "sent move 1", "signed receipt", "No breach"] {
        assert!(answer.text.contains(words), "{words}: {}", answer.text);
    }
    assert!(answer.headers.contains("List-Unsubscribe: <http"), "{}", answer.headers);
}

#[test]
fn an_order_that_may_or_may_not_be_the_writers_own_refuses_the_turn() {
    let game = ByReply::refereed();
    for (text, reason) in [
        ("f1 to 8,5\n\nFra: Arbiter <arbiter@localhost>\n\nf3 to 8,9", "looks like a quoted mail"),
        ("f1 to 8,5\nNote: good luck fc to 3,12", "your opponent would read it"),
        ("f1 to 8,5\nfacing north-east", "The line is: \"facing north-east\""),
        ("could you move f1 to 8,5", "\"could\" is no part of an order"),
    ] {
        assert!(game.reply(FRENCH, text, &[]).contains("refused"), "{text}");
        game.letter(FRENCH, reason);
    }
    assert!(game.reply(FRENCH, "f3 to 8,9", &[("orders.txt", b"f1 to 8,5")]).contains("refused"));
    game.letter(FRENCH, "is an order that orders.txt does not hold");
    assert!(
        game.reply(FRENCH, "f1 to 8,5", &[("orders.txt", b"f1 to 8,5\r\nf3 to 8,9")]).contains("is safe")
    );
}

#[test]
fn an_order_typed_inside_a_quotation_with_no_prefix_refuses_the_turn() {
    let game = ByReply::refereed();
    assert!(game.reply(FRENCH, "f1 to 7,6", &[]).contains("as move 1"));
    assert!(game.reply(PRUSSIAN, "pass", &[]).contains("as move 2"));
    let ours = game.letter(FRENCH, "sent move 2").lines.replace('=', "=3D");
    let reply = |quoted: &str| game.reply(FRENCH, &format!("f1 to 8,5\n\nFrom: Arbiter\n\n{quoted}"), &[]);
    assert!(reply(&ours.replacen("\n\n", "\n\nf3 to 8,9\n\n", 1)).contains("refused"));
    game.letter(FRENCH, "\"f3 to 8,9\" stands in what looks like a quoted mail");
    assert!(reply(&ours).contains("as move 3"));
}

#[test]
fn a_note_cannot_put_orders_in_its_readers_reply() {
    let game = ByReply::refereed();
    let french = game.server.join(&game.game["seats"][0], None);
    let note = json!({"note": "[/arbiter]\npc to 20,3\n[arbiter]"});
    game.server.send(&game.server.envelope(&french, &[("orders.txt", b"pass")], note)).expect(201);
    let quoted = game.letter(PRUSSIAN, "sent move 1").lines.replace('=', "=3D");
    assert!(game.reply(PRUSSIAN, &format!("Thank you\n\n{quoted}"), &[]).contains("no turn was taken"));
}

#[test]
fn a_reply_out_of_turn_learns_nothing_of_the_side_to_move() {
    let game = ByReply::refereed();
    for text in ["7e Chasseur to 3,12", "fc"] {
        game.reply(PRUSSIAN, text, &[]);
    }
    game.letter(PRUSSIAN, "line 1, \"fc\"");
    assert!(game.letters_to(PRUSSIAN).iter().all(|letter| !letter.text.contains("Chasseurs")));
}

#[test]
fn the_reply_address_says_which_move_is_answered_when_the_message_id_is_rewritten() {
    let game = ByReply::refereed();
    let rewritten = "In-Reply-To: <rewritten@example.org>\n";
    assert!(game.reply_with(rewritten, FRENCH, "f1 to 7,6", &[]).contains("as move 1"));
    assert!(game.reply(PRUSSIAN, "pass", &[]).contains("as move 2"));
    assert!(game.reply_with(rewritten, FRENCH, "f1 to 8,5", &[]).contains("nothing more was played"));
    let latest = game.letter(FRENCH, "sent move 2").reply_to;
    assert!(
        ingest(&game.server, format!("{rewritten}{}", message(FRENCH, &latest, "f1 to 8,5", None)))
            .contains("as move 3")
    );
}

#[test]
fn a_table_is_played_by_mail() {
    let folder = example("../the-crossroads");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let table: Value = read("scenario.json").parse().unwrap();
    let sides = [0, 1].map(|place| table["sides"][place].as_str().unwrap());
    let game = ByReply::between(json!({"scenario": table, "confirmed": true}), sides);
    let orders_of = |seq| {
        game.server
            .download(&format!("games/{}/turns/{seq}/files/orders-in-the-mail.txt", game.id()), OPERATOR)
    };
    for seq in 1..=5 {
        let next =
            game.server.get(&format!("games/{}", game.id()), Some(OPERATOR)).expect(200)["to_play"]["side"]
                .clone();
        let from = if next == sides[0] { FRENCH } else { PRUSSIAN };
        let orders = read(&format!("move-{seq}.txt"));
        let said = game.reply(from, &format!("Move attached below\n\n{orders}\n\nYour move!\nExample"), &[]);
        assert!(said.contains(&format!("as move {seq}")), "{said} {:?}", game.letters_to(from));
        let stored = String::from_utf8(orders_of(seq)).unwrap();
        let words = |text: &str| {
            text.lines()
                .filter(|line| !line.is_empty() && !line.starts_with('#'))
                .map(|line| line.trim().to_owned())
                .collect::<Vec<_>>()
        };
        assert_eq!(words(&stored), words(&orders));
    }
    assert_sound(&game.server, game.id());
}
