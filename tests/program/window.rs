//! The real window, with real pointer and key input.
//!
//! These tests need Xvfb, xdotool, xclip, ImageMagick, Openbox, Vulkan and OpenGL, so they run
//! only on request: `cargo test --release -- --ignored --test-threads 1`.

use std::{fs, thread::sleep, time::Duration};

use crate::{
    desktop::{Desktop, Point},
    lifescope,
};

/// The width of a cell in points, when a small pattern is fitted to the window.
const CELL: i32 = 44;
const FORECAST_COLOUR: [u8; 3] = [255, 206, 84];
const WARNING_COLOUR: [u8; 3] = [255, 138, 138];

/// Returns a point of the board that is clear of the controls and of a small pattern. The pointer
/// rests there so that its preview of the brush does not hide a cell.
fn empty_spot(desktop: &Desktop) -> Point {
    desktop.board().at(0.15, 0.8)
}

/// Drags along the speed slider, between two fractions of its length.
fn drag_speed_slider(desktop: &Desktop, from: f64, to: f64) {
    let slider = desktop.control("Speed slider");
    desktop.drag(slider.at(from, 0.5), slider.at(to, 0.5));
}

/// The board's tiles take nearly all of their share of the limit. The board runs, is saved, and is
/// opened again and again.
#[test]
#[ignore = "needs Xvfb"]
fn the_window_stays_within_twice_the_memory_limit() {
    let mut desktop = Desktop::new();
    let path = desktop.data.path().join("blocks.rle");
    fs::write(&path, crate::blocks_a_tile_apart(330)).unwrap();
    desktop.launch(&[path.to_str().unwrap(), "--max-memory", "512M"]);
    desktop.set_clipboard(&crate::blocks_a_tile_apart(331));
    for _ in 0..3 {
        desktop.xdotool(&format!("key {}", ["ctrl+shift+o"; 8].join(" ")));
        sleep(Duration::from_secs(2));
        desktop.press_keys("space f ctrl+c");
    }
    assert!(desktop.copy_board().contains("x = 21122,"));
    assert!(desktop.peak_mebibytes() < 1024, "{}", desktop.peak_mebibytes());
}

