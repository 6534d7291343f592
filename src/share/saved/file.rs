//! The JSON file that carries saved work to another device.

use serde::{Deserialize, Serialize};

use super::{Damaged, FORMAT, Item};
use crate::diagnostic::{Diagnostic, Result};
use crate::number::grouped;

const MOST_IMPORTED: usize = 5000;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct File {
    #[serde(rename = "oddsmith")]
    pub(super) format: u32,
    #[serde(default)]
    pub(super) saved: Vec<Item>,
    #[serde(default)]
    pub(super) drafts: Vec<Item>,
    #[serde(default)]
    pub(super) damaged: Vec<Damaged>,
}

impl File {
    pub fn write(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default() + "\n"
    }

    pub fn read(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            oddsmith: u32,
        }
        let unreadable = |error: serde_json::Error| {
            let fault = if error.is_eof() { "it is cut short" } else { "it is not in the right form" };
            Diagnostic::new(format!(
                "This is not a file of saved questions: {fault} at line {}.",
                error.line()
            ))
            .hint("Choose a file made by “Export all”.")
        };
        let Version { oddsmith: format } = serde_json::from_slice(text.as_bytes()).map_err(unreadable)?;
        if format > FORMAT {
            let message = format!("This file comes from a newer version of Oddsmith (format {format}).");
            return Err(Diagnostic::new(message).hint("Reload the page while online, and try again."));
        }
        let file: Self = serde_json::from_slice(text.as_bytes()).map_err(unreadable)?;
        if file.saved.len() + file.drafts.len() + file.damaged.len() > MOST_IMPORTED {
            let limit = grouped(MOST_IMPORTED as u64);
            let message = format!("This file holds more questions than the limit of {limit}.");
            return Err(Diagnostic::new(message).hint("Split it into smaller files."));
        }
        Ok(file)
    }
}
