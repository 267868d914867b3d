//! Compares the reported loss of a write with what is really read back.

use super::*;
use crate::life::Area;

/// Returns the loss, unless it is negligible, of saving `text` over its own file.
fn loss_on_overwriting(text: &str) -> Option<String> {
    let LoadedDocument { document, original, .. } = load(text).unwrap();
    let loss = original.format.unwrap_or(Format::Rle).loss(&document, Some(&original));
    loss.filter(|loss| !loss.is_negligible).map(|loss| loss.to_string())
}

#[test]
fn all_that_only_the_file_holds_is_named() {
    for (text, lost) in [
        ("#Life 1.06\n#D Mine\n#R 23/36\n0 0", "cannot hold the rule and the comments"),
        ("#Life 1.06\n0 0 # the first\n1 0", "the other text"),
        ("x = 1, y = 1\no!\nx = 2, y = 1\n2o!", "the second pattern"),
        ("OO\nOO\nAnd a blinker:\nOOO\n...", "the second pattern"),
        ("Look:\nx = 1, y = 1\no!", "the other text"),
        ("x = 1, y = 1, skip = 2\no!", "the other text"),
        ("#P 5 7\n#N A\nx = 1, y = 1\no!", "the position"),
        ("x = 5, y = 1, rule = B3/S23:P3,3\n5o!", "the cells outside the board"),
        ("[[0,1], // top\n[1,1]]", "the other text"),
        ("# Mine\n[[0,1],[1,1]]", "a matrix cannot hold the comments"),
        ("\".O\",\n\"OO\"", "the form"),
        ("0,1\n1,1", "the form"),
        ("[M2]\n*$\n**$\n4 2 0 0 0", "the other text"),
    ] {
        let message = loss_on_overwriting(text).unwrap_or_default();
        assert!(message.contains(lost), "{text}: {message}");
    }
    for text in [
        "#N A\n#C B\nx = 1, y = 1, rule = 23/36\n3o! C",
        "!Name: A\n!   indented\n..\n.O",
        "#Life 1.06\n-5 7",
        "[[0,1],[1,1]]",
        "[M2]\n#R B3/S23:T9,9\n#G 7\n*$",
    ] {
        assert_eq!(loss_on_overwriting(text), None, "{text}");
        let LoadedDocument { document, original, .. } = load(text).unwrap();
        let again = load(written(original.format.unwrap(), &document)).unwrap().document;
        assert_eq!(again.metadata, document.metadata);
    }
}

#[test]
fn cells_spread_beyond_their_board_need_macrocell() {
    let document = load("#Life 1.06\n#R B3/S23:P4,4\n-3 0\n1 0\n2 0").unwrap().document;
    assert_eq!(
        Format::Rle.loss(&document, None).unwrap().unsupported,
        [DocumentPart::CellsOffTheBoard]
    );
    assert_eq!(Format::lossless_for(&document, None, LIMIT), Format::Mc);
}

#[test]
fn a_picture_too_large_to_read_again_gives_way_to_rle() {
    let corners = Area::of_cell(Pos::ORIGIN).grown(10_000).corners();
    let document = Document::new(Cells::from_iter(corners).into(), Metadata::default());
    assert_eq!(Format::lossless_for(&document, Some(Format::Cells), LIMIT), Format::Rle);
}

#[test]
fn reading_stops_when_its_job_is_cancelled() {
    assert!(crate::cancel::run_cancelled(|_| load(GLIDERS[0])).is_none());
}

proptest! {
    #![proptest_config(arbitrary::config(150))]
    #[test]
    fn every_format_gives_the_same_future_and_words_or_says_what_it_loses(
        pattern in prop_oneof![arbitrary::any_pattern(), arbitrary::board(arbitrary::edges())],
        has_comments in weighted(0.2),
    ) {
        let metadata = if has_comments { Metadata::named("Mine") } else { Metadata::default() };
        let document = Document::new(pattern.clone(), metadata);
        let future = naive::future_states(&pattern, 2);
        for format in Format::ALL {
            let copied = format.write_to_string(document.clone(), LIMIT).unwrap().into_bytes();
            let is_lossless = format.loss(&document, None).is_none_or(|loss| loss.is_negligible);
            let chosen = Format::lossless_for(&document, Some(format), LIMIT);
            prop_assert_eq!(is_lossless, chosen == format);
            for text in [written(format, &document), copied] {
                let back = pattern_of(&text);
                let is_same = back.ruleset() == pattern.ruleset()
                    && load(&text).unwrap().document.metadata == document.metadata
                    && naive::future_states(&back, 2) == future;
                prop_assert_eq!(is_same, is_lossless, "{:?}", format);
            }
        }
    }
}
