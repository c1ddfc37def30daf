//! A position, given as its changes from one that the page has. A step of a replay is then a tenth of the size.
//! `web/map/positions.js` puts it together again.

use std::collections::HashMap;
use std::hash::Hash;
use std::mem::take;

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use uuid::Uuid;

use crate::http::Problem;
use crate::http::extract::{Path, Query};
use crate::moves::Seq;
use crate::ruling::Situation;
use crate::service::{Caller, Service};

#[derive(Deserialize)]
pub struct ChangesQuery {
    /// The move whose position the page has.
    since: Seq,
    view: Option<String>,
}

#[derive(Serialize)]
pub struct Changes {
    /// With the lists that are in `changed` left empty.
    rest: Situation,
    changed: std::collections::BTreeMap<&'static str, Vec<Item>>,
}

/// One item of a list. `step` leads from the last earlier item that was used to the one that this is like.
#[derive(Serialize)]
#[serde(untagged)]
enum Item {
    Same(isize),
    Changed(isize, Map<String, Value>),
    New(Value),
}

/// Both positions are as this caller may see them, so their difference tells him nothing more.
pub async fn of_move(
    State(service): State<Service>,
    caller: Caller,
    Path((id, seq)): Path<(Uuid, Seq)>,
    Query(query): Query<ChangesQuery>,
) -> Result<Json<Changes>, Problem> {
    let view = query.view.as_deref();
    let before = service.position(&caller, id, view, Some(query.since)).await?;
    let mut rest = service.position(&caller, id, view, Some(seq)).await?;
    let changed = [
        ("units", changes(&before.units, &take(&mut rest.units), |unit| (&unit.side, &unit.id))),
        (
            "strengths",
            changes(&before.strengths, &take(&mut rest.strengths), |each| (&each.side, &each.command)),
        ),
        ("objectives", changes(&before.objectives, &take(&mut rest.objectives), |each| each.objective.at)),
        ("places", changes(&before.places, &take(&mut rest.places), |place| &place.name)),
    ];
    Ok(Json(Changes { rest, changed: changed.into() }))
}

/// Items that have the same `key` are likely to be alike.
fn changes<'a, T: Serialize, K: Hash + Eq>(
    before: &'a [T],
    after: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> Vec<Item> {
    let places: HashMap<K, usize> = before.iter().map(&key).zip(0..).collect();
    let mut last = 0;
    let mut items = Vec::new();
    for item in after {
        let now = json!(item);
        let like = places
            .get(&key(item))
            .and_then(|place| Some((*place, fields_changed(&json!(before[*place]), &now)?)));
        let Some((place, fields)) = like else {
            items.push(Item::New(now));
            continue;
        };
        let step = place as isize - last;
        last = place as isize;
        items.push(if fields.is_empty() { Item::Same(step) } else { Item::Changed(step, fields) });
    }
    items
}

/// `None` if a field has gone, which a change cannot say.
fn fields_changed(was: &Value, now: &Value) -> Option<Map<String, Value>> {
    let (was, now) = (was.as_object()?, now.as_object()?);
    if was.keys().any(|name| !now.contains_key(name)) {
        return None;
    }
    let changed = now.iter().filter(|(name, value)| was.get(*name) != Some(value));
    Some(changed.map(|(name, value)| (name.clone(), value.clone())).collect())
}
