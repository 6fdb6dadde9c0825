use super::*;
use crate::export::{Json, Scope, Share};
use crate::input::CLI_LIMIT;
use crate::session::{Notebook, SourceFile, View};
use crate::tests::{bytes, text};
use std::sync::Arc;

fn open(files: &[(&str, Vec<u8>)]) -> Option<Workspace> {
    let read = |(name, bytes): &(&str, Vec<u8>)| Some(Arc::new(Document::read(name, bytes, CLI_LIMIT).ok()?));
    Some(Workspace::new(files.iter().map(read).collect::<Option<_>>()?))
}

fn shared(workspace: &Workspace) -> Workspace {
    let (view, notebook) = (&View::default(), &Notebook::default());
    let share = Share { workspace, view, notebook, scope: Scope::Everything, keeps_private: false, with_sources: true };
    share.bundle(Vec::new()).open().unwrap().workspace
}

/// Of a log's text, or of a line that stands alone.
fn scrubbed(text: &str) -> String {
    match open(&[("", text.into())]) {
        Some(workspace) => shared(&workspace).documents[0].text().as_str().to_owned(),
        None => Masker::default().prose(text),
    }
}

#[test]
fn only_known_options_and_plain_values_stay() {
    let kept = "# VM options: -Xmx4g -XX:+UseZGC -XX:MaxInlineSize=70 -Dn=12 -Don=true -Dflag -Dfile.encoding=UTF-8 --add-opens a/b=C";
    assert_eq!(scrubbed(kept), kept);
    let cases = [
        (
            "# VM options: -Da=x y -Db.password=123 -Dc=x y",
            "# VM options: -Da=<masked1> -Db.password=<masked2> -Dc=<masked1>",
        ),
        ("# VM options: -javaagent:/a/b.jar=key=x -odd", "# VM options: -javaagent:…/b.jar=<masked1> <masked2>"),
        ("Picked up _JAVA_OPTIONS: -Dt=x -Xss1m", "Picked up _JAVA_OPTIONS: -Dt=<masked1> -Xss1m"),
        (
            "TOKEN=x java -Da='b c' --login=me -jar b.jar",
            "TOKEN=<masked1> java -Da=<masked2> --login=<masked3> -jar b.jar",
        ),
        ("at jdbc:h2://me:x@db/t and https://a.org/b", "at <masked1> and https://a.org/b"),
    ];
    for (line, expected) in cases {
        assert_eq!(scrubbed(line), expected);
        assert_eq!(scrubbed(expected), expected);
    }
}

#[test]
fn a_copy_cannot_confirm_a_guess_of_what_was_masked() {
    let key = |password: &str| {
        let log =
            text("own/single-default.log").replace("# VM options: ", &format!("# VM options: -Dpassword={password} "));
        shared(&open(&[("", log.into())]).unwrap()).documents[0].key().to_owned()
    };
    assert_eq!(key("right"), key("a wrong guess"));
}

