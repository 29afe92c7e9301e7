//! All that a template can see. Whatever is not copied in here cannot leak. `docs/templates.md` lists it.

mod atlas;
mod front_page;
mod journal;
mod standings;
mod voice;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::picture::Chart;
use super::{Correction, Opening, Picture, Press, Receipt, Report};
use crate::engine::board::Board;
use crate::engine::{Briefing, Outlook, Plight, Seat, Secrecy, Table, Viewer, words};
pub use atlas::{AtlasVariables, PlaceInWords, named_board};
use front_page::FrontPage;
use journal::SeenEvent;
pub use journal::{SeenChapter, chapters as seen_chapters};
use standings::Row;
pub use standings::{ranked, rounded};
use voice::Voice;

/// For a welcome, a sheet or a digest.
#[derive(Serialize)]
pub struct Variables<'a> {
    game: &'a str,
    pub rules: Rules<'a>,
    seat: Option<&'a Seat>,
    name: Option<String>,
    names: BTreeMap<Seat, String>,
    gm: bool,
    pub title: String,
    pub headline: String,
    view: Value,
    briefing: Briefing,
    events: Vec<SeenEvent<'a>>,
    news: Vec<SeenEvent<'a>>,
    front: FrontPage<'a>,
    history: Vec<SeenEvent<'a>>,
    chapters: Vec<SeenChapter<'a>>,
    past: Vec<SeenChapter<'a>>,
    standings: Vec<Row>,
    opening: Option<&'a Opening>,
    awaited: bool,
    awaiting: Vec<String>,
    out: bool,
    over: bool,
    winners: Vec<String>,
    team: Option<String>,
    /// Whom the step awaits is secret.
    #[serde(skip)]
    is_secret: bool,
    press: &'a [Press],
    story: &'a [String],
    notes: &'a [String],
    correction: Option<&'a Correction>,
    usage: Vec<Usage<'a>>,
    first_orders: Vec<Usage<'a>>,
    map: Option<Figure>,
    chart: Option<Figure>,
}

#[derive(Serialize)]
pub struct Rules<'a> {
    id: &'a str,
    pub title: &'a str,
    summary: &'a str,
}

#[derive(Clone, Serialize)]
struct Usage<'a> {
    order: String,
    help: &'a str,
}

/// How each of the game's orders is written, and those of them that this reader is taught first.
fn usages<'a>(table: &'a dyn Table, briefing: &Briefing) -> (Vec<Usage<'a>>, Vec<Usage<'a>>) {
    let grammar = table.rules().grammar();
    let all: Vec<Usage> = grammar.usage().map(|(order, help)| Usage { order, help }).collect();
    let is_taught = |id: &String| briefing.forms.is_empty() || briefing.forms.contains(id);
    let taught = grammar.forms().zip(&all).filter(|(form, _)| is_taught(&form.id));
    let taught = taught.map(|(_, usage)| usage.clone()).collect();
    (all, taught)
}

#[derive(Serialize)]
struct Figure {
    id: String,
    alt: String,
    #[serde(skip)]
    picture: Picture,
}

/// A headline speaks to nobody in particular.
#[derive(Default)]
struct Voices {
    story: Voice,
    headline: Voice,
}

impl Voices {
    fn new(report: &Report, rows: &[Row], board: Option<&Board>) -> Self {
        let mut voices = Self::default();
        if !report.table.rules().is_retold() {
            return voices;
        }
        // A name that is also a place's could be either.
        let is_a_place = |name: &str| board.is_some_and(|board| board.places.iter().any(|place| place.name == name));
        for row in rows {
            for written in [row.seat.as_str(), &row.games_name].into_iter().filter(|written| !is_a_place(written)) {
                voices.story.introduce(written, &row.name, &row.seat, report.viewer.seat());
                voices.headline.introduce(written, &row.name, &row.seat, None);
            }
        }
        voices
    }
}

