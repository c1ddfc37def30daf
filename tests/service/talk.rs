//! Players talk through the arbiter, and nothing of its own letters goes with their words.

use base64::prelude::{BASE64_STANDARD, Engine};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::by_reply::*;
use crate::harness::*;
use crate::peers::*;

const PLAYERS: [&str; 2] = [FRENCH, PRUSSIAN];
const TEAMMATE: &str = "player2@example.org";
const NOT_PASSED_ON: &str = "were not passed on";
const SAYINGS: [&str; 8] = [
    "Here is the turn. Your guns are a nuisance.",
    "I am in hospital for two weeks.\n\nRegards,\nJohn",
    "Your move!",
    "Désolé du retard : voilà mon tour.",
    "Schöner Zug! Ich melde mich am Montag um 10:30 wieder.",
    "Tu caballería en 12,4 me preocupa.\nUn saludo",
    "Извините за задержку.",
    "遅くなってすみません。",
];
/// `@` stands for the arbiter's name and address.
const HEADINGS: [&str; 7] = [
    "On Mon, 4 Jan 2027 at 10:15, @ wrote:",
    "Le lun. 4 janv. 2027 à 10:15, @ a écrit :",
    "Am 04.01.2027 um 10:15 schrieb @:",
    "2027年1月4日(月) 10:15 @:",
    "-----Original Message-----\nFrom: @\nSent: Monday, 4 January 2027 10:15\nSubject: The game",
    "________________________________\nFra: @\nSendt: 4. januar 2027 10:15\nEmne: The game",
    "От: @\nОтправлено: 4 января 2027 г. 10:15\nТема: The game",
];

fn nirgendorf() -> ByReply {
    let scenario = Server::shared().get("examples/nirgendorf", None).expect(200);
    let terms = json!({"played_by": "saves", "clock": {"days": 7}, "hold_breaches": false});
    ByReply::between(json!({"scenario": scenario, "confirmed": true, "terms": terms}), ["french", "allied"])
}

fn save(seq: usize) -> Vec<u8> {
    let side = ["allied", "french"][seq % 2];
    std::fs::read(example(&format!("../nirgendorf/Saves/{seq:02}-{side}.bte"))).unwrap()
}

fn in_custody(sides: &[&str]) -> ByReply {
    let folder = tempfile::tempdir().unwrap();
    let (server, database) = Server::apart(folder.path(), &mut arbiter());
    let request =
        json!({"title": "Example", "sides": ["a", "b"], "confirmed": true, "terms": {"plain_replies": true}});
    let game = server.create(OPERATOR, request, sides);
    ByReply { server, database, game, folder }
}

fn conversation(game: &ByReply) -> Vec<String> {
    let messages = game.server.get(&format!("games/{}/conversation", game.id()), Some(OPERATOR)).expect(200);
    messages.as_array().unwrap().iter().map(|message| message["text"].as_str().unwrap().into()).collect()
}

fn ingest(game: &ByReply, mail: String) -> String {
    let request = game.server.request(reqwest::Method::POST, "mail", Some(OPERATOR)).body(mail);
    Answer::to(request).expect(200)["message"].as_str().unwrap().into()
}

fn answer(game: &ByReply, letter: &Received, text: &str, file: Option<&[u8]>) -> String {
    let mail = message(&letter.to, &letter.reply_to, text, file.map(|bytes| ("game.bte", bytes)));
    ingest(game, format!("In-Reply-To: <{}>\n{mail}", letter.id))
}

fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

