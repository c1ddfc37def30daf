//! What `scripts/fuzz` feeds with mutated files. A panic is the only failure.

use std::sync::{Arc, LazyLock};

use crate::engine::{AnyBattle, built_in_rulebook, named_book, read_rulebook};
use crate::hexgame::files::{read_cases, read_flags, read_scenario};
use crate::hexgame::open_file;
use crate::hexgame::play::Battle;
use crate::hexgame::views::orders_template;
use crate::hexgame::wds::{self, MapFile, Options};
use crate::input::{Refusal, decode};
use crate::mail::{Incoming, Post, ReplyText, Seal};
use crate::record::{Dispatch, Key, Signature};
use crate::rulebook::Rulebook;
use crate::ruling::{Reader, Report};
use crate::service::EXAMPLES;

const MILL: &[u8] = include_bytes!("../examples/the-mill-at-dusk/scenario.json");
const MILL_TURN: &[u8] = include_bytes!("../examples/the-mill-at-dusk/turn-1-french.json");
const SCN: &[u8] = include_bytes!("../examples/import/Scenarios/Ford.scn");
const OOB: &[u8] = include_bytes!("../examples/import/OOBs/Ford.oob");
const MAP: &[u8] = include_bytes!("../examples/import/Maps/Ford.map");

static BOTH_BOOKS: LazyLock<Arc<Rulebook>> = LazyLock::new(|| {
    let book = read_rulebook("", b"extends = [\"battleground\", \"nhwc\"]", &|_, _| None);
    book.expect("the built-in books combine").into()
});
static AT_THE_MILL: LazyLock<Battle> = LazyLock::new(|| begin(MILL).expect("the example is sound"));
static AT_THE_FORD: LazyLock<Battle> = LazyLock::new(|| {
    import([SCN, OOB, MAP], None)
        .and_then(|scenario| begin(scenario.as_bytes()))
        .expect("the example is sound")
});
static TABLES: LazyLock<Vec<AnyBattle>> = LazyLock::new(|| {
    let scenarios = EXAMPLES.map(|example| example.scenario().expect("the example imports"));
    let games = scenarios.map(|scenario| begin_any(scenario.as_bytes()).expect("the example is sound"));
    games.into_iter().filter(|game| game.hex().is_none()).collect()
});

/// Whether the parser took the bytes. Where several parsers are fed, each runs even if an earlier one refuses.
pub fn feed(parser: &str, bytes: &[u8]) -> bool {
    match parser {
        "scenario" => begin(bytes).and_then(|battle| play(battle, "pass.txt", b"pass")).is_ok(),
        "turn" => play(AT_THE_MILL.clone(), "turn.json", bytes).is_ok(),
        "orders" => play(AT_THE_MILL.clone(), "turn.orders", bytes).is_ok(),
        "save" => feed_save(bytes),
        "mailed" => feed_mailed_save(bytes),
        "flags" => read_flags("flags.json", bytes).is_ok_and(|flags| {
            wds::import(("Ford.scn", SCN), &Ford, &Options { flags, ..options() }, &mut Vec::new()).is_ok()
        }),
        "oob" => import([SCN, bytes, MAP], None).is_ok(),
        "map" => import([SCN, OOB, bytes], None).is_ok(),
        "pdt" => import([SCN, OOB, MAP], Some(bytes)).is_ok(),
        "contents" => open_file("file", bytes).map(|contents| wds::inspect(&contents)).is_ok(),
        "rulebook" => feed_rulebook(bytes),
        "dispatch" => feed_dispatch(bytes),
        "mail" => feed_mail(bytes),
        "roster" => crate::tournament::roster::read_roster("roster", bytes).is_ok(),
        "table" => begin_any(bytes).is_ok_and(|mut game| play_on_table(&mut game, b"pass")),
        "table-orders" => TABLES.iter().filter(|&game| play_on_table(&mut game.clone(), bytes)).count() > 0,
        _ => panic!("there is no parser {parser}"),
    }
}

fn feed_save(bytes: &[u8]) -> bool {
    let played = play(AT_THE_FORD.clone(), "turn.btl", bytes);
    let imported = import([bytes, OOB, MAP], None);
    played.is_ok() && imported.is_ok()
}

