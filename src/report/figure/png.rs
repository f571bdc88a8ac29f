//! Turning a figure into pixels.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::Figure;

impl Figure {
    /// A PNG file with two pixels to each of the SVG's. Its font is built in, so it is the same everywhere.
    #[allow(clippy::missing_panics_doc, reason = "a figure is valid, small and written to memory")]
    pub fn png(&self) -> Vec<u8> {
        let resolvers = Resolvers { font: &BuiltIn, ..Resolvers::default() };
        let tree = Tree::from_str(&self.0, &Options::default(), &resolvers).expect("it is SVG");
        let size = tree.size().to_int_size();
        let mut pixels = Pixmap::new(2 * size.width(), 2 * size.height()).expect("it has a size");
        resvg::render(&tree, Transform::from_scale(2.0, 2.0), &mut pixels.as_mut());
        pixels.encode_png().expect("memory takes it")
    }
}

/// The one font.
struct BuiltIn;

impl FontResolver for BuiltIn {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}
