//! Tests of playing with HashLife, and of boards that are trees.

use proptest::{collection::vec, prelude::*, sample::Index};

use super::*;
use crate::{
    app::{
        edit::{Editor, Motion, Stamp, jump},
        files::{PathPurpose, Question, pasting, question, save::BoardToSave},
        insight::Settling,
        view::{
            View, camera,
            cells::{Alive, CellSprite},
            fit,
        },
    },
    library,
    life::{Area, Orientation, arbitrary, timeline::TimeAxis},
};

/// Starts the app paused and with no frame budget, so that the grid falls behind at any high speed.
fn with_a_slow_grid(arguments: &[&str], folder: Option<&Path>) -> Game {
    let mut game = Game::launch(&[&["--paused"], arguments].concat(), folder);
    game.set_frame_budget(Duration::ZERO);
    game
}

fn play(game: &mut Game, speed: f64, seconds: f64) {
    game.set_speed(speed);
    game.change(Playback::play);
    game.wait(seconds);
}

fn finish_seek(game: &mut Game) {
    while game.grid().is_seeking() {
        game.update_and_finish_jobs();
    }
}

fn gun() -> Cells {
    library::find("gosper-glider-gun").unwrap().pattern().live().into_owned()
}

/// Starts the app on Gosper's gun, paused after it has sent out a billion gliders.
fn gun_and_stream(folder: Option<&Path>) -> Game {
    let mut game = with_a_slow_grid(&["gosper-glider-gun"], folder);
    game.run_with(jump::go_to, 30_000_000_000);
    game
}

#[derive(Clone, Debug)]
enum Operation {
    Play { speed: f64, frames: u32 },
    Step,
    Stamp(Pos),
    Seek(Index),
    Jump(u64),
    Undo,
    Restart,
}

fn operation() -> impl Strategy<Value = Operation> {
    prop_oneof![
        4 => (8..20u32).prop_map(|frames| Operation::Play { speed: 1500.0, frames }),
        1 => Just(Operation::Play { speed: 10.0, frames: 90 }),
        1 => Just(Operation::Step),
        3 => arbitrary::position(60).prop_map(Operation::Stamp),
        3 => any::<Index>().prop_map(Operation::Seek),
        1 => (1..300u64).prop_map(Operation::Jump),
        2 => Just(Operation::Undo),
        1 => Just(Operation::Restart),
    ]
}

/// The generations of a timeline as the naive rule works them out, and the number of its edits.
#[derive(Clone)]
struct Replay {
    boards: Vec<Pattern>,
    edits: usize,
}

impl Replay {
    fn at(&mut self, generation: u64) -> &mut Pattern {
        while self.boards.len() as u64 <= generation {
            self.boards.push(naive::step(&self.boards[self.boards.len() - 1]));
        }
        &mut self.boards[generation as usize]
    }
}

proptest! {
    #![proptest_config(arbitrary::config(10))]
    #[test]
    fn any_mix_of_both_engines_edits_seeks_undo_and_restarts_equals_a_naive_replay(
        // The smaller limit makes HashLife collect its garbage again and again.
        memory in prop::sample::select(&["2G", "400K"]),
        operations in vec(operation(), 8..24),
    ) {
        let folder = tempfile::tempdir().unwrap();
        let limit = ["--max-memory", memory];
        let mut game = with_a_slow_grid(&[&limit[..], &["r-pentomino"]].concat(), Some(folder.path()));
        let mut replays = vec![Replay { boards: vec![game.grid().present().pattern()], edits: 0 }];
        play(&mut game, 1500.0, 0.3);
        prop_assert!(game.grid().present().is_tree());
        for operation in operations {
            let mut edited = replays[replays.len() - 1].clone();
            match operation {
                Operation::Play { speed, frames } => play(&mut game, speed, f64::from(frames) / 50.0),
                Operation::Step => game.step(1),
                Operation::Stamp(at) => {
                    game.change(Playback::pause);
                    let stamp = Stamp::new(naive::drawn(naive::GLIDER));
                    let now = game.generation();
                    game.change(|editor: &mut Editor| editor.set_stamp(stamp));
                    game.run_with(gestures::press, at);
                    let glider = naive::drawn(naive::GLIDER).moved(at - Pos::new(1, 1));
                    edited.at(now).live_mut().add(&glider);
                    edited.boards.truncate(now as usize + 1);
                    replays.push(Replay { edits: game.grid().edits_before_present(), ..edited });
                }
                Operation::Seek(place) => {
                    let wanted = place.index(game.grid().log().last_generation() as usize + 1) as u64;
                    game.run_with(playback::seek, wanted);
                    finish_seek(&mut game);
                    prop_assert_eq!(game.generation(), wanted);
                }
                Operation::Jump(beyond) => {
                    let wanted = game.grid().log().last_generation() + beyond;
                    game.run_with(jump::go_to, wanted);
                    finish_seek(&mut game);
                    game.update_and_finish_jobs();
                    prop_assert_eq!(game.generation(), wanted);
                    replays.push(Replay { edits: game.grid().edits_before_present(), ..edited });
                }
                Operation::Undo if replays.len() == 1 => {}
                Operation::Undo => {
                    game.undo();
                    finish_seek(&mut game);
                    replays.pop();
                }
                Operation::Restart => {
                    let generation = game.generation();
                    prop_assert!(game.quit());
                    game = with_a_slow_grid(&limit, Some(folder.path()));
                    prop_assert_eq!(game.generation(), generation);
                    // Futures that were cut off do not come back, so undo follows the timeline.
                    let mut depth = usize::MAX;
                    replays.reverse();
                    replays.retain(|replay| replay.edits < depth && { depth = replay.edits; true });
                    replays.reverse();
                }
            }
            let last = replays.len() - 1;
            prop_assert_eq!(&game.grid().present().pattern(), &*replays[last].at(game.generation()));
        }
    }
}

