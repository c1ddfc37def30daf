//! A game's book, and changing it when both sides agree.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::book_proposal::BookProposal;
use super::game_over;
use crate::input::{Digest, Refusal, decode, sha256};
use crate::record::{BookFiles, EntryKind, next_head, read_book};
use crate::rulebook::Rulebook;
use crate::service::access::{Access, Standing};
use crate::service::games::requests::Amendment;
use crate::service::locked_game::GameChange;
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
    /// How it differs from the game's book, in words.
    #[serde(default)]
    pub changes: Vec<String>,
    /// If it is the game's own book with some rules off: their ids.
    #[serde(default)]
    pub drops: Vec<String>,
}

/// The book with all that it extends written out, and the hashes of both its texts.
pub fn resolve(book: &Rulebook) -> Result<(String, BookFiles)> {
    let resolved = book.to_toml();
    // The game is judged by this text, so it must be readable. Being longer than its source, it could pass a limit.
    crate::engine::read_rulebook("rulebook, with all that it extends", resolved.as_bytes(), &|_, _| None)?;
    let files = BookFiles { source_sha256: sha256(&book.source), resolved_sha256: sha256(&resolved) };
    Ok((resolved, files))
}

impl Service {
    pub async fn game_book(&self, caller: &Caller, id: Uuid) -> Result<GameBook> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        let mut book = self.book_view(&mut db, &access.game).await?;
        if access.standing() == Standing::Viewer {
            book.proposal = None;
        }
        Ok(book)
    }

    pub async fn game_rules(&self, caller: &Caller, id: Uuid) -> Result<Arc<Rulebook>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        self.book(&mut db, id, &book_of(&access.game)?.resolved_sha256).await
    }

    /// Proposes a book, or answers the one proposed. A player's own proposal counts as his side's agreement.
    pub async fn amend_book(&self, caller: &Caller, id: Uuid, body: Body<Amendment>) -> Result<GameBook> {
        let account = caller.acting_in(id)?;
        Access::open(&mut *self.pool.acquire().await?, caller, id).await?.check_belongs()?;
        let Amendment { text, rulebook: name, drop, agree, decline } = body.parse()?.checked()?;
        let proposed = match self.book_given(text, name).await? {
            Some(book) => Some(off_thread(move || ProposedBook::of(book, Vec::new())).await?),
            None => None,
        };
        let mut change = self.begin_change(caller, id).await?;
        change.access.check_belongs()?;
        let current = self.book(&mut change.db, id, &book_of(&change.game)?.resolved_sha256).await?;
        if change.game.is_over() {
            return Err(game_over());
        }
        if let Some(proposed) = proposed {
            if proposed.book.table != current.table {
                return Err(
                    Refusal::of("request", "rulebook", "that book is for another kind of game").into()
                );
            }
            propose(&mut change, account, proposed).await?;
        } else if let Some(rule) = drop {
            propose_drop(&mut change, account, current, rule).await?;
        } else if let Some(proposal_id) = decline {
            let (side, _) = change.access.player("decline for a side")?;
            let is_withdrawal = open_proposal(&change.game, &proposal_id)?.agreed.contains(&side);
            change.game.proposal = None;
            change.enter(EntryKind::RulebookDeclined { account, side, is_withdrawal }).await?;
        } else if let Some(proposal_id) = agree {
            change.access.player("agree for a side")?;
            match open_proposal(&change.game, &proposal_id) {
                Ok(proposal) => agree_to(&mut change, account, proposal).await?,
                // Agreeing twice is the same as once.
                Err(_) if proposal_id == book_of(&change.game)?.source_sha256.as_str() => {}
                Err(stale) => return Err(stale),
            }
        }
        let view = self.book_view(&mut change.db, &change.game).await?;
        change.commit().await?;
        Ok(view)
    }

    async fn book_view(&self, db: &mut Db, game: &Game) -> Result<GameBook> {
        let current = book_of(game)?;
        let mut proposal = None;
        if let Some(BookProposal { files, agreed, drops, .. }) = BookProposal::of(game)? {
            let proposed = self.book(db, game.id, &files.resolved_sha256).await?;
            proposal = Some(ProposalView {
                text: stored_text(db, game, &files.source_sha256).await?,
                changes: proposed.changes_from(&*self.book(db, game.id, &current.resolved_sha256).await?),
                id: files.source_sha256.to_string(),
                agreed,
                drops,
            });
        }
        Ok(GameBook {
            text: stored_text(db, game, &current.source_sha256).await?,
            resolved: stored_text(db, game, &current.resolved_sha256).await?,
            proposal,
        })
    }

    /// The book that is proposed for a game, if there is one.
    pub async fn proposed_rules(&self, caller: &Caller, id: Uuid) -> Result<Option<Arc<Rulebook>>> {
        let mut db = self.pool.acquire().await?;
        let access = Access::open(&mut db, caller, id).await?;
        access.check_belongs()?;
        match BookProposal::of(&access.game)? {
            Some(proposal) => Ok(Some(self.book(&mut db, id, &proposal.files.resolved_sha256).await?)),
            None => Ok(None),
        }
    }
}

