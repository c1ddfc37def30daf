use std::collections::BTreeMap;

use super::*;

fn report(first: &Member, second: &Member, winner: Option<&str>) -> Value {
    json!({
        "battle": "=Example field",
        "first": {"member": first.id, "side": "french"},
        "second": {"member": second.id, "side": "allied"},
        "winner": winner,
        "level": if winner.is_some() { "minor" } else { "draw" },
        "turns": 24,
        "played_on": "2025-03-01",
    })
}

fn ratings(club: &Club) -> Vec<i64> {
    club.ladder().into_iter().map(|(_, rating)| rating).collect()
}

/// A game that `by` starts and does not umpire, with these two seated. Returns its route.
fn own_game(club: &Club, by: &str, players: [Option<&Member>; 2]) -> (String, Vec<Player>) {
    let created =
        club.create(by, json!({"sides": ["french", "allied"], "umpire": "none"}), &["french", "allied"]);
    let join = |(seat, member): (&Value, Option<&Member>)| club.join(seat, member.and_then(Member::token));
    (
        format!("games/{}", text(&created["id"])),
        list(&created["seats"]).iter().zip(players).map(join).collect(),
    )
}

#[test]
fn a_report_counts_once_the_opponent_confirms_it_and_so_does_a_correction() {
    let club = Club::new();
    let [anne, bert, cleo] = ["@Example Anne", "Example Bert", "Example Cleo"].map(|name| club.member(name));
    let win = report(&anne, &bert, Some("first"));
    club.post("results", cleo.token(), win.clone()).refused(403, "one of its players");
    let id = club.post("results", anne.token(), win.clone()).expect(200)["report"].take();
    assert_eq!(club.post("results", anne.token(), win).expect(200)["report"], id);
    club.answer(&anne, "result-reports", &id, "accept").refused(403, "your own");
    club.answer(&cleo, "result-reports", &id, "accept").expect(404);
    assert_eq!(club.ladder(), []);
    assert!(club.get("/", bert.token()).text.contains("@Example Anne reports this result"));
    let result = club.answer(&bert, "result-reports", &id, "accept").expect(200)["result"].take();
    assert_eq!(club.ladder(), [("@Example Anne".into(), 1516), ("Example Bert".into(), 1484)]);
    let page = club.get(&format!("/members/{}", bert.id), cleo.token()).text;
    assert!(
        page.contains("Rated 1500 against 1500, so expected to score 50%") && page.contains("<polyline"),
        "{page}"
    );
    let csv = club.get("results.csv", cleo.token()).text;
    let row = r#""2025-03-01","'=Example field","french","'@Example Anne","allied","Example Bert","'@Example Anne","french","minor",24,16,-16,"off the site","""#;
    assert_eq!(csv.lines().nth(1), Some(row));

    // What is confirmed is what was read, and not a later proposal.
    let route = format!("results/{}", text(&result));
    let stale = club.post(&route, bert.token(), report(&anne, &bert, None)).expect(200)["report"].take();
    let id =
        club.post(&route, bert.token(), report(&anne, &bert, Some("second"))).expect(200)["report"].take();
    club.answer(&anne, "result-reports", &stale, "accept").refused(404, "changed");
    club.answer(&anne, "result-reports", &id, "decline").expect(200);
    assert_eq!(club.ladder()[0].0, "@Example Anne");
    club.post(&route, anne.token(), report(&anne, &cleo, Some("first"))).refused(403, "who played");

    // Two who say the same have confirmed it.
    club.post(&route, bert.token(), report(&anne, &bert, None)).expect(200);
    let mut mirrored = report(&anne, &bert, None);
    (mirrored["first"], mirrored["second"]) = (mirrored["second"].take(), mirrored["first"].take());
    assert_eq!(club.post(&route, anne.token(), mirrored).expect(200)["result"], result);
    assert_eq!(ratings(&club), [1500, 1500]);
}

#[test]
fn a_report_that_makes_no_sense_is_refused() {
    let club = Club::new();
    let [anne, bert] = ["Example Anne", "Example Bert"].map(|name| club.member(name));
    for (field, value, fault) in [
        ("second", json!({"member": anne.id, "side": "allied"}), "two different members"),
        ("second", json!({"member": bert.id, "side": "French"}), "sides must differ"),
        ("second", json!({"member": club.guest().id, "side": "allied"}), "must be members"),
        ("winner", Value::Null, "needs its winner"),
        ("level", json!("draw"), "has no winner"),
        ("turns", json!(0), "from 1 to"),
        ("played_on", json!("9999-01-01"), "not come yet"),
        ("played_on", json!("1815-06-18"), "not the battle's"),
    ] {
        let mut request = report(&anne, &bert, Some("first"));
        request[field] = value;
        club.post("results", anne.token(), request).refused(422, fault);
    }
}

