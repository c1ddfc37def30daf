//! What the ending of a file's name says of it. This is the only list of them.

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
    /// The move of a game that the arbiter cannot read, such as VASSAL.
    OtherGame,
    Orders,
    Json,
    Text,
    Document,
    Zip,
    Unknown,
}

const ENDINGS: [(Extension, &[&str]); 12] = [
    (Extension::MailedSave, &["bte", "btc", "btt"]),
    (Extension::Save, &["btl"]),
    (Extension::Scenario, &["scn"]),
    (Extension::OrderOfBattle, &["oob"]),
    (Extension::Map, &["map"]),
    (Extension::Parameters, &["pdt"]),
    (Extension::OtherGame, &["vlog", "vsav"]),
    (Extension::Orders, &["orders"]),
    (Extension::Json, &["json"]),
    (Extension::Text, &["txt"]),
    (
        Extension::Document,
        &[
            "pdf", "rtf", "md", "doc", "docx", "odt", "pages", "xls", "xlsx", "ods", "csv", "ppt", "pptx",
            "htm", "html", "ics", "eml", "msg", "jpg", "jpeg", "png", "gif", "heic",
        ],
    ),
    (Extension::Zip, &["zip"]),
];

impl Extension {
    pub fn of(name: &str) -> Self {
        let ending = name.rsplit_once('.').map(|(_, ending)| ending.to_lowercase()).unwrap_or_default();
        ENDINGS
            .into_iter()
            .find(|(_, endings)| endings.contains(&&*ending))
            .map_or(Self::Unknown, |(kind, _)| kind)
    }

    /// A position in plain text, which is not meant for an opponent.
    pub fn is_position(self) -> bool {
        matches!(self, Self::Save | Self::Scenario)
    }

    /// The file of some game, which cannot be orders with a slip in them.
    pub fn is_game_file(self) -> bool {
        self.is_position() || matches!(self, Self::MailedSave | Self::OtherGame)
    }

    /// An opponent might play on from it.
    pub fn is_playable(self) -> bool {
        matches!(self, Self::MailedSave | Self::Save | Self::Zip)
    }
}
