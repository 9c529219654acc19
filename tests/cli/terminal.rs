//! What all commands share: help, colour, pipes, and names that stay text.

use std::process::Command;

use crate::support::{Outcome, Project, TOOL};

const NAME: &str = "a\"b\\\n\u{1b}[31m<i>";

#[test]
fn every_command_has_help_and_a_place_in_the_manual() {
    let (project, manual) = (
        Project::empty(),
        [include_str!("../../docs/tool.md"), include_str!("../../docs/version-control.md")].concat(),
    );
    let help = project.run("--help").says(0, &["Exit status"]).out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help").collect();
    assert_eq!(commands.len(), 15);
    for command in commands {
        assert!(manual.contains(&format!("| `prefabric {command}")), "{command}");
        let help = project.run(&format!("{command} -h")).says(0, &["Usage:"]).out;
        let options = help.split([' ', '\n', '[', ',']).filter(|word| word.starts_with("--") && *word != "--help");
        for option in options {
            assert!(manual.contains(option), "{command} {option} is not in the manual");
        }
        project.run(&format!("{command} --nonsense")).fails(2, "--nonsense");
    }
    project.run("").fails(2, "Usage:");
}

#[test]
fn names_stay_text() {
    let project = Project::new();
    project.branch("theirs", |scene| scene.rename("Door", "Gate"));
    project.branch("ours", |scene| scene.rename("Door", NAME));
    project.write(&format!("{NAME}.scene"), project.read("ours"));
    for command in ["tree ours", "diff level.scene ours", "merge level.scene ours theirs", "check"] {
        let out = project.run(command).out;
        assert!(out.contains("\\n\\u{1b}[31m<i>") && !out.contains('\u{1b}'), "{command}: {out}");
    }
    assert_eq!(project.run("tree ours --json").json()["objects"][3]["name"], NAME);
    project.run("graph").says(0, &[r#"[label="a\"b\\\\n\\u{1b}[31m<i>.scene", "#]);
    project.run("graph --format mermaid").says(0, &["([\"a#34;b#92;#92;n#92;u#123;1b#125;#91;31m#60;i#62;.scene\"])"]);
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let project = Project::new();
    let is_coloured = |variables: &[&str]| {
        let mut command = Command::new(TOOL);
        command.args(["tree", "level.scene"]).current_dir(project.folder()).env_clear();
        command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap().stdout.contains(&0x1b)
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured), [false, true, false]);
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::new();
    for arguments in ["tree level.scene", "dump level.scene", "graph", "check --json", "diff /dev/null level.scene"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let outcome =
            Outcome::of(Command::new(TOOL).args(arguments.split(' ')).current_dir(project.folder()).stdout(writer));
        assert_eq!((outcome.status, &*outcome.errors), (0, ""), "{arguments}");
    }
}
