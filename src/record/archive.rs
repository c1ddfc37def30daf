//! A game's record as a zip. `docs/audit.md` gives the layout, which format 1 fixes.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use anyhow::{Context, Result, bail, ensure};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Blobs, Entry, EntryKind, SecretKey};
use crate::input::sha256;

pub const RECORD_NAMESPACE: &str = "pbem-arbiter-record";
pub const SUMS: &str = "SHA256SUMS";
pub const SUMS_SIGNATURE: &str = "SHA256SUMS.sig";
pub const COUNT: &str = "record.json";
pub const README: &str = "README.txt";
const UNPACKED_BYTES: usize = 1 << 30;

/// By their paths.
pub type Files = BTreeMap<String, Vec<u8>>;

/// It closes the chain, so that no entry can be dropped from its end.
#[derive(Serialize, Deserialize)]
pub struct Count {
    pub format: u32,
    pub game: Uuid,
    pub entries: usize,
    pub last_sha256: String,
    pub time: DateTime<Utc>,
    pub server_key: String,
}

pub fn entry_path(number: usize) -> String {
    format!("entries/{number:06}.json")
}

impl EntryKind {
    /// The hashes of the files that it names.
    pub fn blobs(&self) -> Vec<&String> {
        fn both(book: &super::BookFiles) -> [&String; 2] {
            [&book.source_sha256, &book.resolved_sha256]
        }
        match self {
            Self::Created(creation) => {
                creation.scenario_sha256.iter().chain(creation.book.iter().flat_map(both)).collect()
            }
            Self::RulebookProposed { book, .. }
            | Self::RulebookAgreed { book, .. }
            | Self::RulebookChanged { book, .. } => both(book).into(),
            Self::Turn(turn) => {
                let files = turn.files.iter().map(|file| &file.sha256);
                files.chain(turn.reports.values()).chain([&turn.receipt.statement.dispatch_sha256]).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// Copies of what the entries hold, laid out for `ssh-keygen`.
pub fn for_stock_tools(entries: &[Entry], blobs: &Blobs, server_key: &str) -> Files {
    let mut files = Files::from([("server.signers".into(), format!("arbiter {server_key}\n").into())]);
    for turn in entries
        .iter()
        .filter_map(|entry| if let EntryKind::Turn(turn) = &entry.kind { Some(turn) } else { None })
    {
        let copies = [
            ("dispatch.json", blobs.get(&turn.receipt.statement.dispatch_sha256).cloned()),
            ("dispatch.json.sig", turn.signature.clone().map(Vec::from)),
            ("player.signers", turn.key.as_ref().map(|key| format!("player {key}\n").into())),
            ("receipt.txt", Some(turn.receipt.signed.clone().into())),
            ("receipt.txt.sig", Some(turn.receipt.signature.clone().into())),
        ];
        files.extend(
            copies
                .into_iter()
                .filter_map(|(name, bytes)| Some((format!("moves/{:04}/{name}", turn.seq()), bytes?))),
        );
    }
    files
}

/// `bodies` are the entries as they were stored.
pub fn lay_out(bodies: Vec<Vec<u8>>, blobs: Blobs, key: &SecretKey, time: DateTime<Utc>) -> Result<Files> {
    let entries =
        bodies.iter().map(|body| serde_json::from_slice(body)).collect::<Result<Vec<Entry>, _>>()?;
    let (last, body) = entries.last().zip(bodies.last()).context("a game has no entries")?;
    let count = Count {
        format: 1,
        game: last.game,
        entries: entries.len(),
        last_sha256: sha256(body),
        time,
        server_key: key.public().to_string(),
    };
    let mut files = for_stock_tools(&entries, &blobs, &count.server_key);
    files.insert(COUNT.into(), serde_json::to_vec_pretty(&count)?);
    files.extend((1..).map(entry_path).zip(bodies));
    files.extend(blobs.into_iter().map(|(hash, bytes)| (format!("files/{hash}"), bytes)));
    let sums: String = files.iter().map(|(path, bytes)| format!("{}  {path}\n", sha256(bytes))).collect();
    files.insert(SUMS_SIGNATURE.into(), key.sign(RECORD_NAMESPACE, sums.as_bytes())?.into());
    files.insert(SUMS.into(), sums.into());
    files.insert(README.into(), include_str!("record-readme.txt").into());
    Ok(files)
}

pub fn zip(files: &Files) -> Result<Vec<u8>> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, bytes) in files {
        zip.start_file(path, zip::write::SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Strict, because two tools must never find different things in one record.
pub fn unzip(bytes: &[u8], most_bytes: Option<usize>) -> Result<Files> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).context("this is not a zip")?;
    let listed = bytes[zip.central_directory_start() as usize..]
        .windows(4)
        .filter(|mark| mark == b"PK\x01\x02")
        .count();
    ensure!(listed <= zip.len(), "the zip lists one name twice");
    ensure!(zip.comment().is_empty(), "the zip has a comment, which nothing signs");
    let mut files = Files::new();
    let most = most_bytes.unwrap_or(UNPACKED_BYTES);
    let mut room = most;
    for index in 0..zip.len() {
        let file = zip.by_index(index)?;
        let path = file.name()?.into_owned();
        let mut bytes = Vec::new();
        file.take(room as u64 + 1).read_to_end(&mut bytes).with_context(|| format!("{path} is damaged"))?;
        let Some(left) = room.checked_sub(bytes.len()) else {
            bail!("the zip is over the limit of {} MiB unpacked", most >> 20)
        };
        room = left;
        if !path.ends_with('/') || !bytes.is_empty() {
            files.insert(path, bytes);
        }
    }
    // Someone has unpacked it, and zipped up the folder.
    let folder = files.keys().find_map(|path| path.strip_suffix(COUNT)).unwrap_or_default().to_owned();
    Ok(files
        .into_iter()
        .map(|(path, bytes)| (path.strip_prefix(&folder).map_or(format!("../{path}"), String::from), bytes))
        .collect())
}
