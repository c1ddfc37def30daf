//! Who sees what: what a caller is to a game, and which of its views, files, reports and steps are his.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Caller, Error, Result};
use crate::input::{is_same_address, one_of};
use crate::moves::{Seq, StoredFile};
use crate::record::disputes::DisputeStep;
use crate::record::{Part, SeatNumber, Undoer, letter_account};
use crate::ruling::Reader;
use crate::store::accounts::Account;
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::{self, Db};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Player,
    Umpire,
    /// One who is not the umpire, or the operator with a claim to rule on. He sees what the public would.
    Organiser,
    /// Anyone else, in a public game.
    Viewer,
}

/// A game, opened by someone who may see it.
pub struct Access {
    pub game: Game,
    pub seats: Vec<Seat>,
    /// The caller's own seat.
    pub seat: Option<Seat>,
    pub reader: Reader,
    /// He is the game's organiser, or of its tournament's staff.
    pub organises: bool,
    /// He umpires, or organises and does not play. So he may replace a player or rule a result.
    /// So may the operator, while a claim is open in a game with no umpire.
    pub directs: bool,
    /// The reader's time zone.
    pub zone: Option<String>,
    /// He came by the link in a letter, and so may be a mail scanner.
    pub is_by_letter: bool,
}

/// A stranger cannot tell a private game from one that does not exist.
pub fn no_such_game() -> Error {
    Error::NotFound("There is no such game, or it is not one of yours.".into())
}

/// An organiser who takes a seat is no umpire, but a tournament can always be given a deputy.
fn has_umpire(game: &Game, seats: &[Seat]) -> bool {
    let organiser_plays = seats.iter().any(|seat| seat.account_id == Some(game.organiser_id));
    seats.iter().any(|seat| seat.side.is_none())
        || (game.organiser_umpires && (game.tournament_id.is_some() || !organiser_plays))
}

/// The account's own address comes before the one at which the seat was invited.
fn confirmed_address(account: &Account, seat: Option<&Seat>) -> Option<String> {
    if account.email_confirmed && account.email.is_some() {
        return account.email.clone();
    }
    match seat {
        Some(seat) if seat.email_confirmed => seat.email.clone(),
        _ => None,
    }
}

impl Access {
    pub async fn open(db: &mut Db, caller: &Caller, id: Uuid) -> Result<Self> {
        let closed = || caller.signed_in().err().unwrap_or_else(no_such_game);
        let game = store::games::get(db, id).await?.ok_or_else(closed)?;
        let seats = store::seats::of_games(db, &[id]).await?;
        let account = store::accounts::get(db, caller.account).await?.unwrap_or_default();
        Self::of(caller, &account, game, seats).ok_or_else(closed)
    }

    /// For a webhook, which is told only what an organiser who does not umpire would be.
    pub async fn for_webhook(db: &mut Db, id: Uuid) -> Result<Self> {
        let game = store::games::get(db, id).await?.ok_or_else(no_such_game)?;
        let seats = store::seats::of_games(db, &[id]).await?;
        Ok(Self {
            game,
            seats,
            seat: None,
            reader: Reader::Public,
            organises: true,
            directs: false,
            zone: None,
            is_by_letter: false,
        })
    }

    /// For a letter: as the seat reads the game, or with none the account. It comes with the confirmed address.
    pub async fn for_mail(
        db: &mut Db,
        id: Uuid,
        seat: Option<SeatNumber>,
        account: Option<Uuid>,
    ) -> Result<Option<(Self, String)>> {
        let game = store::games::get(db, id).await?.ok_or_else(no_such_game)?;
        let seats = store::seats::of_games(db, &[id]).await?;
        let seat = seats.iter().find(|own| Some(own.number) == seat).cloned();
        let account = seat.as_ref().map_or(account, |seat| seat.account_id).unwrap_or_default();
        let account = store::accounts::get(db, account).await?.unwrap_or_default();
        let Some(address) = confirmed_address(&account, seat.as_ref()) else { return Ok(None) };
        let access = match seat {
            Some(seat) => Self::of_seat(seat, &account, game, seats),
            None => {
                let mut caller = Caller::on_behalf_of(account.id);
                caller.operates = account.is_operator;
                Self::of(&caller, &account, game, seats)
            }
        };
        Ok(access.map(|access| (access, address)))
    }

