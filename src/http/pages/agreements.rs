//! The parts of a game's page for what is agreed in mid-game: the meanings of flags, the full view and the position.

use maud::{Markup, html};
use serde_json::json;
use strum::VariantArray;

use super::parts::{capital, folded, form};
use crate::hexgame::model::{Agreement, FlagMeaning};
use crate::service::{
    AgreementsView, Carrier, GameView, OpenProposal, UnsettledFlag, agreement_in_words, meaning_in_words,
};

/// A longer list of units starts folded.
const SHOWN_UNITS: usize = 5;

/// Any doubt about the position, for the top of the page.
pub fn doubt(game: &GameView, view: &AgreementsView) -> Markup {
    let is_proposed = view.proposals.iter().any(|open| open.agreement == Agreement::Position);
    // Between saves, the next readable one settles it.
    let is_worth_settling = view.position_in_doubt && !is_proposed && !game.terms.is_by_saves();
    html! {
        @if is_worth_settling {
            div.notice #doubt {
                p { "A move went unread, so findings against the other side are only queries. The next readable save ends that. So does agreeing that the unread move changed nothing." }
                (stance_form(game, Agreement::Position, html! { button { "Propose that the map is right" } }))
            }
        }
    }
}

pub fn card(game: &GameView, view: &AgreementsView) -> Markup {
    let is_running = game.ending.is_none();
    let is_view_proposed = view.proposals.iter().any(|open| open.agreement == Agreement::FullView);
    html! {
        section.card #agreements {
            h2 { "Reading your game" }
            @if view.narrow_view {
                h3 { "The narrow view" }
                p { "A side is shown only the enemies that it sees beyond doubt, with no names. So the arbiter tells you no more than your game does, and may show less." }
                @if game.side.is_some() && !is_view_proposed {
                    (folded("Ask for the full view", stance_form(game, Agreement::FullView, html! {
                        p.quiet { "Each side would be shown every enemy that the arbiter reckons it sees, with names and exact strengths. It takes both sides, and cannot be switched back." }
                        button { "Ask the other side" }
                    })))
                }
            }
            @if is_running {
                h3 { "Flags" }
                @if view.flags.is_empty() {
                    p.quiet { "The arbiter understands every flag on " (whose(game)) " on the map." }
                } @else {
                    p.quiet { "A save marks each counter with numbered flags, and the arbiter does not know what these mean. Look at the units in your game, and say what they share. It holds once " (who_agrees(game)) " agrees." }
                }
                @for flag in &view.flags { (unsettled(game, flag)) }
            }
            @for open in &view.proposals { (proposed_flag(game, open)) }
            @if !view.agreed.is_empty() {
                h3 { "Agreed" }
                ul.rows { @for agreement in &view.agreed {
                    li {
                        span { (capital(&agreement_in_words(*agreement))) "." }
                        @if let (Agreement::Flag { bit, .. }, true) = (agreement, is_running) {
                            (folded("Correct it", meaning_form(game, *bit, "Such a unit is")))
                        }
                    }
                } }
            }
            p { a download href={ "/api/v1/games/" (game.id) "/flags" } { "Download the flags file" } span.quiet { ", to drop on New game with your next battle." } }
        }
    }
}

fn who_agrees(game: &GameView) -> &'static str {
    match game.side {
        None => "a side",
        Some(_) if game.has_umpire => "the other side or the umpire",
        Some(_) => "the other side",
    }
}

fn whose(game: &GameView) -> &'static str {
    if game.side.is_some() { "your units" } else { "the units" }
}

fn unsettled(game: &GameView, flag: &UnsettledFlag) -> Markup {
    let question = match flag.units.len() {
        1 => "This unit is".into(),
        count => format!("These {count} are"),
    };
    html! {
        div.matter data-bit=(flag.bit) {
            p { strong { "Flag " (flag.bit) } @if let Some(guess) = flag.guess { span.quiet { ", read for now as " (meaning_in_words(guess)) } } }
            (units(game, &flag.units))
            (meaning_form(game, flag.bit, &question))
        }
    }
}

fn meaning_form(game: &GameView, bit: u8, question: &str) -> Markup {
    let meanings = FlagMeaning::VARIANTS.iter().filter(|means| **means != FlagMeaning::ProbablyDisordered);
    let fields = html! {
        input type="hidden" name="about" value="flag";
        input type="hidden" name="bit" data-json value=(bit);
        label { (question) select name="means" required {
            option value="" { "Choose…" }
            @for means in meanings { option value=(means) { (meaning_in_words(*means)) } }
        } }
        button { "Propose" }
    };
    form(format_args!("games/{}/agreements", game.id), fields)
}

fn units(game: &GameView, units: &[Carrier]) -> Markup {
    let list = html! {
        ul.carriers { @for unit in units {
            li { (unit.name) span.quiet { " at (" (unit.at[0]) ", " (unit.at[1]) ")" @if game.side.is_none() { ", " (capital(&unit.side)) } } }
        } }
    };
    if units.len() > SHOWN_UNITS { folded(&format!("{} units", units.len()), list) } else { list }
}

/// The reader's units that a proposal about a flag would apply to.
fn proposed_flag(game: &GameView, open: &OpenProposal) -> Markup {
    html! { @if let Agreement::Flag { .. } = open.agreement {
        div.matter {
            p { (capital(open.side.as_deref().unwrap_or("the umpire"))) " proposes that " (agreement_in_words(open.agreement)) "." }
            @if open.units.is_empty() { p.quiet { "None of " (whose(game)) " on the map is known to carry it." } }
            @else { p.quiet { "Of " (whose(game)) ", these carry it:" } (units(game, &open.units)) }
        }
    } }
}

/// A form that names the whole agreement, so that a click cannot agree to a later proposal.
fn stance_form(game: &GameView, agreement: Agreement, controls: Markup) -> Markup {
    let named = json!(agreement);
    let fields = html! {
        @for (name, value) in named.as_object().into_iter().flatten() { input type="hidden" name=(name) data-json value=(value); }
        (controls)
    };
    form(format_args!("games/{}/agreements", game.id), fields)
}
