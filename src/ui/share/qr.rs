//! The link as text and as a QR code.

use leptos::prelude::*;

use super::{chat_warning, copy_box};
use crate::ui::controls::{button, copy, delivered, group, nothing, paragraph};
use crate::ui::state::use_state;
use crate::ui::tag::tag;
use crate::worker::{Delivery, Errand};

pub(super) fn link() -> AnyView {
    let state = use_state();
    let address = state.address();
    let code = delivered(Errand::QrCode(address.clone()), |delivery| {
        let Delivery::QrCode(code) = delivery else { return nothing() };
        let warning =
            if code.is_easy_to_scan { "" } else { "This link is long, so its code may be hard to scan." };
        group("", vec![tag("div", "qr").markup(&code.svg).view(), paragraph("hint", warning)])
    });
    let warning = chat_warning(&address).map_or_else(nothing, |warning| paragraph("note", warning));
    let copy_link = button("Copy the link", "primary", move || copy(state, "Link", state.address()));
    vec![code, copy_box("Link", address.into()), warning, group("row", vec![copy_link])].into_any()
}
