//! Turns a tournament's games into the meetings that its pairings and standings are worked out from.

use super::OpenTournament;
use crate::record::{GameResult, Told};
use crate::ruling::Reader;
use crate::service::{Result, Service};
use crate::store::games::Game;
use crate::store::seats::Seat;
use crate::store::tournaments::{Entrant, Pairing};
use crate::store::{self, Db};
use crate::tournament::{Bracket, Competitor, Meeting, Standings, System, standings};

pub struct Tally {
    /// By round, board and leg.
    pub boards: Vec<Played>,
    pub standings: Standings,
}

pub struct Played {
    pub meeting: Meeting,
    /// A bye has none.
    pub game: Option<Game>,
}

impl Tally {
    /// Whether the entrant has had a game or a bye.
    pub fn has_paired(&self, entrant: i32) -> bool {
        self.boards.iter().any(|board| board.meeting.entrants().any(|other| other == entrant))
    }

    pub fn meetings(&self) -> Vec<Meeting> {
        meetings_of(&self.boards)
    }
}

fn meetings_of(boards: &[Played]) -> Vec<Meeting> {
    boards.iter().map(|board| board.meeting.clone()).collect()
}

impl Service {
    pub(super) async fn tally(&self, db: &mut Db, opened: &OpenTournament) -> Result<Tally> {
        let (id, rules) = (opened.tournament.id, &opened.tournament.rules);
        let mut games = store::games::of_tournament(db, id).await?;
        let seats = store::seats::of_games(db, &games.iter().map(|game| game.id).collect::<Vec<_>>()).await?;
        let mut boards = Vec::new();
        for pairing in store::tournaments::pairings(db, id).await? {
            let place = games.iter().position(|game| Some(game.id) == pairing.game_id);
            let game = place.map(|place| games.swap_remove(place));
            boards.push(Played { meeting: meeting(opened, &pairing, game.as_ref(), &seats), game });
        }
        if rules.format == System::Knockout && rules.scoring.ties_on_losses {
            let bracket = Bracket::of(rules, &meetings_of(&boards));
            for Played { meeting, game } in &mut boards {
                // Losses are costly to work out, so that is done only where they break a tie.
                let is_drawn =
                    bracket.round(meeting.round).any(|tie| tie.board == meeting.board && tie.is_drawn());
                if is_drawn && let Some(game) = game {
                    meeting.losses = self.losses_in_men(db, game).await?;
                }
            }
        }
        let competitor = |entrant: &Entrant| Competitor {
            number: entrant.number,
            name: entrant.name.clone(),
            is_withdrawn: entrant.withdrawn,
        };
        let competitors: Vec<_> = opened.entrants.iter().map(competitor).collect();
        let adjustments = store::tournaments::adjustments(db, id).await?;
        Ok(Tally { standings: standings(rules, &competitors, &meetings_of(&boards), &adjustments), boards })
    }

    /// `None` if the arbiter does not know them.
    async fn losses_in_men(&self, db: &mut Db, game: &Game) -> Result<Option<[u64; 2]>> {
        let score = self.score_after(db, game, game.last_standing(), Reader::Umpire, None).await?;
        let losses = score.iter().flat_map(|score| &score.sides).filter_map(|side| side.losses);
        Ok(losses.map(|losses| losses.in_men()).collect::<Vec<_>>().try_into().ok())
    }
}

/// `seats` are those of all the games, by game and number.
fn meeting(opened: &OpenTournament, pairing: &Pairing, game: Option<&Game>, seats: &[Seat]) -> Meeting {
    let Pairing { round, board, first, second, .. } = *pairing;
    let mut meeting = Meeting { round, board, first, second, ..Meeting::default() };
    let Some(game) = game else {
        meeting.names[0] = pairing.former_name.clone().unwrap_or_else(|| opened.entrant(first).name.clone());
        return meeting;
    };
    let own_seats = &seats[seats.partition_point(|seat| seat.game_id < game.id)..];
    // A substitute gets a seat only in the games that are running, so the others keep their player's name.
    meeting.names = game.sides().map(|side| {
        let mut of_game = own_seats.iter().take_while(|seat| seat.game_id == game.id);
        let holder = of_game.find(|seat| seat.side.as_ref() == Some(&side) && !seat.is_replaced);
        holder.map(|seat| seat.name.clone()).unwrap_or_default()
    });
    // While a game runs, a penalty could tell of a hidden finding.
    if game.is_over() {
        meeting.penalties = game.penalties(Told::EVERYTHING);
        if let Some(GameResult { winner, level }) = &game.status.result {
            let winning_entrant = match winner {
                Some(side) if *side == game.first_side => Some(first),
                Some(_) => second,
                None => None,
            };
            meeting.result = Some((winning_entrant, *level));
        }
    }
    meeting
}
