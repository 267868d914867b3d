//! The errors that reading a pattern can give.

use std::{fmt, io};

use crate::life::{Bytes, LimitError, Rule, RuleError, board::BoardError};

/// The reason why a text could not be read as a pattern.
#[derive(Debug)]
#[non_exhaustive]
pub struct ReadError {
    /// The number of the line at fault, counted from 1, if one line is to blame.
    pub line: Option<usize>,
    /// What is wrong with the text.
    pub(crate) kind: ReadErrorKind,
}

/// The kinds of [`ReadError`]. Text that a variant quotes from the input has been shortened, and
/// has no control characters.
#[derive(Debug, thiserror::Error)]
pub enum ReadErrorKind {
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("the gzip data is damaged: {0}")]
    Gzip(io::Error),
    #[error("the zip archive cannot be read: {0}")]
    Zip(#[from] zip::result::ZipError),
    #[error(
        "this zip archive has no pattern file in it. If it is a spreadsheet workbook, save it as CSV"
    )]
    NoneInArchive,
    #[error("the archive holds {count} files like \"{first}\". Unpack it, and open one of them")]
    SeveralInArchive { count: usize, first: String },
    #[error("{place}: {cause}")]
    InTableFile { place: String, cause: Box<Self> },
    #[error("the input is larger than the limit of {0}")]
    TooLarge(Bytes),
    #[error("this is {0}, not a pattern file")]
    OtherFileType(&'static str),
    #[error(
        "this is the rule table {0}, not a pattern file. A pattern beside it may name it as its rule"
    )]
    TableAlone(Box<Rule>),
    #[error("this is not text. If it is UTF-16 without a byte-order mark, save it as UTF-8")]
    Binary,
    /// Holds the first line that might have been a pattern, unless the text is empty.
    #[error("no pattern found{}", match .0 {
        Some(text) => format!(
            " in \"{text}\". A pattern is RLE, a picture such as .O., \
             or a matrix such as [[0,1],[1,1]]"
        ),
        None => ": the text is empty".into(),
    })]
    NoPattern(Option<String>),
    #[error(
        "\"{0}\" may hold part of the pattern. \
         Leave only the pattern on this line, or remove the line"
    )]
    CellsInProse(String),
    #[error(
        "\"{0}\" stands in the middle of the pattern. \
         Remove it, or start it with # to make it a comment"
    )]
    Interrupted(String),
    #[error("no cells follow the header")]
    NoCells,
    #[error("\"{0}\" comes after the \"!\" that ends the pattern, but looks like part of it")]
    CellsAfterEnd(String),
    #[error("a bracket closes the board here, but more of it follows")]
    ClosedEarly,
    #[error("a bracket closes here that was never opened")]
    NeverOpened,
    #[error(
        "some cells are left empty, so the rows or columns are in doubt. Write 0 for a dead cell"
    )]
    EmptyCells,
    #[error("\"{0}\" may be cells or decoration. Remove it, or make it as wide as the other rows")]
    AmbiguousDivider(String),
    #[error("this row has {found:?}, but the picture's cells are {live:?} and {dead:?}")]
    UnknownCellCharacter { dead: char, live: char, found: char },
    #[error("this row is spaced or indented unlike the others, so its cells' columns are in doubt")]
    UnevenSpacing,
    #[error("a tab leaves the columns in doubt; draw the dead cells as \".\"")]
    Tabs,
    #[error(
        "both of the picture's characters usually mean a live cell; draw the dead ones as \".\""
    )]
    TwoLiveCharacters,
    #[error(
        "these look like coordinates. If each line is x and then y, put \"#Life 1.06\" above them"
    )]
    BareCoordinates,
    #[error("this is a dblife file, which is not supported. Golly can save it as RLE")]
    Dblife,
    #[error("Xlife's #I lines, which include other patterns, are not supported")]
    XlifeInclude,
    #[error(transparent)]
    Rule(#[from] RuleError),
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Board(#[from] BoardError),
    #[error("expected {expected}, but found \"{found}\"")]
    Unexpected { expected: &'static str, found: String },
    #[error("the pattern is cut off: {0}")]
    CutOff(&'static str),
    #[error(
        "a cell has state {state}, but the rule has only {states} states, counting 0. \
         A multi-state pattern needs its own rule"
    )]
    NoSuchState { state: String, states: u32 },
    #[error(
        "MCell's \"{0}\" family is not supported: only Life, Generations and Larger than Life are"
    )]
    UnsupportedMCellFamily(String),
    #[error("row {row}, column {column} holds \"{found}\", but a cell is 0 or 1")]
    NotACell { row: u64, column: u64, found: String },
    #[error("node {0} is used before it is defined")]
    UndefinedNode(u64),
    #[error("node {node} has level {found}, but level {expected} is needed here")]
    WrongLevel { node: u64, found: u8, expected: u8 },
    #[error("\"{0}\" is an apgcode of a kind that holds no cells")]
    ApgcodeWithoutCells(String),
    #[error("the apgcode is of a multi-state pattern, and only two-state ones can be read")]
    MultiStateApgcode,
    #[error("the apgcode promises {promised} cells, but holds {found}")]
    ApgcodePopulation { promised: u64, found: u64 },
}

impl ReadErrorKind {
    pub(super) fn no_such_state(state: impl ToString, rule: Rule) -> Self {
        Self::NoSuchState { state: state.to_string(), states: rule.state_count() }
    }

    pub(super) fn unexpected(expected: &'static str, found: &str) -> Self {
        Self::Unexpected { expected, found: crate::text::excerpt(found) }
    }
}

impl<F: Into<ReadErrorKind>> From<F> for ReadError {
    fn from(kind: F) -> Self {
        Self { line: None, kind: kind.into() }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.kind),
            None => self.kind.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}