impl<'a> Variables<'a> {
    pub fn new(report: &'a Report) -> Self {
        let (table, viewer) = (report.table, &report.viewer);
        let about = table.rules().about();
        let Outlook { view, briefing, mut board } = table.outlook(viewer);
        if let Some(board) = &mut board
            && let Some(earlier) = report.earlier.and_then(|earlier| earlier.model().ok()?.board(viewer))
        {
            board.mark_changes_since(&earlier);
        }
        let standings = standings::rows(report);
        if let Some(board) = &mut board {
            standings::name_the_factions(board, &standings);
        }
        let name = |seat: &Seat| standings::name(report, &standings, seat);
        let winners: Option<Vec<String>> = table.winners().map(|winners| winners.iter().map(name).collect());
        let awaiting = table.wanted();
        let is_secret = table.actors().is_some();
        let team = table.team();
        let voices = Voices::new(report, &standings, board.as_ref());
        let events = journal::events(report.chapters, viewer, &voices);
        let news = journal::news(&events);
        let headline = front_page::headline(team.as_ref().map(std::slice::from_ref).or(winners.as_deref()), &news);
        let (usage, first_orders) = usages(table, &briefing);
        let title = journal::title(report.chapters);
        let chart = Chart::new(report, board.as_ref()).map(Picture::Chart);
        let map = board.and_then(Picture::map);
        Self {
            game: report.game,
            rules: Rules { id: &about.id, title: &about.title, summary: &about.summary },
            seat: viewer.seat(),
            name: viewer.seat().map(name),
            names: standings.iter().map(|row| (row.seat.clone(), row.label.clone())).collect(),
            gm: *viewer == Viewer::Gm,
            front: FrontPage::new(&headline, &news, winners.is_some()),
            history: if winners.is_some() { journal::history(report, &voices) } else { Vec::new() },
            chapters: journal::chapters(report, report.chapters),
            past: journal::unsealed(report),
            opening: report.opening.as_ref(),
            awaited: awaiting.iter().any(|seat| Viewer::of(seat) == *viewer),
            awaiting: awaiting.iter().filter(|_| !is_secret || *viewer == Viewer::Gm).map(name).collect(),
            team,
            is_secret,
            out: viewer.seat().is_some_and(|seat| table.plight(seat) == Some(Plight::Out)),
            over: winners.is_some(),
            winners: winners.unwrap_or_default(),
            press: report.press,
            story: report.story,
            notes: &report.notes,
            correction: report.correction.as_ref(),
            first_orders,
            map: map.map(Figure::of),
            chart: chart.map(Figure::of),
            title,
            headline,
            usage,
            view,
            briefing,
            events,
            news,
            standings,
        }
    }

    /// The pictures that a document made from these variables shows.
    pub fn into_pictures(self, markdown: &str) -> Vec<Picture> {
        let figures = self.map.into_iter().chain(self.chart);
        figures
            .filter(|figure| markdown.contains(&format!("picture:{}", figure.id)))
            .map(|figure| figure.picture)
            .collect()
    }

    /// It says whose sheet this is, since one person may hold several seats, and whether a reply is wanted.
    pub fn sheet_subject(&self) -> String {
        match (self.seat, self.opening.filter(|_| self.awaited)) {
            // A subject can be read over someone's shoulder.
            (Some(seat), _) if let Some(opening) = self.opening.filter(|_| self.is_secret && !self.out) => {
                format!("Sheet for {seat}: {}", opening.title)
            }
            (Some(seat), Some(opening)) => format!("Sheet for {seat}: orders wanted for {}", opening.title),
            (Some(seat), None) => format!("Sheet for {seat}: {}", self.title),
            (None, Some(opening)) => {
                format!("{} for the GM: {}", words::count(self.briefing.questions.len(), "question"), opening.title)
            }
            (None, None) => format!("The GM's sheet: {}", self.title),
        }
    }
}

impl Figure {
    fn of(picture: Picture) -> Self {
        Self { id: picture.id(), alt: picture.alt(), picture }
    }
}

/// For the list of rolls, and for the answer to `dice`.
#[derive(Serialize)]
pub struct DiceVariables<'a> {
    game: &'a str,
    chapters: Vec<SeenChapter<'a>>,
    opening: Option<&'a Opening>,
    /// Whether the game keeps its seeds until it ends, and has not ended.
    sealed: bool,
    notes: &'a [String],
}

impl<'a> DiceVariables<'a> {
    pub fn new(report: &'a Report) -> Self {
        Self {
            game: report.game,
            chapters: journal::chapters(report, report.chapters),
            opening: report.opening.as_ref(),
            sealed: report.table.rules().about().secrecy == Secrecy::Hidden && report.table.winners().is_none(),
            notes: &report.notes,
        }
    }
}

#[derive(Serialize)]
pub struct ReceiptVariables<'a> {
    #[serde(flatten)]
    receipt: &'a Receipt,
    view: Value,
    briefing: Briefing,
}

impl<'a> ReceiptVariables<'a> {
    pub fn new(table: &dyn Table, viewer: &Viewer, receipt: &'a Receipt) -> Self {
        let Outlook { view, briefing, .. } = table.outlook(viewer);
        Self { receipt, view, briefing }
    }
}
