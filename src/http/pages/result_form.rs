//! The form that gives a game its result. It shows the score, and opens on the result that the score gives.

use maud::{Markup, html};

use super::parts::{capital, field, form};
use super::score;
use crate::record::{GameResult, Victory};
use crate::service::{Extent, GameView, PartOf, ScoreView};

const ALREADY_DRAWN: &str = "The next round of the knockout has been drawn from this result. If you change who goes \
    on, that round stays as it is, unless the organiser takes it back.";

pub fn verb(game: &GameView) -> &'static str {
    match (game.directs, &game.result) {
        (_, Some(_)) => "Correct the result",
        (true, _) => "Rule a result",
        (false, _) => "Propose a result",
    }
}

/// Its confirmation names what was chosen.
pub fn result_form(game: &GameView, score: &ScoreView, part_of: Option<&PartOf>) -> Markup {
    // A score that leaves anything out is no ground for a result.
    let by_score = match (&score.score.balance, score.extent) {
        (Some(balance), Extent::Whole) => balance.result.as_ref(),
        _ => None,
    };
    let chosen = game.result.as_ref().or(by_score);
    let mut question = String::from(match (game.directs, &game.ending) {
        (true, None) => "End the game with this result: {result}?",
        (true, Some(_)) => "Record this result: {result}?",
        (false, _) => "Propose this result: {result}?",
    });
    let has_decided_a_draw = part_of.is_some_and(|part_of| part_of.has_decided_a_draw);
    if has_decided_a_draw {
        question = format!("{question} {ALREADY_DRAWN}");
    }
    form(
        format_args!("games/{}/result", game.id),
        html! {
            @if game.rulebook.is_some() { div.result-score { (score::table(game, score)) (score::who_leads(game, score)) } }
            @if has_decided_a_draw { p.notice { (ALREADY_DRAWN) } }
            label { "Result" select name="result" data-fields required {
                option value="" { "Choose one" }
                @for result in every_result(game) {
                    option value=(serde_json::json!(result)) selected[chosen == Some(&result)] { (capital(&result.to_string())) }
                }
            } }
            (field("Reason", "reason", "text", "", game.directs))
            button data-confirm=(question) { (verb(game)) }
        },
    )
}

fn every_result(game: &GameView) -> impl Iterator<Item = GameResult> {
    let won = |level| game.sides.iter().map(move |side| GameResult { winner: Some(side.clone()), level });
    let even = |level| [GameResult { winner: None, level }];
    won(Victory::Major)
        .chain(won(Victory::Minor))
        .chain(even(Victory::Draw))
        .chain(won(Victory::Forfeit))
        .chain(even(Victory::Forfeit))
        .chain(even(Victory::Unfinished))
}
