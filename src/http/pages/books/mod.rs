//! The page on which a club writes its book. `web/pages/books.js` checks it, tries it and keeps it.

mod forms;
mod help;
mod kept;
mod preview;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::game_rules::draft_of;
use super::layout::{Page, Visit};
use super::parts::battle_folder;
use super::rules::books;
use crate::http::Problem;
use crate::http::extract::{Path, Query};
use crate::moves::Seq;
use crate::rule_form::RuleForm;
use crate::service::{
    Body, BookEdit, Caller, EXAMPLES, ExampleTrial, GameView, Service, Standing, example_moves,
};

/// The page puts the book's name in its place, when the book is kept.
const FIRST_TITLE: &str = "Our rules";
const FIRST_BASE: &str = "ladder";

#[derive(Deserialize)]
pub struct Opening {
    /// An uploaded book to start from.
    book: Option<Uuid>,
    /// The game to try it on.
    game: Option<Uuid>,
    /// The running game whose book to start from, and to which it may be proposed.
    amend: Option<Uuid>,
}

pub async fn editor(visit: Visit, Query(opening): Query<Opening>) -> Page {
    let (service, caller) = (&visit.service, &visit.caller);
    let membership = visit.signed_in()?.membership;
    let offered = service.kept_books(caller).await?;
    let amended = match opening.amend {
        Some(id) => Some(service.game(caller, id).await?),
        None => None,
    };
    let (text, versions) = match (opening.book, &amended) {
        (Some(id), _) => (service.uploaded_book(id).await?, service.book_versions(caller, id).await?),
        (None, Some(game)) => (draft_of(service.game_book(caller, game.id).await?.text), Vec::new()),
        (None, None) => (format!("title = \"{FIRST_TITLE}\"\nextends = [\"{FIRST_BASE}\"]\n"), Vec::new()),
    };
    let games = games_to_try_on(&visit, opening.game).await?;
    let body = html! {
        h1 { "Write your club's book" }
        p.quiet { "Fill in a form for each rule. Then try your rules, and keep them for your games." }
        div.writing {
            (forms::card())
            (contents(&text))
        }
        div.writing {
            (trial(&games, opening.game))
            div {
                @if let Some(game) = &amended { (proposal(game)) }
                (kept::cards(&offered, &versions, opening.book, membership))
            }
        }
        div.writing { (help::worked_examples()) (help::vocabulary()) }
    };
    visit.page("Write your club's book", &["books"], body)
}

/// The games whose record the reader may have. `asked` may be one that is not in his list.
async fn games_to_try_on(visit: &Visit, asked: Option<Uuid>) -> Result<Vec<GameView>, Problem> {
    let mut games = visit.service.games(&visit.caller).await?;
    if let Some(id) = asked.filter(|id| games.iter().all(|game| game.id != *id)) {
        games.push(visit.service.game(&visit.caller, id).await?);
    }
    let has_record =
        |game: &GameView| game.role == Standing::Umpire || game.side.is_some() && game.ending.is_some();
    games.retain(|game| game.rulebook.is_some() && game.seq > Seq::START && has_record(game));
    Ok(games)
}

/// The script lists the rules, as the server reads them from the text.
fn contents(text: &str) -> Markup {
    html! { section.card #contents {
        h2 { "2. Read your book" }
        div #own-rules {}
        label { "It also has the rules of" select #base {
            @for book in books() { option value=(book.name) { (book.title) } }
            option value="" { "No other book" }
        } }
        details #borrowed-rules hidden { summary {} ul.rule-list {} }
        output #edited {}
        label {
            "The book as text. The forms write it for you, and you may change it"
            textarea.code #text rows="10" spellcheck="false" autocapitalize="off" data-first-title=(FIRST_TITLE) { (text) }
        }
        div #faults role="status" {}
    } }
}

fn trial(games: &[GameView], chosen: Option<Uuid>) -> Markup {
    let view = |value: &str, words: &str| html! { option value=(value) { (words) } };
    html! { section.card {
        h2 { "3. Try it" }
        form #trial method="dialog" {
            label { "Try it on" select #tried-on {
                @for example in EXAMPLES.iter().filter(|example| example_moves(example.name).is_ok()) {
                    option value=(example.name) data-kind="example" { "Example: " (example.title) }
                }
                option value="saves" data-kind="saves" { "My own saves" }
                @if !games.is_empty() { optgroup label="Games that I have finished, or umpire" {
                    @for game in games { option value=(game.id) data-kind="game" selected[chosen == Some(game.id)] { (game.title) } }
                } }
            } }
            label.drop #battle-files {
                strong { "Or drop your own saves here" }
                span { "some .bte files of one game, with its .oob and .map. Add its .scn to have the first move judged. A zip will do" }
                input type="file" multiple;
            }
            (battle_folder())
            label #whose-view hidden { "Is that game over?" select {
                (view("", "Choose an answer"))
                (view("umpire", "Yes. Show both armies"))
                (view("french", "No, and I play the French"))
                (view("allied", "No, and I play the Allies"))
            } }
            button { "Show what it would have flagged" }
            output {}
        }
    } }
}

fn proposal(game: &GameView) -> Markup {
    html! { section.card.mine {
        h2 { "Propose it" }
        form #proposal method="dialog" data-game=(game.id) {
            p { "In " a href={ "/games/" (game.id) } { (game.title) } ", it judges the later turns once both sides have agreed." }
            button.primary { "Propose it to the players" }
            output {}
        }
    } }
}

/// A form's sentence and pictures.
pub async fn preview(
    State(service): State<Service>,
    caller: Caller,
    form: Body<RuleForm>,
) -> Result<Json<Value>, Problem> {
    let preview = service.preview_rule(&caller, form).await?;
    Ok(Json(json!({"html": preview::of(&preview).into_string()})))
}

/// A book's text after one change. Nothing is stored.
pub async fn edit(
    State(service): State<Service>,
    caller: Caller,
    request: Body<BookEdit>,
) -> Result<Json<Value>, Problem> {
    Ok(Json(json!({"text": service.edit_book(&caller, request).await?})))
}

pub async fn try_on_example(
    State(service): State<Service>,
    caller: Caller,
    Path(example): Path<String>,
    text: Bytes,
) -> Result<Json<ExampleTrial>, Problem> {
    Ok(Json(service.try_book_on_example(&caller, &example, text.into()).await?))
}
