//! Splits a line of either game's written orders into words, forgiving what mail and word processors do.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::geometry::Hex;

#[derive(Clone, Debug)]
pub struct Token {
    /// As typed, without its quotes or brackets.
    pub text: String,
    /// In small letters, with no accents.
    pub word: String,
    pub hex: Option<Hex>,
    /// In quotes or square brackets, so never a keyword.
    pub is_quoted: bool,
    /// In characters, from 1.
    pub column: usize,
}

impl Token {
    /// A unit's id, as if it had been typed at `column`.
    pub fn naming(id: &str, column: usize) -> Self {
        Self { is_quoted: true, column, ..Self::new(id.into(), key(id)) }
    }

    fn new(text: String, word: String) -> Self {
        Self { text, word, hex: None, is_quoted: false, column: 0 }
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        !self.is_quoted && keywords.contains(&self.word.as_str())
    }

    pub fn number(&self) -> Option<u32> {
        if self.is_quoted { None } else { self.word.parse().ok() }
    }
}

/// What is wrong with a line, and where.
pub struct Slip {
    pub column: usize,
    pub cause: String,
}

impl Slip {
    pub fn at(token: &Token, cause: impl Into<String>) -> Self {
        Self { column: token.column, cause: cause.into() }
    }
}

/// The games write places and numbers differently, so they differ in where a word ends.
#[derive(Clone, Copy, PartialEq)]
enum Notation {
    /// A place is a hex, as in "12,4". Signs are words or decoration: "+" is "and", and "-" opens an item in a list.
    Hex,
    /// Numbers have signs and decimals, as in "claim -2" or "to 12.5,4". So only a space ends a word.
    Table,
    /// A name by itself. It is split as in the hex game, and has no comments or quotes.
    Name,
}

/// The lines of a text, with the line ends of any system.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.trim_end_matches('\r').split(['\r', '\u{b}', '\u{2028}']))
}

/// The form in which two spellings of a name are compared.
pub fn key(name: &str) -> String {
    joined(&split(&plain(name), Notation::Name))
}

pub fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.word.as_str()).collect::<Vec<_>>().join(" ")
}

/// A line's words and hexes, without its comment. A line quoted from another mail is all comment.
pub fn tokens(line: &str) -> Vec<Token> {
    let characters = plain(line);
    if characters.iter().find(|c| **c != ' ') == Some(&'>') {
        return Vec::new();
    }
    split(&characters, Notation::Hex)
}

/// The words of an order on a table, without its comment. Each keeps its signs and punctuation.
pub fn table_tokens(line: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for token in split(&plain(line), Notation::Table) {
        match tokens.last_mut() {
            Some(last) if are_one_place(last, &token) => {
                last.text += &token.text;
                last.word += &token.word;
            }
            _ => tokens.push(token),
        }
    }
    tokens
}

/// Whether two words are the halves of a place, as in "12, 4".
fn are_one_place(first: &Token, second: &Token) -> bool {
    let Some(x) = first.text.trim_start_matches('(').strip_suffix(',') else { return false };
    x.parse::<f64>().is_ok() && !second.is_quoted && second.text.starts_with(|c: char| c.is_ascii_digit())
}

/// The line with plain quotes, dashes and spaces. It is one character for another, so that columns stay true.
fn plain(line: &str) -> Vec<char> {
    let plain = |c: char| match c {
        '“' | '”' | '„' | '«' | '»' => '"',
        '‘' | '’' | '‚' | '`' | '´' => '\'',
        '‐'..='―' | '−' => '-',
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ' ',
        c if c.is_whitespace() || c.is_control() => ' ',
        c => c,
    };
    line.chars().map(plain).collect()
}

/// What the start of a line holds.
struct Taken {
    /// In characters.
    length: usize,
    /// `None` for a space or a decoration.
    token: Option<Token>,
}

impl Taken {
    fn token(length: usize, token: Token) -> Self {
        Self { length, token: Some(token) }
    }

    fn nothing(length: usize) -> Self {
        Self { length, token: None }
    }
}

fn split(line: &[char], notation: Notation) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < line.len() && !starts_comment(&line[at..], notation) {
        let rest = &line[at..];
        let taken = match notation {
            Notation::Hex => hex(rest).or_else(|| quoted(rest, notation)).unwrap_or_else(|| word(rest)),
            Notation::Table => quoted(rest, notation).unwrap_or_else(|| up_to_a_space(rest)),
            Notation::Name => hex(rest).unwrap_or_else(|| word(rest)),
        };
        if let Some(token) = taken.token {
            tokens.push(Token { column: at + 1, ..token });
        }
        at += taken.length;
    }
    tokens
}

