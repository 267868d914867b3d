//! Tests of the panels through egui_kittest, with the helpers that other such tests share.

use bevy_egui::egui::{self, Key, Modifiers, Pos2, accesskit::Role, pos2, vec2};
use egui_kittest::{Harness, kittest::Queryable};

use super::*;
use crate::app::{
    edit::Editor,
    settings::Settings,
    simulation::Speed,
    ui,
    view::{CameraMode, View},
};

pub type Window = Harness<'static, Game>;

/// The harness draws its contents this far from the corner.
pub const MARGIN: f32 = 8.0;

pub fn open(game: Game, scale: f32) -> Window {
    build(game, vec2(1280.0, 720.0), scale)
}

/// Opens a window that leaves the app exactly this width and height.
pub fn open_sized(game: Game, (width, height): (f32, f32)) -> Window {
    build(game, vec2(width + 2.0 * MARGIN, height + 2.0 * MARGIN), 1.0)
}

fn build(game: Game, size: egui::Vec2, scale: f32) -> Window {
    let builder =
        Harness::builder().with_size(size).with_pixels_per_point(scale).with_max_steps(1000);
    let frame = |ui: &mut egui::Ui, game: &mut Game| {
        game.update_and_finish_jobs();
        ui::draw(ui, game.world_mut());
    };
    let mut window = builder.build_ui_state(frame, game);
    window.run_steps(60);
    window
}

pub fn press(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(4);
}

/// Presses the control whose name has `part` in it, such as one that begins with an icon.
pub fn press_containing(window: &mut Window, part: &str) {
    window.get_by_label_contains(part).click();
    window.run_steps(4);
}

pub fn click_at(window: &mut Window, at: Pos2) {
    window.hover_at(at);
    window.drag_at(at);
    window.drop_at(at);
    window.run_steps(3);
}

pub fn type_into_field(window: &mut Window, index: usize, text: &str) {
    window.get_all_by_role(Role::TextInput).nth(index).unwrap().focus();
    window.run_steps(2);
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.event(egui::Event::Text(text.into()));
    window.run_steps(3);
}

/// Presses and releases each key in turn.
pub fn press_keys(window: &mut Window, modifiers: Modifiers, keys: &[Key]) {
    for &key in keys {
        window.key_press_modifiers(modifiers, key);
        window.run_steps(4);
    }
}

/// Returns each text that the last frame drew, and the rectangle to which it was clipped.
pub fn drawn_texts(
    window: &Window,
) -> impl Iterator<Item = (&egui::epaint::TextShape, egui::Rect)> {
    window.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Text(text) => Some((text, clipped.clip_rect)),
        _ => None,
    })
}

pub fn shows_text(window: &Window, part: &str) -> bool {
    drawn_texts(window).any(|(text, _)| text.galley.text().contains(part))
}

pub fn middle_of(window: &Window, cell: Pos) -> Pos2 {
    let view = window.state().get::<View>().current;
    let corner = view.corner_of(cell);
    pos2(
        (corner.x + view.zoom() / 2.0) as f32 + MARGIN,
        (corner.y + view.zoom() / 2.0) as f32 + MARGIN,
    )
}

#[test]
fn the_cell_under_the_pointer_changes_at_any_zoom_and_scale() {
    for (zoom, scale) in [(3.3, 1.0), (17.0, 2.0), (80.0, 1.5)] {
        let mut window = open(Game::with(Cells::default()), scale);
        window
            .state_mut()
            .change(move |view: &mut View| view.zoom_by(zoom / view.target_zoom(), None));
        window.run_steps(90);
        let at = middle_of(&window, Pos::new(3, -2));
        click_at(&mut window, at);
        assert_eq!(window.state().cells(), Cells::from_iter([Pos::new(3, -2)]));
    }
}

#[test]
fn a_still_click_draws_one_cell_though_the_view_moves_under_it() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    window.hover_at(pos2(300.0, 200.0));
    window.drag_at(pos2(300.0, 200.0));
    window.run_steps(2);
    window.state_mut().change(|view: &mut View| view.pan(crate::picture::Point::new(200.0, 0.0)));
    window.drop_at(pos2(300.0, 200.0));
    window.run_steps(3);
    assert_eq!(window.state().cells().population(), 1);
}

#[test]
fn clicks_on_panels_and_dialogs_never_reach_the_board() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    press(&mut window, "Patterns");
    // These points are on the bar's background, the panel's margin, and a toolbar's border.
    for at in [pos2(900.0, 690.0), pos2(950.0, 400.0), pos2(22.0, 150.0)] {
        click_at(&mut window, at);
    }
    window.key_press(Key::F1);
    window.run_steps(4);
    click_at(&mut window, pos2(120.0, 400.0));
    assert!(window.state().cells().is_empty());
    click_at(&mut window, pos2(120.0, 400.0));
    assert_eq!(window.state().cells().population(), 1);
}

