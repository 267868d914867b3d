//! One kind of object in the field guide: its picture, its rarity, and how it was found.

use bevy_egui::egui::{Align2, Rect, RichText, Ui, vec2};

use crate::{
    analysis::find_cycle,
    app::{
        boards::Placement,
        game::{
            field_guide::{GuideEntry, RuleGuide},
            replay::{self, ReplayRequest, SoupSource},
        },
        request::Request,
        ui::{
            app_access::AppAccess,
            form_factor::FormFactor,
            icons,
            list_items::{clickable_item, paint_name_below, paint_text_line},
            thumbnail,
        },
    },
    library::{self, Rarity},
    life::{Cells, Pattern, Rule},
    text::{excerpt, roughly, with_commas},
};

pub struct Card<'a> {
    pub apgcode: &'a str,
    pub rule: Rule,
    pub guide: &'a RuleGuide,
}

impl Card<'_> {
    pub fn show(&self, ui: &mut Ui, app: &mut AppAccess, width: f32) {
        let title = library::title_of(self.apgcode, self.rule);
        let response = clickable_item(ui, vec2(width, 114.0), &title, false);
        if ui.is_rect_visible(response.rect) {
            self.paint(ui, app, response.rect, &title);
        }
        let response = response.on_hover_ui(|ui| drop(ui.label(self.tooltip(&title))));
        if response.clicked()
            && let Some(soup) = self.soup()
        {
            replay(ui, app, ReplayRequest { soup, apgcode: Some(self.apgcode.into()) });
        }
    }

    fn entry(&self) -> Option<&GuideEntry> {
        self.guide.finds.get(self.apgcode)
    }

    /// Returns the soup to replay, which is one that the user has watched if there is any.
    fn soup(&self) -> Option<SoupSource> {
        let GuideEntry { soup, searched_soup, .. } = self.entry()?.clone();
        let searched = searched_soup.map(|soup| SoupSource::Catagolue(soup, self.rule));
        soup.map(SoupSource::Seeded).or(searched)
    }

    fn cells(&self) -> Cells {
        let named = library::named_object(self.apgcode).map(|named| named.cells.clone());
        named.or_else(|| library::cells_of(self.apgcode)).unwrap_or_default()
    }

    /// Returns Catagolue's rarity, or under another rule that in the user's own hunts.
    fn rarity(&self) -> Option<Rarity> {
        let own = || self.guide.objects.checked_div(self.entry()?.searched).map(Rarity::OneIn);
        Rarity::of(self.apgcode, self.rule).or_else(own)
    }

    fn paint(&self, ui: &Ui, app: &AppAccess, rect: Rect, title: &str) {
        let colours = app.colours();
        let cells = self.cells();
        let picture =
            Rect::from_min_size(rect.min + vec2(4.0, 4.0), vec2(rect.width() - 8.0, 62.0));
        let small = |text: String, colour| RichText::new(text).size(11.0).color(colour);
        let paint_shaded = |strength| {
            let shades =
                [colours.background, colours.background.lerp_to_gamma(colours.text, strength)];
            thumbnail::draw_with_colours(ui, shades, picture, cells.bounds(), cells.iter());
        };
        let (seen, searched) = self.entry().map_or((0, 0), |entry| (entry.count, entry.searched));
        match self.entry() {
            Some(_) if seen > 0 => drop(thumbnail::draw(
                ui,
                app.settings.theme(),
                picture,
                cells.bounds(),
                cells.iter(),
            )),
            Some(_) => paint_shaded(0.7),
            None => paint_shaded(0.17),
        }
        let corners = [
            (icons::EYE, seen, colours.accent, Align2::LEFT_TOP),
            (icons::MAGNIFYING_GLASS, searched, colours.weak, Align2::RIGHT_BOTTOM),
        ];
        for (icon, count, colour, corner) in corners.into_iter().filter(|corner| corner.1 > 0) {
            let at = corner.pos_in_rect(&picture.shrink2(vec2(3.0, 1.0)));
            paint_text_line(
                ui,
                at,
                corner,
                picture.width(),
                small(format!("{icon} {}", roughly(count.into())), colour),
            );
        }
        if let Some(rarity) = self.rarity() {
            let text = small(rarity.to_string().replace("rarer than", "<"), colours.weak);
            paint_text_line(
                ui,
                picture.center_bottom() + vec2(0.0, 2.0),
                Align2::CENTER_TOP,
                rect.width(),
                text,
            );
        }
        let name =
            if self.entry().is_some() { RichText::new(title) } else { RichText::new(title).weak() };
        paint_name_below(ui, picture.translate(vec2(0.0, 13.0)), name);
    }

    fn tooltip(&self, title: &str) -> String {
        let cycle = find_cycle(&Pattern::from(self.cells()).with_rule(self.rule), 256);
        let behaviour = cycle.map(|cycle| format!(": {}", cycle.plain_description()));
        let mut lines =
            vec![format!("{title}{}", behaviour.unwrap_or_default()), excerpt(self.apgcode)];
        match self.entry() {
            None => lines.push("Not found yet".into()),
            Some(entry) => lines.push(format!(
                "You have seen {} arise, and hunts have found {}",
                with_commas(entry.count),
                with_commas(entry.searched)
            )),
        }
        lines.extend(self.soup().map(|soup| match soup {
            SoupSource::Seeded(soup) => {
                format!("Click to replay the soup with the seed {}", soup.seed)
            }
            SoupSource::Catagolue(soup, _) => format!("Click to replay {soup}"),
        }));
        lines.join("\n")
    }
}

pub fn replay(ui: &Ui, app: &mut AppAccess, request: ReplayRequest) {
    app.settings.panel_open &= !FormFactor::of(ui).is_compact();
    app.run_with(replay::replay, (request, Placement::TakeOver));
}