fn feed_mailed_save(bytes: &[u8]) -> bool {
    let inspected = open_file("turn.bte", bytes).map(|contents| wds::inspect(&contents));
    let imported = wds::import(("turn.bte", bytes), &Ford, &options(), &mut Vec::new());
    let played = play(AT_THE_FORD.clone(), "turn.bte", bytes);
    inspected.is_ok() && imported.is_ok() && played.is_ok()
}

/// As a book, and as a book's cases.
fn feed_rulebook(bytes: &[u8]) -> bool {
    let book = read_rulebook("club.toml", bytes, &|_, _| None);
    let played =
        book.and_then(|book| play(Battle::begin(AT_THE_MILL.scenario.clone(), book), "turn.json", MILL_TURN));
    let cases = read_cases("club.cases.toml", bytes, &["night-combat"]);
    played.is_ok() || cases.is_ok()
}

/// As a dispatch, a signature and a key.
fn feed_dispatch(bytes: &[u8]) -> bool {
    let dispatch = Dispatch::read(bytes);
    let signature = Signature::parse(bytes);
    let key = Key::parse(&decode(bytes));
    dispatch.is_ok() || signature.is_ok() || key.is_ok()
}

fn feed_mail(bytes: &[u8]) -> bool {
    let Some(mail) = Incoming::read(bytes, None) else { return false };
    let from = "arbiter@example.org".parse().expect("it is an address");
    let post = Post { from, url: "https://example.org".into() };
    let text = ReplyText::of(&mail.texts, &post, &["player@example.org".into()]);
    text.is_some() && !matches!(mail.seal, Seal::Absent)
}

fn begin(scenario: &[u8]) -> Result<Battle, Refusal> {
    Ok(Battle::begin(read_scenario("scenario", scenario)?, BOTH_BOOKS.clone()))
}

fn begin_any(scenario: &[u8]) -> Result<AnyBattle, Refusal> {
    crate::engine::begin("", scenario, built_in_rulebook("", &named_book("", scenario)?)?.into())
}

fn options() -> Options {
    Options { rulebook: "battleground".into(), ..Options::default() }
}

/// The example's other files.
struct Ford;

impl wds::FileSource for Ford {
    fn fetch(&self, _: &str, folder: &str) -> Option<Result<Vec<u8>, Refusal>> {
        [("OOBs", OOB), ("Maps", MAP)]
            .into_iter()
            .find(|(own, _)| *own == folder)
            .map(|(_, bytes)| Ok(bytes.into()))
    }

    fn lacks(&self, _: &str) -> String {
        "is not in the example".into()
    }
}

fn import([scn, oob, map]: [&[u8]; 3], pdt: Option<&[u8]>) -> Result<String, Refusal> {
    let ground = match wds::read_map("", map)? {
        MapFile::Whole(ground) => Some(ground),
        MapFile::Part { .. } => None,
    };
    let pdt = pdt.map(|bytes| wds::read_pdt("", bytes)).transpose()?;
    Ok(wds::convert(
        &wds::read_save("Ford.scn", scn)?.first.position?,
        &wds::read_oob("", oob)?,
        ground,
        pdt.as_ref(),
        &options(),
    )?
    .scenario)
}

fn play(mut battle: Battle, file: &str, bytes: &[u8]) -> Result<(), Refusal> {
    battle.dry_run(&open_file(file, bytes)?, Default::default())?;
    let judgement = battle.play(file, bytes)?;
    for reader in Reader::ALL {
        Report::of(&battle, &judgement, reader).to_string();
    }
    if battle.to_play().is_some() {
        battle.play("template.txt", orders_template(&battle).as_bytes()).expect("a blank template is a pass");
    }
    Ok(())
}

/// Plays each part between form feeds as one file, so that a whole game can be reached.
fn play_on_table(game: &mut AnyBattle, files: &[u8]) -> bool {
    files.split(|byte| *byte == b'\x0c').all(|file| {
        let Ok(contents) = open_file("move.txt", file) else { return false };
        let Ok(ruled) = game.judge(&contents, Default::default(), Some("seed"), &[Reader::Umpire]) else {
            return false;
        };
        ruled.reports[0].to_string();
        drop((game.situation(Reader::Umpire), game.field(), game.template()));
        true
    })
}
