//! Try it, as the audit of a game that was played elsewhere.

use serde_json::{Value, json};

use crate::ford::zipped;
use crate::harness::*;
use crate::imports::{nirgendorf, upload};

type Files = Vec<(String, String)>;

fn scn() -> (String, String) {
    ("Nirgendorf.scn".into(), nirgendorf("Scenarios/Nirgendorf.scn"))
}

/// The example's saves, as they are. They are public, so no running game keeps them from being tried.
fn save(number: usize) -> (String, String) {
    let name = format!("{number:02}-{}.bte", ["allied", "french"][number % 2]);
    (name.clone(), nirgendorf(&format!("Saves/{name}")))
}

fn whole_game() -> Files {
    (1..=15).map(save).chain([scn()]).collect()
}

fn tried(server: &Server, query: &str, token: Option<&str>, files: &Files) -> Answer {
    // The game writes Windows-1252.
    let bytes: Vec<Vec<u8>> = files.iter().map(|(_, text)| text.chars().map(|c| c as u8).collect()).collect();
    let named: Vec<_> = files.iter().zip(&bytes).map(|((name, _), bytes)| (&**name, &bytes[..])).collect();
    upload(server, &format!("trials?{query}"), token, &[("game.zip", &zipped(&named))])
}

/// Each violation's side, rule and move.
fn violations(trial: &Value) -> Vec<String> {
    let mut found = Vec::new();
    for rule in trial["summary"]["rules"].as_array().unwrap() {
        for finding in rule["findings"].as_array().unwrap().iter().filter(|each| each["level"] == "violation")
        {
            found.push(format!("{} {} {}", rule["side"], rule["rule"], finding["number"]).replace('"', ""));
        }
    }
    found.sort();
    found.dedup();
    found
}

const PLANTED: [&str; 5] = [
    "allied first-light-assault 12",
    "allied skirmisher-tether 2",
    "french night-combat 7",
    "french night-movement 5",
    "french night-movement 7",
];

#[test]
fn with_no_pdt_the_saves_clocks_show_the_night_and_the_summary_has_every_breach() {
    let trial = tried(Server::shared(), "view=umpire", None, &whole_game()).expect(200);
    assert_eq!(violations(&trial), PLANTED);
    let summary = &trial["summary"];
    assert_eq!(summary["begins_at_night"], false);
    assert_eq!(summary["moves"].as_array().unwrap().len(), 15);
    assert_eq!(summary["moves"][0]["title"], "Turn 1, French, 21:00, day");
    assert_eq!(summary["moves"][4]["title"], "Turn 3, French, 22:00, night");
    assert!(summary["moves"][6]["in_short"].as_str().unwrap().starts_with("There was fighting"));
    assert!(!summary["not_checked"].as_array().unwrap().is_empty());

    let first_two = tried(Server::shared(), "", None, &vec![save(1), save(2)]).expect(200);
    assert_eq!(first_two["summary"]["begins_at_night"], false);
    let at_midnight = tried(Server::shared(), "", None, &vec![save(6), save(7)]).expect(200);
    assert_eq!(at_midnight["summary"]["begins_at_night"], true);

    // In save 10 the Allies march back to ground that was theirs at nightfall, which no later save shows.
    let late = tried(Server::shared(), "view=umpire", None, &(7..=10).map(save).collect());
    assert!(violations(&late.expect(200)).is_empty());
    assert!(late.text.contains("The lines may have stood elsewhere at nightfall."));
}

#[test]
fn a_side_gets_only_its_own_view_of_every_move() {
    let server = Server::shared();
    let allied_names = ["Musketiere", "Landwehr", "Husaren"];
    let both = tried(server, "view=umpire", None, &whole_game());
    assert!(allied_names.iter().all(|name| both.text.contains(name)));
    // The French made the last save.
    for query in ["view=french", "view=french&from=2", ""] {
        let french = tried(server, query, None, &whole_game());
        assert_eq!(french.expect(200)["view"], "french");
        assert!(allied_names.iter().all(|name| !french.text.contains(name)));
    }
    let allied = tried(server, "view=allied", None, &whole_game()).expect(200);
    let zoned = allied["moves"].as_array().unwrap().iter().filter(|each| each.get("briefing").is_some());
    let movers: Vec<_> = zoned.map(|each| &each["report"]["side"]).collect();
    assert!(!movers.is_empty() && movers.iter().all(|side| *side == "allied"));
    tried(server, "view=public", None, &whole_game()).refused(422, "french, allied or umpire");
}