#[test]
fn the_bar_plays_steps_scrubs_and_sets_the_speed() {
    let mut window = open(Game::with(naive::drawn(naive::ACORN)), 1.0);
    press(&mut window, "Step one generation on");
    assert_eq!(window.state().generation(), 1);
    window.state_mut().step(599);
    window.step();
    let timeline = window.get_by_label("Timeline").rect();
    click_at(&mut window, timeline.center());
    assert_eq!(window.state().generation(), 300);
    press(&mut window, "Back to the start");
    assert_eq!(window.state().cells(), naive::drawn(naive::ACORN));

    let slider = window.get_by_label("Speed slider").rect();
    click_at(&mut window, slider.right_center() - vec2(1.0, 0.0));
    assert_eq!(window.state().get::<Playback>().speed(), Speed::MAX);
    click_at(&mut window, slider.left_center() + vec2(1.0, 0.0));
    assert_eq!(window.state().get::<Playback>().speed().per_second(), 0.25);
    window.key_press(Key::Space);
    window.run_steps(2);
    assert!(window.state().get::<Playback>().is_playing());
}

#[test]
fn the_library_is_searched_and_a_pattern_opened_or_stamped() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    press(&mut window, "Patterns");
    // The key N would make a soup, if typing in a field triggered shortcuts.
    window.get_by_role(Role::TextInput).focus();
    window.run_steps(2);
    window.key_press(Key::N);
    type_into_field(&mut window, 0, "gun");
    assert!(window.query_by_label("Loafer").is_none() && window.state().cells().is_empty());
    press(&mut window, "Simkin glider gun");
    press(&mut window, "Stamp");
    assert_eq!(window.state().get::<Editor>().stamp.as_ref().unwrap().cells.population(), 36);
    press(&mut window, "Open");
    assert_eq!(window.state().grid().metadata().name.as_deref(), Some("Simkin glider gun"));
}

#[test]
fn the_board_page_sets_rule_and_edges() {
    let mut window = open(Game::with(naive::drawn(naive::ACORN)), 1.0);
    let ruleset = |window: &Window| window.state().grid().ruleset().to_string();
    press(&mut window, "Patterns");
    press(&mut window, "Board page");
    press(&mut window, "Born with 6");
    press(&mut window, "Wrap around");
    assert_eq!(ruleset(&window), "B36/S23:T100,60");
    for (typed, expected) in [("B2/S12L", "B36/S23:T100,60"), ("star wars", "345/2/4:T100,60")] {
        type_into_field(&mut window, 0, typed);
        window.key_press(Key::Enter);
        window.run_steps(3);
        assert_eq!(ruleset(&window), expected);
        assert_eq!(window.query_by_label_contains("not supported").is_some(), typed == "B2/S12L");
    }
}

#[test]
fn objects_are_named_counted_and_followed() {
    let mut cells = naive::drawn(naive::GLIDER);
    cells.add(&naive::drawn("OO.OO/OO.OO").moved(Offset::new(-12, 0)));
    let mut window = open(Game::with(cells), 1.0);
    let glider = middle_of(&window, Pos::new(1, 2));
    window.hover_at(glider);
    window.run_steps(6);
    assert!(window.query_by_label("Glider: travels diagonally").is_some());

    press(&mut window, "Pan and inspect");
    click_at(&mut window, glider);
    window.get_by_label_contains("  Follow").click();
    window.run_steps(3);
    assert!(matches!(window.state().get::<View>().mode, CameraMode::FollowObject(_)));

    press(&mut window, "Patterns");
    press(&mut window, "Objects page");
    assert!(window.query_by_label("3 objects").is_some());
}

#[test]
fn a_card_does_not_cover_its_object() {
    for down in [0.0, 150.0] {
        let mut window = open(Game::launch(&["pulsar", "--paused"], None), 1.0);
        window.state_mut().change(move |view: &mut View| {
            view.zoom_by(20.0 / view.target_zoom(), None);
            view.pan(crate::picture::Point::new(0.0, -down));
        });
        press(&mut window, "Pan and inspect");
        window.run_steps(90);
        let bounds = window.state().cells().bounds().unwrap();
        let pulsar = egui::Rect::from_two_pos(
            middle_of(&window, bounds.min),
            middle_of(&window, bounds.max),
        );
        window.hover_at(pulsar.center());
        window.run_steps(6);
        click_at(&mut window, pulsar.center());
        window.run_steps(3);
        for label in ["heat 42.7", "  Follow"] {
            assert!(!window.get_by_label_contains(label).rect().intersects(pulsar), "{label}");
        }
    }
}

#[test]
fn go_to_generation_takes_a_power() {
    let mut window = open(Game::with(naive::drawn(naive::GLIDER)), 1.0);
    window.key_press(Key::G);
    window.run_steps(4);
    type_into_field(&mut window, 0, "2^30");
    press(&mut window, "Go");
    assert_eq!(window.state().generation(), 1 << 30);
}

