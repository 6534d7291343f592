//! The service worker, which keeps one whole build for use with no network.

use gloo::events::EventListener;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ServiceWorker, ServiceWorkerRegistration};

/// Whether this page came from the stored build.
pub(in crate::ui) fn is_stored() -> bool {
    // In a sandboxed frame, even looking at the service worker throws.
    let container = js_sys::Reflect::get(&window().navigator(), &"serviceWorker".into());
    container.and_then(|it| js_sys::Reflect::get(&it, &"controller".into())).is_ok_and(|it| it.is_truthy())
}

/// Registers it, and sets `update` when a newer build is stored and waiting.
pub(in crate::ui) async fn register(update: RwSignal<Option<ServiceWorker>, LocalStorage>) {
    let navigator = window().navigator();
    if !super::has(&navigator, "serviceWorker") {
        return;
    }

    let Ok(registration) = JsFuture::from(navigator.service_worker().register("sw.js")).await else {
        return;
    };
    let Ok(registration) = registration.dyn_into::<ServiceWorkerRegistration>() else { return };
    let watched = registration.clone();
    let look = move || _ = update.try_set(watched.waiting().filter(|_| watched.active().is_some()));
    let watched = registration.clone();
    let follow = move || {
        look();
        if let Some(installing) = watched.installing() {
            let look = look.clone();
            EventListener::new(&installing, "statechange", move |_| look()).forget();
        }
    };
    follow();
    EventListener::new(&registration, "updatefound", move |_| follow()).forget();
    // An app that is only ever resumed never navigates, so it must ask.
    if let Ok(update) = registration.update() {
        _ = JsFuture::from(update).await;
    }
}

/// Reloads this tab alone into the waiting build. Other tabs go on with the code that they hold.
pub(in crate::ui) fn switch_to(waiting: &ServiceWorker) {
    EventListener::new(waiting, "statechange", |_| _ = window().location().reload()).forget();
    _ = waiting.post_message(&"take over".into());
}
