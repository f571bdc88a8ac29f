//! The file of `--plot`.

use std::path::PathBuf;

use bouton::{Error, ErrorKind, Figure, Result};

#[derive(Clone)]
pub(super) struct Picture {
    path: PathBuf,
    is_png: bool,
}

impl Picture {
    /// Refuses a slip before the work is done, not after.
    pub(super) fn new(text: &str) -> Result<Self, &'static str> {
        let path = PathBuf::from(text);
        let ends = |with| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(with));
        if !ends("png") && !ends("svg") {
            return Err("end the name in .svg or .png");
        }
        if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            return Err("its folder does not exist");
        }
        Ok(Self { is_png: ends("png"), path })
    }

    pub(super) fn write(&self, figure: &Figure) -> Result<()> {
        let bytes = if self.is_png { figure.png() } else { figure.svg().into() };
        std::fs::write(&self.path, bytes).map_err(|error| {
            Error::new(ErrorKind::Limit, format!("cannot write `{}`: {error}", self.path.display()))
        })
    }
}
