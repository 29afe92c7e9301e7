//! Makes each document from the first of its templates that works.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use tera::{Context, Tera};

use super::library::{self, BUILT_IN, Overrides};
use super::variables::{ReceiptVariables, Variables};
use super::{Notice, Picture, Receipt, Report, rehearsal};
use crate::engine::{Ruleset, Table, Viewer};
use crate::games::{self, Rulebook};

const COMMON: &str = "common";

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
    overrides: OnceLock<Overrides>,
}

impl Templates {
    pub fn load(overrides: Option<&Path>) -> Self {
        Self { folder: overrides.map(Path::to_owned), overrides: OnceLock::new() }
    }

    /// What is wrong with the GM's templates. Bots play each game that they touch, to find what only rendering shows.
    pub fn faults(&self) -> Vec<String> {
        let overrides = self.overrides();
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

    pub fn receipt(&self, table: &dyn Table, viewer: &Viewer, receipt: &Receipt) -> Rendered {
        let variables = ReceiptVariables::new(table, viewer, receipt);
        self.render("receipt", Some(table.rules()), &receipt.subject, &variables)
    }

    pub fn notice(&self, notice: &Notice) -> Rendered {
        self.render("notice", None, &notice.subject, notice)
    }

    fn overrides(&self) -> &Overrides {
        self.overrides.get_or_init(|| self.folder.as_deref().map(Overrides::read).unwrap_or_default())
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
        let context = Context::from_serialize(variables).unwrap_or_default();
        let built_in = BUILT_IN.as_ref().ok();
        let attempts = [(self.overrides().tera.as_ref(), rules), (built_in, rules), (built_in, None)];
        let mut fault = BUILT_IN.as_ref().err().cloned();
        let markdown = attempts.into_iter().find_map(|(tera, rules)| {
            fill(tera?, name, rules, &context).map_err(|why| fault = fault.take().or(Some(why))).ok()
        });
        let markdown = markdown.unwrap_or_else(|| "This message could not be written. Please tell the GM.".into());
        let subject = subject.split_whitespace().collect::<Vec<_>>().join(" ");
        Rendered { document: Document { subject, markdown, pictures: Vec::new() }, fault }
    }
}

/// Fills in the template that comes with the rules, or else the game's, or else the common one.
fn fill(tera: &Tera, document: &str, rules: Option<&dyn Ruleset>, context: &Context) -> Result<String, String> {
    let own = format!("{}/{document}.md", rules.map_or(COMMON, |rules| &rules.about().id));
    let filled = match rules.and_then(|rules| rules.template(document)) {
        Some(source) => {
            let mut tera = tera.clone();
            tera.add_raw_template(&own, &library::prepare(source)).map_err(|error| library::blame(&own, &error))?;
            tera.render(&own, context)
        }
        None if tera.contains_template(&own) => tera.render(&own, context),
        None => tera.render(&format!("{COMMON}/{document}.md"), context),
    };
    filled.map_err(|error| library::explain(&error))
}
