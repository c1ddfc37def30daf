//! Background work: mail, webhooks, reminders and the mailbox. Any instance may do any of it.

use std::sync::Arc;
use std::time::Duration;

use crate::mail::{Endpoint, Postman};
use crate::service::{Result, Service};

const IDLE: Duration = Duration::from_millis(500);
const BETWEEN_HELD_SAVES: Duration = Duration::from_secs(3);
const BETWEEN_HOUSEKEEPING: Duration = Duration::from_secs(60 * 60);
const BETWEEN_TIDYINGS: Duration = Duration::from_secs(60);
/// Longer than a mail server is given to take a letter.
const TIMEOUT: Duration = Duration::from_secs(15 * 60);

pub struct Chores {
    pub postman: Postman,
    /// The IMAP server, and the pause between looks at it.
    pub mailbox: Option<(Endpoint, Duration)>,
}

/// Each chore has a task of its own, so that a slow peer holds up no other. They end when the service stops.
pub fn start(service: &Service, Chores { postman, mailbox }: Chores) {
    let postman = Arc::new(postman);
    tokio::spawn(service.clone().relay_changes());
    let starting = service.clone();
    tokio::spawn(async move { starting.forget_server_faults().await });
    tokio::spawn(rebuild_old_games(service.clone()));
    let keeper = postman.clone();
    repeat(service, "housekeeping", BETWEEN_HOUSEKEEPING, move |service| {
        let postman = keeper.clone();
        async move { service.forget_what_is_old(&postman).await.map(|()| Next::Pause) }
    });
    repeat(service, "mail", IDLE, move |service| {
        let postman = postman.clone();
        async move { service.deliver_letter(&postman).await.map(Next::after_work) }
    });
    repeat(service, "webhooks", IDLE, |service| async move {
        service.start_webhook_call().await.map(Next::after_work)
    });
    repeat(service, "reminders", IDLE, |service| async move { service.remind().await.map(Next::after_work) });
    repeat(service, "old alarms", BETWEEN_TIDYINGS, |service| async move {
        service.clear_old_alarms().await.map(|()| Next::Pause)
    });
    repeat(service, "held saves", BETWEEN_HELD_SAVES, |service| async move {
        service.tend_held_saves().await.map(|()| Next::Pause)
    });
    if let Some((server, pause)) = mailbox {
        let server = Arc::new(server);
        repeat(service, "the mailbox", pause, move |service| {
            let server = server.clone();
            async move { service.read_mailbox(&server).await.map(|()| Next::Pause) }
        });
    }
}

/// Once, after an upgrade. A game that this misses is rebuilt when it is opened.
async fn rebuild_old_games(service: Service) {
    if let Err(error) = service.rebuild_old_games().await {
        tracing::warn!("work on past positions has stopped: {error:#}");
    }
}

/// What a chore does after a round.
#[derive(PartialEq)]
enum Next {
    GoOn,
    Pause,
}

impl Next {
    /// A round that found work to do may have left more.
    fn after_work(found_work: bool) -> Self {
        if found_work { Self::GoOn } else { Self::Pause }
    }
}

/// Runs one `round` of a chore after another, until the service stops.
fn repeat<F: Future<Output = Result<Next>> + Send + 'static>(
    service: &Service,
    name: &'static str,
    pause: Duration,
    round: impl Fn(Service) -> F + Send + 'static,
) {
    let service = service.clone();
    tokio::spawn(async move {
        let mut last_cause = None;
        loop {
            // In a task of its own, a panic ends only this round.
            let outcome = match tokio::spawn(tokio::time::timeout(TIMEOUT, round(service.clone()))).await {
                Ok(Ok(done)) => done.map_err(|error| format!("{error:#}")),
                Ok(Err(_)) => Err("it took too long".into()),
                Err(panic) => Err(panic.to_string()),
            };
            let wait = if outcome == Ok(Next::GoOn) { Duration::ZERO } else { pause };
            // A failure is logged once, however often it repeats.
            if let Err(cause) = &outcome
                && last_cause.as_ref() != Some(cause)
            {
                tracing::warn!("work on {name} is held up: {cause}");
            }
            last_cause = outcome.err();
            tokio::select! {
                biased;
                () = service.stopped() => return,
                () = tokio::time::sleep(wait) => {}
            }
        }
    });
}
