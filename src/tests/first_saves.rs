//! Honest battles whose saves vary in every way that no real file has settled.

use fastrand::Rng;
use serde_json::json;

use super::ford;
use super::sketch::Sketch;
use crate::bench::drill;
use crate::bench::saves::save_of;
use crate::engine::AnyBattle;
use crate::hexgame::model::PlayedBy;
use crate::hexgame::play::Battle;
use crate::moves::{Decision, FilePolicy, Handling, LocalGame, MoveFile, PartRequest, Purpose, decide};
use crate::ruling::{Evidence, Level, Reader, Report, Side};

/// Where a mailed save has the position after its move.
#[derive(Clone, Copy, Debug)]
enum Layout {
    Alone,
    First,
    Second,
    /// After the middle marker, with no heading.
    BareSecond,
    /// First, with the earlier position's counters after the marker.
    BeforeBare,
}

/// How one title writes its saves.
#[derive(Clone, Copy, Debug)]
struct Title {
    layout: Layout,
    has_extra_fields: bool,
    has_extra_records: bool,
    has_unknown_flag: bool,
}

impl Title {
    fn random(rng: &mut Rng) -> Self {
        use Layout::*;
        let layout = super::random::pick(rng, &[Alone, First, Second, BareSecond, BeforeBare]);
        Self {
            layout,
            has_extra_fields: rng.bool(),
            has_extra_records: rng.bool(),
            has_unknown_flag: rng.bool(),
        }
    }

    fn write(self, before: &Battle, after: &Battle) -> String {
        let [earlier, later] = [before, after].map(|battle| self.position(battle));
        let is_counter = |line: &&str| line.starts_with("1 ");
        let bare = |position: &str| String::from_iter(position.split_inclusive('\n').filter(is_counter));
        let (first, second) = match self.layout {
            Layout::Alone => (later, "3 1 2.2 14 10\n".into()),
            Layout::First => (later, earlier),
            Layout::Second => (earlier, later),
            Layout::BareSecond => {
                let heading =
                    String::from_iter(later.split_inclusive('\n').take_while(|line| !is_counter(line)));
                (format!("{heading}{}0\n", bare(&earlier)), bare(&later))
            }
            Layout::BeforeBare => (later, bare(&earlier)),
        };
        format!("- PEM Header -\n1 0 -1 -1\n{first}- PEM Middle -\n{second}")
    }

    fn position(self, battle: &Battle) -> String {
        let line = |line: &str| {
            let mut words: Vec<String> = line.split(' ').map(String::from).collect();
            if words.len() != 10 || words[0] != "1" {
                return format!("{line}\n");
            }
            if self.has_unknown_flag {
                words[7] = (words[7].parse::<u32>().unwrap() | 1 << 29).to_string();
            }
            if self.has_extra_fields {
                words.insert(8, "0 7".into());
            }
            words.join(" ") + if self.has_extra_records { "\n23 4 4 1\n" } else { "\n" }
        };
        save_of(battle).lines().map(line).collect()
    }
}

/// The arbiter's battle, which is told nothing of phases, and each position of the players' game.
fn honest_game(rng: &mut Rng, book: &str, play: &str) -> (Battle, Vec<Battle>) {
    let mut sketch = Sketch::new("");
    sketch.scenario = drill::scenario(rng, book, 3);
    sketch.scenario["play"] = json!(play);
    let mut positions = vec![sketch.battle().unwrap()];
    while let Some(mut battle) = positions.last().filter(|battle| battle.to_play().is_some()).cloned() {
        battle.play("turn.json", drill::careful_turn(rng, &battle).to_string().as_bytes()).unwrap();
        positions.push(battle);
    }
    positions.truncate(24);
    sketch.scenario["play"] = json!(super::random::pick(rng, &["turns", "phases"]));
    (sketch.battle().unwrap(), positions)
}

fn send(battle: &AnyBattle, sender: Side, save: &str, custody: bool) -> Decision {
    let request = PartRequest {
        sides: battle.title_and_sides().1.clone(),
        sender,
        policy: FilePolicy {
            has_scenario: true,
            has_fog: true,
            played_by: Some(PlayedBy::Saves),
            has_opponent: true,
        },
        purpose: Purpose::Play { seed: None },
        files: vec![MoveFile::unlisted(Some("turn.bte"), save.into())],
        handling: Handling { custody, ..Handling::default() },
        passed_before: Vec::new(),
        present_file: None,
    };
    decide(Some(battle.clone()), &request).unwrap_or_else(|refusal| panic!("{refusal}"))
}

fn is_forwarded(decision: &Decision) -> bool {
    decision.files[0].role.is_forwarded()
}

fn assert_blameless(report: &Report, about: &str) {
    assert!(report.findings.iter().all(|finding| finding.level != Level::Violation), "{about}:\n{report}");
    assert!(
        report.evidence == Evidence::Position || report.view == "public" || !report.remarks.is_empty(),
        "{about}:\n{report}"
    );
}