    /// What the seat alone gives, whatever else its holder is to the game. `None` if it has been given up.
    fn of_seat(seat: Seat, holder: &Account, game: Game, seats: Vec<Seat>) -> Option<Self> {
        if seat.is_replaced {
            return None;
        }
        Some(Self {
            reader: Self::reader_in(&seat, &game)?,
            zone: holder.time_zone.clone().or(seat.time_zone.clone()),
            seat: Some(seat),
            game,
            seats,
            organises: false,
            directs: false,
            is_by_letter: false,
        })
    }

    fn reader_in(seat: &Seat, game: &Game) -> Option<Reader> {
        match &seat.side {
            Some(side) => game.side_named(side).map(Reader::Side),
            None => Some(Reader::Umpire),
        }
    }

    /// `None` if the caller may not see the game. `account` is the caller's.
    pub fn of(caller: &Caller, account: &Account, game: Game, seats: Vec<Seat>) -> Option<Self> {
        let may_open = caller.may_open(game.id);
        let is_his =
            |seat: &Seat| seat.account_id == Some(caller.account) || caller.letter_seat == Some(seat.number);
        let seat = seats.iter().find(|seat| may_open && is_his(seat) && !seat.is_replaced).cloned();
        let is_of_staff = match game.tournament_id {
            Some(tournament) => account.staff_of.contains(&tournament),
            None => game.organiser_id == caller.account,
        };
        let organises = may_open && is_of_staff;
        // An organiser who invited himself is a player, even before he takes the seat, and after he loses it.
        let is_invited = |seat: &Seat| is_same_address(seat.email.as_deref(), account.email.as_deref());
        // In a tournament any seat may turn out to be his, until it is known to be another's.
        let is_unclaimed = |seat: &Seat| {
            seat.entrant.is_some()
                && !game.is_over()
                && seat.account_id.is_none()
                && !seat.email_confirmed
                && !seat.is_replaced
                && seat.replaces.is_none()
        };
        let may_play = seats.iter().any(|seat| is_his(seat) || is_invited(seat) || is_unclaimed(seat));
        let plays = seats.iter().any(|seat| seat.side.is_some() && (is_his(seat) || is_invited(seat)));
        let hears_claim = caller.is_operator()
            && !plays
            && game.status.timing.claim.is_some()
            && !has_umpire(&game, &seats);
        let reader = match &seat {
            Some(seat) => Self::reader_in(seat, &game)?,
            None if organises && game.organiser_umpires && !may_play => Reader::Umpire,
            None if organises || hears_claim || game.status.publicity().public => Reader::Public,
            None => return None,
        };
        let directs = (organises && !plays) || hears_claim || reader == Reader::Umpire;
        Some(Self {
            game,
            seats,
            seat,
            reader,
            organises,
            directs,
            zone: account.time_zone.clone(),
            is_by_letter: caller.is_by_letter(),
        })
    }

    pub fn standing(&self) -> Standing {
        match self.reader {
            Reader::Side(_) => Standing::Player,
            Reader::Umpire => Standing::Umpire,
            Reader::Public if self.organises || self.directs => Standing::Organiser,
            Reader::Public => Standing::Viewer,
        }
    }

    /// Refuses a viewer.
    pub fn check_belongs(&self) -> Result<()> {
        match self.standing() {
            Standing::Viewer => Err(Error::Forbidden("Only the people of this game may do that.".into())),
            _ => Ok(()),
        }
    }

    /// The caller's side and seat. `deed` is what only a player can do.
    pub fn player(&self, deed: &str) -> Result<(String, SeatNumber)> {
        let seated = self.seat.as_ref().and_then(|seat| Some((seat.side.clone()?, seat.number)));
        seated.ok_or_else(|| Error::Forbidden(format!("Only a player can {deed}.")))
    }

    /// The caller's side, or `None` for the umpire. Nobody else can do `deed`.
    pub fn party(&self, deed: &str) -> Result<Option<String>> {
        match self.reader {
            Reader::Umpire => Ok(None),
            Reader::Side(side) => Ok(Some(self.game.name_of(side).into())),
            Reader::Public if self.has_umpire() => {
                Err(Error::Forbidden(format!("Only a player or the umpire can {deed}.")))
            }
            Reader::Public => Err(Error::Forbidden(format!("Only a player can {deed}."))),
        }
    }

