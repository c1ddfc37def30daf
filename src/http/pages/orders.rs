//! Orders on the map. Each click adds a line of written orders, which the server checks.

use maud::html;
use serde_json::json;
use uuid::Uuid;

use super::game::{board, heading};
use super::layout::{Page, Visit};
use super::sending;
use crate::http::extract::Path;

pub async fn page(mut visit: Visit, Path(id): Path<Uuid>) -> Page {
    visit.watch(Some(id)).await?;
    let game = visit.service.game(&visit.caller, id).await?;
    // It refuses anyone whose move this is not.
    visit.service.orders_template(&visit.caller, id).await?;
    let source = html! {
        label { "Your orders, kept in this browser until you send them"
            textarea.code #orders name="orders" rows="6" spellcheck="false" placeholder="None yet. Sending none is a pass." {}
        }
        p.actions { button #undo type="button" { "Undo the last order" } }
    };
    let body = html! {
        (heading(&game))
        div.battle {
            (board(&game, html! {}))
            div.column {
                section.card #composer data-move=(json!(game.to_play)) {
                    h2 { "Orders" }
                    label { "Unit" select #unit {} }
                    p #tally .summary {}
                    div #commands {}
                    p #prompt .notice role="status" {}
                    div #arrivals .actions {}
                }
                section.card { (sending::form(&visit, &game, source)) }
            }
        }
    };
    visit.page(&format!("Orders: {}", game.title), &["composer"], body)
}
