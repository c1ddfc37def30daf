//! A browser's token lives in a cookie that scripts cannot read.

use axum::Json;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::IntoResponse;
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use serde_json::json;

use super::Problem;
use crate::input::sha256;
use crate::record::Key;
use crate::service::requests::AcceptInvitation;
use crate::service::{Body, Caller, Device, Error, Service};

/// The prefix makes browsers keep it to this host and to HTTPS.
const COOKIE: &str = "__Host-arbiter";
/// For `http://localhost`, where Safari is reported to drop a `Secure` cookie.
const LOCAL_COOKIE: &str = "arbiter";
const CSRF_HEADER: &str = "x-csrf-token";
/// The most that browsers allow. Each page renews it.
const DAYS: i64 = 400;

/// What a request says of its browser's session.
#[derive(Default)]
pub struct Session {
    pub token: Option<String>,
    /// The browser is on the server's own machine, with no HTTPS.
    is_local: bool,
}

impl Session {
    pub fn of(headers: &HeaderMap, service: &Service) -> Self {
        let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        // A proxy may give its own address as the host.
        let is_local = host.is_some_and(|host| ["localhost", "127.0.0.1", "[::1]"].contains(&host.host()))
            && service.policy.post.url.starts_with("http://")
            && !headers.contains_key("x-forwarded-for");
        let named = |name: &str| {
            let lines = headers.get_all(header::COOKIE).into_iter().filter_map(|line| line.to_str().ok());
            lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name)
        };
        let cookie = named(LOCAL_COOKIE).filter(|_| is_local).or_else(|| named(COOKIE));
        let token = cookie.and_then(|cookie| String::from_utf8(hex::decode(cookie.value()).ok()?).ok());
        Self { token, is_local }
    }

    /// With no token, it clears the cookie.
    pub fn set_cookie(&self, token: Option<&str>) -> [(HeaderName, String); 1] {
        let name = if self.is_local { LOCAL_COOKIE } else { COOKIE };
        let cookie = Cookie::build((name, hex::encode(token.unwrap_or_default())))
            .path("/")
            .secure(!self.is_local)
            .http_only(true)
            .same_site(SameSite::Lax)
            .max_age(cookie::time::Duration::days(token.map_or(0, |_| DAYS)));
        [(header::SET_COOKIE, cookie.to_string())]
    }

    /// Only our own pages know it, and only scripts of our own origin may send it as a header.
    pub fn csrf_token(&self) -> String {
        sha256(format!("csrf {}", self.token.as_deref().unwrap_or_default()))
    }

    fn check_csrf(&self, headers: &HeaderMap) -> Result<(), Problem> {
        match headers.get(CSRF_HEADER).is_some_and(|sent| sha256(sent) == sha256(self.csrf_token())) {
            true => Ok(()),
            false => Err(Problem::new(
                StatusCode::FORBIDDEN,
                "This page is out of date. Load it again, and then try once more.",
            )),
        }
    }
}

/// A cookie that is no longer good makes a stranger.
pub async fn caller(parts: &Parts, service: &Service) -> Result<Caller, Problem> {
    let session = Session::of(&parts.headers, service);
    let Some(token) = &session.token else { return Ok(Caller::stranger()) };
    if !parts.method.is_safe() {
        session.check_csrf(&parts.headers)?;
    }
    match service.authenticate(token).await {
        Err(Error::Unauthenticated) => Ok(Caller::stranger()),
        caller => Ok(caller?.in_browser()),
    }
}

#[derive(Deserialize)]
struct Proof {
    invitation: Option<String>,
    mail: Option<String>,
    token: Option<String>,
    link: Option<String>,
    time_zone: Option<String>,
    /// Such as "Firefox on Windows".
    device: Option<String>,
    key: String,
}

/// Takes an invitation, a sign-in link or a token, with the browser's key.
pub async fn begin(
    State(service): State<Service>,
    caller: Caller,
    headers: HeaderMap,
    body: axum::body::Bytes,
) -> Result<impl IntoResponse, Problem> {
    let session = Session::of(&headers, &service);
    session.check_csrf(&headers)?;
    let malformed = |cause: String| Problem::new(StatusCode::BAD_REQUEST, cause);
    let proof: Proof = serde_json::from_slice(&body).map_err(|error| malformed(error.to_string()))?;
    let key = Key::parse(&proof.key).map_err(malformed)?;
    let (token, next) = match (proof.invitation, proof.token) {
        (Some(invitation), _) => {
            let request = AcceptInvitation { invitation, mail: proof.mail, key: key.clone() };
            let accepted = service.join(&caller, request, Device::Browser).await?;
            (accepted.token, format!("/games/{}", accepted.game))
        }
        (None, Some(token)) => (service.sign_in(&token, &key).await?.token, "/".into()),
        (None, None) => (
            service
                .accept_link(Body::new(json!({"link": proof.link, "key": proof.key}).to_string()))
                .await?
                .token,
            "/".into(),
        ),
    };
    let caller = service.authenticate(&token).await?;
    if service.account(&caller).await.is_ok_and(|account| account.time_zone.is_none()) {
        // A zone that we do not know is no reason to keep anyone out.
        let _ = service
            .change_account(&caller, Body::new(json!({"time_zone": proof.time_zone}).to_string()))
            .await;
    }
    if let Some(name) = proof.device {
        // A token that only reads one game cannot, and needs no name.
        let _ = service.name_new_device(&caller, &key, &name).await;
    }
    Ok((session.set_cookie(Some(&token)), Json(json!({"next": next}))))
}

pub async fn end(
    State(service): State<Service>,
    caller: Caller,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Problem> {
    service.sign_out(&caller).await?;
    Ok((Session::of(&headers, &service).set_cookie(None), Json(json!({"next": "/"}))))
}
