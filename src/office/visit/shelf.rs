//! Lists of games: someone's own, those that they run, and the public ones.

use anyhow::Result;
use serde::Serialize;

use super::desk::Progress;
use super::oversight::Needs;
use super::{Front, Visit, headline};
use crate::letter::Address;
use crate::office::Office;
use crate::store::{self, GameId, Stretch, Time};

const PAGE_LENGTH: u32 = 20;
/// Of one person's own games, those that have ended are the ones left out.
const MOST_OWN: u32 = 100;

#[derive(Default, Serialize)]
pub struct Shelf {
    cards: Vec<Card>,
    /// How many of its games could not be opened.
    damaged: usize,
    has_more: bool,
    /// Its person is a GM of one of them.
    pub has_gms_game: bool,
}

#[derive(Serialize)]
struct Card {
    game: Front,
    headline: Option<String>,
    progress: Option<Progress>,
    needs: Option<Needs>,
}

impl Office {
    /// The games that someone plays or follows, the most urgent first.
    pub fn games_played(&self, person: &Address, now: Time) -> Result<Shelf> {
        let games = self.store.games_by_urgency(Some(person), Stretch { skip: 0, most: MOST_OWN })?;
        let mut shelf =
            self.shelf(&games, Some(person), now, |visit| Ok(Card { progress: visit.progress(), ..card(visit)? }))?;
        shelf.has_gms_game = shelf.cards.iter().any(|card| card.game.is_gm);
        shelf.cards.retain(|card| card.game.seat.is_some() || !card.game.is_gm);
        shelf.cards.sort_by_key(|Card { game, progress, .. }| {
            let is_wanted = progress.is_some_and(|progress| progress <= Progress::Wanted);
            (!is_wanted, !game.is_live, game.status == "over", game.closes.is_none(), game.closes)
        });
        Ok(shelf)
    }

    /// One page of the games that someone runs. On it, those that need them come first.
    pub fn games_run(&self, gm: &Address, page: u32, now: Time) -> Result<Shelf> {
        let mut games = match self.config.gm.contains(gm) {
            true => self.store.games_by_urgency(None, stretch(page))?,
            false => self.store.games_by_urgency(Some(gm), stretch(page))?,
        };
        let has_more = games.len() > PAGE_LENGTH as usize;
        games.truncate(PAGE_LENGTH as usize);
        let with_needs =
            |visit: &Visit| Ok(Card { needs: visit.as_gm().map(|gm| gm.needs()).transpose()?, ..card(visit)? });
        let mut shelf = self.shelf(&games, Some(gm), now, with_needs)?;
        shelf.cards.retain(|card| card.needs.is_some());
        shelf.cards.sort_by_key(|card| !card.needs.as_ref().is_some_and(Needs::is_pressing));
        Ok(Shelf { has_more, ..shelf })
    }

    pub fn public_games(&self, ended: bool, page: u32, now: Time) -> Result<Shelf> {
        let mut games = self.store.public_games(ended, stretch(page))?;
        let has_more = games.len() > PAGE_LENGTH as usize;
        games.truncate(PAGE_LENGTH as usize);
        Ok(Shelf { has_more, ..self.shelf(&games, None, now, card)? })
    }

    /// One game that cannot be opened does not hide the others.
    fn shelf(
        &self,
        games: &[GameId],
        person: Option<&Address>,
        now: Time,
        card: impl Fn(&Visit) -> Result<Card>,
    ) -> Result<Shelf> {
        let mut shelf = Shelf::default();
        for game in games {
            match self.visit_game(*game, person, now).and_then(|visit| card(&visit)) {
                Ok(card) => shelf.cards.push(card),
                Err(error) if store::is_unavailable(&error) => return Err(error),
                Err(_) => shelf.damaged += 1,
            }
        }
        Ok(shelf)
    }
}

/// With one more than a page shows, which tells whether another follows.
fn stretch(page: u32) -> Stretch {
    Stretch { skip: page.saturating_sub(1).saturating_mul(PAGE_LENGTH), most: PAGE_LENGTH + 1 }
}

fn card(visit: &Visit) -> Result<Card> {
    let latest = visit.sitting.office().store.headings(visit.sitting.id, None, 1)?.pop();
    let headline = latest.map(|latest| headline(&latest.subject).into());
    Ok(Card { game: visit.front(), headline, progress: None, needs: None })
}
