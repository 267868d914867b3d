//! Tests of the first start's welcome, scenes and the Share dialog, through the panels.

use bevy_egui::egui::{Key, accesskit::Role};
use egui_kittest::kittest::Queryable;

use super::{
    panels::{Window, open, press, type_into_field},
    *,
};
use crate::{
    app::{
        edit::{Editor, Tool},
        game::{ActiveTour, PuzzleAttempt, Welcome},
        view::View,
    },
    life::Ruleset,
};

#[test]
fn the_front_door_opens_only_on_a_first_start_and_blocks_nothing() {
    let has_door = |game: &Game| game.world().contains_resource::<Welcome>();
    let folder = tempfile::tempdir().unwrap();
    assert!(!has_door(&Game::launch(&["pulsar"], None)));
    let mut window = open(Game::launch(&[], Some(folder.path())), 1.0);
    window.key_press(Key::Space);
    window.run_steps(2);
    let game = window.state();
    assert!(has_door(game) && game.generation() > 0 && !game.get::<Playback>().is_playing());
    drop(window);
    let mut game = Game::launch(&[], Some(folder.path()));
    assert!(has_door(&game), "it has not been answered yet");
    game.run(crate::app::game::welcome::dismiss);
    assert!(!has_door(&game.restart(&[])));

    let after = |way: &str| {
        let mut window = open(Game::launch(&[], None), 1.0);
        window.get_all_by_label_contains(way).last().unwrap().click();
        window.run_steps(4);
        assert!(!has_door(window.state()));
        window
    };
    assert_eq!(after("Learn").state().get::<ActiveTour>().step_index, 0);
    assert!(after("  Sandbox").state().cells().is_empty());
    let mut window = after("  Puzzles");
    press(&mut window, "All at once");
    assert_eq!(window.state().get::<PuzzleAttempt>().puzzle.title, "All at once");
    press(&mut window, "New random soup");
    assert_eq!(window.state().tabs()[0], "All at once");
    assert!(window.state().grid().metadata().name.as_deref().unwrap().starts_with("Soup"));
}

#[test]
fn a_scene_brings_its_own_speed_and_edges_and_takes_them_with_it() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    press(&mut window, "Patterns");
    press(&mut window, "Fleet");
    let game = window.state_mut();
    assert_eq!(game.get::<Playback>().speed().per_second(), 20.0);
    assert_ne!(game.grid().ruleset(), Ruleset::default());
    game.run(new::clear);
    assert_eq!(game.grid().ruleset(), Ruleset::default());
    press(&mut window, "Glider garden");
    assert_eq!(window.state().grid().metadata(), Game::launch(&[], None).grid().metadata());
}

/// Shares a PNG, and returns its width, its height and how many pixels are not background.
fn shared_png(window: &mut Window, caption: &str) -> (u32, u32, usize) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    press(window, "Share");
    type_into_field(window, 0, caption);
    window.get_by_label_contains("Save PNG").click();
    window.run_steps(4);
    assert_eq!(window.get_all_by_role(Role::TextInput).count(), 1);
    type_into_field(window, 0, path.to_str().unwrap());
    press(window, "Save it");
    let decoder = png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap()));
    let mut reader = decoder.read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    let background = crate::picture::Theme::all()[0].background.0;
    (frame.width, frame.height, bytes.chunks(3).filter(|pixel| **pixel != background).count())
}

#[test]
fn a_shared_picture_is_cropped_at_the_screens_resolution_and_takes_a_caption() {
    for scale in [1, 2] {
        let mut window = open(Game::with(naive::drawn(naive::ACORN)), scale as f32);
        let cell = window.state().get::<View>().target_zoom() as u32 * scale;
        let (width, height, drawn_pixels) = shared_png(&mut window, " ");
        assert_eq!((width, height), (11 * cell, 7 * cell));
        let captioned = shared_png(&mut window, "Grüße <b>");
        assert!(
            captioned.0 == width
                && captioned.1 > height + 20 * scale
                && captioned.2 > drawn_pixels + 200
        );

        window.state_mut().change(|editor: &mut Editor| editor.set_tool(Tool::Select));
        window.state_mut().drag(&[(0, 0), (5, 1)]);
        let (width, height, _) = shared_png(&mut window, " ");
        assert_eq!((width, height), (6 * cell, 2 * cell));
    }
}

#[test]
fn the_start_of_a_run_can_be_shared_and_is_what_a_dead_board_shares() {
    for (picture, has_died) in [(naive::ACORN, false), ("O..O/.O..", true)] {
        let mut window = open(Game::with(naive::drawn(picture)), 1.0);
        let start = shared_png(&mut window, " ");
        window.state_mut().step(30);
        assert_eq!(shared_png(&mut window, " ") == start, has_died);
        press(&mut window, "Share");
        press(&mut window, "The start");
        window.key_press(Key::Escape);
        window.run_steps(4);
        assert_eq!(shared_png(&mut window, " "), start);
    }
}

#[test]
fn copied_text_follows_the_chosen_moment() {
    let mut window = open(Game::with(naive::drawn("OOO/.O.")), 1.0);
    window.state_mut().step(9);
    press(&mut window, "Share");
    // There is no clipboard in this test, but the notice says what would have been copied.
    for (moment, button, what) in [
        ("Now", "Copy RLE", "12 cells as RLE"),
        ("The start", "Copy RLE", "4 cells as RLE"),
        ("The start", "Copy matrix", "generation 0 as a matrix"),
    ] {
        press(&mut window, moment);
        window.get_by_label_contains(button).click();
        window.run_steps(4);
        if button == "Copy matrix" {
            window.get_by_label_contains("cannot hold the open plane");
            press(&mut window, "Copy the matrix");
        }
        window.get_by_label_contains(what);
    }
}
