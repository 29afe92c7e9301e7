//! The pages that belong to no one game.

use serde::Serialize;

use crate::daemon;
use crate::office::Answer;
use crate::web::call::{Call, Reply};
use crate::web::trouble::Trouble;

#[derive(Serialize)]
struct Health {
    summary: String,
    troubles: Vec<String>,
}

fn health(call: &Call) -> Result<Health, Trouble> {
    let (summary, troubles) = daemon::survey(&call.site.config, call.office.store())?;
    Ok(Health { summary, troubles })
}

fn page_number(call: &Call) -> u32 {
    call.form.number("page").unwrap_or(1).clamp(1, 1_000_000)
}

pub fn home(call: &Call) -> Reply {
    let Some(person) = call.person() else { return archive(call) };
    let mut context = call.context(&call.note());
    let played = call.office.games_played(person, call.now)?;
    let post_room = call.office.post_room(person, call.now)?;
    if played.has_gms_game || post_room.is_some() {
        context.insert("run", &call.office.games_run(person, page_number(call), call.now)?);
    }
    context.insert("health", &post_room.as_ref().map(|_| health(call)).transpose()?);
    context.insert("post_room", &post_room);
    context.insert("played", &played);
    context.insert("page", &page_number(call));
    call.page("home.html", &context)
}

pub fn archive(call: &Call) -> Reply {
    let is_finished = call.form.has("finished");
    let mut context = call.context(&call.note());
    context.insert("shelf", &call.office.public_games(is_finished, page_number(call), call.now)?);
    context.insert("finished", &is_finished);
    context.insert("page", &page_number(call));
    call.page("archive.html", &context)
}

/// For the installation's own GMs: its health, its stray mail, and a new game.
pub fn office(call: &Call) -> Reply {
    let post_room = call.office.post_room(&call.signed_in()?.address, call.now)?.ok_or(Trouble::Forbidden)?;
    let mut context = call.context(&call.note());
    context.insert("post_room", &post_room);
    context.insert("health", &health(call)?);
    context.insert("rules", &call.office.rules_choices()?);
    call.page("office.html", &context)
}

pub fn manage(call: &Call) -> Reply {
    let gm = &call.signed_in()?.address;
    call.office.post_room(gm, call.now)?.ok_or(Trouble::Forbidden)?;
    if call.form.text("do") == "retry" {
        let count = call.office.store().retry_outbox()?;
        return call.answered(
            "/office",
            "retry",
            &Answer::done("Done", &format!("Mails to be tried again now: {count}.")),
        );
    }
    let name = call.form.line("name");
    let keys = ["schedule", "timezone", "join"].into_iter().filter(|key| !call.form.line(key).is_empty());
    let policy = keys.map(|key| (key.to_owned(), call.form.line(key))).collect();
    let answer = call.office.found_as(gm, &name, call.form.text("rules"), policy, call.now)?;
    call.answered(&if answer.gist.went_well { format!("/games/{name}/gm") } else { "/office".into() }, "new", &answer)
}
