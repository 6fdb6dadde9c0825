//! Finds the shell prompt that a pasted line starts with.

use super::paths::is_drive;

/// A prompt ends within this many bytes.
const LONGEST: usize = 200;
/// `(base) user@host dir (branch) %`
const MOST_WORDS: usize = 6;

/// The prompt, up to its last sign.
pub fn find(line: &str) -> Option<&str> {
    // JMH's and HotSpot's own lines start so.
    if line.starts_with([' ', '#', '<', '.', '\t']) {
        return None;
    }
    let head = line[..line.floor_char_boundary(LONGEST)].trim_end();
    windows(head).or_else(|| whole_line(head)).or_else(|| oh_my_zsh(head)).or_else(|| posix(head))
}

/// `C:\dir>` or `PS C:\dir>`, and PowerShell elsewhere.
fn windows(head: &str) -> Option<&str> {
    let is_prompt = is_drive(head.strip_prefix("PS ").unwrap_or(head)) || head.starts_with("PS /");
    if is_prompt { Some(&head[..=head.find('>')?]) } else { None }
}

/// Git Bash prints `user@host MINGW64 ~/dir (branch)` above the command, and Kali's zsh `┌──(user㉿host)-[~/dir]`.
fn whole_line(head: &str) -> Option<&str> {
    let is_git_bash = head.split_once(' ').is_some_and(|(login, rest)| {
        login.contains('@') && ["MINGW", "MSYS ", "UCRT64", "CLANG"].iter().any(|system| rest.contains(system))
    });
    if is_git_bash || head.starts_with("┌──(") { Some(head) } else { None }
}

/// `➜  dir git:(branch) ✗`
fn oh_my_zsh(head: &str) -> Option<&str> {
    let folder = head.strip_prefix('➜')?.trim_start();
    let mut rest = folder.trim_start_matches(|character| character != ' ');
    if let Some((_, after_branch)) = rest.strip_prefix(" git:(").and_then(|branch| branch.split_once(')')) {
        rest = after_branch;
    }
    let rest = rest.strip_prefix(" ✗").unwrap_or(rest);
    Some(&head[..head.len() - rest.len()])
}

/// `user@host:~/dir$`, `[user@host dir]#`, `user@host dir %`, fish's `user@host ~/d>` and macOS's `host:dir user$`.
fn posix(head: &str) -> Option<&str> {
    let (sign_index, sign) = head
        .match_indices(['$', '#', '%', '>', '❯'])
        .find(|(index, sign)| matches!(head[index + sign.len()..].chars().next(), None | Some(' ')))?;
    let before = &head[..sign_index];
    let words: Vec<&str> = before.split_whitespace().collect();
    let is_old_macos = sign == "$" && matches!(words[..], [place, _] if place.contains(':') && !place.ends_with(':'));
    // Build tools prefix JMH's own lines, as in `[info] # VM invoker`, but with no login and no home.
    let is_prompt = (before.contains(['@', '~']) || is_old_macos) && !before.contains("::");
    if is_prompt && words.len() <= MOST_WORDS { Some(&head[..sign_index + sign.len()]) } else { None }
}

/// The user that a prompt names.
pub fn user(prompt: &str) -> Option<&str> {
    let login = match prompt.split_once(['@', '㉿']) {
        Some((login, _)) => login,
        None if prompt.contains(':') => prompt.strip_suffix('$')?,
        None => return None,
    };
    login.rsplit([' ', '[', '(']).next()
}
