//! Asking for a seat.

use chrono::Utc;

use super::account::unseen;
use crate::letter::Address;
use crate::office::{Deed, Visit};
use crate::web::call::{Call, Reply};
use crate::web::notes::Note;

pub fn page(call: &Call) -> Reply {
    show(call, &call.visit()?, &call.note(), Stage::Asking)
}

enum Stage {
    Asking,
    Faulty(String),
    Invited,
}

fn show(call: &Call, visit: &Visit, note: &Note, stage: Stage) -> Reply {
    let mut context = call.game_context(visit, note);
    context.insert("options", &visit.join_options());
    match stage {
        Stage::Asking => {}
        Stage::Faulty(why) => context.insert("fault", &why),
        Stage::Invited => context.insert("invited", &true),
    }
    call.page("join.html", &context)
}

pub fn join(call: &Call) -> Reply {
    let visit = call.visit()?;
    let again = |why| show(call, &visit, &Note { typed: call.typed("join"), ..Note::default() }, Stage::Faulty(why));
    let chosen = call.form.group("option-").filter(|(_, value)| !value.trim().is_empty());
    let lines = match visit.sign_up(call.form.text("seat"), &chosen.collect::<Vec<_>>()) {
        Ok(lines) => lines,
        Err(why) => return again(why),
    };
    if call.session.is_some() {
        let answer = visit.act(&Deed::Commands(lines))?;
        let page = if answer.gist.went_well { "" } else { "/join" };
        return call.answered(&format!("{}{page}", call.home(&visit)), "join", &answer);
    }
    let address = match call.form.line("address").parse::<Address>() {
        Ok(address) if address.forum_name().is_some() => return again("Give a mail address.".into()),
        Ok(address) => address,
        Err(why) => return again(why),
    };
    let name = visit.name().to_owned();
    unseen(call, move |office| {
        office.visit(&name, None, Utc::now())?.map_or(Ok(()), |visit| visit.invite(&address, &lines))
    });
    show(call, &visit, &Note::default(), Stage::Invited)
}