#[test]
fn hashlife_meets_a_billion_a_second_and_hands_back_to_the_grid() {
    let mut game = with_a_slow_grid(&["glider"], None);
    let glider = game.cells();
    play(&mut game, 1e9, 4.0);
    assert!(
        game.grid().present().is_tree() && (3.4e9..=4.1e9).contains(&(game.generation() as f64))
    );
    play(&mut game, 20.0, 1.0);
    assert!(!game.grid().present().is_tree());
    game.change(Playback::pause);
    game.step(4 - game.generation() % 4);
    game.wait(0.1);
    assert_eq!(game.cells(), glider.moved(Offset::new(1, 1) * (game.generation() / 4) as i64));
}

#[test]
fn pause_does_not_wait_for_a_stride_or_show_it() {
    let mut game = with_a_slow_grid(&["gosper-glider-gun"], None);
    play(&mut game, 1e9, 1.0);
    game.update();
    game.update();
    assert!(game.get::<Jobs>().has_active_job(simulation::warp::STRIDES));
    let generation = game.generation();
    game.request_holding_jobs(|commands| commands.change(Playback::pause));
    game.wait(0.5);
    assert_eq!(game.generation(), generation);
}

#[test]
fn the_rate_is_withdrawn_while_a_stride_is_overdue() {
    let mut game = with_a_slow_grid(&["glider"], None);
    play(&mut game, 1e9, 4.0);
    assert!(game.get::<Playback>().measured_speed().is_some_and(|rate| rate > 9e8));
    (0..200).for_each(|_| game.update());
    assert_eq!(game.get::<Playback>().measured_speed(), None);
}

#[test]
fn gathering_speed_leaves_no_hole_in_the_graph_and_reset_comes_back_close() {
    let mut game = with_a_slow_grid(&["gosper-glider-gun"], None);
    play(&mut game, f64::INFINITY, 4.0);
    let axis = TimeAxis { first: 0, span: game.generation() };
    let places = Vec::from_iter(
        game.grid().log().population_graph().map(|sample| axis.fraction_of(sample.generation)),
    );
    assert!(axis.span > 1 << 40 && places.is_sorted_by(|from, to| to - from < 0.05));

    game.run(camera::fit_whole_board);
    game.run_with(jump::go_to, 0);
    game.wait(3.0);
    assert!(game.get::<View>().target_zoom() > 10.0);
}

#[test]
fn at_warp_the_board_waits_for_a_stroke() {
    let mut game = with_a_slow_grid(&["block"], None);
    play(&mut game, 1e6, 1.0);
    game.run_with(gestures::press, Pos::new(20, 0));
    game.wait(0.1);
    let generation = game.generation();
    let population = game.grid().population();
    game.run_with(gestures::drag, Pos::new(25, 0));
    game.wait(0.5);
    assert_eq!((game.generation(), game.grid().population()), (generation, population + 5));
    game.run_with(gestures::release, Pos::new(25, 0));
    game.wait(0.5);
    assert!(game.generation() > generation);
}

#[test]
fn a_bounded_board_stays_on_the_grid() {
    let mut game = with_a_slow_grid(&["glider", "--rule", "B3/S23:T20"], None);
    play(&mut game, 1e9, 1.0);
    assert!(!game.grid().present().is_tree() && game.generation() > 0);
    assert!(game.get::<Playback>().measured_speed().unwrap() < 1000.0);
}

#[test]
fn the_generation_before_a_jump_is_reached_on_any_board() {
    for (rule, far) in [("B3/S23", 600), ("B3/S23", 1 << 50), ("B3/S23:T20", 80 << 40)] {
        let mut game = with_a_slow_grid(&["glider", "--rule", rule], None);
        game.run_with(jump::go_to, far);
        let landed = game.grid().present().pattern();
        game.run(playback::step_back);
        finish_seek(&mut game);
        assert_eq!(naive::step(&game.grid().present().pattern()), landed);
    }
}

