//! Parses rules in every common notation, and writes them in one canonical notation.

use std::{fmt, str::FromStr};

use super::{
    Neighbourhood, Rule, RuleError, RuleFamily, RuleTable, Ruleset, Transitions, WideRule, hensel,
    map,
    names::{NAMED_RULES, name_key, notation_of},
    table::built_in_text,
};
use crate::{life::Edges, text::excerpt};

const HISTORY: &str = "History";

const TABLE_START: &str = "@RULE";

impl Rule {
    pub(crate) fn name(self) -> Option<&'static str> {
        let notation = self.table_to_carry().is_none().then(|| self.to_string())?;
        NAMED_RULES.iter().find(|named| named.1 == notation).map(|named| named.0)
    }

    /// Returns the rule's name, or else its notation.
    pub(crate) fn title(self) -> String {
        self.name().map_or_else(|| self.notation(), String::from)
    }

    /// Returns the rule's name and then its notation, unless either says all that the other does.
    pub(crate) fn name_and_notation(self, separator: &str) -> String {
        let name = self.name().filter(|_| self.table().is_none());
        name.map_or_else(|| self.title(), |name| format!("{name}{separator}{}", self.notation()))
    }

    /// Returns the notation for people to read. Unlike that for files, it has hexagonal letters,
    /// which Golly does not read.
    pub(crate) fn notation(self) -> String {
        fmt::from_fn(|f| self.write_notation(f, true)).to_string()
    }

    /// Returns the text of the rule's table, unless it has none or the table is built in.
    pub(crate) fn table_to_carry(self) -> Option<&'static str> {
        self.table().filter(|table| !table.is_built_in).map(|table| &*table.text)
    }

    /// Returns whether a file called `name` may define the rule of that name. Golly ships files for
    /// Life and LifeHistory, which must not take the place of the rules themselves.
    pub(crate) fn may_be_in_a_file(name: &str) -> bool {
        RuleTable::is_name(name)
            && !name.parse().is_ok_and(|rule: Self| rule.without_history() == Self::LIFE)
    }

    fn write_notation(self, f: &mut fmt::Formatter, has_hexagonal_letters: bool) -> fmt::Result {
        match self.transitions {
            Transitions::LifeLike(_) => {}
            Transitions::Wide(wide) => return write!(f, "{}", *wide),
            Transitions::Table(table) => return f.write_str(&table.name),
        }
        let family = self.family;
        let states = family.state_count();
        let suffix = suffix_of(self.neighbourhood);
        let may_have_letters = self.neighbourhood == Neighbourhood::Moore || has_hexagonal_letters;
        let half = |alive| spell_half(self, alive, may_have_letters);
        match (half(false).zip(half(true)), family) {
            (_, RuleFamily::History) if self.two_state() == Self::LIFE => f.write_str("Life"),
            (Some((birth, survival)), RuleFamily::Numbered(_)) => {
                write!(f, "{survival}/{birth}/{states}{suffix}")
            }
            (Some((birth, survival)), _) => write!(f, "B{birth}/S{survival}{suffix}"),
            (None, RuleFamily::Numbered(_)) => write!(f, "MAP{}/{states}", map::write(self)),
            (None, _) => write!(f, "MAP{}", map::write(self)),
        }?;
        f.write_str(if family == RuleFamily::History { HISTORY } else { "" })
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if let (_, Some(table)) = split_table(text) {
            return Self::from_table_text(table);
        }
        let text = text.trim();
        let unknown = || RuleError::Unknown(excerpt(text));
        match text.split_at_checked(text.len().saturating_sub(HISTORY.len())) {
            Some((rule, suffix)) if suffix.eq_ignore_ascii_case(HISTORY) => {
                read_base_rule(rule, HistorySuffix::Present, unknown)?.with_history()
            }
            _ => read_base_rule(text, HistorySuffix::Absent, unknown),
        }
    }
}

/// Splits a rule's text into what comes before any table, and the table.
fn split_table(text: &str) -> (&str, Option<&str>) {
    text.find(TABLE_START).map_or((text, None), |at| (text[..at].trim(), Some(&text[at..])))
}

/// Whether a rule's text ended in "History", which changes the bit order of a hexagonal MAP rule.
#[derive(PartialEq, Eq)]
enum HistorySuffix {
    Present,
    Absent,
}

