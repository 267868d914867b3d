//! Strategies for property tests. They shrink towards few cells under Life on the open plane.

use proptest::{bool::weighted, collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use super::{
    Area, Axis, BitPlanes, Boundary, Cells, Edges, Neighbourhood, Pattern, Pos, Rule, RuleFamily,
    Ruleset, Size, WideRule, WideShape, naive,
};

/// Returns a configuration with a fixed seed, so that a failure repeats without a saved file.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        // The default, four tries for each case, is too few to thin out a board.
        max_shrink_iters: 100_000,
        max_shrink_time: 20_000,
        ..ProptestConfig::default()
    }
}

pub fn position(reach: i64) -> impl Strategy<Value = Pos> + Clone {
    (-reach..=reach, -reach..=reach).prop_map(|(x, y)| Pos::new(x, y))
}

/// Returns the items whose flag is set. The flags repeat if there are too few.
pub fn selected<T>(items: impl Iterator<Item = T>, flags: &[bool]) -> impl Iterator<Item = T> {
    items.zip(flags.iter().cycle()).filter_map(|(item, &flag)| flag.then_some(item))
}

/// Generates cells in `area`, each alive with a chance of `density`.
pub fn soup(area: Area, density: f64) -> impl Strategy<Value = Cells> + Clone {
    vec(weighted(density), area.size().cell_count() as usize)
        .prop_map(move |flags| selected(area.positions(), &flags).collect())
}

/// Generates a few small dense patches within about `reach` of the origin.
pub fn scatter(reach: i64) -> impl Strategy<Value = Cells> + Clone {
    const WIDEST: i64 = 7;
    let square = |radius| Area::of_cell(Pos::ORIGIN).grown(radius);
    let patch = (position(reach), 1..=WIDEST, soup(square(WIDEST), 0.4)).prop_map(
        move |(centre, radius, cells)| cells.within(square(radius)).moved(centre - Pos::ORIGIN),
    );
    vec(patch, 1..5).prop_map(|patches| patches.iter().flat_map(Cells::iter).collect())
}

/// Generates Life, a totalistic rule or a Hensel rule, sometimes with B0.
pub fn rule() -> impl Strategy<Value = Rule> + Clone {
    let spelled = |letter_chance| {
        (conditions(0.2, letter_chance), conditions(0.45, letter_chance))
            .prop_map(|(birth, survival)| format!("B{birth}/S{survival}").parse().unwrap())
    };
    prop_oneof![Just(Rule::LIFE), spelled(0.0), spelled(0.5)]
}

/// Generates a [`rule`], or a hexagonal, von Neumann or MAP rule.
pub fn two_state_rule() -> impl Strategy<Value = Rule> + Clone {
    let neighbourhood = || select(&Neighbourhood::ALL);
    let counting = (rule(), neighbourhood())
        .prop_map(|(rule, neighbourhood)| rule.with_neighbourhood(neighbourhood));
    let map = (vec(weighted(0.3), 512), neighbourhood()).prop_map(|(bits, neighbourhood)| {
        Rule::from_fn(neighbourhood, |alive, around| {
            bits[2 * usize::from(around) + usize::from(alive)]
        })
    });
    prop_oneof![2 => rule(), 1 => counting, 1 => map]
}

/// Generates a Life-like rule with any neighbourhood and any states.
pub fn any_rule() -> impl Strategy<Value = Rule> + Clone {
    let generations = select(&[1, 2, 3, 4, 7, 30, 254]).prop_map(RuleFamily::Numbered);
    let family = prop_oneof![Just(RuleFamily::TwoState), generations, Just(RuleFamily::History)];
    (two_state_rule(), family).prop_map(|(rule, family)| rule.with_family(family).unwrap_or(rule))
}

/// Generates a Larger than Life rule with one of the `ranges`, under which a soup lasts a while.
pub fn wide_rule(ranges: std::ops::Range<u32>) -> impl Strategy<Value = Rule> + Clone {
    let shares = || vec((0.08..0.5, 0.0..0.2), 1..3);
    (ranges, select(&WideShape::ALL), select(&[2, 2, 3, 9]), any::<bool>(), shares(), shares())
        .prop_map(|(range, shape, states, counts_middle, survival, birth)| {
            let blank =
                WideRule { range, shape, states, counts_middle, survival: vec![], birth: vec![] };
            let count = |share: f64| (share * f64::from(blank.size())).ceil() as u32;
            let counts = |shares: Vec<(f64, f64)>| {
                Vec::from_iter(
                    shares.iter().map(|(least, more)| count(*least)..=count(least + more)),
                )
            };
            // Parsing gives the form that a file has.
            WideRule { survival: counts(survival), birth: counts(birth), ..blank }
                .to_string()
                .parse()
                .unwrap()
        })
}

/// Generates a rule table. Each transition looks at the cell and at one neighbour.
pub fn table_rule() -> impl Strategy<Value = Rule> + Clone {
    let neighbourhoods =
        select(&[("Moore", 8), ("vonNeumann", 4), ("hexagonal", 6), ("oneDimensional", 2)]);
    let transitions = vec((0..8usize, 0..6u32, 1..6u32, 0..6u32), 1..40);
    (neighbourhoods, select(&[2, 3, 6, 256]), select(&["none", "permute"]), transitions).prop_map(
        |((neighbourhood, size), states, symmetry, transitions)| {
            let all = Vec::from_iter((0..states).map(|state: u32| state.to_string())).join(",");
            let mut text = format!("@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n");
            text.extend((0..size).map(|index| format!("var any{index}={{{all}}}\n")));
            // With 256 states, these reach into every plane.
            let state = |number: u32| if states == 256 { [0, 1, 2, 51, 128, 255][number as usize] } else { number % states };
            for (place, cell, neighbour, next) in transitions {
                let entry = |index| if index == place % size { state(neighbour).max(1).to_string() } else { format!("any{index}") };
                text += &format!("{},{},{}\n", state(cell), Vec::from_iter((0..size).map(entry)).join(","), state(next));
            }
            text.parse().unwrap()
        },
    )
}

