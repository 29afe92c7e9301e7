//! Bots play a game with no mail, so that every template can be tried before a player depends on it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::SeedableRng;

use super::{Block, Chapter, Correction, Notice, Opening, Press, Receipt, ReceiptLine, Rendered, Report, Templates};
use crate::engine::{BotRng, Dice, Filing, Mailing, Ruleset, Seat, Seed, Standing, Table, Verdict, Viewer, play};

const GAME: &str = "rehearsal";
/// Reports are made for the first few steps and about this many later ones.
const SAMPLED_STEPS: usize = 4;

pub struct Rehearsal {
    /// The set-up, then each step.
    pub chapters: Vec<Chapter>,
    /// The table after each chapter.
    tables: Vec<Box<dyn Table>>,
    scores: Vec<(u32, Vec<Standing>)>,
    press: Vec<Press>,
    story: Vec<String>,
}

impl Rehearsal {
    /// The same rules and seats give the same game.
    pub fn play(rules: &Arc<dyn Ruleset>, seats: usize) -> Result<Self, String> {
        Self::of_steps(rules, seats, play::MOST_STEPS)
    }

    #[cfg(test)]
    pub fn opening(rules: &Arc<dyn Ruleset>, seats: usize) -> Result<Self, String> {
        Self::of_steps(rules, seats, 2)
    }

    fn of_steps(rules: &Arc<dyn Ruleset>, seats: usize, most_steps: u32) -> Result<Self, String> {
        let rng = &mut BotRng::seed_from_u64(1);
        let entrants = play::entrants(&**rules, seats, rng)?;
        let seed = Seed::draw(rng);
        let mut dice = Dice::seeded(seed);
        let (mut table, events) = rules.clone().start(&entrants, &mut dice)?;
        let (title, rolls) = ("Set-up".into(), dice.into_rolls());
        let mut chapters = vec![Chapter { number: 0, title, filing: Filing::new(), seed, rolls, events }];
        let (mut tables, mut scores) = (vec![table.fork()], vec![(0, table.standings())]);
        for number in 1..=most_steps {
            let (title, filing, seed) = (table.step().title, play::orders(&*table, rng)?, Seed::draw(rng));
            let mut dice = Dice::seeded(seed);
            let resolution = table.resolve(&filing, &mut dice)?;
            chapters.push(Chapter { number, title, filing, seed, rolls: dice.into_rolls(), events: resolution.events });
            tables.push(table.fork());
            if resolution.mailing == Mailing::Full {
                scores.push((number, table.standings()));
            }
            if table.winners().is_some() {
                break;
            }
        }
        let press = vec![Press { from: None, text: "We want only peace.\nAnd the docks.".into() }];
        Ok(Self { chapters, tables, scores, press, story: vec!["It has rained all week.".into()] })
    }

