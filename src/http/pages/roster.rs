//! The form that takes a sheet of people.

use maud::{Markup, html};

use super::parts::form;

/// It shows what was read, and only then offers `button`, which sends the file to `route`.
/// Its page needs the script "roster".
pub fn roster_form(route: impl std::fmt::Display, button: &str) -> Markup {
    form(
        route,
        html! {
            label {
                "A sheet of names and email addresses, as .xlsx or CSV"
                input type="file" accept=".xlsx,.csv,.tsv,.txt" required data-roster;
            }
            div.roster-read role="status" {}
            button.primary hidden { (button) }
        },
    )
}
