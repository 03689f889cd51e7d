//! The method and the split that the settings come to for a board.

use super::Counter;
use crate::plan::{Plan, Recipe, choose};
use crate::{Board, Error, MAX_SPLIT_ROWS, Method, Result};

impl Counter {
    /// The rows that a new count of `board` would split with these settings, or nothing if it would not use
    /// [`Method::Dfs`]. A resumed count keeps its checkpoint's.
    pub fn split_rows_for(&self, board: &Board) -> Result<Option<usize>> {
        Ok(match self.recipe(board)? {
            Recipe::Dfs { rows, .. } => Some(rows.min(board.size())),
            _ => None,
        })
    }

    /// The method that the settings ask for or imply.
    pub(super) fn asked_method(&self) -> Result<Option<Method>> {
        let implies_dfs = self.split_rows.is_some() || self.symmetry.is_some();
        if let Some(method) = self.method.filter(|&method| implies_dfs && method != Method::Dfs) {
            let cause = format!(
                "split rows and symmetry are settings of the dfs method, and do not apply to the {method} method"
            );
            return Err(Error::Invalid(format!("{cause}; drop them, or choose dfs")));
        }
        if let Some(rows) = self.split_rows.filter(|rows| !(1..=MAX_SPLIT_ROWS).contains(rows)) {
            return Err(Error::Invalid(format!("cannot split {rows} rows; choose 1 to {MAX_SPLIT_ROWS}")));
        }
        Ok(self.method.or(implies_dfs.then_some(Method::Dfs)))
    }

    pub(super) fn recipe(&self, board: &Board) -> Result<Recipe> {
        self.recipe_by(board, self.asked_method()?.unwrap_or_else(|| choose::fastest_method(board)))
    }

    pub(super) fn plan(&self, board: &Board) -> Result<Plan> {
        let (method, plan) = self.asked_method()?.map_or_else(|| choose::fastest(board), |method| (method, None));
        plan.map_or_else(|| Ok(Plan::new(board, self.recipe_by(board, method)?)), Ok)
    }

    fn recipe_by(&self, board: &Board, method: Method) -> Result<Recipe> {
        if let Some(recipe) = Recipe::of(method) {
            return Ok(recipe);
        }
        let symmetry = self.symmetry.unwrap_or_default();
        let rows = match self.split_rows {
            Some(rows) => rows,
            None if self.checkpoint.is_some() || self.shard.is_some() => choose::rows_for_long_run(board),
            None => choose::rows_for_threads(board, symmetry, self.thread_count()?),
        };
        Ok(Recipe::Dfs { rows, symmetry })
    }
}
