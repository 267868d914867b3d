//! Saves the view as a picture or an animation.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;

use crate::{
    app::{
        jobs::{Basis, Failure, Job, Jobs, Lane, Order},
        notices::Notice,
        settings::Settings,
        simulation::{Grid, Playback},
        view::{Look, View},
    },
    export::{self, Film},
    life::history::Snapshot,
    picture::{Field, Palette, Viewport, note_on_gif_rate, paint},
    progress::Progress,
    source::shown,
    text::counted,
};

const LANE: Lane = Lane::announced("Making the picture", Order::InTurn);

/// What is to be pictured, as it was when the user asked.
#[derive(Clone)]
pub enum Picture {
    Png(Arc<(Field, Palette)>, Viewport),
    Gif(Film, Snapshot),
}

impl Picture {
    pub fn png(look: &Look, view: &View) -> Self {
        Self::Png(Arc::new((look.field.clone(), look.palette.clone())), view.shown)
    }

    /// `frames` is `None` for one period.
    pub fn gif(
        frames: Option<u64>,
        grid: &Grid,
        view: &View,
        settings: &Settings,
        playback: &Playback,
    ) -> Self {
        let film = Film {
            view: view.shown,
            theme: settings.theme(),
            trail: settings.trail(),
            lead_in: 0,
            frames,
            frames_per_second: playback.speed().per_second(),
            fit: false,
            limit: grid.limit(),
        };
        Self::Gif(film, Snapshot::clone(grid))
    }
}

pub struct SavePicture(pub Picture, pub PathBuf);

impl Job for SavePicture {
    type Output = String;

    fn run(self, progress: &Progress) -> Result<String, Failure> {
        let Self(picture, path) = self;
        let mut note = None;
        let saved = match picture {
            Picture::Png(look, view) => {
                export::save_png(&path, &paint(&look.0, view, &look.1)).map(|()| "the view".into())
            }
            Picture::Gif(film, board) => {
                note = note_on_gif_rate(film.frames_per_second).map(|note| format!("; {note}"));
                let frames = film.save_gif(&path, &board, progress);
                frames.map(|frames| counted(frames, "frame"))
            }
        };
        let what = saved.map_err(Failure::of(format!("Cannot save {}", shown(&path))))?;
        Ok(format!("Saved {what} as {}{}", shown(&path), note.unwrap_or_default()))
    }
}

pub fn save(In(job): In<SavePicture>, mut jobs: ResMut<Jobs>) {
    jobs.start(LANE, Basis::Nothing, job, |told, commands| commands.queue(Notice::info(told)));
}
