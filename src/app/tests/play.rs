//! Tests of playing: the sprites, the speed, rewinding, settling, jumps and following.

use proptest::{collection::vec, prelude::*};

use super::*;
use crate::{
    analysis::Census,
    app::{
        edit::jump,
        insight::{ExplainMode, Settling},
        settings::Settings,
        simulation::Speed,
        view::{
            CameraMode, TrackedObject, View, VisibleCells,
            cells::{Alive, CellSprite},
        },
    },
    life::{Area, arbitrary},
    picture::Point,
};

fn alive_entities(game: &mut Game) -> Vec<Pos> {
    let mut query = game.world_mut().query_filtered::<&CellSprite, (With<Alive>, With<Sprite>)>();
    let mut cells: Vec<Pos> = query.iter(game.world()).map(|cell| cell.pos).collect();
    cells.sort_unstable();
    cells
}

proptest! {
    #![proptest_config(arbitrary::config(8))]
    #[test]
    fn alive_entities_are_exactly_the_live_cells_in_view(
        cells in arbitrary::scatter(40),
        far in 0..2i64,
        operations in vec((0..7, arbitrary::position(300), 4.0..40.0), 1..150),
    ) {
        let mut game = Game::with(cells.moved(Offset::new(1_000_000_000_000, -1_000_000_000_000) * far));
        for (operation, Pos { x, y }, zoom) in operations {
            let cell = game.get::<View>().centre_cell() + Offset::new(x / 30, y / 30);
            match operation {
                0 => game.change(Playback::toggle),
                1 => game.change(move |view: &mut View| view.pan(Point::new(x as f64, y as f64))),
                2 => game.change(move |view: &mut View| view.zoom_by(zoom / view.target_zoom(), None)),
                3 => game.drag(&[(cell.x, cell.y), (cell.x + 9, cell.y + 2)]),
                4 => game.run(playback::step_back),
                _ => game.wait(0.1),
            }
            let view = game.get::<View>().current;
            let in_view = |cell: &Pos| {
                let corner = view.corner_of(*cell);
                (corner.x > -view.zoom() && corner.x <= view.size.x)
                    && (corner.y > -view.zoom() && corner.y <= view.size.y)
            };
            let mut expected: Vec<Pos> = game.cells().iter().filter(in_view).collect();
            expected.sort_unstable();
            prop_assert_eq!(alive_entities(&mut game), expected);
        }
    }
}

#[test]
fn alive_alone_decides_whether_a_sprite_looks_alive() {
    let mut game = Game::with(naive::drawn("O"));
    game.change(|settings: &mut Settings| settings.reduced_motion = true);
    let look = |game: &mut Game| {
        let mut sprites =
            game.world_mut().query_filtered::<(Entity, &Sprite, &Transform), With<CellSprite>>();
        let (entity, sprite, transform) = sprites.single(game.world()).unwrap();
        (entity, sprite.color, transform.scale.x)
    };
    let (entity, colour, size) = look(&mut game);
    game.world_mut().entity_mut(entity).remove::<Alive>();
    game.world_mut().run_system_cached(crate::app::view::cells::animate_sprites).unwrap();
    let (_, dead_colour, dead_size) = look(&mut game);
    assert!(dead_colour != colour && dead_size < size);
}

#[test]
fn a_followed_ship_glides_evenly_on_a_screen_faster_than_the_clock() {
    let glider = Pattern::from(naive::drawn(naive::GLIDER));
    let ship = TrackedObject::Object(Census::take(&glider, 4, 10_000).objects.remove(0));
    let mut game = Game::with(glider);
    game.change(|view: &mut View| view.mode = CameraMode::FollowObject(ship));
    game.set_speed(8.0);
    game.change(Playback::play);
    game.wait(2.0);
    game.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 165));
    for _ in 0..200 {
        let before = game.get::<View>().current;
        game.update();
        let cells = before.pixel_offset_to(game.get::<View>().current).x / before.zoom();
        // A glider moves a quarter of a cell a generation, which is two cells a second here.
        assert!((cells * 165.0 / 2.0 - 1.0).abs() < 0.02, "{cells}");
    }
}

