//! Tests that the keyboard alone can do everything.

use bevy_egui::egui::{Event, Key, Modifiers, Rect, accesskit::Role};
use egui_kittest::kittest::{NodeT, Queryable};

use super::{
    panels::{Window, middle_of, open, open_sized, press_keys, shows_text, type_into_field},
    *,
};
use crate::{
    app::{
        edit::Editor,
        settings::{PanelPage, Settings},
        view::View,
    },
    life::{Area, NAMED_RULES, Size},
};

use Key::{ArrowDown as Down, ArrowLeft as Left, ArrowRight as Right, ArrowUp as Up, Enter};

fn keys(window: &mut Window, keys: &[Key]) {
    press_keys(window, Modifiers::NONE, keys);
}

/// Holds Shift through all of the keys.
fn drag(window: &mut Window, keys: &[Key]) {
    window.event(Event::ModifiersChanged(Modifiers::SHIFT));
    for &key in keys {
        for pressed in [true, false] {
            window.event(Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::SHIFT,
            });
        }
    }
    window.event(Event::ModifiersChanged(Modifiers::NONE));
    window.run_steps(4);
}

fn focused(window: &Window) -> Option<(String, Rect)> {
    let node =
        window.root().children_recursive().find(|node| node.accesskit_node().is_focused())?;
    Some((node.accesskit_node().label().unwrap_or_default(), node.rect()))
}

fn tab_to(window: &mut Window, label: &str) {
    for _ in 0..200 {
        keys(window, &[Key::Tab]);
        if focused(window).is_some_and(|(name, _)| name.ends_with(label)) {
            return;
        }
    }
    panic!("Tab never reaches {label}");
}

fn shape(window: &Window) -> Cells {
    let cells = window.state().cells();
    cells.moved(Pos::ORIGIN - cells.bounds().unwrap().min)
}

#[test]
fn the_cell_cursor_draws_selects_and_moves() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    keys(&mut window, &[Key::C, Enter, Down, Right, Enter, Down]);
    drag(&mut window, &[Left, Left]);
    assert_eq!(shape(&window), naive::drawn(".O./..O/OOO"));
    assert!(!window.state().get::<Playback>().is_playing(), "Enter is the cursor's");
    window.state_mut().undo();
    assert_eq!(shape(&window), naive::drawn("O./.O"), "a drag is one stroke");

    keys(&mut window, &[Key::M, Up, Right]);
    drag(&mut window, &[Right]);
    let selected = window.state().get::<Editor>().selected(window.state().grid());
    assert_eq!(selected.map(Area::size), Some(Size::new(2, 1)));
    drag(&mut window, &[Right, Right]);
    assert_eq!(shape(&window), naive::drawn("O.../...O"));
    keys(&mut window, &[Key::Space]);
    assert!(window.state().get::<Playback>().is_playing());
}

#[test]
fn the_cell_cursor_asks_what_hover_asks_and_takes_the_view_along() {
    let mut window = open(Game::with(naive::drawn(".O./O.O/.O.")), 1.0);
    keys(&mut window, &[Key::C, Up]);
    window.get_by_label("Board, cell 1, 0: alive");
    assert!(shows_text(&window, "Tub"));
    keys(&mut window, &[Key::E]);
    window.run_steps(60);
    assert!(shows_text(&window, "2 live neighbours"));

    press_keys(&mut window, Modifiers::COMMAND, &[Left; 9]);
    window.get_by_label("Board, cell -89, 0: empty");
    assert!(window.state().get::<View>().current.visible_area().contains(Pos::new(-89, 0)));
}

#[test]
fn a_stamp_is_found_chosen_and_placed() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    // A pointer that merely rests on the board takes no part.
    window.hover_at(middle_of(&window, Pos::new(-9, -9)));
    for text in ["/", "beehive"] {
        window.event(Event::Text(text.into()));
        window.run_steps(3);
    }
    tab_to(&mut window, "Stamp");
    keys(&mut window, &[Enter]);
    assert!(window.state().cells().is_empty());
    keys(&mut window, &[Right, Enter]);
    assert_eq!(shape(&window), naive::drawn(".OO./O..O/.OO."));
}

#[test]
fn a_puzzle_is_won() {
    let mut window = open_sized(Game::with(Cells::default()), (1280.0, 720.0));
    keys(&mut window, &[Key::U, Enter]);
    window.run_steps(60);
    keys(&mut window, &[Key::C, Enter]);
    tab_to(&mut window, "Check");
    keys(&mut window, &[Enter]);
    assert_eq!(window.state().best_in("Who survives?"), 1);

    let mut window = open_sized(Game::with(Cells::default()), (1280.0, 720.0));
    keys(&mut window, &[Key::U]);
    tab_to(&mut window, "Stand still");
    keys(&mut window, &[Enter]);
    window.run_steps(60);
    keys(&mut window, &[Key::C, Enter, Left, Enter, Up, Enter, Right, Enter]);
    tab_to(&mut window, "Run it");
    keys(&mut window, &[Enter]);
    window.run_steps(300);
    assert_eq!(window.state().best_in("Stand still"), 4);
}

