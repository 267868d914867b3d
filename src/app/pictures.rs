//! Saves the view as a picture or an animation.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{
    action::Action,
    camera::View,
    jobs::{JobKind, Jobs},
    look::Look,
    notices::Notice,
    settings::Settings,
    simulation::Grid,
};
use crate::{
    export::{self, ExportError, Film},
    picture::paint,
    source::shown,
    text::counted,
};

pub fn save_png(path: PathBuf, world: &mut World) {
    let look = world.resource::<Look>();
    let (field, palette, view) =
        (look.field.clone(), look.palette.clone(), world.resource::<View>().shown);
    world.resource_mut::<Jobs>().spawn(JobKind::Export, move |_| {
        report(
            &path,
            export::save_png(&path, &paint(&field, view, &palette)).map(|()| "the view".into()),
        )
    });
}

pub fn save_gif(path: PathBuf, frames: Option<u64>, world: &mut World) {
    let (grid, settings) = (world.resource::<Grid>(), world.resource::<Settings>());
    let film = Film {
        view: world.resource::<View>().shown,
        theme: settings.theme(),
        trail: settings.trail(),
        lead_in: 0,
        frames,
        frames_per_second: settings.speed.per_second().clamp(1.0, 30.0),
        fit: false,
        limit: grid.limit(),
    };
    let pattern = grid.universe().pattern();
    world.resource_mut::<Jobs>().spawn(JobKind::Export, move |progress| {
        report(
            &path,
            film.save_gif(&path, &pattern, progress).map(|frames| counted(frames, "frame")),
        )
    });
}

fn report(path: &Path, outcome: Result<String, ExportError>) -> Action {
    match outcome {
        Ok(what) => Notice::info(format!("Saved {what} as {}", shown(path))).into(),
        Err(error) => Notice::problem(format!("Cannot save {}: {error}", shown(path))).into(),
    }
}