#[test]
fn the_far_view_takes_over_from_sprites_without_flicker() {
    let mut game = Game::with(naive::drawn(naive::GLIDER));
    for (zoom, is_far) in [(2.8, false), (2.5, true), (2.8, true), (3.2, false)] {
        game.change(move |view: &mut View| view.zoom_by(zoom / view.target_zoom(), None));
        game.wait(2.0);
        assert_eq!(game.get::<VisibleCells>().uses_far_view, is_far, "at {zoom}");
        assert_eq!(alive_entities(&mut game).len(), if is_far { 0 } else { 5 });
    }
}

#[test]
fn generations_follow_time_and_speed_but_not_frame_rate() {
    for (speed, frames_per_second) in [0.25, 5.0, 30.0, 1000.0]
        .into_iter()
        .flat_map(|speed| [5, 25, 200].map(|rate| (speed, rate)))
    {
        let mut game = Game::with(naive::drawn("OOO"));
        game.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / frames_per_second,
        ));
        game.set_speed(speed);
        game.request_holding_jobs(|commands| commands.change(Playback::play));
        (0..8 * frames_per_second).for_each(|_| game.update());
        let one_tick = (speed / 120.0).ceil();
        assert!(
            (game.generation() as f64 - 8.0 * speed).abs() <= one_tick,
            "{speed} at {frames_per_second}: {}",
            game.generation()
        );
    }
}

#[test]
fn a_new_speed_takes_hold_at_once_and_without_a_burst() {
    let mut game = Game::with(naive::drawn("OOO"));
    game.set_speed(0.25);
    game.change(Playback::play);
    game.wait(1.0);
    game.set_speed(1000.0);
    assert!((10..=60).contains(&game.generation()));

    // With no budget, a frame makes one generation, and ever more generations are due.
    game.set_frame_budget(Duration::ZERO);
    game.set_speed(f64::INFINITY);
    game.wait(1.0);
    game.set_frame_budget(Duration::from_secs(3600));
    let before = game.generation();
    game.set_speed(0.25);
    game.wait(1.0);
    assert!(game.generation() - before <= 1);
}

#[test]
fn the_slider_runs_from_a_quarter_through_warp_to_max() {
    let at = |position: f64| Speed::at_slider_position(position).per_second();
    assert_eq!([0.0, 0.96, 1.0].map(at), [0.25, 1e9, f64::INFINITY]);
    let position = |rate: f64| Speed::from(rate).slider_position();
    assert!((position(10.0) - position(1.0) - (position(1000.0) - position(100.0))).abs() < 1e-9);
    assert!(position(1000.0) > 0.5);
    for rate in [0.5, 30.0, 1000.0, 200_000.0, 1e9] {
        assert_eq!(at(position(rate)), rate);
    }
    let presses = std::iter::successors(Some(Speed::from(500.0)), |speed| Some(speed.faster()));
    let shown: Vec<_> = presses.take(9).map(|speed| speed.to_string()).collect();
    assert_eq!(
        shown.join(" | "),
        "500 | 1,000 | 10,000 | 100,000 | 1 million | 10 million | 100 million | 1 billion | max"
    );
    assert_eq!(Speed::MAX.slower(), "1,000,000,000".parse().unwrap());
}

#[test]
fn playing_backwards_ends_paused_at_the_start() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.step(30);
    game.change(Playback::toggle_backwards);
    game.wait(1.0);
    assert!((17..=19).contains(&game.generation()));
    game.wait(2.0);
    assert_eq!(game.cells(), naive::drawn(naive::ACORN));
    assert!(!game.get::<Playback>().is_playing());
}

#[test]
fn an_explained_step_marks_first_and_changes_second() {
    let mut game = Game::with(naive::drawn("OOO"));
    game.run(explain::toggle);
    game.step(1);
    game.wait(0.5);
    assert_eq!(game.generation(), 0);
    game.wait(0.5);
    assert_eq!(game.generation(), 1);
    game.step(3);
    game.wait(4.0);
    assert!(game.generation() == 4 && !game.get::<ExplainMode>().is_stepping());
}

