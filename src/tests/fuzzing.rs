//! What the fuzzer starts from, and what it has found.

use crate::fuzz::feed;

/// A seed that is refused would leave most of its parser unfuzzed.
#[test]
fn each_parser_takes_its_seed() {
    let seeds = [
        ("orders", "examples/the-mill-at-dusk/turn-1-french.txt"),
        ("turn", "examples/the-mill-at-dusk/turn-1-french.json"),
        ("scenario", "examples/the-mill-at-dusk/scenario.json"),
        ("save", "examples/import/Saves/turn-1-allied.btl"),
        ("mailed", "fuzz/seeds/replay.bte"),
        ("mailed", "fuzz/seeds/later-first.bte"),
        ("mailed", "fuzz/seeds/later-second.bte"),
        ("mailed", "fuzz/seeds/undated.bte"),
        ("flags", "fuzz/seeds/flags.json"),
        ("oob", "examples/import/OOBs/Ford.oob"),
        ("map", "examples/import/Maps/Ford.map"),
        ("pdt", "fuzz/seeds/Ford.pdt"),
        ("contents", "fuzz/seeds/turn.zip"),
        ("rulebook", "examples/club-book/club.toml"),
        ("mail", "fuzz/seeds/turn.eml"),
        ("roster", "examples/roster.csv"),
        ("table", "examples/the-windmill/scenario.json"),
        ("table-orders", "examples/the-crossroads/move-1.txt"),
        ("dispatch", "fuzz/seeds/dispatch.json"),
    ];
    for (parser, path) in seeds {
        assert!(feed(parser, &std::fs::read(path).unwrap()), "{path}");
    }
}

#[test]
fn a_forwarded_mail_that_ends_amid_its_headers_is_read() {
    let part = "--b\nContent-Type: message/rfc822\n\nContent-Type: text/plain\n";
    let mail = format!(
        "From: a@example.org\nContent-Type: multipart/mixed; boundary=b\n\n{part}{part}\nText\n--b--\n"
    );
    let read = crate::mail::Incoming::read(mail.as_bytes(), None).unwrap();
    assert_eq!(read.from.as_deref(), Some("a@example.org"));
}
