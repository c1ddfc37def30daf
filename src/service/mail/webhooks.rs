//! Webhooks. They say only that a move came, is due or ended the game: no unit, finding or note.

use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use reqwest::{StatusCode, Url};
use serde_json::json;
use uuid::Uuid;

use super::retries::put_off;
use crate::mail::{Failure, Remedy};
use crate::service::access::Access;
use crate::service::mail::requests::{Form, WebhookChange, WebhookUrl};
use crate::service::request::fault;
use crate::service::{Body, Caller, Error, Result, Service, now, random};
use crate::store::outbox::Item;
use crate::store::webhooks::Webhook;
use crate::store::{self, Db};

const MAX_WEBHOOKS: usize = 10;
const TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_WAIT: Duration = Duration::from_secs(23 * 3600);
/// Each webhook has one call under way at most, so it takes this many silent receivers to delay another.
static CALLS: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(256);
const SECRET_PREFIX: &str = "whsec_";
pub const PRIVATE: &str =
    "this address is not on the public internet, and the operator has not allowed those";

pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !matches!(
            address.octets(),
            [0 | 10 | 127 | 224.., ..]
                | [100, 64..=127, ..]
                | [169, 254, ..]
                | [172, 16..=31, ..]
                | [192, 168, ..]
                | [192, 0, 0 | 2, _]
                | [192, 88, 99, _]
                | [198, 18 | 19, ..]
                | [198, 51, 100, _]
                | [203, 0, 113, _]
        ),
        // Global unicast, less the tunnels that can wrap a private IPv4 address, and documentation.
        IpAddr::V6(address) => match address.segments() {
            [0x2001, 0..=0x1ff | 0xdb8, ..] | [0x2002, ..] => false,
            [first, ..] => (0x2000..0x3fff).contains(&first),
        },
    }
}

/// Any other name is looked up, and checked, before each call.
fn names_a_private_host(url: &Url) -> bool {
    url.host_str() == Some("localhost") || host_of(url).parse().is_ok_and(|address| !is_public(address))
}

impl Service {
    pub async fn webhooks(&self, caller: &Caller) -> Result<Vec<Webhook>> {
        Ok(store::webhooks::of_account(&mut *self.pool.acquire().await?, caller.acting()?).await?)
    }

    /// Adds one, removes one, or both.
    pub async fn change_webhooks(&self, caller: &Caller, body: Body<WebhookChange>) -> Result<Vec<Webhook>> {
        let account = caller.acting()?;
        let mut db = self.pool.begin().await?;
        let WebhookChange { url, form, remove } = body.parse()?;
        if let Some(WebhookUrl(url)) = &url
            && names_a_private_host(url)
            && !self.policy.private_webhooks
        {
            return Err(fault("url", PRIVATE).into());
        }
        store::accounts::lock(&mut db, account).await?;
        if let Some(id) = remove {
            store::webhooks::remove(&mut db, account, id).await?;
        }
        if let Some(WebhookUrl(url)) = url {
            let form = form.unwrap_or(match url.host_str() {
                Some("discord.com" | "discordapp.com") => Form::Discord,
                Some("hooks.slack.com") => Form::Slack,
                _ => Form::Json,
            });
            let secret = format!("{SECRET_PREFIX}{}", BASE64_STANDARD.encode(random()?));
            store::webhooks::add(
                &mut db,
                account,
                &Webhook {
                    id: Uuid::new_v4(),
                    url: url.into(),
                    form: form.to_string(),
                    secret,
                    is_stopped: false,
                },
            )
            .await?;
        }
        let hooks = store::webhooks::of_account(&mut db, account).await?;
        if hooks.len() > MAX_WEBHOOKS {
            return Err(Error::Conflict("too-many", format!("An account may have {MAX_WEBHOOKS} webhooks.")));
        }
        db.commit().await?;
        Ok(hooks)
    }

    /// Starts one call, and does not wait for it. False if none was due, or too many are under way.
    pub async fn start_webhook_call(&self) -> Result<bool> {
        let Ok(place) = CALLS.try_acquire() else { return Ok(false) };
        let claimed =
            store::outbox::claim_call(&mut *self.pool.acquire().await?, now(), now() + 3 * TIMEOUT).await?;
        let Some(item) = claimed else { return Ok(false) };
        let service = self.clone();
        tokio::spawn(async move {
            if let Err(error) = service.call_webhook(item).await {
                tracing::warn!("a webhook's call is held up: {error:#}");
            }
            drop(place);
        });
        Ok(true)
    }

    async fn call_webhook(&self, item: Item) -> Result<()> {
        let written = self.write_call(&mut *self.pool.acquire().await?, &item).await;
        let sent = match written {
            Ok(Some((hook, body))) => {
                let sent = tokio::time::timeout(2 * TIMEOUT, self.post_signed(&hook, item.id, body)).await;
                sent.unwrap_or_else(|_| Err(Failure::passing("it did not answer")))
            }
            Ok(None) => Ok(()),
            Err(error) if error.is_outage() => return Err(error),
            Err(error) => Err(Failure::passing(error)),
        };
        let remedy = sent.as_ref().err().map(|failure| failure.remedy);
        let webhook = item.webhook_id.unwrap_or_default();
        let mut db = self.pool.begin().await?;
        let wait_until = if let Some(Remedy::TryAfter(wait)) = remedy { Some(now() + wait) } else { None };
        store::webhooks::release(&mut db, webhook, wait_until).await?;
        match sent {
            Ok(()) => store::outbox::remove(&mut db, item.id).await?,
            Err(failure) => drop(put_off(&mut db, item, failure).await?),
        }
        if remedy == Some(Remedy::GiveUp) {
            store::webhooks::stop(&mut db, webhook).await?;
        }
        Ok(db.commit().await?)
    }

