//! Reads what differs in the board files of earlier releases.
//!
//! - Version 5 has a [`Summary`] as its first line, and its few details in the second. All of its
//!   cells are inline, and it has no undone edits.
//! - Version 4 also has every MAP rule in reading order, and does not say what was left unread in
//!   the board's own file.
//! - Version 3 also has only two states, and version 2 also has no macrocell.
//! - Version 1, `*.rle`, is plain RLE of the present, with its version as the first comment.
//!
//! None of them says where its board came from, so each counts as the user's work.

use std::io::Read;

use serde::Deserialize;

use super::format::{Header, StorageError, StoredEdit, parse_document, parse_json};
use crate::{
    app::{
        boards::{backing_file::BackingFile, details::Details, summary::Summary},
        view::SavedView,
    },
    formats::{Document, ReadError},
    life::{MemoryLimit, Ruleset, timeline::Recording},
};

const MARK_OF_VERSION_1: &str = "Lifescope autosave, version ";

/// Makes a header from the two lines of JSON that versions 2 to 5 begin with.
pub fn header(version: u32, first_line: &[u8], second_line: &[u8]) -> Result<Header, StorageError> {
    #[derive(Deserialize)]
    struct SecondLine {
        file: Option<BackingFile>,
        is_unsaved: bool,
        view: Option<SavedView>,
        edits: Vec<StoredEdit>,
    }
    let SecondLine { file, is_unsaved, view, edits } = parse_json(second_line)?;
    let mut summary: Summary = parse_json(first_line)?;
    let rule = edits.iter().rev().find_map(|edit| edit.rule.as_deref());
    summary.set_rule(parse_ruleset(rule.ok_or(StorageError::Damaged)?, version)?.rule);
    summary.is_unsaved = is_unsaved;
    Ok(kept_header(version, summary, Details { file, view, ..Details::default() }))
}

pub fn header_of_version_1(Recording { metadata, present, .. }: &Recording) -> Header {
    let mut summary = Summary::default();
    summary.name = metadata.name.clone();
    summary.generation = present.generation();
    summary.set_rule(present.ruleset().rule);
    summary.set_cells(present);
    kept_header(1, summary, Details::default())
}

fn kept_header(version: u32, mut summary: Summary, details: Details) -> Header {
    summary.holds_work = true;
    let details = Details { is_kept: true, ..details };
    Header { version, summary, details, cell_files: Vec::new(), needs_origin: false }
}

pub fn parse_ruleset(text: &str, version: u32) -> Result<Ruleset, ReadError> {
    let ruleset: Ruleset = text.parse()?;
    if version > 4 || !text.starts_with("MAP") || ruleset.rule.has_extra_states() {
        return Ok(ruleset);
    }
    // A table is in reading order whenever its number of states follows it.
    let table = text.split_once(':').map_or(text, |(table, _)| table);
    Ok(Ruleset { rule: format!("{table}/2").parse()?, ..ruleset })
}

pub fn read_version_1(mut file: impl Read, limit: MemoryLimit) -> Result<Recording, StorageError> {
    let mut text = Vec::new();
    file.read_to_end(&mut text)?;
    let is_complete = text.trim_ascii_end().ends_with(b"!");
    let Document { pattern, mut metadata } = parse_document(text, limit)?;
    let mark = metadata.comments.iter().position(|line| line.starts_with(MARK_OF_VERSION_1));
    let mark = mark.filter(|_| is_complete).ok_or(StorageError::Damaged)?;
    if metadata.comments.remove(mark) != format!("{MARK_OF_VERSION_1}1") {
        return Err(StorageError::Newer);
    }
    Ok(Recording::new(pattern, metadata, limit))
}
