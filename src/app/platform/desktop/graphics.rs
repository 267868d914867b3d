//! Chooses between Vulkan and OpenGL, and says why if the window cannot be drawn.

use std::sync::Arc;

use bevy::{
    app::PluginGroupBuilder,
    prelude::*,
    render::{
        RenderPlugin,
        error_handler::{ErrorType, RenderError, RenderErrorHandler, RenderErrorPolicy},
        renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper},
        settings::{RenderCreation, WgpuSettings},
    },
    tasks::block_on,
    winit::DisplayHandleWrapper,
};
use wgpu::{Backends, DeviceDescriptor, Instance, InstanceDescriptor};

use crate::cli::print_message;

/// Returns Bevy's plugins, with the renderer that suits this machine.
pub fn with_renderer(plugins: PluginGroupBuilder) -> PluginGroupBuilder {
    explain_missing_graphics();
    plugins.disable::<RenderPlugin>().add_after::<RenderPlugin>(RendererPlugin)
}

struct RendererPlugin;

impl Plugin for RendererPlugin {
    fn build(&self, app: &mut App) {
        let usual = Backends::from_env().unwrap_or(Backends::all()) - Backends::GL;
        // Windows and macOS always have a graphics interface of their own.
        let needs_opengl = cfg!(target_os = "linux") && !has_adapter(usual);
        let opengl = needs_opengl.then(|| opengl(app.world().resource())).flatten();
        let render_creation =
            opengl.unwrap_or(WgpuSettings { backends: Some(usual), ..default() }.into());
        app.add_plugins(RenderPlugin { render_creation, ..default() });
        app.insert_resource(RenderErrorHandler(exit_without_graphics));
    }
}

fn has_adapter(backends: Backends) -> bool {
    let instance = Instance::new(InstanceDescriptor {
        backends,
        ..InstanceDescriptor::new_without_display_handle()
    });
    block_on(instance.request_adapter(&default())).is_ok()
}

/// Opens an OpenGL device. Bevy would do so without the display, and then could not show a frame.
fn opengl(DisplayHandleWrapper(display): &DisplayHandleWrapper) -> Option<RenderCreation> {
    let descriptor = InstanceDescriptor::new_with_display_handle(Box::new(display.clone()));
    let instance = Instance::new(InstanceDescriptor { backends: Backends::GL, ..descriptor });
    let adapter = block_on(instance.request_adapter(&default())).ok()?;
    let wanted = DeviceDescriptor { required_limits: adapter.limits(), ..default() };
    let (device, queue) = block_on(adapter.request_device(&wanted)).ok()?;
    Some(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}

/// Replaces Bevy's panic for a missing display, graphics adapter or keyboard library with advice.
fn explain_missing_graphics() {
    let default_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or_default();
        let source_file = panic.location().map_or("", |location| location.file());
        let advice = if message.contains("Failed to build event loop") {
            "there is no display to open a window on. Start it from a desktop session, or check DISPLAY and WAYLAND_DISPLAY"
        } else if message.contains("Unable to find a GPU")
            || message.contains("Failed to create wgpu surface")
        {
            "no graphics adapter was found. Update your graphics driver; on Linux, install libvulkan1 and mesa-vulkan-drivers, or libegl1 for OpenGL"
        } else if source_file.contains("xkbcommon") {
            "a keyboard library is missing. Install libxkbcommon-x11-0"
        } else {
            return default_hook(panic);
        };
        print_message(format_args!(
            "{advice}.\nThe subcommands run, identify, render and lesson need no window."
        ));
        std::process::exit(1);
    }));
}

/// Says why nothing more can be drawn, and exits. Dropping the app then makes the last save.
fn exit_without_graphics(
    error: &RenderError,
    world: &mut World,
    _: &mut World,
) -> RenderErrorPolicy {
    // Bevy asks again in each frame until the app has exited.
    if world.resource::<Messages<AppExit>>().is_empty() {
        let cause = match error.ty {
            ErrorType::DeviceLost => {
                "the graphics device was lost, as it is when its driver restarts"
            }
            ErrorType::OutOfMemory => "the graphics device ran out of memory",
            _ => "the graphics driver refused to draw",
        };
        print_message(format_args!(
            "{cause}. Saving your boards, which come back at the next start"
        ));
        world.write_message(AppExit::error());
    }
    RenderErrorPolicy::StopRendering
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_ends_the_app_once_and_with_an_error() {
        let mut app = App::new();
        let error =
            RenderError { ty: ErrorType::DeviceLost, description: String::new(), source: None };
        for _ in 0..2 {
            exit_without_graphics(&error, app.world_mut(), &mut World::new());
        }
        assert_eq!(app.world().resource::<Messages<AppExit>>().len(), 1);
        assert_eq!(app.should_exit(), Some(AppExit::error()));
    }
}
