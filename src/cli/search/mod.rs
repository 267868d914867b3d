//! `lifescope search`: run many soups, and count what they leave.

mod report;

use std::{
    collections::BTreeMap,
    io::Write,
    num::NonZero,
    ops::ControlFlow,
    sync::{
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc,
    },
    thread,
};

use rand::TryRng;

use super::{CliError, print, print_json, print_message, signals, with_progress};
use crate::{
    life::{CatagolueSoup, Edges, Rule, Ruleset, SoupNameError, SoupSymmetry},
    progress::Progress,
    search::{Search, SearchError, SoupResult, Tally},
    text::{counted, parse_count},
};

/// The soups that a thread takes at a time. It is fixed, so that no result depends on the threads.
const BATCH: u64 = 100;
/// A search stops at this many kinds of object, which bounds its memory.
const MAX_KINDS: usize = 1_000_000;

#[derive(clap::Args)]
pub struct SearchArgs {
    /// The number of soups: 1000, 1e6 or 2^20
    #[arg(long, value_name = "N", default_value = "10000", value_parser = parse_count)]
    soups: u64,
    /// Each soup's seed is this, followed by 0, 1, 2 and so on [default: a random one]
    #[arg(long, value_name = "ROOT", value_parser = parse_root)]
    seed: Option<String>,
    /// One of Catagolue's symmetries, such as C2_4, D2_+1 or D8_1
    #[arg(long, value_name = "NAME", default_value_t)]
    symmetry: SoupSymmetry,
    /// A rule of two states, such as B36/S23 or HighLife [default: Life]
    #[arg(long, value_name = "R")]
    rule: Option<Ruleset>,
    /// [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the census as one JSON object
    #[arg(long)]
    json: bool,
    /// Print one JSON line for each soup instead
    #[arg(long, conflicts_with = "json")]
    each: bool,
}

fn parse_root(root: &str) -> Result<String, SoupNameError> {
    CatagolueSoup::check_seed(&format!("{root}{}", u64::MAX))?;
    Ok(root.into())
}

/// The results of consecutive soups.
struct Batch {
    tally: Tally,
    /// The output of `--each`.
    lines: Vec<u8>,
}

pub fn execute(args: SearchArgs) -> Result<(), CliError> {
    let Ruleset { rule, edges } = args.rule.unwrap_or_default();
    if edges != Edges::OPEN {
        return Err(CliError::Usage(
            "soups are searched on the open plane, so --rule takes no edges",
        ));
    }
    // Each soup has one thread, however large it grows.
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let random_root = || Search::root_from(rand::rngs::SysRng.try_next_u64().unwrap_or_default());
    let search = Search::new(args.seed.clone().unwrap_or_else(random_root), args.symmetry, rule)?;
    let tally = with_progress("soups", |progress| args.run(&search, progress))?;
    if args.json {
        print_json(&report::SearchJson::new(&search, &tally))?;
    } else if !args.each {
        print(|out| Ok(report::write_text(out, &search, &tally)?))?;
    }
    match why_cut_short(&tally, search.rule()) {
        Some(error) => return Err(error.into()),
        None if signals::is_interrupted() => {
            print_message(format_args!("stopped after {}", counted(tally.soups, "soup")))
        }
        None => {}
    }
    Ok(())
}

fn why_cut_short(tally: &Tally, rule: Rule) -> Option<SearchError> {
    match tally.is_explosive() {
        true => Some(SearchError::Explosive(rule)),
        false => (tally.objects.len() >= MAX_KINDS).then_some(SearchError::TooManyKinds),
    }
}

impl SearchArgs {
    /// Hands out batches to the threads, and adds up their results in order.
    fn run(&self, search: &Search, progress: &Progress) -> Result<Tally, CliError> {
        signals::finish_on_interrupt();
        progress.set_total(self.soups);
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let threads = self.threads.map_or_else(cores, usize::from);
        let next_soup = &AtomicU64::new(0);
        let lifespan_to_beat = &AtomicU64::new(0);
        thread::scope(|scope| {
            // The threads wait if their output is not being read, and end once it is dropped.
            let (sender, batches) = mpsc::sync_channel(threads);
            for sender in vec![sender; threads] {
                let work = move || {
                    while let first = next_soup.fetch_add(BATCH, Relaxed)
                        && first < self.soups
                        && !signals::is_interrupted()
                    {
                        let batch =
                            self.run_batch(search, first, lifespan_to_beat.load(Relaxed), progress);
                        if sender.send((first, batch)).is_err() {
                            return;
                        }
                    }
                };
                thread::Builder::new().spawn_scoped(scope, work).map_err(CliError::Thread)?;
            }
            let mut total = Tally::default();
            let mut early = BTreeMap::new();
            let printed = print(|out| {
                for (first, batch) in batches {
                    early.insert(first, batch);
                    while let Some(Batch { tally, lines }) = early.remove(&(total.soups)) {
                        out.write_all(&lines)?;
                        out.flush()?;
                        total.merge(tally);
                        progress.set_done(total.soups);
                        lifespan_to_beat.store(total.lifespan_to_beat(), Relaxed);
                        if why_cut_short(&total, search.rule()).is_some() {
                            return Ok(());
                        }
                    }
                }
                Ok(())
            });
            progress.cancel();
            printed.map(|()| total)
        })
    }

    /// Runs the batch that begins at `first`. Only an interruption leaves it unfinished, unless the
    /// rule has proved explosive within the first batch.
    fn run_batch(
        &self,
        search: &Search,
        first: u64,
        lifespan_to_beat: u64,
        progress: &Progress,
    ) -> Batch {
        let mut lines = Vec::new();
        let visit = |result: &SoupResult, tally: &Tally| {
            if self.each {
                report::write_soup(&mut lines, search, result);
            }
            let is_over = signals::is_interrupted()
                || progress.is_cancelled()
                || first == 0 && tally.is_explosive();
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let indices = first..self.soups.min(first + BATCH);
        let tally = search.run(indices, (!self.each).then_some(lifespan_to_beat), visit);
        Batch { tally, lines }
    }
}
