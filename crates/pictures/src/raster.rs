//! A scene as pixels.

use ab_glyph::{Font, ScaleFont, point};
use itertools::iproduct;

use super::scene::{Anchor, Area, Bitmap, Colour, Item, PAPER, Scene, font, width_of};

/// A dot fades out this far past its radius.
const DOT_FRINGE: f32 = 0.5;

struct Canvas {
    width: u32,
    pixels: Vec<Colour>,
}

pub fn pixels(scene: &Scene) -> Vec<Colour> {
    let mut canvas =
        Canvas { width: scene.width, pixels: vec![PAPER; (scene.width * scene.height) as usize] };
    for item in &scene.items {
        match *item {
            Item::Block(area, colour) => {
                (0..area.height).for_each(|y| canvas.row(area, y).fill(colour))
            }
            Item::Image(area, ref bitmap) => canvas.image(area, bitmap),
            Item::Dot { x, y, radius, colour } => {
                let around = -i64::from(radius)..=radius.into();
                for (right, down) in iproduct!(around.clone(), around) {
                    let cover = radius as f32 + DOT_FRINGE - (right as f32).hypot(down as f32);
                    canvas.blend(i64::from(x) + right, i64::from(y) + down, colour, cover);
                }
            }
            Item::Text { x, y, size, anchor, colour, ref text } => {
                canvas.text([x, y].map(i64::from), size, anchor, colour, text)
            }
        }
    }
    canvas.pixels
}

impl Canvas {
    fn row(&mut self, area: Area, y: u32) -> &mut [Colour] {
        &mut self.pixels[((area.y + y) * self.width + area.x) as usize..][..area.width as usize]
    }

    fn image(&mut self, area: Area, bitmap: &Bitmap) {
        for (y, row) in (0..).zip(bitmap.stretched(area)) {
            for (pixel, bytes) in
                self.row(area, y).iter_mut().zip(row.chunks(bitmap.bytes_per_pixel()))
            {
                *pixel = bitmap.colour(bytes);
            }
        }
    }

    /// What lies outside the canvas is dropped.
    fn blend(&mut self, x: i64, y: i64, colour: Colour, cover: f32) {
        if !(0..self.width.into()).contains(&x) || y < 0 {
            return;
        }
        let Some(pixel) = self.pixels.get_mut((y * i64::from(self.width) + x) as usize) else {
            return;
        };
        for (channel, new) in pixel.iter_mut().zip(colour) {
            let old = f32::from(*channel);
            *channel = (old + (f32::from(new) - old) * cover.clamp(0.0, 1.0)).round() as u8;
        }
    }

    fn text(&mut self, [x, y]: [i64; 2], size: u32, anchor: Anchor, colour: Colour, text: &str) {
        let font = font(size);
        let mut pen = -(width_of(text, size) as f32) * anchor.share_before();
        for glyph in text.chars().map(|c| font.glyph_id(c)) {
            if let Some(outline) =
                font.font.outline_glyph(glyph.with_scale_and_position(font.scale, point(pen, 0.0)))
            {
                let corner = outline.px_bounds().min;
                outline.draw(|along, down, cover| {
                    let along = corner.x as i64 + i64::from(along);
                    let down = corner.y as i64 + i64::from(down);
                    let (right, down) =
                        if anchor == Anchor::Turned { (down, -along) } else { (along, down) };
                    self.blend(x + right, y + down, colour, cover);
                });
            }
            pen += font.h_advance(glyph);
        }
    }
}
