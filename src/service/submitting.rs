//! Accepts a signed turn. Its entry, files, reports and position commit together or not at all.

use std::collections::BTreeMap;

use uuid::Uuid;

use super::access::no_such_game;
use super::games::{end, game_over, to_play};
use super::{Error, Result, Service, battles, now, off_thread};
use crate::engine::{self, Battle};
use crate::formats::battles::looks_like_save;
use crate::formats::{Refusal, looks_like_turn_file, one_of};
use crate::game::Side;
use crate::record::{
    DISPATCH_NAMESPACE, Dispatch, Ending, Key, Receipt, Role, Signature, Statement, StoredFile, Turn,
    next_head, sha256,
};
use crate::report::{Reader, Report, ToPlay};
use crate::store::games::Game;
use crate::store::{self, Db};

pub struct Submission {
    pub dispatch: Vec<u8>,
    pub signature: Vec<u8>,
    pub uploads: Vec<Upload>,
}

pub struct Upload {
    pub name: Option<String>,
    pub bytes: Vec<u8>,
}

pub struct Submitted {
    pub receipt: Receipt,
    /// False if this dispatch had been accepted before.
    pub is_new: bool,
}

/// A file that the dispatch lists, with its bytes.
struct Enclosure {
    file: StoredFile,
    bytes: Vec<u8>,
}

/// What a move comes to.
struct Outcome {
    /// By the name of the view.
    reports: BTreeMap<String, Vec<u8>>,
    next: Result<ToPlay, Ending>,
    state: Option<Vec<u8>>,
}

impl Service {
    pub async fn submit(&self, id: Uuid, submission: Submission) -> Result<Submitted> {
        let unsigned =
            |cause: String| Error::Forbidden(format!("The dispatch is not validly signed: {cause}."));
        let signature = Signature::parse(&submission.signature).map_err(unsigned)?;
        let key = signature.signer(DISPATCH_NAMESPACE, &submission.dispatch).map_err(unsigned)?;
        let dispatch = Dispatch::read(&submission.dispatch)?;
        let dispatch_sha256 = sha256(&submission.dispatch);

        let mut db = self.pool.begin().await?;
        let mut game = store::games::lock(&mut db, id).await?.ok_or_else(no_such_game)?;
        if dispatch.game != id {
            return Err(Refusal::of(
                "dispatch",
                "game",
                format!("this was signed for game {}, not this one", dispatch.game),
            )
            .into());
        }
        let seat = store::seats::signed_for(&mut db, id, &dispatch.side, &key.fingerprint()).await?;
        if let Some(receipt) = earlier_receipt(&mut db, id, &dispatch_sha256, &key, seat.is_some()).await? {
            return Ok(Submitted { receipt, is_new: false });
        }
        let (seat, side) = seat.zip(Side::named(&dispatch.side, &game.sides())).ok_or_else(|| {
            Error::Forbidden(format!(
                "The key {} does not sign for \"{}\" in this game.",
                key.fingerprint(),
                dispatch.side
            ))
        })?;
        check_move_in_hand(&mut db, &game, &dispatch).await?;

        let enclosures = enclose(&dispatch, submission.uploads)?;
        check_roles(&game, &enclosures)?;
        let outcome = judge(&mut db, &game, &dispatch, side, &enclosures).await?;

        (game.seq, game.moved_at) = (game.seq + 1, now());
        game.head = next_head(&game.salt, &game.head, &dispatch_sha256);
        let statement = Statement {
            game: id,
            seq: game.seq,
            head: game.head.clone(),
            dispatch_sha256,
            time: game.moved_at,
        };
        let receipt = Receipt::issue(statement, &self.key)?;
        let blobs = enclosures
            .iter()
            .map(|enclosure| &enclosure.bytes)
            .chain(outcome.reports.values())
            .chain([&submission.dispatch]);
        store::record::add_blobs(&mut db, id, &blobs.map(Vec::as_slice).collect::<Vec<_>>()).await?;
        let turn = Turn {
            side: dispatch.side,
            seat,
            key: key.to_string(),
            signature: signature.armour,
            files: enclosures.into_iter().map(|enclosure| enclosure.file).collect(),
            note: dispatch.note,
            reports: outcome.reports.into_iter().map(|(view, bytes)| (view, sha256(bytes))).collect(),
            engine: engine::VERSION.into(),
            receipt: receipt.clone(),
        };
        store::record::append_turn(&mut db, turn, &game.sides()[side.enemy()]).await?;
        match outcome.next {
            Ok(next) => game.to_play = Some(serde_json::to_string(&next)?),
            Err(ending) => end(&mut db, &mut game, ending).await?,
        }
        store::games::save_progress(&mut db, &game, outcome.state.as_deref()).await?;
        db.commit().await?;
        tracing::info!(game = %id, seq = game.seq, "turn accepted");
        Ok(Submitted { receipt, is_new: true })
    }
}

