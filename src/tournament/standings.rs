//! The standings, with their arithmetic. They depend only on how things now stand, and not on how they came to.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use utoipa::ToSchema;

use super::pairing::have_all_met;
use super::{Bracket, Meeting, Rules, System, round_robin};
use crate::record::{Penalty, Victory};

/// The fields after `points` break ties, in order.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Ranking)]
pub struct Place {
    /// Those level on every count share one.
    pub rank: usize,
    pub entrant: i32,
    pub name: String,
    pub points: i32,
    /// Points against those who have the same.
    pub head_to_head: i32,
    /// The sum of the opponents' points.
    pub opposition: i32,
    pub major_victories: usize,
    /// Levels of victory that the book's penalties took in finished games. Fewer is better.
    pub penalty_levels: u32,
    /// Victory points that the book's penalties and rulings took in finished games. Fewer is better.
    pub penalties: u64,
    /// What adds up to `points`.
    pub lines: Vec<Line>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Line {
    pub points: i32,
    pub reason: String,
}

pub struct Competitor {
    pub number: i32,
    pub name: String,
    pub is_withdrawn: bool,
}

/// How a tournament stands.
pub struct Standings {
    /// The best first.
    pub places: Vec<Place>,
    /// Empty, but in a knockout.
    pub bracket: Bracket,
    /// Whether its format has anyone left to pair, now or once the results are in.
    pub has_rounds_left: bool,
    pub is_over: bool,
    /// Once it is over. Several, if they are level on every count.
    pub winners: Vec<i32>,
}

/// `adjustments` are the organiser's: an entrant, points and a reason.
pub fn standings(
    rules: &Rules,
    entrants: &[Competitor],
    meetings: &[Meeting],
    adjustments: &[(i32, i32, String)],
) -> Standings {
    let (mut active, mut withdrawn) = (Vec::new(), Vec::new());
    for entrant in entrants {
        if entrant.is_withdrawn {
            withdrawn.push(entrant.number);
        } else {
            active.push(entrant.number);
        }
    }
    let counting = Counting::of(rules, &withdrawn, &active, meetings);
    let counted: Vec<_> = meetings.iter().filter(|meeting| counting.counts(meeting)).collect();
    let mut places: Vec<_> =
        entrants.iter().map(|entrant| counting.place(entrant, meetings, adjustments)).collect();
    add_tie_breaks(rules, &mut places, &counted);

    let is_knockout = rules.format == System::Knockout;
    let bracket = if is_knockout { Bracket::of(rules, meetings) } else { Bracket::default() };
    let champion = bracket.champion(&active);
    rank(&mut places, &bracket, champion, &counting.dropouts);

    let has_rounds_left = match rules.format {
        System::Own => true,
        System::Knockout => bracket.needs_another_round(&active),
        System::RoundRobin | System::Swiss => meetings.is_empty() || !have_all_met(&active, meetings),
    };
    let is_over = !has_rounds_left && !counted.iter().any(|meeting| meeting.is_open());
    let winners = if !is_over {
        Vec::new()
    } else if is_knockout {
        champion.into_iter().collect()
    } else {
        places.iter().filter(|place| place.rank == 1).map(|place| place.entrant).collect()
    };
    Standings { places, bracket, has_rounds_left, is_over, winners }
}

/// Which meetings score. Outside a round robin, all do.
struct Counting<'a> {
    rules: &'a Rules,
    dropouts: BTreeSet<i32>,
    byes_score: bool,
}

impl<'a> Counting<'a> {
    fn of(rules: &'a Rules, withdrawn: &[i32], active: &[i32], meetings: &[Meeting]) -> Self {
        if rules.format != System::RoundRobin {
            return Self { rules, dropouts: BTreeSet::new(), byes_score: true };
        }
        let dropouts = round_robin::dropouts(withdrawn, active, meetings);
        let byes_score = dropouts.is_empty() && round_robin::are_byes_even(meetings);
        Self { rules, dropouts, byes_score }
    }

    fn counts(&self, meeting: &Meeting) -> bool {
        if meeting.is_bye() {
            self.byes_score
        } else {
            !meeting.entrants().any(|entrant| self.dropouts.contains(&entrant))
        }
    }

