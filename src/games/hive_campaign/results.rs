//! The players' reports, disputes and the GM's verdicts (6.1).

use std::fmt;

use serde::{Deserialize, Serialize};

use super::news::News;
use super::orders::Order;
use super::review::Sender;
use super::round::Round;
use super::state::{Battle, Campaign, Engagement};
use crate::engine::Seat;

/// How a battle went for one of its gangs.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Report {
    Won,
    #[serde(rename = "won capture")]
    WonGround,
    Lost,
    #[serde(rename = "lost capture")]
    LostGround,
    Draw,
    Unplayed,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Disputed,
    Won,
    Draw,
    Unplayed,
}

impl Report {
    pub fn new(outcome: &str, capture: bool) -> Self {
        match (outcome, capture) {
            ("won", false) => Self::Won,
            ("won", true) => Self::WonGround,
            ("lost", false) => Self::Lost,
            ("lost", true) => Self::LostGround,
            ("draw", _) => Self::Draw,
            _ => Self::Unplayed,
        }
    }

    /// The same battle from the other side: the one report that agrees with this one.
    pub fn reversed(self) -> Self {
        match self {
            Self::Won => Self::Lost,
            Self::WonGround => Self::LostGround,
            Self::Lost => Self::Won,
            Self::LostGround => Self::WonGround,
            Self::Draw | Self::Unplayed => self,
        }
    }

    pub fn meaning(self, seat: &Seat, opponent: &Seat) -> String {
        match self {
            Self::Won => format!("{seat} beat {opponent}, and takes no ground"),
            Self::WonGround => format!("{seat} beat {opponent}, with a capture"),
            Self::Lost | Self::LostGround => self.reversed().meaning(opponent, seat),
            Self::Draw => format!("{seat} and {opponent} drew"),
            Self::Unplayed => format!("{seat} and {opponent} did not play"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Campaign {
    pub fn disputes(&self) -> impl Iterator<Item = (&Seat, &Battle)> {
        self.battles.iter().filter(|(_, battle)| battle.outcome == Some(Outcome::Disputed))
    }
}

impl Sender<'_> {
    pub fn result(&self, report: Report) -> Result<String, String> {
        let opponent = self.engagement()?.opponent;
        let (meaning, agreeing) = (report.meaning(self.seat, opponent), report.reversed());
        Ok(format!("{meaning}; this stands if {opponent} sends 'result {agreeing}' or no result at all"))
    }

    /// For a battle on the sender's own ground.
    pub fn loss_warning(&self, opening: &str) -> Option<String> {
        let Engagement { battle, opponent, .. } = self.engagement().ok()?;
        let hex = battle.site.as_ref()?.hex().filter(|hex| self.campaign.owner(*hex) == Some(self.seat))?;
        Some(format!("{opening} your territory {hex} to {opponent}."))
    }

    pub fn verdict(&self, gang: &Seat, report: Report) -> Result<String, String> {
        let disputed = self.campaign.engagement(gang).filter(|its| its.battle.outcome == Some(Outcome::Disputed));
        let disputed = disputed.ok_or_else(|| format!("{gang} has no battle in dispute."))?;
        Ok(report.meaning(gang, disputed.opponent))
    }
}

impl Round<'_> {
    pub fn take_reports(&mut self) -> Result<(), String> {
        for &(seat, order) in &self.orders {
            let gang = self.campaign.gang_mut(seat)?;
            match *order {
                Order::Result(report) => gang.result = Some(report),
                Order::Downed(downed) => gang.downed = downed,
                _ => {}
            }
        }
        self.pairs().into_iter().try_for_each(|gangs| self.compare_reports(gangs))?;
        for (seat, gang) in self.campaign.seats.iter().filter(|(_, gang)| gang.downed > 0) {
            self.log.public(News::Downed { seat: seat.clone(), gangers: gang.downed });
        }
        Ok(())
    }

    fn compare_reports(&mut self, gangs: [Seat; 2]) -> Result<(), String> {
        let [name, rival] = &gangs;
        match (self.campaign.gang(name)?.result, self.campaign.gang(rival)?.result.map(Report::reversed)) {
            (Some(one), Some(other)) if one != other => {
                self.campaign.battle_mut(name)?.outcome = Some(Outcome::Disputed);
                self.log.public(News::Disputed { gangs });
                Ok(())
            }
            (one, other) => self.settle(gangs, one.or(other).unwrap_or(Report::Unplayed)),
        }
    }

    pub fn settle_disputes(&mut self) -> Result<(), String> {
        let disputes = self.campaign.disputes().map(|(name, battle)| [name.clone(), battle.rival.clone()]);
        for gangs in disputes.collect::<Vec<_>>() {
            let verdict = self.orders.iter().find_map(|(_, order)| match order {
                Order::Verdict(gang, report) if *gang == gangs[0] => Some(*report),
                Order::Verdict(gang, report) if *gang == gangs[1] => Some(report.reversed()),
                _ => None,
            });
            let barren = matches!(verdict, Some(Report::Won | Report::Lost));
            self.log.public(News::Judged { gangs: gangs.clone(), ruled: verdict.is_some(), barren });
            self.settle(gangs, verdict.unwrap_or(Report::Draw))?;
        }
        Ok(())
    }

    /// The report is from the side of the first gang.
    fn settle(&mut self, gangs: [Seat; 2], report: Report) -> Result<(), String> {
        let [name, rival] = gangs.clone();
        let battle = self.campaign.battle_mut(&name)?;
        let site = battle.site.clone();
        let won = |winner: Seat, loser| (Outcome::Won, Some(winner.clone()), News::Won { winner, loser, site });
        let (outcome, winner, news) = match report {
            Report::Won | Report::WonGround => won(name, rival),
            Report::Lost | Report::LostGround => won(rival, name),
            Report::Draw => (Outcome::Draw, None, News::Drawn { gangs }),
            Report::Unplayed => (Outcome::Unplayed, None, News::Unplayed { gangs }),
        };
        (battle.outcome, battle.winner) = (Some(outcome), winner);
        battle.capture = matches!(report, Report::WonGround | Report::LostGround);
        self.log.public(news);
        Ok(())
    }
}
