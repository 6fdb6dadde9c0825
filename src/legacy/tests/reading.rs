//! Runs, dialects and dead ends.

use super::*;
use serde_json::json;

fn refusal(bytes: &[u8], limit: usize) -> &'static str {
    Document::read("log", bytes, limit).err().unwrap().kind
}

#[test]
fn reads_a_whole_run() {
    let model = json(&open(&["demo"]));
    let kept = &model["benchmarks"][9];
    assert_eq!(kept["name"], "demo.RangeCheck.kept");
    assert_eq!(
        (&kept["score"]["value"], &kept["score"]["error"], &kept["mode"]),
        (&json!(551.602), &json!(11.972), &json!("avgt"))
    );
    assert_eq!(model["benchmarks"][1]["params"], json!({"types": "3"}));
    assert_eq!(model["benchmarks"][0]["forks"][0]["warmup"][0], json!({"number": 1, "value": 211.276}));
    let profile = &kept["profiles"][0];
    assert_eq!(profile["events"], json!([{"name": "cpu-clock", "samples": 16269}]));
    assert_eq!(profile["regions"][0]["total"], json!([93.44]));
    let hottest = &profile["regions"][0]["instructions"][7];
    assert_eq!(
        (&hottest["address"], &hottest["counts"], &hottest["operands"]),
        (&json!("0x7f3a582fb568"), &json!([53.08]), &json!("0x14(%r10,%r9,4),%r8d"))
    );
    assert_eq!(
        (&hottest["frames"][0]["method"], &hottest["frames"][0]["line"]),
        (&json!("demo.RangeCheck::kept"), &json!(30))
    );
    assert_eq!(profile["regions"][0]["instructions"][5]["target"], "0x7f3a582fb5ea");
    assert_eq!(model["benchmarks"][1]["profiles"][0]["distribution"][1]["source"], "runtime stub");
    assert_eq!(model["diagnostics"], json!([]));
}

#[test]
fn reads_modes_parameters_forks_and_other_profilers() {
    let field = |name: &str, pointer: &str| {
        Value::from_iter(
            json(&open(&[name]))["benchmarks"]
                .as_array()
                .unwrap()
                .iter()
                .map(|found| found.pointer(pointer).cloned().unwrap_or_default()),
        )
    };
    assert_eq!(field("own/modes-all.log", "/mode"), json!(["thrpt", "avgt", "sample", "ss"]));
    assert_eq!(field("own/modes-all.log", "/score/value").as_array().unwrap()[2..], [262.98, 487.778]);
    assert_eq!(field("own/odd-params.log", "/params/text"), json!(["a, b = (c)", "", "größe <&> 日本"]));
    assert_eq!(field("own/odd-params.log", "/forks/0/warmup/0/value")[0], 2.773);
    assert_eq!(field("own/locale-de.log", "/score/value"), json!([213_082.919]));
    assert_eq!(field("own/forks-2.log", "/profiles/1/regions/0/rank"), json!([1]));
    assert_eq!(field("own/group.log", "/secondary/0/label"), json!(["reader"]));
    assert_eq!(field("own/with-perfnorm.log", "/secondary/0/score/approximate"), json!([true]));
    assert_eq!(field("own/events-3col-blank.log", "/profiles/0/regions/0/total"), json!([[76.97, null, 74.66]]));
    assert_eq!(field("own/showcounts-raw.log", "/profiles/0/regions/0/total"), json!([[2486.0]]));
    assert_eq!(field("own/encoding-cp437.log", "/score/value"), json!([219_896.876]));
}

#[test]
fn a_score_that_only_the_closing_table_has_is_found() {
    let log = "# Benchmark mode: Single shot invocation time\n# Benchmark: a.b.C.run\n# Parameters: (n = 2)\n# Run complete. Total time: 00:00:01\n\
               Benchmark  (n)  Mode  Cnt  Score   Error  Units\nC.run        1    ss       7.000          ms/op\nC.run        2    ss       9.500          ms/op\n";
    assert_eq!(json(&read(log))["benchmarks"][0]["score"]["value"], 9.5);
}

#[test]
fn pasted_fragments_keep_their_columns_and_loops() {
    let cases = [
        ("bare-loop.txt", "x86_att", json!([93.0])),
        ("two-columns.txt", "x86_att", json!([61.5, 72.25])),
        ("windows-intel.txt", "x86_intel", json!([88.75])),
        ("aarch64-binutils.txt", "aarch64", json!([90.5])),
        ("riscv.txt", "riscv", json!([87.25])),
        ("java-comment.txt", "x86_att", json!([93.0])),
        ("edited-by-hand.md", "x86_att", json!([74.83])),
    ];
    for (name, arch, counts) in cases {
        let model = json(&open(&[&format!("pasted/{name}")]));
        let profile = &model["benchmarks"][0]["profiles"][0];
        assert_eq!(
            (&model["benchmarks"][0]["name"], &profile["arch"], &profile["loops"][0]["counts"]),
            (&Value::Null, &json!(arch), &counts),
            "{name}"
        );
    }
}

