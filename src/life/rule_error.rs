//! Why some text is not a rule.

use super::Bytes;

const SUPPORTED: &str =
    "Lifescope runs Life-like, Generations, History and Larger than Life rules, and rule tables";

const HOW_TO_SUPPLY: &str = if cfg!(target_family = "wasm") {
    "Open both files together, or a zip that holds them. Golly has many in its Rules folder"
} else {
    "Put it beside the pattern, or name its folder with --rules. The window also finds any table that it has opened before. Golly has many in its Rules folder"
};

/// Why some text is not a rule that Lifescope runs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The text is neither a rule nor the name of one.
    #[error(
        "unknown rule \"{0}\": expected one like B3/S23, a name like HighLife, or the name of a rule table that can be found"
    )]
    Unknown(String),
    /// A file names a rule table that was not found.
    #[error("the rule table {0}.rule is missing. {HOW_TO_SUPPLY}")]
    Table(String),
    /// The text of a rule table is damaged, or the table is too large.
    #[error("rule table, line {line}: {why}")]
    BadTable {
        /// The number of the line at fault, counted from 1.
        line: usize,
        /// What is wrong there.
        why: String,
    },
    /// The tables that this process has read take all the memory that is set aside for them.
    #[error("the rule tables that have been read take over {}; start Lifescope again to read more", Bytes(*.limit))]
    TooManyTables {
        /// The limit, in bytes.
        limit: u64,
    },
    /// A Larger than Life rule is malformed or impossible.
    #[error("cannot run this Larger than Life rule: {0}")]
    BadWideRule(String),
    /// The rule is of a family with more states or other neighbours.
    #[error("{0} rules are not supported: {SUPPORTED}")]
    Family(&'static str),
    /// The rule counts nine neighbours.
    #[error("the rule counts 9 neighbours, but a cell has only 8")]
    NineNeighbours,
    /// A Hensel letter does not exist for its count.
    #[error("the rule has {count}{letter}, but {letter} is no arrangement of {count} neighbours")]
    BadLetter {
        /// The neighbour count.
        count: u32,
        /// The letter after it.
        letter: char,
    },
    /// A hexagonal or von Neumann rule counts more neighbours than there are.
    #[error("the rule counts {count} neighbours, but here a cell has only {most}")]
    TooManyNeighbours {
        /// The count in the rule.
        count: u32,
        /// The size of the neighbourhood.
        most: u32,
    },
    /// A MAP rule's table is malformed.
    #[error(
        "a MAP rule has 86 characters of base64 after \"MAP\", or 22 if it is hexagonal, or 6 for von Neumann"
    )]
    BadMap,
    /// A Generations rule has too few or too many states.
    #[error("a Generations rule has from 2 to 256 states, not {0}")]
    BadStates(String),
    /// A Generations rule has birth on no neighbours.
    #[error("a Generations rule cannot have B0: all of empty space would be dying")]
    DecayWithB0,
    /// History follows a rule of more than two states, a table or Larger than Life.
    #[error("History can only follow a rule of two states on the nearest neighbours")]
    DecayWithHistory,
    /// The edges cannot be joined in that way.
    #[error("the edges cannot be joined like that: {0}")]
    Topology(&'static str),
    /// The edges are malformed.
    #[error(
        "cannot read the edges \"{0}\": expected a form such as P30,20, T30,20, T30+5,20, K30*,20, C30,20 or S30"
    )]
    BadEdges(String),
}
