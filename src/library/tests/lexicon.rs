//! Computes the claim and the apgcode of each pattern in the Lexicon's table, by running it.

use super::*;
use crate::{
    analysis::Identification,
    life::{Cells, naive},
};

const LIMITS: IdentifyLimits =
    IdentifyLimits { max_generations: 60_000, max_growth: 10_000, memory: MemoryLimit::DEFAULT };
/// A pattern that `identify` cannot classify is only said to be changing for this long.
const UNSETTLED_FOR: u64 = 1000;

/// Returns what a pattern does, and its apgcode if it is one object.
pub fn computed_claim(pattern: &Pattern) -> (Claim, Option<String>) {
    let result = identify(pattern, LIMITS, &Progress::default()).unwrap();
    let claim = match (result.behaviour, &result.growth) {
        (Behaviour::Periodic(Cycle { period, displacement: Offset { dx, dy } }), _) => {
            let cells = [dx.abs().max(dy.abs()), dx.abs().min(dy.abs())];
            let claim = if cells == [0, 0] {
                Claim::Period(period)
            } else {
                Claim::Travels { cells, period }
            };
            let only = Some(&result.census.objects).filter(|objects| objects.len() == 1);
            return (claim, only.map(|objects| objects[0].apgcode().into()));
        }
        (_, Some(growth)) if growth.cycle.moves() => Claim::Puffs(growth.cycle.period),
        (_, Some(growth)) => Claim::Fires(growth.cycle.period),
        (Behaviour::DiesOut, _) => Claim::Dies(result.lifespan),
        (Behaviour::Unsettled, _) => Claim::Lasts(result.lifespan.min(UNSETTLED_FOR)),
        _ if let Some(claim) = reflector_or_eater(pattern, &result) => claim,
        _ if pattern.population() <= 20 && result.lifespan >= 100 => {
            Claim::Settles(result.lifespan)
        }
        _ => conduit(pattern).unwrap_or(Claim::Reacts(result.lifespan)),
    };
    (claim, None)
}

fn after(cells: Cells, generations: u64) -> Cells {
    let mut universe = Universe::new(&cells.into());
    universe.advance(generations).unwrap();
    universe.live_cells()
}

/// Returns the spaceships that `cells` consist of, or `None` if they hold anything else.
fn only_spaceships(cells: Cells, generation: u64) -> Option<Vec<Object>> {
    let census = Census::take(&Pattern { generation, ..cells.into() }, 4, u64::MAX);
    let is_clean =
        census.changing_cells == 0 && census.spaceships().count() == census.objects.len();
    is_clean.then_some(census.objects)
}

/// Tests whether the pattern is spaceships and a device that turns or eats the first of them.
fn reflector_or_eater(pattern: &Pattern, result: &Identification) -> Option<Claim> {
    let device = |generation| result.census.stationary_cells_at(generation);
    let period = find_cycle(&device(0).into(), 1000)?.period;
    // A diagram may leave out an oscillator's sparks.
    let missing = device(0).without(&pattern.live()).population();
    let inputs = only_spaceships(pattern.live().without(&device(0)), 0)?;
    let input = inputs.first().filter(|_| 5 * missing < device(0).population())?;
    let outputs_for = |delays: &[u64]| {
        let mut cells = device(0);
        cells.add(&delays.iter().flat_map(|delay| input.cells_at(delay.wrapping_neg())).collect());
        let end = delays[delays.len() - 1] + result.lifespan + 100;
        let cells = after(cells, end);
        let is_restored = device(end).without(&cells).is_empty();
        only_spaceships(cells.without(&device(end)), end).filter(|_| is_restored)
    };
    let outputs = outputs_for(&[0])?;
    let works = |spacing: &u64| {
        let both = outputs_for(&[0, *spacing]);
        both.is_some_and(|both| {
            both.len() == 2 * outputs.len()
                && both.iter().all(|ship| ship.cycle() == outputs[0].cycle())
        })
    };
    let spacings = (1..=(result.lifespan + 40).div_ceil(period)).rev().map(|count| count * period);
    let recovery = spacings.take_while(works).last()?;
    match &outputs[..] {
        [] => Some(Claim::Eats { period, recovery }),
        [output] if output.apgcode() == input.apgcode() && output.cycle() != input.cycle() => {
            let is_reversed = output.cycle().displacement == -input.cycle().displacement;
            Some(Claim::Reflects { degrees: if is_reversed { 180 } else { 90 }, period, recovery })
        }
        _ => None,
    }
}

