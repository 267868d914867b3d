//! Tests of labels and arrows in files.

use crate::{
    formats::{Document, DocumentPart, Format, LoadedDocument, ReadOptions, read},
    life::{Annotation, MemoryLimit, Metadata, Offset, Pattern, Pos, naive},
};

fn load(text: &str) -> LoadedDocument {
    read(text.as_bytes(), ReadOptions::default()).unwrap()
}

fn label(x: i64, y: i64, text: &str) -> Annotation {
    Annotation::label(Pos::new(x, y), text).unwrap()
}

#[test]
fn annotations_keep_their_place_among_the_cells_in_each_format_that_has_comments() {
    let annotations = vec![
        label(-7, 3, r#"a "b" \n ]] [[ LABEL 0 0 1 "c" x = 3, 日本"#),
        Annotation::Arrow { from: Pos::new(-9, -9), to: Pos::new(4, 4) },
        Annotation::Ring { at: Pos::new(5, 5) },
    ];
    let metadata = Metadata { comments: vec!["Plain".into()], annotations, ..Metadata::named("N") };
    for rule in ["Life", "B3/S23:T30,20"] {
        let cells = naive::drawn(naive::GLIDER).moved(Offset::new(4, 3));
        let document =
            Document::new(Pattern::new(cells, rule.parse().unwrap(), 0), metadata.clone());
        for format in [Format::Rle, Format::Mc, Format::Cells] {
            let loaded =
                load(&format.write_to_string(document.clone(), MemoryLimit::DEFAULT).unwrap());
            let Document { pattern, metadata: mut read } = loaded.document;
            let back = Pos::new(4, 3) - pattern.bounds().unwrap().min;
            read.annotations.iter_mut().for_each(|one| *one = one.with_anchors(|cell| cell + back));
            assert_eq!(
                (read, loaded.original.unread, loaded.warnings),
                (metadata.clone(), vec![], vec![])
            );
        }
        assert!(
            Format::Json
                .loss(&document, None)
                .unwrap()
                .unsupported
                .contains(&DocumentPart::Annotations)
        );
    }
}

#[test]
fn a_lifeviewer_script_gives_up_its_labels_and_arrows_and_keeps_the_rest() {
    let loaded = load(
        r#"#CXRLE Pos=100,200
#C LABEL 1 1 1 "outside a script"
#C [[ ZOOM 8 LABEL 2.6 -1 4 FIXED "two\nlines" GPS 20
#C ARROW 0 0 5 5 4
#C LABEL x y 4 "nonsense" LABEL 1e300 0 4 "far" ]]
x = 3, y = 3
$b2o$b2o!
[[ LABEL 1 1 16 "after" ]]"#,
    );
    let Metadata { comments, annotations, .. } = loaded.document.metadata;
    let arrow = Annotation::Arrow { from: Pos::new(100, 200), to: Pos::new(105, 205) };
    assert_eq!(annotations, [label(103, 199, "two lines"), arrow, label(101, 201, "after")]);
    let kept = [
        r#"LABEL 1 1 1 "outside a script""#,
        "[[ ZOOM 8 GPS 20",
        r#"LABEL x y 4 "nonsense" LABEL 1e300 0 4 "far" ]]"#,
    ];
    assert_eq!(
        (comments, loaded.original.unread),
        (kept.map(String::from).into(), vec![DocumentPart::LabelStyles])
    );
}
