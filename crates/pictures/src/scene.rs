//! A figure as a list of things to draw, in pixels from its top left corner.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, PxScaleFont, ScaleFont};
use grundy_base::words::joined;

use super::title::Title;

pub type Colour = [u8; 3];

pub const INK: Colour = [0x22; 3];
pub const PAPER: Colour = [0xff; 3];
/// The size of a label.
pub const TEXT: u32 = 22;
const TITLE_TEXT: u32 = 26;
const NOTE_TEXT: u32 = 20;
pub const MARGIN: u32 = 24;
/// In characters.
pub const LONGEST_TITLE: usize = 240;
pub const LONGEST_CAPTION: usize = 48;

#[derive(Clone)]
pub struct Bitmap {
    pub width: u32,
    pub height: u32,
    /// Row by row: each pixel's number in the palette, or without a palette its three channels.
    pub pixels: Vec<u8>,
    /// Its number 0 is blank.
    pub palette: Option<Vec<Colour>>,
}

impl Bitmap {
    pub fn bytes_per_pixel(&self) -> usize {
        if self.palette.is_some() { 1 } else { size_of::<Colour>() }
    }

    /// From the bytes of one pixel.
    pub fn colour(&self, pixel: &[u8]) -> Colour {
        match &self.palette {
            Some(palette) => palette[usize::from(pixel[0])],
            None => pixel.try_into().expect("a pixel has three channels"),
        }
    }

    /// The bytes of each of its rows, when it is stretched over an area with no smoothing.
    pub fn stretched(&self, area: Area) -> impl Iterator<Item = Vec<u8>> {
        let bytes = self.bytes_per_pixel();
        let start_of = |x: u32| (x * self.width / area.width) as usize * bytes;
        let places: Vec<_> =
            (0..area.width).flat_map(|x| start_of(x)..start_of(x) + bytes).collect();
        (0..area.height).map(move |y| {
            let row = &self.pixels[(y * self.height / area.height * self.width) as usize * bytes..];
            places.iter().map(|&place| row[place]).collect()
        })
    }
}

#[derive(Clone, Copy)]
pub struct Area {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and reading upwards.
    Turned,
}

impl Anchor {
    /// How much of a text comes before its place.
    pub fn share_before(self) -> f32 {
        match self {
            Self::Start => 0.0,
            Self::Middle | Self::Turned => 0.5,
            Self::End => 1.0,
        }
    }
}

pub enum Item {
    Block(Area, Colour),
    Dot {
        x: u32,
        y: u32,
        radius: u32,
        colour: Colour,
    },
    /// Stretched over the area, with no smoothing.
    Image(Area, Bitmap),
    /// `x` and `y` are on the baseline.
    Text {
        x: u32,
        y: u32,
        size: u32,
        anchor: Anchor,
        colour: Colour,
        text: String,
    },
}

pub struct Scene {
    pub title: String,
    pub description: String,
    pub width: u32,
    pub height: u32,
    pub items: Vec<Item>,
}

/// The font is part of the program, so that a picture is the same on every machine.
pub fn font(size: u32) -> PxScaleFont<&'static FontRef<'static>> {
    static FONT: LazyLock<FontRef> = LazyLock::new(|| {
        FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is sound")
    });
    let em = FONT.units_per_em().expect("the built-in font has an em");
    FONT.as_scaled(size as f32 * FONT.height_unscaled() / em)
}

pub fn missing_from_font(text: &str) -> Option<char> {
    text.chars().find(|&c| !c.is_whitespace() && font(TEXT).glyph_id(c).0 == 0)
}

pub fn width_of(text: &str, size: u32) -> u32 {
    let font = font(size);
    text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum::<f32>().ceil() as u32
}

/// At most `most` characters, none of them a control.
pub fn shortened(text: &str, most: usize) -> String {
    let is_unfit = |c: char| c.is_control() || ['\u{fffe}', '\u{ffff}'].contains(&c);
    let shown = text.chars().map(|c| if is_unfit(c) { ' ' } else { c });
    if text.chars().count() <= most {
        shown.collect()
    } else {
        shown.take(most - 1).chain(['…']).collect()
    }
}

