//! Reads a record's zip one file at a time. It is strict, because two tools must never find different things in one.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result, ensure};
use sha2::{Digest as _, Sha256};

use super::Blobs;
use super::archive::{COUNT, blob_path};
use crate::input::{Digest, stop_if_abandoned};

/// The limit on the zip's list of its files, which is held in memory. It allows some 15,000 moves.
const DIRECTORY_BYTES: u64 = 20 << 20;

/// How large a record may be once it is unpacked.
#[derive(Clone, Copy)]
pub struct Room {
    /// For any one file that is read into memory.
    pub file_bytes: u64,
    /// For all that the zip holds.
    pub total_bytes: u64,
}

pub struct Unzipped {
    zip: RefCell<zip::ZipArchive<Metered>>,
    /// By path: each file's place in the zip, and its hash.
    files: BTreeMap<String, (usize, Digest)>,
    room: Room,
}

pub trait Source: Read + Seek + Send {}

impl<T: Read + Seek + Send> Source for T {}

/// Reads no more than is `left`.
struct Metered {
    file: Box<dyn Source>,
    left: Arc<AtomicU64>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let Some(left) = self.left.load(Ordering::Relaxed).checked_sub(count as u64) else {
            return Err(io::Error::other("its list of files is missing, or far too long"));
        };
        self.left.store(left, Ordering::Relaxed);
        Ok(count)
    }
}

impl Seek for Metered {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}

struct Hasher(Sha256);

impl Write for Hasher {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        stop_if_abandoned();
        self.0.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Unzipped {
    /// Goes through every file once, for its hash.
    pub fn open(file: impl Source + 'static, room: Room) -> Result<Self> {
        let mut zip = open_strictly(Box::new(file))?;
        let hashes = hash_each(&mut zip, room)?;
        let mut found = Vec::new();
        for (index, (size, hash)) in hashes.into_iter().enumerate() {
            let path = zip.by_index_raw(index)?.name()?.into_owned();
            if !path.ends_with('/') || size > 0 {
                found.push((path, (index, Digest(hex::encode(hash)))));
            }
        }
        // Someone may have unpacked the record and zipped up its folder. Paths are then taken from that folder.
        let folder = found
            .iter()
            .filter_map(|(path, _)| path.strip_suffix(COUNT))
            .min()
            .unwrap_or_default()
            .to_owned();
        let within = |path: String| path.strip_prefix(&folder).map_or(format!("../{path}"), String::from);
        let files = found.into_iter().map(|(path, file)| (within(path), file)).collect();
        Ok(Self { zip: zip.into(), files, room })
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.files.keys()
    }

    pub fn sha256(&self, path: &str) -> Option<&Digest> {
        self.files.get(path).map(|(_, hash)| hash)
    }

    /// Whether this is a zip of records, and not a record itself.
    pub fn is_bundle(&self) -> bool {
        !self.files.is_empty() && self.paths().all(|path| path.ends_with(".zip"))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let most = self.room.file_bytes;
        ensure!(
            self.copy(path, most + 1, &mut bytes)? <= most,
            "{path} is over the limit of {} MiB",
            most >> 20
        );
        Ok(bytes)
    }

    /// Returns how many bytes were copied.
    pub fn copy(&self, path: &str, most: u64, to: &mut impl Write) -> Result<u64> {
        stop_if_abandoned();
        let (index, _) = self.files.get(path).with_context(|| format!("{path} is missing"))?;
        Ok(io::copy(&mut self.zip.borrow_mut().by_index(*index)?.take(most), to)?)
    }
}

impl Blobs for Unzipped {
    fn get(&self, sha256: &Digest) -> Result<Vec<u8>> {
        self.read(&blob_path(sha256))
    }
}

/// Each file's size and hash. It keeps no text, which would lie among the unpacker's buffers and stop their reuse.
fn hash_each(zip: &mut zip::ZipArchive<Metered>, room: Room) -> Result<Vec<(u64, [u8; 32])>> {
    let mut hashes = Vec::with_capacity(zip.len());
    let mut left = room.total_bytes;
    for index in 0..zip.len() {
        let member = zip.by_index(index)?;
        let path = member.name()?.into_owned();
        let mut hasher = Hasher(Sha256::new());
        let size = io::copy(&mut member.take(left.saturating_add(1)), &mut hasher)
            .with_context(|| format!("{path} is damaged"))?;
        left = left.checked_sub(size).with_context(|| {
            format!("the zip is over the limit of {} MiB unpacked", room.total_bytes >> 20)
        })?;
        hashes.push((size, hasher.0.finalize().into()));
    }
    Ok(hashes)
}

/// Opens a zip, unless it has anything that one tool might read and another pass over.
fn open_strictly(file: Box<dyn Source>) -> Result<zip::ZipArchive<Metered>> {
    // The zip crate holds the whole list of files in memory, so its first reading is limited.
    let left = Arc::new(AtomicU64::new(DIRECTORY_BYTES));
    let mut file = Metered { file, left: left.clone() };
    let start = zip::ZipArchive::new(&mut file)
        .ok()
        .context("this is not a zip, or is cut short")?
        .central_directory_start();
    left.store(u64::MAX, Ordering::Relaxed);

    let mut directory = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.by_ref().take(DIRECTORY_BYTES).read_to_end(&mut directory)?;
    let zip = zip::ZipArchive::new(file)?;
    // The crate keeps one file of each name, so the list's own entries are counted by the mark that opens each.
    let listed = directory.windows(4).filter(|mark| mark == b"PK\x01\x02").count();
    ensure!(listed <= zip.len(), "the zip lists one name twice");
    ensure!(zip.comment().is_empty(), "the zip has a comment, which nothing signs");
    Ok(zip)
}
