//! Which row is the heading, and which columns hold the names and the addresses.

use crate::input::spreadsheet::{SheetRow, heading_key};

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
    /// One column, or a first name and a surname. Empty where each cell is like `Name <address>`.
    pub names: Vec<usize>,
    pub email: Option<usize>,
}

impl Columns {
    /// `None` if it would be a guess.
    pub fn find(rows: &[SheetRow]) -> Option<Self> {
        Self::by_name_heading(rows).or_else(|| Self::by_contents(rows))
    }

    /// Looks for a row that heads a column of names.
    fn by_name_heading(rows: &[SheetRow]) -> Option<Self> {
        for (place, row) in rows.iter().take(TITLE_ROWS).enumerate() {
            let keys = keys(row);
            let names = name_columns(&keys);
            // Below people with addresses, a lone "Player" is one more of them.
            let is_among_people =
                rows[..place].iter().any(has_address) && !keys.iter().any(|key| may_head_addresses(key));
            if !names.is_empty() && !has_address(row) && !is_among_people {
                let email = email_column(&keys, &rows[place + 1..]);
                return Some(Self { heading: Some(place), names, email });
            }
        }
        None
    }

    /// Takes the column that holds addresses, and for the names the only other column of words.
    fn by_contents(rows: &[SheetRow]) -> Option<Self> {
        let email = email_column(&[], rows);
        let mut heading = None;
        if let Some(email) = email {
            let first = rows.iter().position(|row| row.cell(email).contains('@'))?;
            if first > 0 {
                // A row above the first address may be a title or a person, unless it heads the addresses.
                if !may_head_addresses(&heading_key(rows[first - 1].cell(email))) {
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
        if names.len() > 1 {
            return None;
        }
        Some(Self { heading, names, email })
    }
}

/// Whether a cell holds an address, even a mistyped one. A handle such as "@example" is none.
pub fn holds_address(cell: &str) -> bool {
    let is_like_address =
        |word: &str| word.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    cell.split(' ').any(is_like_address)
}

pub fn has_address(row: &SheetRow) -> bool {
    row.cells.iter().any(|cell| holds_address(cell))
}

fn may_head_addresses(key: &str) -> bool {
    has_word(key, MAIL_WORDS) || has_word(key, ADDRESS_WORDS)
}

/// A remark in brackets, as in "Name (required)", is no part of a heading.
fn keys(row: &SheetRow) -> Vec<String> {
    row.cells.iter().map(|cell| heading_key(cell.split_once(" (").map_or(cell, |(words, _)| words))).collect()
}

fn has_word(key: &str, words: &[&str]) -> bool {
    words.iter().any(|word| key.contains(word))
}

fn width(rows: &[SheetRow]) -> usize {
    rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
}

fn name_columns(keys: &[String]) -> Vec<usize> {
    let find = |names: &[&str]| names.iter().find_map(|name| keys.iter().position(|key| key == name));
    // Beside a column of first names, "Name" holds the surname.
    let last = find(SURNAMES).or(find(WHOLE_NAMES));
    find(FIRST_NAMES).into_iter().chain(last).collect()
}

/// The column with addresses in it, whatever it is headed. Of several, one headed as mail comes first.
fn email_column(keys: &[String], people: &[SheetRow]) -> Option<usize> {
    let is_headed = |column: usize| keys.get(column).is_some_and(|key| has_word(key, MAIL_WORDS));
    let addresses = |column: usize| people.iter().filter(|row| holds_address(row.cell(column))).count();
    let filled = (0..width(people)).filter(|column| addresses(*column) > 0);
    let best = filled.min_by_key(|column| (!is_headed(*column), std::cmp::Reverse(addresses(*column))));
    best.or_else(|| (0..keys.len()).find(|column| is_headed(*column)))
}
