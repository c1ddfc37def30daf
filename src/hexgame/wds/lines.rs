//! Line-by-line reading that gathers faults.
//!
//! A fault never quotes the file, since players read it under fog and send it with bug reports.

use std::collections::VecDeque;
use std::fmt::Display;
use std::str::FromStr;

use crate::input::{Refusal, limits, text_of};

/// Reading cannot go on. The fault has been noted in the [`Lines`].
pub struct Stopped;

/// What a step of reading comes to.
pub type Read<T> = Result<T, Stopped>;

/// A file's lines, and the faults that have been found in them.
pub struct Lines<'a> {
    pub file: &'a str,
    /// Those not yet read.
    lines: VecDeque<String>,
    /// How many have been read, which is also the number of the last one.
    pub number: usize,
    refusal: Refusal,
}

impl<'a> Lines<'a> {
    /// Real files mix LF, CRLF and lone CRs. Blanks are kept, because in a map they are data.
    pub fn new(file: &'a str, bytes: &[u8]) -> Result<Self, Refusal> {
        let text = text_of(file, bytes)?;
        let lines =
            text.split_terminator('\n').flat_map(|line| line.trim_end_matches(['\r', '\u{1a}']).split('\r'));
        Ok(Self { file, lines: lines.map(String::from).collect(), number: 0, refusal: Refusal::default() })
    }

    pub fn next(&mut self) -> Option<String> {
        let line = self.lines.pop_front()?;
        self.number += 1;
        Some(line)
    }

    pub fn peek(&self, ahead: usize) -> Option<&str> {
        self.lines.get(ahead).map(String::as_str)
    }

    pub fn remaining(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(String::as_str)
    }

    pub fn skip(&mut self, count: usize) {
        self.number += self.lines.drain(..count.min(self.lines.len())).count();
    }

    /// Ends this reading so many lines ahead, and gives the rest, with their own numbers.
    pub fn split_off(&mut self, ahead: usize) -> Self {
        let lines = self.lines.split_off(ahead);
        Self { file: self.file, lines, number: self.number + ahead, refusal: Refusal::default() }
    }

    /// The next line, which should be `what`.
    pub fn expect(&mut self, what: impl Display) -> Read<String> {
        self.next().ok_or_else(|| self.fault(format!("the file ends here, before {what}")))
    }

    /// A line that starts with at least `N` numbers.
    pub fn numbers<T: FromStr + Copy + Default, const N: usize>(&mut self, what: &str) -> Read<[T; N]> {
        let line = self.expect(what)?;
        self.parse(&line.split_whitespace().collect::<Vec<_>>(), what)
    }

    /// The first `N` of these words of the last line, as numbers.
    pub fn parse<T: FromStr + Copy + Default, const N: usize>(
        &mut self,
        words: &[&str],
        what: &str,
    ) -> Read<[T; N]> {
        let why = if words.len() < N { "the line is too short" } else { "one is not a number that fits" };
        leading_numbers(words.iter().copied())
            .ok_or_else(|| self.fault(format!("expected {what}, but {why}")))
    }

    /// Blames the line last read. The caller may return what it gets, or read on to find more faults.
    pub fn fault(&mut self, cause: impl Display) -> Stopped {
        self.refusal.add(self.file, format!("line {}", self.number), cause);
        Stopped
    }

    /// What was read, if no fault was found.
    pub fn finish<T>(self, read: Read<T>) -> Result<T, Refusal> {
        self.refusal.or(read)?.map_err(|Stopped| Refusal::of(self.file, "", "the file could not be read"))
    }
}

/// The first `N` words, if all are numbers that fit.
pub fn leading_numbers<'w, T: FromStr + Copy + Default, const N: usize>(
    words: impl IntoIterator<Item = &'w str>,
) -> Option<[T; N]> {
    let mut words = words.into_iter();
    let mut numbers = [T::default(); N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    Some(numbers)
}

pub fn is_integer(word: &str) -> bool {
    word.parse::<i64>().is_ok()
}

/// The words of a line from the first that is not a number, as one name.
pub fn name_after_numbers(words: &[&str]) -> String {
    name_after(words, words.iter().take_while(|word| is_integer(word)).count())
}

/// The words of a line after the first `skip`, as one name.
pub fn name_after(words: &[&str], skip: usize) -> String {
    let name = words.get(skip..).unwrap_or_default().join(" ");
    crate::input::printable(&name).trim().chars().take(limits::NAME / 2).collect()
}