#[test]
fn the_focus_is_always_in_view() {
    for page in [PanelPage::Patterns, PanelPage::Board, PanelPage::Look] {
        let mut window = open_sized(Game::with(Cells::default()), (800.0, 480.0));
        window.state_mut().change(move |settings: &mut Settings| settings.open_page(page));
        for modifiers in [Modifiers::NONE, Modifiers::SHIFT] {
            for _ in 0..70 {
                press_keys(&mut window, modifiers, &[Key::Tab]);
                let Some(id) = window.ctx.memory(|memory| memory.focused()) else { continue };
                let control = window.ctx.read_response(id).unwrap();
                assert!(
                    control.interact_rect.contains(control.rect.center()),
                    "{page:?}: {:?}",
                    focused(&window)
                );
            }
        }
    }
}

#[test]
fn an_arrow_moves_each_slider_a_whole_step() {
    let mut game = Game::with(naive::drawn("OOO"));
    game.set_speed(4.0);
    game.step(9);
    let mut window = open_sized(game, (1280.0, 1400.0));
    let sliders: [(&str, PanelPage, fn(&Game) -> f64, f64); 6] = [
        ("Speed slider", PanelPage::Look, |game| game.get::<Playback>().speed().per_second(), -2.0),
        ("Timeline", PanelPage::Look, |game| game.generation() as f64, -1.0),
        ("Zoom", PanelPage::Look, |game| game.get::<View>().target_zoom().log2(), -0.5),
        ("Trail", PanelPage::Look, |game| game.get::<Settings>().trail.into(), -1.0),
        ("Glow", PanelPage::Look, |game| game.get::<Settings>().glow.into(), -5.0),
        (
            "Density",
            PanelPage::Board,
            |game| game.get::<new::SoupRecipe>().soup.density.into(),
            -0.01,
        ),
    ];
    for (name, page, value, step) in sliders {
        window.state_mut().change(move |settings: &mut Settings| settings.open_page(page));
        window.run_steps(60);
        window.get_by_role_and_label(Role::Slider, name).focus();
        window.run_steps(2);
        let before = value(window.state());
        for (key, expected) in [(Left, before + step), (Right, before)] {
            keys(&mut window, &[key]);
            assert!(
                (value(window.state()) - expected).abs() < 0.006,
                "{name}: {}",
                value(window.state())
            );
        }
    }
}

#[test]
fn enter_in_a_search_takes_the_best_match() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    keys(&mut window, &[Key::P]);
    // A scene and other patterns have each of these words too.
    for (query, name) in
        [("glider", "Glider"), ("Block ", "Block"), ("gosper", "Gosper glider gun")]
    {
        type_into_field(&mut window, 0, query);
        keys(&mut window, &[Enter]);
        assert_eq!(window.state().grid().metadata().name.as_deref(), Some(name));
    }
}

#[test]
fn escape_closes_a_dialog_and_only_then_the_sheet() {
    let mut window = open_sized(Game::with(Cells::default()), (390.0, 720.0));
    keys(&mut window, &[Key::P, Key::U, Key::Escape]);
    assert!(window.state().get::<Settings>().panel_open && !shows_text(&window, "Stand still"));
    keys(&mut window, &[Key::Escape]);
    assert!(!window.state().get::<Settings>().panel_open);
}

#[test]
fn moving_the_pointer_turns_the_cursor_off() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    keys(&mut window, &[Key::C]);
    for x in [5, 6] {
        window.hover_at(middle_of(&window, Pos::new(x, 3)));
    }
    window.run_steps(2);
    assert_eq!(window.state().get::<Editor>().pointer, Some(Pos::new(6, 3)));
}

#[test]
fn a_rule_is_chosen_from_its_list() {
    let mut window = open(Game::with(naive::drawn("OOO")), 1.0);
    window.state_mut().change(|settings: &mut Settings| settings.open_page(PanelPage::Board));
    window.run_steps(4);
    window.get_by_role(Role::ComboBox).focus();
    window.run_steps(2);
    // The list's button has the focus again after each choice.
    for (key, index) in [(Down, 2), (Up, 0)] {
        keys(&mut window, &[Enter, key, key, Enter]);
        assert_eq!(window.state().grid().ruleset().rule.name(), Some(NAMED_RULES[index].0));
    }
}
