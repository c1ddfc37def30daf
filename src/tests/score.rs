//! The result that objectives, losses and penalties give.

use crate::hexgame::model::{LossValues, SaveHeader, VictoryLevels};
use crate::record::Penalty;
use crate::record::score::Score;
use crate::ruling::{Side, Situation, Strength};

fn sides() -> [String; 2] {
    ["allied", "french"].map(String::from)
}

fn header(lines: &[&str]) -> SaveHeader {
    SaveHeader {
        version: None,
        pdt: String::new(),
        options: lines.iter().map(|line| line.to_string()).collect(),
    }
}

/// Each army began with 10,000 men and no guns but those that it lost: infantry, cavalry and guns.
fn situation(losses: [[u64; 3]; 2]) -> Situation {
    let strength = |(side, [infantry, cavalry, guns]): (String, [u64; 3])| Strength {
        side,
        men: 10_000 - infantry - cavalry,
        men_lost: infantry + cavalry,
        cavalry_lost: cavalry,
        guns_lost: guns,
        ..Strength::default()
    };
    Situation { strengths: sides().into_iter().zip(losses).map(strength).collect(), ..Situation::default() }
}

fn balance(losses: [[u64; 3]; 2], victory: Option<&VictoryLevels>, allied: Penalty) -> (i64, String) {
    let score =
        Score::of_situation(&sides(), &situation(losses), victory, Some([allied, Penalty::default()]));
    let balance = score.balance.unwrap();
    (balance.points, balance.result.unwrap().to_string())
}

#[test]
fn a_header_gives_the_first_sides_levels_and_each_armys_worth() {
    let read = |lines: &[&str]| VictoryLevels::in_header(&header(lines), &sides());
    let victory = read(&["3 9 9 1", "2 7 8 1", "-300 250 450 750"]).unwrap();
    assert_eq!((victory.side, victory.levels), (Side::First, [-300, 250, 450, 750]));
    assert_eq!(victory.losses[Side::First], LossValues { infantry: 2, cavalry: 7, artillery: 8 });
    for levels in ["0 0 0 0", "5 4 3 2", "1 2 3", "a b c d"] {
        assert_eq!(read(&["3 9 9 1", "2 7 8 1", levels]), None, "{levels}");
    }
}

#[test]
fn losses_and_penalties_move_the_result_through_the_scenarios_levels() {
    let victory = VictoryLevels::in_header(&header(&["3 9 9 1", "2 7 8 1", "-50 0 50 100"]), &sides());
    let with =
        |points, levels| balance([[500, 0, 0], [1000, 500, 5]], victory.as_ref(), Penalty { points, levels });
    // The French have lost 30 + 45 + 45, and the Allies 10.
    assert_eq!(with(10, 0), (100, "a major victory for Allied".into()));
    assert_eq!(with(11, 0), (99, "a minor victory for Allied".into()));
    assert_eq!(with(11, 1), (99, "a draw".into()));
    assert_eq!(with(111, 0), (-1, "a minor victory for French".into()));
    assert_eq!(with(161, 3), (-51, "a major victory for French".into()));
}

#[test]
fn the_rule_of_thumb_treats_both_sides_alike() {
    for (lost, result) in [(900, "a draw"), (1000, "a minor victory for"), (3300, "a major victory for")] {
        let (ahead, won) = balance([[0; 3], [lost, 0, 0]], None, Penalty::default());
        let (behind, conceded) = balance([[lost, 0, 0], [0; 3]], None, Penalty::default());
        assert!(won.starts_with(result), "{won}");
        assert_eq!((ahead, won.replace("Allied", "French")), (-behind, conceded));
    }
}
