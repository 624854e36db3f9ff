//! `run --events`, and the keys of a scene for refuges, opaque solids and goals.

use crate::cli::Folder;
use crate::harness::assert_mentions;

const HUNT: &str = "step_rate = 30
[[school]]\npreset = 'koi'\ncount = 2\nhome = [90, 0]\nhome_radius = 3\nstart = 1\nend = 1.1
[[threat]]\nposition = [90, -1, 0]\nfear_radius = 30
[[school]]\npreset = 'herring'\ncount = 1\nhome = [0, 0]\nhome_radius = 4
[[school]]\npreset = 'shark'\ncount = 1\nhome = [0, 0]\nhome_radius = 9\n";

const WALL: &str = "v 0 -31 -6\nv 0 -31 6\nv 0 1 6\nv 0 1 -6\nf 1 2 3 4\n";
const BEHIND_A_WALL: &str = "step_rate = 30
[[school]]\npreset = 'shoal'\ncount = 30\nhome = [-3, 0]\nhome_radius = 1.5\nGOAL
[[solid]]\nfile = 'wall.obj'\n";

fn rows(csv: &[u8]) -> Vec<Vec<String>> {
    str::from_utf8(csv).unwrap().lines().map(|row| row.split(',').map(String::from).collect()).collect()
}

#[test]
fn events_are_written_in_order_once_across_a_save_and_eaten_fish_have_no_rows() {
    let folder = Folder::new();
    folder.write("hunt.toml", HUNT);
    let left = rows(folder.run("run hunt.toml --seconds 20 --events all.csv").as_bytes());
    let events = rows(&folder.read("all.csv"));
    assert_eq!(events[0].join(","), "time,kind,school,id,by_school,by_id,x,y,z");
    assert!(
        events[1..].is_sorted_by_key(|row| row[0].parse::<f64>().unwrap()) && events.iter().all(|row| row.len() == 9)
    );
    assert!(events.iter().any(|row| row[..6] == ["1.033333", "startled", "0", "0", "", ""]));
    let eaten = Vec::from_iter(events.iter().filter(|row| row[1] == "eaten"));
    assert!(!eaten.is_empty() && left.len() + eaten.len() == 3);
    assert!(eaten.iter().all(|meal| meal[4..6] == ["2", "0"] && left.iter().all(|row| row[1..3] != meal[2..4])));

    folder.run("run hunt.toml --seconds 3 --save half --events first.csv");
    folder.run("run hunt.toml --seconds 17 --resume half --events second.csv");
    assert_eq!([&rows(&folder.read("first.csv"))[..], &rows(&folder.read("second.csv"))[1..]].concat(), events);
    assert_mentions(folder.refusal("run hunt.toml --seconds 1 --events a.csv --out a.csv"), &["--events", "overwrite"]);
    folder.write("toothless.toml", format!("{HUNT}bite = 0.3\nhunt = 0"));
    let warnings = folder.command("run toothless.toml --seconds 0").output().unwrap().stderr;
    assert_mentions(String::from_utf8(warnings).unwrap(), &["warning", "`bite`", "`hunt`"]);
}

#[test]
fn a_goal_is_reached_round_a_wall_and_its_run_can_be_resumed() {
    let folder = Folder::new();
    folder.write("wall.obj", WALL);
    folder.write("goal.toml", BEHIND_A_WALL.replace("GOAL", "goal = [4, -5, 0]"));
    folder.run("run goal.toml --seconds 5 --save half");
    let fish = folder.run("run goal.toml --seconds 25 --resume half");
    assert_eq!(fish, folder.run("run goal.toml --seconds 30"));
    let is_there = |row: &Vec<String>| {
        (3..6).zip([4.0, -5.0, 0.0]).all(|(at, goal)| (row[at].parse::<f64>().unwrap() - goal).abs() < 2.5)
    };
    assert!(rows(fish.as_bytes())[1..].iter().all(is_there));

    for (keys, words) in [
        ("goal = [4, -5]", ["`goal`", "3 numbers"]),
        ("goal = [9000, -5, 0]", ["`goal`", "8000"]),
        ("goal = [4, -5, 0]\npath = [[0, -3, 0]]", ["`goal`", "`path`"]),
        ("goal = [9, -5, 0]\nstart = 9\n[[obstacle]]\na = [9, -5, 0]\nradius = 2", ["`goal`", "no way"]),
        ("[[refuge]]\nposition = [0, -3, 0]\nradius = 0", ["`radius`", "0.001"]),
        ("[[refuge]]\nposition = [0, -3, 0]\nradius = 2\nreach = 1", ["`reach`", "from 2"]),
    ] {
        folder.write("bad.toml", BEHIND_A_WALL.replace("GOAL", keys));
        assert_mentions(folder.refusal("run bad.toml --seconds 1"), &words);
    }
}

#[test]
fn a_solid_hides_a_threat_unless_it_is_not_opaque() {
    let folder = Folder::new();
    folder.write("wall.obj", WALL);
    let heard = ["", "opaque = true", "opaque = false"].map(|key| {
        let threat = "\n[[threat]]\nposition = [1, -3, 0]\nfear_radius = 9\n";
        folder.write("wall.toml", BEHIND_A_WALL.replace("GOAL", "") + key + threat);
        folder.run("run wall.toml --seconds 1 --events events.csv");
        rows(&folder.read("events.csv")).len() - 1
    });
    assert_eq!(heard, [0, 0, 1]);
}
