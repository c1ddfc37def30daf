//! Takes an order's fields from its words, one after another: units, hexes, facings and numbers.

use std::ops::RangeInclusive;

use strum::VariantNames;

use crate::geometry::{Facing, Hex};
use crate::hexgame::files::orders::roster::{Among, Named, Roster};
use crate::hexgame::files::orders::vocabulary::{self, AT, OUTCOMES, TO, VIA};
use crate::hexgame::model::Map;
use crate::input::words::{Slip, Token, joined};
use crate::input::{Word, limits, nearest, one_of};

pub const A_HEX: &str = "a hex such as 12,4";

/// The words of one order that have yet to be read, and what has been learnt from the others.
pub struct OrderWords<'a> {
    pub rest: &'a [Token],
    /// The column just past the line's last word.
    end: usize,
    pub roster: &'a mut Roster,
    map: &'a Map,
    /// Where each field of the action was typed.
    pub columns: Vec<(&'static str, usize)>,
    /// The sender's units that the line names, whether or not the rest makes sense.
    pub named: Vec<String>,
}

impl<'a> OrderWords<'a> {
    pub fn new(rest: &'a [Token], end: usize, roster: &'a mut Roster, map: &'a Map) -> Self {
        Self { rest, end, roster, map, columns: Vec::new(), named: Vec::new() }
    }

    /// One or more of the sender's units: "f1 and f2", or "f1 f2".
    pub fn units(&mut self) -> Result<Vec<String>, Slip> {
        let mut units = vec![self.unit(Among::Own)?.id];
        while units.len() < limits::PATH {
            let is_joined = self.skip(&["and", "with"]);
            if !is_joined && !self.is_own_unit_next() {
                break;
            }
            units.push(self.unit(Among::Own)?.id);
        }
        Ok(units)
    }

    fn is_own_unit_next(&self) -> bool {
        matches!(self.roster.opening(self.rest, Among::Own), Some((_, Ok(unit))) if !unit.is_enemy)
    }

    pub fn unit(&mut self, among: Among) -> Result<Named, Slip> {
        if !self.roster.opens(self.rest) {
            self.skip(&["the"]);
        }
        let column = self.note_column("unit");
        let Some((length, unit)) = self.roster.opening(self.rest, among) else {
            return Err(self.why_no_unit());
        };
        self.rest = &self.rest[length..];
        let unit = unit.map_err(|cause| Slip { column, cause })?;
        if !unit.is_enemy {
            self.named.push(unit.id.clone());
        }
        Ok(unit)
    }

    /// What to say when the next words should name a unit, and do not.
    fn why_no_unit(&self) -> Slip {
        const A_UNIT: &str = "a unit's id or name";
        let Some((first, after)) = self.rest.split_first() else { return self.expected(A_UNIT) };
        // The words that were meant for a name.
        let length = 1 + after.iter().take_while(|token| !ends_a_name(token)).count();
        // In "quickly f1", they end in a good id, and the first is at fault.
        let is_id_to_the_end = |from: usize| {
            let Some(words) = self.roster.name_length(&self.rest[from..]) else { return false };
            from + words >= length
                && self.roster.is_id(&self.rest[from..from + words])
                && self.rest[from].number().is_none()
        };
        if (1..length).any(is_id_to_the_end) {
            Slip::at(first, format!("\"{:.60}\" is no part of an order", first.text))
        } else if first.hex.is_none() {
            Slip::at(first, self.roster.unknown(&self.rest[..length]))
        } else {
            self.expected(A_UNIT)
        }
    }

    /// As many hexes as come next, which may be none.
    pub fn hexes(&mut self) -> Result<Vec<Hex>, Slip> {
        let mut hexes = Vec::new();
        loop {
            self.skip(&TO);
            match self.rest.first() {
                Some(next) if hexes.len() == limits::PATH => {
                    return Err(Slip::at(
                        next,
                        format!("this is over the limit of {} hexes in a path", limits::PATH),
                    ));
                }
                Some(next) if next.hex.is_some() => hexes.push(self.hex("route")?),
                _ => return Ok(hexes),
            }
        }
    }

