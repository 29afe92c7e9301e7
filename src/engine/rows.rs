//! The lines of a table in the GM's prose.

/// It has cells, with bars or tabs between them.
pub fn is_row(line: &str) -> bool {
    line.contains('|') || line.trim_end().contains('\t')
}

/// The line under a Markdown table's headings.
pub fn is_ruling(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-: ".contains(c))
}
