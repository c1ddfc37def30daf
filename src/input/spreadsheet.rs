//! Reads the CSV that spreadsheets save or copy, and writes CSV that they open as it was meant.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;
use utoipa::ToSchema;

use super::printable;

/// Reading stops after this many rows with words in them, which is far more than a roster or an army has.
pub const MAX_ROWS: usize = 2048;
/// Cells further to the right are not looked at.
pub const MAX_COLUMNS: usize = 256;
/// Of two dividers that fit equally well, the later is used.
const DIVIDERS: [u8; 4] = *b",|\t;";

/// A row of a spreadsheet that has words in it.
#[derive(Serialize, ToSchema)]
pub struct SheetRow {
    /// From 1, as an editor or a spreadsheet numbers it.
    pub line: u64,
    pub cells: Vec<String>,
}

impl SheetRow {
    /// Empty if the row has no such column.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// For a note or a refusal to quote.
    pub fn in_words(&self) -> String {
        let filled: Vec<_> = self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty()).collect();
        format!("{:.80}", filled.join(", "))
    }

    fn has_words(&self) -> bool {
        self.cells.iter().any(|cell| cell.contains(char::is_alphanumeric))
    }
}

/// The rows of CSV, split by whichever divider gives the greatest `fit`.
///
/// Only the caller can tell, since it knows what the cells should hold. By its shape alone, a list of names such as
/// "Anna Example" or "Example, Anna" is a table of two columns.
pub fn read_csv<Fit: Ord>(text: &str, fit: impl Fn(&[SheetRow]) -> Fit) -> Vec<SheetRow> {
    // With any other line end, the CSV reader's count of lines is one behind.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let readings = DIVIDERS.into_iter().map(|divider| split(&text, divider));
    readings.max_by_key(|rows| fit(rows)).unwrap_or_default()
}

/// The rows of CSV that has some of these `headings` in one of its rows.
pub fn read_csv_headed(text: &str, headings: &[&str]) -> Vec<SheetRow> {
    let keys: BTreeSet<_> =
        headings.iter().map(|heading| heading_key(heading)).filter(|key| !key.is_empty()).collect();
    let headings_in =
        |row: &SheetRow| row.cells.iter().filter(|cell| keys.contains(&heading_key(cell))).count();
    read_csv(text, |rows| {
        let most_headings = rows.iter().map(headings_in).max();
        // Every divider finds a lone heading, and then no cell should be split.
        let cells: usize = rows.iter().map(|row| row.cells.len()).sum();
        (most_headings, Reverse(cells))
    })
}

fn split(text: &str, divider: u8) -> Vec<SheetRow> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(divider)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| SheetRow {
        line: record.position().map_or(0, |position| line_at(position, text)),
        cells: record.iter().take(MAX_COLUMNS).map(tidy).collect(),
    };
    reader.records().flatten().map(row).filter(SheetRow::has_words).take(MAX_ROWS).collect()
}

/// The CSV reader gives a record's position as before any empty lines above it.
fn line_at(position: &csv::Position, text: &str) -> u64 {
    let empty_lines = text.bytes().skip(position.byte() as usize).take_while(|byte| *byte == b'\n').count();
    position.line() + empty_lines as u64
}

/// A cell as one line, with single spaces and no invisible characters.
pub fn tidy(cell: &str) -> String {
    printable(&cell.replace(['\u{200b}', '\u{feff}'], "")).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A heading in small letters, with no spaces or stops. Digits stay, since "Player 2" is a name.
pub fn heading_key(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
}

/// It writes a byte-order mark, or Excel would misread accents.
pub fn csv_writer() -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::from("\u{feff}"))
}

/// A user's text as a cell, which a spreadsheet must not run as a formula.
pub fn as_text(text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(text: &str) -> Vec<Vec<String>> {
        read_csv_headed(text, &["name", "Stand width"]).into_iter().map(|row| row.cells).collect()
    }

    #[test]
    fn the_divider_is_the_one_that_parts_the_headings() {
        for text in [
            "Name\tStand width\r\nGrenzer, 1st\t37,5\r\n",
            "Name;Stand width\nGrenzer, 1st;37,5",
            "Name,Stand width\n\n\"Grenzer,\n1st\",\"37,5\"",
        ] {
            assert_eq!(cells(text), [["Name", "Stand width"], ["Grenzer, 1st", "37,5"]], "{text}");
        }
    }

    #[test]
    fn the_cells_under_a_lone_heading_are_not_split() {
        assert_eq!(cells("Name\nGrenzer; 1st\nGrenzer, 2nd"), [["Name"], ["Grenzer; 1st"], ["Grenzer, 2nd"]]);
    }
}
