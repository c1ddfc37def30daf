//! Sorts a plain reply into the move, the words that go with it, and what must go nowhere.

mod attachments;
mod audience;
mod text;

use self::attachments::{Attachments, Chosen, File, TurnSource};
pub use self::audience::{Audience, Team};
use self::text::{MAIL, Text, asks_for_custody};
pub use self::text::{Speech, Words};
use crate::engine::Engine;
use crate::hexgame::files::orders::looks_like_orders;
use crate::hexgame::model::PlayedBy;
use crate::input::sorting::note_in;
use crate::input::{Refusal, decode, limits, lines, listed, printable};

/// What orders typed in the mail are stored as.
const TYPED: &str = "orders-in-the-mail.txt";
/// A remark lists this many of the lines that were passed over, and counts the rest.
const LINES_LISTED: usize = 30;
const WRITTEN_TO_TEAM: &str =
    "Your other words in this mail were not passed on, because it came to your team's address.";

/// Who a reply is from, and in what game.
pub struct Writer<'a> {
    /// Absent from a game that is custody only.
    pub battle: Option<&'a dyn Engine>,
    pub side: &'a str,
    pub played_by: Option<PlayedBy>,
    /// All his words go to the other side, and not only his note.
    pub talks: bool,
    pub team: Team,
}

/// A reply, sorted.
pub struct Reply {
    /// Empty if it holds no move.
    pub files: Vec<File>,
    /// If there is any, the turn is refused.
    pub faults: Refusal,
    /// What the other side may read.
    pub note: Option<String>,
    /// What his team may read.
    pub team_words: Option<String>,
    pub left_out: Vec<String>,
    pub audience: Audience,
    /// It has no file, and only says whom his last mail is for: "Send" or "Team".
    pub directs_last_mail: bool,
    /// Its text is words for the other side, and no orders.
    pub is_talk: bool,
    pub asks_for_custody: bool,
    /// The text could hold orders, and the game's own file is the turn.
    has_unread_orders: bool,
    /// What to send in place of each attachment that only stands in for a turn, such as a shortcut.
    advice: Vec<String>,
    passed_over: Vec<String>,
    /// Why some or all of his words go to nobody.
    unsaid: Option<String>,
    own_words: String,
}

impl Reply {
    pub fn sort(words: Words, attached: Vec<File>, writer: &Writer) -> Self {
        // A battle reads orders with what the side to move knows, which the other side must not learn.
        let battle =
            writer.battle.filter(|battle| battle.to_play().is_some_and(|next| next.side == writer.side));
        let mut text = Text::read(&words, battle, &writer.team);
        let could_hold_orders = text.has_orders() || text.faults.count() > 0;
        let mut attachments = Attachments::sort(attached);
        match writer.played_by {
            Some(PlayedBy::Orders) if could_hold_orders || attachments.orders().is_some() => {
                attachments.leave_out_game_files()
            }
            Some(PlayedBy::Saves) if attachments.has_readable_save() => attachments.leave_out_orders(),
            _ => {}
        }
        let is_game_file_the_turn = attachments.has_game_file()
            && (writer.played_by.is_some() || attachments.has_position() || !text.has_orders());
        let mut faults = std::mem::take(&mut text.faults);
        if is_game_file_the_turn {
            faults = Refusal::default();
        } else if let Some(file) = attachments.orders() {
            faults.merge(orders_not_in(file, &text));
        }

        let is_judged = writer.battle.is_some();
        let has_attached_orders = attachments.orders().is_some();
        // Orders that are typed out of turn are sent on all the same, so that their writer is told why they fail.
        let is_out_of_turn = !writer.talks && is_judged && battle.is_none() && looks_like_orders(&words.own);
        let is_typed =
            (text.has_orders() || is_out_of_turn) && !is_game_file_the_turn && !has_attached_orders;
        let has_orders = is_typed || (is_judged && has_attached_orders);
        let is_talk = writer.talks && !has_orders;
        let source = if !is_judged {
            TurnSource::Unjudged
        } else if is_typed {
            TurnSource::Typed
        } else {
            TurnSource::Attached
        };
        let advice = attachments.advice();
        let Chosen { mut files, left_out } = attachments.choose(source);
        if is_typed {
            let orders = if is_out_of_turn { &words.own } else { &text.orders };
            files.push((TYPED.into(), format!("{}\n", orders.trim_end()).into()));
        }

        let team = &writer.team;
        let mut reply = Self {
            faults: if is_talk { Refusal::default() } else { faults },
            directs_last_mail: files.is_empty() && team.is_answered_in(&words.own),
            files,
            note: text.note,
            team_words: said_in(&words.speech, team),
            left_out,
            audience: team.audience_of(&words.own),
            is_talk,
            asks_for_custody: text.asks_for_custody,
            has_unread_orders: is_game_file_the_turn && could_hold_orders && !is_talk,
            advice,
            passed_over: text.passed_over,
            unsaid: None,
            own_words: String::new(),
        };
        reply.take_words(words, writer);
        reply
    }

