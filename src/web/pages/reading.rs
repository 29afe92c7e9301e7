//! What a game has to read. Anyone may ask, and the office gives each what is theirs to see.

use axum::body::Bytes;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::IntoResponse;
use tokio::sync::OwnedSemaphorePermit;

use crate::office::Visit;
use crate::render::site::FEED_LENGTH;
use crate::web::call::{Call, Reply};
use crate::web::guard::INERT;
use crate::web::trouble::Trouble;

const HOW_TO_CHECK: &str = include_str!("../../../assets/dice.md");

pub fn history(call: &Call) -> Reply {
    let visit = call.visit()?;
    let mut context = call.game_context(&visit, &call.note());
    context.insert("history", &visit.history()?);
    call.page("history.html", &context)
}

pub fn turn(call: &Call) -> Reply {
    let visit = call.visit()?;
    let step: u32 = call.named("step").parse().map_err(|_| Trouble::Missing)?;
    let sheet = visit.sheet(Some(step))?;
    let digest = visit.digest(Some(step))?;
    if sheet.is_none() && digest.is_none() {
        return Err(Trouble::Missing);
    }
    let history = visit.history()?;
    let mut context = call.game_context(&visit, &call.note());
    context.insert("map", &[&sheet, &digest].into_iter().flatten().find_map(|document| document.explorable()));
    context.insert("sheet", &sheet);
    context.insert("digest", &digest);
    context.insert("shown", &history.iter().find(|past| past.step == step));
    context.insert("earlier", &history.iter().rfind(|past| past.step < step));
    context.insert("later", &history.iter().find(|past| past.step > step));
    call.page("turn.html", &context)
}

pub fn map(call: &Call) -> Reply {
    let visit = call.visit()?;
    let mut context = call.game_context(&visit, &call.note());
    context.insert("map", &visit.map(visit.digest(None)?.as_ref()));
    call.page("atlas.html", &context)
}

pub fn rules(call: &Call) -> Reply {
    let visit = call.visit()?;
    let mut context = call.game_context(&visit, &call.note());
    context.insert("manual", &visit.manual().markdown);
    call.page("rules.html", &context)
}

pub fn dice(call: &Call) -> Reply {
    let visit = call.visit()?;
    let proofs = visit.dice()?;
    let mut context = call.game_context(&visit, &call.note());
    if call.form.has("check") {
        context.insert("checked", &proofs.iter().map(|proof| proof.tally().0).sum::<usize>());
        context.insert("false_rolls", &proofs.iter().map(|proof| proof.tally().1).sum::<usize>());
    }
    context.insert("proofs", &proofs);
    context.insert("how", &format!("#{HOW_TO_CHECK}"));
    call.page("dice.html", &context)
}

/// It has only the digests, whoever asks, since a feed reader may pass it on.
pub fn feed(call: &Call) -> Reply {
    let visit = call.office.visit(call.named("game"), None, call.now)?.ok_or(Trouble::Missing)?;
    let mut context = call.game_context(&visit, &call.note());
    context.insert("url", &call.site.web.game_page(visit.name()));
    context.insert("entries", &visit.history()?.iter().rev().take(FEED_LENGTH).collect::<Vec<_>>());
    Ok(([(CONTENT_TYPE, "application/atom+xml")], call.site.view.render("feed.xml", &context)?).into_response())
}

/// A GM's pages show pictures and files at the same addresses as a player's do.
fn widest<'c>(call: &'c Call) -> Result<Visit<'c>, Trouble> {
    let visit = call.visit()?;
    Ok(visit.as_gm().unwrap_or(visit))
}

pub fn picture(call: &Call) -> Reply {
    let picture = widest(call)?.picture(call.named("id"))?.ok_or(Trouble::Missing)?;
    Ok(([(CONTENT_TYPE, "image/svg+xml"), (CONTENT_SECURITY_POLICY, INERT)], picture.svg()).into_response())
}

/// Whatever a file holds, a browser only saves it.
pub fn file(call: &Call) -> Reply {
    let hash = call.named("hash");
    let found = match call.visit()?.file(hash)? {
        None => widest(call)?.file(hash)?,
        found => found,
    };
    let (file, bytes) = found.ok_or(Trouble::Missing)?;
    let plain = file.name.replace(|c: char| !c.is_ascii_alphanumeric() && !".-_ ".contains(c), "_");
    let exact = url::form_urlencoded::byte_serialize(file.name.as_bytes()).collect::<String>().replace('+', "%20");
    let disposition = format!("attachment; filename=\"{plain}\"; filename*=UTF-8''{exact}");
    let headers = [
        (CONTENT_TYPE, "application/octet-stream"),
        (CONTENT_SECURITY_POLICY, INERT),
        (CONTENT_DISPOSITION, &disposition),
    ];
    let size = u32::try_from(bytes.len()).unwrap_or(u32::MAX);
    let room = call.site.downloads.clone().try_acquire_many_owned(size).map_err(|_| Trouble::Busy)?;
    Ok((headers, Bytes::from_owner(Download { bytes, _room: room })).into_response())
}

/// It gives its room back once it has been sent.
struct Download {
    bytes: Vec<u8>,
    _room: OwnedSemaphorePermit,
}

impl AsRef<[u8]> for Download {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}