/// A reply's MIME type and body, and whether its quotation is so plainly marked that the words must arrive.
fn shaped(rng: &mut Rng, words: &str, ours: &Received) -> (&'static str, String, bool) {
    let heading = pick(rng, &HEADINGS).replace('@', &format!("Arbiter <{}>", ours.reply_to));
    let lines: Vec<_> = ours.lines.lines().collect();
    let first = rng.usize(..lines.len());
    let piece = lines[first..rng.usize(first..lines.len()) + 1].join("\n");
    let is_whole = rng.bool();
    let quoted = if is_whole { &ours.lines } else { &piece };
    let prefixed = |text: &str| text.lines().map(|line| format!("> {line}\n")).collect::<String>();
    let html = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('\n', "<br>");
    let (own, over) = (html(words), html(&heading));
    let plain = |text, must_arrive| ("text/plain", text, must_arrive);
    match rng.u8(..10) {
        0 => plain(format!("{words}\n\n{heading}\n{}", prefixed(quoted)), !quoted.trim().is_empty()),
        1 => plain(format!("{heading}\n{}\n{words}", prefixed(quoted)), !quoted.trim().is_empty()),
        2 => plain(format!("{words}\n\n{heading}\n\n{quoted}"), is_whole),
        3 => plain(format!("{heading}\n\n{quoted}\n\n{words}"), is_whole),
        // Pasted, with no sign that it is ours.
        4 => plain(format!("{words}\n\n{piece}"), false),
        5 => plain(format!("{}\n{words}", textwrap::fill(&piece, rng.usize(30..70))), false),
        // Quoted, and then wrapped by a program that marks only the first half of each line.
        6 => plain(format!("{words}\n\n{}", textwrap::fill(&prefixed(&ours.lines), 60)), false),
        7 => (
            "text/html",
            format!("<div>{own}</div><br><div>{over}</div><blockquote type=cite>{}</blockquote>", ours.html),
            true,
        ),
        8 => ("text/html", format!("<p>{own}</p><hr><p>{over}</p>{}", ours.html), true),
        _ => {
            let blocks: Vec<_> = ours.html.split_inclusive("</p>").collect();
            ("text/html", format!("<p>{own}</p>{}", blocks[rng.usize(..blocks.len())..].concat()), false)
        }
    }
}

/// With all that was attached to our letter, bar the game's file, as a forwarded mail has it.
fn as_mail(ours: &Received, kind: &str, body: &str, file: Option<Vec<u8>>) -> String {
    let part = |headers: String, bytes: &[u8]| {
        format!(
            "--b\nContent-Type: {headers}\nContent-Transfer-Encoding: base64\n\n{}\n",
            BASE64_STANDARD.encode(bytes)
        )
    };
    let mut parts = part(format!("{kind}; charset=utf-8"), body.as_bytes());
    let kept = ours.pictures.iter().chain(ours.files.iter().filter(|(name, _)| name.starts_with("receipt")));
    for (name, bytes) in kept.cloned().chain(file.map(|bytes| ("game.bte".into(), bytes))) {
        parts += &part(format!("application/octet-stream; name=\"{name}\""), &bytes);
    }
    format!(
        "From: {}\nTo: {}\nMessage-ID: <{}@example.org>\nIn-Reply-To: <{}>\nContent-Type: multipart/mixed; boundary=b\n\n{parts}--b--\n",
        ours.to,
        ours.reply_to,
        uuid::Uuid::new_v4(),
        ours.id
    )
}

#[test]
fn in_any_shape_his_words_arrive_or_he_is_told_and_nothing_of_ours_goes_with_them() {
    const MOVES: usize = 9;
    let game = nirgendorf();
    let seeds = std::env::var("ARBITER_TEST_SEEDS").map_or(150, |count| count.parse().unwrap());
    let mut held_back = [0, 0];
    let mut try_reply = |seed: usize, ours: &Received, file: Option<Vec<u8>>| {
        let rng = &mut Rng::with_seed(seed as u64);
        let words = *pick(rng, &SAYINGS);
        let (kind, body, must_arrive) = shaped(rng, words, ours);
        let (before, has_turn) = (conversation(&game).len(), file.is_some());
        let said = ingest(&game, as_mail(ours, kind, &body, file));
        assert_eq!(said.contains("Your turn is safe"), has_turn, "seed {seed}: {said}");
        match conversation(&game).get(before) {
            Some(arrived) => assert_eq!(arrived, words, "seed {seed}:\n{body}"),
            None => {
                assert!(!must_arrive, "seed {seed}: {said}\n{body}");
                held_back[usize::from(ours.to == PRUSSIAN)] += 1;
            }
        }
    };
    for seq in 1..=MOVES {
        let saying = if seq == 1 { "you are invited".into() } else { format!("sent move {} ", seq - 1) };
        try_reply(seq, &game.letter(PLAYERS[(seq + 1) % 2], &saying), Some(save(seq)));
    }
    let mut letters: Vec<_> = PLAYERS.iter().flat_map(|player| game.letters_to(player)).collect();
    letters.sort_by_key(|letter| {
        (letter.to.clone(), letter.text.find("sent move").map(|at| letter.text[at..][..12].to_owned()))
    });
    assert!(letters.iter().any(|letter| !letter.pictures.is_empty()));
    for seed in 0..seeds {
        if seed % 25 == 0 {
            // Or the hourly limit would be reached.
            Server::sql_at(&game.database, "delete from messages").unwrap();
        }
        try_reply(MOVES + 1 + seed, &letters[seed % letters.len()], None);
    }
    assert!(held_back.iter().all(|count| (1..seeds / 3).contains(count)), "{held_back:?}");
    for (index, player) in PLAYERS.into_iter().enumerate() {
        let own = game.letters_to(player);
        let told = own.iter().filter(|letter| letter.text.contains(&format!("Your words {NOT_PASSED_ON}")));
        assert_eq!(told.count(), held_back[index]);
        let token = &own[0].reply_to["arbiter+".len()..][..28];
        let pictures: Vec<_> = own.iter().flat_map(|letter| &letter.pictures).collect();
        for theirs in game.letters_to(PLAYERS[1 - index]) {
            assert!(
                !theirs.html.contains(token)
                    && theirs.pictures.iter().all(|picture| !pictures.contains(&picture))
            );
            let is_answer = theirs.text.contains("Your turn is safe");
            assert!(theirs.files.iter().all(|(name, _)| name.ends_with(".bte") || is_answer));
        }
    }
}

