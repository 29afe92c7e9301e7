//! The template files: those built in, and a GM's laid over them.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use tera::{ErrorKind, Tera};

use super::escape;

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The tests render every built-in template, so the error is for whoever is editing one.
pub static BUILT_IN: LazyLock<Result<Tera, String>> = LazyLock::new(|| {
    let mut tera = Tera::new();
    tera.autoescape_on([".md"]);
    tera.set_escape_fn(escape::encode);
    let files = FILES.dirs().flat_map(Dir::files);
    let sources = files.filter_map(|file| Some((name_of(file.path())?, prepare(file.contents_utf8()?))));
    tera.add_raw_templates(sources).map_err(|error| explain(&error))?;
    Ok(tera)
});

/// What a GM's folder changes.
#[derive(Default)]
pub struct Overrides {
    /// The built-in templates with the sound files laid over them, if there are any.
    pub tera: Option<Tera>,
    /// Those files' names.
    pub names: Vec<String>,
    /// Why each of the others was set aside.
    pub faults: Vec<String>,
}

impl Overrides {
    pub fn read(folder: &Path) -> Self {
        let mut overrides = Self::default();
        let sources = overrides.sources(folder);
        if !sources.is_empty()
            && let Ok(built_in) = &*BUILT_IN
        {
            overrides.lay(built_in.clone(), sources);
        }
        overrides
    }

    /// The files that differ from the built-in ones, by name.
    fn sources(&mut self, folder: &Path) -> Vec<(String, String)> {
        let mut sources = Vec::new();
        let folders = self.entries(folder).into_iter().filter(|path| path.is_dir());
        let paths: Vec<PathBuf> = folders.flat_map(|inner| self.entries(&inner)).collect();
        for (name, path) in paths.iter().filter_map(|path| Some((name_of(path)?, path))) {
            match fs::read_to_string(path) {
                Ok(text) if FILES.get_file(&name).is_some_and(|file| file.contents() == text.as_bytes()) => {}
                Ok(text) => sources.push((name, prepare(&text))),
                Err(error) => self.faults.push(format!("{name} cannot be read as UTF-8 text: {error}")),
            }
        }
        sources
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

    /// A file may need one that comes after it, so those that fail are tried again while any other succeeds.
    fn lay(&mut self, mut tera: Tera, mut waiting: Vec<(String, String)>) {
        loop {
            let (tried, mut faults) = (waiting.len(), Vec::new());
            waiting.retain(|(name, source)| {
                let added = tera.add_raw_template(name, source);
                match &added {
                    Ok(()) => self.names.push(name.clone()),
                    Err(error) => faults.push(blame(name, error)),
                }
                added.is_err()
            });
            if waiting.len() == tried {
                self.faults.extend(faults);
                self.tera = (!self.names.is_empty()).then_some(tera);
                return;
            }
        }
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
