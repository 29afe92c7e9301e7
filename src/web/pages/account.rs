//! Signing in and out.

use axum::http::header::{HeaderName, SET_COOKIE};
use axum::response::{IntoResponse, Redirect};
use chrono::Utc;

use crate::letter::Address;
use crate::office::{LINKS_LIFE, Office};
use crate::web::call::{Call, Reply};
use crate::web::guard;
use crate::web::trouble::Trouble;

pub fn ask_page(call: &Call) -> Reply {
    call.page("sign-in.html", &call.context(&call.note()))
}

pub fn ask(call: &Call) -> Reply {
    let mut context = call.context(&call.note());
    match call.form.line("address").parse::<Address>() {
        Ok(address) => {
            unseen(call, move |office| office.mail_sign_in_link(&address, Utc::now()));
            context.insert("minutes", &LINKS_LIFE.num_minutes());
        }
        Err(why) => context.insert("fault", &why),
    }
    call.page("sign-in.html", &context)
}

/// Does work beside the answer, so that not even the time which that takes tells whose address it was.
pub fn unseen(call: &Call, work: impl FnOnce(&Office) -> anyhow::Result<()> + Send + 'static) {
    let site = call.site.clone();
    tokio::spawn(async move {
        match site.clerks.run(|office| Ok(work(office)?)).await {
            Ok(()) => {}
            Err(Trouble::Fault(fault)) => tracing::error!("A mail that the web page asked for failed: {fault:#}"),
            Err(trouble) => tracing::warn!("A mail that the web page asked for failed: {trouble}"),
        }
    });
}

/// Mail scanners open links, so this spends nothing.
pub fn link_page(call: &Call) -> Reply {
    let holder = call.office.link_holder(call.named("link"), call.now)?.ok_or(Trouble::SpentLink)?;
    let mut context = call.context(&call.note());
    context.insert("holder", &holder);
    call.page("link.html", &context)
}

pub fn sign_in(call: &Call) -> Reply {
    let token = call.office.sign_in(call.named("link"), call.now)?.ok_or(Trouble::SpentLink)?;
    Ok(([(SET_COOKIE, guard::cookie(&call.site.web, Some(&token)))], Redirect::to("/")).into_response())
}

pub fn page(call: &Call) -> Reply {
    let began = call.office.store().sessions(&call.signed_in()?.address, call.now)?;
    let began: Vec<String> = began.iter().map(|time| time.format("%-d %B %Y, %H:%M UTC").to_string()).collect();
    let mut context = call.context(&call.note());
    context.insert("sessions", &began);
    call.page("account.html", &context)
}

pub fn sign_out(call: &Call) -> Reply {
    let session = call.signed_in()?;
    match call.form.text("do") {
        "everywhere" => drop(call.office.store().end_passes(&session.address)?),
        _ => call.office.sign_out(&session.token)?,
    }
    // Drafts of orders are secrets too.
    let clearing = (HeaderName::from_static("clear-site-data"), "\"storage\"".to_owned());
    Ok(([(SET_COOKIE, guard::cookie(&call.site.web, None)), clearing], Redirect::to("/")).into_response())
}
