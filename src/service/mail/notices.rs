//! Who is told of an entry, and what his letter says. It is built from his own view.

use super::links::game_link;
use super::needs::needs_in_words;
use super::outgoing::{about, post};
use super::wording::{how_to_play, who_reads};
use crate::hexgame::model::Agreement;
use crate::input::capital;
use crate::mail::{Enclosure, Letter, Part};
use crate::record::disputes::Verb;
use crate::record::timing::{ClockAct, Reminder};
use crate::record::{self, Entry, EntryKind, GameTerms, Judging, Undoer};
use crate::rulebook::Rulebook;
use crate::ruling::{Evidence, Place, Report};
use crate::service::access::Access;
use crate::service::accounts::topics::Topic;
use crate::service::turns::files::{shared_path, steady_name};
use crate::service::{Answer, Result, Service};
use crate::store::games::Game;
use crate::store::outbox::Audience;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// Past this, a letter takes in no more of a move's earlier parts, because mail servers refuse large messages.
const MAX_BYTES_WITH_EARLY_PARTS: usize = 4 << 20;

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
    let turn = if let EntryKind::Turn(turn) = kind { Some(turn) } else { None };
    Some(Audience {
        topic: topic.into(),
        sender: turn.map(|turn| turn.side.as_str()),
        // The answer to a plain reply holds its report.
        except: turn.filter(|turn| turn.signature.is_none()).map(|turn| turn.seat),
        left_by: turn.filter(|turn| !turn.hands_over()).map(|turn| turn.seat),
        also: (is_claim || needs_umpire && game.organiser_umpires).then_some(game.organiser_id),
        operator: is_claim,
        tournament: game.tournament_id.filter(|_| needs_umpire),
        organiser: is_announced.then_some(game.organiser_id),
    })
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
    let mut parts = vec![Part::Lead(format!("{}, you are invited to {part} \"{}\".", seat.name, game.title))];
    match book {
        Some(book) => {
            let changes = book.changes();
            parts.push(Part::Text(format!(
                "The rules: {}. A neutral arbiter checks each turn that it can read.",
                book.title
            )));
            parts.extend((!changes.is_empty()).then(|| Part::Verbatim(changes.join("\n"))));
        }
        None => parts.push(Part::Text(
            "No rules are checked. A neutral arbiter keeps each file and passes it on.".into(),
        )),
    }
    parts.extend(game.terms.set_up_warning().map(Part::Text));
    if game.tournament_id.is_some() {
        parts.push(Part::Text("This one invitation gives you every game that you have in the tournament. If the round is mirrored, you have two, and both clocks are running.".into()));
    }
    if seat.replaces.is_some() && game.terms.may_have_password() {
        parts.push(Part::Text(GameTerms::PASSWORD_REMINDER.into()));
    }
    parts.extend(game.terms.way_of_playing(Judging::of(game.rulebook.as_ref())).map(Part::Text));
    parts.extend(game.terms.clock.map(|clock| Part::Text(format!("The clock has started: {clock}."))));
    if game.terms.plain_replies && seat.side.is_some() {
        parts.push(Part::Text(format!(
            "To play by mail alone, with no account, reply to this message. Each move then comes to you by mail. {}",
            who_reads(game)
        )));
    }
    parts.push(Part::Link(
        "Read the terms and join".into(),
        format!("/join/{invitation}?mail={}", seat.mail_token),
    ));
    parts.extend(
        (!seat.email_confirmed)
            .then(|| Part::Aside("If you do nothing, you will get no more mail about it.".into())),
    );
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
        let is_news = match &entry.kind {
            EntryKind::SeatAccepted { seat, .. } => {
                access.seats.iter().any(|other| other.number == *seat && other.twin_of.is_some())
            }
            EntryKind::Reminded { side, stage, .. } => access.is_side(side) || *stage == Reminder::Late,
            // The others get the whole move in one letter, when it is handed over.
            EntryKind::Turn(turn) => turn.hands_over() || access.is_side(&turn.side),
            EntryKind::Publicity { consent, .. } => *consent != game.terms.publicity || game.seq > 0,
            _ => true,
        };
        let Some(happened) = access.tell(entry).filter(|_| is_news) else { return Ok(None) };
        if matches!(entry.kind, EntryKind::Ended(_)) && access.sees_all() {
            return self.last_letter(db, access, to, happened.text).await.map(Some);
        }
        let is_current = match &entry.kind {
            EntryKind::Turn(turn) => turn.seq() == game.last_standing(),
            // The head has moved, and whoever seals a turn needs the new one.
            EntryKind::AgreementReached { head, .. } => *head == game.head,
            kind => matches!(kind, EntryKind::Created(_) | EntryKind::Reminded { .. } | EntryKind::Undone(_)),
        };
        let has_move =
            is_current && game.status.timing.holder.as_deref().is_some_and(|side| access.is_side(side));
        let due = access.deadline_in_words().map(|words| format!(" {words}"));
        let mut letter = about(game, to, access.seat.as_ref(), Vec::new());
        let mut enclosed = Enclosed::default();
        let mut is_typed = game.seq == 0 && !game.terms.is_by_saves();
        if let EntryKind::Turn(turn) = &entry.kind {
            if !is_current {
                letter.after_move = letter.after_move.and(Some(turn.seq()));
            }
            is_typed = turn.evidence == Evidence::Actions;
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
        parts.extend(has_move.then(|| Part::Lead(format!("It is your move.{}", due.unwrap_or_default()))));
        parts.push(Part::Text(happened.text));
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
        let page = happened.seq.filter(|_| !has_move).map(|seq| format!("/moves/{seq}")).unwrap_or_default();
        parts.push(Part::Link(label.into(), game_link(access, to, &page)));
        parts.extend(report);
        // The list is of the side to move, and a turn may have come in since `game` was read.
        if plays_by_reply
            && is_typed
            && let Some(battle) = self.battle(db, game).await?
            && battle.to_play().is_some_and(|next| access.is_side(&next.side))
        {
            parts.push(Part::Verbatim(battle.unit_list()));
        }
        Ok(Some(letter))
    }
}

/// What a letter gives of a move.
#[derive(Default)]
struct Enclosed {
    words: Vec<Part>,
    files: Vec<Enclosure>,
    /// It is short, and stands near the top.
    verdict: Vec<Part>,
    /// In place of a verdict, where the arbiter is the only map. It may be long, and stands last.
    report: Option<Part>,
}

/// The notes, files and report of the move as far as part `last`.
async fn enclose_move(
    db: &mut Db,
    access: &Access,
    to: &str,
    last: &record::Part,
    places: &[Place],
) -> Result<Enclosed> {
    let id = access.game.id;
    let mut letter = Enclosed::default();
    let mut parts = access.parts_with(db, last.seq()).await?;
    parts.retain(|part| part.seq() <= last.seq());
    for part in parts.iter().filter(|_| access.may_read_notes()) {
        let by = access.name_of_seat(part.seat).into();
        letter.words.extend(part.note.clone().map(|text| Part::Words { by, text }));
    }
    let moves_next = last.next.as_deref().map_or(!access.is_side(&last.side), |side| access.is_side(side));
    let mut bytes_enclosed = 0;
    for part in parts.iter().rev().filter(|_| moves_next) {
        let is_early = part.seq() < last.seq();
        if is_early && bytes_enclosed > MAX_BYTES_WITH_EARLY_PARTS {
            letter
                .verdict
                .push(Part::Text("The files of this move's earlier parts are on the game's page.".into()));
            break;
        }
        for (index, file) in part.files.iter().enumerate().filter(|(_, file)| file.role.is_forwarded()) {
            let bytes = store::record::blob(db, id, &file.sha256).await?;
            bytes_enclosed += bytes.len();
            let name = steady_name(&access.game, &part.files, index);
            // The last part keeps the name that the player's game expects.
            let name = if is_early { format!("part-{}-{name}", part.seq()) } else { name };
            letter.files.push(Enclosure { name, bytes, path: shared_path(&access.game, part, index) });
        }
    }
    if let Some(report) = Report::joined(access.reports(db, &parts, access.reader).await?) {
        letter.verdict.extend(report.in_short(places).map(Part::Text));
        let rules = game_link(access, to, "/rules");
        let game = &access.game;
        let has_own_map =
            game.terms.is_by_saves() || game.rulebook.is_none() || report.evidence == Evidence::Position;
        match has_own_map && report.evidence != Evidence::Actions {
            true => letter.verdict.push(Part::Verdict(report.into(), rules)),
            false => letter.report = Some(Part::Report(report.into(), rules)),
        }
    }
    Ok(letter)
}
