//! Whom a letter names, and what it says of how to reply.

use crate::input::listed;
use crate::mail::{Letter, LetterPart};
use crate::service::access::Access;
use crate::service::games::people::teammates;
use crate::service::{Result, Topic};
use crate::store::games::Game;
use crate::store::outbox::Item;
use crate::store::seats::Seat;
use crate::store::{self, Db};

/// Whether all that a player writes in a reply goes to the other side. Where it could be orders, only his note does.
pub fn passes_on_words(game: &Game) -> bool {
    let terms = &game.terms;
    terms.talk_by_mail && terms.plain_replies && (terms.is_by_saves() || game.rulebook.is_none())
}

/// The players of the other side, by name.
pub fn opponents(seats: &[Seat], own: &Seat) -> String {
    let plays = |seat: &&Seat| seat.side.is_some() && !seat.is_replaced && seat.twin_of.is_none();
    listed(seats.iter().filter(plays).filter(|seat| seat.side != own.side).map(|seat| &seat.name))
}

/// A seat's view and address, if it wants to hear what the other players do.
pub async fn reachable(db: &mut Db, seat: &Seat) -> Result<Option<(Access, String)>> {
    let account = store::accounts::get(db, seat.account_id.unwrap_or_default()).await?.unwrap_or_default();
    if account.muted.iter().chain(&seat.muted).any(|topic| topic == <&str>::from(Topic::Moves)) {
        return Ok(None);
    }
    Access::for_mail(db, seat.game_id, Some(seat.number), None).await
}

/// Who reads the text of a reply.
pub fn who_reads(game: &Game) -> &'static str {
    if passes_on_words(game) {
        "What you write goes to your opponent."
    } else {
        "Of your text, only a paragraph that starts \"Note:\" goes to your opponent."
    }
}

/// For a letter that hands over the move, in a game of plain replies.
pub fn how_to_play(access: &Access) -> Vec<LetterPart> {
    let game = &access.game;
    let how = match game.rulebook {
        _ if game.terms.is_by_saves() => "your .bte attached",
        Some(_) => "your file attached, or with your orders written above this text",
        None => "your file attached",
    };
    let advice = LetterPart::Text(format!("To play, reply with {how}. {}", who_reads(game)));
    [advice].into_iter().chain(team_address(access)).collect()
}

/// For a letter that brings only another player's words.
pub fn how_to_answer(access: &Access) -> Vec<LetterPart> {
    let advice = if passes_on_words(&access.game) {
        who_reads(&access.game)
    } else {
        "Answer on the game's page, or in the note of your next turn."
    };
    [LetterPart::Aside(format!("No turn came with this. {advice}"))]
        .into_iter()
        .chain(team_address(access))
        .collect()
}

fn team_address(access: &Access) -> Option<LetterPart> {
    let seat = access.seat.as_ref()?;
    if !access.game.terms.plain_replies || teammates(&access.seats, seat).is_empty() {
        return None;
    }
    Some(LetterPart::TeamAddress(seat.mail_token.clone()))
}

/// Every letter of a game has one subject, because webmail threads by it. `against` tells two games of one battle apart.
pub fn subject(game: &Game, against: Option<&str>) -> String {
    let against = against.map(|names| format!(", against {names}")).unwrap_or_default();
    format!("{}{against} [{:.8}]", game.title, game.id.to_string())
}

/// Names the other people of the game. This waits until the letter is sent, since an invitation is written before all have seats.
pub async fn name_the_others(db: &mut Db, item: &Item, letter: &mut Letter) -> Result<()> {
    let Some(id) = item.game_id else { return Ok(()) };
    let seats = store::seats::of_games(db, &[id]).await?;
    let own = seats.iter().find(|seat| Some(seat.number) == item.seat);
    let (Some(game), Some(own)) = (store::games::get(db, id).await?, own) else { return Ok(()) };
    let others = opponents(&seats, own);
    let against = if own.side.is_some() { Some(others.as_str()) } else { None };
    letter.subject = subject(&game, against);
    if letter.invites {
        let organiser = store::accounts::get(db, game.organiser_id).await?.unwrap_or_default().name;
        let team = listed(teammates(&seats, own).iter().map(|seat| &seat.name));
        let players = match own.side {
            None => format!("The players are {others}."),
            Some(_) if team.is_empty() => format!("You play against {others}."),
            Some(_) => format!("You play with {team}, against {others}."),
        };
        letter.parts.insert(1, LetterPart::Text(format!("{players} The invitation is from {organiser}.")));
    }
    Ok(())
}
