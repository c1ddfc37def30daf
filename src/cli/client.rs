//! The HTTP API, as the terminal commands use it.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::blocking::multipart::{Form, Part};
use reqwest::blocking::{RequestBuilder, Response};
use serde::de::DeserializeOwned;

use crate::http::Problem;

pub const USUAL_SERVER: &str = "http://127.0.0.1:8080";
const TIMEOUT: Duration = Duration::from_secs(180);
const RECORD_TIMEOUT: Duration = Duration::from_secs(3600);

pub struct Client {
    http: reqwest::blocking::Client,
    server: String,
    token: Option<String>,
}

impl Client {
    pub fn new(server: &str, token: Option<&str>) -> Result<Self> {
        if !server.starts_with("http://") && !server.starts_with("https://") {
            bail!("the server's address must start with https:// or http://, and \"{server}\" does not");
        }
        let http = reqwest::blocking::Client::builder().timeout(TIMEOUT).build()?;
        Ok(Self { http, server: server.trim_end_matches('/').into(), token: token.map(String::from) })
    }

    pub fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        self.json(self.http.get(self.url(route)))
    }

    pub fn download(&self, route: &str, name: &str) -> Result<Vec<u8>> {
        let mut url = reqwest::Url::parse(&self.url(route))?;
        url.path_segments_mut().ok().context("the server's address has no path")?.push(name);
        self.send(self.http.get(url))
    }

    pub fn post<T: DeserializeOwned>(&self, route: &str, body: &impl serde::Serialize) -> Result<T> {
        self.json(self.http.post(self.url(route)).json(body))
    }

    pub fn post_bytes<T: DeserializeOwned>(&self, route: &str, body: Vec<u8>) -> Result<T> {
        self.json(self.http.post(self.url(route)).body(body))
    }

    pub fn text(&self, route: &str) -> Result<String> {
        Ok(String::from_utf8(self.send(self.http.get(self.url(route)))?)?)
    }

    /// The key that the server signs receipts with.
    pub fn server_key(&self) -> Result<String> {
        let answer: serde_json::Value = self.get("server-key")?;
        Ok(answer["key"].as_str().context("the server gave no key")?.into())
    }

    /// `fields` are the dispatch and any signature.
    pub fn send_move<T: DeserializeOwned>(
        &self,
        route: &str,
        fields: &[(&'static str, &str)],
        files: &[(String, Vec<u8>)],
    ) -> Result<T> {
        let mut form = Form::new();
        for (name, text) in fields {
            form = form.text(*name, text.to_string());
        }
        for (name, bytes) in files {
            form = form.part("file", Part::bytes(bytes.clone()).file_name(name.clone()));
        }
        self.json(self.http.post(self.url(route)).multipart(form))
    }

    fn url(&self, route: &str) -> String {
        format!("{}/api/v1/{route}", self.server)
    }

    /// For a reply that may be too large to hold in memory.
    pub fn stream(&self, route: &str) -> Result<Response> {
        self.answer(self.http.get(self.url(route)).timeout(RECORD_TIMEOUT))
    }

    fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        Ok(serde_json::from_slice(&self.send(request)?)?)
    }

    fn send(&self, request: RequestBuilder) -> Result<Vec<u8>> {
        Ok(self.answer(request)?.bytes().map_err(|error| self.no_answer(error))?.into())
    }

    fn no_answer(&self, error: reqwest::Error) -> anyhow::Error {
        anyhow::anyhow!("no answer from {}: {}", self.server, anyhow::Error::from(error).root_cause())
    }

    /// An answer that is an error comes back as a [`Problem`].
    fn answer(&self, mut request: RequestBuilder) -> Result<Response> {
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        let response = request.send().map_err(|error| self.no_answer(error))?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        match response.json::<Problem>() {
            Ok(problem) => Err(problem.into()),
            Err(_) => bail!("{} answered {status}, and not as an arbiter would", self.server),
        }
    }
}

/// The HTTP status of an error that an arbiter answered with. `None` for any other, such as no answer at all.
pub fn status_of(error: &anyhow::Error) -> Option<u16> {
    error.downcast_ref::<Problem>().map(|problem| problem.status)
}

/// Whether two URLs name one server.
pub fn is_same_server(first: &str, second: &str) -> bool {
    first.trim_end_matches('/') == second.trim_end_matches('/')
}