/// Generates [`any_rule`], a [`table_rule`] or a [`wide_rule`].
pub fn rule_of_any_kind() -> impl Strategy<Value = Rule> + Clone {
    prop_oneof![4 => any_rule(), 1 => table_rule(), 1 => wide_rule(2..4)]
}

/// Generates the numbers from which [`with_states`] chooses states.
pub fn state_seeds() -> impl Strategy<Value = Vec<u8>> + Clone {
    vec(prop_oneof![Just(1), 1..=u8::MAX], 97)
}

/// Gives each of `cells` a state of `rule`, chosen by the next of `seeds`.
pub fn with_states(cells: &Cells, seeds: &[u8], rule: Rule) -> BitPlanes {
    let state = |seed: &u8| 1 + (u32::from(seed - 1) % (rule.state_count() - 1)) as u8;
    naive::planes_of(cells.iter().zip(seeds.iter().map(state).cycle()), rule)
}

/// Generates birth or survival conditions, such as `2ak34`. Each count below three is listed with
/// `low_count_chance`.
fn conditions(low_count_chance: f64, letter_chance: f64) -> impl Strategy<Value = String> + Clone {
    let condition = |count: usize| {
        let letters = &"ceaiknjqrytwz"[..[0, 2, 6, 10, 13][count.min(8 - count)]];
        let is_listed = weighted(if count < 3 { low_count_chance } else { 0.45 });
        (is_listed, vec(weighted(letter_chance), letters.len())).prop_map(
            move |(is_listed, flags)| {
                let letters: String = selected(letters.chars(), &flags).collect();
                if is_listed { format!("{count}{letters}") } else { String::new() }
            },
        )
    };
    Vec::from_iter((0..=8).map(condition)).prop_map(|conditions| conditions.concat())
}

/// Generates the open plane, walls or a torus, in sizes that cut tiles awkwardly.
pub fn edges() -> impl Strategy<Value = Edges> + Clone {
    let side = || select(&[0, 1, 2, 7, 63, 64, 65, 128, 129, 131]);
    let bounded = |boundary| {
        (side(), side())
            .prop_map(move |(width, height)| Edges::new(boundary, Size::new(width, height)))
    };
    prop_oneof![Just(Edges::OPEN), bounded(Boundary::Wall), bounded(Boundary::Wrap)]
}

/// Generates [`edges`], or skewed edges of any kind.
pub fn any_edges() -> impl Strategy<Value = Edges> + Clone {
    let side = || select(&[1, 2, 7, 10, 63, 64, 128, 130]);
    let axis = || select(&[Axis::Horizontal, Axis::Vertical]);
    let boundary = prop_oneof![
        (axis(), -70..70i64).prop_map(|(along, by)| Boundary::Shifted { along, by }),
        (axis(), any::<bool>())
            .prop_map(|(twisted, is_shifted)| Boundary::Klein { twisted, is_shifted }),
        Just(Boundary::CrossSurface),
        Just(Boundary::Sphere),
    ];
    let skewed = (boundary, side(), side())
        .prop_map(|(boundary, width, height)| Edges::new(boundary, Size::new(width, height)));
    prop_oneof![edges(), skewed]
}

/// Generates cells in any state, under any rule, within any edges.
pub fn any_pattern() -> impl Strategy<Value = Pattern> + Clone {
    (board(any_edges()), rule_of_any_kind(), state_seeds(), 0..4u64).prop_map(
        |(board, rule, seeds, generation)| {
            let planes = with_states(&board.live(), &seeds, rule);
            let torus = Ruleset { rule, edges: Edges::new(Boundary::Wrap, board.edges.size()) };
            Pattern::new(
                planes,
                Ruleset { rule, edges: board.edges }.checked().unwrap_or(torus),
                generation,
            )
        },
    )
}

/// Generates cells on a board, with some along its edges.
pub fn cells_on(edges: Edges) -> impl Strategy<Value = Cells> + Clone {
    board(Just(edges)).prop_map(|board| board.into_live())
}

/// Generates a Life pattern at generation 0, with some cells along the board's edges.
pub fn board(
    edges: impl Strategy<Value = Edges> + Clone,
) -> impl Strategy<Value = Pattern> + Clone {
    (edges, scatter(66), scatter(2)).prop_map(|(edges, mut cells, at_corner)| {
        let corner = edges.finite_area().map_or(Pos::new(-64, -64), |area| area.min);
        cells.add(&at_corner.moved(corner - Pos::ORIGIN));
        let torus = Edges::new(Boundary::Wrap, edges.size());
        let cells: Cells = cells.iter().filter_map(|cell| torus.resolve(cell)).collect();
        Pattern { edges, ..cells.into() }
    })
}

/// Generates a two-state pattern under any [`rule`] and [`edges`], at an odd or an even generation.
pub fn pattern() -> impl Strategy<Value = Pattern> + Clone {
    (board(edges()), rule(), 0..4u64).prop_map(|(board, rule, generation)| Pattern {
        rule,
        generation,
        ..board
    })
}
