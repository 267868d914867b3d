//! The Guide page: the field guide of a rule, and the hunts through soups that fill it.

mod card;

use std::{cmp::Reverse, collections::BTreeSet};

use bevy_egui::egui::{ComboBox, RichText, Ui, vec2};
use card::Card;

use crate::{
    analysis::ObjectKind,
    app::{
        boards::Purpose,
        game::{
            FieldGuide,
            field_guide::{LongLivedSoup, RuleGuide},
            replay::{ReplayRequest, SoupSource},
            search::{self, RunningSearch},
            watch::{self, COMMON_KINDS},
        },
        request::Request,
        ui::{
            app_access::AppAccess, drop_down, form_factor::FormFactor, icons,
            list_items::thumbnail_row, widgets,
        },
    },
    library::{self, RARITY_CREDIT, Rarity},
    life::{NAMED_RULES, Rule, SoupSymmetry, Symmetry},
    text::{counted, with_commas},
};

const COLUMNS: usize = 3;
const GAP: f32 = 4.0;
/// The shelf shows this many more kinds at a time.
const SHELF_PAGE: usize = 60;

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Hundred,
    Shelf,
    Longest,
}

#[derive(Default)]
pub struct GuidePageState {
    /// The rule whose guide is open, and the board's rule when that was chosen.
    rule: Rule,
    board_rule: Rule,
    section: Section,
    symmetry: SoupSymmetry,
    more_shelf_pages: usize,
}

pub fn show(ui: &mut Ui, app: &mut AppAccess, state: &mut GuidePageState) {
    let board_rule =
        Some(app.grid().ruleset().rule.without_history()).filter(|&rule| rule.has_objects());
    let board_rule = board_rule.unwrap_or_default();
    if std::mem::replace(&mut state.board_rule, board_rule) != board_rule {
        state.rule = board_rule;
    }
    let guides = app.get::<FieldGuide>();
    ui.horizontal(|ui| {
        ui.heading("Field guide");
        widgets::right_aligned(ui, |ui| {
            ui.add_space(8.0);
            ui.colored_label(app.colours().accent, guides.progress_text(state.rule))
        });
    });
    rule_menu(ui, guides, state);
    // On a phone, the finds need this room.
    if guides.under(state.rule).soups == 0 {
        widgets::note(
            ui,
            "A soup is a patch of random cells. A hunt tries thousands of them, and brings what they leave.",
        );
    }
    hunt_buttons(ui, app, state);
    ui.collapsing("Options", |ui| options(ui, app, state));

    let rule = state.rule;
    let guide = guides.under(rule);
    let longest = (Section::Longest, "Longest-lived", "The soups that took longest to settle");
    if rule == Rule::LIFE {
        let hundred = (Section::Hundred, "Top 100", "The hundred commonest objects");
        widgets::choice_buttons(
            ui,
            &mut state.section,
            [hundred, (Section::Shelf, "Rarer", "Anything rarer than those"), longest],
        );
    } else {
        let mut shows_longest = state.section == Section::Longest;
        widgets::choice_buttons(
            ui,
            &mut shows_longest,
            [
                (false, "Objects", "All that you have found under this rule"),
                (true, longest.1, longest.2),
            ],
        );
        if shows_longest != (state.section == Section::Longest) {
            state.section = if shows_longest { Section::Longest } else { Section::Hundred };
        }
    }
    match state.section {
        Section::Longest => longest_lived(ui, app, guide, rule),
        Section::Hundred if rule == Rule::LIFE => hundred_commonest(ui, app, guide),
        _ => shelf(ui, app, guide, state),
    }
}

/// Lets the user open the guide of another rule, once there is one.
fn rule_menu(ui: &mut Ui, guides: &FieldGuide, state: &mut GuidePageState) {
    let [life, board, open] =
        [Rule::LIFE, state.board_rule, state.rule].map(|rule| rule.to_string());
    let others: BTreeSet<&str> =
        guides.rules().chain([&*board]).filter(|&rule| rule != life).collect();
    if others.is_empty() {
        return;
    }
    let menu =
        ComboBox::from_id_salt("guide").width(200.0).truncate().selected_text(state.rule.title());
    let options = [&*life].into_iter().chain(others).map(|notation| {
        let name = NAMED_RULES.iter().find(|named| named.1 == notation);
        (notation, name.map_or(notation, |named| named.0), "")
    });
    let (menu, chosen) =
        widgets::labelled_row(ui, "Rule", |ui| drop_down::show(ui, menu, &*open, options));
    widgets::with_name(menu, "The guide's rule", "");
    state.rule = chosen.and_then(|notation| notation.parse().ok()).unwrap_or(state.rule);
}

fn hunt_buttons(ui: &mut Ui, app: &mut AppAccess, state: &GuidePageState) {
    let running = app.try_get::<RunningSearch>().filter(|running| running.rule == state.rule);
    let is_compact = FormFactor::of(ui).is_compact();
    ui.horizontal(|ui| {
        let (text, tooltip) = match running {
            Some(_) => (format!("{}  Pause the hunt", icons::PAUSE), "Stop searching for now"),
            None => (
                format!("{}  Go hunting", icons::MAGNIFYING_GLASS),
                "Search soups at full speed, in the background",
            ),
        };
        if ui.add(widgets::primary_button(app, text)).on_hover_text(tooltip).clicked() {
            match running {
                Some(_) => app.run(search::pause),
                None => app.run_with(search::go_hunting, (state.rule, state.symmetry)),
            }
            app.settings.panel_open &= !is_compact || running.is_some();
        }
        if widgets::button(
            ui,
            icons::EYE,
            "Watch soups",
            "Watch one soup after another, and see things arise yourself",
        ) {
            app.run_with(watch::watch_soups, state.rule);
            app.settings.panel_open &= !is_compact;
        }
    });
    if let Some(running) = app.try_get::<RunningSearch>()
        && let Some(Purpose::Search(progress)) =
            app.boards().get(running.board).map(|board| &board.details.purpose)
    {
        let soups = match progress.symmetry.group() {
            Symmetry::None => counted(progress.soups, "soup"),
            _ => format!("{} with symmetry {}", counted(progress.soups, "soup"), progress.symmetry),
        };
        widgets::note(ui, format!("Hunting under {}: {soups}", running.rule.title()));
    }
}

