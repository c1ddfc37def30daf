//! Real mail servers on loopback, and a clock that a test sets.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use mail_parser::{MessageParser, MimeHeaders};
use tempfile::TempDir;

use crate::harness::*;

/// Waits for background work.
#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(90), "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// It stops when this is dropped.
pub struct Daemon(Child);

impl Daemon {
    fn start(command: &mut Command, port: u16) -> Self {
        let daemon = Self(command.stdout(Stdio::null()).spawn().unwrap());
        eventually(|| TcpStream::connect(("127.0.0.1", port)).ok());
        daemon
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        send_signal(self.0.id(), "TERM");
        self.0.wait().unwrap();
    }
}

#[derive(Debug)]
pub struct Received {
    pub id: String,
    pub to: String,
    pub reply_to: String,
    pub thread: String,
    /// With its lines run together.
    pub text: String,
    /// As it was sent.
    pub lines: String,
    pub headers: String,
    pub html: String,
    pub files: Vec<(String, Vec<u8>)>,
    /// Those that its HTML shows.
    pub pictures: Vec<(String, Vec<u8>)>,
}

pub fn letters_in(folder: &Path) -> Vec<Received> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| {
        let bytes = std::fs::read(path).unwrap();
        let message = MessageParser::default().parse(&bytes).unwrap();
        let address = |list: Option<&mail_parser::Address>| {
            list.and_then(|list| list.first()?.address()).unwrap_or_default().to_owned()
        };
        let attached = |is_shown: bool| {
            let parts = message.attachments().filter(|part| part.content_id().is_some() == is_shown);
            parts.map(|part| (part.attachment_name().unwrap().into(), part.contents().into())).collect()
        };
        Received {
            id: message.message_id().unwrap().into(),
            to: address(message.to()),
            reply_to: address(message.reply_to()),
            thread: message.header_raw("References").unwrap_or_default().trim().into(),
            text: message.body_text(0).unwrap().split_whitespace().collect::<Vec<_>>().join(" "),
            lines: message.body_text(0).unwrap().replace('\r', ""),
            headers: message.headers_raw().map(|(name, value)| format!("{name}:{value}")).collect(),
            html: message.body_html(0).unwrap().into(),
            files: attached(false),
            pictures: attached(true),
        }
    };
    paths.filter(|path| !path.file_name().unwrap().to_string_lossy().starts_with('.')).map(read).collect()
}

#[track_caller]
pub fn letter(folder: &Path, to: &str, saying: &str) -> Received {
    eventually(|| {
        letters_in(folder).into_iter().find(|letter| letter.to == to && letter.text.contains(saying))
    })
}

/// This machine, by an address that the arbiter does not trust with a password in the clear.
pub const AS_IF_REMOTE: &str = "0.0.0.0";

/// Signed by itself, for [`AS_IF_REMOTE`]. The file holds the key too.
pub fn certificate(folder: &Path) -> String {
    let file = folder.join("certificate.pem").display().to_string();
    let request = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=example \
         -addext subjectAltName=IP:{AS_IF_REMOTE} -addext basicConstraints=critical,CA:FALSE"
    );
    succeed(Command::new("openssl").args(request.split(' ')).args(["-keyout", &file, "-out", &file]));
    file
}

pub struct Smtp {
    pub port: u16,
    folder: TempDir,
}

impl Smtp {
    pub fn new() -> Self {
        Self { port: free_port(), folder: TempDir::new().unwrap() }
    }

    pub fn run(&self) -> Daemon {
        self.run_with(&[])
    }

    pub fn run_with(&self, flags: &[String]) -> Daemon {
        let mut command = Command::new("aiosmtpd");
        command.args(flags);
        command.args(["-n", "-l", &format!("127.0.0.1:{}", self.port), "-c", "aiosmtpd.handlers.Mailbox"]);
        Daemon::start(command.arg(self.folder.path().join("box")), self.port)
    }

