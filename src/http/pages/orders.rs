//! Orders on the map. Each click adds a line of written orders, which the server checks.

use axum::response::{IntoResponse, Redirect};
use maud::html;
use serde_json::json;
use uuid::Uuid;

use super::board::{board, order_of_battle};
use super::layout::{Page, Visit};
use super::parts::game_heading;
use super::parts::{is_last_move, is_my_move};
use super::{report, sending};
use crate::http::extract::Path;
use crate::moves::Seq;

pub async fn page(mut visit: Visit, Path(id): Path<Uuid>) -> Page {
    visit.watch(Some(id)).await?;
    let game = visit.service.game(&visit.caller, id).await?;
    // Back leads here once the move has been sent.
    if game.side.is_some() && !is_my_move(&game) {
        return Ok(Redirect::to(&format!("/games/{id}")).into_response());
    }
    // It refuses anyone who has no orders to give.
    visit.service.orders_template(&visit.caller, id).await?;
    let rolls = match game.moves().last_standing() {
        Seq::START => Vec::new(),
        seq => visit.service.whole_move(&visit.caller, id, seq, None).await?.report.rolls,
    };
    let turn = game.to_play.as_ref().and_then(|next| next.turn.zip(next.last_turn));
    let source = html! {
        label { "Your orders as text, kept in this browser until you send them"
            textarea.code #orders name="orders" rows="6" spellcheck="false" placeholder="None yet. Sending none is a pass." {}
        }
        p.actions { button #undo type="button" { "Undo the last order" } }
    };
    let body = html! {
        (game_heading(&game))
        div.battle {
            (board(&game, None, html! {}))
            (order_of_battle())
            div.column {
                section.card #composer data-move=(json!(game.to_play)) {
                    h2 { "Orders" @if let Some((turn, last)) = turn { " for turn " (turn) " of " (last) } }
                    @if is_last_move(&game) { p.notice { "This is the game's last move. Roll your dice and record their results before you send the end of it." } }
                    div #guidance { p #prompt .notice role="status" {} output #trouble role="alert" {} }
                    label { "Unit" select #unit {} }
                    p #tally .summary {}
                    div #commands {}
                    @if !rolls.is_empty() { div #dice { h3 { "The last dice" } (report::dice(&rolls)) } }
                    div #results {}
                    div #arrivals .actions {}
                    ol #order-list .rows aria-label="The orders so far" {}
                }
                section.card { (sending::form(&visit, &game, source)) }
            }
        }
    };
    visit.page(&format!("Orders: {}", game.title), &["composer"], body)
}
