//! Uploaded books, and changing a game's book when both sides agree.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::game_over;
use crate::engine::built_in_rulebook;
use crate::input::{decode, sha256};
use crate::record::{BookFiles, EntryKind, next_head, read_book};
use crate::rulebook::Rulebook;
use crate::service::access::Access;
use crate::service::games::requests::Amendment;
use crate::service::locked_game::{GameChange, LockedGame};
use crate::service::{Body, Caller, Error, Result, Service, book_bytes, off_thread_reading};
use crate::store::games::Game;
use crate::store::{self, Db};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct UploadedBook {
    /// A scenario names the book by this, as its `rulebook`.
    pub id: Uuid,
    pub title: String,
    pub rules: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct GameBook {
    /// Exactly as it was written.
    pub text: String,
    /// With all that it extends written out. This is what judges the game.
    pub resolved: String,
    pub proposal: Option<ProposalView>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ProposalView {
    /// Send this as `agree`.
    pub id: String,
    pub text: String,
    /// The sides that have agreed so far.
    pub agreed: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Proposal {
    name: String,
    files: BookFiles,
    agreed: Vec<String>,
}

/// The text of an uploaded book, if `name` is the id of one.
pub async fn uploaded(db: &mut Db, name: &str) -> Result<Option<Vec<u8>>> {
    let Ok(id) = name.parse() else { return Ok(None) };
    Ok(store::rulebooks::get(db, id).await?)
}

pub async fn keep(db: &mut Db, game: Uuid, book: &Rulebook) -> Result<BookFiles> {
    let resolved = book.to_toml();
    // It must open again, and is longer than its source.
    crate::input::check_toml_size("rulebook, with all that it extends", resolved.as_bytes())?;
    store::record::add_blobs(db, game, &[&book.source, resolved.as_bytes()]).await?;
    Ok(files_of(book))
}

pub fn files_of(book: &Rulebook) -> BookFiles {
    BookFiles { source_sha256: sha256(&book.source), resolved_sha256: sha256(book.to_toml()) }
}

impl Service {
    pub async fn upload_book(&self, caller: &Caller, source: Vec<u8>) -> Result<UploadedBook> {
        let owner = caller.acting()?;
        let book = off_thread_reading(book_bytes(Some(&source)), move || Ok(read_book(&source)?)).await?;
        let id = store::rulebooks::add(&mut *self.pool.acquire().await?, owner, &book.source).await?;
        Ok(UploadedBook {
            id,
            title: book.title,
            rules: book.rules.into_iter().map(|entry| entry.id).collect(),
        })
    }

    pub async fn uploaded_book(&self, id: Uuid) -> Result<String> {
        let source = store::rulebooks::get(&mut *self.pool.acquire().await?, id).await?;
        Ok(decode(&source.ok_or(Error::NotFound("There is no such rulebook.".into()))?).into())
    }

    pub async fn game_book(&self, caller: &Caller, id: Uuid) -> Result<GameBook> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let book = view(&mut db, &access.game).await?;
        Ok(GameBook { proposal: book.proposal.filter(|_| access.check_belongs().is_ok()), ..book })
    }

    pub async fn game_rules(&self, caller: &Caller, id: Uuid) -> Result<Arc<Rulebook>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        self.book(&mut db, id, &book_of(&access.game)?.resolved_sha256).await
    }

    /// Proposes a book, or agrees to the one proposed. A player's own proposal counts as his side's agreement.
    pub async fn amend_book(&self, caller: &Caller, id: Uuid, body: Body<Amendment>) -> Result<GameBook> {
        let GameChange { mut db, access, mut game } = self.begin_change(caller, id).await?;
        access.check_belongs()?;
        let account = caller.account;
        let Amendment { text, rulebook: name, agree } = body.read()?;
        let side = access.seat.and_then(|seat| seat.side);
        let current = book_of(&game)?;
        if game.is_over() {
            return Err(game_over());
        }
        let pending: Option<Proposal> = game.proposal.as_deref().map(serde_json::from_str).transpose()?;
        let mut proposal = match agree {
            Some(_) if side.is_none() => {
                return Err(Error::Forbidden("Only a player can agree for a side.".into()));
            }
            Some(agreed) => match pending.filter(|proposal| proposal.files.source_sha256 == agreed) {
                Some(proposal) => proposal,
                None if current.source_sha256 == agreed => return view(&mut db, &game).await,
                None => {
                    return Err(Error::Conflict(
                        "stale",
                        "That is not the book now proposed. Read the proposal again.".into(),
                    ));
                }
            },
            None => {
                let name = name.unwrap_or_default();
                let source = text.map(String::into_bytes).or(uploaded(&mut db, &name).await?);
                let book = off_thread_reading(book_bytes(source.as_deref()), move || {
                    Ok(source
                        .map_or_else(|| built_in_rulebook("request", &name), |source| read_book(&source))?)
                })
                .await?;
                if book.table != self.book(&mut db, id, &current.resolved_sha256).await?.table {
                    return Err(crate::input::Refusal::of(
                        "request",
                        "rulebook",
                        "that book is for another kind of game",
                    )
                    .into());
                }
                let files = keep(&mut db, id, &book).await?;
                game.enter(&mut db, EntryKind::RulebookProposed { account, book: files.clone() }).await?;
                let agreed = pending.filter(|pending| pending.files == files).map(|pending| pending.agreed);
                Proposal { name: book.name, files, agreed: agreed.unwrap_or_default() }
            }
        };
        if let Some(side) = side.filter(|side| !proposal.agreed.contains(side)) {
            let entry =
                EntryKind::RulebookAgreed { account, side: side.clone(), book: proposal.files.clone() };
            game.enter(&mut db, entry).await?;
            proposal.agreed.push(side);
        }
        game.proposal = Some(serde_json::to_string(&proposal)?);
        if proposal.agreed.len() == 2 {
            adopt(&mut db, &mut game, proposal).await?;
        }
        let game = game.save(&mut db).await?;
        let view = view(&mut db, &game).await?;
        db.commit().await?;
        Ok(view)
    }
}

/// The head changes, so that a turn written under the old book is not judged under the new.
async fn adopt(db: &mut Db, game: &mut LockedGame, Proposal { name, files, .. }: Proposal) -> Result<()> {
    game.head = next_head(&game.salt, &game.head, &files.resolved_sha256);
    game.rulebook = Some(name);
    game.proposal = None;
    game.rulebook_sha256 = Some(files.resolved_sha256.clone());
    game.rulebook_source_sha256 = Some(files.source_sha256.clone());
    let entry = EntryKind::RulebookChanged { book: files, after_seq: game.seq, head: game.head.clone() };
    game.enter(db, entry).await?;
    Ok(())
}

fn book_of(game: &Game) -> Result<BookFiles> {
    let files = game.rulebook_source_sha256.clone().zip(game.rulebook_sha256.clone());
    let (source_sha256, resolved_sha256) =
        files.ok_or(Error::NotFound("This game is custody only, so it has no rulebook.".into()))?;
    Ok(BookFiles { source_sha256, resolved_sha256 })
}

async fn view(db: &mut Db, game: &Game) -> Result<GameBook> {
    async fn text(db: &mut Db, game: &Game, hash: &str) -> Result<String> {
        Ok(decode(&store::record::blob(db, game.id, hash).await?).into())
    }
    let files = book_of(game)?;
    let proposal = match game.proposal.as_deref().map(serde_json::from_str).transpose()? {
        Some(Proposal { files, agreed, .. }) => Some(ProposalView {
            text: text(db, game, &files.source_sha256).await?,
            id: files.source_sha256,
            agreed,
        }),
        None => None,
    };
    Ok(GameBook {
        text: text(db, game, &files.source_sha256).await?,
        resolved: text(db, game, &files.resolved_sha256).await?,
        proposal,
    })
}
