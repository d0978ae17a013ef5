//! Archetypes as people type them. `inputs/expected.tsv` has each file's right result: the field
//! that it `reads`, or the lines and words of its `error` (`|` is or, `&` is and).

use crate::*;

#[test]
fn each_file_gets_its_right_result() {
    let inputs = repository("tools/cli/tests/inputs");
    let expected = fs::read_to_string(inputs.join("expected.tsv")).unwrap();
    assert_eq!(expected.lines().count(), fs::read_dir(&inputs).unwrap().count());
    for row in expected.lines().skip(1) {
        let [file, result, lines, expected] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let project = Project::new(&[]);
        project.write(&format!("assets/archetypes/{file}"), fs::read(inputs.join(file)).unwrap());
        let run = project.run(&format!("spawn {} --format json", file.trim_end_matches(".ron")));
        if result == "reads" {
            let ((component, field), value) = expected
                .split_once('=')
                .map(|(path, value)| (path.split_once('.').unwrap(), value))
                .unwrap();
            assert_eq!(
                floats(&run.entities()[0]["components"][component][field]),
                floats(&serde_json::from_str(value).unwrap()),
                "{file}"
            );
            continue;
        }
        // Only what the tool says counts: not the file's name, nor a line that it quotes.
        let said: String = run
            .err
            .lines()
            .filter(|line| line.starts_with("error") || line.contains("= help"))
            .collect();
        let has_words =
            expected.split(" & ").all(|words| words.split('|').any(|word| said.contains(word)));
        let has_line = lines.split('|').any(|line| run.err.contains(&format!("{file}:{line}:")));
        assert!(
            run.status == 1 && run.out.is_empty() && has_words && has_line,
            "{file}: {}",
            run.err
        );
    }
}
