//! All that a template can see. Whatever is not copied in here cannot leak. `docs/templates.md` lists it.

mod journal;
mod standings;

use serde::Serialize;
use serde_json::Value;

use super::picture::Chart;
use super::{Correction, Opening, Picture, Press, Receipt, Report};
use crate::engine::{Briefing, Outlook, Seat, Table, Viewer, words};
use journal::{SeenChapter, SeenEvent};
use standings::Row;
pub use standings::{ranked, rounded};

/// For a welcome, a sheet or a digest.
#[derive(Serialize)]
pub struct Variables<'a> {
    game: &'a str,
    pub rules: Rules<'a>,
    seat: Option<&'a Seat>,
    name: Option<String>,
    gm: bool,
    pub title: String,
    pub headline: String,
    view: Value,
    briefing: Briefing,
    events: Vec<SeenEvent<'a>>,
    news: Vec<SeenEvent<'a>>,
    history: Vec<SeenEvent<'a>>,
    chapters: Vec<SeenChapter<'a>>,
    past: Vec<SeenChapter<'a>>,
    standings: Vec<Row>,
    opening: Option<&'a Opening>,
    awaited: bool,
    awaiting: Vec<String>,
    over: bool,
    winners: Vec<String>,
    press: &'a [Press],
    story: &'a [String],
    notes: &'a [String],
    correction: Option<&'a Correction>,
    usage: Vec<Usage<'a>>,
    map: Option<Figure>,
    chart: Option<Figure>,
}

#[derive(Serialize)]
pub struct Rules<'a> {
    id: &'a str,
    pub title: &'a str,
    summary: &'a str,
}

#[derive(Serialize)]
struct Usage<'a> {
    order: String,
    help: &'a str,
}

#[derive(Serialize)]
struct Figure {
    id: String,
    alt: String,
    #[serde(skip)]
    picture: Picture,
}

impl<'a> Variables<'a> {
    pub fn new(report: &'a Report) -> Self {
        let (table, viewer) = (report.table, &report.viewer);
        let about = table.rules().about();
        let Outlook { view, briefing, mut board } = table.outlook(viewer);
        if let Some(board) = &mut board
            && let Some(earlier) = report.earlier.and_then(|earlier| earlier.board(viewer))
        {
            board.mark_changes_since(&earlier);
        }
        let standings = standings::rows(report);
        let name = |seat: &Seat| standings::name(&standings, seat);
        let winners: Option<Vec<String>> = table.winners().map(|winners| winners.iter().map(name).collect());
        let awaiting = table.step().awaiting;
        let events = journal::events(report.chapters, viewer);
        let news = journal::news(&events);
        let title = journal::title(report.chapters);
        let chart = Chart::new(report, board.as_ref()).map(Picture::Chart);
        let map = board.and_then(Picture::map);
        Self {
            game: report.game,
            rules: Rules { id: &about.id, title: &about.title, summary: &about.summary },
            seat: viewer.seat(),
            name: viewer.seat().map(name),
            gm: *viewer == Viewer::Gm,
            headline: headline(winners.as_deref(), &news),
            history: if winners.is_some() { journal::history(report) } else { Vec::new() },
            chapters: journal::chapters(report, report.chapters),
            past: journal::unsealed(report),
            opening: report.opening.as_ref(),
            awaited: awaiting.iter().any(|seat| Viewer::of(seat) == *viewer),
            awaiting: awaiting.iter().map(name).collect(),
            over: winners.is_some(),
            winners: winners.unwrap_or_default(),
            press: report.press,
            story: report.story,
            notes: &report.notes,
            correction: report.correction.as_ref(),
            usage: table.rules().grammar().usage().map(|(order, help)| Usage { order, help }).collect(),
            map: map.map(Figure::of),
            chart: chart.map(Figure::of),
            title,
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

fn headline(winners: Option<&[String]>, news: &[SeenEvent]) -> String {
    match (winners, news.first()) {
        (Some([]), _) => "The game ends with no winner".into(),
        (Some(winners), _) => format!("Victory for {}", words::list(winners)),
        (None, Some(lead)) => lead.headline.unwrap_or("The latest news").into(),
        (None, None) => "All quiet".into(),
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
