//! `bouton completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::Output;

#[derive(Clone, Copy, clap::Args)]
#[command(after_help = "For bash, add `source <(bouton completions bash)` to ~/.bashrc.")]
pub(super) struct Arguments {
    /// The shell
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Arguments {
    pub(super) fn run(self) -> Output {
        // The generator panics if it cannot write, so it is given memory.
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut super::Arguments::command(),
            "bouton",
            &mut script,
        );
        Output::text(move |out| out.write_all(&script))
    }
}
