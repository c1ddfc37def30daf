//! Proposing something in mid-game, and agreeing to it, declining it or withdrawing it.

use anyhow::Context;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use super::flags::{self, Carrier, UnsettledFlag};
use super::game_over;
use crate::engine::AnyBattle;
use crate::hexgame::model::Agreement;
use crate::hexgame::play::Battle;
use crate::input::capital;
use crate::record::{EntryKind, Stance, head_after_agreement};
use crate::service::access::Access;
use crate::service::club::shelf::keep_agreement;
use crate::service::games::requests::{AgreementRequest, AgreementVerb};
use crate::service::locked_game::GameChange;
use crate::service::{Body, Caller, Error, Result, Service};
use crate::store::{self, Db};

/// What can be agreed in a game, as one player or the umpire sees it.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct AgreementsView {
    /// Whether the battle came from the game's own files. If not, it has no flags and no narrow view.
    pub imported: bool,
    /// Whether each side is shown only the enemies that it sees beyond doubt.
    pub narrow_view: bool,
    /// Whether a move went unread, so that findings are queries until a save shows the position or it is agreed.
    #[serde(default)]
    pub position_in_doubt: bool,
    /// The bits on the caller's own units whose meaning is not known for sure.
    pub flags: Vec<UnsettledFlag>,
    pub proposals: Vec<OpenProposal>,
    pub agreed: Vec<Agreement>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct OpenProposal {
    pub agreement: Agreement,
    /// The side that proposes it. Absent for the umpire.
    pub side: Option<String>,
    /// What the caller may do about it.
    pub may: Vec<AgreementVerb>,
    /// For a flag: those of the caller's own units that are known to carry it.
    pub units: Vec<Carrier>,
}

/// As it follows "agreed that".
pub fn agreement_in_words(agreement: Agreement) -> String {
    match agreement {
        Agreement::Flag { bit, means } => {
            format!("a unit with flag {bit} is {}", flags::meaning_in_words(means))
        }
        Agreement::FullView => "both sides get the full view".into(),
        Agreement::Position => "the units stand where the arbiter has them".into(),
    }
}

fn conflict(reason: &str) -> Error {
    Error::Conflict("agreement", reason.into())
}

impl Service {
    pub async fn agreements(&self, caller: &Caller, id: Uuid) -> Result<AgreementsView> {
        let mut db = self.pool.begin_with(store::SNAPSHOT).await?;
        let access = Access::open(&mut db, caller, id).await?;
        let side = access.party("read the agreements")?;
        let any_battle = self.battle(&mut db, &access.game).await?;
        let hex_battle = any_battle.as_ref().and_then(|battle| battle.hex());
        let battle = hex_battle.filter(|battle| battle.scenario.source.is_some());
        let agreements = &access.game.status.agreements;
        let open = |proposal: &Stance| {
            let own = Stance { account: caller.account, side: side.clone(), agreement: proposal.agreement };
            let may = if own.answers(proposal) {
                vec![AgreementVerb::Agree, AgreementVerb::Decline]
            } else if own.repeats(proposal) {
                vec![AgreementVerb::Withdraw]
            } else {
                Vec::new()
            };
            let units = match (proposal.agreement, battle) {
                (Agreement::Flag { bit, .. }, Some(battle)) => flags::carriers(battle, access.reader, bit),
                _ => Vec::new(),
            };
            OpenProposal { agreement: proposal.agreement, side: proposal.side.clone(), may, units }
        };
        Ok(AgreementsView {
            imported: battle.is_some(),
            narrow_view: battle.is_some_and(Battle::has_narrow_view) && !access.game.is_over(),
            position_in_doubt: hex_battle.is_some_and(Battle::is_position_in_doubt) && !access.game.is_over(),
            flags: battle.map(|battle| flags::unsettled(battle, access.reader)).unwrap_or_default(),
            proposals: agreements.proposals.iter().map(open).collect(),
            agreed: agreements.agreed.clone(),
        })
    }

