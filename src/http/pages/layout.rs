//! What every page has round it.

use axum::extract::{FromRequestParts, Request};
use axum::http::header::ACCEPT;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::{DOCTYPE, Markup, html};
use uuid::Uuid;

use crate::http::Problem;
use crate::http::session::{Session, letter_in};
use crate::input::{Fault, capital};
use crate::service::{AccountView, Caller, Error, LetterToken, Service};

pub type Page = Result<Response, Sorry>;

pub struct Visit {
    pub service: Service,
    pub caller: Caller,
    pub account: Option<AccountView>,
    frame: Frame,
}

#[derive(Default)]
struct Frame {
    path: String,
    session: Session,
    /// The stream to watch, and the version that the page shows.
    live: Option<(String, String)>,
}

impl FromRequestParts<Service> for Visit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, service: &Service) -> Result<Self, Response> {
        let frame =
            Frame { path: parts.uri.path().into(), session: Session::of_request(parts, service), live: None };
        if let Some(token) = letter_in(&parts.uri) {
            return Err(frame.open_letter(&token, service).await.into_response());
        }
        let caller = match (Caller::from_request_parts(parts, service).await, &frame.session.letter) {
            (Err(problem), Some(token)) if problem.is_conflict(LetterToken::LAPSED) => {
                let page = frame.round("The game has moved on", None, &[], lapsed_letter(token));
                return Err((StatusCode::CONFLICT, page).into_response());
            }
            (caller, _) => caller.map_err(|problem| Sorry(problem).into_response())?,
        };
        let account = match service.account(&caller).await {
            Err(Error::Unauthenticated | Error::Forbidden(_)) => None,
            account => Some(account.map_err(|error| Sorry::from(error).into_response())?),
        };
        Ok(Self { service: service.clone(), caller, account, frame })
    }
}

impl Visit {
    pub fn signed_in(&self) -> Result<&AccountView, Error> {
        self.account.as_ref().ok_or(Error::Unauthenticated)
    }

    /// Makes the page update itself. Call it before reading what the page shows.
    pub async fn watch(&mut self, game: Option<Uuid>) -> Result<(), Error> {
        let query = game.map(|id| format!("?game={id}")).unwrap_or_default();
        self.frame.live =
            Some((format!("/api/v1/events{query}"), self.service.version(&self.caller, game).await?));
        Ok(())
    }

    pub fn page(&self, title: &str, scripts: &[&str], body: Markup) -> Page {
        let session = &self.frame.session;
        let cookie =
            self.account.as_ref().and(session.token.as_deref()).map(|token| session.set_cookie(Some(token)));
        Ok((cookie, self.frame.round(title, self.account.as_ref(), scripts, body)).into_response())
    }
}

impl Frame {
    /// Moves a letter's token into a cookie, so that the page's own links work and its address is safe to copy.
    async fn open_letter(&self, token: &LetterToken, service: &Service) -> Page {
        let is_kept = match (service.authenticate_letter(token).await, &self.session.letter) {
            (Ok(_), _) | (Err(Error::Conflict(..)), None) => true,
            // An old letter must not shut a browser out that has opened a later one.
            (Err(Error::Conflict(..)), Some(opened)) => service.authenticate_letter(opened).await.is_err(),
            (Err(Error::Unauthenticated), _) => false,
            (Err(error), _) => return Err(error.into()),
        };
        Ok((is_kept.then(|| self.session.set_letter_cookie(token)), Redirect::to(&self.path)).into_response())
    }

