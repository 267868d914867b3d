//! Tests that follow tours through the real systems.

use super::{puzzles::*, *};
use crate::{
    app::{
        game::{
            self, ActiveTour, PuzzleAttempt,
            tour::{self, StepStatus},
        },
        view::View,
    },
    lessons::{self, Lesson, TourTask},
    library,
};

impl Game {
    fn standing(&self) -> (usize, StepStatus) {
        (self.get::<ActiveTour>().step_index, self.get::<ActiveTour>().status.clone())
    }

    fn do_the_steps_task(&mut self) {
        let tour = self.get::<ActiveTour>().tour.clone();
        let step = &tour.steps[self.standing().0];
        match step.until {
            TourTask::ChangeSpeed => self.set_speed(9.0),
            TourTask::Step => self.step(1),
            TourTask::Make(_) => {
                self.click_cells(&step.board.as_ref().unwrap().buildable.without(&self.cells()));
                self.change(Playback::play);
            }
            TourTask::Explain => {
                self.run(explain::toggle);
                self.step(2);
            }
            TourTask::Rewind => self.run_with(playback::seek, 3),
            TourTask::UseLibrary => {
                self.run_with(new::open_entry, library::find("pulsar").unwrap())
            }
        }
        // While the board plays, the real clock spaces out the censuses. Pausing gets one at once.
        self.wait(4.0);
        if self.standing().1 == StepStatus::Waiting {
            self.change(Playback::pause);
            self.wait(0.2);
        }
    }
}

#[test]
fn the_welcome_and_the_tour_come_back_at_any_step() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = Game::launch(&[], Some(folder.path())).restart(&[]);
    assert!(game.has::<game::Welcome>());
    game.begin(lessons::tour().unwrap());
    for index in 0..8 {
        game = game.restart(&[]);
        assert_eq!(
            (game.standing(), game.tabs()),
            ((index, StepStatus::Waiting), vec![">Tour".into()])
        );
        game.wait(1.0);
        game.do_the_steps_task();
        let cells = game.cells();
        game = game.restart(&["--paused"]);
        assert_eq!((game.standing(), game.cells()), ((index, StepStatus::Done), cells));
        game.run(game::continue_tour);
    }
    assert!(game.has::<PuzzleAttempt>() && game.tabs().len() == 1);
}

#[test]
fn each_step_of_a_tour_waits_for_its_task_and_never_plays_on_an_empty_screen() {
    for lesson in
        [lessons::tour().unwrap(), stored("version-1/tour.toml"), stored("version-2/tour.toml")]
    {
        let Lesson::Tour(tour) = lesson.clone() else { unreachable!() };
        let mut game = Game::launch(&[], None);
        game.begin(lesson);
        for index in 0..tour.steps.len() {
            game.wait(3.0);
            assert_eq!(game.standing(), (index, StepStatus::Waiting));
            game.do_the_steps_task();
            assert_eq!(game.standing(), (index, StepStatus::Done));
            game.change(Playback::play);
            game.wait(40.0);
            let visible = game.get::<View>().current.visible_area();
            assert!(!game.cells().within(visible).is_empty(), "step {index}");
            game.run(game::continue_tour);
        }
        let puzzle =
            game.world().get_resource::<PuzzleAttempt>().map(|attempt| &attempt.puzzle.title);
        let first = lessons::puzzles().next().filter(|_| tour.ends_at_first_puzzle);
        assert!(!game.has::<ActiveTour>() && puzzle == first.map(|first| &first.title));
    }
}

#[test]
fn each_rule_does_to_its_marked_cell_what_the_tour_says() {
    let Some(Lesson::Tour(tour)) = lessons::tour() else { unreachable!() };
    let fates = tour.steps.iter().filter(|step| step.until == TourTask::Step).map(|step| {
        let sketch = step.board.as_ref().unwrap();
        let cell = sketch.target.unwrap();
        let next = naive::step(&sketch.live.clone().into()).into_live();
        let is_alive = sketch.live.contains(cell.min);
        let neighbours = sketch.live.within(cell.grown(1)).population() - u64::from(is_alive);
        (is_alive, neighbours, next.contains(cell.min))
    });
    assert_eq!(
        Vec::from_iter(fates),
        [(true, 1, false), (true, 3, true), (true, 4, false), (false, 3, true)]
    );
}

#[test]
fn four_of_the_gliders_five_cells_lead_to_a_retry_that_keeps_them() {
    let mut game = Game::with(naive::drawn(naive::ACORN));
    game.begin(lessons::tour().unwrap());
    while game.get::<ActiveTour>().step().until != TourTask::Make("xq4_153".into()) {
        game.run(game::continue_tour);
    }
    let guide = game.get::<ActiveTour>().step().board.as_ref().unwrap().buildable.clone();
    for forgotten in guide.iter() {
        let four = guide.without(&Cells::from_iter([forgotten]));
        game.run(new::clear);
        game.click_cells(&four);
        game.step(6);
        game.wait(0.2);
        assert_eq!(
            game.standing().1,
            StepStatus::WentWrong("The outline still had 1 empty cell.".into())
        );
        game.run(tour::retry_step);
        assert_eq!(
            (game.cells(), game.generation(), game.standing().1),
            (four, 0, StepStatus::Waiting)
        );
    }
    game.do_the_steps_task();
    assert_eq!(game.standing().1, StepStatus::Done);
    game.run(tabs::go_back);
    assert_eq!(game.cells(), naive::drawn(naive::ACORN));
}

#[test]
fn the_tour_goes_back_to_each_step_with_its_own_board() {
    let mut game = Game::with(Cells::default());
    game.begin(lessons::tour().unwrap());
    let tour = game.get::<ActiveTour>().tour.clone();
    (1..tour.steps.len()).for_each(|_| game.run(game::continue_tour));
    for (index, step) in tour.steps.iter().enumerate().rev().skip(1) {
        game.run(tour::go_back_a_step);
        assert_eq!(game.standing(), (index, StepStatus::Waiting));
        assert_eq!(game.grid().recording().start().into_live(), step.board.as_ref().unwrap().live);
    }
}
