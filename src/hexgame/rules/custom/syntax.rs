//! Parses CEL with the `cel` crate, and words its errors for a rule's writer.

use cel::IdedExpr;

use crate::input::slips::slips_in;

const MAX_DEPTH: u16 = 32;

/// The parser runs on a thread with a stack of this size. At `MAX_DEPTH` it would overflow an ordinary one, and end
/// the process.
const PARSER_STACK: usize = 64 << 20;

/// The syntax tree, or what is wrong with the source.
pub fn parse(source: &str) -> Result<IdedExpr, String> {
    let parse = || {
        // With no macros, `exists` and its kin arrive as plain calls.
        let parser = cel::Env::default().with_optional_support(false).parser();
        let tree = parser.max_recursion_depth(MAX_DEPTH).error_recovery_limit(3).parse(source);
        tree.map_err(|errors| errors.errors.first().map(|error| (error.pos.1, error.msg.clone())))
    };
    let parsed = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(PARSER_STACK).spawn_scoped(scope, parse).ok()?;
        thread.join().ok()
    });
    match parsed {
        Some(Ok(tree)) => Ok(tree),
        Some(Err(Some((column, cause)))) => {
            let advice = slips_in(source).or(advice(source).map(String::from));
            let cause = advice.unwrap_or(format!("{cause:.200}"));
            Err(format!("this is not valid CEL at character {column}: {cause}"))
        }
        Some(Err(None)) | None => Err("this is not valid CEL".into()),
    }
}

/// The parser's own words are no help with habits from other languages.
fn advice(source: &str) -> Option<&'static str> {
    let has =
        |words: &[&str]| source.split_whitespace().any(|word| words.contains(&word.to_lowercase().as_str()));
    if has(&["and", "or", "not"]) {
        Some("write && for and, || for or, and ! for not")
    } else if has(&["="]) {
        Some("write == to compare")
    } else {
        None
    }
}