    fn round(&self, title: &str, account: Option<&AccountView>, scripts: &[&str], body: Markup) -> Markup {
        let link = |path: &str, text: &str| html! { a href=(path) aria-current=[(self.path == path).then_some("page")] { (text) } };
        let is_member = account.is_some_and(|account| account.membership.is_active());
        let (events, version) = self.live.clone().unzip();
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) " · Arbiter" }
                    link rel="icon" href="/assets/icon.svg";
                    @for sheet in ["style", "battle", "map", "trial", "game", "story", "score", "tournament", "club", "editors", "books"] { link rel="stylesheet" href={ "/assets/" (sheet) ".css" }; }
                    // It sends the forms, so no button is shown before it can work.
                    script type="module" src="/assets/pages/site.js" blocking="render" {}
                    @for script in scripts {
                        script type="module" src={ "/assets/pages/" (script) ".js" } {}
                    }
                }
                body data-zone=[account.and_then(|account| account.time_zone.as_ref())] data-csrf=(self.session.csrf_token()) data-events=[events] data-version=[version] {
                    a.skip href="#main" { "Skip to the content" }
                    header.top {
                        a.brand href="/" { img src="/assets/icon.svg" alt="" width="26" height="26"; "Arbiter" }
                        button #menu type="button" aria-expanded="false" aria-controls="site-links" { "Menu" }
                        nav #site-links aria-label="Site" {
                            @if account.is_some() { (link("/", "My games")) (link("/new", "New game")) }
                            @if is_member { (link("/challenges", "Club")) }
                            (link("/guide", "Guide"))
                            (link("/watch", "Watch"))
                            (link("/tournaments", "Tournaments"))
                            (link("/rules", "Rules"))
                            @if account.is_some() { (link("/try", "Try it")) (link("/inspect", "Inspect")) }
                            @match account {
                                Some(account) => (link("/account", &short_name(&account.name))),
                                None if self.path.is_empty() => {},
                                None => (link("/sign-in", "Sign in")),
                            }
                        }
                    }
                    p #news .notice role="status" hidden { "Something has changed. " a href="" { "Show it" } }
                    noscript { p.notice { "These pages need JavaScript to draw maps and to send anything." } }
                    main #main { (body) }
                }
            }
        }
    }
}

/// For a link from a letter that a later one has replaced.
fn lapsed_letter(token: &LetterToken) -> Markup {
    html! {
        section.card.narrow {
            h1 { "The game has moved on" }
            p { "This link is from an earlier letter. The one in your latest letter opens the game." }
            form method="dialog" data-post={ "/api/v1/letters/" (token) "/renewal" } {
                button.primary { "Mail me a fresh link" }
                output {}
            }
        }
    }
}

/// A problem, as a page.
pub struct Sorry(pub Problem);

impl<E: Into<Problem>> From<E> for Sorry {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Sorry {
    fn into_response(self) -> Response {
        let Problem { status, mut detail, faults, .. } = self.0;
        if !faults.is_empty() {
            detail = faults.iter().map(fault_in_words).collect::<Vec<_>>().join("\n");
        }
        let (title, detail) = match status {
            401 => ("Sign in first", "This page can be shown only to somebody who is signed in."),
            403 => ("Not yours to see", &*detail),
            404 => ("Not found", &*detail),
            400 => ("Not found", "A part of this address is mistyped or cut short."),
            _ => ("Sorry", &*detail),
        };
        let body = html! {
            section.card.narrow {
                h1 { (title) }
                p.wrapped { (detail) }
                p.actions { @if status == 401 { a.button href="/sign-in" { "Sign in" } } a href="/" { "Go to the front page" } }
            }
        };
        let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, Frame::default().round(title, None, &[], body)).into_response()
    }
}

/// A name with no ending is the request itself, whose fields mean nothing to a reader.
fn fault_in_words(fault: &Fault) -> String {
    if fault.file.contains('.') { fault.to_string() } else { capital(&fault.cause) }
}

pub fn wants_html(headers: &HeaderMap) -> bool {
    headers.get(ACCEPT).is_some_and(|accept| accept.as_bytes().starts_with(b"text/html"))
}

/// A browser that follows a link to the API, as for a download, is shown any problem as a page.
pub async fn problems_as_pages(request: Request, next: Next) -> Response {
    let wants_html = wants_html(request.headers());
    let mut response = next.run(request).await;
    match response.extensions_mut().remove::<Problem>() {
        Some(problem) if wants_html => Sorry(problem).into_response(),
        _ => response,
    }
}

/// Short enough for the menu.
fn short_name(name: &str) -> String {
    if name.chars().count() > 24 { format!("{name:.22}…") } else { name.into() }
}
