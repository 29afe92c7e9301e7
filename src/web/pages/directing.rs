//! The GM's pages of one game.

use super::playing::add_desk;
use crate::daemon;
use crate::office::{Answer, Directive, Page, Sent, Visit, typed};
use crate::web::call::{Call, Reply};
use crate::web::form::Form;
use crate::web::trouble::Trouble;

pub fn page(call: &Call) -> Reply {
    let visit = call.visit()?;
    let note = call.note();
    let mut context = call.game_context(&visit, &note);
    context.insert("over", &visit.oversight()?);
    context.insert("floor", &visit.floor()?);
    context.insert("options", &visit.join_options());
    context.insert("sheet", &if visit.may_order() { visit.sheet(None)? } else { None });
    context.insert("letters", &visit.count_letters()?);
    add_desk(&visit, &note, &mut context)?;
    call.page("gm.html", &context)
}

pub fn log(call: &Call) -> Reply {
    let visit = call.visit()?;
    let mut context = call.game_context(&visit, &call.note());
    context.insert("entries", &visit.log()?);
    call.page("log.html", &context)
}

pub fn sheet(call: &Call) -> Reply {
    let visit = call.visit()?;
    let mut context = call.game_context(&visit, &call.note());
    let (sheet, steps) = visit.sheet_of(call.named("seat"), call.form.number("step").ok())?.ok_or(Trouble::Missing)?;
    context.insert("earlier", &steps.iter().rfind(|step| **step < sheet.step));
    context.insert("later", &steps.iter().find(|step| **step > sheet.step));
    context.insert("sheet", &sheet);
    call.page("sheet.html", &context)
}

pub fn direct(call: &Call) -> Reply {
    let visit = call.visit()?;
    let form = call.form;
    let verb = form.text("do");
    if verb == "read" {
        visit.mark_asides_read(form.number("count")? as usize, form.text("mark"))?;
        return call.answered(&call.home(&visit), verb, &Answer::done("Done", "Those words are marked as read."));
    }
    let directive = match directive(form)? {
        Ok(directive) => directive,
        Err(why) => return call.answered(&call.home(&visit), verb, &Answer::refusal(&why)),
    };
    let answer = match obstacle(call, &visit, &directive)? {
        Some(why) => Answer::refusal(&why),
        None => visit.direct(&directive, form.number("step")?, &sent(form, "files"))?,
    };
    let page = match &directive {
        Directive::Rename(name) if answer.gist.went_well => format!("/games/{name}/gm"),
        Directive::Delete(_) if answer.gist.went_well => "/".into(),
        _ => call.home(&visit),
    };
    // One box serves both.
    call.answered(&page, if verb == "story" { "announce" } else { verb }, &answer)
}

/// Why a directive is not to be given yet. As in the shell, mail that has come is taken in before a step runs.
fn obstacle(call: &Call, visit: &Visit, directive: &Directive) -> Result<Option<String>, Trouble> {
    Ok(match directive {
        Directive::Deadline(typed) if !call.form.has("sooner") => visit.shortening(typed)?.map(|by| {
            format!(
                "That would shorten the turn by {by}, so nothing was changed. If you mean it, tick the box below it."
            )
        }),
        Directive::Delete(typed) if !typed.eq_ignore_ascii_case(visit.name()) => {
            Some(format!("Nothing was deleted, because this game is called {}.", visit.name()))
        }
        Directive::Resolve => daemon::drain(&call.site.config, visit.game())
            .err()
            .map(|error| format!("Waiting mail or posts could not be taken in, so the step was not run: {error:#}")),
        _ => None,
    })
}

/// The inner error is for the GM to mend. No directive here can name a program, a path or a URL.
fn directive(form: &Form) -> Result<Result<Directive, String>, Trouble> {
    let seat = form.line("seat");
    let text = typed(form.text("text"));
    let with_address = |make: &dyn Fn(_) -> Directive| Ok(form.line("address").parse().map(make));
    Ok(Ok(match form.text("do") {
        "start" => Directive::Start,
        "pause" => Directive::Pause,
        "resume" => Directive::Resume,
        "preview" => Directive::Preview,
        "resolve" => Directive::Resolve,
        "approve" => Directive::Approve,
        "reopen" => Directive::Reopen,
        "nudge" => Directive::Nudge { seat: None },
        "facts" => Directive::Facts { name: Some(form.line("name")).filter(|name| !name.is_empty()) },
        "deadline" => Directive::Deadline(form.line("when")),
        "extend" => Directive::Extend(form.line("length")),
        "undo" => Directive::Undo { reason: form.line("reason") },
        "end" => Directive::End { winners: form.all("winner"), reason: form.line("reason") },
        "set" => Directive::Set { fact: form.line("fact"), value: form.line("value") },
        "file" => Directive::Orders { seat, lines: text.lines().map(String::from).collect() },
        "announce" => Directive::Announce(text),
        "story" => Directive::Story(text),
        "remove" => Directive::Remove { seat },
        "rename" => Directive::Rename(form.line("name")),
        "delete" => Directive::Delete(form.line("name")),
        "policy" => return Ok(policy(form)),
        "seat" => {
            return with_address(&|address| Directive::Add { seat: seat.clone(), address, options: options(form) });
        }
        "replace" => return with_address(&|address| Directive::Replace { seat: seat.clone(), address }),
        "share" => return with_address(&|address| Directive::Share { seat: seat.clone(), address }),
        "unshare" => return with_address(&|address| Directive::Unshare { seat: seat.clone(), address }),
        "accept" => return with_address(&Directive::Accept),
        "decline" => return with_address(&Directive::Decline),
        "cogm" => return with_address(&Directive::AddGm),
        "uncogm" => return with_address(&Directive::RemoveGm),
        _ => return Err(Trouble::Unreadable),
    }))
}

/// Only what the GM has changed on the page, so that a stale tab puts nothing back.
fn policy(form: &Form) -> Result<Directive, String> {
    let changed = form.group("policy-").filter(|(key, value)| form.text(&format!("was-{key}")) != *value);
    let wishes: Vec<(String, String)> = changed.map(|(key, value)| (key.into(), value.into())).collect();
    if wishes.is_empty() { Err("No policy was changed.".into()) } else { Ok(Directive::Policy(wishes)) }
}

/// As the lines of a creation sheet.
fn options(form: &Form) -> String {
    let chosen = form.group("option-").filter(|(_, value)| !value.trim().is_empty());
    chosen.map(|(key, _)| format!("{key}: {}\n", form.line(&format!("option-{key}")))).collect()
}

fn sent(form: &Form, field: &str) -> Vec<Sent> {
    form.files(field).map(|file| Sent::new(&file.name, &file.bytes)).collect()
}

/// A freeform answer has a box and files for everyone, and for each seat.
pub fn answer(call: &Call) -> Reply {
    let visit = call.visit()?;
    let form = call.form;
    let page = |(reader, text): (&str, &str)| Page {
        reader: reader.into(),
        text: typed(text),
        files: sent(form, &format!("files-{reader}")),
    };
    let pages: Vec<Page> = form.group("text-").map(page).collect();
    let is_trial = form.text("do") == "try";
    let answer = match pages.iter().all(|page| page.text.trim().is_empty() && page.files.is_empty()) {
        true => Answer::refusal("Every box is empty, so nothing was sent."),
        false => visit.answer(&pages, form.number("step")?, is_trial)?,
    };
    let mut note = call.noted("answer", &answer)?;
    if let Some(said) = note.said.as_mut().filter(|_| is_trial) {
        said.lost_files = form.has_files();
        note.typed = call.typed("answer");
    }
    call.redirect(&call.home(&visit), note)
}
