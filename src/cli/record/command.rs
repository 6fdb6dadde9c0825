//! The user's JMH command, with the profilers added.

use super::sampler::Sampler;
use crate::cli::Failure;
use crate::model::Profiler;
use std::path::{Path, PathBuf};

/// JMH prints the regions that hold this share of the samples. Its own default, 0.1, hides second loops and callees.
const HOT_THRESHOLD: &str = "0.02";

pub const JFR_SETTINGS: &str = "settings.jfc";

const PROFILERS: [Profiler; 4] = [Profiler::Perf, Profiler::Xctrace, Profiler::Dtrace, Profiler::Xperf];

/// The options of one `-prof`, such as `events=cycles`.
#[derive(Default)]
struct ProfilerOptions(Vec<String>);

impl ProfilerOptions {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find_map(|option| option.strip_prefix(name)?.strip_prefix('='))
    }

    fn add_unless_set(&mut self, name: &str, value: &str) {
        if self.get(name).is_none() {
            self.0.push(format!("{name}={value}"));
        }
    }

    /// Asks for a side file, as `saveLog` or `savePerf`, and returns where it will be. A file that the user has asked
    /// for goes where it would have gone anyway.
    fn save(&mut self, name: &str, own_folder: &str, own_file: &str) -> Vec<PathBuf> {
        if ["", "To", "ToFile"].iter().all(|ending| self.get(&format!("{name}{ending}")).is_none()) {
            // The name that JMH would make of the parameters can be too long for a file.
            self.add_unless_set(&format!("{name}To"), own_folder);
            self.add_unless_set(&format!("{name}ToFile"), &format!("{own_folder}/{own_file}"));
        }
        self.add_unless_set(name, "true");
        if self.get(name) == Some("false") {
            return Vec::new();
        }
        let places: Vec<PathBuf> =
            ["ToFile", "To"].iter().filter_map(|to| self.get(&format!("{name}{to}"))).map(PathBuf::from).collect();
        if places.is_empty() { vec![".".into()] } else { places }
    }
}

/// A command as the user gave it, but for the options that recording must change.
pub struct UserCommand {
    pub words: Vec<String>,
    /// How many of them come before JMH's arguments.
    pub launcher: usize,
    /// The assembly profiler that it names.
    pub profiler: Option<Profiler>,
    options: ProfilerOptions,
    has_gc_profiler: bool,
    /// It asks for JFR itself.
    pub has_jfr_profiler: bool,
    jfr_options: ProfilerOptions,
    /// JMH's `-o`. With it JMH prints nothing, so hotloop writes that file in its place.
    pub log_file: Option<PathBuf>,
}

pub struct Recording {
    pub words: Vec<String>,
    /// The folders and files to which JMH saves side files.
    pub side_file_places: Vec<PathBuf>,
}

impl UserCommand {
    pub fn parse(given: &[String]) -> Result<Self, Failure> {
        let mut command = Self {
            words: Vec::new(),
            launcher: start_of_jmhs_arguments(given),
            profiler: None,
            options: ProfilerOptions::default(),
            has_gc_profiler: false,
            has_jfr_profiler: false,
            jfr_options: ProfilerOptions::default(),
            log_file: None,
        };
        let (launcher, mut rest) = given.split_at(command.launcher);
        command.words.extend_from_slice(launcher);
        while !rest.is_empty() {
            let (option, length) = match rest {
                [word, ..] if let Some(option) = word.split_once('=') => (option, 1),
                [name, value, ..] if is_read(name) => ((name.as_str(), value.as_str()), 2),
                _ => (("", ""), 1),
            };
            if !is_read(option.0) || !command.takes_over(option.0.trim_start_matches('-'), option.1)? {
                command.words.extend_from_slice(&rest[..length]);
            }
            rest = &rest[length..];
        }
        if command.has_jfr_profiler && command.profiler.is_some() {
            return Err(Failure::new(
                "JFR makes the JVM compile and print code anew, which spoils perfasm's run. Use one of them.",
            ));
        }
        Ok(command)
    }

