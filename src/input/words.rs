//! Splits a line of written orders into words and hexes, forgiving what mail and word processors do.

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
        Self { is_quoted: true, column, ..token(id.into(), key(id)) }
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        !self.is_quoted && keywords.contains(&self.word.as_str())
    }

    pub fn number(&self) -> Option<u32> {
        self.word.parse().ok().filter(|_| !self.is_quoted)
    }
}

/// With the line ends of any system.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split('\n').flat_map(|line| line.trim_end_matches('\r').split(['\r', '\u{b}', '\u{2028}']))
}

/// The form in which two spellings of a name are compared.
pub fn key(name: &str) -> String {
    joined(&split(&plain(name), false))
}

pub fn joined(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.word.as_str()).collect::<Vec<_>>().join(" ")
}

/// Without the line's comment. A line quoted from another mail is all comment.
pub fn tokens(line: &str) -> Vec<Token> {
    let characters = plain(line);
    if characters.iter().find(|c| **c != ' ') == Some(&'>') { Vec::new() } else { split(&characters, true) }
}

/// One character for another, so that columns stay true.
pub fn plain(line: &str) -> Vec<char> {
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

fn split(line: &[char], has_syntax: bool) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut at = 0;
    while at < line.len() {
        let rest = &line[at..];
        if has_syntax && starts_comment(rest) {
            break;
        }
        let (length, token) =
            hex(rest).or_else(|| quoted(rest).filter(|_| has_syntax)).unwrap_or_else(|| word(rest));
        tokens.extend(token.map(|token| Token { column: at + 1, ..token }));
        at += length;
    }
    tokens
}

/// "Battery #2" is a name.
fn starts_comment(rest: &[char]) -> bool {
    matches!(rest, ['/', '/', ..]) || rest[0] == '#' && !rest.get(1).is_some_and(char::is_ascii_digit)
}

fn token(text: String, word: String) -> Token {
    Token { text, word, hex: None, is_quoted: false, column: 0 }
}

fn hex(rest: &[char]) -> Option<(usize, Option<Token>)> {
    let run = |from: usize, wanted: fn(&char) -> bool| {
        from + rest[from..].iter().take(12).take_while(|c| wanted(c)).count()
    };
    let number = |from: usize| {
        let end = run(from, char::is_ascii_digit);
        Some((String::from_iter(&rest[from..end]).parse::<i32>().ok()?, end))
    };
    let (x, end) = number(usize::from(matches!(rest[0], '(' | '[')))?;
    let comma = Some(run(end, |c| *c == ' ')).filter(|comma| rest.get(*comma) == Some(&','))?;
    let (y, end) = number(run(comma + 1, |c| *c == ' '))?;
    // In "3, 2.1.4" and "3, 1/4e Ligne" the second number opens a unit's name.
    if matches!(rest[end..], ['.', '0'..='9', ..] | ['/', ..])
        || rest.get(end).is_some_and(|c| c.is_alphabetic())
    {
        return None;
    }
    let text = format!("{x},{y}");
    Some((end, Some(Token { hex: Some(Hex::new(x, y)), ..token(text.clone(), text) })))
}

fn quoted(rest: &[char]) -> Option<(usize, Option<Token>)> {
    let closing = match rest[0] {
        '"' => '"',
        '[' => ']',
        _ => return None,
    };
    let length = rest[1..].iter().position(|c| *c == closing)?;
    let text = String::from_iter(&rest[1..=length]).trim().to_owned();
    let word = key(&text);
    Some((length + 2, Some(Token { is_quoted: true, ..token(text, word) })))
}

fn word(rest: &[char]) -> (usize, Option<Token>) {
    let sign = |length, word: &str| (length, Some(token(String::from_iter(&rest[..length]), word.into())));
    match rest {
        ['-' | '=', '>', ..] => return sign(2, "to"),
        ['→' | '>', ..] => return sign(1, "to"),
        ['&' | '+', ..] => return sign(1, "and"),
        ['-' | '*' | '•' | '.' | '\'', ..] => return (1, None),
        _ => {}
    }
    let ends = |at: &usize| " ,;:=()[]\"→>&+".contains(rest[*at]) || matches!(rest[*at..], ['-', '>', ..]);
    let length = (0..rest.len()).find(ends).unwrap_or(rest.len());
    let text = String::from_iter(&rest[..length]).trim_end_matches(['.', '!', '\'', '*']).to_owned();
    let word: String = text.to_lowercase().nfkd().filter(|c| !is_combining_mark(*c)).collect();
    let is_decoration = word.chars().all(|c| "_~".contains(c));
    (length.max(1), (!is_decoration).then(|| token(text, word.replace('ß', "ss"))))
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
