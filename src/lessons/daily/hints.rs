//! Writes a daily puzzle's hints, which close in on a winning move.

use std::ops::RangeInclusive;

use super::{
    field::Field,
    shapes::{GLIDER, Shape},
};
use crate::{
    lessons::{Hint, seeded::Seeded},
    life::{Area, Cells, Pos},
    text::counted,
};

/// Returns a rough hint and a close one, for the winning move that is made of `pieces`. The rough
/// one is rougher late in the week.
pub fn leading_to(
    pieces: &[Cells],
    stamp: Option<Shape>,
    (zone, level): (Area, usize),
    random: &mut Seeded,
) -> Vec<Hint> {
    let mut widened = |areas: &[Area], slack: i64| {
        let widen = |&Area { min, max }: &Area| {
            let (left, right) = widened_span(min.x..=max.x, zone.min.x..=zone.max.x, slack, random);
            let (top, bottom) = widened_span(min.y..=max.y, zone.min.y..=zone.max.y, slack, random);
            Area::spanning(Pos::new(left, top), Pos::new(right, bottom))
        };
        Vec::from_iter(areas.iter().map(widen))
    };
    let exact = Vec::from_iter(pieces.iter().filter_map(Cells::bounds));
    // A stamp can still be turned within its own rectangle, but cells that fill theirs would be given away.
    let is_filled = exact[0].size().cell_count() == pieces[0].population().into();
    let close = widened(&exact, i64::from(stamp.is_none() && is_filled));
    let rough = widened(&close, 2 + level as i64 / 2);
    let what = describe(pieces, stamp);
    let frame = if pieces.len() > 1 { "frames" } else { "frame" };
    let advice = match stamp {
        Some(stamp) if stamp == GLIDER => {
            " If it loses, flip it, and turn it until it flies that way again."
        }
        Some(stamp) if stamp.orientations().len() > 2 => " Turn it or flip it until it wins.",
        _ => "",
    };
    let place = if stamp.is_some() { "exactly in the" } else { "in this smaller" };
    vec![
        Hint {
            text: format!("One answer is {what}, somewhere in the gold {frame}."),
            areas: rough,
        },
        Hint { text: format!("One answer is {what}, {place} gold {frame}.{advice}"), areas: close },
    ]
}

/// Returns the ends of a span within `zone` that holds `span`. It is longer by `slack`, but by no more
/// than half of the room, because a frame that fills the zone would say nothing.
fn widened_span(
    span: RangeInclusive<i64>,
    zone: RangeInclusive<i64>,
    slack: i64,
    random: &mut Seeded,
) -> (i64, i64) {
    let room_before = span.start() - zone.start();
    let room_after = zone.end() - span.end();
    let slack = slack.min((room_before + room_after + 1) / 2);
    let before = random.within((slack - room_after).max(0)..=slack.min(room_before));
    (span.start() - before, span.end() + slack - before)
}

pub fn for_three_stars(best: &Cells) -> Hint {
    let cells = counted(best.population(), "cell");
    let text =
        format!("For three stars, draw {cells} by hand in the gold frame, without the stamp.");
    Hint { text, areas: best.bounds().into_iter().collect() }
}

fn describe(pieces: &[Cells], stamp: Option<Shape>) -> String {
    let first = Vec::from_iter(pieces[0].iter());
    match (stamp, Field::flight_of(&first)) {
        (_, Some(by)) => {
            let vertical = if by.dy < 0 { "up" } else { "down" };
            let horizontal = if by.dx < 0 { "left" } else { "right" };
            format!("a glider that flies {vertical} and to the {horizontal}")
        }
        (Some(stamp), _) if pieces.len() > 1 => format!("two {}s", stamp.name),
        (Some(stamp), _) => format!("the {}", stamp.name),
        (None, _) => match first[..] {
            [a, b] if a.y == b.y => "two cells side by side".into(),
            [a, b] if a.x == b.x => "one cell above another".into(),
            [_, _] => "two cells that touch at a corner".into(),
            _ => "a cell".into(),
        },
    }
}
