//! Every game's documents, from whole games between bots.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use std::collections::BTreeSet;

use super::*;
use crate::engine::Plight;
use crate::engine::Ruleset;
use crate::games::{self, Rulebook};

pub fn each_game() -> impl Iterator<Item = Arc<dyn Ruleset>> {
    let wanted = std::env::var("TURNPOST_RULES").ok();
    let ids = games::ids().filter(move |id| wanted.as_ref().is_none_or(|wanted| wanted == id));
    ids.map(|id| Rulebook::built_in(id).unwrap().open().unwrap())
}

#[test]
fn every_document_of_every_game_renders_in_every_format() {
    for rules in each_game() {
        for (name, Rendered { document, fault }) in rehearsal::documents(&Templates::load(None), &rules).unwrap() {
            let name = format!("{} {name}", rules.about().id);
            assert_eq!(fault, None, "{name}");
            assert!(document.subject.starts_with("[rehearsal] "), "{name}");
            for format in FORMATS {
                let converted = convert(&document.markdown, format, &|id| Some(format!("{id}.png")));
                assert!(converted.len() < 100_000 && !converted.contains("&#"), "{name} as {format:?}");
            }
            let text = text(&document);
            let stray = text.lines().find(|line| ["**", "`", "\\", "| "].iter().any(|mark| line.contains(mark)));
            assert_eq!(stray, None, "{name} has Markdown in its plain text");
        }
    }
}

#[test]
fn documents_read_as_their_snapshots_do() {
    for rules in each_game() {
        let rehearsal = Rehearsal::play(&rules, rules.about().usual_seats).unwrap();
        let step = rehearsal.middle();
        let documents = [0, step].map(|step| rehearsal.documents(&Templates::load(None), step)).concat();
        for kind in ["welcome".into(), format!("{step:03}-sheet"), format!("{step:03}-digest")] {
            let (_, Rendered { document, .. }) = documents.iter().find(|(name, _)| name.contains(&kind)).unwrap();
            let name = format!("{}-{}", rules.about().id, kind.rsplit('-').next().unwrap());
            insta::with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(name, format!("Subject: {}\n\n{}", document.subject, text(document)));
            });
        }
    }
}

#[test]
fn a_welcome_is_at_most_900_words_at_any_table_and_a_sheet_opens_with_what_is_wanted() {
    const FRAME_AND_NOTES: usize = 50;
    for rules in each_game() {
        let templates = Templates::load(None);
        let rehearsal = Rehearsal::opening(&rules, *rules.about().seats.end().min(&30)).unwrap();
        for (name, Rendered { document, .. }) in rehearsal.documents(&templates, 0) {
            let words = text(&document).split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
            assert!(words + FRAME_AND_NOTES <= 900, "{} {name} has {words} words", rules.about().id);
        }
        let awaited = rehearsal.report(1, Viewer::Public).unwrap().table.step().awaiting;
        for seat in awaited.iter().filter(|seat| !seat.is_gm()) {
            let sheet = text(&templates.sheet(&rehearsal.report(1, Viewer::of(seat)).unwrap()).document);
            assert!(sheet.find("Deadline").unwrap() < 700, "{sheet}");
        }
    }
}

#[test]
fn a_seat_that_is_out_is_promised_the_end_only_until_it_comes() {
    let rehearsal = Rehearsal::play(&Rulebook::built_in("neo-city").unwrap().open().unwrap(), 7).unwrap();
    let mut seen = BTreeSet::new();
    for (step, table) in (1..).map_while(|step| Some((step, rehearsal.report(step, Viewer::Public)?.table))) {
        for seat in table.seats().iter().filter(|seat| table.plight(seat) == Some(Plight::Out)) {
            let sheet = Templates::load(None).sheet(&rehearsal.report(step, Viewer::of(seat)).unwrap());
            seen.insert((table.winners().is_some(), text(&sheet.document).contains("You will be told how it ends")));
        }
    }
    assert_eq!(seen, BTreeSet::from([(false, true), (true, false)]));
}

#[test]
fn every_games_pictures_are_small_enough_to_mail() {
    for rules in each_game() {
        let rehearsal = Rehearsal::play(&rules, rules.about().usual_seats).unwrap();
        let digest = Templates::load(None).digest(&rehearsal.report(rehearsal.middle(), Viewer::Public).unwrap());
        for picture in digest.document.pictures {
            assert!(picture.png().unwrap().len() < 150_000, "{}", picture.alt());
        }
    }
}

#[test]
#[ignore = "writes files to look at: see docs/templates.md"]
fn write_samples() {
    let folder = std::env::var("TURNPOST_SAMPLES").expect("TURNPOST_SAMPLES names the folder to write to");
    // Read from disk, so that a change to a template shows with no rebuild.
    let templates = Templates::load(Some(&Path::new(env!("CARGO_MANIFEST_DIR")).join("templates")));
    for rules in each_game() {
        let folder = Path::new(&folder).join(&rules.about().id);
        fs::create_dir_all(&folder).unwrap();
        for (name, Rendered { document, fault }) in rehearsal::documents(&templates, &rules).unwrap() {
            assert_eq!(fault, None, "{name}");
            let pictures: Vec<_> = document.pictures.iter().map(|picture| (picture.id(), Vec::new())).collect();
            let mut body = mail_body(Some("rehearsal"), &document.markdown, &pictures, Vec::new());
            for (picture, image) in document.pictures.iter().zip(&body.images) {
                body.html = body.html.replace(&format!("cid:{}", image.content_id), &image.file_name);
                if !folder.join(&image.file_name).exists() {
                    fs::write(folder.join(&image.file_name), picture.png().unwrap()).unwrap();
                }
            }
            fs::write(folder.join(format!("{name}.txt")), format!("{}\n\n{}", document.subject, body.text)).unwrap();
            fs::write(folder.join(format!("{name}.html")), body.html).unwrap();
        }
    }
    assert_eq!(templates.faults(), [""; 0]);
}

#[test]
fn the_starters_documents_need_no_templates_of_its_own() {
    let files = games::STARTER.iter().map(|(name, text)| ((*name).into(), (*text).into())).collect();
    let starter = Rulebook::of_folder(files).unwrap().open().unwrap();
    let samples = Templates::load(None).samples(&starter).unwrap();
    samples.iter().for_each(|(name, rendered)| assert_eq!(rendered.fault, None, "{name}"));
    let markdown = |name: &str| &samples.iter().find(|sample| sample.0 == name).unwrap().1.document.markdown;
    assert!(markdown("001-sheet-red").contains("Hold: "));
    assert!(markdown("001-digest").contains("Reef: grows 4") && !markdown("001-digest").contains(", hold"));
}
