//! Tests of the subcommands, their output and their exit codes.

use std::{
    fs,
    process::{Command, Stdio},
};

use serde_json::json;

use crate::{PROGRAM, lifescope};

#[test]
fn a_json_board_comes_back_as_its_next_generation() {
    let outcome = lifescope(&["run", "-"], "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]\n");
    assert_eq!((&*outcome.stdout, &*outcome.stderr), ("[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n", ""));
}

#[test]
fn stats_give_the_bounding_box_on_every_engine() {
    for engine in ["auto", "grid", "hashlife"] {
        let stats = lifescope(
            &["run", "-", "-g", "4e3", "--stats", "--engine", engine, "--threads", "2"],
            "#CXRLE Pos=-5,7 Gen=10\nbo$2bo$3o!",
        )
        .json();
        assert_eq!(
            stats,
            json!({"generation": 4010, "population": 5, "x": 995, "y": 1007, "width": 3, "height": 3, "rule": "B3/S23"})
        );
    }
    let empty = lifescope(&["run", "diehard", "-g", "130", "--stats"], "").json();
    assert_eq!([&empty["population"], &empty["width"], &empty["height"]], [0, 0, 0]);
}

#[test]
fn the_format_follows_the_flag_then_the_extension_then_the_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.cells");
    let written = |extra: &[&str]| {
        lifescope(&[&["run", "-", "-o", path.to_str().unwrap()], extra].concat(), "3o!");
        fs::read_to_string(&path).unwrap()
    };
    assert!(written(&[]).ends_with("O\nO\nO\n"));
    assert_eq!(written(&["--format", "life106"]), "#Life 1.06\n1 -1\n1 0\n1 1\n");
    assert!(lifescope(&["run", "-"], "OOO").stdout.starts_with("!Name"));
    assert!(lifescope(&["run", "-"], "xp2_7").stdout.contains("x = 3, y = 1"));
}

#[test]
fn a_refused_write_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("far.cells");
    fs::write(&path, "old").unwrap();
    let outcome =
        lifescope(&["run", "-", "-g", "0", "-o", path.to_str().unwrap()], "o1000000000000000bo!");
    assert!(outcome.code == Some(1) && outcome.stderr.contains("use RLE"), "{}", outcome.stderr);
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
}

#[test]
#[cfg(unix)]
fn output_to_a_stream_keeps_what_the_shell_put_there() {
    let folder = tempfile::tempdir().unwrap();
    let board = "[[1,1],[1,1]]\n";
    for (script, expected) in [
        ("echo old >log; run -o /dev/stdout >>log", format!("old\n{board}")),
        ("echo old >log; run -o /dev/fd/3 3>>log", format!("old\n{board}")),
        ("{ echo a; run -o /dev/stdout; echo z; } >log", format!("a\n{board}z\n")),
    ] {
        let script = format!("run() {{ echo '[[1,1],[1,0]]' | \"$0\" run - \"$@\"; }}; {script}");
        let mut shell = Command::new("sh");
        assert!(
            shell.args(["-c", &script, PROGRAM]).current_dir(&folder).status().unwrap().success()
        );
        assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn an_interrupted_write_leaves_the_old_file_and_no_other() {
    use std::os::unix::process::ExitStatusExt;
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        let folder = tempfile::tempdir().unwrap();
        let files = || fs::read_dir(&folder).unwrap().count();
        fs::write(folder.path().join("a.gif"), "old").unwrap();
        // The tests may themselves run with signals ignored.
        let mut command = Command::new("env");
        command.args(["--default-signal", PROGRAM, "render", "acorn", "--frames", "9999"]);
        let mut child = command.args(["-o", "a.gif"]).current_dir(&folder).spawn().unwrap();
        while files() == 1 && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!((files(), fs::read(folder.path().join("a.gif")).unwrap()), (1, b"old".into()));
    }
}

#[test]
fn a_note_says_when_golly_will_not_open_the_output() {
    for (rule, format, is_noted) in
        [("B03/S23", "mc", true), ("B03/S23", "rle", false), ("B03/S238", "mc", false)]
    {
        let input = format!("[M2]\n#R {rule}\n***$");
        let outcome = lifescope(&["run", "-", "--format", format], &input);
        assert_eq!((outcome.code, outcome.stderr.contains("Golly")), (Some(0), is_noted), "{rule}");
    }
}

#[test]
fn a_note_gives_the_rate_that_a_gif_gets_instead_of_the_one_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.gif");
    for (asked, delay, noted) in [
        (None, 8, None),
        (Some("25"), 4, None),
        (Some("30"), 3, Some("33.3 frames")),
        (Some("120"), 2, Some("50 frames")),
    ] {
        let mut arguments =
            vec!["render", "blinker", "--size", "9x9", "-o", path.to_str().unwrap()];
        arguments.extend(asked.into_iter().flat_map(|rate| ["--fps", rate]));
        let printed = lifescope(&arguments, "").stderr;
        assert!(noted.map_or(printed.is_empty(), |rate| printed.contains(rate)), "{printed}");
        let mut decoder = gif::Decoder::new(fs::File::open(&path).unwrap()).unwrap();
        assert_eq!(decoder.read_next_frame().unwrap().unwrap().delay, delay);
    }
}

