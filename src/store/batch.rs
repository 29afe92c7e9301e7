//! All the effects of one piece of business, committed together or not at all.

use anyhow::Result;

use super::{
    GameId, GameUpdate, InboxId, JournalRow, KeyRecord, PackedFile, Queued, Settlement, Store, StoredDocument, Time,
};
use crate::games::Rulebook;
use crate::letter::{Address, ReplyKey};

/// It is prepared with no lock held, so it names the revision that it was prepared from.
#[derive(Clone, Default)]
pub struct Batch {
    pub game: Option<GameUpdate>,
    /// The message being taken. If another process has taken it meanwhile, nothing is committed.
    pub settlement: Option<Settlement>,
    /// Held messages that were confirmed, or that lapsed.
    pub released: Vec<Settlement>,
    /// Messages that were waiting for the game's deadline to be settled are taken again.
    pub retake_waiting: bool,
    /// This step is struck from the history, with its documents and unsent mail.
    pub undo: Option<u32>,
    /// The game goes, with all that is kept for it. Only `letters` are left.
    pub deletes_game: bool,
    pub new_name: Option<String>,
    pub rulebooks: Vec<Rulebook>,
    pub journal: Vec<JournalRow>,
    pub documents: Vec<StoredDocument>,
    /// Each picture's id and JSON.
    pub pictures: Vec<(String, String)>,
    pub files: Vec<PackedFile>,
    pub keys: Vec<KeyRecord>,
    pub revoked_keys: Vec<ReplyKey>,
    /// People who have left the game: their keys, sessions and letters are forgotten, and their unsent mail is withdrawn.
    pub departed: Vec<Address>,
    /// The caps that replies count against.
    pub replies: Vec<String>,
    pub letters: Vec<Queued>,
    pub copies: Vec<super::LetterCopy>,
    pub passes: Vec<super::PassRecord>,
}

#[derive(Debug, PartialEq, Eq)]
#[must_use]
pub enum Commit {
    Done,
    /// The game or the message has changed since it was read.
    Stale,
}

/// Adds a batch's history, documents, pictures, keys and files to the game of a commit that is under way.
pub type Add<'a> = &'a dyn Fn(&Batch) -> Result<()>;

impl Store {
    pub fn commit(&self, batch: &Batch, now: Time) -> Result<Commit> {
        self.commit_with(batch, now, |_| Ok(()))
    }

    /// `more` runs with the write lock held.
    pub fn commit_with(&self, batch: &Batch, now: Time, more: impl FnOnce(Add) -> Result<()>) -> Result<Commit> {
        let transaction = self.begin()?;
        let taken = |id: InboxId| Ok::<_, anyhow::Error>(self.untaken(id)?.is_none());
        if batch.settlement.as_ref().map_or(Ok(false), |settlement| taken(settlement.id))? {
            return Ok(Commit::Stale);
        }
        let game = match batch.game.as_ref().map(|update| self.save_game(update)).transpose()? {
            Some(None) => return Ok(Commit::Stale),
            saved => saved.flatten(),
        };
        if let Some(game) = game {
            self.write_for_game(game, batch)?;
            more(&|more| self.write_for_game(game, more).and_then(|()| self.keep_pictures(more)))?;
        }
        batch.settlement.iter().chain(&batch.released).try_for_each(|settlement| self.settle(settlement, game))?;
        batch.revoked_keys.iter().try_for_each(|key| self.revoke_key(key))?;
        self.keep_pictures(batch)?;
        batch.passes.iter().try_for_each(|pass| self.keep_pass(pass, now))?;
        batch.replies.iter().try_for_each(|cap| self.count_reply(cap, now))?;
        let game = match game {
            Some(game) if batch.deletes_game => self.delete_game(game).map(|()| None)?,
            game => game,
        };
        batch.letters.iter().try_for_each(|letter| self.queue(letter, game))?;
        self.note_commit(game, now)?;
        transaction.commit()?;
        if batch.deletes_game {
            self.clear_log()?;
        }
        Ok(Commit::Done)
    }

    fn keep_pictures(&self, batch: &Batch) -> Result<()> {
        batch.pictures.iter().try_for_each(|(id, picture)| self.keep_picture(id, picture))
    }

    fn write_for_game(&self, game: GameId, batch: &Batch) -> Result<()> {
        if let Some(step) = batch.undo {
            self.strike_from_journal(game, step)?;
            self.discard_documents(game, step)?;
            self.withdraw_reports(game, step)?;
        }
        if let Some(name) = &batch.new_name {
            self.rename_game(game, name)?;
        }
        if batch.retake_waiting {
            self.retake_waiting(game)?;
        }
        batch.copies.iter().try_for_each(|copy| self.keep_copy(game, copy))?;
        for address in &batch.departed {
            self.end_passes(address)?;
            self.discard_copies(game, address)?;
            self.forget_keys(game, address)?;
            self.withdraw_all(game, address)?;
        }
        batch.rulebooks.iter().try_for_each(|rulebook| self.keep_rulebook(rulebook))?;
        batch.files.iter().try_for_each(|file| self.keep_file(game, file))?;
        self.release_held_files(game)?;
        batch.journal.iter().try_for_each(|row| self.append(game, row))?;
        batch.documents.iter().try_for_each(|document| self.keep_document(game, document))?;
        batch.keys.iter().try_for_each(|key| self.keep_key(game, key))
    }
}
