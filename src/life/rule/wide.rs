//! Larger than Life: rules that count the live cells in a wide neighbourhood.
//!
//! Three notations are read. Each of these is Bosco's rule:
//!
//! | Notation | Example | The cell itself is counted |
//! |---|---|---|
//! | MCell's and Golly's | `R5,C0,M1,S34..58,B34..45,NM` | if it has `M1` |
//! | HROT | `R5,C2,S33-57,B34-45` | never |
//! | Kellie Evans's | `5,34,45,34,58` | always |

use std::{fmt, ops::RangeInclusive, str::FromStr};

use super::interned::Definition;
use crate::{life::RuleError, text::excerpt};

/// The most separate ranges of counts that birth or survival may have.
const MAX_COUNT_RANGES: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WideShape {
    Square,
    Diamond,
    /// The cells that are nearer than the range plus one half.
    Round,
}

impl WideShape {
    pub const ALL: [Self; 3] = [Self::Square, Self::Diamond, Self::Round];

    fn letter(self) -> char {
        match self {
            Self::Square => 'M',
            Self::Diamond => 'N',
            Self::Round => 'C',
        }
    }
}

/// Ranges of counts. A checked rule has them in order, with gaps between them.
pub type Counts = Vec<RangeInclusive<u32>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WideRule {
    pub range: u32,
    pub shape: WideShape,
    /// The number of states, from 2 to 256. Those above 1 are dying states.
    pub states: u32,
    /// Whether a live cell is among its own neighbours.
    pub counts_middle: bool,
    pub survival: Counts,
    pub birth: Counts,
}

impl WideRule {
    pub const MAX_RANGE: u32 = 500;

    /// Returns whether lower-case `text` is meant to be in one of the notations.
    pub fn is_written_in(text: &str) -> bool {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let is_evans = text.matches(',').count() == 4 && text.starts_with(is_digit);
        is_evans
            || text.contains(',') && text.strip_prefix('r').is_some_and(|r| r.starts_with(is_digit))
    }

    /// Returns how far the neighbourhood reaches to each side, `dy` rows from its middle.
    pub fn half_width(&self, dy: i64) -> i64 {
        let range = i64::from(self.range);
        match self.shape {
            WideShape::Square => range,
            WideShape::Diamond => range - dy.abs(),
            WideShape::Round => (range * range + range - dy * dy).isqrt(),
        }
    }

    /// Returns the number of cells in the neighbourhood, with its middle.
    pub fn size(&self) -> u32 {
        let range = i64::from(self.range);
        (-range..=range).map(|dy| 2 * self.half_width(dy) as u32 + 1).sum()
    }

    /// Returns the counts with which a cell is alive next.
    pub fn counts_for(&self, alive: bool) -> &Counts {
        if alive { &self.survival } else { &self.birth }
    }

    pub fn lives(&self, alive: bool, count: u32) -> bool {
        self.counts_for(alive).iter().any(|counts| counts.contains(&count))
    }

    /// Returns the rule with its counts in proportion, if they were meant for a neighbourhood of
    /// `old_size`. Its patterns then look much the same, at another scale.
    pub fn rescaled_from(mut self, old_size: u32) -> Self {
        let scale = f64::from(self.size()) / f64::from(old_size);
        let scaled = |count: u32| ((f64::from(count) * scale).round() as u32).max(count.min(1));
        for counts in self.survival.iter_mut().chain(&mut self.birth) {
            *counts = scaled(*counts.start())..=scaled(*counts.end());
        }
        self
    }

    /// Checks the rule, and returns it in its canonical form.
    pub fn checked(mut self) -> Result<Self, RuleError> {
        let fail = |why: String| Err(RuleError::BadWideRule(why));
        if !(1..=Self::MAX_RANGE).contains(&self.range) {
            return fail(format!("its range is {}, and must be from 1 to 500", self.range));
        }
        if self.states > 256 {
            return fail(format!("it has {} states, and may have 256", self.states));
        }
        self.states = self.states.max(2);
        let size = self.size();
        for counts in [&mut self.survival, &mut self.birth] {
            if let Some(backwards) = counts.iter().find(|counts| counts.is_empty()) {
                return fail(format!("the counts {backwards:?} run backwards").replace('=', ""));
            }
            *counts = joined(counts);
            if let Some(most) = counts.last().map(|last| *last.end()).filter(|&most| most > size) {
                return fail(format!("it counts {most} cells, but its neighbourhood has {size}"));
            }
            if counts.len() > MAX_COUNT_RANGES {
                return fail(format!("it lists over {MAX_COUNT_RANGES} ranges of counts"));
            }
        }
        if self.lives(false, 0) {
            return fail("with B0, all of empty space would come alive".into());
        }
        Ok(self)
    }

    fn read_evans(text: &str) -> Option<Self> {
        let numbers: Vec<u32> = text.split(',').map(|n| n.parse().ok()).collect::<Option<_>>()?;
        let [range, least_born, most_born, least_surviving, most_surviving] = numbers[..] else {
            return None;
        };
        Some(Self {
            range,
            shape: WideShape::Square,
            states: 2,
            counts_middle: true,
            survival: vec![least_surviving..=most_surviving],
            birth: vec![least_born..=most_born],
        })
    }

