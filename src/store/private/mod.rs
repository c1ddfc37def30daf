//! A Postgres of the service's own, run from the installed binaries on a Unix socket.

mod binaries;

use std::fs::{self, File};
use std::io::{Seek, SeekFrom};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, kill};
use nix::unistd::{Pid, User, geteuid};
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, PgConnection};

const ROLE: &str = "arbiter";
const PORT: u16 = 5432;
const LOG: &str = "postgres.log";
/// A log that passes this size is moved to the old log, in place of the one before.
const LOG_BYTES: u64 = 4 << 20;
const OLD_LOG: &str = "postgres.log.1";
/// Long enough for recovery after a crash.
const START_TIMEOUT: Duration = Duration::from_secs(120);
/// Postgres refuses to start while its predecessor is still shutting down, so early exits are retried.
const MAX_FALSE_STARTS: usize = 30;
const POLL: Duration = Duration::from_millis(500);

/// Postgres runs until this is dropped, and is started again if it dies.
pub struct PrivatePostgres {
    cluster: Cluster,
    stop: mpsc::Sender<()>,
    exits: mpsc::Receiver<()>,
    supervisor: Option<JoinHandle<()>>,
    _held: (File, OwnedFd),
}

#[derive(Clone)]
struct Cluster {
    binaries: PathBuf,
    /// The folder of the data and the socket, by a path that Postgres can follow.
    home: PathBuf,
    log: PathBuf,
    /// The user that Postgres runs as, when the arbiter runs as root.
    owner: Option<User>,
}

impl PrivatePostgres {
    /// Makes a cluster in `folder/postgres` if there is none.
    pub async fn start(folder: &Path) -> Result<Self> {
        let home = folder.join("postgres");
        fs::create_dir_all(folder)
            .and_then(|()| fs::DirBuilder::new().recursive(true).mode(0o700).create(&home))
            .with_context(|| format!("cannot make {}", home.display()))?;
        let lock = open_in(folder, "lock")?;
        let began = Instant::now();
        while lock.try_lock().is_err() {
            if began.elapsed() > super::HANDOVER {
                bail!(
                    "another arbiter is using {}; stop it, or name another folder with --data",
                    folder.display()
                );
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        let owner = owner(&home, folder)?;
        // Left open across exec, so that Postgres can use it too.
        let descriptor =
            nix::fcntl::open(&home, nix::fcntl::OFlag::O_DIRECTORY, nix::sys::stat::Mode::empty())
                .with_context(|| format!("cannot open {}; run as its owner", home.display()))?;
        open_in(folder, LOG)?;
        let version = fs::read_to_string(home.join("data/PG_VERSION")).ok();
        let cluster = Cluster {
            binaries: binaries::find(version.as_deref().map(str::trim))?,
            log: folder.join(LOG),
            home: reachable(home, &descriptor, owner.as_ref()),
            owner,
        };
        if version.is_none() {
            tracing::info!("making a private Postgres in {}", folder.display());
            cluster.initialise()?;
        }
        let (stop, stopped) = mpsc::channel();
        let (exited, exits) = mpsc::channel();
        let supervised = cluster.clone();
        let supervisor = Some(std::thread::spawn(move || supervised.supervise(&stopped, &exited)));
        let postgres = Self { cluster, stop, exits, supervisor, _held: (lock, descriptor) };
        let options = postgres.options();
        let began = Instant::now();
        let mut false_starts = 0;
        while PgConnection::connect_with(&options).await.is_err() {
            false_starts += postgres.exits.try_iter().count();
            if false_starts > MAX_FALSE_STARTS || began.elapsed() > START_TIMEOUT {
                bail!("the private Postgres did not start; {} says why", postgres.cluster.log.display());
            }
            tokio::time::sleep(Duration::from_millis(25)).await;
        }
        Ok(postgres)
    }

    pub fn options(&self) -> PgConnectOptions {
        options(&self.cluster.home)
    }
}

fn options(home: &Path) -> PgConnectOptions {
    let options = PgConnectOptions::new_without_pgpass().ssl_mode(sqlx::postgres::PgSslMode::Disable);
    options.socket(home).port(PORT).username(ROLE).database("postgres")
}

/// How to reach the Postgres that another process runs in `folder`. Keep the second value for as long as you use the first.
pub async fn running(folder: &Path) -> Option<(PgConnectOptions, Option<Box<dyn Send>>)> {
    let home = folder.join("postgres");
    let descriptor =
        nix::fcntl::open(&home, nix::fcntl::OFlag::O_DIRECTORY, nix::sys::stat::Mode::empty()).ok()?;
    let options = options(&reachable(home, &descriptor, None));
    PgConnection::connect_with(&options).await.ok()?.close().await.ok()?;
    Some((options, Some(Box::new(descriptor))))
}

impl Drop for PrivatePostgres {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        let _ = self.supervisor.take().map(JoinHandle::join);
    }
}

impl Cluster {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.binaries.join(program));
        // In its own process group, Ctrl-C reaches it only after the service has finished its requests.
        command.current_dir("/").process_group(0).stdin(Stdio::null());
        command.env_remove("ARBITER_ADMIN_TOKEN").env("LC_ALL", "C");
        if let Some(owner) = &self.owner {
            command.uid(owner.uid.as_raw()).gid(owner.gid.as_raw());
        }
        #[cfg(target_os = "linux")]
        #[expect(unsafe_code, reason = "std has no safe way to set this")]
        // SAFETY: the closure makes one system call and allocates nothing, as is required after a fork.
        unsafe {
            command.pre_exec(|| Ok(nix::sys::prctl::set_pdeathsig(Signal::SIGINT)?));
        }
        command
    }

    /// Builds the cluster under another name first, so that an interrupted start leaves nothing half made.
    fn initialise(&self) -> Result<()> {
        let draft = self.home.join(format!("draft-{}", std::process::id()));
        let mut initdb = self.command("initdb");
        // Only the folder's owner can reach the socket, so no password is needed.
        initdb.arg("-D").arg(&draft).args([
            "--username",
            ROLE,
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
        ]);
        let output = initdb.output().context("cannot run initdb")?;
        if !output.status.success() {
            bail!("initdb failed: {}", String::from_utf8_lossy(&output.stderr).trim());
        }
        fs::rename(draft, self.home.join("data")).context("cannot put the new cluster in place")?;
        Ok(File::open(&self.home)?.sync_all()?)
    }

    fn spawn(&self) -> std::io::Result<Child> {
        let log = File::options().create(true).append(true).open(&self.log)?;
        let sockets = format!("unix_socket_directories=\"{}\"", self.home.display());
        let mut postgres = self.command("postgres");
        postgres.arg("-D").arg(self.home.join("data")).args([
            "-c",
            "listen_addresses=",
            "-c",
            &sockets,
            "-p",
            &PORT.to_string(),
        ]);
        postgres.stdout(log.try_clone()?).stderr(log).spawn()
    }

    /// Postgres keeps the log open for appending, so it is copied and emptied rather than renamed.
    fn cut_long_log(&self) -> Result<()> {
        if fs::metadata(&self.log)?.len() > LOG_BYTES {
            let mut old = open_in(self.log.parent().context("the log has no folder")?, OLD_LOG)?;
            old.set_len(0)?;
            let mut log = File::options().read(true).write(true).open(&self.log)?;
            log.seek(SeekFrom::End(-(LOG_BYTES as i64)))?;
            std::io::copy(&mut log, &mut old)?;
            log.set_len(0)?;
        }
        Ok(())
    }

    /// The parent-death signal follows the thread that forked, so that must be this long-lived one.
    fn supervise(&self, stop: &mpsc::Receiver<()>, exited: &mpsc::Sender<()>) {
        let mut child: Option<Child> = None;
        loop {
            if child.as_mut().is_none_or(|child| !matches!(child.try_wait(), Ok(None))) {
                if child.is_some() {
                    tracing::warn!("the private Postgres stopped, and is being started again");
                }
                let _ = exited.send(());
                child =
                    self.spawn().inspect_err(|error| tracing::error!("cannot run postgres: {error}")).ok();
            }
            if let Err(error) = self.cut_long_log() {
                tracing::debug!("cannot shorten {LOG}: {error}");
            }
            if stop.recv_timeout(POLL) != Err(RecvTimeoutError::Timeout) {
                break;
            }
        }
        if let Some(mut child) = child {
            // SIGINT is Postgres's fast shutdown.
            let _ = kill(Pid::from_raw(child.id() as i32), Signal::SIGINT);
            let _ = child.wait();
        }
    }
}

