//! Help and completions, for every command.

use crate::desk::Desk;

/// Each command below `command` and its help, found as a user would find them.
fn helps(desk: &Desk, command: &str) -> Vec<(String, String)> {
    let help = desk.run(&format!("{command} --help")).ok();
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter_map(|line| line[2..].split(' ').next())
        .filter(|name| !["", "help"].contains(name));
    let below: Vec<_> = names.flat_map(|name| helps(desk, &format!("{command} {name}"))).collect();
    [vec![(command.into(), help)], below].concat()
}

fn options(help: &str) -> impl Iterator<Item = &str> {
    let lines = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    lines.filter_map(|line| line.split_whitespace().find_map(|word| word.strip_prefix("--")))
}

#[test]
fn every_help_fits_a_terminal_and_every_shell_completes_its_options() {
    let desk = Desk::new();
    let helps = helps(&desk, "");
    assert!(
        helps
            .iter()
            .any(|(command, help)| command == " topics train" && options(help).count() > 20)
    );
    let scripts = ["bash", "zsh", "fish", "elvish", "powershell"]
        .map(|shell| desk.run(&format!("completions {shell}")).ok());
    for (command, help) in &helps {
        assert!(
            help.lines().all(|line| line.starts_with("Usage") || line.chars().count() <= 100),
            "{help}"
        );
        for option in options(help) {
            assert!(scripts.iter().all(|script| script.contains(option)), "{command} --{option}");
        }
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_a_subcommands_option() {
    let script = "eval \"$(parsimon completions bash)\"
        COMP_WORDS=(parsimon topics train --text-c) COMP_CWORD=3
        _parsimon parsimon --text-c train
        echo \"${COMPREPLY[@]}\"";
    assert_eq!(Desk::new().shell(script).ok(), "--text-column\n");
}
