//! Runs random messages, and compares what they leave with what was asked for.

use std::collections::BTreeSet;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::*;
use crate::life::{NEIGHBOURS, Pos, Size, Universe, naive};

fn dots(text: &str) -> Result<Cells, WritingError> {
    Message::Text(text.into(), Style::Plain).dots()
}

fn touching_groups(cells: &Cells) -> Vec<Cells> {
    let mut left = BTreeSet::from_iter(cells.iter());
    let mut groups = Vec::new();
    while let Some(first) = left.pop_first() {
        let mut group = vec![first];
        let mut done = 0;
        while let Some(&cell) = group.get(done) {
            group.extend(NEIGHBOURS.iter().filter_map(|&by| left.take(&(cell + by))));
            done += 1;
        }
        groups.push(Cells::from_iter(group));
    }
    groups
}

/// Checks that the message starts as gliders alone, and ends as one pond for each dot.
fn assert_is_built(message: &Message) {
    let dots = message.dots().unwrap();
    let Writing { start, generation, area } =
        message.write(&Progress::default()).unwrap_or_else(|error| panic!("{message:?}: {error}"));
    let swarm = touching_groups(&start);
    for group in &swarm {
        let later = (0..4).fold(Pattern::from(group.clone()), |board, _| naive::step(&board));
        let mut diagonals = NEIGHBOURS.into_iter().filter(|by| by.dx * by.dy != 0);
        let is_glider =
            group.population() == 5 && diagonals.any(|by| *later.live() == group.moved(by));
        assert!(is_glider, "{message:?}: {group:?}");
    }
    assert_eq!(swarm.len() as u64, 2 * dots.population());

    let mut board = Universe::new(&start.into());
    board.advance(generation).unwrap();
    let pond = naive::drawn(".OO./O..O/O..O/.OO.");
    let ponds = dots.iter().map(|dot| pond.placed_at(Pos::new(7 * dot.x, 7 * dot.y)));
    let ponds = Cells::from_iter(ponds.flat_map(|pond| Vec::from_iter(pond.iter())));
    assert_eq!((board.live_cells(), ponds.bounds()), (ponds.clone(), Some(area)));
    assert_eq!(*naive::step(&board.pattern()).live(), ponds);
}

#[test]
fn gliders_alone_build_random_texts_and_drawings_for_good() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let characters =
        Vec::from_iter("abcdefghijklmnopqrstuvwxyz0123456789 .,!?'\"-+&@#%()/éçñÅőØ♥".chars());
    for _ in 0..12 {
        let length = random.random_range(0..20);
        let text = String::from_iter((0..length).map(|_| characters.choose(random).unwrap()));
        assert_is_built(&Message::Text(format!("{text}x"), Style::Gliders));
    }
    for _ in 0..60 {
        let size = Size::new(random.random_range(1..12), random.random_range(1..12));
        let density = random.random_range(0.1..1.0);
        let cells = Area::centred(size).positions().filter(|_| random.random_bool(density));
        let cells = Cells::from_iter(cells.chain([Pos::ORIGIN]));
        assert_is_built(&Message::drawing(&cells.into()).unwrap());
    }
}

#[test]
fn chaos_becomes_exactly_the_plain_text() {
    for text in ["Hi Bo", "\"Zoë\", we all wish you a very happy birthday! ♥♥♥"] {
        let message = Message::Text(text.into(), Style::Chaos);
        let Writing { start, generation, .. } = message.write(&Progress::default()).unwrap();
        let end = (0..generation).fold(Pattern::from(start), |board, _| naive::step(&board));
        assert!(generation > 0);
        assert_eq!(end.into_live(), dots(text).unwrap());
    }
}

#[test]
fn text_is_read_as_people_type_it() {
    let hi = naive::drawn("O...O.OOO/O...O..O./O...O..O./OOOOO..O./O...O..O./O...O..O./O...O.OOO");
    assert_eq!(dots(" hi\r\n").unwrap().placed_at(Pos::ORIGIN), hi);
    let alike = [
        ("e\u{301}", "É"),
        ("it’s…", "IT'S..."),
        ("ß", "SS"),
        ("❤\u{fe0f}", "<3"),
        ("a\r\n\r\nb", "A\nB"),
    ];
    for (typed, clean) in alike {
        assert_eq!(dots(typed).unwrap(), dots(clean).unwrap(), "{typed}");
    }
    assert_eq!(dots("Happy birthday Maximilian"), dots("HAPPY\nBIRTHDAY\nMAXIMILIAN"));
    for (accented, bare) in "ÀÉÎÕÜÅÇĄŠŐĞŻỆȘ".chars().zip("AEIOUACASOGZES".chars()) {
        let [accented, bare] = [accented, bare].map(|c| dots(&c.to_string()).unwrap());
        assert!(accented.population() > bare.population(), "{accented:?}");
    }
    // Every printable ASCII character and every letter of the two Latin blocks is drawn.
    for character in
        ('!'..='~').chain(('À'..='ž').filter(|c| c.is_alphabetic() && !"ĸŉĿŀ".contains(*c)))
    {
        assert!(dots(&character.to_string()).is_ok_and(|dots| !dots.is_empty()), "{character}");
    }
}

#[test]
fn what_cannot_be_written_is_refused_by_name() {
    assert_eq!(dots("Hi Жора").unwrap_err().to_string(), "the font has no \"Ж\" (U+0416)");
    assert_eq!(dots("a\u{1b}").unwrap_err().to_string(), "the font has no \" \" (U+001B)");
    assert_eq!(dots("й"), Err(WritingError::NotInFont('й')));
    assert_eq!(dots(" \n"), Err(WritingError::NoText));
    assert_eq!(dots(&"é".repeat(61)), Err(WritingError::TooLong(61)));
    assert_eq!(dots("a\nb\nc\nd"), Err(WritingError::TooManyLines(4)));
    let far_apart = Cells::from_iter([Pos::ORIGIN, Pos::new(200, 0)]);
    assert_eq!(Message::drawing(&far_apart.into()), Err(WritingError::TooLarge));
}

#[test]
fn a_packed_message_comes_back_whole_or_not_at_all() {
    let text = "Happy birthday, Zoë! ♥";
    let drawing = Message::drawing(&naive::drawn("O..O/..../.OO.").into()).unwrap();
    let styles = [Style::Gliders, Style::Chaos, Style::Plain];
    for message in
        styles.map(|style| Message::Text(text.into(), style)).into_iter().chain([drawing])
    {
        let word = String::from(message.clone());
        assert!(word.len() < 60 && !word.to_lowercase().contains("happy"), "{word}");
        assert_eq!(Message::try_from(word.clone()), Ok(message));
        for length in 0..word.len() {
            assert_eq!(Message::try_from(word[..length].to_owned()), Err(WritingError::Damaged));
        }
    }
}
