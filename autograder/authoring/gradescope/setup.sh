#!/usr/bin/env bash
# Gradescope runs this once, as root, from /autograder/source, to build its image.
set -euo pipefail
umask 022
source=$(cd "$(dirname "$0")" && pwd)
# Students' code must read Python and the course's package, so those go outside /autograder.
public=$(realpath -m "$source/../../opt/nlpcourse")

if [ ! -e "$public/environment" ]; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq python3-pip libseccomp2
  # Ubuntu 22.04 has Python 3.10. uv fetches the version that made this zip, unless it is here.
  python3 -m pip install --quiet --target "$public/uv" uv
  export PATH="$public/uv/bin:$PATH" UV_PYTHON_INSTALL_DIR="$public/python" UV_NO_CACHE=1
  uv venv --python "$(cat "$source/python-version.txt")" "$public/environment"
  uv pip install --python "$public/environment" --compile-bytecode \
    --requirements "$source/requirements.txt" --constraints "$source/constraints.txt"
fi
cp -R "$source/library" "$public"
chmod -R a+rX "$public/library"

bash "$source/run_autograder" --try-solution "$source/.."
