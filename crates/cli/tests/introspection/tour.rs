//! The tour shows the scripts as they are, and output that they really give.

use std::fs::read_to_string;

use crate::{ROOT, shell};

fn blocks(language: &str) -> Vec<String> {
    let tour = read_to_string(format!("{ROOT}/docs/tour.md")).unwrap();
    let blocks: Vec<_> = tour.split("```").filter_map(|block| block.strip_prefix(language)).map(String::from).collect();
    assert!(blocks.len() > 5);
    blocks
}

#[test]
fn scripts_are_the_examples() {
    for block in blocks("js\n// ") {
        let (path, text) = block.split_once('\n').unwrap();
        assert_eq!(read_to_string(format!("{ROOT}/{path}")).unwrap(), text);
    }
}

#[test]
fn commands_print_what_is_shown() {
    for block in blocks("console\n$ camshaft ") {
        let (command, shown) = block.split_once('\n').unwrap();
        let line = |line: &str| match line {
            "..." => "(?:.*\n)*".into(),
            _ => line.split("...").map(regex_lite::escape).collect::<Vec<_>>().join(".*") + "\n",
        };
        let (pattern, printed) =
            (format!("^{}$", shown.lines().map(line).collect::<String>()), shell(command.split(' ')));
        assert!(regex_lite::Regex::new(&pattern).unwrap().is_match(&printed), "{command} prints:\n{printed}");
    }
}