/// Parses a rule from which any History suffix has been removed.
fn read_base_rule(
    text: &str,
    history: HistorySuffix,
    unknown: impl Fn() -> RuleError,
) -> Result<Rule, RuleError> {
    let key = name_key(text);
    let mut compact = notation_of(&key).unwrap_or_else(|| text.to_owned());
    compact.retain(|letter| !letter.is_whitespace());
    let lower = compact.to_ascii_lowercase();
    let (table, states) = if lower.starts_with("map") && lower.len() > 8 {
        map::read(&compact[3..], history == HistorySuffix::Present)?
    } else if let Some(table) = built_in_text(&compact) {
        return Rule::from_table_text(&table);
    } else if WideRule::is_written_in(&lower) {
        return Rule::from_wide(compact.parse()?);
    } else if let Some(family) = unsupported_family(&lower) {
        return Err(RuleError::Family(family));
    } else {
        read_counts(&lower, unknown)?
    };
    let Some(states) = states else { return Ok(table) };
    let family = states.parse().ok().and_then(RuleFamily::with_state_count);
    table.with_family(family.ok_or_else(|| RuleError::BadStates(excerpt(states)))?)
}

/// Recognises the notation of a rule family that cannot be run, and returns the family's name.
fn unsupported_family(text: &str) -> Option<&'static str> {
    let digit_after = |prefix: char| {
        text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    // Hensel's letters have no L, and only a field that names a neighbourhood starts with N.
    let follows_counts = |separator| {
        let (counts, suffix) = text.rsplit_once(separator)?;
        split_halves(counts).filter(|_| counts.contains(char::is_numeric)).map(|_| suffix)
    };
    Some(if ["jvn29", "nobili32", "hutton32"].contains(&text) {
        "Golly's built-in von Neumann"
    } else if text.ends_with("super") {
        "Multi-state Super"
    } else if text.ends_with("investigator") {
        "Multi-state Investigator"
    } else if digit_after('w') {
        "One-dimensional Wolfram"
    } else if text.starts_with('m') && text.matches([',', ';']).count() >= 15 {
        "Margolus"
    } else if text.contains('|') && text.contains('/') {
        "Alternating"
    } else if text.starts_with("3d") && text.contains('/') {
        "Three-dimensional"
    } else if follows_counts("/n").is_some() {
        "Range-2 and other extended-neighbourhood"
    } else if follows_counts("l")
        .is_some_and(|suffix| suffix.split('/').next().is_some_and(|kind| kind.len() <= 1))
    {
        "Triangular"
    } else {
        return None;
    })
}

/// Parses lower-case birth and survival counts. Also returns the number of states, if the text has
/// one.
fn read_counts(
    text: &str,
    unknown: impl Fn() -> RuleError,
) -> Result<(Rule, Option<&str>), RuleError> {
    // The neighbourhood's letter may come before or after the number of states.
    let (text, outer) = split_neighbourhood(text);
    let (text, states) = split_states(text);
    let (text, inner) = split_neighbourhood(text);
    let neighbourhood = outer.or(inner).unwrap_or(Neighbourhood::Moore);
    let halves = split_halves(text).filter(|_| outer.is_none() || inner.is_none());
    let (birth, survival) = halves.ok_or_else(&unknown)?;
    let half = |text| parse_half(text, neighbourhood, &unknown);
    let halves = [half(birth)?, half(survival)?];
    let lives = |alive, around| halves[usize::from(alive)][usize::from(around)];
    Ok((Rule::from_fn(neighbourhood, lives), states))
}

fn suffix_of(neighbourhood: Neighbourhood) -> &'static str {
    match neighbourhood {
        Neighbourhood::Moore => "",
        Neighbourhood::Hexagonal => "H",
        Neighbourhood::VonNeumann => "V",
    }
}

fn split_neighbourhood(text: &str) -> (&str, Option<Neighbourhood>) {
    let split = |neighbourhood| {
        Some((text.strip_suffix(&suffix_of(neighbourhood).to_lowercase())?, Some(neighbourhood)))
    };
    split(Neighbourhood::Hexagonal).or(split(Neighbourhood::VonNeumann)).unwrap_or((text, None))
}

/// Splits the number of states off `345/2/4`, `b2/s345/c4`, `g4b2s345` or `b2s345g4`.
fn split_states(text: &str) -> (&str, Option<&str>) {
    let is_digit = |letter: char| letter.is_ascii_digit();
    if let Some(rest) = text.strip_prefix('g').filter(|rest| rest.starts_with(is_digit)) {
        let rule = rest.trim_start_matches(is_digit);
        return (rule.trim_start_matches(['/', '_']), Some(&rest[..rest.len() - rule.len()]));
    }
    let before = text.trim_end_matches(is_digit);
    let third_field = before.strip_suffix(['c', 'g']).unwrap_or(before).strip_suffix(['/', '_']);
    let rule = third_field.filter(|rule| rule.contains(['/', '_'])).or(before.strip_suffix('g'));
    match rule.filter(|_| before.len() < text.len()) {
        Some(rule) => (rule, Some(&text[before.len()..])),
        None => (text, None),
    }
}

