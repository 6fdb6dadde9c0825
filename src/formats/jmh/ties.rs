//! Gives the excerpts of a post the scores of its table. Nothing is tied unless the text leaves no doubt.

use crate::model::Benchmark;

/// Beyond this many excerpts and rows a text is no post, and the search for names would be slow.
const MOST: usize = 200;

/// The row stays among the benchmarks, because notes are stored by their numbers.
pub fn tie(benchmarks: &mut [Benchmark]) {
    let indices = |is_wanted: fn(&Benchmark) -> bool| -> Vec<usize> {
        (0..benchmarks.len()).filter(|&index| is_wanted(&benchmarks[index])).collect()
    };
    let rows = indices(|own| own.is_beside_code);
    let excerpts = indices(|own| own.caption.is_some() && own.score.is_none());
    if rows.len() + excerpts.len() > MOST {
        return;
    }
    for [row, excerpt] in
        in_turns(benchmarks, &rows, &excerpts).unwrap_or_else(|| by_name(benchmarks, &rows, &excerpts))
    {
        benchmarks[row].has_excerpt = true;
        let Benchmark { score, mode, .. } = benchmarks[row].clone();
        (benchmarks[excerpt].score, benchmarks[excerpt].mode) = (score, mode);
    }
}

/// Each excerpt has a table of one row above it, or each has one below it.
fn in_turns(benchmarks: &[Benchmark], rows: &[usize], excerpts: &[usize]) -> Option<Vec<[usize; 2]>> {
    let start_of_row = |&row: &usize| Some((benchmarks[row].closing?[1].start, true));
    let start_of_code = |&excerpt: &usize| Some((super::excerpts::end_of_code(&benchmarks[excerpt]), false));
    let starts = rows.iter().map(start_of_row).chain(excerpts.iter().map(start_of_code));
    let mut starts: Vec<(u32, bool)> = starts.collect::<Option<_>>()?;
    starts.sort_unstable();
    let alternate = rows.len() == excerpts.len() && starts.windows(2).all(|pair| pair[0].1 != pair[1].1);
    alternate.then(|| rows.iter().zip(excerpts).map(|(&row, &excerpt)| [row, excerpt]).collect())
}

/// An excerpt's heading has the words of one row's method and parameters, and no other heading has them.
fn by_name(benchmarks: &[Benchmark], rows: &[usize], excerpts: &[usize]) -> Vec<[usize; 2]> {
    let is_named = |&[row, excerpt]: &[usize; 2]| {
        let (row, caption) = (&benchmarks[row], benchmarks[excerpt].caption.as_deref().unwrap_or_default());
        let words: Vec<&str> = caption.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
        let has = |wanted: &str| words.iter().any(|word| word.eq_ignore_ascii_case(wanted));
        let has_namesakes = rows.iter().filter(|&&other| benchmarks[other].name == row.name).count() > 1;
        let is_only_method = rows.iter().all(|&other| benchmarks[other].name == row.name);
        let method = row.name.as_deref().and_then(|name| name.rsplit('.').next()).unwrap_or_default();
        (has(method) || (is_only_method && has_namesakes))
            && (!has_namesakes || (!row.params.is_empty() && row.params.iter().all(|(_, value)| has(value))))
    };
    let all = rows.iter().flat_map(|&row| excerpts.iter().map(move |&excerpt| [row, excerpt]));
    let named: Vec<[usize; 2]> = all.filter(is_named).collect();
    let is_alone =
        |pair: &[usize; 2]| named.iter().filter(|other| other[0] == pair[0] || other[1] == pair[1]).count() == 1;
    named.iter().copied().filter(is_alone).collect()
}

#[cfg(test)]
mod tests {
    use crate::formats::{Source, read_bytes};

    fn table(rows: &[(&str, u32)]) -> String {
        let row = |(name, score): &(&str, u32)| format!("Basket.{name}  avgt  5  {score}.000 ± 1.000  ns/op\n");
        format!("\nBenchmark  Mode  Cnt  Score  Error  Units\n{}\n", rows.iter().map(row).collect::<String>())
    }

    fn code(heading: &str, page: u32) -> String {
        format!(
            "{heading}\n\n  40.00%  0x00007f{page:02}00104a20:   add %eax,%ebx\n  45.00%  0x00007f{page:02}00104a22:   inc %edx\n\n"
        )
    }

    fn scores(text: String) -> Vec<(String, Option<f64>)> {
        let Ok(Source::Log(log)) = read_bytes("", text.as_bytes(), 1 << 20) else { panic!("{text}") };
        let excerpts = log.benchmarks.into_iter().filter_map(|own| Some((own.caption?, own.score)));
        excerpts.map(|(caption, score)| (caption, score.map(|score| score.value))).collect()
    }

    #[test]
    fn a_heading_that_names_a_row_gets_its_score() {
        let text = table(&[("scalar", 800), ("wide", 100)])
            + &code("## The wide loop\nIt looks so:", 22)
            + &code("## Scalar", 91);
        assert_eq!(scores(text), [("The wide loop".to_owned(), Some(100.0)), ("Scalar".to_owned(), Some(800.0))]);
    }

    #[test]
    fn tables_and_excerpts_in_turns_belong_together() {
        let text = table(&[("sum", 800)]) + &code("Before:", 22) + &table(&[("sum", 100)]) + &code("After:", 91);
        assert_eq!(scores(text), [("Before".to_owned(), Some(800.0)), ("After".to_owned(), Some(100.0))]);
    }

    #[test]
    fn a_heading_that_names_both_rows_or_none_gets_no_score() {
        let text = table(&[("scalar", 800), ("wide", 100)]) + &code("Wide beats scalar", 22) + &code("The other", 91);
        assert!(scores(text).iter().map(|(_, score)| score).eq(&[None, None]));
    }
}
