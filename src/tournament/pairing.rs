//! Who plays whom in the next round.

use std::collections::BTreeSet;

use super::{Bracket, Meeting, Rules, System};

/// The first plays the side that moves first. With no second, it is a bye.
pub type Pair = (i32, Option<i32>);

/// Two places at a board, before those who have withdrawn are taken out and the sides are chosen.
type Board = [Option<i32>; 2];

/// The search for a Swiss round with no rematch gives up after this many steps.
const SWISS_SEARCH_STEPS: u32 = 200_000;

/// `ranked` are those still in, best first. `field` is how many have ever entered.
pub fn pair(
    rules: &Rules,
    round: i32,
    field: i32,
    ranked: &[i32],
    earlier: &[Meeting],
) -> Result<Vec<Pair>, String> {
    let open = earlier.iter().filter(|meeting| meeting.is_open()).count();
    let boards = match rules.format {
        System::Own => return Err("This tournament uses your own pairings, so give them.".into()),
        System::RoundRobin => round_robin(round, field, ranked, earlier)
            .ok_or("Every round has been made: everyone has met everyone.")?,
        _ if open > 0 => {
            return Err(format!("The next round depends on results. Games with none yet: {open}."));
        }
        System::Knockout => knockout(rules, round, field, ranked, earlier),
        System::Swiss => swiss(ranked, earlier)
            .ok_or("There is no round left without a rematch. Give your own pairings.")?,
    };
    let mut pairs = Vec::new();
    for board in boards {
        let still_in: Vec<_> =
            board.into_iter().flatten().filter(|entrant| ranked.contains(entrant)).collect();
        match still_in[..] {
            // Whoever has moved first less often does so now.
            [one, other] if first_moves(one, earlier) > first_moves(other, earlier) => {
                pairs.push((other, Some(one)))
            }
            [one, other] => pairs.push((one, Some(other))),
            [alone] => pairs.push((alone, None)),
            _ => {}
        }
    }
    match pairs[..] {
        [] | [(_, None)] => Err("Nobody is left to pair.".into()),
        _ => Ok(pairs),
    }
}

/// How many more games an entrant has played as the first side than as the second.
fn first_moves(entrant: i32, earlier: &[Meeting]) -> i32 {
    let games = earlier.iter().filter(|meeting| !meeting.is_bye() && meeting.has(entrant));
    games.map(|game| if game.first == entrant { 1 } else { -1 }).sum()
}

/// The circle's next round, if that has a game and no rematch. Otherwise whoever has still to meet.
fn round_robin(round: i32, field: i32, active: &[i32], earlier: &[Meeting]) -> Option<Vec<Board>> {
    let boards = circle(round, field);
    let games = || boards.iter().filter_map(|[first, second]| Some(((*first)?, (*second)?)));
    let has_game = games().any(|(first, second)| active.contains(&first) && active.contains(&second));
    let has_rematch = games().any(|(first, second)| have_met(first, second, earlier));
    if has_game && !has_rematch { Some(boards) } else { still_to_meet(active, earlier) }
}

/// Entrant 1 stays put, and the rest go round by one place each round. It is empty once they have come full circle.
fn circle(round: i32, field: i32) -> Vec<Board> {
    // An odd field is made even by an empty place, whose opponent has the bye.
    let moving = field + field % 2 - 1;
    if round > moving {
        return Vec::new();
    }
    let entrant_at = |place: i32| {
        let entrant = if place == 0 { 1 } else { (place - 1 + round - 1) % moving + 2 };
        if entrant <= field { Some(entrant) } else { None }
    };
    (0..=moving / 2).map(|place| [entrant_at(place), entrant_at(moving - place)]).collect()
}

/// After a late entry or the organiser's own pairings. Those with the most opponents left are paired first.
fn still_to_meet(active: &[i32], earlier: &[Meeting]) -> Option<Vec<Board>> {
    let met = pairs_that_met(earlier);
    let may_meet = |first: i32, second: i32| first != second && !met.contains(&(first, second));
    let mut waiting = active.to_vec();
    waiting.sort_by_cached_key(|own| (active.iter().filter(|other| may_meet(*own, **other)).count(), -own));
    let mut pairs = Vec::new();
    while let Some(first) = waiting.pop() {
        if let Some(place) = waiting.iter().rposition(|second| may_meet(first, *second)) {
            pairs.push([Some(first), Some(waiting.remove(place))]);
        }
    }
    if pairs.is_empty() { None } else { Some(pairs) }
}

