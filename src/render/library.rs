//! The template files: those built in, and those in a GM's folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use tera::{Context, ErrorKind, Kwargs, State, Tera, Value};

use super::escape;
use super::format::prose;
use crate::engine::require;

pub const COMMON: &str = "common";
const LARGEST_FILE: u64 = 1 << 20;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The tests render every built-in template, so the error is for whoever is editing one.
pub static BUILT_IN: LazyLock<Result<Tera, String>> = LazyLock::new(|| {
    let mut tera = Tera::new();
    tera.autoescape_on([".md"]);
    tera.set_escape_fn(escape::encode);
    tera.register_filter("prose", prose);
    let files = FILES.dirs().flat_map(Dir::files);
    let sources = files.filter_map(|file| Some((name_of(file.path())?, prepare(file.contents_utf8()?))));
    tera.add_raw_templates(sources).map_err(|error| explain(&error))?;
    Ok(tera)
});

/// The GM's own words, with their tables and emphasis. `quoted=true` sets them off as a quote.
fn prose(text: &str, arguments: Kwargs, _: &State) -> tera::TeraResult<Value> {
    let markdown = prose::markdown(text);
    let is_quoted = arguments.get("quoted")?.unwrap_or(false);
    Ok(Value::safe_string(&if is_quoted { format!("> {}", markdown.replace('\n', "\n> ")) } else { markdown }))
}

/// A GM's folder of templates, as text.
#[derive(Default)]
pub struct Folder {
    /// The files that differ from the built-in ones, by name.
    pub sources: Vec<(String, String)>,
    /// What could not be read.
    pub faults: Vec<String>,
}

impl Folder {
    pub fn read(path: &Path) -> Self {
        let mut folder = Self::default();
        // What cannot be looked at may be a folder, and listing it gives the reason.
        let inner = folder.entries(path).into_iter().filter(|path| !path.is_file());
        let paths: Vec<PathBuf> = inner.flat_map(|inner| folder.entries(&inner)).collect();
        for (name, path) in paths.iter().filter_map(|path| Some((name_of(path)?, path))) {
            match read_template(path) {
                Ok(text) if FILES.get_file(&name).is_some_and(|file| file.contents() == text.as_bytes()) => {}
                Ok(text) => folder.sources.push((name, prepare(&text))),
                Err(why) => folder.faults.push(format!("{name} {why}")),
            }
        }
        folder
    }

    fn entries(&mut self, folder: &Path) -> Vec<PathBuf> {
        let listed = fs::read_dir(folder).inspect_err(|error| {
            self.faults.push(format!("The templates folder {} cannot be read: {error}", folder.display()));
        });
        let visible = listed.into_iter().flatten().flatten().filter(|entry| !is_hidden(entry));
        let mut paths: Vec<PathBuf> = visible.map(|entry| entry.path()).collect();
        paths.sort();
        paths
    }
}

/// The error continues a sentence that starts with the file's name.
fn read_template(path: &Path) -> Result<String, String> {
    let file = path.metadata().map_err(|error| format!("cannot be read: {error}"))?;
    require!(file.is_file(), "is not an ordinary file.");
    require!(file.len() <= LARGEST_FILE, "is over the limit of {} MiB.", LARGEST_FILE >> 20);
    fs::read_to_string(path).map_err(|error| format!("cannot be read as UTF-8 text: {error}"))
}

pub fn is_built_in(folder: &str, document: &str) -> bool {
    FILES.contains(format!("{folder}/{document}.md"))
}

/// Fills in the template that comes with the rules, or else the one in the game's folder, or else the common one.
pub fn fill(tera: &Tera, wanted: &Wanted, context: &Context) -> Result<String, String> {
    let name = wanted.name();
    let filled = match &wanted.from_rules {
        Some(source) => {
            let mut tera = tera.clone();
            tera.add_raw_template(&name, &prepare(source)).map_err(|error| blame(&name, &error))?;
            tera.render(&name, context)
        }
        None if tera.contains_template(&name) => tera.render(&name, context),
        None => tera.render(&wanted.common().name(), context),
    };
    filled.map_err(|error| explain(&error))
}

/// Which template is wanted.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Wanted {
    /// A game's id, or [`COMMON`].
    pub folder: String,
    /// Such as `sheet`.
    pub document: String,
    /// The text of the template that comes with the rules.
    pub from_rules: Option<String>,
}

impl Wanted {
    pub fn name(&self) -> String {
        format!("{}/{}.md", self.folder, self.document)
    }

    pub fn common(&self) -> Self {
        Self { folder: COMMON.into(), document: self.document.clone(), from_rules: None }
    }
}

/// Editors and version control leave such files about.
fn is_hidden(entry: &fs::DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with('.')
}

/// Such as `common/sheet.md`.
fn name_of(path: &Path) -> Option<String> {
    let (folder, file) = (path.parent()?.file_name()?.to_str()?, path.file_name()?.to_str()?);
    file.ends_with(".md").then(|| format!("{folder}/{file}"))
}

/// Makes a line that holds only tags leave no line behind, since a blank one would end a Markdown table. Its line
/// break moves into a comment, so that faults keep their line numbers.
pub fn prepare(source: &str) -> String {
    let line = |line: &str| match line.trim() {
        tags if is_only_tags(tags) => format!("{tags}{{#\n#}}"),
        _ => format!("{line}\n"),
    };
    source.trim_start_matches('\u{feff}').lines().map(line).collect()
}

fn is_only_tags(line: &str) -> bool {
    let is_comment = line.starts_with("{#") && line.ends_with("#}") && line.matches("#}").count() == 1;
    let is_tags = line.ends_with("%}") && line.split_terminator("%}").all(|tag| tag.starts_with("{%"));
    // After these, a comment would be printed or would stop the trimming.
    (is_comment || is_tags) && !line.ends_with("{% raw %}") && !line.ends_with("-%}")
}

/// One line: the file, the line and the cause.
pub fn explain(error: &tera::Error) -> String {
    if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind() {
        return format!("{}:{}: {}", report.filename(), report.span().start_line, report.message());
    }
    // Unknown names come only as a finished report: the cause, then an arrow to the place.
    let report = error.to_string();
    let cause = report.lines().next().unwrap_or_default().trim_start_matches("error: ");
    let place = report.lines().find_map(|line| line.trim().strip_prefix("--> ")?.rsplit_once(':'));
    place.map_or_else(|| cause.to_owned(), |(place, _column)| format!("{place}: {cause}"))
}

/// Names the file that was being added, even where it broke another.
pub fn blame(name: &str, error: &tera::Error) -> String {
    let fault = explain(error);
    if fault.starts_with(name) { fault } else { format!("{name}:1: {fault}") }
}
