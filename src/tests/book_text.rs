//! A club's book as its writer types and edits it, and as its players read it.

use serde_json::json;

use crate::record::read_book;
use crate::rule_form::RuleForm;
use crate::rulebook::Rulebook;
use crate::rulebook::editing::BookText;

fn book(text: &str) -> Rulebook {
    read_book(text.as_bytes()).unwrap_or_else(|refusal| panic!("{refusal}\n{text}"))
}

fn with_condition(when: &str) -> String {
    format!("[rules.ours]\nmessage = 'No.'\nwhen = \"{when}\"")
}

#[test]
fn the_usual_slips_are_named_with_their_cure() {
    let comma = "1,200 has a comma in it; write 1200";
    let slips = [
        (
            "[rules.night-combat]\npenalty = 1,200".to_owned(),
            "line 2: this is not valid TOML: 1,200 has a comma",
        ),
        (with_condition("true") + "\nsettings = { most = 1,200, least = 3 }", comma),
        (with_condition("unit.strength > 1,200"), comma),
        (with_condition("min(unit.strength, 1,200) > 3"), comma),
        (with_condition("unit.strength > 1 200"), "1 200 has a space in it; write 1200"),
        (with_condition("unit.strength > 1\u{202f}200"), "write 1200"),
        ("title = “Our rules”".into(), "curly quotes"),
        ("title = \"Our rules”".into(), "curly quotes"),
        ("extends = [‘nhwc’]".into(), "curly quotes"),
        (with_condition("unit.arm == ‘cavalry’"), "curly quotes"),
        (with_condition("unit.arm == 'cavalry’"), "curly quotes"),
        ("title\u{a0}= 'Our rules'".into(), "no-break space"),
        ("title = 'Ours'\n\u{a0}\n".into(), "line 2: this is not valid TOML: it has a no-break space"),
        (with_condition("unit.strength\u{a0}> 3"), "no-break space"),
    ];
    for (text, cause) in slips {
        let refusal = read_book(text.as_bytes()).err().unwrap_or_else(|| panic!("accepted: {text}"));
        assert!(refusal.to_string().contains(cause), "{text}\n{refusal}");
    }
    book("title = 'The “Guard”,\u{a0}1,200 strong'");
}

#[test]
fn a_full_stop_between_thousands_draws_a_warning() {
    for text in [with_condition("unit.strength > 1.000"), "rules.night-combat.penalty = 1.000".into()] {
        assert_eq!(
            book(&text).warnings(None),
            ["The full stop in 1.000 is read as a decimal point. If you mean 1000, write that."]
        );
    }
    assert_eq!(book(&with_condition("unit.strength > unit.start_strength * 0.250")).warnings(None), [""; 0]);
}

#[test]
fn a_rule_with_no_wording_of_its_own_is_said_in_words() {
    let sayings = [
        (
            "unit.formation == 'line' && unit.hex.terrain == 'village'",
            "the unit's formation is line, and the terrain of the unit's hex is village",
        ),
        (
            "unit.stack.filter(u, u.arm == 'infantry').map(u, u.strength).sum() > 1200",
            "the total of the strength of each of those of the units in the unit's stack that are infantry is more than 1200",
        ),
        (
            "unit.is('skirmishers') && !unit.in_cover && !friends(3).exists(f, f.formed && f.strength >= 100)",
            "the unit is skirmishers, and the unit is not in cover, and among the other friends within 3 hexes there is \
             none that is formed and whose strength is at least 100",
        ),
        (
            "!(unit.moved || unit.arm in ['leader', 'cavalry'] && unit.fatigue < 3)",
            "the unit has not moved in this turn, and (the unit is not a leader or cavalry, or the unit's fatigue is at least 3)",
        ),
    ];
    for (when, words) in sayings {
        let explanation = book(&with_condition(when)).rule("ours").unwrap().explanation.clone();
        assert_eq!(explanation, format!("It applies to a unit if, as its movement ends, {words}."));
    }
}

