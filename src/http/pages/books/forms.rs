//! The forms for the usual rules. Their fields are those of `rule_form`, and `web/books/rule-forms.js` sends them.

use maud::{Markup, html};

use crate::http::pages::parts::{capital, folded, tick};
use crate::rule_form::{
    BarredAttack, BarredTerrain, Detaching, Stacking, Standoff, TERRAINS, Tether, Troops,
};

struct Form {
    kind: &'static str,
    title: &'static str,
    blanks: fn() -> Markup,
}

const FORMS: [Form; 8] = [
    Form { kind: "stacking", title: "A stacking limit", blanks: stacking },
    Form { kind: "terrain", title: "A formation or an arm barred from some terrain", blanks: terrain },
    Form { kind: "standoff", title: "A distance to keep from the enemy", blanks: standoff },
    Form { kind: "tether", title: "Staying near a parent, brigade or leader", blanks: tether },
    Form { kind: "attack", title: "Who may not attack whom, or where", blanks: attack },
    Form { kind: "detaching", title: "A limit on detaching", blanks: detaching },
    Form { kind: "losses", title: "An ending on losses", blanks: losses },
    Form { kind: "leader", title: "An ending on a leader's fall", blanks: leader },
];

pub fn card() -> Markup {
    html! { section.card #rule-forms {
        h2 { "1. Add a rule" }
        label { "Kind of rule" select #rule-kind {
            @for form in &FORMS { option value=(form.kind) { (form.title) } }
        } }
        @for form in &FORMS {
            form method="dialog" data-kind=(form.kind) hidden {
                ((form.blanks)())
                div.preview aria-live="polite" {}
                button.primary { "Add this rule" }
                output {}
            }
        }
    } }
}

fn stacking() -> Markup {
    html! {
        div.row {
            (troops("Whom it limits", "troops", Stacking::TROOPS))
            (number("The most in one hex", "limit", 1200))
            (choice("Counted in", "counted_in", &[("strength", "Men or guns"), ("units", "Units")]))
        }
        (terrains("Only in this terrain. Tick none for every hex", None))
        (tick("One large unit is never over the limit by itself", "spares_lone_units", true))
        (consequences())
    }
}

fn terrain() -> Markup {
    html! {
        (troops("Who is barred", "troops", BarredTerrain::TROOPS))
        (terrains("From this terrain", Some("village")))
        (tick("Except on a road or path", "spares_roads", false))
        (consequences())
    }
}

fn standoff() -> Markup {
    html! {
        div.row {
            (troops("Who keeps away", "troops", Standoff::TROOPS))
            (number("Not within so many hexes", "distance", 3))
            (troops("Of the enemy's", "enemy", Troops::ENEMIES))
        }
        (terrains("Unless it stands in", None))
        (tick("Unless it shares its hex with a formed friend", "spares_escorted_units", false))
        (tick("Unless it has not moved", "spares_still_units", false))
        (consequences())
    }
}

fn tether() -> Markup {
    let friends = [
        ("parent", "Its parent unit"),
        ("brigade", "A formed unit of its brigade"),
        ("brigade_leader", "Its brigade's leader"),
        ("commander", "Any leader who commands it"),
        ("formed_unit", "Any formed unit of its side"),
    ];
    html! {
        div.row {
            (troops("Who stays near", "troops", Tether::TROOPS))
            (number("Within so many hexes", "distance", 3))
            (choice("Of whom", "near", &friends))
        }
        (terrains("Unless it stands in", None))
        (consequences())
    }
}

fn attack() -> Markup {
    let ways = [("melee", "Charge or melee"), ("fire", "Fire on"), ("attack", "Attack in any way")];
    html! {
        div.row {
            (troops("Who may not", "troops", BarredAttack::TROOPS))
            (choice("Do what", "how", &ways))
            (troops("To the enemy's", "enemy", Troops::ENEMIES))
        }
        (terrains("Only if that enemy stands in this terrain. Tick none for every hex", None))
        (tick("A disordered or routed enemy may be attacked", "allows_disordered_targets", false))
        (consequences())
    }
}

fn detaching() -> Markup {
    let limits = [("detachments", "Detachments out"), ("men_out", "Men out"), ("men_kept", "Men kept back")];
    html! {
        div.row {
            (troops("Whom it limits", "troops", Detaching::TROOPS))
            (choice("What it limits", "limit_on", &limits))
            (number("How many", "limit", 1))
        }
        (consequences())
    }
}

fn losses() -> Markup {
    html! { div.row { (number("Percentage of an army's men lost", "percentage", 40)) (result()) } }
}

fn leader() -> Markup {
    let ranks = [
        ("army", "The army's commander"),
        ("corps", "He, or a corps leader"),
        ("division", "He, or a corps or division leader"),
    ];
    html! {
        div.row { (choice("Whose fall ends it", "rank", &ranks)) (result()) }
        p.quiet { "Ranks come from the order of battle, and a small battle may have no army commander. A save shows a fall only if it is made before the game replaces him." }
    }
}

fn result() -> Markup {
    let results =
        [("minor_defeat", "A minor defeat"), ("major_defeat", "A major defeat"), ("draw", "A draw")];
    choice("That army's result", "ends_in", &results)
}

fn consequences() -> Markup {
    let levels =
        [("violation", "A violation"), ("query", "A query, for people to decide"), ("note", "Only a note")];
    let fields = html! { div.row {
        (choice("A breach is", "level", &levels))
        (number("Victory points lost for each unit", "penalty", 0))
    } };
    folded("What a breach costs", fields)
}

fn choice(label: &str, name: &str, options: &[(&str, &str)]) -> Markup {
    html! { label { (label) select name=(name) { @for (value, words) in options { option value=(value) { (words) } } } } }
}

fn troops(label: &str, name: &str, offered: &[Troops]) -> Markup {
    html! { label { (label) select name=(name) {
        @for kind in offered { option value=(kind) { (capital(kind.in_words())) } }
    } } }
}

/// It is text, since a browser's own number field drops the comma of "1,200" or takes it for a decimal point.
fn number(label: &str, name: &str, usual: u32) -> Markup {
    html! { label { (label) input name=(name) inputmode="numeric" autocomplete="off" required value=(usual); } }
}

fn terrains(legend: &str, ticked: Option<&str>) -> Markup {
    html! { fieldset.terrains {
        legend { (legend) }
        @for terrain in TERRAINS.map(|terrain| terrain.to_string()) {
            label.tick { input type="checkbox" value=(terrain) checked[ticked == Some(&terrain)]; span { (capital(&terrain)) } }
        }
    } }
}
