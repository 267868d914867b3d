//! Tests that notices come one at a time, clear of their subject.

use egui_kittest::kittest::Queryable;

use super::{
    panels::{middle_of, open},
    *,
};
use crate::{
    app::{files::page_input, notices::Notice, platform::PageInput, view::View},
    life::Area,
};

#[test]
fn each_of_several_notices_is_shown_alone_for_long_enough_to_read() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    let texts = ["The first notice", "The second notice", "The third notice"];
    window
        .state_mut()
        .request(|commands| texts.into_iter().for_each(|text| commands.queue(Notice::info(text))));
    window.state_mut().request(|commands| commands.queue(Notice::problem("Stays").persistent()));
    let mut seconds = [0.0; 3];
    for _ in 0..500 {
        window.step();
        let shown =
            Vec::from_iter((0..3).filter(|&index| window.query_by_label(texts[index]).is_some()));
        assert!(shown.len() <= 1, "{shown:?}");
        shown.into_iter().for_each(|index| seconds[index] += FRAME.as_secs_f64());
    }
    assert!(seconds.iter().all(|&shown| shown > 1.4), "{seconds:?}");
    assert_eq!(window.state().notices(), "Stays");
    window.get_by_label_contains("Stays");
}

#[test]
fn a_notice_keeps_off_its_subject() {
    let mut window = open(Game::with(Cells::default()), 1.0);
    let Area { min, max } = window.state().get::<View>().current.visible_area();
    for y in min.y..=max.y {
        let cell = Pos::new(min.x.midpoint(max.x), y);
        let notice = Notice::info("New: Block").about(Some(Area::of_cell(cell)));
        window.state_mut().request(|commands| commands.queue(notice));
        window.run_steps(3);
        let toast = window.get_by_label("New: Block").rect().expand(9.0);
        assert!(!toast.contains(middle_of(&window, cell)), "{cell:?}");
    }
}

#[test]
fn nothing_calls_work_safe_while_the_browser_does_not_keep_it() {
    for problem in [Some("Storage is full"), None] {
        let mut game = Game::with(Cells::default());
        for report in [Some("Storage is full"), problem] {
            let input = PageInput::StorageProblem(report.map(String::from));
            game.request(|commands| page_input::handle(input, commands));
        }
        game.drag(&[(0, 0), (3, 0)]);
        game.open("pulsar");
        assert_eq!(game.notices().contains("is safe"), problem.is_none());
        game.show_tab(0);
        game.close_board();
        assert_eq!(game.notices().contains("is kept"), problem.is_none());
        assert_eq!(game.notices().contains("full"), problem.is_some());
    }
}