/// Tests whether the pattern holds one Herschel, and another soon appears.
fn conduit(pattern: &Pattern) -> Option<Claim> {
    let herschel = naive::drawn("O../OOO/O.O/..O");
    let shapes = Vec::from_iter(Rule::LIFE.symmetries().map(|turn| turn.apply_to_cells(&herschel)));
    let has_herschel = |cells: &Cells| {
        let is_alone_at = |shape: &Cells, cell: Pos| {
            let by = cell - shape.iter().next().unwrap();
            shape.iter().all(|own| cells.contains(own + by))
                && cells.within(shape.bounds().unwrap().moved(by).grown(1)) == shape.moved(by)
        };
        cells.iter().any(|cell| shapes.iter().any(|shape| is_alone_at(shape, cell)))
    };
    let start = Some(pattern.live().into_owned()).filter(has_herschel)?;
    let later = std::iter::successors(Some(start), |cells| Some(after(cells.clone(), 1)));
    let mut times = (0..=250).zip(later).skip(1);
    times.find(|(_, cells)| has_herschel(cells)).map(|(time, _)| Claim::Conducts(time))
}

fn from_table() -> impl Iterator<Item = &'static LibraryEntry> {
    entries().filter(|entry| entry.row.pattern.is_some())
}

#[test]
fn every_row_has_the_claim_and_the_apgcode_that_its_cells_give() {
    let mut corrections = String::new();
    for entry in from_table() {
        let (claim, apgcode) = computed_claim(entry.pattern());
        if (claim, apgcode.as_deref()) != (entry.claim, entry.row.apgcode) {
            let claim = serde_json::to_string(&claim).unwrap();
            corrections +=
                &format!("{}\t{}\t{claim}\n", entry.row.name, apgcode.unwrap_or_default());
        }
    }
    assert!(corrections.is_empty(), "the rows should say:\n{corrections}");
}

#[test]
fn every_row_is_listed_once() {
    let rows = super::super::lexicon::rows().unwrap().len();
    assert_eq!(entries().filter(|entry| !entry.row.name.is_empty()).count(), rows);
    assert!(rows >= 650);
}

#[test]
fn the_naive_rule_agrees_with_every_period() {
    for entry in from_table() {
        let Some(Cycle { period, displacement }) = entry.claim.cycle() else { continue };
        let start = entry.pattern();
        let end = (0..period).fold(start.clone(), |pattern, _| naive::step(&pattern));
        let Offset { dx, dy } = end.bounds().unwrap().min - start.bounds().unwrap().min;
        assert_eq!(*end.live(), start.live().moved(Offset::new(dx, dy)), "{}", entry.slug);
        assert_eq!(Offset::new(dx.abs().max(dy.abs()), dx.abs().min(dy.abs())), displacement);
    }
}

/// The repeat times and the conduits' delays are those that the Lexicon states.
#[test]
fn computed_times_are_the_published_ones() {
    for (slug, time) in
        [("snark", 43), ("rectifier", 106), ("boojum-reflector", 202), ("p4-reflector", 52)]
    {
        let claim = find(slug).unwrap().claim;
        assert!(matches!(claim, Claim::Reflects { recovery, .. } if recovery == time), "{slug}");
    }
    for (slug, time) in [("r64", 64), ("fx77", 77), ("l112", 112), ("f117", 117), ("r190", 190)] {
        assert_eq!(find(slug).unwrap().claim, Claim::Conducts(time));
    }
}

/// The toad is flipped every 30 generations, so its neighbours' periods do not give the whole one.
#[test]
fn a_toad_flipper_has_period_60() {
    let result = find("toad-flipper").unwrap().pattern().identify().unwrap();
    assert_eq!(result.behaviour.period(), Some(60));
}

#[test]
fn a_reflector_is_stamped_without_its_glider() {
    let snark = find("snark").unwrap();
    let stamp = snark.stamp_cells().live;
    assert_eq!(after(stamp.clone(), 1), stamp);
    assert_eq!(snark.pattern().live().without(&stamp).population(), 5);
}

/// The census has the limits of the window's, which gives the names that hovering shows.
#[test]
fn the_windows_census_names_nearly_every_single_object() {
    let singles = Vec::from_iter(entries().filter(|entry| entry.row.apgcode.is_some()));
    let is_named = |entry: &&&LibraryEntry| {
        let census = Census::take(entry.pattern(), 256, 1_000_000);
        matches!(&census.objects[..], [object] if object.name().is_some())
    };
    let unnamed =
        Vec::from_iter(singles.iter().filter(|entry| !is_named(entry)).map(|entry| &entry.slug));
    assert!(singles.len() >= 340 && unnamed == ["60p312"], "{} {unnamed:?}", singles.len());
}

#[test]
fn an_emitter_is_not_named_after_an_example_or_a_seed() {
    let name =
        |slug| name_of_growth(&find(slug).unwrap().pattern().identify().unwrap().growth.unwrap());
    assert_eq!(
        ["p22-gun", "infinite-growth-example", "time-bomb"].map(name),
        [Some("p22 gun"), Some("Stabilized switch engine"), None]
    );
}
