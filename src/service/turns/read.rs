//! A game's parts, with their reports and files, each as the caller may see it.

use std::collections::BTreeMap;

use anyhow::Context;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::file_names::{sharing_key, steady_name};
use crate::input::sha256;
use crate::moves::{Role, Seq, StoredFile};
use crate::record::settlements::part_of;
use crate::record::{Part, Receipt};
use crate::ruling::{Evidence, Level, Reader, Report};
use crate::service::access::Access;
use crate::service::{Caller, Error, Result, Service};
use crate::store::{self, Db};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct TurnView {
    #[schema(value_type = i32)]
    pub seq: Seq,
    pub side: String,
    pub player: String,
    pub time: DateTime<Utc>,
    pub note: Option<String>,
    #[serde(default)]
    pub evidence: Evidence,
    /// True for a plain reply by mail.
    #[serde(default)]
    pub unsigned: bool,
    /// It has been undone, and stays for the record.
    #[serde(default)]
    pub superseded: bool,
    /// The files that the caller may download.
    pub files: Vec<FileView>,
    /// It names the dispatch's hash, so the opponent sees it only when the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Receipt>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct FileView {
    pub name: String,
    pub role: Role,
    /// The name to save it under, which is the same from move to move.
    pub save_as: String,
}

/// All the parts from one hand-over to the next.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct MoveView {
    pub parts: Vec<TurnView>,
    /// The parts' reports as one.
    pub report: Report,
    /// What happened, in a sentence or two. Absent if the move was not read, or is not shown to this reader.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_short: Option<String>,
    /// For each `earlier.part` in the report, that part's `seq`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[schema(value_type = BTreeMap<u32, i32>)]
    pub earlier_seqs: BTreeMap<u32, Seq>,
}

impl Access {
    /// The part's files that the caller may have, each with the name to save it under.
    pub fn files<'t>(&self, turn: &'t Part) -> impl Iterator<Item = (&'t StoredFile, String)> {
        let files = turn.files.iter().enumerate().filter(move |(_, file)| self.may_fetch(turn, file));
        files.map(|(index, file)| (file, steady_name(&self.game, &turn.files, index)))
    }

    pub fn turn_view(&self, turn: Part) -> TurnView {
        TurnView {
            seq: turn.seq(),
            player: self.name_of_seat(turn.seat).into(),
            time: turn.receipt.statement.time,
            evidence: turn.evidence,
            unsigned: turn.signature.is_none(),
            superseded: self.game.status.moves.is_undone(turn.seq()),
            files: self
                .files(&turn)
                .map(|(file, save_as)| FileView { name: file.name.clone(), role: file.role, save_as })
                .collect(),
            receipt: self.sees_whole(&turn).then(|| turn.receipt.clone()),
            note: if self.may_read_notes() { turn.note } else { None },
            side: turn.side,
        }
    }

    /// The parts of the move that holds part `seq`.
    pub async fn parts_with(&self, db: &mut Db, seq: Seq) -> Result<Vec<Part>> {
        let parts = store::record::parts(db, self.game.id, &self.game.status.moves.parts_with(seq)).await?;
        if parts.is_empty() { Err(no_such_move(seq)) } else { Ok(parts) }
    }

    /// The report of each part as it now stands: with what later saves have shown, and waived penalties marked so.
    pub async fn reports(&self, db: &mut Db, parts: &[Part], reader: Reader) -> Result<Vec<Report>> {
        let mut reports = Vec::new();
        for part in parts {
            let mut report = self.settled_report(db, part, reader).await?;
            // A finding about another of these parts is in that part's report, so it is not repeated here.
            report.findings.retain(|finding| {
                finding.earlier.is_none() || parts.iter().all(|other| other.seq() != part.seq_of(finding))
            });
            if self.reader != Reader::Public {
                self.mark_waivers(part, &mut report);
            }
            reports.push(report);
        }
        Ok(reports)
    }

    fn mark_waivers(&self, part: &Part, report: &mut Report) {
        const WAIVED: &str = " It was let stand, with no penalty.";
        for finding in report.findings.iter_mut().filter(|finding| finding.level > Level::Note) {
            let dispute = self.game.status.dispute(part.seq_of(finding), &finding.rule);
            if dispute.is_some_and(|dispute| dispute.is_waived) {
                finding.penalty = None;
                finding.message += WAIVED;
                finding.listing.iter_mut().for_each(|listing| listing.common += WAIVED);
            }
        }
    }

    /// The JSON of a [`Report`]: as it was issued, except that viewers may be shown more by now.
    pub async fn issued_report(&self, db: &mut Db, turn: &Part, reader: Reader) -> Result<Vec<u8>> {
        let is_shown = self.shows_both_armies(reader, turn.seq());
        let sides = self.game.sides();
        let hash = turn.reports.get(if is_shown { Reader::Umpire } else { reader }.name(&sides));
        let issued = store::record::blob(db, self.game.id, hash.context("a turn lacks a view")?).await?;
        if !is_shown {
            return Ok(issued);
        }
        let with_findings = self.game.status.publicity().findings;
        let report = serde_json::from_slice::<Report>(&issued)?.for_viewers();
        let report = if with_findings { report } else { report.without_findings() };
        Ok(serde_json::to_vec(&report)?)
    }
}

