//! The story of a battle: its replay, and its figures from move to move.

use maud::html;
use uuid::Uuid;

use super::board::{board, slider};
use super::layout::{Page, Visit};
use super::parts::{capital, game_heading};
use super::story_parts::{account, has_two_views, limit_of_view};
use super::{after_action, score, tournament};
use crate::http::extract::Path;
use crate::moves::Seq;
use crate::service::Standing;

pub async fn page(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let game = visit.service.game(&visit.caller, id).await?;
    let story = visit.service.story(&visit.caller, id, None).await?;
    let score = visit.service.score(&visit.caller, id).await?;
    let part_of = visit.service.tournament_of(&visit.caller, &game).await?;
    let stops: Vec<_> = story.moments.iter().map(|moment| moment.seq).collect();
    let controls = slider(&stops, stops.last().copied().unwrap_or(Seq::START));
    let body = html! {
        (tournament::link(part_of.as_ref()))
        (game_heading(&game))
        p { a href={ "/games/" (id) } { "Back to the game" } }
        @if let Some(limit) = limit_of_view(&game) { p.notice { (limit) } }
        (score::card(&game, &score))
        @if !stops.is_empty() {
            h2 { "The replay" }
            div #replay {
                @if has_two_views(&game) {
                    div.card { (controls) p #caption .quiet {} }
                    div.views { @for side in &game.sides { div { h3 { "What " (capital(side)) " saw" } (board(&game, Some(side), html! {})) } } }
                } @else {
                    (board(&game, None, html! { (controls) p #caption .quiet {} }))
                }
            }
        }
        (account(&game, &story))
        section.card #after-action {
            h2 { "The after-action report" }
            @if game.ending.is_none() && game.fog && game.role == Standing::Player { p.notice { "It shows your army. Keep it from your opponent until the game is over." } }
            p { a.button download href={ "/games/" (id) "/after-action" } { "Save it as one file" } }
            label { "Or paste this into a forum" textarea.code readonly rows="10" { (after_action::for_a_forum(&game, &story)) } }
            button type="button" { "Copy" }
        }
    };
    visit.page(&format!("The story of {}", game.title), &["story"], body)
}
