//! The workers' code. The whole engine is too large for a first answer on a phone, so each tool has
//! a slim build as well, which serves until the whole one has arrived.
//!
//! A slim build comes in two parts. The first has the functions that everyday questions call. A call
//! to any other traps, and the question is asked again of a worker that has the rest too.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Promise, WebAssembly};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, AbortSignal, Blob, BlobPropertyBag, RequestInit, Response, Url};

/// A failed start rejects a promise, which only a fresh throw turns into the worker's error event.
const STARTER: &str = ";onmessage=({data:[first,rest]})=>wasm_bindgen({module_or_path:first})\
    .then(primary=>rest&&new WebAssembly.Instance(rest,{primary})).catch(e=>setTimeout(()=>{throw e}))";

/// It is fetched and compiled once and then held, so a page never meets the workers of a later build.
pub(super) struct Engine {
    pub script_url: String,
    /// A slim engine's second module is added when it comes.
    pub modules: Array,
    /// `None` for the whole engine.
    only_tool: Option<String>,
}

impl Engine {
    pub fn serves(&self, tool: &str) -> bool {
        self.only_tool.as_deref().is_none_or(|only| only == tool)
    }

    /// The tool of a slim engine that has only its first part.
    fn tool_if_partial(&self) -> Option<&str> {
        self.only_tool.as_deref().filter(|_| self.modules.length() == 1)
    }

    pub fn is_partial(&self) -> bool {
        self.tool_if_partial().is_some()
    }
}

pub(super) struct Engines {
    folder: String,
    /// Whether the whole engine is stored on the device, where its size costs nothing.
    is_stored: bool,
    whole: RefCell<Option<Rc<Engine>>>,
    /// Ends every download that is under way.
    stopper: RefCell<AbortController>,
    early: RefCell<Option<Early>>,
}

#[wasm_bindgen]
extern "C" {
    /// The downloads of a slim engine that `boot.js` has started. Safari would not reuse a preload.
    #[derive(Clone)]
    type Early;
    #[wasm_bindgen(thread_local_v2, js_namespace = window, js_name = oddsmithEngine)]
    static EARLY: Option<Early>;
    #[wasm_bindgen(method, getter)]
    fn tool(this: &Early) -> String;
    #[wasm_bindgen(method, getter)]
    fn script(this: &Early) -> Promise;
    #[wasm_bindgen(method, getter)]
    fn wasm(this: &Early) -> Promise;
    #[wasm_bindgen(method, getter)]
    fn stopper(this: &Early) -> AbortController;
}

impl Engines {
    pub fn new(folder: String, is_stored: bool) -> Self {
        let early = EARLY.with(Clone::clone);
        let stopper = early.as_ref().map_or_else(new_stopper, Early::stopper).into();
        Self { folder, is_stored, whole: RefCell::default(), stopper, early: early.into() }
    }

    pub fn whole_if_loaded(&self) -> Option<Rc<Engine>> {
        self.whole.borrow().clone()
    }

    /// What tells a download that starts now that it has been stopped.
    pub fn signal(&self) -> AbortSignal {
        self.stopper.borrow().signal()
    }

    /// A browser makes a new request for a file wait behind a hung one, so those must end first.
    pub fn stop_downloads(&self) {
        self.early.take();
        self.stopper.replace(new_stopper()).abort();
    }

    pub async fn whole(&self) -> Option<Rc<Engine>> {
        if self.whole_if_loaded().is_none() {
            let engine = self.load(None).await.ok()?;
            self.whole.borrow_mut().get_or_insert(engine);
        }
        self.whole_if_loaded()
    }

    pub async fn quickest_for(&self, tool: &str) -> Option<Rc<Engine>> {
        let signal = self.signal();
        let slim = if self.is_stored { None } else { self.load(Some(tool)).await.ok() };
        if slim.is_some() || signal.aborted() { slim } else { self.whole().await }
    }

    pub async fn complete(&self, engine: &Engine) -> Result<(), JsValue> {
        if let Some(tool) = engine.tool_if_partial() {
            let rest = compiled(JsFuture::from(self.fetch(tool, "_rest.wasm")?).await?).await?;
            engine.modules.set(1, rest);
        }
        Ok(())
    }

    /// `engine` with its second part, or failing that the whole engine.
    pub async fn in_place_of(&self, engine: Rc<Engine>) -> Option<Rc<Engine>> {
        let signal = self.signal();
        let is_served = self.whole_if_loaded().is_some() || self.complete(&engine).await.is_ok();
        if is_served || signal.aborted() { Some(engine) } else { self.whole().await }
    }

    async fn load(&self, only_tool: Option<&str>) -> Result<Rc<Engine>, JsValue> {
        let stem = only_tool.unwrap_or("worker");
        let early = self.early.borrow_mut().take_if(|early| early.tool() == stem);
        let (script, wasm) = match early {
            Some(early) => (early.script(), early.wasm()),
            None => (self.fetch(stem, ".js")?, self.fetch(stem, "_bg.wasm")?),
        };
        let (script, wasm) = (JsFuture::from(script), JsFuture::from(wasm));
        let (script, wasm) = (script.await, wasm.await);
        let script = JsFuture::from(successful(script?)?.text()?).await?;
        let modules = Array::of1(&compiled(wasm?).await?);
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        // Only a worker made from a blob starts in every kind of iframe.
        let blob = Blob::new_with_str_sequence_and_options(&Array::of2(&script, &STARTER.into()), &options)?;
        let script_url = Url::create_object_url_with_blob(&blob)?;
        Ok(Rc::new(Engine { script_url, modules, only_tool: only_tool.map(str::to_owned) }))
    }

    fn fetch(&self, stem: &str, ending: &str) -> Result<Promise, JsValue> {
        let options = RequestInit::new();
        options.set_signal(Some(&self.signal()));
        let url = format!("{}{stem}{ending}", self.folder);
        Ok(web_sys::window().ok_or(JsValue::NULL)?.fetch_with_str_and_init(&url, &options))
    }
}

fn new_stopper() -> AbortController {
    AbortController::new().expect("every browser that runs the app has it")
}

async fn compiled(response: JsValue) -> Result<JsValue, JsValue> {
    let bytes = JsFuture::from(successful(response)?.array_buffer()?).await?;
    JsFuture::from(WebAssembly::compile(&bytes)).await
}

fn successful(response: JsValue) -> Result<Response, JsValue> {
    let response: Response = response.unchecked_into();
    if response.ok() { Ok(response) } else { Err(response.into()) }
}
