//! The list of what needs the reader, with its buttons, for the game's page and for My games.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::layout::Visit;
use super::parts::{field, folded, form};
use super::{conversation, matters, sending};
use crate::hexgame::model::Agreement;
use crate::input::capital;
use crate::record::{GameResult, Victory};
use crate::ruling::Level;
use crate::service::{Answer, Error, GameView, Matter, Need, Standing, Subject};

/// Only so many findings start open, and of the rest only the first line shows.
const OPEN_FINDINGS: usize = 2;

/// A viewer has none.
pub async fn of(visit: &Visit, game: &GameView) -> Result<Vec<Need>, Error> {
    match game.role {
        Standing::Viewer => Ok(Vec::new()),
        _ => visit.service.needs(&visit.caller, game.id).await,
    }
}

pub fn any_awaits(needs: &[Need]) -> bool {
    needs.iter().any(|need| need.awaits_caller)
}

/// For the top of the game's page. The form that sends a move is further down.
pub async fn card(visit: &Visit, game: &GameView, words: Markup) -> Result<Markup, Error> {
    let needs = of(visit, game).await?;
    if needs.is_empty() && words.0.is_empty() {
        return Ok(html! {});
    }
    let own_move = html! {
        (sending::received(visit, game).await?)
        @if !visit.caller.is_by_letter() { a.button.jump href="#send" { "Send your turn" } }
    };
    Ok(html! {
        section.card.mine[any_awaits(&needs)] #needs aria-labelledby="needs-heading" {
            h2 #needs-heading { (heading(&needs)) }
            (words)
            (list(game, &needs, html! { div.actions { (own_move) } }))
        }
    })
}

fn heading(needs: &[Need]) -> &'static str {
    if any_awaits(needs) {
        "What needs you"
    } else if needs.is_empty() {
        "From the other side"
    } else {
        "Waiting for others"
    }
}

/// What the other side has written since the reader's side last moved.
pub async fn latest_words(visit: &Visit, game: &GameView) -> Result<Markup, Error> {
    if game.side.is_none() {
        return Ok(html! {});
    }
    let messages = visit.service.conversation(&visit.caller, game.id, None).await?;
    conversation::unanswered(visit, game, &messages).await
}

/// `own_move` goes in the item of the reader's move.
pub fn list(game: &GameView, needs: &[Need], own_move: Markup) -> Markup {
    html! { @if !needs.is_empty() {
        ul.needs { @for (place, need) in needs.iter().enumerate() {
            @match &need.about {
                Subject::Move => li.need.move {
                    p.asks { "It is your move." }
                    (notes(need))
                    (own_move)
                },
                Subject::Finding { matter } => (finding(game, need, matter, place)),
                _ => li.need.pending[!need.awaits_caller] {
                    p.asks { (need.text) " " (link(game, &need.about)) }
                    @if let Some(words) = &need.words { blockquote { p { (words) } } }
                    (notes(need))
                    (answers(game, need))
                },
            }
        } }
    } }
}

fn notes(need: &Need) -> Markup {
    html! { @if !need.notes.is_empty() { p.quiet { (need.notes.join(" ")) } } }
}

fn finding(game: &GameView, need: &Need, matter: &Matter, place: usize) -> Markup {
    let is_violation = matter.level == Some(Level::Violation);
    let is_open = place < OPEN_FINDINGS && (is_violation || matter.status.is_disputed());
    html! {
        li.need.grave[is_violation] {
            details open[is_open] {
                summary.asks { (need.text) }
                p.quiet {
                    (need.notes.join(" ")) " "
                    a href={ "/games/" (game.id) "/moves/" (matter.seq) "#" (matters::anchor(matter)) } { "See it in the report" }
                }
                (matters::choices(game, matter))
            }
        }
    }
}

/// To where the reader can learn more.
fn link(game: &GameView, about: &Subject) -> Markup {
    let (page, label) = match about {
        Subject::Dispute { seq } | Subject::Undo { seq } => (format!("/moves/{seq}"), "See the move"),
        Subject::NoResult => ("#result".into(), "Give the result"),
        Subject::Publicity { .. } => ("#terms".into(), "See the terms"),
        Subject::Claim { .. } => ("/time".into(), "See the times"),
        Subject::Agreement { agreement: Agreement::Flag { .. } } => {
            ("#agreements".into(), "See which units have it")
        }
        Subject::Rulebook { drops, .. } => match drops.first() {
            Some(rule) => (format!("/rules#{rule}"), "Read the rule"),
            None => ("/rules".into(), "Read it"),
        },
        _ => return html! {},
    };
    html! { a href={ "/games/" (game.id) (page) } { (label) } }
}

