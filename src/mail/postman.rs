//! Hands a message to an SMTP server, or with none, writes it to a folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use lettre::Message;
use lettre::message::header::{HeaderName, HeaderValue};
use uuid::Uuid;

use super::{Failure, ServerFault, Smtp};

pub enum Postman {
    Smtp(Box<Smtp>),
    Folder(PathBuf),
}

impl Postman {
    /// Call this before each `send`.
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
                let writing =
                    tokio::task::spawn_blocking(move || write(&own_folder, id, &message.formatted()));
                let written = writing.await.unwrap_or_else(|panic| Err(panic.into()));
                written.map_err(|error| Failure::passing(format!("{}: {error}", folder.display())))
            }
            Self::Smtp(smtp) => {
                // A bounce returns the headers, and some relays replace the Message-ID.
                let name = HeaderName::new_from_ascii_str("X-Arbiter-Letter");
                message.headers_mut().insert_raw(HeaderValue::new(name, format!("<{id}>")));
                smtp.send(message).await
            }
        }
    }

    /// Deletes old letters from the folder. With an SMTP server there are none.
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

/// Only this user can read the file. Writing the same letter again replaces it.
fn write(folder: &Path, id: Uuid, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(folder.join(format!("{id}.eml")))?;
    Ok(())
}
