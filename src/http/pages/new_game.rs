//! Starting a game. `web/pages/new-game.js` puts the request together.

use crate::store::rulebooks::KeptBook;
use maud::{Markup, html};

use super::book_chooser::book_options;
use super::layout::{Page, Visit};
use super::parts::{capital, field, folded, publicity_fields, tick};
use super::rules::books;
use crate::hexgame::model::PlayedBy;
use crate::record::{GameTerms, Judging, Undoer};
use crate::service::EXAMPLES;

pub async fn page(visit: Visit) -> Page {
    let account = visit.signed_in()?;
    let kept = visit.service.kept_books(&visit.caller).await?;
    let body = html! {
        div.narrow {
            h1 { "Start a game" }
            p { "Or " a href="/tournaments/new" { "start a tournament" } "." }
            (folded("Or load a game from another server's record", super::parts::upload("records", "The record's zip", "Load it", false)))
            form #new-game method="dialog" data-exchanges-mail[visit.service.policy.exchanges_mail] {
                (battle_and_rules(&kept, None))
                fieldset.card {
                    legend { "3. The players" }
                    @for index in 0..2 {
                        div.row.player {
                            (field("Side", &format!("players.{index}.side"), "text", ["french", "allied"][index], true))
                            (field("Name", &format!("players.{index}.name"), "text", "", true))
                            (field("Email (optional)", &format!("players.{index}.email"), "email", "", false))
                        }
                    }
                    p { button.link #add-player type="button" { "Add a teammate" } }
                    label { "Your part"
                        select #part data-name=(account.name) {
                            option value="umpire" { "I umpire, and see both armies" }
                            option value="0" { "I am the first player" }
                            option value="1" { "I am the second player" }
                            option value="none" { "I only organise, and there is no umpire" }
                        }
                    }
                }
                (terms("4. The terms", &GameTerms::default()))
                button.primary { "Start the game" }
                output {}
            }
            section #invitations .card hidden tabindex="-1" {
                h2 { "The game is ready" }
                p { "Send each player his own link, and nobody else's. They are shown only this once. " (if visit.service.policy.sends_mail { "Those with an address are being mailed theirs." } else { "This server sends no mail, so nobody has been sent his." }) }
            }
        }
    };
    visit.page("Start a game", &["new-game"], body)
}

/// `chosen` is a built-in book's name or an uploaded one's id, which loading a battle then leaves as it is.
pub fn battle_and_rules(kept: &[KeptBook], chosen: Option<&str>) -> Markup {
    html! {
        fieldset.card {
            legend { "1. The battle" }
            label { "Start from"
                select #source {
                    option value="files" { "My own files" }
                    @for example in EXAMPLES { option value=(example.name) { "Example: " (example.title) } }
                    option value="custody" { "Nothing: only keep our files and pass them on" }
                }
            }
            label.drop #battle-files {
                strong { "Drop the battle here" }
                span { "your game's latest .bte, or a .scn, with its .oob and .map. Add its .pdt and an earlier game's flags file, if you have them. A zip will do, or a scenario in JSON" }
                input type="file" multiple;
            }
            (super::parts::battle_folder())
            p.quiet { "For miniatures, " a href="/table" { "set up a table" } " first." }
            output #imported {}
            (field("Title", "title", "text", "", false))
            div #scenario-fields hidden {
                div.row #hours {
                    (field("First light", "scenario.clock.first_light", "time", "", false))
                    (field("Nightfall", "scenario.clock.nightfall", "time", "", false))
                }
                div.row {
                    label { "Files for each side's turn" select name="scenario.play" {
                        option value="turns" { "One" }
                        option value="phases" { "Three, by phases" }
                    } }
                }
                (tick("Fog of war", "scenario.fog", true))
            }
        }
        fieldset.card #rules {
            legend { "2. The rules" }
            label { "Rulebook"
                select #book data-chosen[chosen.is_some()] {
                    (book_options(kept, chosen, |_| true))
                    option value="" { "A book from a file" }
                }
            }
            label #own-book hidden { "The book's TOML file" input type="file"; }
            @for book in books() { div data-book=(book.name) hidden { (super::rule_choices::of(&book)) } }
            p.quiet { "To add rules of your own, " a href="/books" target="_blank" { "write a book" } ". It is then listed here." }
        }
    }
}

pub fn terms(legend: &str, usual: &GameTerms) -> Markup {
    let clock = usual.clock;
    html! {
        fieldset.card {
            legend { (legend) }
            (ways_of_playing(usual.played_by))
            (tick("Play by email: each player replies to the arbiter's letter with his turn, and needs no account. Such turns are recorded as unsigned", "terms.plain_replies", usual.plain_replies))
            div.row {
                (field("Days a move (empty: no limit)", "terms.clock.days", "number", clock.map(|clock| clock.days.to_string()).unwrap_or_default(), false))
                (field("Hours of grace", "terms.clock.grace_hours", "number", clock.map_or(24, |clock| clock.grace_hours), false))
                (field("Days of absence", "terms.clock.absence_days", "number", clock.map_or(21, |clock| clock.absence_days), false))
                input type="hidden" name="terms.clock.remind_hours" data-json value=[clock.map(|clock| clock.remind_hours)];
            }
            label { "A move can be undone by" select name="terms.undo" {
                @for undoer in [Undoer::Either, Undoer::BothSides, Undoer::Umpire, Undoer::Never] {
                    option value=[serde_json::json!(undoer).as_str()] selected[undoer == usual.undo] { (undoer.who()) }
                }
            } }
            (folded("Viewers", publicity_fields("terms.publicity.", usual.publicity)))
        }
    }
}

/// `data-fits` names the kinds of battle for which the script offers each.
fn ways_of_playing(usual: Option<PlayedBy>) -> Markup {
    let choice = |fits: &str, value: &str, name: &str, gives: &str| {
        html! {
            label.tick data-fits=(fits) {
                input type="radio" name="terms.played_by" value=(value) required checked[usual.is_some_and(|way| way.to_string() == value) && fits != "custody"];
                span { strong { (name) } " " span.quiet { (gives) } }
            }
        }
    };
    let ways = [
        ("imported", PlayedBy::Saves, Judging::ByRulebook),
        ("custody", PlayedBy::Saves, Judging::CustodyOnly),
        ("imported custody", PlayedBy::EncryptedSaves, Judging::ByRulebook),
        ("imported typed", PlayedBy::Orders, Judging::ByRulebook),
    ];
    html! {
        fieldset.setting #played-by {
            legend { "How will you play?" }
            @for (fits, way, judging) in ways {
                (choice(fits, &way.to_string(), &format!("{}.", capital(Judging::name_of(way))), judging.gives(way)))
            }
            (choice("custody", "", "By another program's files.", "They are signed, timed and passed on, and not judged."))
        }
    }
}
