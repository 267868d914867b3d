//! Why some text is not a rule table.

pub struct TableError {
    /// The number of the line at fault, counted from 1.
    pub line: usize,
    pub fault: TableFault,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TableFault {
    #[error("expected {expected}, but found \"{found}\"")]
    Unexpected { expected: &'static str, found: String },
    #[error("a rule table needs a @TABLE or a @TREE section")]
    NoTransitions,
    #[error("{0} must be given before this line")]
    Missing(&'static str),
    #[error("\"{0}\" is neither a state nor a variable that has been defined")]
    UnknownVariable(String),
    #[error("there is no state {state}: the rule has {states} states, counting 0")]
    NoSuchState { state: String, states: usize },
    #[error("this line has {found} entries, but needs {needed}")]
    WrongLength { found: usize, needed: usize },
    #[error("the next state \"{0}\" must be one state, or a variable that is among the inputs")]
    AmbiguousOutput(String),
    #[error("this neighbourhood has no symmetry \"{found}\". It has {known}")]
    UnknownSymmetry { found: String, known: String },
    #[error("node {0} is used before it is defined, or at the wrong depth")]
    BadNode(usize),
    #[error("the tree is cut off, or has more nodes than num_nodes says")]
    WrongNodeCount,
    #[error("empty space would turn into state {0}, and a table must leave it empty")]
    FillsEmptySpace(u8),
    #[error("the table is longer than 16 MiB")]
    TooLong,
    #[error("the table would compile to something too large to run")]
    TooLarge,
}