/// Only the sender's side is told, or an opponent could test guesses at a dispatch by signing them himself.
async fn earlier_receipt(
    db: &mut Db,
    game: Uuid,
    dispatch_sha256: &str,
    key: &Key,
    signs_for_side: bool,
) -> Result<Option<Receipt>> {
    let Some(seq) = store::record::seq_of_dispatch(db, game, dispatch_sha256).await? else { return Ok(None) };
    let turn = store::record::turn(db, game, seq).await?;
    Ok(turn.filter(|turn| signs_for_side || turn.key == key.to_string()).map(|turn| turn.receipt))
}

async fn check_move_in_hand(db: &mut Db, game: &Game, dispatch: &Dispatch) -> Result<()> {
    let to_play = to_play(game)?.ok_or_else(game_over)?;
    if dispatch.previous != game.head {
        let last = store::record::turn(db, game.id, game.seq).await?.map(|turn| {
            format!(
                " File {} came from {} and was accepted at {}.",
                game.seq,
                turn.side,
                game.moved_at.format("%H:%M:%S UTC on %-d %B %Y")
            )
        });
        let reason = format!(
            "This was not stored, because \"previous\" is not the game's present head.{} Now: {to_play}.",
            last.unwrap_or_default(),
        );
        return Err(Error::Conflict("stale", reason));
    }
    if dispatch.side != to_play.side {
        return Err(Error::Conflict("not-your-move", format!("It is not your move. Now: {to_play}.")));
    }
    Ok(())
}

/// Files are matched by their hashes, because browsers and mail clients rename them.
fn enclose(dispatch: &Dispatch, uploads: Vec<Upload>) -> Result<Vec<Enclosure>, Refusal> {
    let mut uploads: Vec<_> = uploads.into_iter().map(|upload| (sha256(&upload.bytes), upload)).collect();
    let (mut enclosures, mut refusal) = (Vec::new(), Refusal::default());
    for listed in &dispatch.files {
        let name = &listed.name;
        let Some(index) = uploads.iter().position(|(hash, _)| *hash == listed.sha256) else {
            let namesake = uploads
                .iter()
                .position(|(_, upload)| upload.name.as_ref() == Some(name))
                .map(|index| uploads.remove(index));
            let cause = match namesake {
                Some(_) => "this file has changed since the dispatch was signed; sign it again",
                None => "the dispatch lists this file, but no file with its hash was sent",
            };
            refusal.add(name, "", cause);
            continue;
        };
        let bytes = uploads.remove(index).1.bytes;
        if bytes.is_empty() {
            refusal.add(name, "", "the file is empty");
        }
        let role = listed.role.unwrap_or(if looks_like_turn_file(name, &bytes) {
            Role::Judge
        } else {
            Role::Forward
        });
        enclosures.push(Enclosure {
            file: StoredFile { name: name.clone(), sha256: listed.sha256.clone(), role },
            bytes,
        });
    }
    for (_, upload) in uploads {
        refusal.add(
            upload.name.as_deref().unwrap_or("file"),
            "",
            "this file was sent, but the dispatch does not list it",
        );
    }
    refusal.or(enclosures)
}