    /// The report after a step, which covers all since the digest before it.
    pub fn report(&self, step: usize, viewer: Viewer) -> Option<Report<'_>> {
        let scores = &self.scores[..self.scores.partition_point(|(number, _)| *number as usize <= step)];
        let since = scores.iter().map(|(number, _)| *number as usize).rfind(|number| *number < step);
        let (past, chapters) = self.chapters.get(..=step)?.split_at(since.map_or(0, |since| since + 1));
        let opening = self.chapters.get(step + 1).map(|next| Opening {
            number: next.number,
            title: next.title.clone(),
            deadline: Some("Friday 8 January 2027, 18:00 (Europe/London)".into()),
            runs_when_answered: false,
            seed_hash: next.seed.hash(),
        });
        Some(Report {
            game: GAME,
            viewer,
            table: &**self.tables.get(step)?,
            earlier: since.and_then(|since| self.tables.get(since)).map(|table| &**table),
            past: if opening.is_none() { past } else { &[] },
            chapters,
            scores,
            opening,
            press: &self.press,
            story: &self.story,
            notes: Vec::new(),
            correction: None,
        })
    }

    /// A step with a digest, about halfway through.
    pub fn middle(&self) -> usize {
        self.scores.get(self.scores.len() / 2).map_or(0, |(number, _)| *number as usize)
    }

    /// A spread of steps from the set-up to the end, with the first that asks the GM.
    fn sample(&self) -> BTreeSet<usize> {
        let last = self.tables.len().saturating_sub(1);
        let asks = self.tables.iter().position(|table| table.step().awaiting.contains(&Seat::gm()));
        let stride = last.div_ceil(SAMPLED_STEPS).max(1);
        let spread = (0..SAMPLED_STEPS.min(last)).chain((0..last).step_by(stride));
        spread.chain([self.middle(), last]).chain(asks).collect()
    }

    /// Every reader's documents after one step, by a name such as `003-sheet-red`.
    pub fn documents(&self, templates: &Templates, step: usize) -> Vec<(String, Rendered)> {
        let seats = self.tables.get(step).map(|table| table.seats()).unwrap_or_default();
        let mut documents = Vec::new();
        let mut keep = |name: String, rendered| documents.push((format!("{step:03}-{name}"), rendered));
        if let Some(report) = self.report(step, Viewer::Public) {
            keep("digest".into(), templates.digest(&report));
        }
        for seat in seats.iter().chain([&Seat::gm()]) {
            let Some(report) = self.report(step, Viewer::of(seat)) else { continue };
            match step == 0 && !seat.is_gm() {
                true => keep(format!("welcome-{seat}"), templates.welcome(&report)),
                false => keep(format!("sheet-{seat}"), templates.sheet(&report)),
            }
            if let Some(receipt) = receipt(&report, seat) {
                keep(format!("receipt-{seat}"), templates.receipt(report.table, &report.viewer, &receipt));
            }
        }
        documents
    }

    /// The first step's documents as they would be sent again.
    fn corrections(&self, templates: &Templates) -> Option<[(String, Rendered); 2]> {
        let corrected = |viewer| {
            let changes = vec!["One order now succeeds.".into()];
            let correction = Some(Correction { reason: "An order arrived in time but was missed.".into(), changes });
            Some(Report { correction, notes: vec!["The GM ran the step again.".into()], ..self.report(1, viewer)? })
        };
        let seat = self.tables.first()?.seats().into_iter().next()?;
        Some([
            ("corrected-digest".into(), templates.digest(&corrected(Viewer::Public)?)),
            ("corrected-sheet".into(), templates.sheet(&corrected(Viewer::Seat(seat))?)),
        ])
    }
}

/// A sample of every kind of document that a game sends.
pub fn documents(templates: &Templates, rules: &Arc<dyn Ruleset>) -> Result<Vec<(String, Rendered)>, String> {
    let rehearsal = Rehearsal::play(rules, rules.about().usual_seats)?;
    let reports = rehearsal.sample().into_iter().flat_map(|step| rehearsal.documents(templates, step));
    let notice = templates.notice(&Notice { subject: format!("[{GAME}] A notice"), blocks: blocks() });
    let midway = rehearsal.report(rehearsal.middle(), Viewer::Public);
    let asked_for =
        midway.iter().flat_map(|it| [("map".into(), templates.atlas(it)), ("dice".into(), templates.dice(it))]);
    Ok(reports
        .chain(asked_for)
        .chain(rehearsal.corrections(templates).into_iter().flatten())
        .chain([("notice".into(), notice)])
        .collect())
}

/// For an awaited seat that sends its example orders and a faulty line.
pub(super) fn receipt(report: &Report, seat: &Seat) -> Option<Receipt> {
    let opening = report.opening.clone().filter(|_| report.table.wants(seat))?;
    let examples = report.table.outlook(&report.viewer).briefing.examples;
    let checked = report.table.check(seat, &[examples.as_slice(), &["dither".into()]].concat());
    let (mut orders, mut faults) = (Vec::new(), Vec::new());
    for (line, verdict) in checked.lines {
        match verdict {
            Verdict::Accepted { note, warning } => orders.push(ReceiptLine { line, note, warning }),
            Verdict::Refused(note) => faults.push(ReceiptLine { line, note, warning: None }),
        }
    }
    Some(Receipt {
        game: GAME.into(),
        seat: seat.to_string(),
        subject: format!("[{GAME}] One line needs mending"),
        lead: vec!["Your good orders are on file.".into()],
        heading: format!("On file for {}", opening.title),
        summary: checked.summary,
        dropped: examples,
        ignored: vec!["Thanks, and good luck all".into()],
        notes: vec![Block::Text("To change your orders, reply with the whole new set.".into())],
        orders,
        faults,
        opening,
    })
}

fn blocks() -> Vec<Block> {
    vec![
        Block::Heading("A heading".into()),
        Block::Text("A paragraph.".into()),
        Block::List(vec!["One point.".into(), "Another.".into()]),
        Block::Copy(vec!["status".into(), "help".into()]),
        Block::Quote("A player's words,\non two lines.".into()),
        Block::Usage(vec![("help".into(), "Lists what you can write.".into())]),
    ]
}