#[test]
fn bad_input_exits_1_and_bad_usage_2() {
    for (arguments, code, cause) in [
        (&["run", "nothing-here"][..], 1, "no such file"),
        (&["run", "glider", "-o", "/no/such/folder/a.rle"], 1, "cannot write"),
        (&["run", "glider", "--rule", "B3/S23:T9", "--engine", "hashlife"], 1, "bounded"),
        (
            &["run", "spacefiller", "-g", "9999", "--engine", "grid", "--max-memory", "1M"],
            1,
            "memory limit",
        ),
        (&["render", "glider", "-o", "a.gif", "--size", "99999x99999"], 1, "sides"),
        (&["run", "glider", "-g", "1e19"], 2, "10^18"),
        (&["run", "glider", "--rule", "R501,C0,M1,S6..10,B6..8,NM"], 2, "Larger than Life"),
        (&["run", "glider", "--rule", "Evoloop"], 2, "unknown rule"),
        (&["run", "glider", "--rules", "no/such"], 2, "no such folder"),
        (&["run", "glider", "--rule", "Bosco", "--engine", "hashlife"], 1, "Larger than Life"),
        (&["render", "glider", "-o", "a.jpg"], 2, ".png or .gif"),
        (&["run", "glider", "-o", "pic.png"], 2, "render"),
        (&["run", "."], 1, "this is a folder"),
        (&["lesson", "."], 1, "this is a folder"),
        (&["run"], 2, "FILE"),
    ] {
        let outcome = lifescope(arguments, "");
        assert!(
            outcome.code == Some(code)
                && outcome.stderr.contains(cause)
                && outcome.stdout.is_empty(),
            "{arguments:?}: {}",
            outcome.stderr
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut command = Command::new(PROGRAM);
    command.args(["run", "spacefiller", "-g", "999", "--format", "life106"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("panic"));
}

#[test]
fn identify_reports_each_kind() {
    let report = |arguments: &[&str]| {
        lifescope(&[&["identify", "--json"], arguments].concat(), "bo$2bo$3o!").json()
    };
    let objects = json!([{"apgcode": "xq4_153", "name": "Glider", "count": 1}]);
    assert_eq!(
        report(&["-"]),
        json!({"kind": "spaceship", "period": 4, "dx": 1, "dy": 1, "lifespan": 0, "population": 5, "objects": objects,
            "stats": {"min_population": 5, "max_population": 5, "heat": 4.0, "volatility": 1.0, "mod": 2}, "growth": null})
    );
    assert_eq!(
        report(&["gosper-glider-gun"]),
        json!({"kind": "unsettled", "period": null, "dx": 0, "dy": 0, "lifespan": null, "population": 16713, "objects": [],
            "stats": null, "growth": {"kind": "gun", "period": 30, "dx": 0, "dy": 0, "emits": objects}})
    );
    let printed = |name| lifescope(&["identify", name], "").stdout;
    assert!(
        printed("gosper-glider-gun")
            .starts_with("Gosper glider gun: a glider every 30 generations\n")
    );
    assert!(printed("pulsar").ends_with("48 to 72 cells, heat 42.7, volatility 0.73, mod 3\n"));
    assert_eq!(report(&["-", "--rule", "HighLife"])["objects"][0]["name"], json!(null));
    for (name, kind) in [
        ("block", "still life"),
        ("pulsar", "oscillator"),
        ("acorn", "settles"),
        ("diehard", "dies"),
        ("gosper-glider-gun", "unsettled"),
    ] {
        assert_eq!(report(&[name, "--max-generations", "6000"])["kind"], kind);
    }
    assert!(
        lifescope(&["identify", "-"], "2o$b2o$bo!")
            .stdout
            .starts_with("R-pentomino\nSettles at generation 1,103: 116 cells\n      8  Block")
    );
}

/// Blocks, one to every 8 x 8 cells, fill three quarters of a square with a side of 2^40.
#[test]
fn a_macrocell_of_more_cells_than_64_bits_count_is_counted_and_drawn() {
    let nodes = (4..40).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    let file = format!("[M2]\n$.**$.**$\n{}40 37 0 37 37\n", String::from_iter(nodes));
    let stats = lifescope(&["run", "-", "-g", "1000", "--stats"], &file).stdout;
    assert!(stats.contains(&format!("\"population\":{},", 3u128 << 74)), "{stats}");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blocks.png");
    let look = ["--theme", "high-contrast", "--size", "200x200"];
    lifescope(&[&["render", "-", "-o", path.to_str().unwrap()], &look[..]].concat(), &file);
    let picture = crate::RgbImage::read(&fs::read(path).unwrap());
    let is_lit =
        [(60, 60), (140, 60), (60, 140), (140, 140)].map(|(x, y)| picture.at(x, y) > [0; 3]);
    assert_eq!(is_lit, [true, false, true, true]);
}

#[test]
fn render_draws_the_cells_in_the_themes_colours() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tub.png");
    lifescope(
        &[
            "render",
            "tub",
            "-o",
            path.to_str().unwrap(),
            "--theme",
            "high-contrast",
            "--size",
            "200x200",
        ],
        "",
    );
    let picture = crate::RgbImage::read(&fs::read(path).unwrap());
    assert_eq!(
        [picture.at(100, 100), picture.at(100, 65), picture.at(65, 65)],
        [[0; 3], [255, 255, 0], [0; 3]]
    );
}

#[test]
#[cfg(all(feature = "app", target_os = "linux"))]
fn with_no_display_the_window_gives_advice() {
    let outcome = lifescope(&[], "");
    assert!(
        outcome.code == Some(1)
            && outcome.stderr.contains("no display")
            && !outcome.stderr.contains("panic"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn lesson_reports_the_solution_par_and_luck() {
    let file = |board: &str| {
        format!(
            "version = 1\ntitle = 'Square'\n[challenge]\nbrief = ''\ncells = 4\ngoal = {{ kind = 'still-life' }}\nboard = '''{board}'''"
        )
    };
    let found = lifescope(&["lesson", "-", "--json"], &file("**\n**")).json();
    assert!(found["title"] == "Square" && found["solution_wins"] == true && found["par"] == 4);
    // Of one, two, three or four cells, only four stand still.
    assert!((found["random_wins"].as_f64().unwrap() - 0.25).abs() < 0.03, "{found}");
    assert!(lifescope(&["lesson", "-"], &file("***")).stdout.contains("loses. It changed at once"));
    let refused = lifescope(&["lesson", "-"], &file("?"));
    assert!(refused.code == Some(1) && refused.stderr.contains("line 7"), "{}", refused.stderr);
}

#[test]
fn a_daily_name_works_for_lesson_and_gives_the_other_commands_its_board() {
    let found = lifescope(&["lesson", "daily:2027-01-05", "--json"], "").json();
    assert!(
        found["solution_wins"] == true && found["random_wins"].as_f64() <= Some(0.1),
        "{found}"
    );
    let file = lifescope(&["lesson", "daily:2027-01-05", "--source"], "").stdout;
    assert_eq!(lifescope(&["lesson", "-", "--json"], &file).json(), found);
    let board = lifescope(&["run", "daily:2027-01-05", "-g", "0"], "").stdout;
    assert!(board.contains("5 Jan") && board == lifescope(&["run", "-", "-g", "0"], &file).stdout);
    let refused = lifescope(&["lesson", "daily:2027-02-30"], "");
    assert!(refused.code == Some(1) && refused.stderr.contains("no date"), "{}", refused.stderr);
}

#[test]
fn a_history_pattern_keeps_its_marks_unless_another_rule_is_asked_for() {
    // The barrier kills the blinker's right end, which would have died anyway, and its middle.
    let pattern = "x = 9, y = 2, rule = LifeHistory\nCEA5.B$2.F!";
    let run = |flags: &[&str]| lifescope(&[&["run", "-"], flags].concat(), pattern);
    let body = |flags: &[&str]| run(flags).stdout.split_once("rule = ").unwrap().1.to_owned();
    assert_eq!((body(&[]), run(&[]).stderr), ("LifeHistory\n.A$2DB5.B$.AF!\n".into(), "".into()));
    assert_eq!(body(&["--engine", "hashlife"]), body(&[]));
    assert_eq!(body(&["--rule", "Life"]), "B3/S23\no$o$o!\n");
    assert!(run(&["--format", "cells"]).stderr.contains("the marks"));
    assert_eq!(run(&["--marks"]).code, Some(2));
    let stats = run(&["--stats"]).json();
    assert_eq!(
        ["population", "width", "height"].map(|key| stats[key].as_u64()),
        [2, 1, 3].map(Some)
    );
}

#[test]
fn figures_leave_marks_behind_and_hashlife_carries_them() {
    let glider = "x = 3, y = 3, rule = LifeHistory\nBA$.DC$AEA!";
    let far = lifescope(&["run", "-", "-g", "4e15", "--stats"], glider);
    assert_eq!(
        (&far.json()["x"], &far.json()["rule"]),
        (&json!(10u64.pow(15)), &json!("LifeHistory"))
    );
    assert_eq!(far.stderr, "");
    assert_eq!(lifescope(&["identify", "-", "--json"], glider).json()["kind"], "spaceship");
    let on = |engine| lifescope(&["run", "-", "-g", "1e4", "--engine", engine], glider).stdout;
    assert!(on("hashlife").contains("4B") && on("hashlife") == on("grid"));

    let levels = (2..=30).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 1));
    let giant = format!("[M2]\n#R LifeHistory\n1 3 2 0 0\n{}", String::from_iter(levels));
    let run = |flags: &[&str]| lifescope(&[&["run", "-", "-g", "0"], flags].concat(), &giant);
    assert!(run(&[]).stdout.starts_with("[M2] (lifescope)\n#R LifeHistory\n1 3 2 0 0\n"));
    assert!(run(&["--rule", "Life"]).stdout.starts_with("[M2] (lifescope)\n#R B3/S23\n"));
    assert_eq!(run(&["--stats"]).json()["population"], 1u64 << 58);
}

#[test]
fn writing_over_the_input_keeps_everything_or_leaves_it_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    for (name, text, flags, lost) in [
        ("a.lif", "#Life 1.06\n#D Mine\n#R 23/36\n0 0\n", &[][..], "the rule and the comments"),
        ("two.rle", "x = 1, y = 1\no!\nx = 2, y = 1\n2o!\n", &[], "the second pattern"),
        ("a.cells", "OO\nOO\n", &["--rule", "HighLife"], "the rule"),
        ("b.rle", "#CXRLE Pos=5,5\nx = 1, y = 1\no!\n", &["--format", "cells"], "the position"),
        ("c.rle", "x = 2, y = 1, rule = LifeHistory\nAD!\n", &["--rule", "Life"], "the marks"),
    ] {
        fs::write(path(name), text).unwrap();
        fs::hard_link(path(name), path(&format!("also-{name}"))).unwrap();
        for output in [path(name), path(&format!("also-{name}"))] {
            let outcome =
                lifescope(&[&["run", &path(name), "-g", "0", "-o", &output], flags].concat(), "");
            assert!(outcome.code == Some(1) && outcome.stderr.contains(lost), "{}", outcome.stderr);
            assert_eq!(fs::read_to_string(output).unwrap(), text);
        }
    }
    let mut redirected = Command::new(PROGRAM);
    redirected
        .args(["run", "-", "-o", &path("a.lif")])
        .stdin(fs::File::open(path("a.lif")).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(1));

    fs::write(path("d.cells"), "!Name: Mine\nOOO\n").unwrap();
    assert_eq!(lifescope(&["run", &path("d.cells"), "-o", &path("d.cells")], "").code, Some(0));
    assert_eq!(fs::read_to_string(path("d.cells")).unwrap(), "!Name: Mine\nO\nO\nO\n");
}

#[test]
fn a_pipe_runs_as_one_run_does() {
    let replicator = "2 0\n3 0\n4 0\n1 1\n4 1\n0 2\n4 2\n0 3\n3 3\n0 4\n1 4\n2 4";
    for (input, flags) in [
        (format!("#Life 1.06\n#R 23/36\n{replicator}"), &[][..]),
        (".O.\n..O\nOOO".into(), &["--rule", "B03/S23"]),
        (".O.\n..O\nOOO".into(), &["--rule", "B3/S23:T8,8"]),
        ("[[0,1,0,0],[0,1,1,0],[0,0,0,0]]".into(), &["--rule", "/2/3"]),
    ] {
        let first = lifescope(&[&["run", "-", "-g", "1"], flags].concat(), &input);
        assert!(first.stderr.contains("the result is RLE"), "{}", first.stderr);
        let at_once = lifescope(&[&["run", "-", "-g", "49"], flags].concat(), &input);
        assert_eq!(lifescope(&["run", "-", "-g", "48"], &first.stdout).stdout, at_once.stdout);
    }
}

/// Blocks lie one to a tile, so that their tiles take 0.8 of the limit.
#[test]
#[cfg(target_os = "linux")]
fn the_whole_process_stays_within_twice_the_memory_limit() {
    let folder = tempfile::tempdir().unwrap();
    let blocks = folder.path().join("blocks.rle");
    let picture = folder.path().join("a.gif");
    let blocks = blocks.to_str().unwrap();
    let picture = picture.to_str().unwrap();
    fs::write(blocks, crate::blocks_a_tile_apart(305)).unwrap();
    for (arguments, must_finish) in [
        (&["run", blocks, "-g", "9"][..], true),
        (&["run", blocks, "-g", "1e9", "--stats"], true),
        (&["run", blocks, "-g", "9", "--rule", "B3/S23:T99999"], true),
        (&["run", blocks, "-g", "9", "--rule", "LifeHistory"], false),
        (&["render", blocks, "-o", picture, "--frames", "2"], false),
        (&["identify", blocks], false),
    ] {
        let mut command = Command::new(PROGRAM);
        command.args(arguments).args(["--max-memory", "128M"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut peak = 0;
        while child.try_wait().unwrap().is_none() {
            peak = crate::peak_mebibytes(child.id()).unwrap_or(peak);
            std::thread::yield_now();
        }
        let output = child.wait_with_output().unwrap();
        let printed = String::from_utf8(output.stderr).unwrap();
        let is_refused = !must_finish && printed.contains("memory limit of 128 MiB");
        assert!(output.status.success() || is_refused, "{arguments:?}: {printed}");
        assert!((50..256).contains(&peak), "{arguments:?}: {peak}");
    }
}

#[test]
fn identify_shortens_a_long_apgcode_except_in_json() {
    let plain = lifescope(&["identify", "zebra-stripes"], "").stdout;
    let json = lifescope(&["identify", "zebra-stripes", "--json"], "").json();
    let code = json["objects"][0]["apgcode"].as_str().unwrap();
    assert!(code.len() > 100 && plain.contains(&format!("({}…)", &code[..48])), "{plain}");
    let unknown = lifescope(&["identify", "-", "--rule", "B36/S23"], "2o$2o!").stdout;
    assert!(unknown.contains("Still life, not in the library (xs4_33)"), "{unknown}");
}
