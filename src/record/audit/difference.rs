//! Holds the reports that were issued on a part against today's.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Record;
use crate::input::has_too_many_values;
use crate::record::{Blobs, Part};
use crate::ruling::{Level, Report};

/// The fields of a report that the engine decides. Its remarks are left out: they are about the move's other files.
const COMPARED: [&str; 9] =
    ["rolls", "findings", "not_checked", "events", "enemy", "due", "next", "light", "evidence"];

/// The first difference, in words. It fails if a report that was issued cannot be read.
///
/// The present engine must repeat every view word for word. Another engine words things otherwise, and may tell
/// each side more or less, so only its rulings are compared.
pub fn difference(record: &Record, part: &Part, reports: &[Report]) -> Result<Option<String>> {
    for today in reports {
        if part.engine == crate::engine::VERSION {
            if let Some(field) = differing_field(&issued(record, part, today)?, &json!(today)) {
                return Ok(Some(format!(
                    "the {} report differs from today's in its \"{field}\"",
                    today.view
                )));
            }
        } else if today.view == "umpire" {
            let issued = serde_json::from_value(issued(record, part, today)?);
            if let Some(field) = differing_ruling(&issued.context("its full report cannot be read")?, today) {
                return Ok(Some(format!("the ruling differs from today's in its \"{field}\"")));
            }
        }
    }
    Ok(None)
}

/// The report that was issued to the reader of `today`.
fn issued(record: &Record, part: &Part, today: &Report) -> Result<Value> {
    let hash = part.reports.get(&today.view).context("one of its reports is missing")?;
    let bytes = record.files.get(hash)?;
    // A report that is far too large to match is not worth the memory.
    if has_too_many_values(&bytes) && bytes.len() > 2 * json!(today).to_string().len() {
        anyhow::bail!("one of its reports is far larger than today's");
    }
    serde_json::from_slice(&bytes).context("one of its reports cannot be read")
}

fn differing_field(issued: &Value, today: &Value) -> Option<&'static str> {
    COMPARED.into_iter().find(|field| issued[field] != today[field])
}

fn differing_ruling(issued: &Report, today: &Report) -> Option<&'static str> {
    let dice = |report: &Report| -> Vec<_> {
        report.rolls.iter().map(|roll| (roll.sides, roll.dice.clone(), roll.total)).collect()
    };
    let next = |report: &Report| report.next.clone().map(|next| (next.turn, next.side, next.phases));
    if rulings(issued) != rulings(today) {
        Some("findings")
    } else if dice(issued) != dice(today) {
        Some("rolls")
    } else if issued.evidence != today.evidence {
        Some("evidence")
    } else if next(issued) != next(today) {
        Some("next")
    } else {
        None
    }
}

/// Each rule, level and offender, however the findings group them. Some findings name no unit.
fn rulings(report: &Report) -> BTreeSet<(&str, Level, Option<&str>)> {
    let mut rulings = BTreeSet::new();
    for finding in &report.findings {
        rulings.insert((finding.rule.as_str(), finding.level, None));
        for unit in &finding.units {
            rulings.insert((finding.rule.as_str(), finding.level, Some(unit.as_str())));
        }
    }
    rulings
}
