//! Makes the message that carries a letter: its headers, its two forms and its attachments.

use std::collections::BTreeSet;

use anyhow::{Result, anyhow};
use lettre::message::header::{
    ContentDisposition, ContentId, ContentTransferEncoding, ContentType, HeaderName, HeaderValue,
};
use lettre::message::{Attachment, Body, MessageBuilder, MultiPart, SinglePart};
use lettre::{Address, Message};
use uuid::Uuid;

use super::layout::Layout;
use super::letter::{Letter, LetterPart};
use super::phrases::Phrases;
use super::post::{MOVE_MARK, Post};
use crate::input::printable;

/// The same `id` gives the same Message-ID, so that a mail program can tell a repeat.
pub fn compose(post: &Post, id: Uuid, letter: Letter) -> Result<Message> {
    Ok(headers(post, id, &letter)?.multipart(body(post, id, letter)?)?)
}

/// The hashes that show a reply to repeat this letter.
pub fn phrases_of(post: &Post, id: Uuid, letter: &Letter) -> BTreeSet<i64> {
    let phrases = Phrases::sent_to(&letter.to);
    let mut hashes = Layout::of(post, id, letter).phrases(&phrases);
    hashes.extend(phrases.of_private(letter.mail_token.as_deref().unwrap_or_default()));
    hashes
}

fn headers(post: &Post, id: Uuid, letter: &Letter) -> Result<MessageBuilder> {
    let message_id = |id: String| format!("<{id}@{}>", post.from.email.domain());
    let header = |name, value: &str| HeaderValue::new(HeaderName::new_from_ascii_str(name), value.into());
    let mark = letter.after_move.map(|seq| format!("{MOVE_MARK}{seq}")).unwrap_or_default();
    let mut message = Message::builder()
        .from(post.from.clone())
        .to(letter.to.parse::<Address>()?.into())
        .subject(printable(&letter.subject))
        .message_id(Some(message_id(format!("{id}{mark}"))))
        .raw_header(header("Auto-Submitted", "auto-generated"))
        .raw_header(header("X-Auto-Response-Suppress", "All"));
    if let Some(game) = letter.thread {
        let root = message_id(format!("game-{game}"));
        message = message.in_reply_to(root.clone()).references(root);
    }
    if let Some(path) = unsubscribe_path(letter) {
        // The link must stay in one piece, so it is given to lettre ready to send.
        let link = format!("<{}{path}>", post.url);
        message = message.raw_header(HeaderValue::dangerous_new_pre_encoded(
            HeaderName::new_from_ascii_str("List-Unsubscribe"),
            link.clone(),
            link.chars().filter(char::is_ascii_graphic).collect(),
        ));
    }
    if let Some(address) = reply_address(post, letter) {
        message = message.reply_to(address.parse()?);
    }
    if let Some(head) = &letter.head {
        message = message.raw_header(header("Arbiter-Previous", head.as_str()));
    }
    Ok(message)
}

/// The page on which the reader chooses which notices he gets.
fn unsubscribe_path(letter: &Letter) -> Option<String> {
    match (&letter.mail_token, letter.thread) {
        (Some(token), _) => Some(format!("/mail/{token}")),
        (None, Some(_)) => Some("/account".into()),
        (None, None) => None,
    }
}

/// The reader's private address. It repeats the part's number, because some providers rewrite Message-IDs.
fn reply_address(post: &Post, letter: &Letter) -> Option<String> {
    let token = letter.mail_token.as_ref()?;
    Some(match letter.after_move {
        _ if letter.is_within_team => post.team_address(token),
        Some(seq) => post.tagged_address(&format!("{token}-{seq}")),
        None => post.tagged_address(token),
    })
}

fn body(post: &Post, id: Uuid, letter: Letter) -> Result<MultiPart> {
    let layout = Layout::of(post, id, &letter);
    let mut shown = MultiPart::alternative_plain_html(layout.text(), layout.html());
    let mut files: Vec<_> = letter.files.into_iter().map(|file| (file.name, file.bytes)).collect();
    for part in letter.parts {
        match part {
            LetterPart::Picture(picture) => {
                let image = SinglePart::builder()
                    .header(ContentType::parse("image/png")?)
                    .header(ContentId::from(format!("<{}>", layout.content_id(&picture))))
                    .header(ContentDisposition::inline_with_name(&picture.name))
                    .header(ContentTransferEncoding::Base64);
                shown = MultiPart::related().multipart(shown).singlepart(image.body(picture.png));
            }
            LetterPart::Receipt { seq, json } => files.push((format!("receipt-{seq}.json"), json.into())),
            _ => {}
        }
    }
    if files.is_empty() {
        return Ok(shown);
    }
    let mut whole = MultiPart::mixed().multipart(shown);
    for (name, bytes) in files {
        whole = whole.singlepart(attachment(name, bytes)?);
    }
    Ok(whole)
}

fn attachment(name: String, bytes: Vec<u8>) -> Result<SinglePart> {
    // Any other encoding would let line ends be changed on the way.
    let body = Body::new_with_encoding(bytes, ContentTransferEncoding::Base64)
        .map_err(|_| anyhow!("base64 refused a file"))?;
    Ok(Attachment::new(name).body(body, ContentType::parse("application/octet-stream")?))
}
