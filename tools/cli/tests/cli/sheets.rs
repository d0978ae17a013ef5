//! Balancing in a spreadsheet.

use crate::*;

/// The run, and the orc's `Stats` as its file has them afterwards.
fn import(sheet: impl AsRef<[u8]>) -> (Run, String) {
    let project = designer();
    project.write("sheet.csv", sheet);
    let run = project.run("import sheet.csv");
    assert_eq!(project.read("assets/archetypes/Base.ron").unwrap(), BASE);
    let orc = project.read("assets/archetypes/Orc.ron").unwrap();
    (
        run,
        orc.split("\"Stats\": (")
            .nth(1)
            .unwrap()
            .replace("// loot", "")
            .split_whitespace()
            .take_while(|word| *word != "),")
            .collect::<Vec<_>>()
            .join(" "),
    )
}

#[test]
fn an_exported_sheet_imports_as_no_change() {
    let project = designer();
    project.run("set Orc Stats.title==SUM(A1,B1)").expect(0, &[]);
    let sheet = project
        .run("export --field Stats.max_life --field Stats.title --field Look.at --field Mana.pool")
        .expect(0, &[])
        .out;
    assert_eq!(
        sheet,
        "\u{feff}archetype,Stats.max_life,Stats.title,Look.at.x,Look.at.y,Look.at.z,Mana.pool\nBase,40.0,\"\"\"\"\"\",1.0,2.0,3.0,\nOrc,40.0,\"'=SUM(A1,B1)\",1.0,2.0,3.0,\n"
    );
    project.run("export --extends Orc --field Stats --field Look --out all.csv").expect(0, &[]);
    assert_eq!(project.read("all.csv").unwrap().lines().count(), 2);
    assert_eq!(project.run("import all.csv").expect(0, &[]).out, "nothing to change\n");
    project.run("export --field Stats --out assets/archetypes/Base.ron").expect(1, &[".csv"]);
    assert_eq!(project.read("assets/archetypes/Base.ron").unwrap(), BASE);
    project.run("export --field Stats.glod").expect(1, &["`gold`"]);
}

#[test]
fn only_the_changed_cells_become_overrides() {
    let (run, orc) = import(
        "archetype,Stats.max_life,Stats.gold,Stats.flies,Stats.title,notes\nBase,40,3,FALSE,,fine\nOrc,55.5,7,TRUE,'-1,too weak\n",
    );
    assert!(run.expect(0, &["`notes`"]).out.starts_with("Orc: Stats.max_life 40.0 -> 55.5\n"));
    assert_eq!(orc, r#"gold: 7, max_life: 55.5, flies: true, title: "-1","#);
}

#[test]
fn sheets_are_read_as_spreadsheets_save_them() {
    let utf16 = "\u{feff}archetype\tStats.max_life\r\nOrc\t1234,5\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    let sheets: [&[u8]; 7] = [
        b"archetype;Stats.max_life\nOrc;1234,5\n",
        b"\xef\xbb\xbfsep=;\r\nArchetype;Stats.max_life;;\r\n;;;\r\n\r\n Orc ;1.234,50;;\r\n",
        b"Balance pass,\n\narchetype,Stats.max_life\nOrc,\"1234,5\"",
        b"Stats.max_life,archetype\r\"1,234.5\",Orc\r",
        "archetype;stats.maxLife\nOrc;1\u{a0}234,5".as_bytes(),
        b"archetype,Stats.max_life,Stats.gold\nOrc,1.2345E+3\n",
        &utf16,
    ];
    for sheet in sheets {
        let (run, orc) = import(sheet);
        assert_eq!(
            (run.expect(0, &[]).status, &*orc),
            (0, "gold: 7, max_life: 1234.5,"),
            "{}",
            String::from_utf8_lossy(sheet)
        );
    }
}

