//! The command line's door.

use anyhow::Result;

use crate::office::centre::directives;
use crate::office::record::when;
use crate::office::turn::frozen;
use crate::office::{Actor, Directive, Office, Paper, Sitting, wording};
use crate::store::{GameId, Time};

impl Office {
    /// How much sooner a typed deadline would come than the present one, if it would.
    pub fn shortening(&self, game: GameId, typed: &str, now: Time) -> Result<Option<String>> {
        let shortening = directives::steering::shortening(&Sitting::open(self, game, now)?, typed);
        Ok(shortening.map(|(_, earlier_by)| when::roughly(earlier_by)))
    }

    /// Obeys the command line, where a refusal is an error. `step` guards against hitting another step than was meant.
    pub fn direct(&self, game: GameId, directive: &Directive, step: Option<u32>, now: Time) -> Result<Paper> {
        self.direct_as(&Actor::Shell, game, directive, step, now)
    }

    pub(super) fn direct_as(
        &self,
        gm: &Actor,
        game: GameId,
        directive: &Directive,
        step: Option<u32>,
        now: Time,
    ) -> Result<Paper> {
        let resolves = *directive == Directive::Resolve;
        match directive {
            Directive::Resolve | Directive::Approve if self.is_hosted(game)? => {
                return self.close_for_engine(gm, game, directive, step, now);
            }
            Directive::Preview if self.is_hosted(game)? => return self.preview_with_engine(gm, game, step, now),
            _ => {}
        }
        let obey = || {
            self.change(game, now, |sitting| {
                if resolves {
                    frozen::thaw(sitting);
                }
                let done = directives::obey(sitting, gm, directive, step)?;
                wording::done(sitting, gm, &done)
            })
        };
        if resolves { self.while_frozen(game, step, now, obey) } else { obey() }
    }

    pub fn is_hosted(&self, game: GameId) -> Result<bool> {
        Ok(self.read(game)?.is_hosted())
    }

    fn close_for_engine(
        &self,
        gm: &Actor,
        game: GameId,
        directive: &Directive,
        step: Option<u32>,
        now: Time,
    ) -> Result<Paper> {
        let before = self.read(game)?;
        let number = before.game.turn.number;
        self.run_engine(game, now, |sitting| {
            directives::obey(sitting, gm, directive, step.or(Some(number)))?;
            Ok(())
        })?;
        let mut after = Sitting::open(self, game, now)?;
        let done = directives::steering::closed(&after, before.title(), number);
        wording::done(&mut after, gm, &done)
    }
}
