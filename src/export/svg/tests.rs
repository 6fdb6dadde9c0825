use crate::explain::Analysis;
use crate::export::Excerpt;
use crate::layout::graph::FlowGraph;
use crate::layout::tests::first_compiled;
use crate::layout::{Folding, Gauge};
use crate::model::{Coverage, EventId, InstId};
use crate::session::Unit;
use crate::tests::{analyse, analyse_benchmark, text};

/// The text, the Markdown, the picture and the graph of the first compilation.
fn exports(analysis: &Analysis) -> [String; 4] {
    let compiled = first_compiled(analysis);
    let insts: Vec<InstId> = compiled.code.ids().collect();
    let title = analysis.benchmark().unwrap().title();
    let excerpt = Excerpt { compiled, title, insts: &insts, event: EventId::FIRST, notes: Vec::new(), masker: None };
    let gauge = Gauge::new(compiled, EventId::FIRST, Unit::Printed);
    let folding = Folding { is_enabled: true, event: gauge.event, opened: &Default::default() };
    let graph = FlowGraph::new(compiled, None, folding, &gauge).unwrap();
    [excerpt.text(), excerpt.markdown(), excerpt.svg(), excerpt.graph_svg(&graph, &gauge)]
}

#[test]
fn every_export_carries_what_qualifies_it() {
    let analysis = analyse_benchmark("own/nohsdis-jdk17.log", "");
    let name = analysis.benchmark().unwrap().short_name();
    for export in exports(&analysis) {
        for part in [name, "JDK 17", "cpu-clock", "ns/op", "Warning: ", "hsdis"] {
            assert!(export.contains(part), "{part} is not in:\n{export}");
        }
    }
}

#[test]
fn an_excerpt_of_a_hex_dump_reads_back_with_partial_heat() {
    let analysis = analyse_benchmark("own/nohsdis-jdk17.log", "");
    let original = analysis.benchmark().unwrap();
    for copy in &exports(&analysis)[..2] {
        let back = analyse(copy);
        let benchmark = back.benchmark().unwrap();
        assert_eq!(back.profile.coverage, Coverage::Partial);
        assert_eq!(
            (&benchmark.name, &benchmark.params, &benchmark.score),
            (&original.name, &original.params, &original.score)
        );
        assert_eq!(benchmark.setup.vm_version, original.setup.vm_version);
        assert_eq!(first_compiled(&back).owner(), first_compiled(&analysis).owner());
        assert_eq!(back.main_loop().and_then(|main| main.share()), None);
    }
}

#[test]
fn an_excerpt_of_zing_reads_back_with_the_same_idioms() {
    let analysis = analyse(text("cases/causes/30-zing-read-barrier.log"));
    let idioms = |analysis: &Analysis| -> Vec<String> {
        first_compiled(analysis).idioms.all.iter().map(crate::words::idioms::caption).collect()
    };
    assert!(!idioms(&analysis).is_empty());
    assert_eq!(idioms(&analyse(&exports(&analysis)[0])), idioms(&analysis));
}

#[test]
fn a_loop_whose_blocks_lie_apart_reads_back_as_one_loop() {
    let analysis = analyse_benchmark("demo", "Max.branchy");
    let main = analysis.main_loop().unwrap();
    let insts = &main.shape.insts;
    let excerpt = Excerpt {
        compiled: main.compiled,
        title: String::new(),
        insts,
        event: EventId::FIRST,
        notes: Vec::new(),
        masker: None,
    };
    let back = analyse(excerpt.text());
    let main_back = back.main_loop().unwrap();
    assert_eq!((main_back.shape.insts.len(), main_back.share()), (insts.len(), main.share()));
}

#[test]
fn markup_and_direction_overrides_stay_text_in_a_graph() {
    let analysis =
        analyse("50.00%  0x00007f0000001000:  add x<img,\u{202e}%eax\n 1.00%  0x00007f0000001004:  add %eax,%ecx\n");
    let [.., graph] = exports(&analysis);
    assert!(graph.contains("&lt;img") && !graph.contains("<img") && !graph.contains('\u{202e}'));
}
