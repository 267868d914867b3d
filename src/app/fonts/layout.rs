//! Lays out text with gaps for the spans of characters that the platform draws.
//!
//! Each character of a span is replaced by a stand-in of the right width, so egui still wraps,
//! shortens and aligns the text, and knows where a text cursor goes.

use std::{iter::zip, ops::Range, sync::Arc};

use bevy_egui::egui::{
    Color32, ColorImage, Galley, Mesh, Pos2, Rect, TextFormat, Vec2,
    epaint::text::{FontsView, Glyph, LayoutJob, Row},
    vec2,
};
use unicode_segmentation::UnicodeSegmentation;

use super::needs_system_fonts;
use crate::app::platform::system_fonts;

/// A longer span is drawn in parts, which bounds the size of an image.
const MAX_SPAN_BYTES: usize = 400;
/// The stand-in for the later characters of a grapheme.
const ZERO_WIDTH_SPACE: char = '\u{200B}';
const LEFT_TO_RIGHT_MARK: char = '\u{200E}';
/// The text between these two is ordered as a right-to-left paragraph is.
const RIGHT_TO_LEFT_MARKS: [char; 2] = ['\u{202B}', '\u{202C}'];

/// Characters that the platform draws together.
struct Span<'a> {
    bytes: Range<usize>,
    format: &'a TextFormat,
    /// Whether its paragraph is read from the right.
    is_right_to_left: bool,
}

/// The place of a span, or of the part of it that is in one row.
pub struct Gap {
    pub text: String,
    /// The left end of its baseline, relative to the galley.
    pub origin: Pos2,
    pub font_size: f32,
    pub colour: Color32,
}

pub struct GapImage {
    pub image: ColorImage,
    /// The image's top left corner relative to the gap's origin, in pixels.
    pub offset: Vec2,
}

/// Draws one line of text with the system's fonts. `font_size` is in pixels.
pub fn draw(text: &str, font_size: f32, colour: Color32) -> GapImage {
    // Marks and swashes reach beyond a line's own box.
    let origin = (vec2(0.5, 1.4) * font_size).round();
    let width = system_fonts::width(text, font_size) + 2.0 * origin.x;
    let size = [width, 2.0 * font_size].map(|side| side.ceil() as usize);
    let pixels = system_fonts::draw(text, font_size, colour, size, origin);
    GapImage { image: ColorImage::new(size, pixels), offset: -origin }
}

/// Lays out `job`, leaving gaps for what the built-in fonts lack. `width_of` must answer as
/// [`system_fonts::width`] does.
pub fn lay_out(
    fonts: &mut FontsView,
    job: LayoutJob,
    mut width_of: impl FnMut(&str, f32) -> f32,
) -> (Arc<Galley>, Vec<Gap>) {
    let mut stand_ins = LayoutJob { text: String::new(), sections: Vec::new(), ..job.clone() };
    let mut spans = Vec::new();
    for section in &job.sections {
        let format = &section.format;
        let Range { start, end } = section.byte_range.clone();
        let mut done = start.0;
        let mut leading_space = section.leading_space;
        for span in find_spans(fonts, format, &job.text, start.0..end.0) {
            let leading_space = std::mem::take(&mut leading_space);
            stand_ins.append(&job.text[done..span.bytes.start], leading_space, format.clone());
            // Each word has its own width, so that a row's width is right wherever it breaks.
            for word in job.text[span.bytes.clone()].split_inclusive(' ') {
                let width = width_of(word, format.font_id.size);
                append_stand_ins(fonts, &mut stand_ins, word, width, format);
            }
            done = span.bytes.end;
            spans.push(span);
        }
        stand_ins.append(&job.text[done..end.0], leading_space, format.clone());
    }
    let mut galley = Arc::unwrap_or_clone(fonts.layout_job(stand_ins));
    let gaps = open_gaps(fonts, &mut galley, &job.text, &spans);
    galley.job = Arc::new(job);
    (Arc::new(galley), gaps)
}

/// Returns the spans within `range`. A span goes on across the spaces, digits and punctuation between
/// its words, because right-to-left words must be ordered together. For the same reason, all of a
/// right-to-left paragraph is in spans.
fn find_spans<'a>(
    fonts: &mut FontsView,
    format: &'a TextFormat,
    text: &str,
    range: Range<usize>,
) -> Vec<Span<'a>> {
    let mut spans: Vec<Span> = Vec::new();
    let mut end = range.start;
    for paragraph in text[range].split('\n') {
        let is_right_to_left = is_right_to_left(paragraph);
        let mut may_go_on = false;
        for grapheme in paragraph.graphemes(true) {
            let start = end;
            end += grapheme.len();
            let is_in_span =
                is_right_to_left || needs_system_fonts(fonts, &format.font_id.family, grapheme);
            if !is_in_span || grapheme.len() > MAX_SPAN_BYTES {
                may_go_on &= matches!(grapheme.as_bytes(), [byte] if
                    byte.is_ascii_punctuation() || byte.is_ascii_digit() || *byte == b' ');
                continue;
            }
            match spans.last_mut().map(|span| &mut span.bytes) {
                Some(bytes) if may_go_on && end - bytes.start <= MAX_SPAN_BYTES => bytes.end = end,
                _ => spans.push(Span { bytes: start..end, format, is_right_to_left }),
            }
            may_go_on = true;
        }
        end += '\n'.len_utf8();
    }
    spans
}

