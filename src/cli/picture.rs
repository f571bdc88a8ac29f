//! The file of `--plot`.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use bouton::{Budget, Error, ErrorKind, Figure, Result};

/// For the pixels, the font and the code that draws them.
const PNG_MEMORY: usize = 20 << 20;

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

    pub(super) fn write(&self, figure: &Figure, budget: &Budget) -> Result<()> {
        let mut head = Vec::new();
        let _ = File::open(&self.path)
            .map(|file| self.path.is_file().then(|| file.take(6).read_to_end(&mut head)));
        if [b"BOUTON", b"positi"].iter().any(|it| head == **it) {
            let message = format!("`{}` holds the results of a census", self.path.display());
            return Err(Error::input(message).help("give the plot another name"));
        }
        budget.claim(if self.is_png { PNG_MEMORY + 24 * figure.svg().len() } else { 0 })?;
        let bytes = if self.is_png { figure.png() } else { figure.svg().into() };
        std::fs::write(&self.path, bytes).map_err(|error| {
            Error::new(ErrorKind::Limit, format!("cannot write `{}`: {error}", self.path.display()))
        })
    }
}
