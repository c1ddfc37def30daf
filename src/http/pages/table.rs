//! The page on which a table is set up. `web/pages/table-editor.js` brings it to life.

use maud::html;

use super::board::frame;
use super::layout::{Page, Visit};
use super::parts::{field, folded, tick};
use super::rules::books;
use crate::service::EXAMPLES;

pub async fn editor(visit: Visit) -> Page {
    let body = html! {
        h1 { "Set up a table" }
        p #role .notice hidden {}
        div.battle #table-editor {
            section.board #board aria-label="The table" data-sides="[]" {
                (frame(html! { div #guidance { p #prompt .notice role="status" {} } }, html! {}))
            }
            div.column {
                form.card #battle data-ground {
                    h2 { "1. The battle" }
                    label { "Start from" select #source {
                        option value="" { "What is here" }
                        option value="empty" { "An empty table" }
                        @for example in EXAMPLES.iter().filter(|example| example.is_on_table()) {
                            option value=(example.name) { "Example: " (example.title) }
                        }
                    } }
                    label { "Or open a scenario's file" input #file type="file" accept=".json"; }
                    output #opening {}
                    (field("Title", "title", "text", "", false))
                    label { "Rulebook" select name="rulebook" {
                        @for book in books().filter(|book| book.table.is_some()) { option value=(book.name) { (book.title) } }
                    } }
                    div.row {
                        (field("First side", "sides.0", "text", "", true))
                        (field("Second side", "sides.1", "text", "", true))
                    }
                    div #measures .fields {}
                    (folded("Figures from your published rules", html! { div #data .fields {} }))
                    ul.faults {}
                }
                section.card #terrain data-ground {
                    h2 { "2. The terrain" }
                    div.row {
                        label { "Kind" select #kind {} }
                        label { "Its name (optional)" input #feature-name; }
                    }
                    p.actions {
                        button #draw type="button" { "Draw it" }
                        button #finish type="button" hidden { "Finish it" }
                    }
                    ul.rows #features {}
                    ul.rows #features-out aria-label="Terrain that was taken out" {}
                }
                section.card #armies {
                    h2 { "3. The armies" }
                    label { "Side" select #side {} }
                    p #news .notice role="status" hidden {}
                    p #points .summary role="status" hidden {}
                    ul.faults #army-faults {}
                    ul.rows #units {}
                    ul.rows #units-out aria-label="Units that were taken out" {}
                    p.actions {
                        button #add-unit type="button" { "Add a unit" }
                        button #copy-unit type="button" { "Add another like it" }
                    }
                    fieldset #unit .setting { legend { "The chosen unit" } div.fields {} }
                    div #list { (folded("Its army list", html! { div.fields {} })) }
                    (folded("Paste from a spreadsheet", html! {
                        label { "Rows, under a row of headings" textarea.code #sheet rows="5" wrap="off" spellcheck="false" {} }
                        p.quiet #headings {}
                        p.actions { button #paste type="button" { "Add these units" } }
                        output #pasted {}
                    }))
                }
                section.card #finishing {
                    h2 { "4. Play it" }
                    p #verdict .summary role="status" {}
                    div #accepting hidden {
                        (tick("Put it to both players as it is. Each is shown what is wrong, and accepts it by joining", "accept", false))
                    }
                    ul #progress aria-label="Who is done" {}
                    @if visit.account.is_none() {
                        p #visitor .notice data-ground tabindex="-1" {
                            "To start a game or share this table, " a href="/sign-in" { "sign in" } " and come back here. "
                            "Your table is kept in this browser. With no account, download the scenario and send it to whoever runs your games."
                        }
                    }
                    p.actions {
                        button.primary #done type="button" hidden { "I am done" }
                        button.primary #start type="button" data-ground { "Start a game" }
                        button #download type="button" { "Download the scenario" }
                        button #share type="button" data-ground { "Let each player set up his side" }
                    }
                    output #trouble role="alert" {}
                    div #links data-ground {}
                }
            }
        }
    };
    visit.page("Set up a table", &["table-editor"], body)
}
