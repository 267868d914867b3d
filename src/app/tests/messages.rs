//! Tests of how a message is written, played and sent.

use bevy_egui::egui::{Event, Key, Modifiers, accesskit::Role};
use egui_kittest::kittest::Queryable;

use super::{panels::*, *};
use crate::{
    app::{
        edit::{Editor, Selection, Tool},
        files::{
            clipboard::{self, CopyAs, CopyOptions},
            message,
            pictures::{self, PictureOptions, PictureToSave, SavePicture},
        },
        game::reveal,
        platform::{PageUrl, clipboard::SystemClipboard},
    },
    export::Crop,
    life::Area,
    writing::{Message, Style},
};

fn game_on_a_site() -> Game {
    let mut game = Game::with(Cells::default());
    game.insert_resource(PageUrl("https://a.example/".into()));
    game.init_resource::<SystemClipboard>();
    game
}

fn ponds_for(dots: &Cells) -> Cells {
    let pond = naive::drawn(".OO./O..O/O..O/.OO.");
    let ponds = dots.iter().map(|dot| pond.placed_at(Pos::new(7 * dot.x, 7 * dot.y)));
    ponds.flat_map(|pond| Vec::from_iter(pond.iter())).collect()
}

impl Game {
    fn copied_link(&mut self) -> String {
        self.run_with(
            clipboard::copy_with_options,
            CopyOptions { copy_as: CopyAs::Link, ..default() },
        );
        self.clipboard_text().unwrap()
    }
}

#[test]
fn a_greeting_is_typed_on_a_phone_and_lands_for_a_friend_in_about_six_seconds() {
    let mut window = open_sized(game_on_a_site(), (390.0, 720.0));
    press(&mut window, "Write a message");
    assert!(window.get_by_role(Role::MultilineTextInput).is_focused());
    window.event(Event::Text("Hi Жo".into()));
    window.run_steps(3);
    assert!(shows_text(&window, "The font has no"));
    window.key_press_modifiers(Modifiers::COMMAND, Key::A);
    window.event(Event::Text("Hi ë".into()));
    press_keys(&mut window, Modifiers::NONE, &[Key::ArrowLeft]);
    for button in ["Plain", "Add a heart", "Gliders"] {
        let at = window.get_by_label(button).rect().center();
        click_at(&mut window, at);
    }
    window.event(Event::Text(" Zo".into()));
    window.run_steps(3);
    press_containing(&mut window, "Write it");
    press_containing(&mut window, "Copy link");
    let link = window.state_mut().clipboard_text().unwrap();
    assert!(link.len() < 70 && !link.contains("Zo"), "{link}");

    let mut friend = Game::with(Cells::default());
    friend.follow(&link[link.find('#').unwrap()..]);
    let ponds = ponds_for(&Message::Text("HI ♥ ZOË".into(), Style::Plain).dots().unwrap());
    friend.wait(5.0);
    assert_ne!(friend.cells(), ponds);
    friend.wait(1.5);
    assert_eq!(friend.cells(), ponds);
    assert!(friend.get::<Playback>().is_playing());

    friend.follow(&link[link.find('#').unwrap()..link.len() - 3]);
    assert!(friend.notices().contains("cut short") && friend.cells() == ponds);
}

#[test]
fn the_card_of_a_tapped_pond_leaves_the_messages_buttons_free() {
    let mut game = game_on_a_site();
    game.run_with(message::open, Message::Text("I\nI\nI".into(), Style::Gliders));
    game.wait(8.0);
    let mut window = open_sized(game, (390.0, 720.0));
    let cells = window.state().cells();
    for y in [0.6, 0.7, 0.8, 1.0] {
        let Area { min, max } = cells.bounds().unwrap();
        let row = min.y + (y * (max.y - min.y) as f64) as i64;
        let at = middle_of(&window, cells.iter().min_by_key(|cell| cell.y.abs_diff(row)).unwrap());
        window.hover_at(at);
        window.run_steps(6);
        click_at(&mut window, at);
        let card_bottom = window.get_by_label_contains("  Follow").rect().bottom();
        assert!(card_bottom < window.get_by_label_contains("Copy link").rect().top(), "{y}");
        press_keys(&mut window, Modifiers::NONE, &[Key::Escape]);
    }
}

#[test]
fn no_notice_of_settling_covers_a_message_until_it_is_edited() {
    let mut game = Game::with(Cells::default());
    game.run_with(message::open, Message::Text("Hi".into(), Style::Gliders));
    let tells_of_settling = |game: &mut Game| {
        game.run(reveal::play_from_start);
        (0..40).any(|_| {
            game.wait(0.5);
            game.notices().contains("Settled")
        })
    };
    // The second time, the generation in which it settles is known beforehand.
    assert!(!tells_of_settling(&mut game) && !tells_of_settling(&mut game));

    game.run_with(playback::seek, 0);
    game.change(|editor: &mut Editor| editor.set_tool(Tool::Draw));
    game.drag(&[(0, -40)]);
    assert!(tells_of_settling(&mut game));
}

