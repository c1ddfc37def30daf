//! What the editor's page does with a book that is being written. Nothing is stored.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::books::no_such_book;
use super::scenarios::examples::{example, example_moves};
use super::{Body, Caller, Error, Result, Service, book_bytes, off_thread, off_thread_reading};
use crate::engine;
use crate::input::Refusal;
use crate::moves::LocalGame;
use crate::record::read_book;
use crate::rule_form::{MadeRule, RuleForm};
use crate::rulebook::editing::BookText;
use crate::rulebook::{BookRule, Rulebook};
use crate::ruling::{Finding, Level, Reader};

/// In bytes.
const LARGEST_FORM: usize = 4_000;
const EXAMPLE_BOOK: &str = include_str!("../../examples/club-book/club.toml");

/// A rule of the example club's own, to read and to copy.
pub struct WorkedExample {
    pub rule: BookRule,
    pub toml: String,
}

pub static WORKED_EXAMPLES: LazyLock<Vec<WorkedExample>> = LazyLock::new(|| {
    const TESTED: &str = "a test reads the example book";
    let text = BookText::open(EXAMPLE_BOOK).expect(TESTED);
    let rules = read_book(EXAMPLE_BOOK.as_bytes()).expect(TESTED).rules;
    let with_text = |rule: BookRule| WorkedExample {
        toml: format!("[rules.{}]\n{}", rule.id, text.rule(&rule.id).expect(TESTED)),
        rule,
    };
    rules.into_iter().filter(|rule| rule.from.is_none()).map(with_text).collect()
});

/// What a form makes, and what the arbiter says of its two scenes.
pub struct RulePreview {
    pub made: MadeRule,
    pub rule: BookRule,
    pub of_guilty: Option<Finding>,
    pub of_innocent: Option<Finding>,
}

/// A book's text, and one change to make in it.
#[derive(Deserialize)]
pub struct BookEdit {
    text: String,
    edit: Edit,
}

/// A rule is named by its id.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Edit {
    Add(RuleForm),
    AddExample(String),
    Remove(String),
    SwitchOn(String),
    SwitchOff(String),
    /// The built-in book that it extends, if any.
    Base(Option<String>),
    Title(String),
}

/// What a book finds in one of the example games.
#[derive(Default, Serialize)]
pub struct ExampleTrial {
    /// How many were judged. A rule may end the game before the last.
    pub moves: usize,
    pub findings: Vec<ExampleFinding>,
}

#[derive(Serialize)]
pub struct ExampleFinding {
    /// Its move's number.
    pub number: usize,
    pub side: String,
    pub rule: String,
    pub level: Level,
    pub message: String,
}

impl Service {
    pub async fn preview_rule(&self, caller: &Caller, form: Body<RuleForm>) -> Result<RulePreview> {
        caller.acting()?;
        if form.json.len() > LARGEST_FORM {
            return Err(Refusal::of("request", "", "this is larger than any form").into());
        }
        off_thread(move || {
            let made = form.parse()?.make()?;
            let book = made.book()?;
            Ok(RulePreview {
                rule: book.rule(&made.id).cloned().ok_or(anyhow::anyhow!("a form's book lacks its rule"))?,
                of_guilty: made.guilty.finding(&book, &made.id)?,
                of_innocent: made.innocent.finding(&book, &made.id)?,
                made,
            })
        })
        .await
    }

    /// Returns the book's new text.
    pub async fn edit_book(&self, caller: &Caller, request: Body<BookEdit>) -> Result<String> {
        caller.acting()?;
        off_thread_reading(book_bytes(Some(&request.json)), move || {
            let BookEdit { text, edit } = request.parse()?;
            let mut text = BookText::open(&text)?;
            apply(edit, &mut text)?;
            Ok(text.to_string())
        })
        .await
    }

    pub async fn try_book_on_example(
        &self,
        caller: &Caller,
        name: &str,
        source: Vec<u8>,
    ) -> Result<ExampleTrial> {
        caller.acting()?;
        let (example, moves) = (example(name)?, example_moves(name)?);
        off_thread_reading(book_bytes(Some(&source)), move || {
            let book = read_book(&source)?;
            if book.table.is_some() {
                let cause = "this book is for a table, and that example is on a hex map";
                return Err(Refusal::of("request", "", cause).into());
            }
            let battle = engine::begin("scenario", example.scenario()?.as_bytes(), book.into())?;
            let mut game = LocalGame::begin(battle, None);
            let mut trial = ExampleTrial::default();
            for file in moves {
                if game.battle.to_play().is_none() {
                    break;
                }
                trial.moves += 1;
                let report = game.play(file.name, file.bytes.into(), None)?.read_by(Reader::Umpire);
                trial.findings.extend(report.findings.into_iter().map(|finding| ExampleFinding {
                    number: trial.moves,
                    side: report.side.clone(),
                    rule: finding.rule,
                    level: finding.level,
                    message: finding.message,
                }));
            }
            Ok(trial)
        })
        .await
    }
}

fn apply(edit: Edit, text: &mut BookText) -> Result<()> {
    match edit {
        Edit::Add(form) => {
            let made = form.make()?;
            text.add_rule(&made.id, made.fields)?;
        }
        Edit::AddExample(id) => {
            let rule = BookText::open(EXAMPLE_BOOK)?.rule(&id);
            let mut rule = rule.ok_or(Error::NotFound("There is no such example.".into()))?;
            // It is the example club's number.
            rule.remove("clause");
            text.add_rule(&id, rule)?;
        }
        Edit::Remove(id) => text.remove_rule(&id)?,
        Edit::SwitchOff(id) => text.set_level(&id, Some("off"))?,
        Edit::SwitchOn(id) => {
            // It goes back to the level that its own book gives it, unless it is off there too.
            text.set_level(&id, None)?;
            if read_book(text.to_string().as_bytes())?.rule(&id).is_none() {
                text.set_level(&id, Some("violation"))?;
            }
        }
        Edit::Base(Some(name)) if !Rulebook::is_built_in(&name) => return Err(no_such_book()),
        Edit::Base(name) => text.set_base(name.as_deref()),
        Edit::Title(title) => text.set_title(&title),
    }
    Ok(())
}