#[test]
fn a_folders_strays_are_named_and_accuse_nobody() {
    let mut files = whole_game();
    // Whatever they are called, their clocks put them in order.
    for (place, (name, _)) in files.iter_mut().take(15).enumerate() {
        *name = format!("folder {place}/{}.bte", 99 - place);
    }
    let (_, third) = save(3);
    let leaps = |line: &str| match line.rsplit_once(' ').filter(|_| line.starts_with("1 1.2.2 ")) {
        Some((rest, _)) => format!("{rest} 0\r\n"),
        None => format!("{line}\r\n"),
    };
    files.extend([
        ("copy.bte".into(), third.clone()),
        ("0.bte".into(), third.lines().map(leaps).collect()),
        ("other.bte".into(), third.replace("The night at Nirgendorf", "Another battle")),
        ("locked.bte".into(), "----- PEM Header -----\r\nqzx8 81kk\r\n".into()),
        ("notes.txt".into(), "A good game".into()),
    ]);
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(folder.path(), &mut arbiter());
    let trial = tried(&server, "view=umpire", None, &files).expect(200);
    assert_eq!(violations(&trial), PLANTED);
    let left_out = trial["summary"]["left_out"].as_array().unwrap();
    let why = |file: &str| left_out.iter().find(|left| left["file"] == file).unwrap()["why"].to_string();
    assert_eq!(left_out.len(), 4);
    assert!(why("copy.bte").contains("a copy of 97.bte"));
    assert!(why("0.bte").contains("same turn and side to move as 97.bte"));
    assert!(why("other.bte").contains("another battle"));
    assert!(why("locked.bte").contains("encrypted"));

    // With no scenario the earlier save of a turn is the start, though its name comes second.
    let from_saves = vec![("b.bte".into(), save(2).1), ("a.bte".into(), save(3).1), save(4)];
    let trial = tried(&server, "view=umpire", None, &from_saves).expect(200);
    assert_eq!((&trial["summary"]["start"], violations(&trial).len()), (&json!("b.bte"), 0));
}

#[test]
fn missing_saves_leave_the_rest_in_order_and_accuse_nobody() {
    let server = Server::shared();
    let token = server.account("Example");
    // A run from save 4 has to guess which side opens each turn.
    let gaps = [
        (0, 1..=1),
        (0, 4..=4),
        (0, 9..=9),
        (0, 9..=10),
        (0, 9..=11),
        (0, 10..=11),
        (4, 5..=5),
        (5, 6..=6),
        (5, 7..=7),
        (5, 8..=8),
        (4, 6..=6),
        (4, 7..=7),
    ];
    for (start, missing) in gaps {
        let mut numbers: Vec<_> = (start + 1..=15).filter(|number| !missing.contains(number)).collect();
        let first = if start == 0 { scn() } else { save(start) };
        let files = numbers.iter().map(|number| save(*number)).chain([first]).collect();
        let trial = tried(server, "view=umpire", Some(&token), &files).expect(200);
        let judged: Vec<_> =
            trial["summary"]["moves"].as_array().unwrap().iter().map(|each| &each["file"]).collect();
        if (start, *missing.start()) == (5, 6) {
            // Only save 6 could show that the French open each turn, so the run begins after it.
            assert_eq!(trial["summary"]["left_out"][0]["file"], save(start).0);
            numbers.remove(0);
        }
        let names: Vec<_> = numbers.iter().map(|number| save(*number).0).collect();
        assert_eq!(json!(judged), json!(names), "from {start}, without {missing:?}");
        for violation in violations(&trial) {
            let (breach, place) = violation.rsplit_once(' ').unwrap();
            let number = numbers[place.parse::<usize>().unwrap() - 1];
            assert!(PLANTED.contains(&&*format!("{breach} {number}")), "{violation}, without {missing:?}");
        }
    }
}

