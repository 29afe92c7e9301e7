//! What a report holds, and what it must not.

use super::*;
use crate::render::variables::Variables;

/// Everything that any template could print.
fn variables(step: usize, viewer: Viewer) -> serde_json::Value {
    serde_json::to_value(Variables::new(&spies::rehearsal(None).report(step, viewer).unwrap())).unwrap()
}

fn digest(step: usize) -> Document {
    let rendered = Templates::load(None).digest(&spies::rehearsal(None).report(step, Viewer::Public).unwrap());
    assert_eq!(rendered.fault, None);
    rendered.document
}

#[test]
fn the_common_templates_serve_a_game_with_none_of_its_own() {
    let rehearsal = spies::rehearsal(None);
    let documents = [0, 2, spies::NIGHTS].map(|step| rehearsal.documents(&Templates::load(None), step)).concat();
    let wanted = ["000-welcome-red", "002-sheet-blue", "002-receipt-blue", "002-digest", "004-digest"];
    let show = |(name, rendered): &(String, Rendered)| {
        assert_eq!(rendered.fault, None);
        let Document { subject, .. } = &rendered.document;
        wanted.contains(&name.as_str()).then(|| format!("Subject: {subject}\n\n{}\n\n\n", text(&rendered.document)))
    };
    insta::with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!("common", documents.iter().filter_map(show).collect::<String>());
    });
}

#[test]
fn a_template_gets_no_event_order_die_or_seed_that_its_reader_may_not_know() {
    let seed = spies::rehearsal(None).chapters[2].seed.to_string();
    for viewer in [Viewer::Public, seat("red")] {
        let seen = variables(2, viewer).to_string();
        for secret in ["safe", "butler", "plan-of-blue", "lockpick", &seed] {
            assert!(!seen.contains(secret), "{secret}");
        }
        assert!(seen.contains("weather") && seen.contains("dog"));
    }
    assert_eq!(variables(2, seat("red"))["chapters"][0]["orders"][0], "whisper plan-of-red");
}

#[test]
fn a_private_event_does_not_say_who_did_it_or_who_else_heard() {
    let event = variables(2, seat("blue"))["events"][2].take();
    assert_eq!((&event["text"], &event["against_you"]), (&"A safe is opened.".into(), &true.into()));
    assert!(event["by"].is_null() && event["against"] == serde_json::json!([]) && !event.to_string().contains("green"));
}

#[test]
fn the_last_digest_and_its_dice_reveal_every_seed_and_no_private_event() {
    let rehearsal = spies::rehearsal(None);
    let whole = Report { chapters: &rehearsal.chapters, ..rehearsal.report(spies::NIGHTS, Viewer::Public).unwrap() };
    let dice = Templates::load(None).dice(&whole);
    let last = text(&digest(spies::NIGHTS)) + text(&dice.document).as_str();
    assert!(spies::rehearsal(None).chapters[1..].iter().all(|chapter| last.contains(&chapter.seed.to_string())));
    assert!(!last.contains("safe") && !last.contains("plan-of"));
}

#[test]
fn a_report_of_several_steps_says_when_each_thing_happened() {
    let rehearsal = spies::rehearsal(None);
    let report = Report { chapters: &rehearsal.chapters[1..=3], ..rehearsal.report(3, seat("blue")).unwrap() };
    let sheet = text(&Templates::load(None).sheet(&report).document);
    assert!(
        sheet.contains("Night 1 to Night 3") && sheet.contains("» Night 2\n\n- A safe is opened.\n\n» Night 3"),
        "{sheet}"
    );
}

#[test]
fn a_correction_says_so_in_its_subject_and_gives_the_reason() {
    let correction = Some(Correction { reason: "Mail was late.".into(), changes: vec!["Red now leads.".into()] });
    let rehearsal = spies::rehearsal(None);
    let document =
        Templates::load(None).sheet(&Report { correction, ..rehearsal.report(1, seat("red")).unwrap() }).document;
    assert!(document.subject.starts_with("[rehearsal] Correction: "));
    assert!(text(&document).contains("Mail was late.") && text(&document).contains("- Red now leads."));
}

#[test]
fn a_document_carries_only_the_pictures_that_it_shows() {
    assert_eq!(digest(1).pictures, []);
    assert!(matches!(digest(2).pictures[..], [Picture::Chart(_)]));
    let sheet = Templates::load(None).sheet(&spies::rehearsal(None).report(2, seat("red")).unwrap());
    assert_eq!(sheet.document.pictures, []);
}

#[test]
fn a_crowded_chart_draws_the_leaders_and_its_reader() {
    let rules = crate::games::Rulebook::built_in("galactic-stronghold").unwrap().open().unwrap();
    let rehearsal = Rehearsal::opening(&rules, 13).unwrap();
    let last = rehearsal.report(2, Viewer::Public).unwrap().table.standings().pop().unwrap();
    let lines = |viewer| {
        let variables = serde_json::to_value(Variables::new(&rehearsal.report(2, viewer).unwrap())).unwrap();
        let alt = variables["chart"]["alt"].as_str().unwrap().to_owned();
        crate::engine::play::SEAT_NAMES.into_iter().filter(|seat| alt.contains(seat)).collect::<Vec<_>>()
    };
    assert_eq!(lines(Viewer::Public).len(), 5);
    let own = lines(Viewer::of(&last.seat));
    assert!(own.len() == 6 && own.contains(&last.seat.as_str()), "{own:?}");
}
