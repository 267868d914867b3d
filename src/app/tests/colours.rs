//! Tests that cells have the colours of their ages, however a generation is reached.

use super::*;
use crate::{app::view::VisibleCells, picture::Rgb};

fn colours(game: &Game) -> Vec<Rgb> {
    let look = game.get::<VisibleCells>();
    look.texels.colours(&look.palette)
}

#[test]
fn undo_scrubbing_and_reopening_show_the_colours_that_were_watched() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&["r-pentomino", "--paused"], Some(folder.path()));
    let mut watched = vec![colours(&game)];
    for generation in 1..=150 {
        game.step(1);
        if generation == 90 {
            game.drag(&[(-20, -20), (-16, -20)]);
        }
        watched.push(colours(&game));
    }
    let shades = std::collections::HashSet::<&Rgb>::from_iter(&watched[150]).len();
    assert!(shades > 20, "{shades}");

    game.drag(&[(20, 20)]);
    game.undo();
    assert!(colours(&game) == watched[150], "after undo");
    for generation in [149, 20, 100, 0, 95, 130] {
        game.run_with(playback::seek, generation);
        game.wait(0.1);
        assert!(colours(&game) == watched[generation as usize], "at {generation}");
    }
    assert!(game.quit());
    assert!(colours(&Game::launch(&["--paused"], Some(folder.path()))) == watched[130]);
}

#[test]
fn after_a_jump_what_is_at_rest_looks_old_and_what_moves_looks_young() {
    let mut game = Game::with(naive::drawn("OO.....OOO/OO"));
    game.run_with(crate::app::edit::jump::go_to, 1_000_000_000);
    let age = |x| game.get::<VisibleCells>().texels.get(Pos::new(x, 0)).unwrap().age;
    assert_eq!([age(0), age(7)], [u8::MAX, 0]);
}

/// The larger field is too large to run, so its texels are sampled.
#[test]
fn after_scrubbing_far_out_gliders_look_young_and_blocks_look_old() {
    for (picture, side, is_young) in [
        (naive::GLIDER, 20, true),
        (naive::GLIDER, 70, true),
        ("OO/OO", 20, false),
        ("OO/OO", 70, false),
    ] {
        let one = naive::drawn(picture);
        let places =
            (0..side * side).map(|at| Offset::new(at % side * 448 + 5, at / side * 448 + 5));
        let field = places.flat_map(|by| Vec::from_iter(one.moved(by).iter()));
        let mut game = Game::with(Cells::from_iter(field));
        game.step(300);
        game.run_with(playback::seek, 280);
        game.wait(0.2);
        let texels = &game.get::<VisibleCells>().texels;
        let ages =
            Vec::from_iter(texels.texels().filter(|texel| texel.is_alive()).map(|texel| texel.age));
        assert!(texels.rect().shift > 2 && ages.len() >= 19 * 19);
        assert!(ages.iter().all(|&age| (age < 32) == is_young), "{picture} {side}");
    }
}
