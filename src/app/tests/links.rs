//! Tests of links, and of patterns that a web page's scripts load.

use std::sync::mpsc;

use super::*;
use crate::{
    app::{
        files::{link, page_input},
        platform::PageInput,
    },
    formats::{Document, Format},
    life::{Area, Lattice, Ruleset, Size, Soup, Symmetry},
};

impl Game {
    pub fn follow(&mut self, link: &str) {
        let fragment = link.split_once('#').unwrap().1.to_owned();
        self.request(|commands| page_input::handle(PageInput::Link(fragment), commands));
    }

    fn shape(&self) -> Cells {
        self.cells().placed_at(Pos::ORIGIN)
    }
}

fn to_rle(cells: Cells, ruleset: Ruleset, metadata: &Metadata) -> String {
    let document = Document::new(Pattern::new(cells, ruleset, 0), metadata.clone());
    Format::Rle.write_to_string(document, MemoryLimit::DEFAULT).unwrap()
}

fn soup(side: u64) -> Cells {
    let soup = Soup { density: 0.5, seed: 7, symmetry: Symmetry::None };
    let area = Area::from_corner(Pos::ORIGIN, Size::new(side, side));
    soup.fill(area, Lattice::Square, MemoryLimit::DEFAULT).unwrap()
}

#[test]
fn a_link_names_its_pattern_in_any_of_three_ways() {
    let block = naive::drawn("OO/OO");
    for pattern in
        ["block", "%20Block", "xs4_33", "2o$2o!", "x%20%3D%202%2C%20y%20%3D%202%0A2o%242o%21"]
    {
        let mut game = Game::with(Cells::default());
        game.follow(&format!("#from=elsewhere&paused&pattern={pattern}&speed=1e3"));
        assert_eq!((game.shape(), game.notices()), (block.clone(), String::new()), "{pattern}");
        let playback = game.get::<Playback>();
        assert_eq!((playback.is_playing(), playback.speed().per_second()), (false, 1000.0));
    }
}

#[test]
fn a_copied_link_brings_back_the_cells_the_rule_the_name_and_the_speed() {
    let ruleset: Ruleset = "B36/S23:T300+1,300".parse().unwrap();
    let metadata = Metadata::named("50% & more #1 + <b>é</b>");
    for (side, is_packed, speed) in [(5, false, 0.25), (100, true, f64::INFINITY)] {
        let text = to_rle(soup(side), ruleset, &metadata);
        let link = link::encode("https://example.org/life/", &text, speed, true).unwrap();
        assert_eq!(link.contains("#pattern=gz."), is_packed);
        assert!(link.chars().all(|c| c.is_ascii_alphanumeric() || ":/.#=&%$-_".contains(c)));

        let mut game = Game::with(Cells::default());
        game.follow(&link);
        assert_eq!((game.cells(), game.grid().ruleset()), (soup(side), ruleset));
        assert_eq!(*game.grid().metadata(), metadata);
        assert_eq!(game.get::<Playback>().speed().per_second(), speed);
    }
}

#[test]
fn a_pattern_too_long_for_a_link_is_refused() {
    let text = to_rle(soup(1000), default(), &default());
    let refusal = link::encode("https://example.org/", &text, 1.0, false).unwrap_err().to_string();
    assert!(refusal.contains("a link may have 64,000"), "{refusal}");
}

#[test]
fn a_bad_link_says_why_and_leaves_the_board() {
    let whole = link::encode("", &to_rle(soup(100), default(), &default()), 1.0, false).unwrap();
    let cut_short = (900..904).map(|length| (&whole[..length], "cut short"));
    let others = [
        ("#pattern=no-such-thing", "the library has no pattern"),
        ("#pattern=", "Cannot open"),
        ("#pattern=x%3D0%2Cy%3D0%0A99999999999999o!", "memory limit"),
        ("#speed=fast&paused", "is not a number"),
    ];
    for (link, why) in cut_short.chain(others) {
        let mut game = Game::with(naive::drawn(naive::GLIDER));
        game.follow(link);
        assert!(game.notices().contains(why), "{link}: {}", game.notices());
        assert_eq!(game.cells(), naive::drawn(naive::GLIDER));
    }
}

#[test]
fn a_script_hears_whether_its_pattern_opened() {
    let mut game = Game::with(Cells::default());
    let (sender, answers) = mpsc::channel();
    let arrival = |text: &str| {
        let sender = sender.clone();
        PageInput::Text(text.into(), Box::new(move |answer| sender.send(answer.is_ok()).unwrap()))
    };
    // The second pattern cancels the opening of the first.
    game.request(|commands| {
        ["block", "3o!"].map(|text| page_input::handle(arrival(text), commands))[0]
    });
    game.request(|commands| {
        page_input::handle(arrival("x = 1, y = 1, rule = Wires\no!"), commands)
    });
    assert_eq!(Vec::from_iter(answers.try_iter()), [false, true, false]);
    assert_eq!(game.shape(), naive::drawn("OOO"));
}

#[test]
fn a_pasted_link_opens_but_a_comment_with_a_link_does_not() {
    use crate::app::files::pasting::{PasteMode, paste_text};
    let link = "https://example.org/life/#speed=3&pattern=pulsar&paused";
    let mut game = Game::with(Cells::default());
    game.run_with(paste_text, (PasteMode::AsBoard, format!("#C {link}\n3o!")));
    assert_eq!(game.cells().population(), 3);
    game.run_with(paste_text, (PasteMode::AskIfMatrix, format!(" {link}\r\n")));
    assert_eq!((game.cells().population(), game.get::<Playback>().speed().per_second()), (48, 3.0));
}
