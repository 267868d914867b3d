//! Tests the length, looping and cropping of exported pictures.

use std::path::Path;

use super::*;
use crate::{
    life::{Annotation, Universe, naive},
    picture::{Rgb, Theme},
};

fn board(picture: &str) -> Snapshot {
    Universe::new(&naive::drawn(picture).into()).into()
}

fn options_for(frames: Option<u64>) -> ExportOptions {
    let view = Viewport::new(Point::new(120.0, 90.0), 1.0);
    ExportOptions {
        view,
        palette: Palette::new(&crate::picture::Theme::all()[0], 12, 50),
        texels: TexelMap::default(),
        caption: None,
        annotations: Default::default(),
        lead_in: 0,
        frames,
        frames_per_second: 10.0,
        pacing: None,
        crop: Crop::Fitted,
        limit: MemoryLimit::DEFAULT,
    }
}

fn frames_of(picture: &str, frames: Option<u64>) -> Vec<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    options_for(frames).save_gif(&path, &board(picture), &Progress::default()).unwrap();
    let decoder = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap();
    decoder.into_iter().map(|frame| frame.unwrap().buffer.into_owned()).collect()
}

#[test]
fn a_picture_takes_in_its_annotations_and_draws_them_where_their_cells_are() {
    let red = |_: &str, _, _: &Theme| RgbImage {
        width: 30,
        height: 10,
        pixels: vec![Rgb([255, 0, 0]); 300],
    };
    let arrow = Annotation::Arrow { from: Pos::new(40, 0), to: Pos::new(3, 0) };
    let annotations = [Annotation::label(Pos::new(0, -20), "Block").unwrap(), arrow];
    let theme = &Theme::all()[0];
    let options = ExportOptions {
        view: Viewport::new(Point::new(800.0, 800.0), 10.0),
        palette: Palette::new(theme, 0, 0),
        texels: TexelMap::default(),
        caption: None,
        annotations: AnnotationLayer::new(&annotations, Some(red), 1.0, theme),
        lead_in: 0,
        frames: None,
        frames_per_second: 1.0,
        pacing: None,
        crop: Crop::Pattern,
        limit: MemoryLimit::DEFAULT,
    };
    let image = options
        .first_frame(&Snapshot::of(&naive::drawn("OO/OO").into(), MemoryLimit::DEFAULT))
        .unwrap();
    let bounds_of = |colour: Rgb| {
        let pixels = (0..).zip(&image.pixels).filter(|(_, pixel)| **pixel == colour);
        Area::bounding(
            pixels
                .map(|(index, _)| Pos::new(index % image.width as i64, index / image.width as i64)),
        )
        .unwrap()
    };
    let label = bounds_of(Rgb([255, 0, 0]));
    let arrow = bounds_of(theme.text);
    let offset = arrow.centre() - label.centre();
    assert_eq!((label.size().width, label.size().height), (30, 10));
    assert!(
        offset.dx.abs_diff(215) <= 1
            && offset.dy.abs_diff(200) <= 1
            && arrow.size().width.abs_diff(371) <= 2,
        "{arrow:?}"
    );
}

#[test]
fn a_periodic_pattern_gives_one_seamless_period() {
    for (picture, period) in [("OOO", 2), (naive::GLIDER, 4), ("..O....O/OO.OOOO.OO/..O....O", 15)]
    {
        assert_eq!(frames_of(picture, None).len(), period);
        let longer = frames_of(picture, Some(period as u64 + 1));
        assert!(longer[0] == longer[period] && longer[0] != longer[1], "{picture}");
    }
    assert_eq!(frames_of(naive::R_PENTOMINO, Some(7)).len(), 7);
}