#[test]
fn an_unknown_instruction_set_still_gets_heat() {
    let model = json(&read(fragment("ld r10,8(r3)\n add r9,r9,r10\n blt @0")));
    let profile = &model["benchmarks"][0]["profiles"][0];
    assert_eq!((&profile["arch"], &profile["loops"]), (&json!("unknown"), &json!([])));
    assert_eq!(profile["regions"][0]["instructions"][2]["counts"], json!([1.0]));
}

#[test]
fn a_lone_number_in_collapsed_text_goes_where_the_total_has_room() {
    let rule = ".".repeat(100);
    let log = format!(
        "Column 1: cycles (900 events) Column 2: instructions (900 events) ....[Hottest Region 1]{rule} c2, a.B::c 10.00% 20.00% 0x00007f0000000000: inc %eax \
         5.32% 0x00007f0000000002: inc %ebx 0.01% 0x00007f0000000004: inc %ecx {rule} 15.34% 20.02% <total for region 1>"
    );
    let model = json(&read(log));
    let rows = &model["benchmarks"][0]["profiles"][0]["regions"][0]["instructions"];
    assert_eq!(
        (&rows[1]["counts"], &rows[1]["uncertain"], &rows[2]["uncertain"]),
        (&json!([5.32, null]), &json!(false), &json!(true))
    );
    assert_eq!(model["diagnostics"][0]["kind"], "uncertain_columns");
}

#[test]
fn every_dead_end_names_its_cause_and_a_command() {
    let single = text("own/single-default.log");
    let head = single.split("PrintAssembly").next().unwrap();
    let cases = [
        (text("own/nohsdis-jdk8.log"), "no_hsdis", "-jvm"),
        (text("own/nohsdis-jdk11.log"), "no_hsdis", "-jvm"),
        (text("own/nohsdis-jdk17.log"), "hex_dump", "hsdis"),
        (text("own/hotthreshold-099.log"), "below_threshold", "hotThreshold=0.05"),
        (text("own/toobig-20.log"), "too_big", "tooBigThreshold=2000"),
        (text("own/skipasm.log"), "skip_asm", "-prof perfasm"),
        (text("own/throws.log"), "failed", "-foe true"),
        (text("own/killed.log"), "cut_off", "-prof perfasm"),
        (
            format!("{head}PrintAssembly processed: 9 total address lines.\nERROR: No perf data, make sure\n"),
            "no_perf_data",
            "events=cpu-clock",
        ),
        (format!("{head}ERROR: No address lines detected in assembly capture.\n"), "no_hsdis", "-jvm"),
        (
            single.split("Secondary").next().unwrap().replace("LinuxPerfAsm", "GC"),
            "no_perfasm",
            "Sum.ints -f 1 -prof perfasm",
        ),
    ];
    for (log, kind, command) in cases {
        let found = &json(&read(log))["diagnostics"][0];
        assert_eq!(found["kind"], kind);
        assert!(found["command"].as_str().unwrap().contains(command), "{found}");
    }
}

#[test]
fn refuses_what_is_no_log() {
    assert_eq!(refusal(b" \n", CLI_LIMIT), "empty");
    assert_eq!(refusal(b"It is 12.5% slower.\n", CLI_LIMIT), "no_jmh_output");
    assert_eq!(refusal(&[1, 2, 3, 0, 0, 0, 7, 200].repeat(99), CLI_LIMIT), "binary");
    assert_eq!(refusal(&bytes("own/with-gc.json"), CLI_LIMIT), "result_file");
    assert_eq!(refusal(&bytes("own/no-perf-cycles.stderr.txt"), CLI_LIMIT), "unsupported_event");
    assert_eq!(refusal(&bytes("demo"), 100_000), "too_large");
    assert_eq!(refusal(&crate::legacy::input::compress(&b"a\n".repeat(1 << 20)), 1 << 20), "too_large");
}

#[test]
fn a_cut_gzip_file_gives_what_it_has() {
    let packed = crate::legacy::input::compress(&bytes("demo"));
    let model = json(&read(&packed[..packed.len() / 2]));
    assert_eq!(
        (&model["diagnostics"][0]["kind"], &model["benchmarks"][0]["score"]["value"]),
        (&json!("cut_off"), &json!(180.69))
    );
}

#[test]
fn a_name_from_the_log_never_reaches_a_shell_command() {
    let model = json(&read("# Benchmark: a.B.c;rm$(x)\nResult \"c\":\n 1.0 ns/op\n"));
    assert_eq!(model["diagnostics"][0]["command"], "java -jar benchmarks.jar -f 1 -prof perfasm");
}
