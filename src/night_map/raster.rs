//! SVG to PNG, with a font of its own, since a server may have none.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

type Colour = [u8; 3];

/// Colours are told apart by this many bits of each channel.
const BITS: usize = 5;
const PALETTE_SIZE: usize = 128;

/// Sets all text in one face.
struct BuiltInFont;

impl FontResolver for BuiltInFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::bold(), 0))
    }
}

/// The picture must be opaque.
pub fn png(svg: &str) -> Result<Vec<u8>> {
    let tree =
        Tree::from_str(svg, &Options::default(), &Resolvers { font: &BuiltInFont, ..Resolvers::default() })?;
    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width(), size.height()).context("the picture has no size")?;
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    encode(&pixmap)
}

pub fn encode(pixmap: &Pixmap) -> Result<Vec<u8>> {
    let (palette, pixels) = indexed(pixmap.data().as_chunks().0);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    encoder.set_compression(png::Compression::High);
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// The commonest colours, and each pixel's nearest. That makes the file small enough to mail.
fn indexed(pixels: &[[u8; 4]]) -> (Vec<Colour>, Vec<u8>) {
    let bin = |[red, green, blue, _]: &[u8; 4]| {
        let top = |channel: &u8| *channel as usize >> (8 - BITS);
        (top(red) << BITS | top(green)) << BITS | top(blue)
    };
    let mut bins = vec![(0_u32, Colour::default()); 1 << (3 * BITS)];
    for pixel in pixels {
        let (count, colour) = &mut bins[bin(pixel)];
        *count += 1;
        *colour = [pixel[0], pixel[1], pixel[2]];
    }
    let mut used: Vec<_> = bins.iter().filter(|(count, _)| *count > 0).collect();
    used.sort_by_key(|(count, _)| Reverse(*count));
    let palette: Vec<_> = used.iter().take(PALETTE_SIZE).map(|(_, colour)| *colour).collect();
    let nearest = |colour: &Colour| {
        let gap =
            |other: &Colour| (0..3).map(|n| u32::from(colour[n].abs_diff(other[n])).pow(2)).sum::<u32>();
        (0..=u8::MAX).zip(&palette).min_by_key(|(_, other)| gap(other)).map_or(0, |(index, _)| index)
    };
    let indices: Vec<_> =
        bins.iter().map(|(count, colour)| if *count > 0 { nearest(colour) } else { 0 }).collect();
    (palette, pixels.iter().map(|pixel| indices[bin(pixel)]).collect())
}
