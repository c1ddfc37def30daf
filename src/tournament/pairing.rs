//! Who plays whom in the next round.

use std::collections::BTreeSet;

use super::{Bracket, Meeting, Rules, System};

/// The first plays the side that moves first. With no second, it is a bye.
pub type Pair = (i32, Option<i32>);

/// Steps of the search for a Swiss round with no rematch.
const EFFORT: u32 = 200_000;

/// `ranked` are those still in, best first. `field` is how many have ever entered.
pub fn pair(
    rules: &Rules,
    round: i32,
    field: i32,
    ranked: &[i32],
    earlier: &[Meeting],
) -> Result<Vec<Pair>, String> {
    let open = earlier.iter().filter(|meeting| meeting.is_open()).count();
    let is_game =
        |pair: &[Option<i32>; 2]| pair.iter().all(|place| place.is_some_and(|own| ranked.contains(&own)));
    let places = match rules.format {
        System::Own => return Err("This tournament uses your own pairings, so give them.".into()),
        System::RoundRobin => circle(round, field, earlier)
            .filter(|pairs| pairs.iter().any(is_game))
            .or_else(|| still_to_meet(ranked, earlier))
            .ok_or("Every round has been made: everyone has met everyone.")?,
        _ if open > 0 => {
            return Err(format!("The next round depends on results. Games with none yet: {open}."));
        }
        System::Knockout => knockout(rules, round, field, ranked, earlier),
        System::Swiss => swiss(ranked, earlier)
            .ok_or("There is no round left without a rematch. Give your own pairings.")?,
    };
    let firsts = |entrant: i32| {
        let games = earlier.iter().filter(|meeting| meeting.second.is_some() && meeting.has(entrant));
        games.map(|meeting| if meeting.first == entrant { 1 } else { -1 }).sum::<i32>()
    };
    let pairs = places.into_iter().filter_map(|places| {
        match places.map(|place| place.filter(|entrant| ranked.contains(entrant))) {
            [Some(first), Some(second)] if firsts(first) > firsts(second) => Some((second, Some(first))),
            [Some(first), second] | [second @ None, Some(first)] => Some((first, second)),
            [None, None] => None,
        }
    });
    let pairs: Vec<_> = pairs.collect();
    if pairs.len() < 2 && pairs.iter().all(|(_, second)| second.is_none()) {
        Err("Nobody is left to pair.".into())
    } else {
        Ok(pairs)
    }
}

/// One stays put and the rest go round. `None` once it has come full circle, or would make a rematch.
fn circle(round: i32, field: i32, earlier: &[Meeting]) -> Option<Vec<[Option<i32>; 2]>> {
    let circle = field + field % 2 - 1;
    let at = |place: i32| if place == 0 { 1 } else { (place - 1 + round - 1) % circle + 2 };
    let pair = |place| [at(place), at(circle - place)].map(|entrant| (entrant <= field).then_some(entrant));
    let pairs: Vec<_> = (0..=circle / 2).take_while(|_| round <= circle).map(pair).collect();
    let is_rematch = |[first, second]: &[Option<i32>; 2]| {
        first.zip(*second).is_some_and(|(first, second)| have_met(first, second, earlier))
    };
    Some(pairs).filter(|pairs| !pairs.is_empty() && !pairs.iter().any(is_rematch))
}

/// After a late entry or the organiser's own pairings. Those with the most opponents left are paired first.
fn still_to_meet(active: &[i32], earlier: &[Meeting]) -> Option<Vec<[Option<i32>; 2]>> {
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
    Some(pairs).filter(|pairs| !pairs.is_empty())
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

/// Seeds are placed so that the best meet last, and byes go to them.
fn knockout(
    rules: &Rules,
    round: i32,
    field: i32,
    ranked: &[i32],
    earlier: &[Meeting],
) -> Vec<[Option<i32>; 2]> {
    let mut line: Vec<_> = Bracket::of(rules, earlier).round(round - 1).map(|tie| tie.winner).collect();
    if round == 1 {
        let (seeds, mut order): (Vec<_>, _) =
            ((1..=field).filter(|entrant| ranked.contains(entrant)).collect(), vec![0]);
        while order.len() < seeds.len() {
            order = order.iter().flat_map(|seed| [*seed, 2 * order.len() - 1 - seed]).collect();
        }
        line = order.into_iter().map(|seed| seeds.get(seed).copied()).collect();
    }
    line.chunks(2).map(|pair| [pair[0], pair.get(1).copied().flatten()]).collect()
}

/// Each meets the nearest below him that he has not met. The bye goes to the lowest who has had none.
fn swiss(ranked: &[i32], earlier: &[Meeting]) -> Option<Vec<[Option<i32>; 2]>> {
    fn search(left: &[i32], earlier: &[Meeting], effort: &mut u32) -> Option<Vec<[Option<i32>; 2]>> {
        let Some((&first, rest)) = left.split_first() else { return Some(Vec::new()) };
        for &second in rest.iter().filter(|second| !have_met(first, **second, earlier)) {
            *effort = effort.checked_sub(1)?;
            if let Some(mut pairs) = search(&without(rest, second), earlier, effort) {
                pairs.insert(0, [Some(first), Some(second)]);
                return Some(pairs);
            }
        }
        None
    }
    fn without(entrants: &[i32], left_out: i32) -> Vec<i32> {
        entrants.iter().copied().filter(|entrant| *entrant != left_out).collect()
    }
    let effort = &mut { EFFORT };
    if ranked.len().is_multiple_of(2) {
        return search(ranked, earlier, effort);
    }
    let mut resters: Vec<_> = ranked.iter().rev().copied().collect();
    resters.sort_by_key(|entrant| {
        earlier.iter().filter(|meeting| meeting.second.is_none() && meeting.has(*entrant)).count()
    });
    resters.into_iter().find_map(|rester| {
        Some([search(&without(ranked, rester), earlier, effort)?, vec![[Some(rester), None]]].concat())
    })
}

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
