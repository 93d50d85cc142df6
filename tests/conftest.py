import pytest

pytest.register_assert_rewrite("tests.support")


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty repository as the working folder."""
    folder = tmp_path / "repo"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder
