//! Tests of double clicks, of taps, and of what a finger is told.

use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2, TouchPhase, pos2};
use egui_kittest::kittest::Queryable;

use super::{
    panels::{Window, click_at, middle_of, open, open_sized, press, press_keys, shows_text},
    *,
};
use crate::{
    app::{
        files::Question,
        game::{ActiveTour, Welcome},
        ui::UiState,
        view::View,
    },
    lessons,
};

const PHONE: (f32, f32) = (390.0, 720.0);

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    }
}

/// Runs one short frame with these events. The harness's own frames take a quarter of a second.
fn frame(window: &mut Window, events: &[Event]) {
    let time = window.ctx.input(|input| input.time) + 0.02;
    window.input_mut().time = Some(time);
    window.input_mut().events.extend_from_slice(events);
    window.step();
    window.input_mut().time = None;
}

fn double_click(window: &mut Window, label: &str, frames_between: usize) {
    let at = window.get_by_label_contains(label).rect().center();
    frame(window, &[Event::PointerMoved(at)]);
    for _ in 0..2 {
        [true, false].into_iter().for_each(|pressed| frame(window, &[button(at, pressed)]));
        (0..frames_between).for_each(|_| frame(window, &[]));
    }
    window.run_steps(4);
}

fn tap(window: &mut Window, pos: Pos2) {
    tap_quickly(window, pos);
    window.run_steps(40);
}

fn tap_quickly(window: &mut Window, pos: Pos2) {
    let touch = |phase| Event::Touch {
        device_id: egui::TouchDeviceId(0),
        id: egui::TouchId(0),
        phase,
        pos,
        force: None,
    };
    frame(window, &[touch(TouchPhase::Start), Event::PointerMoved(pos), button(pos, true)]);
    frame(window, &[touch(TouchPhase::End), button(pos, false)]);
    frame(window, &[Event::PointerGone]);
}

#[test]
fn a_double_click_never_reaches_what_appears_beneath() {
    for frames_between in [0, 1, 6] {
        let mut window = open(Game::with(naive::drawn("OOO")), 1.0);
        double_click(&mut window, "Step one generation on", frames_between);
        assert_eq!(window.state().generation(), 2, "a button that stays counts both clicks");
        double_click(&mut window, "Share", frames_between);
        double_click(&mut window, "Save GIF", frames_between);
        assert!(window.state().has::<Question>(), "{frames_between}");
        press_keys(&mut window, Modifiers::NONE, &[Key::Escape, Key::P]);
        double_click(&mut window, "Close the panel", frames_between);
        assert_eq!(window.state().cells(), naive::drawn("OOO"), "{frames_between}");

        window.state_mut().begin(lessons::tour().unwrap());
        window.run_steps(4);
        for step in 1..4 {
            double_click(&mut window, "Skip this step", frames_between);
            assert_eq!(window.state().get::<ActiveTour>().step_index, step, "{frames_between}");
        }
    }
}

#[test]
fn a_newcomers_first_tap_zooms_in_and_the_welcome_stays() {
    let mut window = open_sized(Game::launch(&["--paused"], None), PHONE);
    let before = window.state().cells();
    tap(&mut window, pos2(200.0, 250.0));
    assert!(window.state().cells() == before && window.state().get::<View>().current.zoom() > 20.0);
    tap(&mut window, pos2(200.0, 250.0));
    assert!(window.state().cells() != before && window.state().has::<Welcome>());
}

#[test]
fn a_finger_is_told_of_no_keys_and_can_bring_the_controls_back() {
    let mut window = open_sized(Game::with(Cells::default()), (800.0, 1000.0));
    assert!(shows_text(&window, "press Space"));
    for label in ["Patterns", "Look page", "Hide controls"] {
        assert!(label == "Patterns" || shows_text(&window, "tap Play"));
        let at = window.get_by_label(label).rect().center();
        tap(&mut window, at);
    }
    assert!(shows_text(&window, "Tap the board") && window.query_by_label("Menu").is_none());
    tap_quickly(&mut window, pos2(200.0, 250.0));
    tap(&mut window, pos2(200.0, 250.0));
    assert!(window.query_by_label("Menu").is_some() && window.state().cells().is_empty());
}

#[test]
fn only_a_cell_with_something_to_say_is_explained() {
    let mut window = open(Game::with(naive::drawn("OO/OO")), 1.0);
    let is_explained = |window: &mut Window, x| {
        window.hover_at(middle_of(window, Pos::new(x, 0)));
        window.run_steps(6);
        window.state().get::<UiState>().explains_hovered_cell()
    };
    assert_eq!([0, -6].map(|x| is_explained(&mut window, x)), [true, false]);
    press_keys(&mut window, Modifiers::NONE, &[Key::E]);
    window.run_steps(60);
    assert!(is_explained(&mut window, -6));
}

#[test]
fn the_zoom_buttons_are_in_a_toolbar_or_else_in_the_menu() {
    for size in [(1280.0, 720.0), (390.0, 1200.0)] {
        let mut window = open_sized(Game::with(Cells::default()), size);
        let before = window.state().get::<View>().target_zoom();
        if size.0 < 700.0 {
            press(&mut window, "Menu");
        }
        let at = window.get_by_label_contains("Zoom in").rect().center();
        click_at(&mut window, at);
        assert_eq!(window.state().get::<View>().target_zoom(), 1.5 * before);
    }
}
