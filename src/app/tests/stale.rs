//! Tests of job results that come late, and of edits that are too large for one frame.

use super::*;
use crate::{
    app::{
        boards::new::SoupRecipe,
        edit::{Editor, Motion, Stamp, jump},
        files::{
            pasting::{self, PasteMode},
            question::{self, PathPurpose},
            save::BoardToSave,
        },
    },
    life::{Area, Orientation, Size},
};

#[test]
fn no_late_board_replaces_a_newer_drawing() {
    let requests: [fn(&mut Commands); 4] = [
        |commands| commands.run_with(open::open, "pulsar".into()),
        |commands| commands.run_with(new::request_soup, new::SoupSeed::Random),
        |commands| commands.run_with(pasting::paste_text, (PasteMode::AsBoard, "3o!".into())),
        |commands| commands.run_with(jump::go_to, 5000),
    ];
    for (request, has_finished) in requests.into_iter().flat_map(|r| [(r, false), (r, true)]) {
        let mut game = Game::with(naive::drawn(naive::ACORN));
        game.request_holding_jobs(request);
        assert_eq!(game.ready_jobs(), [0]);
        if has_finished {
            game.run_job(0);
        }
        game.request_holding_jobs(|commands| commands.run(new::clear));
        game.drag(&[(0, 0), (1, 0)]);
        assert_eq!((game.cells(), game.generation()), (naive::drawn("OO"), 0));
        assert_eq!(game.tabs().len(), 2, "the late board, or the one that has jumped, has a tab");
    }
}

#[test]
fn a_jump_that_is_still_seeking_its_start_does_not_move_to_another_board() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.step(3000);
    game.run_with(playback::seek, 0);
    game.set_frame_budget(Duration::ZERO);
    game.request_holding_jobs(|commands| commands.run_with(jump::go_to, 5000));
    assert!(game.grid().is_seeking());
    game.run(new::clear);
    game.wait(1.0);
    assert_eq!(game.generation(), 0);
}

#[test]
fn pasting_a_stamp_leaves_an_open_alone() {
    let mut game = Game::with(Cells::default());
    game.request_holding_jobs(|commands| commands.run_with(open::open, "pulsar".into()));
    game.run_with(pasting::paste_text, (PasteMode::AsStamp, "3o!".into()));
    assert_eq!(game.grid().metadata().name.as_deref(), Some("Pulsar"));
    assert!(game.get::<Editor>().stamp.is_some());
}

#[test]
fn saves_to_one_path_land_in_order_and_before_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let mut game = Game::with(Cells::default());
    for x in 0..3 {
        game.drag_holding_jobs(&[(x, 0)]);
        let purpose = PathPurpose::Save(BoardToSave::of(game.grid(), 0).into());
        game.request_holding_jobs(|commands| question::use_path(purpose, path.clone(), commands));
    }
    game.drag_holding_jobs(&[(9, 9)]);
    game.request_holding_jobs(|commands| commands.run_with(open::open, path.clone()));
    let board = game.grid().revision().board_id;
    while let Some(&newest) = game.ready_jobs().last() {
        game.run_job(newest);
        game.update();
    }
    assert_ne!(game.grid().revision().board_id, board);
    assert_eq!(game.cells(), naive::drawn("OOO"));
}

fn two_cells_apart(distance: i64, memory: &str) -> Game {
    let mut game = Game::launch(&["--paused", "--max-memory", memory], None);
    game.run(new::clear);
    game.drag(&[(0, 0)]);
    game.drag(&[(distance, distance)]);
    game.change(Editor::select_all);
    game
}

#[test]
fn a_fill_beyond_the_memory_limit_is_refused() {
    let mut game = two_cells_apart(40_000, "512M");
    game.run(new::fill_selection);
    assert!(game.notices().contains("memory limit of 512 MiB"), "{}", game.notices());
    assert_eq!(game.cells().population(), 2);
}