/// Each pair, both ways round.
fn pairs_that_met(earlier: &[Meeting]) -> BTreeSet<(i32, i32)> {
    let games = earlier.iter().filter_map(|meeting| Some((meeting.first, meeting.second?)));
    games.flat_map(|(first, second)| [(first, second), (second, first)]).collect()
}

pub fn have_all_met(active: &[i32], earlier: &[Meeting]) -> bool {
    let met = pairs_that_met(earlier);
    active.iter().all(|own| active.iter().all(|other| own == other || met.contains(&(*own, *other))))
}

fn have_met(first: i32, second: i32, earlier: &[Meeting]) -> bool {
    earlier.iter().any(|meeting| meeting.opponent_of(first) == Some(second))
}

/// In the first round the seeds meet, and after that the winners of neighbouring boards.
fn knockout(rules: &Rules, round: i32, field: i32, ranked: &[i32], earlier: &[Meeting]) -> Vec<Board> {
    let line: Vec<_> = if round == 1 {
        let seeds: Vec<_> = (1..=field).filter(|entrant| ranked.contains(entrant)).collect();
        seeded_line(&seeds)
    } else {
        Bracket::of(rules, earlier).round(round - 1).map(|tie| tie.winner).collect()
    };
    line.chunks(2).map(|pair| [pair[0], pair.get(1).copied().flatten()]).collect()
}

/// Places the seeds so that the best meet last, and byes go to them. Eight stand as 1, 8, 4, 5, 2, 7, 3, 6.
fn seeded_line(seeds: &[i32]) -> Vec<Option<i32>> {
    let mut order = vec![0];
    while order.len() < seeds.len() {
        let last = 2 * order.len() - 1;
        order = order.iter().flat_map(|seed| [*seed, last - seed]).collect();
    }
    order.into_iter().map(|seed| seeds.get(seed).copied()).collect()
}

/// Each meets the nearest below him that he has not met. The bye goes to the lowest who has had none.
fn swiss(ranked: &[i32], earlier: &[Meeting]) -> Option<Vec<Board>> {
    let mut steps_left = SWISS_SEARCH_STEPS;
    if ranked.len().is_multiple_of(2) {
        return without_rematch(ranked, earlier, &mut steps_left);
    }
    let byes_of =
        |entrant: &i32| earlier.iter().filter(|meeting| meeting.is_bye() && meeting.has(*entrant)).count();
    let mut for_the_bye: Vec<_> = ranked.iter().rev().copied().collect();
    for_the_bye.sort_by_key(byes_of);
    for resting in for_the_bye {
        if let Some(mut boards) = without_rematch(&without(ranked, resting), earlier, &mut steps_left) {
            boards.push([Some(resting), None]);
            return Some(boards);
        }
    }
    None
}

/// Pairs the best with the nearest whom he has not met, and goes back on that if the rest cannot then be paired.
fn without_rematch(ranked: &[i32], earlier: &[Meeting], steps_left: &mut u32) -> Option<Vec<Board>> {
    let Some((&first, rest)) = ranked.split_first() else { return Some(Vec::new()) };
    for &second in rest.iter().filter(|second| !have_met(first, **second, earlier)) {
        *steps_left = steps_left.checked_sub(1)?;
        if let Some(mut boards) = without_rematch(&without(rest, second), earlier, steps_left) {
            boards.insert(0, [Some(first), Some(second)]);
            return Some(boards);
        }
    }
    None
}

fn without(entrants: &[i32], left_out: i32) -> Vec<i32> {
    entrants.iter().copied().filter(|entrant| *entrant != left_out).collect()
}

/// Checks pairings that the organiser gives.
pub fn check_own(pairs: &[Pair], active: &[i32]) -> Result<(), String> {
    let named: Vec<_> = pairs.iter().flat_map(|(first, second)| [Some(*first), *second]).flatten().collect();
    for (place, entrant) in named.iter().enumerate() {
        if !active.contains(entrant) {
            return Err(format!("There is no entrant {entrant} still in the tournament."));
        } else if named[..place].contains(entrant) {
            return Err(format!("Entrant {entrant} is paired twice."));
        }
    }
    if pairs.is_empty() { Err("Give at least one pair.".into()) } else { Ok(()) }
}
