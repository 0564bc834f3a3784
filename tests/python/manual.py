"""Runs the manual's Python, and the lab notebook, with whichever package Python finds."""

import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat

PROJECT = Path(__file__).parents[2]


def run_page(page, folder, environment=None):
    """Runs a page's blocks as one program. A comment that begins a line is what it prints."""
    for name in ("train.conll", "dev.conll", "test.conll"):
        (folder / name).write_bytes((PROJECT / "tests/fixtures/travels.conll").read_bytes())
    (folder / "news").mkdir(exist_ok=True)
    for name in ("a", "b"):
        (folder / f"news/{name}.txt").write_text("Ana flew to Oslo.\nBo left Oslo.\n")

    blocks = re.findall(r"^```python\n(.*?)^```$", (PROJECT / page).read_text("utf-8"), re.S | re.M)
    blocks = [block for block in blocks if "spark" not in block]
    # A block that starts other processes is a program of its own.
    together = "\n".join(block for block in blocks if "__main__" not in block)
    for program in (together, *(block for block in blocks if "__main__" in block)):
        (folder / "example.py").write_text(program, "utf-8")
        command = [sys.executable, "-X", "utf8", "-W", "error::UserWarning", "example.py"]
        printed = subprocess.check_output(command, cwd=folder, env=environment, encoding="utf-8")
        expected = re.findall(r"^# (.*)", program, re.M)
        assert expected, f"{page} prints nothing"
        for line in expected:
            assert line in printed.splitlines(), f"{page} should print {line}, not\n{printed}"


def run_notebook(folder, environment=None):
    """The lab notebook, with its outputs. It must give no error and no warning."""
    notebook = nbformat.read(PROJECT / "docs/lab.ipynb", 4)
    client = nbclient.NotebookClient(notebook, resources={"metadata": {"path": str(folder)}})
    client.execute(**({"env": environment} if environment else {}))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    warnings = [output.text for output in outputs if output.get("name") == "stderr"]
    assert not warnings, warnings
    for result in outputs:
        assert result.output_type != "execute_result" or "text/html" in result.data
    return notebook
