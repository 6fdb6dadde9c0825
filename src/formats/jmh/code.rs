//! Parses the regions and tables of one report.

use super::owner;
use super::table::{self, Names};
use crate::formats::counts::{Cells, Evidence, Layout, leading_cells, without_stray_text};
use crate::formats::hotspot::{PrintedBody, cut_width};
use crate::model::{Counts, Owner, RegionIndex, Report, Table};

/// How many lines of a total or a table are looked at for indentation.
const LINES_TRIED: usize = 4;

pub struct PrintedReport<'a> {
    pub layout: Layout,
    pub regions: Vec<PrintedRegion<'a>>,
    /// Hottest regions, hottest methods, distribution.
    pub tables: [Table; 3],
    /// The column at which its lines were cut off.
    pub cut_width: Option<usize>,
}

pub struct PrintedRegion<'a> {
    pub index: &'a RegionIndex,
    pub owner: Owner,
    pub total: Option<Counts>,
    /// With its counts placed. A hex dump is not decoded yet.
    pub body: PrintedBody<'a>,
}

impl<'a> PrintedReport<'a> {
    pub fn read(text: &'a str, report: &'a Report) -> Self {
        let bodies: Vec<PrintedBody> =
            report.regions.iter().map(|region| PrintedBody::read(text, &region.parts)).collect();
        let totals: Vec<Cells> = report
            .regions
            .iter()
            .map(|region| leading_cells(without_stray_text(region.total.of(text)), usize::MAX).0)
            .collect();
        let tables = report.tables.map(|span| span.of(text));
        let counted_text = report.regions.iter().map(|region| region.total.of(text)).chain(tables);
        let layout = Layout::detect(&Evidence {
            events: report.events.len(),
            mode: report.counts,
            rows: totals.iter().cloned().chain(tables.map(|table| table::first_row(table).0)).collect(),
            is_indented: counted_text.flat_map(|rows| rows.lines().take(LINES_TRIED)).any(|row| row.starts_with(' ')),
            leads: bodies.iter().map(PrintedBody::leads).collect(),
            is_sampled_only: false,
        });

        let cut_width = cut_width(text, report.regions.iter().flat_map(|region| &region.parts));
        let mut regions = Vec::new();
        for ((index, mut body), total) in report.regions.iter().zip(bodies).zip(totals) {
            let total =
                if total.is_empty() || layout.events == 0 { None } else { Some(layout.place_row(&total).counts) };
            body.place_counts(&layout, total.as_ref());
            if let Some(width) = cut_width {
                body.mark_cut(text, width);
            }
            regions.push(PrintedRegion { index, owner: owner_of(text, report, index, &body), total, body });
        }

        let first_title = report.regions.first().map_or("", |region| region.title.of(text).trim_ascii());
        let is_old = owner::has_address_range(first_title) || owner::has_address_range(table::first_row(tables[0]).1);
        let names = if is_old { Names::Old } else { Names::WithSource };
        let tables = [
            table::table(tables[0], names, &layout),
            table::table(tables[1], names, &layout),
            table::table(tables[2], Names::Sources, &layout),
        ];
        Self { layout, regions, tables, cut_width }
    }
}

fn owner_of(text: &str, report: &Report, region: &RegionIndex, body: &PrintedBody) -> Owner {
    let Some(outline) = &region.outline else { return owner::title(region.title.of(text)) };
    let owner = report.excerpt.owner.as_ref().unwrap_or(&outline.owner);
    if owner.name.is_empty() { owner.renamed(body.method.as_deref().unwrap_or_default()) } else { owner.clone() }
}
