//! Hands a message to an SMTP server, or with none, writes it to a folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use lettre::Message;
use lettre::message::header::{HeaderName, HeaderValue};
use uuid::Uuid;

use super::{ServerFault, Smtp};

pub enum Postman {
    Smtp(Box<Smtp>),
    Folder(PathBuf),
}

pub struct Failure {
    pub cause: String,
    pub remedy: Remedy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    TryAgain,
    /// No sooner than the receiver has asked.
    TryAfter(Duration),
    /// The message is too large, or its attachments are not let through.
    LeaveOutFiles,
    /// The receiver will never take this one, and may take others.
    Skip,
    /// Trying again would not help.
    None,
}

impl Failure {
    pub fn passing(cause: impl std::fmt::Display) -> Self {
        Self { cause: format!("{cause:#}"), remedy: Remedy::TryAgain }
    }

    pub fn lasting(cause: impl std::fmt::Display) -> Self {
        Self { remedy: Remedy::None, ..Self::passing(cause) }
    }
}

impl Remedy {
    /// Servers answer 550 to a daily limit and to a fault in our own address too. So a letter is given up only when
    /// the enhanced code, of RFC 3463, blames its recipient.
    pub(super) fn for_reply(code: &str, text: &str) -> Self {
        let has_any =
            |codes: &[&str]| text.split([' ', '-', '(', ')', '#']).any(|word| codes.contains(&word));
        let text = text.to_lowercase();
        let blames_files = code.starts_with('5')
            && ["attachment", "file type", "virus"].iter().any(|word| text.contains(word));
        if code == "552" || has_any(&["5.2.3", "5.3.4"]) || blames_files {
            Self::LeaveOutFiles
        } else if has_any(&["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"])
            && !text.contains("sender")
        {
            Self::None
        } else {
            Self::TryAgain
        }
    }
}

impl Postman {
    /// It must come before each `send`.
    pub async fn connect(&self) -> Result<(), ServerFault> {
        match self {
            Self::Smtp(smtp) => smtp.connect().await,
            Self::Folder(_) => Ok(()),
        }
    }

    pub async fn send(&self, id: Uuid, mut message: Message) -> Result<(), Failure> {
        match self {
            Self::Folder(folder) => {
                let own_folder = folder.clone();
                let written =
                    tokio::task::spawn_blocking(move || write(&own_folder, id, &message.formatted())).await;
                written
                    .unwrap_or_else(|error| Err(error.into()))
                    .map_err(|error| Failure::passing(format!("{}: {error}", folder.display())))
            }
            Self::Smtp(smtp) => {
                // A bounce returns the headers, and some relays replace the Message-ID.
                let name = HeaderName::new_from_ascii_str("X-Arbiter-Letter");
                message.headers_mut().insert_raw(HeaderValue::new(name, format!("<{id}>")));
                smtp.send(message).await
            }
        }
    }

    /// Those that were written to the folder, for want of a server.
    pub async fn delete_letters_before(&self, time: SystemTime) -> anyhow::Result<()> {
        let Self::Folder(folder) = self else { return Ok(()) };
        let Ok(mut files) = tokio::fs::read_dir(folder).await else { return Ok(()) };
        while let Some(file) = files.next_entry().await? {
            let is_letter = file.path().extension().is_some_and(|ending| ending == "eml");
            if is_letter && file.metadata().await?.modified()? < time {
                tokio::fs::remove_file(file.path()).await?;
            }
        }
        Ok(())
    }
}

/// Only this user can read it, and a repeat replaces the first.
fn write(folder: &Path, id: Uuid, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(folder.join(format!("{id}.eml"))).map(drop).map_err(|error| error.error)
}

#[cfg(test)]
mod tests {
    use super::Remedy;

    #[test]
    fn a_letter_is_given_up_only_for_its_recipient() {
        for (reply, remedy) in [
            ("550 5.4.5 Daily user sending limit exceeded", Remedy::TryAgain),
            ("553 5.7.1 Sender address rejected: not owned by user", Remedy::TryAgain),
            ("550 5.1.1 Sender address rejected: user unknown", Remedy::TryAgain),
            ("550 Rejected", Remedy::TryAgain),
            ("535 5.7.8 Bad credentials", Remedy::TryAgain),
            ("550 5.1.1 No such user", Remedy::None),
            ("552 5.7.0 This message was blocked", Remedy::LeaveOutFiles),
            ("554 5.3.4 Message too big", Remedy::LeaveOutFiles),
        ] {
            assert_eq!(Remedy::for_reply(&reply[..3], reply), remedy, "{reply}");
        }
    }
}
