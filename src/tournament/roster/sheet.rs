//! A file's rows of cells, from CSV or from an Excel workbook.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataType, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::MAX_ENTRANTS;
use crate::input::{Refusal, Room, check_size, limits, printable, text_of, unpack};

/// Reading stops after so many rows with words in them, which is far more than a roster may have.
pub const MAX_ROWS: usize = 4 * MAX_ENTRANTS;
/// Cells further to the right are not looked at.
const MAX_COLUMNS: usize = 256;

/// One that has words in it.
pub struct Row {
    /// From 1, as an editor or a spreadsheet numbers it.
    pub line: u64,
    pub cells: Vec<String>,
}

/// One sheet of a workbook.
pub struct Sheet {
    pub name: String,
    pub rows: Vec<Row>,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Even a mistyped one, but not a handle such as "@example".
    pub fn has_address_in(&self, column: usize) -> bool {
        let is_like_address = |word: &str| {
            word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'))
        };
        self.cell(column).split(' ').any(is_like_address)
    }

    pub fn has_address(&self) -> bool {
        (0..self.cells.len()).any(|column| self.has_address_in(column))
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

fn tidy(cell: &str) -> String {
    printable(&cell.replace(['\u{200b}', '\u{feff}'], "")).split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The file's rows as each usual delimiter splits them.
pub fn csv_readings(file: &str, bytes: &[u8]) -> Result<[Vec<Row>; 4], Refusal> {
    // With any other ending, the reader's count of lines is one behind.
    let text = text_of(file, bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    Ok(b",|\t;".map(|delimiter| csv_rows(&text, delimiter)))
}

fn csv_rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| {
        // A record's position is before any empty lines above it.
        let line = record.position().map_or(0, |at| {
            at.line() + text.bytes().skip(at.byte() as usize).take_while(|byte| *byte == b'\n').count() as u64
        });
        Row { line, cells: record.iter().take(MAX_COLUMNS).map(tidy).collect() }
    };
    reader.records().flatten().map(row).filter(Row::has_words).take(MAX_ROWS).collect()
}

/// The sheets that are not hidden or empty.
pub fn workbook_sheets(file: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Refusal> {
    check_size(file, bytes)?;
    // calamine sets no limit on what it unpacks.
    unpack(file, bytes, &mut Room::default())?;
    let cause = "this workbook cannot be read; save it as .xlsx or CSV, with no password";
    read_workbook(bytes).map_err(|_| Refusal::of(file, "", cause))
}

fn read_workbook(bytes: &[u8]) -> Result<Vec<Sheet>, XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    // Any number of cells can share one long text, and any number of sheets one list of cells.
    let mut room = limits::FILE_BYTES;
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible != SheetVisible::Visible || sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let mut cells = workbook.worksheet_cells_reader(&sheet.name)?;
        let mut rows: BTreeMap<u32, Vec<String>> = BTreeMap::new();
        while let Some(cell) = cells.next_cell()? {
            let (line, column) = cell.get_position();
            let text = cell.get_value().as_string().unwrap_or_default();
            room = room.checked_sub(text.len() + 8).ok_or(XlsxError::Unexpected("too much text"))?;
            let column = column as usize;
            if column < MAX_COLUMNS && text.contains(char::is_alphanumeric) {
                let row = rows.entry(line).or_default();
                row.resize(row.len().max(column + 1), String::new());
                row[column] = tidy(&text);
            }
            if rows.len() == MAX_ROWS {
                break;
            }
        }
        if !rows.is_empty() {
            let rows = rows.into_iter().map(|(line, cells)| Row { line: u64::from(line) + 1, cells });
            sheets.push(Sheet { name: tidy(&sheet.name), rows: rows.collect() });
        }
    }
    Ok(sheets)
}
