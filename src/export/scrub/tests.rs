use super::*;
use crate::tests::text;

fn scrubbed(text: &str) -> String {
    Scrubber::new([text]).scrub(text)
}

#[test]
fn paths_go_whole() {
    let cases = [
        (r"# VM invoker: C:\Program Files (x86)\jdk\bin\java.exe", "# VM invoker: …/java.exe"),
        ("# VM invoker: /home/me/build/linux-fastdebug/bin/java", "# VM invoker: …/fastdebug/java"),
        (
            "# VM options: -Duser.dir=/home/me -Dp=/a/b.jar:/c/d -Dq=/a/b.jar",
            "# VM options: -Duser.dir=…/ -Dp=…/b.jar:…2/ -Dq=…/b.jar",
        ),
        (r"-Dh=C:\Users\Jane Doe -Dx=\\server\share\x.txt", "-Dh=…/ -Dx=…/x.txt"),
        ("[/srv/My Projects/a.jar, ~/b/c.jar] @/etc/x/args.txt ~ann/d.txt", "[…/a.jar, …/c.jar] @…/args.txt …/d.txt"),
        ("(file:/C:/Users/x/a.jar) to ../../work/b.jar.", "(file:…/a.jar) to …/b.jar."),
        ("memset (/usr/lib/libc.so.6) in /opt/jdk-21.0.1", "memset (…/libc.so.6) in …/"),
        ("A.run /data/set avgt 3 100.000 ns/op", "A.run …/ avgt 3 100.000 ns/op"),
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

#[test]
fn the_rest_of_a_log_stays() {
    let untouched = "Iteration   1: 1.5 ns/op\n[/Disassembly]\n</tty>\n[info] # Fork: 1 of 1\n\
        0.5% 0x00007f00: b.lt 0x7f00 // b.tstop ; {metadata('java/lang/String')}\n; - a.B$$Lambda/0x01::run@1\n\
        See https://wiki.openjdk.org/display/HotSpot\nsaved to ./a.B.c-AverageTime.log\n Column 1: cpu_core/cycles/ (9 events)\n\
        'sum' '([Lcom/acme/users/Row;)I' in 'demo/A'\n";
    assert_eq!(scrubbed(untouched), untouched);
    for name in ["own/printassembly-jdk25-binutils.log", "own/forks-2.log", "own/nohsdis-jdk17.log"] {
        let log = text(name);
        for (line, scrubbed) in log.lines().zip(scrubbed(&log).lines()) {
            assert!(line == scrubbed || line.starts_with("# VM") || line.contains("file:"), "{line} became {scrubbed}");
        }
    }
}

#[test]
fn a_user_goes_wherever_the_name_stands_but_in_machine_code() {
    let log =
        "# VM invoker: /home/sal/bin/java\n# Benchmark: com.sal.Sale.run\n  0x7f00: sal %eax ; - com.sal.Sale::run@1\n";
    let mut scrubber = Scrubber::new([log]);
    assert_eq!(
        scrubber.scrub(log),
        "# VM invoker: …/java\n# Benchmark: com.user1.Sale.run\n  0x7f00: sal %eax ; - com.user1.Sale::run@1\n"
    );
    assert_eq!(scrubber.scrub("Ask Sal."), "Ask user1.");
    assert_eq!([scrubber.scrub_name("a/sal.log"), scrubber.scrub_name("b/sal.log")], ["…/user1.log", "…2/user1.log"]);
    assert_eq!(scrubber.removals()["sal"], "user1");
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
    fn any_text_keeps_its_lines(text in "([/\\\\:~@$ .a-c\n'(>é…➜]|home|%2F|C:|0x){0,60}") {
        proptest::prop_assert_eq!(scrubbed(&text).matches('\n').count(), text.matches('\n').count());
    }
}