/// Marks an English sentence as left-to-right, if it begins with a right-to-left name.
pub fn left_to_right(sentence: &str) -> String {
    is_right_to_left(sentence)
        .then_some(LEFT_TO_RIGHT_MARK)
        .into_iter()
        .chain(sentence.chars())
        .collect()
}

/// Returns whether the first letter of `paragraph` is in a script such as Arabic or Hebrew.
fn is_right_to_left(paragraph: &str) -> bool {
    let first_letter = paragraph.chars().find(|&c| c.is_alphabetic() || c == LEFT_TO_RIGHT_MARK);
    matches!(
        first_letter,
        Some('\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFF}')
    )
}

/// Appends one stand-in for each character of `word`. Together they are `width` wide.
fn append_stand_ins(
    fonts: &mut FontsView,
    job: &mut LayoutJob,
    word: &str,
    width: f32,
    format: &TextFormat,
) {
    // egui breaks a row at a space or beside an ideograph, so the stand-ins keep those kinds.
    let stand_in_and_share = |grapheme: &str| match grapheme.chars().next() {
        Some(' ') => (' ', 0.25),
        Some('\u{2E80}'..='\u{D7FF}' | '\u{FF00}'..) => ('一', 1.0),
        _ => ('—', 0.55),
    };
    let total: f32 = word.graphemes(true).map(|grapheme| stand_in_and_share(grapheme).1).sum();
    let line_height = format.line_height.or(Some(fonts.row_height(&format.font_id)));
    for grapheme in word.graphemes(true) {
        let (stand_in, share) = stand_in_and_share(grapheme);
        let mut font_id = format.font_id.clone();
        let alone = fonts.layout_delayed_color(stand_in.into(), font_id.clone(), f32::INFINITY);
        font_id.size *= width * share / total / alone.rows[0].glyphs[0].advance_width;
        // Each size takes room in egui's font atlas.
        font_id.size = (font_id.size * 8.0).round().max(1.0) / 8.0;
        let format = TextFormat { font_id, line_height, ..format.clone() };
        job.append(stand_in.encode_utf8(&mut [0; 4]), 0.0, format.clone());
        let rest: String = grapheme.chars().skip(1).map(|_| ZERO_WIDTH_SPACE).collect();
        job.append(&rest, 0.0, format);
    }
}

/// Hides the stand-ins in `galley`, and returns the gaps that they leave.
fn open_gaps(fonts: &mut FontsView, galley: &mut Galley, text: &str, spans: &[Span]) -> Vec<Gap> {
    let mut gaps: Vec<Gap> = Vec::new();
    let mut characters = text.char_indices();
    let row_count = galley.rows.len();
    let ellipsis = galley.job.wrap.overflow_character.filter(|_| galley.elided);
    for (row_index, placed) in galley.rows.iter_mut().enumerate() {
        let Row { glyphs, visuals, .. } = Arc::make_mut(&mut placed.row);
        // Each glyph's span, if it has one, and the character that the glyph stands for.
        let mut originals: Vec<(Option<usize>, char)> = Vec::new();
        let ellipsis = ellipsis.filter(|_| row_index + 1 == row_count);
        let count = glyphs.len().saturating_sub(ellipsis.iter().len());
        originals.extend(characters.by_ref().take(count).map(|(offset, character)| {
            let index = spans.partition_point(|span| span.bytes.end <= offset);
            (spans.get(index).filter(|span| span.bytes.contains(&offset)).map(|_| index), character)
        }));
        originals.extend(ellipsis.map(|sign| (originals.last().and_then(|last| last.0), sign)));
        if placed.ends_with_newline {
            characters.next();
        }

        let row_middle = glyphs.iter().map(|glyph| glyph.logical_rect()).reduce(Rect::union);
        let row_middle = row_middle.map_or(0.0, |rect| rect.center().x);
        let mut pairs: Vec<_> = zip(glyphs, originals).collect();
        for part in pairs.chunk_by_mut(|(_, a), (_, b)| a.0 == b.0) {
            let (first, (span, _)) = &part[0];
            let Some(span) = span.map(|index| &spans[index]) else { continue };
            let mut left = first.pos.x;
            let mut text: String = part.iter().map(|(_, (_, character))| character).collect();
            if span.is_right_to_left {
                left = 2.0 * row_middle - part[part.len() - 1].0.max_x();
                text = format!("{}{text}{}", RIGHT_TO_LEFT_MARKS[0], RIGHT_TO_LEFT_MARKS[1]);
            }
            let TextFormat { font_id, color, .. } = span.format;
            let letter = fonts.layout_delayed_color("x".into(), font_id.clone(), f32::INFINITY);
            let origin = placed.pos + vec2(left, letter.rows[0].glyphs[0].pos.y);
            gaps.push(Gap { text, origin, font_size: font_id.size, colour: *color });
            for (glyph, (_, character)) in part {
                // A screen reader reads a text field from its glyphs.
                glyph.chr = *character;
                hide(glyph, &mut visuals.mesh);
            }
        }
    }
    gaps
}

