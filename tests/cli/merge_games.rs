//! Merging save games, whose records lie over a level that the merge cannot see.

use prefabric::format::Form;

use crate::support::{Open, Project};

type Play<'a> = &'a dyn Fn(&Open);

fn resume(project: &Project, save: Option<&str>) -> Open {
    let game = project.open("level.scene");
    game.0.start_game().unwrap();
    if let Some(save) = save {
        assert_eq!(game.0.load_game(&project.path(save)).unwrap(), []);
    }
    game
}

fn play(project: &Project, from: Option<&str>, to: &str, play: Play) {
    let game = resume(project, from);
    play(&game);
    game.0.cache().save_all(false).unwrap();
    project.write(to, game.0.save_game_bytes(Form::Text).unwrap().0);
}

/// The games that the two sides merge to, either way round and with no conflict.
fn merged(project: &Project, base: Play, one: Play, other: Play) -> [Open; 2] {
    play(project, None, "base", base);
    [(one, other), (other, one)].map(|(ours, theirs)| {
        play(project, Some("base"), "ours", ours);
        play(project, Some("base"), "theirs", theirs);
        project.run("merge base ours theirs").says(0, &[]);
        resume(project, Some("ours"))
    })
}

fn unpack_guard(game: &Open) {
    game.on("Guard", |editor, guard| editor.unpack(guard, true));
}

#[test]
fn what_the_base_holds_whole_stays_destroyed() {
    let make_prefab = |game: &Open| game.make_prefab("Crate", "Prop:Crate");
    let cases: [(Play, _, _); 3] = [
        (&unpack_guard, "Guard", "Gate Crate Crate/Lid"),
        (&make_prefab, "Crate", "Guard Guard/Gun Guard/Hat Gate"),
        (&unpack_guard, "Guard/Gun", "Guard Guard/Hat Gate Crate Crate/Lid"),
    ];
    for (base, victim, paths) in cases {
        for game in merged(&Project::new(), base, &|it| it.destroy(victim), &|it| it.rename("Door", "Gate")) {
            assert_eq!((&*game.paths(), game.orphan_count()), (paths, 0));
        }
    }
}

#[test]
fn a_member_stays_destroyed_when_both_sides_unpack_its_instance() {
    let unpack_and_destroy = |game: &Open| {
        unpack_guard(game);
        game.destroy("Guard/Gun");
    };
    for game in merged(&Project::new(), &|_| (), &unpack_and_destroy, &unpack_guard) {
        assert_eq!((&*game.paths(), game.orphan_count()), ("Guard Guard/Hat Door Crate Crate/Lid", 0));
    }
}

#[test]
fn a_spawn_stays_destroyed_when_the_other_side_destroys_its_neighbour() {
    let spawn = |game: &Open| {
        game.create("Coin");
        game.put_before("Coin", "Crate");
    };
    for game in merged(&Project::new(), &spawn, &|it| it.destroy("Coin"), &|it| it.destroy("Door")) {
        assert_eq!(game.paths(), "Guard Guard/Gun Guard/Hat Crate Crate/Lid");
    }
}

#[test]
fn the_reverts_of_both_sides_merge() {
    let project = Project::new();
    project.edit("level.scene", |level| {
        level.rename("Guard/Gun", "Rifle");
        level.rename("Guard/Hat", "Cap");
    });
    let revert = |game: &Open, path| game.on(path, |editor, top| editor.revert(&editor.all_but_placement(top)));
    for game in merged(&project, &|_| (), &|it| revert(it, "Guard/Rifle"), &|it| revert(it, "Guard/Cap")) {
        assert_eq!(game.paths(), "Guard Guard/Gun Guard/Hat Door Crate Crate/Lid");
    }
}
