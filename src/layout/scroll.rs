//! Which rows of a long list are drawn.

use std::ops::Range;

/// Browsers break on elements taller than about 16 million pixels. A longer list scrolls faster instead.
const TALLEST: f64 = 8_000_000.0;
/// Rows drawn beyond each edge, and the step in which the drawn range moves.
const MARGIN: usize = 8;

/// How much is drawn. A new list goes through these in order, so that no step takes long.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// It is not measured yet, and is about to scroll.
    Nothing,
    Visible,
    /// With rows beyond the edges, so that scrolling shows no blank.
    Margin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Window {
    pub rows: usize,
    pub row_height: f64,
    pub viewport: f64,
    pub extent: Extent,
}

impl Window {
    pub fn height(self) -> f64 {
        (self.rows as f64 * self.row_height).min(TALLEST)
    }

    /// Pixels of the list per pixel of scrolling.
    fn speed(self) -> f64 {
        ((self.rows as f64 * self.row_height - self.viewport) / (self.height() - self.viewport).max(1.0)).max(1.0)
    }

    /// The row at the top of the viewport, with its fraction.
    pub fn top_row(self, scroll_top: f64) -> f64 {
        scroll_top.clamp(0.0, (self.height() - self.viewport).max(0.0)) * self.speed() / self.row_height
    }

    pub fn visible_rows(self) -> f64 {
        self.viewport / self.row_height
    }

    pub fn scroll_top(self, top_row: f64) -> f64 {
        (top_row * self.row_height / self.speed()).max(0.0)
    }

    /// The rows to draw, and where the first of them goes.
    pub fn drawn(self, scroll_top: f64) -> (Range<usize>, f64) {
        let top = self.top_row(scroll_top);
        let (first, spare) = match self.extent {
            Extent::Nothing => return (0..0, 0.0),
            Extent::Visible => (top as usize, 1),
            Extent::Margin => ((top as usize / MARGIN).saturating_sub(1) * MARGIN, 3 * MARGIN),
        };
        let end = (first + self.visible_rows() as usize + spare + 1).min(self.rows);
        let offset = if self.speed() > 1.0 {
            scroll_top - (top - first as f64) * self.row_height
        } else {
            first as f64 * self.row_height
        };
        (first.min(end)..end, offset)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_of_very_many_rows_ends_at_the_bottom() {
        let window = Window { rows: 6_000_000, row_height: 20.0, viewport: 800.0, extent: Extent::Margin };
        let (rows, offset) = window.drawn(window.height() - 800.0);
        assert_eq!(rows.end, 6_000_000);
        assert!((offset + rows.len() as f64 * 20.0 - window.height()).abs() < 1.0);
        assert!((window.top_row(window.scroll_top(1_234_567.0)) - 1_234_567.0).abs() < 0.01);
    }

    #[test]
    fn without_a_margin_the_viewport_is_still_covered() {
        let window = Window { rows: 100, row_height: 20.0, viewport: 110.0, extent: Extent::Visible };
        assert_eq!(window.drawn(215.0), (10..17, 200.0));
    }
}
