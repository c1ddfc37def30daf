//! Which row is the heading, and which columns hold the names and the addresses.

use super::sheet::Row;

/// A heading is looked for in so many rows.
const TITLE_ROWS: usize = 20;

/// Headings, in small letters and with no spaces.
const FIRST_NAMES: &[&str] = &[
    "firstname",
    "forename",
    "givenname",
    "christianname",
    "first",
    "fname",
    "vorname",
    "prénom",
    "prenom",
    "nombre",
    "nome",
    "voornaam",
    "förnamn",
    "fornavn",
    "etunimi",
    "imię",
    "imie",
    "jméno",
    "keresztnév",
    "имя",
];
const SURNAMES: &[&str] = &[
    "lastname",
    "surname",
    "familyname",
    "last",
    "lname",
    "nachname",
    "familienname",
    "zuname",
    "nomdefamille",
    "apellido",
    "apellidos",
    "cognome",
    "sobrenome",
    "apelido",
    "achternaam",
    "efternamn",
    "efternavn",
    "etternavn",
    "sukunimi",
    "nazwisko",
    "příjmení",
    "фамилия",
];
const WHOLE_NAMES: &[&str] = &[
    "name",
    "fullname",
    "playername",
    "player",
    "entrant",
    "yourname",
    "nom",
    "naam",
    "namn",
    "navn",
    "spieler",
    "joueur",
    "jugador",
    "names",
    "players",
    "entrants",
    "member",
    "members",
    "membername",
    "participant",
    "teilnehmer",
    "mitglied",
];

/// A heading that contains one of these is that of email addresses.
const MAIL_WORDS: &[&str] = &["mail", "courriel", "correo", "epost"];
/// These may head street addresses too, so the column's cells decide.
const ADDRESS_WORDS: &[&str] = &["address", "adres", "contact", "kontakt", "indirizzo"];

pub struct Columns {
    /// The heading's place among the rows.
    pub heading: Option<usize>,
    /// One, or a first name and a surname. None where each cell is like `Name <address>`.
    pub names: Vec<usize>,
    pub email: Option<usize>,
}

impl Columns {
    /// `None` if it would be a guess.
    pub fn find(rows: &[Row]) -> Option<Self> {
        Self::by_name_heading(rows).or_else(|| Self::by_contents(rows))
    }

    fn by_name_heading(rows: &[Row]) -> Option<Self> {
        rows.iter().take(TITLE_ROWS).enumerate().find_map(|(place, row)| {
            let keys = keys(row);
            let names = name_columns(&keys);
            // Below people with addresses, a lone "Player" is one more of them.
            let is_among_people = rows[..place].iter().any(Row::has_address)
                && !keys.iter().any(|key| has_word(key, MAIL_WORDS) || has_word(key, ADDRESS_WORDS));
            if names.is_empty() || row.has_address() || is_among_people {
                return None;
            }
            Some(Self { heading: Some(place), names, email: email_column(&keys, &rows[place + 1..]) })
        })
    }

    /// The addresses are the column that has them, and the names the one other column of words.
    fn by_contents(rows: &[Row]) -> Option<Self> {
        let email = email_column(&[], rows);
        let mut heading = None;
        if let Some(email) = email {
            let first = rows.iter().position(|row| row.cell(email).contains('@'))?;
            if first > 0 {
                // A row above the first address may be a title or a person, unless it heads the addresses.
                let key = key(rows[first - 1].cell(email));
                if !has_word(&key, MAIL_WORDS) && !has_word(&key, ADDRESS_WORDS) {
                    return None;
                }
                heading = Some(first - 1);
            }
        }
        let people = &rows[heading.map_or(0, |place| place + 1)..];
        let has_words =
            |column: usize| people.iter().any(|row| row.cell(column).contains(char::is_alphabetic));
        let names: Vec<_> =
            (0..width(people)).filter(|column| Some(*column) != email && has_words(*column)).collect();
        (names.len() <= 1).then_some(Self { heading, names, email })
    }
}

/// A heading in small letters, with no spaces or stops. Digits stay, since "Player 2" is a name.
fn key(cell: &str) -> String {
    cell.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase()
}

/// A remark in brackets, as in "Name (required)", is no part of a heading.
fn keys(row: &Row) -> Vec<String> {
    row.cells.iter().map(|cell| key(cell.split_once(" (").map_or(cell, |(words, _)| words))).collect()
}

fn has_word(key: &str, words: &[&str]) -> bool {
    words.iter().any(|word| key.contains(word))
}

fn width(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
}

fn name_columns(keys: &[String]) -> Vec<usize> {
    let find = |names: &[&str]| names.iter().find_map(|name| keys.iter().position(|key| key == name));
    // Beside a column of first names, "Name" holds the surname.
    let last = find(SURNAMES).or(find(WHOLE_NAMES));
    find(FIRST_NAMES).into_iter().chain(last).collect()
}

/// The column with addresses in it, whatever it is headed. Of several, one headed as mail comes first.
fn email_column(keys: &[String], people: &[Row]) -> Option<usize> {
    let is_headed = |column: usize| keys.get(column).is_some_and(|key| has_word(key, MAIL_WORDS));
    let addresses = |column: usize| people.iter().filter(|row| row.has_address_in(column)).count();
    let filled = (0..width(people)).filter(|column| addresses(*column) > 0);
    let best = filled.min_by_key(|column| (!is_headed(*column), std::cmp::Reverse(addresses(*column))));
    best.or_else(|| (0..keys.len()).find(|column| is_headed(*column)))
}
