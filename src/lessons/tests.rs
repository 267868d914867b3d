//! Tests the built-in puzzles, the verdicts, and the reading of lesson files.

use std::collections::HashSet;

use super::*;
use crate::{
    life::{Offset, Pos, board, naive},
    progress::Progress,
};

fn wins(puzzle: &Puzzle, placed: &Cells) -> bool {
    let won = puzzle.is_won_by(placed);
    assert_eq!(puzzle.judge(placed).won, won);
    won
}

/// Returns the built-in puzzles in which the player builds, and does not predict.
fn built_puzzles() -> impl Iterator<Item = &'static Arc<Puzzle>> {
    puzzles().filter(|puzzle| !puzzle.is_prediction())
}

fn read(table: &str, board: &str) -> Result<Arc<Puzzle>, String> {
    let board = board.replace('/', "\n");
    let text = format!(
        "version = 2\ntitle = 'T'\n[challenge]\nbrief = 'B'\ncells = 9\n{table}\nboard = '''{board}'''"
    );
    match Lesson::read(text.as_bytes()).map_err(|error| error.to_string())? {
        Lesson::Puzzle(puzzle) => Ok(puzzle),
        _ => unreachable!(),
    }
}

#[test]
fn each_stored_solution_wins_at_par_and_doing_nothing_loses() {
    assert!(puzzles().count() >= 24);
    for puzzle in puzzles() {
        let solution = &puzzle.board.solution;
        assert!(wins(puzzle, solution), "{}", puzzle.title);
        assert!(!wins(puzzle, &Cells::default()), "{}", puzzle.title);
        assert_eq!(puzzle.stars(solution.population()), 3, "{}", puzzle.title);
        assert!(!puzzle.hints.is_empty() && !puzzle.chapter.is_empty());
    }
}

#[test]
fn every_stamp_of_a_puzzle_may_be_placed() {
    for puzzle in puzzles() {
        for entry in &puzzle.stamps {
            let turned = crate::life::Lattice::Square
                .orientations()
                .map(|orientation| orientation.apply_to_cells(&entry.pattern().live()));
            let mut placed = turned.map(|cells| cells.placed_at(puzzle.build_area.min));
            assert!(placed.any(|cells| puzzle.allows(&cells)), "{}: {}", puzzle.title, entry.slug);
        }
    }
}

/// Scores are stored by id, so a released puzzle's board and goal must not change.
#[test]
fn the_ids_of_the_built_in_puzzles_are_pinned() {
    let lines = Vec::from_iter(puzzles().map(|puzzle| format!("{}\t{}", puzzle.id, puzzle.title)));
    assert_eq!(lines, Vec::from_iter(include_str!("../../tests/stored/puzzle-ids.tsv").lines()));
}

/// Old scores are found by title, so a released title must not change.
#[test]
fn every_title_is_unique_and_those_of_version_one_remain() {
    let titles: HashSet<&str> = puzzles().map(|puzzle| &*puzzle.title).collect();
    assert_eq!(titles.len(), puzzles().count());
    let released = "Stand still,Heartbeat,Demolition,Bloom,Special delivery,Roadblock,Bodyguard,\
        Sharpshooter,The long game,Slow pulse,Due east,Ceasefire";
    assert!(released.split(',').all(|title| titles.contains(title)));
}

