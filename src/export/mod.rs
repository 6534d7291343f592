//! A report as text in other formats.