#[test]
fn a_bad_sheet_names_its_row_and_changes_nothing() {
    let cases = [
        ("Base,\"1,500\"", "decimal mark or a thousands mark"),
        ("Base,12,5", "no column title"),
        ("Base,9999", "out of range"),
        ("Base,=B2*2", "is a formula"),
        ("Base,12 kg", "not a number"),
        ("Base,NaN", "leave the cell empty"),
        ("Base,n/a", "leave the cell empty"),
        ("Base,\"1\nElf,2", "not closed"),
        ("Base,\"1\nElf,\"2\"", "not closed"),
        ("Bsae,1", "`Base`"),
        ("Orc,2", "given twice"),
    ];
    for (row, words) in cases {
        let (run, orc) = import(format!("archetype,Stats.max_life\nOrc,50\n{row}\n"));
        assert_eq!(
            (run.expect(1, &[words, "sheet.csv:3:"]).out, &*orc),
            (String::new(), "gold: 7,")
        );
    }
    import(b"archetype,Stats.title\nOrc,L\xe9gion").0.expect(1, &["UTF-8"]);
    import("archetype,Stats.Max Life\nOrc,1\nBase,2").0.expect(1, &["sheet.csv:1:", "no spaces"]);
    import("archetype,notes [to do]\nOrc,later").0.expect(0, &["is not imported"]);
    import("name,hp\nOrc,1").0.expect(1, &["no header row"]);
    import("archetype,Stats.glod\nOrc,1").0.expect(1, &["`gold`"]);
}

/// What `import` says of a cell, when the orc has `old` there.
fn after_spreadsheet(column: &str, old: &str, cell: &str) -> Run {
    let project = designer();
    project.run(&format!("set Orc {column}={old}")).expect(0, &[]);
    project.write("sheet.csv", format!("archetype,Approx. DPS,{column}\n\nOrc,3,\"{cell}\"\n"));
    project.run("import sheet.csv --dry-run")
}

#[test]
fn a_cell_that_a_spreadsheet_has_mangled_changes_nothing() {
    for (column, old, cell) in [
        ("Look.at.x", "1.125", "1125"),
        ("Look.at.x", "-0.125", "-125"),
        ("Look.at.x", "1.234567e-7", "1,23E-07"),
        ("Look.at.x", "0.0012345678", "0.001234568"),
        ("Stats.gold", "123456789", "1.23457E+08"),
        ("Stats.title", ".50", "0.5"),
        ("Stats.title", "(5)", "-5"),
        ("Stats.title", "true", "WAHR"),
    ] {
        let run = after_spreadsheet(column, old, cell)
            .expect(0, &["sheet.csv:3:7", "cell C3", "so that stays"]);
        assert!(run.out.starts_with("nothing to change"), "{old}: {}", run.out);
        assert!(
            after_spreadsheet(column, old, &format!("'{cell}"))
                .expect(0, &[])
                .out
                .starts_with("Orc: ")
        );
    }
    for (column, old, cell) in [
        ("Stats.title", "Mo.1.2.", "01.02.26"),
        ("Stats.title", "a", "#N/A"),
        ("Stats.title", "a", "Err:502"),
        ("Stats.title", "MARCH1", "01.03.26"),
        ("Look.at.x", "1.5", "01. Mai"),
        ("Stats.gold", "1", "1.23457E+09"),
    ] {
        after_spreadsheet(column, old, cell).expect(1, &["sheet.csv:3:7", "cell C3"]);
    }
    for (column, old, cell) in [
        ("Stats.flies", "true", "FALSCH"),
        ("Stats.flies", "false", "VRAI"),
        ("Stats.title", "a", "#ff8000"),
        ("Look.at.x", "1.125", "1.12"),
    ] {
        assert!(
            after_spreadsheet(column, old, cell)
                .expect(0, &["`Approx. DPS`"])
                .out
                .starts_with("Orc: ")
        );
    }
}

#[test]
fn an_export_spells_cells_so_that_no_locale_changes_them() {
    let project = designer();
    project.run("set Orc Stats.title=.50 Look.at=1.125,1e-9,1.5").expect(0, &[]);
    let sheet = project.run("export Orc --field Stats.title --field Look.at").expect(0, &[]).out;
    assert!(sheet.ends_with("Orc,'.50,1.1250,'1e-9,1.5\n"), "{sheet}");
}

#[test]
fn scaling_a_column_keeps_what_inherits_inheriting() {
    let project = designer();
    for (name, parent) in [("Kid", "Orc"), ("Odd", "Orc"), ("Same", "Orc")] {
        project.run(&format!("new {name} --extends {parent}")).expect(0, &[]);
    }
    project
        .write("sheet.csv", "archetype,Stats.max_life\nKid,44\nOdd,45\nSame,40\nOrc,44.0\nBase,44");
    assert_eq!(
        project.run("import sheet.csv").expect(0, &[]).out,
        "Odd: Stats.max_life 40.0 -> 45\nBase: Stats.max_life 40.0 -> 44\n"
    );
    assert_eq!(project.run("usages Stats.max_life").out.lines().count(), 2);
}
