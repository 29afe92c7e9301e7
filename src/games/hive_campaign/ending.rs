//! Scores, and the end of the campaign (8.3).

use super::news::News;
use super::round::Round;
use super::state::{Campaign, Gang, Phase};
use crate::engine::Seat;

impl Campaign {
    pub fn score(&self, seat: &Seat) -> usize {
        self.territories(seat).count() + self.gang(seat).map_or(0, |gang| gang.contacts.len())
    }

    /// Nobody, until the campaign is over.
    pub fn winners(&self) -> Vec<Seat> {
        let rank = |seat, gang: &Gang| (self.score(seat), gang.roster.rating, gang.credits);
        let best = self.active().filter(|_| self.phase == Phase::Over).map(|(seat, gang)| rank(seat, gang)).max();
        self.active().filter(|(seat, gang)| Some(rank(seat, gang)) == best).map(|(seat, _)| seat.clone()).collect()
    }
}

impl Round<'_> {
    pub fn is_last(&self) -> bool {
        self.campaign.round >= self.settings.rounds || self.campaign.active().count() < 2
    }

    /// Gives the step that comes next.
    pub fn end_round(&mut self) -> Phase {
        if self.is_last() {
            self.campaign.phase = Phase::Over;
            let winners = self.campaign.winners();
            let score = winners.first().map_or(0, |winner| self.campaign.score(winner));
            self.log.public(News::Ended { winners, score });
            return Phase::Over;
        }
        self.campaign.round += 1;
        Phase::Challenge
    }
}