#[test]
fn a_gif_keeps_the_colours_of_its_caption_and_of_its_cells() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let levels = [0, 128, 255];
    let pixels = (0..27).map(|n| picture::Rgb([n / 9, n / 3 % 3, n % 3].map(|at| levels[at])));
    let caption = RgbImage { width: 27, height: 1, pixels: pixels.collect() };
    let options = ExportOptions { caption: Some(caption.into()), ..options_for(Some(1)) };
    let glider = board(naive::GLIDER);
    options.clone().save_gif(&path, &glider, &Progress::default()).unwrap();
    let mut decoder = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap();
    let table = decoder.global_palette().unwrap().as_chunks::<3>().0.to_vec();
    let indices = &decoder.read_next_frame().unwrap().unwrap().buffer;
    let wanted = options.first_frame(&glider).unwrap().pixels;
    assert_eq!(indices.len(), wanted.len());
    for (&index, wanted) in indices.iter().zip(wanted) {
        let got = table[usize::from(index)];
        assert!((0..3).all(|at| got[at].abs_diff(wanted.0[at]) < 32), "{got:?} for {wanted:?}");
    }
}

#[test]
fn a_cropped_gun_loops_with_its_own_period_and_a_seed_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let known = [("gosper-glider-gun", 30), ("simkin-glider-gun", 120), ("pi-heptomino", 100)];
    for (name, frames) in known {
        let board = Universe::new(crate::library::find(name).unwrap().pattern()).into();
        let options = ExportOptions { crop: Crop::Pattern, ..options_for(None) };
        let saved = options.save_gif(&folder.path().join("a.gif"), &board, &Progress::default());
        assert_eq!(saved.unwrap(), frames, "{name}");
    }
}

#[test]
fn a_drawing_is_held_for_a_second_and_shown_until_it_has_settled() {
    let folder = tempfile::tempdir().unwrap();
    let delays = |picture| {
        let path = folder.path().join("a.gif");
        let options = ExportOptions { crop: Crop::Pattern, ..options_for(None) };
        options.save_gif(&path, &board(picture), &Progress::default()).unwrap();
        let decoder = gif::Decoder::new(std::fs::File::open(path).unwrap()).unwrap();
        Vec::from_iter(decoder.into_iter().map(|frame| frame.unwrap().delay))
    };
    // The T becomes four blinkers in nine generations.
    assert_eq!(delays("OOO/.O."), [&[100][..], &[10; 8 + ASH_FRAMES as usize]].concat());
    assert_eq!(delays("OOO"), [10, 10]);
}

#[test]
fn a_crop_keeps_the_zoom_and_is_only_as_large_as_what_it_shows() {
    let size = |crop, board: &Snapshot| {
        let view = Viewport::new(Point::new(1000.0, 800.0), 30.0);
        let image = ExportOptions { view, crop, ..options_for(None) }.first_frame(board).unwrap();
        (image.width, image.height)
    };
    // The acorn is 7 x 3, and gets a margin of two cells.
    let acorn = board(naive::ACORN);
    let wide = Area::spanning(Pos::ORIGIN, Pos::new(99, 9));
    assert_eq!(size(Crop::Pattern, &acorn), (330, 210));
    assert_eq!(size(Crop::Area(acorn.bounds().unwrap()), &acorn), (210, 90));
    assert_eq!(size(Crop::Area(wide), &acorn), (1000, 100));
    assert_eq!(size(Crop::View, &acorn), (1000, 800));
}

#[test]
fn a_refused_or_cancelled_export_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let pattern = board(naive::ACORN);
    let progress = Progress::default();
    assert!(matches!(
        options_for(Some(1 << 40)).save_gif(&path, &pattern, &progress),
        Err(ExportError::BadLength)
    ));
    let options = ExportOptions { crop: Crop::View, ..options_for(None) };
    assert!(
        crate::cancel::run_cancelled(|progress| options.save_gif(&path, &pattern, progress))
            .is_none()
    );
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

impl ExportOptions {
    fn save_gif(
        self,
        path: &Path,
        board: &Snapshot,
        progress: &Progress,
    ) -> Result<u64, ExportError> {
        crate::atomic::write(path, |out| self.write_gif(out, board, progress))
    }
}
