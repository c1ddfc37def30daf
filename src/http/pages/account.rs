use maud::html;

use super::layout::{Page, Visit};
use super::parts::{form, instant};

pub async fn page(visit: Visit) -> Page {
    let account = visit.signed_in()?;
    let devices: Vec<_> = account.keys.iter().filter(|key| key.retired_at.is_none()).collect();
    let body = html! {
        div.narrow {
            h1 { (account.name) }
            section.card {
                h2 { "Devices" }
                p { "Each of these can send your turns. Removing one leaves its past turns good." }
                ul.rows {
                    @for device in &devices {
                        li data-device=(device.key) {
                            span { "Added " (instant(device.added_at)) " " span.badge.mine hidden { "This one" } }
                            @if devices.len() > 1 {
                                (form("me/keys", html! { button name="retire" value=(device.fingerprint) data-confirm="Remove this device?" { "Remove" } }))
                            }
                        }
                    }
                }
                (form("me/links", html! { button.primary { "Make a link for another device" } }))
            }
            section.card {
                h2 { "Sign out" }
                p { "To come back you will need a link, so make one first if this is your only device." }
                form method="post" data-post="/session/end" { button data-confirm="Sign out of this browser?" { "Sign out" } output {} }
            }
        }
    };
    visit.page("Your account", &["session"], body)
}
