//! Small pieces from which messages are made.

use std::fmt;

use super::limits;

/// A user's text made safe to print: control characters could drive the reader's terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

/// "1 move", "2 moves".
pub fn counted(count: impl fmt::Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    let noun = if count == "1" { one } else { many };
    format!("{count} {noun}")
}

/// As [`counted`], but `None` for none.
pub fn counted_if_any(count: usize, one: &str, many: &str) -> Option<String> {
    (count > 0).then(|| counted(count, one, many))
}

/// `; did you mean "x"?` if one of the names is close to what was typed, otherwise nothing.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    if typed.len() > limits::NAME {
        return String::new();
    }
    let typed = typed.trim().to_lowercase();
    let tolerance = (typed.chars().count() + 1) / 3;
    let closest = names
        .into_iter()
        .filter(|name| name.chars().count().abs_diff(typed.chars().count()) <= tolerance)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .min();
    match closest {
        Some((distance, name)) if distance <= tolerance => format!("; did you mean \"{name}\"?"),
        _ => String::new(),
    }
}

/// "a, b or c"
pub fn one_of(choices: impl IntoIterator<Item = impl fmt::Display>) -> String {
    joined(choices, "or")
}

/// "a, b and c"
pub fn listed(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    joined(items, "and")
}

/// The same words with a capital first letter.
pub fn capital(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

fn joined(items: impl IntoIterator<Item = impl fmt::Display>, word: &str) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {word} {last}", items.join(", ")) }
}