/// Splits lower-case text into its birth and survival conditions.
fn split_halves(text: &str) -> Option<(&str, &str)> {
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |index| index + 1))
        }
        None => return None,
    };
    // Without the letters B and S, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let halves =
        [birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)];
    let plausible = |half: &str| half.chars().next().is_none_or(|c| c.is_ascii_digit());
    halves.into_iter().all(plausible).then_some(halves.into())
}

/// Parses birth or survival conditions, such as `2-a35ce`, into one flag for each arrangement.
fn parse_half(
    mut text: &str,
    neighbourhood: Neighbourhood,
    unknown: impl Fn() -> RuleError,
) -> Result<[bool; 256], RuleError> {
    let mut included = [false; 256];
    while let Some(digit) = text.chars().next() {
        let count = digit.to_digit(10).ok_or_else(&unknown)?;
        match neighbourhood.size() {
            most if count <= most => {}
            8 => return Err(RuleError::NineNeighbours),
            most => return Err(RuleError::TooManyNeighbours { count, most }),
        }
        let end = text[1..].find(|c: char| c.is_ascii_digit()).map_or(text.len(), |at| at + 1);
        let suffix = &text[1..end];
        text = &text[end..];

        let letters = suffix.strip_prefix('-').unwrap_or(suffix);
        if suffix == "-" || !letters.chars().all(|letter| letter.is_ascii_alphabetic()) {
            return Err(unknown());
        }
        if !letters.is_empty() && neighbourhood == Neighbourhood::VonNeumann {
            return Err(RuleError::Family("Lettered von Neumann"));
        }
        let mut listed = Vec::new();
        for letter in letters.chars() {
            let shape = hensel::letters(neighbourhood, count).find(|shape| shape.0 == letter);
            listed.extend(hensel::images(
                neighbourhood,
                shape.ok_or(RuleError::BadLetter { count, letter })?.1,
            ));
        }
        let all_but_listed = suffix.is_empty() || suffix.starts_with('-');
        for around in neighbourhood.arrangements(count) {
            included[usize::from(around)] |= listed.contains(&around) != all_but_listed;
        }
    }
    Ok(included)
}

/// Writes the survival conditions if `alive`, and otherwise the birth conditions, as in `2-a35ce`.
/// Returns `None` if counts and Hensel's letters cannot express them.
fn spell_half(rule: Rule, alive: bool, may_have_letters: bool) -> Option<String> {
    let neighbourhood = rule.neighbourhood;
    let condition = |count| {
        let is_isotropic = |around| {
            hensel::images(neighbourhood, around)
                .all(|image| rule.lives(alive, image) == rule.lives(alive, around))
        };
        let letters = |wanted: bool| -> String {
            let chosen =
                hensel::letters(neighbourhood, count).filter(|s| rule.lives(alive, s.1) == wanted);
            chosen.map(|shape| shape.0).collect()
        };
        Some(match rule.outcome_for_count(alive, count) {
            Some(false) => String::new(),
            Some(true) => count.to_string(),
            None if !may_have_letters || neighbourhood == Neighbourhood::VonNeumann => return None,
            None if !hensel::letters(neighbourhood, count).all(|shape| is_isotropic(shape.1)) => {
                return None;
            }
            None if letters(false).len() + 1 < letters(true).len() => {
                format!("{count}-{}", letters(false))
            }
            None => format!("{count}{}", letters(true)),
        })
    };
    (0..=8).map(condition).collect()
}

/// Writes the rule as Golly does. With `{:#}`, any table that is not built in follows.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Ruleset { rule: *self, edges: Edges::OPEN }.fmt(f)
    }
}

impl FromStr for Ruleset {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let (notation, table) = split_table(text);
        let (rule, edges) =
            notation.split_once(':').map_or((notation, None), |(r, e)| (r, Some(e)));
        let rule = table.unwrap_or(rule).parse()?;
        let edges = edges.map_or(Ok(Edges::OPEN), str::parse)?;
        Self { rule, edges }.checked().map_err(|error| RuleError::BadWideRule(error.to_string()))
    }
}

impl fmt::Display for Ruleset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.rule.write_notation(f, false)?;
        if self.edges.boundary().is_some() {
            write!(f, ":{}", self.edges)?;
        }
        let table = f.alternate().then(|| self.rule.table_to_carry()).flatten();
        table.map_or(Ok(()), |table| write!(f, "\n{table}"))
    }
}
