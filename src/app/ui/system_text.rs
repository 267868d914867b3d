//! Has the platform draw the characters that the built-in fonts lack, wherever a panel shows them.

use std::{collections::HashMap, hash::Hash, mem::take, sync::Arc};

use bevy_egui::egui::{
    Color32, Context, Galley, LayerId, Plugin, Rect, Shape, TextBuffer, TextEdit, TextStyle,
    TextureHandle, TextureOptions, Ui, Vec2, emath::GuiRounding, epaint::TextShape, pos2,
    text::LayoutJob,
};

use crate::app::{
    fonts::{self, Gap},
    platform::system_fonts,
};

/// Returns a one-line text field, whose cursor keeps to the text in any script.
pub fn text_field(text: &mut String) -> TextEdit<'_> {
    // The closure captures nothing, so leaking it takes no memory.
    TextEdit::singleline(text).layouter(Box::leak(Box::new(|ui: &Ui, text: &dyn TextBuffer, _| {
        let job = field_job(ui, text, TextStyle::Body, f32::INFINITY);
        lay_out_field(ui, LayoutJob { break_on_newline: false, ..job })
    })))
}

/// Returns a text field of several lines, in the monospace font.
pub fn text_area(text: &mut String) -> TextEdit<'_> {
    let layouter = |ui: &Ui, text: &dyn TextBuffer, width| {
        lay_out_field(ui, field_job(ui, text, TextStyle::Monospace, width))
    };
    TextEdit::multiline(text).font(TextStyle::Monospace).layouter(Box::leak(Box::new(layouter)))
}

fn field_job(ui: &Ui, text: &dyn TextBuffer, style: TextStyle, width: f32) -> LayoutJob {
    let colour = ui.visuals().widgets.inactive.text_color();
    let job = LayoutJob::simple(text.as_str().into(), style.resolve(ui.style()), colour, width);
    LayoutJob { keep_trailing_whitespace: true, ..job }
}

fn lay_out_field(ui: &Ui, job: LayoutJob) -> Arc<Galley> {
    if !needs_system_fonts(ui, &job) {
        return ui.fonts_mut(|fonts| fonts.layout_job(job));
    }
    let plugin = ui.ctx().plugin::<SystemText>();
    let mut plugin = plugin.lock();
    let (galley, gaps) = plugin.lay_out(ui, job);
    plugin.fields.push((galley.job.clone(), gaps));
    galley
}

fn needs_system_fonts(context: &Context, job: &LayoutJob) -> bool {
    !job.text.is_ascii()
        && job.sections.iter().any(|section| {
            let text = &job.text[section.byte_range.start.0..section.byte_range.end.0];
            let family = &section.format.font_id.family;
            context.fonts_mut(|fonts| fonts::needs_system_fonts(fonts, family, text))
        })
}

/// An egui plugin that goes through each pass's texts, and fills in what the built-in fonts lack.
#[derive(Default)]
pub struct SystemText {
    /// This pass's text fields, which are already laid out with gaps.
    fields: Vec<(Arc<LayoutJob>, Vec<Gap>)>,
    /// These two are keyed by the text and the bits of the font size.
    widths: PassCache<(String, u32), f32>,
    textures: PassCache<(String, u32, Color32), (TextureHandle, Rect)>,
}

impl Plugin for SystemText {
    fn debug_name(&self) -> &'static str {
        "system text"
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        // egui offers the shapes only by removing them. They go back in order, as a single layer.
        let order: Vec<LayerId> = ui.memory(|memory| memory.layer_ids().collect());
        let mut shapes = ui.graphics_mut(|layers| layers.drain(&order, &Default::default()));
        for clipped in &mut shapes {
            self.fill_in(ui, &mut clipped.shape, clipped.clip_rect);
        }
        ui.graphics_mut(|layers| {
            let layer = layers.entry(LayerId::background());
            for clipped in shapes {
                layer.add(clipped.clip_rect, clipped.shape);
            }
        });
        self.fields.clear();
        self.widths.end_pass();
        self.textures.end_pass();
    }
}

