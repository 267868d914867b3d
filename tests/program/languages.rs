//! Names and captions in scripts that only the system's fonts have. These tests need what
//! `window.rs` needs, and the Noto fonts.

use std::fs;

use crate::{RgbImage, desktop::Desktop};

/// Shown as boxes, both words of a pair would look the same.
const PAIRS: [[&str; 2]; 7] = [
    ["滑翔", "生命"],
    ["いのち", "グライ"],
    ["생명", "우주"],
    ["ế", "ệ"],
    ["حياة", "لوحة"],
    ["जल", "घर"],
    ["🐸", "🚀"],
];
/// Read from the right, the red square comes first.
const RED_THEN_BLUE: &str = "ب🟥ب🟦ب";

fn assert_red_is_right_of_blue(pixels: &[(usize, [u8; 3])]) {
    let mean_x = |is_match: fn([u8; 3]) -> bool| {
        let xs: Vec<usize> = pixels.iter().filter(|p| is_match(p.1)).map(|p| p.0).collect();
        assert!(xs.len() > 50, "an emoji has its colour");
        xs.iter().sum::<usize>() / xs.len()
    };
    let red = mean_x(|[red, green, _]| red > 200 && green < 110);
    let blue = mean_x(|[red, green, blue]| blue > 180 && red < 60 && green < 160);
    assert!(red > blue + 10, "red at {red}, blue at {blue}");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_name_shows_in_any_script_on_its_tab() {
    let mut desktop = Desktop::new();
    let path = desktop.data.path().join("first.rle");
    fs::write(&path, "3o!").unwrap();
    desktop.launch(&[path.to_str().unwrap(), "--paused"]);
    desktop.press_keys("ctrl+n");
    desktop.click_at(desktop.board().centre());
    let tab_named = |name: &str| {
        desktop.set_clipboard(name);
        desktop.press_keys("ctrl+i");
        desktop.control("Done");
        desktop.press_keys("ctrl+v Return");
        let tab = desktop.control(&format!("{name} tab"));
        desktop.wait_until("the dialog goes", |desktop| desktop.is_lit(desktop.board().centre()));
        desktop.pixels_in(tab)
    };
    for [first, second] in PAIRS {
        assert!(tab_named(first) != tab_named(second), "{first} looks like {second}");
    }
    assert_red_is_right_of_blue(&tab_named(RED_THEN_BLUE));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_caption_shows_in_any_script_in_the_saved_picture() {
    let mut desktop = Desktop::new();
    desktop.launch(&["block", "--paused"]);
    let picture_captioned = |caption: &str| {
        let path = desktop.data.path().join(format!("{caption}.png"));
        desktop.set_clipboard(caption);
        desktop.click("Share");
        desktop.click("Optional, under the picture");
        desktop.press_keys("ctrl+a ctrl+v");
        desktop.click_with_icon("Save PNG…");
        desktop.set_clipboard(path.to_str().unwrap());
        desktop.control("Save it");
        desktop.press_keys("ctrl+v Return");
        desktop.wait_until("the picture is saved", |_| path.exists());
        RgbImage::read(&fs::read(path).unwrap())
    };
    let [first, second] = PAIRS[0].map(picture_captioned);
    assert!(first.pixels != second.pixels);
    let RgbImage { width, pixels } = picture_captioned(RED_THEN_BLUE);
    let columns = (0..width).cycle();
    assert_red_is_right_of_blue(&columns.zip(pixels.as_chunks().0.to_vec()).collect::<Vec<_>>());
}
