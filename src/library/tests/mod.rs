//! Runs every library pattern against its claim, and tests names and search.

mod lexicon;

use std::collections::HashSet;

use super::*;
use crate::{
    analysis::{Behaviour, Census, Cycle, IdentifyLimits, Object, find_cycle, identify},
    assets,
    life::{Area, MemoryLimit, Offset, Rule, Universe, engine::Engine},
    progress::Progress,
};

/// Returns the entries that have a file of their own.
fn listed_in_index() -> impl Iterator<Item = &'static LibraryEntry> {
    entries().filter(|entry| entry.row.pattern.is_none())
}

fn populations(pattern: &Pattern, start: u64, interval: u64, count: usize) -> Vec<i64> {
    let mut universe = Universe::new(pattern);
    let mut after = |generations| {
        universe.advance(generations).unwrap();
        universe.live_count() as i64
    };
    std::iter::once(start).chain(std::iter::repeat(interval)).take(count).map(&mut after).collect()
}

/// Returns whether every generation has the same number of cells more than the one `period` before
/// it.
fn gains_evenly(pattern: &Pattern, period: u64) -> bool {
    let mut universe = Universe::new(pattern);
    universe.advance(7000).unwrap();
    let mut later = universe.pattern();
    // The puffer train leaves one pulsar near its start, whose population has its own period.
    let is_pulsar = |object: &Object| object.cycle().period == 3;
    let mut strays = Census::take(&later, 4, u64::MAX);
    strays.objects.retain(is_pulsar);
    *later.live_mut() = later.live().without(&strays.cells_at(later.generation, later.edges));

    let counts = populations(&later, 0, 1, 3 * period as usize);
    let gain = |(before, after): (&i64, &i64)| after - before;
    let gains: Vec<i64> = counts.iter().zip(&counts[period as usize..]).map(gain).collect();
    gains[0] > 0 && gains.iter().all(|&gain| gain == gains[0])
}

fn claim_holds(entry: &LibraryEntry) -> bool {
    let pattern = entry.pattern();
    let identified = || identify(pattern, IdentifyLimits::DEFAULT, &Progress::default()).unwrap();
    let cells_in_start_area_after = |generations| {
        let mut universe = Universe::new(pattern);
        universe.advance(generations).unwrap();
        universe.live_cells_within(pattern.live().bounds().unwrap())
    };
    match entry.claim {
        Claim::Period(period) => {
            find_cycle(pattern, 200) == Some(Cycle { period, displacement: Offset::ZERO })
        }
        Claim::Travels { cells, period } => find_cycle(pattern, 200).is_some_and(|cycle| {
            let (dx, dy) = (cycle.displacement.dx.abs(), cycle.displacement.dy.abs());
            cycle.period == period && [dx.max(dy), dx.min(dy)] == cells
        }),
        Claim::Fires(period) => {
            let first_return = (1..=period).find(|&time| {
                cells_in_start_area_after(4 * period + time)
                    == cells_in_start_area_after(4 * period)
            });
            gains_evenly(pattern, period)
                && first_return == Some(period)
                && !cells_in_start_area_after(4 * period).is_empty()
        }
        Claim::Puffs(period) => gains_evenly(pattern, period),
        Claim::Grows => {
            populations(pattern, 2000, 4000, 4).windows(2).all(|pair| pair[1] > pair[0] + 50)
        }
        Claim::Fills => {
            matches!(populations(pattern, 400, 400, 2)[..], [early, late] if late > 3 * early)
        }
        Claim::Settles(lifespan) => {
            matches!(identified(), report if report.lifespan == lifespan && report.population > 0)
        }
        Claim::Dies(lifespan) => {
            matches!(identified(), report if report.lifespan == lifespan && report.behaviour == Behaviour::DiesOut)
        }
        Claim::Copies(time) => {
            matches!(populations(pattern, 0, time, 2)[..], [one, two] if two == 2 * one)
        }
        Claim::Scene(scene) => {
            let in_view_after = |generations: f64| {
                let start = pattern.clone();
                let limit = MemoryLimit::DEFAULT;
                let later =
                    start.advanced(generations as u64, Engine::Auto, limit, &Progress::default());
                let view = entry.viewing_area().filter(|_| !scene.follows).unwrap_or(Area::WORLD);
                later.unwrap().cells.within(view).population()
            };
            // The view is checked ten seconds in, or sooner if that would take long to run.
            let generation = (10.0 * scene.speed).min(1500.0);
            in_view_after(generation) > 0 && !entry.thumbnail_cells().is_empty()
        }
        claim => lexicon::computed_claim(pattern).0 == claim,
    }
}

#[test]
fn every_pattern_does_what_is_claimed_for_it() {
    let false_claims: Vec<_> =
        listed_in_index().filter(|entry| !claim_holds(entry)).map(|entry| &entry.slug).collect();
    assert!(false_claims.is_empty(), "{false_claims:?}");
}

