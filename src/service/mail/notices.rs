//! Who is told of an entry, and what his letter says. It is built from his own view.

use super::enclosing::{Enclosed, enclose_move};
use super::links::game_link;
use super::needs::needs_in_words;
use super::outgoing::{about, post};
use super::wording::{how_to_play, who_reads};
use crate::hexgame::model::Agreement;
use crate::input::capital;
use crate::mail::{Letter, LetterPart};
use crate::moves::Seq;
use crate::record::disputes::Verb;
use crate::record::timing::{ClockAct, Reminder};
use crate::record::{Entry, EntryKind, GameTerms, Judging, Undoer};
use crate::rulebook::Rulebook;
use crate::ruling::Evidence;
use crate::service::access::Access;
use crate::service::accounts::topics::Topic;
use crate::service::{Answer, Result, Service};
use crate::store::Db;
use crate::store::games::Game;
use crate::store::outbox::Audience;
use crate::store::seats::Seat;

/// Who is sent a notice of this kind of entry. `None` if nobody is.
pub fn audience<'a>(game: &Game, kind: &'a EntryKind) -> Option<Audience<'a>> {
    let (topic, is_announced) = match kind {
        EntryKind::Turn(turn) => (Topic::Moves, turn.hands_over()),
        EntryKind::Reminded { .. } => (Topic::Clocks, true),
        EntryKind::Clock { .. } => (Topic::Clocks, false),
        EntryKind::Ended(_) => (Topic::Game, true),
        EntryKind::Step(_)
        | EntryKind::UndoAsked { .. }
        | EntryKind::UndoDeclined { .. }
        | EntryKind::Undone(_) => (Topic::Rulings, false),
        EntryKind::Created(_)
        | EntryKind::DiceRevealed { .. }
        | EntryKind::RulebookAgreed { .. }
        | EntryKind::KeyRetired { .. } => {
            return None;
        }
        _ => (Topic::Game, false),
    };
    let is_claim = matches!(kind, EntryKind::Clock { act: ClockAct::Claim(_), .. });
    let needs_umpire = match kind {
        EntryKind::Clock { .. } => is_claim,
        EntryKind::Step(step) => matches!(step.verb, Verb::CallUmpire | Verb::Raise),
        EntryKind::UndoDeclined { .. } => true,
        EntryKind::AgreementProposed(stance) => stance.agreement != Agreement::FullView,
        EntryKind::UndoAsked { .. } => game.terms.undo == Undoer::Umpire,
        _ => false,
    };
    let mut audience = Audience {
        topic: topic.into(),
        sender: None,
        except: None,
        left_by: None,
        also: (is_claim || (needs_umpire && game.organiser_umpires)).then_some(game.organiser_id),
        operator: is_claim,
        tournament: if needs_umpire { game.tournament_id } else { None },
        organiser: is_announced.then_some(game.organiser_id),
    };
    if let EntryKind::Turn(turn) = kind {
        audience.sender = Some(turn.side.as_str());
        if turn.signature.is_none() {
            // The answer to a plain reply holds its report.
            audience.except = Some(turn.seat);
        }
        if !turn.hands_over() {
            audience.left_by = Some(turn.seat);
        }
    }
    Some(audience)
}

/// The only letter that an address gets before it is confirmed.
pub async fn invite(
    db: &mut Db,
    game: &Game,
    book: Option<&Rulebook>,
    seat: &Seat,
    invitation: &str,
) -> Result<()> {
    let Some(address) = &seat.email else { return Ok(()) };
    let part = seat.side.as_ref().map_or("umpire".into(), |side| format!("play {} in", capital(side)));
    let mut parts =
        vec![LetterPart::Lead(format!("{}, you are invited to {part} \"{}\".", seat.name, game.title))];
    match book {
        Some(book) => {
            let changes = book.changes();
            parts.push(LetterPart::Text(format!(
                "The rules: {}. A neutral arbiter checks each turn that it can read.",
                book.title
            )));
            if !changes.is_empty() {
                parts.push(LetterPart::Verbatim(changes.join("\n")));
            }
        }
        None => parts.push(LetterPart::Text(
            "No rules are checked. A neutral arbiter keeps each file and passes it on.".into(),
        )),
    }
    parts.extend(game.terms.set_up_warning().map(LetterPart::Text));
    if game.tournament_id.is_some() {
        parts.push(LetterPart::Text("This one invitation gives you every game that you have in the tournament. If the round is mirrored, you have two, and both clocks are running.".into()));
    }
    if seat.replaces.is_some() && game.terms.may_have_password() {
        parts.push(LetterPart::Text(GameTerms::PASSWORD_REMINDER.into()));
    }
    parts.extend(game.terms.way_of_playing(Judging::of(game.rulebook.as_ref())).map(LetterPart::Text));
    parts.extend(game.terms.clock.map(|clock| LetterPart::Text(format!("The clock has started: {clock}."))));
    if game.terms.plain_replies && seat.side.is_some() {
        parts.push(LetterPart::Text(format!(
            "To play by mail alone, with no account, reply to this message. Each move then comes to you by mail. {}",
            who_reads(game)
        )));
    }
    parts.push(LetterPart::Link(
        "Read the terms and join".into(),
        format!("/join/{invitation}?mail={}", seat.mail_token),
    ));
    if !seat.email_confirmed {
        parts.push(LetterPart::Aside("If you do nothing, you will get no more mail about it.".into()));
    }
    post(db, Some(seat), &Letter { invites: true, ..about(game, address, Some(seat), parts) }).await
}

