//! Reserves the tool's name.

use crate::question::Declaration;

pub(super) use super::earthdawn::{ABOUT, Model};

pub(super) const DECLARATION: Declaration = Declaration { name: "program", ..super::earthdawn::DECLARATION };
