"""Compiles a directory of WGSL modules in Chromium, which rejects some that naga accepts."""

import json
import sys
from pathlib import Path

import chromium


def main(directory: Path) -> None:
    modules = sorted(directory.glob("*.wgsl"))
    if not modules:
        sys.exit(f"{directory} has no .wgsl files")

    problems: list[str] = []
    pipelines = 0
    with (
        chromium.serve(Path(__file__).parent) as url,
        chromium.launch(chromium.WEBGPU) as page,
    ):
        page.open(url + "compile.html")
        for module in modules:
            result = page.evaluate(f"compile({json.dumps(module.read_text('utf-8'))})")
            print(module.name, *result["pipelines"])
            pipelines += len(result["pipelines"])
            problems += (f"{module}:{problem}" for problem in result["problems"])
        problems += page.problems

    if problems:
        sys.exit("\n".join(problems))
    if not pipelines:
        sys.exit(f"{directory} has no compute entry points")
    print(f"Chromium accepts {len(modules)} modules and {pipelines} compute pipelines")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
