//! A game's record as a zip. `docs/reference/record.md` gives the layout, which format 1 fixes.
//!
//! A long game's record is larger than memory should be, so it is written and read one file at a time.

use std::collections::BTreeMap;
use std::io::{BufWriter, Read, Seek, Write};

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use uuid::Uuid;
use zip::CompressionMethod;
use zip::write::SimpleFileOptions;

use super::{Blobs, Entry, EntryKind, Part, SecretKey};
use crate::input::{Digest, sha256, stop_if_abandoned};

pub const RECORD_NAMESPACE: &str = "pbem-arbiter-record";
pub const SUMS: &str = "SHA256SUMS";
pub const SUMS_SIGNATURE: &str = "SHA256SUMS.sig";
pub const COUNT: &str = "record.json";
pub const README: &str = "README.txt";
pub const SERVER_SIGNERS: &str = "server.signers";

/// The contents of `record.json`. It names the last entry, so that no entry can be dropped from its end.
#[derive(Serialize, Deserialize)]
pub struct Count {
    pub format: u32,
    pub game: Uuid,
    pub entries: usize,
    pub last_sha256: Digest,
    pub time: DateTime<Utc>,
    pub server_key: String,
}

pub fn entry_path(number: usize) -> String {
    format!("entries/{number:06}.json")
}

impl EntryKind {
    /// The hashes of the files that the entry names.
    pub fn blobs(&self) -> Vec<&Digest> {
        fn both(book: &super::BookFiles) -> [&Digest; 2] {
            [&book.source_sha256, &book.resolved_sha256]
        }
        match self {
            Self::Created(creation) => {
                creation.scenario_sha256.iter().chain(creation.book.iter().flat_map(both)).collect()
            }
            Self::RulebookProposed { book, .. }
            | Self::RulebookAgreed { book, .. }
            | Self::RulebookChanged { book, .. } => both(book).into(),
            Self::Turn(part) => {
                let files = part.files.iter().map(|file| &file.sha256);
                files.chain(part.reports.values()).chain([&part.receipt.statement.dispatch_sha256]).collect()
            }
            _ => Vec::new(),
        }
    }
}

pub fn blob_path(sha256: &Digest) -> String {
    format!("files/{sha256}")
}

pub fn server_signers(server_key: &str) -> Vec<u8> {
    format!("arbiter {server_key}\n").into()
}

/// Copies of what a part's entry holds, laid out for `ssh-keygen`. Each comes with its path.
pub fn for_stock_tools(part: &Part, blobs: &dyn Blobs) -> Vec<(String, Vec<u8>)> {
    let copies = [
        ("dispatch.json", blobs.get(&part.receipt.statement.dispatch_sha256).ok()),
        ("dispatch.json.sig", part.signature.clone().map(Vec::from)),
        ("player.signers", part.key.as_ref().map(|key| format!("player {key}\n").into())),
        ("receipt.txt", Some(part.receipt.signed.clone().into())),
        ("receipt.txt.sig", Some(part.receipt.signature.clone().into())),
    ];
    copies
        .into_iter()
        .filter_map(|(name, bytes)| Some((format!("moves/{:04}/{name}", part.seq()), bytes?)))
        .collect()
}

/// How a record is closed.
pub struct Seal<'a> {
    pub key: &'a SecretKey,
    pub time: DateTime<Utc>,
}

/// A zip that notes the hash of each file added, for `SHA256SUMS`.
struct SummingZip<W: Write + Seek> {
    zip: zip::ZipWriter<BufWriter<W>>,
    /// By path: the hash of each file so far.
    sums: BTreeMap<String, Digest>,
}

impl<W: Write + Seek> SummingZip<W> {
    fn add(&mut self, path: String, bytes: &[u8]) -> Result<()> {
        stop_if_abandoned();
        self.zip.start_file(&path, SimpleFileOptions::default().compression_level(Some(3)))?;
        self.zip.write_all(bytes)?;
        self.sums.insert(path, sha256(bytes));
        Ok(())
    }
}

/// Writes a game's record. `bodies` are the entries as they were stored.
pub fn write(
    file: impl Write + Seek,
    bodies: &[Vec<u8>],
    blobs: &dyn Blobs,
    Seal { key, time }: Seal,
) -> Result<()> {
    let mut writer = SummingZip { zip: zip::ZipWriter::new(BufWriter::new(file)), sums: BTreeMap::new() };
    let last = bodies.last().context("a game has no entries")?;
    let count = Count {
        format: 1,
        game: serde_json::from_slice::<Entry>(last)?.game,
        entries: bodies.len(),
        last_sha256: sha256(last),
        time,
        server_key: key.public().to_string(),
    };
    writer.add(COUNT.into(), &serde_json::to_vec_pretty(&count)?)?;
    writer.add(SERVER_SIGNERS.into(), &server_signers(&count.server_key))?;
    for (number, body) in (1..).zip(bodies) {
        writer.add(entry_path(number), body)?;
        let Entry { kind, .. } = serde_json::from_slice(body)?;
        for hash in kind.blobs() {
            if !writer.sums.contains_key(&blob_path(hash)) {
                writer.add(blob_path(hash), &blobs.get(hash)?)?;
            }
        }
        if let Some(part) = kind.part() {
            for (path, bytes) in for_stock_tools(part, blobs) {
                writer.add(path, &bytes)?;
            }
        }
    }
    let sums: String = writer.sums.iter().map(|(path, hash)| format!("{hash}  {path}\n")).collect();
    writer.add(SUMS_SIGNATURE.into(), key.sign(RECORD_NAMESPACE, sums.as_bytes())?.as_bytes())?;
    writer.add(SUMS.into(), sums.as_bytes())?;
    writer.add(README.into(), include_bytes!("record-readme.txt"))?;
    Ok(writer.zip.finish()?.flush()?)
}

/// A zip of records, as for a tournament.
pub struct Bundle<W: Write + Seek>(zip::ZipWriter<W>);

impl<W: Write + Seek> Bundle<W> {
    pub fn new(file: W) -> Self {
        Self(zip::ZipWriter::new(file))
    }

    pub fn add(&mut self, game: Uuid, mut record: impl Read + Seek) -> Result<()> {
        let is_large = record.seek(std::io::SeekFrom::End(0))? >= u32::MAX.into();
        record.rewind()?;
        let options =
            SimpleFileOptions::default().compression_method(CompressionMethod::Stored).large_file(is_large);
        self.0.start_file(format!("{game}.zip"), options)?;
        std::io::copy(&mut record, &mut self.0)?;
        Ok(())
    }

    pub fn finish(self) -> Result<W> {
        Ok(self.0.finish()?)
    }
}
