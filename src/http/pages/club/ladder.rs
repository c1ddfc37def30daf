//! The ladder, and the chart of one member's rating.

use chrono::NaiveDate;
use maud::{Markup, html};

use super::{day, member_link, menu};
use crate::http::pages::layout::{Page, Visit};
use crate::http::pages::parts::folded;
use crate::ladder::{FIRST_RATING, STAKE};
use crate::service::Rung;

const WIDTH: i64 = 420;
const HEIGHT: i64 = 210;
const LEFT: i64 = 44;
const RIGHT: i64 = WIDTH - 12;
const TOP: i64 = 10;
const BOTTOM: i64 = HEIGHT - 26;

pub async fn page(visit: Visit) -> Page {
    let rungs = visit.service.ladder(&visit.caller).await?;
    let me = visit.signed_in()?.id;
    let body = html! {
        (menu("/ladder"))
        h1 { "Ladder" }
        @if rungs.is_empty() {
            p { "Nobody has a rating yet. Finish a game here, or " a href="/results#report" { "report one that you played elsewhere" } "." }
        } @else {
            div.card { table.ladder {
                tr { th { "Place" } th { "Member" } th { "Rating" } th { "Won" } th { "Drawn" } th { "Lost" } th.if-wide { "Last result" } }
                @for Rung { place, member, form } in &rungs {
                    tr.own[member.id == me] {
                        td { (place) } td { (member_link(member)) } td { strong { (form.rating) } }
                        td { (form.wins) } td { (form.draws) } td { (form.losses) } td.if-wide { (day(form.last_played)) }
                    }
                }
            } }
        }
        (folded("How ratings are worked out", html! { p {
            "These are Elo ratings. Everyone starts at " (FIRST_RATING) ". The two ratings say what share of a win each player should expect, and he gains "
            (STAKE) " points times what he scored above that. A win scores 100%, whether minor or major, and a draw 50%. "
            "All of a day's games are rated from the ratings with which the day began. Each member's page explains every change of his."
        } }))
    };
    visit.page("Ladder", &[], body)
}

/// `history` is the rating at the end of each day of play. With none there is no chart.
pub fn chart(history: &[(NaiveDate, i32)]) -> Markup {
    let (Some((first_day, _)), Some((last_day, latest))) = (history.first(), history.last()) else {
        return html! {};
    };
    let ratings = || history.iter().map(|(_, rating)| i64::from(*rating)).chain([FIRST_RATING.into()]);
    let (least, most) = (ratings().min().unwrap_or(0), ratings().max().unwrap_or(0));
    // A multiple of 20, of which about four span his ratings.
    let step = ((most - least) / 80 + 1) * 20;
    let (low, high) = (least.div_euclid(step) * step, (most.div_euclid(step) + 1) * step);
    let y = |rating: i64| BOTTOM - (rating - low) * (BOTTOM - TOP) / (high - low);
    // The line starts a little before his first game, at the rating that everyone starts with.
    let days = (*last_day - *first_day).num_days();
    let lead = days / 10 + 1;
    let x = |date: NaiveDate| LEFT + ((date - *first_day).num_days() + lead) * (RIGHT - LEFT) / (days + lead);
    let points = history.iter().map(|(date, rating)| format!(" {},{}", x(*date), y((*rating).into())));
    let line = format!("{LEFT},{}{}", y(FIRST_RATING.into()), points.collect::<String>());
    html! { figure.chart {
        figcaption { strong { "Rating" } }
        svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label={ "His rating, from " (FIRST_RATING) " to " (latest) ". The results below give each change." } {
            @for rating in (low..=high).step_by(step as usize) {
                line.grid x1=(LEFT) x2=(RIGHT) y1=(y(rating)) y2=(y(rating)) {}
                text x=(LEFT - 6) y=(y(rating) + 4) text-anchor="end" { (rating) }
            }
            @if days > 0 { text x=(LEFT) y=(HEIGHT - 6) { (day(*first_day)) } }
            text x=(RIGHT) y=(HEIGHT - 6) text-anchor="end" { (day(*last_day)) }
            polyline points=(line) {}
        }
    } }
}
