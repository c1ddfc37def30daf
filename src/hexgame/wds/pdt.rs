//! `.pdt`: the title's parameters. The layout comes from the publisher's note, not from a real file.

use chrono::{NaiveTime, TimeDelta};

use serde_json::{Value, json};

use super::heading::moment;
use super::lines::{Lines, Read, leading_numbers, name_after_numbers};
use super::map::LAYERS;
use crate::hexgame::model::{Clock, Edge, Parameters, Weather};
use crate::input::{Refusal, limits};

/// In the probable order of the file's rows.
const TERRAIN: [&str; 11] = [
    "blocked", "clear", "water", "woods", "orchard", "marsh", "building", "chateau", "village", "rough",
    "field",
];
/// The layer for rail, which shares its costs with paths here.
const RAIL: usize = 3;
const BARRED: i32 = 99;
const USUAL_TWILIGHT_VISIBILITY: u16 = 4;

pub struct Pdt {
    pub first_light: NaiveTime,
    dusk: NaiveTime,
    pub twilight_hours: u8,
    /// In hexes.
    pub twilight_visibility: Option<u16>,
    /// By day and at night.
    pub turn_minutes: Option<[u32; 2]>,
    /// For infantry, cavalry, artillery and wagons.
    pub allowances: Option<[u32; 4]>,
    /// A row for each terrain, each hexside and uphill, if all could be read.
    pub costs: Option<Vec<[i32; 5]>>,
    pub weather: Vec<Weather>,
    /// What the reader looked for and could not read.
    pub gaps: Vec<String>,
}

impl Pdt {
    /// Sources disagree on whether twilight comes before or after dusk. The later night accuses less.
    pub fn nightfall(&self) -> NaiveTime {
        self.dusk + TimeDelta::hours(self.twilight_hours.into())
    }

    /// As a scenario's `twilight` and `weather`.
    pub fn sight(&self) -> Vec<(&'static str, Value)> {
        let [dawn, dusk] = [self.first_light, self.dusk].map(|time| time.format("%H:%M").to_string());
        // Twilight must count even if its visibility was not read, or the weather would make it full day.
        let visibility = self.twilight_visibility.unwrap_or(USUAL_TWILIGHT_VISIBILITY);
        let twilight =
            json!({"dawn": dawn, "dusk": dusk, "hours": self.twilight_hours, "visibility": visibility});
        let weather = self.weather.iter().map(|weather| {
            let time = weather.time.format(Clock::FORMAT).to_string();
            let name = (!weather.name.is_empty()).then_some(&weather.name);
            json!({"time": time, "chance": weather.chance, "visibility": weather.visibility, "name": name})
        });
        vec![("twilight", twilight), ("weather", weather.collect())]
    }

    /// As a scenario's `parameters`.
    pub fn parameters(&self) -> Value {
        let mut movement = json!({});
        if let Some([infantry, cavalry, artillery, wagon]) = self.allowances {
            movement["allowance"] = json!({"infantry": infantry, "cavalry": cavalry, "artillery": artillery, "leader": cavalry, "wagon": wagon});
        }
        for (index, row) in self.costs.iter().flatten().enumerate() {
            let layer = index.checked_sub(TERRAIN.len());
            let edge = layer.and_then(|layer| LAYERS.get(layer));
            // No terrain, creek or high wall is free, so 0 must bar it. Another hexside may well add nothing.
            let may_be_free = layer.is_some() && !matches!(edge, Some(Edge::Creek | Edge::HighWall));
            let least = if may_be_free { 0 } else { 1 };
            let [line, column, cavalry, artillery, wagon] =
                row.map(|cost| if cost < least { BARRED } else { cost.min(BARRED) });
            let costs = json!({"line": line, "column": column, "cavalry": cavalry, "artillery": artillery, "wagon": wagon});
            match (layer, edge) {
                (None, _) => movement["terrain"][TERRAIN[index]] = costs,
                (Some(RAIL), _) => {}
                (Some(_), Some(edge)) => movement["edges"][edge.to_string()] = costs,
                (Some(_), None) => movement["uphill"] = costs,
            }
        }
        json!({"movement": movement})
    }
}

