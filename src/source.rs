//! Opens the FILE argument of the command line, which is a path, `-` for standard input, the
//! name of a library pattern, or that of a soup or a daily puzzle. A lesson is told from a pattern by its content.

use std::{
    io::{self, Read},
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::{
    formats::{
        Document, FileOpener, LoadedDocument, OriginalFile, ReadError, ReadErrorKind, ReadOptions,
        SourceText,
    },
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
    /// A rule table without a pattern.
    Table(Rule),
}

impl Content {
    /// Reads all of `source`. `open` is for the files of rule tables.
    pub fn read(
        source: impl Read,
        options: &ReadOptions,
        open: FileOpener,
    ) -> Result<Self, ContentError> {
        let source = SourceText::read(source, options.memory_limit)?;
        let text = &source.text;
        // A longer text may be a pattern after a remark that begins in the same way.
        if let Some(soup) = CatagolueSoup::named(text).filter(|_| !text.trim().contains('\n')) {
            let soup = soup?;
            let metadata = Metadata::named(soup.to_string());
            return Ok(Self::Pattern(
                made_document(soup.pattern(Rule::LIFE), metadata, options).into(),
            ));
        }
        Ok(match daily::day_named(&text[..text.floor_char_boundary(40)]) {
            Some(day) if text.len() <= 40 => Self::Lesson(Lesson::Puzzle(daily::puzzle(day?)?)),
            _ if Lesson::is_written_in(text) => Self::Lesson(Lesson::parse(text)?),
            _ => match source.parse(options, open) {
                Err(ReadError { kind: ReadErrorKind::TableAlone(rule), .. }) => Self::Table(*rule),
                loaded => Self::Pattern(loaded?.into()),
            },
        })
    }

    /// Returns the pattern, or the board that a puzzle begins with.
    fn into_pattern(self, options: &ReadOptions) -> Result<LoadedDocument, ContentError> {
        let puzzle = match self {
            Self::Pattern(loaded) => return Ok(*loaded),
            Self::Lesson(Lesson::Puzzle(puzzle)) => puzzle,
            Self::Table(rule) => {
                return Err(ReadError::from(ReadErrorKind::TableAlone(rule.into())).into());
            }
            Self::Lesson(_) => return Err(ContentError::SeveralBoards),
        };
        let metadata =
            Metadata { annotations: puzzle.annotations.clone(), ..Metadata::named(&puzzle.title) };
        Ok(made_document(puzzle.pattern_with(&Cells::default()), metadata, options))
    }
}

/// Returns a pattern that no file holds, as if it had been read with `options`.
fn made_document(
    mut pattern: Pattern,
    metadata: Metadata,
    options: &ReadOptions,
) -> LoadedDocument {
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
pub fn open(
    open: FileOpener,
    path: &Path,
    options: &ReadOptions,
) -> Result<LoadedDocument, OpenError> {
    let pattern = open_content(open, path, options)?.into_pattern(options);
    pattern.map_err(|error| OpenError::Unreadable(display_name(path), error))
}

/// Returns the folder in which a rule table beside `path` would be.
pub fn folder_of(path: &Path) -> Option<PathBuf> {
    path.parent().filter(|_| path != "-" && library_name(path).is_none()).map(Path::to_owned)
}

/// Reads the pattern or the lesson that `path` names. A name that ends in `.toml` says which it is.
pub fn open_content(
    open: FileOpener,
    path: &Path,
    options: &ReadOptions,
) -> Result<Content, OpenError> {
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let mut options = options.clone();
    options.table_folders.splice(..0, folder_of(path));
    let read = |source: &mut dyn Read| Content::read(source, &options, open);
    let content = match (path != "-").then(|| open(path)) {
        None => read(&mut io::stdin().lock()),
        Some(Ok(file)) if is_toml => Lesson::read(file).map(Content::Lesson).map_err(Into::into),
        Some(Ok(mut file)) => read(&mut file),
        Some(Err(error)) => match library_name(path) {
            // The library's patterns are for the built-in rules, whatever tables the user has.
            Some(name) if let Some(entry) = library::find(name) => {
                let options = ReadOptions { table_folders: Vec::new(), ..options };
                Content::read(&*entry.rle(), &options, open)
            }
            Some(name) => read(&mut name.as_bytes()),
            None if error.kind() == io::ErrorKind::NotFound => {
                return Err(OpenError::Missing(display_name(path)));
            }
            None => Err(ReadError::from(error).into()),
        },
    };
    content.map_err(|error| OpenError::Unreadable(display_name(path), error))
}
