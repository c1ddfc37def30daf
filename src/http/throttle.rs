//! Keeps one client from taking the memory or the time that everyone's games need.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::extract::{ConnectInfo, FromRequestParts, Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use quick_cache::sync::Cache;

use super::Problem;
use super::problem::RETRY_AFTER;
use super::routes::{Cost, Costs};
use crate::service::{Caller, Queue, Service};

/// The start of each body is not counted, so an ordinary turn gets in while large uploads fill the room.
const UNCOUNTED_BYTES: usize = 256 << 10;
const UPLOADS_FOR_A_CLIENT: usize = 64;
/// In bodies of the largest size.
const ROOM_FOR_A_CLIENT: usize = 2;
const ROOM_FOR_THE_CLUB: usize = 4;
const ROOM_FOR_VISITORS: usize = 2;
const CLIENTS_REMEMBERED: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Limits {
    /// The largest body.
    pub mib: u32,
    /// How long a body may take to arrive.
    pub time: Duration,
    /// How many costly requests one client may make.
    pub per_minute: u32,
    /// How many of the operator's own proxies stand in front of the service.
    pub proxies: u32,
}

impl Limits {
    pub fn bytes(self) -> usize {
        (self.mib as usize) << 20
    }
}

/// Visitors are counted apart from the club's own people, so that they use up nothing of a player's, even at his address.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Share {
    Club,
    Visitors,
}

impl Share {
    /// It is needed before the body is read, and so before the caller is known.
    fn of(request: &Request, cost: Cost) -> Self {
        let headers = request.headers();
        let is_stranger =
            !headers.contains_key(header::AUTHORIZATION) && !headers.contains_key(header::COOKIE);
        match cost {
            Cost::Trial => Self::Visitors,
            Cost::Heavy | Cost::Costly | Cost::Records | Cost::Upload if is_stranger => Self::Visitors,
            // A turn needs no token, since it is signed.
            _ => Self::Club,
        }
    }

    /// For all its uploads together, in bodies of the largest size.
    fn room(self) -> usize {
        match self {
            Self::Club => ROOM_FOR_THE_CLUB,
            Self::Visitors => ROOM_FOR_VISITORS,
        }
    }
}

/// Whom a request is counted against.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Client {
    address: IpAddr,
    share: Share,
}

/// What one client's uploads hold at present.
#[derive(Default)]
struct UploadsInHand {
    uploads: usize,
    bytes: usize,
}

pub struct Throttle {
    pub limits: Limits,
    rates: DefaultKeyedRateLimiter<(Client, Cost)>,
    /// When each client last failed to sign in once too often.
    barred: Cache<Client, Instant>,
    held: Mutex<HashMap<Client, UploadsInHand>>,
    pub costs: Costs,
}

/// The memory that one request's body holds, until this is dropped.
pub struct Claim<'a> {
    throttle: &'a Throttle,
    client: Client,
    bytes: usize,
}

/// The client's address as the furthest of our own `proxies` saw it. Each proxy adds one address to the end of the list.
fn forwarded_for(headers: &HeaderMap, proxies: u32) -> Option<IpAddr> {
    let nearer_proxies = proxies.checked_sub(1)?;
    let hops = headers
        .get_all("x-forwarded-for")
        .iter()
        .flat_map(|line| line.as_bytes().split(|byte| *byte == b','));
    let hop = str::from_utf8(hops.rev().nth(nearer_proxies as usize)?).ok()?.trim();
    match hop.parse::<SocketAddr>() {
        Ok(with_port) => Some(with_port.ip()),
        Err(_) => hop.parse().ok(),
    }
}

fn busy(why: &str) -> Problem {
    Problem::new(StatusCode::TOO_MANY_REQUESTS, format!("{why} Nothing was stored. Send it again shortly."))
}

impl Throttle {
    pub fn new(limits: Limits, costs: Costs) -> Self {
        let quota = Quota::per_minute(NonZeroU32::new(limits.per_minute).unwrap_or(NonZeroU32::MIN));
        Self {
            limits,
            rates: RateLimiter::keyed(quota),
            barred: Cache::new(CLIENTS_REMEMBERED),
            held: Mutex::default(),
            costs,
        }
    }

    fn client(&self, request: &Request) -> Client {
        Client { address: self.address(request), share: Share::of(request, self.costs.of(request)) }
    }

    /// Only the addresses that our own proxies added are believed. One IPv6 client has a whole /64.
    fn address(&self, request: &Request) -> IpAddr {
        let forwarded = forwarded_for(request.headers(), self.limits.proxies);
        let peer = request.extensions().get::<ConnectInfo<SocketAddr>>().map(|peer| peer.ip());
        match forwarded.or(peer).unwrap_or(Ipv6Addr::UNSPECIFIED.into()).to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }

