//! What ties a saved census to the rules that made it.

use std::path::PathBuf;

use twox_hash::XxHash3_128;

use super::Definition;
use crate::base::{Result, Source};

/// A game's definition, and the files that it has read, with their hashes.
#[derive(Default)]
pub(super) struct Identity {
    pub(super) definition: Option<Definition>,
    pub(super) files: Vec<(PathBuf, u128)>,
}

/// Line ends are no part of what a file says.
pub(super) fn hash_file(file: &Source) -> u128 {
    let text = file.text();
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return XxHash3_128::oneshot(text.as_bytes());
    }
    XxHash3_128::oneshot(text.replace("\r\n", "\n").replace('\r', "\n").as_bytes())
}

impl Identity {
    /// The game's title with its parameters and settings, and a hash of all that makes its rules.
    pub(super) fn describe(&self) -> Result<(String, [u8; 16])> {
        let Some(definition) = &self.definition else { return Ok(Default::default()) };
        let params = definition.params()?;
        let mut settings: Vec<String> =
            params.iter().map(|(name, it)| format!("{name}={it}")).collect();
        // A file counts by what it holds, wherever it lies.
        let is_file = |name: &str| !self.files.is_empty() && ["file", "graph"].contains(&name);
        let fields =
            definition.settings.keys().filter(|it| !params.contains_key(*it) && !is_file(it));
        settings.extend(
            fields.filter_map(|name| Some(format!("{name}={}", definition.setting(name)?.text))),
        );
        let title = match settings.join(", ") {
            settings if settings.is_empty() => definition.name().to_owned(),
            settings => format!("{} with {settings}", definition.name()),
        };

        settings.sort();
        settings.push(definition.rules_text()?.to_owned());
        settings.extend(self.files.iter().map(|(_, hash)| hash.to_string()));
        Ok((title, XxHash3_128::oneshot(settings.join("\0").as_bytes()).to_le_bytes()))
    }
}
