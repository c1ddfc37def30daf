//! What an audit found, and the page that says so.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Play, Record};
use crate::input::{listed, printable};
use crate::moves::Seq;
use crate::record::archive::entry_path;
use crate::record::wording::moves_numbered;
use crate::record::{Creation, Entry, EntryKind, GameStatus, Key, Ledger, Part, Settlements, old_games};
use crate::ruling::{Evidence, Finding};

/// Lists are cut to this many lines, to keep to a page.
const LINES: usize = 12;

/// By side and rule, the moves.
type Tally = BTreeMap<String, BTreeMap<String, Vec<Seq>>>;

#[derive(Default, Serialize, Deserialize, ToSchema)]
#[schema(as = Verdict)]
pub struct AuditResult {
    /// The record is whole and unchanged. That says nothing of the `play`.
    pub sound: bool,
    /// Whether its seal was held against a key that the auditor brought. If not, anyone could have made it.
    pub key_checked: bool,
    pub game: Option<uuid::Uuid>,
    pub title: String,
    /// What the record holds, in sentences.
    pub summary: Vec<String>,
    pub faults: Vec<String>,
    /// How many moves were judged again.
    pub replayed: usize,
    /// Rulings by another engine that today's would not give. This is no tampering.
    pub decided_differently: Vec<String>,
    pub notes: Vec<String>,
    /// By side and rule, the moves with a violation, as they were reported.
    #[schema(value_type = Object)]
    pub violations: Tally,
    pub play: Option<Play>,
    pub trial: Option<BookTrial>,
    /// Why the caller is told only whether it is sound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withheld: Option<String>,
}

/// The same moves under another book.
#[derive(Default, Serialize, Deserialize, ToSchema)]
#[schema(as = Trial)]
pub struct BookTrial {
    pub title: String,
    #[schema(value_type = Object)]
    pub violations: Tally,
    /// Why it did not get to the end.
    pub stopped: Option<String>,
    /// The first 500 violations and queries, as the umpire would have read them.
    pub findings: Vec<TrialFinding>,
    pub finding_count: usize,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct TrialFinding {
    #[schema(value_type = i32)]
    pub seq: Seq,
    pub side: String,
    pub finding: Finding,
}

/// Each violation goes to the part that committed it, whichever part's report had it.
pub fn tally<'t>(parts: impl IntoIterator<Item = &'t Part>, settlements: &Settlements) -> Tally {
    let mut tally = Tally::default();
    for part in parts {
        for rule in settlements.applied_to(part).violated() {
            tally.entry(part.side.clone()).or_default().entry(rule.into()).or_default().push(part.seq());
        }
    }
    tally
}

impl AuditResult {
    pub fn unreadable(cause: impl Display) -> Self {
        Self { faults: vec![format!("{cause:#}")], ..Self::default() }
    }

    /// Only whether the record is sound, for a caller who may not read it. Its faults and figures could tell of hidden units.
    pub fn only_its_verdict(self, why: &str) -> Self {
        Self {
            sound: self.sound,
            game: self.game,
            title: self.title,
            withheld: Some(why.into()),
            ..Self::default()
        }
    }

    pub(super) fn fault(&mut self, entry: &Entry, cause: String) {
        self.faults.push(format!("{}: {cause}", entry_path(entry.number as usize)));
    }

    /// Fills in what the record holds and how the game was played, whether or not the record is sound.
    pub(super) fn describe(&mut self, record: &Record) {
        let Some(creation) = record.creation() else { return };
        self.game = Some(record.count.game);
        self.title = creation.title.clone();
        let mut status = GameStatus::default();
        for entry in &record.entries {
            status.apply(entry);
            if let EntryKind::Loaded { previous_key, .. } = &entry.kind {
                let (last, key) = (entry.number - 1, fingerprint(previous_key));
                self.notes.push(format!("Up to entry {last} it was kept by the key {key}."));
            }
        }
        for part in record.parts() {
            old_games::mend(&mut status, part);
        }
        match Ledger::of_entries(&record.entries, &record.files) {
            Ok(ledger) => status.ledger = ledger,
            Err(error) => self.faults.push(format!("the penalties cannot be read: {error:#}")),
        }
        self.play = Some(Play::of(record, creation, &status));
        self.violations = tally(record.parts(), &status.settlements);
        self.summary = summary(record, creation, &status);
    }
}

fn section(f: &mut Formatter<'_>, title: &str, lines: &[String]) -> fmt::Result {
    if !lines.is_empty() {
        writeln!(f, "\n{}", printable(title))?;
    }
    lines.iter().take(LINES).try_for_each(|line| writeln!(f, "  - {}", printable(line)))?;
    if lines.len() > LINES { writeln!(f, "  - And {} more.", lines.len() - LINES) } else { Ok(()) }
}

