//! One type for every HTML element.
//!
//! Leptos's `view!` gives each piece of markup a type and code of its own, which costs this page a
//! tenth of its download. A [`Tag`] makes its element at once, and what it binds or listens to lasts
//! as long as the current reactive owner.

use gloo::events::{EventListener, EventListenerOptions};
use leptos::attr::any_attribute::AnyAttribute;
use leptos::prelude::*;
use leptos::tachys::hydration::Cursor;
use leptos::tachys::view::{Position, PositionState};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Element, Event, HtmlElement};

use super::browser::observe::hold;

#[derive(Clone, Copy)]
pub(super) struct Tag(StoredValue<HtmlElement, LocalStorage>);

pub(super) fn tag(name: &str, class: &str) -> Tag {
    let element = document().create_element(name).expect("a valid tag name");
    Tag(StoredValue::new_local(element.unchecked_into()))
        .attr_if("class", Some(class).filter(|it| !it.is_empty()))
}

impl Tag {
    pub fn element<E: JsCast>(self) -> E {
        self.0.get_value().unchecked_into()
    }

    pub fn attr(self, name: &str, value: &str) -> Self {
        self.attr_if(name, Some(value))
    }

    /// `None` takes the attribute away.
    pub fn attr_if(self, name: &str, value: Option<&str>) -> Self {
        let element: Element = self.element();
        _ = value.map_or_else(|| element.remove_attribute(name), |value| element.set_attribute(name, value));
        self
    }

    pub fn prop(self, name: &str, value: &JsValue) -> Self {
        _ = js_sys::Reflect::set(&self.element(), &name.into(), value);
        self
    }

    /// Replaces the content with text.
    pub fn text(self, text: &str) -> Self {
        self.prop("textContent", &text.into())
    }

    /// Replaces the content with HTML or SVG that we wrote, with all of the user's text escaped.
    pub fn markup(self, html: &str) -> Self {
        self.prop("innerHTML", &html.into())
    }

    pub fn child(self, child: AnyView) -> Self {
        let mut built = child.build();
        built.mount(&self.element(), None);
        hold(built);
        self
    }

    pub fn children(self, children: Vec<AnyView>) -> Self {
        children.into_iter().fold(self, Self::child)
    }

    /// Runs `update` now, and again whenever a signal that it reads has changed.
    pub fn bind(self, update: impl Fn(Self) -> Self + 'static) -> Self {
        fn shared(tag: Tag, update: Box<dyn Fn(Tag) -> Tag>) -> Tag {
            hold(RenderEffect::new(move |_| _ = update(tag)));
            tag
        }
        shared(self, Box::new(update))
    }

    pub fn on(self, event: &'static str, action: impl Fn(&Event) + 'static) -> Self {
        fn shared(tag: Tag, event: &'static str, action: Box<dyn Fn(&Event)>) -> Tag {
            let options = EventListenerOptions::enable_prevent_default();
            hold(EventListener::new_with_options(&tag.element::<Element>(), event, options, action));
            tag
        }
        shared(self, event, Box::new(action))
    }

    pub fn view(self) -> AnyView {
        self.into_any()
    }
}

impl Render for Tag {
    type State = Element;

    fn build(self) -> Element {
        self.element()
    }

    fn rebuild(self, old: &mut Element) {
        let new = self.build();
        _ = old.replace_with_with_node_1(&new);
        *old = new;
    }
}

// Leptos asks every view how to render on a server, which this page never does.
leptos::tachys::no_attrs!(Tag);

impl RenderHtml for Tag {
    type AsyncOutput = Self;
    type Owned = Self;
    const MIN_LENGTH: usize = 0;

    fn dry_resolve(&mut self) {}

    async fn resolve(self) -> Self {
        self
    }

    fn to_html_with_buf(self, html: &mut String, _: &mut Position, _: bool, _: bool, _: Vec<AnyAttribute>) {
        *html += &self.build().outer_html();
    }

    fn hydrate<const FROM_SERVER: bool>(self, _: &Cursor, _: &PositionState) -> Element {
        self.build()
    }

    fn into_owned(self) -> Self {
        self
    }
}