    fn held(&self) -> MutexGuard<'_, HashMap<Client, UploadsInHand>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts one request, and says whether the client is still within the rate.
    fn count(&self, client: Client, cost: Cost) -> bool {
        if self.rates.len() > CLIENTS_REMEMBERED {
            self.rates.retain_recent();
        }
        self.rates.check_key(&(client, cost)).is_ok()
    }

    /// Refuses a client that is over a limit, before its body is read. Only a POST gets a claim, since no other body is read.
    pub fn admit(&self, request: &Request) -> Result<Option<Claim<'_>>, Problem> {
        let client = self.client(request);
        let is_over = match self.costs.of(request) {
            Cost::Free | Cost::Light | Cost::Heavy => false,
            Cost::SignIn => self.barred.get(&client).is_some_and(|since| since.elapsed() < RETRY_AFTER),
            Cost::Mailing => !self.count(client, Cost::Mailing),
            Cost::Costly | Cost::Records | Cost::Upload | Cost::Trial => !self.count(client, Cost::Costly),
        };
        if is_over {
            return Err(busy(&format!(
                "This is over the limit of {} such requests a minute.",
                self.limits.per_minute
            )));
        }
        if request.method() != Method::POST {
            return Ok(None);
        }
        let mut held = self.held();
        let own = held.entry(client).or_default();
        if own.uploads >= UPLOADS_FOR_A_CLIENT {
            return Err(busy("Too many of your uploads are under way."));
        }
        own.uploads += 1;
        Ok(Some(Claim { throttle: self, client, bytes: 0 }))
    }
}

impl Claim<'_> {
    pub fn grow_to(&mut self, length: usize, limits: Limits) -> Result<(), Problem> {
        let more = length.saturating_sub(UNCOUNTED_BYTES + self.bytes);
        let largest = limits.bytes();
        if more == 0 {
            return Ok(());
        }
        let mut held = self.throttle.held();
        let share = self.client.share;
        let total: usize =
            held.iter().filter(|(client, _)| client.share == share).map(|(_, own)| own.bytes).sum();
        let own = held.entry(self.client).or_default();
        if own.bytes + more > ROOM_FOR_A_CLIENT * largest || total + more > share.room() * largest {
            return Err(busy("Too many large uploads are under way."));
        }
        own.bytes += more;
        self.bytes += more;
        Ok(())
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let mut held = self.throttle.held();
        let own = held.entry(self.client).or_default();
        own.uploads -= 1;
        own.bytes -= self.bytes;
        if own.uploads == 0 {
            held.remove(&self.client);
        }
    }
}

/// Heavy requests, and all that visitors read, wait here, where they hold no connection to the database.
pub async fn queue(
    State((throttle, service)): State<(Arc<Throttle>, Service)>,
    request: Request,
    next: Next,
) -> Result<Response, Problem> {
    let cost = throttle.costs.of(&request);
    let is_reading = request.method().is_safe();
    if matches!(cost, Cost::Free | Cost::SignIn | Cost::Mailing) || (cost == Cost::Light && !is_reading) {
        return Ok(next.run(request).await);
    }
    let address = throttle.address(&request);
    let (mut parts, body) = request.into_parts();
    // If he is refused, the handler says so in its own way.
    let caller = Caller::from_request_parts(&mut parts, &service).await.ok();
    let own_queue = caller.as_ref().and_then(Caller::queue);
    if let Some(caller) = caller {
        parts.extensions.insert(caller);
    }
    let request = Request::from_parts(parts, body);
    let queue = match (cost, own_queue) {
        (Cost::Light, Some(_)) => return Ok(next.run(request).await),
        (Cost::Trial, _) => Queue::FilesOfVisitor(address),
        (Cost::Records | Cost::Upload, Some(Queue::Account(account))) => Queue::RecordsOf(account),
        (_, Some(own)) => own,
        (_, None) if is_reading => Queue::Visitor(address),
        (_, None) => Queue::FilesOfVisitor(address),
    };
    Ok(service.in_turn(queue, next.run(request)).await?)
}

/// Bars a client for a moment once it has failed to sign in too often.
pub async fn count_failures(State(throttle): State<Arc<Throttle>>, request: Request, next: Next) -> Response {
    if throttle.costs.of(&request) != Cost::SignIn {
        return next.run(request).await;
    }
    let client = throttle.client(&request);
    let response = next.run(request).await;
    if response.status().is_client_error() && !throttle.count(client, Cost::SignIn) {
        throttle.barred.insert(client, Instant::now());
    }
    response
}
