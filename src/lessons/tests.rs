use super::*;
use crate::{
    life::{Offset, Pos, naive},
    progress::Progress,
};

fn wins(challenge: &Challenge, placed: &Cells) -> bool {
    challenge.judge(placed, &Progress::default()).won
}

#[test]
fn each_stored_solution_wins_and_doing_nothing_loses() {
    assert!(challenges().count() >= 10);
    for challenge in challenges() {
        assert!(wins(challenge, &challenge.board.solution), "{}", challenge.title);
        assert!(!wins(challenge, &Cells::default()), "{}", challenge.title);
        assert!(!challenge.hint.is_empty());
    }
    assert!(matches!(tour(), Some(Lesson::Tour(tour)) if tour.steps.len() == 6));
}

#[test]
fn any_valid_solution_wins_and_no_invalid_one() {
    let still_life = challenges().next().unwrap();
    let at_site = |picture| naive::drawn(picture).moved(still_life.site.min - Pos::ORIGIN);
    assert!(wins(still_life, &at_site(".O./O.O/.O.")));
    assert!(!wins(still_life, &at_site("OO/O.")), "it changes once");
    assert!(!wins(still_life, &at_site(".OO./O..O/O..O/.OO.")), "too many cells");
    assert!(!wins(still_life, &at_site("OO/OO").moved(Offset::new(-1, 0))), "outside the site");
}

#[test]
fn a_teachers_mistakes_are_named() {
    let lesson = |goal: &str, board: &str| {
        format!(
            "version = 1\ntitle = 'T'\n[challenge]\nbrief = 'B'\ncells = 3\ngoal = {{ kind = '{goal}' }}\nboard = '{board}'"
        )
    };
    assert!(Lesson::parse(&lesson("vanish", "O++")).is_ok());
    for (text, cause) in [
        (lesson("fly", "++"), "line 6"),
        (lesson("vanish", "+x"), "'x'"),
        (lesson("vanish", "OO"), "no +"),
        (lesson("vanish", "+O+"), "rectangle"),
        (lesson("protect", "++"), "target"),
        ("version = 2\nnovelty = 1".into(), "newer"),
        ("title = 'T'".into(), "version"),
    ] {
        let message = Lesson::parse(&text).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
