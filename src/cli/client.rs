//! The HTTP API, as the terminal commands use it.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use reqwest::blocking::RequestBuilder;
use reqwest::blocking::multipart::{Form, Part};
use serde::de::DeserializeOwned;

use crate::http::Problem;

const TIMEOUT: Duration = Duration::from_secs(180);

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
        Ok(serde_json::from_slice(&self.send(self.http.get(self.url(route)))?)?)
    }

    pub fn download(&self, route: &str, name: &str) -> Result<Vec<u8>> {
        let mut url = reqwest::Url::parse(&self.url(route))?;
        url.path_segments_mut().ok().context("the server's address has no path")?.push(name);
        self.send(self.http.get(url))
    }

    pub fn post<T: DeserializeOwned>(&self, route: &str, body: &impl serde::Serialize) -> Result<T> {
        Ok(serde_json::from_slice(&self.send(self.http.post(self.url(route)).json(body))?)?)
    }

    pub fn post_bytes<T: DeserializeOwned>(&self, route: &str, body: Vec<u8>) -> Result<T> {
        Ok(serde_json::from_slice(&self.send(self.http.post(self.url(route)).body(body))?)?)
    }

    pub fn text(&self, route: &str) -> Result<String> {
        Ok(String::from_utf8(self.send(self.http.get(self.url(route)))?)?)
    }

    /// `parts` are the dispatch and any signature.
    pub fn send_move<T: DeserializeOwned>(
        &self,
        route: &str,
        parts: &[(&'static str, &str)],
        files: &[(String, Vec<u8>)],
    ) -> Result<T> {
        let form = parts.iter().fold(Form::new(), |form, (name, text)| form.text(*name, text.to_string()));
        let form = files.iter().fold(form, |form, (name, bytes)| {
            form.part("file", Part::bytes(bytes.clone()).file_name(name.clone()))
        });
        Ok(serde_json::from_slice(&self.send(self.http.post(self.url(route)).multipart(form))?)?)
    }

    fn url(&self, route: &str) -> String {
        format!("{}/api/v1/{route}", self.server)
    }

    /// An answer that is an error comes back as a [`Problem`].
    fn send(&self, mut request: RequestBuilder) -> Result<Vec<u8>> {
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        let answer = request.send().and_then(|response| Ok((response.status(), response.bytes()?)));
        let (status, body) = answer.map_err(|error| {
            anyhow::anyhow!("no answer from {}: {}", self.server, anyhow::Error::from(error).root_cause())
        })?;
        if status.is_success() {
            return Ok(body.into());
        }
        match serde_json::from_slice::<Problem>(&body) {
            Ok(problem) => Err(problem.into()),
            Err(_) => bail!("{} answered {status}, and not as an arbiter would", self.server),
        }
    }
}
