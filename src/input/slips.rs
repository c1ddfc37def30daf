//! Finds typing slips in TOML or CEL that look right to a person, such as curly quotes or `1,200`.

const CURLY_QUOTES: [char; 8] = ['‘', '’', '‚', '“', '”', '„', '«', '»'];

/// What is wrong with a line that could not be read, if it is one of the usual slips. Each comes with how to mend it.
pub fn slips_in(line: &str) -> Option<String> {
    let code = outside_quotes(line);
    let mut slips = Vec::new();
    if code.contains(CURLY_QUOTES) {
        slips.push("it has curly quotes, as a word processor makes; type straight ones, \" or '".to_owned());
    }
    if code.contains(is_odd_space) {
        slips.push(
            "it has a no-break space or another invisible character, as text copied from a web page may; type its spaces again"
                .to_owned(),
        );
    }
    slips.extend(comma_in_number(&code));
    if let Some((typed, plain)) = grouped_number(&code, |mark| mark == ' ' || is_odd_space(mark)) {
        slips.push(format!("{typed} has a space in it; write {plain}"));
    }
    if slips.is_empty() { None } else { Some(slips.join("; and ")) }
}

/// What is wrong and how to mend it, if the line has a number such as 1,200.
pub fn comma_in_number(line: &str) -> Option<String> {
    let (typed, plain) = grouped_number(&outside_quotes(line), |mark| mark == ',')?;
    Some(format!("{typed} has a comma in it; write {plain}"))
}

/// A number such as 1.200, which is read as 1.2: as it was typed, and with no full stop.
pub fn full_stop_in_number(line: &str) -> Option<(String, String)> {
    let (typed, plain) = grouped_number(&outside_quotes(line), |mark| mark == '.')?;
    let is_a_fraction = typed.starts_with('0') || !typed.ends_with('0');
    if is_a_fraction { None } else { Some((typed, plain)) }
}

/// A whole number as a person types it, with or without marks between its thousands.
pub fn typed_number(text: &str) -> Option<u32> {
    let text = text.trim();
    match grouped_number(text, |mark| matches!(mark, ',' | '.' | '\'') || mark.is_whitespace()) {
        Some((typed, plain)) if typed == text && !typed.starts_with('0') => plain.parse().ok(),
        _ => text.parse().ok(),
    }
}

fn is_odd_space(letter: char) -> bool {
    let has_no_width = matches!(letter, '\u{200b}' | '\u{2060}' | '\u{feff}');
    has_no_width || (letter.is_whitespace() && !letter.is_ascii())
}

/// The line without its comment, and without any text in straight quotes. A quote that is never closed hides nothing.
fn outside_quotes(line: &str) -> String {
    let mut code = String::new();
    let mut rest = line;
    while let Some(start) = rest.find(['"', '\'', '#']) {
        let (mark, after) = rest[start..].split_at(1);
        code += &rest[..start];
        if mark == "#" {
            return code;
        }
        code += mark;
        rest = after.split_once(mark).map_or(after, |(_, beyond)| beyond);
    }
    code + rest
}

/// The first number that has a mark before each three digits: as it was typed, and with digits only.
fn grouped_number(text: &str, is_mark: impl Fn(char) -> bool) -> Option<(String, String)> {
    let letters: Vec<char> = text.chars().collect();
    let digits_from =
        |start: usize| letters[start..].iter().take_while(|letter| letter.is_ascii_digit()).count();
    for start in 0..letters.len() {
        let is_inside_a_word = start > 0 && letters[start - 1].is_alphanumeric();
        if is_inside_a_word || !(1..=3).contains(&digits_from(start)) {
            continue;
        }
        let mut end = start + digits_from(start);
        while end < letters.len() && is_mark(letters[end]) && digits_from(end + 1) == 3 {
            end += 4;
        }
        if end > start + digits_from(start) {
            let typed = &letters[start..end];
            return Some((
                typed.iter().collect(),
                typed.iter().filter(|letter| letter.is_ascii_digit()).collect(),
            ));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_with_any_mark_between_its_thousands() {
        for typed in ["1200", " 1,200 ", "1.200", "1 200", "1\u{202f}200", "1'200"] {
            assert_eq!(typed_number(typed), Some(1200), "{typed}");
        }
        for typed in ["", "1,20", "1.5", "0.500", "12,00", "-3", "1,200 men"] {
            assert_eq!(typed_number(typed), None, "{typed}");
        }
    }

    #[test]
    fn what_stands_in_quotes_or_a_comment_is_no_slip() {
        assert_eq!(slips_in("reading = \"The “Guard” has 1,200\u{a0}men\" oops # 2,000 “men”"), None);
        assert_eq!(slips_in("at = [10, 200]"), None);
    }
}
