//! How a letter looks: the styles of its HTML, and the wrapping of its plain text.
//!
//! Webmail drops style sheets, so every style is inline.

pub const PARAGRAPH: &str = "margin: 0 0 14px";
pub const HEADING: &str = "margin: 18px 0 6px; font-size: 16px";
pub const LINK: &str = "color: #1f4788";
pub const QUIET: &str = "color: #666a72; font-size: 14px";
pub const PAGE: &str = "max-width: 600px; font-family: -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif; \
    font-size: 16px; line-height: 1.45; color: #22252b; overflow-wrap: anywhere; word-break: break-word";
pub const BUTTON: &str = "display: inline-block; padding: 10px 18px; border-radius: 6px; background: #1f4788; \
    color: #ffffff; font-weight: bold; text-decoration: none";
pub const WORDS: &str =
    "margin: 0 0 16px; padding: 10px 12px; border-radius: 6px; background: #eef2f8; color: #22252b";
pub const VERBATIM: &str = "margin: 0 0 14px; padding: 10px 12px; background: #f5f1e6; color: #22252b; \
    font-size: 13px; white-space: pre-wrap";
/// In plain text this starts each line of a player's words, to show where they end and ours begin.
pub const BAR: &str = "| ";

fn wrapping<'a>() -> textwrap::Options<'a> {
    textwrap::Options::new(76).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

/// A paragraph.
pub fn fill(text: &str) -> String {
    textwrap::fill(text, wrapping())
}

/// An item of a list.
pub fn item(text: &str) -> String {
    textwrap::fill(text, wrapping().initial_indent("  - ").subsequent_indent("    "))
}

/// A player's words, with a bar before each line.
pub fn barred(text: &str) -> String {
    textwrap::fill(text, wrapping().initial_indent(BAR).subsequent_indent(BAR))
}