fn check_roles(game: &Game, enclosures: &[Enclosure]) -> Result<(), Refusal> {
    let (has_scenario, mut refusal) = (game.scenario_sha256.is_some(), Refusal::default());
    for Enclosure { file, bytes } in enclosures {
        let cause = match (has_scenario, file.role.is_forwarded()) {
            (false, _) if file.role.is_judged() => {
                "this game has no scenario to judge it by; to pass it on, give it the role \"forward\""
            }
            (true, true) if file.role.is_judged() || looks_like_turn_file(&file.name, bytes) => {
                "a turn file never goes to the opponent; give it the role \"judge\""
            }
            (true, true) if game.fog && looks_like_save(bytes) => {
                "this save shows both armies, so under fog it is not passed on"
            }
            _ => continue,
        };
        refusal.add(&file.name, "", cause);
    }
    let judged = enclosures.iter().filter(|enclosure| enclosure.file.role.is_judged()).count();
    if has_scenario && judged != 1 && refusal.count() == 0 {
        refusal.add(
            "dispatch",
            "files",
            format!("a move in this game needs one turn file, in JSON, and this has {judged}"),
        );
    }
    refusal.or(())
}

async fn judge(
    db: &mut Db,
    game: &Game,
    dispatch: &Dispatch,
    side: Side,
    enclosures: &[Enclosure],
) -> Result<Outcome> {
    let sides = game.sides();
    let next = dispatch.next.as_ref().map_or(Some(side.enemy()), |name| Side::named(name, &sides));
    let next = next.ok_or_else(|| Refusal::of("dispatch", "next", format!("expected {}", one_of(&sides))))?;
    let turn_file = enclosures.iter().find(|enclosure| enclosure.file.role.is_judged());
    let outcome = match battles::load(db, game).await?.zip(turn_file) {
        Some((battle, turn_file)) => {
            let (name, bytes) = (turn_file.file.name.clone(), turn_file.bytes.clone());
            off_thread(move || play(battle, &name, &bytes)).await
        }
        None => {
            let next = ToPlay::in_custody(&sides[next]);
            let reports =
                views(&sides, |reader| Report::of_custody(reader.name(&sides), &sides[side], next.clone()))?;
            Ok(Outcome { reports, next: Ok(next), state: None })
        }
    };
    // Only files that this side has held count, so the answer cannot confirm a guess at the enemy's.
    let mut repeats = Refusal::default();
    for Enclosure { file, .. } in
        enclosures.iter().filter(|enclosure| !enclosure.file.role.is_judged() || outcome.is_err())
    {
        if let Some(seq) = store::record::seq_of_file(db, game.id, &dispatch.side, &file.sha256).await? {
            repeats.add(
                &file.name,
                "",
                format!("this is the same file as was played in move {seq}; send the new one"),
            );
        }
    }
    repeats.or(())?;
    outcome
}

fn play(mut battle: Battle, name: &str, bytes: &[u8]) -> Result<Outcome> {
    let judgement = battle.play(name, bytes)?;
    let reports = views(&battle.scenario.sides, |reader| Report::of(&battle, &judgement, reader))?;
    let ending = battle.state.ended_by.clone().map_or(Ending::LastTurn, |(rule, sides)| Ending::Rule {
        rule,
        sides: sides.into_iter().map(|side| battle.scenario.sides[side].clone()).collect(),
    });
    Ok(Outcome {
        reports,
        next: ToPlay::of(&battle).ok_or(ending),
        state: Some(serde_json::to_vec(&battle.state)?),
    })
}

fn views(sides: &[String; 2], report: impl Fn(Reader) -> Report) -> Result<BTreeMap<String, Vec<u8>>> {
    Reader::ALL
        .into_iter()
        .map(|reader| Ok((reader.name(sides).into(), serde_json::to_vec(&report(reader))?)))
        .collect()
}
