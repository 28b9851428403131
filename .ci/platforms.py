"""Checks that the pinned packages have wheels on each platform that run.py accepts."""

import runpy
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = {
    "linux": "manylinux_2_28",
    "darwin": "apple-darwin",
    "win32": "pc-windows-msvc",
    "arm64": "aarch64",
    "amd64": "x86_64",
}
RESOLVE = "uv pip compile pyproject.toml --constraints constraints.txt --only-binary :all: --quiet"


def main() -> None:
    for (system, processor), versions in runpy.run_path(str(ROOT / "run.py"))["PLATFORMS"].items():
        target = f"{TARGETS.get(processor, processor)}-{TARGETS[system]}"
        for version in versions:
            print(f"Resolving for Python {version} on {target}", flush=True)
            options = ["--system-certs", "--python-platform", target, "--python-version", version]
            command = [sys.executable, "-m", *RESOLVE.split(), *options]
            subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    main()
