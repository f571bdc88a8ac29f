//! Turning a figure into pixels.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use super::Figure;
use super::canvas::whole;

const MOST_PIXELS: f64 = 32e6;

/// For the font and the code that draws.
const MEMORY: usize = 12 << 20;

impl Figure {
    /// A PNG file with two pixels to each of the SVG's, or as many as make 32 million. Its font is built in, so it is
    /// the same everywhere.
    #[allow(clippy::missing_panics_doc, reason = "a figure is valid, small and written to memory")]
    #[allow(clippy::cast_possible_truncation, reason = "the scale is at most 2")]
    pub fn png(&self) -> Vec<u8> {
        let resolvers = Resolvers { font: &BuiltIn, ..Resolvers::default() };
        let tree = Tree::from_str(&self.svg, &Options::default(), &resolvers).expect("it is SVG");
        let (scale, [width, height]) = self.pixels();
        let mut pixels = Pixmap::new(width, height).expect("it has a size");
        resvg::render(
            &tree,
            Transform::from_scale(scale as f32, scale as f32),
            &mut pixels.as_mut(),
        );
        pixels.encode_png().expect("memory takes it")
    }

    /// About how many bytes [`png`](Self::png) needs.
    pub fn png_memory(&self) -> usize {
        let [width, height] = self.pixels().1;
        MEMORY + 24 * self.svg.len() + 8 * width as usize * height as usize
    }

    fn pixels(&self) -> (f64, [u32; 2]) {
        let size = self.size.map(f64::from);
        let scale = (MOST_PIXELS / (size[0] * size[1])).sqrt().min(2.0);
        (scale, size.map(|it| whole(it * scale).max(1)))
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