    /// The webhook, and the body that it is sent. `None` if there is nothing to tell it.
    async fn write_call(&self, db: &mut Db, item: &Item) -> Result<Option<(Webhook, String)>> {
        let hooks = store::webhooks::of_account(db, item.account_id.unwrap_or_default()).await?;
        let hook = hooks.into_iter().find(|hook| Some(hook.id) == item.webhook_id);
        let (Some(hook), Some(id), Some(number)) = (hook, item.game_id, item.entry) else {
            return Ok(None);
        };
        let access = Access::for_webhook(db, id).await?;
        let Some(happened) = access.tell(&store::record::entry(db, id, number).await?) else {
            return Ok(None);
        };
        let title = &access.game.title;
        let link = self.link(&format!("/games/{id}"));
        let line = format!("{title}: {}", happened.text);
        let body = match hook.form.parse().unwrap_or(Form::Json) {
            Form::Json => {
                json!({"type": happened.kind, "timestamp": happened.time, "data": {"game": id, "title": title, "seq": happened.seq, "text": happened.text, "link": link}})
            }
            Form::Discord => {
                json!({"content": format!("{} <{link}>", escaped_for_discord(&line)), "allowed_mentions": {"parse": []}})
            }
            Form::Slack => json!({"text": format!("{} <{link}>", escaped_for_slack(&line))}),
        };
        Ok(Some((hook, body.to_string())))
    }

    async fn post_signed(&self, hook: &Webhook, id: Uuid, body: String) -> Result<(), Failure> {
        let url: Url = hook.url.parse().map_err(Failure::lasting)?;
        let client = self.client_for(&url).await?;
        let time = now().timestamp();
        let signature = signature(hook, &format!("{id}.{time}.{body}"))?;
        let reply = client
            .post(url)
            .header("content-type", "application/json")
            .header("webhook-id", id.to_string())
            .header("webhook-timestamp", time)
            .header("webhook-signature", signature)
            .body(body)
            .send()
            .await;
        let reply = reply.map_err(|error| Failure::passing(anyhow::Error::from(error.without_url())))?;
        let remedy = match reply.status() {
            status if status.is_success() => return Ok(()),
            StatusCode::NOT_FOUND | StatusCode::GONE => Remedy::GiveUp,
            // A call that is refused as it stands must not hold back the calls after it for days.
            StatusCode::BAD_REQUEST | StatusCode::PAYLOAD_TOO_LARGE | StatusCode::UNPROCESSABLE_ENTITY => {
                Remedy::Skip
            }
            _ => retry_after(&reply).map_or(Remedy::TryAgain, Remedy::TryAfter),
        };
        Err(Failure { cause: format!("it answered {}", reply.status()), remedy })
    }

    /// A client that calls only addresses which have been checked: it makes no second lookup, uses no proxy and
    /// follows no redirect.
    async fn client_for(&self, url: &Url) -> Result<reqwest::Client, Failure> {
        let found = tokio::net::lookup_host((host_of(url), url.port_or_known_default().unwrap_or(443))).await;
        let addresses: Vec<SocketAddr> = found.map_err(Failure::passing)?.collect();
        if !self.policy.private_webhooks && !addresses.iter().all(|address| is_public(address.ip())) {
            return Err(Failure::lasting(PRIVATE));
        }
        reqwest::Client::builder()
            .resolve_to_addrs(host_of(url), &addresses)
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .user_agent(concat!("arbiter/", env!("CARGO_PKG_VERSION")))
            .timeout(TIMEOUT)
            .build()
            .map_err(Failure::passing)
    }
}

/// The value of the `webhook-signature` header, as Standard Webhooks defines it.
fn signature(hook: &Webhook, signed: &str) -> Result<String, Failure> {
    let key =
        BASE64_STANDARD.decode(hook.secret.trim_start_matches(SECRET_PREFIX)).map_err(Failure::lasting)?;
    let mac = Hmac::<sha2::Sha256>::new_from_slice(&key).map_err(Failure::lasting)?;
    Ok(format!("v1,{}", BASE64_STANDARD.encode(mac.chain_update(signed).finalize().into_bytes())))
}

fn escaped_for_discord(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if "\\*_~`|<>[]#@".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

fn escaped_for_slack(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The header gives seconds or a date.
fn retry_after(reply: &reqwest::Response) -> Option<Duration> {
    let value = reply.headers().get("retry-after")?.to_str().ok()?.trim();
    let until_date = || (chrono::DateTime::parse_from_rfc2822(value).ok()?.to_utc() - now()).to_std().ok();
    let seconds = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Some(seconds.or_else(until_date)?.min(LONGEST_WAIT))
}

pub fn host_of(url: &Url) -> &str {
    url.host_str().unwrap_or_default().trim_matches(['[', ']'])
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_public_internet_is_public() {
        let is_public = |text: &str| super::is_public(text.parse().unwrap());
        let private = [
            "0.0.0.0",
            "127.1.2.3",
            "10.0.0.1",
            "172.31.0.1",
            "192.168.1.1",
            "169.254.1.1",
            "100.64.0.1",
            "::1",
            "fd00::1",
            "fe80::1",
            "::ffff:10.0.0.1",
            "64:ff9b::a00:1",
            "2002:a00:1::",
        ];
        assert_eq!(private.into_iter().find(|address| is_public(address)), None);
        assert!(["172.32.0.1", "100.128.0.1", "2a00::1"].into_iter().all(is_public));
    }
}
