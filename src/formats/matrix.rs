//! A board of 0s and 1s, one row to a line, as typed or as saved from a spreadsheet.

use super::{
    board::{BoardReader, is_number, value_of},
    body::{Body, Extent, Grammar, Role, gap_after, without_remark},
    characters::plain,
    draft::Draft,
    error::{Fault, ReadError},
    lines::{Line, Lines},
};

const SEPARATORS: [char; 4] = [';', '\t', '|', ','];
/// Brackets, and the empty cells that a spreadsheet saves around a row.
const MARGIN: [char; 14] = ['[', ']', '(', ')', '{', '}', '|', ',', ';', ' ', '\t', '"', '\'', '`'];

fn fields(text: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    let text = without_remark(text).trim_matches(MARGIN);
    if let Some(separator) = SEPARATORS.into_iter().find(|&c| text.contains(c)) {
        Box::new(text.split(separator))
    } else if text.bytes().all(|byte| byte.is_ascii_digit()) {
        Box::new(text.split_inclusive(|_| true))
    } else {
        Box::new(text.split_whitespace())
    }
}

pub fn is_row(text: &str) -> bool {
    let mut fields = fields(text).peekable();
    fields.peek().is_some() && fields.all(|field| value_of(field).is_some())
}

/// Whether cells follow a bracket that the line leaves open.
fn opens_a_list(text: &str) -> bool {
    let opened = text.matches(['[', '(', '{']).count();
    let is_cell = |rest: &str| rest.trim_start().starts_with(['0', '1']);
    opened > text.matches([']', ')', '}']).count()
        && text.split(['[', '(', '{']).skip(1).any(is_cell)
}

/// The rows of one board.
#[derive(Clone, Copy)]
pub struct Rows {
    width: usize,
    /// Whether nothing stands between the cells.
    is_compact: bool,
    gap: usize,
}

impl Rows {
    /// Rows like `text`, which must be one.
    pub fn like(text: &str) -> Self {
        let width = fields(text).count();
        let is_compact = without_remark(text).trim_matches(MARGIN).len() == width;
        Self { width, is_compact, gap: 0 }
    }

    /// The most cells that follow each other in `digits` with no word between them.
    fn longest_stretch(&self, digits: &str) -> usize {
        let is_gap = |c| MARGIN.contains(&c);
        let stretches = digits.split(|c: char| !c.is_ascii_digit() && c != '.' && !is_gap(c));
        let cells = stretches.map(|stretch| {
            let numbers = stretch.split(is_gap).map(|number| number.trim_matches('.'));
            match self.is_compact {
                true => numbers.filter(|number| is_row(number)).map(str::len).sum(),
                false => numbers.filter(|number| value_of(number).is_some()).count(),
            }
        });
        cells.max().unwrap_or_default()
    }
}

impl Grammar for Rows {
    const HAS_HEADER: bool = false;

    fn judge(&self, text: &str) -> Role {
        if text.trim_matches(MARGIN).is_empty() {
            return Role::Blank;
        } else if is_row(text) {
            return Role::Cells;
        }
        let digits = text.to_lowercase().replace("true", "1").replace("false", "0");
        let digits = digits.replace("e+", "");
        let (cells, others) =
            digits.chars().filter(|c| !MARGIN.contains(c)).fold((0, 0), |n, c| {
                if matches!(c, '0' | '1' | '.') { (n.0 + 1, n.1) } else { (n.0, n.1 + 1) }
            });
        let words = || text.split(MARGIN).filter(|word| !word.is_empty());
        let balance: i64 = words().map(|word| if is_number(word) { 1 } else { -1 }).sum();
        let is_as_wide = self.is_compact && cells + others == self.width;
        if balance > 0
            || balance == 0 && words().next().is_some_and(is_number)
            || (cells > others || is_as_wide) && digits.contains(['0', '1'])
        {
            Role::Damaged
        } else if 4 * self.longest_stretch(&digits) >= 3 * self.width.max(2) - 2
            || digits.contains("life 1.0")
            || opens_a_list(text)
        {
            Role::AmidWords
        } else {
            Role::Prose
        }
    }

    fn judge_comment(&self, text: &str) -> Role {
        if opens_a_list(text) { Role::AmidWords } else { Role::Comment }
    }

    fn widest_gap(&self) -> usize {
        self.gap
    }
}

/// The board that has the first of `lines` among its rows.
pub fn body_around<'a>(text: &Lines<'a>, mut lines: Lines) -> Body<'a, Rows> {
    let row = lines.next().unwrap_or_default();
    let rows = Rows::like(&plain(row.text));
    Body::around(Rows { gap: gap_after(&rows, lines), ..rows }, text, row.offset)
}

pub fn read<'a>(draft: &mut Draft, mut body: Body<'a, Rows>) -> Result<Extent<'a>, ReadError> {
    let has_zero = |line: Line| fields(&plain(line.text)).any(|f| value_of(f) == Some(false));
    let spells_out_zeros = body.clone().map_while(Result::ok).any(|(line, _)| has_zero(line));

    let mut board = BoardReader::new(draft.builder());
    let (mut margin, mut open_brackets) = (None, 0);
    for item in &mut body {
        let (line, role) = item?;
        if role == Role::Comment {
            draft.read_comment_between_rows(line)?;
        }
        if !role.is_for_the_reader() {
            continue;
        }
        // Where dead cells are left empty, trimming would shift the live ones.
        let text = plain(line.text);
        let own_margin = line.indent + text.len() - text.trim_start_matches([',', ';']).len();
        let is_shifted = *margin.get_or_insert(own_margin) != own_margin;
        if !spells_out_zeros && (is_shifted || fields(&text).any(str::is_empty)) {
            return Err(line.error(Fault::EmptyCells));
        }
        // A bracket that closes nothing shows that the board began further up.
        let count = |brackets| without_remark(&text).matches(brackets).count();
        open_brackets =
            usize::checked_sub(open_brackets + count(['[', '(', '{']), count([']', ')', '}']))
                .ok_or(line.error(Fault::NeverOpened))?;
        fields(&text)
            .try_for_each(|field| board.cell(field))
            .and_then(|()| board.end_row())
            .map_err(|fault| line.error(fault))?;
    }
    board.finish(draft)?;
    Ok(body.extent)
}