/// What root makes goes to the folder's owner, who will run the service after root has restored a backup.
fn open_in(folder: &Path, name: &str) -> Result<File> {
    let path = folder.join(name);
    let meta = fs::metadata(folder)?;
    let is_new = path.symlink_metadata().is_err();
    let file = File::options().create(true).append(true).open(&path);
    let file = file.with_context(|| format!("cannot write {}", path.display()))?;
    if is_new && geteuid().is_root() {
        std::os::unix::fs::fchown(&file, Some(meta.uid()), Some(meta.gid()))?;
    }
    Ok(file)
}

/// Postgres refuses to run as root, so it runs as whoever else owns its data or the folder around them.
fn owner(home: &Path, folder: &Path) -> Result<Option<User>> {
    if !geteuid().is_root() {
        return Ok(None);
    }
    let of = |path: &Path| -> Result<_> {
        Ok(User::from_uid(fs::metadata(path)?.uid().into())?.filter(|user| !user.uid.is_root()))
    };
    let user = of(home)?.or(of(folder)?).or(User::from_name("postgres")?).or(User::from_name("nobody")?);
    let user = user.context("Postgres cannot run as root, and there is no user named postgres or nobody")?;
    std::os::unix::fs::chown(home, Some(user.uid.as_raw()), Some(user.gid.as_raw()))?;
    Ok(Some(user))
}

/// `home` may lie under a folder that its owner cannot enter, or be too long for a socket's path.
/// On Linux, the path through an open descriptor is short and skips the folders above.
fn reachable(home: PathBuf, descriptor: &OwnedFd, owner: Option<&User>) -> PathBuf {
    const MAX_SOCKET_FOLDER: usize = 85;
    let open_to_all = |folder: &Path| fs::metadata(folder).is_ok_and(|meta| meta.mode() & 0o001 != 0);
    let real = home.canonicalize().unwrap_or(home);
    let fits = real.to_str().is_some_and(|path| path.len() <= MAX_SOCKET_FOLDER && !path.contains('"'));
    let owner_can_enter = owner.is_none() || real.ancestors().skip(1).all(open_to_all);
    if !cfg!(target_os = "linux") || (fits && owner_can_enter) {
        return real;
    }
    format!("/proc/self/fd/{}", descriptor.as_raw_fd()).into()
}
