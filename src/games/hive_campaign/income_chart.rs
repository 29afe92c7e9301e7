//! From gross income to profit, or to hunger (7.2).

use serde::Deserialize;
use serde_json::Value;

use super::settings::Settings;
use crate::engine::require;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChartRow {
    from: u32,
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub enum Cell {
    Profit(i32),
    Starve(u32),
}

impl TryFrom<Value> for Cell {
    type Error = String;

    fn try_from(cell: Value) -> Result<Self, String> {
        let profit = cell.as_i64().and_then(|profit| profit.try_into().ok()).map(Self::Profit);
        let starving = || cell.as_str()?.strip_prefix(['S', 's'])?.parse().ok().map(Self::Starve);
        profit.or_else(starving).ok_or_else(|| format!("{cell} is neither a profit, such as 10, nor like \"S3\""))
    }
}

impl Settings {
    pub fn chart(&self, gross: i64, members: u32) -> Cell {
        let row = self.income_chart.iter().filter(|row| i64::from(row.from) <= gross).max_by_key(|row| row.from);
        let column = (members.saturating_sub(1) / self.members_per_column) as usize;
        row.and_then(|row| row.cells.get(column).or(row.cells.last())).copied().unwrap_or(Cell::Profit(0))
    }

    pub fn check_chart(&self) -> Result<(), String> {
        require!(self.members_per_column > 0, "members_per_column must be at least 1.");
        require!(!self.income_chart.is_empty(), "income_chart needs at least one row.");
        for ChartRow { from, cells } in &self.income_chart {
            require!(!cells.is_empty(), "income_chart: the row from {from} needs at least one cell.");
        }
        Ok(())
    }
}