#[test]
fn a_game_on_the_site_counts_by_itself_but_not_against_a_made_up_guest() {
    let club = Club::new();
    let [anne, bert] = ["Example Anne", "Example Bert"].map(|name| club.member(name));
    let game = club.start_game(&anne, &bert);
    let agree = |winner: &str| {
        for member in [&anne, &bert] {
            club.post(&format!("{game}/result"), member.token(), json!({"winner": winner, "level": "minor"}))
                .expect(200);
        }
    };
    agree("french");
    assert_eq!(club.ladder()[0], ("Example Anne".into(), 1516));
    agree("allied");
    assert_eq!(club.ladder()[0], ("Example Bert".into(), 1516));
    let results = club.get("results", anne.token()).expect(200)["results"].take();
    assert_eq!(list(&results).len(), 1);
    let route = format!("results/{}", text(&results[0]["id"]));
    club.post(&route, anne.token(), report(&anne, &bert, None)).refused(409, "on its own page");
    let withdraw = |token| club.post(&format!("{route}/withdrawal"), token, json!({"withdrawn": true}));
    withdraw(anne.token()).refused(403, "organiser");
    withdraw(Some(OPERATOR)).expect(200);
    agree("french");
    assert_eq!(club.ladder(), []);

    let (game, players) = own_game(&club, &anne.token, [Some(&anne), None]);
    club.post(&format!("{game}/concession"), Some(&players[1].token), json!({})).expect(200);
    assert_eq!(club.ladder(), []);
    assert!(
        club.get("/results", anne.token()).text.contains("Not rated: one of its players is not a member")
    );
    let guest = club.get("me", Some(&players[1].token)).expect(200);
    club.post(&format!("members/{}", text(&guest["id"])), Some(OPERATOR), json!({"membership": "member"}))
        .expect(200);
    assert_eq!(ratings(&club), [1516, 1484]);

    // An organiser vouches for whoever he invites to a game.
    let (game, players) = own_game(&club, OPERATOR, [None, None]);
    club.post(&format!("{game}/concession"), Some(&players[1].token), json!({})).expect(200);
    assert_eq!(ratings(&club), [1516, 1516, 1484, 1484]);
}

#[test]
fn games_that_ended_before_there_was_a_ladder_are_put_on_it() {
    let club = Club::new();
    let (game, players) = own_game(&club, OPERATOR, [None, None]);
    club.post(&format!("{game}/concession"), Some(&players[1].token), json!({})).expect(200);
    assert_eq!(ratings(&club), [1516, 1484]);
    for statement in ["delete from results", "update club set has_old_results = false"] {
        Server::sql_at(&club.database, statement).unwrap();
    }
    assert_eq!(club.ladder(), []);
    let folder = TempDir::new().unwrap();
    let _upgraded = Server::launch(
        folder.path(),
        arbiter().env("DATABASE_URL", &club.database).env("ARBITER_ADMIN_TOKEN", OPERATOR),
    );
    assert_eq!(ratings(&club), [1516, 1484]);
}

/// One result, as the test knows it.
#[derive(Clone)]
struct Outcome {
    players: [usize; 2],
    winner: Option<usize>,
    day: String,
    is_withdrawn: bool,
}

/// The ladder by the formula in docs/reference/club.md.
fn expected_ladder(outcomes: &[Outcome]) -> BTreeMap<String, i64> {
    let mut days: BTreeMap<&str, Vec<&Outcome>> = BTreeMap::new();
    for outcome in outcomes.iter().filter(|outcome| !outcome.is_withdrawn) {
        days.entry(&outcome.day).or_default().push(outcome);
    }
    let mut ratings = BTreeMap::new();
    for outcomes in days.values() {
        let at_dawn = ratings.clone();
        for outcome in outcomes {
            let [first, second] = outcome.players.map(|player| *at_dawn.get(&player).unwrap_or(&1500));
            let expected = 1.0 / (1.0 + 10_f64.powf((second - first) as f64 / 400.0));
            let points =
                (32.0 * (outcome.winner.map_or(0.5, |side| 1.0 - side as f64) - expected)).round() as i64;
            *ratings.entry(outcome.players[0]).or_insert(1500) += points;
            *ratings.entry(outcome.players[1]).or_insert(1500) -= points;
        }
    }
    ratings.into_iter().map(|(player, rating)| (format!("Example {player}"), rating)).collect()
}

/// A season in which anything may be said of any result, by its players or by the operator.
struct Season {
    club: Club,
    members: Vec<Member>,
    dice: fastrand::Rng,
    outcomes: Vec<Outcome>,
    /// Each outcome's result, and its game's route if it was played on the site.
    routes: Vec<(String, Option<String>)>,
}

