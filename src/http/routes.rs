//! Registers routes. None can be added without saying what it costs.

use std::collections::HashMap;

use axum::extract::{MatchedPath, Request};
use axum::handler::Handler;
use axum::http::Method;
use axum::{Router, routing};
use utoipa::openapi::OpenApi;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use crate::service::Service;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cost {
    /// It costs next to nothing, and must answer however busy the service is.
    Free,
    /// It reads or writes a few rows, or the service queues it itself, as it does a turn. Only visitors wait to read it.
    Light,
    /// It presents a secret. Only failures are counted, so a club's script can seat any number of players.
    SignIn,
    /// It sends mail for a stranger, so each client may ask only so often.
    Mailing,
    /// It may parse, judge or replay, so it waits behind the caller's other such requests.
    Heavy,
    /// Heavy, and each client may ask only so often.
    Costly,
    /// Costly, and it goes through whole records. So it waits apart, and holds up none of the caller's pages or turns.
    Records,
    /// As `Records`, and its body is too large for memory, so its handler reads that itself.
    Upload,
    /// It judges files for anyone, and so comes out of the visitors' share whoever asks.
    Trial,
}

/// The cost of each route, by its path and method.
#[derive(Default)]
pub struct Costs(HashMap<String, Vec<(Method, Cost)>>);

impl Costs {
    /// A request that no route takes is free.
    pub fn of(&self, request: &Request) -> Cost {
        let method = if request.method() == Method::HEAD { &Method::GET } else { request.method() };
        let route = request.extensions().get::<MatchedPath>().and_then(|path| self.0.get(path.as_str()));
        route.into_iter().flatten().find(|(own, _)| own == method).map_or(Cost::Free, |(_, cost)| *cost)
    }

    /// Every route, as in "GET /games/{id}".
    pub fn routes(&self) -> Vec<String> {
        let mut routes = Vec::new();
        for (path, methods) in &self.0 {
            routes.extend(methods.iter().map(|(method, _)| format!("{method} {path}")));
        }
        routes.sort();
        routes
    }

    fn add(&mut self, path: &str, method: Method, cost: Cost) {
        self.0.entry(path.into()).or_default().push((method, cost));
    }
}

pub struct Routes {
    router: OpenApiRouter<Service>,
    costs: Costs,
}

impl Routes {
    pub fn new(description: OpenApi) -> Self {
        Self { router: OpenApiRouter::with_openapi(description), costs: Costs::default() }
    }

    /// Adds a route that the OpenAPI file describes.
    pub fn api(mut self, cost: Cost, route: UtoipaMethodRouter<Service>) -> Self {
        let (_, described, _) = &route;
        for (path, item) in &described.paths {
            if item.get.is_some() {
                self.costs.add(path, Method::GET, cost);
            }
            if item.post.is_some() {
                self.costs.add(path, Method::POST, cost);
            }
        }
        Self { router: self.router.routes(route), ..self }
    }

    pub fn get<T: 'static>(mut self, cost: Cost, path: &str, handler: impl Handler<T, Service>) -> Self {
        self.costs.add(path, Method::GET, cost);
        Self { router: self.router.route(path, routing::get(handler)), ..self }
    }

    pub fn post<T: 'static>(mut self, cost: Cost, path: &str, handler: impl Handler<T, Service>) -> Self {
        self.costs.add(path, Method::POST, cost);
        Self { router: self.router.route(path, routing::post(handler)), ..self }
    }

    pub fn finish(self) -> (Router<Service>, OpenApi, Costs) {
        let (router, description) = self.router.split_for_parts();
        (router, description, self.costs)
    }
}