/// The scenario, and saves in which nothing moves. Every turn is half an hour long.
fn long_game(saves: usize) -> Files {
    let start = chrono::NaiveDate::from_ymd_opt(1813, 6, 20).unwrap().and_hms_opt(21, 0, 0).unwrap();
    let at = |half_turns: usize| {
        let time = start + chrono::TimeDelta::minutes(30 * (half_turns / 2) as i64);
        let clock =
            format!("{} {} 0 {} 300", time.format("%Y %-m %-d %-H %-M"), half_turns % 2, half_turns / 2 + 1);
        scn().1.replace("1813 6 20 21 0 0 0 1 12", &clock)
    };
    (1..=saves).map(|number| (format!("{number}.btl"), at(number))).chain([(scn().0, at(0))]).collect()
}

#[test]
fn an_account_has_400_saves_judged_and_gets_their_positions_a_few_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(folder.path(), &mut arbiter());
    let member = server.account("Example member");
    tried(&server, "", None, &long_game(21)).refused(422, "sign in to have up to 400");
    tried(&server, "", Some(&member), &long_game(401)).refused(422, "the limit is 400");

    let trial = tried(&server, "view=umpire", Some(&member), &long_game(400)).expect(200);
    assert_eq!(trial["summary"]["moves"].as_array().unwrap().len(), 400);
    assert_eq!(trial["moves"].as_array().unwrap().len(), 40);
    let later = tried(&server, "view=umpire&from=49", Some(&member), &long_game(50)).expect(200);
    assert_eq!((&later["moves"][0]["number"], &later["moves"][1]["file"]), (&json!(49), &json!("50.btl")));
    assert!(later.get("summary").is_none());
    tried(&server, "from=3", Some(&member), &long_game(2)).refused(422, "expected 1 to 2");
}

#[test]
fn a_clubs_own_book_is_tried_by_its_id_or_its_text() {
    let folder = tempfile::tempdir().unwrap();
    let server = &Server::apart(folder.path(), &mut arbiter()).0;
    let member = server.account("Example member");
    let book = "title = \"Example long tether\"\nextends = [\"battleground\"]\n[rules.skirmisher-tether]\nlevel = \"off\"\n";
    let mut files = vec![scn(), save(1), save(2)];
    assert_eq!(violations(&tried(server, "view=umpire", None, &files).expect(200)).len(), 1);

    let kept = Answer::to(server.request(reqwest::Method::POST, "rulebooks", Some(&member)).body(book));
    let query = format!("view=umpire&rulebook={}", kept.expect(201)["id"].as_str().unwrap());
    let by_id = tried(server, &query, Some(&member), &files).expect(200);
    assert_eq!((&by_id["rulebook"], violations(&by_id).len()), (&json!("Example long tether"), 0));

    files.truncate(2);
    let mut loose: Vec<_> = files.iter().map(|(name, text)| (&**name, text.as_bytes())).collect();
    loose.push(("club.toml", book.as_bytes()));
    assert_eq!(
        upload(server, "trials", Some(&member), &loose).expect(200)["rulebook"],
        "Example long tether"
    );
    upload(server, "trials", None, &loose).refused(422, "sign in to try a book of your own");
    tried(server, "rulebook=wtga", None, &files).refused(422, "for a table");
}

#[test]
fn with_no_pdt_no_move_tells_of_a_finding_that_was_never_shown() {
    let trial = tried(Server::shared(), "view=umpire", None, &whole_game()).expect(200);
    for judged in trial["moves"].as_array().unwrap() {
        for finding in judged["report"]["findings"].as_array().unwrap() {
            let is_withdrawal = finding["level"] == "note" && !finding["earlier"].is_null();
            assert!(!is_withdrawal, "{finding}");
            assert_ne!(finding["message"], "So nothing broke this rule.");
        }
    }
}
