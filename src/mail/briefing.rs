//! Sets out a briefing in a letter, as plain text and as HTML.

use maud::{Markup, html};

use crate::ruling::Briefing;

const HEADING: &str = "Before you move";

pub fn text(briefing: &Briefing) -> String {
    format!("{HEADING}:\n{briefing}").trim_end().into()
}

pub fn html(briefing: &Briefing) -> Markup {
    html! {
        div style="margin: 0 0 14px; padding: 10px 12px; border-left: 4px solid #c9a24b; background: #fbf0cf; color: #22252b" {
            div { strong { (HEADING) } }
            @for reminder in &briefing.reminders { div style="margin-top: 4px" { (reminder) } }
            @for duties in briefing.groups() {
                div style="margin-top: 8px" { "If left where they are, these would be flagged under " strong { (duties[0].rule) } ":" }
                (super::report::listed(duties))
            }
        }
    }
}
