//! Tests of typed generations and positions, the step size, a selection's age and the census's rows.

use bevy_egui::egui::{self, Key, Modifiers};

use super::{
    editing::select,
    panels::{Window, *},
    *,
};
use crate::{
    app::{
        edit::{Editor, Motion, queue::EditQueue},
        settings::{PanelPage, Settings},
        simulation::{Speed, StepSize},
        view::{View, VisibleCells},
    },
    library,
    life::{Area, Orientation, Soup, Symmetry},
};

fn type_and_enter(window: &mut Window, modifiers: Modifiers, text: &str) {
    press_keys(window, modifiers, &[Key::G]);
    window.event(egui::Event::Text(text.into()));
    press_keys(window, Modifiers::NONE, &[Key::Enter]);
    window.run_steps(60);
}

fn glider() -> Cells {
    naive::drawn(naive::GLIDER)
}

#[test]
fn a_generation_with_a_sign_counts_from_the_present() {
    let mut window = open(Game::with(glider()), 1.0);
    for (text, generation) in [("+30", 30), (" + 1e3", 1030), ("-30", 1000), ("40", 40), ("-99", 0)]
    {
        type_and_enter(&mut window, Modifiers::NONE, text);
        assert_eq!(window.state().generation(), generation, "{text}");
    }
}

#[test]
fn a_typed_position_moves_the_view_or_the_selection_or_the_stamp() {
    let mut window = open(Game::with(glider()), 1.0);
    type_and_enter(&mut window, Modifiers::COMMAND, "1000000000000, -7");
    let far = Pos::new(1_000_000_000_000, -7);
    assert!((window.state().get::<View>().centre_cell() - far).chebyshev_length() <= 1);

    select(window.state_mut(), (0, 0), (2, 2));
    type_and_enter(&mut window, Modifiers::COMMAND, "-50 20");
    let mut expected = glider().moved(Offset::new(-50, 20));
    assert_eq!(window.state().cells(), expected);

    window.state_mut().hold_stamp(glider(), 3, 3);
    window.state_mut().move_stamp_or_selection(Motion::Turn(Orientation::CLOCKWISE));
    type_and_enter(&mut window, Modifiers::COMMAND, "(300, 400)");
    window.hover_at(egui::pos2(200.0, 200.0));
    press_keys(&mut window, Modifiers::NONE, &[Key::Enter]);
    expected.add(&Orientation::CLOCKWISE.apply_to_cells(&glider()).placed_at(Pos::new(300, 400)));
    assert_eq!(window.state().cells(), expected);
}

fn set_step_size(game: &mut Game, size: u64) {
    game.change(move |playback: &mut Playback| {
        playback.set_step_size(StepSize::new(size).unwrap())
    });
}

#[test]
fn steps_of_thirty_hold_a_shuttle_still_however_slow_the_machine_is() {
    let shuttle = library::find("queen-bee-shuttle").unwrap().pattern().clone();
    for (budget, speed) in [(3600, 360.0), (0, 360.0), (3600, 1e7), (0, 1e7)] {
        let mut game = Game::with(shuttle.clone());
        let shown = |game: &Game| {
            Vec::from_iter(game.get::<VisibleCells>().texels.texels().map(|texel| texel.is_alive()))
        };
        let start = shown(&game);
        set_step_size(&mut game, 30);
        game.set_speed(speed);
        game.set_frame_budget(Duration::from_secs(budget));
        game.change(Playback::toggle);
        let mut redraws = 0;
        for _ in 0..100 {
            game.update_and_finish_jobs();
            redraws += u32::from(game.get::<VisibleCells>().has_changed);
            assert!(shown(&game) == start, "{budget} {speed}");
        }
        game.change(Playback::toggle);
        game.wait(1.0);
        let paused_at = game.generation();
        assert!(
            redraws >= 3 && paused_at >= 90 && paused_at.is_multiple_of(30),
            "{redraws} {paused_at}"
        );
        game.set_frame_budget(Duration::from_secs(3600));
        game.step(2);
        game.wait(0.2);
        game.run(playback::step_back);
        game.wait(0.2);
        assert_eq!(game.generation(), paused_at + 30);
    }
}

#[test]
fn the_step_size_stays_with_its_board_and_leaves_the_speed_of_others_alone() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = game_with_line(folder.path(), 3);
    let state = |game: &Game| {
        (game.get::<Playback>().step_size().generations(), game.get::<Playback>().speed())
    };
    game.set_speed(10.0);
    set_step_size(&mut game, 30);
    game.run_with(new::open_empty, Placement::Beside);
    assert_eq!(state(&game), (1, Speed::from(10.0)));
    let mut game = game.restart(&[]);
    game.show_tab(0);
    assert_eq!(state(&game), (30, Speed::from(300.0)));
}

#[test]
fn a_selection_goes_back_in_time_as_a_stamp_does() {
    let age = |game: &Game| {
        game.get::<EditQueue>().selection_age(&game.get::<Editor>().selection, game.grid())
    };
    let mut game = Game::with(glider());
    select(&mut game, (0, 0), (2, 2));
    (0..4).for_each(|_| game.move_stamp_or_selection(Motion::Rewind));
    assert_eq!((game.cells(), age(&game)), (glider().moved(Offset::new(-1, -1)), -4));

    // A soup has no past, but goes back to how it was selected, wherever it has been moved since.
    let area = Area::spanning(Pos::ORIGIN, Pos::new(9, 9));
    let soup = Soup { density: 0.4, seed: 1, symmetry: Symmetry::None };
    let soup = soup.fill(area, Pattern::default().rule.lattice(), MemoryLimit::DEFAULT).unwrap();
    let mut game = Game::with(soup.clone());
    select(&mut game, (0, 0), (9, 9));
    let shift = Offset::new(30, 0);
    for motion in [Motion::Advance, Motion::Advance, Motion::Shift(shift), Motion::Rewind] {
        game.move_stamp_or_selection(motion);
    }
    assert_eq!((game.cells(), age(&game)), (naive::step(&soup.moved(shift).into()).into_live(), 1));
    (0..2).for_each(|_| game.move_stamp_or_selection(Motion::Rewind));
    assert_eq!(game.cells(), soup.moved(shift));
    assert!(game.notices().contains("known past"), "{}", game.notices());
}

#[test]
fn a_census_row_leads_to_each_of_its_objects_and_opens_the_card() {
    let mut cells = naive::drawn("OOO");
    let places = [Pos::new(5000, -300), Pos::new(-9000, 70)];
    places.iter().for_each(|&at| cells.add(&naive::drawn("OO/OO").placed_at(at)));
    let mut window = open(Game::with(cells), 1.0);
    window.state_mut().change(|view: &mut View| view.jump_to(Area::of_cell(Pos::ORIGIN).grown(20)));
    window.state_mut().change(|settings: &mut Settings| settings.open_page(PanelPage::Objects));
    window.run_steps(8);
    for place in [places[0], places[1], places[0]] {
        press(&mut window, "Block");
        window.run_steps(90);
        assert!((window.state().get::<View>().centre_cell() - place).chebyshev_length() <= 2);
        let is_title =
            |text: &&egui::epaint::TextShape| text.galley.text() == "Block: never changes";
        let title = drawn_texts(&window).map(|(text, _)| text).find(is_title).unwrap();
        assert!(title.pos.distance(middle_of(&window, place)) < 300.0, "{:?}", title.pos);
    }
}
