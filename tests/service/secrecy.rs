//! Try it and New game, given the saves of a running game and those of an honest club.

use serde_json::json;

use crate::ford::{send, zipped};
use crate::harness::*;
use crate::imports::{nirgendorf, upload};

const RUNNING: &str = "a game that is being played here";

/// With each counter whose leaf starts so a hex further south.
fn shifted(save: &str, leaf: &str) -> String {
    let shift = |line: &str| match line.rsplit_once(' ').filter(|_| line.starts_with(&format!("1 {leaf}"))) {
        Some((rest, y)) => format!("{rest} {}\n", y.parse::<u32>().unwrap() + 1),
        None => format!("{line}\n"),
    };
    save.lines().map(shift).collect()
}

#[test]
fn a_running_games_army_is_known_however_its_file_is_changed() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(folder.path(), &mut arbiter());
    let battle = server.get("examples/nirgendorf", None).expect(200);
    let [french, allied] =
        server.seat(json!({"scenario": battle, "terms": {"played_by": "saves"}}), ["french", "allied"]);
    let (scn, sent) = (nirgendorf("Scenarios/Nirgendorf.scn"), nirgendorf("Saves/01-french.bte"));
    send(&server, &french, &[("turn.bte", sent.as_bytes())]).expect(201);
    let shown = |name: &str, bytes: &[u8]| {
        let tried = upload(&server, "trials", None, &[("Nirgendorf.scn", scn.as_bytes()), (name, bytes)]);
        [tried, upload(&server, "imports", Some(&allied.token), &[(name, bytes)])]
    };

    let again = sent.replace("\r\n", "\n") + "\n";
    let mut lines: Vec<_> = again.lines().collect();
    let first = lines.iter().position(|line| line.starts_with("1 1.1 ")).unwrap();
    lines[first..first + 20].reverse();
    for (name, bytes) in [
        ("again.bte", again.clone().into_bytes()),
        ("reordered.bte", lines.join("\r\n").into()),
        ("retitled.bte", again.replace("The night at", "A day at").into()),
        ("wide.bte", again.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("as-a-scenario.scn", again.lines().skip(2).collect::<Vec<_>>().join("\n").into()),
        ("twice.zip", zipped(&[("inner.zip", &zipped(&[("a.bte", again.as_bytes())]))])),
        ("played-on.bte", shifted(&again, "2.").into()),
        ("nudged.bte", shifted(&again, "1.4.").into()),
    ] {
        shown(name, &bytes).iter().for_each(|answer| answer.refused(422, RUNNING));
    }

    // In a folder, that save alone is left out.
    let later = nirgendorf("Saves/04-allied.bte").chars().map(|c| c as u8).collect::<Vec<_>>();
    let files = [("Nirgendorf.scn", scn.as_bytes()), ("again.bte", again.as_bytes()), ("later.bte", &later)];
    let summary = upload(&server, "trials?view=umpire", None, &files).expect(200)["summary"].take();
    assert_eq!(json!([summary["moves"][0]["file"], summary["moves"][1]]), json!(["later.bte", null]));
    assert!(summary["left_out"][0]["why"].as_str().unwrap().contains(RUNNING));

    // Another club's first move leaves the Allies where this game has them.
    shown("theirs.bte", shifted(&again, "1.").as_bytes()).iter().for_each(|answer| drop(answer.expect(200)));
    upload(&server, "imports", Some(&allied.token), &[("Nirgendorf.scn", scn.as_bytes())]).expect(200);
    upload(&server, "imports", Some(OPERATOR), &[("again.bte", again.as_bytes())]).expect(200);
    server.act(&french.umpire(), "/result", json!({"level": "draw", "reason": "Example"})).expect(200);
    shown("again.bte", again.as_bytes()).iter().for_each(|answer| drop(answer.expect(200)));
}

#[test]
fn the_save_that_a_game_began_from_and_one_in_custody_are_known_too() {
    let folder = tempfile::tempdir().unwrap();
    let (server, _) = Server::apart(folder.path(), &mut arbiter());
    let [organiser, stranger] = ["Example organiser", "Example stranger"].map(|name| server.account(name));
    let import =
        |token: &str, save: &str| upload(&server, "imports", Some(token), &[("a.bte", save.as_bytes())]);
    let first = nirgendorf("Saves/01-french.bte") + "\n";
    let scenario = import(&organiser, &first).expect(200)["scenario"].take();
    let request = json!({"scenario": scenario, "umpire": "none", "terms": {"played_by": "saves"}});
    server.create(&organiser, request, &["french", "allied"]);
    import(&stranger, &first).refused(422, RUNNING);
    import(&organiser, &first).expect(200);

    let other = shifted(&first, "1.");
    import(&stranger, &other).expect(200);
    let [french, _] = server.seat(json!({"sides": ["french", "allied"]}), ["french", "allied"]);
    send(&server, &french, &[("turn.bte", other.as_bytes())]).expect(201);
    import(&stranger, &shifted(&other, "2.")).refused(422, RUNNING);
}
