//! A game as the API gives it to one reader.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::book_proposal::{BookProposal, DropRequest};
use super::clock_view::ClockView;
use super::people::is_main_seat;
use super::to_play;
use crate::hexgame::model::Agreement;
use crate::input::Digest;
use crate::moves::{MoveLog, Seq};
use crate::record::{Ending, GameResult, GameTerms, Penalty, Publicity, SeatNumber};
use crate::ruling::{Reader, ToPlay};
use crate::service::Result;
use crate::service::access::{Access, Standing};
use crate::store::seats::Seat;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct GameView {
    pub id: Uuid,
    pub title: String,
    /// Absent in a game that is custody only.
    pub rulebook: Option<String>,
    /// Whether another book awaits agreement.
    pub rulebook_proposed: bool,
    pub sides: Vec<String>,
    pub fog: bool,
    #[serde(default)]
    pub terms: GameTerms,
    #[schema(value_type = String)]
    pub head: Digest,
    /// How many files have been accepted.
    #[schema(value_type = i32)]
    pub seq: Seq,
    /// Absent once the game is over.
    pub to_play: Option<ToPlay>,
    pub ending: Option<Ending>,
    pub created_at: DateTime<Utc>,
    /// When the last file was accepted, or the game began or ended.
    pub moved_at: DateTime<Utc>,
    pub role: Standing,
    /// The caller's side, if he plays.
    pub side: Option<String>,
    pub seats: Vec<SeatView>,
    /// What both sides let viewers see.
    #[serde(default)]
    pub publicity: Publicity,
    /// What each side has consented to.
    #[serde(default)]
    pub consents: BTreeMap<String, Publicity>,
    /// The last move after which the caller may see the map's units.
    #[serde(default)]
    #[schema(value_type = Option<i32>)]
    pub shown_seq: Option<Seq>,
    /// Absent once the game is over, and for viewers.
    #[serde(default)]
    pub clock: Option<ClockView>,
    #[serde(default)]
    pub result: Option<GameResult>,
    /// By side: what the book and rulings have cost it, as far as the caller has been told.
    #[serde(default)]
    pub penalties: BTreeMap<String, Penalty>,
    #[serde(default)]
    pub tournament: Option<Uuid>,
    /// Whether the caller may replace a player or rule a result.
    #[serde(default)]
    pub directs: bool,
    #[serde(default)]
    pub has_umpire: bool,
    /// The moves that have been undone.
    #[serde(default)]
    #[schema(value_type = Vec<i32>)]
    pub superseded: Vec<Seq>,
    /// The parts after which their sender went on. A move is all the parts from one hand-over to the next.
    #[serde(default)]
    #[schema(value_type = Vec<i32>)]
    pub kept: Vec<Seq>,
    #[serde(default)]
    pub requests: Requests,
    /// In the answer to a result that no longer fits a later round of its knockout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// What waits for an answer. Viewers are not told.
#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct Requests {
    pub undo: Option<UndoRequest>,
    pub result: Option<ResultRequest>,
    #[serde(default)]
    pub drop_rules: Option<DropRequest>,
    /// What is proposed. `GET /games/{id}/agreements` says by whom.
    #[serde(default)]
    pub agreements: Vec<Agreement>,
    /// The moves with a finding in dispute.
    #[schema(value_type = Vec<i32>)]
    pub disputed: Vec<Seq>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct UndoRequest {
    pub side: String,
    #[schema(value_type = i32)]
    pub seq: Seq,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ResultRequest {
    pub side: String,
    pub result: GameResult,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct SeatView {
    #[schema(value_type = i32)]
    pub number: SeatNumber,
    /// Absent for the umpire's seat.
    pub side: Option<String>,
    pub name: String,
    pub accepted: Option<Acceptance>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Acceptance {
    pub at: DateTime<Utc>,
    pub account: Uuid,
    /// Whether an existing account took the seat, rather than the invitation making one.
    pub signed_in: bool,
    pub by_organiser: bool,
    /// Only the fingerprint: with the key itself, whoever kept the invitation could use it again.
    pub key_fingerprint: String,
    /// How often the invitation has been used again.
    pub retries: i32,
}

impl GameView {
    pub fn moves(&self) -> MoveLog {
        MoveLog::new(self.seq, &self.kept, &self.superseded)
    }

    pub(in crate::service) fn of(access: Access) -> Result<Self> {
        let role = access.standing();
        let is_viewer = role == Standing::Viewer;
        let proposal = BookProposal::of(&access.game)?;
        let requests = if is_viewer { Requests::default() } else { Requests::of(&access, proposal.as_ref()) };
        let shown_seq =
            if access.reader == Reader::Public { access.shown_to_viewers() } else { Some(access.game.seq) };
        let seats = access.seats.iter().filter(|seat| is_main_seat(seat));
        let seats = seats.map(|seat| SeatView::of(seat, &access)).collect();
        let clock = access.clock();
        let has_umpire = access.has_umpire();
        let penalties = match access.penalties() {
            Some(penalties) => access.game.sides().into_iter().zip(penalties).collect(),
            None => BTreeMap::new(),
        };
        let game = access.game;
        Ok(Self {
            seats,
            publicity: game.status.publicity(),
            consents: if is_viewer { BTreeMap::new() } else { game.status.consents.clone() },
            shown_seq,
            clock,
            requests,
            message: None,
            result: game.status.result.clone(),
            penalties,
            tournament: game.tournament_id,
            directs: access.directs,
            has_umpire,
            superseded: game.status.moves.undone(),
            kept: game.status.moves.kept(),
            sides: game.sides().into(),
            to_play: to_play(&game)?,
            terms: game.terms.clone(),
            ending: game.ending.as_deref().map(serde_json::from_str).transpose()?,
            rulebook_proposed: proposal.is_some(),
            id: game.id,
            title: game.title,
            rulebook: game.rulebook,
            fog: game.fog,
            head: game.head,
            seq: game.seq,
            created_at: game.created_at,
            moved_at: game.moved_at,
            role,
            side: access.seat.and_then(|seat| seat.side),
        })
    }
}

impl Requests {
    fn of(access: &Access, book_proposal: Option<&BookProposal>) -> Self {
        let status = &access.game.status;
        Self {
            undo: status.wants_undo.clone().map(|(side, seq)| UndoRequest { side, seq }),
            result: status.wants_result.clone().map(|(side, result)| ResultRequest { side, result }),
            drop_rules: book_proposal.and_then(BookProposal::drop_request),
            agreements: status.agreements.proposals.iter().map(|open| open.agreement).collect(),
            disputed: access.disputed_parts(),
        }
    }
}

impl SeatView {
    fn of(seat: &Seat, access: &Access) -> Self {
        let accepted = match access.standing() {
            Standing::Viewer => None,
            _ => Acceptance::of(seat, access.game.organiser_id),
        };
        Self { number: seat.number, side: seat.side.clone(), name: seat.name.clone(), accepted }
    }
}

impl Acceptance {
    /// `None` if nobody has taken the seat.
    fn of(seat: &Seat, organiser: Uuid) -> Option<Self> {
        Some(Self {
            at: seat.accepted_at?,
            account: seat.account_id?,
            signed_in: seat.accepted_signed_in,
            by_organiser: seat.account_id == Some(organiser),
            key_fingerprint: seat.accepted_key.clone()?,
            retries: seat.retries,
        })
    }
}
