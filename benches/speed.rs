//! `cargo bench` measures the figures in `docs/performance.md` that need no window and no Golly.

#![expect(clippy::disallowed_types, reason = "no job runs here")]

use std::{
    hint::black_box,
    process::{Command, Stdio},
    time::Instant,
};

use divan::{Bencher, Divan};
use lifescope::life::{Cells, Pattern, Pos, Timeline, Universe, board};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const PLANE: &str = "P0";
/// The sides of the large soups. The second has ten times the area of the first.
const LARGE_SIDES: [i64; 2] = [2048, 6476];

fn main() {
    // The thread pool is set up as `lifescope run` sets it up.
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global().expect("the first pool");
    Divan::default().sample_size(1).config_with_args().main();
    let is_whole_run = std::env::args().skip(1).all(|argument| argument == "--bench");
    if is_whole_run {
        print_cost_of_recording();
        print_memory();
    }
}

/// Returns a square soup of density 3/8, centred on the origin.
fn soup(side: i64, edges: &str) -> Pattern {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let square = (0..side * side).map(|at| Pos::new(at % side - side / 2, at / side - side / 2));
    pattern(square.filter(|_| rng.random_ratio(3, 8)), edges)
}

fn pattern(cells: impl IntoIterator<Item = Pos>, edges: &str) -> Pattern {
    let mut pattern = Pattern::from(Cells::from_iter(cells));
    pattern.edges = edges.parse().expect("valid edges");
    pattern
}

fn run(pattern: &Pattern, generations: u64) -> Universe {
    let mut universe = Universe::new(pattern);
    universe.advance(generations).expect("within the limits");
    universe
}

fn record(pattern: &Pattern, generations: u64) -> Timeline {
    let mut timeline = Timeline::new(pattern.clone());
    timeline.advance(generations).expect("within the limits");
    timeline
}

fn bench_run(bencher: Bencher, pattern: Pattern, generations: u64) {
    bencher.bench(|| run(&pattern, generations));
}

#[divan::bench(args = ["from a copy", "in place", "on tiles"], sample_count = 7)]
fn board_512_for_50(bencher: Bencher, method: &str) {
    let pattern = soup(512, "P512");
    let row = |y| (-256..256).map(|x| pattern.is_alive(Pos::new(x, y)).into()).collect();
    let boards = || (-256..256).map(row).collect::<Vec<Vec<u8>>>();
    match method {
        "from a copy" => bencher
            .with_inputs(boards)
            .bench_values(|start| (0..50).try_fold(start, |now, _| board::next_generation(&now))),
        "in place" => bencher
            .with_inputs(boards)
            .bench_refs(|now| (0..50).try_for_each(|_| board::advance_in_place(now))),
        _ => bench_run(bencher, pattern, 50),
    }
}

#[divan::bench(args = [PLANE, "P1000", "T1000"], sample_count = 7)]
fn soup_1000_for_2000(bencher: Bencher, edges: &str) {
    bench_run(bencher, soup(1000, edges), 2000);
}

#[divan::bench(args = [PLANE, "P1024", "T1024"], sample_count = 7)]
fn soup_1024_for_2000(bencher: Bencher, edges: &str) {
    bench_run(bencher, soup(1024, edges), 2000);
}

#[divan::bench(args = LARGE_SIDES, sample_count = 7)]
fn large_soup_for_200(bencher: Bencher, side: i64) {
    bench_run(bencher, soup(side, PLANE), 200);
}

#[divan::bench(args = [("B3/S23", 20_000), ("B3/S2-i34q", 5000)], sample_count = 7)]
fn soup_1024_to_ash(bencher: Bencher, (rule, generations): (&str, u64)) {
    let pattern = soup(1024, PLANE).with_rule(rule.parse().expect("a valid rule"));
    bench_run(bencher, pattern, generations);
}

#[divan::bench(sample_count = 7)]
fn soup_512_for_10000(bencher: Bencher) {
    bench_run(bencher, soup(512, PLANE), 10_000);
}

