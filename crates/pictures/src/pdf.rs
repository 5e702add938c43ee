//! PDF: one page of the figure's size, whose text is text.

use std::collections::BTreeMap;
use std::io::Read;

use ab_glyph::{Font, GlyphId, ScaleFont};
use flate2::Compression;
use flate2::read::ZlibEncoder;
use grundy_base::error::{Error, Result};
use pdf_writer::types::{CidFontType, FontFlags, LineCapStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Name, Pdf, Rect, Ref, Str, TextStr};
use subsetter::GlyphRemapper;

use super::scene::{Anchor, Area, Bitmap, Colour, Item, Scene, font, width_of};

/// A figure is then about as wide as the text of a paper, and its labels have about 8 points.
const POINTS_PER_PIXEL: f32 = 0.375;
/// The measures of a font are given in these parts of its size.
const EM: u32 = 1000;
const FONT: Name = Name(b"F");
/// Six capitals in front mark a font of which only some glyphs are embedded.
const FONT_NAME: Name = Name(b"GRUNDY+DejaVuSans");
const BY_GLYPH: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

struct Document {
    pdf: Pdf,
    last_reference: i32,
    content: Content,
    images: Vec<Ref>,
    /// The glyphs in use get new numbers, and each of those stands for a character.
    glyphs: GlyphRemapper,
    characters: BTreeMap<u16, char>,
}

pub fn figure(scene: &Scene) -> Result<Vec<u8>> {
    let mut document = Document {
        pdf: Pdf::new(),
        last_reference: 0,
        content: Content::new(),
        images: Vec::new(),
        glyphs: GlyphRemapper::new(),
        characters: BTreeMap::new(),
    };
    // pdfLaTeX warns of any later version.
    document.pdf.set_version(1, 4);
    let [width, height] = [scene.width, scene.height].map(|side| side as f32 * POINTS_PER_PIXEL);
    // From here on, places are those of the scene: pixels from the top left corner.
    document.content.transform([POINTS_PER_PIXEL, 0.0, 0.0, -POINTS_PER_PIXEL, 0.0, height]);
    document.content.set_line_cap(LineCapStyle::RoundCap);
    for item in &scene.items {
        document.draw(item)?;
    }
    document.finish(scene, Rect::new(0.0, 0.0, width, height))
}

fn compressed(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut packed = Vec::new();
    let read = ZlibEncoder::new(bytes, Compression::default()).read_to_end(&mut packed);
    read.map(|_| packed).map_err(|error| Error::io("compress the picture", error))
}

fn shares(colour: Colour) -> [f32; 3] {
    colour.map(|channel| f32::from(channel) / f32::from(u8::MAX))
}

fn name_of(image: Ref) -> String {
    format!("I{}", image.get())
}

impl Document {
    fn reference(&mut self) -> Ref {
        self.last_reference += 1;
        Ref::new(self.last_reference)
    }

    fn draw(&mut self, item: &Item) -> Result<()> {
        match *item {
            Item::Block(Area { x, y, width, height }, colour) => {
                self.fill_with(colour);
                self.content.rect(x as f32, y as f32, width as f32, height as f32).fill_nonzero();
            }
            Item::Dot { x, y, radius, colour } => {
                // A line of no length with round ends is a disc.
                let [red, green, blue] = shares(colour);
                let [x, y] = [x, y].map(|pixel| pixel as f32 + 0.5);
                self.content.set_stroke_rgb(red, green, blue).set_line_width(2.0 * radius as f32);
                self.content.move_to(x, y).line_to(x, y).stroke();
            }
            Item::Image(area, ref bitmap) => self.image(area, bitmap)?,
            Item::Text { x, y, size, anchor, colour, ref text } => {
                self.fill_with(colour);
                self.text([x as f32, y as f32], size, anchor, text);
            }
        }
        Ok(())
    }

    fn fill_with(&mut self, colour: Colour) {
        let [red, green, blue] = shares(colour);
        self.content.set_fill_rgb(red, green, blue);
    }