impl Service {
    /// `None` if this reader has nothing to be told.
    pub(in crate::service) async fn notice(
        &self,
        db: &mut Db,
        access: &Access,
        to: &str,
        entry: &Entry,
    ) -> Result<Option<Letter>> {
        let game = &access.game;
        if !is_news(access, entry) {
            return Ok(None);
        }
        let Some(happened) = access.tell(entry) else { return Ok(None) };
        if matches!(entry.kind, EntryKind::Ended(_)) && access.sees_all() {
            return self.last_letter(db, access, to, happened.text).await.map(Some);
        }
        let is_current = is_current(game, entry);
        let has_move =
            is_current && game.status.timing.holder.as_deref().is_some_and(|side| access.is_side(side));
        let due = access.deadline_in_words().map(|words| format!(" {words}"));
        let mut letter = about(game, to, access.seat.as_ref(), Vec::new());
        let mut enclosed = Enclosed::default();
        let mut is_by_typed_orders = game.seq == Seq::START && !game.terms.is_by_saves();
        if let EntryKind::Turn(turn) = &entry.kind {
            if !is_current {
                letter.date_from_part(turn.seq());
            }
            is_by_typed_orders = turn.evidence == Evidence::Actions;
            // The other side is never sent a move that was withdrawn first.
            if !game.status.moves.is_undone(turn.seq()) || access.is_side(&turn.side) {
                let places = self.named_places(db, game).await?;
                enclosed = enclose_move(db, access, to, turn, &places).await?;
            }
        }
        let Enclosed { words, files, verdict, report } = enclosed;
        letter.files = files;
        let parts = &mut letter.parts;
        parts.extend(words);
        if has_move {
            parts.push(LetterPart::Lead(format!("It is your move.{}", due.unwrap_or_default())));
        }
        parts.push(LetterPart::Text(happened.text));
        parts.extend(verdict);
        let needs = self.needs_to_mail(db, access, entry, has_move).await?;
        parts.extend(needs_in_words(access, to, &needs));
        if has_move {
            letter.head = Some(game.head.clone());
            parts.extend(self.briefing_parts(db, access).await?);
        }
        let plays_by_reply = has_move && game.terms.plain_replies;
        if plays_by_reply {
            parts.extend(how_to_play(access));
        }
        let is_asked = needs.iter().any(|need| need.answers.contains(&Answer::Agree));
        let label = if is_asked { "Agree or decline" } else { "Open the game" };
        let page = match happened.seq {
            Some(seq) if !has_move => format!("/moves/{seq}"),
            _ => String::new(),
        };
        parts.push(LetterPart::Link(label.into(), game_link(access, to, &page)));
        parts.extend(report);
        // The list is of the side to move, and a turn may have come in since `game` was read.
        if plays_by_reply
            && is_by_typed_orders
            && let Some(battle) = self.battle(db, game).await?
            && battle.to_play().is_some_and(|next| access.is_side(&next.side))
        {
            parts.push(LetterPart::Verbatim(battle.unit_list()));
        }
        Ok(Some(letter))
    }
}

/// Whether an entry is worth a letter to this reader.
fn is_news(access: &Access, entry: &Entry) -> bool {
    let game = &access.game;
    match &entry.kind {
        EntryKind::SeatAccepted { seat, .. } => {
            access.seats.iter().any(|other| other.number == *seat && other.twin_of.is_some())
        }
        EntryKind::Reminded { side, stage, .. } => access.is_side(side) || *stage == Reminder::Late,
        // The others get the whole move in one letter, when it is handed over.
        EntryKind::Turn(turn) => turn.hands_over() || access.is_side(&turn.side),
        EntryKind::Publicity { consent, .. } => *consent != game.terms.publicity || game.seq > Seq::START,
        _ => true,
    }
}

/// Whether an entry tells how the game stands now, so that its letter may hand over the move.
fn is_current(game: &Game, entry: &Entry) -> bool {
    match &entry.kind {
        EntryKind::Turn(turn) => turn.seq() == game.last_standing(),
        // The head has moved, and whoever seals a turn needs the new one.
        EntryKind::AgreementReached { head, .. } => *head == game.head,
        kind => matches!(kind, EntryKind::Created(_) | EntryKind::Reminded { .. } | EntryKind::Undone(_)),
    }
}
