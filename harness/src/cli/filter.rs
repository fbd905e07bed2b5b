//! The arguments that say which cases a command works on.

use crate::suite::{CaseFilter, Shard};

#[derive(clap::Args)]
pub struct FilterArgs {
    /// Only cases whose name holds this text; repeat it to take more
    #[arg(long = "filter", value_name = "TEXT", allow_hyphen_values = true)]
    filters: Vec<String>,
    /// A filter must be the whole name
    #[arg(long, requires = "filters")]
    exact: bool,
    /// Only every Nth of those cases, from the Ith on
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl FilterArgs {
    pub fn to_filter(&self) -> CaseFilter {
        CaseFilter { filters: self.filters.clone(), exact: self.exact, shard: self.shard }
    }
}