    /// Notes one of JMH's options, and tells whether it leaves the command.
    fn takes_over(&mut self, name: &str, value: &str) -> Result<bool, Failure> {
        match name {
            "o" => {
                self.log_file = Some(value.into());
                Ok(true)
            }
            "prof" => {
                let (profiler, options) = value.split_once(':').unwrap_or((value, ""));
                self.has_gc_profiler |= profiler == "gc";
                if profiler == "jfr" {
                    self.has_jfr_profiler = true;
                    self.jfr_options
                        .0
                        .extend(options.split(';').filter(|option| !option.is_empty()).map(str::to_owned));
                    return Ok(true);
                }
                let Some(profiler) = PROFILERS.into_iter().find(|known| known.name() == profiler) else {
                    return Ok(false);
                };
                self.profiler = Some(profiler);
                self.options.0.extend(options.split(';').filter(|option| !option.is_empty()).map(str::to_owned));
                Ok(true)
            }
            "v" if value.eq_ignore_ascii_case("silent") => {
                Err(Failure::new("with -v SILENT, JMH prints nothing to record. Leave that option out."))
            }
            "f" if value == "0" => Err(Failure::new("with -f 0, JMH starts no JVM that it could profile. Use -f 1.")),
            _ => Ok(false),
        }
    }

    /// The events that the user has chosen.
    pub fn events(&self) -> Option<&str> {
        self.options.get("events")
    }

    /// Side files that the user has not asked for go to `own_folder`.
    pub fn recording(mut self, sampler: &Sampler, own_folder: &Path) -> Result<Recording, Failure> {
        let Some(own_folder) = own_folder.to_str().filter(|folder| !folder.contains(';')) else {
            return Err(Failure::new(format!(
                "JMH cannot save to {}. Set TMPDIR to another folder.",
                own_folder.display()
            )));
        };
        let (profiler, side_file_places) = match sampler.profiler {
            Some(profiler) => self.with_assembly(profiler, sampler.event, own_folder),
            None => self.with_jfr(own_folder),
        };
        let mut words = self.words;
        words.extend(["-prof".to_owned(), profiler]);
        if !self.has_gc_profiler {
            words.extend(["-prof".to_owned(), "gc".to_owned()]);
        }
        Ok(Recording { words, side_file_places })
    }

    /// The value of `-prof`, and where it saves.
    fn with_assembly(&mut self, profiler: Profiler, event: Option<&str>, own_folder: &str) -> (String, Vec<PathBuf>) {
        if let Some(event) = event {
            self.options.add_unless_set("events", event);
        }
        self.options.add_unless_set("hotThreshold", HOT_THRESHOLD);
        let mut places = self.options.save("saveLog", own_folder, "fork.log");
        // The other profilers save their samples in other formats.
        if profiler == Profiler::Perf {
            places.extend(self.options.save("savePerf", own_folder, "fork.perf"));
        }
        (format!("{}:{}", profiler.name(), self.options.0.join(";")), places)
    }

    fn with_jfr(&mut self, own_folder: &str) -> (String, Vec<PathBuf>) {
        let options = &mut self.jfr_options;
        options.add_unless_set("dir", own_folder);
        options.add_unless_set("configName", &format!("{own_folder}/{JFR_SETTINGS}"));
        options.add_unless_set("stackDepth", "512");
        (format!("jfr:{}", options.0.join(";")), Vec::from_iter(options.get("dir").map(PathBuf::from)))
    }
}

/// After the JVM, or the script that starts it. What stands before that, such as `time -o FILE`, has options of its own.
fn start_of_jmhs_arguments(words: &[String]) -> usize {
    let starts_jmh = |index: &usize| {
        let word = Path::new(&words[*index]);
        let is_script =
            word.extension().is_some_and(|own| ["sh", "bat", "cmd", "py", "jar"].iter().any(|known| own == *known));
        let is_value = *index > 0 && words[index - 1] == "-o";
        !is_value && (word.file_stem().is_some_and(|stem| stem == "java") || is_script || word.starts_with("."))
    };
    let is_wrapped = words.iter().take(2).any(|word| word.starts_with('-'));
    (0..words.len()).find(starts_jmh).map_or(if is_wrapped { words.len() } else { 1 }, |launcher| launcher + 1)
}

