//! Makes each document from the first of its templates that works.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use tera::Context;

use super::library::{self, BUILT_IN, COMMON, Wanted};
use super::overlay::Overlay;
use super::variables::{AtlasVariables, DiceVariables, ReceiptVariables, Variables};
use super::{Notice, Picture, Receipt, Report, rehearsal};
use crate::engine::{Ruleset, Table, Viewer, words};
use crate::games::{self, Rulebook};

const HOW_TO_CHECK: &str = include_str!("../../assets/dice.md");

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub subject: String,
    pub markdown: String,
    /// Those that the Markdown refers to, as `picture:ID`.
    pub pictures: Vec<Picture>,
}

#[derive(Clone, Debug)]
pub struct Rendered {
    pub document: Document,
    /// Why a template was passed over, with its file and line.
    pub fault: Option<String>,
}

/// Nothing is read or compiled until it is first needed.
pub struct Templates {
    folder: Option<PathBuf>,
    overlay: OnceLock<Overlay>,
}

impl Templates {
    pub fn load(overrides: Option<&Path>) -> Self {
        Self { folder: overrides.map(Path::to_owned), overlay: OnceLock::new() }
    }

    /// What is wrong with the GM's templates. Bots play each game that they touch, to find what only rendering shows.
    pub fn faults(&self) -> Vec<String> {
        let overrides = &self.overlay().report;
        let changes = |folder: &str| overrides.names.iter().any(|name| name.split('/').next() == Some(folder));
        let touched = games::ids().filter(|id| changes(COMMON) || changes(id));
        let rules = touched.filter_map(|id| Rulebook::built_in(id).and_then(|book| book.open()).ok());
        let rendered = rules.flat_map(|rules| rehearsal::documents(self, &rules).unwrap_or_default());
        let found: BTreeSet<String> = rendered.filter_map(|(_, rendered)| rendered.fault).collect();
        overrides.faults.iter().cloned().chain(found).collect()
    }

    /// Documents of every kind from a game between bots, by names such as `003-sheet-red`.
    pub fn samples(&self, rules: &Arc<dyn Ruleset>) -> Result<Vec<(String, Rendered)>, String> {
        rehearsal::documents(self, rules)
    }

    pub fn welcome(&self, report: &Report) -> Rendered {
        self.report("welcome", report, |variables| format!("Welcome to {}", variables.rules.title))
    }

    pub fn sheet(&self, report: &Report) -> Rendered {
        self.report("sheet", report, |variables| variables.sheet_subject())
    }

    pub fn digest(&self, report: &Report) -> Rendered {
        self.report("digest", report, |variables| format!("{}: {}", variables.title, variables.headline))
    }

    /// The answer to `map`.
    pub fn atlas(&self, report: &Report) -> Rendered {
        let variables = AtlasVariables::new(report);
        let mut rendered = self.render("atlas", None, &format!("[{}] The map", report.game), &variables);
        rendered.document.pictures = variables.into_pictures();
        rendered
    }

    /// The rolls, seeds and hashes of a report's chapters, to follow the copy of a digest that is kept.
    pub fn rolls(&self, report: &Report) -> Rendered {
        self.render("rolls", None, &format!("[{}] The dice", report.game), &DiceVariables::new(report))
    }

    /// The answer to `dice`: the rolls, and how to check them.
    pub fn dice(&self, report: &Report) -> Rendered {
        let mut rendered = self.rolls(report);
        rendered.document.markdown = format!("# The dice\n\n{}\n\n#{HOW_TO_CHECK}", rendered.document.markdown);
        rendered
    }

    pub fn receipt(&self, table: &dyn Table, viewer: &Viewer, receipt: &Receipt) -> Rendered {
        let rules = table.rules();
        let is_common = self.overlay().report.names.is_empty()
            && rules.template("receipt").is_none()
            && !library::is_built_in(rules.template_folder(), "receipt");
        // The common template says nothing of the seat's position, which is a tenth of the work of taking a mail.
        if is_common {
            return self.render("receipt", None, &receipt.subject, receipt);
        }
        self.render("receipt", Some(rules), &receipt.subject, &ReceiptVariables::new(table, viewer, receipt))
    }

    pub fn notice(&self, notice: &Notice) -> Rendered {
        self.render("notice", None, &notice.subject, notice)
    }

    fn overlay(&self) -> &Overlay {
        self.overlay.get_or_init(|| self.folder.as_deref().map_or_else(Overlay::none, Overlay::read))
    }

    fn report(&self, name: &str, report: &Report, subject: impl Fn(&Variables) -> String) -> Rendered {
        let variables = Variables::new(report);
        let correction = if report.correction.is_some() { "Correction: " } else { "" };
        let subject = format!("[{}] {correction}{}", report.game, subject(&variables));
        let mut rendered = self.render(name, Some(report.table.rules()), &subject, &variables);
        rendered.document.pictures = variables.into_pictures(&rendered.document.markdown);
        rendered
    }

    fn render(&self, name: &str, rules: Option<&dyn Ruleset>, subject: &str, variables: &impl Serialize) -> Rendered {
        let wanted = Wanted {
            folder: rules.map_or(COMMON, |rules| rules.template_folder()).into(),
            document: name.into(),
            from_rules: rules.and_then(|rules| rules.template(name)).map(String::from),
        };
        let overlay = self.overlay();
        let with_overlay = || (!overlay.report.names.is_empty()).then(|| overlay.fill(&wanted, variables));
        let without = || match wanted.from_rules {
            Some(_) => Some(Overlay::none().fill(&wanted, variables)),
            None => Some(fill_built_in(&wanted, variables)),
        };
        let common = || Some(fill_built_in(&wanted.common(), variables));
        let attempts: [&dyn Fn() -> _; 3] = [&with_overlay, &without, &common];
        let mut fault = None;
        let markdown =
            attempts.into_iter().find_map(|attempt| attempt()?.map_err(|why| fault = fault.take().or(Some(why))).ok());
        let markdown = markdown.unwrap_or_else(|| "This message could not be written. Please tell the GM.".into());
        let subject = words::single_spaced(subject);
        Rendered { document: Document { subject, markdown, pictures: Vec::new() }, fault }
    }
}

/// Only Turnpost's own templates are filled in this process.
fn fill_built_in(wanted: &Wanted, variables: &impl Serialize) -> Result<String, String> {
    library::fill(BUILT_IN.as_ref()?, wanted, &Context::from_serialize(variables).unwrap_or_default())
}
