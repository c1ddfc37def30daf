//! `serve`: runs the service until it is told to stop.

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

use super::connecting::{Database, PostgresUse, chores, open_service};
use crate::http::{self, Limits};
use crate::service::Service;
use crate::settings::{Overrides, Settings};
use crate::store;
use crate::worker::{self, Chores};

/// How long requests under way may take to finish once a stop is asked for.
const GRACE: Duration = Duration::from_secs(8);

pub fn run(overrides: Overrides) -> Result<ExitCode> {
    let settings = Settings::load(overrides)?;
    start_logging("info", &settings);
    tokio::runtime::Runtime::new()?.block_on(async {
        let stop = stop_signal()?;
        let server = Server::start(&settings).await?;
        super::print(sign_in_instructions(&server.service).await?)?;
        tracing::info!("listening on {}", server.url);
        server.serve_until(stop).await?;
        Ok(ExitCode::SUCCESS)
    })
}

/// What the operator needs in order to get in, if the server or his token is new. Otherwise it is empty.
async fn sign_in_instructions(service: &Service) -> Result<String> {
    let token = service.first_operator_token().await?;
    let mut words = String::new();
    if token.is_some() || service.has_new_admin_token || service.is_unused().await? {
        let link = service.operators_link().await?;
        words += &format!(
            "Open this link to sign in as the operator. It works once, within three days:\n{link}\n"
        );
    }
    if let Some(token) = token {
        words += &format!(
            "The operator's token, shown only this once (set ARBITER_ADMIN_TOKEN to replace it):\n{token}\n"
        );
    }
    Ok(words)
}

pub fn start_logging(level: &str, settings: &Settings) {
    // Added to the usual filter, so that a slip in it cannot silence the errors.
    let wanted = std::env::var("ARBITER_LOG").unwrap_or_default();
    let filter = EnvFilter::new(format!("{level},sqlx=warn,{wanted}"));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr);
    if settings.json_logs {
        log.json().flatten_event(true).with_span_list(false).init();
    } else {
        log.with_ansi(std::io::stderr().is_terminal()).init();
    }
    for warning in settings.warnings() {
        tracing::warn!("{warning}");
    }
}

pub struct Server {
    pub service: Service,
    pub url: String,
    listener: TcpListener,
    limits: Limits,
    chores: Chores,
    /// A private Postgres, which stops when this is dropped.
    database: Database,
}

impl Server {
    pub async fn start(settings: &Settings) -> Result<Self> {
        let listener = bind(&settings.listen).await;
        let listener = listener.with_context(|| {
            format!("cannot listen on {}; name another address with --listen", settings.listen)
        })?;
        let url = format!("http://{}", listener.local_addr()?);
        let chores = chores(settings)?;
        let (service, database) = open_service(settings, &url, PostgresUse::Own).await?;
        Ok(Self {
            service,
            chores,
            url,
            listener,
            limits: Limits {
                mib: settings.request_mib,
                time: Duration::from_secs(settings.request_seconds.into()),
                per_minute: settings.rate_per_minute,
                proxies: settings.proxies,
            },
            database,
        })
    }

    pub async fn serve_until(self, stop: impl Future<Output = ()>) -> Result<()> {
        let (stopping, stopped) = tokio::sync::oneshot::channel::<()>();
        let router = http::router(self.service.clone(), self.limits);
        let serving = axum::serve(self.listener, router.into_make_service_with_connect_info::<SocketAddr>());
        let serving = serving.with_graceful_shutdown(async { drop(stopped.await) });
        worker::start(&self.service, self.chores);
        let deadline = async {
            stop.await;
            tracing::info!("stopping");
            self.service.stop();
            drop(stopping);
            tokio::time::sleep(GRACE).await;
        };
        tokio::select! {
            outcome = serving => outcome?,
            () = deadline => tracing::warn!("some requests were cut off; their clients can safely send them again"),
        }
        let _ = tokio::time::timeout(GRACE, self.service.close()).await;
        drop(self.database);
        Ok(())
    }
}

/// A predecessor that has just been killed holds the port for a moment longer.
async fn bind(address: &str) -> std::io::Result<TcpListener> {
    let began = std::time::Instant::now();
    loop {
        match TcpListener::bind(address).await {
            Err(error)
                if error.kind() == std::io::ErrorKind::AddrInUse && began.elapsed() < store::HANDOVER =>
            {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            outcome => return outcome,
        }
    }
}

/// Listens from now on, so that a signal during start-up still ends in a clean stop.
pub fn stop_signal() -> Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        Ok(async move {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        })
    }
    #[cfg(not(unix))]
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
