//! Keeps a folder of static pages in step with the digests that have been sent.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::record::Phase;
use super::{Meter, Office};
use crate::render;
use crate::render::site::{self, File, Listing, Volume};
use crate::store::{GameId, StoredDocument};

/// In each folder: a hash of what its pages were written from.
const STAMP: &str = ".turnpost";

impl Office {
    /// Writes the public archive. A game in which nothing public has changed costs a few small reads, and one that
    /// cannot be written does not hold up the others.
    pub fn publish(&self, dir: &Path, meter: Meter) -> Result<()> {
        let top = Folder::make(dir.to_owned())?;
        let (mut ids, mut listings, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        let mut folders = BTreeSet::new();
        for (id, name) in self.store.games()? {
            if !self.store.is_listed(id)? {
                continue;
            }
            folders.insert(site::folder(&name));
            match self.publish_game(id, dir, meter) {
                Ok(listing) => {
                    ids.push(id);
                    listings.push(listing);
                }
                Err(error) => outcome = outcome.and(Err(error.context(format!("{name} is missing from the archive")))),
            }
        }
        top.withdraw_all_but(&folders)?;
        top.renew(&(self.store.installation_id()?, &listings), || self.publish_front(&ids, &listings, &top))?;
        outcome
    }

    fn publish_game(&self, id: GameId, dir: &Path, meter: Meter) -> Result<Listing> {
        let game = self.record(id)?;
        let rules = self.rules(&game.rulebook)?;
        let listing = Listing {
            title: rules.about().title.clone(),
            summary: rules.about().summary.clone(),
            over: game.phase == Phase::Over,
            status: status(game.phase).into(),
            digests: self.store.digest_heads(id)?,
            name: game.name,
        };
        let folder = Folder::make(dir.join(listing.folder()))?;
        let installation = self.store.installation_id()?;
        folder.renew(&(&installation, &listing, &game.rulebook), || {
            let volume = self.volume(id, rules.manual(), &folder)?;
            let mut names = BTreeSet::new();
            for (done, digest) in volume.digests.iter().enumerate() {
                meter(done, volume.digests.len());
                names.extend(self.publish_enclosures(digest, &volume, &folder)?);
            }
            for (name, page) in site::game(&installation, &listing, &volume) {
                folder.write(&name, page.as_bytes())?;
                names.insert(name);
            }
            folder.sweep(&names)
        })?;
        Ok(listing)
    }

    fn volume(&self, id: GameId, manual: String, folder: &Folder) -> Result<Volume> {
        let digests = self.store.documents(id, None)?;
        // Steps may have run that no digest has told of yet.
        let told = digests.last().map_or(0, |digest| digest.step);
        let scores = self.store.scores(id, told)?.pop();
        let standings = scores.map(|(_, standings)| standings).unwrap_or_default();
        let (older, latest) = digests.split_at(digests.len().saturating_sub(site::FEED_LENGTH));
        let is_drawn = |id: &String| {
            folder.0.join(site::picture_file(id)).exists() || latest.iter().any(|digest| digest.pictures.contains(id))
        };
        let as_svg = older.iter().flat_map(|digest| &digest.pictures).filter(|id| !is_drawn(id)).cloned().collect();
        Ok(Volume { manual, standings, digests, as_svg })
    }

    /// Writes a digest's pictures and files, and gives their names.
    fn publish_enclosures(&self, digest: &StoredDocument, volume: &Volume, folder: &Folder) -> Result<Vec<String>> {
        let publish = |name: String, bytes: &dyn Fn() -> Result<Vec<u8>>| {
            if !folder.0.join(&name).exists() {
                folder.write(&name, &bytes()?)?;
            }
            Ok(name)
        };
        let pictures = digest.pictures.iter().map(|id| match volume.as_svg.contains(id) {
            true => publish(volume.picture_file(id), &|| Ok(self.picture(id)?.svg().into_bytes())),
            false => publish(volume.picture_file(id), &|| self.png(id)),
        });
        let files = render::files_in(&digest.markdown).into_iter();
        pictures.chain(files.map(|file| publish(site::enclosed_file(&file), &|| self.file(&file)))).collect()
    }

    fn publish_front(&self, ids: &[GameId], listings: &[Listing], top: &Folder) -> Result<()> {
        let games = ids.iter().zip(listings);
        let mut heads: Vec<_> = games.flat_map(|game| game.1.digests.iter().map(move |head| (game, head))).collect();
        heads.sort_by_key(|(_, head)| Reverse((head.at, head.step)));
        let mut latest = Vec::new();
        for ((id, listing), head) in heads.into_iter().take(site::FEED_LENGTH) {
            latest.extend(self.store.document(*id, None, Some(head.step))?.map(|digest| (listing, digest)));
        }
        top.write_all(&site::front(&self.store.installation_id()?, listings, &latest))
    }
}

fn status(phase: Phase) -> &'static str {
    match phase {
        Phase::Forming => "not yet started",
        Phase::Running => "under way",
        Phase::Paused => "paused",
        Phase::Over => "over",
    }
}

