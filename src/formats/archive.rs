//! Reads a zip archive that holds one pattern, and perhaps its rule table.

use std::io::Cursor;

use zip::ZipArchive;

use super::{
    decode::decode_text,
    error::ReadErrorKind,
    format::{TABLE_ENDING, split_pattern_name},
};
use crate::{life::Bytes, text::excerpt};

pub const SIGNATURE: &[u8] = b"PK\x03\x04";

#[derive(Clone)]
pub struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    pub fn new(bytes: &'a [u8]) -> Result<Self, ReadErrorKind> {
        Ok(Self(ZipArchive::new(Cursor::new(bytes))?))
    }

    /// Returns the index and the name of each file, without its folders and without hidden files.
    fn files(&self) -> Vec<(usize, String)> {
        let file = |index| {
            let path = self.0.name_for_index(index)?.ok()?;
            let name = path.rsplit(['/', '\\']).next()?;
            (!name.is_empty() && !name.starts_with('.')).then(|| (index, name.to_owned()))
        };
        (0..self.0.len()).filter_map(file).collect()
    }

    /// Returns the text of the only pattern, or else that of the only rule table.
    pub fn main_text(&self, limit: Bytes) -> Result<String, ReadErrorKind> {
        // A text file beside a pattern is its description.
        let preference = |name: &str| match split_pattern_name(name) {
            Some((_, ending)) => {
                Some(u8::from([".txt", ".json"].contains(&&*ending.to_ascii_lowercase())) * 2)
            }
            None => name.ends_with(TABLE_ENDING).then_some(1),
        };
        let mut files = self.files();
        let best = files.iter().filter_map(|(_, name)| preference(name)).min();
        files.retain(|(_, name)| best.is_some() && preference(name) == best);
        match &files[..] {
            [] => Err(ReadErrorKind::NoneInArchive),
            [(index, _)] => self.text(*index, limit),
            [(_, first), ..] => {
                Err(ReadErrorKind::SeveralInArchive { count: files.len(), first: excerpt(first) })
            }
        }
    }

    /// Returns the text of the file that has this `name`, in any folder.
    pub fn text_named(&self, name: &str, limit: Bytes) -> Option<Result<String, ReadErrorKind>> {
        let (index, _) = self.files().into_iter().find(|(_, own)| own == name)?;
        Some(self.text(index, limit))
    }

    fn text(&self, index: usize, limit: Bytes) -> Result<String, ReadErrorKind> {
        decode_text(self.0.clone().by_index(index)?, limit)
    }
}
