//! The command line.

use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  hotloop record -- java -jar benchmarks.jar Sum -f 1      Run benchmarks, and say why they are slow
  java -jar benchmarks.jar -f 1 -prof perfasm | hotloop    Watch the run, then see it
  hotloop perfasm.log                                      Open a log in the browser
  hotloop html before.log after.log -o report.html         Write a page to send to someone
  hotloop compare before.log after.log --markdown          Say what changed, for a pull request

A LOG is JMH's console output, plain or gzipped; a side file (saveLog=true, savePerf=true); PrintAssembly
output; a JFR file or collapsed stacks; JMH's -rf json or csv; a page that hotloop saved;
or a folder, zip or tar of these. Use - for standard input.";

/// Shows the hot loops in the logs of JMH's perfasm profiler, why they are hot, and what differs between runs
#[derive(Parser)]
#[command(name = "hotloop", version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Logs to open in the browser. Piped input is echoed as it comes
    #[arg(value_name = "LOG")]
    pub logs: Vec<PathBuf>,
    /// Write the page here, not to a temporary file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Only write the page and print its path
    #[arg(long)]
    pub no_open: bool,
    /// Mask nothing: keep the values of options, string constants, paths and user names
    #[arg(long)]
    pub keep_private: bool,
    /// Count only the classes whose names begin so as your code [default: the benchmark's packages, and given source]
    #[arg(long, value_name = "PREFIX", global = true)]
    pub own: Vec<String>,
    /// Open the built-in demo log
    #[arg(long, conflicts_with = "logs")]
    pub demo: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run JMH with the profilers that hotloop needs, print the verdicts, and write the page
    Record(Record),
    /// Write the self-contained page. With no log and no piped input, that page is the static site
    Html {
        #[arg(value_name = "LOG")]
        logs: Vec<PathBuf>,
        /// The file to write, or - for standard output
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// Mask nothing: keep the values of options, string constants, paths and user names
        #[arg(long)]
        keep_private: bool,
    },
    /// Print the parsed and analysed log as JSON
    Json {
        log: PathBuf,
        /// Files written by saveLog=true and savePerf=true, to fill in the log's profiles
        #[arg(value_name = "SIDE_FILE")]
        side_files: Vec<PathBuf>,
    },
    /// Print scores, verdicts, hot loops and findings
    Summary {
        #[arg(value_name = "LOG", required = true)]
        logs: Vec<PathBuf>,
        /// Only the benchmarks whose title holds this text, such as "Max.cmov" or "types=1"
        #[arg(short, long, value_name = "TEXT")]
        benchmark: Option<String>,
        /// Print Markdown
        #[arg(long)]
        markdown: bool,
        /// Mask nothing: keep the values of options, string constants, paths and user names
        #[arg(long)]
        keep_private: bool,
    },
    /// Print what differs between two logs, or between the benchmarks, forks or compilations of one
    Compare(Compare),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Record {
    /// Write the page here [default: the first free name of hotloop-1.html, hotloop-2.html, …]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Test each verdict that has an experiment, by running its benchmark again with one thing changed
    #[arg(long)]
    pub prove: bool,
    /// An earlier page or log. The page opens on the comparison with it
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// A folder with the benchmarks' source. Files that have samples go into the page [default: src]
    #[arg(long, value_name = "DIR")]
    pub source: Vec<PathBuf>,
    /// Only write the page and print its path
    #[arg(long)]
    pub no_open: bool,
    /// Mask nothing: keep the values of options, string constants, paths and user names
    #[arg(long)]
    pub keep_private: bool,
    /// The command that runs JMH, such as: java -jar benchmarks.jar Sum -f 1
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    pub command: Vec<String>,
}

#[derive(Args)]
pub struct Compare {
    /// One log or two, and any side files of either
    #[arg(value_name = "LOG", required = true)]
    pub logs: Vec<PathBuf>,
    /// Take the first side whose title holds this text, such as "Max.cmov", "types=1" or "fork 2"
    #[arg(long, value_name = "TEXT")]
    pub first: Option<String>,
    /// The same for the second side [default: as --first, in the second log]
    #[arg(long, value_name = "TEXT", requires = "first")]
    pub second: Option<String>,
    /// Print Markdown
    #[arg(long)]
    pub markdown: bool,
    /// Mask nothing: keep the values of options, string constants, paths and user names
    #[arg(long)]
    pub keep_private: bool,
    /// Exit with 3 if a benchmark of the second run failed, or is established to be slower by more than this, such as 10%
    #[arg(long, value_name = "PERCENT", value_parser = fraction)]
    pub fail_above: Option<f64>,
    /// The same for the bytes that an operation allocates. Both runs need -prof gc
    #[arg(long, value_name = "PERCENT", value_parser = fraction)]
    pub fail_above_alloc: Option<f64>,
    /// Print the ratios and their causes as JSON
    #[arg(long, conflicts_with = "markdown")]
    pub json: bool,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').trim().parse::<f64>().ok().filter(|own| own.is_finite() && *own >= 0.0);
    percent.map(|percent| percent / 100.0).ok_or("give a percentage, such as 10%")
}
