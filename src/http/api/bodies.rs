//! The shapes of bodies, for the OpenAPI file. The service reads requests itself, to list every fault at once.
#![expect(dead_code)]

use utoipa::ToSchema;

#[derive(ToSchema)]
pub struct NewGame {
    /// See docs/scenarios.md.
    #[schema(value_type = Option<Object>)]
    scenario: Option<()>,
    /// In place of `scenario`, for a game that is custody only.
    sides: Option<Vec<String>>,
    /// A club's book as TOML, in place of the one that the scenario names.
    rulebook: Option<String>,
    #[schema(min_length = 1, max_length = 200)]
    title: Option<String>,
    players: Vec<Player>,
    terms: Option<crate::record::GameTerms>,
    /// The organiser, unless this names another or is "none".
    umpire: Option<Umpire>,
}

#[derive(ToSchema)]
pub struct Player {
    side: String,
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    #[schema(format = Email)]
    email: Option<String>,
    /// The operator vouches for the address.
    confirmed: Option<bool>,
}

#[derive(ToSchema, serde::Serialize)]
#[serde(untagged)]
pub enum Umpire {
    Named(Person),
    Nobody(String),
}

#[derive(ToSchema, serde::Serialize)]
pub struct Person {
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    #[schema(format = Email)]
    email: Option<String>,
}

#[derive(ToSchema)]
pub struct AcceptInvitation {
    invitation: String,
    /// From the mailed link. It confirms the address.
    mail: Option<String>,
    /// An Ed25519 public key, as in an OpenSSH `.pub` file.
    key: String,
}

#[derive(ToSchema)]
pub struct KeyChange {
    add: Option<String>,
    /// A public key or its fingerprint.
    retire: Option<String>,
}

#[derive(ToSchema)]
pub struct SignedTurn {
    /// See docs/record.md.
    #[schema(content_media_type = "application/json")]
    dispatch: String,
    /// An armoured SSHSIG of the dispatch, in the namespace `pbem-arbiter`.
    signature: String,
    /// One part for each file that the dispatch lists.
    file: Vec<FileBytes>,
}

#[derive(ToSchema)]
pub struct UnsignedTurn {
    /// The dispatch that will be signed. Without it, each file takes its usual role.
    #[schema(content_media_type = "application/json")]
    dispatch: Option<String>,
    file: Vec<FileBytes>,
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct FileBytes(Vec<u8>);

/// One of these.
#[derive(ToSchema)]
pub struct Amendment {
    /// A club's book as TOML.
    text: Option<String>,
    /// A built-in book's name, or an uploaded one's id.
    rulebook: Option<String>,
    /// The `id` of the proposal.
    agree: Option<String>,
}

#[derive(ToSchema)]
pub struct AgreementRequest {
    /// By default, `propose`.
    r#do: Option<crate::service::AgreementVerb>,
    about: crate::service::AgreementSubject,
    /// For a flag.
    #[schema(maximum = 31)]
    bit: Option<u8>,
    /// For a flag.
    means: Option<crate::hexgame::model::FlagMeaning>,
}

#[derive(ToSchema)]
pub struct AcceptLink {
    link: String,
    key: String,
}

#[derive(ToSchema)]
pub struct Files {
    file: Vec<FileBytes>,
}

#[derive(ToSchema)]
pub struct Preferences {
    #[schema(min_length = 1, max_length = 200)]
    name: Option<String>,
    #[schema(format = Email)]
    email: Option<String>,
    /// Such as Europe/Madrid.
    time_zone: Option<String>,
    /// Whether each topic is wanted. docs/mail.md lists them.
    notices: Option<std::collections::BTreeMap<String, bool>>,
}

#[derive(ToSchema)]
pub struct SeatMail {
    confirm: Option<bool>,
    time_zone: Option<String>,
    notices: Option<std::collections::BTreeMap<String, bool>>,
}

#[derive(ToSchema)]
pub struct Confirmation {
    link: String,
}

#[derive(ToSchema)]
pub struct MailedLink {
    #[schema(format = Email)]
    email: String,
    #[schema(min_length = 1, max_length = 200)]
    name: Option<String>,
}

#[derive(ToSchema)]
pub struct WebhookChange {
    url: Option<String>,
    /// `json`, `discord` or `slack`. The default follows the address.
    form: Option<String>,
    remove: Option<uuid::Uuid>,
}

#[derive(ToSchema)]
pub struct ClockRequest {
    r#do: crate::service::ClockVerb,
    /// When an absence starts. The default is now.
    from: Option<chrono::DateTime<chrono::Utc>>,
    days: Option<u16>,
    hours: Option<u16>,
    note: Option<String>,
}

/// What a side lets viewers see. docs/web.md says what each allows.
#[derive(ToSchema)]
pub struct Consent {
    public: Option<bool>,
    delay_moves: Option<u16>,
    findings: Option<bool>,
}

#[derive(ToSchema)]
pub struct StepRequest {
    #[schema(minimum = 1)]
    seq: i32,
    r#do: crate::record::disputes::Verb,
    /// Which finding. Not needed to raise one.
    rule: Option<String>,
    /// The explanation, objection or reason.
    text: Option<String>,
    /// For one raised by hand: the rule or the claimed result.
    about: Option<String>,
    /// For a penalty.
    points: Option<u32>,
    /// Keeps an explanation from the opponent.
    private: Option<bool>,
}

#[derive(ToSchema)]
pub struct UndoAsked {
    /// The first move to undo.
    #[schema(minimum = 1)]
    seq: i32,
    decline: Option<bool>,
    reason: Option<String>,
}

#[derive(ToSchema)]
pub struct ResultGiven {
    winner: Option<String>,
    level: crate::record::Victory,
    reason: Option<String>,
}

#[derive(ToSchema)]
pub struct Substitute {
    #[schema(min_length = 1, max_length = 200)]
    name: String,
    #[schema(format = Email)]
    email: Option<String>,
    reason: Option<String>,
}

#[derive(ToSchema)]
pub struct OtherBook {
    rulebook: Option<String>,
    text: Option<String>,
}

#[derive(ToSchema)]
pub struct NewTournament {
    #[schema(min_length = 1, max_length = 200)]
    title: String,
    format: crate::tournament::System,
    mirrored: Option<bool>,
    public: Option<bool>,
    scoring: Option<crate::tournament::Scoring>,
    /// A request for a game, without its players.
    #[schema(value_type = Object)]
    template: (),
}

#[derive(ToSchema)]
pub struct EntrantChange {
    #[schema(min_length = 1, max_length = 200)]
    name: Option<String>,
    /// A new address is a new person, who is invited afresh.
    #[schema(format = Email)]
    email: Option<String>,
    withdrawn: Option<bool>,
    is_me: Option<bool>,
    points: Option<i32>,
    reason: Option<String>,
}

#[derive(ToSchema)]
pub struct DeputyChange {
    add: Option<uuid::Uuid>,
    remove: Option<uuid::Uuid>,
}

#[derive(ToSchema)]
pub struct NewRound {
    #[schema(minimum = 1)]
    round: i32,
    /// Entrants' numbers, in twos. One alone has a bye.
    pairings: Option<Vec<Vec<i32>>>,
    /// In place of the tournament's, for this round.
    #[schema(value_type = Option<Object>)]
    template: Option<()>,
}
