//! Reads a server's report that a letter which it had taken could not be delivered.

use mail_parser::{Message, MimeHeaders};
use uuid::Uuid;

use super::failure::{Failure, Remedy};

/// The most letter ids taken from one place. A long thread names more, so the latest are taken first.
const MAX_IDS: usize = 50;

pub struct Bounce {
    /// The letter ids that the report mentions. One may be that of the letter that bounced.
    pub ids: Vec<Uuid>,
    pub failure: Failure,
}

impl Bounce {
    /// `None` for anything else that a program sends, such as word of a delay or of an absence.
    pub(super) fn of(message: &Message) -> Option<Self> {
        let report = message.parts.iter().find(|part| {
            let subtype = part.content_type().and_then(|kind| kind.subtype());
            subtype.is_some_and(|subtype| subtype.to_lowercase().ends_with("delivery-status"))
        });
        let reason = match report {
            Some(report) => reason_in_report(&String::from_utf8_lossy(report.contents()))?,
            None => reason_in_prose(message)?,
        };
        let mut ids = answered_ids(message);
        for part in &message.parts {
            ids.extend(ids_in(&String::from_utf8_lossy(part.contents())).take(MAX_IDS));
        }
        let is_code = |word: &&str| word.len() == 3 && word.parse().is_ok_and(|code: u16| code / 100 == 5);
        let code = reason.split([' ', '-', ';']).find(is_code).unwrap_or("550");
        let remedy = Remedy::for_reply(code, &reason);
        Some(Self { ids, failure: Failure { cause: format!("it bounced: {reason}"), remedy } })
    }
}

/// The reason in a delivery status notification (RFC 3464). `None` unless it reports a failure.
fn reason_in_report(report: &str) -> Option<String> {
    let unfolded = report.replace('\r', "").replace("\n ", " ").replace("\n\t", " ");
    let field = |name: &str| {
        let mut fields = unfolded.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(own, _)| own.eq_ignore_ascii_case(name)).map_or("", |(_, value)| value.trim())
    };
    if !field("Action").to_lowercase().starts_with("failed") {
        return None;
    }
    Some(format!("{} {}", field("Status"), field("Diagnostic-Code")))
}

/// The reason in a bounce that is written only for people, as those of Exim and qmail may be.
fn reason_in_prose(message: &Message) -> Option<String> {
    let from = message.from().and_then(|from| from.first()?.address()).unwrap_or_default().to_lowercase();
    let subject = message.subject().unwrap_or_default();
    let is_delay = ["delay", "warning"].iter().any(|word| subject.to_lowercase().contains(word));
    let names_failed_recipients = message.header_raw("X-Failed-Recipients").is_some();
    let has_failed = names_failed_recipients || (from.starts_with("mailer-daemon") && !is_delay);
    if !has_failed {
        return None;
    }
    let text = message.body_text(0)?;
    let reply = text.lines().find(|line| line.contains(" 55") || line.contains("#5."));
    Some(reply.unwrap_or(subject).trim().into())
}

/// The ids of the letters that a message replies to.
pub(super) fn answered_ids(message: &Message) -> Vec<Uuid> {
    let headers = ["In-Reply-To", "References"].into_iter().filter_map(|name| message.header_raw(name));
    headers.flat_map(|header| ids_in(header).rev()).take(MAX_IDS).collect()
}

/// A letter's Message-ID starts with its id.
fn ids_in(text: &str) -> impl DoubleEndedIterator<Item = Uuid> {
    text.split('<').filter_map(|rest| rest.get(..uuid::fmt::Hyphenated::LENGTH)?.parse().ok())
}
