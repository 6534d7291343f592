//! Files and tables as people save them.

mod cells;
mod encoding;
mod faces;
mod sheet;

#[cfg(test)]
mod tests;

pub(crate) use cells::{Decimals, fold, is_blank, refuse_date, refuse_day_number};
pub(crate) use encoding::decode;
pub(crate) use faces::{Faces, TableDie, faces};
pub(crate) use sheet::{Column, Row, Sheet, Source};
