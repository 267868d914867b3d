//! Opens the FILE argument of the command line, which is a path, `-` for standard input, the
//! name of a library pattern, or that of a soup or a daily puzzle. A lesson is told from a pattern by its content.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use same_file::Handle;

use crate::{
    formats::{self, Document, LoadedDocument, OriginalFile, ReadError, ReadOptions},
    lessons::{Lesson, LessonError, daily},
    library,
    life::{CatagolueSoup, Cells, Metadata, Pattern, Rule, SoupNameError},
    text::one_line,
};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("{0}: no such file, and no library pattern of that name")]
    Missing(String),
    #[error("{0}: {1}")]
    Unreadable(String, ContentError),
}

#[derive(Debug, thiserror::Error)]
pub enum ContentError {
    #[error(transparent)]
    Pattern(#[from] ReadError),
    #[error(transparent)]
    Lesson(#[from] LessonError),
    #[error(transparent)]
    Soup(#[from] SoupNameError),
    #[error("this lesson has several boards, so only the window opens it")]
    SeveralBoards,
}

/// What a file, a link or a pasted text holds.
pub enum Content {
    Pattern(Box<LoadedDocument>),
    Lesson(Lesson),
}

impl Content {
    pub fn read(source: impl Read, options: ReadOptions) -> Result<Self, ContentError> {
        let text = formats::text_of(source, options)?;
        // A longer text may be a pattern after a remark that begins in the same way.
        if let Some(soup) = CatagolueSoup::named(&text).filter(|_| !text.trim().contains('\n')) {
            let soup = soup?;
            let metadata = Metadata::named(soup.to_string());
            return Ok(Self::Pattern(
                made_document(soup.pattern(Rule::LIFE), metadata, options).into(),
            ));
        }
        Ok(match daily::day_named(&text[..text.floor_char_boundary(40)]) {
            Some(day) if text.len() <= 40 => Self::Lesson(Lesson::Puzzle(daily::puzzle(day?)?)),
            _ if Lesson::is_written_in(&text) => Self::Lesson(Lesson::parse(&text)?),
            _ => Self::Pattern(formats::read_text(text, options)?.into()),
        })
    }

    /// Returns the pattern, or the board that a puzzle begins with.
    fn into_pattern(self, options: ReadOptions) -> Result<LoadedDocument, ContentError> {
        let puzzle = match self {
            Self::Pattern(loaded) => return Ok(*loaded),
            Self::Lesson(Lesson::Puzzle(puzzle)) => puzzle,
            Self::Lesson(_) => return Err(ContentError::SeveralBoards),
        };
        let metadata =
            Metadata { annotations: puzzle.annotations.clone(), ..Metadata::named(&puzzle.title) };
        Ok(made_document(puzzle.pattern_with(&Cells::default()), metadata, options))
    }
}

/// Returns a pattern that no file holds, as if it had been read with `options`.
fn made_document(mut pattern: Pattern, metadata: Metadata, options: ReadOptions) -> LoadedDocument {
    if let Some(ruleset) = options.rule.map(|rule| rule.to_ruleset(pattern.edges)) {
        pattern = pattern.with_rule(ruleset.rule);
        pattern.edges = ruleset.edges;
    }
    LoadedDocument {
        document: Document { pattern, metadata },
        original: OriginalFile::default(),
        warnings: Vec::new(),
        is_matrix: false,
        names_rule: true,
    }
}

/// Returns `path` as it should be shown to the user.
pub fn display_name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { one_line(&path.to_string_lossy()) }
}

/// Returns `path` if it is the name of a library pattern, a soup or a daily puzzle, and no file has that name.
pub fn library_name(path: &Path) -> Option<&str> {
    path.to_str().filter(|name| {
        let is_made = daily::day_named(name).is_some() || CatagolueSoup::named(name).is_some();
        !path.exists() && (is_made || library::find(name).is_some())
    })
}

/// Returns whether writing `output` would replace `input`, which may have another name or be `-`.
pub fn is_same_file(input: &Path, output: &Path) -> bool {
    // Opening a pipe to look at it could wait for ever.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let input = if input == "-" { Handle::stdin().ok() } else { handle(input) };
    input.is_some() && input == handle(output)
}

/// Reads the pattern that `path` names.
pub fn open(path: &Path, options: ReadOptions) -> Result<LoadedDocument, OpenError> {
    open_with(|| File::open(path), path, options)
}

/// Reads a pattern like [`open`], but opens the file with `open_file`. A browser needs this,
/// because it has no file system.
pub fn open_with<R: Read>(
    open_file: impl FnOnce() -> io::Result<R>,
    path: &Path,
    options: ReadOptions,
) -> Result<LoadedDocument, OpenError> {
    let pattern = open_content(open_file, path, options)?.into_pattern(options);
    pattern.map_err(|error| OpenError::Unreadable(display_name(path), error))
}

/// Reads the pattern or the lesson that `path` names. A name that ends in `.toml` says which it is.
pub fn open_content<R: Read>(
    open_file: impl FnOnce() -> io::Result<R>,
    path: &Path,
    options: ReadOptions,
) -> Result<Content, OpenError> {
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let content = match (path != "-").then(open_file) {
        None => Content::read(io::stdin().lock(), options),
        Some(Ok(file)) if is_toml => Lesson::read(file).map(Content::Lesson).map_err(Into::into),
        Some(Ok(file)) => Content::read(file, options),
        Some(Err(error)) => match library_name(path) {
            Some(name) if let Some(entry) = library::find(name) => {
                Content::read(&*entry.rle(), options)
            }
            Some(name) => Content::read(name.as_bytes(), options),
            None if error.kind() == io::ErrorKind::NotFound => {
                return Err(OpenError::Missing(display_name(path)));
            }
            None => Err(ReadError::from(error).into()),
        },
    };
    content.map_err(|error| OpenError::Unreadable(display_name(path), error))
}