    pub fn hex(&mut self, field: &'static str) -> Result<Hex, Slip> {
        self.skip(&["the", "hex"]);
        let column = self.note_column(field);
        let hex = self.rest.first().and_then(|next| next.hex).ok_or_else(|| self.expected(A_HEX))?;
        self.next();
        crate::input::on_map(hex, self.map).map_err(|cause| Slip { column, cause })
    }

    /// In two words or one: "north east", "ne".
    pub fn facing(&mut self) -> Result<Facing, Slip> {
        self.skip(&["to", "the"]);
        for length in (1..=self.rest.len().min(2)).rev() {
            if let Some(facing) = vocabulary::facing(&joined(&self.rest[..length])) {
                self.rest = &self.rest[length..];
                return Ok(facing);
            }
        }
        Err(self.expected(&format!("a corner of the hex ({})", one_of(Facing::VARIANTS))))
    }

    pub fn number(&mut self, field: &'static str, range: RangeInclusive<u32>) -> Result<u32, Slip> {
        self.note_column(field);
        match self.rest.first().and_then(Token::number) {
            Some(number) if range.contains(&number) => {
                self.next();
                Ok(number)
            }
            _ => Err(self.expected(&format!("a whole number from {} to {}", range.start(), range.end()))),
        }
    }

    /// One of an enum's words, such as a formation.
    pub fn word<T: Word>(&mut self, field: &'static str) -> Result<T, Slip> {
        self.note_column(field);
        let Some(word) = self.rest.first().and_then(|next| next.word.parse().ok()) else {
            return Err(self.expected_one_of(T::VARIANTS));
        };
        self.next();
        Ok(word)
    }

    /// A new id or a group's, as it was typed.
    pub fn name(&mut self, field: &'static str, what: &str) -> Result<String, Slip> {
        self.note_column(field);
        match self.rest {
            [next, rest @ ..]
                if next.hex.is_none() && (1..=limits::NAME).contains(&next.text.chars().count()) =>
            {
                self.rest = rest;
                Ok(next.text.clone())
            }
            _ => Err(self.expected(what)),
        }
    }

    pub fn next(&mut self) -> Option<&'a Token> {
        self.rest.split_off_first()
    }

    /// Passes over any of these words that come next. Returns whether there were any.
    pub fn skip(&mut self, words: &[&str]) -> bool {
        let count = self.rest.iter().take_while(|token| token.is(words)).count();
        self.rest = &self.rest[count..];
        count > 0
    }

    pub fn column(&self) -> usize {
        self.rest.first().map_or(self.end, |next| next.column)
    }

    /// Notes that a field starts at the next word, and returns its column.
    pub fn note_column(&mut self, field: &'static str) -> usize {
        self.columns.push((field, self.column()));
        self.column()
    }

    pub fn expected_one_of(&self, words: &[&str]) -> Slip {
        let mut slip = self.expected(&one_of(words));
        if let Some(next) = self.rest.first() {
            slip.cause += &nearest(&next.word, words.iter().copied());
        }
        slip
    }

    pub fn expected(&self, what: &str) -> Slip {
        match self.rest.first() {
            Some(next) => Slip::at(next, format!("expected {what}, found \"{:.60}\"", next.text)),
            None => self.expected_at_end(what),
        }
    }

    pub fn expected_at_end(&self, what: &str) -> Slip {
        Slip { column: self.end, cause: format!("expected {what}, but the line ends") }
    }
}

/// Whether a word belongs to what follows a unit in an order.
fn ends_a_name(token: &Token) -> bool {
    let is_link = token.is(&TO) || token.is(&AT) || token.is(&VIA) || token.is(&["with", "from", "as"]);
    is_link || token.hex.is_some() || token.is(&OUTCOMES) || vocabulary::is_formation_or_facing(token)
}