#[test]
fn reduced_motion_redraws_a_running_board_at_most_four_times_a_second() {
    let mut game = Game::with(naive::drawn("OOO"));
    game.wait(1.0);
    game.world_mut().resource_mut::<Settings>().reduced_motion = true;
    game.set_speed(50.0);
    game.change(Playback::play);
    let redraws = (0..100).filter(|_| {
        game.update();
        game.get::<VisibleCells>().has_changed
    });
    assert!((6..=8).contains(&redraws.count()));
}

#[test]
fn settling_is_noticed_marked_and_acted_on() {
    let mut game = Game::with(naive::drawn(naive::R_PENTOMINO));
    game.change(|boards: &mut Boards| {
        boards.shown_mut().details.purpose =
            crate::app::boards::Purpose::Watch { soups: 0, objects: 0 }
    });
    game.step(1500);
    game.wait(0.1);
    assert_eq!(game.notices(), "Settled at generation 1,103: 116 cells");
    assert_eq!(game.get::<Settling>().settled_at(), Some(1103));
    game.change(Playback::play);
    game.wait(3.5);
    assert!(game.grid().metadata().name.as_deref().unwrap().starts_with("Soup"));
}

#[test]
fn settling_is_noticed_when_a_run_is_played_through_a_jump() {
    for waits_after_the_jump in [false, true] {
        let mut game = Game::with(naive::drawn(naive::R_PENTOMINO));
        game.run_with(crate::app::edit::jump::go_to, 1500);
        game.wait(if waits_after_the_jump { 20.0 } else { 0.0 });
        game.run_with(playback::seek, 0);
        game.change(Notices::clear_temporary_info);
        game.set_speed(1000.0);
        game.change(Playback::play);
        while game.generation() < 2000 {
            game.update_and_finish_jobs();
        }
        game.change(Playback::pause);
        // The checks are spaced out by the real clock.
        for _ in 0..600 {
            if game.get::<Settling>().settled_at().is_none() {
                std::thread::sleep(Duration::from_millis(50));
                game.update_and_finish_jobs();
            }
        }
        assert_eq!(game.get::<Settling>().settled_at(), Some(1103));
        assert_eq!(game.notices(), "Settled at generation 1,103: 116 cells");
    }
}

#[test]
fn outgrowing_the_memory_limit_pauses_and_keeps_the_board() {
    let mut game = Game::launch(&["spacefiller", "--max-memory", "40K", "--speed", "1000"], None);
    game.wait(2.0);
    assert!(game.notices().contains("memory limit") && !game.get::<Playback>().is_playing());
    let mut unlimited =
        crate::life::Universe::new(crate::library::find("spacefiller").unwrap().pattern());
    unlimited.advance(game.generation()).unwrap();
    assert_eq!(game.cells(), unlimited.live_cells());
}

#[test]
fn a_jump_lands_on_the_timeline_and_can_be_undone() {
    let glider = naive::drawn(naive::GLIDER);
    let mut game = Game::with(glider.clone());
    game.run_with(jump::go_to, 1_000_000_000);
    assert_eq!(game.cells(), glider.moved(Offset::new(250_000_000, 250_000_000)));
    assert_eq!(alive_entities(&mut game).len(), 5);
    game.run_with(jump::go_to, 0);
    assert_eq!(
        (game.cells(), game.grid().log().last_generation()),
        (glider.clone(), 1_000_000_000)
    );
    game.undo();
    assert_eq!((game.cells(), game.grid().log().last_generation()), (glider, 0));
}

#[test]
fn following_keeps_a_spaceship_in_view() {
    let mut game = Game::launch(&["lightweight-spaceship", "--speed", "200"], None);
    game.wait(5.0);
    let bounds: Area = game.cells().bounds().unwrap();
    assert!(bounds.min.x.abs() > 400 && game.get::<View>().current.visible_area().encloses(bounds));
}
