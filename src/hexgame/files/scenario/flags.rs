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
        let bit = key.parse().ok().filter(|bit| u32::from(*bit) < u32::BITS);
        let bit: Option<u8> = bit.or_else(|| meaning.refuse("a flag is a bit's number, from 0 to 31"));
        table.0.extend(bit.zip(meaning.word()));
    }
    Some(table)
}
