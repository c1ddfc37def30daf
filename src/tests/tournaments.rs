//! Rosters, pairings and tie-breaks.

use std::collections::BTreeSet;

use crate::record::Victory;
use crate::tournament::roster::read_roster;
use crate::tournament::{Meeting, Place, Rules, Scoring, System, as_forum_text, pair, standings};

fn rules(format: System) -> Rules {
    Rules { format, mirrored: false, public: false, scoring: Scoring::USUAL }
}

fn table(rules: &Rules, field: i32, meetings: &[Meeting]) -> Vec<Place> {
    standings(
        rules,
        &(1..=field).map(|number| (number, format!("[b]{number}"))).collect::<Vec<_>>(),
        meetings,
        &[],
    )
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
            Meeting { round, board, first, second, result, penalties: [0; 2] }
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
        penalties: [0; 2],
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
fn rosters_as_spreadsheets_save_them_read_alike() {
    let read = |bytes: &[u8]| {
        read_roster("r.csv", bytes).map(|list| format!("{list:?}")).map_err(|refusal| refusal.to_string())
    };
    let clean = read("name,email\nZoé Example,z@example.org\nB Example,\n".as_bytes()).unwrap();
    let variants: [&[u8]; 6] = [
        b"sep=;\r\nCup entries;;\r\n;;\r\nNo.;E-mail address;Player\r\n1; z@example.org ;Zo\xe9\xa0Example\r\n2;;B Example\r\n;;\r\n",
        "First name\tSurname\tMail\nZoé\tExample\tmailto:z@example.org\nB\tExample".as_bytes(),
        "1,Zoé Example,z@example.org\r2,\"B Example\",".as_bytes(),
        "Zoé Example;z@example.org\nB Example;".as_bytes(),
        "Name,Email\n,Zoé Example <z@example.org>\nName,Email\nB Example,n/a".as_bytes(),
        &"\u{feff}Name\tEmail\nZoé Example\tz@example.org\nB Example\t".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    ];
    variants.iter().for_each(|bytes| assert_eq!(read(bytes).as_ref(), Ok(&clean)));
    assert!(
        read(b"name,email\nA,a@x.org\nB,A@x.org\nC,nowhere")
            .is_err_and(|why| why.contains("line 3") && why.contains("line 4"))
    );
    assert_eq!(
        read("name,email\nZoé Example,z@example.org\nB Example,\nTotal: 2,\n```".as_bytes()),
        Ok(clean)
    );
    let twice = read(b"Cup;\r\n;\r\nname;email\r\nA;a@x.org\r\n\r\nB;A@x.org\r\na;\r\n").unwrap_err();
    assert!(twice.contains("line 6: \"B\" has the address of \"A\""), "{twice}");
    assert!(twice.contains("line 7: \"a\" is entered twice"), "{twice}");
    assert!(read(b"A,North,a@x.org\nB,South,b@x.org").is_err_and(|why| why.contains("head the columns")));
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
                penalties: [0; 2],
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
    let winner = |penalties| {
        let game = |round, first, second, result| Meeting {
            round,
            board: first,
            first,
            second: Some(second),
            result: Some(result),
            penalties: if round == 2 { penalties } else { [0; 2] },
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
        penalties: [0; 2],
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
fn first_names_are_kept_however_their_column_is_headed() {
    for (heading, row) in [
        ("Vorname;Name;E-Mail", "Anna;Muster"),
        ("First name;Name;Email", "Anna;Muster"),
        ("Nom;Prénom;Courriel", "Muster;Anna"),
        ("Nombre;Apellidos;Correo", "Anna;Muster"),
        ("Achternaam;Voornaam;E-mail", "Muster;Anna"),
        ("First name;Full name;Email", "Anna;Anna Muster"),
        ("Nombre;Club;Correo", "Anna Muster;Example"),
    ] {
        let roster = read_roster("roster", format!("{heading}\n{row};a@example.org\n").as_bytes()).unwrap();
        assert_eq!(
            (&*roster[0].name, roster[0].email.as_deref()),
            ("Anna Muster", Some("a@example.org")),
            "{heading}"
        );
    }
}
