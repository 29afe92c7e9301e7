//! One request, from its headers to its page: who makes it, whether they may, and what its handler is given.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::Request;
use axum::http::Method;
use axum::response::{Html, IntoResponse, Redirect, Response};
use chrono::Utc;
use tera::Context;

use super::form::{Form, LARGEST_UPLOAD};
use super::guard::{self, Session};
use super::notes::{Note, Said};
use super::rates::Effort;
use super::trouble::Trouble;
use super::{Site, view};
use crate::letter::Address;
use crate::office::{self, Answer, Office, Visit};
use crate::store::Time;

pub type Reply = Result<Response, Trouble>;

/// Who may use an address. The office decides again what they may see and do there.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Anyone,
    SignedIn,
    /// Of the game that the address names.
    Player,
    Gm,
}

#[derive(Clone, Copy)]
pub struct Route {
    pub access: Access,
    pub effort: Effort,
    pub handler: fn(&Call) -> Reply,
}

pub struct Call<'a> {
    pub site: &'a Arc<Site>,
    pub office: &'a Office,
    pub now: Time,
    pub session: Option<Session>,
    /// The body of a POST, or else the query.
    pub form: &'a Form,
    access: Access,
    place: &'a Place,
}

/// A request's path, and the names that stand in it.
pub struct Place {
    pub path: String,
    pub names: BTreeMap<String, String>,
}

pub async fn answer(site: Arc<Site>, route: Route, place: Place, request: Request) -> Response {
    let answered = match *request.method() {
        Method::POST => post(&site, route, place, request).await,
        _ => get(&site, route, place, request).await,
    };
    answered.unwrap_or_else(|trouble| site.view.trouble(&trouble, None, ""))
}

async fn get(site: &Arc<Site>, route: Route, place: Place, request: Request) -> Reply {
    let asker = Asker::of(site, &request);
    let query = Form::of_query(request.uri().query().unwrap_or_default());
    let own = site.clone();
    let job = move |office: &Office| {
        let session = asker.admit(&own, office, route.effort)?;
        Ok(handle(&own, office, route, &place, session, &query))
    };
    site.clerks.run(job).await
}

async fn post(site: &Arc<Site>, route: Route, place: Place, request: Request) -> Reply {
    if guard::is_from_elsewhere(&site.web, request.headers()) {
        return Err(Trouble::Forged);
    }
    let asker = Asker::of(site, &request);
    let own = site.clone();
    let session = site.clerks.run(move |office| asker.admit(&own, office, route.effort)).await?;
    let form = match Form::read(request, session.is_some(), &site.uploads).await {
        Err(Trouble::TooLarge(_)) if session.is_none() && route.access != Access::Anyone => Err(Trouble::SignedOut),
        read => read,
    }?;
    let is_own_form = session.as_ref().is_none_or(|session| session.has_form_key(form.text("key")));
    if !is_own_form && route.access != Access::Anyone {
        return Ok(site.view.trouble(&Trouble::Forged, session.as_ref(), &form.prose()));
    }
    let own = site.clone();
    site.clerks.run(move |office| Ok(handle(&own, office, route, &place, session.filter(|_| is_own_form), &form))).await
}

fn handle(
    site: &Arc<Site>,
    office: &Office,
    route: Route,
    place: &Place,
    session: Option<Session>,
    form: &Form,
) -> Response {
    let call = Call { site, office, now: Utc::now(), session, form, access: route.access, place };
    let is_shut_out = route.access != Access::Anyone && call.session.is_none();
    let reply = if is_shut_out { Err(Trouble::SignedOut) } else { (route.handler)(&call) };
    // Whatever someone wrote is given back, but a link cannot put words on the page.
    let written = if form.has("key") && route.effort == Effort::Writing { form.prose() } else { String::new() };
    reply.unwrap_or_else(|trouble| site.view.trouble(&trouble, call.session.as_ref(), &written))
}

struct Asker {
    token: Option<String>,
    client: String,
}

impl Asker {
    fn of(site: &Site, request: &Request) -> Self {
        Self { token: guard::token(&site.web, request.headers()), client: guard::client(request.headers()) }
    }

