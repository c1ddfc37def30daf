use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::Value;

use crate::harness::*;

fn check(files: &[&str], flags: &[&str]) -> (i32, String, String) {
    let output = arbiter()
        .arg("check")
        .arg(example("scenario.json"))
        .args(files.iter().map(|name| example(name)))
        .args(flags)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn check_exits_by_what_it_found() {
    assert_eq!(check(&["turn-1-french.json"], &[]).0, 0);
    let (status, reports, _) =
        check(&["turn-1-french.json", "turn-1-prussian.json"], &["--json", "--as", "french"]);
    let reports: Value = reports.parse().unwrap();
    assert_eq!((status, &reports[1]["findings"][0]["rule"]), (1, &"skirmisher-tether".into()));
    let (status, printed, reasons) = check(&["turn-2-french.json"], &["--json"]);
    assert_eq!((status, &*printed), (2, ""));
    assert!(reasons.contains("turn-2-french.json: turn: this file is for turn 2"));
    assert!(check(&["missing.json"], &[]).2.contains("missing.json: cannot be read"));
    assert!(check(&[], &["--as", "allied"]).2.contains("french, prussian, umpire or public"));
}

#[test]
fn rules_lists_the_book_and_what_its_text_lacks() {
    let rules: Vec<Value> =
        serde_json::from_str(&succeed(arbiter().args(["rules", "battleground", "--json"]))).unwrap();
    assert_eq!(rules.iter().filter(|rule| rule["common"] == false).count(), 23);
    assert!(rules.iter().any(|rule| rule["rule"] == "night-combat" && rule["clause"] == "9"));
    assert!(succeed(arbiter().args(["rules", "battleground"])).contains("clause 6.2"));
}

#[test]
fn import_finds_its_files_in_any_letter_case() {
    let (source, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/import"), tempfile::tempdir().unwrap());
    let expected = succeed(arbiter().args(["import", "Ford.scn"]).current_dir(source.join("Scenarios")));
    let copy = |from: &str, to: &str| {
        std::fs::create_dir_all(folder.path().join(to).parent().unwrap()).unwrap();
        std::fs::copy(source.join(from), folder.path().join(to)).unwrap();
    };
    copy("Scenarios/Ford.scn", "s/FORD.SCN");
    let import = || {
        let mut command = arbiter();
        command.arg("import").arg(folder.path().join("s/FORD.SCN"));
        command
    };
    let reasons = String::from_utf8(import().output().unwrap().stderr).unwrap();
    assert!(
        reasons.contains("line 8: \"Ford.oob\" is neither") && reasons.contains("the map is blank"),
        "{reasons}"
    );
    copy("OOBs/Ford.oob", "s/ford.OOB");
    assert!(succeed(import().arg("--blank-map")).contains("\"clock\",\"map\""));
    copy("Maps/Ford.map", "MAPS/FORD.map");
    assert_eq!(succeed(&mut import()), expected);
    assert!(succeed(import().args(["--set", "sight.night=2"])).contains("{\"night\":2}"));
}

#[test]
fn two_players_get_through_a_game_from_the_terminal() {
    let (server, folder) = (Server::shared(), tempfile::tempdir().unwrap());
    let as_user = |who: &str, arguments: &[&str]| {
        let mut command = arbiter();
        command
            .args(arguments)
            .env("ARBITER_HOME", folder.path().join(who))
            .env("ARBITER_SERVER", &server.url)
            .current_dir(example(""));
        command
    };
    let failure = |who, arguments: &[&str]| {
        String::from_utf8(as_user(who, arguments).output().unwrap().stderr).unwrap()
    };
    let new = [
        "new",
        "scenario.json",
        "--token",
        OPERATOR,
        "--player",
        "french=Example A <a@example.org>",
        "--player",
        "prussian=Example B",
    ];
    let created = succeed(&mut as_user("organiser", &new));
    let invitations: Vec<_> =
        created.lines().filter_map(|line| line.strip_prefix("  arbiter join ")?.split(' ').next()).collect();

    assert!(failure("a", &["status"]).contains("arbiter join"));
    assert!(
        succeed(&mut as_user("a", &["join", invitations[0]])).contains("Your move: french to play turn 1")
    );
    assert!(failure("a", &["join", invitations[1]]).contains("left unused"));
    let own_key = Key::new();
    let link = created.lines().rfind(|line| line.contains("/join/")).unwrap().trim();
    succeed(
        as_user("b", &["join", link, "--server", "http://overruled.invalid", "--key"]).arg(own_key.path()),
    );

    assert!(failure("b", &["submit", "turn-1-prussian.json"]).contains("It is not your move"));
    assert!(failure("a", &["submit", "turn-2-french.json"]).contains("this file is for turn 2"));
    assert!(
        succeed(&mut as_user("a", &["submit", "turn-1-french.json", "--note", "Over to\u{1b} you"]))
            .starts_with("Accepted as move 1.")
    );
    assert!(succeed(&mut as_user("b", &["report"])).ends_with("Example A wrote:\n  > Over to  you\n"));

    succeed(as_user("b", &["replace-key"]).arg(folder.path().join("new-key")));
    assert!(
        succeed(&mut as_user("b", &["submit", "turn-1-prussian.json"]))
            .contains("VIOLATION: skirmisher-tether")
    );
    assert!(succeed(&mut as_user("organiser", &["report", "2"])).contains("View: both sides"));

    let status = |who| succeed(&mut as_user(who, &["status"]));
    assert!(
        status("a").contains("Open: \"skirmisher tether\" in move 2, against prussian. It waits for you.")
    );
    let game = status("a").split_whitespace().skip_while(|word| *word != "Game").nth(1).unwrap().to_owned();
    let ruling = serde_json::json!({"seq": 2, "rule": "skirmisher-tether", "do": "penalise", "points": 7, "text": "Too far"});
    server.post(&format!("games/{game}/findings"), Some(OPERATOR), ruling).expect(200);
    assert!(
        status("a").contains("Penalties have cost Prussian 7 victory points.")
            && !status("a").contains("tether")
    );

    assert!(failure("a", &["concede"]).contains("--yes"));
    succeed(&mut as_user("a", &["concede", "--yes"]));
    assert!(succeed(&mut as_user("b", &["status"])).contains("Over: French conceded."));
}

#[test]
fn the_move_that_opens_each_manual_breaks_no_rule() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    for (page, fence, file, example) in [
        ("orders.md", "```json", "turn.json", "the-mill-at-dusk"),
        ("orders.md", "```text", "orders.txt", "the-mill-at-dusk"),
        ("tabletop.md", "```text", "orders.txt", "the-crossroads"),
    ] {
        let page = std::fs::read_to_string(root.join("docs/reference").join(page)).unwrap();
        let file = folder.path().join(file);
        std::fs::write(&file, page.split_once(fence).unwrap().1.split_once("```").unwrap().0).unwrap();
        let scenario = root.join("examples").join(example).join("scenario.json");
        assert!(!succeed(arbiter().arg("check").arg(scenario).arg(file)).contains("QUERY"));
    }
}

#[test]
fn watching_a_folder_sends_only_when_told_and_puts_the_opponents_file_there() {
    let server = Server::shared();
    let folder = tempfile::tempdir().unwrap();
    let request = serde_json::json!({"scenario": server.get("examples/nirgendorf", None).expect(200), "terms": {"played_by": "saves"}});
    let game = server.create(OPERATOR, request, &["french", "allied"]);
    let as_user = |who: &str| {
        let mut command = arbiter();
        command.env("ARBITER_HOME", folder.path().join(who).join("home"));
        command
    };
    for (who, seat) in [("a", 0), ("b", 1)] {
        std::fs::create_dir_all(folder.path().join(who).join("Saves")).unwrap();
        succeed(as_user(who).args(["join", game["seats"][seat]["link"].as_str().unwrap()]));
    }
    let save = |name: &str| std::fs::read(example("../nirgendorf/Saves").join(name)).unwrap();
    std::fs::write(folder.path().join("a/Saves/mine.bte"), save("01-french.bte")).unwrap();
    std::fs::write(folder.path().join("b/Saves/mine.bte"), save("02-allied.bte")).unwrap();
    let watch = |who: &str| {
        let mut command = as_user(who);
        command.arg("watch").arg(folder.path().join(who));
        command
    };
    let moves = || {
        server.get(&format!("games/{}", game["id"].as_str().unwrap()), Some(OPERATOR)).expect(200)["seq"]
            .clone()
    };

    assert!(succeed(&mut watch("a")).contains("Nothing was sent"));
    assert_eq!(moves(), 0);
    let mut agreeing = watch("a").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    agreeing.stdin.take().unwrap().write_all(b"y\n\n").unwrap();
    crate::peers::eventually(|| (moves() == 1).then_some(()));
    agreeing.kill().unwrap();
    agreeing.wait().unwrap();

    let printed = succeed(&mut watch("b"));
    let received =
        printed.lines().find_map(|line| line.strip_prefix("Open ")?.strip_suffix(" in your game.")).unwrap();
    assert_eq!(std::fs::read(received).unwrap(), save("01-french.bte"));
    assert_eq!(moves(), 1);
}

#[test]
fn watching_writes_only_the_games_own_files_and_offers_no_other_games_save() {
    let server = Server::shared();
    let folder = tempfile::tempdir().unwrap();
    let scenario = server.get("examples/nirgendorf", None).expect(200);
    let request = serde_json::json!({"scenario": scenario, "terms": {"played_by": "saves"}});
    let save = |name: &str| std::fs::read(example("../nirgendorf/Saves").join(name)).unwrap();
    let as_allied = || {
        let mut command = arbiter();
        command.env("ARBITER_HOME", folder.path().join("home"));
        command
    };
    let watch = |game: &str| succeed(as_allied().arg("watch").arg(folder.path()).args(["--game", game]));
    let [one, other] = [&b"one"[..], b"other"].map(|library| {
        let game = server.create(OPERATOR, request.clone(), &["french", "allied"]);
        succeed(as_allied().args(["join", game["seats"][1]["link"].as_str().unwrap()]));
        let french = server.join(&game["seats"][0], None);
        let files = [("turn.bte", &save("01-french.bte")[..]), ("version.dll", library)];
        crate::ford::send(server, &french, &files).expect(201);
        french.game
    });

    std::fs::write(folder.path().join("mine.bte"), save("02-allied.bte")).unwrap();
    let printed = watch(&one);
    let received =
        printed.lines().find_map(|line| line.strip_prefix("Open ")?.strip_suffix(" in your game."));
    let names =
        folder.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert!(printed.contains("left out") && !names.collect::<String>().contains(".dll"), "{printed}");

    // He plays on the first game's file, which is newer than his answer in the second.
    std::thread::sleep(std::time::Duration::from_millis(20));
    std::fs::write(received.unwrap(), save("02-allied.bte")).unwrap();
    let printed = watch(&other);
    let found = printed.lines().find(|line| line.starts_with("Found ")).unwrap();
    assert!(found.ends_with("mine.bte."), "{printed}");
}
