import json

import tomllib

import trellis_tagger as trellis


def test_every_part_has_the_same_version(project):
    declared = tomllib.loads((project / "pyproject.toml").read_text())["project"]["version"]
    npm = json.loads((project / "package.json").read_text())["version"]
    assert trellis.__version__ == declared == npm