#[test]
fn each_idea_is_taught_before_its_stamp_is_handed_out() {
    let taught = |idea: &str| {
        puzzles().position(|puzzle| puzzle.teaches.as_deref() == Some(idea)).expect(idea)
    };
    for (idea, stamp) in [("gliders", "glider"), ("eaters", "eater-1")] {
        let has_stamp =
            |puzzle: &Arc<Puzzle>| puzzle.stamps.iter().any(|entry| entry.slug == stamp);
        assert_eq!(puzzles().position(has_stamp), Some(taught(idea)));
    }
    let is_timed = |puzzle: &Arc<Puzzle>| matches!(puzzle.goal, Goal::Reach { from: 1.., .. });
    assert_eq!(puzzles().position(is_timed), Some(taught("timing")));
    assert!(taught("gliders") < taught("collisions"));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it runs 50,000 boards, which release builds do quickly")]
fn random_play_wins_early_puzzles_but_not_late_ones() {
    let all: Vec<_> = built_puzzles().collect();
    let third = all.len().div_ceil(3);
    let is_lucky = |puzzle: &&&Arc<Puzzle>| puzzle.random_win_rate(&Progress::default()) > 0.01;
    assert!(all[..third].iter().filter(is_lucky).count() > third / 2);
    let lucky = all[all.len() - third..].iter().filter(is_lucky).map(|puzzle| &puzzle.title);
    assert_eq!(Vec::from_iter(lucky), [""; 0]);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it runs 50,000 boards, which release builds do quickly")]
fn no_puzzle_after_the_first_chapter_is_won_by_one_drag() {
    use rayon::prelude::*;

    let first_chapter = &built_puzzles().next().unwrap().chapter;
    for puzzle in built_puzzles().filter(|puzzle| puzzle.chapter != *first_chapter) {
        let ends = || puzzle.build_area.positions();
        // A drag lays cells until the allowance is used up.
        let drag = |from, to| {
            puzzle.rule.lattice().line(from, to).take(puzzle.max_cells as usize).collect()
        };
        let drags: HashSet<Cells> =
            ends().flat_map(|from| ends().map(move |to| drag(from, to))).collect();
        let winning = drags.par_iter().find_any(|drag| puzzle.is_won_by(drag));
        assert_eq!(winning, None, "{}", puzzle.title);
    }
}

#[test]
fn guesses_are_legal_and_win_as_often_as_counting_says() {
    for puzzle in puzzles() {
        let is_legal = |guess: Cells| puzzle.allows(&guess) && !guess.is_empty();
        assert!((0..40).all(|seed| is_legal(puzzle.random_placement(seed))), "{}", puzzle.title);
    }
    // One to four cells are equally likely, and only all four make a still life.
    let block = read("goal = { kind = 'still-life' }", "++/++").unwrap();
    assert!((block.random_win_rate(&Progress::default()) - 0.25).abs() < 0.03);
    // With the block as a stamp, every other placement is a block.
    let helped = read("goal = { kind = 'still-life' }\nstamps = ['block']", "++/++").unwrap();
    assert!((helped.random_win_rate(&Progress::default()) - 0.625).abs() < 0.03);
}

#[test]
fn any_valid_solution_wins_and_no_invalid_one() {
    let still_life = read("goal = { kind = 'still-life' }", &["++++++"; 6].join("/")).unwrap();
    assert!(wins(&still_life, &naive::drawn(".O./O.O/.O.")));
    assert!(!wins(&still_life, &naive::drawn("OO/O.")), "it changes once");
    assert!(!wins(&still_life, &naive::drawn("OO..OO/OO..OO///OO/OO")), "too many cells");
    assert!(!wins(&still_life, &naive::drawn("OO/OO").moved(Offset::new(-1, 0))), "outside");
}

#[test]
fn a_loss_says_when_where_and_what() {
    let glider = "+*+/++*/***";
    let lane = format!("{glider}/./././......TT/......TT");
    #[rustfmt::skip]
    let losses = [
        ("'still-life'", "***", 1, "It changed at once: 2 cells died and 2 cells came alive."),
        ("'oscillate', period = 3", "***", 4, "It repeats every 2 generations, not 3."),
        ("'vanish'", "****", 6, "It left a beehive behind."),
        ("'make', object = 'xs8_6996'", "**/*+", 5, "It ended up as a block."),
        ("'last', generations = 9", "**", 1, "It lasted 1 of 9 generations."),
        // The T becomes four blinkers in nine generations, by way of twenty cells.
        ("'grow', population = 21, within = 99", "***/+*+", 13, "It peaked at 20 of 21 cells."),
        ("'stop'", glider, 1, "A glider got away in generation 1."),
        ("'protect'", "@@+/@@*", 4, "The target was hit in generation 1."),
        // The block is nearer, but is not the player's.
        ("'reach', within = 50", "**.....OO.T/**.....OO.T", 8, "It missed the target by 9 cells."),
        ("'reach', within = 50", "TT.+*+/TT.++*/...***", 8, "It flew away from the target."),
        // A glider moves a cell every four generations, and has four to go.
        ("'reach', within = 12", &lane, 12, "It is 4 generations late."),
        ("'reach', from = 20, within = 30", &lane, 16, "It arrived in generation 16, which is 4 too early."),
    ];
    for (goal, board, generation, message) in losses {
        let puzzle = read(&format!("goal = {{ kind = {goal} }}"), board).unwrap();
        let verdict = puzzle.judge(&puzzle.board.solution);
        assert_eq!(
            (verdict.won, verdict.generation, &*verdict.message),
            (false, generation, message)
        );
        let start = puzzle.pattern_with(&puzzle.board.solution);
        let cells = (0..generation).fold(start, |board, _| naive::step(&board)).into_live();
        let shows_cells = verdict.highlight.is_some_and(|place| !cells.within(place).is_empty());
        assert!(
            shows_cells || verdict.highlight == puzzle.board.target && cells.is_empty(),
            "{goal}"
        );
    }
}

#[test]
fn a_board_that_settles_late_has_not_lasted_for_ever() {
    // The spaceship flies half a cell a generation, so it meets the block after some 32,000.
    let gap = ".".repeat(16_000);
    let board = format!("*++*+/++++*{gap}OO/*+++*{gap}OO/+****");
    for (generations, won) in [(31_000, true), (50_000, false)] {
        let puzzle =
            read(&format!("goal = {{ kind = 'last', generations = {generations} }}"), &board);
        let puzzle = puzzle.unwrap();
        assert_eq!(puzzle.is_won_by(&puzzle.board.solution), won);
    }
}

#[test]
fn a_gun_has_lost_once_its_first_glider_is_past() {
    let puzzle = puzzles().find(|puzzle| puzzle.title == "Ceasefire").unwrap();
    let verdict = puzzle.judge(&Cells::default());
    assert!(verdict.message.starts_with("A glider got away") && verdict.generation < 150);
}

#[test]
fn goal_progress_follows_the_run() {
    let puzzle = read("goal = { kind = 'grow', population = 20, within = 20 }", "***/+*+").unwrap();
    let placed = &puzzle.board.solution;
    let progress = puzzle.goal_progress(placed, &naive::step(&puzzle.pattern_with(placed)));
    assert_eq!(
        progress,
        GoalProgress { fraction: 0.35, text: "7 of 20 cells, 19 generations left".into() }
    );
}

#[test]
fn stars_fall_from_par_to_the_allowance() {
    let puzzle = read("goal = { kind = 'vanish' }\npar = 5", "+").unwrap();
    assert_eq!([4, 5, 6, 7, 8, 9].map(|cells| puzzle.stars(cells)), [3, 3, 2, 2, 1, 1]);
}

#[test]
fn a_teachers_mistakes_are_named_or_made_harmless() {
    let vanish = |more: &str| format!("goal = {{ kind = 'vanish' }}\n{more}");
    for (table, board, cause) in [
        ("goal = { kind = 'fly' }".into(), "++", "line 6"),
        (vanish(""), "+x", "'x'"),
        (vanish(""), "OO", "no +"),
        (vanish(""), "=+", "need rule = \"WireWorld\""),
        (vanish("rule = 'WireWorld'"), "=+", "must be reach"),
        (vanish("rule = 'Bosco'"), "++", "Larger than Life"),
        (vanish(""), "+.+", "rectangle"),
        (vanish("par = 10"), "++", "par"),
        (vanish("stamps = ['unicorn']"), "++", "\"unicorn\""),
        (vanish(&format!("hint = '{}'", "word ".repeat(300_000))), "++", "at most 1 MiB"),
        ("goal = { kind = 'protect' }".into(), "++", "target"),
        ("goal = { kind = 'make', object = 'block' }".into(), "++", "apgcode"),
    ] {
        let message = read(&table, board).err().unwrap();
        assert!(message.contains(cause), "{message}");
    }
    for (text, cause) in [("version = 7\nnovelty = 1", "newer"), ("title = 'T'", "version")] {
        assert!(Lesson::read(text.as_bytes()).err().unwrap().to_string().contains(cause));
    }
    for (speed, usable) in [("1e300", 1000.0), ("-4", 1.0), ("nan", 12.0)] {
        assert_eq!(read(&vanish(&format!("speed = {speed}")), "+").unwrap().speed, usable);
    }
}

#[test]
fn a_predictions_answer_is_that_of_the_plain_board_and_practice_grows() {
    let rounds = (1..60).map(|round| prediction::practice(round).unwrap());
    let all =
        Vec::from_iter(puzzles().filter(|puzzle| puzzle.is_prediction()).cloned().chain(rounds));
    for puzzle in &all {
        let bounds = puzzle.board.bounds;
        let matrix = |cells: &Cells| {
            let states =
                Vec::from_iter(bounds.positions().map(|cell| u8::from(cells.contains(cell))));
            Vec::from_iter(states.chunks(bounds.size().width as usize).map(Vec::from))
        };
        assert_eq!(
            board::next_generation(&matrix(&puzzle.board.live)),
            Ok(matrix(&puzzle.board.solution))
        );
        assert!(wins(puzzle, &puzzle.board.solution) && !wins(puzzle, &puzzle.board.live));
    }
    let sizes = Vec::from_iter(all[5..].iter().map(|puzzle| puzzle.board.live.population()));
    assert!(sizes.is_sorted() && sizes[0] == 3 && sizes[50] > 50, "{sizes:?}");
}

#[test]
fn each_kind_of_wrong_mark_is_explained_by_its_rule_and_its_count() {
    let puzzle = read("goal = { kind = 'predict' }", "OOO../OO.../....O").unwrap();
    for ((x, y), reason) in [
        ((0, 0), "has 3 live neighbours, so it survives. Give it a ring."),
        ((1, 0), "has 4 live neighbours, more than 3, so it dies of over-population. Take"),
        ((4, 2), "has 0 live neighbours, fewer than 2, so it dies of under-population. Take"),
        ((2, 1), "has 3 live neighbours, so it is born. Give"),
        ((0, 2), "has 2 live neighbours, so it stays empty. Take"),
    ] {
        let cell = puzzle.board.bounds.min + Offset::new(x, y);
        let verdict =
            puzzle.judge(&puzzle.board.solution.symmetric_difference(&Cells::from_iter([cell])));
        assert!(verdict.message.contains(reason), "{}", verdict.message);
        assert_eq!(verdict.highlight, Some(Area::of_cell(cell)));
    }
}

#[test]
fn a_sheet_has_its_answers_only_on_its_second_page_and_they_are_right() {
    let matrices = |page: &str| {
        let matrix = |svg: &str| {
            let rows = svg.split("<rect x=\"0\"").skip(1);
            Vec::from_iter(rows.map(|row| {
                Vec::from_iter(row.split("<rect").map(|cell| u8::from(cell.contains("<circle"))))
            }))
        };
        Vec::from_iter(page.split("<svg").skip(1).map(matrix))
    };
    let sheet = sheet::write(7).unwrap();
    let (questions, answers) = sheet.split_once("Answers to sheet 7").unwrap();
    assert_eq!(matrices(answers).len(), 16);
    for (question, answer) in matrices(questions).chunks(2).zip(matrices(answers).chunks(2)) {
        assert!(question[0] == answer[0] && question[1].concat().iter().all(|&cell| cell == 0));
        assert_eq!(board::next_generation(&question[0]).unwrap(), answer[1]);
    }
}

#[test]
fn a_shared_copy_is_the_same_puzzle_and_has_its_solution_only_if_asked() {
    for puzzle in built_puzzles() {
        for includes_solution in [false, true] {
            let options = ShareOptions { includes_solution, to_beat: None };
            let alone = puzzle.to_share(options).unwrap();
            let in_set = Lesson::set_to_share("S", std::slice::from_ref(puzzle), options).unwrap();
            for sent in [alone, in_set] {
                assert!(Lesson::is_written_in(sent.source()));
                assert_eq!(sent.source().contains('*'), includes_solution);
                let received = Lesson::parse(sent.source()).unwrap();
                let copy = &received.puzzles()[0];
                assert_eq!(
                    (&copy.id, copy.par, &copy.brief),
                    (&puzzle.id, puzzle.par, &puzzle.brief)
                );
                assert!(copy.is_won_by(&puzzle.board.solution));
            }
        }
    }
}

#[test]
fn a_pattern_that_speaks_of_puzzles_is_no_lesson() {
    for text in [
        "#C title = 'T'\n#C [challenge]\n3o!",
        "3o!\nversion = 2\nstep one",
        "title: puzzle\n[[0,1]]",
    ] {
        assert!(!Lesson::is_written_in(text), "{text}");
    }
}

/// Without the limit on work, each of these would take hours.
#[test]
#[cfg_attr(debug_assertions, ignore = "it runs large boards, which release builds do quickly")]
fn an_explosive_board_with_a_distant_goal_is_given_up() {
    let board = format!("*+OO/{}T", "./".repeat(200_000));
    for goal in [
        "'reach', within = 300000",
        "'grow', population = 999999999999, within = 300000",
        "'become', generations = 300000, cells = ['O']",
    ] {
        let puzzle =
            read(&format!("goal = {{ kind = {goal} }}\nrule = 'B12345/S012345678'"), &board)
                .unwrap();
        let verdict = puzzle.judge(&puzzle.board.solution);
        assert!(!verdict.won && verdict.message.contains("too large"), "{}", verdict.message);
        let late = Pattern { generation: 2000, ..puzzle.pattern_with(&puzzle.board.solution) };
        assert!(puzzle.goal_progress(&puzzle.board.solution, &late).fraction < 0.5);
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it runs large boards, which release builds do quickly")]
fn a_win_claims_no_more_generations_than_were_run() {
    let goal = "goal = { kind = 'last', generations = 300000 }\nrule = 'B12345/S012345678'";
    let puzzle = read(goal, "*+OO").unwrap();
    let Verdict { won, generation, message, .. } = puzzle.judge(&puzzle.board.solution);
    assert!(won && message.contains(&format!("generation {generation},")), "{message}");
}

#[test]
fn a_hints_frame_is_shown_only_while_it_is_the_latest() {
    let stored = include_str!("../../tests/stored/version-5/puzzle.toml");
    let text = stored.replace(r#"frame."]"#, r#"frame.", "Think."]"#);
    let lesson = Lesson::parse(&text).unwrap();
    let shown = |count| Vec::from_iter(lesson.puzzles()[0].shown_hints(count));
    assert_eq!(shown(2)[1].areas, [Area::spanning(Pos::new(3, 1), Pos::new(4, 2))]);
    assert_eq!(Vec::from_iter(shown(3).iter().map(|hint| &hint.text)), ["Crowd it.", "Think."]);
    for number in ["hint = 0", "hint = 3"] {
        let error = Lesson::parse(&stored.replace("hint = 2", number)).err().unwrap();
        assert!(error.to_string().contains("hint-areas"), "{error}");
    }
}

#[test]
fn a_huge_board_with_short_rows_opens_and_has_an_id_of_its_own() {
    let [one, other] = ["*+OO/+*OO", "*+OO/+*O."].map(|start| {
        let board = format!("{start}{}/{}", ".".repeat(100_000), "./".repeat(100_000));
        read("goal = { kind = 'vanish' }", &board).unwrap()
    });
    assert_ne!(one.id, other.id);
    let error = one.to_share(ShareOptions::default()).err().unwrap();
    assert!(error.to_string().contains("too large"), "{error}");
}

#[test]
fn any_past_wins_and_a_near_miss_is_counted() {
    let goal = "goal = { kind = 'become', generations = 1, cells = ['....', '.OO.', '.OO.'] }";
    let puzzle = read(goal, "++++/++++/++++/++++").unwrap();
    for corner in ["/.OO/.O.", "/.OO/..O", "/.O./.OO", "/..O/.OO"] {
        assert!(wins(&puzzle, &naive::drawn(corner)), "{corner}");
    }
    let row = naive::drawn("/OOO");
    assert!(!wins(&puzzle, &row));
    assert_eq!(
        puzzle.judge(&row).message,
        "2 dotted cells are dead and 1 cell is alive without a dot."
    );
    assert!(read(&goal.replace(".OO.", ".XX."), "++++").err().unwrap().contains(". and O"));
}

#[test]
fn a_circuit_that_fails_says_how() {
    let puzzle = read(
        "rule = 'WireWorld'\ngoal = { kind = 'reach', from = 5, within = 5 }",
        "..+++./~O+++#/..+++.",
    )
    .unwrap();
    let verdict = |wire: &str| puzzle.judge(&naive::drawn(wire).moved(Offset::new(2, 0)));
    assert_eq!(verdict("/OOO").message, "It arrived in generation 4, which is 1 too early.");
    let broken = verdict("/OO");
    assert!(broken.message.contains("gone by generation 3"), "{}", broken.message);
    assert_eq!(broken.highlight, Some(Area::of_cell(Pos::new(3, 1))));
}
