//! Hashes by which a piece of one of our letters is known again, however it was cut, wrapped or pasted.
//!
//! Each hash includes the address that the letter went to. Otherwise a player could ask what his opponent has been told.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

/// So many words in a row are no coincidence.
pub const RUN: usize = 6;
/// So many letters and digits in a row are a link's secret.
const SECRET: usize = 20;

/// A kind's number goes into hashes that are stored, so the order must not change.
#[derive(Clone, Copy)]
enum PhraseKind {
    Word,
    Line,
    Run,
    Secret,
}

/// Makes the hashes for one address.
pub struct Phrases(String);

impl Phrases {
    pub fn sent_to(address: &str) -> Self {
        Self(address.to_lowercase())
    }

    fn hash(&self, kind: PhraseKind, text: &str) -> i64 {
        let digest = Sha256::new().chain_update(&self.0).chain_update([0, kind as u8]).chain_update(text);
        digest.finalize().iter().take(8).fold(0, |hash, byte| (hash << 8) | i64::from(*byte))
    }

    pub(super) fn word(&self, word: &str) -> i64 {
        self.hash(PhraseKind::Word, word)
    }

    pub(super) fn run(&self, words: &[String]) -> i64 {
        self.hash(PhraseKind::Run, &words.join(" "))
    }

    /// The hash of a line, without the bullets and emphasis that mail programs add. `None` if it has no word.
    pub(super) fn line(&self, line: &str) -> Option<i64> {
        if !line.contains(char::is_alphanumeric) {
            return None;
        }
        let bare = line.replace('*', "");
        let bare: Vec<_> = bare.trim_start_matches(['-', '•', '·', '|', ' ']).split_whitespace().collect();
        Some(self.hash(PhraseKind::Line, &bare.join(" ")))
    }

    /// The hashes of whatever could be part of a secret, even one that is broken over lines or wrapped in another link.
    pub(super) fn possible_secrets(&self, text: &str) -> Vec<i64> {
        let joined: String = text.split_whitespace().collect();
        let mut hashes = Vec::new();
        for run in ascii_runs(&joined) {
            for end in SECRET..=run.len() {
                hashes.push(self.hash(PhraseKind::Secret, &run[end - SECRET..end]));
            }
        }
        hashes
    }

    /// The hashes of text that must never be passed on: each run of words, and both ends of each secret.
    pub(super) fn of_private(&self, text: &str) -> BTreeSet<i64> {
        let words: Vec<_> = words_in(text).collect();
        let mut hashes: BTreeSet<_> = words.windows(RUN).map(|run| self.run(run)).collect();
        for secret in ascii_runs(text).filter(|run| run.len() >= SECRET) {
            hashes.insert(self.hash(PhraseKind::Secret, &secret[..SECRET]));
            hashes.insert(self.hash(PhraseKind::Secret, &secret[secret.len() - SECRET..]));
        }
        hashes
    }
}

/// The words of a text, in small letters.
pub(super) fn words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn ascii_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
}