    /// It has a pixel for each of the area's. Some viewers blur a smaller image, and others show seams between rectangles.
    fn image(&mut self, area: Area, bitmap: &Bitmap) -> Result<()> {
        let reference = self.reference();
        let pixels = Vec::from_iter(bitmap.stretched(area)).concat();
        let packed = compressed(&pixels)?;
        let mut image = self.pdf.image_xobject(reference, &packed);
        image.filter(Filter::FlateDecode);
        image.width(area.width as i32).height(area.height as i32).bits_per_component(8);
        match &bitmap.palette {
            Some(palette) => {
                let last_shade = palette.len() as i32 - 1;
                image.color_space().indexed(Name(b"DeviceRGB"), last_shade, palette.as_flattened());
            }
            None => image.color_space().device_rgb(),
        }
        let [x, y, width, height] = [area.x, area.y, area.width, area.height].map(|n| n as f32);
        self.content.save_state().transform([width, 0.0, 0.0, -height, x, y + height]);
        self.content.x_object(Name(name_of(reference).as_bytes())).restore_state();
        self.images.push(reference);
        Ok(())
    }

    fn text(&mut self, [x, y]: [f32; 2], size: u32, anchor: Anchor, text: &str) {
        let mut numbers = Vec::new();
        for character in text.chars() {
            let number = self.glyphs.remap(font(size).glyph_id(character).0);
            self.characters.entry(number).or_insert(character);
            numbers.extend(number.to_be_bytes());
        }
        let before = width_of(text, size) as f32 * anchor.share_before();
        let matrix = match anchor {
            Anchor::Turned => [0.0, -1.0, -1.0, 0.0, x, y + before],
            _ => [1.0, 0.0, 0.0, -1.0, x - before, y],
        };
        self.content.begin_text().set_font(FONT, size as f32).set_text_matrix(matrix);
        self.content.show(Str(&numbers)).end_text();
    }

    fn embed_font(&mut self) -> Result<Ref> {
        let [whole, by_glyph, descriptor, file, to_text] = [(); _].map(|()| self.reference());
        let measures = font(EM);
        self.pdf
            .type0_font(whole)
            .base_font(FONT_NAME)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(by_glyph)
            .to_unicode(to_text);
        let widths = self.glyphs.remapped_gids().map(|glyph| measures.h_advance(GlyphId(glyph)));
        self.pdf
            .cid_font(by_glyph)
            .subtype(CidFontType::Type2)
            .base_font(FONT_NAME)
            .system_info(BY_GLYPH)
            .font_descriptor(descriptor)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(0, widths);
        let capital =
            measures.font.outline(measures.glyph_id('I')).expect("the font has an I").bounds;
        self.pdf
            .font_descriptor(descriptor)
            .name(FONT_NAME)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(0.0, measures.descent(), EM as f32, measures.ascent()))
            .italic_angle(0.0)
            .ascent(measures.ascent())
            .descent(measures.descent())
            .cap_height(capital.height().abs() * measures.v_scale_factor())
            .stem_v(capital.width() * measures.h_scale_factor())
            .font_file2(file);
        let subset = subsetter::subset(dejavu::sans::regular(), 0, &self.glyphs);
        let subset = subset.expect("the built-in font is sound");
        self.pdf
            .stream(file, &compressed(&subset)?)
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), subset.len() as i32);
        let mut map = UnicodeCmap::new(Name(b"Text"), BY_GLYPH);
        self.characters.iter().for_each(|(&number, &character)| map.pair(number, character));
        self.pdf.cmap(to_text, &map.finish());
        Ok(whole)
    }

    fn finish(mut self, scene: &Scene, paper: Rect) -> Result<Vec<u8>> {
        let [catalog, pages, page, content, about] = [(); _].map(|()| self.reference());
        let font = self.embed_font()?;
        self.pdf.catalog(catalog).pages(pages);
        self.pdf.pages(pages).kids([page]).count(1);
        self.pdf
            .document_info(about)
            .title(TextStr(&scene.title))
            .subject(TextStr(&scene.description));
        self.pdf.stream(content, &compressed(&self.content.finish())?).filter(Filter::FlateDecode);
        {
            let mut page = self.pdf.page(page);
            let mut resources = page.parent(pages).media_box(paper).contents(content).resources();
            resources.fonts().pair(FONT, font);
            let mut images = resources.x_objects();
            for &image in &self.images {
                images.pair(Name(name_of(image).as_bytes()), image);
            }
        }
        Ok(self.pdf.finish())
    }
}