impl Service {
    pub async fn turns(&self, caller: &Caller, id: Uuid, first: Seq, last: Seq) -> Result<Vec<TurnView>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        Ok(store::record::turns(&mut db, id, first..=last)
            .await?
            .into_iter()
            .map(|turn| access.turn_view(turn))
            .collect())
    }

    pub async fn report(&self, caller: &Caller, id: Uuid, seq: Seq, view: Option<&str>) -> Result<Vec<u8>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let reader = access.view(view)?;
        let turn = turn(&mut db, id, seq).await?;
        access.note_seen(&mut db, seq).await?;
        access.issued_report(&mut db, &turn, reader).await
    }

    /// The whole move that part `seq` belongs to, so far.
    pub async fn whole_move(
        &self,
        caller: &Caller,
        id: Uuid,
        seq: Seq,
        view: Option<&str>,
    ) -> Result<MoveView> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let reader = access.view(view)?;
        let parts = access.parts_with(&mut db, seq).await?;
        access.note_seen(&mut db, parts.last().map_or(seq, Part::seq)).await?;
        let report =
            Report::joined(access.reports(&mut db, &parts, reader).await?).context("a move has no parts")?;
        let earlier_seqs =
            parts.iter().flat_map(|part| &part.settles).map(|settled| (settled.part, settled.seq));
        let is_named = |part: u32| report.findings.iter().any(|finding| part_of(finding) == Some(part));
        let earlier_seqs = earlier_seqs.filter(|(part, _)| is_named(*part)).collect();
        let places = self.named_places(&mut db, &access.game).await?;
        Ok(MoveView {
            in_short: report.in_short(&places),
            parts: parts.into_iter().map(|part| access.turn_view(part)).collect(),
            report,
            earlier_seqs,
        })
    }

    /// A file that the caller may not have is answered as one that does not exist: its name may be a secret.
    pub async fn file(&self, caller: &Caller, id: Uuid, seq: Seq, name: &str) -> Result<(String, Vec<u8>)> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let turn = turn(&mut db, id, seq).await?;
        let file = access
            .files(&turn)
            .find(|(file, _)| file.name == name)
            .or_else(|| access.files(&turn).find(|(_, steady)| steady == name));
        let reason = "That move has no such file for you. The other side's turn files stay closed until the game ends.";
        let (file, steady) = file.ok_or(Error::NotFound(reason.into()))?;
        access.note_seen(&mut db, seq).await?;
        Ok((steady, store::record::blob(&mut db, id, &file.sha256).await?))
    }

    /// A file that was passed on, for whoever has its `key` from a letter.
    pub async fn shared_file(&self, id: Uuid, seq: Seq, key: &str) -> Result<(String, Vec<u8>)> {
        let lapsed = || Error::NotFound("This link is wrong, or its move has been undone.".into());
        let mut db = self.pool.acquire().await?;
        let game = store::games::get(&mut db, id).await?.ok_or_else(lapsed)?;
        let turn = store::record::turn(&mut db, id, seq).await?.ok_or_else(lapsed)?;
        // Hashes are compared, so the time taken tells nothing of the key.
        let is_meant = |file: &StoredFile| {
            file.role.is_forwarded() && sha256(sharing_key(&game, seq, file)) == sha256(key)
        };
        if game.status.moves.is_undone(seq) {
            return Err(lapsed());
        }
        let index = turn.files.iter().position(is_meant).ok_or_else(lapsed)?;
        for seat in store::seats::of_games(&mut db, &[id]).await? {
            store::seats::note_seen(&mut db, &seat, seq).await?;
        }
        let bytes = store::record::blob(&mut db, id, &turn.files[index].sha256).await?;
        Ok((steady_name(&game, &turn.files, index), bytes))
    }
}

pub fn no_such_move(seq: Seq) -> Error {
    Error::NotFound(format!("The game has no move {seq} yet."))
}

pub async fn turn(db: &mut Db, game: Uuid, seq: Seq) -> Result<Part> {
    store::record::turn(db, game, seq).await?.ok_or_else(|| no_such_move(seq))
}