    /// Reads MCell's notation or HROT. In HROT, a field without a letter continues the one before.
    fn read_fields(text: &str) -> Option<Result<Self, RuleError>> {
        let (mut range, mut states, mut middle, mut shape) = (None, None, None, None);
        let (mut survival, mut birth): (Option<Counts>, Option<Counts>) = (None, None);
        let mut key = ' ';
        for field in text.split(',') {
            let letter = field.chars().next().filter(char::is_ascii_alphabetic);
            key = letter.unwrap_or(key);
            let value = &field[usize::from(letter.is_some())..];
            match key {
                'R' if range.is_none() => range = Some(value.parse().ok()?),
                'C' if states.is_none() => states = Some(value.parse().ok()?),
                'M' if middle.is_none() => {
                    middle = Some(["0", "1"].contains(&value).then_some(value == "1")?)
                }
                'N' if shape.is_none() => shape = Some(value),
                'S' | 'B' => {
                    let counts = if key == 'S' { &mut survival } else { &mut birth };
                    let counts = counts.get_or_insert_default();
                    if !value.is_empty() {
                        let ends = value.split_once("..").or(value.split_once('-'));
                        let (least, most) = ends.unwrap_or((value, value));
                        counts.push(least.parse().ok()?..=most.parse().ok()?);
                    }
                }
                _ => return None,
            }
        }
        let is_named = |known: &WideShape| shape.unwrap_or("M").chars().eq([known.letter()]);
        let Some(shape) = WideShape::ALL.into_iter().find(is_named) else {
            return Some(Err(RuleError::Family("Weighted and other shapes of Larger than Life")));
        };
        let counts_middle = middle.unwrap_or(false);
        let (range, survival, birth) = (range?, survival?, birth?);
        let rule =
            Self { range, shape, states: states.unwrap_or(2), counts_middle, survival, birth };
        Some(rule.checked().map(|rule| match middle {
            // Published rules mostly have M1, so that is the form that HROT is made equal to.
            None if rule.fits_mcell_notation() => rule.counting_middle(true),
            _ if rule.fits_mcell_notation() => rule,
            _ => rule.counting_middle(false),
        }))
    }

    pub fn fits_mcell_notation(&self) -> bool {
        self.survival.len() == 1 && self.birth.len() == 1
    }

    /// Returns the same rule, with survival counts that include the cell itself or leave it out.
    fn counting_middle(mut self, counts_middle: bool) -> Self {
        let shift = i32::from(counts_middle) - i32::from(self.counts_middle);
        let size = self.size();
        let shifted = |counts: &RangeInclusive<u32>| {
            let most = counts.end().checked_add_signed(shift)?.min(size);
            Some(counts.start().saturating_add_signed(shift)..=most).filter(|c| !c.is_empty())
        };
        self.survival = self.survival.iter().filter_map(shifted).collect();
        Self { counts_middle: counts_middle && self.fits_mcell_notation(), ..self }
    }
}

/// Sorts `counts`, and joins those that overlap or touch.
fn joined(counts: &mut Counts) -> Counts {
    counts.sort_by_key(|counts| *counts.start());
    let mut joined = Counts::new();
    for next in counts {
        match joined.last_mut().filter(|last| last.end().saturating_add(1) >= *next.start()) {
            Some(last) => *last = *last.start()..=*last.end().max(next.end()),
            None => joined.push(next.clone()),
        }
    }
    joined
}

impl FromStr for WideRule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.to_ascii_uppercase();
        let rule = Self::read_evans(&text).map(Self::checked).or_else(|| Self::read_fields(&text));
        rule.unwrap_or_else(|| {
            Err(RuleError::BadWideRule(format!(
                "expected a form such as R5,C0,M1,S34..58,B34..45,NM or R2,C2,S5-9,B6-8, but found \"{}\"",
                excerpt(&text)
            )))
        })
    }
}

/// Writes Golly's notation where that can express the rule, and otherwise HROT.
impl fmt::Display for WideRule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { range, states, .. } = *self;
        let shape = self.shape.letter();
        if let ([survival], [birth]) = (&self.survival[..], &self.birth[..]) {
            let states = if states == 2 { 0 } else { states };
            let middle = u8::from(self.counts_middle);
            let [survival, birth] =
                [survival, birth].map(|c| format!("{}..{}", c.start(), c.end()));
            return write!(f, "R{range},C{states},M{middle},S{survival},B{birth},N{shape}");
        }
        let [survival, birth] = [&self.survival, &self.birth].map(|counts| {
            let spelt = counts.iter().map(|counts| match counts.clone().into_inner() {
                (least, most) if least == most => least.to_string(),
                (least, most) => format!("{least}-{most}"),
            });
            Vec::from_iter(spelt).join(",")
        });
        write!(f, "R{range},C{states},S{survival},B{birth}")?;
        if self.shape == WideShape::Square { Ok(()) } else { write!(f, ",N{shape}") }
    }
}

impl Definition for WideRule {
    fn memory(&self) -> usize {
        size_of_val(&self.survival[..]) + size_of_val(&self.birth[..])
    }
}
