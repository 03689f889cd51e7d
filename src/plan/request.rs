//! What the caller asks of a plan, and the plan that this comes to for a board.

use super::{Bundles, Plan, Recipe, choose};
use crate::methods::ring;
use crate::{Board, Error, MAX_SPLIT_ROWS, Method, Result, Symmetry};

/// What is absent is chosen to suit the board.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Request {
    pub(crate) method: Option<Method>,
    pub(crate) split_rows: Option<usize>,
    pub(crate) symmetry: Option<Symmetry>,
    /// Whether the run is saved or shared out. Its tasks must then be the same on any machine, and be counted one by
    /// one.
    pub(crate) is_long_run: bool,
}

impl Request {
    /// The method that is asked for or implied.
    pub(crate) fn asked_method(&self) -> Result<Option<Method>> {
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

    /// The same, if that method can count `board`.
    fn method_for(&self, board: &Board) -> Result<Option<Method>> {
        match self.asked_method()? {
            Some(method) if !method.takes(board) => Err(Error::Invalid(format!(
                "the {method} method takes only boards of even size up to {}, with no placed queens or blocked \
                 squares; choose colour, which takes any",
                ring::MAX_SIZE
            ))),
            method => Ok(method),
        }
    }

    pub(crate) fn recipe(&self, board: &Board, threads: usize) -> Result<Recipe> {
        let method = self.method_for(board)?.unwrap_or_else(|| choose::fastest_method(board));
        Ok(self.recipe_by(method, board, threads))
    }

    pub(crate) fn plan(&self, board: &Board, threads: usize) -> Result<Plan> {
        let (method, plan) = self.method_for(board)?.map_or_else(|| choose::fastest(board), |method| (method, None));
        Ok(plan.unwrap_or_else(|| Plan::new(board, self.recipe_by(method, board, threads))))
    }

    /// How the tasks of `plan` are dealt out.
    pub(crate) fn bundles(&self, plan: &Plan) -> Bundles {
        if self.is_long_run { Bundles::of_single_tasks(plan) } else { Bundles::fastest(plan) }
    }

    fn recipe_by(&self, method: Method, board: &Board, threads: usize) -> Recipe {
        if let Some(recipe) = Recipe::of(method) {
            return recipe;
        }
        let symmetry = self.symmetry.unwrap_or_default();
        let rows = match self.split_rows {
            Some(rows) => rows,
            None if self.is_long_run => choose::rows_for_long_run(board),
            None => choose::rows_for_threads(board, symmetry, threads),
        };
        Recipe::Dfs { rows, symmetry }
    }
}
