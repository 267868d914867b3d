//! Why some text is not a rule.

const SUPPORTED: &str =
    "Lifescope runs Life-like, Generations and History rules on the nearest neighbours";

/// Why some text is not a rule that Lifescope runs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// The text is neither a rule nor the name of one.
    #[error(
        "unknown rule \"{0}\": expected one like B3/S23, or a name like HighLife. If it names a rule table, those are not supported"
    )]
    Unknown(String),
    /// The text names one of Golly's rule tables.
    #[error("{0} is a rule table, and rule tables are not supported: {SUPPORTED}")]
    Table(String),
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
    /// History follows a rule of more than two states.
    #[error("History can only follow a rule of two states, not a Generations rule")]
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
