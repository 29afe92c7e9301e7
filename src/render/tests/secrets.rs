//! A reader's documents are the same, byte for byte, whatever the secrets are. The archive is made of these digests.

use std::sync::Arc;

use rand::SeedableRng;

use super::games::each_game;
use super::*;
use crate::engine::contract::leaks::{Leak, heist};
use crate::engine::contract::secrecy::twin;
use crate::engine::{Audience, BotRng, Ruleset};

/// A step with others' orders, the secret dice and the events that the viewer may not hear of all taken out.
fn censored(chapter: &Chapter, viewer: &Viewer) -> Chapter {
    let mut chapter = chapter.clone();
    let is_viewer = |seat: &Seat| Some(seat) == viewer.seat();
    chapter.filing.retain(|seat, _| is_viewer(seat));
    chapter.rolls.retain(|roll| roll.public);
    chapter.events.retain(|event| event.audience.includes(viewer));
    for event in &mut chapter.events {
        if let Audience::Seats(seats) = &mut event.audience {
            seats.retain(is_viewer);
            event.story.against.retain(is_viewer);
            event.story.by.take_if(|by| !is_viewer(by));
        }
    }
    chapter
}

fn documents(templates: &Templates, report: &Report) -> Vec<Document> {
    let Some(seat) = report.viewer.seat() else { return vec![templates.digest(report).document] };
    let receipt = rehearsal::receipt(report, seat).map(|it| templates.receipt(report.table, &report.viewer, &it));
    [templates.welcome(report), templates.sheet(report)].into_iter().chain(receipt).map(|it| it.document).collect()
}

/// The readers who can tell the middle of a game from the same with all its secrets changed.
fn leaks(rules: &Arc<dyn Ruleset>) -> Vec<Viewer> {
    let (templates, rng) = (Templates::load(None), &mut BotRng::seed_from_u64(1));
    let rehearsal = Rehearsal::play(rules, rules.about().usual_seats).unwrap();
    let step = rehearsal.middle().min(rehearsal.chapters.len() - 2);
    let start = rehearsal.report(0, Viewer::Public).unwrap().table;
    let can_tell = |viewer: &Viewer| {
        let report = rehearsal.report(step, viewer.clone()).unwrap();
        let table = twin(report.table, viewer, start, rng).0;
        let earlier = report.earlier.map(|earlier| twin(earlier, viewer, report.table, rng).0);
        let chapters: Vec<Chapter> = report.chapters.iter().map(|chapter| censored(chapter, viewer)).collect();
        let real = documents(&templates, &report);
        real != documents(
            &templates,
            &Report { table: &*table, earlier: earlier.as_deref(), chapters: &chapters, ..report },
        )
    };
    let seats = start.seats().into_iter().take(2).map(Viewer::Seat);
    [Viewer::Public].into_iter().chain(seats).filter(can_tell).collect()
}

#[test]
fn no_document_of_any_game_depends_on_a_secret() {
    each_game().for_each(|rules| assert_eq!(leaks(&rules), [], "{}", rules.about().id));
}

#[test]
fn a_leak_into_a_document_or_its_picture_is_caught() {
    assert_eq!(leaks(&heist(None)), []);
    assert_eq!(leaks(&heist(Some(Leak::Briefing))), [seat("red"), seat("blue")]);
    assert_eq!(leaks(&heist(Some(Leak::Map))), [Viewer::Public, seat("red"), seat("blue")]);
}
