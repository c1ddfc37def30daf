//! The club's results, and the form that reports or corrects one.

use maud::{Markup, html};
use serde_json::json;
use uuid::Uuid;

use super::{answers, day, is_organiser, member_link, member_options, menu};
use crate::http::api::results::ResultsQuery;
use crate::http::extract::{Path, Query};
use crate::http::pages::layout::{Page, Visit};
use crate::http::pages::parts::{field, form};
use crate::input::capital;
use crate::record::Victory;
use crate::ruling::Side;
use crate::service::{ReportView, Result, ResultView};
use crate::store::members::Membership;

pub async fn list(visit: Visit, Query(query): Query<ResultsQuery>) -> Page {
    let number = query.page.unwrap_or(0);
    let page = visit.service.results(&visit.caller, query.member, number).await?;
    let reports = visit.service.result_reports(&visit.caller).await?;
    let me = visit.signed_in()?.id;
    let whose = query.member.map(|member| format!("&member={member}")).unwrap_or_default();
    let body = html! {
        (menu("/results"))
        h1 { "Results" }
        @if !reports.is_empty() {
            section.card.mine { h2 { "Not yet confirmed" } ul.rows.club-items { @for each in &reports { li { (report(each, me)) } } } }
        }
        @if number == 0 {
            section #report .card {
                h2 { "Report a game that was played off the site" }
                p.quiet { "A game that is played here needs no report. It counts as soon as it has a result." }
                (result_form(&visit, None).await?)
            }
        }
        @if page.results.is_empty() { p { "There are no results yet." } } @else { (table(&page.results, query.member)) }
        p.actions {
            @if page.has_more { a.button.plain href={ "/results?page=" (number.saturating_add(1)) (whose) } { "Older results" } }
            a.button.plain href="/api/v1/results.csv" download { "Download every result as CSV" }
        }
    };
    visit.page("Results", &[], body)
}

/// A report that the reader has made or must answer.
pub fn report(report: &ReportView, reader: Uuid) -> Markup {
    let route = format!("result-reports/{}", report.id);
    html! {
        p { @if report.confirmer.id == reader { strong { "A result to confirm." } " " } (report.summary) @if let Some(result) = report.result { " " a href={ "/results/" (result) } { "The result as it stands" } } }
        @if report.confirmer.id == reader {
            (answers(route, Some("Confirm"), Some("Decline")))
        } @else {
            p.quiet { "It waits for " (report.confirmer.name) "." }
            (answers(route, None, Some("Take it back")))
        }
    }
}

/// For one member's results, each change of his rating is explained.
pub fn table(results: &[ResultView], member: Option<Uuid>) -> Markup {
    html! { div.card { table.stacks {
        tr { th { "Ended" } th { "Battle" } th { "Result" } th { "Turns" } th { "Rating" } }
        @for result in results { tr {
            td.one-line { (day(result.played_on)) }
            td.lead { a href={ "/results/" (result.id) } { (result.battle) } }
            td { (result.summary) }
            td data-label="Turns" { @if let Some(turns) = result.turns { (turns) } }
            td { (rating(result, member.and_then(|member| result.side_of(member)))) }
        } }
    } } }
}

fn rating(result: &ResultView, own: Option<Side>) -> Markup {
    let points = |side: Side| format!("{:+}", result.sides[side].rating.map_or(0, |change| change.points));
    let named_first = result.winner.unwrap_or(Side::First);
    html! { @match (result.unrated, own) {
        (Some(reason), _) => span.quiet { "Not rated: " (reason) "." },
        (None, Some(side)) => {
            strong { (points(side)) } " "
            span.quiet { (result.sides[side].explanation.as_deref().unwrap_or_default()) }
        },
        (None, None) => span.one-line { (points(named_first)) " and " (points(named_first.enemy())) },
    } }
}

