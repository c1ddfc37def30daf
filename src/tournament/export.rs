//! The standings as cells, CSV and forum text.

use super::Place;
use crate::input::spreadsheet::{as_text, csv_writer};

const NAME_COLUMN: usize = 1;

impl Place {
    pub const HEADINGS: [&str; 7] =
        ["Rank", "Name", "Points", "Head to head", "Opposition", "Major victories", "Penalties"];

    /// In the order of [`Self::HEADINGS`].
    pub fn cells(&self) -> [String; 7] {
        [
            self.rank.to_string(),
            self.name.clone(),
            self.points.to_string(),
            self.head_to_head.to_string(),
            self.opposition.to_string(),
            self.major_victories.to_string(),
            self.penalties_in_words(),
        ]
    }

    /// The victory points, and any levels of victory.
    pub fn penalties_in_words(&self) -> String {
        match self.penalty_levels {
            0 => self.penalties.to_string(),
            1 => format!("{} and 1 level", self.penalties),
            levels => format!("{} and {levels} levels", self.penalties),
        }
    }

    /// Such as "4 (round 1, bye) + 2 (round 2, draw against Ney)".
    pub fn arithmetic(&self) -> String {
        self.lines
            .iter()
            .map(|line| format!("{} ({})", line.points, line.reason))
            .collect::<Vec<_>>()
            .join(" + ")
    }
}

pub fn as_csv(places: &[Place]) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv_writer();
    csv.write_record(Place::HEADINGS.into_iter().chain(["Arithmetic"]))?;
    for place in places {
        let mut cells = place.cells();
        cells[NAME_COLUMN] = as_text(place.name.clone());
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
    let mut table = String::new();
    for row in &rows {
        let mut cells = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let width = width(column);
            cells.push(if column == NAME_COLUMN {
                format!("{:width$}", plain(cell))
            } else {
                format!("{cell:>width$}")
            });
        }
        table += &cells.join("  ");
        table += "\n";
    }
    format!("[b]{}[/b]\n[code]\n{table}[/code]\n", plain(title))
}