#[test]
fn a_link_carries_the_cells_once_the_message_is_edited_and_the_text_again_after_undo() {
    let mut game = game_on_a_site();
    game.run_with(message::open, Message::Text("Hi".into(), Style::Plain));
    let link = game.copied_link();
    assert!(link.contains("=msg.") && !game.get::<Playback>().is_playing());
    game.drag(&[(30, 30)]);
    assert_eq!(game.copied_link(), link, "a stray tap must not draw");
    game.change(|editor: &mut Editor| editor.set_tool(Tool::Draw));
    game.drag(&[(30, 30)]);
    assert!(!game.copied_link().contains("=msg."));
    game.undo();
    assert_eq!(game.copied_link(), link);

    game.run_with(message::open, Message::Text("Ho".into(), Style::Plain));
    game.run(new::clear);
    assert_eq!(game.get::<Editor>().tool, Tool::Draw);
}

#[test]
fn chaos_pauses_on_the_text_each_time_even_after_a_restart_and_at_speed() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path()));
    let message = Message::Text("Hi".into(), Style::Chaos);
    let text = message.dots().unwrap();
    game.run_with(message::open, message);
    for speed in [1.0, 500.0] {
        game.set_speed(speed);
        game.run(reveal::play_from_start);
        game.wait(7.0);
        assert_eq!((game.cells(), game.get::<Playback>().is_playing()), (text.clone(), false));
        game = game.restart(&[]);
    }
    game.change(Playback::play);
    game.wait(1.0);
    assert_ne!(game.cells(), text);
}

#[test]
fn gliders_build_only_the_selection_and_under_life_whatever_the_drawings_rule() {
    let doodle = naive::drawn("O.O/.O./O..");
    let mut game = Game::with(naive::drawn("O.O......OO/.O.......OO/O.."));
    game.set_ruleset("B2/S/C3".parse().unwrap());
    let area = doodle.bounds().unwrap();
    game.change(move |editor: &mut Editor| editor.selection = Selection::of(Some(area)));
    game.run(message::build_drawing);
    game.wait(7.0);
    assert_eq!(game.cells(), ponds_for(&doodle.placed_at(Area::centred(area.size()).min)));
}

#[test]
fn a_messages_gif_takes_six_seconds_from_the_start_and_holds_on_the_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    let mut game = game_on_a_site();
    game.run_with(message::open, Message::Text("Hello".into(), Style::Gliders));
    game.wait(3.0);
    let options = PictureOptions {
        is_still: false,
        crop: Crop::Pattern,
        from_start: false,
        frames: None,
        caption: default(),
        scale: 1.0,
    };
    let picture = PictureToSave::of(game.world(), options);
    game.run_with(pictures::save, SavePicture(picture, path.clone()));

    let decoder = gif::Decoder::new(fs::File::open(path).unwrap()).unwrap();
    let frames = Vec::from_iter(decoder.into_iter().map(Result::unwrap));
    let (last, flight) = frames.split_last().unwrap();
    let hundredths: u16 = flight.iter().map(|frame| frame.delay).sum();
    assert!((500..=800).contains(&hundredths) && last.delay == 300, "{hundredths}");
    // The colours of live cells come after the first 22.
    let dots = Message::Text("Hello".into(), Style::Plain).dots().unwrap();
    let lit =
        |frame: &gif::Frame| frame.buffer.iter().filter(|&&colour| colour > 21).count() as u64;
    assert!(lit(last) >= 8 * dots.population() && lit(last) > 2 * lit(&frames[0]));
}

#[test]
fn a_stored_message_and_a_stored_past_open_whole() {
    let folder = data_folder_of_version(9);
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    game.insert_resource(PageUrl("https://a.example/".into()));
    game.init_resource::<SystemClipboard>();
    game.run(reveal::play_from_start);
    game.wait(7.0);
    assert_eq!(game.cells(), ponds_for(&Message::Text("Hi".into(), Style::Plain).dots().unwrap()));
    assert!(game.copied_link().contains("=msg."));

    let folder = data_folder_with("version-9/boards/past.board");
    let mut game = Game::launch(&["--paused"], Some(folder.path()));
    game.run(reveal::play_from_start);
    game.wait(7.0);
    assert_eq!(
        (game.generation(), game.cells().placed_at(Pos::ORIGIN)),
        (2, naive::drawn(naive::GLIDER))
    );
}
