//! What has been done about a move's findings, and the forms to do more.

use maud::{Markup, html};

use super::parts::{capital, field, folded, form, instant, tick};
use crate::moves::Seq;
use crate::record::disputes::{Verb, title_of};
use crate::ruling::{Finding, Level};
use crate::service::{GameView, Matter, MoveView, Standing};

pub fn anchor(matter: &Matter) -> String {
    format!("matter-{}-{}", matter.seq, matter.rule)
}

/// A move's report with each matter under its findings, and then those that have none.
pub fn with_report(game: &GameView, rules: &str, whole: &MoveView, matters: &[Matter]) -> Markup {
    let MoveView { parts, report, earlier_seqs, .. } = whole;
    let seqs: Vec<_> = parts.iter().map(|part| part.seq).collect();
    let is_about = |finding: &Finding, matter: &Matter| {
        let is_of_move = match &finding.earlier {
            None => seqs.contains(&matter.seq),
            Some(earlier) => {
                earlier_seqs.get(&earlier.part) == Some(&matter.seq)
                    && matter.settled_by.is_some_and(|by| seqs.contains(&by))
            }
        };
        is_of_move && finding.level > Level::Note && finding.rule == matter.rule
    };
    let others = matters.iter().filter(|matter| {
        seqs.contains(&matter.seq) && !report.findings.iter().any(|finding| is_about(finding, matter))
    });
    let heading = |matter: &Matter| match seqs[..] {
        [_] => "Answers".into(),
        _ => format!("Answers on part {}", matter.seq),
    };
    let under = |finding: &Finding| {
        let own: Vec<_> = matters.iter().filter(|matter| is_about(finding, matter)).collect();
        (!own.is_empty()).then(|| html! { @for matter in own { (one(game, matter, &heading(matter))) } })
    };
    html! {
        (super::report::of_move(game, rules, whole, under))
        @for matter in others { (one(game, matter, &capital(&title_of(&matter.rule)))) }
        @if let Some(last) = seqs.last() && game.side.as_ref() != Some(&report.side) {
            (folded("Object to something else", step_form(game, *last, html! {
                label { "About (the other side reads the line that you pick, with its names and numbers)" select name="about" {
                    option value="" { "The move as a whole" }
                    @for event in report.events.iter().filter(|event| event.kind == "result" && game.side.is_some()) { option { (event.text) } }
                } }
                (words("What is wrong"))
                p.actions { (button(Verb::Raise, label(Verb::Raise), None)) }
            })))
        }
    }
}

fn one(game: &GameView, matter: &Matter, heading: &str) -> Markup {
    html! {
        details.matter id=(anchor(matter)) open[!matter.steps.is_empty()] {
            summary {
                (heading) " "
                span.badge.mine[matter.status.is_disputed()] { (matter.status) }
            }
            @if let Some(by) = matter.settled_by {
                p.quiet { "Settled by the clock in the save of " a href={ "/games/" (game.id) "/moves/" (by) } { "move " (by) } "." }
            }
            @if !matter.steps.is_empty() {
                ul.rows { @for step in &matter.steps { li { (step.text) small.quiet { (instant(step.time)) } } } }
            }
            (choices(game, matter))
        }
    }
}

/// The buttons for all that the reader may do about it. The opponent need write nothing, so his box starts folded.
pub fn choices(game: &GameView, matter: &Matter) -> Markup {
    let is_own = game.side.as_ref() == Some(&matter.against);
    let is_opponent = game.side.is_some() && !is_own;
    let is_drop_proposed =
        game.requests.drop_rules.as_ref().is_some_and(|request| request.rules.contains(&matter.rule));
    let is_replay_asked = game.requests.undo.as_ref().is_some_and(|request| request.seq == matter.seq);
    let verbs = matter.may.iter().filter(|verb| **verb != Verb::AskReplay || !is_replay_asked);
    html! {
        @if !matter.may.is_empty() {
            (step_form(game, matter.seq, html! {
                input type="hidden" name="rule" value=(matter.rule);
                @if !is_opponent { (words(prompt(game, matter))) }
                @if is_own && game.has_umpire { (tick("For the umpire only, even once the game is over", "private", false)) }
                @if game.role == Standing::Umpire { (field("Victory points, for a penalty", "points", "number", "", false)) }
                p.actions { @for verb in verbs { (choice(game, matter, *verb)) } }
                @if let Some(penalty) = matter.book_penalty && matter.may.contains(&Verb::AcceptPenalty) {
                    p.quiet { "If you do nothing, the book's penalty holds: " (capital(&matter.against)) " loses " (penalty) "." }
                }
                @if is_opponent { (folded("Add a word", words(prompt(game, matter)))) }
            }))
        }
        @if matter.may_drop_rule && !is_drop_proposed {
            (form(format_args!("games/{}/rulebook", game.id), html! {
                button.link name="drop" value=(matter.rule) { "Propose to drop this rule for the rest of the game" }
            }))
        }
    }
}

/// Says who will read the words. It must not tell an offender whether his opponent's report has a query.
fn prompt(game: &GameView, matter: &Matter) -> &'static str {
    if game.role == Standing::Umpire {
        return "Your reason. Both sides may read it, so name no hidden unit";
    }
    let is_own = game.side.as_ref() == Some(&matter.against);
    let is_query = matter.level == Some(Level::Query);
    match (is_own, game.has_umpire, is_query) {
        (false, true, _) => "A word with it, for your opponent and the umpire",
        (false, false, _) => "A word with it, for your opponent",
        (true, true, false) => "Your explanation. Your opponent and the umpire will read it",
        (true, true, true) => {
            "Your explanation. The umpire will read it, and so will your opponent if he was told of this query"
        }
        (true, false, false) => "Your explanation. Your opponent will read it",
        (true, false, true) => {
            "Your explanation. Your opponent will read it, and so learn of this query if he was not told of it"
        }
    }
}

/// A choice that settles a penalty for good says what it costs, and asks first.
fn choice(game: &GameView, matter: &Matter, verb: Verb) -> Markup {
    match (verb, matter.book_penalty) {
        (Verb::LetStand, Some(penalty)) if !game.has_umpire => {
            let question = format!("Set aside the penalty of {penalty}? You cannot take that back.");
            button(verb, "Let it stand, with no penalty", Some(&question))
        }
        (Verb::AcceptPenalty, Some(penalty)) => button(
            verb,
            &format!("{} of {penalty}", label(verb)),
            Some("Settle it by the penalty? That closes the matter."),
        ),
        _ => button(verb, label(verb), None),
    }
}

fn label(verb: Verb) -> &'static str {
    match verb {
        Verb::Explain => "Explain",
        Verb::LetStand => "Let it stand",
        Verb::AskReplay => "Ask for the turn again",
        Verb::AcceptPenalty => "Accept the book's penalty",
        Verb::CallUmpire => "Call the umpire",
        Verb::Raise => "Raise it",
        Verb::Dismiss => "Dismiss",
        Verb::Warn => "Warn",
        Verb::Penalise => "Set the penalty",
        Verb::OrderReplay => "Order a replay",
    }
}

fn button(verb: Verb, label: &str, question: Option<&str>) -> Markup {
    html! { button name="do" data-json value=(serde_json::json!(verb)) data-confirm=[question] { (label) } }
}

fn step_form(game: &GameView, seq: Seq, fields: Markup) -> Markup {
    form(
        format_args!("games/{}/findings", game.id),
        html! { input type="hidden" name="seq" data-json value=(seq); (fields) },
    )
}

fn words(label: &str) -> Markup {
    html! { label { (label) textarea name="text" rows="2" maxlength="4000" {} } }
}