#[test]
fn every_file_is_listed_and_described() {
    assert!(entries().take(8).all(LibraryEntry::is_scene));
    assert_eq!(listed_in_index().count(), assets::PATTERNS.len());
    assert!(
        listed_in_index()
            .all(|entry| entry.metadata().name.is_some() && !entry.metadata().comments.is_empty())
    );
}

#[test]
fn every_periodic_pattern_is_named_in_any_phase() {
    for entry in listed_in_index().filter(|entry| entry.pattern().rule == Rule::LIFE) {
        let (Claim::Period(period) | Claim::Travels { period, .. }) = entry.claim else { continue };
        for phase in [0, 1, period / 3, period / 2] {
            let mut universe = Universe::new(entry.pattern());
            universe.advance(phase).unwrap();
            let census = Census::take(&universe.pattern(), 256, u64::MAX);
            let names: Vec<_> =
                census.objects.iter().map(|object| name_of(object.apgcode(), Rule::LIFE)).collect();
            assert_eq!(names, [Some(entry.name())], "phase {phase}");
        }
    }
}

#[test]
fn every_named_code_is_the_canonical_code_of_its_own_cells() {
    assert!(named_objects().len() >= 60 && named_objects()[0].name == "Block");
    for NamedObject { apgcode: code, cells, .. } in
        named_objects().iter().filter(|kind| kind.example.is_none())
    {
        let census = Census::take(&cells.clone().into(), 64, u64::MAX);
        assert_eq!(
            census.objects.iter().map(|object| object.apgcode()).collect::<Vec<_>>(),
            [*code]
        );
    }
}

#[test]
fn each_name_opens_one_pattern_in_any_spelling() {
    for entry in entries() {
        let names = [&*entry.slug, entry.name()].into_iter().chain(entry.other_names());
        for name in names.filter(|_| !entry.is_scene()) {
            assert_eq!(find(name).map(|found| &found.slug), Some(&entry.slug), "{name}");
        }
    }
    assert_eq!(
        HashSet::<_>::from_iter(entries().map(|entry| &entry.slug)).len(),
        entries().count()
    );
    for (typed, name) in [
        ("snark", "Snark"),
        ("eater-2", "Eater 2"),
        ("Eater2", "Eater 2"),
        ("lwss", "Lightweight spaceship"),
        ("dragon", "Dragon"),
        ("buckaroo", "Buckaroo"),
        ("fleet", "Fleet"),
    ] {
        assert_eq!(find(typed).unwrap().name(), name);
    }
    assert!(["", "-", "./acorn", "acorn.rle"].iter().all(|path| find(path).is_none()));
}

/// Returns the slugs that a search finds, with the best match first.
fn found(typed: &str) -> Vec<&'static str> {
    let query = Query::new(typed);
    let ranked = entries().filter_map(|entry| Some((query.rank(entry.search_text())?, entry)));
    let mut ranked = Vec::from_iter(ranked);
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, entry)| &*entry.slug).collect()
}

#[test]
fn search_finds_names_kinds_periods_speeds_and_apgcodes() {
    assert_eq!(found("GOSPER glider gun")[0], "gosper-glider-gun");
    assert_eq!(found("lwss")[0], "lightweight-spaceship");
    assert_eq!(found("snark")[0], "snark");
    assert_eq!(found("eater2"), ["eater-2"]);
    assert_eq!(found("c/7"), ["loafer", "lobster"]);
    assert_eq!(found("c orthogonal"), ["seeds-moon"]);
    assert_eq!(found("2c/7"), ["weekender"]);
    assert_eq!(found("xq4_153"), ["glider"]);
    assert!(found("spaceship c/4").contains(&"glider") && !found("c/6").contains(&"sir-robin"));
    for slug in ["snark", "buckaroo", "boojum-reflector", "p8-bumper"] {
        assert!(found("reflector").contains(&slug), "{slug}");
    }
    let period_30 = found("p30");
    assert!(period_30.contains(&"eureka") && period_30.contains(&"buckaroo"));
    assert!(period_30.iter().all(|slug| find(slug).unwrap().claim.period() == Some(30)));
    assert!(!found("p3").contains(&"eureka") && found("period 3").contains(&"pulsar"));
    assert!(found("zzz").is_empty());
}

#[test]
fn a_name_keeps_its_capitals_within_a_sentence() {
    let phrase = |slug| noun_phrase(find(slug).unwrap().row.apgcode.unwrap(), 1, Rule::LIFE);
    assert_eq!(
        ["block", "big-s", "canada-goose", "achims-p4"].map(phrase),
        ["a block", "a big S", "a Canada goose", "an Achim's p4"]
    );
}

#[test]
fn a_plural_name_takes_no_article() {
    let phrase = |slug| noun_phrase(find(slug).unwrap().row.apgcode.unwrap(), 1, Rule::LIFE);
    assert_eq!(
        ["moose-antlers", "cis-fuse-with-two-tails", "cross"].map(phrase),
        ["moose antlers", "a cis fuse with two tails", "a cross"]
    );
}