fn starts_comment(rest: &[char], notation: Notation) -> bool {
    match (notation, rest) {
        // "Battery #2" is a name.
        (Notation::Hex, ['#', '0'..='9', ..]) => false,
        (Notation::Hex, ['#', ..] | ['/', '/', ..]) => true,
        (Notation::Table, ['#' | '>', ..]) => true,
        _ => false,
    }
}

/// "12,4", "12 , 4" or "(12,4".
fn hex(rest: &[char]) -> Option<Taken> {
    const LONGEST_RUN: usize = 12;
    let end_of_run = |from: usize, wanted: fn(&char) -> bool| {
        from + rest[from..].iter().take(LONGEST_RUN).take_while(|c| wanted(c)).count()
    };
    let after_spaces = |from: usize| end_of_run(from, |c| *c == ' ');
    let number_at = |from: usize| {
        let end = end_of_run(from, char::is_ascii_digit);
        Some((String::from_iter(&rest[from..end]).parse::<i32>().ok()?, end))
    };
    let start = if matches!(rest[0], '(' | '[') { 1 } else { 0 };
    let (x, end) = number_at(start)?;
    let comma = after_spaces(end);
    if rest.get(comma) != Some(&',') {
        return None;
    }
    let (y, end) = number_at(after_spaces(comma + 1))?;
    // In "3, 2.1.4" and "3, 1/4e Ligne" the second number opens a unit's name.
    if matches!(rest[end..], ['.', '0'..='9', ..] | ['/', ..])
        || rest.get(end).is_some_and(|c| c.is_alphabetic())
    {
        return None;
    }
    let text = format!("{x},{y}");
    Some(Taken::token(end, Token { hex: Some(Hex::new(x, y)), ..Token::new(text.clone(), text) }))
}

/// Words in quotes or square brackets, as one token.
fn quoted(rest: &[char], notation: Notation) -> Option<Taken> {
    let closing = match rest[0] {
        '"' => '"',
        '[' => ']',
        _ => return None,
    };
    let inside = &rest[1..];
    let length = match inside.iter().position(|c| *c == closing) {
        Some(length) => length,
        // On a table, a quote that is never closed takes the rest of the line.
        None if notation == Notation::Table => inside.len(),
        None => return None,
    };
    let mut text = String::from_iter(&inside[..length]);
    if notation == Notation::Hex {
        text = text.trim().to_owned();
    }
    let word = key(&text);
    Some(Taken::token(length + 2, Token { is_quoted: true, ..Token::new(text, word) }))
}

fn up_to_a_space(rest: &[char]) -> Taken {
    let length = rest.iter().position(|c| *c == ' ').unwrap_or(rest.len());
    if length == 0 {
        return Taken::nothing(1);
    }
    let text = String::from_iter(&rest[..length]);
    let word = folded(&text);
    Taken::token(length, Token::new(text, word))
}

/// A word up to the next punctuation, or a sign that stands for a word.
fn word(rest: &[char]) -> Taken {
    let sign = |length, word: &str| {
        Taken::token(length, Token::new(String::from_iter(&rest[..length]), word.into()))
    };
    match rest {
        ['-' | '=', '>', ..] => return sign(2, "to"),
        ['→' | '>', ..] => return sign(1, "to"),
        ['&' | '+', ..] => return sign(1, "and"),
        ['-' | '*' | '•' | '.' | '\'', ..] => return Taken::nothing(1),
        _ => {}
    }
    let ends = |at: &usize| " ,;:=()[]\"→>&+".contains(rest[*at]) || matches!(rest[*at..], ['-', '>', ..]);
    let length = (0..rest.len()).find(ends).unwrap_or(rest.len());
    let text = String::from_iter(&rest[..length]).trim_end_matches(['.', '!', '\'', '*']).to_owned();
    let word = folded(&text);
    let is_decoration = word.chars().all(|c| "_~".contains(c));
    if is_decoration {
        return Taken::nothing(length.max(1));
    }
    Taken::token(length, Token::new(text, word))
}

/// In small letters, with no accents.
fn folded(text: &str) -> String {
    text.to_lowercase().nfkd().filter(|c| !is_combining_mark(*c)).collect::<String>().replace('ß', "ss")
}

/// A title as a blank form gives it. It has the same words, and PowerShell cannot garble it on its way to a file.
pub fn without_accents(title: &str) -> String {
    plain(title).into_iter().nfd().filter(|c| !is_combining_mark(*c)).collect::<String>().replace('ß', "ss")
}

/// Whether two titles differ only as typing and mail make them.
pub fn same_words(first: &str, second: &str) -> bool {
    key(first) == key(second)
}

/// A line that opens with one of these ends the orders, as a mail's last lines do.
pub const FAREWELLS: [&str; 13] = [
    "end",
    "regards",
    "best",
    "kind",
    "cheers",
    "thanks",
    "yours",
    "sincerely",
    "salute",
    "sent",
    "your",
    "good",
    "over",
];