    /// Saying the same thing twice is the same as once.
    pub async fn work_agreement(
        &self,
        caller: &Caller,
        id: Uuid,
        body: Body<AgreementRequest>,
    ) -> Result<AgreementsView> {
        let mut change = self.begin_change(caller, id).await?;
        let side = change.access.party("propose or agree to that")?;
        let request = body.parse()?;
        let verb = request.r#do.unwrap_or_default();
        let agreement = request.agreement()?;
        let stance = Stance { account: caller.account, side, agreement };
        if !stance.has_a_say() {
            return Err(Error::Forbidden("Only the two sides can agree to that.".into()));
        }
        if change.game.is_over() {
            return Err(game_over());
        }
        let agreements = &change.game.status.agreements;
        let is_awaited = agreements.awaits(&stance);
        let is_own = agreements.has_proposed(&stance);
        let is_agreed = agreements.agreed.contains(&agreement);
        match verb {
            AgreementVerb::Propose | AgreementVerb::Agree if is_awaited => {
                self.conclude(&mut change, stance).await?
            }
            AgreementVerb::Propose | AgreementVerb::Agree if is_agreed => {}
            AgreementVerb::Propose if is_own => {}
            AgreementVerb::Propose => {
                let any_battle = self.battle(&mut change.db, &change.game).await?;
                check_worth_proposing(agreement, any_battle.as_ref().and_then(|battle| battle.hex()))?;
                change.enter(EntryKind::AgreementProposed(stance)).await?;
            }
            AgreementVerb::Decline if is_awaited => {
                change.enter(EntryKind::AgreementDeclined(stance)).await?;
            }
            AgreementVerb::Withdraw if is_own => {
                change.enter(EntryKind::AgreementWithdrawn(stance)).await?;
            }
            AgreementVerb::Agree | AgreementVerb::Decline if is_own => {
                return Err(Error::Forbidden(
                    "That proposal is your own, so another party must answer it.".into(),
                ));
            }
            AgreementVerb::Agree | AgreementVerb::Decline => {
                return Err(conflict("That is not what is now proposed. Read the proposals again."));
            }
            AgreementVerb::Withdraw => return Err(conflict("You have no such proposal open.")),
        }
        change.commit().await?;
        self.agreements(caller, id).await
    }

    /// Applies an agreement that is now complete. It changes the position, and so the head.
    async fn conclude(&self, change: &mut GameChange, stance: Stance) -> Result<()> {
        let game = &mut change.game;
        let mut any_battle = self.battle(&mut change.db, game).await?.context("the game has no battle")?;
        any_battle.agree(stance.agreement)?;
        keep_agreement(&mut change.db, game, &any_battle, stance.agreement).await?;
        game.position = Some(any_battle.position()?);
        game.head = head_after_agreement(&game.salt, &game.head, stance.agreement);
        let head = game.head.clone();
        change.enter(EntryKind::AgreementReached { stance, head }).await?;
        Ok(())
    }

    /// The battle as it stands, if it came from the game's own files.
    pub(in crate::service) async fn imported_battle(
        &self,
        db: &mut Db,
        access: &Access,
    ) -> Result<Option<AnyBattle>> {
        let game = &access.game;
        let start = self.start(db, game, game.rulebook_sha256.as_ref()).await?;
        let hex = start.as_deref().and_then(|battle| battle.hex());
        if hex.is_some_and(|battle| battle.scenario.source.is_some()) {
            self.battle(db, game).await
        } else {
            Ok(None)
        }
    }
}

/// The answer never depends on any unit, so a proposal cannot be used to scout.
fn check_worth_proposing(agreement: Agreement, battle: Option<&Battle>) -> Result<()> {
    if agreement == Agreement::Position {
        if !battle.is_some_and(Battle::is_position_in_doubt) {
            return Err(conflict("The position is not in doubt."));
        }
        return Ok(());
    }
    let imported = battle.filter(|battle| battle.scenario.source.is_some());
    let battle =
        imported.ok_or_else(|| conflict("That applies only to a battle imported from the game's files."))?;
    match agreement {
        Agreement::Flag { bit, means }
            if battle.state.flags(&battle.scenario).0.get(&bit) == Some(&means) =>
        {
            Err(conflict("The flag already has that meaning."))
        }
        Agreement::FullView if !battle.has_narrow_view() => {
            Err(conflict("This game already has the full view."))
        }
        _ => Ok(()),
    }
}

impl Access {
    /// `deed` is what the party did, such as "proposes".
    pub fn tell_stance(&self, stance: &Stance, deed: &str) -> String {
        let part = stance.side.as_deref().map_or("umpire".into(), capital);
        format!(
            "{} ({part}) {deed} that {}.",
            self.name_of_account(stance.account),
            agreement_in_words(stance.agreement)
        )
    }
}
