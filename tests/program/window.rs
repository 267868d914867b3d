//! The real window, with real pointer and key input.
//!
//! These need Xvfb, xdotool, xclip, ImageMagick, Openbox and a Vulkan driver, so they run on request:
//! `cargo test --release -- --ignored --test-threads 1`.

use std::{fs, thread::sleep, time::Duration};

use crate::{desktop::Desktop, lifescope};

/// The middle of the board, with the side panel closed.
const MIDDLE: (usize, usize) = (640, 316);
const STEP: (usize, usize) = (201, 695);

/// The board's tiles take nearly all of their share. It runs, is saved, and is opened again and
/// again.
#[test]
#[ignore = "needs Xvfb"]
fn the_window_stays_within_twice_the_memory_limit() {
    let mut desktop = Desktop::new(1);
    let path = desktop.data.path().join("blocks.rle");
    fs::write(&path, crate::blocks_a_tile_apart(330)).unwrap();
    desktop.launch(&[path.to_str().unwrap(), "--max-memory", "512M"]);
    desktop.set_clipboard(&crate::blocks_a_tile_apart(331));
    for _ in 0..3 {
        desktop.xdotool(&format!("key {}", ["ctrl+shift+o"; 8].join(" ")));
        sleep(Duration::from_secs(2));
        desktop.keys("space f ctrl+c");
    }
    assert!(desktop.copied().contains("x = 21122,"));
    assert!(desktop.peak_mebibytes() < 1024, "{}", desktop.peak_mebibytes());
}

#[test]
#[ignore = "needs Xvfb"]
fn dragging_the_slider_changes_the_rate() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&["pulsar", "--speed", "1", "--measure", "12"]);
    desktop.drag((324, 695), (480, 695));
    let figures: serde_json::Value = serde_json::from_str(&desktop.output_at_exit()).unwrap();
    assert!(figures["generations"].as_u64().unwrap() > 500, "{figures}");
    assert_eq!(figures["sprites"], figures["population"]);
    assert!(!desktop.data.path().join("lifescope").exists(), "--measure saves nothing");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_far_end_of_the_slider_warps_a_gun_whose_cells_are_still_sprites() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&["gosper-glider-gun", "--measure", "12"]);
    desktop.drag((400, 695), (620, 695));
    let figures: serde_json::Value = serde_json::from_str(&desktop.output_at_exit()).unwrap();
    let figure = |name: &str| figures[name].as_u64().unwrap();
    assert!(figure("generations") > 1_000_000_000, "{figures}");
    // Five cells leave every thirty generations.
    assert!((25..80).contains(&(figure("population") - figure("generations") / 6)), "{figures}");
    assert!((36..200).contains(&figure("sprites")), "{figures}");
}

