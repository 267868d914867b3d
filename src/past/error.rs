//! The reasons why no past was found. Each claims only what the search has proved.

use crate::{
    life::LimitError,
    text::{counted, with_commas},
};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NoPast {
    #[error(
        "a past can be found only under a Life-like rule with two states, and without barriers"
    )]
    ManyStates,
    #[error(
        "it is too large to try. The search takes up to {} cells, counting the dead ones around it, and each generation anew",
        with_commas(*.0)
    )]
    TooLarge(u64),
    #[error("{} no pattern{} becomes it{}",
        if *.generations == 1 { "it is a Garden of Eden:" } else { "it is proved that" },
        if *.has_edges { " on this board" } else { "" },
        if *.generations == 1 { String::new() } else { format!(" in {generations} generations") }
    )]
    Impossible { generations: u64, has_edges: bool },
    #[error("it has no other past on this board")]
    NoOther,
    #[error(
        "it has no {}past within {} of it, though there may be a wider one",
        if *.has_others { "other " } else { "" },
        counted(*.margin, "cell")
    )]
    NoneWithin { margin: u64, has_others: bool },
    #[error("this is the smallest past that stays within {} of your pattern", counted(*.margin, "cell"))]
    NoneSmaller { margin: u64 },
    #[error(
        "the search gave up after {seconds} s{}",
        .none_within.map(|margin| format!(", having ruled out only a past within {} of it", counted(margin, "cell"))).unwrap_or(", and there may still be such a past".into())
    )]
    GaveUp { seconds: u64, none_within: Option<u64> },
    #[error("the solver's answer did not become it when it was run")]
    FailedCheck,
    #[error(transparent)]
    Limit(#[from] LimitError),
}

impl NoPast {
    /// Whether the search has proved something, rather than failed.
    pub fn is_proof(&self) -> bool {
        matches!(
            self,
            Self::Impossible { .. }
                | Self::NoOther
                | Self::NoneWithin { .. }
                | Self::NoneSmaller { .. }
        )
    }
}
