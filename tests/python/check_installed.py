"""Checks an installed wheel, away from the clone's own package. It needs nbclient and ipykernel.

python tests/python/check_installed.py
"""

import subprocess
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path

import manual
import trellis_tagger as trellis

package = Path(trellis.__file__).parent
assert manual.PROJECT / "core" not in package.parents, "this is the clone's package"
licences = {file.name for file in metadata.files("trellis-tagger") if "licenses" in file.parts}
assert licences == {"LICENSE", "README.md"}, licences
assert (package / "py.typed").exists()
assert trellis.shipped_models() == sorted(p.stem for p in manual.PROJECT.glob("models/*.trellis"))
assert "terms" in trellis.load("en-ner").card

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    manual.run_page("README.md", folder)
    manual.run_notebook(folder)

    def command(*arguments, text=""):
        program = Path(sysconfig.get_path("scripts")) / "trellis"
        return subprocess.check_output([program, *arguments], input=text, cwd=folder, text=True)

    assert "Oslo\tB-LOC" in command("tag", "en-ner", text="She moved to Oslo.\n")
    command("train", "train.conll", "-o", "mine.trellis", "--quiet")
    command("embed", "mine.trellis", "-o", "site")
    command("embed", "mine.trellis", "--single-file", "-o", "one.html")
    assert (folder / "site/widget.js").exists()
    assert trellis.load(folder / "mine.trellis").tag("Di left Rome.").spans[-1].type == "LOC"

print(f"trellis_tagger {trellis.__version__} works, from {package}")