#[test]
#[ignore = "needs Xvfb"]
fn dragging_the_slider_changes_the_rate() {
    let mut desktop = Desktop::new();
    desktop.launch(&["pulsar", "--speed", "1", "--measure", "12"]);
    drag_speed_slider(&desktop, 0.05, 0.54);
    let figures: serde_json::Value = serde_json::from_str(&desktop.output_at_exit()).unwrap();
    assert!(figures["generations"].as_u64().unwrap() > 500, "{figures}");
    assert_eq!(figures["sprites"], figures["population"]);
    assert!(!desktop.data.path().join("lifescope").exists(), "--measure saves nothing");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_far_end_of_the_slider_warps_a_gun_whose_cells_are_still_sprites() {
    let mut desktop = Desktop::new();
    desktop.launch(&["gosper-glider-gun", "--measure", "12"]);
    drag_speed_slider(&desktop, 0.3, 0.98);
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
        let mut desktop = Desktop::with_scale(scale);
        let board = desktop.data.path().join("board.json");
        fs::write(&board, "[[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0]]").unwrap();
        desktop.launch(&[board.to_str().unwrap(), "--paused"]);
        let middle = desktop.board().centre();
        let cell = |dx: i32| middle.offset(CELL * dx, 0);
        assert!(!desktop.is_lit(middle));
        desktop.drag(cell(-2), cell(1));
        desktop.move_to(empty_spot(&desktop));
        desktop.wait_until("the stroke shows", |desktop| {
            (-2..=2).all(|dx| desktop.is_lit(cell(dx)) == (dx < 2))
        });

        let saved = || {
            fs::read_dir(desktop.data.path().join("lifescope/boards"))
                .into_iter()
                .flatten()
                .flatten()
        };
        desktop.wait_until("the stroke is saved", |_| {
            saved().any(|file| {
                fs::read_to_string(file.path())
                    .is_ok_and(|text| text.contains("4o!") && file.path().extension().is_some())
            })
        });
        desktop.launch(&["--paused"]);
        let copied = lifescope(&["run", "-", "-g", "0", "--format", "json"], &desktop.copy_board());
        assert_eq!(copied.stdout, "[[0,0,0,0,0],[1,1,1,1,0],[0,0,0,0,0]]\n");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_part_is_copied_in_one_tab_and_stamped_in_another_and_both_survive_a_kill() {
    let mut desktop = Desktop::new();
    let parts = desktop.data.path().join("parts.rle");
    fs::write(&parts, "bo$2bo$3o!").unwrap();
    desktop.launch(&[parts.to_str().unwrap(), "--paused"]);
    desktop.press_keys("ctrl+n");
    desktop.click("parts.rle tab");
    desktop.press_keys("ctrl+a ctrl+c ctrl+Tab ctrl+v");
    desktop.control("Drop stamp or selection");
    desktop.click_at(desktop.board().centre());
    desktop.wait_until("the stamp is saved", |desktop| {
        let files = fs::read_dir(desktop.data.path().join("lifescope/boards")).unwrap().flatten();
        files
            .filter_map(|file| fs::read_to_string(file.path()).ok())
            .any(|text| text.contains(r#""is_unsaved":true"#))
    });
    // The list of open boards is written after the boards themselves.
    sleep(Duration::from_secs(1));

    desktop.launch(&[]);
    assert!(
        desktop.title().starts_with("*Untitled") && desktop.copy_board().contains("bo$2bo$3o!")
    );
    desktop.click("Close Untitled");
    desktop.wait_until("the parts are shown", |desktop| desktop.title().starts_with("parts.rle"));
}

#[test]
#[ignore = "needs Xvfb"]
fn find_a_gun_aim_it_run_nudge_and_share() {
    let mut desktop = Desktop::new();
    desktop.launch(&[]);
    desktop.press_keys("ctrl+n p");
    desktop.click_with_icon("Search by name or kind");
    desktop.press_keys("g o s p");
    desktop.click("Stamp");
    desktop.press_keys("greater");
    desktop.click_at(desktop.board().centre());
    desktop.press_keys("Escape space space ctrl+r ctrl+a Right Right ctrl+c");
    desktop.wait_until("the gun is copied", |desktop| {
        desktop.clipboard().starts_with("x = 9, y = 36")
    });

    // Turned clockwise, it fires down and to the left.
    let fired = lifescope(&["run", "-", "-g", "300", "--stats"], &desktop.clipboard()).json();
    assert!(fired["population"] == 86 && fired["x"].as_i64().unwrap() < -50, "{fired}");

    desktop.press_keys("ctrl+n ctrl+v");
    desktop.click_at(desktop.board().centre());
    desktop.press_keys("Escape period ctrl+c");
    desktop.wait_until("the pasted gun has run", |desktop| {
        lifescope(&["run", "-", "-g0", "--stats"], &desktop.clipboard()).json()["population"] == 39
    });
    desktop.click("Open");
    desktop.wait_until("the title names the pattern", |desktop| {
        desktop.title().starts_with("Gosper glider gun")
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_stamp_is_foreseen_rephased_nudged_and_flipped_in_by_keys() {
    let mut desktop = Desktop::new();
    desktop.launch(&["block", "--paused"]);
    let board = desktop.board();
    let has_forecast = |desktop: &Desktop| {
        desktop.shows_colour(FORECAST_COLOUR, board.at(0.39, 0.855), board.at(0.61, 0.935))
    };
    desktop.set_clipboard("x = 3, y = 1\n3o!");
    desktop.press_keys("ctrl+v");
    let top_left_of_block = board.centre().offset(-CELL / 2, -CELL / 2);
    desktop.move_to(top_left_of_block);
    desktop.wait_until("there is a forecast", has_forecast);
    desktop.press_keys("o");
    desktop.wait_until("the forecast goes", |desktop| !has_forecast(desktop));

    desktop.press_keys("ctrl+space ctrl+space ctrl+shift+space Up ctrl+shift+v ctrl+shift+v");
    desktop.xdotool("click 1");
    desktop.press_keys("Escape");
    let copied = desktop.copy_board();
    assert!(copied.ends_with("\no$o$bo$2o!\n"), "{copied}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_copy_of_the_whole_board_keeps_its_credits() {
    let mut desktop = Desktop::new();
    desktop.launch(&["gosper-glider-gun", "--paused"]);
    let copied = desktop.copy_board();
    assert!(copied.starts_with("#N Gosper glider gun\n#O Bill Gosper"), "{copied}");
}

#[test]
#[ignore = "needs Xvfb"]
fn paste_a_matrix_step_it_and_copy_the_answer() {
    let mut desktop = Desktop::new();
    desktop.launch(&[]);
    desktop.set_clipboard("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]");
    desktop.press_keys("ctrl+v");
    let button = desktop.control("Open as a board").at(0.05, 0.5);
    desktop.wait_until("it is offered as a board", |desktop| desktop.is_lit(button));
    desktop.press_keys("Return");
    desktop.wait_until("the garden has gone", |desktop| desktop.title().starts_with("Untitled"));
    desktop.click_with_icon("Next state");
    desktop.wait_until("the next state is copied", |desktop| {
        desktop.click_with_icon("Copy matrix");
        desktop.clipboard() == "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]"
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn with_no_graphics_adapter_the_window_gives_advice() {
    let desktop = Desktop::new();
    let output = desktop
        .command(crate::PROGRAM)
        .env("VK_ICD_FILENAMES", "/no/driver.json")
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", "/no/driver.json")
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1)
            && message.contains("no graphics adapter")
            && !message.contains("panic"),
        "{message}"
    );
}

#[test]
#[ignore = "needs Xvfb"]
fn without_vulkan_opengl_shows_what_the_keyboard_draws() {
    let mut desktop = Desktop::new();
    desktop.environment.push(("VK_ICD_FILENAMES", "/no/driver.json"));
    let board = desktop.data.path().join("board.json");
    fs::write(&board, "[[0,0,0,0,0],[0,0,0,0,0],[0,0,0,0,0]]").unwrap();
    desktop.launch(&[board.to_str().unwrap(), "--paused"]);
    desktop.press_keys("c Return Right Right Return c");
    let middle = desktop.board().centre();
    desktop.wait_until("both cells show", |desktop| {
        (0..3).all(|dx| desktop.is_lit(middle.offset(CELL * dx, 0)) == (dx != 1))
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn clicks_count_after_a_rest_and_in_a_burst() {
    let mut desktop = Desktop::new();
    desktop.launch(&["r-pentomino", "--paused"]);
    desktop.move_to(desktop.control("Step one generation on").centre());
    for _ in 0..4 {
        sleep(Duration::from_secs(3));
        desktop.xdotool("mousedown 1 sleep 0.08 mouseup 1");
    }
    let move_away = desktop.mousemove(empty_spot(&desktop));
    desktop.xdotool(&format!("click --repeat 5 --delay 1 1 {move_away}"));
    let cells = |file, generations, input: &str| {
        lifescope(&["run", file, "-g", generations, "--format", "cells"], input).stdout
    };
    assert_eq!(cells("-", "0", &desktop.copy_board()), cells("r-pentomino", "9", ""));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_signal_saves_the_last_moment() {
    let mut desktop = Desktop::new();
    desktop.launch(&["blinker", "--paused"]);
    for signal in ["TERM", "HUP", "INT"] {
        desktop.press_keys("period");
        let last = desktop.copy_board();
        desktop.signal(signal);
        desktop.launch(&["--paused"]);
        assert_eq!(desktop.copy_board(), last, "{signal}");
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn the_title_marks_an_edit_until_ctrl_s_writes_it() {
    let mut desktop = Desktop::new();
    let board = desktop.data.path().join("board.json");
    fs::write(&board, "[[0,0,0]]").unwrap();
    desktop.launch(&[board.to_str().unwrap(), "--paused"]);
    assert!(desktop.title().starts_with("board.json"));
    let middle = desktop.board().centre();
    desktop.click_at(middle);
    desktop.wait_until("the title has its mark", |desktop| desktop.title().starts_with("*board"));
    // Ctrl goes up first, which leaves S down for a moment.
    desktop.xdotool("keydown ctrl keydown s keyup ctrl sleep 1 keyup s");
    desktop.move_to(empty_spot(&desktop));
    desktop.wait_until("the mark goes", |desktop| desktop.title().starts_with("board"));
    assert_eq!(fs::read_to_string(&board).unwrap(), "[[0,1,0]]\n");
    assert!(desktop.is_lit(middle), "the view has not moved");
    desktop.press_keys("ctrl+a ctrl+x");
    desktop.wait_until("the cell is cut", |desktop| {
        desktop.clipboard().ends_with("\no!\n") && desktop.title().starts_with("*board")
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_copy_too_large_for_the_clipboard_is_refused_and_leaves_it_as_it_was() {
    let mut desktop = Desktop::new();
    desktop.launch(&["--soup", "5000x5000", "--paused"]);
    desktop.wait_until("the soup comes", |desktop| desktop.title().starts_with("Soup"));
    let note = desktop.data.path().join("note");
    fs::write(&note, "mine").unwrap();
    let _owner =
        desktop.start("xclip", &["-quiet", "-selection", "clipboard", note.to_str().unwrap()]);
    desktop.wait_until("the note is copied", |desktop| desktop.clipboard() == "mine");
    desktop.press_keys("ctrl+c");
    let board = desktop.board();
    desktop.wait_until("a warning shows", |desktop| {
        desktop.shows_colour(WARNING_COLOUR, board.at(0.31, 0.9), board.at(0.69, 0.98))
    });
    assert_eq!(desktop.clipboard(), "mine");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_first_window_fits_a_small_screen_and_rests_while_minimised() {
    let mut desktop = Desktop::new();
    // The window's usual size would fit the screen exactly, but for the manager's title bar.
    let _manager = desktop.start("openbox", &[]);
    desktop.wait_until("there is a window manager", |desktop| {
        !desktop.xdotool("get_desktop").is_empty()
    });
    desktop.spawn(&[]);
    let geometry =
        |desktop: &Desktop| desktop.xdotool("search --class lifescope getwindowgeometry");
    desktop
        .wait_until("the window fits", |desktop| geometry(desktop).contains("Geometry: 1152x648"));
    sleep(Duration::from_secs(3));
    let ticks_while_shown = desktop.measure_cpu_ticks();
    desktop.xdotool("search --class lifescope windowminimize");
    desktop.wait_until("it rests", |desktop| desktop.measure_cpu_ticks() < ticks_while_shown / 8);
    desktop.xdotool("search --class lifescope windowactivate");
    desktop.wait_until("it draws again", |desktop| {
        desktop.measure_cpu_ticks() > ticks_while_shown / 2
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn a_first_start_leads_to_a_puzzle_that_is_won_with_a_stamp() {
    let mut desktop = Desktop::new();
    desktop.launch(&[]);
    desktop.click_with_icon("Puzzles");
    desktop.click("Stand still");
    desktop.click("Beehive stamp");
    // The puzzle's building site is in the middle of its board.
    desktop.click_at(desktop.clear_area().centre());
    desktop.press_keys("space");
    let progress = desktop.data.path().join("lifescope/progress.toml");
    desktop.wait_until("the beehive's six cells are the score", |_| {
        fs::read_to_string(&progress).is_ok_and(|text| text.contains("cells = 6\nstars = 1"))
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn cells_glow_in_the_window_as_they_do_in_a_picture() {
    /// The width of a cell in pixels, in the picture of a small pattern.
    const PICTURE_CELL: i32 = 40;
    const PICTURE_MIDDLE: (usize, usize) = (320, 240);
    let mut desktop = Desktop::new();
    let board = desktop.data.path().join("one.rle");
    let path = desktop.data.path().join("one.png");
    fs::write(&board, "x = 1, y = 1\no!").unwrap();
    lifescope(&["render", board.to_str().unwrap(), "-g0", "-o", path.to_str().unwrap()], "");
    desktop.launch(&[board.to_str().unwrap(), "--paused"]);
    sleep(Duration::from_secs(1));
    let picture = crate::RgbImage::read(&fs::read(path).unwrap());
    let screenshot = desktop.screenshot();
    let middle = desktop.board().centre();
    let greens = [0, 24, 30, 40, 56].map(|distance| {
        let in_picture = picture.at(PICTURE_MIDDLE.0 + distance as usize, PICTURE_MIDDLE.1);
        let on_screen = middle.offset(distance * CELL / PICTURE_CELL, 0);
        [in_picture[1], desktop.colour_in(&screenshot, on_screen)[1]]
    });
    assert!(greens.iter().all(|[drawn, shown]| drawn.abs_diff(*shown) <= 6), "{greens:?}");
    assert!(greens.is_sorted_by(|near, far| near[1] > far[1]), "{greens:?}");
}

#[test]
#[ignore = "needs Xvfb"]
fn cells_turn_into_hexagons_when_the_rule_does_and_are_drawn_where_they_are_clicked() {
    let mut desktop = Desktop::new();
    let board = desktop.data.path().join("one.rle");
    fs::write(&board, "x = 1, y = 1\no!").unwrap();
    desktop.launch(&[board.to_str().unwrap(), "--paused"]);
    desktop.move_to(empty_spot(&desktop));
    let middle = desktop.board().centre();
    // This point lies inside a square cell's corner, but outside a hexagon.
    let corner = middle.offset(CELL * 3 / 8, CELL * 3 / 8);
    let is_square = |desktop: &Desktop| desktop.is_lit(corner);
    desktop.wait_until("a square shows", is_square);
    desktop.set_clipboard("x = 1, y = 1, rule = 34/2/3H\nA!");
    desktop.press_keys("ctrl+shift+o");
    desktop.wait_until("a hexagon shows", |desktop| !is_square(desktop) && desktop.is_lit(middle));

    // The hexagon that is two rows straight below another is in the next column.
    let two_rows_below = middle.offset(0, f64::from(CELL) * 3f64.sqrt());
    desktop.click_at(two_rows_below);
    desktop.wait_until("the click shows", |desktop| desktop.is_lit(two_rows_below));
    assert_eq!(desktop.copy_board().trim(), "x = 2, y = 3, rule = 34/2/3H\nA2$.A!");
}
