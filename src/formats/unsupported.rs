//! Recognises unsupported formats that look like cells, so that the error can name them.

use super::{
    characters::{normalise, strip_keyword},
    error::{ReadError, ReadErrorKind},
    life106,
    lines::{Line, Lines},
    matrix,
};

/// The keywords that start Golly's old `.table` and `.tree` files.
const RULE_TABLE_KEYWORDS: [&str; 4] = ["@TABLE", "@TREE", "n_states:", "num_states="];

/// Fails if one of `lines` is the header of a rule table or of a dblife file.
pub fn reject_by_header(mut lines: Lines) -> Result<(), ReadError> {
    let is_rule_table =
        |text| RULE_TABLE_KEYWORDS.iter().any(|keyword| strip_keyword(text, keyword).is_some());
    lines.try_for_each(|line| match line.text {
        text if is_rule_table(text) => {
            Err(ReadErrorKind::OtherFileType("a rule table without its first line, \"@RULE name\"")
                .into())
        }
        // A dblife file gives its offset on a line such as `2k8h@!`.
        text if text.ends_with("h@!") => Err(line.error(ReadErrorKind::Dblife)),
        _ => Ok(()),
    })
}

/// Returns a more helpful error for an unreadable `text`, if all of it is in an unsupported format.
pub fn diagnose(text: &Lines) -> Option<ReadError> {
    diagnose_coordinates(text).or_else(|| diagnose_dblife(text))
}

/// Recognises pairs of numbers with no header. They are refused because they could be x and y, row
/// and column, or a damaged matrix two cells wide.
fn diagnose_coordinates(text: &Lines) -> Option<ReadError> {
    let mut content = text.clone().filter(Line::is_content);
    let are_pairs = content.clone().all(|line| life106::is_pair(&normalise(line.text)));
    let mut non_matrix_lines =
        content.clone().filter(|line| !matrix::is_row(&normalise(line.text)));
    non_matrix_lines.nth(1).filter(|_| are_pairs)?;
    Some(content.next()?.error(ReadErrorKind::BareCoordinates))
}

/// Recognises dblife, which is plaintext with counts, such as `12.3O`.
fn diagnose_dblife(text: &Lines) -> Option<ReadError> {
    let mut content = text.clone().filter(Line::is_content);
    let is_picture = content
        .clone()
        .all(|line| line.text.chars().all(|c| c.is_ascii_digit() || ".O*".contains(c)));
    let has_count = |line: &Line| {
        line.text
            .as_bytes()
            .windows(2)
            .any(|pair| matches!(pair, [b'2'..=b'9', b'.' | b'O' | b'*']))
    };
    let has_header = text.peek_non_blank()?.text.starts_with('!');
    Some(content.find(has_count).filter(|_| is_picture && has_header)?.error(ReadErrorKind::Dblife))
}