    /// Finds their session, and counts the request against their rate.
    fn admit(self, site: &Site, office: &Office, effort: Effort) -> Result<Option<Session>, Trouble> {
        let address = self.token.as_ref().map(|token| office.signed_in(token, Utc::now())).transpose()?.flatten();
        site.rates.spend(address.as_ref().map_or(&self.client, |address| address.as_str()), effort)?;
        Ok(self.token.zip(address).map(|(token, address)| Session { token, address }))
    }
}

impl Call<'_> {
    /// What stands for `{name}` in the route.
    pub fn named(&self, name: &str) -> &str {
        self.place.names.get(name).map_or("", String::as_str)
    }

    pub fn person(&self) -> Option<&Address> {
        self.session.as_ref().map(|session| &session.address)
    }

    pub fn signed_in(&self) -> Result<&Session, Trouble> {
        self.session.as_ref().ok_or(Trouble::SignedOut)
    }

    /// The game that the address names, as the route's access has this person.
    pub fn visit(&self) -> Result<Visit<'_>, Trouble> {
        let visit = self.office.visit(self.named("game"), self.person(), self.now)?.ok_or(Trouble::Missing)?;
        match self.access {
            Access::Gm => visit.as_gm().ok_or(Trouble::Forbidden),
            Access::Player if !visit.is_player() => Err(Trouble::Forbidden),
            Access::Player | Access::SignedIn | Access::Anyone => Ok(visit),
        }
    }

    /// The first page of a game, for a player or else for the GM.
    pub fn home(&self, visit: &Visit) -> String {
        format!("/games/{}{}", visit.name(), if self.access == Access::Gm { "/gm" } else { "" })
    }

    /// What came of the form that led here. It is given only once.
    pub fn note(&self) -> Note {
        let kept = self.session.as_ref().and_then(|session| self.site.notes.take(&session.token, &self.place.path));
        kept.unwrap_or_default()
    }

    /// What every page is given.
    pub fn context(&self, note: &Note) -> Context {
        let mut context = self.site.view.context(self.session.as_ref());
        context.insert("note", note);
        context.insert("typed", &note.typed);
        context.insert("path", &self.place.path);
        context.insert("largest_upload", &LARGEST_UPLOAD);
        context
    }

    pub fn game_context(&self, visit: &Visit, note: &Note) -> Context {
        let mut context = self.context(note);
        context.insert("game", &visit.front());
        context.insert("base", &format!("/games/{}", visit.name()));
        context.insert("home", &self.home(visit));
        context
    }

    pub fn page(&self, template: &str, context: &Context) -> Reply {
        Ok(Html(self.site.view.render(template, context)?).into_response())
    }

    /// An answer as a page shows it. If it did not go well, the form's fields come with it.
    pub fn noted(&self, form: &str, answer: &Answer) -> Result<Note, Trouble> {
        let said = Said {
            subject: office::headline(&answer.paper.subject).into(),
            html: view::paper(self.office, &answer.paper, self.named("game"))?,
            went_well: answer.gist.went_well,
            is_folded: false,
            lost_files: !answer.gist.went_well && self.form.has_files(),
            question: answer.question,
        };
        let typed = if answer.gist.went_well { BTreeMap::new() } else { self.typed(form) };
        Ok(Note { form: form.into(), said: Some(said), typed })
    }

    pub fn typed(&self, form: &str) -> BTreeMap<String, String> {
        self.form.fields.iter().map(|(name, value)| (format!("{form}_{name}"), office::typed(value))).collect()
    }

    /// Sends the browser on to a page, which shows the note. So a reload repeats nothing.
    pub fn redirect(&self, page: &str, note: Note) -> Reply {
        let path = page.split('#').next().unwrap_or(page);
        let session = self.signed_in()?;
        // To give up a seat ends the session, and the next page would not know whose note this is.
        if self.office.signed_in(&session.token, self.now)?.is_none() {
            let mut context = self.site.view.context(None);
            context.insert("note", &note);
            return self.page("signed-out.html", &context);
        }
        self.site.notes.keep(&session.token, path, note);
        Ok(Redirect::to(page).into_response())
    }

    pub fn answered(&self, page: &str, form: &str, answer: &Answer) -> Reply {
        self.redirect(page, self.noted(form, answer)?)
    }
}
