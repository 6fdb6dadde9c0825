//! Takes local paths and shell prompts out of a log.

use std::collections::BTreeMap;

/// What goes, each with what takes its place.
pub type Removals = BTreeMap<String, String>;

pub fn scrub(text: &str, removals: &mut Removals) -> String {
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let mut rest = line;
        if let Some(prompt) = prompt(line) {
            removals.insert(prompt.trim_end().to_owned(), "$".to_owned());
            out.push_str("$ ");
            rest = &line[prompt.len()..];
        }
        while let Some((start, end)) = path(rest) {
            let shortened = shorten(&rest[start..end]);
            out.extend([&rest[..start], &shortened]);
            removals.insert(rest[start..end].to_owned(), shortened);
            rest = &rest[end..];
        }
        out.push_str(rest);
    }
    out
}

/// `user@host:~/dir$ `, `[user@host dir]# `, `host:~ user# ` or `PS C:\dir> `.
fn prompt(line: &str) -> Option<&str> {
    if line.starts_with([' ', '#', '<', '.', '\t']) {
        return None;
    }
    let head = &line[..line.floor_char_boundary(200)];
    let is_windows = is_drive(head.strip_prefix("PS ").unwrap_or(head));
    let end = if is_windows {
        head.find('>').map(|at| at + 1 + usize::from(head[at + 1..].starts_with(' ')))?
    } else {
        ["$ ", "# ", "% ", "$\n", "#\n"].iter().filter_map(|sign| head.find(sign)).min()? + 1
    };
    let prompt = &head[..end + usize::from(!is_windows && head[end..].starts_with(' '))];
    let names_user = (prompt.contains('@') || prompt.contains('~'))
        && !prompt.contains("::")
        && prompt.split_whitespace().count() <= 5;
    (is_windows || names_user).then_some(prompt)
}

fn is_drive(text: &str) -> bool {
    matches!(text.as_bytes(), [letter, b':', b'\\', ..] if letter.is_ascii_alphabetic())
}

/// The first absolute path with a folder in it.
fn path(line: &str) -> Option<(usize, usize)> {
    memchr::memchr2_iter(b'/', b'\\', line.as_bytes()).find_map(|slash| {
        let start = match line.get(slash.wrapping_sub(2)..) {
            Some(drive) if is_drive(drive) => slash - 2,
            _ if line[..slash].ends_with('~') => slash - 1,
            _ if line[slash..].starts_with('/') && !line[slash + 1..].starts_with('/') => slash,
            _ => return None,
        };
        let before = &line[..start];
        (before.is_empty()
            || before.ends_with([' ', '=', ':', ',', ';', '\'', '"', '(', '\t'])
            || before.ends_with("file://"))
        .then_some(())?;
        // The invoker's line holds one path, which can have spaces.
        let ends =
            |c: char| c == '\n' || (!before.ends_with("invoker: ") && (c.is_whitespace() || ":,;'\"()<>".contains(c)));
        let end = slash + line[slash..].find(ends).unwrap_or(line.len() - slash);
        line[slash + 1..end].contains(['/', '\\']).then_some((start, end))
    })
}

/// Keeps the file's name, and the kind of build, which the findings need.
fn shorten(path: &str) -> String {
    let is_home = ["/home/", "/Users/"].iter().any(|home| {
        path.replace('\\', "/").trim_end_matches('/').split_once(home).is_some_and(|(_, rest)| !rest.contains('/'))
    });
    let name = path.rsplit(['/', '\\']).next().filter(|_| !is_home).unwrap_or("");
    let build = ["fastdebug", "slowdebug"].into_iter().find(|build| path.contains(build));
    build.map_or_else(|| format!("…/{name}"), |build| format!("…/{build}/{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removes_paths_and_prompts_and_nothing_else() {
        let cases = [
            ("me@box:~/jdk$ java -jar /srv/me/b.jar\n", "$ java -jar …/b.jar\n"),
            ("PS C:\\Users\\me> java -cp D:\\a\\b.jar;D:\\a\\c.jar\n", "$ java -cp …/b.jar;…/c.jar\n"),
            ("# VM invoker: C:\\Program Files\\jdk\\bin\\java.exe\n", "# VM invoker: …/java.exe\n"),
            ("# VM invoker: /home/me/build/linux-fastdebug/bin/java\n", "# VM invoker: …/fastdebug/java\n"),
            ("# VM options: -Duser.dir=/home/me -Dp=/a/b:/c/d\n", "# VM options: -Duser.dir=…/ -Dp=…/b:…/d\n"),
        ];
        for (text, expected) in cases {
            assert_eq!(scrub(text, &mut Removals::new()), expected);
        }
        let untouched = "Iteration   1: 1.5 ns/op\n[/Disassembly]\n</tty>\n0.5% 0x00007f00: b.lt 0x7f00 // b.tstop ; {metadata('java/lang/String')}\n; - a.B$$Lambda/0x01::run@1\n";
        assert_eq!(scrub(untouched, &mut Removals::new()), untouched);
    }
}
