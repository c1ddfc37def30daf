//! Splits an army that was pasted from a spreadsheet into rows, for the table editor.

use crate::input::spreadsheet::{MAX_ROWS, SheetRow, read_csv_headed};
use crate::input::{Refusal, decode};
use crate::service::{Result, off_thread_reading};

const MAX_BYTES: usize = 1 << 20;

/// `headings` are those that the sheet may have, with commas between them.
pub async fn army_sheet_rows(sheet: Vec<u8>, headings: String) -> Result<Vec<SheetRow>> {
    if sheet.len() > MAX_BYTES {
        return Err(Refusal::of("request", "", "an army's sheet is at most 1 MiB").into());
    }
    off_thread_reading(sheet.len(), move || {
        let headings: Vec<_> = headings.split(',').collect();
        let rows = read_csv_headed(&decode(&sheet), &headings);
        if rows.len() == MAX_ROWS {
            let cause = format!("an army's sheet must have fewer than {MAX_ROWS} rows");
            return Err(Refusal::of("request", "", cause).into());
        }
        Ok(rows)
    })
    .await
}