    /// One that answers as `tests/service/choosy_smtp.py` does.
    pub fn run_choosy(&self) -> Daemon {
        let mut command = Command::new("aiosmtpd");
        command.env("PYTHONPATH", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/service"));
        command.env("PYTHONDONTWRITEBYTECODE", "1");
        command.args(["-n", "-l", &format!("127.0.0.1:{}", self.port), "-c", "choosy_smtp.Choosy"]);
        Daemon::start(command.arg(self.folder.path().join("box")), self.port)
    }

    pub fn inbox(&self) -> PathBuf {
        self.folder.path().join("box/new")
    }

    /// The command for a server that sends through it.
    pub fn arbiter(&self) -> Command {
        let mut command = arbiter();
        command.env("ARBITER_ADMIN_TOKEN", OPERATOR).env("ARBITER_MAIL_FROM", "arbiter@example.org");
        command.env("ARBITER_SMTP_URL", format!("smtp://127.0.0.1:{}", self.port));
        command
    }
}

pub struct Imap {
    pub url: String,
    pub tls_port: u16,
    _dovecot: Daemon,
    _folder: TempDir,
}

impl Imap {
    pub fn start(certificate: Option<&str>) -> Self {
        let (port, tls_port, folder) = (free_port(), free_port(), TempDir::new().unwrap());
        let tls =
            certificate.map_or("ssl = no".into(), |file| format!("ssl_cert = <{file}\nssl_key = <{file}"));
        std::fs::set_permissions(&folder, PermissionsExt::from_mode(0o777)).unwrap();
        let id = |flag| succeed(Command::new("id").arg(flag)).trim().to_owned();
        let (user, group) =
            if id("-u") == "0" { ("nobody".into(), "nogroup".into()) } else { (id("-un"), id("-gn")) };
        let home = folder.path().display();
        let config = format!(
            "base_dir = {home}/run\nstate_dir = {home}/state\nlog_path = {home}/log\nprotocols = imap\nlisten = 127.0.0.1\n{tls}
            default_internal_user = {user}\ndefault_internal_group = {group}\ndefault_login_user = {user}
            mail_location = maildir:{home}/mail\nfirst_valid_uid = 1
            passdb {{\ndriver = static\nargs = password=p@ss\n}}
            userdb {{\ndriver = static\nargs = uid={user} gid={group} home={home}\n}}
            service anvil {{\nchroot =\n}}
            service imap-login {{\nchroot =\ninet_listener imap {{\nport = {port}\n}}
            inet_listener imaps {{\nport = {tls_port}\n}}\n}}\n"
        );
        std::fs::write(folder.path().join("conf"), config).unwrap();
        let mut command = Command::new("dovecot");
        command
            .env("PATH", format!("{}:/usr/sbin", std::env::var("PATH").unwrap()))
            .args(["-F", "-c"])
            .arg(folder.path().join("conf"));
        Self {
            url: format!("imap://arbiter:p%40ss@127.0.0.1:{port}/INBOX"),
            tls_port,
            _dovecot: Daemon::start(&mut command, port),
            _folder: folder,
        }
    }

    /// curl stores it as already read, as if a person had looked in the mailbox.
    pub fn deliver(&self, message: &str) {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, message.replace('\n', "\r\n")).unwrap();
        succeed(Command::new("curl").args(["-sS", &self.url, "-T"]).arg(file.path()));
    }
}

/// The time of day, for a server run under libfaketime.
pub struct Clock(TempDir);

impl Clock {
    pub fn at(time: &str) -> Self {
        let clock = Self(TempDir::new().unwrap());
        clock.set(time);
        clock
    }

    /// In UTC. It stands still until it is set again.
    pub fn set(&self, time: &str) {
        std::fs::write(self.0.path().join("next"), time).unwrap();
        std::fs::rename(self.0.path().join("next"), self.0.path().join("now")).unwrap();
    }

    /// For a clock that runs, which starts at "+0".
    pub fn skip(&self, seconds: u32) {
        let ahead: u32 = std::fs::read_to_string(self.0.path().join("now")).unwrap().parse().unwrap();
        self.set(&format!("+{}", ahead + seconds));
    }

    /// So that a skip also ends the server's waits for its peers.
    pub fn rule_timers_too(&self, command: &mut Command) {
        self.rule(command);
        command.env("FAKETIME_DONT_FAKE_MONOTONIC", "0");
    }

    pub fn rule(&self, command: &mut Command) {
        let library = succeed(Command::new("faketime").args(["-m", "now", "printenv", "LD_PRELOAD"]));
        command
            .env("LD_PRELOAD", library.trim())
            .env("TZ", "UTC")
            .env("FAKETIME_TIMESTAMP_FILE", self.0.path().join("now"));
        command.env("FAKETIME_NO_CACHE", "1").env("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    }
}