#[test]
fn the_longest_and_deepest_conditions_are_said_or_refused() {
    let deep = (0..14).fold("turn".to_owned(), |inner, _| format!("({inner}>1?1:2)"));
    for when in [format!("1{}>0", "+1".repeat(990)), format!("{}true", "!".repeat(1990)), format!("{deep}>1")]
    {
        match read_book(with_condition(&when).as_bytes()) {
            Ok(book) => assert!(book.rule("ours").unwrap().explanation.len() < 20_000),
            Err(refusal) => assert!(refusal.to_string().contains("not valid CEL"), "{refusal}"),
        }
    }
}

#[test]
fn no_rule_of_the_example_book_is_shown_as_code() {
    let example = book(include_str!("../../examples/club-book/club.toml"));
    for rule in example.rules.iter().filter(|rule| rule.from.is_none()) {
        let words = format!("{} {}", rule.explanation, rule.checked_as.as_deref().unwrap_or_default());
        assert!(!words.contains(['{', '_', '&', '=', '>', '`']) && !words.contains("unit.h"), "{words}");
    }
}

#[test]
fn a_proposal_is_told_against_the_book_in_force() {
    let earlier = book(&format!(
        "extends = ['ladder']\nrules.leaves-the-map.level = 'off'\n{}",
        with_condition("unit.moved")
    ));
    let proposed = book(&format!(
        "extends = ['ladder']\nrules.embedded-melee.level = 'off'\nrules.leaves-the-map.level = 'off'\n{}\npenalty = 5",
        with_condition("unit.fixed")
    ));
    assert_eq!(
        proposed.changes_from(&earlier),
        [
            "The rule \"embedded melee\" is off.",
            "The rule \"ours\" is replaced. It applies to a unit if, as its movement ends, the unit is fixed. \
             Victory points lost for each unit: 5.",
        ]
    );
}

#[test]
fn a_proposal_cannot_hide_a_change_behind_the_old_wording() {
    let worded = |when| book(&format!("{}\nreading = 'Stay put.'", with_condition(when)));
    let changes = worded("unit.moved && side == 'allied'").changes_from(&worded("unit.moved"));
    assert!(changes[0].ends_with("the unit has moved in this turn, and the side is allied."), "{changes:?}");

    let earlier = book("extends = ['nhwc']\nrules.gun-stacking.penalty_levels = 2");
    let changes = book("extends = ['nhwc']").changes_from(&earlier);
    assert_eq!(changes, ["In \"gun stacking\": levels of victory lost: none (was 2)."]);
    let on_a_table = book("extends = ['lpe']");
    assert_eq!(on_a_table.changes_from(&on_a_table), [""; 0]);
}

#[test]
fn edits_keep_the_writers_comments_however_he_lays_his_rules_out() {
    let form: RuleForm =
        serde_json::from_value(json!({"kind": "terrain", "troops": "line", "terrain": ["village"]})).unwrap();
    let layouts = [
        "",
        "[rules.wagon-standoff]\ndistance = 4",
        "rules.wagon-standoff.distance = 4\n",
        "rules = { wagon-standoff = { distance = 4 } }\n",
        "[rules]\r\nwagon-standoff = { distance = 4 }\r\n[terms]\r\nfront_line = 2\r\n",
    ];
    for layout in layouts {
        let mut text = BookText::open(&format!("# Agreed in May.\ntitle = 'Old'\n{layout}")).unwrap();
        let made = form.make().unwrap();
        text.set_title("Our \"new\" rules");
        text.set_base(Some("battleground"));
        text.add_rule(&made.id, made.fields.clone()).unwrap();
        assert!(text.add_rule(&made.id, made.fields.clone()).is_err(), "{text}");
        text.set_level("wagon-standoff", Some("query")).unwrap();
        text.set_level("night-combat", Some("off")).unwrap();

        let edited = book(&text.to_string());
        assert!(text.to_string().starts_with("# Agreed in May.\n"), "{text}");
        assert_eq!(edited.title, "Our \"new\" rules");
        assert!(edited.rule("no-line-in-village").is_some() && edited.rule("night-combat").is_none());
        let wagons = edited.rule("wagon-standoff").unwrap();
        assert_eq!(
            (wagons.level.to_string(), wagons.settings["distance"] == 4),
            ("query".into(), !layout.is_empty())
        );

        text.remove_rule("no-line-in-village").unwrap();
        assert!(book(&text.to_string()).rule("no-line-in-village").is_none());
    }
}