pub fn read_pdt(file: &str, bytes: &[u8]) -> Result<Pdt, Refusal> {
    let mut lines = Lines::new(file, bytes)?;
    let read = parameters(&mut lines);
    lines.finish(read)
}

fn parameters(lines: &mut Lines) -> Read<Pdt> {
    lines.numbers::<u32, 1>("the version of a parameter file")?;
    lines.expect("the title")?;
    lines.expect("the side that moves first")?;
    let line = lines.expect("dawn and dusk")?;
    let words: Vec<_> = line.split_whitespace().collect();
    let [dawn_hour, dawn_minute, dusk_hour, dusk_minute, twilight_hours] =
        lines.parse::<u8, 5>(&words, "dawn, dusk and the hours of twilight")?;
    let time = |hour: u8, minute: u8| NaiveTime::from_hms_opt(hour.into(), minute.into(), 0);
    let (Some(first_light), Some(dusk), 0..=12) =
        (time(dawn_hour, dawn_minute), time(dusk_hour, dusk_minute), twilight_hours)
    else {
        return Err(lines.fault("these are not times of day"));
    };
    let twilight_visibility = words.get(5).and_then(|word| word.parse().ok());

    let words_at = |ahead: usize| lines.peek(ahead).unwrap_or_default().split_whitespace();
    let turn_minutes = leading_numbers(words_at(0))
        .filter(|lengths: &[u32; 2]| lengths.iter().all(|minutes| (1..=1440).contains(minutes)));
    // Stacking, fractions, command radii and fatigue come between.
    let allowances = leading_numbers(words_at(5))
        .filter(|all: &[u32; 4]| all.iter().all(|points| (1..=Parameters::GREATEST).contains(points)));
    let row =
        |ahead: usize| if words_at(ahead).count() == 5 { leading_numbers(words_at(ahead)) } else { None };
    let costs: Option<_> = (0..=TERRAIN.len() + LAYERS.len()).map(|index| row(6 + index)).collect();

    let dated: Vec<_> = lines.remaining().filter(|line| looks_like_weather(line)).collect();
    let mut weather: Vec<_> = dated.iter().filter_map(|line| weather(line)).take(limits::UNITS).collect();
    let lacks_weather = weather.len() < dated.len();
    if lacks_weather {
        // A line that was not read may have ended any of the others.
        weather.iter_mut().for_each(|weather| weather.chance = weather.chance.min(99));
    }
    let parts = [
        (twilight_visibility.is_none(), "the visibility at twilight"),
        (turn_minutes.is_none(), "the lengths of turns"),
        (allowances.is_none(), "the movement allowances"),
        (costs.is_none(), "the costs of terrain, hexsides and slopes"),
        (lacks_weather, "some of the weather, so none of it is taken as certain"),
    ];
    let gaps = parts.into_iter().filter(|(is_unread, _)| *is_unread).map(|(_, part)| part.into()).collect();
    Ok(Pdt {
        first_light,
        dusk,
        twilight_hours,
        twilight_visibility,
        turn_minutes,
        allowances,
        costs,
        weather,
        gaps,
    })
}

/// A 1, and then a year.
fn looks_like_weather(line: &str) -> bool {
    matches!(leading_numbers(line.split_whitespace()), Some([1_u32, 1600..=2100]))
}

/// `1 year month day hour minute chance visibility`, then effects whose number varies, then a name.
fn weather(line: &str) -> Option<Weather> {
    let words: Vec<_> = line.split_whitespace().collect();
    let [_, year, month, day, hour, minute, chance, visibility] = leading_numbers(words.iter().copied())?;
    let time = moment([year, month, day, hour, minute])?;
    let name = name_after_numbers(&words);
    (chance <= 100).then_some(Weather { time, chance, visibility: visibility.min(limits::SETTING), name })
}
