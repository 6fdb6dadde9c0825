use super::*;
use crate::layout::tests::first_compiled;
use crate::model::EventId;
use crate::session::Unit;
use crate::tests::analyse;
use crate::tests::assembly::Assembly;
use proptest::prelude::*;
use std::collections::BTreeSet;

fn graph_of(compiled: Compiled, only: Option<LoopId>, opened: &BTreeSet<u64>) -> FlowGraph {
    let gauge = Gauge::new(compiled, EventId::FIRST, Unit::Printed);
    FlowGraph::new(compiled, only, Folding { is_enabled: true, event: gauge.event, opened }, &gauge).unwrap()
}

/// Checks where each instruction's box stands.
#[track_caller]
fn assert_places(source: &str) {
    let assembly = Assembly::new(source);
    let analysis = analyse(assembly.log.as_bytes());
    let compiled = first_compiled(&analysis);
    let graph = graph_of(compiled, None, &BTreeSet::new());
    let place = |inst: InstId| match graph.node_of(compiled, inst) {
        None => "left out",
        Some(node) if graph.boxes[node].is_fold => "folded",
        Some(node) if graph.arrangement.is_on_hot_path[node] => "hot path",
        Some(_) => "beside",
    };
    assembly.assert(compiled.code.ids().map(|inst| place(inst).to_owned()));
}

#[test]
fn the_hot_path_passes_over_an_arm_that_seldom_runs() {
    assert_places(
        "20.0% top:  cmp %edx,%ecx      // hot path
         20.0%       jge @join          // hot path
          1.0%       mov %ecx,%edx      // beside
         20.0% join: inc %r8d           // hot path
         19.0%       cmp %r9d,%r8d      // hot path
         20.0%       jl @top            // hot path",
    );
}

#[test]
fn the_hot_path_takes_the_hotter_arm_also_when_it_jumps() {
    assert_places(
        "10.0% top:  cmp %edx,%ecx      // hot path
         10.0%       jge @else          // hot path
          2.0%       mov %ecx,%edx      // beside
          2.0%       jmp @join          // beside
                     nop                // left out
         30.0% else: imul %ecx,%edx     // hot path
         10.0% join: inc %r8d           // hot path
         10.0%       jl @top            // hot path",
    );
}

const COLD_AROUND_A_LOOP: &str = "
               test %r9d,%r9d           // folded
               jle @done                // folded
               xor %r8d,%r8d            // hot path
               xor %edx,%edx            // hot path
               xor %ecx,%ecx            // hot path
    50.0% top: add %r8d,%edx            // hot path
    40.0%      inc %r8d                 // hot path
               cmp %r9d,%r8d            // hot path
               jl @top                  // hot path
               test %edx,%edx           // folded
               je @done                 // folded
               neg %edx                 // folded
         done: mov %edx,%eax            // folded
               ret                      // folded";

#[test]
fn cold_blocks_before_and_after_a_loop_fold_apart_and_open_again() {
    assert_places(COLD_AROUND_A_LOOP);
    let analysis = analyse(Assembly::new(COLD_AROUND_A_LOOP).log.as_bytes());
    let compiled = first_compiled(&analysis);
    let graph = graph_of(compiled, None, &BTreeSet::new());
    let titles: Vec<&str> = graph.boxes.iter().map(|block| block.title.as_str()).collect();
    assert_eq!(titles, ["⋯ 1 cold block", "1008", "L1 1014 · Loop", "⋯ 3 cold blocks"]);
    assert_eq!(graph.arrangement.routes.iter().filter(|route| route.is_back).count(), 1);
    assert_eq!(graph.neighbour(NodeId::new(2), Direction::Down), Some(NodeId::new(3)));
    assert_eq!(graph.neighbour(NodeId::new(2), Direction::Up), Some(NodeId::new(1)));

    let last = compiled.code.address(compiled.code.instructions.last_idx());
    assert_eq!(graph_of(compiled, None, &BTreeSet::from([last])).boxes.len(), 6);
    assert_eq!(graph_of(compiled, Some(LoopId::new(0)), &BTreeSet::new()).boxes.len(), 1);
}

