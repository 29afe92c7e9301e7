//! A game's first page, and the forms with which a seat is played.

use axum::response::IntoResponse;
use tera::Context;

use crate::office::{Answer, Deed, Intent, OrderBox, Visit, typed};
use crate::web::call::{Call, Reply};
use crate::web::notes::Note;
use crate::web::trouble::Trouble;

pub fn page(call: &Call) -> Reply {
    let visit = call.visit()?;
    let note = call.note();
    let mut context = call.game_context(&visit, &note);
    let digest = visit.digest(None)?;
    context.insert("digest", &digest);
    context.insert("floor", &visit.floor()?);
    context.insert("may_say", &(visit.is_player() && visit.may_say()));
    if !visit.is_player() {
        context.insert("map", &digest.as_ref().and_then(|digest| digest.explorable()));
        return call.page("game.html", &context);
    }
    let sheet = visit.sheet(None)?;
    let told = [&digest, &sheet].into_iter().flatten().max_by_key(|document| document.step);
    context.insert("map", &visit.map(told));
    context.insert("sheet", &sheet);
    context.insert("pulse", &visit.pulse()?);
    context.insert("letters", &visit.count_letters()?);
    add_desk(&visit, &note, &mut context)?;
    call.page("play.html", &context)
}

/// The order box holds what was just typed and not taken, or else what is on file.
pub fn add_desk(visit: &Visit, note: &Note, context: &mut Context) -> Result<(), Trouble> {
    let desk = visit.desk();
    if let Some(desk) = &desk {
        let text = note.typed.get("orders_text").unwrap_or(&desk.text);
        let is_asked = note.form == "orders" && note.said.is_none();
        context.insert("trial", &(!desk.is_hosted || is_asked).then(|| visit.try_orders(text)).flatten());
        context.insert("text", text);
    }
    context.insert("desk", &desk);
    context.insert("questions", &visit.questions()?);
    Ok(())
}

pub fn pulse(call: &Call) -> Reply {
    Ok(call.visit()?.pulse()?.into_response())
}

pub fn check(call: &Call) -> Reply {
    let visit = call.visit()?;
    let mut context = Context::new();
    context.insert("trial", &visit.try_orders(&typed(call.form.text("text"))).ok_or(Trouble::Forbidden)?);
    context.insert("free_text", &visit.takes_free_text());
    call.page("trial.html", &context)
}

pub fn save(call: &Call) -> Reply {
    let visit = call.visit()?;
    let form = call.form;
    let intent = match form.text("do") {
        "check" | "mend" => return try_without_script(call, &visit),
        "ready" => Intent::Ready,
        "unready" => Intent::NotReady,
        "pass" => Intent::Pass,
        _ => Intent::Save,
    };
    let filled = OrderBox {
        step: form.number("step")?,
        seen: form.text("seen").into(),
        text: form.text("text").into(),
        intent,
        kept: form.all("keep"),
        files: form.files("files").cloned().collect(),
    };
    let answer = visit.act(&Deed::Orders(filled))?;
    let mut note = call.noted("orders", &answer)?;
    // They have now been told what had changed, so the next try is for the game as it stands.
    note.typed.retain(|name, _| name == "orders_text");
    if let Some(said) = &mut note.said {
        said.is_folded = answer.gist.is_only_of_orders;
    }
    call.redirect(&call.home(&visit), note)
}

/// The page comes back with the box as it was, still for the step and the orders that it was opened on.
fn try_without_script(call: &Call, visit: &Visit) -> Reply {
    let mut note = if call.form.has_files() {
        call.noted("orders", &Answer::refusal("Files are not checked until they are saved. Nothing has been saved."))?
    } else {
        Note { form: "orders".into(), said: None, typed: call.typed("orders") }
    };
    if call.form.text("do") == "mend" {
        let mended = visit.try_orders(&typed(call.form.text("text"))).and_then(|trial| trial.mended);
        note.typed.extend(mended.map(|text| ("orders_text".into(), text)));
    }
    call.redirect(&format!("{}#orders", call.home(visit)), note)
}

pub fn reply(call: &Call) -> Reply {
    let visit = call.visit()?;
    let deed = Deed::Reply {
        step: call.form.number("step")?,
        hold: call.form.number("hold")?,
        is_yes: call.form.text("do") == "yes",
    };
    call.answered(&call.home(&visit), "reply", &visit.act(&deed)?)
}

pub fn plans(call: &Call) -> Reply {
    let visit = call.visit()?;
    let mut context = call.game_context(&visit, &call.note());
    context.insert("plans", &visit.arrangements());
    call.page("plans.html", &context)
}

pub fn arrange(call: &Call) -> Reply {
    let visit = call.visit()?;
    let form = call.form;
    let plan = |period| Deed::Plan { period, text: form.text("text").into(), seen: form.text("seen").into() };
    let command = |line: String| Deed::Commands(vec![line]);
    let deed = match form.text("do") {
        "standing" => plan(None),
        "ahead" => plan(Some(form.number("period")?)),
        "away" if form.has("from") => command(format!("away from {} until {}", form.line("from"), form.line("until"))),
        "away" => command(format!("away until {}", form.line("until"))),
        "side" => command(format!("name my side {}", form.line("side"))),
        "zone" => command(format!("timezone {}", form.line("zone"))),
        word @ ("back" | "draw" | "resign" | "less mail" | "all mail") => command(word.into()),
        _ => return Err(Trouble::Unreadable),
    };
    let answer = visit.act(&deed)?;
    // The first page has the question that must be answered in order to resign.
    let page = if form.text("do") == "resign" { "" } else { "/plans" };
    call.answered(&format!("{}{page}", call.home(&visit)), form.text("do"), &answer)
}
