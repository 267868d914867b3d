//! The subcommands' errors and notes about History's marks, which only the grid engine can run.

use super::{CliError, options::ReadArgs, print_message};
use crate::{
    formats::{DocumentPart, LoadedDocument},
    life::{CellState, Pattern, Rule, RuleFamily},
};

/// The product of generations and tiles from which a run gets a note about a faster way.
const SLOW_RUN_WORK: u64 = 10_000_000;
/// A pattern is assumed to have at least this many tiles, since a small one may grow.
const MIN_ASSUMED_TILES: u64 = 1000;

/// Refuses a pattern whose marks did not fit in memory, unless another rule was asked for.
pub fn check_marks_were_read(loaded: &LoadedDocument, read_args: ReadArgs) -> Result<(), CliError> {
    if read_args.rule.is_none() && loaded.original.unread.contains(&DocumentPart::Marks) {
        let rule = two_state_name(loaded.document.pattern.rule);
        return Err(CliError::MarksTooLarge(read_args.limit().exceeded_error(), rule));
    }
    Ok(())
}

pub fn has_marks(pattern: &Pattern) -> bool {
    matches!(pattern.rule.family, RuleFamily::History | RuleFamily::Barriers)
}

/// Suggests the two-state rule if marks would keep a long run off HashLife.
pub fn warn_if_slow(pattern: &Pattern, generations: u64) {
    let work = generations.saturating_mul(pattern.cells.tile_count().max(MIN_ASSUMED_TILES));
    if has_marks(pattern) && work >= SLOW_RUN_WORK {
        let rule = two_state_name(pattern.rule);
        let barriers = if pattern.cells.has_plane(CellState::BARRIER_PLANE) {
            ", as if no barrier were there"
        } else {
            ""
        };
        print_message(format_args!(
            "note: HashLife cannot carry History's marks. --rule {rule} is faster, and gives the live cells alone{barriers}"
        ));
    }
}

fn two_state_name(rule: Rule) -> String {
    if rule.two_state() == Rule::LIFE { "Life".into() } else { rule.two_state().to_string() }
}