#[test]
fn the_look_page_changes_the_theme_and_explain_lists_the_rules() {
    let mut window = open(Game::with(naive::drawn("OOO")), 1.0);
    press(&mut window, "Patterns");
    press(&mut window, "Look page");
    press(&mut window, "Paper");
    assert!(window.state().get::<Settings>().theme().is_light());
    press(&mut window, "Explain each cell's fate");
    window.run_steps(60);
    window.hover_at(middle_of(&window, Pos::new(0, 0)));
    window.run_steps(4);
    assert!(window.query_by_label("Dies of over-population").is_some());
    assert!(window.query_by_label_contains("1 live neighbour, fewer than 2, so it dies").is_some());
}

#[test]
fn name_author_and_comments_are_read_in_full_and_edited() {
    let mut game = Game::with(naive::drawn("OOO"));
    let comments: Vec<String> = (0..3000).map(|line| format!("Comment number {line}")).collect();
    let metadata = Metadata { name: Some("Long ".repeat(40) + "name"), comments, ..default() };
    let original = metadata.clone();
    game.change(|grid: &mut Grid| grid.set_metadata(original));
    let mut window = open(game, 1.0);
    window.key_press_modifiers(Modifiers::COMMAND, Key::I);
    window.run_steps(4);
    assert_eq!(
        window.get_by_role(Role::MultilineTextInput).value(),
        Some(metadata.comments.join("\n"))
    );
    type_into_field(&mut window, 1, "Me");
    window.key_press(Key::Escape);
    window.run_steps(3);
    assert_eq!(
        *window.state().grid().metadata(),
        Metadata { author: Some("Me".into()), ..metadata }
    );
    assert!(window.state().is_unsaved() && window.query_by_label("Done").is_none());
}

#[test]
fn saving_a_board_that_has_run_asks_which_and_then_where() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = open(Game::with(naive::drawn("OOO")), 1.0);
    press(&mut window, "Step one generation on");
    window.key_press_modifiers(Modifiers::COMMAND, Key::S);
    window.run_steps(4);
    press(&mut window, "Save the start");
    type_into_field(&mut window, 0, folder.path().join("a").to_str().unwrap());
    press(&mut window, "Save it");
    assert!(fs::read_to_string(folder.path().join("a.rle")).unwrap().ends_with("\n3o!\n"));
}

#[test]
fn two_fingers_pan_and_the_wheel_or_ctrl_zooms() {
    use egui::MouseWheelUnit::{Line, Point};
    for (unit, modifiers, zooms) in [
        (Point, Modifiers::NONE, false),
        (Point, Modifiers::COMMAND, true),
        (Line, Modifiers::NONE, true),
    ] {
        let mut window = open(Game::with(naive::drawn("OOO")), 1.0);
        window.hover_at(pos2(300.0, 300.0));
        window.run_steps(2);
        let before = window.state().get::<View>().current;
        window.event(egui::Event::MouseWheel {
            unit,
            delta: vec2(0.0, -3.0),
            modifiers,
            phase: egui::TouchPhase::Move,
        });
        window.run_steps(60);
        let after = window.state().get::<View>().current;
        assert_eq!(after.zoom() < before.zoom(), zooms);
        assert!(zooms || (before.pixel_offset_to(after).y - 3.0).abs() < 1e-6);
    }
}

#[test]
fn a_click_on_the_board_draws_past_a_flyout_but_only_closes_a_menu() {
    for (opener, drawn) in [("Brush size", 1), ("Draw with symmetry", 1), ("Menu", 0)] {
        let mut window = open(Game::with(Cells::default()), 1.0);
        press(&mut window, opener);
        click_at(&mut window, pos2(640.0, 400.0));
        assert_eq!(window.state().cells().population(), drawn, "{opener}");
        assert!(!egui::Popup::is_any_open(&window.ctx));
    }
}

#[test]
fn the_seed_is_what_was_typed_into_an_emptied_field() {
    let mut window = open_sized(Game::with(Cells::default()), (1280.0, 1400.0));
    window.state_mut().change(|settings: &mut Settings| {
        settings.open_page(crate::app::settings::PanelPage::Board)
    });
    window.run_steps(30);
    let field = window.get_all_by_role(Role::TextInput).count() - 1;
    let seed = |window: &Window| window.state().get::<new::SoupRecipe>().soup.seed;
    type_into_field(&mut window, field, "7");
    window.key_press(Key::Backspace);
    for digit in ["4", "2"] {
        window.run_steps(2);
        window.event(egui::Event::Text(digit.into()));
    }
    window.run_steps(2);
    assert_eq!(seed(&window), 42);
    type_into_field(&mut window, field, "4x");
    assert!(seed(&window) == 42 && window.query_by_label_contains("A seed is").is_some());
}
