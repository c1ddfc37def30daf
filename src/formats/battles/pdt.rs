//! `.pdt`: the title's parameters. The layout comes from the publisher's note, not from a real file.

use chrono::{NaiveTime, TimeDelta};

use super::lines::Lines;
use crate::formats::Refusal;

pub struct Pdt {
    pub first_light: NaiveTime,
    pub nightfall: NaiveTime,
    pub day_minutes: u32,
    pub night_minutes: u32,
    /// For infantry, cavalry, artillery and wagons.
    pub allowances: [u32; 4],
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
    // Sources disagree on whether twilight comes before or after dusk. The later night accuses less.
    Some(Pdt {
        first_light,
        nightfall: dusk + TimeDelta::hours(twilight.into()),
        day_minutes,
        night_minutes,
        allowances,
    })
}
