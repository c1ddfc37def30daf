//! The standings, with their arithmetic.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use utoipa::ToSchema;

use super::{Meeting, Rules, System, knockout_winner};

/// The fields after `points` break ties, in order.
#[derive(Serialize, ToSchema)]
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
    /// Victory points forfeited by rulings. Fewer is better.
    pub penalties: u64,
    /// What adds up to `points`.
    pub lines: Vec<Line>,
}

#[derive(Serialize, ToSchema)]
pub struct Line {
    pub points: i32,
    pub reason: String,
}

/// `adjustments` are the organiser's: an entrant, points and a reason.
pub fn standings(
    rules: &Rules,
    entrants: &[(i32, String)],
    meetings: &[Meeting],
    adjustments: &[(i32, i32, String)],
) -> Vec<Place> {
    let meetings = &without_uneven_byes(rules, meetings);
    let name = |number: i32| entrants.iter().find(|(own, _)| *own == number).map_or("", |(_, name)| name);
    let place = |&(entrant, ref own_name): &(i32, String)| {
        let played = meetings.iter().filter_map(|meeting| {
            let (points, what) = meeting.score(entrant, rules)?;
            let against = meeting
                .opponent_of(entrant)
                .map(|other| format!(" against {}", name(other)))
                .unwrap_or_default();
            Some(Line { points, reason: format!("round {}, {what}{against}", meeting.round) })
        });
        let adjusted = adjustments
            .iter()
            .filter(|(own, ..)| *own == entrant)
            .map(|(_, points, reason)| Line { points: *points, reason: reason.clone() });
        let lines: Vec<_> = played.chain(adjusted).collect();
        Place {
            rank: 0,
            entrant,
            name: own_name.clone(),
            points: lines.iter().map(|line| line.points).sum(),
            head_to_head: 0,
            opposition: 0,
            major_victories: meetings
                .iter()
                .filter(|meeting| meeting.result == Some((Some(entrant), crate::record::Victory::Major)))
                .count(),
            penalties: meetings.iter().map(|meeting| meeting.penalty_of(entrant)).sum(),
            lines,
        }
    };
    let mut places: Vec<_> = entrants.iter().map(place).collect();
    let points: BTreeMap<_, _> = places.iter().map(|place| (place.entrant, place.points)).collect();
    for place in &mut places {
        for meeting in meetings {
            let Some(((scored, _), other)) =
                meeting.score(place.entrant, rules).zip(meeting.opponent_of(place.entrant))
            else {
                continue;
            };
            place.head_to_head += if points.get(&other) == Some(&place.points) { scored } else { 0 };
            place.opposition += points.get(&other).unwrap_or(&0);
        }
    }
    let merit = |place: &Place| {
        // In a knockout, going further counts before any points.
        let rounds =
            meetings.iter().filter(|meeting| rules.format == System::Knockout && meeting.has(place.entrant));
        let last = rounds.clone().map(|meeting| meeting.round).max();
        let in_last: Vec<_> = rounds.filter(|meeting| Some(meeting.round) == last).collect();
        let goes_on = knockout_winner(rules, &in_last) == Some(place.entrant);
        let in_last: i32 = in_last
            .iter()
            .filter_map(|meeting| meeting.score(place.entrant, rules))
            .map(|(points, _)| points)
            .sum();
        (
            Reverse((
                last,
                goes_on,
                in_last,
                place.points,
                place.head_to_head,
                place.opposition,
                place.major_victories,
            )),
            place.penalties,
        )
    };
    places.sort_by_cached_key(|place| (merit(place), place.entrant));
    for index in 0..places.len() {
        let is_level = index > 0 && merit(&places[index - 1]) == merit(&places[index]);
        places[index].rank = if is_level { places[index - 1].rank } else { index + 1 };
    }
    places
}

/// Byes in a round robin fall to everyone alike, unless someone has come in after the first round.
fn without_uneven_byes(rules: &Rules, meetings: &[Meeting]) -> Vec<Meeting> {
    let players = |meeting: &Meeting| [Some(meeting.first), meeting.second].into_iter().flatten();
    let starters: BTreeSet<_> =
        meetings.iter().filter(|meeting| meeting.round == 1).flat_map(players).collect();
    let are_uneven = rules.format == System::RoundRobin
        && meetings.iter().flat_map(players).any(|entrant| !starters.contains(&entrant));
    meetings.iter().filter(|meeting| meeting.second.is_some() || !are_uneven).cloned().collect()
}

impl Place {
    pub const HEADINGS: [&str; 7] =
        ["Rank", "Name", "Points", "Head to head", "Opposition", "Major victories", "Penalties"];

    pub fn cells(&self) -> [String; 7] {
        let cells: [&dyn ToString; 7] = [
            &self.rank,
            &self.name,
            &self.points,
            &self.head_to_head,
            &self.opposition,
            &self.major_victories,
            &self.penalties,
        ];
        cells.map(ToString::to_string)
    }

    pub fn arithmetic(&self) -> String {
        self.lines
            .iter()
            .map(|line| format!("{} ({})", line.points, line.reason))
            .collect::<Vec<_>>()
            .join(" + ")
    }
}

/// With a byte-order mark, or Excel would misread accents.
pub fn as_csv(places: &[Place]) -> anyhow::Result<Vec<u8>> {
    let as_text = |text: String| {
        if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
    };
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::from("\u{feff}"));
    csv.write_record(Place::HEADINGS.into_iter().chain(["Arithmetic"]))?;
    for place in places {
        let mut cells = place.cells();
        cells[1] = as_text(place.name.clone());
        csv.write_record(cells.into_iter().chain([as_text(place.arithmetic())]))?;
    }
    Ok(csv.into_inner()?)
}

/// BBCode. Square brackets in names would be read as tags.
pub fn as_forum_text(title: &str, places: &[Place]) -> String {
    let plain = |text: &str| text.replace('[', "(").replace(']', ")");
    let rows: Vec<_> =
        [Place::HEADINGS.map(String::from)].into_iter().chain(places.iter().map(Place::cells)).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let line = |row: &[String; 7]| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            if column == 1 {
                format!("{:1$}", plain(cell), width(1))
            } else {
                format!("{cell:>0$}", width(column))
            }
        });
        cells.collect::<Vec<_>>().join("  ") + "\n"
    };
    format!("[b]{}[/b]\n[code]\n{}[/code]\n", plain(title), rows.iter().map(line).collect::<String>())
}
