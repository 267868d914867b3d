//! What the subcommands say about History's marks, which only the grid can carry.

use super::{Failure, options::Reading, tell};
use crate::{
    formats::{Loaded, Part},
    life::{Afterlife, Ink, Rule, engine::State},
};

/// Generations times tiles, from which a run is worth a word about a faster way.
const LONG_RUN: u64 = 10_000_000;
/// A small pattern may grow to this many tiles.
const FEWEST_TILES: u64 = 1000;

/// Refuses a pattern whose marks did not fit in memory, unless another rule was asked for.
pub fn check_kept(loaded: &Loaded, reading: Reading) -> Result<(), Failure> {
    match reading.rule.is_none() && loaded.original.unread.contains(&Part::Marks) {
        true => {
            let rule = plain_name(loaded.document.state.ruleset.rule);
            Err(Failure::Marks(reading.limit().exceeded(), rule))
        }
        false => Ok(()),
    }
}

pub fn are_carried(state: &State) -> bool {
    matches!(state.ruleset.rule.afterlife, Afterlife::History | Afterlife::Barriers)
}

pub fn advise_on_long_run(state: &State, generations: u64) {
    let work = generations.saturating_mul(state.body.tile_count().max(FEWEST_TILES));
    if are_carried(state) && work >= LONG_RUN {
        let rule = plain_name(state.ruleset.rule);
        let barriers =
            if state.body.has_plane(Ink::BARRIER) { ", as if no barrier were there" } else { "" };
        tell(format_args!(
            "note: HashLife cannot carry History's marks. --rule {rule} is faster, and gives the live cells alone{barriers}"
        ));
    }
}

fn plain_name(rule: Rule) -> String {
    if rule.plain() == Rule::LIFE { "Life".into() } else { rule.plain().to_string() }
}
