//! A game's book, and changing it when both sides agree.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::game_over;
use crate::input::{decode, sha256};
use crate::record::{BookFiles, EntryKind, next_head};
use crate::rulebook::Rulebook;
use crate::service::access::Access;
use crate::service::games::requests::Amendment;
use crate::service::locked_game::{GameChange, LockedGame};
use crate::service::{Body, Caller, Error, Result, Service, off_thread};
use crate::store::games::Game;
use crate::store::{self, Db};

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

/// The book with all that it extends written out, and the hashes of both its texts.
pub fn resolve(book: &Rulebook) -> Result<(String, BookFiles)> {
    let resolved = book.to_toml();
    // It must open again, and is longer than its source.
    crate::engine::read_rulebook("rulebook, with all that it extends", resolved.as_bytes(), &|_, _| None)?;
    let files = BookFiles { source_sha256: sha256(&book.source), resolved_sha256: sha256(&resolved) };
    Ok((resolved, files))
}

impl Service {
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
        let account = caller.acting()?;
        Access::open(&mut *self.pool.acquire().await?, caller, id).await?.check_belongs()?;
        let Amendment { text, rulebook: name, agree } = body.read()?;
        let proposed = match self.book_given(text, name).await? {
            Some(book) => Some(off_thread(move || Ok((resolve(&book)?, book))).await?),
            None => None,
        };
        let GameChange { mut db, access, mut game } = self.begin_change(caller, id).await?;
        access.check_belongs()?;
        let side = access.seat.and_then(|seat| seat.side);
        let current = book_of(&game)?;
        if game.is_over() {
            return Err(game_over());
        }
        let pending: Option<Proposal> = game.proposal.as_deref().map(serde_json::from_str).transpose()?;
        let mut proposal = match proposed {
            None if side.is_none() => {
                return Err(Error::Forbidden("Only a player can agree for a side.".into()));
            }
            None => match pending.filter(|proposal| agree.as_ref() == Some(&proposal.files.source_sha256)) {
                Some(proposal) => proposal,
                None if agree == Some(current.source_sha256) => return view(&mut db, &game).await,
                None => {
                    return Err(Error::Conflict(
                        "stale",
                        "That is not the book now proposed. Read the proposal again.".into(),
                    ));
                }
            },
            Some(((resolved, files), book)) => {
                if book.table != self.book(&mut db, id, &current.resolved_sha256).await?.table {
                    return Err(crate::input::Refusal::of(
                        "request",
                        "rulebook",
                        "that book is for another kind of game",
                    )
                    .into());
                }
                store::record::add_blobs(&mut db, id, &[&book.source, resolved.as_bytes()]).await?;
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
