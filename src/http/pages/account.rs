//! An account's mail, devices and webhooks, and the mail of a seat that has no account.

use maud::{Markup, html};
use strum::VariantArray;

use super::layout::{Page, Visit};
use super::parts::{field, folded, form, instant, tick};
use crate::http::extract::Path;
use crate::service::Topic;

pub async fn page(visit: Visit) -> Page {
    let account = visit.signed_in()?;
    let devices: Vec<_> = account.keys.iter().filter(|key| key.retired_at.is_none()).collect();
    let sign_out_question = match account.has_way_back() || visit.caller.is_operator() {
        true => "Sign out of this browser?",
        false => "You have no way to sign in again, and could lose your games. Sign out all the same?",
    };
    let body = html! {
        div.narrow {
            h1 { (account.name) }
            p.quiet { "Your account's id, for an organiser who makes you a deputy: " code { (account.id) } }
            section.card {
                h2 { "Mail" }
                form method="dialog" data-post="/api/v1/me" data-done=(if visit.service.policy.sends_mail { "Saved. A new address takes effect once you follow the link that it is sent." } else { "Saved. This server sends no mail, so a new address gets no link to confirm it." }) {
                    (field("Name", "name", "text", &account.name, true))
                    (field(if account.email_confirmed { "Address" } else { "Address (not confirmed)" }, "email", "email", account.email.as_deref().unwrap_or_default(), false))
                    (wishes(&account.muted, account.time_zone.as_deref()))
                    button { "Save" }
                    output {}
                }
            }
            section.card {
                h2 { "Devices" }
                p { "Each of these can send your turns. Removing one signs it out and cancels every open link. Its past turns stay good." }
                ul.rows {
                    @for device in &devices {
                        li data-device=(device.key) {
                            span {
                                strong { (device.name.as_deref().unwrap_or("A device with no name")) } " " span.badge.mine hidden { "This one" }
                                br; small.quiet { "Added " (instant(device.added_at)) }
                            }
                            @if devices.len() > 1 {
                                (form("me/keys", html! { button name="retire" value=(device.fingerprint) data-confirm="Remove this device?" { "Remove" } }))
                            }
                            (folded("Rename it", form("me/keys", html! {
                                (field("The device's name", "name", "text", device.name.as_deref().unwrap_or_default(), true))
                                button name="rename" value=(device.fingerprint) { "Rename" }
                            })))
                        }
                    }
                }
                (form("me/links", html! { button.primary { "Make a link for another device" } }))
                @if !account.links.is_empty() {
                    h3 { "Open links" }
                    ul.rows { @for link in &account.links {
                        li {
                            span {
                                (if link.signs_in { "A link to sign in" } else { "A link to confirm an address" })
                                @if let Some(address) = &link.email { ", for " (address) }
                                br; small.quiet { "It lapses on " (instant(link.expires_at)) }
                            }
                            (form(format_args!("me/links/{}/cancellation", link.id), html! { button { "Cancel" } }))
                        }
                    } }
                }
            }
            @if !account.lost_keys.is_empty() {
                section.card.mine #lost {
                    h2 { "Devices that you had before" }
                    p { "A link for your seat let you back in. These can still send your turns in the games that it opened. Shutting out one shuts out them all." }
                    ul.rows { @for key in &account.lost_keys { li {
                        strong { (key.name.as_deref().unwrap_or("A device with no name")) }
                        (form("me/keys", html! { button name="retire" value=(key.fingerprint) data-confirm="Shut your earlier devices out of those games?" { "Shut it out" } }))
                    } } }
                }
            }
            section.card {
                h2 { "Webhooks" }
                p { "Each is told when a move arrives or is due, in every game that you play or organise. Discord and Slack addresses work as they are." }
                ul.rows { @for hook in visit.service.webhooks(&visit.caller).await? {
                    li {
                        details { summary { (format!("{:.40}", hook.url)) " (" (hook.form) ")" @if hook.is_stopped { ": stopped, because its receiver is gone" } } "It is signed with " code { (hook.secret) } }
                        (form("me/webhooks", html! { button.link name="remove" value=(hook.id) { "Delete" } }))
                    }
                } }
                (form("me/webhooks", html! { (field("Its address", "url", "url", "", true)) button { "Add" } }))
            }
            section.card {
                h2 { "Sign out" }
                p { "To come back you will need a link: by mail, from another device, or a spare one." }
                (way_back(&visit))
                form method="dialog" data-post="/session/end" { button data-confirm=(sign_out_question) { "Sign out" } output {} }
            }
        }
    };
    visit.page("Your account", &["session"], body)
}

/// For one who could not sign in again.
pub fn way_back(visit: &Visit) -> Markup {
    let needs_one = visit.account.as_ref().is_some_and(|account| !account.has_way_back());
    html! { @if needs_one && !visit.caller.is_operator() {
        div.notice #way-back { (form("me/spare-link", html! {
            "If this browser forgets you, you have no way back in. Keep a spare link somewhere safe. "
            button { "Make my spare link" }
        })) }
    } }
}

fn wishes(muted: &[String], zone: Option<&str>) -> Markup {
    html! {
        label { "Time zone" input name="time_zone" list="zones" value=[zone] placeholder="UTC"; datalist #zones {} }
        @for topic in Topic::VARIANTS {
            @let name: &str = (*topic).into();
            (tick(topic.label(), &format!("notices.{name}"), !muted.iter().any(|own| own == name)))
        }
    }
}

pub async fn seat_mail(visit: Visit, Path(token): Path<String>) -> Page {
    let mail = visit.service.seat_mail(&visit.caller, &token, None).await?;
    let body = html! {
        section.card.narrow {
            h1 { "Mail about " (mail.title) }
            form method="dialog" data-post={ "/api/v1/mail/" (token) } data-done="Saved." {
                @if !mail.confirmed && let Some(address) = mail.email { (tick(&format!("Confirm {address} as my address"), "confirm", true)) }
                (wishes(&mail.muted, mail.time_zone.as_deref()))
                button.primary { "Save" }
                output {}
            }
        }
    };
    visit.page("Your mail", &["session"], body)
}

pub async fn confirm(visit: Visit, Path(link): Path<String>) -> Page {
    let body = html! {
        section.card.narrow {
            h1 { "Confirm your address" }
            form method="dialog" data-post="/api/v1/me/address" data-next="/account" {
                button.primary name="link" value=(link) { "Send the mail of " (visit.signed_in()?.name) " here" }
                output {}
            }
        }
    };
    visit.page("Confirm your address", &[], body)
}
