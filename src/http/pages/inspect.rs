//! What the arbiter makes of a file. `web/pages/inspect.js` sends it and shows the answer.

use maud::html;

use super::layout::{Page, Visit};

pub async fn page(visit: Visit) -> Page {
    visit.signed_in()?;
    let body = html! {
        div.narrow {
            h1 { "Inspect a file" }
            section.card {
                p { "See what the arbiter understands of one of your game's files. Nothing is stored, and nothing reaches your opponent." }
                label.drop #files {
                    strong { "Drop a file here" }
                    span { "a .bte, .btl, .scn, .oob, .map or .pdt" }
                    input type="file" multiple;
                }
                output #problem {}
            }
            section #result .card hidden {
                h2 { "Summary" }
                p { "It holds no unit's place, name or strength, and no password. You may read it in mid-battle, and send it with a bug report." }
                p { button #copy type="button" { "Copy" } }
                pre #summary .wrapped {}
            }
        }
    };
    visit.page("Inspect a file", &["inspect"], body)
}
