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
        let frozen = facts.frozen_lines()?;
        if facts.lines_are_stale(march.leap.is_some()) {
            let reason =
                "A move before nightfall went unread, so the lines as night found them are not known.";
            return Some(Verdict::NotChecked(reason.into()));
        }
        if frozen.own.is_empty() {
            let reason =
                "The side had no formed unit on the map at nightfall, so it has no lines to measure from.";
            return Some(Verdict::NotChecked(reason.into()));
        }
        let enemy = if facts.sure_range().is_some() { &frozen.enemy_in_sight } else { &frozen.enemy };
        if !enemy.is_empty() {
            return Lines { facts, own: &frozen.own, enemy }.judge(unit, march)?.raise();
        }
        let reason = "The side had seen no enemy formed unit before nightfall, so it has no enemy line to measure from.";
        self.strayed(facts, &frozen.own, march)
            .map_or(Some(Verdict::NotChecked(reason.into())), Breach::raise)
    }
}

impl NightMovement {
    /// The same words for every unit, so that a column on the march is one finding.
    fn strayed(&self, facts: Facts, line: &[Hex], march: &March) -> Option<Breach> {
        let from_line = |hex: Hex| nearest(line, hex);
        let mut steps = march.hexes().zip(&march.path);
        let (_, hex) = steps
            .find(|(from, to)| from_line(**to) > self.stray_hexes && from_line(**to) >= from_line(*from))?;
        let breach = Breach::query(format!(
            "went more than {} from the side's own line at {}.",
            hexes(self.stray_hexes),
            facts.hour()
        ))
        .requires("No enemy line was known to measure from. Is this clearly within its own lines?");
        Some(breach.shared_by(Group::Army).at(*hex))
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
    /// Nearer to an enemy unit than the friendly line stood.
    Between {
        gained: u32,
    },
    Beyond {
        by: u32,
    },
}

impl Lines<'_> {
    fn judge(&self, unit: &Counter, march: &March) -> Option<Breach> {
        let steps = march.hexes().zip(&march.path);
        let (trespass, hex) = steps
            .filter_map(|(from, to)| Some((self.trespass(unit, from, *to)?, *to)))
            .max_by(|(a, _), (b, _)| a.cmp(b))?;
        let entered = format!(
            "entered {hex} at {}, {} from its own line at nightfall.",
            self.facts.hour(),
            hexes(nearest(self.own, hex))
        );
        let breach = match trespass {
            Trespass::Beyond { .. } => {
                Breach::new(entered).requires("At night a unit may not move outside its own lines.")
            }
            Trespass::Between { .. } => Breach::query(entered)
                .requires("Night moves must be clearly within one's own lines. Is this one?"),
        };
        Some(breach.at(hex).advise("Moves along or behind the line as it stood at nightfall are free."))
    }

    fn trespass(&self, unit: &Counter, from: Hex, to: Hex) -> Option<Trespass> {
        let own = |hex| nearest(self.own, hex);
        let foe = |hex| nearest(self.enemy, hex);
        let is_homeward = own(to) < own(from);
        let was_outside = unit.memory.dusk_hex.is_none_or(|hex| foe(hex) < own(hex));
        if foe(to) < own(to) {
            return (!(was_outside && is_homeward)).then_some(Trespass::Beyond { by: own(to) - foe(to) });
        }
        // Of enemies equally near, the one that the line stood closest to decides.
        let gap =
            self.enemy.iter().filter(|enemy| enemy.distance(to) == foe(to)).map(|enemy| own(*enemy)).min()?;
        let is_withdrawing = is_homeward && (was_outside || foe(to) >= foe(from));
        (foe(to) < gap && !is_withdrawing).then(|| Trespass::Between { gained: gap - foe(to) })
    }
}

fn nearest(line: &[Hex], hex: Hex) -> u32 {
    line.iter().map(|post| post.distance(hex)).min().unwrap_or_default()
}