    /// An entrant's place, as yet with no rank, and none of the tie-breaks that need the others' points.
    fn place(&self, entrant: &Competitor, meetings: &[Meeting], adjustments: &[(i32, i32, String)]) -> Place {
        let number = entrant.number;
        let own: Vec<_> = meetings.iter().filter(|meeting| meeting.has(number)).collect();
        let mut lines: Vec<_> = own.iter().filter_map(|meeting| self.line(entrant, meeting)).collect();
        for (_, points, reason) in adjustments.iter().filter(|(adjusted, ..)| *adjusted == number) {
            lines.push(Line { points: *points, reason: reason.clone() });
        }
        let counted = || own.iter().filter(|meeting| self.counts(meeting));
        let penalty: Penalty = counted().map(|meeting| meeting.penalty_of(number)).sum();
        Place {
            rank: 0,
            entrant: number,
            name: entrant.name.clone() + if entrant.is_withdrawn { " (withdrawn)" } else { "" },
            points: lines.iter().map(|line| line.points).sum(),
            head_to_head: 0,
            opposition: 0,
            major_victories: counted()
                .filter(|game| game.result == Some((Some(number), Victory::Major)))
                .count(),
            penalty_levels: penalty.levels,
            penalties: penalty.points,
            lines,
        }
    }

    fn line(&self, entrant: &Competitor, meeting: &Meeting) -> Option<Line> {
        let (points, what) = meeting.score(entrant.number, self.rules)?;
        let mut reason = format!("round {}, {what}", meeting.round);
        if let Some(opponent) = meeting.opponent_of(entrant.number) {
            reason += &format!(" against {}", meeting.name_of(opponent));
        }
        let player = meeting.name_of(entrant.number);
        if player != entrant.name {
            reason += &format!(", by {player}");
        }
        if self.counts(meeting) {
            Some(Line { points, reason })
        } else if meeting.is_bye() {
            None
        } else {
            Some(Line { points: 0, reason: reason + ", not counted after a withdrawal" })
        }
    }
}

fn add_tie_breaks(rules: &Rules, places: &mut [Place], counted: &[&Meeting]) {
    let points: BTreeMap<_, _> = places.iter().map(|place| (place.entrant, place.points)).collect();
    for place in places {
        for meeting in counted {
            let Some(opponent) = meeting.opponent_of(place.entrant) else { continue };
            let Some((scored, _)) = meeting.score(place.entrant, rules) else { continue };
            let opponents_points = points.get(&opponent).copied().unwrap_or(0);
            if opponents_points == place.points {
                place.head_to_head += scored;
            }
            place.opposition += opponents_points;
        }
    }
}

/// All that decides a place, in order. More is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    has_stayed_in: bool,
    is_champion: bool,
    /// In a knockout, going further counts before any points.
    last_tie: Option<LastTie>,
    points: i32,
    head_to_head: i32,
    opposition: i32,
    major_victories: usize,
    penalty: Reverse<Penalty>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LastTie {
    round: i32,
    is_unbeaten: bool,
    points: i32,
}

fn last_tie(bracket: &Bracket, entrant: i32) -> Option<LastTie> {
    bracket.0.iter().rev().find_map(|tie| {
        let points = tie.player(entrant)?.points;
        Some(LastTie { round: tie.round, is_unbeaten: !tie.is_lost_by(entrant), points })
    })
}

/// Sorts the places, the best first, and gives each its rank.
fn rank(places: &mut [Place], bracket: &Bracket, champion: Option<i32>, dropouts: &BTreeSet<i32>) {
    let merit = |place: &Place| Merit {
        has_stayed_in: !dropouts.contains(&place.entrant),
        is_champion: champion == Some(place.entrant),
        last_tie: last_tie(bracket, place.entrant),
        points: place.points,
        head_to_head: place.head_to_head,
        opposition: place.opposition,
        major_victories: place.major_victories,
        penalty: Reverse(Penalty { levels: place.penalty_levels, points: place.penalties }),
    };
    places.sort_by_cached_key(|place| (Reverse(merit(place)), place.entrant));
    for index in 0..places.len() {
        let is_level = index > 0 && merit(&places[index - 1]) == merit(&places[index]);
        places[index].rank = if is_level { places[index - 1].rank } else { index + 1 };
    }
}