/// The request that a button sends.
struct Button {
    answer: Answer,
    route: &'static str,
    body: Value,
}

impl Button {
    /// Its body names what it answers, so that a click cannot agree to a later proposal.
    fn of(game: &GameView, about: &Subject, answer: Answer) -> Self {
        let with_verb = |mut body: Value| {
            body["do"] = json!(answer);
            body
        };
        let ruling = |winner: Option<&String>, level| json!(GameResult { winner: winner.cloned(), level });
        let (route, body) = match (about, answer) {
            (Subject::Undo { seq }, _) => ("undo", json!({"seq": seq, "decline": answer != Answer::Agree})),
            (Subject::Result { result }, _) => ("result", with_verb(json!(result))),
            (Subject::Agreement { agreement }, _) => ("agreements", with_verb(json!(agreement))),
            (Subject::Rulebook { id, .. }, Answer::Agree) => ("rulebook", json!({"agree": id})),
            (Subject::Rulebook { id, .. }, _) => ("rulebook", json!({"decline": id})),
            (Subject::Publicity { consent }, Answer::Agree) => ("publicity", json!(consent)),
            (Subject::Publicity { .. }, Answer::Withdraw) => ("publicity", json!(game.publicity)),
            (Subject::Publicity { .. }, _) => {
                let own = game.side.as_ref().and_then(|side| game.consents.get(side));
                ("publicity", json!(own.copied().unwrap_or_default()))
            }
            (Subject::Claim { against }, Answer::RuleForfeit) => {
                ("result", ruling(game.sides.iter().find(|side| *side != against), Victory::Forfeit))
            }
            (_, Answer::RuleForfeit) => ("result", ruling(None, Victory::Forfeit)),
            (_, Answer::RuleUnfinished) => ("result", ruling(None, Victory::Unfinished)),
            (_, Answer::Agree | Answer::AskPause) => ("clock", json!({"do": "pause"})),
            (_, Answer::Decline | Answer::Withdraw | Answer::Resume) => ("clock", json!({"do": "resume"})),
            (_, Answer::Claim | Answer::Close) => ("clock", with_verb(json!({}))),
            (_, Answer::AllowTime) => ("clock", json!({"do": "extend", "days": Answer::MORE_DAYS})),
        };
        Self { answer, route, body }
    }
}

/// What is asked before an answer that cannot be taken back.
fn question(about: &Subject, answer: Answer) -> Option<String> {
    match (about, answer) {
        (Subject::Result { result }, Answer::Agree) => Some(format!("Agree to {result}? It ends the game.")),
        (Subject::Agreement { agreement: Agreement::FullView }, Answer::Agree) => {
            Some("Show both sides more, for the rest of the game?".into())
        }
        (Subject::Claim { against }, Answer::RuleForfeit) => {
            Some(format!("End the game as a forfeit by {}?", capital(against)))
        }
        (Subject::Publicity { consent }, Answer::Agree) => Some(format!("Make the game {consent}?")),
        (_, Answer::Close | Answer::RuleUnfinished) => Some("End the game for good, with no winner?".into()),
        _ => None,
    }
}

/// The field for what he writes with his answer, if the route takes one. An official must give a reason.
fn words(game: &GameView, route: &str) -> Markup {
    let optional = |name| folded("Add a word", field("A word to the other side", name, "text", "", false));
    match route {
        "undo" | "result" if game.side.is_none() => field("Your reason", "reason", "text", "", true),
        "undo" | "result" => optional("reason"),
        "clock" if game.side.is_none() => field("A word to both sides", "note", "text", "", false),
        "clock" => optional("note"),
        _ => html! {},
    }
}

pub fn answers(game: &GameView, need: &Need) -> Markup {
    let buttons: Vec<_> = need.answers.iter().map(|answer| Button::of(game, &need.about, *answer)).collect();
    // The operator sees a game only while its claim is open.
    let leaves_game = game.role == Standing::Organiser && matches!(need.about, Subject::Claim { .. });
    html! { @for group in buttons.chunk_by(|a, b| a.route == b.route) {
        (form(format_args!("games/{}/{}", game.id, group[0].route), html! {
            @if game.side.is_none() { (words(game, group[0].route)) }
            p.actions { @for Button { answer, body, .. } in group {
                button name="answer" data-fields value=(body) data-confirm=[question(&need.about, *answer)]
                    data-next=[leaves_game.then_some("/")] data-done=[leaves_game.then_some("Your ruling is recorded, and both sides are told.")] { (answer) }
            } }
            @if game.side.is_some() { (words(game, group[0].route)) }
        }))
    } }
}
