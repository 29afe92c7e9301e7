//! A territory's own plot, and a player's scheme (6, 10).

use super::Week;
use crate::engine::words;
use crate::games::fallen_sons::orders::Task;
use crate::games::fallen_sons::terms::{Place, Prize, Reward, Skill};

impl Week<'_> {
    pub(super) fn plot(&mut self, task: &Task, territory: &Place) -> Result<(), String> {
        let plot = self.city.territory(territory)?.plot.clone();
        let renown = Reward { amount: self.settings.plot_renown, prize: Prize::Renown };
        let rewards: Vec<Reward> = plot.reward.into_iter().chain([renown]).collect();
        let name = format!("the plot \"{}\"", plot.title);
        let is_done = self.venture(task, &name, plot.skill(), plot.difficulty, &rewards)?;
        self.city.territory_mut(territory)?.plot.open = !is_done;
        Ok(())
    }

    pub(super) fn scheme(&mut self, task: &Task, skill: Skill) -> Result<(), String> {
        let terms = self.terms_of(task);
        self.venture(task, "a scheme", skill, terms.difficulty.unwrap_or(0), terms.reward().as_slice()).map(drop)
    }

    /// Tests a skill for rewards, and says whether it succeeded.
    fn venture(
        &mut self,
        task: &Task,
        name: &str,
        skill: Skill,
        difficulty: u64,
        rewards: &[Reward],
    ) -> Result<bool, String> {
        let attempt = self.own_check(task, skill)?;
        let succeeds = attempt.reaches(difficulty);
        let what = format!("{} {name}", if succeeds { "pulled off" } else { "failed at" });
        let mut text = format!("You {what}, with {attempt} against difficulty {difficulty}.");
        if succeeds {
            let gain = |reward: &Reward| Ok(self.plunder(&task.seat, reward.prize, reward.amount)?.words);
            let gains: Vec<String> = rewards.iter().map(gain).collect::<Result<_, String>>()?;
            text = format!("{text} You gained {}.", words::list(gains));
        }
        self.disturb(task, &what)?;
        self.done(task, text, &what)?;
        Ok(succeeds)
    }
}
