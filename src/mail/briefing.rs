//! A briefing, in a letter's two forms.

use maud::{Markup, html};

use crate::ruling::{Briefing, Row, rows};

const HEADING: &str = "Before you move";

pub fn text(briefing: &Briefing) -> String {
    format!("{HEADING}:\n{briefing}").trim_end().into()
}

pub fn html(briefing: &Briefing) -> Markup {
    html! {
        div style="border-left: 4px solid #c9a24b; background: #fbf0cf; padding: 0.1em 0.9em" {
            h3 { (HEADING) }
            @for reminder in &briefing.reminders { p { (reminder) } }
            @for duties in briefing.groups() {
                p { "If left where they are, these would be flagged under " strong { (duties[0].rule) } ":" }
                @for row in rows(duties) { @match row {
                    Row::Common(text) => p { (text) },
                    Row::Brigade(name) => p style="margin-bottom: 0" { strong { (name) } },
                    Row::Finding { text, .. } => ul style="margin: 0.3em 0" { li { (text) } },
                } }
            }
        }
    }
}
