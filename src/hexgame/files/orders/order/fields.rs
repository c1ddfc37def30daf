//! Takes an order's fields from its words: units, hexes, facings and numbers.

use strum::VariantNames;

use super::{AT, OrderReader, Slip, TO, VIA};
use crate::geometry::{Facing, Hex};
use crate::hexgame::files::orders::roster::{Among, Named};
use crate::hexgame::files::orders::vocabulary::{self, OUTCOMES};
use crate::hexgame::model::Formation;
use crate::input::words::{Token, joined};
use crate::input::{Word, limits, nearest, one_of};

impl<'a> OrderReader<'a> {
    pub(super) fn units(&mut self) -> Result<Vec<String>, Slip> {
        let mut units = vec![self.unit(Among::Own)?.id];
        while units.len() < limits::PATH {
            let is_joined = self.skip(&["and", "with"]);
            let is_own = |(_, unit): (_, Result<Named, _>)| unit.is_ok_and(|unit| !unit.is_enemy);
            if !is_joined && !self.roster.opening(self.rest, Among::Own).is_some_and(is_own) {
                break;
            }
            units.push(self.unit(Among::Own)?.id);
        }
        Ok(units)
    }

    pub(super) fn unit(&mut self, among: Among) -> Result<Named, Slip> {
        if self.roster.opening(self.rest, among).is_none() {
            self.skip(&["the"]);
        }
        let column = self.note_column("unit");
        let Some((length, unit)) = self.roster.opening(self.rest, among) else {
            let ends_name = |token: &Token| {
                token.hex.is_some()
                    || [&TO[..], &AT, &VIA, &OUTCOMES, &["with", "from", "as"]]
                        .iter()
                        .any(|words| token.is(words))
                    || token.word.parse::<Formation>().is_ok()
                    || vocabulary::facing(&token.word).is_some()
            };
            let length =
                self.rest.iter().skip(1).position(ends_name).map_or(self.rest.len(), |place| place + 1);
            let is_unit = |from: usize| {
                self.roster.opening(&self.rest[from..], among).is_some_and(|(words, _)| {
                    from + words >= length && self.roster.is_id(&self.rest[from..from + words])
                })
            };
            return match self.rest.first() {
                Some(first)
                    if (1..length).any(|from| is_unit(from) && self.rest[from].number().is_none()) =>
                {
                    Err((column, format!("\"{:.60}\" is no part of an order", first.text)))
                }
                Some(first) if first.hex.is_none() => {
                    Err((column, self.roster.unknown(&self.rest[..length])))
                }
                _ => self.expected("a unit's id or name"),
            };
        };
        self.rest = &self.rest[length..];
        let unit = unit.map_err(|cause| (column, cause))?;
        self.named.extend((!unit.is_enemy).then(|| unit.id.clone()));
        Ok(unit)
    }

    pub(super) fn hexes(&mut self) -> Result<Vec<Hex>, Slip> {
        let mut hexes = Vec::new();
        loop {
            self.skip(&TO);
            match self.rest.first() {
                Some(next) if hexes.len() == limits::PATH => {
                    return Err((
                        next.column,
                        format!("this is over the limit of {} hexes in a path", limits::PATH),
                    ));
                }
                Some(next) if next.hex.is_some() => hexes.push(self.hex("route")?),
                _ => return Ok(hexes),
            }
        }
    }

    pub(super) fn hex(&mut self, field: &'static str) -> Result<Hex, Slip> {
        self.skip(&["the", "hex"]);
        let column = self.note_column(field);
        let Some(hex) = self.rest.first().and_then(|next| next.hex) else {
            return self.expected("a hex such as 12,4");
        };
        self.next();
        crate::input::on_map(hex, self.map).map_err(|cause| (column, cause))
    }

    pub(super) fn facing(&mut self) -> Result<Facing, Slip> {
        self.skip(&["to", "the"]);
        let mut lengths = (1..=self.rest.len().min(2)).rev();
        let found =
            lengths.find_map(|length| Some((length, vocabulary::facing(&joined(&self.rest[..length]))?)));
        let Some((length, facing)) = found else {
            return self.expected(&format!("a corner of the hex ({})", one_of(Facing::VARIANTS)));
        };
        self.rest = &self.rest[length..];
        Ok(facing)
    }

    pub(super) fn number(
        &mut self,
        field: &'static str,
        range: std::ops::RangeInclusive<u32>,
    ) -> Result<u32, Slip> {
        self.note_column(field);
        match self.rest.first().and_then(Token::number).filter(|number| range.contains(number)) {
            Some(number) => Ok(self.next().map_or(number, |_| number)),
            None => self.expected(&format!("a whole number from {} to {}", range.start(), range.end())),
        }
    }

    pub(super) fn word<T: Word>(&mut self, field: &'static str) -> Result<T, Slip> {
        self.note_column(field);
        let word = self.rest.first().and_then(|next| next.word.parse().ok());
        let word = word.map_or_else(|| self.expected_one_of(T::VARIANTS), Ok)?;
        self.next();
        Ok(word)
    }

    pub(super) fn name(&mut self, field: &'static str, what: &str) -> Result<String, Slip> {
        self.note_column(field);
        let fits =
            |next: &&Token| next.hex.is_none() && (1..=limits::NAME).contains(&next.text.chars().count());
        let name = self
            .rest
            .first()
            .filter(fits)
            .map_or_else(|| self.expected(what), |next| Ok(next.text.clone()))?;
        self.next();
        Ok(name)
    }

    pub(super) fn next(&mut self) -> Option<&'a Token> {
        self.rest.split_off_first()
    }

    /// Whether any of these words came next.
    pub(super) fn skip(&mut self, words: &[&str]) -> bool {
        let count = self.rest.iter().take_while(|token| token.is(words)).count();
        self.rest = &self.rest[count..];
        count > 0
    }

    pub(super) fn column(&self) -> usize {
        self.rest.first().map_or(self.end, |next| next.column)
    }

    pub(super) fn note_column(&mut self, field: &'static str) -> usize {
        self.columns.push((field, self.column()));
        self.column()
    }

    pub(super) fn expected_one_of<T>(&self, words: &[&str]) -> Result<T, Slip> {
        let hint =
            self.rest.first().map(|next| nearest(&next.word, words.iter().copied())).unwrap_or_default();
        self.expected(&one_of(words)).map_err(|(column, cause)| (column, cause + &hint))
    }

    pub(super) fn expected<T>(&self, what: &str) -> Result<T, Slip> {
        match self.rest.first() {
            Some(next) => Err((next.column, format!("expected {what}, found \"{:.60}\"", next.text))),
            None => self.expected_at_end(what),
        }
    }

    pub(super) fn expected_at_end<T>(&self, what: &str) -> Result<T, Slip> {
        Err((self.end, format!("expected {what}, but the line ends")))
    }
}
