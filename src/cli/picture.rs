//! The file of `--plot`.

use std::fs::File;
use std::io::Read;
use std::path::PathBuf;

use crate::{Budget, Error, ErrorKind, Figure, Result};

#[derive(Clone)]
pub(super) struct Picture(PathBuf);

impl Picture {
    /// Refuses a slip before the work is done, not after.
    pub(super) fn new(text: &str) -> Result<Self, &'static str> {
        Self::ending(text, &["svg", "png"], "end the name in .svg or .png")
    }

    pub(super) fn or_dot(text: &str) -> Result<Self, &'static str> {
        Self::ending(text, &["svg", "png", "dot", "gv"], "end the name in .svg, .png or .dot")
    }

    fn ending(text: &str, endings: &[&str], otherwise: &'static str) -> Result<Self, &'static str> {
        let picture = Self(text.into());
        if !endings.iter().any(|it| picture.ends(it)) {
            return Err(otherwise);
        }
        if picture
            .0
            .parent()
            .is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir())
        {
            return Err("its folder does not exist");
        }
        Ok(picture)
    }

    pub(super) fn is_dot(&self) -> bool {
        self.ends("dot") || self.ends("gv")
    }

    pub(super) fn write(&self, figure: &Figure, budget: &Budget) -> Result<()> {
        if !self.ends("png") {
            return self.write_bytes(figure.svg().as_bytes());
        }
        budget.claim(figure.png_memory())?;
        self.write_bytes(&figure.png())
    }

    pub(super) fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        let (path, mut head) = (&self.0, Vec::new());
        let _ = File::open(path)
            .map(|file| path.is_file().then(|| file.take(6).read_to_end(&mut head)));
        if [b"BOUTON", b"positi"].iter().any(|it| head == **it) {
            let message = format!("`{}` holds the results of a census", path.display());
            return Err(Error::input(message).help("give the plot another name"));
        }
        std::fs::write(path, bytes).map_err(|error| {
            Error::new(ErrorKind::Limit, format!("cannot write `{}`: {error}", path.display()))
        })
    }

    /// Fails if it is one of the files that a game has read.
    pub(super) fn spare(&self, game: &crate::Loaded) -> Result<()> {
        let own = self.0.canonicalize().ok();
        if own.is_some() && game.files().any(|it| it.canonicalize().ok() == own) {
            let message = format!("the game is read from `{}`", self.0.display());
            return Err(Error::input(message).help("give the drawing another name"));
        }
        Ok(())
    }

    fn ends(&self, with: &str) -> bool {
        self.0.extension().is_some_and(|it| it.eq_ignore_ascii_case(with))
    }
}