    /// Notes that the reader has been shown move `seq`.
    pub async fn note_seen(&self, db: &mut Db, seq: Seq) -> Result<()> {
        if let Some(seat) = &self.seat
            && seat.seen_seq < seq
            && !self.is_by_letter
        {
            store::seats::note_seen(db, seat, seq).await?;
        }
        Ok(())
    }

    /// The last move after which viewers may see both armies. 0 is the deployment.
    pub fn shown_to_viewers(&self) -> Option<Seq> {
        let publicity = self.game.status.publicity();
        if !publicity.public {
            return None;
        }
        let delay = if self.game.is_over() { 0 } else { publicity.delay_moves? };
        self.game.status.moves.shown_after(delay)
    }

    /// How many of the game's entries are steps in disputes that this reader must not even count.
    pub fn hidden_entries(&self) -> i64 {
        let side = self.seat.as_ref().and_then(|seat| seat.side.as_deref());
        if self.sees_all() { 0 } else { self.game.status.steps_hidden_from(side) }
    }

    pub fn name_of_seat(&self, number: SeatNumber) -> &str {
        self.seats.iter().find(|seat| seat.number == number).map_or("", |seat| &seat.name)
    }

    pub fn name_of_account(&self, account: Uuid) -> &str {
        let by_letter =
            self.seats.iter().map(|seat| &seat.number).find(|seat| letter_account(**seat) == account);
        match self.game.status.seat_of.get(&account).or(by_letter) {
            Some(seat) => self.name_of_seat(*seat),
            None if account == self.game.organiser_id => "The organiser",
            None if self.game.tournament_id.is_some() || self.game.status.was_loaded => "An official",
            None => "The operator",
        }
    }

    /// When the game ends, the fog lifts for its players.
    pub fn sees_all(&self) -> bool {
        self.reader == Reader::Umpire || (self.game.is_over() && self.reader != Reader::Public)
    }

    pub fn is_side(&self, side: &str) -> bool {
        self.seat.as_ref().is_some_and(|seat| seat.side.as_deref() == Some(side))
    }

    /// A part's turn file, orders and receipt are its own side's until the game ends.
    pub fn sees_whole(&self, part: &Part) -> bool {
        self.sees_all() || self.is_side(&part.side)
    }

    pub fn may_fetch(&self, part: &Part, file: &StoredFile) -> bool {
        self.sees_whole(part) || (file.role.is_forwarded() && self.reader != Reader::Public)
    }

    pub fn may_read_notes(&self) -> bool {
        self.reader != Reader::Public
    }

    /// Whether he may read a step in a dispute in full.
    pub fn may_read(&self, step: &DisputeStep) -> bool {
        let sees_all = if step.is_private { self.reader == Reader::Umpire } else { self.sees_all() };
        sees_all || step.told.iter().any(|side| self.is_side(side))
    }

    /// The record shows both armies. Once the game is over, a tournament's staff may have it, and so may
    /// the organiser of a game by mail, whose players may have no account.
    pub fn may_have_record(&self) -> bool {
        let is_kept_for_others = self.game.tournament_id.is_some() || self.game.terms.plain_replies;
        self.sees_all() || (self.organises && is_kept_for_others && self.game.is_over())
    }

    pub fn has_umpire(&self) -> bool {
        has_umpire(&self.game, &self.seats)
    }

    /// Who undoes a move in this game.
    pub fn undoer(&self) -> Undoer {
        let term = self.game.terms.undo;
        if self.has_umpire() { term } else { term.without_umpire() }
    }

    /// Whether `view` is the public one, and may by now show both armies as part `seq` left them.
    pub fn shows_both_armies(&self, view: Reader, seq: Seq) -> bool {
        view == Reader::Public && self.shown_to_viewers() >= Some(seq)
    }

    pub fn fullest_view(&self) -> Reader {
        if self.sees_all() { Reader::Umpire } else { self.reader }
    }

    /// The view that was asked for, or the fullest that the caller may read.
    pub fn view(&self, asked: Option<&str>) -> Result<Reader> {
        let sides = self.game.sides();
        let Some(asked) = asked else { return Ok(self.fullest_view()) };
        match Reader::named(asked, &sides) {
            Some(reader) if self.sees_all() || reader == self.reader || reader == Reader::Public => {
                Ok(reader)
            }
            Some(_) => Err(Error::Forbidden("That view is not yours to read.".into())),
            None => Err(Error::NotFound(format!(
                "The view must be {}.",
                one_of(Reader::ALL.map(|reader| reader.name(&sides)))
            ))),
        }
    }
}