#[test]
fn every_file_reaches_the_right_person_and_no_honest_player_is_accused() {
    let (mut judged, mut sent) = (0, 0);
    for (seed, book) in (0..super::seeds() / 3).zip(["battleground", "nhwc", "ladder"].into_iter().cycle()) {
        let rng = &mut Rng::with_seed(seed);
        let (title, play) = (Title::random(rng), super::random::pick(rng, &["turns", "phases"]));
        let (start, positions) = honest_game(rng, book, play);
        let mut battle: AnyBattle = Box::new(start);
        let (mut index, mut follows_a_gap) = (0, false);
        while let [before, after, ..] = &positions[index..] {
            let about = format!("seed {seed}, file {index}, by {play}, {title:?}");
            let sender = before.state.in_hand.sender();
            assert_eq!(battle.to_play().unwrap().side, before.scenario.sides[sender], "{about}");
            // After an unread file, unfinished defensive fire looks just like finished movement.
            let can_tell =
                !battle.hex().unwrap().state.is_count_guessed || before.state.in_hand.phasing == sender;
            if rng.u8(..5) == 0 && can_tell && !follows_a_gap && !matches!(title.layout, Layout::BareSecond) {
                let mut unended = before.clone();
                unended.state.position = after.state.position.clone();
                let kept = send(&battle, sender, &title.write(before, &unended), false);
                assert!(kept.keeps_move && !is_forwarded(&kept), "{about}");
                battle = kept.battle.unwrap();
            }
            let is_encrypted = rng.u8(..8) == 0;
            let save = if is_encrypted {
                "- PEM Header -\n1 0 -1 -1\nq8#z!\n".into()
            } else {
                title.write(before, after)
            };
            let decision = send(&battle, sender, &save, follows_a_gap);
            assert!(!decision.keeps_move && is_forwarded(&decision), "{about}");
            decision.reports.iter().for_each(|report| assert_blameless(report, &about));
            if decision.evidence == Evidence::Position {
                assert_eq!(decision.reports[0].turn, Some(before.state.in_hand.turn), "{about}");
                judged += 1;
            }
            sent += usize::from(!is_encrypted);
            battle = decision.battle.unwrap();
            // The players go on by plain email for two whole turns.
            follows_a_gap = rng.u8(..12) == 0;
            let gap = if play == "turns" { 4 } else { 12 };
            index = (index + 1 + gap * usize::from(follows_a_gap)).min(positions.len());
        }
    }
    assert!(10 * judged > 9 * sent, "{judged} of {sent}");
}

#[test]
fn a_run_of_saves_is_judged_across_any_gap() {
    for seed in 0..super::seeds() / 6 {
        let rng = &mut Rng::with_seed(seed);
        let title = Title { layout: Layout::Alone, ..Title::random(rng) };
        let (start, positions) = honest_game(rng, "battleground", "turns");
        let mut game = LocalGame::begin(Box::new(start), Some(PlayedBy::Saves));
        for pair in positions.windows(2).filter(|_| rng.u8(..3) > 0) {
            let save = title.write(&pair[0], &pair[1]);
            let report = game.play("turn.bte", save.into(), None).unwrap().read_by(Reader::Umpire);
            let played = pair[0].state.in_hand;
            let expected = (Evidence::Position, Some(played.turn), &pair[0].scenario.sides[played.sender()]);
            assert_eq!((report.evidence, report.turn, &report.side), expected, "seed {seed}");
            assert_blameless(&report, &format!("seed {seed}"));
        }
    }
}

const ARMIES: &str = "french a line 600 10,10 se; french b line 600 12,10 se; french c line 600 14,10 se
    french d line 600 16,10 se; allied e line 600 10,30 nw; allied f line 600 12,30 nw; allied g line 600 14,30 nw";

/// The battle after French has sent a save that was edited so.
fn edited(sketch: &str, edit: impl Fn(String) -> String, custody: bool) -> Decision {
    let start = Sketch::new(&format!("{ARMIES}; {sketch}")).battle().unwrap();
    let mut after = start.clone();
    after.play("orders.txt", b"pass").unwrap();
    let battle: AnyBattle = Box::new(start);
    send(&battle, Side::First, &edit(save_of(&after)), custody)
}

#[test]
fn an_unended_turn_is_checked_for_its_sender_alone_and_he_can_insist() {
    let unended = |save: String| save.replace(" 12 0 1 0 1 ", " 12 0 0 0 1 ").replace(" 10 10\n", " 10 29\n");
    let kept = edited("", unended, false);
    assert!(kept.is_unended && kept.keeps_move && !is_forwarded(&kept));
    for report in &kept.reports {
        let is_senders = report.view == "french";
        assert_eq!(!report.findings.is_empty(), is_senders, "{report}");
        assert_eq!(report.remarks.concat().contains("End the turn"), is_senders, "{report}");
    }
    let insisted = edited("", unended, true);
    assert!(!insisted.is_unended);
    assert!(!insisted.keeps_move && is_forwarded(&insisted) && insisted.evidence == Evidence::Position);
}

