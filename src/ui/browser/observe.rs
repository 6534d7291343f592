//! Listeners and observers that end with the component that made them.

use gloo::events::EventListener;
use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, Event, EventTarget, IntersectionObserver, IntersectionObserverEntry, ResizeObserver};

/// Keeps something alive until the current component goes.
pub(in crate::ui) fn hold(held: impl std::any::Any) {
    StoredValue::new_local(Box::new(held) as Box<dyn std::any::Any>);
}

pub(in crate::ui) fn listen(target: &EventTarget, event: &'static str, action: impl FnMut(&Event) + 'static) {
    hold(EventListener::new(target, event, action));
}

struct Resizes(ResizeObserver, #[expect(dead_code, reason = "held for the observer")] Closure<dyn Fn()>);

impl Drop for Resizes {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}

pub(in crate::ui) fn on_resize(element: &Element, action: impl Fn() + 'static) {
    let callback = Closure::wrap(Box::new(action) as Box<dyn Fn()>);
    if let Ok(observer) = ResizeObserver::new(callback.as_ref().unchecked_ref()) {
        observer.observe(element);
        hold(Resizes(observer, callback));
    }
}

/// Calls `action` once, when `element` first comes on screen, in an iframe too.
pub(in crate::ui) fn when_seen(element: &Element, action: impl Fn() + 'static) {
    let callback = Closure::<dyn Fn(Array, IntersectionObserver)>::new(
        move |entries: Array, observer: IntersectionObserver| {
            if entries
                .iter()
                .any(|entry| entry.unchecked_into::<IntersectionObserverEntry>().is_intersecting())
            {
                observer.disconnect();
                action();
            }
        },
    );
    if let Ok(observer) = IntersectionObserver::new(callback.into_js_value().unchecked_ref()) {
        observer.observe(element);
    }
}
