//! Making a failing program small, by taking out the lines and blocks that the failure does not need.

use std::io;

/// Where the block ends that this line opens. A line that opens none ends itself.
fn block_end(lines: &[&str], start: usize) -> usize {
    let mut depth = 0;
    let closes = |&index: &usize| {
        depth += lines[index].matches('{').count() as isize - lines[index].matches('}').count() as isize;
        depth <= 0
    };
    (start..lines.len()).find(closes).unwrap_or(start)
}

pub fn shrink(source: &str, mut fails: impl FnMut(&str) -> io::Result<bool>) -> io::Result<String> {
    let (mut lines, mut before): (Vec<&str>, _) = (source.lines().collect(), usize::MAX);
    while lines.len() < std::mem::replace(&mut before, lines.len()) {
        for start in (0..lines.len()).rev() {
            let end = block_end(&lines, start);
            let without = [&lines[..start], &lines[end + 1..]].concat();
            let unwrapped =
                (end > start).then(|| [&lines[..start], &lines[start + 1..end], &lines[end + 1..]].concat());
            for smaller in std::iter::once(without).chain(unwrapped) {
                if fails(&smaller.join("\n"))? {
                    lines = smaller;
                    break;
                }
            }
        }
    }
    Ok(lines.join("\n") + "\n")
}

#[test]
fn keeps_only_what_fails() {
    let is_balanced = |source: &str| source.matches('{').count() == source.matches('}').count();
    let smallest = shrink("a;\nif (b) {\nc;\nfault;\n}\nwhile (d) {\ne;\n}", |source| {
        Ok(is_balanced(source) && source.contains("fault"))
    });
    assert_eq!(smallest.unwrap(), "fault;\n");
}
