//! Files and tables as people save them.

mod encoding;

pub(crate) use encoding::decode;
