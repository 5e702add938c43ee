//! SVG.

use base64::prelude::{BASE64_STANDARD, Engine};
use grundy_base::error::Result;
use grundy_planner::Context;

use super::encoding;
use super::scene::{Anchor, Area, Bitmap, Colour, Item, PAPER, Scene};

/// A map of no more cells is drawn as rectangles, which no viewer blurs.
const MOST_RECTANGLES: usize = 4096;

pub fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn fill([red, green, blue]: Colour) -> String {
    format!(r##"fill="#{red:02x}{green:02x}{blue:02x}""##)
}

fn placed(Area { x, y, width, height }: Area) -> String {
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

fn rectangle(area: Area, colour: Colour) -> String {
    format!(r#"<rect {} {} shape-rendering="crispEdges"/>"#, placed(area), fill(colour))
}

fn rectangles(area: Area, bitmap: &Bitmap) -> String {
    let width = area.width / bitmap.width;
    let height = area.height / bitmap.height;
    let cell = |(pixel, colour): (u32, Colour)| {
        let x = area.x + pixel % bitmap.width * width;
        let y = area.y + pixel / bitmap.width * height;
        rectangle(Area { x, y, width, height }, colour) + "\n"
    };
    let colours = bitmap.pixels.chunks(bitmap.bytes_per_pixel()).map(|bytes| bitmap.colour(bytes));
    (0..).zip(colours).filter(|&(_, colour)| colour != PAPER).map(cell).collect()
}

pub fn figure(context: &Context, scene: &Scene) -> Result<String> {
    let Scene { title, description, width, height, items } = scene;
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif">"#
        ),
        format!("<title>{}</title>", escape(title)),
        format!("<desc>{}</desc>", escape(description)),
        rectangle(Area { x: 0, y: 0, width: *width, height: *height }, PAPER),
    ];
    for item in items {
        lines.push(match *item {
            Item::Block(area, colour) => rectangle(area, colour),
            Item::Dot { x, y, radius, colour } => format!(r#"<circle cx="{x}.5" cy="{y}.5" r="{radius}" {}/>"#, fill(colour)),
            Item::Image(area, ref bitmap) if bitmap.width > 1 && bitmap.pixels.len() <= MOST_RECTANGLES => rectangles(area, bitmap),
            Item::Image(area, ref bitmap) => format!(
                r#"<image {} preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" xlink:href="data:image/png;base64,{}"/>"#,
                placed(area),
                BASE64_STANDARD.encode(encoding::bitmap(context, bitmap)?)
            ),
            Item::Text { x, y, size, anchor, colour, ref text } => {
                let (anchor, turn) = match anchor {
                    Anchor::Start => ("start", String::new()),
                    Anchor::Middle => ("middle", String::new()),
                    Anchor::End => ("end", String::new()),
                    Anchor::Turned => ("middle", format!(r#" transform="rotate(-90 {x} {y})""#)),
                };
                format!(r#"<text x="{x}" y="{y}" font-size="{size}" text-anchor="{anchor}" {}{turn}>{}</text>"#, fill(colour), escape(text))
            }
        });
    }
    Ok(lines.join("\n") + "\n</svg>\n")
}
