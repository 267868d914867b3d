//! Bindings to the functions of the scripts in `assets/web`, where each is documented.

use js_sys::Function;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    pub fn read(path: &str) -> Option<Vec<u8>>;
    pub fn size(path: &str) -> Option<f64>;
    pub fn time(path: &str) -> f64;
    pub fn paths(prefix: &str) -> Vec<String>;
    pub fn write(path: &str, bytes: &[u8]);
    pub fn rename(path: &str, to: &str) -> bool;
    pub fn remove(path: &str);
    #[wasm_bindgen(js_name = setTime)]
    pub fn set_time(path: &str, time: f64);
}

#[wasm_bindgen(raw_module = "./work.js")]
extern "C" {
    #[wasm_bindgen(js_name = setUp)]
    pub fn set_up(functions: JsValue) -> bool;
    pub fn request() -> Vec<u8>;
    pub fn respond(bytes: &[u8]);
    pub fn report(done: u64, total: u64);
}

#[wasm_bindgen(raw_module = "./jobs.js")]
extern "C" {
    pub fn begin(entry: usize, request: &[u8], workplace: u8, files: Vec<String>) -> u32;
    #[wasm_bindgen(js_name = isDone)]
    pub fn is_done(job: u32) -> bool;
    pub fn progress(job: u32) -> Vec<u64>;
    pub fn finish(job: u32) -> Option<Vec<u8>>;
    pub fn forget(job: u32);
    #[wasm_bindgen(js_name = searchWorkers)]
    pub fn search_workers() -> usize;
}

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    pub fn connect(keys: Vec<String>, hear: JsValue, stats: JsValue);
    #[wasm_bindgen(js_name = endFrame)]
    pub fn end_frame(status: &str);

    pub fn address() -> String;
    #[wasm_bindgen(js_name = takeLink)]
    pub fn startup_link() -> Option<String>;

    #[wasm_bindgen(js_name = frameIdentity)]
    pub fn frame_identity() -> Option<String>;
    #[wasm_bindgen(js_name = announceReady)]
    pub fn announce_ready();

    #[wasm_bindgen(js_name = pickFile)]
    pub fn pick_file();
    pub fn answer(ticket: u32, problem: Option<String>);
}

#[wasm_bindgen(raw_module = "./folders.js")]
extern "C" {
    #[wasm_bindgen(js_name = pickFolder)]
    pub fn pick_folder(extensions: &str, most_files: usize);
}

#[wasm_bindgen(raw_module = "./leaving.js")]
extern "C" {
    #[wasm_bindgen(js_name = isHidden)]
    pub fn is_hidden() -> bool;
}

#[wasm_bindgen(raw_module = "./device.js")]
extern "C" {
    #[wasm_bindgen(js_name = isMac)]
    pub fn is_mac() -> bool;
    #[wasm_bindgen(js_name = isTouchFirst)]
    pub fn is_touch_first() -> bool;
    #[wasm_bindgen(js_name = hasFullScreen)]
    pub fn has_full_screen() -> bool;
    #[wasm_bindgen(js_name = syncFullScreen)]
    pub fn sync_full_screen(is_wanted: bool) -> bool;
}

#[wasm_bindgen(raw_module = "./controls.js")]
extern "C" {
    pub fn announce(text: &str);
    #[wasm_bindgen(js_name = focusControls)]
    pub fn focus_page();
}

#[wasm_bindgen(raw_module = "./clipboard.js")]
extern "C" {
    #[wasm_bindgen(js_name = readClipboard)]
    pub fn read_clipboard(then: Function);
    #[wasm_bindgen(js_name = writeClipboard)]
    pub fn write_clipboard(text: &str, then: Function);
}

#[wasm_bindgen(raw_module = "./fonts.js")]
extern "C" {
    #[wasm_bindgen(js_name = textWidth)]
    pub fn text_width(text: &str, font_size: f32) -> f32;
    #[wasm_bindgen(js_name = drawText)]
    pub fn draw_text(
        text: &str,
        font_size: f32,
        colour: &str,
        width: usize,
        height: usize,
        x: f32,
        y: f32,
    ) -> Vec<u8>;
}