fn options(ui: &mut Ui, app: &mut AppAccess, state: &mut GuidePageState) {
    let name_of = |symmetry: SoupSymmetry| match symmetry.group() {
        Symmetry::None => "None (C1)",
        _ => symmetry.name(),
    };
    let menu =
        ComboBox::from_id_salt("symmetry").width(140.0).selected_text(name_of(state.symmetry));
    let symmetries =
        SoupSymmetry::ALL.into_iter().map(|symmetry| (symmetry, name_of(symmetry), ""));
    let (menu, chosen) = widgets::labelled_row(ui, "Symmetry", |ui| {
        drop_down::show(ui, menu, state.symmetry, symmetries)
    });
    widgets::with_name(menu, "The symmetry of a hunt's soups, as Catagolue names it", "");
    state.symmetry = chosen.unwrap_or(state.symmetry);
    if let Some(running) = app.try_get::<RunningSearch>().filter(|_| chosen.is_some()) {
        app.run_with(search::go_hunting, (running.rule, state.symmetry));
    }
    ui.checkbox(&mut app.settings.stop_at_rare_finds, "Stop watching at a rare find")
        .on_hover_text(format!("Under Life, anything but the {COMMON_KINDS} commonest"));
    ui.checkbox(&mut app.settings.announce_finds, "Announce what I see first");
}

fn hundred_commonest(ui: &mut Ui, app: &mut AppAccess, guide: &RuleGuide) {
    let kinds = library::common_objects();
    let seen = kinds
        .iter()
        .filter(|kind| guide.finds.get(kind.apgcode).is_some_and(|entry| entry.count > 0));
    let (eye, glass) = (icons::EYE, icons::MAGNIFYING_GLASS);
    widgets::note(
        ui,
        format!("{eye} You saw it arise ({} so far)    {glass} A hunt found it", seen.count()),
    );
    let (common, rare) = kinds.split_at(COMMON_KINDS);
    for (title, kinds) in [("Common", common), ("Rare", rare)] {
        widgets::section_heading(ui, title);
        cards(ui, app, guide, Rule::LIFE, &Vec::from_iter(kinds.iter().map(|kind| kind.apgcode)));
    }
    widgets::note(
        ui,
        format!(
            "“1 in 3” means a third of all the objects that soups without symmetry leave, by {RARITY_CREDIT}."
        ),
    );
}

fn shelf(ui: &mut Ui, app: &mut AppAccess, guide: &RuleGuide, state: &mut GuidePageState) {
    let is_on_shelf =
        |apgcode: &&str| !matches!(Rarity::of(apgcode, state.rule), Some(Rarity::OneIn(_)));
    let mut kinds: Vec<&str> = guide.finds.keys().map(String::as_str).filter(is_on_shelf).collect();
    kinds.sort_by_cached_key(|&apgcode| {
        (Reverse(ObjectKind::of(apgcode)), guide.finds[apgcode].searched)
    });
    let note = match state.rule == Rule::LIFE {
        _ if kinds.is_empty() => "Nothing here yet. Go hunting!".into(),
        true => format!(
            "{} rarer than the top 100, in soups without symmetry.",
            counted(kinds.len() as u64, "kind")
        ),
        false => "Rarity is among all that your hunts have found under this rule.".into(),
    };
    widgets::note(ui, note);
    let shown = kinds.len().min((state.more_shelf_pages + 1) * SHELF_PAGE);
    cards(ui, app, guide, state.rule, &kinds[..shown]);
    if shown < kinds.len() && ui.button("Show more").clicked() {
        state.more_shelf_pages += 1;
    }
}

fn cards(ui: &mut Ui, app: &mut AppAccess, guide: &RuleGuide, rule: Rule, apgcodes: &[&str]) {
    let width = (ui.available_width() - GAP * (COLUMNS - 1) as f32) / COLUMNS as f32;
    ui.spacing_mut().item_spacing = vec2(GAP, GAP);
    for row in apgcodes.chunks(COLUMNS) {
        ui.horizontal(|ui| {
            row.iter().for_each(|apgcode| Card { apgcode, rule, guide }.show(ui, app, width));
        });
    }
}

fn longest_lived(ui: &mut Ui, app: &mut AppAccess, guide: &RuleGuide, rule: Rule) {
    widgets::note(
        ui,
        format!(
            "Of the {} that your hunts have tried, these took longest to settle.",
            counted(guide.soups, "soup")
        ),
    );
    for (place, LongLivedSoup { lifespan, soup }) in (1..).zip(&guide.longest) {
        let cells = soup.cells();
        let texts = [&*format!("{} generations", with_commas(*lifespan)), &soup.to_string()];
        let row = thumbnail_row(
            ui,
            app,
            || cells.iter().copied(),
            texts,
            RichText::new(format!("#{place}")).weak(),
            false,
        );
        if row.on_hover_text("Play this soup").clicked() {
            card::replay(
                ui,
                app,
                ReplayRequest { soup: SoupSource::Catagolue(soup.clone(), rule), apgcode: None },
            );
        }
    }
}
