//! Hashes by which a piece of one of our letters is known again, however it was cut, wrapped or pasted.
//!
//! Each holds the address that it went to. Otherwise a player could ask what his opponent has been told.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

/// So many words in a row are no coincidence.
pub const RUN: usize = 6;
/// So many letters and digits in a row are a link's secret.
const SECRET: usize = 20;

#[derive(Clone, Copy)]
enum Kind {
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

    fn hash(&self, kind: Kind, text: &str) -> i64 {
        let digest = Sha256::new().chain_update(&self.0).chain_update([0, kind as u8]).chain_update(text);
        digest.finalize().iter().take(8).fold(0, |hash, byte| hash << 8 | i64::from(*byte))
    }

    pub(super) fn word(&self, word: &str) -> i64 {
        self.hash(Kind::Word, word)
    }

    pub(super) fn run(&self, words: &[String]) -> i64 {
        self.hash(Kind::Run, &words.join(" "))
    }

    /// Without the bullets and emphasis that mail programs add. `None` if it has no word.
    pub(super) fn line(&self, line: &str) -> Option<i64> {
        let bare = line.replace('*', "");
        let bare: Vec<_> = bare.trim_start_matches(['-', '•', '·', '|', ' ']).split_whitespace().collect();
        line.contains(char::is_alphanumeric).then(|| self.hash(Kind::Line, &bare.join(" ")))
    }

    /// Of whatever could be part of a secret, even one that is broken over lines or wrapped in another link.
    pub(super) fn possible_secrets(&self, text: &str) -> Vec<i64> {
        let joined: String = text.split_whitespace().collect();
        let starts = |run: &str| 0..(run.len() + 1).saturating_sub(SECRET);
        let pieces = ascii_runs(&joined).flat_map(|run| starts(run).map(move |at| &run[at..at + SECRET]));
        pieces.map(|piece| self.hash(Kind::Secret, piece)).collect()
    }

    /// For text that must never come back as the reader's own.
    pub(super) fn of_private(&self, text: &str) -> BTreeSet<i64> {
        let words: Vec<_> = words_in(text).collect();
        let secrets = ascii_runs(text).filter(|run| run.len() >= SECRET);
        let ends = secrets.flat_map(|run| [&run[..SECRET], &run[run.len() - SECRET..]]);
        let runs = words.windows(RUN).map(|run| self.run(run));
        runs.chain(ends.map(|end| self.hash(Kind::Secret, end))).collect()
    }
}

/// In small letters.
pub(super) fn words_in(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn ascii_runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
}
