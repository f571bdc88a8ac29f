//! Every session and definition in the manual is run.

use std::fs;
use std::path::Path;

use crate::cli::command;
use crate::support::{bundled, solve};

/// A `ron` block that begins `// NAME` is saved under that name, and so is a block `text NAME`. In a `console` block, each
/// `$ bouton …` must print what follows it.
fn run_page(page: &Path) -> usize {
    let (text, folder) = (fs::read_to_string(page).unwrap(), tempfile::tempdir().unwrap());
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        if let Some(definition) = block.strip_prefix("ron\n") {
            let name = definition.lines().next().unwrap().strip_prefix("// ").unwrap();
            fs::write(folder.path().join(name), definition).unwrap();
            let check = command(folder.path(), &format!("solve {name}")).output().unwrap();
            assert!(
                check.status.success() || name.contains("slip"),
                "{name} in {}",
                page.display()
            );
        }
        if let Some((name, text)) = block.strip_prefix("text ").and_then(|it| it.split_once('\n')) {
            fs::write(folder.path().join(name), text).unwrap();
        }
        for session in block.strip_prefix("console").unwrap_or("").split("\n$ bouton ").skip(1) {
            let (line, expected) = session.split_once('\n').unwrap_or((session, ""));
            // What follows a prompt is typed.
            let typed = expected.lines().filter_map(|it| it.strip_prefix("You> "));
            let mut command = assert_cmd::Command::from_std(command(folder.path(), line));
            let output =
                command.write_stdin(typed.collect::<Vec<_>>().join("\n")).output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert_eq!(printed.trim_end(), expected.trim_end(), "{line} in {}", page.display());
            commands += 1;
        }
    }
    commands
}

#[test]
fn the_manual_shows_what_the_program_prints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|it| it == "md"));
    assert!(pages.chain([root.join("README.md")]).map(|page| run_page(&page)).sum::<usize>() > 10);
}

#[test]
fn the_gallery_has_every_bundled_game_with_its_results() {
    let gallery = include_str!("../../docs/games.md");
    for name in bouton::Definition::bundled() {
        let report = solve(&bundled(name, &[]).unwrap(), &[]).unwrap();
        let results =
            format!("| {} | {} |", report.normal.unwrap().result, report.misere.unwrap().result);
        let head = format!("| [{name}](../games/{name}.ron) |");
        assert!(
            gallery.lines().any(|it| it.starts_with(&head) && it.ends_with(&results)),
            "{head} … {results}"
        );
    }
}
