//! Sorts a plain reply into the move, the note, and what must go nowhere.

mod attachments;
mod text;

use self::attachments::{Attachments, Chosen, File};
pub use self::text::Words;
use self::text::{MAIL, Text};
use crate::engine::Engine;
use crate::hexgame::files::orders::looks_like_orders;
use crate::hexgame::model::PlayedBy;
use crate::input::{Refusal, decode, lines, listed, printable};

/// What orders typed in the mail are stored as.
const TYPED: &str = "orders-in-the-mail.txt";
const LINES_LISTED: usize = 30;

/// Who a reply is from, and in what game.
pub struct Writer<'a> {
    /// Absent from a game that is custody only.
    pub battle: Option<&'a dyn Engine>,
    pub side: &'a str,
    pub played_by: Option<PlayedBy>,
    /// Their names.
    pub teammates: &'a [String],
}

pub struct Reply {
    /// Empty if it holds no move.
    pub files: Vec<File>,
    /// If there is any, the turn is refused.
    pub faults: Refusal,
    pub note: Option<String>,
    pub left_out: Vec<String>,
    /// The files are to be left for the writer's teammates, and not sent.
    pub is_for_team: bool,
    pub asks_for_custody: bool,
    /// The text could hold orders, and the game's own file is the turn.
    has_unread_orders: bool,
    /// On attachments that only stand in for a turn.
    advice: Vec<String>,
    passed_over: Vec<String>,
    own_words: String,
}

impl Reply {
    pub fn sort(words: Words, attached: Vec<File>, writer: &Writer) -> Self {
        // A battle reads orders with what the side to move knows, which the other side must not learn.
        let battle =
            writer.battle.filter(|battle| battle.to_play().is_some_and(|next| next.side == writer.side));
        let mut text = Text::read(&words, battle, writer.teammates);
        let mut attachments = Attachments::sort(attached);
        let could_hold_orders = text.has_orders() || text.faults.count() > 0;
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
        let is_out_of_turn = writer.battle.is_some() && battle.is_none() && looks_like_orders(&words.own);
        let is_typed =
            (text.has_orders() || is_out_of_turn) && !is_game_file_the_turn && attachments.orders().is_none();
        let advice = attachments.advice();
        let Chosen { mut files, left_out } = attachments.choose(writer.battle.is_some(), is_typed);
        if is_typed {
            let orders = if is_out_of_turn { &words.own } else { &text.orders };
            files.push((TYPED.into(), format!("{}\n", orders.trim_end()).into()));
        }
        Self {
            files,
            faults,
            note: text.note,
            left_out,
            is_for_team: text.is_for_team,
            asks_for_custody: text.asks_for_custody,
            has_unread_orders: is_game_file_the_turn && could_hold_orders,
            advice,
            passed_over: text.passed_over,
            own_words: words.own,
        }
    }

    /// What the sender is told of the parts that were not used. `is_taken` says that the turn went to his opponent.
    pub fn remarks(&self, is_taken: bool) -> Vec<String> {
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
            let more =
                self.passed_over.len().checked_sub(LINES_LISTED + 1).map(|more| format!("{} more", more + 1));
            let lines = self.passed_over.iter().take(LINES_LISTED).cloned().chain(more);
            remarks
                .push(format!("Passed over, and sent to nobody: {}.", lines.collect::<Vec<_>>().join("; ")));
        }
        remarks.extend(self.note.as_ref().map(|note| match is_taken {
            true => format!("Your note to your opponent reads: \"{note}\""),
            false => "Your note was not passed on: a note goes only with a turn.".into(),
        }));
        remarks
    }

    /// What the writer has to say to his teammates.
    pub fn own_words(&self) -> &str {
        self.own_words.trim()
    }

    /// The sender knows typed orders as lines of his mail, and not as a file.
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
