import doctest
import re
from pathlib import Path

import nbclient
import nbformat

ROOT = Path(__file__).parents[2]


def test_every_example_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]:
        examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page.read_text(), re.DOTALL))
        runner.run(doctest.DocTestParser().get_doctest(examples, {}, page.name, str(page), 0))
    assert runner.failures == 0 and runner.tries > 10


def test_the_notebook_runs_and_shows_its_plot(tmp_path):
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