#[test]
#[ignore = "needs Xvfb"]
fn drawing_changes_the_board_shows_on_screen_and_survives_a_kill() {
    for scale in [1, 2] {
        let mut desktop = Desktop::new(scale);
        let board = desktop.data.path().join("board.json");
        fs::write(&board, "[[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0]]").unwrap();
        desktop.launch(&[board.to_str().unwrap(), "--paused"]);
        // So small a board is shown at 44 points a cell.
        let cell = |dx: isize| (MIDDLE.0.strict_add_signed(44 * dx), MIDDLE.1);
        assert!(!desktop.is_lit(MIDDLE.0, MIDDLE.1));
        desktop.drag(cell(-2), cell(1));
        desktop.move_to(200, 500);
        desktop.eventually("the stroke shows", |desktop| {
            (-2..=2).all(|dx| desktop.is_lit(cell(dx).0, MIDDLE.1) == (dx < 2))
        });

        let saved = || {
            fs::read_dir(desktop.data.path().join("lifescope/boards"))
                .into_iter()
                .flatten()
                .flatten()
        };
        desktop.eventually("the stroke is saved", |_| {
            saved().any(|file| {
                fs::read_to_string(file.path())
                    .is_ok_and(|text| text.contains("4o!") && file.path().extension().is_some())
            })
        });
        desktop.launch(&["--paused"]);
        let copied = lifescope(&["run", "-", "-g", "0", "--format", "json"], &desktop.copied());
        assert_eq!(copied.out, "[[0,0,0,0,0],[1,1,1,1,0],[0,0,0,0,0]]\n");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn find_a_gun_aim_it_run_nudge_and_share() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&[]);
    desktop.keys("ctrl+n p");
    desktop.click(1100, 80);
    desktop.keys("g o s p");
    desktop.click(1190, 605);
    desktop.keys("greater");
    desktop.click(480, 316);
    desktop.keys("Escape space space ctrl+r ctrl+a Right Right ctrl+c");
    desktop.eventually("the gun is copied", |desktop| {
        desktop.clipboard().starts_with("x = 9, y = 36")
    });

    // Turned clockwise, it fires down and to the left.
    let fired = lifescope(&["run", "-", "-g", "300", "--stats"], &desktop.clipboard()).json();
    assert!(fired["population"] == 86 && fired["x"].as_i64().unwrap() < -50, "{fired}");

    desktop.keys("ctrl+n ctrl+v");
    desktop.click(480, 316);
    desktop.keys("Escape period ctrl+c");
    desktop.eventually("the pasted gun has run", |desktop| {
        lifescope(&["run", "-", "-g0", "--stats"], &desktop.clipboard()).json()["population"] == 39
    });
    desktop.click(1040, 605);
    desktop.eventually("the title names the pattern", |desktop| {
        desktop.title().starts_with("Gosper glider gun")
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_stamp_is_foreseen_rephased_nudged_and_flipped_in_by_keys() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&["block", "--paused"]);
    let has_forecast = |desktop: &Desktop| {
        let screen = desktop.screenshot();
        (540..590).any(|y| (500..780).any(|x| screen.at(x, y) == [255, 206, 84]))
    };
    desktop.set_clipboard("x = 3, y = 1\n3o!");
    desktop.keys("ctrl+v");
    // The block's top left cell.
    desktop.move_to(MIDDLE.0 - 22, MIDDLE.1 - 22);
    desktop.eventually("there is a forecast", has_forecast);
    desktop.keys("o");
    desktop.eventually("the forecast goes", |desktop| !has_forecast(desktop));

    desktop.keys("ctrl+space ctrl+space ctrl+shift+space Up ctrl+shift+v ctrl+shift+v");
    desktop.xdotool("click 1");
    desktop.keys("Escape");
    let copied = desktop.copied();
    assert!(copied.ends_with("\no$o$bo$2o!\n"), "{copied}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_copy_of_the_whole_board_keeps_its_credits() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&["gosper-glider-gun", "--paused"]);
    let copied = desktop.copied();
    assert!(copied.starts_with("#N Gosper glider gun\n#O Bill Gosper"), "{copied}");
}

#[test]
#[ignore = "needs Xvfb"]
fn paste_a_matrix_step_it_and_copy_the_answer() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&[]);
    desktop.set_clipboard("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]");
    desktop.keys("ctrl+v");
    desktop.eventually("it is offered as a board", |desktop| desktop.is_lit(436, 402));
    desktop.keys("Return");
    desktop.eventually("the garden has gone", |desktop| desktop.title().starts_with("Untitled"));
    desktop.click(1170, 283);
    desktop.eventually("the next state is copied", |desktop| {
        desktop.click(1210, 317);
        desktop.clipboard() == "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]"
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_graphics_adapter_the_window_gives_advice() {
    let desktop = Desktop::new(1);
    let output = desktop
        .command(crate::PROGRAM)
        .env("VK_ICD_FILENAMES", "/no/driver.json")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && said.contains("no graphics adapter")
            && !said.contains("panic"),
        "{said}"
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn clicks_count_after_a_rest_and_in_a_burst() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&["r-pentomino", "--paused"]);
    desktop.move_to(STEP.0, STEP.1);
    for _ in 0..4 {
        sleep(Duration::from_secs(3));
        desktop.xdotool("mousedown 1 sleep 0.08 mouseup 1");
    }
    desktop.xdotool("click --repeat 5 --delay 1 1 mousemove 640 500");
    let cells = |file, generations, input: &str| {
        lifescope(&["run", file, "-g", generations, "--format", "cells"], input).out
    };
    assert_eq!(cells("-", "0", &desktop.copied()), cells("r-pentomino", "9", ""));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_signal_saves_the_last_moment() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&["blinker", "--paused"]);
    for signal in ["TERM", "HUP", "INT"] {
        desktop.keys("period");
        let last = desktop.copied();
        desktop.signal(signal);
        desktop.launch(&["--paused"]);
        assert_eq!(desktop.copied(), last, "{signal}");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_title_marks_an_edit_until_ctrl_s_writes_it() {
    let mut desktop = Desktop::new(1);
    let board = desktop.data.path().join("board.json");
    fs::write(&board, "[[0,0,0]]").unwrap();
    desktop.launch(&[board.to_str().unwrap(), "--paused"]);
    assert!(desktop.title().starts_with("board.json"));
    desktop.click(MIDDLE.0, MIDDLE.1);
    desktop.eventually("the title has its mark", |desktop| desktop.title().starts_with("*board"));
    // Ctrl goes up first, which leaves S down for a moment.
    desktop.xdotool("keydown ctrl keydown s keyup ctrl sleep 1 keyup s mousemove 200 500");
    desktop.eventually("the mark goes", |desktop| desktop.title().starts_with("board"));
    assert_eq!(fs::read_to_string(&board).unwrap(), "[[0,1,0]]\n");
    assert!(desktop.is_lit(MIDDLE.0, MIDDLE.1), "the view has not moved");
    desktop.keys("ctrl+a ctrl+x");
    desktop.eventually("the cell is cut", |desktop| {
        desktop.clipboard().ends_with("\no!\n") && desktop.title().starts_with("*board")
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_copy_too_large_for_the_clipboard_is_refused_and_leaves_it_as_it_was() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&["--soup", "5000x5000", "--paused"]);
    desktop.eventually("the soup comes", |desktop| desktop.title().starts_with("Soup"));
    let note = desktop.data.path().join("note");
    fs::write(&note, "mine").unwrap();
    let _owner =
        desktop.start("xclip", &["-quiet", "-selection", "clipboard", note.to_str().unwrap()]);
    desktop.eventually("the note is copied", |desktop| desktop.clipboard() == "mine");
    desktop.keys("ctrl+c");
    desktop.eventually("a warning shows", |desktop| {
        let screen = desktop.screenshot();
        (570..620).any(|y| (400..880).any(|x| screen.at(x, y) == [255, 138, 138]))
    });
    assert_eq!(desktop.clipboard(), "mine");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_first_window_fits_a_small_screen_and_rests_while_minimised() {
    let mut desktop = Desktop::with_screen(1280, 720, 1);
    // The usual size would fit exactly, but for its title bar.
    let _manager = desktop.start("openbox", &[]);
    desktop.eventually("there is a window manager", |desktop| {
        !desktop.xdotool("get_desktop").is_empty()
    });
    desktop.spawn(&[]);
    let geometry =
        |desktop: &Desktop| desktop.xdotool("search --class lifescope getwindowgeometry");
    desktop
        .eventually("the window fits", |desktop| geometry(desktop).contains("Geometry: 1152x648"));
    sleep(Duration::from_secs(3));
    let shown = desktop.effort();
    desktop.xdotool("search --class lifescope windowminimize");
    desktop.eventually("it rests", |desktop| desktop.effort() < shown / 8);
    desktop.xdotool("search --class lifescope windowactivate");
    desktop.eventually("it draws again", |desktop| desktop.effort() > shown / 2);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_first_start_leads_to_a_puzzle_that_is_won_with_a_stamp() {
    let mut desktop = Desktop::new(1);
    desktop.launch(&[]);
    // Puzzles on the front door, the first card, its second stamp, and the middle of its zone.
    for (x, y) in [(846, 597), (260, 170), (1022, 205), (497, 316)] {
        desktop.click(x, y);
        sleep(Duration::from_millis(500));
    }
    desktop.keys("space");
    let progress = desktop.data.path().join("lifescope/progress.toml");
    desktop.eventually("the beehive's six cells are the score", |_| {
        fs::read_to_string(&progress).is_ok_and(|text| text.contains("\"Stand still\" = 6"))
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn cells_glow_in_the_window_as_they_do_in_a_picture() {
    let mut desktop = Desktop::new(1);
    let (board, path) = (desktop.data.path().join("one.rle"), desktop.data.path().join("one.png"));
    fs::write(&board, "x = 1, y = 1\no!").unwrap();
    // Both show so small a pattern as large as they may: 44 and 40 pixels a cell.
    lifescope(&["render", board.to_str().unwrap(), "-g0", "-o", path.to_str().unwrap()], "");
    desktop.launch(&[board.to_str().unwrap(), "--paused"]);
    sleep(Duration::from_secs(1));
    let (picture, screen) = (crate::Picture::read(&fs::read(path).unwrap()), desktop.screenshot());
    let greens = [0, 24, 30, 40, 56].map(|away| {
        [picture.at(320 + away, 240)[1], screen.at(MIDDLE.0 + away * 11 / 10, MIDDLE.1)[1]]
    });
    assert!(greens.iter().all(|[own, shown]| own.abs_diff(*shown) <= 6), "{greens:?}");
    assert!(greens.is_sorted_by(|near, far| near[1] > far[1]), "{greens:?}");
}

#[test]
#[ignore = "needs Xvfb"]
fn cells_turn_into_hexagons_when_the_rule_does_and_are_drawn_where_they_are_clicked() {
    let mut desktop = Desktop::new(1);
    let board = desktop.data.path().join("one.rle");
    fs::write(&board, "x = 1, y = 1\no!").unwrap();
    desktop.launch(&[board.to_str().unwrap(), "--paused"]);
    desktop.move_to(200, 500);
    // At 44 points a cell, this lies in a square's corner and outside a hexagon.
    let is_square = |desktop: &Desktop| desktop.is_lit(MIDDLE.0 + 16, MIDDLE.1 + 16);
    desktop.eventually("a square shows", is_square);
    desktop.set_clipboard("x = 1, y = 1, rule = 34/2/3H\nA!");
    desktop.keys("ctrl+shift+o");
    desktop.eventually("a hexagon shows", |own| !is_square(own) && own.is_lit(MIDDLE.0, MIDDLE.1));

    // Two rows down and straight below is one column on.
    desktop.click(MIDDLE.0, MIDDLE.1 + 76);
    desktop.eventually("the click shows", |own| own.is_lit(MIDDLE.0, MIDDLE.1 + 76));
    assert_eq!(desktop.copied().trim(), "x = 2, y = 3, rule = 34/2/3H\nA2$.A!");
}