/// Whether recording depends on this option of JMH, which takes one hyphen or two.
fn is_read(word: &str) -> bool {
    word.starts_with('-') && matches!(word.trim_start_matches('-'), "prof" | "o" | "v" | "f")
}

/// As this system's shell would take it.
pub fn shown(words: &[String]) -> String {
    let quoted = |word: &String| {
        let is_plain = |character: char| character.is_alphanumeric() || "-_./:=,+@".contains(character);
        if !word.is_empty() && word.chars().all(is_plain) {
            word.clone()
        } else if cfg!(windows) {
            format!("\"{}\"", word.replace('"', "\\\""))
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERF: Sampler = Sampler { profiler: Some(Profiler::Perf), event: Some("cpu-clock"), unwinds: true };

    fn parse(line: &str) -> Option<UserCommand> {
        UserCommand::parse(&line.split(' ').map(str::to_owned).collect::<Vec<_>>()).ok()
    }

    fn recording(line: &str, sampler: &Sampler) -> (String, Vec<PathBuf>) {
        let recording = parse(line).unwrap().recording(sampler, Path::new("own")).ok().unwrap();
        (recording.words.join(" "), recording.side_file_places)
    }

    #[test]
    fn it_adds_the_profilers_and_nothing_else() {
        assert_eq!(
            recording("java -Dp=1 -jar b.jar Sum -f 2 -p n=5", &PERF).0,
            "java -Dp=1 -jar b.jar Sum -f 2 -p n=5 -prof perfasm:events=cpu-clock;hotThreshold=0.02;\
             saveLogTo=own;saveLogToFile=own/fork.log;saveLog=true;savePerfTo=own;savePerfToFile=own/fork.perf;savePerf=true -prof gc"
        );
        assert_eq!(
            recording("java -jar b.jar", &Sampler { profiler: Some(Profiler::Xperf), event: None, unwinds: false }).0,
            "java -jar b.jar -prof xperfasm:hotThreshold=0.02;saveLogTo=own;saveLogToFile=own/fork.log;saveLog=true -prof gc"
        );
    }

    #[test]
    fn the_users_options_win() {
        let line = "java --prof=perfasm:events=a,b;hotThreshold=0.2;saveLog=true;savePerf=false -prof gc:churn=true -prof stack";
        let (words, places) = recording(line, &PERF);
        assert_eq!(
            words,
            "java -prof gc:churn=true -prof stack -prof perfasm:events=a,b;hotThreshold=0.2;saveLog=true;savePerf=false"
        );
        assert_eq!(places, [Path::new(".")]);
        let places = recording("java -prof perfasm:saveLogToFile=x.log;savePerfTo=out", &PERF).1;
        assert_eq!(places, [Path::new("x.log"), Path::new("out")]);
    }

    #[test]
    fn options_that_hide_the_run_are_taken_over_or_refused() {
        let command = parse("java -jar b.jar -o run.log Sum").unwrap();
        assert_eq!(
            (command.words.join(" ").as_str(), command.log_file),
            ("java -jar b.jar Sum", Some("run.log".into()))
        );
        for line in ["time -a -o times.txt java -jar b.jar", "bash -o pipefail run.sh", "time -o ./times.txt bench"] {
            let command = parse(line).unwrap();
            assert_eq!((command.words.join(" ").as_str(), command.log_file), (line, None));
        }
        assert!(parse("java -v SILENT").is_none() && parse("java -f 0").is_none() && parse("java -v EXTRA").is_some());
    }

    #[cfg(unix)]
    #[test]
    fn the_shown_command_can_be_pasted() {
        assert_eq!(shown(&["java", "a;b", "it's", ""].map(str::to_owned)), r"java 'a;b' 'it'\''s' ''");
    }
}
