import json

import pytest
from plots_support import md, write_notebook

from codecorpora.cli import main


def test_a_notebook_shows_plots_marks_and_drops(tmp_path, capsys):
    cells = ["df = pd.read_csv('f')", md("Ages"), "df.age.hist(bins=3)", "plt.scatter(*pairs)"]
    main(["canonicalize", str(write_notebook(tmp_path / "a.ipynb", *cells))])
    shown = capsys.readouterr().out
    for part in ("df.age.hist(bins=3)", "plt.hist(df['age'])", "plt.hist(DF[STR])", "unclear_data"):
        assert part in shown


@pytest.mark.parametrize("separator", ["# %%", "# In[2]:", "plt.show()"])
def test_a_script_is_cut_into_figures(tmp_path, capsys, separator):
    script = f"\ufeffv = [1]\r\nplt.plot(v)\r\n{separator}\r\nv = [2]\r\nplt.hist(v)\r\n"
    (tmp_path / "a.py").write_text(script, newline="")
    main(["canonicalize", str(tmp_path / "a.py"), "--json"])
    plots = json.loads(capsys.readouterr().out)
    assert [plot["program"] for plot in plots] == ["plt.plot(v)", "plt.hist(v)"]


def test_a_broken_notebook_is_named(tmp_path):
    (tmp_path / "a.ipynb").write_text("<html>")
    with pytest.raises(SystemExit, match=r"a\.ipynb.*html page"):
        main(["canonicalize", str(tmp_path / "a.ipynb")])
