//! Pairings and tie-breaks.

use std::collections::BTreeSet;

use crate::record::{Penalty, Victory};
use crate::tournament::{
    Competitor, Meeting, Place, Rules, Scoring, Standings, System, as_forum_text, pair, standings,
};

fn rules(format: System) -> Rules {
    Rules { format, mirrored: false, public: false, scoring: Scoring::USUAL }
}

fn with_withdrawn(rules: &Rules, field: i32, withdrawn: &[i32], meetings: &[Meeting]) -> Standings {
    let competitor = |number| Competitor {
        number,
        name: format!("[b]{number}"),
        is_withdrawn: withdrawn.contains(&number),
    };
    standings(rules, &(1..=field).map(competitor).collect::<Vec<_>>(), meetings, &[])
}

fn table(rules: &Rules, field: i32, meetings: &[Meeting]) -> Vec<Place> {
    with_withdrawn(rules, field, &[], meetings).places
}

/// The better seed always wins.
fn play_out(format: System, field: i32, most_rounds: i32) -> Vec<Meeting> {
    let mut meetings = Vec::new();
    for round in 1..=most_rounds {
        let ranked: Vec<_> =
            table(&rules(format), field, &meetings).iter().map(|place| place.entrant).collect();
        let Ok(pairs) = pair(&rules(format), round, field, &ranked, &meetings) else { break };
        meetings.extend((1..).zip(pairs).map(|(board, (first, second))| {
            let result = second.map(|second| (Some(first.min(second)), Victory::Major));
            Meeting { round, board, first, second, result, ..Meeting::default() }
        }));
    }
    meetings
}

#[test]
fn nobody_meets_twice_or_has_two_byes_and_a_round_robin_leaves_no_pair_out() {
    for (field, format) in (2..=13).flat_map(|field| [(field, System::RoundRobin), (field, System::Swiss)]) {
        let meetings = play_out(format, field, if format == System::Swiss { field / 2 } else { 99 });
        let pairs: BTreeSet<_> =
            meetings.iter().map(|meeting| BTreeSet::from([Some(meeting.first), meeting.second])).collect();
        let rounds = if format == System::Swiss { field / 2 } else { field - 1 + field % 2 };
        assert_eq!(
            [pairs.len(), meetings.len()],
            [(rounds * ((field + 1) / 2)) as usize; 2],
            "{format} of {field}"
        );
    }
}

#[test]
fn in_a_knockout_the_best_seeds_get_the_byes_and_meet_last() {
    let meetings = play_out(System::Knockout, 6, 99);
    let byes: Vec<_> =
        meetings.iter().filter(|meeting| meeting.second.is_none()).map(|meeting| meeting.first).collect();
    let last = meetings.last().unwrap();
    assert_eq!((byes, last.round, last.first + last.second.unwrap()), (vec![1, 2], 3, 3));
}

#[test]
fn the_game_between_them_breaks_a_tie() {
    let game = |first, second, winner| Meeting {
        round: 1,
        board: 1,
        first,
        second: Some(second),
        result: Some((Some(winner), Victory::Minor)),
        ..Meeting::default()
    };
    let places = table(&rules(System::Own), 4, &[game(1, 2, 2), game(1, 3, 1), game(2, 4, 4)]);
    let rows: Vec<_> = places
        .iter()
        .map(|place| (place.entrant, place.points, place.head_to_head, place.opposition))
        .collect();
    assert_eq!(rows, [(2, 4, 3, 7), (1, 4, 1, 5), (4, 3, 0, 4), (3, 1, 0, 4)]);
    assert!(as_forum_text("Cup", &places).contains("1  (b)2"));
}

#[test]
fn a_round_robin_with_a_late_entrant_goes_on_until_all_have_met_and_its_byes_score_nothing() {
    let rules = rules(System::RoundRobin);
    for (field, before) in (3..=8).flat_map(|field| (1..field).map(move |before| (field, before))) {
        let mut meetings = play_out(System::RoundRobin, field, before);
        let all: Vec<_> = (1..=field + 1).collect();
        for round in before + 1.. {
            let Ok(pairs) = pair(&rules, round, field + 1, &all, &meetings) else { break };
            meetings.extend((1..).zip(pairs).map(|(board, (first, second))| Meeting {
                round,
                board,
                first,
                second,
                result: second.map(|_| (None, Victory::Draw)),
                ..Meeting::default()
            }));
        }
        let games: Vec<_> = meetings
            .iter()
            .filter_map(|meeting| Some(BTreeSet::from([meeting.first, meeting.second?])))
            .collect();
        let due = (field * (field + 1) / 2) as usize;
        assert_eq!([games.len(), BTreeSet::from_iter(&games).len()], [due; 2], "{field} after {before}");
        assert_eq!(
            table(&rules, field + 1, &meetings).iter().map(|place| place.points).sum::<i32>(),
            4 * due as i32
        );
    }
}

