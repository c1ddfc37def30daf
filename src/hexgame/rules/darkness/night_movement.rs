use crate::hexgame::rules::March;
use crate::hexgame::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "night-movement",
    explanation: "At night units may move only within their own lines, frozen as they stood at nightfall; the \
        enemy's line is where its formed units were last seen. Entering a hex nearer to the enemy's line than to \
        one's own is a violation, even in passing, but reinforcements and units that night found out there may make \
        for their lines. Going nearer to an enemy unit than any friendly formed unit stood is a query. Reserves \
        coming up, shifts along the front and withdrawals are clear. A side that had seen no enemy draws a \
 query for a unit that goes more than {stray_hexes} hexes from its own line, other than towards it.",
    rests_on: &[Assumption::Clock],
    turns_on_enemy_distance: true,
    in_save: InSave::ENDS_ONLY,
    load: load::<NightMovement>,
};

#[derive(Deserialize)]
struct NightMovement {
    stray_hexes: u32,
}

impl Check for NightMovement {
    fn on_deed(&self, facts: Facts, unit: &Counter, deed: &Deed) -> Option<Verdict> {
        let march = deed.march().filter(|march| !march.path.is_empty())?;
        let (frozen, true_enemy) = facts.frozen_lines()?;
        if facts.lines_are_stale(march.leap.is_some()) {
            let reason =
                "A move before nightfall went unread, so the lines as night found them are not known.";
            return Some(Verdict::NotChecked { reason: reason.into(), for_umpire: None });
        }
        if frozen.own.is_empty() {
            let reason =
                "The side had no formed unit on the map at nightfall, so it has no lines to measure from.";
            return Some(Verdict::NotChecked { reason: reason.into(), for_umpire: None });
        }
        let enemy = facts.enemy_line(frozen);
        if let Some(flag) = self.strayed(facts, &frozen.own, march).filter(|_| enemy.is_empty()) {
            return flag.raise();
        }
        if enemy.is_empty() && facts.sure_range().is_some() {
            let reason = "No enemy formed unit was in sure sight at nightfall, so only the umpire reads what \
                 was found of the night's moves.";
            return Some(Verdict::NotChecked { reason: reason.into(), for_umpire: None });
        }
        if enemy.is_empty() {
            let reason = "The side had seen no enemy formed unit before nightfall, so it has no enemy line to \
                 measure from.";
            let for_umpire =
                Lines { facts, own: &frozen.own, enemy: true_enemy }.judge(unit, march).map(|mut flag| {
                    flag.message +=
                        " This is measured to the enemy's true positions, which the side had not seen.";
                    flag
                });
            return Some(Verdict::NotChecked { reason: reason.into(), for_umpire });
        }
        Lines { facts, own: &frozen.own, enemy }.judge(unit, march)?.raise()
    }

    fn is_plain_to_see(&self) -> bool {
        true
    }

    fn unseen_enemies(&self) -> UnseenEnemies {
        UnseenEnemies::AlsoCount
    }
}

impl NightMovement {
    /// The same words for every unit, so that a column on the march is one finding.
    fn strayed(&self, facts: Facts, line: &[Hex], march: &March) -> Option<Flag> {
        let from_line = |hex: Hex| line.iter().map(|post| post.distance(hex)).min().unwrap_or_default();
        let mut steps = march.hexes().zip(&march.path);
        let (_, hex) = steps
            .find(|(from, to)| from_line(**to) > self.stray_hexes && from_line(**to) >= from_line(*from))?;
        let flag = Flag::query(format!(
            "A march at {} went more than {} from the side's own line as it stood at nightfall. No enemy line was \
             known to measure from. Is this clearly within its own lines?",
            facts.hour(),
            hexes(self.stray_hexes)
        ));
        let notice = "A night march went far from its side's own line, and was queried. An umpire can read the details \
            now, and you will have them when the game ends.";
        Some(Flag { notice: Some(notice), ..flag }.at(*hex))
    }
}

struct Lines<'a> {
    facts: Facts<'a>,
    own: &'a [Hex],
    enemy: &'a [Hex],
}

/// In order of gravity.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Trespass {
    /// Nearer to an enemy unit than the `gap` that lay between it and the friendly line.
    Between {
        gained: u32,
        gap: (u32, u32),
    },
    Beyond {
        by: u32,
    },
}

impl Lines<'_> {
    fn judge(&self, unit: &Counter, march: &March) -> Option<Flag> {
        if self.enemy.is_empty() {
            return None;
        }
        let steps = march.hexes().zip(&march.path);
        let (trespass, hex) = steps
            .filter(|(_, to)| self.facts.in_view(**to))
            .filter_map(|(from, to)| Some((self.trespass(unit, from, *to)?, *to)))
            .max_by(|(a, _), (b, _)| a.cmp(b))?;
        let own = self.own(hex);
        let foe = self.foe(hex);
        let entered = format!(
            "{} entered {hex} at {}, {} the enemy's line",
            self.facts.name(unit),
            self.facts.hour(),
            if foe == 0 { "on".into() } else { format!("{} from", hexes(foe)) }
        );
        let flag = match trespass {
            Trespass::Beyond { .. } => Flag::breach(format!(
                "{entered} and {} from its own, as both stood at nightfall. At night a unit may not move \
                 outside its own lines.",
                figure(own),
            ))
            .measured(foe, own.0),
            Trespass::Between { gap, .. } => Flag::query(format!(
                "{entered}, where the lines stood {} apart at nightfall. Night moves must be clearly within \
                 one's own lines. Is this one?",
                figure(gap),
            ))
            .measured(foe, gap.0),
        };
        Some(flag.at(hex).advise("Moves along or behind the line as it stood at nightfall are free."))
    }

    /// Every test takes the end of a range that favours the unit.
    fn trespass(&self, unit: &Counter, from: Hex, to: Hex) -> Option<Trespass> {
        let (own, own_at_most) = self.own(to);
        let foe = self.foe(to);
        let homeward = || own < self.own(from).1;
        let found_outside = || unit.memory.dusk_hex.is_none_or(|hex| self.foe(hex) < self.own(hex).1);
        if foe < own {
            return (!(found_outside() && homeward())).then_some(Trespass::Beyond { by: own - foe });
        }
        // Of enemies equally near, the one that the line stood closest to decides.
        let nearest = self.enemy.iter().filter(|enemy| enemy.distance(to) == foe);
        let gap = nearest.map(|enemy| self.own(*enemy)).min()?;
        let withdrawing = || homeward() && (found_outside() || foe >= self.foe(from));
        (own_at_most <= foe && foe < gap.0 && !withdrawing())
            .then(|| Trespass::Between { gained: gap.0 - foe, gap })
    }

    /// The least and the most.
    fn own(&self, hex: Hex) -> (u32, u32) {
        self.facts.distance_from_line(self.own, hex)
    }

    fn foe(&self, hex: Hex) -> u32 {
        self.enemy.iter().map(|post| post.distance(hex)).min().unwrap_or_default()
    }
}

fn figure((least, most): (u32, u32)) -> String {
    if least == most { least.to_string() } else { format!("at least {least}") }
}
