//! Sheets of people, as they are typed and saved.

use std::io::{Cursor, Write};

use crate::tournament::roster::read_roster;

/// Each person as "name address", and then the notes.
fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let roster = read_roster("roster", bytes.as_ref()).unwrap();
    let people =
        roster.people.into_iter().map(|each| format!("{} {}", each.name, each.email.unwrap_or_default()));
    people.chain(roster.notes).collect()
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_roster("roster", bytes.as_ref()).unwrap_err().to_string()
}

/// An .xlsx with these sheets. Each is a name, and lines of cells between commas.
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: String| {
        zip.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    };
    let (mut names, mut links) = (String::new(), String::new());
    for (number, (name, lines)) in (1..).zip(sheets) {
        names += &format!(r#"<sheet name="{name}" sheetId="{number}" r:id="s{number}"/>"#);
        links += &format!(
            r#"<Relationship Id="s{number}" Type="{TYPES}/worksheet" Target="worksheets/{number}.xml"/>"#
        );
        let mut rows = String::new();
        for (line, cells) in (1..).zip(lines.lines()) {
            let cell =
                |(column, text)| format!(r#"<c r="{column}{line}" t="inlineStr"><is><t>{text}</t></is></c>"#);
            rows += &format!(
                r#"<row r="{line}">{}</row>"#,
                ('B'..).zip(cells.split(',')).map(cell).collect::<String>()
            );
        }
        add(
            &format!("xl/worksheets/{number}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        );
    }
    let root = format!(r#"<Relationship Id="w" Type="{TYPES}/officeDocument" Target="xl/workbook.xml"/>"#);
    add("_rels/.rels", format!("<Relationships>{root}</Relationships>"));
    add("xl/workbook.xml", format!(r#"<workbook xmlns:r="{TYPES}"><sheets>{names}</sheets></workbook>"#));
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{links}</Relationships>"));
    zip.finish().unwrap().into_inner()
}

#[test]
fn nobody_is_taken_for_a_heading() {
    assert_eq!(
        read("Anna Example,a@example.org\nPlayer 2,b@example.org\nName,c@example.org"),
        ["Anna Example a@example.org", "Player 2 b@example.org", "Name c@example.org"]
    );
    assert_eq!(read("Player 1\nPlayer 2"), ["Player 1 ", "Player 2 ", "No email address was found."]);
    assert_eq!(
        read("Anna,a@example.org\nPlayer,"),
        ["Anna a@example.org", "Player ", "Without an email address: 1 of 2."]
    );
}

#[test]
fn a_name_is_not_split_at_its_space_or_comma() {
    assert_eq!(read("Player name\nAnna Example\nBo Muster")[..2], ["Anna Example ", "Bo Muster "]);
    assert_eq!(read("name\nExample, Anna\nMuster, Bo")[..2], ["Example, Anna ", "Muster, Bo "]);
    assert_eq!(
        read("Example, Anna;a@example.org\nMuster, Bo;b@example.org"),
        ["Example, Anna a@example.org", "Muster, Bo b@example.org"]
    );
}

#[test]
fn addresses_are_found_whatever_their_column_is_headed() {
    for sheet in [
        "name,address\nAnna,a@example.org",
        "Name (required);Write to\nAnna;a@example.org",
        "name\nAnna,a@example.org",
        "name,address,handle,reach me at\nAnna,1 High St.,@anna,a@example.org",
        "name,mail me?,where\nAnna,yes,a@example.org",
        "name,sponsor,email\nAnna,b@example.org,a@example.org",
        "Who,Address\nAnna,a@example.org",
        "name\nAnna <a@example.org>",
    ] {
        assert_eq!(read(sheet), ["Anna a@example.org"], "{sheet}");
    }
}

#[test]
fn whatever_is_not_taken_is_noted_or_refused() {
    assert_eq!(
        read("Cup\nname,email,other\nAnna,a@example.org\nBo,,b@example.org\nTotal,2")[2..],
        [
            "Line 1 is above the heading, and was passed over: \"Cup\".",
            "Line 5 is a total, and was passed over: \"Total, 2\".",
            "Line 4 has an address in another column, which was not taken.",
            "Without an email address: 1 of 2.",
        ]
    );
    assert!(refusal("Anna,\nBo,b@example.org").contains("head the columns"));
    let unclosed = refusal("name,email\nAnna,a@example.org\n\"Bo,b@example.org\nCy,c@example.org");
    assert!(unclosed.contains("line 3: there is an address where the name should be"), "{unclosed}");
    let crowd: String = (0..3000).map(|number| format!("Example {number}\n")).collect();
    assert!(refusal(crowd).contains("from 1 to 512"));
}

#[test]
fn a_workbook_is_read_from_the_sheet_that_has_the_people() {
    let sheets = [("Notes", "Bring dice"), ("Entries", "\nName,Address\nZoé,z@example.org"), ("Empty", "")];
    assert_eq!(
        read(workbook(&sheets)),
        ["Zoé z@example.org", "Only the sheet \"Entries\" was read, and not \"Notes\"."]
    );
    assert!(refusal(workbook(&[("Entries", "Name,Email\n\nBo,nowhere")])).contains("line 3"));
    assert!(refusal(&workbook(&sheets)[..300]).contains("save it as .xlsx or CSV"));
}

#[test]
fn rosters_as_spreadsheets_save_them_read_alike() {
    let read = |bytes: &[u8]| {
        read_roster("r.csv", bytes)
            .map(|roster| format!("{:?}", roster.people))
            .map_err(|refusal| refusal.to_string())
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
            (&*roster.people[0].name, roster.people[0].email.as_deref()),
            ("Anna Muster", Some("a@example.org")),
            "{heading}"
        );
    }
}