#[test]
fn a_drawn_final_goes_to_fewer_penalties_and_then_the_better_seed() {
    let winner = |penalties: [u64; 2]| {
        let game = |round, first, second, result| Meeting {
            round,
            board: first,
            first,
            second: Some(second),
            result: Some(result),
            penalties: penalties
                .map(|points| Penalty { points: if round == 2 { points } else { 0 }, levels: 0 }),
            ..Meeting::default()
        };
        let meetings = [
            game(1, 1, 4, (Some(1), Victory::Minor)),
            game(1, 2, 3, (Some(2), Victory::Major)),
            game(2, 1, 2, (None, Victory::Draw)),
        ];
        let places = table(&rules(System::Knockout), 4, &meetings);
        (places[0].entrant, places[1].rank)
    };
    assert_eq!([winner([0, 0]), winner([10, 0])], [(1, 2), (2, 2)]);
}

#[test]
fn the_organiser_sets_what_a_forfeit_and_an_unfinished_game_score() {
    let game = |first, result| Meeting {
        round: 1,
        board: first,
        first,
        second: Some(first + 1),
        result: Some(result),
        ..Meeting::default()
    };
    let meetings = [game(1, (Some(1), Victory::Forfeit)), game(3, (None, Victory::Unfinished))];
    let points = |scoring| {
        let mut places = table(&Rules { scoring, ..rules(System::Swiss) }, 4, &meetings);
        places.sort_by_key(|place| place.entrant);
        places.iter().map(|place| place.points).collect::<Vec<_>>()
    };
    assert_eq!(points(Scoring::USUAL), [4, 0, 2, 2]);
    assert_eq!(
        points(Scoring {
            forfeit_win: Some(3),
            forfeit_loss: Some(1),
            unfinished: Some(0),
            ..Scoring::USUAL
        }),
        [3, 1, 0, 0]
    );
}

#[test]
fn a_knockout_is_over_after_its_final_and_no_sooner() {
    let rules = rules(System::Knockout);
    for field in 2..=17 {
        let mut meetings = play_out(System::Knockout, field, 99);
        let ended = with_withdrawn(&rules, field, &[], &meetings);
        assert_eq!((ended.is_over, ended.has_rounds_left, ended.winners), (true, false, vec![1]), "{field}");
        meetings.last_mut().unwrap().result = None;
        let in_final = with_withdrawn(&rules, field, &[], &meetings);
        assert_eq!((in_final.is_over, in_final.has_rounds_left), (false, false), "{field}");
    }
    let walkover = with_withdrawn(&rules, 4, &[1], &play_out(System::Knockout, 4, 1));
    assert_eq!((walkover.winners, walkover.places[0].entrant), (vec![2], 2));
}

/// The dropout is the best seed, and beats whoever he meets before he goes.
#[test]
fn a_round_robins_dropout_changes_nothing_among_those_who_stay() {
    let rules = rules(System::RoundRobin);
    for (field, before) in (3..=8).flat_map(|field| (0..field - 1).map(move |before| (field, before))) {
        let mut meetings = play_out(System::RoundRobin, field, before);
        let staying: Vec<_> = (2..=field).collect();
        for round in before + 1.. {
            let Ok(pairs) = pair(&rules, round, field, &staying, &meetings) else { break };
            meetings.extend((1..).zip(pairs).map(|(board, (first, second))| {
                let result = second.map(|second| (Some(first.min(second)), Victory::Minor));
                Meeting { round, board, first, second, result, ..Meeting::default() }
            }));
        }
        for game in meetings.iter_mut().filter(|game| game.second.is_some()) {
            game.result = game.result.map(|(winner, _)| (winner, Victory::Minor));
        }
        let ended = with_withdrawn(&rules, field, &[1], &meetings);
        let rows: Vec<_> = ended.places.iter().map(|place| (place.entrant, place.points)).collect();
        let among_themselves = staying.iter().map(|own| (*own, 3 * (field - own) + own - 2));
        assert_eq!(rows, among_themselves.chain([(1, 0)]).collect::<Vec<_>>(), "{field} after {before}");
        assert_eq!(ended.winners, [2], "{field} after {before}");
    }
    let played_out = with_withdrawn(&rules, 4, &[1], &play_out(System::RoundRobin, 4, 99));
    assert_eq!((played_out.places[0].entrant, played_out.places[0].points), (1, 12));
}