/// A book that is ready to be stored.
struct ProposedBook {
    book: Rulebook,
    resolved: String,
    files: BookFiles,
    drops: Vec<String>,
}

impl ProposedBook {
    fn of(book: Rulebook, drops: Vec<String>) -> Result<Self> {
        let (resolved, files) = resolve(&book)?;
        Ok(Self { book, resolved, files, drops })
    }
}

fn open_proposal(game: &Game, id: &str) -> Result<BookProposal> {
    match BookProposal::of(game)? {
        Some(proposal) if proposal.files.source_sha256.as_str() == id => Ok(proposal),
        _ => Err(Error::Conflict(
            "stale",
            "That is not the book now proposed. Read the proposal again.".into(),
        )),
    }
}

/// Proposes the `current` book with `rule` off, and any that the caller's side has already proposed to drop.
async fn propose_drop(
    change: &mut GameChange,
    account: Uuid,
    current: Arc<Rulebook>,
    rule: String,
) -> Result<()> {
    let (side, _) = change.access.player("propose to drop a rule")?;
    if current.rule(&rule).is_none() {
        return Err(Refusal::of("request", "drop", "this game has no such rule in force").into());
    }
    let mut drops = Vec::new();
    if let Some(earlier) = BookProposal::of(&change.game)? {
        match earlier.drop_request() {
            Some(request) if request.side == side => drops = request.rules,
            _ => {
                let reason = "Another change to the rules is proposed. Agree to it or decline it first.";
                return Err(Error::Conflict("stale", reason.into()));
            }
        }
    }
    if drops.contains(&rule) {
        return Ok(());
    }
    drops.push(rule);
    let proposed =
        off_thread(move || ProposedBook::of(read_book(current.to_toml_without(&drops).as_bytes())?, drops));
    propose(change, account, proposed.await?).await
}

/// Stores the book and proposes it, in place of any earlier proposal.
async fn propose(change: &mut GameChange, account: Uuid, proposed: ProposedBook) -> Result<()> {
    let ProposedBook { book, resolved, files, drops } = proposed;
    store::record::add_blobs(&mut change.db, change.game.id, &[&book.source, resolved.as_bytes()]).await?;
    change.enter(EntryKind::RulebookProposed { account, book: files.clone(), drops: drops.clone() }).await?;
    let agreed = match BookProposal::of(&change.game)? {
        Some(earlier) if earlier.files == files => earlier.agreed,
        _ => Vec::new(),
    };
    agree_to(change, account, BookProposal { name: book.name, files, agreed, drops, proposer: Some(account) })
        .await
}

/// Adds the caller's side, if he plays, to those that agree. With both, the book changes.
async fn agree_to(change: &mut GameChange, account: Uuid, mut proposal: BookProposal) -> Result<()> {
    let side = change.access.seat.as_ref().and_then(|seat| seat.side.clone());
    if let Some(side) = side
        && !proposal.agreed.contains(&side)
    {
        proposal.agreed.push(side.clone());
        change.enter(EntryKind::RulebookAgreed { account, side, book: proposal.files.clone() }).await?;
    }
    if proposal.agreed.len() == 2 {
        return adopt(change, proposal).await;
    }
    change.game.proposal = Some(serde_json::to_string(&proposal)?);
    Ok(())
}

/// The head changes, so that a turn written under the old book is not judged under the new.
async fn adopt(change: &mut GameChange, BookProposal { name, files, drops, .. }: BookProposal) -> Result<()> {
    let game = &mut change.game;
    game.head = next_head(&game.salt, &game.head, &files.resolved_sha256);
    game.rulebook = Some(name);
    game.proposal = None;
    game.rulebook_sha256 = Some(files.resolved_sha256.clone());
    game.rulebook_source_sha256 = Some(files.source_sha256.clone());
    let entry =
        EntryKind::RulebookChanged { book: files, drops, after_seq: game.seq, head: game.head.clone() };
    change.enter(entry).await?;
    Ok(())
}

fn book_of(game: &Game) -> Result<BookFiles> {
    match (game.rulebook_source_sha256.clone(), game.rulebook_sha256.clone()) {
        (Some(source_sha256), Some(resolved_sha256)) => Ok(BookFiles { source_sha256, resolved_sha256 }),
        _ => Err(Error::NotFound("This game is custody only, so it has no rulebook.".into())),
    }
}

async fn stored_text(db: &mut Db, game: &Game, hash: &Digest) -> Result<String> {
    Ok(decode(&store::record::blob(db, game.id, hash).await?).into())
}