/// Each sample seeks another generation, in a fresh timeline because a seek adds keyframes.
#[divan::bench(sample_count = 244)]
fn soup_512_seek(bencher: Bencher) {
    let pattern = soup(512, PLANE);
    let mut goals = (0..10_000).step_by(41).cycle();
    bencher
        .with_inputs(|| (record(&pattern, 10_000), goals.next().expect("an endless cycle")))
        .bench_local_refs(|(timeline, goal)| timeline.seek(*goal).expect("within the limits"));
}

#[divan::bench(sample_count = 7, args = [
    "identify acorn",
    "identify gosper-glider-gun",
    "run lidka -g 100000 --engine grid --stats",
    "run spacefiller -g 10000 --engine grid --stats",
    "run lidka -g 2^30 --stats",
    "run gosper-glider-gun -g 1e18 --stats",
    "write Happy birthday Mum --stats",
    r"write BBBBBBBBBBBBBBBBBBBB\nBBBBBBBBBBBBBBBBBBBB\nBBBBBBBBBBBBBBBBBBBB --stats",
])]
fn whole_process(arguments: &str) {
    run_program(arguments);
}

fn run_program(arguments: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifescope"));
    let status = command.args(arguments.split(' ')).stdout(Stdio::null()).status();
    assert!(status.is_ok_and(|status| status.success()), "{arguments} failed");
}

fn bench_past(bencher: Bencher, pattern: &Pattern, generations: u64) {
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    std::fs::write(&file, pattern.to_string()).expect("the file can be written");
    bencher.bench(|| run_program(&format!("past {} -g {generations}", file.path().display())));
}

/// The patch is cut from the middle of a soup that has run for ten generations.
#[divan::bench(args = [40, 50, 60, 70, 80], sample_count = 3)]
fn past_of_22_by_16_soup(bencher: Bencher, soup_side: i64) {
    let cells = run(&soup(soup_side, PLANE), 10).pattern().live_cells().expect("it is small");
    let patch = cells.iter().filter(|cell| (0..22).contains(&cell.x) && (0..16).contains(&cell.y));
    bench_past(bencher, &pattern(patch, PLANE), 1);
}

#[divan::bench(args = [2, 3], sample_count = 3)]
fn past_of_hello(bencher: Bencher, generations: u64) {
    let arguments = ["write", "HELLO", "--style", "plain"];
    let output = Command::new(env!("CARGO_BIN_EXE_lifescope")).args(arguments).output();
    let text = String::from_utf8(output.expect("the program runs").stdout).expect("RLE is text");
    bench_past(bencher, &text.parse().expect("it prints a pattern"), generations);
}

/// Prints how much recording a timeline slows a run. The cost is less than the drift in a machine's
/// speed, so the two runs alternate, which divan's benchmarks cannot do.
fn print_cost_of_recording() {
    for (side, generations) in [(512, 10_000), (2048, 2000)] {
        let pattern = soup(side, PLANE);
        let mut ratios = [(); 41].map(|()| {
            let began = Instant::now();
            black_box(run(&pattern, generations));
            let plain = began.elapsed();
            black_box(record(&pattern, generations));
            (began.elapsed() - plain).div_duration_f64(plain)
        });
        ratios.sort_by(f64::total_cmp);
        println!("recording a {side}x{side} soup: {:+.1}%", 100.0 * (ratios[20] - 1.0));
    }
}

fn print_memory() {
    for side in LARGE_SIDES {
        let bits = 8.0 * run(&soup(side, PLANE), 200).memory() as f64 / (side * side) as f64;
        println!("{side}x{side} soup after 200 generations: {bits:.2} bits a cell");
    }
    let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Pos::new(x, y));
    let mut timeline = Timeline::new(pattern(glider, "T32"));
    let sizes = [1_000_000; 10].map(|generations| {
        timeline.advance(generations).expect("within the limits");
        timeline.memory() / 1024
    });
    println!("KiB of history after each million generations of a 32x32 torus: {sizes:?}");
}
