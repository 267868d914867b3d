//! `cargo bench`: the figures of `docs/performance.md` that need no window and no Golly.
//! Words after `--` pick the groups to run: classic, grid, edges, scaling, history, program.

use std::{
    hint::black_box,
    process::{Command, Stdio},
    time::Instant,
};

use lifescope::life::{Cells, History, Pattern, Pos, Universe, board};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    // As `lifescope run` does it.
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
    let groups: [(&str, fn() -> Outcome); 6] = [
        ("classic", classic),
        ("grid", grid),
        ("edges", edges),
        ("scaling", scaling),
        ("history", history),
        ("program", program),
    ];
    for (name, group) in groups {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n{name}");
            group()?;
        }
    }
    Ok(())
}

/// The median time of several runs, in milliseconds.
fn millis<T>(mut work: impl FnMut() -> Outcome<T>) -> Outcome<f64> {
    let mut times = Vec::new();
    for _ in 0..7 {
        let began = Instant::now();
        let result = black_box(work()?);
        times.push(began.elapsed().as_secs_f64() * 1e3);
        drop(result);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

/// Density 3/8, centred.
fn soup(side: i64, rule: &str, edges: &str) -> Outcome<Pattern> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let square =
        (0..side * side).map(|index| Pos::new(index % side - side / 2, index / side - side / 2));
    let mut pattern = Pattern::from(square.filter(|_| rng.random_ratio(3, 8)).collect::<Cells>());
    (pattern.rule, pattern.edges) = (rule.parse()?, edges.parse()?);
    Ok(pattern)
}

const PLANE: &str = "P0";

fn run(pattern: &Pattern, generations: u64) -> Outcome<Universe> {
    let mut universe = Universe::new(pattern);
    universe.advance(generations)?;
    Ok(universe)
}

fn report(name: &str, time: f64) {
    println!("  {name:<52}{time:>10.2} ms");
}

fn classic() -> Outcome {
    let pattern = soup(512, "Life", "P512")?;
    let row = |y| (-256..256).map(|x| pattern.cells.contains(Pos::new(x, y)).into()).collect();
    let start: Vec<Vec<u8>> = (-256..256).map(row).collect();
    let copying =
        millis(|| Ok((0..50).try_fold(start.clone(), |board, _| board::next_generation(&board))?))?;
    let in_place = millis(|| {
        let mut board = start.clone();
        (0..50).try_for_each(|_| board::advance_in_place(&mut board))?;
        Ok(board)
    })?;
    report("512x512 board, 50 generations, from a copy", copying);
    report("the same, in place", in_place);
    report("the same, on tiles", millis(|| run(&pattern, 50))?);
    Ok(())
}

fn grid() -> Outcome {
    for (name, side, rule, generations) in [
        ("2048x2048 soup, 2,000 generations", 2048, "Life", 2000),
        ("1024x1024 soup down to ash, 20,000", 1024, "Life", 20_000),
        ("1024x1024 soup under B3/S2-i34q, 5,000", 1024, "B3/S2-i34q", 5000),
    ] {
        let pattern = soup(side, rule, PLANE)?;
        report(name, millis(|| run(&pattern, generations))?);
    }
    report(
        "Lidka, 100,000 (whole process)",
        whole_process("run lidka -g 100000 --engine grid --stats")?,
    );
    report(
        "spacefiller, 10,000 (whole process)",
        whole_process("run spacefiller -g 10000 --engine grid --stats")?,
    );
    Ok(())
}

fn edges() -> Outcome {
    for side in [1024, 1000] {
        for (name, edges) in [
            ("plane", PLANE.to_owned()),
            ("walls", format!("P{side}")),
            ("torus", format!("T{side}")),
        ] {
            let pattern = soup(side, "Life", &edges)?;
            report(
                &format!("{side}x{side} soup, 2,000 generations, {name}"),
                millis(|| run(&pattern, 2000))?,
            );
        }
    }
    Ok(())
}

fn scaling() -> Outcome {
    for side in [2048, 6476] {
        let pattern = soup(side, "Life", PLANE)?;
        let bytes = run(&pattern, 200)?.memory();
        let name = format!(
            "{side}x{side} soup, 200 generations, {:.2} bits a cell",
            8.0 * bytes as f64 / (side * side) as f64
        );
        report(&name, millis(|| run(&pattern, 200))?);
    }
    Ok(())
}

fn history() -> Outcome {
    let pattern = soup(512, "Life", PLANE)?;
    let record = |pattern: &Pattern, generations| -> Outcome<History> {
        let mut history = History::new(pattern.clone());
        history.advance(generations)?;
        Ok(history)
    };
    let compare = |name: &str, pattern: &Pattern, generations| -> Outcome<f64> {
        // In turn, and the quickest of each, because the difference is below a machine's noise.
        let (mut plain, mut recording) = (f64::MAX, f64::MAX);
        for _ in 0..6 {
            plain = plain.min(millis(|| run(pattern, generations))?);
            recording = recording.min(millis(|| record(pattern, generations))?);
        }
        report(name, plain);
        report(
            &format!("the same, recorded: {:+.1}%", 100.0 * (recording / plain - 1.0)),
            recording,
        );
        Ok(plain)
    };
    compare("2048x2048 soup, 2,000 generations", &soup(2048, "Life", PLANE)?, 2000)?;
    let plain = compare("512x512 soup, 10,000 generations", &pattern, 10_000)?;

    let mut slowest: f64 = 0.0;
    for generation in (0..10_000).step_by(41) {
        // A seek adds keyframes, so only the first to each place counts; noise only ever adds time.
        let mut quickest = f64::MAX;
        for _ in 0..2 {
            let mut history = record(&pattern, 10_000)?;
            let began = Instant::now();
            history.seek(generation)?;
            quickest = quickest.min(began.elapsed().as_secs_f64() * 1e3);
        }
        slowest = slowest.max(quickest);
    }
    report(&format!("slowest of 244 seeks: {:.1}% of the run", 100.0 * slowest / plain), slowest);

    let mut torus = Pattern::from(Cells::from_iter(
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| Pos::new(x, y)),
    ));
    torus.edges = "T32".parse()?;
    let mut history = History::new(torus);
    let mut sizes = Vec::new();
    for _ in 0..10 {
        history.advance(1_000_000)?;
        sizes.push(history.memory() / 1024);
    }
    println!("  KiB of history after each million generations of a 32x32 torus: {sizes:?}");
    Ok(())
}

fn whole_process(arguments: &str) -> Outcome<f64> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lifescope"));
    command.args(arguments.split(' ')).stdout(Stdio::null());
    millis(|| {
        if command.status()?.success() { Ok(()) } else { Err(format!("{arguments} failed").into()) }
    })
}

fn program() -> Outcome {
    for arguments in
        ["identify acorn", "run lidka -g 2^30 --stats", "run gosper-glider-gun -g 1e18 --stats"]
    {
        report(&format!("lifescope {arguments}"), whole_process(arguments)?);
    }
    Ok(())
}
