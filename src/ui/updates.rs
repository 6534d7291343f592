//! The copy for offline use, and newer builds.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::browser::observe;
use super::browser::offline::{self, Stored};
use super::state::{State, use_state};

const PAUSE_BEFORE_STORING_MILLISECONDS: u32 = 500;
/// After this long, a failed attempt is repeated, and one that goes on may be started again.
const PATIENCE_MILLISECONDS: u32 = 20_000;

#[derive(Clone, Copy, PartialEq)]
enum Readiness {
    Unknown,
    Storing,
    Slow,
    Ready,
    Failed,
}

#[derive(Clone, Copy)]
pub(super) struct Updates {
    state: State,
    readiness: RwSignal<Readiness>,
    has_update: RwSignal<bool>,
}

impl Updates {
    pub fn watch(has_update: RwSignal<bool>) -> Self {
        let state = use_state();
        let updates = Self { state, readiness: RwSignal::new(Readiness::Unknown), has_update };
        // The other tools, and the copy for offline use, can wait until the first answer is in.
        Effect::new(move |has_begun: Option<bool>| {
            let is_due = has_begun != Some(true) && !state.asking.status.get().is_busy();
            if is_due {
                Timeout::new(PAUSE_BEFORE_STORING_MILLISECONDS, move || updates.store()).forget();
            }
            is_due || has_begun == Some(true)
        });
        let look_again = move |_: &web_sys::Event| {
            let is_idle = matches!(updates.readiness.get_untracked(), Readiness::Ready | Readiness::Failed);
            if is_idle && !document().hidden() {
                updates.store();
            }
        };
        observe::listen(&document(), "visibilitychange", look_again);
        observe::listen(&window(), "online", look_again);
        if let Some(container) = offline::container() {
            let mut was_stored = offline::is_stored();
            observe::listen(&container, "controllerchange", move |_| {
                // The first change is the first copy. Any other is another tab's switch to a newer build.
                if std::mem::replace(&mut was_stored, true) {
                    updates.has_update.set(true);
                }
            });
        }
        updates
    }

    fn store(self) {
        let container = offline::container();
        let readiness = self.readiness;
        if container.is_some() && readiness.try_get_untracked() != Some(Readiness::Ready) {
            readiness.try_set(if offline::is_stored() { Readiness::Ready } else { Readiness::Storing });
            Timeout::new(PATIENCE_MILLISECONDS, move || match readiness.try_get_untracked() {
                Some(Readiness::Storing) => readiness.set(Readiness::Slow),
                Some(Readiness::Failed) if window().navigator().on_line() => self.attempt(),
                _ => {}
            })
            .forget();
        }
        self.attempt();
    }

    fn attempt(self) {
        spawn_local(async move {
            self.state.asking.stock_up().await;
            let Some(container) = offline::container() else { return };
            let stored = offline::store(&container).await;
            self.readiness.try_set(if stored == Stored::Nothing {
                Readiness::Failed
            } else {
                Readiness::Ready
            });
            if stored == Stored::NewerBuild {
                self.has_update.try_set(true);
            }
        });
    }
}

/// Offers a newer build, which never loads unasked.
#[component]
pub(super) fn UpdateNotice(has_update: RwSignal<bool>) -> impl IntoView {
    let state = use_state();
    let reload = move |_| {
        state.set_down();
        if let Some(container) = offline::container() {
            spawn_local(async move { offline::switch(&container).await });
        }
    };
    view! {
        <Show when=move || has_update.get()>
            <div class="note row">
                <p>"A new version of Oddsmith is ready."</p>
                <button type="button" on:click=reload>"Reload"</button>
            </div>
        </Show>
    }
}

#[component]
pub(super) fn OfflineStatus(updates: Updates) -> impl IntoView {
    let words = move || match updates.readiness.get() {
        Readiness::Unknown => "",
        Readiness::Storing | Readiness::Slow => "Getting ready for offline use…",
        Readiness::Ready => "Ready for offline use.",
        Readiness::Failed => "Not ready for offline use: Oddsmith could not be stored on this device.",
    };
    let retry = move |_| {
        let Some(container) = offline::container() else { return };
        spawn_local(async move {
            offline::stop_storing(&container).await;
            updates.state.asking.stop_downloads();
            updates.store();
        });
    };
    view! {
        <p class="offline">{words}</p>
        <button
            type="button"
            hidden=move || !matches!(updates.readiness.get(), Readiness::Slow | Readiness::Failed)
            on:click=retry
        >
            "Download it again"
        </button>
    }
}
