//! Line-by-line reading that gathers faults.

use std::fmt::Display;
use std::str::FromStr;

use crate::formats::text::text_of;
use crate::formats::{Refusal, limits};

pub struct Lines<'a> {
    file: &'a str,
    lines: Vec<String>,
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
        let line = std::mem::take(self.lines.get_mut(self.number)?);
        self.number += 1;
        Some(line)
    }

    pub fn expect(&mut self, what: impl Display) -> Option<String> {
        self.next().or_else(|| self.fault(format!("the file ends here, before {what}")))
    }

    /// A line that starts with at least `N` numbers.
    pub fn numbers<T: FromStr + Copy + Default, const N: usize>(&mut self, what: &str) -> Option<[T; N]> {
        let line = self.expect(what)?;
        self.parse(&line.split_whitespace().collect::<Vec<_>>(), what)
    }

    pub fn parse<T: FromStr + Copy + Default, const N: usize>(
        &mut self,
        words: &[&str],
        what: &str,
    ) -> Option<[T; N]> {
        let mut numbers = [T::default(); N];
        for (index, number) in numbers.iter_mut().enumerate() {
            *number = match words.get(index).map(|word| (word, word.parse())) {
                Some((_, Ok(parsed))) => parsed,
                Some((word, Err(_))) => {
                    return self
                        .fault(format!("expected {what}, but \"{word:.30}\" is not a number that fits"));
                }
                None => return self.fault(format!("expected {what}, but the line is too short")),
            };
        }
        Some(numbers)
    }

    /// Blames the line last read.
    pub fn fault<T>(&mut self, cause: impl Display) -> Option<T> {
        self.refusal.add(self.file, format!("line {}", self.number), cause);
        None
    }

    pub fn finish<T>(self, read: Option<T>) -> Result<T, Refusal> {
        self.refusal.or(read)?.ok_or_else(|| Refusal::of(self.file, "", "the file could not be read"))
    }
}

/// The words of a line after the first `skip`, as one name.
pub fn name_after(words: &[&str], skip: usize) -> String {
    let name = words.get(skip..).unwrap_or_default().join(" ");
    crate::formats::printable(&name).trim().chars().take(limits::NAME / 2).collect()
}