pub async fn page(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let result = visit.service.club_result(&visit.caller, id).await?;
    let has_played = result.side_of(visit.signed_in()?.id).is_some();
    let may_rule = is_organiser(&visit) && !has_played;
    let may_correct = result.game.is_none() && (has_played || may_rule);
    let body = html! {
        (menu(""))
        h1 { (result.battle) }
        section.card {
            p { strong { (result.summary) "." } }
            p {
                (if result.game.is_some() { "Played on this site." } else { "Played off the site." })
                " It ended on " (day(result.played_on)) @if let Some(turns) = result.turns { ". Turns played: " (turns) } "."
            }
            @if let Some(reason) = result.unrated { p.notice { "It is not rated, because " (reason) "." } }
            @for side in &result.sides { p {
                @for player in &side.players { (member_link(player)) " " }
                "(" (capital(&side.side)) "). " (side.explanation.as_deref().unwrap_or_default())
            } }
            @if let Some(game) = result.game && has_played {
                p { a href={ "/games/" (game) } { "Open the game" } ". Its result is corrected there, and the ladder follows." }
            }
        }
        @if may_correct { section.card { h2 { "Correct it" } (result_form(&visit, Some(&result)).await?) } }
        @if may_correct || may_rule {
            (form(format_args!("results/{id}/withdrawal"), html! {
                input type="hidden" name="withdrawn" data-json value=(!result.is_withdrawn);
                button { (if result.is_withdrawn { "Put it back on the ladder" } else { "Withdraw it from the ladder" }) }
            }))
        }
    };
    visit.page(&result.battle, &[], body)
}

/// A member reports his own games. An organiser can name any two players.
async fn result_form(visit: &Visit, old: Option<&ResultView>) -> Result<Markup> {
    let me = visit.signed_in()?.id;
    let mut members = visit.service.members(&visit.caller).await?;
    members.retain(|member| member.membership != Membership::Guest);
    let own_side = old.and_then(|old| old.side_of(me));
    let names_both = is_organiser(visit) && own_side.is_none();
    // The form's first player is the reader, wherever the result has him.
    let first = own_side.unwrap_or(Side::First);
    let player = |side: Side| old.and_then(|old| old.sides[side].players.first()).map(|player| player.id);
    let side_name = |side: Side, usual| old.map_or(usual, |old| old.sides[side].side.as_str());
    let outcome = old.map(|old| {
        (old.winner.map(|side| if side == first { Side::First } else { Side::Second }), old.level)
    });
    let route = old.map_or("results".into(), |old| format!("results/{}", old.id));
    Ok(form(
        route,
        html! {
            div.row {
                (field("Battle", "battle", "text", old.map_or("", |old| &old.battle), true))
                (field("Turns played (optional)", "turns", "number", old.and_then(|old| old.turns).map(|turns| turns.to_string()).unwrap_or_default(), false))
                (field("The day it ended (empty: today)", "played_on", "date", old.map(|old| old.played_on.to_string()).unwrap_or_default(), false))
            }
            div.row {
                @if names_both {
                    label { "First player" select name="first.member" { (member_options(&members, player(first).or(Some(me)))) } }
                } @else {
                    input type="hidden" name="first.member" value=(me);
                }
                (field(if names_both { "First player's side" } else { "Your side" }, "first.side", "text", side_name(first, "french"), true))
                label { (if names_both { "Second player" } else { "Your opponent" }) select name="second.member" required {
                    option value="" { "Choose a member" }
                    (member_options(members.iter().filter(|member| names_both || member.id != me), player(first.enemy())))
                } }
                (field(if names_both { "Second player's side" } else { "The other side" }, "second.side", "text", side_name(first.enemy(), "allied"), true))
            }
            (outcomes(if names_both { ["The first player", "The second player"] } else { ["I", "My opponent"] }, outcome))
            button.primary { (if old.is_some() { "Send the correction" } else { "Report it" }) }
            p.quiet {
                @if names_both { "If you did not play, it stands at once, and both players are told. If you did, your opponent confirms it." }
                @else { "Your opponent confirms it with one click." }
            }
        },
    ))
}

fn outcomes(who: [&str; 2], chosen: Option<(Option<Side>, Victory)>) -> Markup {
    let choice = |winner: Option<Side>, level: Victory, words: &str| {
        html! { option value=(json!({"winner": winner, "level": level})) selected[chosen == Some((winner, level))] { (words) } }
    };
    html! { label { "How it ended" select name="level" data-fields required {
        option value="" { "Choose one" }
        @for side in Side::BOTH {
            @for level in [Victory::Major, Victory::Minor] { (choice(Some(side), level, &format!("{} won a {level} victory", who[side]))) }
            (choice(Some(side), Victory::Forfeit, &format!("{} won by forfeit", who[side])))
        }
        (choice(None, Victory::Draw, "It was a draw"))
    } } }
}
