use super::*;

fn files_of(battles: &Value) -> Vec<&str> {
    list(battles).iter().map(|battle| text(&battle["file"])).collect()
}

#[test]
fn files_may_come_in_any_order_and_a_faulty_scenario_costs_only_itself() {
    let club = Club::new();
    let scenario = nirgendorf("Scenarios/Nirgendorf.scn");
    let sent = vec![
        ("A broken one.scn", b"11\nnot a scenario\n".to_vec()),
        ("Nirgendorf.scn", scenario.clone()),
        ("Copy/NIRGENDORF.SCN", b"another".to_vec()),
        ("Empty.scn", Vec::new()),
        ("Manual.pdf", b"%PDF".to_vec()),
    ];
    let reply = club.send_files(OPERATOR, "Example", sent).expect(200);
    assert_eq!(
        (&reply["kept"], &reply["unread"], list(&reply["passed_over"]).len()),
        (&json!(2), &json!(2), 3)
    );

    let shelf = club.read_shelf();
    assert_eq!(files_of(&shelf["faulty"]), ["A broken one.scn", "Nirgendorf.scn"]);
    assert!(text(&shelf["faulty"][1]["fault"]).contains("\"Nirgendorf.oob\" is not on the shelf"), "{shelf}");

    let shelf = club.shelve("example", vec![("nirgendorf.OOB", nirgendorf("OOBs/Nirgendorf.oob"))]);
    assert_eq!(files_of(&shelf["faulty"]), ["A broken one.scn"]);
    assert_eq!(shelf["battles"][0]["lacks"], json!(["Nirgendorf.map", "Nirgendorf.pdt"]));

    let shelf = club.shelve("Example", whole_battle());
    let battle = &shelf["battles"][0];
    let imported = club.get("examples/nirgendorf", None).expect(200);
    assert_eq!((&shelf["collections"], &battle["lacks"]), (&json!(["Example"]), &json!([])));
    assert_eq!(
        (&battle["turns"], &battle["width"]),
        (&imported["clock"]["turns"], &imported["map"]["width"])
    );
    assert_eq!(battle["night_turns"], 3);
    let route = format!("shelf/battles/{}", text(&battle["id"]));
    assert_eq!(club.get(&format!("{route}/scenario"), Some(OPERATOR)).expect(200), imported);
    assert!(club.download(&format!("{route}/picture.png"), OPERATOR).starts_with(b"\x89PNG"));
    assert_eq!(club.send_files(OPERATOR, "Example", whole_battle()).expect(200)["unread"], 0);

    // Another title's file of the same name is no use to it.
    assert_eq!(list(&club.shelve("Other", vec![("Nirgendorf.scn", scenario)])["faulty"]).len(), 2);
    let shelf = club.post("shelf/removal", Some(OPERATOR), json!({"collection": "Other"})).expect(200);
    assert_eq!((list(&shelf["battles"]).len(), list(&shelf["faulty"]).len()), (1, 1));
}

#[test]
fn the_shelf_is_for_members_and_only_organisers_fill_it() {
    let club = Club::new();
    let id = club.challenge_terms()["battle"].take();
    let (member, guest) = (club.member("Example Anne"), club.guest());
    let routes = [
        "shelf",
        "/shelf",
        "shelf/battles/{}/scenario",
        "shelf/battles/{}/picture.png",
        "/challenges/new?battle={}",
    ];
    for route in routes.map(|route| route.replace("{}", text(&id))) {
        let statuses = [None, guest.token(), member.token()].map(|token| club.get(&route, token).status);
        assert_eq!(statuses, [401, 403, 200], "{route}");
    }
    club.send_files(&member.token, "Example", whole_battle()).refused(403, "organisers");
    club.post("shelf/removal", member.token(), json!({"battle": id})).refused(403, "organisers");
}

#[test]
fn a_flag_that_is_agreed_in_one_game_is_known_in_the_next() {
    let club = Club::new();
    let [anne, bert] = ["Example Anne", "Example Bert"].map(|name| club.member(name));
    let flags_of_next_game = || {
        let game = club.start_game(&anne, &bert);
        (club.get(&format!("{game}/flags"), anne.token()).expect(200)["flags"].take(), game)
    };
    let (flags, game) = flags_of_next_game();
    assert_eq!(flags["4"], Value::Null);
    for member in [&anne, &bert] {
        let agreement = json!({"about": "flag", "bit": 4, "means": "square"});
        club.post(&format!("{game}/agreements"), member.token(), agreement).expect(200);
    }
    club.shelve("Example", vec![("flags.json", br#"{"flags": {"5": "routed"}}"#.to_vec())]);
    let (flags, _) = flags_of_next_game();
    assert_eq!((&flags["4"], &flags["5"]), (&json!("square"), &json!("routed")));
    club.post("shelf/removal", Some(OPERATOR), json!({"collection": "Example", "flag": 4})).expect(200);
    assert_eq!(flags_of_next_game().0["4"], Value::Null);
}
