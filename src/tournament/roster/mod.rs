//! Reads a list of people from CSV or an Excel workbook. Whatever is not taken is named in a note.

mod columns;
mod workbook;

use serde::Serialize;
use utoipa::ToSchema;

use self::columns::{Columns, has_address, holds_address};
use crate::input::spreadsheet::{MAX_ROWS, SheetRow, read_csv};
use crate::input::{Refusal, is_address, is_same_address, is_same_name, limits, listed, text_of};

pub const MAX_ENTRANTS: usize = 512;

#[derive(Debug, Serialize, ToSchema)]
pub struct Roster {
    pub people: Vec<Entered>,
    /// Sentences on what the file holds that was not taken.
    pub notes: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Entered {
    pub name: String,
    pub email: Option<String>,
}

pub fn read_roster(file: &str, bytes: &[u8]) -> Result<Roster, Refusal> {
    if workbook::is_workbook(bytes) {
        return read_workbook(file, bytes);
    }
    // The right divider splits the heading, and leaves addresses in cells of their own.
    let rows = read_csv(&text_of(file, bytes)?, |rows| (heading_width(rows), lone_addresses(rows)));
    read_rows(file, &rows)
}

/// Reads the sheet that looks most like a roster.
fn read_workbook(file: &str, bytes: &[u8]) -> Result<Roster, Refusal> {
    let sheets = workbook::read_sheets(file, bytes)?;
    // Reversed, so that the first of two equal sheets is chosen.
    let likeliest = sheets
        .iter()
        .rev()
        .max_by_key(|sheet| (lone_addresses(&sheet.rows) > 0, heading_width(&sheet.rows) > 0));
    let chosen = likeliest.ok_or_else(|| Refusal::of(file, "", "the workbook is empty"))?;
    let mut roster = read_rows(file, &chosen.rows)?;
    if sheets.len() > 1 {
        let others = sheets.iter().filter(|sheet| sheet.name != chosen.name);
        let others = listed(others.map(|sheet| format!("\"{}\"", sheet.name)));
        roster.notes.insert(0, format!("Only the sheet \"{}\" was read, and not {others}.", chosen.name));
    }
    Ok(roster)
}

/// How many cells the heading has, or 0 if none is found.
fn heading_width(rows: &[SheetRow]) -> usize {
    let heading = Columns::find(rows).and_then(|columns| columns.heading);
    heading.map_or(0, |place| rows[place].cells.len())
}

/// How many cells hold an address and nothing else.
fn lone_addresses(rows: &[SheetRow]) -> usize {
    let is_lone_address = |cell: &&String| cell.contains('@') && !cell.contains([',', ';', '|', ' ']);
    rows.iter().flat_map(|row| &row.cells).filter(is_lone_address).count()
}

fn read_rows(file: &str, rows: &[SheetRow]) -> Result<Roster, Refusal> {
    let columns = Columns::find(rows)
        .ok_or_else(|| Refusal::of(file, "", "head the columns \"name\" and \"email\""))?;
    let mut notes = Vec::new();
    let people_rows = rows_of_people(rows, &columns, &mut notes);
    if rows.len() == MAX_ROWS || !(1..=MAX_ENTRANTS).contains(&people_rows.len()) {
        return Err(Refusal::of(file, "", format!("a roster has from 1 to {MAX_ENTRANTS} people")));
    }
    let mut people = Vec::new();
    let mut refusal = Refusal::default();
    for row in people_rows {
        match person(row, &columns).and_then(|new| check_is_new(new, &people)) {
            Ok(new) => {
                if new.email.is_none() && has_address(row) {
                    notes.push(format!(
                        "Line {} has an address in another column, which was not taken.",
                        row.line
                    ));
                }
                people.push(new);
            }
            Err(cause) => refusal.add(file, format!("line {}", row.line), cause),
        }
    }
    match people.iter().filter(|person| person.email.is_none()).count() {
        0 => {}
        count if count == people.len() => notes.push("No email address was found.".into()),
        count => notes.push(format!("Without an email address: {count} of {}.", people.len())),
    }
    refusal.or(Roster { people, notes })
}

/// Leaves out titles, the heading wherever it is repeated, and a total at the foot.
fn rows_of_people<'r>(rows: &'r [SheetRow], columns: &Columns, notes: &mut Vec<String>) -> Vec<&'r SheetRow> {
    let mut people: Vec<_> = rows.iter().collect();
    if let Some(place) = columns.heading {
        for title in &rows[..place] {
            notes.push(passed_over(title, "is above the heading"));
        }
        people = rows[place..].iter().filter(|row| row.cells != rows[place].cells).collect();
    }
    if let Some(total) = people.pop_if(|row| is_total(row)) {
        notes.push(passed_over(total, "is a total"));
    }
    people
}

fn passed_over(row: &SheetRow, why: &str) -> String {
    format!("Line {} {why}, and was passed over: \"{}\".", row.line, row.in_words())
}

/// A spreadsheet's footer, such as "Total: 24".
fn is_total(row: &SheetRow) -> bool {
    let letters: String = row.cells.concat().to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    ["total", "totals", "totalentrants", "totalplayers", "sum", "count", "summe", "gesamt"]
        .contains(&&*letters)
}

fn person(row: &SheetRow, columns: &Columns) -> Result<Entered, String> {
    let (name_beside, address) = split_address(columns.email.map_or("", |column| row.cell(column)));
    let name_columns = columns.names.iter().filter(|column| Some(**column) != columns.email);
    let name_cells: Vec<_> = name_columns.map(|column| row.cell(*column)).collect();
    if name_cells.iter().any(|cell| holds_address(cell)) {
        return Err(format!("there is an address where the name should be: \"{}\"", row.in_words()));
    }
    let name = match name_cells[..] {
        // A sheet may give the first name beside the whole one.
        [first, whole] if whole.starts_with(&format!("{first} ")) => whole.to_owned(),
        _ => name_cells.join(" "),
    };
    let name = if name.trim().is_empty() { name_beside } else { name.trim() };
    if name.is_empty() || name.chars().count() > limits::NAME {
        return Err(format!("expected a name of 1 to {} characters", limits::NAME));
    }
    if ["", "-", "n/a", "none"].contains(&&*address.to_lowercase()) {
        Ok(Entered { name: name.into(), email: None })
    } else if is_address(address) {
        Ok(Entered { name: name.into(), email: Some(address.into()) })
    } else {
        Err(format!("\"{address:.80}\" is not one email address"))
    }
}

/// The name and the address in a cell such as `Anna Example <a@example.org>`.
fn split_address(cell: &str) -> (&str, &str) {
    let (name, address) = match cell.split_once('<') {
        Some((name, rest)) => (name.trim(), rest.trim_end_matches('>')),
        None => ("", cell),
    };
    (name, address.trim_start_matches("mailto:"))
}

fn check_is_new(new: Entered, earlier: &[Entered]) -> Result<Entered, String> {
    for old in earlier {
        if is_same_name(&old.name, &new.name) {
            return Err(format!("\"{}\" is entered twice", new.name));
        }
        if is_same_address(old.email.as_deref(), new.email.as_deref()) {
            return Err(format!("\"{}\" has the address of \"{}\"", new.name, old.name));
        }
    }
    Ok(new)
}