impl Season {
    fn roll_players(&mut self) -> [usize; 2] {
        let count = self.members.len();
        let first = self.dice.usize(..count);
        [first, (first + self.dice.usize(1..count)) % count]
    }

    fn roll_winner(&mut self) -> Option<usize> {
        [None, Some(0), Some(1)][self.dice.usize(..3)]
    }

    /// Returns the result's id, unless the opponent declines.
    fn say(&mut self, route: &str, players: [usize; 2], body: Value) -> Option<Value> {
        if self.dice.u8(..4) == 0 {
            return Some(self.club.post(route, Some(OPERATOR), body).expect(200)["result"].take());
        }
        let asker = self.dice.usize(..2);
        let id =
            self.club.post(route, self.members[players[asker]].token(), body).expect(200)["report"].take();
        let verb = if self.dice.u8(..4) == 0 { "decline" } else { "accept" };
        let mut answer =
            self.club.answer(&self.members[players[1 - asker]], "result-reports", &id, verb).expect(200);
        (verb == "accept").then(|| answer["result"].take())
    }

    /// A new result, or with `corrects` a new outcome and day for an old one.
    fn report_off_site(&mut self, corrects: Option<usize>) {
        let players = corrects.map_or(self.roll_players(), |index| self.outcomes[index].players);
        let day = format!("2025-03-0{}", self.dice.u8(1..=6));
        let outcome = Outcome { players, winner: self.roll_winner(), day, is_withdrawn: false };
        let [first, second] = players.map(|player| &self.members[player]);
        let mut body = report(first, second, outcome.winner.map(|side| ["first", "second"][side]));
        body["played_on"] = json!(outcome.day);
        let route = corrects.map_or("results".into(), |index| self.routes[index].0.clone());
        match (self.say(&route, players, body), corrects) {
            (None, _) => {}
            (Some(_), Some(index)) => self.outcomes[index] = outcome,
            (Some(id), None) => {
                self.outcomes.push(outcome);
                self.routes.push((format!("results/{}", text(&id)), None));
            }
        }
    }

    fn rule_on(&mut self, game: &str) -> Option<usize> {
        let winner = self.roll_winner();
        let mut ruling = json!({"level": "draw", "reason": "Example"});
        if let Some(side) = winner {
            (ruling["winner"], ruling["level"]) = (json!(["french", "allied"][side]), json!("major"));
        }
        self.club.post(&format!("{game}/result"), Some(OPERATOR), ruling).expect(200);
        winner
    }

    fn play_on_site(&mut self) {
        let players = self.roll_players();
        let (game, _) = own_game(&self.club, OPERATOR, players.map(|player| Some(&self.members[player])));
        let winner = self.rule_on(&game);
        let latest = self.club.get("results", Some(OPERATOR)).expect(200)["results"][0].take();
        self.outcomes.push(Outcome {
            players,
            winner,
            day: text(&latest["played_on"]).into(),
            is_withdrawn: false,
        });
        self.routes.push((format!("results/{}", text(&latest["id"])), Some(game)));
    }

    fn change(&mut self, index: usize) {
        let (route, game) = self.routes[index].clone();
        let Outcome { players, is_withdrawn, .. } = self.outcomes[index];
        let (route, withdrawal) = (format!("{route}/withdrawal"), json!({"withdrawn": !is_withdrawn}));
        match (game, self.dice.bool()) {
            (Some(game), true) => self.outcomes[index].winner = self.rule_on(&game),
            (None, true) => self.report_off_site(Some(index)),
            (Some(_), false) => {
                self.club.post(&route, Some(OPERATOR), withdrawal).expect(200);
                self.outcomes[index].is_withdrawn = !is_withdrawn;
            }
            (None, false) => {
                self.outcomes[index].is_withdrawn ^= self.say(&route, players, withdrawal).is_some()
            }
        }
    }
}

#[test]
fn ratings_depend_only_on_the_results_as_they_finally_stand() {
    for seed in 0..2 {
        let club = Club::new();
        let members = (0..5).map(|number| club.member(&format!("Example {number}"))).collect();
        let mut season = Season {
            club,
            members,
            dice: fastrand::Rng::with_seed(seed),
            outcomes: Vec::new(),
            routes: Vec::new(),
        };
        for step in 0..70 {
            match season.dice.u8(..10) {
                0 => season.play_on_site(),
                1..=5 if !season.outcomes.is_empty() => {
                    let index = season.dice.usize(..season.outcomes.len());
                    season.change(index);
                }
                _ => season.report_off_site(None),
            }
            let ladder: BTreeMap<_, _> = season.club.ladder().into_iter().collect();
            assert_eq!(ladder, expected_ladder(&season.outcomes), "seed {seed}, step {step}");
        }
        assert!(season.club.ladder().iter().any(|(_, rating)| *rating != 1500));
    }
}
