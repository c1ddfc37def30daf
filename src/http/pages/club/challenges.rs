//! The open challenges, and the form that posts one.

use maud::{Markup, html};
use serde::Deserialize;
use strum::VariantArray;
use uuid::Uuid;

use super::{answers, is_organiser, member_link, member_options, menu, shelf};
use crate::hexgame::model::PlayedBy;
use crate::http::extract::Query;
use crate::http::pages::book_chooser::book_options;
use crate::http::pages::layout::{Page, Visit};
use crate::http::pages::parts::{capital, field, tick};
use crate::record::Judging;
use crate::service::ChallengeView;

const USUAL_DAYS: u16 = 7;

pub async fn list(visit: Visit) -> Page {
    let open = visit.service.challenges(&visit.caller).await?;
    let me = visit.signed_in()?.id;
    let body = html! {
        (menu("/challenges"))
        h1 { "Challenges" }
        p.actions { a.button href="/shelf" { "Post a challenge" } span.quiet { "Accepting one starts its game at once, with nothing to upload." } }
        h2 { "Open now" }
        @if open.is_empty() { p { "Nobody is looking for an opponent just now." } }
        div.cards { @for challenge in &open { (card(challenge, me)) } }
    };
    visit.page("Challenges", &[], body)
}

pub fn card(challenge: &ChallengeView, reader: Uuid) -> Markup {
    let terms = &challenge.terms;
    let is_own = challenge.challenger.id == reader;
    let route = format!("challenges/{}", challenge.id);
    html! { article.card.challenge {
        (shelf::picture(&challenge.battle))
        h3 { (challenge.battle.summary.title) }
        (shelf::facts(&challenge.battle))
        dl {
            dt { (capital(&terms.side)) } dd { (member_link(&challenge.challenger)) }
            dt { (capital(challenge.free_side())) }
            dd { @match &challenge.opponent {
                Some(opponent) if is_own => { (member_link(opponent)) ", if he accepts" },
                None if is_own => "Whoever accepts first",
                _ => "You, if you accept",
            } }
            dt { "Rules" } dd { a href={ "/rules/" (terms.rulebook) } { (terms.rulebook_title) } }
            dt { "Played" } dd { (capital(Judging::name_of(terms.played_by))) @if terms.plain_replies { ". Turns may be sent unsigned, as replies to mail" } }
            dt { "Pace" } dd { (capital(&challenge.pace())) }
        }
        (words(challenge))
        @if is_own { (answers(route, None, Some("Withdraw it"))) }
        @else { (answers(route, Some("Accept"), challenge.opponent.as_ref().map(|_| "Decline"))) }
    } }
}

/// A challenge to the reader alone, in a few lines.
pub fn to_answer(challenge: &ChallengeView) -> Markup {
    let battle = &challenge.battle;
    html! {
        p {
            strong { (challenge.challenger.name) " challenges you to " (battle.summary.title) "." } " "
            (challenge.terms_in_words()) " " a href="/challenges" { "See the battle" }
        }
        (words(challenge))
        (answers(format_args!("challenges/{}", challenge.id), Some("Accept"), Some("Decline")))
    }
}

fn words(challenge: &ChallengeView) -> Markup {
    html! { @if let Some(words) = &challenge.terms.words { blockquote { p { (words) } } } }
}

#[derive(Deserialize)]
pub struct NewChallengeQuery {
    battle: Uuid,
    opponent: Option<Uuid>,
}

pub async fn new(visit: Visit, Query(query): Query<NewChallengeQuery>) -> Page {
    let (service, caller) = (&visit.service, &visit.caller);
    let battle = service.shelved_battle(caller, query.battle).await?;
    let kept = service.kept_books(caller).await?;
    let me = visit.signed_in()?.id;
    let mut members = service.members(caller).await?;
    members.retain(|member| member.membership.is_active() && member.id != me);
    let body = html! {
        (menu(""))
        h1 { "Post a challenge" }
        div.card.two-columns {
            section {
                (shelf::picture(&battle))
                h2 { (battle.summary.title) }
                (shelf::facts(&battle))
                @if is_organiser(&visit) { (shelf::removal(battle.id)) }
            }
            form method="dialog" data-post="/api/v1/challenges" data-next="/challenges" data-done="Your challenge is posted. Its game starts as soon as it is accepted." {
                input type="hidden" name="battle" value=(battle.id);
                div.row {
                    label { "To" select name="opponent" { option value="" { "Every member" } (member_options(&members, query.opponent)) } }
                    label { "Your side" select name="side" {
                        @for (side, order) in battle.summary.sides.iter().zip(["first", "second"]) { option value=(side) { (capital(side)) ", moving " (order) } }
                    } }
                }
                div.row {
                    label { "Rulebook" select name="rulebook" { (book_options(&kept, None, |book| book.table.is_none())) } }
                    (field("Days a move (empty: no limit)", "days", "number", USUAL_DAYS, false))
                }
                fieldset.setting {
                    legend { "How will you play?" }
                    @for way in PlayedBy::VARIANTS { label.tick {
                        input type="radio" name="played_by" value=(way) checked[*way == PlayedBy::Saves];
                        span { strong { (capital(Judging::name_of(*way))) "." } " " span.quiet { (Judging::ByRulebook.gives(*way)) } }
                    } }
                }
                @if service.policy.exchanges_mail {
                    (tick("Either player may send his turn by replying to the arbiter's letter. Such turns are recorded as unsigned", "plain_replies", true))
                }
                label { "A word to your opponent (optional)" textarea name="words" rows="2" {} }
                button.primary { "Post the challenge" }
                output {}
            }
        }
    };
    visit.page("Post a challenge", &[], body)
}
