//! A club's own books: checking one as it is written, and keeping it for later games.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::club::{as_member, as_organiser};
use super::{Caller, Error, Result, Service, book_bytes, off_thread_reading};
use crate::engine::{built_in_rulebook, with_every_rule_on};
use crate::input::{Fault, Refusal, decode, limits, printable};
use crate::record::read_book;
use crate::rulebook::{BookRule, Rulebook};
use crate::store;
use crate::store::rulebooks::KeptBook;

#[derive(Serialize, Deserialize, ToSchema)]
pub struct UploadedBook {
    /// A scenario names the book by this, as its `rulebook`.
    pub id: Uuid,
    pub title: String,
    pub rules: Vec<String>,
    /// One for each rule that can never apply.
    #[serde(default)]
    pub warnings: Vec<String>,
}

#[derive(Default, Serialize, ToSchema)]
pub struct CheckedBook {
    /// With any, the book would be refused, and the other fields are empty.
    pub faults: Vec<Fault>,
    /// One for each rule that can never apply.
    pub warnings: Vec<String>,
    pub title: String,
    /// How it differs from the built-in book that it extends.
    pub changes: Vec<String>,
    /// The built-in book that it extends. Of several, the last.
    pub base: Option<String>,
    /// With those that are switched off, and without the checks that every book has.
    pub rules: Vec<RuleInWords>,
}

#[derive(Serialize, ToSchema)]
pub struct RuleInWords {
    /// Its id.
    pub rule: String,
    pub title: String,
    pub explanation: String,
    /// False for a rule of a built-in book.
    pub is_own: bool,
    pub is_on: bool,
    pub penalty: u32,
    /// Whether a save can show it, in a sentence or two. Absent for a book for a table.
    pub in_a_save: Option<String>,
}

/// Who is offered a kept book.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    WithClub,
    OwnerOnly,
}

impl CheckedBook {
    fn of(book: &Rulebook) -> Result<Self, Refusal> {
        let in_words = |rule: &BookRule| RuleInWords {
            rule: rule.id.clone(),
            title: rule.title(),
            explanation: rule.explanation.clone(),
            is_own: rule.from.is_none(),
            is_on: book.rule(&rule.id).is_some(),
            penalty: rule.penalty,
            in_a_save: match rule.save_shows {
                Some(shows) => Some(shows.to_string()),
                None if book.table.is_some() => None,
                None => Some("A save cannot show this rule. It is in prose, so people must judge it.".into()),
            },
        };
        let every_rule = with_every_rule_on(book)?.rules;
        Ok(Self {
            faults: Vec::new(),
            warnings: book.warnings(None),
            title: book.title.clone(),
            changes: book.changes(),
            base: Rulebook::is_built_in(&book.base).then(|| book.base.clone()),
            rules: every_rule.iter().filter(|rule| !rule.is_common()).map(in_words).collect(),
        })
    }
}

pub(super) fn no_such_book() -> Error {
    Error::NotFound("There is no such rulebook.".into())
}

async fn read(source: Vec<u8>) -> Result<Rulebook> {
    off_thread_reading(book_bytes(Some(&source)), move || Ok(read_book(&source)?)).await
}

impl Service {
    /// Nothing is stored.
    pub async fn check_book(&self, caller: &Caller, source: Vec<u8>) -> Result<CheckedBook> {
        caller.acting()?;
        off_thread_reading(book_bytes(Some(&source)), move || {
            let checked = read_book(&source).and_then(|book| CheckedBook::of(&book));
            Ok(checked
                .unwrap_or_else(|refusal| CheckedBook { faults: refusal.faults, ..CheckedBook::default() }))
        })
        .await
    }

    /// With a `name`, it is listed among the caller's books, as the latest version of any that has that name.
    pub async fn upload_book(
        &self,
        caller: &Caller,
        source: Vec<u8>,
        name: Option<&str>,
    ) -> Result<UploadedBook> {
        let owner = caller.acting()?;
        let name = name.map(|name| printable(name.trim()));
        if name.as_ref().is_some_and(|name| !(1..=limits::NAME).contains(&name.chars().count())) {
            return Err(
                Refusal::of("request", "name", format!("expected 1 to {} characters", limits::NAME)).into()
            );
        }
        let book = read(source).await?;
        let id =
            store::rulebooks::add(&mut *self.pool.acquire().await?, owner, &book.source, name.as_deref())
                .await?;
        Ok(UploadedBook {
            id,
            warnings: book.warnings(None),
            title: book.title,
            rules: book.rules.into_iter().map(|entry| entry.id).collect(),
        })
    }

    /// The books that the caller may choose besides the built-in ones: his own, and those shared with the club.
    pub async fn kept_books(&self, caller: &Caller) -> Result<Vec<KeptBook>> {
        Ok(store::rulebooks::offered_to(&mut *self.pool.acquire().await?, caller.acting()?).await?)
    }

    /// The latest first. A book that is neither the caller's nor shared has none.
    pub async fn book_versions(&self, caller: &Caller, id: Uuid) -> Result<Vec<KeptBook>> {
        Ok(store::rulebooks::versions(&mut *self.pool.acquire().await?, caller.acting()?, id).await?)
    }

    /// Only its owner shares a book, and he must be a member. An organiser too may take one off the club's list.
    pub async fn share_book(&self, caller: &Caller, id: Uuid, sharing: Sharing) -> Result<Vec<KeptBook>> {
        let versions = self.book_versions(caller, id).await?;
        let book = versions.first().ok_or(Error::NotFound("You keep no such book.".into()))?;
        let is_shared = sharing == Sharing::WithClub;
        let mut db = self.pool.acquire().await?;
        if !book.is_mine {
            as_organiser(&mut db, caller).await?;
        } else if is_shared {
            as_member(&mut db, caller).await?;
        }
        store::rulebooks::set_shared(&mut db, id, is_shared).await?;
        Ok(store::rulebooks::offered_to(&mut db, caller.acting()?).await?)
    }

    pub async fn unlist_book(&self, caller: &Caller, id: Uuid) -> Result<Vec<KeptBook>> {
        store::rulebooks::unlist(&mut *self.pool.acquire().await?, caller.acting()?, id).await?;
        self.kept_books(caller).await
    }

    pub async fn uploaded_book(&self, id: Uuid) -> Result<String> {
        let source = self.uploaded(&id.to_string()).await?;
        Ok(decode(&source.ok_or_else(no_such_book)?).into())
    }

    /// A built-in book by its name, or an uploaded one by its id.
    pub async fn book_named(&self, name: &str) -> Result<Rulebook> {
        match self.uploaded(name).await? {
            Some(source) => read(source).await,
            None => built_in_rulebook("", name).map_err(|_| no_such_book()),
        }
    }

    /// The text of an uploaded book, if `name` is the id of one.
    pub(super) async fn uploaded(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let Ok(id) = name.parse() else { return Ok(None) };
        Ok(store::rulebooks::get(&mut *self.pool.acquire().await?, id).await?)
    }

    /// The book that a request gives as its `text`, or by the `name` of a built-in one or the id of an uploaded one.
    pub(super) async fn book_given(
        &self,
        text: Option<String>,
        name: Option<String>,
    ) -> Result<Option<Rulebook>> {
        let uploaded = self.uploaded(name.as_deref().unwrap_or_default()).await?;
        match text.map(String::into_bytes).or(uploaded) {
            Some(source) => read(source).await.map(Some),
            None => Ok(name.map(|name| built_in_rulebook("request", &name)).transpose()?),
        }
    }
}