#[test]
fn a_save_that_makes_no_sense_goes_on_unjudged_and_both_sides_read_why() {
    let wrong_army = |save: String| save.replace(" 30\n", " 27\n");
    let impossible = |save: String| save.replace(" 10\n", " 25\n");
    for (decision, why) in [
        (edited("", wrong_army, false), "its sender's units have not moved"),
        (edited("", impossible, false), "most of an army did the impossible"),
    ] {
        assert!(is_forwarded(&decision) && decision.evidence == Evidence::Custody);
        for report in decision.reports.iter().filter(|report| report.view != "public") {
            assert!(report.remarks.concat().contains(why) && !report.has_violation(), "{report}");
        }
    }
}

#[test]
fn nobody_is_blamed_for_where_an_unread_move_put_his_units() {
    let wrong_army = |save: String| save.replace(" 30\n", " 18\n");
    let battle = edited("", wrong_army, false).battle.unwrap();
    let mut after = battle.hex().unwrap().clone();
    after.play("orders.txt", b"pass").unwrap();
    let answer = send(&battle, Side::Second, &wrong_army(save_of(&after)), false);
    assert!(
        answer.evidence == Evidence::Position
            && answer.reports.iter().all(|report| report.findings.is_empty())
    );
}

#[test]
fn stragglers_and_a_scheduled_withdrawal_draw_nothing() {
    let rules = |decision: Decision| Vec::from_iter(decision.reports.iter().flat_map(super::fog::rules));
    let stronger = |men: &'static str| move |save: String| save.replacen(" 600 ", men, 1);
    assert!(rules(edited("", stronger(" 603 "), false)).is_empty());
    assert!(!rules(edited("", stronger(" 660 "), false)).is_empty());

    let without_h =
        |save: String| save.split_inclusive('\n').filter(|line| !line.starts_with("1 h ")).collect();
    let due = |time| {
        let field = "set map.height 99; set map.width 99; french h line 600 60,60 se";
        format!(r#"{field}; set withdrawals [{{"time": "1815-06-18T{time}", "units": ["h"]}}]"#)
    };
    assert!(rules(edited(&due("12:00"), without_h, false)).is_empty());
    assert!(!rules(edited(&due("13:00"), without_h, false)).is_empty());
}

#[test]
fn unread_files_never_end_the_game_and_the_result_is_offered() {
    let mut battle: AnyBattle =
        Box::new(Sketch::new(&format!("{ARMIES}; set clock.turns 3")).battle().unwrap());
    for (file, sender) in (1..=18).zip(Side::BOTH.into_iter().cycle()) {
        let decision = send(&battle, sender, "- PEM Header -\n1 0 -1 -1\nq8#z!\n", false);
        battle = decision.battle.unwrap();
        let reminders = battle.briefing().unwrap().reminders.concat();
        assert_eq!(reminders.contains("propose the result"), file >= 6, "{file}");
    }
}

#[test]
fn a_battle_is_taken_up_at_any_move_under_the_games_own_numbers() {
    // The hussars have overrun the French skirmishers, and share their hex.
    let overrun = ford::edit(&ford::moved(), "300 0 0 262144 2 0", "300 0 0 262144 5 1");
    let import =
        ford::Files::usual().import("turn.bte", &ford::mailed(&ford::at(&overrun, "11 0 0 0 7"), ""));
    let mut battle = ford::begin(&import);
    let next = ford::mailed(&ford::at(&overrun, "11 15 1 0 8"), "");
    let judgement = battle.play("turn.bte", next.as_bytes()).unwrap();
    let report = Report::of(&battle, &judgement, Reader::Umpire);
    assert_eq!(
        (report.turn, report.next.unwrap().turn, battle.scenario.clock.last_turn()),
        (Some(7), Some(8), 20)
    );
}

#[test]
fn an_import_reads_withdrawals_and_the_hexsides_that_a_cost_of_nothing_bars() {
    let mut files = ford::Files::usual();
    files.0.insert("Data", ford::text("fuzz/seeds/Ford.pdt").replace("1 1 1 1 2", "0 0 0 0 0"));
    let start = ford::edit(&ford::start(), "14 6 1 1", "17 1811 5 3 12 0 100 1.3");
    let scenario = ford::json(&files.import("Ford.scn", &start));
    assert_eq!(scenario["withdrawals"][0]["units"], json!(["1.3.1", "1.3.2"]));
    let cost = |edge: &str| scenario["parameters"]["movement"]["edges"][edge]["column"].clone();
    assert_eq!(["creek", "high_wall", "hedge"].map(cost), [99, 99, 0]);
}
