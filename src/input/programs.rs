//! Recognises the files of VASSAL and CyberBoard, without reading the game in them.
//!
//! The game in a VASSAL file may unpack to hundreds of megabytes, and holds the players' passwords. It is never opened.

use std::fmt;
use std::io::{Cursor, Read};

use super::{Extension, decode, printable};

/// The most that is read of a VASSAL file's `moduledata`. A real one is a few hundred bytes.
const MODULE_DATA_BYTES: u64 = 64 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Program {
    /// With its module, if the file names one.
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
        let has_vassal_ending = Extension::of(name) == Extension::Vassal;
        let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes)) else {
            return has_vassal_ending.then_some(Self::Vassal(None));
        };
        if !has_vassal_ending && zip.index_for_name("savedGame").is_none() {
            return None;
        }
        let mut data = Vec::new();
        let Ok(entry) = zip.by_name("moduledata") else { return Some(Self::Vassal(None)) };
        // After an error, whatever was read is still tried.
        let _ = entry.take(MODULE_DATA_BYTES).read_to_end(&mut data);
        Some(Self::Vassal(Module::read(&decode(&data))))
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
