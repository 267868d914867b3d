//! Saves the pattern, the selection or the view as a picture or an animation.

use std::{path::PathBuf, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{caption, message};
use crate::{
    app::{
        boards::{Boards, Reveal, Subject},
        jobs::{Job, JobError, JobQueue, Jobs, QueuePolicy, Revision, ValidWhile},
        notices::Notice,
        platform::files,
        request::Request,
        simulation::{Grid, Playback},
        view::{View, VisibleCells},
    },
    export::{Crop, ExportOptions},
    life::timeline::{Recording, Snapshot},
    picture::{RgbImage, Viewport, annotations::AnnotationLayer, note_on_gif_rate},
    progress::Progress,
    source::display_name,
    text::{counted, one_line},
};

const PREVIEWING: JobQueue = JobQueue::quiet("previewing", QueuePolicy::NewestOnly);
const EXPORTING: JobQueue = JobQueue::announced("Making the picture", QueuePolicy::InOrder);

/// The user's choices for a picture or an animation.
#[derive(Clone, PartialEq)]
pub struct PictureOptions {
    pub is_still: bool,
    pub crop: Crop,
    /// Whether the picture shows the board's start instead of its present generation.
    pub from_start: bool,
    /// The number of frames in an animation, or `None` for one period of the pattern.
    pub frames: Option<u64>,
    pub caption: String,
    /// The screen's number of pixels per point.
    pub scale: f32,
}

/// The board and the view to draw, as they were when the user asked for the picture.
#[derive(Clone, Serialize, Deserialize)]
pub struct PictureToSave {
    pub is_still: bool,
    export: ExportOptions,
    recording: Recording,
    from_start: bool,
}

impl PictureToSave {
    pub fn of(world: &World, options: PictureOptions) -> Self {
        let PictureOptions { is_still, crop, from_start, frames, caption, scale } = options;
        let grid = world.resource::<Grid>();
        let reveal = world.resource::<Boards>().shown().details.reveal_in(grid);
        let is_automatic_gif = !is_still && frames.is_none() && crop == Crop::Pattern;
        let message = reveal.filter(|_| is_automatic_gif).and_then(|reveal| match reveal {
            &Reveal { subject: Subject::Message(_, area), .. } => Some((reveal, area)),
            _ => None,
        });
        let from_start = from_start || message.is_some();
        let visible = world.resource::<VisibleCells>();
        let words = Some(one_line(caption.trim())).filter(|words| !words.is_empty());
        let palette = visible.two_state_palette();
        let mut export = ExportOptions {
            view: world.resource::<View>().current.scaled(scale.into()),
            texels: if from_start { default() } else { visible.texels.clone() },
            caption: words
                .map(|words| Arc::new(caption::render_caption(&words, scale, palette.theme))),
            annotations: AnnotationLayer::new(
                &grid.metadata().annotations,
                Some(caption::render_label),
                scale,
                palette.theme,
            ),
            palette,
            lead_in: 0,
            frames,
            frames_per_second: world.resource::<Playback>().speed().per_second(),
            pacing: None,
            crop,
            limit: grid.limit(),
        };
        if let Some((reveal, area)) = message {
            message::pace_gif(&mut export, reveal, area);
        }
        Self { is_still, export, recording: grid.recording(), from_start }
    }

    fn into_parts(self) -> (ExportOptions, Snapshot) {
        let Self { export, recording, from_start, .. } = self;
        let board = if from_start {
            Snapshot::of(&recording.start(), export.limit)
        } else {
            recording.present
        };
        (export, board)
    }
}

/// The job that writes a picture to a path. Its output is a message for the user.
#[derive(Serialize, Deserialize)]
pub struct SavePicture(pub PictureToSave, pub PathBuf);

impl Job for SavePicture {
    type Output = String;

    fn run(self, progress: &Progress) -> Result<String, JobError> {
        let Self(picture, path) = self;
        let is_still = picture.is_still;
        let (export, board) = picture.into_parts();
        let note = note_on_gif_rate(export.frames_per_second).filter(|_| !is_still);
        let saved = if is_still {
            let saved = files::write(&path, |out| export.write_png(out, &board));
            saved.map(|()| "the picture".into())
        } else {
            let saved = files::write(&path, |out| export.write_gif(out, &board, progress));
            saved.map(|frames| counted(frames, "frame"))
        };
        let what =
            saved.map_err(JobError::context(format!("Cannot save {}", display_name(&path))))?;
        let note = note.map(|note| format!("; {note}")).unwrap_or_default();
        Ok(format!("Saved {what} as {}{note}", display_name(&path)))
    }
}

pub fn save(In(job): In<SavePicture>, mut jobs: ResMut<Jobs>) {
    jobs.enqueue(EXPORTING, ValidWhile::Always, job, |message, commands| {
        commands.queue(Notice::info(message))
    });
}

/// A small copy of the first frame of the picture that the user is setting up.
#[derive(Resource, Default)]
pub struct PicturePreview {
    /// What the newest preview job was started for.
    inputs: Option<(PictureOptions, Revision, Viewport)>,
    pub image: Option<Arc<RgbImage>>,
}

#[derive(Serialize, Deserialize)]
struct MakePreview {
    picture: PictureToSave,
    /// The width and height that the preview may take, in pixels.
    room: [usize; 2],
}

impl Job for MakePreview {
    type Output = Option<RgbImage>;

    fn run(self, _: &Progress) -> Result<Option<RgbImage>, JobError> {
        let (export, board) = self.picture.into_parts();
        let [width, height] = self.room;
        // A whole factor is enough, because the screen smoothly shrinks by any factor under two.
        let factor = |image: &RgbImage| (image.width / width).max(image.height / height).max(1);
        Ok(export.first_frame(&board).ok().map(|image| image.shrunk(factor(&image))))
    }
}

/// Remakes the preview if it is out of date. Run it in each frame that shows the preview, with the
/// width and height that are available, in pixels.
pub fn refresh_preview(
    In((options, room)): In<(PictureOptions, [usize; 2])>,
    world: &World,
    mut commands: Commands,
) {
    let inputs = (options, world.resource::<Grid>().revision(), world.resource::<View>().current);
    let is_fresh = world.resource::<PicturePreview>().inputs.as_ref() == Some(&inputs);
    if is_fresh || world.resource::<Jobs>().has_active_job(PREVIEWING) {
        return;
    }
    let picture = PictureToSave::of(world, inputs.0.clone());
    let job = MakePreview { picture, room: room.map(|side| side.max(1)) };
    commands.change(|preview: &mut PicturePreview| preview.inputs = Some(inputs));
    commands
        .change(|jobs: &mut Jobs| jobs.enqueue(PREVIEWING, ValidWhile::Always, job, set_preview));
}

fn set_preview(image: Option<RgbImage>, commands: &mut Commands) {
    commands.change(|preview: &mut PicturePreview| preview.image = image.map(Arc::new));
}
