//! What the subcommands say about History's marks, which only the grid can carry.

use super::{CliError, options::ReadArgs, print_message};
use crate::{
    formats::{DocumentPart, LoadedDocument},
    life::{CellState, Rule, RuleFamily, engine::State},
};

/// Generations times tiles, from which a run is worth a word about a faster way.
const LONG_RUN: u64 = 10_000_000;
/// A small pattern may grow to this many tiles.
const FEWEST_TILES: u64 = 1000;

/// Refuses a pattern whose marks did not fit in memory, unless another rule was asked for.
pub fn check_marks_were_read(loaded: &LoadedDocument, reading: ReadArgs) -> Result<(), CliError> {
    match reading.rule.is_none() && loaded.original.unread.contains(&DocumentPart::Marks) {
        true => {
            let rule = plain_name(loaded.document.state.ruleset.rule);
            Err(CliError::MarksTooLarge(reading.limit().exceeded_error(), rule))
        }
        false => Ok(()),
    }
}

pub fn has_marks(state: &State) -> bool {
    matches!(state.ruleset.rule.family, RuleFamily::History | RuleFamily::Barriers)
}

pub fn warn_if_slow(state: &State, generations: u64) {
    let work = generations.saturating_mul(state.cells.tile_count().max(FEWEST_TILES));
    if has_marks(state) && work >= LONG_RUN {
        let rule = plain_name(state.ruleset.rule);
        let barriers = if state.cells.has_plane(CellState::BARRIER_PLANE) {
            ", as if no barrier were there"
        } else {
            ""
        };
        print_message(format_args!(
            "note: HashLife cannot carry History's marks. --rule {rule} is faster, and gives the live cells alone{barriers}"
        ));
    }
}

fn plain_name(rule: Rule) -> String {
    if rule.two_state() == Rule::LIFE { "Life".into() } else { rule.two_state().to_string() }
}