fn hide(glyph: &mut Glyph, mesh: &mut Mesh) {
    if !glyph.uv_rect.is_nothing() {
        let corners = &mut mesh.vertices[glyph.first_vertex as usize..][..4];
        corners.iter_mut().for_each(|corner| corner.pos = Pos2::ZERO);
        glyph.uv_rect.max = glyph.uv_rect.min;
    }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{
        FontId,
        epaint::text::{Fonts, TextWrapping},
    };

    use super::*;

    /// Lays out `text` as if each grapheme that the platform draws were 20 wide.
    fn laid_out(text: &str, wrap: TextWrapping) -> (Arc<Galley>, Vec<Gap>) {
        let mut fonts = Fonts::new(Default::default(), super::super::built_in());
        let job = LayoutJob::simple(text.into(), FontId::proportional(16.0), Color32::RED, 0.0);
        let width_of = |span: &str, _| 20.0 * span.graphemes(true).count() as f32;
        lay_out(&mut fonts.with_pixels_per_point(1.0), LayoutJob { wrap, ..job }, width_of)
    }

    fn gap_texts(text: &str, wrap: TextWrapping) -> Vec<String> {
        laid_out(text, wrap).1.into_iter().map(|gap| gap.text).collect()
    }

    #[test]
    fn only_what_the_built_in_fonts_lack_leaves_a_gap() {
        for (text, expected) in [
            ("Grüße × Привет…", &[][..]),
            ("Opened 滑翔机.rle", &["滑翔机"]),
            ("A لوحة 2 جديدة, and नमस्ते", &["لوحة 2 جديدة", "नमस्ते"]),
            ("Tiếng Vie\u{323}\u{302}t", &["ế", "e\u{323}\u{302}"]),
            ("a\n\n한글\n👨‍👩‍👧 → 🇯🇵!", &["한글", "👨‍👩‍👧 → 🇯🇵"]),
        ] {
            assert_eq!(gap_texts(text, TextWrapping::no_max_width()), expected);
        }
    }

    #[test]
    fn a_gap_has_its_spans_width_and_each_character_has_a_cursor_position() {
        for span in ["滑翔机", "لوحة جديدة", "नमस्ते", "👨‍👩‍👧👍🏽"]
        {
            let text = format!("a{span}b");
            let (galley, gaps) = laid_out(&text, TextWrapping::no_max_width());
            let glyphs = &galley.rows[0].glyphs;
            assert_eq!(glyphs.iter().map(|glyph| glyph.chr).collect::<String>(), text);
            let last = glyphs[glyphs.len() - 1];
            let expected = 20.0 * span.graphemes(true).count() as f32;
            assert!((last.pos.x - gaps[0].origin.x - expected).abs() <= 2.0, "{span}");
            assert_eq!(gaps[0].origin.y, last.pos.y);
            assert_eq!(glyphs.iter().filter(|glyph| !glyph.uv_rect.is_nothing()).count(), 2);
            assert_eq!(galley.size().y, laid_out("ab", TextWrapping::no_max_width()).0.size().y);
        }
    }

    #[test]
    fn spans_are_wrapped_and_shortened_like_other_text() {
        let wrapped = TextWrapping::wrap_at_width(70.0);
        assert_eq!(gap_texts("一二三四五六七", wrapped), ["一二三", "四五六", "七"]);
        let wrapped = TextWrapping::wrap_at_width(150.0);
        assert_eq!(gap_texts("A لوحة جديدة", wrapped), ["لوحة ", "جديدة"]);
        assert_eq!(gap_texts("一二三四五六七", TextWrapping::truncate_at_width(70.0)), ["一二…"]);
    }

    #[test]
    fn a_right_to_left_paragraph_is_ordered_as_a_whole() {
        let texts = gap_texts("*لعبة (Conway) جميلة!\nNot لعبة!", TextWrapping::no_max_width());
        assert_eq!(texts, ["\u{202B}*لعبة (Conway) جميلة!\u{202C}", "لعبة"]);
        let texts = gap_texts(&left_to_right("لعبة is kept"), TextWrapping::no_max_width());
        assert_eq!(texts.concat().trim_start_matches(LEFT_TO_RIGHT_MARK), "لعبة");
        let (_, parts) = laid_out(&"لعبة ".repeat(100), TextWrapping::no_max_width());
        assert_eq!(parts.len(), 3);
        assert!(parts.is_sorted_by(|a, b| a.origin.x > b.origin.x));
        assert!(parts[2].origin.x.abs() < 1.0);
    }

    #[test]
    fn a_long_span_is_drawn_in_parts() {
        let text = "生命".repeat(500);
        let parts = gap_texts(&text, TextWrapping::no_max_width());
        assert_eq!(parts.concat(), text);
        assert!(parts.iter().all(|part| part.len() <= MAX_SPAN_BYTES));
    }
}
