//! A list of people from CSV or an Excel workbook, as spreadsheets really save it. Nothing is left out unsaid.

mod columns;
mod sheet;

use serde::Serialize;
use utoipa::ToSchema;

use self::columns::Columns;
use self::sheet::{MAX_ROWS, Row};
use crate::input::{Refusal, is_address, is_same_address, is_same_name, limits, listed};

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
    if !sheet::is_workbook(bytes) {
        let readings = sheet::csv_readings(file, bytes)?;
        return read_rows(file, &readings.into_iter().max_by_key(|rows| merit(rows)).unwrap_or_default());
    }
    let sheets = sheet::workbook_sheets(file, bytes)?;
    // Of sheets that are alike, the first.
    let likeliest = sheets.iter().rev().max_by_key(|sheet| {
        let (heading_width, addresses) = merit(&sheet.rows);
        (addresses > 0, heading_width > 0)
    });
    let chosen = likeliest.ok_or_else(|| Refusal::of(file, "", "the workbook is empty"))?;
    let mut roster = read_rows(file, &chosen.rows)?;
    if sheets.len() > 1 {
        let others = sheets.iter().filter(|sheet| sheet.name != chosen.name);
        let others = listed(others.map(|sheet| format!("\"{}\"", sheet.name)));
        roster.notes.insert(0, format!("Only the sheet \"{}\" was read, and not {others}.", chosen.name));
    }
    Ok(roster)
}

/// The right delimiter splits the heading, and leaves addresses in cells of their own.
fn merit(rows: &[Row]) -> (usize, usize) {
    let heading = Columns::find(rows).and_then(|columns| columns.heading);
    let is_lone_address = |cell: &&String| cell.contains('@') && !cell.contains([',', ';', '|', ' ']);
    let addresses = rows.iter().flat_map(|row| &row.cells).filter(is_lone_address).count();
    (heading.map_or(0, |place| rows[place].cells.len()), addresses)
}

fn read_rows(file: &str, rows: &[Row]) -> Result<Roster, Refusal> {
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
                if new.email.is_none() && row.has_address() {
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
fn rows_of_people<'r>(rows: &'r [Row], columns: &Columns, notes: &mut Vec<String>) -> Vec<&'r Row> {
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

fn passed_over(row: &Row, why: &str) -> String {
    format!("Line {} {why}, and was passed over: \"{}\".", row.line, row.in_words())
}

/// A spreadsheet's footer, such as "Total: 24".
fn is_total(row: &Row) -> bool {
    let letters: String = row.cells.concat().to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    ["total", "totals", "totalentrants", "totalplayers", "sum", "count", "summe", "gesamt"]
        .contains(&&*letters)
}

fn person(row: &Row, columns: &Columns) -> Result<Entered, String> {
    let (name_beside, address) = split_address(columns.email.map_or("", |column| row.cell(column)));
    let name_columns = columns.names.iter().filter(|column| Some(**column) != columns.email);
    if name_columns.clone().any(|column| row.has_address_in(*column)) {
        return Err(format!("there is an address where the name should be: \"{}\"", row.in_words()));
    }
    let name = match name_columns.map(|column| row.cell(*column)).collect::<Vec<_>>()[..] {
        // A sheet may give the first name beside the whole one.
        [first, whole] if whole.starts_with(&format!("{first} ")) => whole.to_owned(),
        ref cells => cells.join(" "),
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
