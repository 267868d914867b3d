//! Puts the outcomes of an aim in words, and lists its shots by those words.

use serde::{Deserialize, Serialize};

use super::names::{describe_counts, noun_phrase};
use crate::{
    analysis::{AimOutcome, AimSearch, Object, ObjectCount, Shot, Stream, gcd},
    life::Offset,
    text::{capitalised, counted},
};

/// The shots that come to the same end.
#[derive(Clone, Serialize, Deserialize)]
pub struct ShotGroup {
    pub label: String,
    /// Simpler results have a lower rank.
    rank: u64,
    /// One shot for each way.
    pub ways: Vec<Shot>,
}

/// Groups of shots, with the simplest result first.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ShotList(pub Vec<ShotGroup>);

impl ShotList {
    pub fn new(shots: Vec<Shot>, search: &AimSearch) -> Self {
        let mut list = Self::default();
        for shot in shots {
            let label = describe(&shot.outcome, search);
            list.add(ShotGroup { label, rank: rank(&shot.outcome), ways: vec![shot] });
        }
        list
    }

    /// Adds further shots. The ways that a group already has keep their places.
    pub fn add(&mut self, mut group: ShotGroup) {
        match self.0.iter_mut().find(|known| known.label == group.label) {
            Some(known) => {
                group.ways.retain(|shot| known.ways.iter().all(|other| other.way != shot.way));
                known.ways.append(&mut group.ways);
            }
            None => self.0.insert(self.0.partition_point(|known| known.rank <= group.rank), group),
        }
    }
}

fn rank(outcome: &AimOutcome) -> u64 {
    let size = |counts: &[ObjectCount]| {
        counts
            .iter()
            .map(|entry| entry.count * (20 + entry.example.mean_population() as u64))
            .sum::<u64>()
    };
    match outcome {
        AimOutcome::TooSlow { turns: true } => 0,
        AimOutcome::Steady { survives: true, added, period, .. } => period + size(added),
        AimOutcome::Settles { added, .. } => 100_000 + size(added),
        AimOutcome::Steady { added, .. } => 1_000_000 + size(added),
        AimOutcome::TooSlow { turns: false } => 99_999,
        AimOutcome::Mess => u64::MAX,
    }
}

/// Says what an aim is at, such as `a block` or `a stream of gliders`.
pub fn describe_target(search: &AimSearch) -> String {
    let rule = search.rule();
    match (&search.ship, search.stream) {
        (Some(ship), Some(Stream { ships, period })) => {
            let ships = noun_phrase(ship.apgcode(), ships, rule);
            format!("a stream: {ships} every {}", counted(period, "generation"))
        }
        (Some(ship), None) => noun_phrase(ship.apgcode(), 1, rule),
        _ if search.target_objects.is_empty() => "the nearest cells".into(),
        _ => describe_counts(&search.target_objects, rule),
    }
}

fn describe(outcome: &AimOutcome, search: &AimSearch) -> String {
    let all = |counts: &[ObjectCount]| describe_counts(counts, search.rule());
    match outcome {
        AimOutcome::Mess => "A mess".into(),
        AimOutcome::TooSlow { turns: false } => {
            "Survives one spaceship, but not this stream".into()
        }
        AimOutcome::TooSlow { .. } => {
            "Turns one spaceship, but this stream is too fast. To thin it, aim a gun across it"
                .into()
        }
        AimOutcome::Settles { survives: true, removed, added } => {
            match (&removed[..], &added[..]) {
                ([], []) => "Survives, and leaves no trace".into(),
                (_, []) => format!("Eats {}", all(removed)),
                ([], _) => format!("Survives, and makes {}", all(added)),
                _ if let Some(ship) = turned_ship(removed, added) => {
                    format!("Turns {} {}", all(removed), heading(ship))
                }
                _ => format!("Survives, and turns {} into {}", all(removed), all(added)),
            }
        }
        AimOutcome::Settles { survives: false, removed, added } => {
            let is_whole_target =
                search.stream.is_none() && total(removed) >= total(&search.target_objects);
            match (&removed[..], &added[..]) {
                ([], []) => "Only the stamp vanishes".into(),
                ([ObjectCount { count: 1, .. }], []) if is_whole_target => "Both vanish".into(),
                (_, []) => format!("Vanishes with {}", all(removed)),
                ([], [ObjectCount { example, count: 1 }]) if example.cycle().moves() => {
                    format!("The target survives, and {} flies {}", all(added), heading(example))
                }
                ([], _) => format!("The target survives, beside {}", all(added)),
                _ if is_whole_target => capitalised(&all(added)),
                _ => format!("{} in place of {}", capitalised(&all(added)), all(removed)),
            }
        }
        AimOutcome::Steady { survives, period, removed, added } => {
            let every = format!("every {}", counted(*period, "generation"));
            let stream = search.stream.or(search.own_stream());
            let arriving = stream.map_or(0, |stream| stream.ships_in(*period));
            match &added[..] {
                [] if !survives => "Stops the stream, and is wrecked".into(),
                _ if !survives => {
                    format!("Is wrecked, and the remains make {} {every}", all(added))
                }
                [] => describe_losses(removed, *period, search),
                [made]
                    if let Some(ship) = turned_ship(removed, added)
                        && made.count <= arriving =>
                {
                    match made.count == arriving {
                        true => format!("Turns the stream {}", heading(ship)),
                        false => format!("Turns {} {}", share(made.count, arriving), heading(ship)),
                    }
                }
                _ => format!("Makes {} {every}", all(added)),
            }
        }
    }
}