#[test]
fn the_letter_of_a_clean_move_has_at_most_80_words_of_ours() {
    let game = nirgendorf();
    let mut counts = Vec::new();
    for seq in 1..=14 {
        game.reply(PLAYERS[(seq + 1) % 2], "Your guns are a nuisance.", &[("game.bte", &save(seq))]);
        let letter = game.letter(PLAYERS[seq % 2], &format!("sent move {seq} "));
        assert!(
            letter.lines.starts_with("[arbiter]\nExample player")
                && letter.lines.contains("wrote:\n| Your guns")
        );
        assert!(letter.text.contains("It is your move. It is due by") && letter.files.len() == 1);
        assert!(
            ["JSON", "--", "signature", "Enemy"].iter().all(|noise| !letter.text.contains(noise)),
            "{}",
            letter.lines
        );
        if letter.text.contains("No breach") && !letter.text.contains("Answer the findings") {
            assert_eq!(letter.html.matches("<a ").count(), 1, "{}", letter.lines);
            let is_briefing =
                |block: &&str| block.starts_with("Before you move") || block.starts_with("Your night map");
            let mut blocks: Vec<_> = letter.lines.split("\n\n").filter(|block| !is_briefing(block)).collect();
            // The move is summed up next after the line that says who sent it. That is news, as a briefing is.
            let sent = blocks.iter().position(|block| block.contains("sent move")).unwrap();
            let in_short = blocks.remove(sent + 1);
            assert!(in_short.contains("unit") || in_short.contains("fighting"), "{in_short}");
            let ours = blocks.into_iter().flat_map(str::lines);
            let count = ours.filter(|line| !line.starts_with('|')).flat_map(str::split_whitespace).count();
            assert!(count <= 80, "{count}: {}", letter.lines);
            counts.push(count);
        }
    }
    assert!(counts.len() >= 6, "{counts:?}");
    let answer = game.letter(FRENCH, "accepted as move 1 ");
    let receipt: Value = serde_json::from_slice(&answer.files[0].1).unwrap();
    assert!(
        answer.files[0].0 == "receipt-1.json"
            && receipt["signature"].is_string()
            && !answer.text.contains('{')
    );
    let invitation = game.letter(FRENCH, "You play against Example player 1. The invitation is from");
    assert!(invitation.text.contains("The rules:") && invitation.headers.contains("against Example"));
}

#[test]
fn words_alone_reach_the_other_side_and_the_page_and_never_a_viewer() {
    let game = in_custody(&["a", "b"]);
    assert!(game.reply(FRENCH, "Here is the turn", &[]).contains("it is still your move"));
    let heard = game.letter(PRUSSIAN, "wrote: | Here is the turn");
    let before = game.letters_to(PRUSSIAN).len();
    answer(&game, &heard, "<b>Nothing</b> came", None);
    assert!(game.letter(FRENCH, "</b> came").html.contains("&lt;b&gt;Nothing"));
    assert_eq!(game.letters_to(PRUSSIAN).len(), before, "talk is not acknowledged");

    let inside = heard.lines.replace("\n\nOpen", "\nmumbled indistinctly\n\nOpen").replace('=', "=3D");
    answer(&game, &heard, &format!("See below\n\n{inside}"), None);
    game.letter(PRUSSIAN, "inside what you quoted were not passed on");
    assert!(game.reply(FRENCH, &"long ".repeat(3000), &[("game.bte", b"one")]).contains("as move 1"));
    game.letter(FRENCH, "over the limit of 4000 characters");

    let players = [0, 1].map(|seat| {
        let invited = game.letter(PLAYERS[seat], "you are invited").text;
        game.server.join(&Server::as_mailed(&game.game["seats"][seat], &invited), None)
    });
    game.server.act(&players[1], "/conversation", json!({"text": "From the page"})).expect(200);
    game.letter(FRENCH, "| From the page");
    assert_eq!(
        conversation(&game),
        ["Here is the turn", "<b>Nothing</b> came", "See below", "From the page"]
    );
    let page = format!("/games/{}", game.id());
    assert!(game.server.get(&page, Some(&players[0].token)).text.contains("From the page"));
    for player in &players {
        game.server.act(player, "/publicity", json!({"public": true})).expect(200);
    }
    let viewer = game.server.account("Example viewer");
    let watched = game.server.get(&page, Some(&viewer)).text;
    assert!(watched.contains("History") && !watched.contains("From the page"));
    game.server.get(&format!("games/{}/conversation", game.id()), Some(&viewer)).expect(403);
}