impl SystemText {
    fn lay_out(&mut self, context: &Context, job: LayoutJob) -> (Arc<Galley>, Vec<Gap>) {
        let scale = context.pixels_per_point();
        let width_of = |text: &str, size: f32| {
            let size = size * scale;
            let measure = || system_fonts::width(text, size);
            self.widths.get((text.into(), size.to_bits()), measure) / scale
        };
        context.fonts_mut(|fonts| fonts::lay_out(fonts, job, width_of))
    }

    fn fill_in(&mut self, context: &Context, shape: &mut Shape, clip: Rect) {
        match shape {
            Shape::Vec(shapes) => {
                shapes.iter_mut().for_each(|shape| self.fill_in(context, shape, clip));
            }
            Shape::Text(text) if needs_system_fonts(context, &text.galley.job) => {
                let field = self.fields.iter().position(|f| Arc::ptr_eq(&f.0, &text.galley.job));
                let gaps;
                match field {
                    Some(index) => gaps = self.fields.swap_remove(index).1,
                    None => (text.galley, gaps) = self.lay_out(context, job_within(&text.galley)),
                }
                let is_in_sight = |gap: &&Gap| {
                    clip.y_range().expand(2.0 * gap.font_size).contains(text.pos.y + gap.origin.y)
                };
                let images = gaps.iter().filter(is_in_sight);
                let mut shapes = vec![Shape::Text(text.clone())];
                shapes.extend(images.map(|gap| self.image(context, text, gap)));
                *shape = Shape::Vec(shapes);
            }
            _ => {}
        }
    }

    fn image(&mut self, context: &Context, text: &TextShape, gap: &Gap) -> Shape {
        let own = Some(gap.colour).filter(|&colour| colour != Color32::PLACEHOLDER);
        let colour = text.override_text_color.or(own).unwrap_or(text.fallback_color);
        let [red, green, blue, alpha] = colour.to_srgba_unmultiplied();
        let opaque = Color32::from_rgb(red, green, blue);
        let scale = context.pixels_per_point();
        let size = gap.font_size * scale;
        let (texture, rect) = self.textures.get((gap.text.clone(), size.to_bits(), opaque), || {
            // A line that is too wide for a texture is drawn at a lower resolution.
            let room = 0.9 * context.input(|input| input.max_texture_side) as f32;
            let shrink = (room / system_fonts::width(&gap.text, size)).min(1.0);
            let drawn = fonts::draw(&gap.text, size * shrink, opaque);
            let extent = Vec2::from(drawn.image.size.map(|side| side as f32));
            let rect = Rect::from_min_size(drawn.offset.to_pos2(), extent) / (scale * shrink);
            (context.load_texture("system text", drawn.image, TextureOptions::LINEAR), rect)
        });
        let origin = text.pos.round_to_pixels(scale) + gap.origin.to_vec2().round_to_pixels(scale);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        let tint = Color32::from_white_alpha(alpha).gamma_multiply(text.opacity_factor);
        Shape::image(texture.id(), rect.translate(origin.to_vec2()), whole, tint)
    }
}

/// Returns the galley's job. If it wrapped, it may not get wider, because its widget has that width.
fn job_within(galley: &Galley) -> LayoutJob {
    let mut job = (*galley.job).clone();
    if galley.rows.iter().rev().skip(1).any(|row| !row.ends_with_newline) {
        job.wrap.max_width = galley.size().x;
    }
    job
}

/// Keeps each value for as long as every pass asks for it.
struct PassCache<K, V> {
    current: HashMap<K, V>,
    previous: HashMap<K, V>,
}

impl<K, V> Default for PassCache<K, V> {
    fn default() -> Self {
        Self { current: HashMap::new(), previous: HashMap::new() }
    }
}

impl<K: Hash + Eq, V: Clone> PassCache<K, V> {
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> V {
        let entry = self.current.entry(key);
        entry.or_insert_with_key(|key| self.previous.remove(key).unwrap_or_else(make)).clone()
    }

    fn end_pass(&mut self) {
        self.previous = take(&mut self.current);
    }
}
