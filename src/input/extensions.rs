//! What the ending of a file's name says of the file. This is the only list of endings.

/// A name is only a hint. What is in the file decides its [`super::Kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// What Napoleonic Battles saves for an opponent: by email, in a campaign, and in hot seat.
    MailedSave,
    Save,
    Scenario,
    OrderOfBattle,
    Map,
    Parameters,
    /// A campaign in progress, which travels with its battle's save.
    Campaign,
    /// What defines a campaign.
    CampaignDefinition,
    Vassal,
    CyberBoard,
    Orders,
    Json,
    Text,
    Document,
    Zip,
    /// Any archive other than a zip.
    Archive,
    Shortcut,
    Unknown,
}

const ENDINGS: [(Extension, &[&str]); 17] = [
    (Extension::MailedSave, &["bte", "btc", "btt"]),
    (Extension::Save, &["btl"]),
    (Extension::Scenario, &["scn"]),
    (Extension::OrderOfBattle, &["oob"]),
    (Extension::Map, &["map"]),
    (Extension::Parameters, &["pdt"]),
    (Extension::Campaign, &["cpf"]),
    (Extension::CampaignDefinition, &["cpd"]),
    (Extension::Vassal, &["vlog", "vsav"]),
    (Extension::CyberBoard, &["gmv"]),
    (Extension::Orders, &["orders"]),
    (Extension::Json, &["json"]),
    (Extension::Text, &["txt"]),
    (
        Extension::Document,
        &[
            "pdf", "rtf", "md", "doc", "docx", "odt", "pages", "xls", "xlsx", "ods", "csv", "ppt", "pptx",
            "htm", "html", "ics", "eml", "msg", "jpg", "jpeg", "png", "gif", "heic", "bmp", "webp", "svg",
            "tif", "tiff", "emz", "wmz", "mso", "vcf", "asc", "pgp", "gpg", "sig", "pub", "pem", "cer",
            "crt", "p7m", "p7s", "p7c",
        ],
    ),
    (Extension::Zip, &["zip"]),
    (Extension::Archive, &["7z", "rar"]),
    (Extension::Shortcut, &["lnk", "url"]),
];

impl Extension {
    pub fn of(name: &str) -> Self {
        let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default();
        for (extension, endings) in ENDINGS {
            if endings.contains(&ending.as_str()) {
                return extension;
            }
        }
        Self::Unknown
    }

    /// `turn.bte` for `turn.bte.txt`, as Notepad and some mail programs rename it.
    pub fn mailed_save_within(name: &str) -> Option<&str> {
        let (stem, _) = name.rsplit_once('.')?;
        if Self::of(stem) == Self::MailedSave { Some(stem) } else { None }
    }

    /// A position in plain text, which is not meant for an opponent.
    pub fn is_position(self) -> bool {
        matches!(self, Self::Save | Self::Scenario)
    }

    pub fn holds_positions(self) -> bool {
        self.is_position() || self == Self::Campaign
    }

    /// The file of some game, which cannot be orders with a slip in them.
    pub fn is_game_file(self) -> bool {
        self.holds_positions() || matches!(self, Self::MailedSave | Self::Vassal | Self::CyberBoard)
    }

    /// What may be put in a game's own folder. Any other file there, such as a `.dll`, could do harm.
    pub fn belongs_in_saves_folder(self) -> bool {
        self.is_game_file() && self != Self::Scenario
    }

    /// What a person might save orders as.
    pub fn is_typed(self) -> bool {
        matches!(self, Self::Orders | Self::Json | Self::Text | Self::Document)
    }

    /// A file from which an opponent might play on.
    pub fn is_playable(self) -> bool {
        matches!(self, Self::MailedSave | Self::Save | Self::Zip)
    }
}
