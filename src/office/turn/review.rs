//! Showing the GM a step before it runs.

use anyhow::Result;

use crate::engine::{Audience, Event, Seat, Seed, Viewer, words};
use crate::letter::{Address, Kind};
use crate::office::record::Stage;
use crate::office::sitting::Ties;
use crate::office::{Paper, Sitting, demand};
use crate::render::{Block, Report};

impl Sitting<'_> {
    /// What the step would do. While players can still change their orders, the real dice stay unseen.
    pub fn preview(&mut self, gm: Option<&Address>) -> Result<Paper> {
        demand!(
            !self.is_blind(gm) || self.game.turn.dice_seen(),
            "The game is blind, and a preview would show orders."
        );
        let (title, open) = (self.title(), !self.game.turn.dice_seen());
        let dice = if open { "throwaway dice: the real ones will fall otherwise" } else { "the real dice" };
        let lead = vec![Block::Text(format!("This is what {title} would do, with {dice}. Nothing has been sent."))];
        let seed = if open { Seed::draw(&mut rand::rng()) } else { self.game.turn.seed };
        let paper = self.foresee(seed, &format!("Preview of {title}"), lead, gm)?;
        self.record(gm, format!("Previewed {title}, with {}.", if open { "throwaway dice" } else { "the real dice" }))?;
        if self.gms().iter().any(|gm| self.game.seat_of(gm).is_some()) {
            self.game.bulletin.note(format!("The GM previewed {title}."));
        }
        Ok(paper)
    }

    pub(super) fn hold_for_review(&mut self) -> Result<()> {
        let (title, number) = (self.title(), self.game.turn.number);
        let lead = vec![
            Block::Text(format!("{title} is closed, and its mail waits for you. To send it as below, reply:")),
            Block::Copy(vec![format!("approve {number}")]),
            Block::Text(
                "Until then you can set facts or file orders, and preview it again. The dice stay the same.".into(),
            ),
        ];
        // Fails here, if it is going to, before anything is changed.
        self.run(self.game.turn.seed)?;
        self.game.turn.stage = Stage::Review;
        self.tray.batch.retake_waiting = true;
        for gm in self.gms() {
            let paper = self.foresee(self.game.turn.seed, &format!("Approve {title}?"), lead.clone(), Some(&gm))?;
            self.send(&gm, Some(&Seat::gm()), Kind::Notice, &paper, Ties::default());
        }
        Ok(())
    }

    /// The lead, then what only some would be told, then the digest.
    fn foresee(&mut self, seed: Seed, subject: &str, mut blocks: Vec<Block>, gm: Option<&Address>) -> Result<Paper> {
        let run = self.run(seed)?;
        let private: Vec<String> = run.chapter.events.iter().filter_map(in_private).collect();
        if !private.is_empty() && !self.is_blind(gm) {
            blocks.extend([Block::Heading("Told in private".into()), Block::List(private)]);
        }
        let report = Report {
            earlier: Some(self.table()?),
            chapters: std::slice::from_ref(&run.chapter),
            opening: None,
            press: &self.game.bulletin.press,
            story: &self.game.bulletin.story,
            notes: self.game.bulletin.notes.clone(),
            ..self.report(&*run.table, Viewer::Public)?
        };
        let digest = self.tray.paper(self.office().templates.digest(&report))?;
        Ok(self.notice(subject, blocks)?.above(digest))
    }
}

fn in_private(event: &Event) -> Option<String> {
    match &event.audience {
        Audience::Public => None,
        Audience::Seats(seats) => Some(format!("To {}: {}", words::list(seats), event.story.text)),
        Audience::Gm => Some(format!("To the GM: {}", event.story.text)),
    }
}
