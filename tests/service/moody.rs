//! Mail servers on loopback that misbehave as a test tells them to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::peers::Imap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Willing,
    /// It answers nothing until the client has gone, or has spoken again.
    Stalls,
    Refuses(&'static str),
    HangsUp,
    /// SMTP only. It takes the letter, and returns it with this reply.
    Bounces(&'static str),
}

type Chooser = Box<dyn FnMut(&str) -> Mood + Send>;

/// Chooses a mood for each command, and for each letter.
#[derive(Clone)]
pub struct Temper(Arc<Mutex<Chooser>>);

impl Temper {
    fn willing() -> Self {
        Self(Arc::new(Mutex::new(Box::new(|_| Mood::Willing))))
    }

    pub fn set(&self, choose: impl FnMut(&str) -> Mood + Send + 'static) {
        *self.0.lock().unwrap() = Box::new(choose);
    }

    /// Towards whatever holds `words`. It is willing otherwise.
    pub fn towards(&self, words: &'static str, mood: Mood) {
        self.set(move |heard| if heard.contains(words) { mood } else { Mood::Willing });
    }

    pub fn calm(&self) {
        self.set(|_| Mood::Willing);
    }

    fn mood(&self, heard: &str) -> Mood {
        self.0.lock().unwrap()(heard)
    }
}

/// Returns its address.
fn serve(talk: impl Fn(TcpStream) -> std::io::Result<()> + Clone + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let talk = talk.clone();
            std::thread::spawn(move || talk(client));
        }
    });
    address
}

/// Stands in front of a real IMAP server. Returns its URL.
pub fn before(imap: &Imap) -> (String, Temper) {
    let behind = imap.url.split(['@', '/']).nth(3).unwrap().to_owned();
    let temper = Temper::willing();
    let (own_behind, own_temper) = (behind.clone(), temper.clone());
    let address = serve(move |mut client| {
        let mut server = TcpStream::connect(&own_behind)?;
        let (mut answers, mut to_client) = (server.try_clone()?, client.try_clone()?);
        std::thread::spawn(move || std::io::copy(&mut answers, &mut to_client));
        for line in BufReader::new(client.try_clone()?).lines().map_while(Result::ok) {
            let tag = line.split(' ').next().unwrap_or_default();
            match own_temper.mood(&line) {
                Mood::Willing | Mood::Bounces(_) => server.write_all(format!("{line}\r\n").as_bytes())?,
                Mood::Refuses(reply) => client.write_all(format!("{tag} NO {reply}\r\n").as_bytes())?,
                Mood::Stalls => {}
                Mood::HangsUp => break,
            }
        }
        server.shutdown(Shutdown::Both).and(client.shutdown(Shutdown::Both))
    });
    (imap.url.replace(&behind, &address), temper)
}

/// An SMTP server that asks for a password.
#[derive(Clone)]
pub struct Relay {
    pub url: String,
    pub temper: Temper,
    /// What has arrived.
    pub inbox: PathBuf,
    /// The reports that wait to be put in the arbiter's mailbox.
    pub bounces: Arc<Mutex<Vec<String>>>,
}

impl Relay {
    pub fn start(inbox: PathBuf) -> Self {
        std::fs::create_dir_all(&inbox).unwrap();
        let relay = Self { url: String::new(), temper: Temper::willing(), inbox, bounces: Arc::default() };
        let own = relay.clone();
        Self { url: format!("smtp://arbiter:secret@{}", serve(move |client| own.talk(client))), ..relay }
    }

    fn talk(&self, mut client: TcpStream) -> std::io::Result<()> {
        let mut reader = BufReader::new(client.try_clone()?);
        let mut say = |reply: &str| client.write_all(format!("{reply}\r\n").as_bytes());
        say("220 Example")?;
        loop {
            let mut heard = String::new();
            reader.read_line(&mut heard)?;
            let is_letter = heard.starts_with("DATA");
            if is_letter {
                say("354 Go on")?;
                let lines = reader.by_ref().lines().map_while(Result::ok).take_while(|line| line != ".");
                heard = lines.map(|line| format!("{}\n", line.strip_prefix('.').unwrap_or(&line))).collect();
            }
            if heard.is_empty() || heard.starts_with("QUIT") {
                return say("221 Bye");
            }
            match self.temper.mood(&heard) {
                Mood::HangsUp => return Ok(()),
                Mood::Refuses(reply) => say(reply)?,
                Mood::Stalls => {
                    // A client that speaks again gets the answer that it had stopped waiting for.
                    reader.fill_buf()?;
                    say("250 Late")?;
                }
                Mood::Bounces(reply) if is_letter => {
                    self.bounces.lock().unwrap().push(report("failed", reply, &heard));
                    say("250 Queued")?;
                }
                _ if is_letter => {
                    let mut file = tempfile::NamedTempFile::new_in(&self.inbox)?;
                    file.write_all(heard.as_bytes())?;
                    file.persist(self.inbox.join(uuid::Uuid::new_v4().to_string()))?;
                    say("250 Queued")?;
                }
                _ if heard.starts_with("EHLO") => say("250-Example\r\n250-8BITMIME\r\n250 AUTH PLAIN")?,
                _ if heard.starts_with("AUTH") => say("235 Welcome")?,
                _ => say("250 OK")?,
            }
        }
    }
}

/// RFC 3464, with the letter's headers. `reply` is such as "550 5.1.1 No such user".
pub fn report(action: &str, reply: &str, letter: &str) -> String {
    format!(
        "From: MAILER-DAEMON@example.org\nTo: arbiter@example.org\nMessage-ID: <report-{}@example.org>\n\
         Content-Type: multipart/report; report-type=delivery-status; boundary=r\n\n--r\n\nSorry.\n\
         --r\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\n\
         Action: {action}\nStatus: {}\nDiagnostic-Code: smtp;\n {reply}\n\n\
         --r\nContent-Type: text/rfc822-headers\n\n{}\n\n--r--\n",
        uuid::Uuid::new_v4(),
        &reply[4..9],
        letter.split("\n\n").next().unwrap()
    )
}
