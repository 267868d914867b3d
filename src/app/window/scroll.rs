//! Tells a wheel, which zooms, from a trackpad, which pans.
//!
//! egui gets a wheel's movement in lines, and a trackpad's in points. Only macOS and Wayland report
//! the two in that way. X11 and Windows give lines for both, and a browser gives pixels for both.

use bevy_egui::egui::{MouseWheelUnit, Vec2, vec2};
use winit::event::MouseScrollDelta;

use crate::app::platform::{IS_DESKTOP, is_mac};

const POINTS_PER_LINE: f32 = 40.0;
/// Browsers report a notch as 74 to 120 points, and fewer when the page is zoomed in.
const POINTS_PER_NOTCH: f32 = 100.0;
const SMALLEST_NOTCH: f32 = 36.0;
/// Scrolling that follows a trackpad's within this many seconds is the trackpad's too.
const GESTURE_SECONDS: f64 = 0.5;

pub struct ScrollTranslator {
    pub is_in_browser: bool,
    /// The time, in seconds, until which scrolling is assumed to come from a trackpad.
    trackpad_until: f64,
}

impl Default for ScrollTranslator {
    fn default() -> Self {
        Self { is_in_browser: !IS_DESKTOP, trackpad_until: 0.0 }
    }
}

impl ScrollTranslator {
    pub fn translate(
        &mut self,
        delta: MouseScrollDelta,
        scale: f32,
        seconds: f64,
    ) -> (MouseWheelUnit, Vec2) {
        let (points, lines, is_trackpad) = match delta {
            MouseScrollDelta::PixelDelta(by) => {
                let points = vec2(by.x as f32, by.y as f32) / scale;
                // Fingers set off slowly and seldom straight, but a notch is one large step.
                let is_notch = points.x == 0.0 && points.y.abs() >= SMALLEST_NOTCH;
                (points, points / POINTS_PER_NOTCH, !(self.is_in_browser && is_notch))
            }
            MouseScrollDelta::LineDelta(x, y) => {
                // A wheel moves by whole eighths of a line.
                let is_uneven = [x, y].iter().any(|lines| (8.0 * lines).fract() != 0.0);
                (vec2(x, y) * POINTS_PER_LINE, vec2(x, y), is_uneven && !is_mac())
            }
        };
        if is_trackpad || seconds < self.trackpad_until {
            self.trackpad_until = seconds + GESTURE_SECONDS;
            (MouseWheelUnit::Point, points)
        } else {
            (MouseWheelUnit::Line, lines)
        }
    }
}