fn fingerprint(key: &str) -> String {
    Key::parse(key).map(|key| key.fingerprint()).unwrap_or_default()
}

/// What the record holds, in sentences.
fn summary(record: &Record, creation: &Creation, status: &GameStatus) -> Vec<String> {
    let mut people = Vec::new();
    for (name, side) in &creation.seats {
        people.push(format!("{name} ({})", side.as_deref().unwrap_or("umpire")));
    }
    let mut ending = String::from("The game is still running.");
    let mut by_letter = Vec::new();
    for entry in &record.entries {
        match &entry.kind {
            EntryKind::SeatReplaced { name, side, .. } => {
                people.push(format!("{name} (substitute for {side})"))
            }
            EntryKind::Ended(how) => ending = format!("Over: {how}."),
            _ => {}
        }
        if entry.by_letter.is_some() {
            by_letter.push(entry.number);
        }
    }
    if let Some(result) = &status.result {
        ending += &format!(" The result is {result}.");
    }
    let counts = format!(
        "Entries: {}. Moves: {}, of which {} unsigned, {} unjudged and {} undone. Rulings: {}.",
        record.entries.len(),
        record.parts().count(),
        record.parts().filter(|part| part.signature.is_none()).count(),
        record.parts().filter(|part| part.evidence == Evidence::Custody).count(),
        status.moves.undone().len(),
        status.disputes.iter().filter(|dispute| dispute.status.is_ruled()).count(),
    );
    let sealed = format!(
        "Sealed on {} by the key {}.",
        record.count.time.format("%-d %B %Y"),
        fingerprint(&record.count.server_key)
    );
    let mut summary = vec![format!("{}.", listed(people)), ending, counts, sealed];
    if !by_letter.is_empty() {
        summary.push(format!("Entries made unsigned, by the link in a letter: {}.", listed(by_letter)));
    }
    summary
}

fn lines(tally: &Tally) -> Vec<String> {
    let mut lines = Vec::new();
    for (side, rules) in tally {
        for (rule, seqs) in rules {
            lines.push(format!("{side}, {rule}: {}", moves_numbered(seqs)));
        }
    }
    lines
}

impl AuditResult {
    pub const NO_KEY: &str = "Nobody's key was checked. With no --key, a record is held only against the key that \
        it carries, so anyone could have made it.";

    /// The page's first line, which is only about the record.
    pub fn headline(&self) -> String {
        let game = self.game.map(|id| format!(": {} ({id})", printable(&self.title))).unwrap_or_default();
        format!("{}{game}", if self.sound { "SOUND RECORD" } else { "NOT SOUND" })
    }

    /// Whether the record is genuine, with nothing of the play.
    pub fn of_the_record(&self) -> impl Display {
        fmt::from_fn(|f| {
            writeln!(f, "{}", self.headline())?;
            if let Some(why) = &self.withheld {
                return writeln!(f, "{why}");
            }
            if !self.sound {
                return section(f, "Faults", &self.faults);
            }
            self.summary.iter().try_for_each(|line| writeln!(f, "{}", printable(line)))?;
            writeln!(f, "\nThe record: unchanged since it was sealed. That says nothing of the play.")?;
            writeln!(
                f,
                "The chain, every signature and every receipt hold. Moves judged again: {}.",
                self.replayed
            )?;
            let key = if self.key_checked { "It was sealed by the key that you gave." } else { Self::NO_KEY };
            writeln!(f, "{key}")?;
            writeln!(
                f,
                "No signature proves that a turn was played only once, or that a claimed result is true."
            )?;
            section(
                f,
                "Decided differently by another engine, which is not tampering",
                &self.decided_differently,
            )?;
            section(f, "Notes", &self.notes)
        })
    }

    /// `None` for a record that is not sound, since nothing in it can be relied on.
    pub fn reliable_play(&self) -> Option<&Play> {
        if self.sound { self.play.as_ref() } else { None }
    }
}

impl Display for BookTrial {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut found = lines(&self.violations);
        match &self.stopped {
            Some(why) => found.push(why.clone()),
            None if found.is_empty() => found.push("None.".into()),
            None => {}
        }
        section(f, &format!("Violations under {}", self.title), &found)
    }
}

impl Display for AuditResult {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.of_the_record())?;
        if let Some(play) = self.reliable_play() {
            writeln!(f, "\nThe play: {}", printable(&play.summary()))?;
            // No line is cut here, or the one finding that matters could be.
            play.lines().iter().try_for_each(|line| writeln!(f, "  - {}", printable(line)))?;
            writeln!(f, "{}", printable(&play.penalties_in_words()))?;
        }
        self.trial.iter().try_for_each(|trial| write!(f, "{trial}"))
    }
}
