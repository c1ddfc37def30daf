//! Knows the files of VASSAL and CyberBoard by their outsides.
//!
//! The game in a VASSAL file may unpack to hundreds of megabytes, and holds the players' passwords. It is never opened.

use std::fmt;
use std::io::{Cursor, Read};

use super::{Extension, decode, printable};

/// A real one takes a few hundred.
const MODULE_DATA_BYTES: u64 = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    /// A file need not say which module it is of.
    Vassal(Option<Module>),
    CyberBoard,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    name: String,
    version: String,
}

impl Program {
    pub fn of(name: &str, bytes: &[u8]) -> Option<Self> {
        if bytes.starts_with(b"GMOV") {
            return Some(Self::CyberBoard);
        }
        let is_named_so = Extension::of(name) == Extension::Vassal;
        let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes)) else {
            return is_named_so.then_some(Self::Vassal(None));
        };
        if !is_named_so && zip.index_for_name("savedGame").is_none() {
            return None;
        }
        let mut data = Vec::new();
        let read =
            zip.by_name("moduledata").map(|entry| entry.take(MODULE_DATA_BYTES).read_to_end(&mut data));
        Some(Self::Vassal(read.ok().and_then(|_| Module::read(&decode(&data)))))
    }

    pub fn module(&self) -> Option<&Module> {
        if let Self::Vassal(module) = self { module.as_ref() } else { None }
    }
}

impl Module {
    fn read(xml: &str) -> Option<Self> {
        let document = roxmltree::Document::parse(xml).ok()?;
        let field = |name| {
            let text = document.root_element().children().find(|node| node.has_tag_name(name))?.text()?;
            Some(printable(&format!("{:.100}", text.trim())))
        };
        Some(Self { name: field("name")?, version: field("version").unwrap_or_default() })
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.version.as_str() {
            "" => write!(f, "\"{}\"", self.name),
            version => write!(f, "\"{}\", version {version}", self.name),
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Vassal(Some(module)) => write!(f, "a VASSAL file of the module {module}"),
            Self::Vassal(None) => f.write_str("a VASSAL file"),
            Self::CyberBoard => f.write_str("a CyberBoard move"),
        }
    }
}