#[test]
fn a_string_constant_goes_whatever_it_holds() {
    let code = |constant: &str| format!("  0x7f0010: mov $1,%r10 ;   {{oop({constant}\n  0x7f0018: ret\n");
    let cases = [
        (r#""a "b" ; c"{0x01})}"#, r#""<masked>"{0x01})}"#),
        ("&quot;one\n two&quot;{0x01})}", "&quot;<masked>\n&quot;{0x01})}"),
        (r#""of JDK 8")}"#, r#""<masked>")}"#),
        (r#""cut of"#, r#""<masked>"#),
    ];
    for (constant, expected) in cases {
        assert_eq!(Masker::default().code(&code(constant)), code(expected));
    }
}

#[test]
fn paths_go_whole() {
    let cases = [
        (r"# VM invoker: C:\Program Files (x86)\jdk\bin\java.exe", "# VM invoker: …/java.exe"),
        ("# VM invoker: /home/me/build/linux-fastdebug/bin/java", "# VM invoker: …/fastdebug/java"),
        (r"C:\Users\Jane Doe, \\server\share\x.txt", "…/, …/x.txt"),
        ("[/srv/My Projects/a.jar, ~/b/c.jar] @/etc/x/args.txt ~ann/d.txt", "[…/a.jar, …/c.jar] @…/args.txt …/d.txt"),
        ("(file:/C:/Users/x/a.jar) to ../../work/b.jar.", "(file:…/a.jar) to …/b.jar."),
        ("saved to /tmp/x/A-f-%2Fdata%2Fclient%2Fin.txt.perf", "saved to …/A-f-…%2Fin.txt.perf"),
    ];
    for (line, expected) in cases {
        assert_eq!(scrubbed(line), expected);
    }
}

#[test]
fn prompts_go_whole() {
    let prompts = [
        "me@box:~/jdk$ ",
        "[me@box jdk]# ",
        "(base) me@laptop bench % ",
        "me@box ~/w/bench (main)> ",
        "Laptop:bench me$ ",
        r"PS C:\Users\me> ",
        r"C:\Users\me>",
        "➜  bench git:(main) ✗ ",
    ];
    for prompt in prompts {
        assert_eq!(scrubbed(&format!("{prompt}java -jar b.jar\n")), "$ java -jar b.jar\n");
    }
    assert_eq!(scrubbed("me@BOX MINGW64 /c/work (main)\r\n$ java\r\n"), "$\r\n$ java\r\n");
}

fn diagnosis(workspace: &Workspace) -> Vec<serde_json::Value> {
    let json = serde_json::to_value(Json { workspace, log: 0 }).unwrap();
    let benchmarks = json["benchmarks"].as_array().unwrap().iter();
    let profiles = benchmarks.flat_map(|benchmark| benchmark["profiles"].as_array().unwrap());
    let of_profile = |profile: &serde_json::Value| {
        let causes = profile["causes"].as_array().unwrap().iter();
        let causes: Vec<_> =
            causes.map(|cause| ["kind", "share", "source", "remedy"].map(|key| cause[key].clone())).collect();
        serde_json::json!([profile["ledger"], causes, profile["hottest_methods"]])
    };
    profiles.map(of_profile).collect()
}

#[test]
fn every_log_has_the_same_ledger_and_causes_whoever_its_user_is() {
    let prompts =
        ["long", "java", "sum", "result", "iteration", "frames"].map(|user| format!("{user}@box:~$ ls\n")).concat();
    for folder in ["logs/own", "logs/library", "logs/pasted", "cases/causes", "cases/field"] {
        for entry in std::fs::read_dir(format!("{}/tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap().flatten() {
            let Ok(log) = std::fs::read(entry.path()) else { continue };
            let Some(workspace) = open(&[("", [prompts.as_bytes(), &log].concat())]) else { continue };
            assert!(diagnosis(&shared(&workspace)) == diagnosis(&workspace), "{:?}", entry.path());
        }
    }
}

#[test]
fn side_files_lose_their_secrets_and_still_join() {
    let stem = "library/side/s25/lib.Frames.slow-AverageTime";
    let saved = Document::read("", &bytes(&format!("{stem}.log.gz")), CLI_LIMIT).unwrap().text().as_str().to_owned();
    let head = "<hotspot_log>\n<vm_arguments>\n<args>\n-Da=made-up -XX:FreqInlineSize=300 </args>\n<properties>\nb=made-up\n\
                </properties>\n</vm_arguments>\n";
    let saved = saved.replacen("<hotspot_log>\n", head, 1).replace("reserved marker", "made-up").into_bytes();
    let samples = bytes(&format!("{stem}.perf.gz"));
    let joined = [("run", bytes("library/jdk25-stock.log.gz")), ("saved", saved.clone()), ("samples", samples)];
    for workspace in [open(&joined).unwrap(), open(&[("saved", saved)]).unwrap()] {
        let copy = shared(&workspace);
        assert!(copy.documents.iter().all(|file| !file.text().as_str().contains("made-up")));
        assert!(copy.documents.len() == workspace.documents.len() && diagnosis(&copy) == diagnosis(&workspace));
    }
}

#[test]
fn a_user_is_found_in_any_home_and_goes_from_names_but_not_from_source() {
    for home in ["/home/qwenlyth", "/data/qwenlyth", "/home/corp/qwenlyth"] {
        let log = text("cases/safety/secrets.log").replace("/home/qwenlyth", home);
        let workspace =
            open(&[("qwenlyth-run.log", format!("On qwenlyths-laptop, as qwenlyth2:\n{log}").into())]).unwrap();
        let source = "package demo;\nclass Sum { int qwenlyth; String a = \"made-up-one\", b = \"/api/v1\"; }";
        let copy = shared(&workspace.with_sources(vec![Arc::new(SourceFile::new("Sum.java", source.to_owned()))]));
        let all = format!("{} {}", copy.name(0), copy.documents[0].text().as_str());
        assert!(!all.contains("qwenlyth") && !all.contains("made-up"), "{all}");
        assert_eq!(copy.sources[0].text, source.replace("made-up-one", "<masked3>"));
    }
}

#[test]
fn a_private_parameter_is_masked_everywhere_and_never_called_equal() {
    let run =
        |secret: &str| shared(&open(&[("", text("own/single-default.log").replace("4096", secret).into())]).unwrap());
    let copies = ["jdbc:one", "jdbc:two"].map(|secret| run(secret).documents[0].clone());
    assert!(copies.iter().all(|copy| !copy.text().as_str().contains("jdbc")));
    let both = Workspace::new(copies.to_vec());
    let comparison = crate::export::comparison(&both, &both.pairs_across(0, 1), &[], &[]).terminal();
    assert!(comparison.contains("Masked, so they may differ  size=<masked1>"), "{comparison}");
}

#[test]
fn no_planted_name_survives() {
    let log = text("cases/reading/paths.log");
    let scrubbed = scrubbed(&log);
    for name in (1..=37).map(|number| format!("u{number:02}")).chain(["Jane".to_owned(), "John".to_owned()]) {
        assert!(log.contains(&name) && !scrubbed.contains(&name), "{name} in {scrubbed}");
    }
    assert_eq!(scrubbed.lines().count(), log.lines().count());
}

#[test]
fn parameters_that_differed_still_differ() {
    let scrubbed = scrubbed(&text("cases/reading/two-paths.log"));
    for path in ["…/in.txt", "…2/in.txt"] {
        assert!(scrubbed.contains(&format!("(file = {path})")) && scrubbed.contains(&format!("A.run  {path}  avgt")));
    }
    assert!(!scrubbed.contains("/data/"));
}

proptest::proptest! {
    #![proptest_config(crate::tests::seeded(300))]

    #[test]
    fn any_text_keeps_its_lines(text in "(-D|=|\"|&quot;|\\{oop\\(|[/\\\\:~@$ .a-c\n'(>é…➜]|home|%2F|C:|0x){0,60}") {
        proptest::prop_assert_eq!(Masker::default().prose(&text).matches('\n').count(), text.matches('\n').count());
    }
}
