//! Makes a game.

use anyhow::Result;

use super::record::{Game, Policy, is_name_part};
use super::{Office, Refusal, demand, hosting};
use crate::games::Rulebook;
use crate::store::{Add, Batch, Commit, GameUpdate, Time};

const LONGEST_NAME: usize = 48;

pub struct Founding {
    pub name: String,
    pub rulebook: Rulebook,
    /// Keys and values that differ from the usual.
    pub policy: Vec<(String, String)>,
}

impl Office {
    /// Gives the new game's policy.
    pub fn found(&self, Founding { name, rulebook, policy: wishes }: Founding, now: Time) -> Result<Policy> {
        let rules = rulebook.open().map_err(Refusal::Rules)?;
        let mut policy = Policy::usual(rules.about()).map_err(Refusal::Rules)?;
        for (key, value) in &wishes {
            policy.set(key, value).map_err(Refusal::Misread)?;
        }
        let game = Game::new(name, &rulebook, policy, now);
        let files = hosting::files_of(&rulebook, 0);
        self.enrol(&game, None, Batch { rulebooks: vec![rulebook], files, ..Batch::default() }, now, |_| Ok(()))?;
        Ok(game.policy)
    }

    /// Stores a game under a name that no other has. `more` adds what is too much for one batch.
    pub(super) fn enrol(
        &self,
        game: &Game,
        state: Option<String>,
        batch: Batch,
        now: Time,
        more: impl FnOnce(Add) -> Result<()>,
    ) -> Result<()> {
        let name = &game.name;
        check_name(name)?;
        let row = GameUpdate {
            read: None,
            unchanged: false,
            name: name.clone(),
            wake: None,
            ended: game.ended,
            record: serde_json::to_string(game)?,
            state,
            members: Some(game.members()),
        };
        let commit = self.store.commit_with(&Batch { game: Some(row), ..batch }, now, more)?;
        demand!(commit == Commit::Done, Refusal::GameNameTaken(name.clone()));
        Ok(())
    }
}

pub fn check_name(name: &str) -> Result<(), Refusal> {
    let one_word = name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(is_name_part);
    demand!(one_word && name.len() <= LONGEST_NAME, Refusal::BadGameName(LONGEST_NAME));
    Ok(())
}
