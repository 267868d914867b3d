//! Reads `assets/patterns/lexicon.tsv`, whose first lines give its source and its columns.

use super::Claim;

/// The credit that the Lexicon's licence asks for wherever its patterns go.
pub const CREDIT: &str = "From Stephen Silver's Life Lexicon, CC BY-SA 3.0";

/// One row. Its cells stay text until they are needed, so the table is quick to read.
#[derive(Clone, Copy, Default)]
pub struct LexiconRow {
    /// The name as it stands within a sentence.
    pub name: &'static str,
    other_names: &'static str,
    pub discoverer: Option<&'static str>,
    pub year: Option<&'static str>,
    pub apgcode: Option<&'static str>,
    /// The claim and the RLE, unless the pattern has a file of its own.
    pub pattern: Option<(Claim, &'static str)>,
}

impl LexiconRow {
    pub fn other_names(self) -> impl Iterator<Item = &'static str> {
        self.other_names.split_terminator("; ")
    }

    fn parse(line: &'static str) -> Option<Self> {
        let columns = Vec::from_iter(line.split('\t'));
        let [name, other_names, discoverer, year, apgcode, claim, cells] = columns[..] else {
            return None;
        };
        let [discoverer, year, apgcode] =
            [discoverer, year, apgcode].map(|text| Some(text).filter(|text| !text.is_empty()));
        let pattern =
            if cells.is_empty() { None } else { Some((serde_json::from_str(claim).ok()?, cells)) };
        Some(Self { name, other_names, discoverer, year, apgcode, pattern })
    }
}

/// Returns every row, or `None` if one is malformed.
pub fn rows() -> Option<Vec<LexiconRow>> {
    let lines = include_str!("../../assets/patterns/lexicon.tsv").lines();
    lines.filter(|line| !line.starts_with('#')).map(LexiconRow::parse).collect()
}
