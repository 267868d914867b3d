//! Checks that damaging or decorating one line of a valid file gives the same cells or an error.
//! Other cells are allowed only if the result is itself a valid file, as a regular expression
//! decides.

use std::cell::Cell;

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
};
use regex_lite::Regex;

use super::*;
use crate::cancel::Lazy;

/// A board as rows of cells, where `true` is alive.
type BoolRows = Vec<Vec<bool>>;

/// A way to write a board.
#[derive(Clone, Copy, Debug)]
struct FileStyle {
    write: fn(&BoolRows) -> String,
    /// A regular expression for a valid file of this style, without its comments and indents.
    clean: &'static str,
}

fn rows(bits: &BoolRows, [dead, live]: [&str; 2], between: &str) -> Vec<String> {
    let row = |row: &Vec<bool>| -> Vec<_> {
        row.iter().map(|&on| if on { live } else { dead }).collect()
    };
    bits.iter().map(|cells| row(cells).join(between)).collect()
}

fn picture(bits: &BoolRows, cells: [&str; 2], between: &str) -> String {
    rows(bits, cells, between).join("\n")
}

fn nested(bits: &BoolRows, [open, close]: [&str; 2], between_rows: &str) -> String {
    let rows = rows(bits, ["0", "1"], ", ").join(&format!("{close}{between_rows}{open}"));
    format!("{open}{open}{rows}{close}{close}")
}

fn runs(bits: &BoolRows) -> String {
    rows(bits, ["b", "o"], "").join("$\n").replace("bb", "2b").replace("oo", "2o") + "!"
}

fn cells_of(bits: &BoolRows) -> Cells {
    naive::drawn(&rows(bits, [".", "O"], "").join("/"))
}

fn in_format(bits: &BoolRows, format: Format) -> String {
    let document = Document::new(cells_of(bits).into(), Metadata::default());
    String::from_utf8(written(format, &document)).unwrap()
}

const PICTURE: &str = r"([.O*o]*\n)*|([O*o ]*\n)*|([-O*o]*\n)*|([_O*o]*\n)*";
const NESTED: &str = r"(?s).*[\[{(]\s*[\w!]*([\[{(]([01][,; ]*)+[\]})][,\s]*[\w!]*)+[\]})].*";
const RUNS: &str = r"(x.*\n)?[\d\sboBOA.$*xyz]*(!(?s:.*))?";

const STYLES: [FileStyle; 20] = [
    FileStyle { write: |b| picture(b, [".", "O"], ""), clean: PICTURE },
    FileStyle { write: |b| format!("!Name: A\n{}", picture(b, [".", "*"], "")), clean: PICTURE },
    FileStyle { write: |b| picture(b, ["-", "O"], ""), clean: PICTURE },
    FileStyle {
        write: |b| picture(b, ["_", "X"], ""),
        clean: r"([_Xx]*\n)*|([Xx ]*\n)*|([.Xx]*\n)*|([-Xx]*\n)*",
    },
    FileStyle {
        write: |b| picture(b, [".", "#"], ""),
        clean: r"([.#]*\n)*|([# ]*\n)*|([-#]*\n)*|([_#]*\n)*",
    },
    FileStyle {
        write: |b| picture(b, [".", "O"], " "),
        clean: r"(([.O*o] *)*\n)*|(([-O] *)*\n)*|(([_O] *)*\n)*",
    },
    FileStyle { write: |b| picture(b, ["0", "1"], ""), clean: r"([01]*\n)*" },
    FileStyle { write: |b| picture(b, ["0", "1"], " "), clean: r"([01 ]*\n)*" },
    FileStyle { write: |b| picture(b, ["0", "1"], ","), clean: r"([01,]*\n)*" },
    FileStyle { write: |b| picture(b, ["FALSE", "TRUE"], "\t"), clean: r"((TRUE|FALSE|\t)*\n)*" },
    FileStyle { write: |b| nested(b, ["[", "]"], ",\n "), clean: NESTED },
    FileStyle { write: |b| nested(b, ["vec![", "]"], ", "), clean: NESTED },
    FileStyle { write: |b| format!("board = {}", nested(b, ["(", ")"], ",\n")), clean: NESTED },
    FileStyle {
        write: |b| format!("A = [{}];", rows(b, ["0", "1"], " ").join(";\n")),
        clean: r"A = \[[01; \n]*\];\n",
    },
    FileStyle {
        write: |b| format!("x = {}, y = {}, rule = B36/S23\n{}", b[0].len(), b.len(), runs(b)),
        clean: RUNS,
    },
    FileStyle { write: runs, clean: RUNS },
    FileStyle {
        write: |b| format!("#Life 1.05\n#P 0 0\n{}", picture(b, [".", "*"], "")),
        clean: PICTURE,
    },
    FileStyle {
        write: |b| {
            format!("#MCell 4.20\n#L {}", picture(b, [".", "A"], "").replace('\n', "$\n#L "))
        },
        clean: r"#MCell.*\n(#[lL][.$!\dA-Xa-j \t]*\n|(#[^lL$].*|#)?\n)*",
    },
    FileStyle {
        write: |b| in_format(b, Format::Life106),
        clean: r"([-+]?\d+[ \t,;]+[-+]?\d+\W*\n|\n)*",
    },
    FileStyle {
        write: |b| in_format(b, Format::Mc),
        clean: r"\[M2\].*\n([.*$]*\n|\d+(\s+\d+){4}\n)*",
    },
];

