//! The command line loses no file of the user's, and refuses absurd ones briefly.

use std::process::Stdio;

use crate::cli::Folder;
use crate::harness::assert_mentions;
use crate::scenes::SCENE;
use crate::terrain_files::GRID;

#[test]
fn a_closed_pipe_does_not_call_off_a_save() {
    let folder = Folder::new();
    let line = "run bay.toml --seconds 2 --every 0.05 --save";
    let mut run = folder.command(&format!("{line} cut")).stdout(Stdio::piped()).spawn().unwrap();
    drop(run.stdout.take());
    assert!(run.wait().unwrap().success());
    folder.run(&format!("{line} whole"));
    assert!(folder.read("cut") == folder.read("whole"));
}

#[test]
fn no_file_that_a_scene_reads_is_overwritten() {
    let folder = Folder::new();
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" },
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "byteLength": 36, "uri": "net.png" }],
    });
    folder.write("net.gltf", gltf.to_string());
    folder.write("net.png", bytemuck::cast_slice(&[0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]));
    folder.write("level.asc", GRID);
    folder.write("level.prj", "Units METERS");
    folder.write("bay.toml", format!("{SCENE}\n[surface]\nfile = 'level.asc'\n[[solid]]\nfile = 'net.gltf'"));
    for name in ["bay.toml", "./level.asc", "level.prj", "net.gltf", "net.png"] {
        for flag in ["--out", "--save"] {
            assert_mentions(folder.refusal(&format!("run bay.toml --seconds 0 {flag} {name}")), &[flag, "overwrite"]);
        }
    }
    assert_mentions(folder.refusal("render bay.toml --seconds 0 --out net.png"), &["overwrite"]);
    folder.run("run bay.toml --seconds 0.5 --save state");
    folder.run("run bay.toml --seconds 0.5 --resume state --save state");
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_mode_leaves_no_draft_and_is_no_folder() {
    use std::io::Read;
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new();
    let state = folder.0.path().join("state");
    folder.write("state", "old");
    std::fs::set_permissions(&state, std::fs::Permissions::from_mode(0o600)).unwrap();
    assert_mentions(folder.refusal("run bay.toml --seconds 0 --out new/"), &["--out", "folder"]);

    let mut run =
        folder.command("run bay.toml --seconds 9999 --every 1 --save state").stdout(Stdio::piped()).spawn().unwrap();
    run.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!((std::fs::read_dir(&folder.0).unwrap().count(), folder.read("state")), (2, b"old".into()));

    folder.run("run bay.toml --seconds 0 --save state");
    assert_eq!(state.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(folder.read("state").starts_with(b"SHOALING"));

    std::os::unix::fs::symlink("later", folder.0.path().join("link")).unwrap();
    folder.run("run bay.toml --seconds 0 --save link");
    assert!(folder.0.path().join("link").is_symlink() && folder.read("later") == folder.read("state"));
}

#[test]
fn absurd_scenes_get_short_refusals_that_name_the_cause() {
    let folder = Folder::new();
    for (text, words) in [
        (
            SCENE.replace("count = 3", "count = 67000000").replace("home_radius = 4", "home_radius = 8000"),
            &["bay.toml:5", "would fit"][..],
        ),
        (format!("seed = [{}]", "1,".repeat(1 << 20)), &["bay.toml:1", "too long"]),
        (format!("seed = [{}]", "{a=1},".repeat(1 << 20)), &["bay.toml:1", "too many tables"]),
        ("[a.b.c.d.e]\n".repeat(1 << 15), &["too many tables"]),
        ("\n".repeat(15 << 20), &["too many words and lines"]),
        ("\n".repeat(17 << 20), &["the limit is 16777216"]),
        (format!("{} = 1", "k".repeat(1 << 20)), &["unknown key", "step_rate"]),
        (SCENE.replace("koi", &"koi ".repeat(1 << 18)), &["preset", "herring"]),
        (SCENE.replace("floor = -9", "floor = 1660"), &["ground there is at 1660 m", "surface at 0 m"]),
    ] {
        folder.write("bay.toml", text);
        let message = folder.refusal("run bay.toml --seconds 0");
        assert!(message.len() < 2000, "{}", message.len());
        assert_mentions(message, words);
    }
}

#[test]
fn a_warning_reaches_the_user_from_a_scene_and_from_a_terrain_file() {
    let folder = Folder::new();
    folder.write("level.asc", GRID);
    folder.write("bay.toml", format!("{SCENE}\n[surface]\nfile = 'level.asc'\nbig_endian = true"));
    for line in ["run bay.toml --seconds 0", "terrain level.asc --big-endian"] {
        let said = folder.command(line).output().unwrap().stderr;
        assert_mentions(String::from_utf8_lossy(&said), &["warning", "`big_endian`"]);
    }
}

#[test]
fn a_snapshot_of_another_world_or_of_nothing_is_refused() {
    let folder = Folder::new();
    let ground = |height| format!("ncols 2\nnrows 2\ncellsize 600\n-9 -9 -9 {height}");
    let scene =
        SCENE.replace("floor = -9", "file = 'bed.asc'\norigin = [-20, -20]") + "\n[[solid]]\nfile = 'net.obj'\n";
    let write = |scene: &str, height: i32, top: i32| {
        folder.write("bay.toml", scene);
        folder.write("bed.asc", ground(height));
        folder.write("net.obj", format!("v 9 0 0\nv 9 -9 0\nv 9 {top} 9\nf 1 2 3"));
    };
    write(&scene, -9, 0);
    folder.run("run bay.toml --seconds 0.1 --save state");
    folder.run("run bay.toml --seconds 0.1 --resume state");
    for (scene, height, top, what) in [
        (scene.clone(), -2, 0, "terrain"),
        (scene.replace("-20]", "-21]"), -9, 0, "terrain"),
        (scene.clone(), -9, 1, "solids"),
        (format!("{scene}yaw = 9"), -9, 0, "solids"),
        (format!("{scene}[surface]\nfile = 'bed.asc'"), -9, 0, "surface"),
    ] {
        write(&scene, height, top);
        assert_mentions(folder.refusal("run bay.toml --seconds 0.1 --resume state"), &["state", "bay.toml", what]);
    }
    // It has no blocks on the disk, and could not be read into memory.
    #[cfg(target_os = "linux")]
    {
        std::fs::File::create(folder.0.path().join("film")).unwrap().set_len(1 << 40).unwrap();
        assert_mentions(folder.refusal("run bay.toml --seconds 0 --resume film"), &["film", "other kind of file"]);
    }
}

#[test]
fn mesh_says_what_was_read() {
    let folder = Folder::new();
    folder.write("manta.glb", std::fs::read(crate::gltf_files::MANTA).unwrap());
    folder.write("net.obj", "v 0 0 0\nv 2 0 0\nv 2 0.1 0\nv 0 0.1 0\nv 9 9 9\nf 1 2 3 4");
    let area = 2.0 * f64::from(0.1f32);
    let net = serde_json::json!({ "triangles": 2, "area": area, "min": [0.0, 0.0, 0.0], "max": [2.0, 0.1, 0.0], "clips": [] });
    assert_eq!(
        (folder.json("mesh net.obj"), &folder.json("mesh manta.glb")["clips"]),
        (net, &serde_json::json!(["Swim"]))
    );
    assert_mentions(folder.refusal("mesh gone.glb"), &["gone.glb"]);
}
