//! CSV that a spreadsheet opens as it was meant.

/// With a byte-order mark, or Excel would misread accents.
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
