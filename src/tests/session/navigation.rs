//! Views, the history, and the sides of a comparison.

use super::*;
use crate::model::{EventId, InstRef};
use crate::session::{Setting, Tab, Unit};

const BEFORE: &str = "own/pair-before.log";
const AFTER: &str = "own/pair-after.log";

fn focus(page: &Page, place: Place) -> InstRef {
    page.workspace.open(place).analysis.as_ref().unwrap().first_focus().unwrap()
}

fn cursor_address(page: &Page) -> u64 {
    page.view.selection.unwrap().cursor & 0xffff
}

fn range_check() -> Page {
    let mut page = Page::with(&["demo"]);
    page.act(Action::Go(page.place_of(0, "RangeCheck.kept")));
    page
}

#[test]
fn back_undoes_each_step_and_never_leaves_the_page() {
    let mut page = Page::with(&["demo"]);
    let first = page.view.clone();
    page.act(Action::Back);
    page.act(Action::NextBenchmark);
    page.act(Action::Tab(Tab::Overview));
    page.act(Action::Tab(Tab::Overview));
    assert_eq!(page.entries.len(), 3);
    for _ in 0..5 {
        page.act(Action::Back);
    }
    assert_eq!(page.view, first);
}

#[test]
fn back_returns_to_the_jump_that_was_followed() {
    let mut page = range_check();
    let jump = page.current().analysis.as_ref().unwrap().profile.find(0x7f3a_582f_b5a1).unwrap();
    page.act(Action::Follow(jump));
    assert_eq!(cursor_address(&page), 0xb550);
    page.act(Action::Back);
    assert_eq!(cursor_address(&page), 0xb5a1);
}

#[test]
fn a_unit_leaves_opened_folds_open() {
    let mut page = range_check();
    page.act(Action::Unfold(0x7f3a_582f_b5aa));
    page.act(Action::Set(Setting::Unit(Unit::Time)));
    page.act(Action::Set(Setting::Frames(true)));
    assert!(page.unfolded.contains(&0x7f3a_582f_b5aa));
    page.act(Action::NextBenchmark);
    assert_eq!(page.view.unit, Unit::Time);
}

#[test]
fn a_selected_loop_is_its_own_instructions_also_after_a_reload() {
    let mut page = Page::with(&["library/jdk25-hsdis.log.gz"]);
    let mut scattered = 0;
    for place in page.workspace.all_places(0).collect::<Vec<_>>() {
        page.act(Action::Go(place));
        let examined = page.current();
        let analysis = examined.analysis.as_ref().unwrap();
        for chosen in analysis.ranked_loops() {
            page.act(Action::SelectLoop(chosen.compiled.id, chosen.id));
            page.act(Action::Returned(typed(&page.view.to_string())));
            assert_eq!(page.selected(analysis), chosen.shape.insts);
            scattered += usize::from(page.insts_in(analysis, page.view.selection.unwrap()) != chosen.shape.insts);
        }
    }
    assert!(scattered > 0, "no loop of this log has other code between its blocks");
}

#[test]
fn numbers_in_an_address_that_mean_nothing_are_dropped() {
    let mut page = range_check();
    page.act(Action::Returned(typed("at=0.9.0.4294967295&rows=1&loop=2&event=4294967295&vs=7.0.0&side=b")));
    assert_eq!((cursor_address(&page), page.view.event, page.view.pair()), (0xb568, EventId::FIRST, None));
    let shown = page.view.clone();
    page.act(Action::Returned(typed("at=3.0.0")));
    assert_eq!(page.entries[page.position].view, Some(shown));
}

#[test]
fn back_passes_over_a_closed_log_and_finds_the_others_by_what_they_are() {
    let mut page = Page::with(&["demo"]);
    page.drop_logs(&[BEFORE]);
    page.act(Action::NextBenchmark);
    let in_before = page.title();
    page.act(Action::Compare([Place::new(0, 3), Place::new(1, 0)]));
    page.act(Action::Tab(Tab::Code));
    page.drop_logs(&[AFTER]);
    page.act(Action::Close(0));
    page.act(Action::Back);
    assert_eq!((page.workspace.name(page.view.place.log), page.title()), ("pair-before.log", in_before));
    assert_eq!(page.view.tab, Tab::Code);
    page.go(1);
    assert_eq!(page.workspace.name(page.view.place.log), "pair-after.log");
}

#[test]
fn the_log_that_was_opened_first_is_before() {
    let mut page = Page::with(&[BEFORE]);
    page.drop_logs(&[AFTER]);
    assert_eq!(page.view.place.log, 1);
    page.act(Action::Tab(Tab::Compare));
    assert_eq!(page.view.pair().unwrap().map(|place| place.log), [0, 1]);

    let mut waiting = Page::with(&[BEFORE]);
    waiting.act(Action::Tab(Tab::Compare));
    waiting.drop_logs(&[AFTER]);
    assert_eq!((waiting.view.tab, waiting.sides()), (Tab::Compare, page.sides()));
}

#[test]
fn the_sides_stay_when_b_is_visited_or_chosen() {
    let mut page = Page::with(&[BEFORE, AFTER]);
    let sides = page.sides();
    let second = page.view.versus.unwrap();
    page.act(Action::Visit(second, focus(&page, second)));
    assert_eq!((page.view.tab, page.view.place.log), (Tab::Code, 1));
    page.act(Action::Tab(Tab::Compare));
    assert_eq!(page.sides(), sides);
    for log in [0, 1] {
        page.act(Action::ChooseLog(log));
        assert_eq!((page.view.place.log, page.sides()), (log, sides.clone()));
    }
}

#[test]
fn the_next_benchmark_takes_its_partner_along_and_keeps_the_order() {
    let mut page = Page::with(&[BEFORE, AFTER]);
    page.act(Action::Compare([Place::new(1, 0), Place::new(0, 0)]));
    page.act(Action::NextBenchmark);
    assert_eq!(page.view.pair().unwrap().map(Place::whole), [Place::new(1, 1), Place::new(0, 1)]);
}

#[test]
fn the_next_benchmark_keeps_a_chosen_b_and_passes_over_it() {
    let mut page = Page::with(&["demo"]);
    page.act(Action::Compare([Place::new(0, 5), Place::new(0, 7)]));
    for expected in [6, 8, 9] {
        page.act(Action::NextBenchmark);
        assert_eq!(page.view.pair().unwrap().map(|place| place.benchmark), [expected, 7]);
    }
}

#[test]
fn a_suggested_b_gives_way_to_a_sibling_of_the_next_benchmark() {
    let mut page = Page::with(&["demo"]);
    page.act(Action::Tab(Tab::Compare));
    page.act(Action::NextBenchmark);
    assert_eq!(page.sides(), ["demo Divide.byConstant", "demo Divide.byVariable"]);
}

#[test]
fn the_current_difference_outlives_a_swap_and_a_visit() {
    let mut page = Page::with(&[BEFORE, AFTER]);
    let [first, second] = page.view.pair().unwrap();
    page.act(Action::Set(Setting::Difference(Some(2))));
    page.act(Action::Compare([second, first]));
    page.act(Action::Visit(first, focus(&page, first)));
    page.act(Action::Back);
    assert_eq!((page.view.tab, page.view.difference), (Tab::Compare, Some(2)));
}