impl Scene {
    /// Starts with the title. Its height grows as things are added.
    pub fn new(Title { text, description }: &Title, width: u32) -> Self {
        let mut scene = Self {
            title: text.clone(),
            description: description.clone(),
            width,
            height: MARGIN / 2,
            items: Vec::new(),
        };
        scene.paragraph(text, TITLE_TEXT);
        scene.height += MARGIN;
        scene
    }

    /// The first of its texts that the built-in font cannot set, and the character that it lacks.
    pub fn text_beyond_font(&self) -> Option<(&str, char)> {
        self.items.iter().find_map(|item| match item {
            Item::Text { text, .. } => Some((text.as_str(), missing_from_font(text)?)),
            _ => None,
        })
    }

    /// Where digits of this size stand, if their middle is to be at `y`.
    pub fn baseline(y: u32, size: u32) -> u32 {
        y + size * 3 / 8
    }

    /// Adds centred lines at the bottom.
    fn paragraph(&mut self, text: &str, size: u32) {
        let mut rest = text;
        while !rest.is_empty() {
            let ends = rest.char_indices().map(|(place, c)| place + c.len_utf8());
            let fitting = ends
                .take_while(|&end| width_of(&rest[..end], size) <= self.width - 2 * MARGIN)
                .last();
            // A line breaks after its last space, or within a word that is too long for it.
            let end = fitting.unwrap_or(rest.len());
            let end =
                rest[..end].rfind(' ').filter(|_| end < rest.len()).map_or(end, |space| space + 1);
            self.height += size * 3 / 2;
            let x = self.width / 2;
            let y = self.height;
            let text = rest[..end].trim_end().to_string();
            self.items.push(Item::Text { x, y, size, anchor: Anchor::Middle, colour: INK, text });
            rest = &rest[end..];
        }
    }

    pub fn label(&mut self, x: u32, y: u32, anchor: Anchor, text: &str) {
        self.items.push(Item::Text { x, y, size: TEXT, anchor, colour: INK, text: text.into() });
    }

    pub fn line(&mut self, x: u32, y: u32, width: u32, height: u32) {
        self.items.push(Item::Block(Area { x, y, width, height }, INK));
    }

    /// Just outside the area.
    pub fn outline(&mut self, Area { x, y, width, height }: Area) {
        for (x, y, width, height) in [
            (x - 1, y - 1, width + 2, 1),
            (x - 1, y + height, width + 2, 1),
            (x - 1, y, 1, height),
            (x + width, y, 1, height),
        ] {
            self.line(x, y, width, height);
        }
    }

    /// Ends below `bottom` with any key to blank cells, and any notes.
    pub fn finish(
        mut self,
        bottom: u32,
        key: Option<&str>,
        notes: impl Iterator<Item = String>,
    ) -> Self {
        self.height = self.height.max(bottom);
        if let Some(key) = key {
            self.key(&shortened(key, LONGEST_TITLE));
        }
        self.paragraph(&joined(notes, " "), NOTE_TEXT);
        self.height += MARGIN;
        self
    }

    /// A blank square, and what it means.
    fn key(&mut self, text: &str) {
        const ROOM_FOR_SQUARE: &str = "\u{a0}\u{a0}\u{a0}\u{a0}\u{a0}";
        let first_line = self.items.len();
        self.paragraph(&format!("{ROOM_FOR_SQUARE}{text}"), NOTE_TEXT);
        let Item::Text { x, y, ref text, .. } = self.items[first_line] else {
            unreachable!("it has a line")
        };
        let x = x - width_of(text, NOTE_TEXT) / 2;
        self.outline(Area { x, y: y - NOTE_TEXT * 7 / 8, width: NOTE_TEXT, height: NOTE_TEXT });
    }
}
