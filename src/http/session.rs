//! A browser's token lives in a cookie that scripts cannot read. So does that of each game's letter that it opens.

use axum::Json;
use axum::extract::State;
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, StatusCode, Uri, header};
use axum::response::IntoResponse;
use cookie::{Cookie, SameSite};
use serde::Deserialize;
use serde_json::json;
use uuid::Uuid;

use super::Problem;
use crate::input::sha256;
use crate::record::Key;
use crate::service::{Body, Caller, Device, Error, Invitee, LetterToken, Service};

/// The prefix makes browsers keep it to this host and to HTTPS.
const COOKIE: &str = "__Host-arbiter";
/// For `http://localhost`, where Safari is reported to drop a `Secure` cookie.
const LOCAL_COOKIE: &str = "arbiter";
const CSRF_HEADER: &str = "x-csrf-token";
/// The most that browsers allow. Each page renews it.
const DAYS: i64 = 400;
const LETTER_DAYS: i64 = 30;

/// What a request says of its browser's session.
#[derive(Default)]
pub struct Session {
    pub token: Option<String>,
    /// The token of a letter of the game which the request is about.
    pub letter: Option<LetterToken>,
    /// The browser is on the server's own machine, with no HTTPS.
    is_local: bool,
}

impl Session {
    pub fn of(headers: &HeaderMap, service: &Service) -> Self {
        Self::in_game(headers, None, service)
    }

    pub fn of_request(parts: &Parts, service: &Service) -> Self {
        Self::in_game(&parts.headers, game_in(&parts.uri), service)
    }

    fn in_game(headers: &HeaderMap, game: Option<Uuid>, service: &Service) -> Self {
        let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        // A proxy may give its own address as the host.
        let is_local = host.is_some_and(|host| ["localhost", "127.0.0.1", "[::1]"].contains(&host.host()))
            && service.policy.post.url.starts_with("http://")
            && !headers.contains_key("x-forwarded-for");
        let named = |name: &str| {
            let lines = headers.get_all(header::COOKIE).into_iter().filter_map(|line| line.to_str().ok());
            lines.flat_map(Cookie::split_parse).flatten().find(|cookie| cookie.name() == name)
        };
        let cookie = if is_local { named(LOCAL_COOKIE).or_else(|| named(COOKIE)) } else { named(COOKIE) };
        let token = cookie.and_then(|cookie| String::from_utf8(hex::decode(cookie.value()).ok()?).ok());
        let letter = game.and_then(|game| named(&letter_cookie(game, is_local))?.value().parse().ok());
        Self { token, letter, is_local }
    }

    /// With no token, it clears the cookie.
    pub fn set_cookie(&self, token: Option<&str>) -> [(HeaderName, String); 1] {
        let name = if self.is_local { LOCAL_COOKIE } else { COOKIE };
        self.cookie(name.into(), hex::encode(token.unwrap_or_default()), token.map_or(0, |_| DAYS))
    }

    pub fn set_letter_cookie(&self, token: &LetterToken) -> [(HeaderName, String); 1] {
        self.cookie(letter_cookie(token.game, self.is_local), token.to_string(), LETTER_DAYS)
    }

    fn cookie(&self, name: String, value: String, days: i64) -> [(HeaderName, String); 1] {
        let cookie = Cookie::build((name, value))
            .path("/")
            .secure(!self.is_local)
            .http_only(true)
            .same_site(SameSite::Lax)
            .max_age(cookie::time::Duration::days(days));
        [(header::SET_COOKIE, cookie.to_string())]
    }

    /// Only our own pages know it, and only scripts of our own origin may send it as a header.
    pub fn csrf_token(&self) -> String {
        let secret = self.token.clone().or(self.letter.as_ref().map(LetterToken::to_string));
        sha256(format!("csrf {}", secret.unwrap_or_default())).to_string()
    }

    fn check_csrf(&self, headers: &HeaderMap) -> Result<(), Problem> {
        // Hashes are compared, so the time taken tells nothing of the token.
        if headers.get(CSRF_HEADER).is_some_and(|sent| sha256(sent) == sha256(self.csrf_token())) {
            return Ok(());
        }
        Err(Problem::new(
            StatusCode::FORBIDDEN,
            "This page is out of date. Load it again, and then try once more.",
        ))
    }
}

fn letter_cookie(game: Uuid, is_local: bool) -> String {
    format!("{}-{}", if is_local { LOCAL_COOKIE } else { COOKIE }, game.simple())
}

/// The game that a page or a route is about.
fn game_in(uri: &Uri) -> Option<Uuid> {
    let id = match uri.path().trim_start_matches("/api/v1") {
        "/events" => uri.query()?.strip_prefix("game="),
        path => path.strip_prefix("/games/")?.split('/').next(),
    };
    id?.parse().ok()
}

/// The token in a letter's link to one of its game's pages.
pub fn letter_in(uri: &Uri) -> Option<LetterToken> {
    let token: LetterToken =
        uri.query()?.split('&').find_map(|pair| pair.strip_prefix("letter="))?.parse().ok()?;
    (game_in(uri) == Some(token.game)).then_some(token)
}

/// Who a request comes from, by its cookies.
pub async fn caller(parts: &Parts, service: &Service) -> Result<Caller, Problem> {
    let session = Session::of_request(parts, service);
    if !parts.method.is_safe() && (session.token.is_some() || session.letter.is_some()) {
        session.check_csrf(&parts.headers)?;
    }
    let account = match &session.token {
        Some(token) => service.authenticate(token).await,
        None => Ok(Caller::stranger()),
    };
    // A cookie that is no longer good makes a stranger.
    let account = match account {
        Err(Error::Unauthenticated) => Caller::stranger(),
        account => account?.in_browser(),
    };
    match &session.letter {
        Some(letter) => Ok(service.account_or_letter(account, letter).await?),
        None => Ok(account),
    }
}

/// What a browser sends to sign in: its key, and an `invitation`, a `token` or a `link`.
#[derive(Deserialize)]
struct SignInForm {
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
    let form: SignInForm = serde_json::from_slice(&body).map_err(|error| malformed(error.to_string()))?;
    let key = Key::parse(&form.key).map_err(malformed)?;
    let (token, next) = match (form.invitation, form.token) {
        (Some(invitation), _) => {
            let request =
                Invitee { invitation, mail_token: form.mail, key: key.clone(), device: Device::Browser };
            let accepted = service.join(&caller, request).await?;
            let next = match (accepted.game, accepted.tournament) {
                (Some(game), _) => format!("/games/{game}"),
                (None, Some(tournament)) => format!("/tournaments/{tournament}"),
                (None, None) => "/".into(),
            };
            (accepted.token, next)
        }
        (None, Some(token)) => (service.sign_in(&token, &key).await?.token, "/".into()),
        (None, None) => {
            let request = Body::new(json!({"link": form.link, "key": form.key}).to_string());
            (service.accept_link(request).await?.token, "/".into())
        }
    };
    let caller = service.authenticate(&token).await?;
    if service.account(&caller).await.is_ok_and(|account| account.time_zone.is_none()) {
        // A zone that we do not know is no reason to keep anyone out.
        let _ = service
            .change_account(&caller, Body::new(json!({"time_zone": form.time_zone}).to_string()))
            .await;
    }
    if let Some(name) = form.device {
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
