//! The command under `mpirun`, over this machine's shared memory.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

use crate::cli::command;
use crate::support::eventually;

/// Each rank notes its process's number in a file.
fn mpirun(folder: &Path, ranks: usize, line: &str) -> Command {
    let mut mpirun = Command::new("mpirun");
    mpirun.args("--allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo".split(' '));
    let script = format!(
        "echo $$ >rank$OMPI_COMM_WORLD_RANK; exec '{}' {line}",
        env!("CARGO_BIN_EXE_bouton")
    );
    mpirun
        .args(["-n", &ranks.to_string(), "sh", "-c", &script])
        .current_dir(folder)
        .stdin(Stdio::null());
    mpirun
}

#[track_caller]
fn answer(output: &Output) -> Value {
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn any_number_of_ranks_gives_the_recorded_census_and_the_same_database() {
    let folder = tempfile::tempdir().unwrap();
    let line =
        |name| format!("census connect-four --set cols=5 --set rows=4 --json --save {name}.db");
    let saved = |name| std::fs::read(folder.path().join(format!("{name}.db"))).unwrap();
    let alone = answer(&command(folder.path(), &line(0)).output().unwrap());
    let counts = ["positions", "wins", "losses", "draws"].map(|it| &alone[it]);
    assert_eq!(json!(counts), json!([3_945_711, 1_390_516, 1_251_559, 1_303_636]));
    for ranks in [1, 2, 4] {
        assert_eq!(answer(&mpirun(folder.path(), ranks, &line(ranks)).output().unwrap()), alone);
        assert!(saved(ranks) == saved(0));
    }
}

#[test]
fn the_same_command_goes_on_after_a_rank_is_killed() {
    let (folder, line) =
        (tempfile::tempdir().unwrap(), "census connect-four --set cols=4 --set rows=6 --json");
    let saving = format!("{line} --save c.db");
    let first = mpirun(folder.path(), 2, &saving)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let journal = folder.path().join("c.db.journal.2-of-2");
    let begun =
        || std::fs::read(&journal).ok().filter(|it| it.len() > 1 << 18).ok_or("a short journal");
    eventually(|| begun().map(drop));
    let victim = std::fs::read_to_string(folder.path().join("rank1")).unwrap();
    Command::new("sh").args(["-c", &format!("kill -9 {victim}")]).status().unwrap();
    let first = first.wait_with_output().unwrap();
    assert!(!first.status.success() && first.stdout.is_empty());

    let again = mpirun(folder.path(), 2, &saving).output().unwrap();
    assert_eq!(answer(&again), answer(&command(folder.path(), line).output().unwrap()));
    assert!(!journal.exists());
}

#[test]
fn a_table_is_printed_once_with_its_status() {
    let folder = tempfile::tempdir().unwrap();
    for line in [
        "table cram --vary rows=1..4 --vary cols=1..5 --show grundy,best --csv",
        "table kayles --vary n=0..99 --check 'grundy < 8'",
        "table kayles --vary m=0..9",
    ] {
        let alone = command(folder.path(), line).output().unwrap();
        for ranks in [1, 2, 4] {
            let shared = mpirun(folder.path(), ranks, line).output().unwrap();
            assert_eq!(
                (shared.status.code(), &shared.stdout),
                (alone.status.code(), &alone.stdout)
            );
            assert_eq!(
                String::from_utf8_lossy(&shared.stderr).matches("error:").count(),
                usize::from(!alone.stderr.is_empty())
            );
        }
    }
}