#[test]
fn a_game_that_was_promised_silence_keeps_it() {
    let game = in_custody(&["a", "b"]);
    Server::sql_at(&game.database, "update games set terms = (terms::jsonb - 'talk_by_mail')::text").unwrap();
    assert!(
        game.reply(FRENCH, "My left is weak\n\nNote: Good luck", &[("game.bte", b"one")])
            .contains("as move 1")
    );
    game.letter(FRENCH, "Passed over, and sent to nobody: line 1");
    game.letter(PRUSSIAN, "only a paragraph that starts");
    game.reply(PRUSSIAN, "I am away", &[]);
    assert_eq!(conversation(&game), ["Good luck"]);
}

#[test]
fn what_may_be_meant_for_the_team_never_goes_to_the_enemy_unasked() {
    let game = in_custody(&["a", "b", "a"]);
    let wordings = [
        "For my team, please",
        "This one is for my team",
        "Example player 2, the left wing is yours",
        "Unfinished, over to you",
        "Pour mon =C3=A9quipe",
        "My teammate should finish this",
    ];
    for wording in wordings {
        assert!(
            game.reply(FRENCH, wording, &[("game.bte", b"half")]).contains("for your team, or"),
            "{wording}"
        );
    }
    let question = game.letter(FRENCH, "for your team, or");
    assert!(answer(&game, &question, "Team\n\nJohn", None).contains("mailed to Example player 2"));
    let left = game.letter(TEAMMATE, "should finish this");
    assert_eq!(left.files[0].1, b"half");
    answer(&game, &left, "I will go round the wood", None);
    game.letter(FRENCH, "wrote to your team: | I will go round the wood");
    assert!(answer(&game, &left, "Done", Some(b"whole")).contains("Nothing has gone to the other side"));
    assert_eq!((game.letters_to(PRUSSIAN).len(), conversation(&game).len()), (1, 0), "only his invitation");

    assert!(answer(&game, &game.letter(TEAMMATE, "You have left"), "Send", None).contains("as move 1"));
    let handed = game.letter(PRUSSIAN, "sent move 1");
    assert!(handed.files[0].1 == b"whole" && !handed.text.contains("Done"));
    answer(&game, &handed, "Your team is slow", Some(b"two"));
    let next = game.letter(FRENCH, "sent move 2");
    assert!(next.text.contains(&question.reply_to), "it gives the team's address");
    assert!(answer(&game, &next, "My team says hello", Some(b"three")).contains("for your team, or"));
    assert!(ingest(&game, message(FRENCH, &question.reply_to, "Send", None)).contains("as move 3"));
    game.letter(PRUSSIAN, "| My team says hello");
}

#[test]
fn a_save_whose_turn_was_not_ended_is_kept_and_one_word_sends_it_on() {
    let game = nirgendorf();
    // The heading of the first save, with the French still to move.
    let mut unended = save(1);
    let side = unended.windows(9).position(|clock| clock == b" 1 0 1 12").unwrap() + 1;
    unended[side] = b'0';
    let said = game.reply(FRENCH, "Good luck", &[("game.bte", &unended)]);
    assert!(said.contains("its turn was not ended. It is still your move"), "{said}");
    let kept = game.letter(FRENCH, "reply with the one word \"Custody\"");
    assert_eq!(game.letters_to(PRUSSIAN).len(), 1, "only his invitation");
    assert!(answer(&game, &kept, "Custody, please", None).contains("as move 2"));
    let handed = game.letter(PRUSSIAN, "It is your move");
    assert!(handed.text.contains("| Good luck") && !handed.text.contains("Custody, please"));
    assert_eq!(handed.files, [(handed.files[0].0.clone(), unended)]);
    assert_sound(&game.server, game.id());
}
