//! The command line.

use clap::{Parser, Subcommand};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  java -jar benchmarks.jar -f 1 -prof perfasm | hotloop    Watch the run, then see it
  hotloop perfasm.log                                      Open a log in the browser
  hotloop html before.log after.log -o report.html         Write a page to send to someone
  hotloop compare before.log after.log --markdown          Say what changed, for a pull request

A LOG is JMH's console output, plain or gzipped; a saved log (saveLog=true); PrintAssembly output;
or a page that hotloop saved. Use - for standard input.";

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
    /// Open the built-in demo log
    #[arg(long, conflicts_with = "logs")]
    pub demo: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write the self-contained page. With no log, that page is the static site
    Html {
        #[arg(value_name = "LOG")]
        logs: Vec<PathBuf>,
        /// The file to write, or - for standard output
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Print the parsed and analysed log as JSON
    Json {
        log: PathBuf,
        /// Files written by saveLog=true, to fill in the log's profiles
        #[arg(value_name = "SAVED_LOG")]
        saved_logs: Vec<PathBuf>,
    },
    /// Print scores, hot loops and findings
    Summary {
        #[arg(value_name = "LOG", required = true)]
        logs: Vec<PathBuf>,
        /// Print Markdown
        #[arg(long)]
        markdown: bool,
    },
    /// Print what differs between two logs, or between the benchmarks, forks or compilations of one
    Compare {
        /// The first log
        a: PathBuf,
        /// The second log
        b: Option<PathBuf>,
        /// Take the first side whose title holds this text, such as "Max.cmov", "types=1" or "fork 2"
        #[arg(long, value_name = "TEXT")]
        first: Option<String>,
        /// The same for the second side [default: as --first, in the second log]
        #[arg(long, value_name = "TEXT", requires = "first")]
        second: Option<String>,
        /// Print Markdown
        #[arg(long)]
        markdown: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}
