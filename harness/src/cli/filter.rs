//! The arguments that say which cases a command works on.

use crate::suite::{CaseFilter, Shard};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("names").multiple(true))]
pub struct NameArgs {
    /// Select only cases whose name contains this text; repeat it to select more
    #[arg(long = "filter", value_name = "TEXT", allow_hyphen_values = true, group = "names")]
    filters: Vec<String>,
    /// Leave out cases whose name contains this text; may be repeated
    #[arg(long = "exclude", value_name = "TEXT", allow_hyphen_values = true, group = "names")]
    excludes: Vec<String>,
    /// Make --filter and --exclude match whole names only
    #[arg(long, requires = "names")]
    exact: bool,
}

impl NameArgs {
    pub fn to_filter(&self) -> CaseFilter {
        let (filters, excludes) = (self.filters.clone(), self.excludes.clone());
        CaseFilter { filters, excludes, exact: self.exact, ..CaseFilter::default() }
    }
}

#[derive(clap::Args)]
pub struct FilterArgs {
    #[command(flatten)]
    names: NameArgs,
    /// Select only cases whose spec has this tag; repeat it to select more
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<String>,
    /// Take every Nth of the selected cases, starting with the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl FilterArgs {
    pub fn to_filter(&self) -> CaseFilter {
        CaseFilter { tags: self.tags.clone(), shard: self.shard, ..self.names.to_filter() }
    }
}
