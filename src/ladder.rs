//! Elo ratings, worked out afresh from all of a club's results.
//!
//! A day's games are all rated from the ratings with which that day began. So the order in which results were
//! entered or corrected never matters.

use std::cmp::Reverse;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;
use skillratings::Outcomes;
use skillratings::elo::{EloConfig, EloRating, elo, expected_score};
use uuid::Uuid;

use crate::ruling::Side;

pub const FIRST_RATING: i32 = 1500;
/// The most that one game can move a rating.
pub const STAKE: i32 = 32;

pub struct RatedGame<'a> {
    pub id: Uuid,
    pub day: NaiveDate,
    /// Each side's players, of whom it has at least one.
    pub players: [&'a [Uuid]; 2],
    /// `None` for a draw.
    pub winner: Option<Side>,
}

/// What one game did to one side.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, utoipa::ToSchema)]
pub struct RatingChange {
    /// As the day began. A team has the mean of its players' ratings.
    pub before: i32,
    /// The share of a win that the two ratings gave this side.
    pub expected_percent: i32,
    /// What each of its players gained or lost.
    pub points: i32,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, utoipa::ToSchema)]
pub struct Form {
    pub rating: i32,
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub last_played: NaiveDate,
}

pub struct RatedPlayer {
    pub form: Form,
    /// The player's rating at the end of each day on which he played.
    pub history: Vec<(NaiveDate, i32)>,
}

#[derive(Default)]
pub struct Ratings {
    players: FxHashMap<Uuid, RatedPlayer>,
    changes: FxHashMap<Uuid, [RatingChange; 2]>,
}

impl Ratings {
    pub fn of(mut games: Vec<RatedGame>) -> Self {
        games.sort_unstable_by_key(|game| game.day);
        let mut ratings = Self::default();
        ratings.changes.reserve(games.len());
        for day in games.chunk_by(|first, second| first.day == second.day) {
            let changes: Vec<_> = day.iter().map(|game| ratings.rate(game)).collect();
            for (game, change) in day.iter().zip(changes) {
                ratings.apply(game, change);
            }
        }
        ratings
    }

    pub fn player(&self, id: Uuid) -> Option<&RatedPlayer> {
        self.players.get(&id)
    }

    pub fn change(&self, game: Uuid) -> Option<[RatingChange; 2]> {
        self.changes.get(&game).copied()
    }

    /// Those of `people` who have a rating, the best first, each with his place. Equal ratings share a place.
    pub fn rank<P>(&self, people: Vec<P>, id_of: impl Fn(&P) -> Uuid) -> Vec<(usize, P, Form)> {
        let with_form = |person: P| Some((self.player(id_of(&person))?.form.clone(), person));
        let mut ranked: Vec<_> = people.into_iter().filter_map(with_form).collect();
        ranked.sort_by_key(|(form, _)| Reverse(form.rating));
        let mut places = Vec::with_capacity(ranked.len());
        let mut place = 0;
        let mut rating_above = None;
        for (number, (form, person)) in (1..).zip(ranked) {
            if rating_above != Some(form.rating) {
                place = number;
                rating_above = Some(form.rating);
            }
            places.push((place, person, form));
        }
        places
    }

    fn mean_rating(&self, players: &[Uuid]) -> EloRating {
        let rating = |id: &Uuid| self.player(*id).map_or(FIRST_RATING, |player| player.form.rating);
        let total: i32 = players.iter().map(rating).sum();
        EloRating { rating: f64::from(total) / players.len() as f64 }
    }

    fn rate(&self, game: &RatedGame) -> [RatingChange; 2] {
        let [first, second] = Side::BOTH.map(|side| self.mean_rating(game.players[side]));
        let outcome = match game.winner {
            Some(Side::First) => Outcomes::WIN,
            Some(Side::Second) => Outcomes::LOSS,
            None => Outcomes::DRAW,
        };
        let (after, _) = elo(&first, &second, &outcome, &EloConfig { k: STAKE.into() });
        let whole = |number: f64| number.round() as i32;
        // Whole points, so that the changes shown add up to the rating shown.
        let points = whole(after.rating - first.rating);
        let expected_percent = whole(expected_score(&first, &second).0 * 100.0);
        [
            RatingChange { before: whole(first.rating), expected_percent, points },
            RatingChange {
                before: whole(second.rating),
                expected_percent: 100 - expected_percent,
                points: -points,
            },
        ]
    }

    fn apply(&mut self, game: &RatedGame, change: [RatingChange; 2]) {
        for side in Side::BOTH {
            for id in game.players[side] {
                let RatedPlayer { form, history } = self.players.entry(*id).or_insert_with(|| RatedPlayer {
                    form: Form { rating: FIRST_RATING, wins: 0, draws: 0, losses: 0, last_played: game.day },
                    history: Vec::new(),
                });
                form.rating += change[side].points;
                form.last_played = game.day;
                match game.winner {
                    None => form.draws += 1,
                    Some(winner) if winner == side => form.wins += 1,
                    Some(_) => form.losses += 1,
                }
                history.pop_if(|(day, _)| *day == game.day);
                history.push((game.day, form.rating));
            }
        }
        self.changes.insert(game.id, change);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const A: Uuid = Uuid::from_u128(1);
    const B: Uuid = Uuid::from_u128(2);
    const C: Uuid = Uuid::from_u128(3);
    const D: Uuid = Uuid::from_u128(4);

    fn game(id: u128, day: u32, players: [&[Uuid]; 2], winner: Option<Side>) -> RatedGame<'_> {
        let day = NaiveDate::from_ymd_opt(2026, 1, day).unwrap();
        RatedGame { id: Uuid::from_u128(id), day, players, winner }
    }

    #[test]
    fn an_upset_is_worth_more_than_an_even_game_and_a_team_has_its_mean() {
        let ratings = Ratings::of(vec![
            game(1, 1, [&[A], &[B]], Some(Side::First)),
            game(2, 2, [&[A], &[B]], Some(Side::Second)),
            game(3, 3, [&[A, B], &[C]], None),
        ]);
        let first_side = |id| ratings.change(Uuid::from_u128(id)).unwrap()[0];
        assert_eq!(first_side(1), RatingChange { before: 1500, expected_percent: 50, points: 16 });
        assert_eq!(first_side(2), RatingChange { before: 1516, expected_percent: 55, points: -17 });
        assert_eq!(first_side(3), RatingChange { before: 1500, expected_percent: 50, points: 0 });
        let ranked = ratings.rank(vec![A, B, C, D], |id| *id);
        let ranked: Vec<_> = ranked.into_iter().map(|(place, who, form)| (place, who, form.rating)).collect();
        assert_eq!(ranked, [(1, B, 1501), (2, C, 1500), (3, A, 1499)]);
    }

    #[test]
    fn a_days_games_are_rated_alike_in_any_order_and_equal_ratings_share_a_place() {
        let games = || {
            vec![
                game(1, 1, [&[A], &[B]], Some(Side::First)),
                game(2, 1, [&[B], &[C]], Some(Side::First)),
                game(3, 1, [&[D], &[C]], Some(Side::First)),
            ]
        };
        for games in [games(), games().into_iter().rev().collect()] {
            let ranked = Ratings::of(games).rank(vec![A, B, C, D], |id| *id);
            let ranked: Vec<_> = ranked.into_iter().map(|(place, _, form)| (place, form.rating)).collect();
            assert_eq!(ranked, [(1, 1516), (1, 1516), (3, 1500), (4, 1468)]);
        }
    }
}
