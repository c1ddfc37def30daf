//! SVG to PNG, with a font of its own, since a server may have none.

use std::cmp::Reverse;

use anyhow::{Context, Result};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

type Colour = [u8; 3];

/// Colours are told apart by this many bits of each channel.
const BITS: usize = 5;
/// So many of the commonest colours are kept exactly.
const COMMONEST: usize = 48;
/// A rarer colour is kept if it is this far from all that are kept, as a small mark's is.
const DISTINCT: u32 = 32;
const PALETTE_SIZE: usize = 256;
/// A higher level takes several times as long, to save an eighth of the file.
const DEFLATE_LEVEL: u8 = 2;

/// A sheet of SVG that is drawn over its panels, on white.
pub struct Picture {
    pub sheet: String,
    pub panels: Vec<Panel>,
}

/// An opaque part of a picture, cut off at its edges. Clipping it in SVG would take as long as drawing it.
pub struct Panel {
    pub left: usize,
    pub top: usize,
    pub svg: String,
}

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

pub fn png(picture: &Picture) -> Result<Vec<u8>> {
    let (sheet, mut pixmap) = parse(&picture.sheet)?;
    pixmap.fill(Color::WHITE);
    let width = pixmap.width() as usize;
    for Panel { left, top, svg } in &picture.panels {
        let (tree, mut panel) = parse(svg)?;
        resvg::render(&tree, Transform::identity(), &mut panel.as_mut());
        let rows = pixmap.pixels_mut().chunks_mut(width).skip(*top);
        for (row, drawn) in rows.zip(panel.pixels().chunks(panel.width() as usize)) {
            row[*left..][..drawn.len()].copy_from_slice(drawn);
        }
    }
    resvg::render(&sheet, Transform::identity(), &mut pixmap.as_mut());
    encode(&pixmap)
}

/// The drawing, and a blank pixmap of its size.
fn parse(svg: &str) -> Result<(Tree, Pixmap)> {
    let tree =
        Tree::from_str(svg, &Options::default(), &Resolvers { font: &BuiltInFont, ..Resolvers::default() })?;
    let size = tree.size().to_int_size();
    let pixmap = Pixmap::new(size.width(), size.height()).context("the picture has no size")?;
    Ok((tree, pixmap))
}

/// The pixmap must be opaque.
pub fn encode(pixmap: &Pixmap) -> Result<Vec<u8>> {
    let (palette, pixels) = indexed(pixmap.data().as_chunks().0);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    encoder.set_deflate_compression(png::DeflateCompression::Level(DEFLATE_LEVEL));
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// A palette, and each pixel's nearest colour in it. That makes the file small enough to mail.
fn indexed(pixels: &[[u8; 4]]) -> (Vec<Colour>, Vec<u8>) {
    // Most pixels are like the one before.
    let runs = Vec::from_iter(pixels.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
    let mut bins = vec![(0, Colour::default()); 1 << (3 * BITS)];
    for (pixel, length) in &runs {
        let (count, colour) = &mut bins[bin_of(pixel)];
        *count += length;
        *colour = [pixel[0], pixel[1], pixel[2]];
    }
    let mut used: Vec<_> = bins.iter().filter(|(count, _)| *count > 0).collect();
    used.sort_by_key(|(count, _)| Reverse(*count));
    let palette = palette_of(used.iter().map(|(_, colour)| *colour));
    let nearest = |colour: Colour| {
        let found = (0..=u8::MAX).zip(&palette).min_by_key(|(_, other)| squared_gap(colour, **other));
        found.map_or(0, |(index, _)| index)
    };
    let index_of_bin: Vec<_> =
        bins.iter().map(|(count, colour)| if *count > 0 { nearest(*colour) } else { 0 }).collect();
    let mut indices = Vec::with_capacity(pixels.len());
    for (pixel, length) in &runs {
        indices.resize(indices.len() + length, index_of_bin[bin_of(pixel)]);
    }
    (palette, indices)
}

fn bin_of([red, green, blue, _]: &[u8; 4]) -> usize {
    let top = |channel: &u8| *channel as usize >> (8 - BITS);
    (top(red) << BITS | top(green)) << BITS | top(blue)
}

fn palette_of(commonest_first: impl Iterator<Item = Colour>) -> Vec<Colour> {
    let mut palette: Vec<Colour> = Vec::new();
    for colour in commonest_first {
        let is_distinct = palette.iter().all(|kept| squared_gap(colour, *kept) > DISTINCT.pow(2));
        if palette.len() < COMMONEST || (is_distinct && palette.len() < PALETTE_SIZE) {
            palette.push(colour);
        }
    }
    palette
}

fn squared_gap(first: Colour, second: Colour) -> u32 {
    first.into_iter().zip(second).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lone_red_counter_stays_red_among_many_shades_of_ground() {
        let shades = (0..=u8::MAX).step_by(8);
        let ground = shades.clone().flat_map(|green| shades.clone().map(move |blue| [100, green, blue, 255]));
        let mut pixels: Vec<_> = ground.flat_map(|pixel| [pixel; 3]).collect();
        pixels.push([196, 0, 29, 255]);
        let (palette, indices) = indexed(&pixels);
        assert_eq!(indices.len(), pixels.len());
        assert_eq!(palette[usize::from(*indices.last().unwrap())], [196, 0, 29]);
    }
}
