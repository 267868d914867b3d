//! Arguments that the subcommands and the window share.

use crate::{
    formats::{ReadOptions, RuleChoice},
    life::{Bytes, MemoryLimit},
};

#[derive(Clone, Copy, clap::Args)]
pub struct Reading {
    /// Use this rule instead of the file's, such as B36/S23, HighLife or B3/S23:T100,100
    #[arg(long, value_name = "R")]
    pub rule: Option<RuleChoice>,
    /// The memory limit, such as 512M or 8G. The whole process stays within twice this
    #[arg(long, value_name = "SIZE", default_value_t = Bytes::DEFAULT_LIMIT)]
    pub max_memory: Bytes,
}

impl Reading {
    pub fn limit(self) -> MemoryLimit {
        MemoryLimit::of(self.max_memory)
    }
}

impl Default for Reading {
    fn default() -> Self {
        Self { rule: None, max_memory: Bytes::DEFAULT_LIMIT }
    }
}

impl From<Reading> for ReadOptions {
    fn from(reading: Reading) -> Self {
        Self { rule: reading.rule, memory_limit: reading.limit() }
    }
}

pub fn parse_positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|value: &f64| *value > 0.0 && *value <= 1e9)
        .ok_or("expected a number above zero, up to 1e9")
}
