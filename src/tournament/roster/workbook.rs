//! Reads the rows of an Excel workbook.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataType, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use crate::input::spreadsheet::{MAX_COLUMNS, MAX_ROWS, SheetRow, tidy};
use crate::input::{Refusal, Room, check_size, limits, unpack};

pub struct Sheet {
    pub name: String,
    pub rows: Vec<SheetRow>,
}

/// Whether the file starts as an `.xlsx` does, or as an old `.xls` or a workbook with a password does.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The sheets that are not hidden or empty.
pub fn read_sheets(file: &str, bytes: &[u8]) -> Result<Vec<Sheet>, Refusal> {
    check_size(file, bytes)?;
    // calamine sets no limit on what it unpacks, so the limit is checked first.
    unpack(file, bytes, &mut Room::default())?;
    let cause = "this workbook cannot be read; save it as .xlsx or CSV, with no password";
    read_workbook(bytes).map_err(|_| Refusal::of(file, "", cause))
}

fn read_workbook(bytes: &[u8]) -> Result<Vec<Sheet>, XlsxError> {
    let mut workbook = Xlsx::new(Cursor::new(bytes))?;
    let mut sheets = Vec::new();
    // A small file can hold vast text, since cells can share one text and sheets can share their cells.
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
            let rows = rows.into_iter().map(|(line, cells)| SheetRow { line: u64::from(line) + 1, cells });
            sheets.push(Sheet { name: tidy(&sheet.name), rows: rows.collect() });
        }
    }
    Ok(sheets)
}