struct Folder(PathBuf);

impl Folder {
    fn make(path: PathBuf) -> Result<Self> {
        fs::create_dir_all(&path).with_context(|| format!("Cannot make the folder {}", path.display()))?;
        Ok(Self(path))
    }

    /// Calls `write`, unless the folder was last written from the same source and has lost no file since.
    fn renew(&self, source: &impl Serialize, write: impl FnOnce() -> Result<()>) -> Result<()> {
        let stamp = || {
            let json = serde_json::to_vec(&(env!("CARGO_PKG_VERSION"), source, self.names()?))?;
            anyhow::Ok(hex::encode(Sha256::digest(json)))
        };
        if fs::read_to_string(self.0.join(STAMP)).ok() == Some(stamp()?) {
            return Ok(());
        }
        write()?;
        self.write(STAMP, stamp()?.as_bytes())
    }

    fn names(&self) -> Result<BTreeSet<String>> {
        let entries = fs::read_dir(&self.0).with_context(|| format!("Cannot read {}", self.0.display()))?;
        let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        Ok(names.filter(|name| !name.starts_with('.')).collect())
    }

    fn write_all(&self, files: &[File]) -> Result<()> {
        files.iter().try_for_each(|(name, text)| self.write(name, text.as_bytes()))
    }

    /// A web server never sees half a file, and one that is already right keeps its date.
    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let path = self.0.join(name);
        if fs::read(&path).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        let replace = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
            file.write_all(bytes)?;
            // The archive is public, and its web server is likely to be another user.
            file.as_file().set_permissions(Permissions::from_mode(0o644))?;
            anyhow::Ok(file.persist(&path).map(drop)?)
        };
        replace().with_context(|| format!("Cannot write {}", path.display()))
    }

    /// Removes the pages of games that were deleted, renamed or unlisted. A GM's own files stay.
    fn withdraw_all_but(&self, wanted: &BTreeSet<String>) -> Result<()> {
        for name in self.names()?.difference(wanted) {
            let folder = Self(self.0.join(name));
            if folder.0.join(STAMP).exists() {
                folder.sweep(&BTreeSet::new())?;
                for page in site::GAME_PAGES
                    .into_iter()
                    .chain([STAMP])
                    .map(|page| folder.0.join(page))
                    .filter(|page| page.exists())
                {
                    fs::remove_file(&page).with_context(|| format!("Cannot remove {}", page.display()))?;
                }
                let _kept_if_it_has_the_gms_files = fs::remove_dir(&folder.0);
            }
        }
        Ok(())
    }

    /// Removes the pages and pictures of steps that were undone.
    fn sweep(&self, wanted: &BTreeSet<String>) -> Result<()> {
        for name in self.names()?.difference(wanted).filter(|name| site::is_of_a_step(name)) {
            let path = self.0.join(name);
            fs::remove_file(&path).with_context(|| format!("Cannot remove {}", path.display()))?;
        }
        Ok(())
    }
}
