//! The meanings of a counter's flags, in a scenario or in a file of their own.

use crate::hexgame::model::FlagTable;
use crate::input::{Document, Node, Refusal};

/// A table exported from an earlier game: `{"flags": {"4": "square"}}`.
pub fn read_flags(file: &str, bytes: &[u8]) -> Result<FlagTable, Refusal> {
    let document = Document::json(file, bytes)?;
    document.finish(document.root().object(|fields| table(fields.required("flags")?)))
}

/// The given meanings, laid over the defaults.
pub fn table(node: Node) -> Option<FlagTable> {
    let mut table = FlagTable::default();
    for (key, meaning) in node.entries()? {
        let bit = match key.parse::<u8>() {
            Ok(bit) if u32::from(bit) < u32::BITS => Some(bit),
            _ => meaning.refuse("a flag is a bit's number, from 0 to 31"),
        };
        if let (Some(bit), Some(meaning)) = (bit, meaning.word()) {
            table.0.insert(bit, meaning);
        }
    }
    Some(table)
}
