//! The standings as cells, CSV and forum text.

use super::Place;
use crate::input::spreadsheet::{as_text, csv_writer};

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
            &self.penalties_in_words(),
        ];
        cells.map(ToString::to_string)
    }

    /// The victory points, and any levels of victory.
    pub fn penalties_in_words(&self) -> String {
        match self.penalty_levels {
            0 => self.penalties.to_string(),
            1 => format!("{} and 1 level", self.penalties),
            levels => format!("{} and {levels} levels", self.penalties),
        }
    }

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