#[test]
fn a_cancelled_jump_offers_to_stay_where_it_got_to() {
    let mut game = with_a_slow_grid(&["glider", "--rule", "B3/S23:T1000003,999983"], None);
    let glider = game.cells();
    game.request_holding_jobs(|commands| commands.run_with(jump::go_to, 1 << 59));
    let index = game.ready_jobs()[0];
    let task = &mut game.world_mut().resource_mut::<Jobs>().into_inner().pending[index].task;
    task.begin();
    while task.progress.done() == 0 {
        std::thread::yield_now();
    }
    game.change(|jobs: &mut Jobs| jobs.interrupt(jump::JUMPS));
    let Question::CancelledJump(landing) = game.get() else { panic!("not offered") };
    let landing = landing.clone();
    assert_eq!(game.cells(), glider);
    game.run_with(jump::go_to_result, landing);
    let mut expected = crate::life::Universe::new(&Pattern {
        cells: glider.into(),
        generation: 0,
        ..game.grid().present().pattern()
    });
    expected.advance(game.generation()).unwrap();
    assert!(game.generation() > 0 && game.cells() == expected.live_cells());
}

#[test]
fn a_tree_shows_alive_sprites_and_fit_leaves_out_what_has_escaped() {
    let mut game = gun_and_stream(None);
    assert_eq!(game.grid().population(), 36 + 5_000_000_000);
    for is_all in [false, true, false] {
        game.run(fit::fit_active_area_or_all);
        game.wait(3.0);
        let visible = game.get::<View>().current.visible_area();
        assert!(visible.encloses(gun().bounds().unwrap()));
        assert_eq!(visible.encloses(game.grid().present().bounds().unwrap()), is_all);
    }
    let mut sprites = game.world_mut().query_filtered::<&CellSprite, (With<Alive>, With<Sprite>)>();
    let alive: Cells = sprites.iter(game.world()).map(|cell| cell.pos).collect();
    let early = (0..600).fold(Pattern::from(gun()), |board, _| naive::step(&board));
    assert_eq!(alive, early.live().within(game.get::<View>().current.visible_area()));
}

#[test]
fn a_tree_is_edited_saved_and_restored_without_being_expanded() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = gun_and_stream(Some(folder.path()));
    let population = game.grid().population();
    let bounds = game.grid().present().bounds().unwrap();
    let measures =
        |game: &Game| (game.grid().population(), game.grid().present().bounds().unwrap());

    game.change(Editor::select_all);
    game.run_with(transform::move_stamp_or_selection, Motion::Turn(Orientation::FLIP_X));
    game.run_with(transform::move_stamp_or_selection, Motion::Shift(Offset::new(7, -3)));
    let moved = Orientation::FLIP_X.apply_in_place(bounds).moved(Offset::new(7, -3));
    assert_eq!(measures(&game), (population, moved));
    let mirrored = |cell: Pos| Pos::new(moved.max.x - (cell.x - bounds.min.x), cell.y - 3);
    assert!(gun().iter().all(|cell| game.grid().present().is_alive(mirrored(cell))));

    let file = folder.path().join("stream");
    let purpose = PathPurpose::Save(BoardToSave::of(game.grid(), game.generation()).into());
    game.request(|commands| {
        question::use_path(purpose.clone(), purpose.complete_path(file), commands)
    });
    let text = fs::read_to_string(folder.path().join("stream.mc")).unwrap();
    game.run_with(pasting::paste_text, (pasting::PasteMode::AsStamp, text));
    game.run_with(gestures::press, moved.centre() + Offset::new(0, 1000));
    game.change(Editor::drop_stamp_or_selection);
    game.change(|editor: &mut Editor| editor.set_tool(crate::app::edit::Tool::Draw));
    game.drag(&[(-500, -500), (-498, -500)]);
    assert_eq!(game.grid().population(), 2 * population + 3);

    let before = measures(&game);
    assert!(game.quit());
    let mut game = with_a_slow_grid(&[], Some(folder.path()));
    assert_eq!(measures(&game), before);
    for _ in 0..4 {
        game.undo();
    }
    finish_seek(&mut game);
    game.update();
    assert_eq!(measures(&game), (population, bounds));
    game.change(Editor::select_all);
    game.run(transform::delete_selection);
    assert_eq!(game.grid().present().bounds(), None::<Area>);
}

#[test]
fn settling_is_found_long_after_it_has_happened() {
    let mut game = with_a_slow_grid(&["r-pentomino"], None);
    play(&mut game, f64::INFINITY, 1.0);
    while game.get::<Settling>().settled_at().is_none() {
        game.update_and_finish_jobs();
    }
    assert!(game.generation() > 1_000_000_000);
    assert_eq!(game.get::<Settling>().settled_at(), Some(1103));
}
