//! A tournament's standings, with how each sum was reached.

use maud::{Markup, html};

use crate::http::pages::parts::folded;
use crate::service::TournamentView;
use crate::tournament::{Place, System, as_forum_text};

pub fn card(event: &TournamentView) -> Markup {
    let has_withdrawal = event.entrants.iter().any(|entrant| entrant.withdrawn);
    html! {
        section.card {
            h2 #standings { "Standings" }
            table.standings.stacks {
                tr { @for heading in Place::HEADINGS { th { (heading) } } th { "Arithmetic" } }
                @for place in &event.standings { (row(place)) }
            }
            p.quiet {
                @if event.rules.format == System::Knockout {
                    "Whoever went further ranks first. A drawn tie goes to "
                    @if event.rules.scoring.ties_on_losses { "fewer men lost, then to " }
                    "fewer penalties, and then to the better seed. "
                }
                @if event.rules.format == System::RoundRobin && has_withdrawal {
                    "If someone withdraws before he has played everyone, none of his games counts for anybody. "
                }
                "Those with the same points are ranked by their points against one another, their opponents' points, "
                "major victories, and then fewer penalties in finished games."
            }
            p { a href={ "/api/v1/tournaments/" (event.id) "/standings.csv" } { "Download as CSV" } }
            (folded("As forum text", html! { pre tabindex="0" { (as_forum_text(&event.title, &event.standings)) } }))
        }
    }
}

fn row(place: &Place) -> Markup {
    html! { tr {
        td.rank { (place.rank) }
        td.name { (place.name) }
        td.total data-label="Points" { (place.points) }
        td data-label="Head to head" { (place.head_to_head) }
        td data-label="Opposition" { (place.opposition) }
        td data-label="Major victories" { (place.major_victories) }
        td data-label="Penalties" { (place.penalties_in_words()) }
        td.quiet.arithmetic { (place.arithmetic()) }
    } }
}