/// Describes a steady reaction in which spaceships are `removed` in each period, and nothing is made.
fn describe_losses(removed: &[ObjectCount], period: u64, search: &AimSearch) -> String {
    let is_targets = |entry: &&ObjectCount| {
        search.ship.as_ref().is_some_and(|ship| ship.cycle() == entry.example.cycle())
    };
    let of_target: u64 = removed.iter().filter(is_targets).map(|entry| entry.count).sum();
    // For each stream that loses anything, how many it loses and how many it brings.
    let losses = |lost: u64, stream: Option<Stream>| {
        Some((lost, stream?.ships_in(period))).filter(|_| lost > 0)
    };
    let target = losses(of_target, search.stream);
    let own = losses(total(removed) - of_target, search.own_stream());
    let is_all = |(lost, brought)| lost >= brought;
    match (target, own) {
        (None, None) => "Runs steadily".into(),
        (Some(target), Some(own)) if is_all(target) && is_all(own) => "Both streams vanish".into(),
        (Some(target), Some(_)) if is_all(target) => "Eats the stream, and thins its own".into(),
        (Some(_), Some(own)) if !is_all(own) => "Thins both streams".into(),
        (None, Some(own)) if search.stream.is_some() && is_all(own) => {
            "Its own stream is eaten".into()
        }
        (None, Some(_)) if search.stream.is_some() => "Its own stream is thinned".into(),
        (Some(stream), _) | (None, Some(stream)) if is_all(stream) => {
            match search.stream_interval() {
                // A boat that is made by one spaceship and taken by the next doubles the period.
                Some(interval) if interval < period => {
                    format!("Eats the stream, but raises the period to {period}")
                }
                _ => "Eats the stream".into(),
            }
        }
        (Some((lost, brought)), _) | (None, Some((lost, brought))) => {
            format!("Thins the stream: eats {}", share(lost, brought))
        }
    }
}

fn total(counts: &[ObjectCount]) -> u64 {
    counts.iter().map(|entry| entry.count).sum()
}

/// Returns a share in its lowest terms, such as `1 in 2`.
fn share(part: u64, whole: u64) -> String {
    let divisor = gcd(part, whole);
    format!("{} in {}", part / divisor, whole / divisor)
}

/// Returns the spaceship that is added, if just that kind is removed, and it flew another way.
fn turned_ship<'a>(removed: &[ObjectCount], added: &'a [ObjectCount]) -> Option<&'a Object> {
    let ([before], [after]) = (removed, added) else { return None };
    let is_turned = before.example.apgcode() == after.example.apgcode()
        && before.example.cycle() != after.example.cycle()
        && before.count >= after.count;
    is_turned.then_some(&after.example)
}

/// Returns a spaceship's direction on the screen, such as `up and left`.
fn heading(ship: &Object) -> String {
    let Offset { dx, dy } = ship.cycle().displacement;
    let words = [(dy < 0, "up"), (dy > 0, "down"), (dx < 0, "left"), (dx > 0, "right")];
    Vec::from_iter(words.into_iter().filter_map(|(holds, word)| holds.then_some(word)))
        .join(" and ")
}
