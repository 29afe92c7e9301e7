//! What a GM does on the web page. The shell's door does the work, in this GM's name.

use anyhow::Result;

use super::{Answer, typed};
use crate::office::centre::directives;
use crate::office::outcome::Done;
use crate::office::{Directive, Page, Paper, Refusal, Sent, Tense, Visit, wording};

impl Visit<'_> {
    /// `open` is the step that was open when the form was written.
    pub fn direct(&self, directive: &Directive, open: u32, files: &[Sent]) -> Result<Answer> {
        let (office, game, now) = (self.sitting.office(), self.sitting.id, self.sitting.now());
        let gm = self.actor.as_gm(&self.sitting)?;
        let aim = if directive.tense() == Tense::Past { open.saturating_sub(1) } else { open };
        if let Directive::Orders { .. } = directive {
            return self.file_for_seat(directive, open);
        }
        answer(match directive {
            Directive::Rules(_) => Err(Refusal::OnlyFromShell.into()),
            Directive::Announce(text) => {
                office.direct_with_files(&gm, game, &Directive::Announce(typed(text)), files, now)
            }
            Directive::Story(text) => office.direct_with_files(&gm, game, &Directive::Story(typed(text)), files, now),
            _ => office.direct_as(&gm, game, directive, directive.needs_step().then_some(aim), now),
        })
    }

    /// This alone can be done and still go badly, when a line is not accepted.
    fn file_for_seat(&self, orders: &Directive, open: u32) -> Result<Answer> {
        let filing = self.sitting.office().change(self.sitting.id, self.sitting.now(), |sitting| {
            let done = directives::obey(sitting, &self.actor, orders, Some(open))?;
            let paper = wording::done(sitting, &self.actor, &done)?;
            let gist =
                if let Done::FiledFor(outcome) = done { outcome.gist() } else { Answer::well(Paper::default()).gist };
            Ok(Answer { paper, gist, question: None })
        });
        filing.or_else(refused)
    }

    /// How much sooner a typed deadline would come than the present one, if it would.
    pub fn shortening(&self, deadline: &str) -> Result<Option<String>> {
        self.sitting.office().shortening(self.sitting.id, deadline, self.sitting.now())
    }

    /// A freeform answer, from a box for each reader.
    pub fn answer(&self, pages: &[Page], open: u32, is_trial: bool) -> Result<Answer> {
        answer(self.sitting.office().answer(
            &self.actor,
            self.sitting.id,
            pages,
            Some(open),
            is_trial,
            self.sitting.now(),
        ))
    }

    /// The words that players wrote beside their orders need no longer come with this GM's next mail.
    pub fn mark_asides_read(&self, first: usize, mark: &str) -> Result<()> {
        let gm = self.actor.as_gm(&self.sitting)?;
        // Those that were shown have gone with a mail since, and any that are unread now are new.
        if self.mark_of_unread_words(first) != mark {
            return Ok(());
        }
        self.sitting.office().change(self.sitting.id, self.sitting.now(), |sitting| {
            let unread =
                sitting.game.asides.iter_mut().filter(|aside| gm.address().is_some_and(|gm| !aside.told.contains(gm)));
            unread.take(first).for_each(|aside| aside.told.extend(gm.address().cloned()));
            Ok(())
        })
    }
}

pub(super) fn answer(done: Result<Paper>) -> Result<Answer> {
    done.map(Answer::well).or_else(refused)
}

/// At the shell's door a refusal is an error. Here it is an answer.
fn refused(error: anyhow::Error) -> Result<Answer> {
    if error.is::<Refusal>() { Ok(Answer::refusal(&format!("{error:#}"))) } else { Err(error) }
}
