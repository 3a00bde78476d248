//! Small wrappers over the browser's own services.

use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, Element, HtmlAnchorElement, HtmlCanvasElement, MediaQueryList, Response, Url, Window,
};

pub fn window() -> Window {
    web_sys::window().expect_throw("the page has a window")
}

pub fn create<T: JsCast>(tag: &str) -> T {
    let document = window().document().expect_throw("the page has a document");
    document.create_element(tag).expect_throw("the tag is valid").unchecked_into()
}

pub fn seconds() -> f64 {
    window().performance().map_or(0.0, |performance| performance.now() / 1e3)
}

pub fn media(query: &str) -> MediaQueryList {
    window().match_media(query).ok().flatten().expect_throw("the query is valid")
}

/// Gives a canvas one pixel for each of the screen's. Returns its size in CSS pixels, and that ratio.
pub fn fit_to_screen(canvas: &HtmlCanvasElement) -> ([f32; 2], f64) {
    let (size, ratio) =
        ([canvas.client_width(), canvas.client_height()], window().device_pixel_ratio());
    let [width, height] = size.map(|length| (f64::from(length) * ratio).round().max(1.0) as u32);
    canvas.set_width(width);
    canvas.set_height(height);
    (size.map(|length| length as f32), ratio)
}

/// Where an event happened, in CSS pixels from the element's corner.
pub fn place_in(element: &Element, event: &web_sys::MouseEvent) -> [f32; 2] {
    let corner = element.get_bounding_client_rect();
    [
        (f64::from(event.client_x()) - corner.left()) as f32,
        (f64::from(event.client_y()) - corner.top()) as f32,
    ]
}

/// Calls back at once, and whenever the element changes size, until it is dropped.
pub struct SizeWatch {
    observer: web_sys::ResizeObserver,
    _callback: wasm_bindgen::closure::Closure<dyn FnMut()>,
}

impl SizeWatch {
    pub fn new(element: &Element, on_resize: impl FnMut() + 'static) -> Self {
        let callback = wasm_bindgen::closure::Closure::new(on_resize);
        let observer =
            web_sys::ResizeObserver::new(callback.as_ref().unchecked_ref()).unwrap_throw();
        observer.observe(element);
        Self { observer, _callback: callback }
    }
}

impl Drop for SizeWatch {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Each with its name.
pub fn files(list: Option<web_sys::FileList>) -> Vec<(String, Blob)> {
    let files = list.iter().flat_map(|list| (0..list.length()).filter_map(|index| list.get(index)));
    files.map(|file| (file.name(), file.into())).collect()
}

pub fn text_blob(text: &str) -> Blob {
    Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into())).expect_throw("text makes a blob")
}

/// A copy that stays as it is when the file on disk changes.
pub async fn snapshot(blob: &Blob) -> Result<Blob, JsValue> {
    let response = Response::new_with_opt_readable_stream(Some(&blob.stream()))?;
    Ok(JsFuture::from(response.blob()?).await?.unchecked_into())
}

pub async fn bytes(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    Ok(js_sys::Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec())
}

pub fn download(name: &str, text: &str) {
    let address = Url::create_object_url_with_blob(&text_blob(text)).unwrap_throw();
    let link: HtmlAnchorElement = create("a");
    link.set_href(&address);
    link.set_download(name);
    link.click();
    // The browser has taken hold of the blob by the time that the click returns.
    Url::revoke_object_url(&address).unwrap_throw();
}

/// Fails where the page is not served securely, or the user has not allowed it.
pub async fn copy(text: &str) -> Result<JsValue, JsValue> {
    let window = window();
    if !window.is_secure_context() {
        return Err(JsValue::NULL);
    }
    JsFuture::from(window.navigator().clipboard().write_text(text)).await
}

/// A random seed that is short enough to read out.
pub fn fresh_seed() -> u64 {
    u64::from(getrandom::u32().expect_throw("the browser has a source of randomness") % 1_000_000)
}
