//! Saves the pattern, the selection or the view as a picture or an animation.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::caption;
use crate::{
    app::{
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        platform::files,
        request::Request,
        simulation::{Grid, Playback},
        view::{View, VisibleCells},
    },
    export::{Crop, ExportOptions},
    life::timeline::{Recording, Snapshot},
    picture::{RgbImage, Viewport, note_on_gif_rate},
    progress::Progress,
    source::display_name,
    text::{counted, one_line},
};

const PREVIEWING: JobQueue = JobQueue::quiet("previewing", QueuePolicy::NewestOnly);
const LANE: JobQueue = JobQueue::announced("Making the picture", QueuePolicy::InOrder);

/// What the user chooses about a picture.
#[derive(Clone, PartialEq)]
pub struct PictureOptions {
    pub is_still: bool,
    pub crop: Crop,
    /// Whether it shows the start of the run, and not the present.
    pub from_start: bool,
    /// `None` for one period.
    pub frames: Option<u64>,
    pub caption: String,
    /// The screen's pixels to a point.
    pub scale: f32,
}

/// What is to be pictured, as it was when the user asked.
#[derive(Clone, Serialize, Deserialize)]
pub struct PictureToSave {
    pub is_still: bool,
    film: ExportOptions,
    run: Recording,
    from_start: bool,
}

impl PictureToSave {
    pub fn of(world: &World, wishes: PictureOptions) -> Self {
        let PictureOptions { is_still, crop, from_start, frames, caption, scale } = wishes;
        let (grid, look) = (world.resource::<Grid>(), world.resource::<VisibleCells>());
        let words = Some(one_line(caption.trim())).filter(|words| !words.is_empty());
        let film = ExportOptions {
            view: world.resource::<View>().current.scaled(scale.into()),
            palette: look.two_state_palette(),
            field: if from_start { default() } else { look.field.clone() },
            caption: words.map(|words| Arc::new(caption::render(&words, scale))),
            lead_in: 0,
            frames,
            frames_per_second: world.resource::<Playback>().speed().per_second(),
            crop,
            limit: grid.limit(),
        };
        Self { is_still, film, run: grid.capture().recording, from_start }
    }

    fn into_parts(self) -> (ExportOptions, Snapshot) {
        let Self { film, run, from_start, .. } = self;
        let board = if from_start { Snapshot::of(&run.start(), film.limit) } else { run.present };
        (film, board)
    }
}

#[derive(Serialize, Deserialize)]
pub struct SavePicture(pub PictureToSave, pub PathBuf);

impl Job for SavePicture {
    type Output = String;

    fn run(self, progress: &Progress) -> Result<String, JobError> {
        let Self(picture, path) = self;
        let (is_still, (film, board)) = (picture.is_still, picture.into_parts());
        let note = note_on_gif_rate(film.frames_per_second).filter(|_| !is_still);
        let saved = if is_still {
            let saved = files::write(&path, |out| film.write_png(out, &board));
            saved.map(|()| "the picture".into())
        } else {
            let saved = files::write(&path, |out| film.write_gif(out, &board, progress));
            saved.map(|frames| counted(frames, "frame"))
        };
        let what =
            saved.map_err(JobError::context(format!("Cannot save {}", display_name(&path))))?;
        let note = note.map(|note| format!("; {note}")).unwrap_or_default();
        Ok(format!("Saved {what} as {}{note}", display_name(&path)))
    }
}

pub fn save(In(job): In<SavePicture>, mut jobs: ResMut<Jobs>) {
    jobs.start(LANE, ValidWhile::Always, job, |told, commands| commands.queue(Notice::info(told)));
}

/// The first frame of the picture that was last asked about, made small.
#[derive(Resource, Default)]
pub struct PicturePreview {
    asked: Option<(PictureOptions, Revision, Viewport)>,
    pub image: Option<Arc<RgbImage>>,
}

#[derive(Serialize, Deserialize)]
struct MakePreview(PictureToSave, [usize; 2]);

impl Job for MakePreview {
    type Output = Option<RgbImage>;

    fn run(self, _: &Progress) -> Result<Option<RgbImage>, JobError> {
        let ((film, board), [width, height]) = (self.0.into_parts(), self.1);
        // The screen shrinks it smoothly by anything less than two.
        let factor = |image: &RgbImage| (image.width / width).max(image.height / height).max(1);
        Ok(film.first_frame(&board).ok().map(|image| image.shrunk(factor(&image))))
    }
}

/// To be run in each frame that the preview is shown, with the pixels that there is room for.
pub fn refresh_preview(
    In((wishes, room)): In<(PictureOptions, [usize; 2])>,
    world: &World,
    mut commands: Commands,
) {
    let asked = (wishes, world.resource::<Grid>().revision(), world.resource::<View>().current);
    let is_fresh = world.resource::<PicturePreview>().asked.as_ref() == Some(&asked);
    if is_fresh || world.resource::<Jobs>().is_running(PREVIEWING) {
        return;
    }
    let job = MakePreview(PictureToSave::of(world, asked.0.clone()), room.map(|side| side.max(1)));
    commands.change(|preview: &mut PicturePreview| preview.asked = Some(asked));
    commands.change(|jobs: &mut Jobs| {
        jobs.start(PREVIEWING, ValidWhile::Always, job, |image, commands| {
            commands.change(|preview: &mut PicturePreview| preview.image = image.map(Arc::new))
        })
    });
}