#[test]
fn large_edits_leave_the_frame_and_land_in_order_on_the_generation_asked() {
    let mut game = two_cells_apart(4500, "2G");
    game.change(|recipe: &mut SoupRecipe| recipe.soup.density = 1.0);
    game.request_holding_jobs(|commands| {
        commands.run(new::fill_selection);
        commands.run_with(transform::move_stamp_or_selection, Motion::Shift(Offset::new(7, 0)));
        commands.change(|editor: &mut Editor| editor.set_tool(default()));
        commands.change(Playback::play);
    });
    game.drag_holding_jobs(&[(-5, 0)]);
    (0..20).for_each(|_| game.update());
    assert_eq!((game.cells().population(), game.generation()), (2, 0));

    game.change(Playback::pause);
    let square = Area::from_corner(Pos::new(7, 0), Size::new(4501, 4501));
    assert_eq!(game.cells().within(square).population(), 4501 * 4501);
    assert!(game.grid().present().is_alive(Pos::new(-5, 0)));
    assert_eq!(game.cells().population(), 4501 * 4501 + 1);

    game.change(Editor::select_all);
    game.request_holding_jobs(|commands| commands.run(transform::delete_selection));
    game.undo();
    assert_eq!(game.cells().population(), 4501 * 4501 + 1, "undo took back only the deletion");
}

#[test]
fn stamps_stop_at_the_limit_and_the_board_reopens() {
    let folder = tempfile::tempdir().unwrap();
    let launch = || Game::launch(&["--paused", "--max-memory", "160K"], Some(folder.path()));
    let mut game = launch();
    game.run(new::clear);
    game.change(|editor: &mut Editor| editor.set_stamp(Stamp::new(naive::drawn("OO/O"))));
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::CLOCKWISE));
    (0..60).for_each(|place| game.drag(&[(640 * place + 9, 9)]));
    let built = game.cells();
    assert!(game.notices().contains("memory limit") && (30..180).contains(&built.population()));
    assert!(game.quit());
    assert_eq!(launch().cells(), built);
}

#[test]
fn a_refused_soup_leaves_the_board_paused() {
    let mut game = two_cells_apart(9, "1M");
    game.change(|recipe: &mut SoupRecipe| recipe.size = Size::new(9000, 9000));
    game.run_with(new::request_soup, new::SoupSeed::Random);
    assert!(game.notices().contains("No soup") && !game.get::<Playback>().is_playing());
}

/// A job that never ends unless it is cancelled.
#[derive(serde::Serialize, serde::Deserialize)]
struct Endless;

impl crate::app::jobs::Job for Endless {
    type Output = ();

    fn run(self, _: &crate::progress::Progress) -> Result<(), crate::app::jobs::JobError> {
        let mut blinker = crate::life::Universe::new(&naive::drawn("OOO").into());
        blinker.advance(u64::MAX).map_err(crate::app::jobs::JobError::new)
    }
}

#[test]
fn a_cancelled_job_stops_and_the_next_in_its_queue_waits_for_that() {
    let mut game = Game::with(Cells::default());
    let mut jobs = game.world_mut().resource_mut::<Jobs>();
    jobs.enqueue(tabs::OPENING, crate::app::jobs::ValidWhile::Always, Endless, |(), _| {});
    jobs.pending[0].task.begin();
    // The endless job is hidden while the next is queued, so that it is not cancelled yet.
    let endless = jobs.pending.remove(0);
    game.request_holding_jobs(|commands| {
        commands.run_with(crate::app::files::link::follow, "pattern=pulsar".into())
    });
    game.world_mut().resource_mut::<Jobs>().pending.insert(0, endless);
    assert!(!game.get::<Jobs>().may_begin(1));

    game.get::<Jobs>().pending[0].task.progress.cancel();
    game.update_and_finish_jobs();
    assert_eq!(game.grid().metadata().name.as_deref(), Some("Pulsar"));
}

#[test]
fn jobs_that_copy_a_large_board_take_turns() {
    for (limit, at_once) in [("2G", 2), ("1M", 1)] {
        let mut game =
            Game::launch(&["--soup", "640x640", "--paused", "--max-memory", limit], None);
        game.request_holding_jobs(|commands| commands.run_with(jump::go_to, 9));
        game.request_holding_jobs(|commands| {
            commands.run_with(pasting::paste_text, (PasteMode::AsStamp, "3o!".into()))
        });
        let is_announced = |&index: &usize| game.get::<Jobs>().pending[index].queue.is_announced;
        assert_eq!(game.ready_jobs().into_iter().filter(is_announced).count(), at_once);
        game.finish_jobs();
        assert!(game.generation() == 9 && game.get::<Editor>().stamp.is_some());
    }
}
