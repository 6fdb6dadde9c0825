//! Which scores are plotted together.

use super::*;
use crate::session::Workspace;
use crate::session::plots::{Axis, MOST_LINES, Plot};

fn open(logs: &[String]) -> Workspace {
    Workspace::new(logs.iter().map(|text| document("a.log", text.as_bytes())).collect())
}

fn lines(plot: &Plot) -> Vec<(&str, Vec<(f64, f64)>)> {
    let points = |line: &crate::session::plots::Line| {
        line.points.iter().map(|point| (point.position, point.score.value)).collect()
    };
    plot.lines.iter().map(|line| (line.name.as_str(), points(line))).collect()
}

#[test]
fn a_numeric_parameter_is_an_axis_and_any_other_makes_lines() {
    let log = [
        benchmark("Sum.ints", "kind = a, size = 100", 9.0),
        benchmark("Sum.ints", "kind = a, size = 20", 2.0),
        benchmark("Sum.ints", "kind = b, size = 100", 7.0),
        benchmark("Other.ints", "kind = a, size = 5", 1.0),
    ];
    let [plot] = &open(&[log.concat()]).plots(Place::default())[..] else { panic!("not one plot") };
    assert_eq!(plot.axis, Axis::Parameter("size".to_owned()));
    assert_eq!(
        lines(plot),
        [("ints (kind=a)", vec![(20.0, 2.0), (100.0, 9.0)]), ("ints (kind=b)", vec![(100.0, 7.0)])]
    );
}

#[test]
fn three_runs_are_plotted_whether_in_one_log_or_several() {
    let runs = [3.0, 2.0, 1.0].map(|score| benchmark("Sum.ints", "", score));
    assert_eq!(open(&runs[..2]).plots(Place::default()), []);
    for logs in [runs.to_vec(), vec![runs.concat()], vec![runs[..2].concat(), runs[2].clone()]] {
        assert_eq!(
            lines(&open(&logs).plots(Place::default())[0]),
            [("ints", vec![(0.0, 3.0), (1.0, 2.0), (2.0, 1.0)])]
        );
    }
}

#[test]
fn of_too_many_lines_the_current_one_is_drawn() {
    let methods = (0..12)
        .flat_map(|method| [1, 2].map(|size| benchmark(&format!("Sum.m{method}"), &format!("size = {size}"), 1.0)));
    let plot = &open(&[methods.collect()]).plots(Place::new(0, 23))[0];
    assert_eq!((plot.lines.len(), plot.left_out), (MOST_LINES, 4));
    assert!(plot.lines.iter().any(|line| line.name == "m11"));
}

#[test]
fn a_run_in_another_unit_is_converted() {
    let runs = [3.0, 2.0, 1.0].map(|score| benchmark("Sum.ints", "", score));
    let plots = open(&[runs[0].clone(), runs[1].clone(), runs[2].replace("ns/op", "us/op")]).plots(Place::default());
    assert_eq!(lines(&plots[0]), [("ints", vec![(0.0, 3.0), (1.0, 2.0), (2.0, 1000.0)])]);
}
