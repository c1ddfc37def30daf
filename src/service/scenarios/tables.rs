//! A table that is being set up: checking it, and letting each player enter his own army.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::engine::{built_in_rulebook, named_book};
use crate::input::{Fault, Refusal, sha256};
use crate::ruling::Report;

use crate::service::{Body, Caller, Error, Result, Service, now, off_thread_reading, secret};
use crate::{store, tabletop};

/// A table at every limit is under half of this.
const MAX_BYTES: usize = 1 << 20;

#[derive(Default, Serialize, ToSchema)]
pub struct CheckedTable {
    /// With any, a game could not start from it.
    pub faults: Vec<Fault>,
    /// If there are no faults: what the book says of each army as it stands.
    pub armies: Vec<Report>,
    /// If there are no faults: the most that an army may cost, under a book that has points.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_limit: Option<u64>,
}

/// Each part is kept as it is given, since an unfinished one need not make sense yet.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct SetupParts {
    /// The scenario without its units.
    #[schema(value_type = Option<Object>)]
    ground: Option<Map<String, Value>>,
    /// The first side's `units`, and under `ddwg` its `list`.
    #[schema(value_type = Option<Object>)]
    first: Option<Map<String, Value>>,
    #[schema(value_type = Option<Object>)]
    second: Option<Map<String, Value>>,
    /// In an answer: the revision of the whole. Send it back with a change, which is then refused if anybody else has made one since.
    revision: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Setup {
    /// `ground`, whose key may change every part, or `first` or `second`.
    key_of: &'static str,
    #[serde(flatten)]
    parts: SetupParts,
}

/// Secrets, shown only this once. What follows the `#` is the key.
#[derive(Serialize, ToSchema)]
pub struct SetupLinks {
    ground: String,
    first: String,
    second: String,
}

/// The store numbers the parts in this order, from 0.
const PARTS: [&str; 3] = ["ground", "first", "second"];

fn check_size(bytes: &[u8]) -> Result<(), Refusal> {
    if bytes.len() > MAX_BYTES {
        return Err(Refusal::of("request", "", "a table's set-up is at most 1 MiB"));
    }
    Ok(())
}

/// A request's parts as they are stored.
#[derive(Default)]
struct SetupChange {
    /// In the order of [`PARTS`]. One that is absent stays as it is.
    texts: [Option<String>; 3],
    /// The revision that they were made from.
    revision: Option<String>,
}

impl SetupChange {
    fn of(body: &Body<SetupParts>) -> Result<Self> {
        check_size(&body.json)?;
        let SetupParts { ground, first, second, revision } = body.parse()?;
        let as_text = |part: Map<String, Value>| Value::from(part).to_string();
        Ok(Self { texts: [ground.map(as_text), first.map(as_text), second.map(as_text)], revision })
    }
}

fn revision_of(parts: &[String]) -> String {
    sha256(parts.concat()).to_string()
}

fn judge_set_up(scenario: &[u8]) -> Result<CheckedTable, Refusal> {
    const FILE: &str = "scenario";
    let book = built_in_rulebook(FILE, &named_book(FILE, scenario)?)?;
    let table = book.table.ok_or_else(|| Refusal::of(FILE, "rulebook", "expected wtga, lpe or ddwg"))?;
    let army_list = book.rules.iter().find(|rule| rule.id == "army-list");
    let points_limit = army_list.and_then(|rule| rule.settings.get("points")?.as_u64());
    let armies = tabletop::begin(table, FILE, scenario, book.into())?.judge_set_up().into();
    Ok(CheckedTable { faults: Vec::new(), armies, points_limit })
}

impl Service {
    /// Nothing is stored. It needs no account, because a player who is setting up his side may have none yet.
    pub async fn check_table(&self, scenario: Vec<u8>) -> Result<CheckedTable> {
        check_size(&scenario)?;
        off_thread_reading(scenario.len(), move || {
            Ok(match judge_set_up(&scenario) {
                Ok(checked) => checked,
                Err(refusal) => CheckedTable { faults: refusal.faults, ..CheckedTable::default() },
            })
        })
        .await
    }

    pub async fn share_setup(&self, caller: &Caller, body: Body<SetupParts>) -> Result<SetupLinks> {
        let owner = caller.acting()?;
        let texts = SetupChange::of(&body)?.texts;
        let keys = [secret()?, secret()?, secret()?];
        let parts = [0, 1, 2].map(|part| (sha256(&keys[part]), texts[part].clone().unwrap_or("{}".into())));
        let mut db = self.pool.begin().await?;
        store::setups::add(&mut db, owner, parts, now()).await?;
        db.commit().await?;
        let [ground, first, second] = keys.map(|key| self.link(&format!("/table#{key}")));
        Ok(SetupLinks { ground, first, second })
    }

    /// Replaces any parts that are given, and returns them all.
    pub async fn setup(&self, key: &str, changes: Option<Body<SetupParts>>) -> Result<Setup> {
        let mut db = self.pool.begin().await?;
        let opened = store::setups::opened_by(&mut db, &sha256(key)).await?;
        let (id, own) =
            opened.ok_or(Error::NotFound("There is no such table. Ask for a new link.".into()))?;
        let SetupChange { texts, revision } = match &changes {
            Some(body) => SetupChange::of(body)?,
            None => SetupChange::default(),
        };
        if texts.iter().any(Option::is_some) {
            store::setups::lock(&mut db, id).await?;
        }
        if let Some(revision) = revision
            && revision != revision_of(&store::setups::parts(&mut db, id).await?)
        {
            let reason = "Somebody else has changed this table since you read it, so nothing was stored.";
            return Err(Error::Conflict("table-changed", reason.into()));
        }
        for (part, text) in (0..).zip(texts) {
            let Some(text) = text else { continue };
            // The key of the ground, which is part 0, may change every part.
            if own != 0 && part != own {
                return Err(Error::Forbidden("This link sets up only its own side.".into()));
            }
            store::setups::replace(&mut db, id, part, &text).await?;
        }
        let stored = store::setups::parts(&mut db, id).await?;
        db.commit().await?;
        let [ground, first, second] = [0, 1, 2].map(|part| serde_json::from_str(stored.get(part)?).ok());
        let revision = Some(revision_of(&stored));
        Ok(Setup { key_of: PARTS[own as usize], parts: SetupParts { ground, first, second, revision } })
    }
}
