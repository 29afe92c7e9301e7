//! A GM's own templates, sound and broken.

use std::fs;

use super::*;

fn with(files: &[(&str, &str)]) -> (Vec<String>, Rendered) {
    let folder = tempfile::tempdir().unwrap();
    for (name, source) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, source).unwrap();
    }
    let templates = Templates::load(Some(folder.path()));
    (templates.faults(), templates.sheet(&spies::rehearsal(None).report(1, seat("blue")).unwrap()))
}

#[test]
fn a_games_template_fills_a_block_and_may_include_a_later_file() {
    let sheet = "\u{feff}{% extends \"common/sheet.md\" %}\r\n{% block ledger %}\r\n{% include \"spies/z.md\" %}\r\n{% endblock %}";
    let (faults, rendered) = with(&[("spies/sheet.md", sheet), ("spies/z.md", "Owed by {{ name }}")]);
    assert_eq!((faults, rendered.fault), (vec![], None));
    assert!(text(&rendered.document).contains("A safe is opened.\n\nOwed by Blue"));
}

#[test]
fn a_file_that_does_not_load_is_named_with_its_line_and_set_aside() {
    for broken in ["{% if %}", "{{ game | shout }}", "{% include \"nowhere.md\" %}"] {
        let (faults, rendered) = with(&[("spies/sheet.md", &format!("{{% if game %}}\nOne\n{{% endif %}}\n{broken}"))]);
        assert!(matches!(&faults[..], [fault] if fault.starts_with("spies/sheet.md:4: ")), "{faults:?}");
        assert!(text(&rendered.document).contains("A safe is opened."));
    }
}

#[test]
fn a_template_that_fails_in_use_gives_way_to_the_built_in_one() {
    let (_, rendered) = with(&[("spies/sheet.md", "Hello\n{{ nobody }}")]);
    assert!(rendered.fault.unwrap().starts_with("spies/sheet.md:2: "));
    assert!(text(&rendered.document).contains("A safe is opened."));
}

#[test]
fn a_template_that_comes_with_the_rules_is_used_if_it_works() {
    let sheet = |source| Templates::load(None).sheet(&spies::rehearsal(Some(source)).report(1, seat("blue")).unwrap());
    assert_eq!(text(&sheet("For {{ name }}").document), "For Blue");
    let broken = sheet("For\n{{ name");
    assert!(broken.fault.unwrap().starts_with("spies/sheet.md:"));
    assert!(text(&broken.document).contains("A safe is opened."));
}

#[test]
fn a_missing_folder_is_a_fault() {
    let folder = tempfile::tempdir().unwrap();
    assert!(Templates::load(Some(&folder.path().join("gone"))).faults()[0].contains("gone cannot be read"));
}
