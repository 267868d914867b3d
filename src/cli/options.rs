//! Arguments that the subcommands and the window share.

use crate::{
    formats::{ReadOptions, RuleOverride},
    life::{Bytes, MemoryLimit},
};

#[derive(Clone, Copy, clap::Args)]
pub struct ReadArgs {
    /// Use this rule instead of the file's, such as B36/S23, HighLife or B3/S23:T100,100
    #[arg(long, value_name = "R")]
    pub rule: Option<RuleOverride>,
    /// The memory limit, such as 512M or 8G. The whole process stays within twice this
    #[arg(long, value_name = "SIZE", default_value_t = Bytes::DEFAULT_LIMIT)]
    pub max_memory: Bytes,
}

impl ReadArgs {
    pub fn limit(self) -> MemoryLimit {
        MemoryLimit::new(self.max_memory)
    }
}

impl Default for ReadArgs {
    fn default() -> Self {
        Self { rule: None, max_memory: Bytes::DEFAULT_LIMIT }
    }
}

impl From<ReadArgs> for ReadOptions {
    fn from(args: ReadArgs) -> Self {
        Self { rule: args.rule, memory_limit: args.limit() }
    }
}

pub fn parse_positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| *value > 0.0 && *value <= 1e9)
        .ok_or("expected a number above zero, up to 1e9")
}
