use super::*;
use crate::tests::analyse;

/// `outer` inlines `inner`, which inlines a lambda that stands on the line of that call.
const LISTING: &str = "
  1.00%  0x00007f0000001000:  add %eax,%ecx   ;*iadd
                                              ; - a.B::inner@1 (line 7)
                                              ; - a.B::outer@2 (line 3)
  2.00%  0x00007f0000001004:  add %eax,%ecx   ;*iadd
                                              ; - a.B::lambda$outer$0@1 (line 3)
                                              ; - a.B::inner@5 (line 8)
                                              ; - a.B::outer@2 (line 3)
  4.00%  0x00007f0000001008:  add %eax,%ecx   ;*iadd
                                              ; - a.B::outer@9 (line 4)
  8.00%  0x00007f000000100c:  add %eax,%ecx   ;*iadd
                                              ; - a.B::lambda$outer$1@1 (line 4)
";

fn attribution(profile: &Profile) -> Attribution<'_> {
    const ONLY: [CompilationId; 1] = [CompilationId::from_raw_unchecked(0)];
    Attribution { profile, compilations: &ONLY, event: EventId::FIRST }
}

#[test]
fn a_line_that_methods_share_is_summed_and_counts_each_sample_once() {
    let profile = analyse(LISTING).profile;
    let lines = attribution(&profile).heat_by(|position| position.line);
    assert_eq!([lines[&3].total, lines[&4].total], [3.0, 12.0]);
}
