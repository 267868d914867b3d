//! Arguments that the subcommands and the window share.

use std::path::{Path, PathBuf};

use crate::{
    formats::{FileOpener, ReadError, ReadOptions, RuleOverride, TableSearch},
    life::{Bytes, MemoryLimit},
    source,
};

#[derive(Clone, clap::Args)]
pub struct ReadArgs {
    /// Use this rule instead of the file's, such as B36/S23, B3/S23:T100,100 or a table's name
    #[arg(long, value_name = "R")]
    pub rule: Option<String>,
    /// A folder of rule tables (.rule files). May be given several times
    #[arg(long, value_name = "DIR", value_parser = parse_folder)]
    pub rules: Vec<PathBuf>,
    /// The memory limit, such as 512M or 8G. The whole process stays within twice this
    #[arg(long, value_name = "SIZE", default_value_t = Bytes::DEFAULT_LIMIT)]
    pub max_memory: Bytes,
}

/// The value of `--rule` is no rule.
#[derive(Debug, thiserror::Error)]
#[error("invalid value for --rule: {0}")]
pub struct BadRuleArgument(ReadError);

impl ReadArgs {
    pub fn limit(&self) -> MemoryLimit {
        MemoryLimit::new(self.max_memory)
    }

    /// Returns the options for reading `file`. A table that `--rule` names may lie beside it.
    pub fn options_for(
        &self,
        file: Option<&Path>,
        open: FileOpener,
    ) -> Result<ReadOptions, BadRuleArgument> {
        let folders =
            Vec::from_iter(file.and_then(source::folder_of).into_iter().chain(self.rules.clone()));
        let parse = |text| RuleOverride::parse(text, TableSearch::in_folders(&folders, open));
        let rule = self.rule.as_deref().map(parse).transpose().map_err(BadRuleArgument)?;
        Ok(ReadOptions { rule, memory_limit: self.limit(), table_folders: self.rules.clone() })
    }
}

impl Default for ReadArgs {
    fn default() -> Self {
        Self { rule: None, rules: Vec::new(), max_memory: Bytes::DEFAULT_LIMIT }
    }
}

fn parse_folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

pub fn parse_positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| *value > 0.0 && *value <= 1e9)
        .ok_or("expected a number above zero, up to 1e9")
}
