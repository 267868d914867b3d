//! Writes a sheet of boards to predict as a web page, which any browser can print. The answers are on
//! a page of their own.

use super::{
    Goal, LessonError, prediction::random_board, puzzle_table::PuzzleTable, seeded::Seeded,
};
use crate::life::{Area, Cells};

/// The practice round whose difficulty each board has.
const ROUNDS: [u32; 8] = [1, 3, 5, 7, 9, 11, 13, 13];

const STYLE: &str = "body{font:11pt sans-serif;max-width:180mm;margin:auto}\
h1{font-size:16pt}section+section{break-before:page;margin-top:100vh}\
@media print{section+section{margin-top:0}}\
ol{display:grid;grid-template-columns:1fr 1fr;gap:9mm 10mm;padding:0 0 0 8mm}\
li{break-inside:avoid;white-space:nowrap}svg{vertical-align:middle;width:34mm;height:34mm}\
rect{fill:none;stroke:#777;stroke-width:.04}";

const INSTRUCTIONS: &str = "<p>Name: ________________________</p>\
<p>Each dot is a live cell. Draw the next generation in the empty grid beside it. \
A cell has up to eight neighbours, and nothing lives outside the grid.</p>\
<p>A live cell with 2 or 3 live neighbours stays alive. With fewer or more, it dies. \
An empty cell with exactly 3 live neighbours comes alive. All cells change at once.</p>";

/// Returns the sheet with this number. The same number gives the same boards.
pub fn write(number: u64) -> Result<String, LessonError> {
    let random = &mut Seeded(number);
    let mut questions = String::new();
    let mut answers = String::new();
    for round in ROUNDS {
        let table = PuzzleTable::new(
            String::new(),
            String::new(),
            Goal::Predict,
            random_board(round, random),
        );
        let board = &table.write()?.board;
        let item = |next| {
            format!(
                "<li>{} → {}</li>\n",
                picture(board.bounds, &board.live),
                picture(board.bounds, next)
            )
        };
        questions += &item(Cells::empty());
        answers += &item(&board.solution);
    }
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
        <title>What comes next? Sheet {number}</title>\n<style>{STYLE}</style>\n\
        <section>\n<h1>What comes next? Sheet {number}</h1>\n{INSTRUCTIONS}\n<ol>\n{questions}</ol>\n</section>\n\
        <section>\n<h1>Answers to sheet {number}</h1>\n<ol>\n{answers}</ol>\n</section>\n</html>\n"
    ))
}

fn picture(bounds: Area, live: &Cells) -> String {
    let size = bounds.size();
    let mut svg = format!("<svg viewBox=\"-.1 -.1 {}.2 {}.2\">", size.width, size.height);
    for cell in bounds.positions() {
        let offset = cell - bounds.min;
        svg += &format!("<rect x=\"{}\" y=\"{}\" width=\"1\" height=\"1\"/>", offset.dx, offset.dy);
        if live.contains(cell) {
            svg += &format!("<circle cx=\"{}.5\" cy=\"{}.5\" r=\".36\"/>", offset.dx, offset.dy);
        }
    }
    svg + "</svg>"
}
