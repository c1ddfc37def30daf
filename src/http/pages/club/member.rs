//! One member's page.

use chrono::TimeDelta;
use maud::{Markup, html};
use uuid::Uuid;

use super::members::badges;
use super::{day, is_organiser, ladder, menu, results};
use crate::http::extract::Path;
use crate::http::pages::layout::{Page, Visit};
use crate::http::pages::parts::{field, form};
use crate::input::{capital, listed};
use crate::record::timing::length;
use crate::service::{MemberView, Profile};
use crate::store::members::{MembersGame, Membership};

pub async fn page(visit: Visit, Path(id): Path<Uuid>) -> Page {
    let profile = visit.service.profile(&visit.caller, id).await?;
    let page = visit.service.results(&visit.caller, Some(id), 0).await?;
    let member = &profile.member;
    let is_operator = visit.caller.is_operator();
    let may_manage = is_organiser(&visit)
        && !member.is_operator
        && (is_operator || member.membership != Membership::Organiser);
    let body = html! {
        (menu(""))
        h1 { (member.name) }
        p { (badges(member)) }
        div.cards {
            section.card {
                (summary(&profile))
                @if member.membership.is_active() && id != visit.signed_in()?.id {
                    p { a.button href={ "/shelf?opponent=" (id) } { "Challenge " (member.name) } }
                }
            }
            (ladder::chart(&profile.history))
            @if may_manage { (managing(member, is_operator)) }
        }
        h2 { "Results" }
        @if page.results.is_empty() { p.quiet { "None yet." } } @else { (results::table(&page.results, Some(id))) }
        @if page.has_more { p { a href={ "/results?member=" (id) "&page=1" } { "Older results" } } }
        h2 { "Games on this site" }
        @if profile.games.is_empty() { p.quiet { "None yet." } } @else { (games(&profile.games)) }
    };
    visit.page(&member.name, &[], body)
}

fn summary(profile: &Profile) -> Markup {
    html! { dl {
        @if let Some(rung) = &profile.rung {
            dt { "Rating" } dd { strong { (rung.form.rating) } ", in place " (rung.place) " on the ladder" }
            dt { "Rated games" } dd { (rung.form.wins) " won, " (rung.form.draws) " drawn, " (rung.form.losses) " lost" }
        } @else {
            dt { "Rating" } dd { "Not on the ladder" }
        }
        dt { "Usual pace" }
        dd { @match profile.usual_seconds_a_move {
            None => "Not known yet",
            Some(..60) => "Under a minute a move",
            Some(seconds) => { (length(TimeDelta::seconds(seconds))) " a move" },
        } }
    } }
}

fn games(games: &[MembersGame]) -> Markup {
    html! { ul.rows { @for game in games { li {
        span {
            @if game.may_open { a href={ "/games/" (game.id) } { (game.title) } } @else { (game.title) }
            ", as " (capital(&game.side)) " against " (listed(&game.opponents))
        }
        span.quiet { (if game.is_over { "Ended on " } else { "Running, last move on " }) (day(game.moved_at.date_naive())) }
    } } } }
}

fn managing(member: &MemberView, is_operator: bool) -> Markup {
    let change = |membership: &str, label: &str, question: Option<&str>| {
        html! { button name="membership" value=(membership) data-confirm=[question] { (label) } }
    };
    let suspend = change(
        "suspended",
        "Suspend",
        Some("Suspend this member? Games that have begun can still be finished."),
    );
    html! { section.card {
        h2 { "For organisers" }
        (form(format_args!("members/{}/links", member.id), html! {
            @if member.has_joined {
                p { "A new link signs in a member who is locked out. Any confirmed address is told of it." }
                button { "Let back in" }
            } @else {
                (field("Email address", "email", "email", member.invited_at.as_deref().unwrap_or_default(), false))
                button { "Invite again" }
            }
        }))
        (form(format_args!("members/{}", member.id), html! { p.actions {
            @match member.membership {
                Membership::Guest => (change("member", "Admit as a member", None)),
                Membership::Suspended => (change("member", "End the suspension", None)),
                Membership::Organiser => { (change("member", "Stand down as organiser", None)) (suspend) },
                Membership::Member => {
                    @if is_operator { (change("organiser", "Make an organiser", None)) }
                    (suspend)
                },
            }
        } }))
    } }
}