    /// Decides which of the writer's words the other side reads, and what he is told of the rest.
    fn take_words(&mut self, words: Words, writer: &Writer) {
        let are_all_words_read = self.is_talk || self.audience != Audience::Opponent;
        if are_all_words_read {
            self.unsaid = why_unsaid(&words);
            self.passed_over.clear();
        }
        if self.is_talk {
            self.note.clone_from(&self.team_words);
        }
        // "Send" at the team's address sends the file, and not what he wrote among his own side.
        if writer.team.is_addressed && self.audience == Audience::Opponent && self.note.is_some() {
            self.note = None;
            self.unsaid = Some(WRITTEN_TO_TEAM.into());
        }
        if writer.talks && !are_all_words_read && !words.own.trim().is_empty() {
            self.unsaid = Some("Your words were not passed on, because the mail holds orders.".into());
        }
        self.own_words = words.own;
    }

    /// For a reply that only says "Send" or "Team": takes over the files and words of the mail that it speaks of.
    pub fn stand_for(&mut self, files: Vec<File>, note: Option<String>, team_words: Option<String>) {
        let both = |then: Option<String>, now: Option<String>| {
            then.into_iter().chain(now).reduce(|then, now| format!("{then}\n\n{now}"))
        };
        self.files = files;
        self.note = both(note, self.note.take());
        self.team_words = both(team_words, self.team_words.take());
    }

    /// What the sender is told of the parts that were not used. `is_note_settled` says that he need not be told of
    /// his note.
    pub fn remarks(&self, is_note_settled: bool) -> Vec<String> {
        let is_left_out = |wanted: &str| self.left_out.iter().any(|name| name.eq_ignore_ascii_case(wanted));
        let mut remarks = Vec::new();
        if !self.left_out.is_empty() {
            remarks.push(format!("Left out, and sent to nobody: {}.", listed(&self.left_out)));
        }
        remarks.extend_from_slice(&self.advice);
        if is_left_out("winmail.dat") {
            remarks.push("Outlook may have packed your attachments into winmail.dat, which is not opened. It does not if you write in plain text or HTML.".into());
        }
        if is_left_out("smime.p7m") {
            remarks.push("Your mail program wrapped the message in smime.p7m, which is not opened. Send it again, neither signed nor encrypted.".into());
        }
        if self.has_unread_orders {
            remarks
                .push("The game's file is the turn, so the text of your mail was not read as orders.".into());
        }
        if !self.passed_over.is_empty() {
            let mut lines: Vec<_> = self.passed_over.iter().take(LINES_LISTED).cloned().collect();
            if self.passed_over.len() > LINES_LISTED {
                lines.push(format!("{} more", self.passed_over.len() - LINES_LISTED));
            }
            remarks.push(format!("Passed over, and sent to nobody: {}.", lines.join("; ")));
        }
        remarks.extend(self.unsaid.clone());
        if self.note.is_some() && !is_note_settled {
            let remark = if self.is_talk {
                "Your words were not passed on either. Send them again, with the turn or alone."
            } else {
                "Your note was not passed on: a note goes only with a turn."
            };
            remarks.push(remark.into());
        }
        remarks
    }

    /// Points each fault in typed orders at its line of the mail, since their sender never saw them as a file.
    pub fn place_faults(&self, refusal: &mut Refusal) {
        for fault in refusal.faults.iter_mut().filter(|fault| [TYPED, MAIL].contains(&&*fault.file)) {
            fault.file = MAIL.into();
            if let Some(line) =
                fault.line.and_then(|number| lines(&self.own_words).nth(number.checked_sub(1)?))
            {
                fault.cause += &format!("\n    The line is: \"{:.200}\"", printable(line));
            }
        }
    }
}

/// His words, without the lines that speak to the arbiter.
fn said_in(speech: &Speech, team: &Team) -> Option<String> {
    let Speech::Clear(text) = speech else { return None };
    let kept = lines(text).filter_map(|line| match team.named_in(line) {
        Some(_) => line.split_once(':').map(|(_, rest)| rest.trim()),
        None if asks_for_custody(line) => None,
        None => Some(note_in(line).unwrap_or(line)),
    });
    let said = kept.collect::<Vec<_>>().join("\n").trim().to_owned();
    if said.is_empty() { None } else { Some(said) }
}

fn why_unsaid(words: &Words) -> Option<String> {
    match words.speech {
        Speech::Unclear => Some(
            "Your words were not passed on: the arbiter could not tell them from its own letter, which is private. \
             Send them again, with nothing quoted or pasted."
                .into(),
        ),
        Speech::TooLong => {
            Some(format!("Your words were not passed on: they are over the limit of {} characters.", limits::WORDS))
        }
        Speech::Clear(_) => words.has_more_in_quotation.then(|| {
            "Any words inside what you quoted were not passed on. Write above the quotation, or below it.".into()
        }),
    }
}

/// Only one text is played. The mail's own may repeat the attachment, but must add nothing to it.
fn orders_not_in((name, bytes): &File, text: &Text) -> Refusal {
    let attached = decode(bytes);
    let attached: std::collections::BTreeSet<_> = lines(&attached).map(str::trim).collect();
    match text.order_lines.iter().find(|order| !attached.contains(order.as_str())) {
        Some(order) => Refusal::of(
            MAIL,
            "",
            format!(
                "\"{order:.60}\" is an order that {name:.200} does not hold; send all your orders in one of the two"
            ),
        ),
        None => Refusal::default(),
    }
}
