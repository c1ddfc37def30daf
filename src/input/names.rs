//! Checks and compares people's names and email addresses.

/// Whether the text is exactly one email address, with no name or brackets around it.
pub fn is_address(text: &str) -> bool {
    text.parse::<lettre::Address>().is_ok()
        && !text.contains(|c: char| c.is_whitespace() || "<>,;\"".contains(c))
}

/// False if either address is missing.
pub fn is_same_address(first: Option<&str>, second: Option<&str>) -> bool {
    match (first, second) {
        (Some(first), Some(second)) => first.eq_ignore_ascii_case(second),
        _ => false,
    }
}

pub fn is_same_name(first: &str, second: &str) -> bool {
    first.trim().to_lowercase() == second.trim().to_lowercase()
}