#[test]
fn a_long_block_shows_its_ends_and_its_hottest_lines() {
    let lines = (0..40).map(|line| format!("{}.0% add %eax,%ecx\n", if (20..24).contains(&line) { 9 } else { 1 }));
    let analysis = analyse(Assembly::new(&lines.collect::<String>()).log.as_bytes());
    let graph = graph_of(first_compiled(&analysis), None, &BTreeSet::new());
    let spelled = |line: &BoxLine| match line {
        BoxLine::Instruction { inst, .. } => inst.index().to_string(),
        BoxLine::Remark(text) => text.clone(),
    };
    let shown: Vec<String> = graph.boxes.raw[0].lines.iter().map(spelled).collect();
    assert_eq!(shown, ["0", "⋯ 19 instructions", "20", "21", "22", "23", "⋯ 14 instructions", "38", "39"]);
}

fn meets(rect: &Rect, one: Point, other: Point) -> bool {
    let across = one.x.max(other.x) > rect.left && one.x.min(other.x) < rect.left + rect.width;
    across && one.y.max(other.y) > rect.top && one.y.min(other.y) < rect.top + rect.height
}

proptest! {
    #![proptest_config(crate::tests::seeded(200))]

    /// Also with cycles that are no loops, edges to the same node, and nodes that nothing reaches.
    #[test]
    fn nothing_runs_through_a_box(
        sizes in prop::collection::vec((24u8..200, 0u8..9), 1..30),
        ends in prop::collection::vec((0usize..30, 0usize..30, 0u8..4), 0..60),
    ) {
        let nodes: IndexVec<NodeId, Node> =
            sizes.iter().map(|&(height, weight)| Node { height: height.into(), weight: weight.into() }).collect();
        let node = |number: usize| NodeId::new(number % nodes.len());
        let edge = |&(from, to, weight): &(usize, usize, u8)| Edge { from: node(from), to: node(to), weight: weight.into(), is_back: false };
        let edges: Vec<Edge> = ends.iter().map(edge).collect();
        let Arrangement { rects, routes, is_on_hot_path, width, height } = arrange(&nodes, &edges, BOX_WIDTH);

        for (id, rect) in rects.iter_enumerated() {
            let far_corner = Point { x: rect.left + rect.width, y: rect.top + rect.height };
            prop_assert!(far_corner.x < width && far_corner.y < height);
            prop_assert_eq!(rects.iter().filter(|other| meets(other, Point { x: rect.left, y: rect.top }, far_corner)).count(), 1);
            prop_assert!(!is_on_hot_path[id] || rects.iter().all(|other| other.left >= rect.left));
        }
        for (edge, route) in edges.iter().zip(&routes) {
            let (from, to) = (rects[edge.from], rects[edge.to]);
            prop_assert_eq!([route.points[0].y, route.points[route.points.len() - 1].y], [from.top + from.height, to.top]);
            prop_assert!(route.is_back || to.top > from.top);
            for piece in route.points.windows(2) {
                prop_assert!(piece[0].x == piece[1].x || piece[0].y == piece[1].y);
                prop_assert!(!rects.iter().any(|rect| meets(rect, piece[0], piece[1])));
            }
        }
    }
}

/// `while (x < 0)` is an `iflt` that jumps back in 60% of its runs. C2 makes it a `jge` out of the loop.
#[test]
fn counts_stand_on_the_edges_also_where_the_compiler_turned_the_test_around() {
    let files = ["library/jdk25-hsdis.log.gz", "library/side/h25b/lib.Varint.slow-AverageTime.log.gz"];
    let examined = crate::layout::tests::examine(&files, "Varint.slow");
    let compiled = first_compiled(examined.analysis.as_ref().unwrap());
    let graph = graph_of(compiled, None, &BTreeSet::new());
    let branch = compiled.code.ids().find(|&inst| compiled.code.address(inst) & 0xffff == 0x9dde).unwrap();
    let label_towards = |inst: Option<InstId>| {
        let ends = [branch, inst.unwrap()].map(|inst| graph.node_of(compiled, inst).unwrap());
        graph.edge_labels[graph.edges.iter().position(|edge| [edge.from, edge.to] == ends).unwrap()].as_deref()
    };
    assert_eq!(compiled.code.mnemonic(branch), "jge");
    assert_eq!(label_towards(compiled.graph.target(branch)), Some("553,688×"));
    assert_eq!(label_towards(compiled.graph.next(branch)), Some("823,737×"));
}
