// What wasm-bindgen makes of the program, as far as the scripts use it.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<{ memory: WebAssembly.Memory }>;
