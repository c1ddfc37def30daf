//! The findings that each reader is given, and the bare notices that stand for the rest.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::hexgame::play::{Judgement, Ruling};
use crate::hexgame::rules::{HexBook, HexRule};
use crate::ruling::{Finding, Level, Reader, WITHHELD};

pub fn for_reader(judgement: &Judgement, book: &HexBook, reader: Reader) -> Vec<Finding> {
    let rulings = || judgement.rulings.iter();
    let is_sender = match reader {
        Reader::Public => return Vec::new(),
        Reader::Umpire => return tidy(rulings().map(|ruling| &ruling.finding), book),
        Reader::Side(side) => side == judgement.played.sender(),
    };
    let read: fn(&Ruling) -> Option<&Finding> = match is_sender {
        true => |ruling| ruling.for_sender.of(&ruling.finding),
        false => |ruling| ruling.for_opponent.of(&ruling.finding),
    };
    let violates = |finding: &Finding| finding.level == Level::Violation;
    let withheld =
        rulings().filter(|ruling| violates(&ruling.finding) && !read(ruling).is_some_and(violates));
    let ids: FxHashSet<_> = withheld.map(|ruling| ruling.finding.rule.as_str()).collect();
    let rules = book.rules.iter().filter(|entry| ids.contains(&*entry.id));
    let notice = match is_sender {
        _ if ids.is_empty() => None,
        true => Some(bare_notice(rules.collect(), "turns on more of the enemy than your side is shown")),
        false => Some(bare_notice(
            rules.filter(|entry| !entry.turns_on_enemy_distance).collect(),
            "turns on units or ground that your side has not seen",
        )),
    };
    notice.into_iter().chain(tidy(rulings().filter_map(read), book)).collect()
}

/// One notice for all the violations that a side may not read, however many there are.
fn bare_notice(named: Vec<&HexRule>, why: &str) -> Finding {
    let (rule, clause) = named.first().map_or((WITHHELD, ""), |entry| (&entry.id, &entry.clause));
    let ids: Vec<_> = named.iter().map(|entry| &*entry.id).collect();
    let which = if ids.is_empty() { String::new() } else { format!(" ({})", ids.join(", ")) };
    let message = format!(
        "There was a violation{which} that {why}. An umpire can read the details now, and you will have \
         them when the game ends."
    );
    Finding::new(rule, clause, Level::Violation, message)
}

/// Gravest first, then in the book's order. A query adds nothing to a violation by the same unit and rule.
fn tidy<'a>(findings: impl Iterator<Item = &'a Finding>, book: &HexBook) -> Vec<Finding> {
    let mut findings: Vec<_> = findings.collect();
    findings.sort_by_cached_key(|finding| {
        (std::cmp::Reverse(finding.level), book.rules.iter().position(|entry| entry.id == finding.rule))
    });
    let mut violated = FxHashSet::default();
    let mut said = FxHashSet::default();
    findings.retain(|finding| {
        let offence = (&finding.rule, &finding.units);
        if finding.level == Level::Violation {
            violated.insert(offence);
        }
        (finding.level != Level::Query || !violated.contains(&offence))
            && said.insert((offence, &finding.message))
    });
    let mut tidied = Vec::<Finding>::new();
    let mut paid = FxHashSet::default();
    let mut places = FxHashMap::default();
    for finding in findings {
        let penalty = finding.penalty.filter(|_| paid.insert((&finding.rule, &finding.units)));
        // The offenders of one stack, brigade or column get the same message, and so one finding.
        let place =
            *places.entry((&finding.rule, finding.level, &finding.message, penalty)).or_insert(tidied.len());
        match tidied.get_mut(place) {
            Some(gathered) => {
                gathered.units.extend(finding.units.iter().cloned());
                let new: Vec<_> = finding.hexes.iter().filter(|hex| !gathered.hexes.contains(hex)).collect();
                gathered.hexes.extend(new);
            }
            None => tidied.push(Finding { penalty, ..finding.clone() }),
        }
    }
    tidied
}
