//! Fills the field guide from the user's own soups and drawings.
//!
//! A new kind of object is entered as soon as it is seen. All other objects are counted when the
//! board has settled.

use bevy::prelude::*;

use super::field_guide::FieldGuide;
use crate::{
    analysis::{Census, Object},
    app::{
        boards::{Boards, Details, Finds, Origin, SeededSoup},
        edit::queue::Edited,
        insight::{BoardSettled, Objects},
        notices::Notice,
        settings::Settings,
        simulation::{BoardShown, Grid, Playback},
    },
    library::{self, Rarity},
    life::{Edges, Rule, Ruleset},
    text::listed,
};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, enter_new_kinds);
    app.add_observer(discount_replay)
        .add_observer(discount_stamp)
        .add_observer(count_settled_objects);
}

/// A soup that counts for the guide has settled for the first time, into these objects.
#[derive(Event)]
pub struct SoupCounted(pub Census);

/// Returns the finds of the board on show if it counts for the guide, and its soup if it is one.
fn finds_on<'a>(
    boards: &'a mut Boards,
    grid: &Grid,
) -> Option<(&'a mut Finds, Option<&'a SeededSoup>)> {
    let Details { finds, origin, .. } = &mut boards.shown_mut().details;
    let finds = finds.as_mut().filter(|_| grid.ruleset().rule.has_objects())?;
    match origin {
        Origin::Soup(soup) if !grid.log().has_edits() => Some((finds, Some(soup))),
        _ => Some((finds, None)),
    }
}

/// A soup that the guide already has does not count again.
fn discount_replay(
    _: On<BoardShown>,
    mut boards: ResMut<Boards>,
    guide: Res<FieldGuide>,
    grid: Res<Grid>,
) {
    if let Details { origin: Origin::Soup(soup), finds, .. } = &mut boards.shown_mut().details {
        let is_known = guide
            .under(grid.ruleset().rule)
            .finds
            .values()
            .any(|find| find.soup.as_ref() == Some(soup));
        finds.take_if(|finds| is_known && finds.counted.is_empty());
    }
}

fn discount_stamp(edited: On<Edited>, mut boards: ResMut<Boards>) {
    boards.shown_mut().details.finds.take_if(|_| edited.is_stamp);
}

fn enter_new_kinds(
    (mut boards, mut guide, mut objects): (ResMut<Boards>, ResMut<FieldGuide>, ResMut<Objects>),
    (grid, playback, settings): (Res<Grid>, Res<Playback>, Res<Settings>),
    mut commands: Commands,
) {
    // A faster board settles soon anyway, and surveys would slow down a larger one.
    let is_worth_surveying = playback.speed().per_second() < 500.0 && grid.population() < 20_000;
    let Some(finds) =
        finds_on(&mut boards, &grid).filter(|_| playback.is_playing() && is_worth_surveying)
    else {
        return;
    };
    objects.request_survey();
    let last_edit = grid.log().edit_generations().last().unwrap_or(0);
    let survey = objects.survey.iter().filter(|survey| {
        survey.revision.edit == grid.revision().edit && survey.revision.generation > last_edit
    });
    let seen = survey.flat_map(|survey| &survey.tallies).map(|tally| (&tally.example, 1));
    let known = &guide.under(grid.ruleset().rule).finds;
    let is_known =
        |object: &Object| known.get(object.apgcode()).is_some_and(|entry| entry.count > 0);
    let new = seen.filter(|(object, _)| !is_known(object)).collect();
    add_to_guide(new, finds, &mut guide, (&grid, &settings), &mut commands);
}

fn count_settled_objects(
    settled: On<BoardSettled>,
    (mut boards, mut guide): (ResMut<Boards>, ResMut<FieldGuide>),
    (grid, settings): (Res<Grid>, Res<Settings>),
    mut commands: Commands,
) {
    let Some((finds, soup)) = finds_on(&mut boards, &grid) else { return };
    let tallies = settled.0.counts();
    let all = tallies.iter().map(|tally| (&tally.example, tally.count)).collect();
    add_to_guide(all, (finds, soup), &mut guide, (&grid, &settings), &mut commands);
    if soup.is_some() && !std::mem::replace(&mut finds.has_settled, true) {
        commands.trigger(SoupCounted(settled.0.clone()));
    }
}

/// Adds objects to the guide, and announces the new kinds. `seen` holds one example of each kind,
/// with the number of that kind on the board.
fn add_to_guide(
    mut seen: Vec<(&Object, u64)>,
    (finds, soup): (&mut Finds, Option<&SeededSoup>),
    guide: &mut FieldGuide,
    (grid, settings): (&Grid, &Settings),
    commands: &mut Commands,
) {
    let Ruleset { rule, edges } = grid.ruleset();
    // A wall or a seam can hold up a shape that is no object on the plane.
    seen.retain(|(object, _)| edges == Edges::OPEN || object.name().is_some());
    seen.sort_by_cached_key(|(object, _)| Rarity::of(object.apgcode(), rule));
    let mut new = Vec::new();
    let mut subject = None;
    let kinds_before = guide.under(rule).finds.len();
    for (example, count) in seen {
        let Some(entry) = guide.entry(example.apgcode(), rule) else { continue };
        if entry.count == 0 {
            new.push(library::title_of(example.apgcode(), rule));
            subject.get_or_insert(example.envelope_at(grid.generation()));
        }
        let counted = finds.counted.entry(example.apgcode().into()).or_default();
        entry.count = entry.count.saturating_add(count.saturating_sub(*counted)).max(1);
        entry.soup = entry.soup.take().or_else(|| soup.cloned());
        *counted = count.max(*counted);
    }
    // Under another rule everything is new, and has no name to announce.
    if !new.is_empty() && settings.announce_finds && rule.without_history() == Rule::LIFE {
        if new.len() > 4 {
            let more = new.split_off(3).len();
            new.push(format!("{more} more"));
        }
        let names = listed(new.into_iter());
        let text = match guide.under(rule).finds.len() > kinds_before {
            true => format!("New: {names}, {} in your field guide", guide.progress_text(rule)),
            false => format!("Now you have seen it arise yourself: {names}"),
        };
        commands.queue(Notice::info(text).about(subject));
    }
}
