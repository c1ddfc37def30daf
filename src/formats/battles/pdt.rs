//! `.pdt`: the title's parameters. The layout comes from the publisher's note, not from a real file.

use chrono::{NaiveTime, TimeDelta};

use serde_json::{Value, json};

use super::lines::Lines;
use super::map::LAYERS;
use crate::formats::Refusal;

/// In the probable order of the file's rows.
const TERRAIN: [&str; 11] = [
    "blocked", "clear", "water", "woods", "orchard", "marsh", "building", "chateau", "village", "rough",
    "field",
];
/// The layer for rail, which shares its costs with paths here.
const RAIL: usize = 3;
const BARRED: i32 = 99;

pub struct Pdt {
    pub first_light: NaiveTime,
    pub nightfall: NaiveTime,
    pub day_minutes: u32,
    pub night_minutes: u32,
    /// For infantry, cavalry, artillery and wagons.
    pub allowances: [u32; 4],
    /// A row for each terrain, each hexside and uphill, if all could be read.
    pub costs: Option<Vec<[i32; 5]>>,
}

impl Pdt {
    /// As a scenario's `parameters`.
    pub fn parameters(&self) -> Value {
        let [infantry, cavalry, artillery, wagon] = self.allowances;
        let allowance = json!({"infantry": infantry, "cavalry": cavalry, "artillery": artillery, "leader": cavalry, "wagon": wagon});
        let mut movement = json!({"allowance": allowance});
        for (index, row) in self.costs.iter().flatten().enumerate() {
            // No terrain is free, so 0 must bar it. A hexside may well add nothing.
            let least = i32::from(index < TERRAIN.len());
            let [line, column, cavalry, artillery, wagon] =
                row.map(|cost| if cost < least { BARRED } else { cost.min(BARRED) });
            let costs = json!({"line": line, "column": column, "cavalry": cavalry, "artillery": artillery, "wagon": wagon});
            match index.checked_sub(TERRAIN.len()).map(|layer| (layer, LAYERS.get(layer))) {
                None => movement["terrain"][TERRAIN[index]] = costs,
                Some((RAIL, _)) => {}
                Some((_, Some(edge))) => movement["edges"][edge.to_string()] = costs,
                Some((_, None)) => movement["uphill"] = costs,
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

fn parameters(lines: &mut Lines) -> Option<Pdt> {
    lines.numbers::<u32, 1>("the version of a parameter file")?;
    lines.expect("the title")?;
    lines.expect("the side that moves first")?;
    let [dawn_hour, dawn_minute, dusk_hour, dusk_minute, twilight] =
        lines.numbers::<u8, 5>("dawn, dusk and the hours of twilight")?;
    let time = |hour: u8, minute: u8| NaiveTime::from_hms_opt(hour.into(), minute.into(), 0);
    let (first_light, dusk) = time(dawn_hour, dawn_minute)
        .zip(time(dusk_hour, dusk_minute))
        .or_else(|| lines.fault("these are not times of day"))?;
    let [day_minutes, night_minutes] = lines.numbers("the minutes of a day turn and a night turn")?;
    for skipped in ["stacking", "fractions", "command radii", "fatigue"] {
        lines.expect(skipped)?;
    }
    let allowances = lines.numbers("four movement allowances")?;
    let row = |line: String| {
        line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
    };
    let costs = (0..=TERRAIN.len() + LAYERS.len()).map(|_| row(lines.next()?)).collect();
    // Sources disagree on whether twilight comes before or after dusk. The later night accuses less.
    Some(Pdt {
        first_light,
        nightfall: dusk + TimeDelta::hours(twilight.into()),
        day_minutes,
        night_minutes,
        allowances,
        costs,
    })
}
