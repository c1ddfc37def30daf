//! A tournament's entrants from CSV, as spreadsheets really save it.

use crate::input::{Refusal, is_address, limits, printable, text_of};

pub const MAX_ENTRANTS: usize = 512;

#[derive(Debug, PartialEq)]
pub struct Entered {
    pub name: String,
    pub email: Option<String>,
}

/// Headings, in small letters and with no spaces.
const FIRST_NAMES: [&str; 20] = [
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
const SURNAMES: [&str; 22] = [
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
const WHOLE_NAMES: [&str; 13] = [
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
];

/// A line's number and its cells.
type Row = (u64, Vec<String>);

#[derive(Default)]
struct Columns {
    /// One, or a first name and a surname.
    names: Vec<usize>,
    email: Option<usize>,
}

fn rows(text: &str, delimiter: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let tidy = |cell: &str| {
        printable(&cell.replace(['\u{200b}', '\u{feff}'], ""))
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let row = |record: csv::StringRecord| {
        // A record's position is before any empty lines above it.
        let line = record.position().map_or(0, |at| {
            at.line() + text.bytes().skip(at.byte() as usize).take_while(|byte| *byte == b'\n').count() as u64
        });
        (line, record.iter().map(tidy).collect::<Vec<_>>())
    };
    reader
        .records()
        .flatten()
        .map(row)
        .filter(|(_, cells)| cells.concat().contains(char::is_alphanumeric))
        .collect()
}

fn heading(cells: &[String]) -> Option<Columns> {
    let keys: Vec<String> = cells
        .iter()
        .map(|cell| {
            cell.chars().filter(|c| c.is_alphabetic() || *c == '@').collect::<String>().to_lowercase()
        })
        .collect();
    let find = |names: &[&str]| names.iter().find_map(|name| keys.iter().position(|key| key == name));
    let first = find(&FIRST_NAMES);
    let last = find(&SURNAMES);
    // Beside a column of first names, "Name" holds the surname. "Nombre" is either.
    let whole = find(&WHOLE_NAMES);
    let email = keys.iter().position(|key| {
        ["mail", "courriel", "correo", "epost"].iter().any(|word| key.contains(word)) && !key.contains('@')
    });
    let mut names: Vec<_> = first.into_iter().chain(last.or(whole)).collect();
    names.dedup();
    names.first()?;
    Some(Columns { names, email })
}

/// With no heading, the address is the column with an @, and the name the one other column of words.
fn guess(rows: &[Row]) -> Option<Columns> {
    let width = rows.iter().map(|(_, cells)| cells.len()).max()?;
    let any = |column: usize, test: fn(&String) -> bool| {
        rows.iter().filter_map(|(_, cells)| cells.get(column)).any(test)
    };
    let email = (0..width).find(|column| any(*column, |cell| cell.contains('@')));
    let names: Vec<_> = (0..width)
        .filter(|column| Some(*column) != email && any(*column, |cell| cell.chars().any(char::is_alphabetic)))
        .collect();
    // A first row with no address, above rows that have one, is a title or a heading that we do not know.
    let starts_at_once =
        email.is_none_or(|column| rows[0].1.get(column).is_some_and(|cell| cell.contains('@')));
    (names.len() <= 1 && starts_at_once).then_some(Columns { names, email })
}

pub fn read_roster(file: &str, bytes: &[u8]) -> Result<Vec<Entered>, Refusal> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Refusal::of(file, "", "this is a workbook; save its sheet as CSV"));
    }
    // With any other ending, the reader's count of lines is one behind.
    let text = text_of(file, bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    let headed = |rows: &Vec<Row>| {
        rows.iter().take(20).enumerate().find_map(|(place, (_, cells))| Some((place, heading(cells)?)))
    };
    // The right delimiter finds the heading, and leaves addresses in cells of their own.
    let merit = |rows: &Vec<Row>| {
        let is_address = |cell: &&String| cell.contains('@') && !cell.contains([',', ';', '|', ' ']);
        (
            headed(rows).map(|(place, _)| rows[place].1.len()),
            rows.iter().flat_map(|(_, cells)| cells).filter(is_address).count(),
        )
    };
    let mut rows =
        b",|\t;".map(|delimiter| rows(&text, delimiter)).into_iter().max_by_key(merit).unwrap_or_default();
    let columns = match headed(&rows) {
        Some((place, columns)) => {
            let (_, repeated) = rows.drain(..=place).next_back().unwrap_or_default();
            rows.retain(|(_, cells)| *cells != repeated);
            columns
        }
        None => {
            guess(&rows).ok_or_else(|| Refusal::of(file, "", "head the columns \"name\" and \"email\""))?
        }
    };
    rows.pop_if(|(_, cells)| is_total(cells));
    let mut entered = Vec::<Entered>::new();
    let mut refusal = Refusal::default();
    for (line, cells) in rows.iter().take(MAX_ENTRANTS + 1) {
        let is_unique = |new: Entered| {
            let address = |own: &Entered| own.email.as_ref().map(|address| address.to_lowercase());
            for old in &entered {
                if old.name.to_lowercase() == new.name.to_lowercase() {
                    return Err(format!("\"{}\" is entered twice", new.name));
                } else if old.email.is_some() && address(old) == address(&new) {
                    return Err(format!("\"{}\" has the address of \"{}\"", new.name, old.name));
                }
            }
            Ok(new)
        };
        match entrant(cells, &columns).and_then(is_unique) {
            Ok(new) => entered.push(new),
            Err(cause) => refusal.add(file, format!("line {line}"), cause),
        }
    }
    if !(1..=MAX_ENTRANTS).contains(&rows.len()) {
        refusal.add(file, "", format!("a roster has from 1 to {MAX_ENTRANTS} entrants"));
    }
    refusal.or(entered)
}

/// A spreadsheet's footer, such as "Total: 24".
fn is_total(cells: &[String]) -> bool {
    let letters: String = cells.concat().to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
    ["total", "totals", "totalentrants", "totalplayers", "sum", "count", "summe", "gesamt"]
        .contains(&&*letters)
}

fn entrant(cells: &[String], columns: &Columns) -> Result<Entered, String> {
    let cell = |column: usize| cells.get(column).map_or("", String::as_str);
    let address = columns.email.map_or("", cell);
    let (named, address) = address
        .split_once('<')
        .map_or(("", address), |(name, rest)| (name.trim(), rest.trim_end_matches('>')));
    let name = match columns.names[..] {
        // A sheet may give the first name beside the whole one.
        [first, whole] if cell(whole).starts_with(&format!("{} ", cell(first))) => cell(whole).into(),
        _ => columns.names.iter().map(|column| cell(*column)).collect::<Vec<_>>().join(" "),
    };
    let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or(named);
    let address = Some(address.trim_start_matches("mailto:"))
        .filter(|address| !["", "-", "n/a", "none"].contains(&&*address.to_lowercase()));
    if name.is_empty() || name.chars().count() > limits::NAME {
        return Err(format!("expected a name of 1 to {} characters", limits::NAME));
    }
    match address {
        Some(address) if !is_address(address) => Err(format!("\"{address:.80}\" is not one email address")),
        _ => Ok(Entered { name: name.into(), email: address.map(String::from) }),
    }
}