/// Text to put around a line. The line replaces the `@`.
const DECORATIONS: [&str; 24] = [
    "Input: @",
    "Input:@",
    "board = @",
    "row 3: @",
    "the first row is @",
    "输入：@",
    "1) @",
    "- @",
    "@ <- here",
    "@ (the last row)",
    "@ // note",
    "@ # note",
    "@note",
    "@,",
    "@;",
    "\"@\"",
    "`@`",
    "[code]@[/code]",
    "<b>@</b>",
    "> @",
    "\t@",
    "@\u{200b}",
    "oops\n@",
    "@\noops",
];

const STRAY_CHARACTERS: &str = "01259 \t.,;:-_+=*#!$?/\\|()[]{}<>\"'`~@%&aboxyzABOQX，．é\u{fffd}";

#[derive(Clone, Debug)]
enum LineChange {
    Decorate(&'static str),
    /// Replaces a number of characters at an index with a string.
    Splice(Index, usize, String),
}

fn change() -> impl Strategy<Value = LineChange> {
    let stray = select(STRAY_CHARACTERS.chars().map(String::from).collect::<Vec<_>>());
    prop_oneof![
        2 => select(&DECORATIONS).prop_map(LineChange::Decorate),
        4 => (any::<Index>(), 0..2usize, stray).prop_map(|(at, n, c)| LineChange::Splice(at, n, c)),
        1 => any::<Index>().prop_map(|at| LineChange::Splice(at, 1, String::new())),
    ]
}

fn changed(text: &str, line: Index, change: &LineChange) -> String {
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    let line = line.get_mut(&mut lines);
    match change {
        LineChange::Decorate(around) => *line = around.replace('@', line),
        LineChange::Splice(at, removed, put) => {
            let at = at.index(line.len() + 1);
            line.replace_range(at..(at + removed).min(line.len()), put);
        }
    }
    lines.join("\n")
}

/// Returns `text` without comments, indents and quoting, and with ASCII punctuation.
fn without_decoration(text: &str, style: FileStyle) -> String {
    static COMMENTS: Lazy<[Regex; 3]> = Lazy::new(|| {
        [r"(?m)^[ \t>]*(!|# ).*", r"(?m)^[ \t>]*[!#].*", r"(?m)^ *!.*|[#%].*"]
            .map(|r| Regex::new(r).unwrap())
    });
    let is_code = style.clean.contains(r"\[") && !style.clean.contains("M2");
    let comments = &COMMENTS[if is_code { 2 } else { usize::from(!style.clean.contains('#')) }];
    let text =
        comments.replace_all(text, "").replace('，', ",").replace('．', ".").replace('\\', "");
    text.lines()
        .map(|line| format!("{}\n", line.trim_start_matches([' ', '\t', '>']).trim_end()))
        .collect()
}

#[test]
fn one_changed_line_gives_the_same_cells_or_an_error_unless_the_file_is_still_clean() {
    let clean = STYLES.map(|style| Regex::new(&format!("^(?:{})$", style.clean)).unwrap());
    let bits = (2..7usize).prop_flat_map(|width| vec(vec(any::<bool>(), width), 2..6));
    // Two rows have both a live and a dead cell, so that at least one undamaged row does.
    let bits = (bits, any::<[Index; 2]>()).prop_map(|(mut bits, places): (BoolRows, _)| {
        let (height, width) = (bits.len(), bits[0].len());
        for (row, place) in (places[0].index(height)..).zip(places) {
            let row = &mut bits[row % height];
            let column = place.index(width);
            row[column] = !row[(column + 1) % width];
        }
        bits
    });
    let same = Cell::new(0);
    let refused = Cell::new(0);
    let shape = |loaded: LoadedDocument| {
        loaded.document.pattern.expanded(LIMIT).unwrap().live().placed_at(Pos::ORIGIN)
    };
    proptest!(arbitrary::config(20_000), |(
        bits in bits, style in 0..STYLES.len(), line in any::<Index>(), change in change()
    )| {
        let valid = (STYLES[style].write)(&bits);
        let cells = cells_of(&bits).placed_at(Pos::ORIGIN);
        let loaded = load(&valid).unwrap();
        prop_assert!(loaded.warnings.is_empty() && shape(loaded) == cells, "{}", valid);

        let text = changed(&valid, line, &change);
        match load(&text).map(shape) {
            Ok(found) if found == cells => same.set(same.get() + 1),
            Ok(_) => {
                let is_clean = clean[style].is_match(&without_decoration(&text, STYLES[style]));
                prop_assert!(is_clean, "other cells from\n{}", text);
            }
            Err(error) => {
                prop_assert!(error.line.is_some(), "no line in \"{}\" for\n{}", error, text);
                refused.set(refused.get() + 1);
            }
        }
    });
    assert!(same.get() > 3000 && refused.get() > 3000, "{same:?} same, {refused:?} refused");
}
