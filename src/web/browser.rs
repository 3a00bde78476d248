//! Small wrappers over the browser's own services.

use wasm_bindgen::{JsCast, JsValue, UnwrapThrowExt};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, BlobPropertyBag, CanvasRenderingContext2d, Element, HtmlAnchorElement, HtmlCanvasElement,
    HtmlImageElement, MediaQueryList, RequestInit, RequestMode, Response, ServiceWorkerContainer,
    Url, Window,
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
    let size = [canvas.client_width(), canvas.client_height()];
    let ratio = window().device_pixel_ratio() * zoom(canvas);
    let [width, height] = size.map(|length| (f64::from(length) * ratio).round().max(1.0) as u32);
    canvas.set_width(width);
    canvas.set_height(height);
    (size.map(|length| length as f32), ratio)
}

/// Where an event happened, in CSS pixels from the element's corner.
pub fn place_in(element: &Element, event: &web_sys::MouseEvent) -> [f32; 2] {
    let (corner, zoom) = (element.get_bounding_client_rect(), zoom(element));
    [f64::from(event.client_x()) - corner.left(), f64::from(event.client_y()) - corner.top()]
        .map(|along| (along / zoom) as f32)
}

/// How much the presenter size enlarges an element.
fn zoom(element: &Element) -> f64 {
    js_sys::Reflect::get(element, &"currentCSSZoom".into())
        .ok()
        .and_then(|zoom| zoom.as_f64())
        .unwrap_or(1.0)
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

pub fn blob(bytes: impl AsRef<[u8]>, kind: &str) -> Blob {
    let (parts, options) =
        (js_sys::Array::of1(&js_sys::Uint8Array::from(bytes.as_ref())), BlobPropertyBag::new());
    options.set_type(kind);
    Blob::new_with_u8_array_sequence_and_options(&parts, &options).expect_throw("bytes make a blob")
}

/// The page as one file carries the site's other files in this table.
fn packed_assets() -> Option<JsValue> {
    js_sys::Reflect::get(&js_sys::global(), &"kindlingAssets".into())
        .ok()
        .filter(JsValue::is_object)
}

pub fn is_single_file() -> bool {
    packed_assets().is_some()
}

/// An address at which the workers can read a blob.
pub fn locate(blob: &Blob) -> String {
    let address = Url::create_object_url_with_blob(blob).unwrap_throw();
    if let Ok(share) = js_sys::Reflect::get(&window(), &"kindlingShare".into())
        .and_then(JsCast::dyn_into::<js_sys::Function>)
    {
        share.call2(&JsValue::NULL, &address.as_str().into(), blob).unwrap_throw();
    }
    address
}

/// Where one of the site's files is to be found, or in a worker one of the user's.
pub fn asset(path: &str) -> String {
    let packed =
        packed_assets().and_then(|all| js_sys::Reflect::get(&all, &path.into()).ok()?.as_string());
    packed.unwrap_or_else(|| path.to_owned())
}

/// Fails with the reason, as a phrase. Unless it `may_leave`, not even a redirect takes it to another site.
pub async fn fetch(address: &str, may_leave: bool) -> Result<Blob, String> {
    let options = RequestInit::new();
    options.set_mode(if may_leave { RequestMode::Cors } else { RequestMode::SameOrigin });
    let silent = |_| "its host did not answer, or does not let other sites read it".to_owned();
    let response: Response = JsFuture::from(window().fetch_with_str_and_init(address, &options))
        .await
        .map_err(silent)?
        .unchecked_into();
    if !response.ok() {
        return Err(format!("its host answered with status {}", response.status()));
    }
    let cut_short = |_| "the download was cut short".to_owned();
    Ok(JsFuture::from(response.blob().map_err(cut_short)?)
        .await
        .map_err(cut_short)?
        .unchecked_into())
}

/// Has the browser keep the site for use with no connection.
pub fn keep_offline() {
    if window().is_secure_context() && !is_single_file() {
        // A sandboxed frame may not even look at the container.
        let container = js_sys::Reflect::get(&window().navigator(), &"serviceWorker".into());
        if let Some(container) = container.ok().filter(JsValue::is_object) {
            let started =
                container.unchecked_into::<ServiceWorkerContainer>().register("offline.js");
            wasm_bindgen_futures::spawn_local(async { _ = JsFuture::from(started).await });
        }
    }
}

pub fn svg_address(svg: &str) -> String {
    format!("data:image/svg+xml,{}", js_sys::encode_uri_component(svg))
}

/// At three pixels to each of the SVG's, which is enough for print.
pub async fn png(svg: &str) -> Result<Blob, JsValue> {
    let (image, canvas): (HtmlImageElement, HtmlCanvasElement) = (create("img"), create("canvas"));
    image.set_src(&svg_address(svg));
    JsFuture::from(image.decode()).await?;
    let [width, height] = [image.natural_width(), image.natural_height()].map(|length| 3 * length);
    canvas.set_width(width);
    canvas.set_height(height);
    let context: CanvasRenderingContext2d =
        canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_html_image_element_and_dw_and_dh(
        &image,
        0.0,
        0.0,
        width.into(),
        height.into(),
    )?;
    let encoded = js_sys::Promise::new(&mut |resolve, _| _ = canvas.to_blob(&resolve));
    JsFuture::from(encoded).await?.dyn_into()
}

/// A copy that stays as it is when the file on disk changes.
pub async fn snapshot(blob: &Blob) -> Result<Blob, JsValue> {
    let response = Response::new_with_opt_readable_stream(Some(&blob.stream()))?;
    Ok(JsFuture::from(response.blob()?).await?.unchecked_into())
}

pub async fn bytes(blob: &Blob) -> Result<Vec<u8>, JsValue> {
    Ok(js_sys::Uint8Array::new(&JsFuture::from(blob.array_buffer()).await?).to_vec())
}

pub fn download(name: &str, contents: impl AsRef<[u8]>) {
    download_blob(name, &blob(contents, "application/octet-stream"));
}

pub fn download_blob(name: &str, blob: &Blob) {
    let address = Url::create_object_url_with_blob(blob).unwrap_throw();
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
